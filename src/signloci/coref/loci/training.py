"""Training the tracker's three networks from nothing, on points whose meaning is known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from signloci.coref.loci import network, tracker, verbs
from signloci.coref.loci.context import Context
from signloci.coref.loci.discourse import Bools, Discourse, Floats
from signloci.coref.loci.fitting import Examples, Schedule, fit, joined
from signloci.coref.loci.model import Model
from signloci.coref.loci.network import Inputs, Network
from signloci.coref.loci.options import ADDRESSEE, ELSEWHERE, NOTHING, UNNAMED
from signloci.coref.loci.passage import Passage, passages
from signloci.document import Document
from signloci.metrics.answers import Answer, Answers, name_of
from signloci.support.progress import Report, silent

# Chosen by cross-validation on the Swedish and ASL documents that were not set aside. The first
# network is small and learns no glosses, so that it is no surer of its training points than of
# new ones, and the later networks learn how far to trust it.
ALONE = 16, Schedule(steps=500, batch=64, rate=0.01, decay=0.6, dropout=0.1, gloss_dropout=1)
PAIRS = 24, Schedule(steps=600, batch=256, rate=0.01, decay=0.1)
TOGETHER = (
    48,
    Schedule(2000, 64, rate=0.01, decay=0.4, dropout=0.3, gloss_dropout=0.6, gloss_decay=10),
)
POSE = {"at_locus": 2.0, "off_locus": -0.5}
"""Few labelled points have pose, so its weights are held to these and not to zero."""

_FULL_WEIGHT = 4_000
_NAMELESS = {"unnamed": UNNAMED, "signer": ADDRESSEE, "none": NOTHING}
_FUNCTION = {"possessive": 0, "reflexive": 0} | {f: n for n, f in enumerate(tracker.FUNCTIONS)}


class Labelled(NamedTuple):
    """A tagged document, and answers by place. The tracker is not shown the document's chains."""

    document: Document
    answers: Answers
    weight: float = 1.0


class Observed(NamedTuple):
    """A passage as the tracker meets it, and which of its options and functions are right."""

    passage: Passage
    right: Bools  # (rows, FUNCTIONS)
    weight: Floats  # (points,)
    entities: list[str]

    def examples(self, inputs: Inputs) -> Examples:
        return Examples(inputs, self.right, self.weight)


def train(labelled: Sequence[Labelled], report: Report = silent, seed: int = 0) -> Model:
    random = np.random.default_rng(seed)
    report("training", 0, 3)
    observed = [each for document in labelled for each in observe(document)]
    alone = _fit([each.examples(each.passage.alone) for each in observed], *ALONE, random)
    beliefs = [tracker.first_beliefs(each.passage, alone) for each in observed]
    report("training", 1, 3)
    pairs = _fit(list(map(_pair_examples, observed, beliefs)), *PAIRS, random)
    report("training", 2, 3)
    names, examples = (), []
    for each, belief in zip(observed, beliefs, strict=True):
        same = tracker.sameness(each.passage, belief, pairs)
        names, inputs = each.passage.together(belief, same)
        examples.append(each.examples(inputs))
    held_to = np.array([[POSE.get(name, 0)] * len(tracker.FUNCTIONS) for name in names], np.float32)
    return Model(
        alone,
        pairs,
        _fit(examples, *TOGETHER, random, held_to),
        names,
        observed[0].passage.own.names,
    )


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
    for passage in passages(Context(discourse, verbs.read_marks(discourse).letters), {}):
        options, signs = passage.options, passage.signs.tolist()
        answers = [labelled.answers.get(place, Answer()) for place in passage.places.tolist()]
        right = np.zeros((len(signs), len(tracker.FUNCTIONS)), np.bool_)
        weight = np.zeros(len(answers), np.float32)
        starts = [*options.starts.tolist(), len(signs)]
        for number in passage.core:
            answer, start = answers[number], starts[number]
            rows: Sequence[int] = range(start, starts[number + 1])
            if answer.status == "named":
                rows = [row for row in rows if names[signs[row]] in answer.names]
            elif answer.status:
                rows = [start + _NAMELESS[answer.status]]
            elif answer.function:
                rows = [row for row in rows if row != start + NOTHING]
            else:
                continue
            right[rows or [start + ELSEWHERE], _FUNCTION.get(answer.function, slice(None))] = True
            weight[number] = labelled.weight
        yield Observed(passage, right, weight, [each.entity for each in answers])


def _pair_examples(observed: Observed, belief: Floats) -> Examples:
    passage, entities = observed.passage, np.array(observed.entities)
    later, earlier = entities[passage.later], entities[passage.earlier]
    right = np.stack([later != earlier, later == earlier], 1)
    weight = observed.weight[passage.later] * (later != "") * (earlier != "")
    return Examples(passage.pairs(belief)[1], right, weight)


def _fit(
    several: Sequence[Examples],
    hidden: int,
    schedule: Schedule,
    random: np.random.Generator,
    direct: Floats | None = None,
) -> Network:
    examples = joined(several)
    # The schedules are for some thousands of points. Fewer would be learned by heart.
    share = min(float(examples.weight.sum()) / _FULL_WEIGHT, 1)
    schedule = schedule._replace(
        steps=round(schedule.steps * max(share, 0.15)),
        decay=schedule.decay / max(share, 0.2) ** 0.5,
    )
    start = network.untrained(examples.inputs, hidden, examples.right.shape[1], random)
    held_to = Network(*map(np.zeros_like, start))
    if direct is not None:
        start, held_to = start._replace(direct=direct), held_to._replace(direct=direct)
    return fit(examples, start, held_to, schedule, random)
