"""Files that each release wrote, of invented signing with corrections. They are never edited.

Beside them stands what that release itself read in each.
"""

import json
import shutil
from pathlib import Path

import pytest
from by_hand import FORMATS
from documents import checked

import signloci

FROZEN = Path(__file__).with_name("frozen")
pytestmark = [
    pytest.mark.parametrize("version", [path.stem for path in sorted(FROZEN.glob("*.json"))]),
    pytest.mark.parametrize("name", FORMATS),
]


def described(sign):
    names = ("gloss", "signer", "upos", "name", "chain", "referent", "function", "extra")
    found = {name: value for name in names if (value := getattr(sign, name))}
    if sign.link and any(sign.link.arguments):
        found["arguments"] = list(sign.link.arguments)
    return found | {"start_ms": sign.start_ms, "human": sorted(sign.human)}


def test_it_opens_whole_with_each_labels_author(version, name):
    expected = json.loads((FROZEN / f"{version}.json").read_bytes())[name]
    document = signloci.read(FROZEN / f"{version}.{name}")
    assert list(map(described, document.signs)) == expected["signs"]
    assert [[each.translations, each.drafts] for each in document.utterances] == expected["texts"]


@pytest.mark.parametrize("to", FORMATS)
def test_its_corrections_reach_the_present_formats(version, name, to, annotate, tmp_path):
    annotate(old := FROZEN / f"{version}.{name}", new := tmp_path / f"new.{to}")
    assert checked(new) == checked(old) != {}


def test_its_corrections_stay_when_it_is_annotated_over(version, name, annotate, tmp_path):
    old = FROZEN / f"{version}.{name}"
    output = Path(shutil.copy(old, tmp_path / f"out.{name}"))
    annotate(FROZEN / "invented.csv", output, "--convention", "asl")
    assert checked(output) == checked(old)
