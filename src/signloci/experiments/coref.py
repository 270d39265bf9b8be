"""The experiments behind `signloci reproduce coref`. Each returns plain data, by system."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import dist
from typing import Any

from msgspec.structs import replace

from signloci.coref.loci import glossary, model, training
from signloci.coref.loci.discourse import is_tracked
from signloci.coref.loci.lessons import Lesson, marked
from signloci.coref.loci.space import aim_of
from signloci.document import Document, Sign
from signloci.experiments import coref_measures as measures
from signloci.experiments import coref_systems as systems
from signloci.experiments import dgs_coref
from signloci.experiments.coref_data import Data
from signloci.experiments.coref_systems import Resolver, Training, resolved, tracker
from signloci.metrics.coref import Scores, score
from signloci.support.progress import Report, silent

Results = dict[str, Any]

PAPER, RULE = "paper's resolver", "simple rule"
HELD_OUT, SHIPPED = "locus tracker, held out", "locus tracker, shipped weights"

_NEARBY = 40  # signs
_METRICS = ("muc", "bcub", "ceafe")
_SOURCES = ("word order", "kind of sign", "noun classes", "salience", *training.OPTIONAL, "pose")


def run(data: Data, report: Report = silent) -> Results:
    """Every section that the data allows. The tracker can be held out only with dgs-points."""
    lessons = [*data.coref, *data.points]
    report("training", 0, 3)
    folds = systems.leaving_one_out(lessons) if data.points else []
    fixed: dict[str, Resolver] = {
        PAPER: systems.paper,
        RULE: systems.simple_rule,
        SHIPPED: tracker(model.shipped()),
    }
    outputs = {name: _outputs(lessons, [each] * len(lessons)) for name, each in fixed.items()}
    if folds:
        held_out = _outputs(lessons, [tracker(fold.model()) for fold in folds])
        shipped = outputs.pop(SHIPPED)
        outputs |= {HELD_OUT: held_out, SHIPPED: shipped}
    report("training", 1, 3)
    count = len(data.coref)
    results = {"dgs_coref": _table_1(data.coref, {k: v[:count] for k, v in outputs.items()})}
    if folds:
        results["dgs_points"] = _points(data.points, {k: v[count:] for k, v in outputs.items()})
        results["calibration"] = _calibration(lessons, outputs[HELD_OUT])
        results["evidence"] = _evidence(data, folds)
    sets = {"DGS-Coref": data.coref, "dgs-points": data.points}
    results["pose"] = {name: _pose_alone(each) for name, each in sets.items() if each}
    report("training", 2, 3)
    if data.narratives:
        results["ncslgr"] = _narratives(data.narratives, fixed)
    return results


def _outputs(lessons: Sequence[Lesson], resolvers: Sequence[Resolver]) -> list[Document]:
    return [resolved(each.document, one) for each, one in zip(lessons, resolvers, strict=True)]


def _table_1(lessons: Sequence[Lesson], outputs: Mapping[str, list[Document]]) -> Results:
    gold = [lesson.document for lesson in lessons]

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


def _points(lessons: Sequence[Lesson], outputs: Mapping[str, list[Document]]) -> Results:
    answers = [answer for lesson in lessons for answer in lesson.answers.values()]
    functions = Counter(answer.function for answer in answers if answer.function)
    return {
        "transcripts": len(lessons),
        "named_points": sum(bool(answer.named_by) for answer in answers),
        "commonest_function": 100 * max(functions.values(), default=0) / (functions.total() or 1),
        "systems": {
            name: {
                "referent": measures.referent_accuracy(lessons, each),
                "function": None
                if name in (PAPER, RULE)
                else measures.function_accuracy(lessons, each),
            }
            for name, each in outputs.items()
        },
    }


def _calibration(lessons: Sequence[Lesson], predicted: Sequence[Document]) -> Results:
    bins = measures.calibration(lessons, predicted)
    return {"bins": bins, "error": measures.calibration_error(bins)}


def _evidence(data: Data, folds: Sequence[Training]) -> Results:
    """Held-out scores when each fold is fitted again without one source of evidence."""
    full = [fold.weights() for fold in folds]
    variants = {
        "all evidence": full,
        **{f"without {s}": [fold.weights(without=[s]) for fold in folds] for s in _SOURCES},
        "without the lean": [fold.weights(lean=False) for fold in folds],
        "not refitted, on glosses alone": [_on_glosses_alone(weights) for weights in full],
    }
    count, found = len(data.coref), {}
    for name, models in variants.items():
        outputs = _outputs([*data.coref, *data.points], list(map(tracker, models)))
        scores = dgs_coref.score_all([each.document for each in data.coref], outputs[:count])
        named = [
            (right, signs[place].pose is not None)
            for lesson, document in zip(data.points, outputs[count:], strict=True)
            for signs in [document.signs]
            for place, right in marked(lesson, document)
            if lesson.answers[place].named_by
        ]
        found[name] = {
            "referent": measures.percent([right for right, _ in named]),
            "referent_with_pose": measures.percent([right for right, posed in named if posed]),
            "INDEX": scores["INDEX"].conll,
            "all": scores["all"].conll,
        }
    return {"points_with_pose": sum(posed for _, posed in named), "variants": found}


def _pose_alone(lessons: Sequence[Lesson]) -> Results:
    """Pairs of one signer's nearby points: are those at one referent aimed closer together?

    `closer` is the percentage of comparisons with a pair at two referents in which they are. 50 is
    chance.
    """
    same: list[float] = []
    different: list[float] = []
    for lesson in lessons:
        signs = lesson.document.signs
        answers = sorted(lesson.answers.items())
        aimed = [
            (p, aim, each.chain) for p, each in answers if each.chain and (aim := aim_of(signs[p]))
        ]
        for (first, aim, chain), (second, other_aim, other_chain) in combinations(aimed, 2):
            if second - first < _NEARBY and signs[first].signer == signs[second].signer:
                (same if chain == other_chain else different).append(dist(aim, other_aim))
    closer = measures.percent([one < two for one in same for two in different])
    return {"same": len(same), "different": len(different), "closer": closer}


def _on_glosses_alone(weights: model.Model) -> model.Model:
    """As if the transcript had no translation, mouthing or pose. Its tags stay as they are."""
    absent = (*training.OPTIONAL, "pose")
    silenced = {name: 0.0 for name, entry in glossary.REFERENT.items() if entry.source in absent}
    return replace(weights, referent=weights.referent | silenced)


def _narratives(documents: Sequence[Document], resolvers: Mapping[str, Resolver]) -> Results:
    """Points that share a locus letter count as one chain. The resolvers do not see the letters."""
    letters = [
        {p: sign.reading.locus for p, sign in enumerate(each.signs) if _is_lettered(sign)}
        for each in documents
    ]
    hidden = list(map(without_letters, documents))
    labels: dict[str, list[Mapping[int, object]]] = {
        "all points in one chain": [dict.fromkeys(each, "") for each in letters]
    }
    for name, resolver in resolvers.items():
        outputs = (resolved(document, resolver).signs for document in hidden)
        labels[name] = [
            {place: signs[place].chain or place for place in places}
            for signs, places in zip(outputs, letters, strict=True)
        ]
    found = {}
    for name, predicted in labels.items():
        pairs = [(_grouped(a), _grouped(b)) for a, b in zip(letters, predicted, strict=True)]
        scores = sum((score(*pair) for pair in pairs), Scores())
        found[name] = {"pairs": scores.figures("together"), "mean": measures.mean_f1(pairs)}
    return {"narratives": len(documents), "points": sum(map(len, letters)), "systems": found}


def _is_lettered(sign: Sign) -> bool:
    return is_tracked(sign) and bool(sign.reading.locus)


def without_letters(document: Document) -> Document:
    def hide(sign: Sign) -> Sign:
        return replace(sign, reading=replace(sign.reading, locus="", argument_loci=("", "")))

    utterances = [replace(each, signs=list(map(hide, each.signs))) for each in document.utterances]
    return replace(document, utterances=utterances)


def _grouped(labels: Mapping[int, object]) -> list[list[int]]:
    groups = defaultdict(list)
    for place, label in labels.items():
        groups[label].append(place)
    return list(groups.values())
