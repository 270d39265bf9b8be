"""Beam search through a lattice (Koehn et al. 2003), for all its sentences at once.

Stack k holds the partial translations that cover k source words. Those that no later feature can
tell apart merge into one node, and all the arcs into a node are kept. Candidates are then drawn by
walking back along the arcs, which gives more varied ones than a list of the n best.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from signloci.translation.phrases import arrays, ngrams
from signloci.translation.phrases.arrays import Floats, Ints, Keys, Ragged
from signloci.translation.phrases.lattice import Lattice

LONGEST_SOURCE = 40
"""In words. The words that a node covers are the bits of one integer."""

_EMPTY = np.float32(50)  # the penalty for a translation with no words


class _Limits(NamedTuple):
    window: int  # how far past the first untranslated word a phrase may end
    options: int  # for a span
    moves: int  # pairs of a node and a span that are tried for a stack
    arcs: int  # that are scored in full for a stack
    nodes: int  # in a stack


# Beams twice as wide gain no more than the noise on the dev split of PHOENIX.
_IN_ORDER = _Limits(window=0, options=8, moves=12, arcs=40, nodes=8)
_REORDERING = _Limits(window=4, options=12, moves=24, arcs=80, nodes=16)


class Candidates(NamedTuple):
    """Distinct paths through the lattice, sentence by sentence and the best first."""

    sentences: Ints
    paths: Ragged  # of options, in the order of the translation
    shares: Floats  # of the sentence's draws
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


def search(
    lattice: Lattice, weights: Floats, reorder: bool, draws: int = 1, seed: int = 0
) -> Candidates:
    """The best path for each sentence, and further ones at random: the better, the likelier."""
    beam = _Beam(lattice, weights, _REORDERING if reorder else _IN_ORDER)
    for covered in range(1, int(lattice.sizes.max()) + 1):
        beam.fill(covered)
    return beam.draw(draws, seed)


class _Beam:
    def __init__(self, lattice: Lattice, weights: Floats, limits: _Limits) -> None:
        self.lattice, self.limits = lattice, limits
        fixed_weights, self.weights = np.split(weights, [lattice.features.shape[1]])
        count = len(lattice.sizes)
        self.widths = lattice.span_ends - lattice.span_starts
        self.masks = ((np.int64(1) << self.widths) - 1) << lattice.span_starts
        self.span_counts = np.bincount(lattice.span_sentences)
        self.first_spans = arrays.starts(self.span_counts)

        fixed = lattice.features @ fixed_weights
        guesses = fixed + lattice.out_of_context @ self.weights[1:]
        self.kept = arrays.best(lattice.spans, guesses, self.limits.options)
        self.option_counts = np.bincount(lattice.spans[self.kept])
        self.first_options = arrays.starts(self.option_counts)
        ceiling = self._ceiling(guesses[self.kept[self.first_options]])[lattice.spans]
        self.fixed, self.guesses = fixed - ceiling, guesses - ceiling

        zeros = np.zeros(count, np.intp)
        before, scores = ngrams.history(ngrams.START, count), np.zeros(count, np.float32)
        self.nodes = _Nodes(
            np.arange(count), zeros.astype(np.int64), zeros, before, scores, zeros, zeros
        )
        self.arcs: list[_Arcs] = []
        self.waiting: dict[int, list[tuple[Ints, Ints]]] = {}
        self.last_nodes = zeros.copy()
        self._plan_moves(np.arange(count), 0)

    def _ceiling(self, best_guesses: Floats) -> Floats:
        """The best that each span's words could score. Against it, hard and easy words compare."""
        first_words = arrays.starts(self.lattice.sizes)[self.lattice.span_sentences]
        spans, words = arrays.ranges(first_words + self.lattice.span_starts, self.widths)
        by_word = np.full(self.lattice.sizes.sum(), -np.inf)
        np.maximum.at(by_word, words, (best_guesses / self.widths)[spans])
        return np.bincount(spans, by_word[words]).astype(np.float32)

    def _plan_moves(self, nodes: Ints, stack: int) -> None:
        """Note each span that may follow each node, under the stack that it would lead to."""
        sentences = self.nodes.sentences[nodes]
        owners, spans = arrays.ranges(self.first_spans[sentences], self.span_counts[sentences])
        covered = self.nodes.covered[nodes]
        lowest_free_bit = ~covered & (covered + 1)
        gaps = np.log2(lowest_free_bit).round().astype(np.intp)[owners]
        ends = self.lattice.span_ends[spans]
        in_reach = (ends <= gaps + self.limits.window) & (
            ends < self.lattice.sizes[sentences][owners]
        )
        allowed = in_reach | (self.lattice.span_starts[spans] == gaps)
        allowed &= covered[owners] & self.masks[spans] == 0
        origins, spans = nodes[owners[allowed]], spans[allowed]
        widths = self.widths[spans]
        for width in np.flatnonzero(np.bincount(widths)).tolist():
            move = origins[widths == width], spans[widths == width]
            self.waiting.setdefault(stack + width, []).append(move)

    def fill(self, stack: int) -> None:
        """Score the arcs that lead to a stack, merge them into nodes, and keep the best."""
        origins, options, jumps = self._promising(stack)
        nodes, spans = self.nodes, self.lattice.spans[options]
        features, histories = self.lattice.in_context(options, nodes.histories[origins])
        features = np.column_stack([jumps.astype(np.float32), features])
        scores = nodes.scores[origins] + self.fixed[options] + features @ self.weights
        sentences, ends = nodes.sentences[origins], self.lattice.span_ends[spans]
        covered = nodes.covered[origins] | self.masks[spans]

        finished = self.lattice.sizes[sentences] == stack
        no_words = nodes.histories[origins, -1] == ngrams.key_of(ngrams.START)
        scores -= _EMPTY * (finished & no_words)
        state = ngrams.mixed((*histories.T, covered >> 32, covered, ends))
        state[finished] = 0
        _, groups = arrays.distinct(arrays.paired(sentences, state))
        order = arrays.best(groups, scores, self.limits.arcs)
        counts = np.bincount(groups)
        leaders = order[arrays.starts(counts)]
        kept = arrays.best(sentences[leaders], scores[leaders], self.limits.nodes)
        first_arcs = arrays.starts(counts)[kept] + sum(len(arcs.options) for arcs in self.arcs)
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
        moves = arrays.best(
            sentences,
            scores + self.guesses[self.kept[self.first_options[spans]]],
            self.limits.moves,
        )
        owners, places = arrays.ranges(
            self.first_options[spans[moves]], self.option_counts[spans[moves]]
        )
        moves, options = moves[owners], self.kept[places]
        chosen = arrays.best(
            sentences[moves], scores[moves] + self.guesses[options], self.limits.arcs
        )
        return origins[moves[chosen]], options[chosen], jumps[moves[chosen]]

    def draw(self, draws: int, seed: int) -> Candidates:
        arcs = _Arcs(*map(np.concatenate, zip(*self.arcs, strict=True)))
        walks = self._walk_back(arcs, draws, seed)
        sentences = np.arange(len(walks)) // draws
        rows, which = arrays.distinct(arrays.paired(sentences, ngrams.mixed([*walks.T + 1])))
        order = np.argsort(rows)
        rows, times = rows[order], np.bincount(which)[order]
        is_arc = walks[rows] >= 0
        taken = Ragged(walks[rows][is_arc], is_arc.sum(axis=1))
        options = Ragged(arcs.options[taken.values], taken.lengths)
        features = [_sums(self.lattice.features, options), _sums(arcs.features, taken)]
        last = options.starts + options.lengths - 1  # the end of the sentence
        paths = Ragged(np.delete(options.values, last), options.lengths - 1)
        return Candidates(sentences[rows], paths, times / draws, np.hstack(features))

    def _walk_back(self, arcs: _Arcs, draws: int, seed: int) -> Ints:
        """The arcs of each draw as a row, filled up with -1 on the left."""
        at = np.repeat(self.last_nodes, draws)
        running = np.r_[0, np.cumsum(np.exp(-arcs.regrets), dtype=np.float64)]
        random = np.random.default_rng(seed)
        steps = []
        while len(walking := np.flatnonzero(at >= len(self.last_nodes))):
            first = self.nodes.first_arcs[at[walking]]
            last = first + self.nodes.arc_counts[at[walking]] - 1
            # A sentence's first draw always gets 0, and so the best arc.
            uniform = np.r_[0, random.random(draws - 1)][walking % draws]
            drawn = running[first] + uniform * (running[last + 1] - running[first])
            taken = np.clip(np.searchsorted(running, drawn, "right") - 1, first, last)
            steps.append(np.full(len(at), -1))
            steps[-1][walking] = taken
            at[walking] = arcs.origins[taken]
        return np.column_stack(steps[::-1])


def _sums(table: Floats, rows: Ragged) -> Floats:
    """For each group of row numbers, the sum of those rows."""
    ones, bounds = np.ones(len(rows.values), np.float32), np.r_[0, np.cumsum(rows.lengths)]
    chosen = sparse.csr_array((ones, rows.values, bounds), (len(rows.lengths), len(table)))
    return np.asarray(chosen @ table)
