"""Running the network over a document, to a judgement of each point."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct

from signloci.coref.loci.arrays import Floats, Ints
from signloci.coref.loci.context import Context
from signloci.coref.loci.corrections import Told
from signloci.coref.loci.network import Inputs, Network, softmax
from signloci.coref.loci.options import ELSEWHERE, FIRST_NAME, NOTHING
from signloci.coref.loci.passage import Passage, passages

FUNCTIONS = ("pronoun", "determiner", "locative")
"""The outputs of the network for each option. The function `other` is the option `NOTHING`."""
BENEFIT_OF_DOUBT = 5.0
"""A point gets no name only if that is so many times as likely as its best one. A doubtful name
costs a person one key to reject, and a missing one costs a search."""
KEPT = 7
"""Options of each point: four names, even if the three nameless options come first."""
EVIDENCE = 5
"""Pieces of evidence for the best option."""
_WORTH_SAYING = 0.04  # log odds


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


def judge(context: Context, network: Network, told: Mapping[int, Told]) -> Iterator[Judgement]:
    """The tracked points, in order."""
    names = {place: context.names.number_of(each.key) for place, each in told.items()}
    for passage in passages(context, names):
        yield from _judgements(passage, network, names)


def _judgements(passage: Passage, network: Network, told: Mapping[int, int]) -> Iterator[Judgement]:
    names, inputs = passage.inputs(told)
    point, name, starts = passage.options
    hidden = network.hidden(inputs)
    shares = softmax(network.scores(inputs, hidden), point, starts)
    shares *= passage.agreement(shares.sum(1), told)[:, None]
    shares /= np.add.reduceat(shares, starts).sum(1)[point, None]
    probability = shares.sum(1)
    standing = np.where(name >= FIRST_NAME, BENEFIT_OF_DOUBT, name != ELSEWHERE) * probability
    order = np.lexsort((-standing, point))
    kept = order[(np.arange(len(order)) - starts[point] < KEPT) & (name[order] != ELSEWHERE)]
    # A function that fits the likely options is right more often than that of the best alone.
    overall = np.add.reduceat(shares * (name != NOTHING)[:, None], starts)
    function = (overall[point[kept]] + shares[kept] / probability[kept, None].clip(1e-9)).argmax(1)
    columns = (name[kept], passage.signs[kept], probability[kept], function)
    beliefs = list(map(Belief, *(each.tolist() for each in columns)))
    ends = point[kept].searchsorted(np.arange(len(starts) + 1)).tolist()
    best = order[starts]
    pieces, weights = _evidence(network, inputs, hidden[best], shares[best], best, starts)
    places = passage.places.tolist()
    for n in passage.core:
        weighed = zip(pieces[n], weights[n], strict=True)
        evidence = [(names[piece], weight) for piece, weight in weighed if weight > _WORTH_SAYING]
        yield Judgement(places[n], beliefs[ends[n] : ends[n + 1]], evidence)


def _evidence(
    network: Network, inputs: Inputs, hidden: Floats, shares: Floats, rows: Ints, starts: Ints
) -> tuple[list[list[int]], list[list[float]]]:
    """What the best option has more of than the others, times the slope of its score there."""
    mix = shares / shares.sum(1, keepdims=True).clip(1e-9)
    by_hidden = (mix @ network.output.T) * (hidden > 0)
    slope = by_hidden @ network.of_rows[: len(network.direct)].T + mix @ network.direct.T
    mean = np.add.reduceat(inputs.rows.T, starts, axis=1).T / np.bincount(inputs.point)[:, None]
    own = inputs.rows[rows]
    weight = slope * np.maximum(own - mean, 0) * (own > 0.1)
    pieces = np.argsort(-weight, axis=1)[:, :EVIDENCE]
    return pieces.tolist(), np.take_along_axis(weight, pieces, 1).round(2).tolist()
