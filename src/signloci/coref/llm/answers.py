"""One window's answer, checked. Whatever does not hold up is left out."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from signloci.coref.llm.prompt import FUNCTIONS, NAME_CHARACTERS, NO_ENTITY, REASON_CHARACTERS
from signloci.coref.llm.windows import Window
from signloci.coref.referents import UNNAMED_ADDRESSEE, UNNAMED_SIGNER, naming_rank
from signloci.document import Sign
from signloci.llm.chat import Json, valid
from signloci.llm.text import Signers, one_line


class Entity(Struct, eq=False):
    name: str  # in the model's words
    named_by: list[int] = []  # places, the best first
    signer: str = ""  # if it is one of those who are conversing


class Verdict(NamedTuple):
    """What the model says of a point."""

    entity: Entity | None
    function: str
    reason: str
    sure: bool


class _GivenEntity(Struct):
    name: str
    named_by: list[int]


class _GivenPoint(Struct):
    id: int
    entity: str
    function: str
    reason: str = ""
    sure: bool = False


def read(
    given: Json, window: Window, citable: Mapping[int, Sign], signers: Signers
) -> dict[int, Verdict]:
    """By place. `citable` has the signs that the model was shown."""
    entities = _entities(given.get("entities"), citable) | _conversing(signers)
    verdicts, contradicted, asked = dict[int, Verdict](), set(), set(window.asked)
    for point in valid(given.get("points"), _GivenPoint):
        place, name, function = point.id - 1, _key(point.entity), _key(point.function)
        if place not in asked or function not in FUNCTIONS:
            continue
        if name in entities or name == NO_ENTITY:
            entity = None if name == NO_ENTITY else entities[name]
            verdict = Verdict(
                entity, function, one_line(point.reason, REASON_CHARACTERS), point.sure
            )
            if verdicts.setdefault(place, verdict).entity is not entity:
                contradicted.add(place)
    return {place: each for place, each in verdicts.items() if place not in contradicted}


def _entities(given: object, citable: Mapping[int, Sign]) -> dict[str, Entity]:
    """Less those that cite only signs which the model was not shown."""
    entities: dict[str, Entity] = {}
    for each in valid(given, _GivenEntity):
        shown = [number - 1 for number in each.named_by if number - 1 in citable]
        if (name := _key(each.name)) and (shown or not each.named_by):
            entity = entities.setdefault(name, Entity(one_line(each.name, NAME_CHARACTERS)))
            namers = (place for place in shown if naming_rank(citable[place]))
            entity.named_by = list(dict.fromkeys([*entity.named_by, *namers]))
    return entities


def _conversing(signers: Signers) -> dict[str, Entity]:
    """Somebody who signs alone still has an addressee."""
    named = {letter: signer or UNNAMED_SIGNER for signer, letter in signers.letters.items()}
    return {
        _key(f"signer {letter}"): Entity("a signer", signer=signer)
        for letter, signer in ({"B": UNNAMED_ADDRESSEE} | named).items()
    }


def _key(name: str) -> str:
    return one_line(name).casefold()
