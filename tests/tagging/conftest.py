"""Invented signing, in the conventions of real corpora."""

from pathlib import Path

import pytest

from signloci import conventions
from signloci.conventions.linearize import linearize
from signloci.formats import text

# Against the word list, this corpus has BICICLETA as a verb after I, and MOTIVO as a conjunction.
CORPUS = """\
INDX.PRO:1sg￨PRON BICICLETA￨VERB
BICICLETA￨NOUN ROJO￨ADJ
GATO￨NOUN DORMIR￨VERB MOTIVO￨SCONJ CANSADO￨ADJ
DL:EVA￨PROPN DL:SOLER￨PROPN PAN￨NOUN COMPRAR￨VERB
gato-saltar-mesa￨VERBCL mesa￨NOUNCL
.￨.
"""


@pytest.fixture
def document():
    def make(lines, convention="lse"):
        made = text.document_of(lines.replace("|", "￨").splitlines(), Path("invented.txt"))
        linearize(made, conventions.load(convention))
        return made

    return make


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text(CORPUS * 20, encoding="utf-8")
    return path
