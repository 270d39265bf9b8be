"""Weights that maximise the expected BLEU and chrF of candidates (Smith and Eisner 2006)."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from signloci.translation.phrases import overlap
from signloci.translation.phrases.features import HELD
from signloci.translation.phrases.ngrams import Floats, Ints

_Doubles = NDArray[np.float64]

_CHRF = 2.0  # the worth of a relative gain in chrF, against the same in BLEU
_CAUTION = 0.8  # the pull towards the starting weights, which fades as sentences grow in number


def _shares(sentences: Ints, scores: _Doubles) -> _Doubles:
    """The softmax of the scores within each sentence."""
    highest = np.full(sentences.max() + 1, -np.inf, scores.dtype)
    np.maximum.at(highest, sentences, scores)
    powers = np.exp(scores - highest[sentences])
    return np.asarray(powers / np.bincount(sentences, powers)[sentences], np.float64)


def tune(sentences: Ints, features: Floats, counts: Floats, start: Floats, prior: Floats) -> Floats:
    """`counts` are each candidate's overlap with its reference."""
    rows = counts.reshape(len(counts), -1).astype(np.float64)
    inputs = features.astype(np.float64)
    size = len(np.unique(sentences))

    def loss(weights: _Doubles) -> tuple[float, _Doubles]:
        chances = _shares(sentences, inputs @ weights)
        quality, slope = _quality(chances @ rows, size)
        gains = rows @ slope
        advantage = gains - np.bincount(sentences, chances * gains)[sentences]
        pull = _CAUTION * (weights - prior)
        gradient = pull - size * (chances * advantage) @ inputs
        return float(pull @ (weights - prior) / 2 - size * quality), gradient

    bounds = [(weight, weight) if n in HELD else (None, None) for n, weight in enumerate(prior)]
    result = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 40})
    return np.asarray(result.x, np.float32)


def _quality(totals: _Doubles, size: int) -> tuple[float, _Doubles]:
    """The measure to raise, and how it changes with each count."""
    nudged = np.vstack([totals, totals + 0.01 * np.eye(len(totals))])
    counts = nudged.reshape(len(nudged), 3, overlap.KINDS)
    quality = np.log(overlap.bleu(counts, size / 50)) + _CHRF * np.log(overlap.chrf(counts) + 1e-3)
    return float(quality[0]), (quality[1:] - quality[0]) / 0.01
