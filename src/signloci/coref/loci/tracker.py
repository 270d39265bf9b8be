"""Running the three networks over a document, to a judgement of each point."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct

from signloci.coref.loci.context import Context
from signloci.coref.loci.corrections import Told
from signloci.coref.loci.discourse import Floats, Ints
from signloci.coref.loci.model import Model
from signloci.coref.loci.network import Inputs, Network, softmax
from signloci.coref.loci.options import ELSEWHERE, FIRST_NAME, NOTHING, UNNAMED
from signloci.coref.loci.passage import Passage, passages

FUNCTIONS = ("pronoun", "determiner", "locative")
"""The outputs of the networks for each option. The function `other` is the option `NOTHING`."""
BENEFIT_OF_DOUBT = 3.0
"""A point gets no name only if that is so many times as likely as its best one. A doubtful name
costs a person one key to reject, and a missing one costs a search."""
KEPT = 8
"""Options of each point, the best first."""
EVIDENCE = 4
"""Pieces of evidence for the best option."""


class Belief(Struct, gc=False):
    """One option of a point, and how likely it is."""

    name: int  # in `Names`, or one of the options below FIRST_NAME
    sign: int  # the place of the nearest sign with that name, or -1
    probability: float
    function: int  # the likeliest of FUNCTIONS, if this is what the point means


class Judgement(Struct, gc=False):
    place: int
    ranked: list[Belief]
    evidence: list[tuple[str, float]]  # for the first, in log odds against the other options
    alike: list[tuple[int, float]]  # earlier points that may mean the same, and how likely that is


def judge(context: Context, model: Model, told: Mapping[int, Told]) -> Iterator[Judgement]:
    """The tracked points, in order."""
    number = context.names.number
    names = {p: number.get(each.key, UNNAMED if each.key else NOTHING) for p, each in told.items()}
    for passage in passages(context, names):
        belief = first_beliefs(passage, model.alone)
        if names:
            given = np.array([names.get(p, -1) for p in passage.places.tolist()])
            given = given[passage.options.point]
            belief = np.where(given < 0, belief, passage.options.name == given).astype(np.float32)
        same = sameness(passage, belief, model.pairs)
        evidence, inputs = passage.together(belief, same)
        yield from _judgements(passage, model.together, evidence, inputs, same)


def first_beliefs(passage: Passage, network: Network) -> Floats:
    options = passage.options
    return np.asarray(softmax(network.run(passage.alone), options.point, options.starts).sum(1))


def sameness(passage: Passage, belief: Floats, network: Network) -> Floats:
    """For each pair of points, the probability that they mean the same."""
    scores = network.run(passage.pairs(belief)[1])
    return np.asarray(0.5 + 0.5 * np.tanh((scores[:, 1] - scores[:, 0]) / 2))


def _judgements(
    passage: Passage, network: Network, names: tuple[str, ...], inputs: Inputs, same: Floats
) -> Iterator[Judgement]:
    point, name, starts = passage.options
    hidden = network.hidden(inputs)
    shares = softmax(network.scores(inputs, hidden), point, starts)
    probability = shares.sum(1)
    standing = np.where(name >= FIRST_NAME, BENEFIT_OF_DOUBT, name != ELSEWHERE) * probability
    order = np.lexsort((-standing, point))
    kept = order[(np.arange(len(order)) - starts[point] < KEPT) & (name[order] != ELSEWHERE)]
    # A function that fits the likely options is right more often than that of the best alone.
    overall = np.add.reduceat(shares * (name != NOTHING)[:, None], starts)
    function = (overall[point[kept]] + shares[kept] / probability[kept, None].clip(1e-9)).argmax(1)
    columns = (name[kept], passage.signs[kept], probability[kept], function)
    beliefs = list(map(Belief, *(each.tolist() for each in columns)))
    ends = np.searchsorted(point[kept], np.arange(len(starts) + 1)).tolist()
    best = order[starts]
    pieces, weights = _evidence(network, inputs, hidden[best], shares[best], best, starts)
    alike: list[list[tuple[int, float]]] = [[] for _ in starts]
    likely = same > 0.2
    found = (passage.later[likely], passage.places[passage.earlier[likely]], same[likely])
    for later, place, chance in zip(*(each.tolist() for each in found), strict=True):
        alike[later].append((place, chance))
    places = passage.places.tolist()
    for n in passage.core:
        evidence = [(names[k], w) for k, w in zip(pieces[n], weights[n], strict=True) if w > 0.04]
        yield Judgement(places[n], beliefs[ends[n] : ends[n + 1]], evidence, alike[n])


def _evidence(
    network: Network, inputs: Inputs, hidden: Floats, shares: Floats, rows: Ints, starts: Ints
) -> tuple[list[list[int]], list[list[float]]]:
    """What the best option has more of than the others, times the slope of its score there."""
    mix = shares / shares.sum(1, keepdims=True).clip(1e-9)
    by_hidden = (mix @ network.output.T) * (hidden > 0)
    slope = by_hidden @ network.of_rows[: len(network.direct)].T + mix @ network.direct.T
    mean = np.add.reduceat(inputs.rows, starts) / np.bincount(inputs.point)[:, None]
    own = inputs.rows[rows]
    weight = slope * np.maximum(own - mean, 0) * (own > 0.1)
    pieces = np.argsort(-weight, axis=1)[:, :EVIDENCE]
    return pieces.tolist(), np.take_along_axis(weight, pieces, 1).round(2).tolist()
