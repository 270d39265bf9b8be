"""The aligned training pairs, from which phrases are drawn when they are needed
(Callison-Burch et al. 2005), so that no phrase table is built or stored."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

from msgspec import Struct

from signloci.translation.base import Tokens
from signloci.translation.phrases.alignment import Links

_SAMPLE = 150  # occurrences of a phrase that are looked at
_LOOSE_BEFORE, _LOOSE_AFTER = 3, 2  # unaligned words that a phrase may take in
_LONGEST_GROWTH = 8  # how many more words than its source a phrase may have
_NOTHING = ""
_FLOOR = 0.003
_LOG_FLOOR = log(_FLOOR)

_Chances = dict[str, dict[str, float]]


class Source(NamedTuple):
    units: Tokens
    written: Tokens  # the words or glosses that reducing them to units changed or left out


class Aligned(Struct, frozen=True, array_like=True, gc=False):
    source: Tokens
    target: Tokens
    links: Links
    written: Tokens  # as in Source

    @property
    def whole_source(self) -> Source:
        return Source(self.source, self.written)

    def __post_init__(self) -> None:
        if not all(0 <= a < len(self.source) and 0 <= b < len(self.target) for a, b in self.links):
            raise ValueError("a link between words that are not there")


class Found(NamedTuple):
    occurrences: int
    targets: dict[Tokens, float]  # an occurrence with loose ends is shared among their variants


class Corpus:
    def __init__(self, pairs: Sequence[Aligned]) -> None:
        self.pairs = pairs
        self._places: dict[Tokens, list[tuple[int, int]]] = defaultdict(list)
        joined: list[tuple[str, str]] = []
        for number, pair in enumerate(pairs):
            source, target = pair.source, pair.target
            for place, word in enumerate(source):
                self._places[word,].append((number, place))
            joined += [(source[a], target[b]) for a, b in pair.links]
            firsts, seconds = {a for a, _ in pair.links}, {b for _, b in pair.links}
            joined += [(word, _NOTHING) for a, word in enumerate(source) if a not in firsts]
            joined += [(_NOTHING, word) for b, word in enumerate(target) if b not in seconds]
        joint = Counter(joined)
        self._forward = _log_chances(joint)
        self._backward = _log_chances({(b, a): count for (a, b), count in joint.items()})
        self._extended: set[Tokens] = set()

    def translations(self, phrase: Tokens) -> Found:
        places = self.occurrences(phrase)
        sample = places[:: len(places) // _SAMPLE + 1]
        targets: dict[Tokens, float] = defaultdict(float)
        for number, start in sample:
            variants = _extract(self.pairs[number], start, start + len(phrase))
            for target in variants:
                targets[target] += 1 / len(variants)
        return Found(len(sample), targets)

    def occurrences(self, phrase: Tokens) -> list[tuple[int, int]]:
        """Each pair that has the phrase, and the place at which it starts."""
        shorter = phrase[:-1]
        if shorter and shorter not in self._extended:
            self._extended.add(shorter)
            for number, start in self.occurrences(shorter):
                longer = self.pairs[number].source[start : start + len(phrase)]
                if len(longer) == len(phrase):
                    self._places[longer].append((number, start))
        return self._places.get(phrase, [])

    def lexical_weights(self, source: Tokens, target: Tokens) -> tuple[float, float]:
        """How well each side's words are explained by the other's (Koehn et al. 2003), as logs."""
        return _explained(target, source, self._forward), _explained(source, target, self._backward)


def _log_chances(joint: Mapping[tuple[str, str], int]) -> _Chances:
    """From counts of (given word, word) to log p(word | given word), by word and given word."""
    totals: Counter[str] = Counter()
    for (given, _), count in joint.items():
        totals[given] += count
    chances: _Chances = {}
    for (given, word), count in joint.items():
        chances.setdefault(word, {})[given] = log(count / (totals[given] + 1) + _FLOOR)
    return chances


def _explained(words: Tokens, by: Tokens, chances: _Chances) -> float:
    total = 0.0
    for word in words:
        row = chances.get(word, {})
        likeliest = row.get(_NOTHING, _LOG_FLOOR)
        for given in by:
            if given in row and row[given] > likeliest:
                likeliest = row[given]
        total += likeliest
    return total


def _extract(pair: Aligned, start: int, end: int) -> list[Tokens]:
    """The target phrases that agree with the links of one source phrase."""
    inside = [b for a, b in pair.links if start <= a < end]
    if not inside:
        return [()] if end - start == 1 else []
    first, last = min(inside), max(inside)
    if last - first >= end - start + _LONGEST_GROWTH:
        return []
    left, right = max(first - _LOOSE_BEFORE, 0), min(last + _LOOSE_AFTER, len(pair.target) - 1)
    for a, b in pair.links:
        if b < first:
            left = max(left, b + 1)
        elif b > last:
            right = min(right, b - 1)
        elif not start <= a < end:
            return []
    return [pair.target[a : b + 1] for a in range(left, first + 1) for b in range(last, right + 1)]
