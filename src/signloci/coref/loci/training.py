"""Fitting the tracker's weights to labelled points.

The tracker runs over a document without seeing its labels. Each labelled point then is a choice
among the options that it had, and the weights are moved to make the right options likely. What is
in mind depends on the weights, so this is done a few times over.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from signloci.coref.loci import glossary
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.evidence import Features, Option
from signloci.coref.loci.functions import FUNCTIONS, signals
from signloci.coref.loci.model import Model
from signloci.coref.loci.tracker import Tracker
from signloci.document import Document

Floats = NDArray[np.float64]

ROUNDS = 2
STIFFNESS = 3.0
"""How strongly the weights are held to those that training starts from."""
OPTIONAL = ("translation", "mouthing")
"""Many corpora lack these, so each point is learned both with them and without."""


class Answer(NamedTuple):
    """What a point is known to mean."""

    chain: str | None  # empty for nothing, and None if only the function is known
    named_by: frozenset[int] = frozenset()  # places in Document.signs
    function: str = ""


class Lesson(NamedTuple):
    """A document, and answers by place. The tracker sees neither them nor the document's chains."""

    document: Document
    answers: Mapping[int, Answer]
    weight: float = 1.0


class Choices(NamedTuple):
    """Options as rows of features. Each run of `sizes` rows is one choice."""

    rows: Floats
    right: NDArray[np.bool_]
    sizes: NDArray[np.intp]
    weights: Floats


def train(lessons: Sequence[Lesson], start: Model, without: Collection[str] = ()) -> Model:
    """Weights near those of `start`. The sources of evidence in `without` get none."""
    model = start
    for _ in range(ROUNDS):
        model = fit([observe(lesson, model) for lesson in lessons], start, without)
    return model


def observe(lesson: Lesson, model: Model) -> tuple[Choices, Choices]:
    """The choices of referent and of function that the tracker meets at a lesson's answers."""
    discourse = Discourse(lesson.document, {})
    tracker = Tracker(discourse, model.referent)
    referents: list[tuple[Floats, list[bool]]] = []
    functions: list[tuple[Floats, list[bool]]] = []
    for judgement in tracker.run():
        answer = lesson.answers.get(judgement.point.place)
        if answer is None:
            continue
        right = _right(judgement.options, answer, discourse, lesson.answers)
        if any(right):
            features = map(tracker.features, judgement.options)
            referents.append((_matrix(features, glossary.REFERENT), right))
        if answer.function in FUNCTIONS and not judgement.point.sign.reading.function:
            rows = np.kron(np.eye(len(FUNCTIONS)), _matrix([signals(judgement)], glossary.FUNCTION))
            functions.append((rows, [name == answer.function for name in FUNCTIONS]))
    return (
        _choices(referents, len(glossary.REFERENT), lesson.weight),
        _choices(functions, len(FUNCTIONS) * len(glossary.FUNCTION), lesson.weight),
    )


def fit(
    observed: Sequence[tuple[Choices, Choices]], start: Model, without: Collection[str] = ()
) -> Model:
    referents, functions = (_joined(choices) for choices in zip(*observed, strict=True))
    referent = _fit(referents, glossary.REFERENT, [start.referent], without)
    function = _fit(functions, glossary.FUNCTION, [start.function[f] for f in FUNCTIONS], without)
    return Model(referent[0], dict(zip(FUNCTIONS, function, strict=True)))


def _right(
    options: list[Option], answer: Answer, discourse: Discourse, answers: Mapping[int, Answer]
) -> list[bool]:
    """Which options give the answer. None does if the tracker has lost sight of its entity."""
    if answer.chain is None:
        return []
    if answer.named_by:
        keys = {discourse.key[place] for place in answer.named_by} - {""}
        return [option.entity is not None and option.entity.key in keys for option in options]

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
    start = np.array([table[name] for table in tables for name in entries]) * used

    def cost(weights: Floats) -> tuple[float, Floats]:
        change = weights - start
        total, slope = STIFFNESS * float(change @ change) / 2, STIFFNESS * change
        for seen, share in ((used, 1.0), (used & essential, 0.5)):
            surprise, gradient = _surprise(choices, weights * seen)
            total, slope = total + share * surprise, slope + share * gradient * seen
        return total, slope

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
