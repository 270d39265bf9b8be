"""Confidence estimation (Blatz et al. 2004): a small neural network says how much of each option
will be in the right translation.

The weights of the search learn from one score a sentence. This learns from every option of every
held-out sentence, and so can afford to weigh the features in ways that are not linear.
"""

import numpy as np
from msgspec import Struct

from signloci.translation.phrases.arrays import Floats

# Set by hand, with the dev splits of iSignos and PHOENIX as the guide.
_HIDDEN = 32
_STEPS = 1_200
_BATCH = 512
_RATE = 0.01
_DECAY = 1e-3


class Network(Struct, frozen=True):
    """Each layer has a row for each input, and then a row of biases."""

    hidden: list[list[float]]
    output: list[list[float]]

    def shares(self, features: Floats) -> Floats:
        layers = [np.array(layer, np.float32) for layer in (self.hidden, self.output)]
        return _run(features, layers)[1]


def fit(features: Floats, matches: Floats, sizes: Floats, seed: int) -> Network:
    """Learn the share `matches / sizes` of each kind of n-gram, by cross-entropy and Adam."""
    random = np.random.default_rng(seed)
    mean, spread = features.mean(axis=0), features.std(axis=0) + 0.01
    truth = matches / np.maximum(sizes, 1)
    shapes = (features.shape[1] + 1, _HIDDEN), (_HIDDEN + 1, sizes.shape[1])
    layers = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    momenta = [np.zeros_like(layer) for layer in layers]
    variances = [np.zeros_like(layer) for layer in layers]
    for step in range(_STEPS):
        rows = random.integers(len(features), size=_BATCH)
        inputs = (features[rows] - mean) / spread
        hidden, shares = _run(inputs, layers)
        error = (shares - truth[rows]) * (sizes[rows] > 0) / _BATCH
        passed_back = error @ layers[1][:-1].T * (hidden > 0)
        gradients = _gradient(inputs, passed_back), _gradient(hidden, error)
        state = zip(layers, gradients, momenta, variances, strict=True)
        for layer, gradient, momentum, variance in state:
            gradient += _DECAY * layer
            momentum += 0.1 * (gradient - momentum)
            variance += 0.01 * (gradient**2 - variance)
            layer -= _RATE * (1 - step / _STEPS) * momentum / (np.sqrt(variance) + 1e-8)
    # Fold the scaling of the inputs into the first layer.
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Network(*(layer.astype(np.float64).round(5).tolist() for layer in layers))


def _run(inputs: Floats, layers: list[Floats]) -> tuple[Floats, Floats]:
    hidden = np.maximum(inputs @ layers[0][:-1] + layers[0][-1], 0)
    return hidden, 0.5 + 0.5 * np.tanh((hidden @ layers[1][:-1] + layers[1][-1]) / 2)


def _gradient(inputs: Floats, error: Floats) -> Floats:
    return np.vstack([inputs.T @ error, error.sum(axis=0)])
