"""The word lists: the parts of speech of the spoken-language words that glosses borrow.

A word list is a sorted, gzipped table. Each line has a key, a tab, and percentages by tag:

    walk     VERB 71 NOUN 28     a word or, with spaces, a fixed phrase
    *ness    NOUN 99             any other word with this ending
    the >    NOUN 58 ADJ 21      the word that follows this one in running text

Lines are found by bisection and parsed only when asked for, so a list opens in milliseconds.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from signloci.conventions import languages
from signloci.document import UPOS

TAG_INDEX = {tag: index for index, tag in enumerate(UPOS)}
FOLDER = Path(__file__).parent / "data"
LONGEST_ENDING = 6  # letters
_FLOOR = 0.001  # so that no source of evidence can rule a tag out

Probabilities = NDArray[np.float64]
"""A probability for each tag, along the last axis."""


def distribution(**weights: float) -> Probabilities:
    """`distribution(NOUN=3, VERB=1)`. Every other tag keeps a small chance."""
    scale = (1 - _FLOOR * len(UPOS)) / sum(weights.values())
    vector = [_FLOOR] * len(UPOS)
    for tag, weight in weights.items():
        vector[TAG_INDEX[tag]] += weight * scale
    return np.array(vector)


def odds(**factors: float) -> Probabilities:
    """`odds(VERB=2)` makes verbs twice as likely, when probabilities are multiplied by it."""
    return np.array([factors.get(tag, 1.0) for tag in UPOS])


def normalise(weights: Probabilities) -> Probabilities:
    total: Probabilities = np.add.reduce(weights, -1, keepdims=True)
    return weights / total


def likeliest(probabilities: Probabilities) -> str:
    return UPOS[probabilities.argmax()]


ANY_WORD = distribution(NOUN=42, VERB=33, ADJ=10, ADV=10, PROPN=3, INTJ=2)
"""A lexical sign of which nothing else is known. These are estimates."""


class Lexicon:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.get: Callable[[str], Probabilities | None] = lru_cache(maxsize=2**16)(self._find)

    def _find(self, key: str) -> Probabilities | None:
        entry = languages.entry(self._lines, key.replace("’", "'"))
        return None if entry is None else _parse(entry)

    def by_ending(self, word: str) -> Probabilities:
        """A guess from the longest ending that is listed."""
        for length in range(min(len(word) - 1, LONGEST_ENDING), -1, -1):
            if (found := self.get("*" + word[len(word) - length :])) is not None:
                return found
        return ANY_WORD

    def get_or_guess(self, word: str) -> Probabilities:
        found = self.get(word)
        return self.by_ending(word) if found is None else found

    def after(self, word: str) -> Probabilities | None:
        """The tags of the words that follow this one in running text."""
        return self.get(word + " >")


@lru_cache(maxsize=2**15)
def _parse(entry: str) -> Probabilities:
    fields = entry.split()
    tags, percentages = fields[::2], map(float, fields[1::2])
    return distribution(**dict(zip(tags, percentages, strict=True)))


def lines_of(entries: Mapping[str, Probabilities]) -> list[str]:
    """The lines of a word list. Tags under one percent are left out."""
    lines = []
    for key, counts in entries.items():
        percentages = (normalise(counts) * 100).round().tolist()
        fields = [f"{tag} {n:.0f}" for tag, n in zip(UPOS, percentages, strict=True) if n]
        lines.append(key + "\t" + " ".join(fields))
    return sorted(lines)


@cache
def load(language: str) -> Lexicon:
    """The shipped list, which is empty for a language that has none."""
    return Lexicon(languages.word_list(language) if language in languages.LISTED else [])
