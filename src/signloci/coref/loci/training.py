"""Fitting the tracker's weights to labelled points.

The tracker runs over a document without seeing its labels. Each labelled point then is a choice
among the options that it had, and the weights are moved to make the right options likely. What is
in mind depends on the weights, so this is done a few times over.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from signloci.coref.loci import glossary
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.evidence import Features, Option
from signloci.coref.loci.functions import FUNCTIONS, signals
from signloci.coref.loci.lessons import Answer, Lesson
from signloci.coref.loci.model import MOST_CAUTION, Model
from signloci.coref.loci.tracker import Judgement, Tracker
from signloci.coref.loci.verbs import read_marks
from signloci.support.progress import Report, silent

Floats = NDArray[np.float64]

ROUNDS = 2
STIFFNESS = 3.0
"""How strongly the weights are held to those that training starts from."""
_CAUTION_HELD = 10.0  # as firmly as by so many sure points
OPTIONAL = ("translation", "mouthing")
"""Many corpora lack these, so each point is learned both with them and without."""


class Choices(NamedTuple):
    """Options as rows of features. Each run of `sizes` rows is one choice."""

    rows: Floats
    right: NDArray[np.bool_]
    sizes: NDArray[np.intp]
    weights: Floats


Observed = tuple[Choices, Choices]
"""Of referent, and of function."""


def train(lessons: Sequence[Lesson], start: Model, report: Report = silent) -> Model:
    """Weights near those of `start` that suit the lessons."""
    return calibrate(fit(rehearse(lessons, start, report), start), lessons)


def rehearse(lessons: Sequence[Lesson], start: Model, report: Report = silent) -> list[Observed]:
    """The choices that the tracker meets once it has begun to learn from them."""
    observed: list[Observed] = []
    for done in range(ROUNDS):
        report("training", done, ROUNDS)
        model = fit(observed, start) if observed else start
        observed = [_observe(lesson, model) for lesson in lessons]
    return observed


def calibrate(model: Model, lessons: Iterable[Lesson]) -> Model:
    """Fit caution by least squares, so that confidence says how often the model is right."""
    excess, scale = _CAUTION_HELD * model.caution, _CAUTION_HELD
    for lesson in lessons:
        for _, judgement, answer in _answered(lesson, model):
            if answer.chain is not None:
                chosen = judgement.ranked[0]
                right = answer.is_given_by(chosen.option, judgement.point.discourse)
                excess += chosen.probability**2 * (chosen.probability - right)
                scale += chosen.probability**4
    return replace(model, caution=round(min(max(excess / scale, 0.0), MOST_CAUTION), 2))


def _answered(lesson: Lesson, model: Model) -> Iterator[tuple[Tracker, Judgement, Answer]]:
    discourse = Discourse(lesson.document, {})
    tracker = Tracker(discourse, model.referent, read_marks(discourse).letters)
    for judgement in tracker.run(told={}):
        if answer := lesson.answers.get(judgement.point.place):
            yield tracker, judgement, answer


def _observe(lesson: Lesson, model: Model) -> Observed:
    """The choices of referent and of function that the tracker meets at a lesson's answers."""
    referents: list[tuple[Floats, list[bool]]] = []
    functions: list[tuple[Floats, list[bool]]] = []
    for tracker, judgement, answer in _answered(lesson, model):
        right = _right(judgement.options, answer, tracker.discourse, lesson.answers)
        if any(right):
            features = map(tracker.features, judgement.options)
            referents.append((_matrix(features, glossary.REFERENT), right))
        if answer.function in FUNCTIONS and not judgement.point.sign.reading.function:
            rows = np.kron(np.eye(len(FUNCTIONS)), _matrix([signals(judgement)], glossary.FUNCTION))
            functions.append(
                (np.asarray(rows, np.float64), [name == answer.function for name in FUNCTIONS])
            )
    return (
        _choices(referents, len(glossary.REFERENT), lesson.weight),
        _choices(functions, len(FUNCTIONS) * len(glossary.FUNCTION), lesson.weight),
    )


def fit(observed: Sequence[Observed], start: Model, without: Collection[str] = ()) -> Model:
    """The sources of evidence in `without` get no weight."""
    referents, functions = (_joined(choices) for choices in zip(*observed, strict=True))
    referent = _fit(referents, glossary.REFERENT, [start.referent], without)
    function = _fit(functions, glossary.FUNCTION, [start.function[f] for f in FUNCTIONS], without)
    return Model(referent[0], dict(zip(FUNCTIONS, function, strict=True)), start.caution)


def _right(
    options: list[Option], answer: Answer, discourse: Discourse, answers: Mapping[int, Answer]
) -> list[bool]:
    """Which options give the answer. None does if the tracker has lost sight of its entity."""
    if answer.chain is None:
        return []
    if answer.named_by:
        return [answer.is_given_by(option, discourse) for option in options]

    def goes_on(option: Option) -> bool:
        if not answer.chain or option.entity is None or option.entity.key:
            return False
        earlier = answers.get(option.entity.pointed)
        return earlier is not None and earlier.chain == answer.chain

    right = list(map(goes_on, options))
    return right if any(right) else [option.entity is None for option in options]


def _matrix(rows: Iterable[Features], names: Collection[str]) -> Floats:
    blank = dict.fromkeys(names, 0.0)
    return np.array([list((blank | row).values()) for row in rows], np.float64)


def _choices(each: list[tuple[Floats, list[bool]]], width: int, weight: float) -> Choices:
    return Choices(
        np.concatenate([np.empty((0, width)), *(rows for rows, _ in each)]),
        np.array([option for _, right in each for option in right], np.bool_),
        np.array([len(right) for _, right in each], np.intp),
        np.full(len(each), weight),
    )


def _joined(several: Iterable[Choices]) -> Choices:
    return Choices(*map(np.concatenate, zip(*several, strict=True)))


def _fit(
    choices: Choices,
    entries: Mapping[str, glossary.Entry],
    tables: Sequence[Mapping[str, float]],
    without: Collection[str],
) -> list[dict[str, float]]:
    """New weights for each of `tables`, whose columns lie side by side in `choices`."""
    from scipy.optimize import minimize

    sources = [entry.source for entry in entries.values()] * len(tables)
    used = np.array([source not in without for source in sources])
    essential = np.array([source not in OPTIONAL for source in sources])
    learned = np.array([entry.learned for entry in entries.values()] * len(tables))
    start = np.array([table[name] for table in tables for name in entries]) * used

    def cost(weights: Floats) -> tuple[float, Floats]:
        change = weights - start
        total, slope = STIFFNESS * float(change @ change) / 2, STIFFNESS * change
        for seen in (used, used & essential):
            surprise, gradient = _surprise(choices, weights * seen)
            total, slope = total + surprise, slope + gradient * seen
        return total, slope * learned

    found = minimize(cost, start, jac=True, method="L-BFGS-B").x if choices.sizes.size else start
    by_table = (found.round(2) + 0.0).reshape(len(tables), -1).tolist()
    return [dict(zip(entries, weights, strict=True)) for weights in by_table]


def _surprise(choices: Choices, weights: Floats) -> tuple[float, Floats]:
    """The negative log probability of choosing any right option, and its gradient."""
    starts = np.cumsum(choices.sizes) - choices.sizes
    scores = choices.rows @ weights
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(choices.sizes)) + 1e-300
    every, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * choices.right, starts)
    expected = (choices.weights / every).repeat(choices.sizes)
    wanted = (choices.weights / right).repeat(choices.sizes) * choices.right
    return float(choices.weights @ np.log(every / right)), (
        odds * (expected - wanted)
    ) @ choices.rows
