"""The pass through a document that weighs each point's options and keeps memory up to date."""

from collections.abc import Iterator, Mapping
from math import exp
from operator import mul

from msgspec import Struct

from signloci.coref.loci.discourse import Discourse, chain_key, is_noun
from signloci.coref.loci.evidence import Features, Option, Point, naming
from signloci.coref.loci.memory import Entity, Memory

Weights = Mapping[str, float]

NEGLIGIBLE = 0.03
"""Beliefs below this leave no trace in memory, and are not offered as runners-up."""
BENEFIT_OF_DOUBT = 2.0
"""A point gets no referent only if that is so many times as likely as its best one."""


class Belief(Struct, gc=False):
    """How likely an entity is, over all the options that lead to it, and the best of them."""

    probability: float
    option: Option
    best: float


class Judgement(Struct):
    """What the tracker makes of one point."""

    point: Point
    options: list[Option]
    probabilities: list[float]
    ranked: list[Belief]  # the chosen one first
    entity: Entity  # which is new and has no key if the chosen option has none


def weigh(features: Features, weights: Weights) -> float:
    total: float = sum(map(mul, map(weights.__getitem__, features), features.values()))
    return total


def softmax(scores: list[float]) -> list[float]:
    top = max(scores)
    shares = [exp(score - top) for score in scores]
    total = sum(shares)
    return [share / total for share in shares]


class Tracker:
    def __init__(self, discourse: Discourse, weights: Weights) -> None:
        self.discourse, self.weights = discourse, weights
        self.memory = Memory()
        self._naming: dict[int, tuple[Features, float]] = {-1: ({}, 0.0)}

    def run(self) -> Iterator[Judgement]:
        """Judge the points in order. Memory is as of each point when its judgement is given."""
        discourse, memory = self.discourse, self.memory
        for place, key in enumerate(discourse.key):
            if key:
                sign = discourse.signs[place]
                noun = is_noun(sign)
                entity = memory.hear(key, place, noun)
                if noun and sign.reading.locus:
                    memory.mark(entity, sign.reading.locus)
            elif place in discourse.points:
                point = Point(discourse, memory, place)
                if place not in discourse.fixed:
                    judgement = self._judge(point)
                    yield judgement
                    self._remember(judgement)
                elif chain := discourse.fixed[place]:
                    entity = memory.entity(chain_key(chain))
                    self._see(point, entity, {entity: 1.0})

    def features(self, option: Option) -> Features:
        return option.features | self.naming(option.sign)[0]

    def naming(self, place: int) -> tuple[Features, float]:
        """A sign's own features and their score, which are the same for every point."""
        if place not in self._naming:
            features = naming(self.discourse, place)
            self._naming[place] = features, weigh(features, self.weights)
        return self._naming[place]

    def _judge(self, point: Point) -> Judgement:
        options = point.options()
        probabilities = softmax(
            [weigh(each.features, self.weights) + self.naming(each.sign)[1] for each in options]
        )
        ranked = _rank(options, probabilities)
        entity = ranked[0].option.entity or Entity("")
        return Judgement(point, options, probabilities, ranked, entity)

    def _remember(self, judgement: Judgement) -> None:
        belief = {}
        for each in judgement.ranked:
            entity = each.option.entity
            if entity and entity.named < 0:
                entity.named = each.option.sign
            if entity or each is judgement.ranked[0]:
                belief[entity or judgement.entity] = each.probability
        self._see(judgement.point, judgement.entity, belief)

    def _see(self, point: Point, chosen: Entity, belief: dict[Entity, float]) -> None:
        self.memory.see(point.sign, point.place, point.aim, belief)
        chosen.pointed = point.place
        if point.sign.reading.locus:
            self.memory.mark(chosen, point.sign.reading.locus)


def _rank(options: list[Option], probabilities: list[float]) -> list[Belief]:
    beliefs: dict[Entity | None, Belief] = {}
    for option, probability in zip(options, probabilities, strict=True):
        if (belief := beliefs.get(option.entity)) is None:
            beliefs[option.entity] = Belief(probability, option, probability)
            continue
        belief.probability += probability
        if probability > belief.best:
            belief.option, belief.best = option, probability
    ranked = sorted(beliefs.values(), key=_standing, reverse=True)
    return [ranked[0], *(each for each in ranked[1:] if each.probability >= NEGLIGIBLE)]


def _standing(belief: Belief) -> float:
    return belief.probability * (BENEFIT_OF_DOUBT if belief.option.sign >= 0 else 1)
