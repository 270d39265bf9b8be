"""From judgements to links: which signs make up each chain, and which of them names it."""

from signloci.coref.loci.corrections import nearest
from signloci.coref.loci.discourse import PEOPLE, Discourse, chain_key, is_name
from signloci.coref.loci.memory import Entity
from signloci.coref.loci.tracker import Judgement
from signloci.document import Kind, Link

EPISODE = 60
"""A common noun that gets a point again after more signs than this names something new."""
ECHO = 3
"""Without a point of its own, a noun for a thing joins a chain only so few signs from it."""

_REASONS = {
    "pointed_at": "a point refers to it",
    "named_again": "it names the same thing again",
    "apposition": "it describes the name beside it",
    "argument": "a directional verb goes from or to its locus",
    "name": "it is a name that comes up again",
}


class Chains:
    def __init__(self, discourse: Discourse) -> None:
        self.discourse = discourse
        self.links: dict[int, Link] = {}
        self._last: dict[Entity, tuple[int, int]] = {}  # its latest point, and that point's noun
        self._theirs = {chain_key(chain): place for place, chain in discourse.fixed.items()}

    def antecedent(self, judgement: Judgement) -> int | None:
        """Put the sign that names a point's referent in its chain, and say what the point joins."""
        entity, option = judgement.entity, judgement.ranked[0].option
        place, named = judgement.point.place, option.sign
        last, last_named = self._last.get(entity, (self._theirs.get(entity.key), -1))
        goes_on = last is not None and named >= 0 and self._goes_on(entity, last, named)
        if goes_on and not option.nearby and last_named >= 0 and named - last_named <= EPISODE:
            named = last_named
        self._last[entity] = place, named
        if named < 0:
            return last
        if goes_on:
            self._add(named, last, "named_again")
        else:
            self._add(named, None, "pointed_at")
        return named

    def complete(self, arguments: set[int]) -> None:
        """Add the mentions that have no point of their own."""
        discourse = self.discourse
        for places in discourse.named_at.values():
            linked = [place for place in places if place in self.links or place in discourse.fixed]
            if not linked and len(places) > 1 and all(map(self._is_unique, places)):
                self._add(places[0], None, "name")
                linked = places[:1]
            for place in places if linked else ():
                other = nearest(linked, place)
                if other != place and self._is_repeat(place, other):
                    self._add(place, other, "named_again")
        for place in arguments & discourse.nouns:
            self._add(place, None, "argument")
        for place in [place for place in self.links if self._has_title(place)]:
            self._add(place - 1, place, "apposition")

    def naming(self) -> dict[int, float]:
        """Of several spellings of a name, the fullest names its chain best."""
        readings = ((place, self.discourse.signs[place].reading) for place in self.links)
        return {
            place: len("".join(reading.words))
            for place, reading in readings
            if reading.kind is Kind.FINGERSPELLING
        }

    def _add(self, place: int, antecedent: int | None, why: str) -> None:
        if place not in self.links and place not in self.discourse.fixed:
            self.links[place] = Link(antecedent, ((why, 1.0),), _REASONS[why])

    def _goes_on(self, entity: Entity, last: int, named: int) -> bool:
        """Whether a sign names the thing that its gloss named before, and not another such."""
        return named - last <= EPISODE or entity.key in self._theirs or self._is_unique(named)

    def _is_repeat(self, place: int, linked: int) -> bool:
        away = abs(linked - place)
        if away <= ECHO or self._is_unique(place):
            return True
        noun = place in self.discourse.nouns
        return noun and away <= EPISODE and self.discourse.meaning(place).sort == "person"

    def _is_unique(self, place: int) -> bool:
        """Whether a sign is a name that stands for the same thing throughout a transcript."""
        sign = self.discourse.signs[place]
        if sign.upos != "PROPN" and sign.reading.kind is not Kind.NAME:
            return sign.reading.kind is Kind.FINGERSPELLING and place in self.discourse.nouns
        return (
            "anonymous" not in sign.reading.marks
            and self.discourse.meaning(place).sort != "abstract"
        )

    def _has_title(self, place: int) -> bool:
        """Whether a sign is a name after a noun for people, as in TEACHER O-L-E."""
        discourse = self.discourse
        if place - 1 not in discourse.nouns or place not in discourse.nouns:
            return False
        return (
            discourse.together(place - 1, place)
            and is_name(discourse.signs[place])
            and not is_name(discourse.signs[place - 1])
            and not discourse.meaning(place).sort
            and discourse.meaning(place - 1).sort in PEOPLE
        )
