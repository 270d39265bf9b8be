"""The nearest earlier point in signing space, found exactly without comparing every pair."""

from math import dist
from operator import itemgetter
from typing import NamedTuple

from signloci.document import XY

LEAF_SIZE = 24
SLACK = 1e-9
"""Distances this close may round to one weight, so all of them count as nearest."""


class _Fork(NamedTuple):
    axis: int
    split: float
    below: "_Fork | list[XY]"
    above: "_Fork | list[XY]"


class Neighbours:
    """A k-d tree that is shaped for all of a signer's locations and filled as they are signed.

    Knowing the locations beforehand keeps it balanced in whatever order they come. Trees from
    libraries cannot be filled one by one.
    """

    def __init__(self, locations: list[XY]) -> None:
        self._leaf_of: dict[XY, list[XY]] = {}
        self._latest: dict[XY, int] = {}
        self._root = self._shape(list(dict.fromkeys(locations)))

    def _shape(self, locations: list[XY]) -> "_Fork | list[XY]":
        if len(locations) <= LEAF_SIZE:
            leaf: list[XY] = []
            self._leaf_of.update(dict.fromkeys(locations, leaf))
            return leaf
        xs, ys = zip(*locations, strict=True)
        axis = 0 if max(xs) - min(xs) >= max(ys) - min(ys) else 1
        locations.sort(key=itemgetter(axis))
        half = len(locations) // 2
        below, above = self._shape(locations[:half]), self._shape(locations[half:])
        return _Fork(axis, locations[half][axis], below, above)

    def add(self, location: XY, place: int) -> None:
        if location not in self._latest:
            self._leaf_of[location].append(location)
        self._latest[location] = place

    def nearest(self, location: XY, radius: float) -> list[int]:
        """The place last added at each of the nearest locations within `radius`."""
        found: list[tuple[float, XY]] = []
        waiting = [(0.0, self._root)]
        while waiting:
            gap, node = waiting.pop()
            if gap > radius:
                continue
            while isinstance(node, _Fork):
                axis, split, near, far = node
                if (across := split - location[axis]) < 0:
                    near, far, across = far, near, -across
                if across <= radius:
                    waiting.append((across, far))
                node = near
            for other in node:
                if (distance := dist(location, other)) <= radius:
                    radius = min(radius, distance + SLACK)
                    found.append((distance, other))
        return [self._latest[other] for distance, other in found if distance <= radius]
