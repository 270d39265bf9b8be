"""Word n-grams as 32-bit hashes in flat arrays, so that thousands are handled in one step."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signloci.translation.base import Tokens

Keys = NDArray[np.uint32]
Ints = NDArray[np.intp]
Floats = NDArray[np.floating]

ORDER = 4
START, END, ANYWHERE = "<start of sentence>", "<end of sentence>", "<unknown context>"
_MULTIPLIER = np.uint32(0x9E3779B1)


@lru_cache(maxsize=2**18)
def key_of(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))


def mix(first: Keys, second: NDArray[np.integer]) -> Keys:
    return np.asarray(first * _MULTIPLIER + second.astype(np.uint32, copy=False))


def mixed(columns: Sequence[NDArray[np.integer]]) -> Keys:
    return reduce(mix, columns, np.zeros(len(columns[0]), np.uint32))


def flatten(sentences: Sequence[Iterable[str]]) -> Keys:
    return np.fromiter(map(key_of, chain.from_iterable(sentences)), np.uint32)


def lengths(sentences: Sequence[Sequence[object]]) -> Ints:
    return np.fromiter(map(len, sentences), np.intp, len(sentences))


def starts(counts: Ints) -> Ints:
    return np.cumsum(counts) - counts


def owners(counts: Ints) -> Ints:
    """`[2, 0, 1]` gives `[0, 0, 2]`."""
    return np.repeat(np.arange(len(counts)), counts)


def paired(groups: Ints, keys: Keys) -> NDArray[np.int64]:
    """Both in one number, which sorts by group and then by key."""
    return groups.astype(np.int64) << 32 | keys


def spread(first: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Many ranges in one: for each element, the number of its range and its own value."""
    ranges = owners(counts)
    return ranges, np.arange(len(ranges)) + (first - starts(counts))[ranges]


def ranks(groups: NDArray[np.integer]) -> Ints:
    """0, 1, 2... along each run of equal values."""
    places = np.arange(len(groups))
    opens = np.r_[True, groups[1:] != groups[:-1]][: len(groups)]
    return places - np.maximum.accumulate(np.where(opens, places, 0))


def best(groups: Ints, scores: NDArray[np.floating], count: int) -> Ints:
    """The places of each group's `count` highest scores, by group and then from the highest."""
    # A float's bits sort as the float does, once it is positive.
    shortfall = (scores.max(initial=0) - scores).astype(np.float32).view(np.uint32)
    order = np.argsort(paired(groups, shortfall), kind="stable")
    return order[ranks(groups[order]) < count]


def sums(groups: Ints, values: NDArray[np.floating], size: int) -> Floats:
    """Add up the rows of `values` that are in the same group."""
    columns = [np.bincount(groups, column, size) for column in values.T]
    return np.stack(columns, axis=1).astype(np.float32)


def history(word: str, count: int) -> Keys:
    return np.full((count, ORDER - 1), key_of(word), np.uint32)


class Windows(NamedTuple):
    """Column n of `grams` is a word with the n before it; `contexts` leaves the word out."""

    grams: Keys  # (words, ORDER)
    contexts: Keys  # (words, ORDER - 1)
    after: Keys  # (phrases, ORDER - 1): the history that each phrase leaves


def windows(before: Keys, words: Keys, counts: Ints) -> Windows:
    """The n-grams of phrases, where each has `counts` words and follows a row of `before`."""
    memory = np.arange(ORDER - 1)
    first = starts(counts + ORDER - 1)
    _, places = spread(first + ORDER - 1, counts)
    text = np.empty(len(words) + before.size, np.uint32)
    text[first[:, None] + memory] = before
    text[places] = words
    grams, contexts = [words], [text[places - 1]]
    for back in range(1, ORDER):
        earlier = text[places - back]
        grams.append(mix(grams[-1], earlier))
        if back > 1:
            contexts.append(mix(contexts[-1], earlier))
    after = text[(first + counts)[:, None] + memory]
    return Windows(np.stack(grams, axis=1), np.stack(contexts, axis=1), after)


def sentence_windows(sentences: Sequence[Tokens]) -> tuple[Ints, Windows]:
    """The n-grams of whole sentences, with their ends, and the sentence that each is in."""
    closed = [(*sentence, END) for sentence in sentences]
    counts = lengths(closed)
    return owners(counts), windows(history(START, len(closed)), flatten(closed), counts)


class Table:
    """A hash table of numbers that is read with whole arrays of keys. Others give `missing`."""

    def __init__(self, keys: Keys, values: NDArray[np.floating], missing: float = 0.0) -> None:
        self._bits, self._missing = len(keys).bit_length() + 1, missing
        buckets = self._buckets(keys)
        order = np.argsort(buckets)
        self.keys, self.values = keys[order], values[order].astype(np.float32)
        sizes = np.bincount(buckets, minlength=1 << self._bits)
        self._bounds = np.r_[0, np.cumsum(sizes)].astype(np.int32)

    @classmethod
    def of_sums(cls, keys: Keys, values: NDArray[np.floating]) -> "Table":
        distinct, which = np.unique(keys, return_inverse=True)
        return cls(distinct, np.bincount(which, values, len(distinct)).astype(np.float32))

    def __getitem__(self, keys: Keys) -> Floats:
        wanted = keys.ravel()
        result = np.full(len(wanted), self._missing, np.float32)
        buckets = self._buckets(wanted)
        places, ends = self._bounds.take(buckets), self._bounds.take(buckets + 1)
        rows = np.flatnonzero(places < ends)
        places, ends = places[rows], ends[rows]
        while len(rows):
            found = self.keys.take(places) == wanted[rows]
            result[rows[found]] = self.values.take(places[found])
            more = np.flatnonzero(~found & (places + 1 < ends))
            rows, places, ends = rows[more], places[more] + 1, ends[more]
        return result.reshape(keys.shape)

    def _buckets(self, keys: Keys) -> Ints:
        return ((keys * _MULTIPLIER) >> np.uint32(32 - self._bits)).astype(np.intp)
