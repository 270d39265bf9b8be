"""The pass through a document that weighs each point's options and keeps memory up to date."""

from collections.abc import Iterator, Mapping
from math import exp

from msgspec import Struct

from signloci.coref.loci import corrections
from signloci.coref.loci.discourse import Discourse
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


class Judgement(Struct, gc=False):
    """What the tracker makes of one point."""

    point: Point
    options: list[Option]
    ranked: list[Belief]  # the chosen one first
    entity: Entity  # which is new and has no key if the chosen option has none
    told: bool  # by a person


def weigh(features: Features, weights: Weights, total: float = 0.0) -> float:
    for name, value in features.items():
        total += weights[name] * value
    return total


class Tracker:
    """`letters` gives, by place, the locus letters of nouns."""

    def __init__(self, discourse: Discourse, weights: Weights, letters: Mapping[int, str]) -> None:
        self.discourse, self.weights, self._letters = discourse, weights, letters
        self._memory = Memory()
        self._naming: dict[int, Features] = {-1: {}}
        self._naming_score: dict[int, float] = {-1: 0.0}

    def run(self, told: Mapping[int, corrections.Told]) -> Iterator[Judgement]:
        """Judge the points in order. Memory is as of each point while its judgement is out."""
        discourse, memory = self.discourse, self._memory
        for place, key in enumerate(discourse.key):
            if key:
                entity = memory.hear(
                    key, discourse.signs[place].signer, place, place in discourse.nouns
                )
                if place in self._letters:
                    memory.mark(entity, self._letters[place], place)
            elif place in discourse.points:
                point = Point(discourse, memory, place)
                options = point.options()
                if place in told:
                    options = told[place].narrow(options, memory)
                ranked = self._rank(options)
                chosen = ranked[0].option.entity or Entity("")
                judgement = Judgement(point, options, ranked, chosen, place in told)
                yield judgement
                if place not in told or told[place].key:
                    self._remember(judgement)

    def features(self, option: Option) -> Features:
        return option.features | self._naming[option.sign]

    def _rank(self, options: list[Option]) -> list[Belief]:
        weights, known = self.weights, self._naming_score
        for place in [option.sign for option in options if option.sign not in known]:
            # A sign's own features are the same for every point, so they are weighed once.
            self._naming[place] = naming(self.discourse, place)
            known[place] = weigh(self._naming[place], weights)
        scores = [weigh(option.features, weights, known[option.sign]) for option in options]
        top = max(scores)
        odds = [exp(score - top) for score in scores]
        total = sum(odds)
        beliefs: dict[Entity | None, Belief] = {}
        for option, share in zip(options, odds, strict=True):
            if (belief := beliefs.get(option.entity)) is None:
                beliefs[option.entity] = Belief(share / total, option, share)
                continue
            belief.probability += share / total
            if share > belief.best:
                belief.option, belief.best = option, share
        likely = [belief for belief in beliefs.values() if belief.probability >= NEGLIGIBLE]
        return sorted(likely or beliefs.values(), key=_standing, reverse=True)

    def _remember(self, judgement: Judgement) -> None:
        point, chosen = judgement.point, judgement.entity
        belief = {chosen: judgement.ranked[0].probability}
        for each in judgement.ranked:
            if entity := each.option.entity:
                belief[entity] = each.probability
                if entity.named < 0:
                    entity.named = each.option.sign
        self._memory.see(point.sign, point.place, point.aim, belief)
        if judgement.told:
            chosen.grounded = point.place


def _standing(belief: Belief) -> float:
    return belief.probability * (BENEFIT_OF_DOUBT if belief.option.sign >= 0 else 1)
