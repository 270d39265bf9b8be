"""Entities and their mentions, as the view has them.

A sign's `chain` makes that one sign a mention. A verb's `arguments` make it a mention of each end.
A mention of several signs has brackets in the label `mentions` of its first and last sign:

    gloss     MY      OLD   SISTER
    chain     c1            c2
    mentions  (c2           c2*)

The star marks the end whose `chain` stands for the whole mention, if one does. Here SISTER is not
a mention by itself, and changing its chain moves MY OLD SISTER.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from msgspec import Struct

from signloci.document.fields import ends_of
from signloci.document.transcript import Document, Kind, Sign

_BRACKET = re.compile(r"(\(?)([^\s()*]+)(\*?)(\)?)")


class Mention(NamedTuple):
    first: int  # places in Document.signs
    last: int
    entity: str
    role: Literal["", "from", "to"] = ""  # of a verb's argument


class Entity(Struct, eq=False):
    """One thing that is referred to."""

    id: str
    name: str
    mentions: list[Mention]
    signer: str = ""  # if it is one of the people signing


def entities_of(document: Document) -> list[Entity]:
    """In order of first mention."""
    signs = document.signs
    found: dict[str, Entity] = {}
    for mention in mentions_of(signs):
        found.setdefault(mention.entity, Entity(mention.entity, "", [])).mentions.append(mention)
    for sign in sorted(signs, key=_is_named_apart):
        if sign.referent and (entity := found.get(sign.chain)) and not entity.name:
            entity.name = sign.referent
            entity.signer = sign.referent if sign.referent in document.signers else ""
    return list(found.values())


def _is_named_apart(sign: Sign) -> bool:
    """A person has said what a point refers to, and not whether it is in the right chain."""
    return "referent" in sign.human and "chain" not in sign.human and sign.kind is Kind.POINT


def mentions_of(signs: Sequence[Sign]) -> list[Mention]:
    """In order of their first signs."""
    found: list[Mention] = []
    carriers = set()
    for mention, carrier in _bracketed(signs):
        carriers.add(carrier)
        found += [mention] if mention.entity else []
    for place, sign in enumerate(signs):
        if sign.chain and place not in carriers:
            found.append(Mention(place, place, sign.chain))
        if sign.more:
            source, goal = ends_of(sign.label("arguments"))
            found += [Mention(place, place, source, "from")] if source else []
            found += [Mention(place, place, goal, "to")] if goal else []
    return sorted(found, key=lambda mention: mention.first)


def bracket(entity: str, *, opens: bool, closes: bool, star: bool = False) -> str:
    return "(" * opens + quote(entity, safe="") + "*" * star + ")" * closes


def _bracketed(signs: Sequence[Sign]) -> Iterator[tuple[Mention, int | None]]:
    """Each mention with the place of its star. A bracket whose partner is gone marks nothing."""
    opened: dict[str, list[tuple[int, int | None]]] = {}
    for place, sign in enumerate(signs):
        for opens, id, star, closes in (
            _BRACKET.findall(sign.label("mentions")) if sign.more else ()
        ):
            if opens:
                opened.setdefault(id, []).append((place, place if star else None))
            if closes and opened.get(id):
                first, carrier = opened[id].pop()
                carrier = place if star else carrier
                entity = unquote(id) if carrier is None else signs[carrier].chain
                yield Mention(first, place, entity), carrier
