"""Word n-grams as 32-bit hashes, and a hash table that is read with whole arrays of them."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays
from signloci.translation.phrases.arrays import Floats, Ints, Keys, Ragged

ORDER = 4
START, END, ANYWHERE = "<start of sentence>", "<end of sentence>", "<unknown context>"
_MULTIPLIER = np.uint32(0x9E3779B1)  # Knuth's. Stored language models depend on it.


@lru_cache(maxsize=2**18)
def key_of(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))


def keys_of(words: Iterable[str]) -> Keys:
    return np.fromiter(map(key_of, words), np.uint32)


def hashed(sentences: Sequence[Tokens]) -> Ragged:
    return Ragged(keys_of(chain.from_iterable(sentences)), arrays.lengths(sentences))


def mix(first: Keys, second: NDArray[np.integer]) -> Keys:
    return np.asarray(first * _MULTIPLIER + second.astype(np.uint32, copy=False))


def mixed(columns: Sequence[NDArray[np.integer]]) -> Keys:
    return reduce(mix, columns, np.zeros(len(columns[0]), np.uint32))


def history(word: str, count: int) -> Keys:
    """`count` histories that hold only this word."""
    return np.full((count, ORDER - 1), key_of(word), np.uint32)


class Windows(NamedTuple):
    """Row n of `grams` is each word with the n before it; `contexts` leaves the word out."""

    grams: Keys  # (ORDER, words)
    contexts: Keys  # (ORDER - 1, words)
    repeated: NDArray[np.bool_]  # whether the word is among those of its longest context
    after: Keys  # (phrases, ORDER - 1): the history that each phrase leaves


def windows(before: Keys, phrases: Ragged) -> Windows:
    """The n-grams of phrases, each of which follows a row of `before`."""
    memory = np.arange(ORDER - 1)
    first = phrases.starts + (ORDER - 1) * np.arange(len(before))
    places = np.arange(len(phrases.values)) + (ORDER - 1) * (phrases.owners + 1)
    text = np.empty(len(places) + before.size, np.uint32)
    text[first[:, None] + memory] = before
    text[places] = phrases.values
    grams, contexts = [phrases.values], [text[places - 1]]
    repeated = np.zeros(len(places), bool)
    for back in range(1, ORDER):
        earlier = text[places - back]
        repeated |= earlier == phrases.values
        grams.append(mix(grams[-1], earlier))
        if back > 1:
            contexts.append(mix(contexts[-1], earlier))
    after = text[(first + phrases.lengths)[:, None] + memory]
    return Windows(np.stack(grams), np.stack(contexts), repeated, after)


def closed(sentences: Ragged) -> Ragged:
    """With END after each sentence."""
    ends = sentences.starts + sentences.lengths
    return Ragged(np.insert(sentences.values, ends, key_of(END)), sentences.lengths + 1)


def sentence_windows(sentences: Ragged) -> Windows:
    return windows(history(START, len(sentences.lengths)), sentences)


class Table:
    """A number for each key. Other keys give `missing`."""

    def __init__(self, keys: Keys, values: Floats, missing: float = 0.0) -> None:
        self._bits, self._missing = len(keys).bit_length() + 1, missing
        buckets = self._buckets(keys)
        order = arrays.stable_order(buckets.astype(np.int64))
        self.keys, self.values = keys[order], values[order].astype(np.float32)
        sizes = np.bincount(buckets, minlength=1 << self._bits)
        self._bounds = np.zeros(len(sizes) + 1, np.int32)
        np.cumsum(sizes, out=self._bounds[1:])

    @classmethod
    def of_sums(cls, keys: Keys, values: Floats) -> "Table":
        first, which = arrays.distinct(keys)
        return cls(keys[first], np.bincount(which, values, len(first)).astype(np.float32))

    def __getitem__(self, keys: Keys) -> Floats:
        wanted = keys.ravel()
        result = np.full(len(wanted), self._missing, np.float32)
        buckets = self._buckets(wanted)
        places, ends = self._bounds.take(buckets), self._bounds[1:].take(buckets)
        rows = np.flatnonzero(places < ends)
        places, ends = places.take(rows), ends.take(rows)
        while len(rows):  # each pass tries the next entry of each bucket
            found = self.keys.take(places) == wanted.take(rows)
            hits = np.flatnonzero(found)
            result[rows.take(hits)] = self.values.take(places.take(hits))
            places = places + 1
            more = np.flatnonzero(~found & (places < ends))
            rows, places, ends = rows.take(more), places.take(more), ends.take(more)
        return result.reshape(keys.shape)

    def _buckets(self, keys: Keys) -> Ints:
        return ((keys * _MULTIPLIER) >> np.uint32(32 - self._bits)).astype(np.intp)
