"""Which stems a translation will have, judging by all the words of its source.

This is a discriminative word lexicon (Mauser et al. 2009), fitted by ridge regression.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from signloci.translation.phrases import ngrams
from signloci.translation.phrases.arrays import Floats, Ints, Ragged
from signloci.translation.phrases.units import Source

# Set by hand, with the dev splits as the guide.
_COLUMNS = 1_200  # source words, and target stems: the commonest
_RIDGE = 2.0


class _Vocabulary:
    """A column for each common key, and a last one, always empty, for all others."""

    def __init__(self, text: Ragged) -> None:
        keys, counts = np.unique(text.values, return_counts=True)
        common = np.argsort(-counts, kind="stable")[:_COLUMNS]
        common = common[counts[common] > 1]
        self._size = len(common)
        self._columns = ngrams.Table(keys[common], np.arange(self._size, dtype=float), self._size)

    def columns(self, text: Ragged) -> Ints:
        return self._columns[text.values].astype(np.intp)

    def presence(self, text: Ragged) -> sparse.csr_array:
        columns = self.columns(text)
        entries = columns < self._size, (text.owners, columns)
        return sparse.csr_array(entries, (len(text.lengths), self._size + 1)).astype(np.float32)


class StemModel:
    def __init__(self, words: Ragged, stems: Ragged) -> None:
        """For each pair: the units and written forms of its source, and its target's stems."""
        self._inputs, self._outputs = _Vocabulary(words), _Vocabulary(stems)
        inputs, outputs = self._inputs.presence(words), self._outputs.presence(stems)
        square = (inputs.T @ inputs).toarray() + _RIDGE * np.eye(inputs.shape[1], dtype=np.float32)
        weights = linalg.cho_solve(linalg.cho_factor(square), (inputs.T @ outputs).toarray())
        self._weights = np.ascontiguousarray(weights)

    def expected(self, sources: Sequence[Source], stems: Ragged, sentences: Ints) -> Floats:
        """How many stems of each row are expected in the translation of that row's sentence."""
        words = ngrams.hashed([source.units + source.written for source in sources])
        predicted = self._inputs.presence(words) @ self._weights
        chances = predicted[sentences[stems.owners], self._outputs.columns(stems)]
        return stems.sums(np.clip(chances, 0, 1))
