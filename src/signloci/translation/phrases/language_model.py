"""An n-gram language model with interpolated Kneser-Ney smoothing (Chen and Goodman 1999)."""

import msgspec
import numpy as np

from signloci.translation.phrases import arrays, ngrams
from signloci.translation.phrases.arrays import Floats, Keys, Ragged
from signloci.translation.phrases.ngrams import ORDER, Table, Windows

_UNSEEN = 1e-6
_STEPS = 12  # a stored probability is one byte: its negative logarithm, in twelfths

_Packed = tuple[bytes, bytes]


class LanguageModel:
    """P(word | context) = own[context, word] + left_over[context] * P(word | shorter context)."""

    def __init__(self, own: Table, left_over: Table) -> None:
        self._own, self._left_over = own, left_over

    @classmethod
    def count(cls, sentences: Ragged, *, fewest: int = 1) -> "LanguageModel":
        """N-grams of three or more words are forgotten if they count less than `fewest`."""
        grams, contexts, *_ = ngrams.sentence_windows(ngrams.closed(sentences))
        own: list[tuple[Keys, Floats]] = []
        left_over: list[tuple[Keys, Floats]] = []
        rows = np.arange(grams.shape[1])
        for n in reversed(range(ORDER)):
            # Below the top order, an n-gram counts once for each word that it has followed.
            first, which = arrays.distinct(grams[n, rows])
            rows, counts = rows[first], np.bincount(which)
            keys = grams[n, rows]
            once, twice = np.count_nonzero(counts == 1), np.count_nonzero(counts == 2)
            kept = counts - (once + 1) / (once + 2 * twice + 2)
            if n >= 2:
                kept[counts < fewest] = 0
            context = contexts[n - 1, rows] if n else np.zeros(len(rows), np.uint32)
            first, which = arrays.distinct(context)
            share = np.asarray(kept / np.bincount(which, counts)[which], np.float64)
            own.append((keys[share > 0], share[share > 0]))
            taken = np.asarray(np.bincount(which, share), np.float64)
            if n:
                left_over.append((context[first][taken > 0], 1 - taken[taken > 0]))
        return cls(_joined(own, 0.0), _joined(left_over, 1.0))

    def log_probabilities(self, words: Windows) -> Floats:
        own, left_over = self._own[words.grams], self._left_over[words.contexts]
        probability = own[0] + _UNSEEN
        for n in range(1, ORDER):
            probability = own[n] + left_over[n - 1] * probability
        return np.asarray(np.log(probability))

    def pack(self) -> bytes:
        return msgspec.msgpack.encode((_pack(self._own), _pack(self._left_over)))

    @classmethod
    def unpack(cls, data: bytes) -> "LanguageModel":
        own, left_over = msgspec.msgpack.decode(data, type=tuple[_Packed, _Packed])
        return cls(_unpack(own, 0.0), _unpack(left_over, 1.0))


def _joined(orders: list[tuple[Keys, Floats]], missing: float) -> Table:
    keys, values = zip(*orders, strict=True)
    return Table(np.concatenate(keys), np.concatenate(values), missing)


def _pack(table: Table) -> _Packed:
    """The gaps between sorted keys, low bytes apart from high ones, compress to half their size."""
    order = np.lexsort((table.values, table.keys))
    gaps = np.diff(table.keys[order], prepend=np.uint32(0)).astype("<u4")
    steps = np.clip(np.rint(-np.log(table.values[order]) * _STEPS), 0, 255)
    return gaps.view(np.uint8).reshape(-1, 4).T.tobytes(), steps.astype(np.uint8).tobytes()


def _unpack(packed: _Packed, missing: float) -> Table:
    steps = np.frombuffer(packed[1], np.uint8)
    gaps = np.frombuffer(packed[0], np.uint8).reshape(4, len(steps)).T.copy().view("<u4")
    return Table(np.cumsum(gaps, dtype=np.uint32), np.exp(steps / -_STEPS), missing)
