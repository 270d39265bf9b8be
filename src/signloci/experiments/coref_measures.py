"""Scores of resolved documents, with bootstrap intervals.

There are too few documents to resample, and the points of one chain succeed or fail together. So
what is resampled is whole chains, and the intervals understate how much documents differ.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from signloci.document import Document
from signloci.metrics.answers import Answers
from signloci.metrics.coref import Counts, Scores, score
from signloci.metrics.referents import marks
from signloci.metrics.significance import Floats, interval, resample

Chains = list[list[int]]


class Estimate(NamedTuple):
    """From 0 to 100, with a 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.0f}-{self.high:.0f})"


def mean_f1(pairs: Sequence[tuple[Chains, Chains]]) -> Estimate:
    """The CoNLL mean of gold and predicted chains, one pair a document."""
    scores = [score(*part) for pair in pairs for part in _independent_parts(*pair)]
    rows = [[*astuple(each.muc), *astuple(each.bcub), *astuple(each.ceafe)] for each in scores]

    def conll(sums: Floats) -> float:
        muc, bcub, ceafe = (Counts(*counts) for counts in sums.reshape(3, 4).tolist())
        return Scores(muc=muc, bcub=bcub, ceafe=ceafe).conll

    return _estimate(np.array(rows, np.float64).reshape(-1, 12), conll)


def referent_accuracy(documents: Sequence[tuple[Answers, Document]]) -> Estimate:
    """Among the points that some sign names."""
    entities = defaultdict(list)
    for number, (answers, document) in enumerate(documents):
        for answer, mark in zip(answers.values(), marks(answers, document), strict=True):
            if mark.named:
                entities[number, answer.entity].append(bool(mark.referent))
    rows = np.array([(sum(rights), len(rights)) for rights in entities.values()], np.float64)
    return _estimate(rows.reshape(-1, 2), lambda sums: 100 * sums[0] / max(sums[1], 1))


def _estimate(rows: Floats, measure: Callable[[Floats], float]) -> Estimate:
    value = float(measure(rows.sum(axis=0)))
    return Estimate(value, *(interval(resample(rows, measure)) if len(rows) else (value, value)))


def _independent_parts(gold: Chains, predicted: Chains) -> list[tuple[Chains, Chains]]:
    """Groups of chains that share no mention with other groups, so that their counts add up."""
    parts: list[tuple[set[int], Chains, Chains]] = [(set(chain), [chain], []) for chain in gold]
    for chain in predicted:
        joined: tuple[set[int], Chains, Chains] = (set(chain), [], [chain])
        for part in [part for part in parts if not part[0].isdisjoint(chain)]:
            parts.remove(part)
            joined = (joined[0] | part[0], joined[1] + part[1], joined[2] + part[2])
        parts.append(joined)
    return [(ours, theirs) for _, ours, theirs in parts]
