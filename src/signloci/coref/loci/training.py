"""Training the tracker's network from nothing, on points whose meaning is known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from signloci.coref.loci import network, tracker, verbs
from signloci.coref.loci.context import Context
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.fitting import Examples, Schedule, chosen, fit, joined
from signloci.coref.loci.model import Model
from signloci.coref.loci.network import Network
from signloci.coref.loci.options import ADDRESSEE, ELSEWHERE, NOTHING, UNNAMED
from signloci.coref.loci.passage import Passage, passages
from signloci.document import Document
from signloci.metrics.answers import Answer, Answers, name_of

# Chosen by cross-validation on the Swedish and ASL documents that were not set aside.
HIDDEN, MEMBERS = 64, 2
SCHEDULE = Schedule(
    steps=2000, batch=64, rate=0.01, decay=0.4, dropout=0.35, gloss_dropout=0.6, gloss_decay=10
)
POSE = {"at_locus": 2.0, "off_locus": -0.5}
"""Few labelled points have pose, so its weights are held to these and not to zero."""

_FULL_WEIGHT = 4_000  # the schedule is for so many points. Fewer would be learned by heart
_NAMELESS = {"unnamed": UNNAMED, "signer": ADDRESSEE, "none": NOTHING}
_FUNCTION = {"possessive": 0, "reflexive": 0} | {f: n for n, f in enumerate(tracker.FUNCTIONS)}


class Labelled(NamedTuple):
    """A tagged document, and answers by place. The tracker is not shown the document's chains."""

    document: Document
    answers: Answers
    weight: float = 1.0
    checked: float = 0.0  # the share of points that it is told about, as if a person had


class Observed(NamedTuple):
    """The answered points of a passage, and the names of their evidence."""

    examples: Examples
    evidence: tuple[str, ...]
    point_evidence: tuple[str, ...]


def train(labelled: Sequence[Labelled], seed: int = 0) -> Model:
    random = np.random.default_rng(seed)
    observed = [each for document in labelled for each in observe(document)]
    _, evidence, point_evidence = observed[0]
    examples = joined([each.examples for each in observed])
    share = min(float(examples.weight.sum()) / _FULL_WEIGHT, 1)
    schedule = SCHEDULE._replace(
        steps=round(SCHEDULE.steps * max(share, 0.15)),
        decay=SCHEDULE.decay / max(share, 0.2) ** 0.5,
    )
    outputs = len(tracker.FUNCTIONS)
    direct = np.array([[POSE.get(name, 0)] * outputs for name in evidence], np.float32)
    members = []
    for _ in range(MEMBERS):
        start = network.untrained(examples.inputs, HIDDEN, outputs, random)._replace(direct=direct)
        held_to = Network(*map(np.zeros_like, start))._replace(direct=direct)
        members.append(fit(examples, start, held_to, schedule, random))
    return Model(network.averaged(members), evidence, point_evidence)


def without_translations(document: Document) -> Document:
    utterances = [replace(each, translations={}) for each in document.utterances]
    return replace(document, utterances=utterances)


def without_word_lists(document: Document) -> Document:
    """As if glosses and translations were in a language that has no list in `words`."""
    own = document.language
    utterances = [
        replace(
            each,
            translations={"zxx": text} if (text := each.translations.get(own)) else {},
            signs=[replace(sign, second_gloss="") for sign in each.signs],
        )
        for each in document.utterances
    ]
    return replace(document, utterances=utterances, language="zxx")


def observe(labelled: Labelled) -> Iterator[Observed]:
    discourse = Discourse(labelled.document, {})
    if not discourse.points:
        return
    names = [*map(name_of, discourse.signs), ""]
    context = Context(discourse, verbs.read_marks(discourse).letters)
    random = np.random.default_rng(len(names))
    for passage in passages(context, {}):
        options = passage.options
        right = np.zeros((len(options.name), len(tracker.FUNCTIONS)), np.bool_)
        answered, told = [], {}
        for number, place in enumerate(passage.places.tolist()):
            answer = labelled.answers.get(place, Answer())
            if not (rows := _right_rows(passage, number, answer, names)):
                continue
            right[rows, _FUNCTION.get(answer.function, slice(None))] = True
            answered += [number] if number in passage.core else []
            if answer.status and random.random() < labelled.checked:
                nearest = min(rows, key=lambda row: abs(passage.signs[row] - place))
                told[place] = int(options.name[nearest])
        if answered:
            evidence, inputs = passage.inputs(told)
            weight = np.full(len(passage.places), labelled.weight, np.float32)
            every = Examples(inputs, right, weight)
            examples = chosen(every, np.array(answered), np.bincount(options.point))
            yield Observed(examples, evidence, tuple(context.of_points))


def _right_rows(passage: Passage, point: int, answer: Answer, names: Sequence[str]) -> list[int]:
    """The options of a point that agree with its answer. None do if it has no answer."""
    start, stop = passage.options.point.searchsorted([point, point + 1]).tolist()
    if answer.status == "named":
        signs = enumerate(passage.signs[start:stop].tolist(), start)
        return [row for row, sign in signs if names[sign] in answer.names] or [start + ELSEWHERE]
    if answer.status:
        return [start + _NAMELESS[answer.status]]
    return [row for row in range(start, stop) if row != start + NOTHING and answer.function]
