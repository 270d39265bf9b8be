"""Scores of resolved documents, with bootstrap intervals.

There are too few documents to resample, and the points of one chain succeed or fail together. So
what is resampled is whole chains, and the intervals understate how much documents differ.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple

from signloci.coref.loci.lessons import Lesson, marked
from signloci.document import Document
from signloci.metrics.coref import Counts, Scores, score
from signloci.metrics.significance import Floats, interval, resample

Chains = list[list[int]]

_BINS = 5


class Estimate(NamedTuple):
    """From 0 to 100, with a 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} ({self.low:.0f}-{self.high:.0f})"


class Bin(NamedTuple):
    """Points of about the same confidence."""

    up_to: float
    points: int
    confidence: float
    right: float


def mean_f1(pairs: Sequence[tuple[Chains, Chains]]) -> Estimate:
    """The CoNLL mean of gold and predicted chains, one pair a document."""
    scores = [score(*part) for pair in pairs for part in _independent_parts(*pair)]
    rows = [[*astuple(each.muc), *astuple(each.bcub), *astuple(each.ceafe)] for each in scores]

    def conll(sums: Floats) -> float:
        muc, bcub, ceafe = (Counts(*counts) for counts in sums.reshape(3, 4).tolist())
        return Scores(muc=muc, bcub=bcub, ceafe=ceafe).conll

    return _estimate(np.array(rows, np.float64).reshape(-1, 12), conll)


def referent_accuracy(lessons: Sequence[Lesson], resolved: Sequence[Document]) -> Estimate:
    """Among the points that some sign names."""
    return _accuracy(
        ((number, lesson.answers[place].chain), right)
        for number, (lesson, document) in enumerate(zip(lessons, resolved, strict=True))
        for place, right in marked(lesson, document)
        if lesson.answers[place].named_by
    )


def function_accuracy(lessons: Sequence[Lesson], resolved: Sequence[Document]) -> Estimate:
    return _accuracy(
        ((number, answer.chain or place), signs[place].function == answer.function)
        for number, signs in enumerate(document.signs for document in resolved)
        for place, answer in lessons[number].answers.items()
        if answer.function
    )


def calibration(lessons: Sequence[Lesson], resolved: Sequence[Document]) -> list[Bin]:
    """Over all labelled points. Having no referent is right where no sign names one."""
    bins = defaultdict(list)
    for lesson, document in zip(lessons, resolved, strict=True):
        signs = document.signs
        for place, right in marked(lesson, document):
            confidence = signs[place].confidence or 0.0
            bins[min(int(confidence * _BINS), _BINS - 1)].append((confidence, right))
    return [
        Bin((number + 1) / _BINS, len(points), *np.mean(points, axis=0).tolist())
        for number, points in sorted(bins.items())
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The mean gap between confidence and being right."""
    gaps = sum(each.points * abs(each.confidence - each.right) for each in bins)
    return gaps / sum(each.points for each in bins)


def percent(outcomes: Sequence[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None


def _accuracy(outcomes: Iterator[tuple[object, bool]]) -> Estimate:
    """Each outcome comes with the group that is resampled as one."""
    groups = defaultdict(list)
    for group, right in outcomes:
        groups[group].append(right)
    rows = np.array([(sum(rights), len(rights)) for rights in groups.values()], np.float64)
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
