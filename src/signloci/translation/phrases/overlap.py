"""The counts behind BLEU and chrF, for thousands of candidates at once, as tuning needs them."""

from collections.abc import Sequence

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams
from signloci.translation.phrases.ngrams import Floats, Ints, Keys, Table

WORD_ORDERS = (1, 2, 3, 4)
LETTER_ORDERS = (2, 5)  # these two track the mean of chrF's six
KINDS = len(WORD_ORDERS) + len(LETTER_ORDERS)


class Bags:
    """The n-grams of some texts, each of which belongs to one source sentence."""

    def __init__(self, texts: Sequence[Tokens], sentences: Ints) -> None:
        self.sentences = sentences
        joined = ["".join(text) for text in texts]
        letters = np.frombuffer("".join(joined).encode("utf-32-le", "replace"), "<u4")
        self._kinds = [
            *self._grams(ngrams.flatten(texts), ngrams.lengths(texts), WORD_ORDERS),
            *self._grams(letters, ngrams.lengths(joined), LETTER_ORDERS),
        ]
        counts = [np.bincount(owners, minlength=len(texts)) for owners, _ in self._kinds]
        self.sizes = np.column_stack(counts).astype(np.float32)

    def _grams(self, items: Keys, counts: Ints, orders: Sequence[int]) -> list[tuple[Ints, Keys]]:
        """A key stands for the k-th use of an n-gram for a sentence, so matches are clipped."""
        owners, places = ngrams.spread(0 * counts, counts)
        keys = ngrams.mix(self.sentences.astype(np.uint32)[owners] * np.uint32(0x85EBCA6B), items)
        result = []
        for order in range(1, max(orders) + 1):
            if order > 1:
                keys = ngrams.mix(keys, np.roll(items, order - 1))
            if order in orders:
                both = np.sort(ngrams.paired(owners, keys)[places >= order - 1])
                result.append((both >> 32, ngrams.mix(both.astype(np.uint32), ngrams.ranks(both))))
        return result

    def against(self, references: "Bags") -> Floats:
        """For each text, (matches, own n-grams, its reference's n-grams) by KINDS."""
        matches = [
            np.bincount(owners, Table(wanted, np.ones(len(wanted)))[keys], len(self.sizes))
            for (owners, keys), (_, wanted) in zip(self._kinds, references._kinds, strict=True)
        ]
        theirs = references.sizes[self.sentences]
        return np.stack([np.column_stack(matches), self.sizes, theirs], axis=1, dtype=np.float32)


def bleu(counts: Floats, smoothing: float) -> Floats:
    """From 0 to 1, for an array (..., 3, KINDS) of counts."""
    matches, ours, theirs = (counts[..., row, : len(WORD_ORDERS)] for row in range(3))
    precision = np.log((matches + smoothing) / (ours + 4 * smoothing)).mean(axis=-1)
    brevity = np.minimum(0, 1 - theirs[..., 0] / (ours[..., 0] + smoothing))
    return np.asarray(np.exp(precision + brevity))


def chrf(counts: Floats) -> Floats:
    """From 0 to 1, with recall twice as important as precision."""
    matches, ours, theirs = (counts[..., row, len(WORD_ORDERS) :] for row in range(3))
    return np.asarray(np.mean(5 * matches / (4 * theirs + ours + 1e-3), axis=-1))
