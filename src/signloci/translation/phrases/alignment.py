"""Word alignment: IBM model 2 with a prior for the diagonal (Dyer et al. 2013) and for like
spelling, trained in both directions so that the two agree (Liang et al. 2006)."""

from collections.abc import Sequence

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays, ngrams
from signloci.translation.phrases.arrays import Floats, Ints
from signloci.translation.words import shared_start

Links = list[tuple[int, int]]

# Set by hand, with the dev splits of iSignos and PHOENIX as the guide.
_ITERATIONS = 6
_DIAGONAL = 2.0  # how fast the prior falls away from the diagonal
_UNALIGNED = 0.3  # the prior chance that a word has no counterpart
_LIKE_SPELLING = 2.0  # the links that a pair of like words is credited with
_SMOOTHING = 1.0
_THRESHOLD = 0.5


def align(sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[Links]:
    """For each pair of sentences, the places of the words that translate each other."""
    source, target = _Side(sources), _Side(targets)
    # A cell is a source word and a target word of one sentence.
    in_source, in_target = arrays.ranges(
        target.starts[source.sentences], target.lengths[source.sentences]
    )
    width = len(target.words)
    cells, pair = arrays.distinct(source.ids[in_source] * width + target.ids[in_target])
    firsts, seconds = source.ids[in_source[cells]], target.ids[in_target[cells]]
    prior = _LIKE_SPELLING * _alike(source, firsts, target, seconds)
    nearness = np.exp(-_DIAGONAL * np.abs(source.shares[in_source] - target.shares[in_target]))
    counts = prior + np.bincount(pair, nearness / target.lengths[source.sentences][in_source])
    for _ in range(_ITERATIONS):
        forward = target.explain(in_target, nearness, _normalised(counts, firsts)[pair])
        backward = source.explain(in_source, nearness, _normalised(counts, seconds)[pair])
        counts = prior + np.bincount(pair, forward * backward)
    linked = forward + backward > 2 * _THRESHOLD
    linked[arrays.best(source.sentences[in_source], forward + backward, 1)] = True  # at least one
    links: list[Links] = [[] for _ in sources]
    for sentence, first, second in zip(
        source.sentences[in_source[linked]].tolist(),
        source.places[in_source[linked]].tolist(),
        target.places[in_target[linked]].tolist(),
        strict=True,
    ):
        links[sentence].append((first, second))
    return links


class _Side:
    """The words of one language, with all sentences end to end."""

    def __init__(self, sentences: Sequence[Tokens]) -> None:
        numbers, text = arrays.numbered(sentences)
        self.words, self.ids = list(numbers), text.values
        self.lengths, self.starts = text.lengths, text.starts
        self.sentences, self.places = text.owners, text.places
        self.shares = ((self.places + 0.5) / self.lengths[self.sentences]).astype(np.float32)
        self._unaligned = np.bincount(self.ids) / len(self.ids)

    def explain(self, cells: Ints, nearness: Floats, translation: Floats) -> Floats:
        """For each cell, the chance that its word on this side came from its other word."""
        joint = (1 - _UNALIGNED) * nearness * translation
        near = np.bincount(cells, nearness)
        alone = _UNALIGNED * self._unaligned[self.ids] * near
        total = np.bincount(cells, joint) + alone
        counts = np.bincount(self.ids, alone / total) + 0.01
        self._unaligned = counts / counts.sum()
        return np.asarray(joint / total[cells], np.float32)


def _normalised(counts: Floats, given: Ints) -> Floats:
    return (counts / (np.bincount(given, counts) + _SMOOTHING)[given]).astype(np.float32)


def _alike(source: _Side, firsts: Ints, target: _Side, seconds: Ints) -> Floats:
    """1 for equal words, less for those that begin alike, and 0 for others."""
    openings = [ngrams.keys_of(word[:4] for word in side.words) for side in (source, target)]
    likeness = np.zeros(len(firsts), np.float32)
    for pair in np.flatnonzero(openings[0][firsts] == openings[1][seconds]):
        words = [source.words[firsts[pair]], target.words[seconds[pair]]]
        likeness[pair] = (shared_start(*words) / max(map(len, words))) ** 2
    return likeness
