"""Beam search through a lattice (Koehn et al. 2003), for all its sentences at once.

Stack k holds the partial translations that cover k source words. Those that no later feature can
tell apart merge into one node, and all the arcs into a node are kept. Candidates are then drawn by
walking back along the arcs, which gives more varied ones than a list of the n best.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams
from signloci.translation.phrases.context import history
from signloci.translation.phrases.features import FIXED
from signloci.translation.phrases.lattice import Lattice
from signloci.translation.phrases.ngrams import START, Floats, Ints, Keys

LONGEST_SOURCE = 40
"""In words. The words that a node covers are the bits of one integer."""

_OPTIONS = 12  # for a span
_MOVES = 24  # pairs of a node and a span that are tried for a stack
_ARCS = 80  # that are scored in full for a stack
_NODES = 16  # in a stack
_WINDOW = 4  # how far past the first untranslated word a phrase may end
_TEMPERATURE = 3.0


class Candidates(NamedTuple):
    """Distinct translations, sentence by sentence and the best first."""

    sentences: Ints
    targets: list[Tokens]
    features: Floats


class _Nodes(NamedTuple):
    sentences: Ints
    covered: NDArray[np.int64]
    ends: Ints  # of the last phrase, in the source
    histories: Keys
    scores: Floats
    first_arcs: Ints
    arc_counts: Ints


class _Arcs(NamedTuple):
    """The best arc into a node comes first."""

    origins: Ints  # nodes
    options: Ints
    features: Floats  # those that depend on context
    regrets: Floats  # how far the best path through it falls short of the best into its node


def search(lattice: Lattice, weights: Floats, draws: int) -> Candidates:
    beam = _Beam(lattice, weights)
    for covered in range(1, int(lattice.sizes.max()) + 1):
        beam.fill(covered)
    return beam.draw(draws)


class _Beam:
    def __init__(self, lattice: Lattice, weights: Floats) -> None:
        self.lattice, self.all_weights, self.weights = lattice, weights, weights[FIXED:]
        count = len(lattice.sizes)
        self.widths = lattice.span_ends - lattice.span_starts
        self.masks = ((np.int64(1) << self.widths) - 1) << lattice.span_starts
        self.span_counts = np.bincount(lattice.span_sentences)
        self.first_spans = ngrams.starts(self.span_counts)

        fixed = lattice.features @ weights[:FIXED]
        guesses = fixed + lattice.out_of_context @ self.weights[1:]
        self.kept = ngrams.best(lattice.spans, guesses, _OPTIONS)
        self.option_counts = np.bincount(lattice.spans[self.kept])
        self.first_options = ngrams.starts(self.option_counts)
        par = self._par(guesses[self.kept[self.first_options]])[lattice.spans]
        self.fixed, self.guesses = fixed - par, guesses - par

        zeros = np.zeros(count, np.intp)
        before, scores = history(START, count), np.zeros(count, np.float32)
        self.nodes = _Nodes(
            np.arange(count), zeros.astype(np.int64), zeros, before, scores, zeros, zeros
        )
        self.arcs: list[_Arcs] = []
        self.waiting: dict[int, list[tuple[Ints, Ints]]] = {}
        self.last_nodes = zeros.copy()
        self._plan_moves(np.arange(count), 0)

    def _par(self, best_guesses: Floats) -> Floats:
        """The best that each span's words could score. Against it, hard and easy words compare."""
        first_words = ngrams.starts(self.lattice.sizes)[self.lattice.span_sentences]
        spans, words = ngrams.spread(first_words + self.lattice.span_starts, self.widths)
        by_word = np.full(self.lattice.sizes.sum(), -np.inf)
        np.maximum.at(by_word, words, (best_guesses / self.widths)[spans])
        return np.bincount(spans, by_word[words]).astype(np.float32)

    def _plan_moves(self, nodes: Ints, stack: int) -> None:
        """Note each span that may follow each node, under the stack that it would lead to."""
        sentences = self.nodes.sentences[nodes]
        owners, spans = ngrams.spread(self.first_spans[sentences], self.span_counts[sentences])
        covered = self.nodes.covered[nodes]
        gaps = np.log2(~covered & (covered + 1)).round().astype(np.intp)[owners]
        ends = self.lattice.span_ends[spans]
        in_reach = (ends <= gaps + _WINDOW) & (ends < self.lattice.sizes[sentences][owners])
        allowed = in_reach | (self.lattice.span_starts[spans] == gaps)
        allowed &= covered[owners] & self.masks[spans] == 0
        origins, spans = nodes[owners[allowed]], spans[allowed]
        widths = self.widths[spans]
        for width in np.flatnonzero(np.bincount(widths)).tolist():
            move = origins[widths == width], spans[widths == width]
            self.waiting.setdefault(stack + width, []).append(move)

    def fill(self, stack: int) -> None:
        origins, options, jumps = self._promising(stack)
        nodes, spans = self.nodes, self.lattice.spans[options]
        features, histories = self.lattice.context.features(options, nodes.histories[origins])
        features = np.column_stack([jumps.astype(np.float32), features])
        scores = nodes.scores[origins] + self.fixed[options] + features @ self.weights
        sentences, ends = nodes.sentences[origins], self.lattice.span_ends[spans]
        covered = nodes.covered[origins] | self.masks[spans]

        finished = self.lattice.sizes[sentences] == stack
        state = ngrams.mixed((*histories.T, covered >> 32, covered, ends))
        state[finished] = 0
        _, groups = np.unique(ngrams.paired(sentences, state), return_inverse=True)
        order = ngrams.best(groups, scores, _ARCS)
        counts = np.bincount(groups)
        leaders = order[ngrams.starts(counts)]
        kept = ngrams.best(sentences[leaders], scores[leaders], _NODES)
        first_arcs = ngrams.starts(counts)[kept] + sum(len(arcs.options) for arcs in self.arcs)
        regrets = scores[leaders][groups] - scores
        self.arcs.append(_Arcs(origins[order], options[order], features[order], regrets[order]))

        new = leaders[kept]
        numbers = len(nodes.scores) + np.arange(len(new))
        added = _Nodes(
            sentences[new],
            covered[new],
            ends[new],
            histories[new],
            scores[new],
            first_arcs,
            counts[kept],
        )
        self.nodes = _Nodes._make(np.r_[old, more] for old, more in zip(nodes, added, strict=True))
        self.last_nodes[sentences[new]] = numbers
        self._plan_moves(numbers[~finished[new]], stack)

    def _promising(self, stack: int) -> tuple[Ints, Ints, Ints]:
        """The nodes and options, with the jumps between them, that are worth scoring in full."""
        origins, spans = map(np.concatenate, zip(*self.waiting.pop(stack), strict=True))
        sentences = self.nodes.sentences[origins]
        jumps = np.abs(self.lattice.span_starts[spans] - self.nodes.ends[origins])
        scores = self.nodes.scores[origins] + self.weights[0] * jumps
        moves = ngrams.best(
            sentences, scores + self.guesses[self.kept[self.first_options[spans]]], _MOVES
        )
        owners, places = ngrams.spread(
            self.first_options[spans[moves]], self.option_counts[spans[moves]]
        )
        moves, options = moves[owners], self.kept[places]
        chosen = ngrams.best(sentences[moves], scores[moves] + self.guesses[options], _ARCS)
        return origins[moves[chosen]], options[chosen], jumps[moves[chosen]]

    def draw(self, draws: int) -> Candidates:
        """The best path, and others at random: the better, the likelier."""
        arcs = _Arcs(*map(np.concatenate, zip(*self.arcs, strict=True)))
        count = len(self.last_nodes)
        at = np.repeat(self.last_nodes, draws)
        features = np.zeros((len(at), FIXED + len(self.weights)), np.float32)
        running = np.r_[0, np.cumsum(np.exp(-arcs.regrets / _TEMPERATURE), dtype=np.float64)]
        steps = []
        random = np.random.default_rng(0)
        while len(walking := np.flatnonzero(at >= count)):
            first = self.nodes.first_arcs[at[walking]]
            last = first + self.nodes.arc_counts[at[walking]] - 1
            # Every sentence has the same luck, so that none depends on the rest of its batch.
            luck = np.r_[0, random.random(draws - 1)][walking % draws]
            drawn = running[first] + luck * (running[last + 1] - running[first])
            taken = np.clip(np.searchsorted(running, drawn, "right") - 1, first, last)
            options = arcs.options[taken]
            features[walking] += np.hstack([self.lattice.features[options], arcs.features[taken]])
            steps.append(np.full(len(at), -1))
            steps[-1][walking] = options
            at[walking] = arcs.origins[taken]
        return self._distinct(np.column_stack(steps[:0:-1]), features, draws)

    def _distinct(self, paths: Ints, features: Floats, draws: int) -> Candidates:
        """Of the paths that give the same words, the best."""
        phrases = [*self.lattice.targets, ()]
        sentences = np.arange(len(paths)) // draws
        order = ngrams.best(sentences, features @ self.all_weights, draws)
        found: dict[tuple[int, Tokens], int] = {}
        for row, sentence, path in zip(
            order.tolist(), sentences.tolist(), paths[order].tolist(), strict=True
        ):
            found.setdefault((sentence, sum([phrases[n] for n in path], ())), row)
        rows = np.array(list(found.values()))
        return Candidates(sentences[rows], [target for _, target in found], features[rows])
