"""Evidence as named columns of numbers, and a sorted index of where things occur."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float32]
Bools = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]

FAR = 500
"""Longer distances and greater counts all count as this one."""
_LOGS = np.log1p(np.arange(FAR + 1, dtype=np.float32)) / 2


def stacked(columns: Columns) -> Floats:
    """(columns, items)"""
    return np.array(list(columns.values()), np.float32)


def log(count: NDArray[Any]) -> Floats:
    """Counts and distances, on a scale near that of the evidence that is yes or no."""
    return np.asarray(_LOGS.take(count.astype(np.intp, copy=False), mode="clip"), np.float32)


def places_of(holds: Bools) -> list[int]:
    places: list[int] = holds.nonzero()[0].tolist()
    return places


class Occurrences:
    """Where each of some numbered things occurs, among `size` places."""

    def __init__(self, things: Ints, places: Ints, size: int) -> None:
        self._size = size + 1
        codes = np.sort(things * self._size + places)
        self._codes = np.concatenate([[-1], codes, [2**60]])
        self.by_rank = np.concatenate([[-1], codes % self._size, [-1]])  # places

    def rank(self, things: Ints, places: Ints) -> Ints:
        """That of the first occurrence from a place on. A difference of ranks is a count."""
        within = np.minimum(np.maximum(places, 0), self._size - 1)
        return self._codes.searchsorted(things * self._size + within)

    def place(self, things: Ints, rank: Ints) -> Ints:
        """Where the occurrence of this rank is, or -1 if it is of another thing."""
        return np.where(self._codes[rank] // self._size == things, self.by_rank[rank], -1)
