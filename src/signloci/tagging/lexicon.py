"""What is known of the spoken-language words that glosses borrow.

A word list is a sorted, gzipped table. Each line has a key, a tab, and percentages by tag:

    walk     VERB 71 NOUN 28     a word or, with spaces, a fixed phrase
    *ness    NOUN 99             any other word with this ending
    the >    NOUN 58 ADJ 21      the word that follows this one in running text

Lines are found by bisection and parsed only when asked for, so a list opens in milliseconds.
"""

import gzip
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from signloci.document import UPOS

PLACE = {tag: place for place, tag in enumerate(UPOS)}
LANGUAGES = ("de", "en", "es", "nl", "sv")
FOLDER = Path(__file__).parent / "data"
LONGEST_ENDING = 6
_FLOOR = 0.001

Shares = NDArray[np.float64]
"""A probability for each tag, along the last axis."""


def shares(**weights: float) -> Shares:
    """`shares(NOUN=3, VERB=1)`. Every other tag keeps a small chance."""
    scale = (1 - _FLOOR * len(UPOS)) / sum(weights.values())
    vector = [_FLOOR] * len(UPOS)
    for tag, weight in weights.items():
        vector[PLACE[tag]] += weight * scale
    return np.array(vector)


def odds(**factors: float) -> Shares:
    """`odds(VERB=2)` makes verbs twice as likely, when shares are multiplied by it."""
    return np.array([factors.get(tag, 1.0) for tag in UPOS])


def normal(weights: Shares) -> Shares:
    total: Shares = np.add.reduce(weights, -1, keepdims=True)
    return weights / total


ANY_WORD = shares(NOUN=42, VERB=33, ADJ=10, ADV=10, PROPN=3, INTJ=2)
"""A lexical sign of which nothing else is known."""


class Lexicon:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.get: Callable[[str], Shares | None] = lru_cache(maxsize=2**16)(self._find)

    def _find(self, key: str) -> Shares | None:
        start = key + "\t"
        place = bisect_left(self._lines, start)
        if place < len(self._lines) and self._lines[place].startswith(start):
            return _parse(self._lines[place][len(start) :])
        return None

    def by_ending(self, word: str) -> Shares:
        """A guess from the longest ending that is listed."""
        for length in range(min(len(word) - 1, LONGEST_ENDING), -1, -1):
            if (found := self.get("*" + word[len(word) - length :])) is not None:
                return found
        return ANY_WORD

    def classes(self, word: str) -> Shares:
        found = self.get(word)
        return self.by_ending(word) if found is None else found

    def after(self, word: str) -> Shares | None:
        return self.get(word + " >")


@lru_cache(maxsize=2**15)
def _parse(entry: str) -> Shares:
    fields = entry.split()
    return shares(**dict(zip(fields[::2], map(float, fields[1::2]), strict=True)))


def lines_of(entries: Mapping[str, Shares]) -> list[str]:
    """The lines of a word list. Shares under one percent are left out."""
    lines = []
    for key, vector in entries.items():
        percents = zip(UPOS, (normal(vector) * 100).round().tolist(), strict=True)
        lines.append(key + "\t" + " ".join(f"{tag} {n:.0f}" for tag, n in percents if n))
    return sorted(lines)


@cache
def _shipped(language: str) -> Lexicon:
    packed = (FOLDER / f"{language}.tsv.gz").read_bytes()
    return Lexicon(gzip.decompress(packed).decode().split("\n"))


_EMPTY = Lexicon([])


def load(language: str) -> Lexicon:
    """The shipped list, which is empty for a language that has none."""
    return _shipped(language) if language in LANGUAGES else _EMPTY


def recognise(words: Iterable[str]) -> str:
    """The language whose list knows most of these words, if it knows half of them."""
    sample = list(dict.fromkeys(words))[:500]
    known = {code: sum(load(code).get(word) is not None for word in sample) for code in LANGUAGES}
    best = max(known, key=known.__getitem__)
    return best if sample and 2 * known[best] >= len(sample) else ""
