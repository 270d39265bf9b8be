"""Bootstrap confidence intervals and the paired bootstrap test (Koehn 2004).

A corpus score is a function of statistics that add up over segments, so a resample is a weighted
sum of one table, with a row for each segment.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 1_000
SEED = 12_345


def resample(
    statistics: Floats,
    score: Callable[[Floats], float],
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> Floats:
    """The score of each resample. One seed draws the same segments for every system."""
    random = np.random.default_rng(seed)
    size = len(statistics)
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(resamples)
    )
    return np.array([score(times @ statistics) for times in draws])


def interval(scores: Floats) -> tuple[float, float]:
    """The middle 95% of the resampled scores."""
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)


def p_value(difference: float, resampled_differences: Floats) -> float:
    """How often two equally good systems would differ by this much, in either direction."""
    by_chance = np.abs(resampled_differences - resampled_differences.mean())
    extreme = int(np.count_nonzero(by_chance >= abs(difference)))
    return (extreme + 1) / (len(by_chance) + 1)
