"""A network with one hidden layer, as plain arrays, and its gradient.

It scores rows, such as the options of points. Each row belongs to a point, whose own evidence goes
into the hidden layer too. Glosses come in as checksums, each of which picks a short learned vector.
"""

from typing import NamedTuple

import numpy as np

from signloci.coref.loci.discourse import Floats, Ints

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
    glosses: Floats  # (BUCKETS, GLOSS_SIZE)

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
        return hidden @ self.output + inputs.rows @ self.direct + shared

    def run(self, inputs: Inputs) -> Floats:
        return self.scores(inputs, self.hidden(inputs))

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
            of_vectors = (back @ weights[values.shape[1] :].T).reshape(-1, GLOSS_SIZE)
            for column in range(GLOSS_SIZE):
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
        return self.glosses[buckets].reshape(len(buckets), buckets.shape[1] * GLOSS_SIZE)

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


def buckets(*codes: Ints, first: int = 0) -> Ints:
    """A slot for each array of checksums. One gloss has another bucket in each, and 0 stays 0."""
    slots = [
        np.where(c > 0, (c + 977 * n) % (BUCKETS - 1) + 1, 0) for n, c in enumerate(codes, first)
    ]
    return np.stack(slots, axis=1)


def softmax(scores: Floats, point: Ints, starts: Ints) -> Floats:
    """Probabilities that add up to 1 over all the rows and outputs of each point."""
    odds = np.exp(scores - np.maximum.reduceat(scores.max(1), starts)[point, None])
    shares: Floats = odds / np.add.reduceat(odds.sum(1), starts)[point, None]
    return shares
