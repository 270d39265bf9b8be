"""The experiments behind `signloci reproduce coref`. Each returns plain data."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from signloci.coref.loci import Model, model, resolve_with, retraining, training
from signloci.coref.loci.training import Labelled
from signloci.document import Document
from signloci.experiments import coref_measures as measures
from signloci.experiments import coref_systems as systems
from signloci.experiments import dgs_coref
from signloci.experiments.coref_data import Corpus, Data
from signloci.experiments.coref_systems import Resolver, resolved
from signloci.metrics import referents
from signloci.metrics.referents import without_letters
from signloci.support.progress import Report, silent

Results = dict[str, Any]

PAPER, RULE = "paper's resolver", "simple rule"
SHIPPED, REFITTED = "locus tracker, shipped", "locus tracker, refitted and held out"
TRACKER = "locus tracker"

CORRECTIONS = (0, 50, 200, 1000)
CONFIDENCES = (0.8, 0.6, 0.4, 0.2, 0.0)
_METRICS = ("muc", "bcub", "ceafe")


def run(data: Data, report: Report = silent) -> Results:
    """Every section that the data allows."""
    results = {"dgs_coref": _table_1(data.coref)}
    scored = {name: each.set_aside for name, each in data.points.items() if each.set_aside}
    if scored:
        report("training", 0, 1 + len(scored))
        fitted = systems.trained({name: each.design for name, each in data.points.items()})
        results["set_aside"] = _by_language(scored, fitted)
        results["calibration"] = _calibration(scored, fitted)
        results["conditions"] = _conditions(scored, fitted)
        if len(data.points) > 1:
            results["learning"] = {}
            for done, name in enumerate(scored, 1):
                report("training", done, 1 + len(scored))
                results["learning"][name] = _learning_curve(name, data.points)
    return results


def _tracker(weights: Model) -> Resolver:
    return partial(resolve_with, weights=weights)


def _table_1(labelled: Sequence[Labelled]) -> Results:
    gold, shipped = [each.document for each in labelled], model.shipped()
    fixed = {PAPER: systems.paper, RULE: systems.simple_rule, SHIPPED: _tracker(shipped)}
    outputs = {name: [resolved(each, by) for each in gold] for name, by in fixed.items()}
    outputs[REFITTED] = [
        resolved(each, _tracker(retraining.refit([*labelled[:n], *labelled[n + 1 :]], shipped)))
        for n, each in enumerate(gold)
    ]

    def views(predicted: list[Document]) -> Results:
        found = {}
        for view, scores in dgs_coref.score_all(gold, predicted).items():
            pairs = [
                (dgs_coref.gold_chains(ours, view), dgs_coref.predicted_chains(theirs, view))
                for ours, theirs in zip(gold, predicted, strict=True)
            ]
            figures = {metric: scores.figures(metric) for metric in _METRICS}
            found[view] = {**figures, "mean": measures.mean_f1(pairs)}
        return found

    return {
        "conversations": len(gold),
        "protocol": dgs_coref.PROTOCOL,
        "published": {
            view: {**figures, "mean": dgs_coref.TABLE_1_MEAN[view]}
            for view, figures in dgs_coref.TABLE_1.items()
        },
        "systems": {name: views(predicted) for name, predicted in outputs.items()},
    }


def _scores(
    labelled: Sequence[Labelled],
    resolver: Resolver,
    shown: Callable[[Document], Document] = without_letters,
) -> Results:
    pairs = [(each.answers, resolved(shown(each.document), resolver)) for each in labelled]
    return asdict(referents.score(pairs)) | {"referent": measures.referent_accuracy(pairs)}


def _by_language(scored: Mapping[str, list[Labelled]], fitted: Model) -> Results:
    groups = {"all": [each for group in scored.values() for each in group], **scored}
    return {name: _scores(group, _tracker(fitted)) for name, group in groups.items()}


def _calibration(scored: Mapping[str, list[Labelled]], fitted: Model) -> Results:
    """For some confidences: the points that have at least so much, and how many are right."""
    marks = [
        mark
        for group in scored.values()
        for document, answers, *_ in group
        for mark in referents.marks(answers, retraining.resolved(without_letters(document), fitted))
        if mark.referent is not None
    ]
    found = {}
    for least in CONFIDENCES:
        if right := [bool(mark.referent) for mark in marks if (mark.confidence or 0) >= least]:
            found[str(least)] = {"points": len(right), "right": 100 * sum(right) / len(right)}
    return found


def _conditions(scored: Mapping[str, list[Labelled]], fitted: Model) -> Results:
    """One model, on transcripts that have more or less in them, beside the baselines."""
    every = [each for group in scored.values() for each in group]
    posed = [each for each in every if any(sign.pose for sign in each.document.signs)]
    tracker, lettered = _tracker(fitted), scored.get("ASL", [])

    def without(take_away: Callable[[Document], Document]) -> Callable[[Document], Document]:
        return lambda document: take_away(without_letters(document))

    trials: dict[str, tuple[list[Labelled], Resolver, Callable[[Document], Document]]] = {
        PAPER: (every, systems.paper, without_letters),
        RULE: (every, systems.simple_rule, without_letters),
        "without translations": (every, tracker, without(training.without_translations)),
        "without word lists": (every, tracker, without(training.without_word_lists)),
        "DGS with pose": (posed, tracker, without_letters),
        "DGS without pose": (posed, tracker, without(_without_pose)),
        "ASL with its letters": (lettered, tracker, lambda document: document),
    }
    return {name: _scores(*trial) for name, trial in trials.items() if trial[0]}


def _without_pose(document: Document) -> Document:
    utterances = [
        replace(each, signs=[replace(sign, pose=None) for sign in each.signs])
        for each in document.utterances
    ]
    return replace(document, utterances=utterances)


def _learning_curve(language: str, corpora: Mapping[str, Corpus]) -> Results:
    """A model that has not seen this language is refitted on its first so many points."""
    others = {name: each.design for name, each in corpora.items() if name != language}
    start, (design, scored) = systems.trained(others), corpora[language]
    available = sum(len(each.answers) for each in design)
    found = {}
    for wanted in dict.fromkeys(min(count, available) for count in CORRECTIONS):
        corrected, left = [], wanted
        for document, answers, *_ in design:
            if left > 0:
                first = dict(sorted(answers.items())[:left])
                corrected.append(Labelled(without_letters(document), first))
            left -= len(answers)
        found[str(wanted)] = _scores(scored, _tracker(retraining.refit(corrected, start)))
    return found
