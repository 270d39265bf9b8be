"""Refitting the tracker on corrected transcripts, and checking whether that helps."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from signloci.coref import constraints
from signloci.coref.loci import fitting, model, resolve_with, training
from signloci.coref.loci.fitting import Examples
from signloci.coref.loci.model import Model
from signloci.coref.loci.network import Network
from signloci.coref.loci.training import Labelled
from signloci.document import Document, Sign
from signloci.metrics import answers, referents
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent

FOLDS = 4
FEWEST = 12
"""The points that a single document needs before a part of it is held out."""
FREEDOM = {"direct": 0.3, "point_direct": 0.15, "glosses": 0.2, "hidden": 0.02}
"""How far a weight is expected to differ in a new corpus. Chosen by refitting, on Swedish and on
DGS, models that had not seen that language."""

_COREFERENCE = frozenset({"chain", "referent", "function"})


class Agreement(NamedTuple):
    """The percentages of a person's labels that a model gets right; None where there are none."""

    referent: float | None
    function: float | None


class Refit(NamedTuple):
    model: Model
    points: int
    documents: int
    before: Agreement  # of the shipped model
    after: Agreement
    held_out: bool  # whether `after` is from points that its weights had not learned from
    sources: tuple[str, ...]  # the names of the files

    def save(self, path: Path) -> None:
        checked = "held out" if self.held_out else "on its training points"
        scores = {f"{k}, {checked}": v for k, v in self.after._asdict().items() if v is not None}
        model.save(self.model, path, self.sources, scores)


def retrain(documents: Iterable[Document], report: Report = silent) -> Refit:
    """Learn from what people have said of the points in these tagged documents, and no more."""
    labelled = [each for each in map(_checked, documents) if each.answers]
    start = model.shipped()
    parts = _parts(labelled)
    examples = list(map(_examples_of, parts))
    points = sum(len(each.weight) for part in examples for each in part)
    if not points:
        raise SignlociError(
            "no third-person point has a chain, referent or function that a person gave.",
            "Correct some points in ELAN or in `signloci serve`, and train on the saved files.",
        )
    folds = min(FOLDS, len(parts))
    report("training", 0, folds + 1)
    trained = adapted(start, [each for part in examples for each in part])
    models = [trained] * folds
    for fold in range(folds if folds > 1 else 0):
        report("training", fold + 1, folds + 1)
        others = [each for n, part in enumerate(examples) if n % folds != fold for each in part]
        models[fold] = adapted(start, others)
    return Refit(
        trained,
        points,
        len(labelled),
        _agreement((each, start) for each in labelled),
        _agreement((each, models[n % folds]) for n, each in enumerate(parts)),
        folds > 1,
        tuple(dict.fromkeys(Path(each.document.path).name for each in labelled)),
    )


def refit(labelled: Sequence[Labelled], start: Model) -> Model:
    return adapted(start, [each for part in labelled for each in _examples_of(part)])


def _examples_of(labelled: Labelled) -> list[Examples]:
    return [each.examples for each in training.observe(labelled)]


def adapted(start: Model, examples: Sequence[Examples]) -> Model:
    if not examples:
        return start
    by_field = [FREEDOM.get(field, FREEDOM["hidden"]) for field in Network._fields]
    freedom = Network(*np.array(by_field, np.float32))
    return start._replace(network=fitting.adapt(fitting.joined(examples), start.network, freedom))


def unlabelled(document: Document) -> Document:
    """A copy with no coreference labels, so that a resolver cannot see the answers."""

    def bare(sign: Sign) -> Sign:
        human = sign.human - _COREFERENCE
        return replace(
            sign, chain="", referent="", function="", link=None, confidence=None, human=human
        )

    utterances = [replace(each, signs=list(map(bare, each.signs))) for each in document.utterances]
    return replace(
        document, utterances=utterances, notes=list(document.notes), source=None, pose={}
    )


def resolved(document: Document, weights: Model) -> Document:
    """A copy that the tracker has labelled without seeing the answers."""
    copy = unlabelled(document)
    constraints.apply(copy, resolve_with(copy, weights))
    return copy


def _checked(document: Document) -> Labelled:
    known = answers.from_labels(document, constraints.fixed_chains(document.signs))
    given = {place: each for place, each in known.items() if each.status or each.function}
    # Only the signs are needed, and a corpus of parsed files would not fit in memory.
    return Labelled(unlabelled(document) if given else document, given)


def _parts(labelled: list[Labelled]) -> list[Labelled]:
    """What is held out in turn: whole documents, or stretches of the only one."""
    if len(labelled) != 1 or len(labelled[0].answers) < FEWEST:
        return labelled
    document, known = labelled[0].document, labelled[0].answers
    stretches = np.array_split(sorted(known), FOLDS)
    return [Labelled(document, {p: known[p] for p in each.tolist()}) for each in stretches]


def _agreement(trials: Iterable[tuple[Labelled, Model]]) -> Agreement:
    scores = referents.score((each.answers, resolved(each.document, by)) for each, by in trials)
    return Agreement(scores.all_points, scores.function)
