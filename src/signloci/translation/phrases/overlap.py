"""The counts behind BLEU and chrF, for thousands of candidates at once, as tuning needs them."""

from collections.abc import Iterator, Sequence

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays, ngrams
from signloci.translation.phrases.arrays import Floats, Ints, Keys, Ragged
from signloci.translation.phrases.ngrams import Table

WORD_ORDERS = (1, 2, 3, 4)
LETTER_ORDERS = (2, 5)  # these two track the mean of chrF's six
KINDS = len(WORD_ORDERS) + len(LETTER_ORDERS)


class Bags:
    """The n-grams of some texts, each of which belongs to one source sentence."""

    def __init__(self, sentences: Ints, words: Ragged, letters: Ragged) -> None:
        self.sentences = sentences
        self._kinds = [*self._grams(words, WORD_ORDERS), *self._grams(letters, LETTER_ORDERS)]
        counts = [np.bincount(owners, minlength=len(sentences)) for owners, _ in self._kinds]
        self.sizes = np.column_stack(counts).astype(np.float32)

    @classmethod
    def of(cls, texts: Sequence[Tokens]) -> "Bags":
        """One text for each sentence."""
        return cls(np.arange(len(texts)), ngrams.hashed(texts), letters_of(texts))

    def against(self, references: "Bags") -> Floats:
        """For each text, (matches, own n-grams, its reference's n-grams) by KINDS."""
        columns = []
        for (owners, keys), (_, wanted) in zip(self._kinds, references._kinds, strict=True):
            found = Table(wanted, np.ones(len(wanted)))[keys]
            columns.append(np.bincount(owners, found, len(self.sentences)))
        theirs = references.sizes[self.sentences]
        return np.stack([np.column_stack(columns), self.sizes, theirs], axis=1, dtype=np.float32)

    def _grams(self, texts: Ragged, orders: Sequence[int]) -> Iterator[tuple[Ints, Keys]]:
        """A key stands for the k-th use of an n-gram for a sentence, so matches are clipped."""
        salts = self.sentences.astype(np.uint32) * np.uint32(0x85EBCA6B)  # any large odd number
        keys = ngrams.mix(salts[texts.owners], texts.values)
        for order in range(1, max(orders) + 1):
            if order > 1:
                keys = ngrams.mix(keys, np.roll(texts.values, order - 1))
            if order in orders:
                both = np.sort(arrays.paired(texts.owners, keys)[texts.places >= order - 1])
                yield both >> 32, ngrams.mix(both.astype(np.uint32), arrays.ranks(both))


def letters_of(texts: Sequence[Tokens]) -> Ragged:
    """Without spaces, as chrF counts them."""
    joined = ["".join(text) for text in texts]
    letters = np.frombuffer("".join(joined).encode("utf-32-le", "replace"), "<u4")
    return Ragged(letters, arrays.lengths(joined))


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
