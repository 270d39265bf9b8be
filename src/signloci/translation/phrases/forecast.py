"""A small neural network that says how much of each option will be in the right translation.

The weights of the search learn from one score a sentence. This learns from every option of every
held-out sentence, and so can afford to weigh the evidence in ways that are not linear.
"""

import numpy as np
from msgspec import Struct

from signloci.translation.phrases.ngrams import Floats

_HIDDEN = 32
_STEPS = 1_200
_BATCH = 512
_RATE = 0.01
_DECAY = 1e-3


class Forecast(Struct, frozen=True):
    """Each layer has a row for each input, and then a row of biases."""

    hidden: list[list[float]]
    output: list[list[float]]

    def shares(self, evidence: Floats) -> Floats:
        layers = [np.array(layer, np.float32) for layer in (self.hidden, self.output)]
        return _run(evidence, layers)[1]


def fit(evidence: Floats, matches: Floats, sizes: Floats, seed: int) -> Forecast:
    """Learn the share `matches / sizes` of each kind of n-gram, by cross-entropy and Adam."""
    random = np.random.default_rng(seed)
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 0.01
    truth = matches / np.maximum(sizes, 1)
    shapes = (evidence.shape[1] + 1, _HIDDEN), (_HIDDEN + 1, sizes.shape[1])
    layers = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    momenta = [np.zeros_like(layer) for layer in layers]
    energies = [np.zeros_like(layer) for layer in layers]
    for step in range(_STEPS):
        rows = random.integers(len(evidence), size=_BATCH)
        inputs = (evidence[rows] - mean) / spread
        hidden, shares = _run(inputs, layers)
        error = (shares - truth[rows]) * (sizes[rows] > 0) / _BATCH
        passed_back = error @ layers[1][:-1].T * (hidden > 0)
        slopes = _slope(inputs, passed_back), _slope(hidden, error)
        for layer, slope, momentum, energy in zip(layers, slopes, momenta, energies, strict=True):
            slope += _DECAY * layer
            momentum += 0.1 * (slope - momentum)
            energy += 0.01 * (slope**2 - energy)
            layer -= _RATE * (1 - step / _STEPS) * momentum / (np.sqrt(energy) + 1e-8)
    # Fold the scaling of the inputs into the first layer.
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Forecast(*(layer.astype(np.float64).round(5).tolist() for layer in layers))


def _run(inputs: Floats, layers: list[Floats]) -> tuple[Floats, Floats]:
    hidden = np.maximum(inputs @ layers[0][:-1] + layers[0][-1], 0)
    return hidden, 0.5 + 0.5 * np.tanh((hidden @ layers[1][:-1] + layers[1][-1]) / 2)


def _slope(inputs: Floats, error: Floats) -> Floats:
    return np.vstack([inputs.T @ error, error.sum(axis=0)])
