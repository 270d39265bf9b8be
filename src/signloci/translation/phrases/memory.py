"""The translation memory: the training pairs that are most like a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from signloci.translation.phrases import arrays, ngrams
from signloci.translation.phrases.arrays import Floats, Ints, Keys, Ragged
from signloci.translation.phrases.ngrams import ORDER, Table
from signloci.translation.phrases.units import Source

# Set by hand, with the dev splits as the guide.
_NEIGHBOURS = 16
_FARTHEST = 0.15  # the lowest cosine of a neighbour
_MINOR = 0.5  # the weight of two units in a row, or of a written form, against one unit
_POSTINGS = 1_000  # pairs that are listed for a term, so that common terms cost little time
_QUERIES = 250  # sentences that are compared with the pairs at once


class Neighbours(NamedTuple):
    """Sentence by sentence, and the nearest first."""

    sentences: Ints
    pairs: Ints
    cosines: Floats

    def of(self, batch: range) -> "Neighbours":
        """Those of some sentences, which are numbered from 0 again."""
        rows = slice(*np.searchsorted(self.sentences, [batch.start, batch.stop]))
        return Neighbours(self.sentences[rows] - batch.start, self.pairs[rows], self.cosines[rows])


class Memory:
    """A sentence is a tf-idf vector of terms: units, two units in a row, and written forms."""

    def __init__(self, units: Ragged, written: Ragged, targets: Ragged) -> None:
        self._targets, size = targets, len(units.lengths)
        sentences, keys, weights = _terms(units, written)
        first, which = arrays.distinct(keys)
        self._columns = Table(keys[first], np.arange(len(first), dtype=np.float32), -1)
        frequencies = np.bincount(which)
        self._idf = np.log(1 + size / np.r_[frequencies, 1])  # the last is for unknown terms
        values = _normalised(sentences, weights * self._idf[which])
        kept = arrays.best(which, values, _POSTINGS)
        entries = values[kept], (which[kept], sentences[kept])
        self._index = sparse.csr_array(entries, (len(first), size))

    def neighbours(self, sources: Sequence[Source]) -> Neighbours:
        found = []
        for start in range(0, len(sources), _QUERIES):
            units, written = zip(*sources[start : start + _QUERIES], strict=True)
            near = self._nearest(ngrams.hashed(units), ngrams.hashed(written))
            found.append(near._replace(sentences=near.sentences + start))
        return Neighbours(*map(np.concatenate, zip(*found, strict=True)))

    def _nearest(self, units: Ragged, written: Ragged) -> Neighbours:
        sentences, keys, weights = _terms(units, written)
        columns = self._columns[keys].astype(np.intp)
        known = columns >= 0
        weights = np.where(known | (weights == 1), weights, 0)  # of the unknown, only units count
        values = _normalised(sentences, weights * self._idf[columns])
        shape = len(units.lengths), self._index.shape[0]
        queries = sparse.csr_array((values[known], (sentences[known], columns[known])), shape)
        cosines = queries @ self._index
        sentences = arrays.owners(np.diff(cosines.indptr))
        close = np.flatnonzero(cosines.data > _FARTHEST)
        nearest = close[arrays.best(sentences[close], cosines.data[close], _NEIGHBOURS)]
        pairs = cosines.indices[nearest].astype(np.intp)
        return Neighbours(sentences[nearest], pairs, cosines.data[nearest])

    def votes(self, neighbours: Neighbours) -> Table:
        """By `mix(n-gram, sentence)`, the weight of the sentence's neighbours that have it."""
        # Near neighbours outweigh far ones, and far ones alone add up to little.
        cubes = neighbours.cosines**3
        weights = cubes / (np.bincount(neighbours.sentences, cubes)[neighbours.sentences] + 0.2)
        targets = ngrams.closed(self._targets.take(neighbours.pairs))
        grams = ngrams.sentence_windows(targets).grams
        keys = ngrams.mix(grams, neighbours.sentences[targets.owners]).ravel()
        once = np.sort(arrays.paired(np.tile(targets.owners, ORDER), keys))
        once = once[arrays.ranks(once) == 0]
        return Table.of_sums(once.astype(np.uint32), weights[once >> 32])


def _terms(units: Ragged, written: Ragged) -> tuple[Ints, Keys, Floats]:
    """The distinct terms of each sentence: the sentence's number, a key and a weight."""
    follows = np.flatnonzero(units.places > 0)
    bigrams = ngrams.mix(units.values[follows - 1], units.values[follows])
    sentences = np.r_[units.owners, units.owners[follows], written.owners]
    keys = np.r_[units.values, bigrams, ngrams.mix(written.values, np.ones(1, int))]
    first, _ = arrays.distinct(arrays.paired(sentences, keys))
    return sentences[first], keys[first], np.where(first < len(units.values), 1, _MINOR)


def _normalised(sentences: Ints, values: Floats) -> Floats:
    norms = np.sqrt(np.bincount(sentences, values**2))
    return np.asarray(values / norms[sentences], np.float32)
