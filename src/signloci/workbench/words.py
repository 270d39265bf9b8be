"""The words of a translation that an annotator highlighted, and the two labels that hold them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from signloci.document import Utterance
from signloci.workbench.outline import Outline

_PLACE = re.compile(r"([0-9]{1,9}):(.*):([0-9]{1,9})")


class Word(NamedTuple):
    utterance: str  # its key
    language: str
    offset: int  # in code points
    text: str


def as_labels(words: Sequence[Word], numbers: dict[str, int]) -> dict[str, str]:
    """`words` and `word_places`. `numbers` has each utterance's place, by its key."""
    return {
        "words": " ".join("_".join(word.text.split()) or "_" for word in words),
        "word_places": " ".join(f"{numbers[w.utterance]}:{w.language}:{w.offset}" for w in words),
    }


def from_labels(texts: str, places: str, utterances: Sequence[Utterance]) -> list[Word]:
    """Less any whose place was garbled in a file."""
    found = zip(texts.split(), map(_PLACE.fullmatch, places.split()), strict=False)
    return [
        Word(utterances[int(place[1])].key, place[2], int(place[3]), text)
        for text, place in found
        if place and int(place[1]) < len(utterances)
    ]


def found_again(word: Word, utterances: dict[str, str], outline: Outline) -> Word:
    """In a new version of the transcript, whose `utterances` are by the old one's keys."""
    key = utterances.get(word.utterance) or next(iter(outline.utterances))
    text = outline.document.utterances[outline.utterances[key]].translations.get(word.language, "")
    offsets = (found.start() for found in re.finditer(re.escape(word.text), text))
    nearest = min(offsets, key=lambda offset: abs(offset - word.offset), default=len(text))
    return word._replace(utterance=key, offset=nearest)
