"""Whom I and YOU mean, and what a chain is called. Both resolvers use these."""

from collections import Counter
from collections.abc import Mapping, Sequence

from signloci.document import Document, Kind, Sign

UNNAMED_SIGNER = "signer"
UNNAMED_ADDRESSEE = "addressee"

_NAMES_BY_KIND = {
    Kind.NAME: 5,
    Kind.FINGERSPELLING: 5,
    Kind.LEXICAL: 3,
    Kind.NUMBER: 1,
    Kind.BUOY: 1,
    Kind.DEPICTING: 1,
}
_NAMES_BY_TAG = {"PROPN": 5, "NOUN": 4, "": 3}


def is_participant(sign: Sign) -> bool:
    """A point at the signer or the addressee alone: I, YOU, MY or YOUR, but not WE."""
    reading = sign.reading
    return reading.kind is Kind.POINT and reading.person in (1, 2) and reading.number != "plural"


def is_verb(sign: Sign) -> bool:
    """By its tag or by a mark in its gloss. A tag from a person outweighs the mark."""
    return sign.upos == "VERB" or ("verb" in sign.reading.marks and "upos" not in sign.human)


def participants(document: Document) -> dict[int, str]:
    """The signer whom each I and YOU means, by its place in `document.signs`.

    YOU means the other signer. Among three or more it is the one who signed last.
    """
    signs = document.signs
    everyone = list(dict.fromkeys([*(sign.signer for sign in signs), *document.signers]))
    others = [signer for signer in everyone[1:] if signer]
    current = (everyone[0] if everyone else "") or UNNAMED_SIGNER
    previous = others[0] if others else UNNAMED_ADDRESSEE
    meant = {}
    for place, sign in enumerate(signs):
        if (signer := sign.signer or UNNAMED_SIGNER) != current:
            previous, current = current, signer
        if sign.reading.person and is_participant(sign):
            meant[place] = current if sign.reading.person == 1 else previous
    return meant


def naming_rank(sign: Sign) -> int:
    """How well a sign names a thing: names, then nouns, then the rest. Zero is not at all."""
    if sign.reading.kind is not Kind.LEXICAL:
        return _NAMES_BY_KIND.get(sign.reading.kind, 0)
    return 1 if is_verb(sign) else _NAMES_BY_TAG.get(sign.upos, 2)


def referent_of(
    chain: Sequence[int],
    signs: Sequence[Sign],
    meant: Mapping[int, str],
    naming: Mapping[int, float],
) -> str:
    """The gloss of the sign in a chain that names it best, or else the signer that it means.

    A resolver's own `naming` scores come before `naming_rank`. Of equals, the first is taken.
    """
    namers = [
        (naming.get(place, 0.0), rank, -place)
        for place in chain
        if place not in meant and (rank := naming_rank(signs[place]))
    ]
    if namers:
        return signs[-max(namers)[2]].gloss
    people = [meant[place] for place in chain if place in meant]
    return Counter(people).most_common(1)[0][0] if people else ""
