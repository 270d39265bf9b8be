"""Refitting the tracker on a user's corrected transcripts, and checking whether that helps."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from signloci import pipeline, tagging
from signloci.coref.loci import Model, lessons, model, training
from signloci.coref.loci.lessons import Lesson
from signloci.experiments.coref_measures import percent
from signloci.experiments.coref_systems import resolved, tracker
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent

FOLDS = 5


class Agreement(NamedTuple):
    """The percentages of a person's labels that a model gets right; None where there are none."""

    referent: float | None
    function: float | None


class Refit(NamedTuple):
    model: Model
    before: Agreement  # of the shipped weights
    after: Agreement
    held_out: bool  # whether `after` is from documents that its weights had not learned from


def read_lessons(
    paths: Sequence[Path], tagger: Path | None = None, report: Report = silent, **options: Any
) -> list[Lesson]:
    """The documents in which a person has labelled points. `options` are those of `read_all`."""
    loaded = tagging.load(tagger) if tagger else None
    found = []
    for done, path in enumerate(paths):
        report("reading", done, len(paths))
        for document in pipeline.read_all(path, **options):
            tagging.tag(document, loaded)
            if (lesson := lessons.from_corrections(document)).answers:
                found.append(lesson)
    if not found:
        raise SignlociError(
            "no third-person point has a chain, referent or function that a person gave.",
            "Correct some points in ELAN or in `signloci serve`, and train on the saved files.",
            path=paths[0] if len(paths) == 1 else None,
        )
    return found


def refit(taught: Sequence[Lesson], report: Report = silent) -> Refit:
    shipped = model.shipped()
    trained = training.train(taught, shipped, report)
    folds = min(FOLDS, len(taught))
    models = [trained]
    if folds > 1:
        models = []
        for fold in range(folds):
            report("checking", fold, folds)
            others = [each for number, each in enumerate(taught) if number % folds != fold]
            models.append(training.fit(training.rehearse(others, shipped), shipped))
    before = _agreement((lesson, shipped) for lesson in taught)
    after = _agreement((lesson, models[number % folds]) for number, lesson in enumerate(taught))
    return Refit(trained, before, after, held_out=folds > 1)


def _agreement(trials: Iterable[tuple[Lesson, Model]]) -> Agreement:
    referents: list[bool] = []
    functions: list[bool] = []
    for lesson, weights in trials:
        document = resolved(lesson.document, tracker(weights))
        signs = document.signs
        referents += (right for _, right in lessons.marked(lesson, document))
        answers = lesson.answers.items()
        functions += (signs[p].function == each.function for p, each in answers if each.function)
    return Agreement(percent(referents), percent(functions))
