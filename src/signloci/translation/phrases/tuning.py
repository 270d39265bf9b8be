"""Weights that raise the expected BLEU and chrF of candidates (Smith and Eisner 2006).

Each step stays close to the distribution that the candidates were drawn from, as in trust-region
policy optimisation (Schulman et al. 2015). Without that, runs on the same data end far apart.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signloci.translation.phrases import arrays, overlap
from signloci.translation.phrases.arrays import Floats, Ints

_Doubles = NDArray[np.float64]

# Set by hand, with the dev splits of iSignos and PHOENIX as the guide.
_CHRF = 2.0  # the worth of a relative gain in chrF, against the same in BLEU
_PRIOR = 0.8  # the pull towards the starting weights, which fades as sentences grow in number
_CURVATURE = 0.05  # a guess at that of the gain. It only makes L-BFGS converge sooner
_LIMITS = {"maxiter": 15, "maxfun": 25}
_NUDGE = 0.01  # of a count, for the slope by finite differences


class Sample(NamedTuple):
    """Candidate translations of held-out sentences, sentence by sentence."""

    sentences: Ints
    features: Floats
    scores: Floats  # log probabilities under the present weights, up to a constant
    counts: Floats  # the overlap with the reference


def step(sample: Sample, from_prior: Floats, damping: float) -> Floats:
    """The change of the weights. `from_prior` is how far they are from the starting weights."""
    from scipy.optimize import minimize  # slow to import, and translating has no need of it

    sizes = np.bincount(sample.sentences)
    first, sentences = arrays.starts(sizes), len(sizes)
    counts = sample.counts.reshape(len(sample.counts), -1)

    def over_sentence(operation: np.ufunc, values: Floats) -> Floats:
        return np.repeat(operation.reduceat(values, first), sizes, axis=0)

    def softmax(scores: Floats) -> Floats:
        powers = np.exp(scores - over_sentence(np.maximum, scores), dtype=np.float32)
        return powers / over_sentence(np.add, powers)

    present = softmax(sample.scores)[:, None]
    inputs = sample.features - over_sentence(np.add, present * sample.features)
    fisher = ((present * inputs).T @ inputs).astype(np.float64)
    # In this basis, the loss is about equally steep in all directions.
    hessian = (damping + _CURVATURE) * fisher + _PRIOR * np.eye(len(fisher))
    basis = np.linalg.inv(np.linalg.cholesky(hessian)).T

    def loss(point: _Doubles) -> tuple[float, _Doubles]:
        change = basis @ point
        chances = softmax(sample.scores + inputs @ change.astype(np.float32))
        value, slope = _with_slope((chances @ counts).astype(np.float64), sentences)
        gains = counts @ (sentences * slope).astype(np.float32)
        advantages = gains - over_sentence(np.add, chances * gains)
        pull = _PRIOR * (from_prior + change)
        brake = damping * fisher @ change
        penalty = (pull @ (from_prior + change) + brake @ change) / 2
        gradient = pull + brake - (chances * advantages) @ inputs
        return float(penalty - sentences * value), basis.T @ gradient

    found = minimize(loss, np.zeros(len(basis)), jac=True, method="L-BFGS-B", options=_LIMITS)
    return np.asarray(basis @ found.x, np.float32)


def quality(counts: Floats, sentences: int) -> Floats:
    """The measure to raise, for an array (..., 3, KINDS) of counts summed over sentences."""
    bleu = overlap.bleu(counts, smoothing=sentences / 50)  # so that a few 4-grams decide little
    return np.asarray(np.log(bleu) + _CHRF * np.log(overlap.chrf(counts) + 1e-3))


def _with_slope(totals: _Doubles, sentences: int) -> tuple[float, _Doubles]:
    """The quality, and how it changes with each count."""
    nudged = np.vstack([totals, totals + _NUDGE * np.eye(len(totals))])
    values = quality(nudged.reshape(len(nudged), 3, overlap.KINDS), sentences)
    return float(values[0]), (values[1:] - values[0]) / _NUDGE
