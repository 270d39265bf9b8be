"""The resolvers that are compared, and how the locus tracker is trained for a fair comparison."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from msgspec.structs import replace

from signloci import coref
from signloci.coref import constraints
from signloci.coref.loci import Model, model, persons, resolve_with, training
from signloci.coref.loci.discourse import is_tracked
from signloci.coref.loci.lessons import Lesson
from signloci.coref.referents import participants
from signloci.coref.resolution import Resolution
from signloci.document import Document, Kind, Link
from signloci.experiments.dgs_coref import unlabelled

Resolver = Callable[[Document], None]

LEAN = {"noun_just_before": 1.5, "noun_just_after": -0.5, "signs_after": -1.0}
"""Added to the fitted weights. DGS-Coref nearly always joins a point to the noun before it, and
seldom to one after. Fitting alone follows the larger dgs-points; this gives up some of its
referents for DGS-Coref's chains."""

_RULE_REACH = 8


def simple_rule(document: Document) -> None:
    """The sign just before, if it is no verb, gesture or point; else a point within eight signs."""
    signs = document.signs
    links = {place: link for place, link, _ in persons.links(signs, participants(document))}
    start, last_point = 0, None
    for utterance in document.utterances:
        for place, sign in enumerate(utterance.signs, start):
            if not is_tracked(sign) or sign.reading.function:  # $INDEX alone
                continue
            before = signs[place - 1].reading
            barred = before.kind in (Kind.GESTURE, Kind.POINT) or "verb" in before.marks
            if place > start and not barred:
                links[place] = Link(place - 1)
            elif last_point is not None and place - last_point <= _RULE_REACH:
                links[place] = Link(last_point)
            last_point = place
        start += len(utterance.signs)
    constraints.apply(document, Resolution(links=links))


def resolved(document: Document, resolver: Resolver) -> Document:
    """A copy that the resolver has labelled without seeing the answers."""
    copy = unlabelled(document)
    resolver(copy)
    return copy


def tracker(weights: Model) -> Resolver:
    return lambda document: constraints.apply(document, resolve_with(document, weights))


paper: Resolver = partial(coref.resolve, resolver="paper")


class Training:
    """The recipe for the shipped weights, on any lessons."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._lessons = lessons
        self._observed = training.rehearse(lessons, model.prior())

    def weights(self, without: Collection[str] = (), lean: bool = True) -> Model:
        """Not yet calibrated. The sources of evidence in `without` get no weight."""
        fitted = training.fit(self._observed, model.prior(), without)
        if not lean or "word order" in without:
            return fitted
        leaned = {name: round(fitted.referent[name] + more, 2) for name, more in LEAN.items()}
        return replace(fitted, referent=fitted.referent | leaned)

    def model(self) -> Model:
        return training.calibrate(self.weights(), self._lessons)


def leaving_one_out(lessons: Sequence[Lesson]) -> list[Training]:
    """For each document, the training on all the others."""
    return [Training([*lessons[:n], *lessons[n + 1 :]]) for n in range(len(lessons))]
