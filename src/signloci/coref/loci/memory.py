"""The entities of a discourse so far: how salient each is, and where its loci are."""

from math import exp

from msgspec import Struct

from signloci.coref.loci.space import Locus
from signloci.document import XY, Sign

NAMED_KEPT = 8
POINTED_KEPT = 6
"""How many of the latest entities a point may go back to, for each way of being mentioned."""
NAMING_SPAN = 40
"""The signs after which a naming counts for 1/e."""
LIKELY = 0.2
"""The probability from which a point counts as having been at an entity."""


class Entity(Struct, eq=False, gc=False):
    """Something that is talked about. Places are in `Document.signs`, and -1 means never."""

    key: str  # of the signs that name it; empty if none does
    named: int = -1  # last, or next if a point has come before its first naming
    pointed: int = -1
    # Its last mention that is no guess of the tracker's. If guesses kept an entity fresh, one
    # mistake would feed on itself and capture every later point.
    grounded: int = -1
    signer: str = ""  # who mentioned it last
    namings: float = 0.0
    loci: dict[str, Locus] = {}  # by signer
    letter: str = ""  # its locus, where glosses mark one
    number: str = ""

    def namings_at(self, place: int) -> float:
        return self.namings * exp(-abs(place - self.named) / NAMING_SPAN)


class Memory:
    """Its lists are short and bounded, which keeps the tracker's time linear."""

    def __init__(self) -> None:
        self._entities: dict[str, Entity] = {}
        # Dictionaries serve as ordered sets, the latest last.
        self._named: dict[Entity, None] = {}
        self._pointed: dict[Entity, None] = {}
        self._by_letter: dict[str, Entity] = {}
        self.last_belief: dict[Entity, float] = {}  # about the previous point

    def entity(self, key: str) -> Entity:
        return self._entities.get(key) or self._entities.setdefault(key, Entity(key))

    def in_mind(self, letter: str) -> dict[Entity, None]:
        """The entities that a point, with this locus letter if any, may go back to."""
        marked = {self._by_letter[letter]: None} if letter in self._by_letter else {}
        return self._named | self._pointed | marked

    def loci_in_use(self, signer: str, place: int) -> int:
        loci = (entity.loci[signer] for entity in self._pointed if signer in entity.loci)
        return sum(locus.strength_at(place) > LIKELY for locus in loci)

    def hear(self, key: str, signer: str, place: int, noun: bool) -> Entity:
        """A sign has named an entity."""
        entity = self.entity(key)
        entity.namings = entity.namings_at(place) + 1
        entity.named, entity.grounded, entity.signer = place, place, signer
        if entity in self._pointed:
            _refresh(self._pointed, entity, POINTED_KEPT)
        if noun:
            _refresh(self._named, entity, NAMED_KEPT)
        return entity

    def mark(self, entity: Entity, letter: str, place: int) -> None:
        """A gloss has put an entity at a locus, which it takes from any other."""
        if (former := self._by_letter.get(letter)) and former.letter == letter:
            former.letter = ""
        self._by_letter[letter], entity.letter, entity.grounded = entity, letter, place

    def see(self, point: Sign, place: int, aim: XY | None, belief: dict[Entity, float]) -> None:
        """A point was at each of these entities with some probability, and likeliest the first."""
        self.last_belief = belief
        chosen = next(iter(belief))
        if aim:
            self._move_loci(chosen, point.signer, place, aim)
        for entity, probability in reversed(belief.items()):
            if probability >= LIKELY or entity is chosen:
                _refresh(self._pointed, entity, POINTED_KEPT)
                if entity.grounded < 0:
                    entity.grounded, entity.signer = place, point.signer
        chosen.pointed, chosen.signer = place, point.signer
        chosen.number = point.reading.number or chosen.number
        if point.reading.locus:
            self.mark(chosen, point.reading.locus, place)

    def _move_loci(self, chosen: Entity, signer: str, place: int, aim: XY) -> None:
        probability = self.last_belief[chosen]
        for entity in self._pointed:
            if entity is not chosen and signer in entity.loci:
                entity.loci[signer].give_way(aim, probability)
        locus = chosen.loci.setdefault(signer, Locus(signer, aim, 0.0, place))
        locus.reuse(aim, place, probability)


def _refresh(latest: dict[Entity, None], entity: Entity, kept: int) -> None:
    latest.pop(entity, None)
    latest[entity] = None
    if len(latest) > kept:
        del latest[next(iter(latest))]
