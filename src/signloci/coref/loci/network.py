"""A network with one hidden layer, as plain arrays, and its gradient.

It scores rows, such as the options of points. Each row belongs to a point, whose own evidence goes
into the hidden layer too. Glosses come in as checksums, each of which picks a short learned vector.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signloci.coref.loci.arrays import Floats, Ints

BUCKETS, GLOSS_SIZE = 2**13, 4
"""Bucket 0 stands for a gloss that is not known."""


class Inputs(NamedTuple):
    rows: Floats  # (rows, evidence)
    point: Ints  # (rows,)
    points: Floats  # (points, evidence)
    row_glosses: Ints  # (rows, slots) of buckets
    point_glosses: Ints  # (points, slots)


class Network(NamedTuple):
    of_rows: Floats  # (evidence + slots * GLOSS_SIZE, hidden)
    of_points: Floats  # likewise
    bias: Floats  # (hidden,)
    output: Floats  # (hidden, outputs)
    direct: Floats  # (evidence, outputs): straight from a row's evidence to its scores
    point_direct: Floats  # likewise from its point's
    glosses: Floats  # (BUCKETS, GLOSS_SIZE), or wider if it is `averaged`

    def hidden(self, inputs: Inputs) -> Floats:
        """(rows, hidden)"""
        layer = self._project(inputs.rows, inputs.row_glosses, self.of_rows)
        shared = self._project(inputs.points, inputs.point_glosses, self.of_points) + self.bias
        layer += shared[inputs.point]
        np.maximum(layer, 0, out=layer)
        return layer

    def scores(self, inputs: Inputs, hidden: Floats) -> Floats:
        """(rows, outputs), in log odds."""
        shared = (inputs.points @ self.point_direct)[inputs.point]
        return np.asarray(hidden @ self.output + inputs.rows @ self.direct + shared)

    def gradient(self, inputs: Inputs, hidden: Floats, slope: Floats) -> "Network":
        """Of a loss whose gradient with respect to the scores is `slope`."""
        by_row = (slope @ self.output.T) * (hidden > 0)
        starts = np.searchsorted(inputs.point, np.arange(len(inputs.points)))
        by_point = np.add.reduceat(by_row, starts)
        glosses = np.zeros_like(self.glosses)
        sides = []
        for values, buckets, weights, back in (
            (inputs.rows, inputs.row_glosses, self.of_rows, by_row),
            (inputs.points, inputs.point_glosses, self.of_points, by_point),
        ):
            sides.append(np.vstack([values.T @ back, self._vectors(buckets).T @ back]))
            of_vectors = (back @ weights[values.shape[1] :].T).reshape(buckets.size, -1)
            for column in range(glosses.shape[1]):
                glosses[:, column] += np.bincount(buckets.ravel(), of_vectors[:, column], BUCKETS)
        glosses[0] = 0
        return Network(
            of_rows=sides[0],
            of_points=sides[1],
            bias=by_point.sum(0),
            output=hidden.T @ slope,
            direct=inputs.rows.T @ slope,
            point_direct=inputs.points.T @ np.add.reduceat(slope, starts),
            glosses=glosses,
        )

    def _vectors(self, buckets: Ints) -> Floats:
        return self.glosses.take(buckets, axis=0).reshape(len(buckets), -1)

    def _project(self, values: Floats, buckets: Ints, weights: Floats) -> Floats:
        width = values.shape[1]
        return values @ weights[:width] + self._vectors(buckets) @ weights[width:]


def untrained(inputs: Inputs, hidden: int, outputs: int, random: np.random.Generator) -> Network:
    def drawn(rows: int, columns: int, scale: float) -> Floats:
        return random.normal(0, scale, (rows, columns)).astype(np.float32)

    return Network(
        drawn(inputs.rows.shape[1] + inputs.row_glosses.shape[1] * GLOSS_SIZE, hidden, 0.1),
        drawn(inputs.points.shape[1] + inputs.point_glosses.shape[1] * GLOSS_SIZE, hidden, 0.1),
        np.zeros(hidden, np.float32),
        drawn(hidden, outputs, 0.1),
        np.zeros((inputs.rows.shape[1], outputs), np.float32),
        np.zeros((inputs.points.shape[1], outputs), np.float32),
        np.zeros((BUCKETS, GLOSS_SIZE), np.float32),
    )


def averaged(members: Sequence[Network]) -> Network:
    """One wider network whose scores are the mean of theirs."""
    each = Network(*map(np.stack, zip(*members, strict=True)))  # with a first axis for members

    def side_by_side(weights: Floats, evidence: int) -> Floats:
        """A member's gloss vectors reach only its own hidden units."""
        hidden = weights.shape[2]
        of_glosses = weights[:, evidence:].reshape(len(members), -1, GLOSS_SIZE, hidden)
        blocks = np.einsum("msgh,mn->smgnh", of_glosses, np.eye(len(members), dtype=np.float32))
        of_evidence = np.concatenate(weights[:, :evidence], axis=1)
        return np.vstack([of_evidence, blocks.reshape(-1, len(members) * hidden)])

    return Network(
        of_rows=side_by_side(each.of_rows, each.direct.shape[1]),
        of_points=side_by_side(each.of_points, each.point_direct.shape[1]),
        bias=np.concatenate(each.bias),
        output=np.concatenate(each.output) / np.float32(len(members)),
        direct=each.direct.mean(0),
        point_direct=each.point_direct.mean(0),
        glosses=np.concatenate(each.glosses, axis=1),
    )


def buckets(*codes: Ints, first: int = 0) -> Ints:
    """A slot for each array of checksums. One gloss has another bucket in each, and 0 stays 0."""
    slots = [
        np.where(c > 0, (c + 977 * n) % (BUCKETS - 1) + 1, 0) for n, c in enumerate(codes, first)
    ]
    return np.stack(slots, axis=1)


def softmax(scores: Floats, point: Ints, starts: Ints) -> Floats:
    """Probabilities that add up to 1 over all the rows and outputs of each point."""
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).max(1)[point, None])
    shares: Floats = odds / np.add.reduceat(odds, starts).sum(1)[point, None]
    return shares
