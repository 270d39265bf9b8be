"""The entities of a discourse so far: how salient each is, and where its loci are."""

from math import exp

from signloci.coref.loci.space import Locus
from signloci.document import XY, Sign

NAMED_KEPT = 8
POINTED_KEPT = 6
"""How many of the latest entities a point may go back to, for each way of being mentioned."""
NAMING_SPAN = 40
POINTING_SPAN = 150
"""The signs after which a mention counts for 1/e."""
LIKELY = 0.2
"""The probability from which a point counts as having been at an entity."""


class Entity:
    """Something that is talked about. Places are in `Document.signs`, and -1 means never."""

    __slots__ = (
        "key", "letter", "loci", "named", "namings", "number", "pointed", "pointings", "weighed",
    )  # fmt: skip

    def __init__(self, key: str) -> None:
        self.key = key  # of the signs that name it; empty if none does
        self.named = -1  # last, or first if only a point before that sign has been seen
        self.pointed = -1
        self.weighed = 0  # when `pointings` was last brought up to date
        self.namings = 0.0
        self.pointings = 0.0
        self.loci: dict[str, Locus] = {}  # by signer
        self.letter = ""  # its locus, where glosses mark one
        self.number = ""

    def namings_at(self, place: int) -> float:
        return self.namings * exp(min(self.named - place, 0) / NAMING_SPAN)

    def pointings_at(self, place: int) -> float:
        return self.pointings * exp((self.weighed - place) / POINTING_SPAN)


class Memory:
    """Its lists are short and bounded, which keeps the tracker's time linear."""

    def __init__(self) -> None:
        self._entities: dict[str, Entity] = {}
        # Dictionaries serve as ordered sets, the latest last.
        self._named: dict[Entity, None] = {}
        self._pointed: dict[Entity, None] = {}
        self.by_letter: dict[str, Entity] = {}
        self.last_point = -1
        self.last_belief: dict[Entity, float] = {}

    def entity(self, key: str) -> Entity:
        return self._entities.get(key) or self._entities.setdefault(key, Entity(key))

    def in_mind(self, letter: str) -> dict[Entity, None]:
        """The entities that a point, with this locus letter if any, may go back to."""
        marked = {self.by_letter[letter]: None} if letter in self.by_letter else {}
        return self._named | self._pointed | marked

    def loci_in_use(self, signer: str, place: int) -> int:
        loci = (entity.loci[signer] for entity in self._pointed if signer in entity.loci)
        return sum(locus.strength_at(place) > LIKELY for locus in loci)

    def hear(self, key: str, place: int, noun: bool) -> Entity:
        """A sign has named an entity."""
        entity = self.entity(key)
        entity.namings = entity.namings_at(place) + 1
        entity.named = place
        if entity in self._pointed:
            _refresh(self._pointed, entity, POINTED_KEPT)
        if noun:
            _refresh(self._named, entity, NAMED_KEPT)
        return entity

    def mark(self, entity: Entity, letter: str) -> None:
        """A gloss has put an entity at a locus, which it takes from any other."""
        if letter in self.by_letter and self.by_letter[letter].letter == letter:
            self.by_letter[letter].letter = ""
        self.by_letter[letter], entity.letter = entity, letter

    def see(self, point: Sign, place: int, aim: XY | None, belief: dict[Entity, float]) -> None:
        """A point was at each of these entities, with some probability."""
        self.last_point, self.last_belief = place, belief
        if aim:
            for entity in self._pointed:
                if point.signer in entity.loci:
                    others = sum(belief.values()) - belief.get(entity, 0.0)
                    entity.loci[point.signer].give_way(aim, others)
        for entity, probability in belief.items():
            entity.pointings, entity.weighed = entity.pointings_at(place) + probability, place
            if aim:
                unused = Locus(point.signer, aim, 0.0, place)
                entity.loci.setdefault(point.signer, unused).reuse(aim, place, probability)
            if probability >= LIKELY:
                entity.pointed = place
                entity.number = point.reading.number or entity.number
                _refresh(self._pointed, entity, POINTED_KEPT)


def _refresh(latest: dict[Entity, None], entity: Entity, kept: int) -> None:
    latest.pop(entity, None)
    latest[entity] = None
    if len(latest) > kept:
        del latest[next(iter(latest))]
