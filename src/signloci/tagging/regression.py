"""Multinomial logistic regression with an offset, which scikit-learn and CRFsuite do not have."""

from collections.abc import Sequence
from itertools import accumulate, chain, count

import numpy as np
from numpy.typing import NDArray

from signloci.support.progress import Report
from signloci.tagging.lexicon import Probabilities, normalise

Array = NDArray[np.float64]

_ROUNDS = 40  # of L-BFGS; more do not change the cross-validated accuracy
_VARIANCE = 0.05  # roughly the mean of p(1 - p) over signs and tags; it only affects the speed


def softmax(scores: Array) -> Probabilities:
    return normalise(np.exp(scores - scores.max(axis=1, keepdims=True)))


def fit(
    numeric: Array,
    binary: Sequence[Sequence[int]],
    offsets: Array,
    gold: Sequence[int],
    deviations: Array,
    report: Report,
) -> Array:
    """The weights, (features, tags), of highest likelihood under a Gaussian penalty.

    Each sign has a row of `numeric` features, a list of the `binary` features that it has, a row
    of `offsets` that is added to its scores, and a `gold` tag. Numeric features come first.
    """
    from scipy import optimize, sparse  # which tagging alone does not need

    columns = [*chain.from_iterable(binary)]
    row_ends = [0, *accumulate(map(len, binary))]
    indicators = sparse.csr_array((np.ones(len(columns)), columns, row_ends))
    matrix = sparse.hstack([sparse.csr_array(numeric), indicators], format="csr")
    penalty = deviations[:, None] ** -2.0
    # L-BFGS needs far fewer rounds if the loss curves about equally along every weight.
    scale = (penalty + _VARIANCE * matrix.power(2).sum(axis=0)[:, None]) ** -0.5
    shape = len(deviations), offsets.shape[1]
    correct = np.arange(len(gold)), np.array(gold)

    def loss_and_gradient(scaled: Array) -> tuple[float, Array]:
        weights = scale * scaled.reshape(shape)
        errors = softmax(offsets + matrix @ weights)
        loss = np.vdot(penalty * weights, weights) / 2 - np.log(errors[correct] + 1e-300).sum()
        errors[correct] -= 1
        gradient = matrix.T @ errors + penalty * weights
        return float(loss), (scale * gradient).ravel()

    rounds = count(1)
    best = optimize.minimize(
        loss_and_gradient,
        np.zeros(shape).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: report("Training", next(rounds), _ROUNDS),
        options={"maxiter": _ROUNDS, "maxcor": 5},
    )
    weights: Array = scale * best.x.reshape(shape)
    return weights
