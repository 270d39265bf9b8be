"""Adding a kind of label takes one declaration."""

import subprocess
import sys
from pathlib import Path

import pytest
from by_hand import FORMATS

# A field is declared once for the whole process, so this runs in one of its own.
PROGRAM = """
from signloci.document import fields
fields.declare("animacy", values=("animate", "inanimate"))

import signloci
from by_hand import FORMATS, opened
from documents import checked
from pathlib import Path
from signloci.document import Author, Layer, stages

def guess(document):
    return Layer(Author("model"), {"animacy": {sign.id: "inanimate" for sign in document.signs}})

document = signloci.annotate(signloci.demo_document())
stages.run(document, stages.Stage("animacy", guess, gives=("animacy",)))
document.signs[1].set_label("animacy", "Animate")
signloci.write(document, first := Path("first.%s"))
opened(first).label(2, "animacy", "ANIMATE")
for to in FORMATS:
    signloci.write(signloci.read(first), f"second.{to}")
    again = signloci.read(f"second.{to}")
    assert checked(again) == {(1, "animacy"): "animate", (2, "animacy"): "animate"}, checked(again)
    assert again.signs[0].label("animacy") == "inanimate"

opened(first).label(3, "animacy", "alive")
try:
    signloci.read(first)
except signloci.SignlociError as error:
    print(error.cause)
"""


@pytest.mark.parametrize("first", FORMATS)
def test_it_goes_through_every_format(first, tmp_path):
    prelude = f"import sys; sys.path.insert(0, {str(Path(__file__).parents[1])!r})"
    command = [sys.executable, "-c", prelude + PROGRAM % first]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout == "'alive' is not a value of animacy.\n", run.stderr
