"""CEAF's one-to-one matching of gold and predicted chains, on the sparse table of overlaps."""

import numpy as np
from numpy.typing import NDArray

Chains = NDArray[np.intp]
Weights = NDArray[np.float64]

DENSE_CELLS = 40_000
"""Up to this many pairs of chains, SciPy's dense solver starts and ends sooner than its other."""

_SMALL_STEP = 0.1  # a round that takes out less than this share of the pairs is the last


def best_matching(gold: Chains, predicted: Chains, weights: Weights) -> float:
    """The greatest total weight of (gold, predicted) pairs that use no chain twice.

    A pair that outweighs its two chains' next best pairs together is in a best matching. Taking
    those out first is exact, and seldom leaves much for a solver.
    """
    order = np.argsort(-weights, kind="stable")
    gold, predicted, weights, total = gold[order], predicted[order], weights[order], 0.0
    while before := len(weights):
        sure = weights >= _next_best(gold, weights) + _next_best(predicted, weights)
        total += float(weights[sure].sum())
        left = _avoids(gold, sure) & _avoids(predicted, sure)
        gold, predicted, weights = gold[left], predicted[left], weights[left]
        if len(weights) > (1 - _SMALL_STEP) * before:
            return total + _solve(gold, predicted, weights)
    return total


def _next_best(chains: Chains, weights: Weights) -> Weights:
    """For a chain's first pair, the weight of its next best. For its other pairs, infinity."""
    places = np.arange(len(chains))
    first = np.full(chains.max() + 1, len(chains))
    np.minimum.at(first, chains, places)
    is_later = first[chains] != places
    second = np.zeros(len(first))
    np.maximum.at(second, chains[is_later], weights[is_later])
    return np.where(is_later, np.inf, second[chains])


def _avoids(chains: Chains, taken: NDArray[np.bool_]) -> NDArray[np.bool_]:
    is_free = np.ones(chains.max() + 1, bool)
    is_free[chains[taken]] = False
    return is_free[chains]


def _solve(gold: Chains, predicted: Chains, weights: Weights) -> float:
    rows, columns = (np.unique(chains, return_inverse=True)[1] for chains in (gold, predicted))
    height, width = rows.max() + 1, columns.max() + 1
    if height * width <= DENSE_CELLS:
        from scipy.optimize import linear_sum_assignment

        table = np.zeros((height, width))
        table[rows, columns] = weights
        return float(table[linear_sum_assignment(table, maximize=True)].sum())

    from scipy.sparse import csr_matrix, hstack, identity
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # This solver must match every row, so each gets a spare column that is worth nothing.
    ceiling = weights.max() + 1
    pairs = csr_matrix((ceiling - weights, (rows, columns)))
    costs = hstack([pairs, ceiling * identity(height)], format="csr")
    return float(ceiling * height - costs[min_weight_full_bipartite_matching(costs)].sum())
