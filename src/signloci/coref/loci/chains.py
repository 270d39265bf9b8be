"""From judgements to links: which signs make up each chain, and which of them names it."""

from bisect import bisect_right

from signloci.coref.loci.discourse import Discourse, chain_key, is_name
from signloci.coref.loci.memory import Entity
from signloci.coref.loci.tracker import Judgement
from signloci.document import Link

EPISODE = 60
"""A common noun that comes up again after more signs than this names something new."""

_AGAIN = Link(relations=(("named_again", 1.0),), reason="it names the same thing again")
_POINTED_AT = Link(reason="a point refers to it")


class Chains:
    def __init__(self, discourse: Discourse) -> None:
        self.discourse = discourse
        self.links: dict[int, Link] = {}
        self.naming: dict[int, float] = {}
        self._last: dict[Entity, int] = {}  # the latest sign in each entity's chain
        self._theirs = {chain_key(chain): place for place, chain in discourse.fixed.items()}

    def antecedent(self, judgement: Judgement) -> int | None:
        """Put the sign that names a point's referent in its chain, and say what the point joins."""
        entity, option = judgement.entity, judgement.ranked[0].option
        place, named = judgement.point.place, option.sign
        last = self._last.get(entity, self._theirs.get(entity.key))
        self._last[entity] = max(place, named)
        if named < 0:
            return last
        if named not in self.links:
            self._add_mention(named, last if self._goes_on(entity, last, named) else None)
        self.naming[named] = self.naming.get(named, 0.0) + judgement.ranked[0].probability
        return named

    def _goes_on(self, entity: Entity, last: int | None, named: int) -> bool:
        """Whether a sign names the thing that its gloss named before, and not another such."""
        if last is None:
            return False
        return named - last <= EPISODE or entity.key in self._theirs or self._is_unique(named)

    def _is_unique(self, place: int) -> bool:
        sign = self.discourse.signs[place]
        if self.discourse.meaning(place).noun_class == "named_place":
            return True
        return is_name(sign) and "anonymous" not in sign.reading.marks

    def _add_mention(self, place: int, antecedent: int | None) -> None:
        like = _POINTED_AT if antecedent is None else _AGAIN
        self.links[place] = Link(antecedent, like.relations, like.reason)

    def add_repeats(self) -> None:
        """Add the signs that name a chain's referent again, with no point of their own."""
        discourse = self.discourse
        for places in discourse.named_at.values():
            linked = [place for place in places if place in self.links or place in discourse.fixed]
            if not linked or len(linked) == len(places):
                continue
            for place in places:
                if place not in self.links and place not in discourse.fixed:
                    self._add_repeat(place, linked)

    def _add_repeat(self, place: int, linked: list[int]) -> None:
        after = bisect_right(linked, place)
        nearest = min(linked[max(after - 1, 0) : after + 1], key=lambda other: abs(other - place))
        if self._is_unique(place) or abs(nearest - place) <= REPEAT:
            self._add_mention(place, nearest)


REPEAT = 3
