"""What each point may mean: names from before and after it, or one of a few things with no name."""

from collections import deque
from collections.abc import Mapping
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from signloci.coref.loci.arrays import Ints, Occurrences
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.words import PEOPLE

NAMELESS = ("unnamed", "addressee", "nothing", "elsewhere")
UNNAMED, ADDRESSEE, NOTHING, ELSEWHERE = range(4)
"""Options that every point has. The last, a name that is not among its options, is never chosen:
it takes the probability that would make the tracker too sure of the rest."""
FIRST_NAME = 4

# With these, 96% of the named points of the design documents have a right option.
BEFORE, AFTER = 14, 5
"""How many different nouns on each side are options."""
KEPT, KEPT_PEOPLE = 6, 8
"""How many older nouns stay options: those that had a point beside them, and those for people."""
BESIDE = 3
"""Within so many signs, any sign that may name something is an option."""


class Names:
    """The keys of a discourse as numbers, and where each is signed."""

    def __init__(self, discourse: Discourse) -> None:
        self.keys = [""] * FIRST_NAME + list(discourse.named_at)
        self.number = {key: number for number, key in enumerate(self.keys) if key}
        # By place of sign, and -1 for one that names nothing. One more stands for "no sign".
        self.at = np.array([*map(self.number.get, discourse.key, repeat(-1)), -1], np.intp)
        self.times = np.bincount(self.at + 1)
        places = np.flatnonzero(self.at >= 0)
        self.signed = Occurrences(self.at[places], places, len(self.at))

    def number_of(self, key: str) -> int:
        """A key that no sign has stands for something unnamed, and no key for nothing."""
        return self.number.get(key, UNNAMED if key else NOTHING)


class Options(NamedTuple):
    """One row for each option of each point. A point's rows lie together."""

    point: Ints  # counted from the first of these points
    name: Ints
    starts: Ints  # the first row of each point


def list_options(discourse: Discourse, names: Names, also: Mapping[int, int]) -> list[list[int]]:
    """For each tracked point, its options. `also` gives, by place, the name that a person chose."""
    at: list[int] = names.at.tolist()
    tracked = set(discourse.points)
    events = sorted(tracked | discourse.nouns)
    coming: dict[int, list[int]] = {}
    recent: dict[int, None] = {}  # ordered sets, the latest last
    for place in reversed(events):
        if place in tracked:
            coming[place] = list(recent)
        else:
            _refresh(recent, at[place], AFTER)
    recent = {}
    people: dict[int, None] = {}
    pointed_at: dict[int, None] = {}
    lettered: dict[str, deque[int]] = {}
    found = []
    for place in events:
        letter = discourse.signs[place].reading.locus
        if place not in tracked:
            _refresh(recent, at[place], BEFORE)
            kind = discourse.type_at[place]
            if kind.sort in PEOPLE or kind.name:
                _refresh(people, at[place], KEPT_PEOPLE)
            if place - 1 in tracked or place + 1 in tracked:
                _refresh(pointed_at, at[place], KEPT)
            if letter:
                lettered.setdefault(letter, deque(maxlen=KEPT)).append(at[place])
            continue
        if also.get(place, 0) >= FIRST_NAME:
            _refresh(pointed_at, also[place], KEPT)
        beside = at[max(place - BESIDE, 0) : place + BESIDE + 1]
        options = {*range(FIRST_NAME), *recent, *people, *pointed_at, *coming[place], *beside}
        options.update(lettered.get(letter, ()))
        options.discard(-1)
        found.append(sorted(options))
    return found


def as_rows(options: list[list[int]]) -> Options:
    sizes = np.array(list(map(len, options)), np.intp)
    names = np.fromiter(chain.from_iterable(options), np.intp)
    return Options(np.repeat(np.arange(len(sizes)), sizes), names, np.cumsum(sizes) - sizes)


def _refresh(latest: dict[int, None], name: int, kept: int) -> None:
    latest.pop(name, None)
    latest[name] = None
    if len(latest) > kept:
        del latest[next(iter(latest))]
