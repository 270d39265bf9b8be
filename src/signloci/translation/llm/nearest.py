"""The pairs of a corpus that are most like some lines, by the rare words that they share."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import log, sqrt
from typing import NamedTuple

from signloci.translation.llm.words import words_of

_POSTINGS = 500
"""A word in more pairs than this is looked up in the shortest so many, so time stays linear."""


class Pair(NamedTuple):
    source: str
    target: str


class Nearest:
    """Cosine similarity of words weighted by inverse document frequency."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._pairs = list(dict.fromkeys(filter(all, pairs)))
        words = [dict.fromkeys(words_of(pair.source)) for pair in self._pairs]
        self._having: dict[str, list[int]] = defaultdict(list)
        for number in sorted(range(len(words)), key=lambda number: len(words[number])):
            for word in words[number]:
                self._having[word].append(number)
        self._weight = {
            word: log(1 + len(words) / len(found)) ** 2 for word, found in self._having.items()
        }
        self._length = [sqrt(sum(map(self._weight.__getitem__, each))) for each in words]

    def to(self, lines: Sequence[str], each: int, apart_from: Collection[Pair] = ()) -> list[Pair]:
        """So many for each line, in the corpus's order, where a retold story reads as a story."""
        found = {number for line in lines for number in self._best(line, each, apart_from)}
        return [self._pairs[number] for number in sorted(found)]

    def _best(self, line: str, most: int, apart_from: Collection[Pair]) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(words_of(line)):
            for number in self._having.get(word, [])[:_POSTINGS]:
                scores[number] += self._weight[word] / self._length[number]
        allowed = (number for number in scores if self._pairs[number] not in apart_from)
        return heapq.nlargest(most, allowed, key=scores.__getitem__)
