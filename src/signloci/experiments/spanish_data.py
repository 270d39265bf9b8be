"""Rebuild the Spanish lexicon, phrases and language model in `translation/data`, from open data."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from signloci import pairs
from signloci.corpus import datasets
from signloci.support import files
from signloci.translation import spanish
from signloci.translation.phrases import plain_spanish
from signloci.translation.text import tokenize

_TREEBANKS = {
    "spanish": ("ancora.conllu.gz",),
    "ud-spoken": (
        "es_coser-ud-test.conllu.gz",
        "es_gsd-ud-dev.conllu.gz",
        "es_gsd-ud-test.conllu.gz",
        "es_pud-ud-test.conllu.gz",
    ),
}


def rebuild(data: Path | None, texts: Sequence[Path], output: Path) -> None:
    """`texts` have one sentence a line. The shipped files were built with Tatoeba's."""
    treebank = [
        words
        for folder, names in _TREEBANKS.items()
        for name in names
        for words in pairs.spanish_sentences(datasets.require(folder, name, data=data) / name)
    ]
    lines = [tokenize(line) for path in texts for line in files.read_lines(path)]
    lexicon = spanish.count_lexicon(treebank)
    lemmatise = spanish.by_analogy(lexicon)
    files.write_chunks(output / spanish.LEXICON.name, [msgspec.json.encode(lexicon)])
    sentences = treebank + [lexicon.analyse(line, lemmatise) for line in lines]
    plain_spanish.build(sentences, output / plain_spanish.PATH.name)
