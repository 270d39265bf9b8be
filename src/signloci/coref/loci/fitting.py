"""Fitting the network to labelled choices: from nothing, or near weights that it already has."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from signloci.coref.loci.arrays import Bools, Floats, Ints
from signloci.coref.loci.network import Inputs, Network, softmax


class Examples(NamedTuple):
    inputs: Inputs
    right: Bools  # (rows, outputs)
    weight: Floats  # (points,): how often each is drawn. Zero if it has no answer


class Schedule(NamedTuple):
    steps: int
    batch: int  # points
    rate: float
    decay: float  # how strongly the weights are pulled back to those that they are held to
    dropout: float = 0.0  # of hidden units
    gloss_dropout: float = 0.5
    gloss_decay: float = 1.0


def joined(several: Sequence[Examples]) -> Examples:
    offsets = np.cumsum([0, *(len(each.weight) for each in several)])
    inputs = [
        each.inputs._replace(point=each.inputs.point + offset)
        for each, offset in zip(several, offsets, strict=False)
    ]
    return Examples(
        Inputs(*(np.ascontiguousarray(np.concatenate(each)) for each in zip(*inputs, strict=True))),
        np.concatenate([each.right for each in several]),
        np.concatenate([each.weight for each in several]),
    )


def chosen(examples: Examples, points: Ints, sizes: Ints) -> Examples:
    """Those of some points. `sizes` says how many rows each point of `examples` has."""
    inputs, taken = examples.inputs, sizes[points]
    point = np.repeat(np.arange(len(points)), taken)
    rows = (np.cumsum(sizes)[points] - np.cumsum(taken))[point] + np.arange(len(point))
    glosses = inputs.row_glosses[rows], inputs.point_glosses[points]
    inputs = Inputs(inputs.rows[rows], point, inputs.points[points], *glosses)
    return Examples(inputs, examples.right[rows], examples.weight[points])


def fit(
    examples: Examples,
    start: Network,
    held_to: Network,
    schedule: Schedule,
    random: np.random.Generator,
) -> Network:
    """By Adam (Kingma and Ba 2015). It gives the mean weights of the last half of the steps."""
    if not examples.weight.any():
        return start
    weights = Network(*(each.copy() for each in start))
    first, second, mean = ([np.zeros_like(each) for each in start] for _ in range(3))
    averaged = max(schedule.steps // 2, 1)
    for step, (inputs, right) in enumerate(_batches(examples, schedule, random), 1):
        starts = np.searchsorted(inputs.point, np.arange(schedule.batch))
        hidden = weights.hidden(inputs)
        if schedule.dropout:
            # The options of a point lose the same units, so that they stay comparable.
            kept = random.random((len(starts), hidden.shape[1]), np.float32) >= schedule.dropout
            hidden *= (kept / np.float32(1 - schedule.dropout))[inputs.point]
        slope = surprise(weights.scores(inputs, hidden), right, inputs.point, starts)[1]
        gradient = weights.gradient(inputs, hidden, slope / np.float32(len(starts)))
        rate = schedule.rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for n, (now, slopes, anchor) in enumerate(zip(weights, gradient, held_to, strict=True)):
            first[n] += 0.1 * (slopes - first[n])
            second[n] += 0.01 * (slopes**2 - second[n])
            decay = schedule.gloss_decay if now is weights.glosses else schedule.decay
            now -= rate * first[n] / (np.sqrt(second[n]) + 1e-4) + schedule.rate * decay * (
                now - anchor
            )
            if step > schedule.steps - averaged:
                mean[n] += now / averaged
    return Network(*mean)


def adapt(examples: Examples, start: Network, freedom: Network) -> Network:
    """The likeliest weights, if each is expected within its `freedom` of where it starts.

    So a few examples move them little, and many move them far.
    """
    from scipy.optimize import minimize

    inputs = examples.inputs
    starts = np.searchsorted(inputs.point, np.arange(len(examples.weight)))
    cuts = np.cumsum([each.size for each in start])[:-1]

    def moved(change: Floats) -> Network:
        parts = zip(start, freedom, np.split(change.astype(np.float32), cuts), strict=True)
        return Network(*(was + scale * part.reshape(was.shape) for was, scale, part in parts))

    def cost(change: Floats) -> tuple[float, Floats]:
        weights = moved(change)
        hidden = weights.hidden(inputs)
        loss, slope = surprise(weights.scores(inputs, hidden), examples.right, inputs.point, starts)
        gradient = zip(weights.gradient(inputs, hidden, slope), freedom, strict=True)
        slopes = np.concatenate([(each * scale).ravel() for each, scale in gradient])
        return loss + float(change @ change) / 2, slopes + change

    nothing = np.zeros(sum(each.size for each in start))
    return moved(minimize(cost, nothing, jac=True, method="L-BFGS-B", options={"maxiter": 30}).x)


def surprise(scores: Floats, right: Bools, point: Ints, starts: Ints) -> tuple[float, Floats]:
    """The negative log probability of choosing any right row and output, and its gradient."""
    expected = softmax(scores, point, starts)
    wanted = softmax(np.where(right, scores, -1e9), point, starts)
    chance = np.add.reduceat((expected * right).sum(1), starts)
    return -float(np.log(chance + 1e-30).sum()), expected - wanted


def _batches(
    examples: Examples, schedule: Schedule, random: np.random.Generator
) -> Iterator[tuple[Inputs, Bools]]:
    """Some glosses are made unknown, so that the network also learns to do without them."""
    sizes = np.bincount(examples.inputs.point)
    reach = np.cumsum(examples.weight, dtype=np.float64)
    for _ in range(schedule.steps):
        points = np.searchsorted(reach, random.random(schedule.batch) * reach[-1], "right")
        inputs, right, _ = chosen(examples, points, sizes)
        for buckets in (inputs.row_glosses, inputs.point_glosses):
            buckets *= random.random(buckets.shape) >= schedule.gloss_dropout
        yield inputs, right
