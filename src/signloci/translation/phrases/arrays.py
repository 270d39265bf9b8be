"""Many short sequences in one flat array, so that NumPy handles thousands of them in one step."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signloci.translation.base import Tokens

Ints = NDArray[np.intp]
Keys = NDArray[np.uint32]
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Ragged:
    """Rows of different lengths, end to end. `[[7, 8], [], [9]]` has the values `[7, 8, 9]`."""

    values: NDArray[Any]
    lengths: Ints

    @cached_property
    def starts(self) -> Ints:
        return starts(self.lengths)

    @cached_property
    def owners(self) -> Ints:
        """The row that each value is in."""
        return owners(self.lengths)

    @cached_property
    def places(self) -> Ints:
        """The place of each value in its row."""
        return np.arange(len(self.values)) - self.starts[self.owners]

    def take(self, rows: Ints) -> "Ragged":
        counts = self.lengths[rows]
        return Ragged(self.values[ranges(self.starts[rows], counts)[1]], counts)

    def joined(self, groups: "Ragged") -> "Ragged":
        """For each group of row numbers, those rows as one."""
        taken = self.take(groups.values)
        return Ragged(taken.values, groups.sums(taken.lengths).astype(np.intp))

    def beside(self, other: "Ragged") -> "Ragged":
        """Each row followed by the other's row."""
        order = stable_order(np.r_[self.owners, other.owners])
        return Ragged(np.r_[self.values, other.values][order], self.lengths + other.lengths)

    def sums(self, values: NDArray[Any]) -> Floats:
        """Given a number for each value, their sum in each row."""
        return np.bincount(self.owners, values, len(self.lengths)).astype(np.float32)


def numbered(sentences: Sequence[Tokens]) -> tuple[dict[str, int], Ragged]:
    """A number for each distinct word, and the sentences as those numbers."""
    words = list(chain.from_iterable(sentences))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    values = np.fromiter(map(numbers.__getitem__, words), np.intp, len(words))
    return numbers, Ragged(values, lengths(sentences))


def lengths(rows: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, rows), np.intp, len(rows))


def starts(counts: Ints) -> Ints:
    """`[2, 0, 1]` gives `[0, 2, 2]`."""
    return np.cumsum(counts) - counts


def owners(counts: Ints) -> Ints:
    """`[2, 0, 1]` gives `[0, 0, 2]`."""
    return np.repeat(np.arange(len(counts)), counts)


def ranges(first: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Many ranges in one: for each element, the number of its range and its own value."""
    which = owners(counts)
    return which, np.arange(len(which)) + (first - starts(counts))[which]


def paired(groups: Ints, keys: Keys) -> NDArray[np.int64]:
    """Both in one number, which sorts by group and then by key."""
    return groups.astype(np.int64) << 32 | keys


def ranks(groups: NDArray[np.integer]) -> Ints:
    """0, 1, 2... along each run of equal values."""
    places = np.arange(len(groups))
    opens = np.ones(len(groups), bool)
    opens[1:] = groups[1:] != groups[:-1]
    return places - np.maximum.accumulate(places * opens)


def best(groups: Ints, scores: Floats, count: int) -> Ints:
    """The places of each group's `count` highest scores, by group and then from the highest."""
    # The bits of a float sort as its size does if it is positive, and in reverse if not.
    bits = scores.astype(np.float32).view(np.uint32)
    falling = np.where(bits >> 31, bits, np.uint32(2**31 - 1) - bits)
    order = stable_order(paired(groups, falling))
    return order[ranks(groups[order]) < count]


def stable_order(keys: NDArray[np.int64]) -> Ints:
    """A stable argsort of keys that are not negative.

    Where a key and its place fit into one number, NumPy sorts those several times faster.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    return np.sort(keys << bits | np.arange(len(keys))) & ((1 << bits) - 1)


def distinct(keys: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """Where each distinct key first occurs, from the lowest, and which of them each key is."""
    order = stable_order(keys.astype(np.int64))
    in_order = keys[order]
    opens = np.ones(len(keys), bool)
    opens[1:] = in_order[1:] != in_order[:-1]
    which = np.empty(len(keys), np.intp)
    which[order] = np.cumsum(opens) - 1
    return order[opens], which
