"""Points that need no tracking: I, YOU, WE and their possessives."""

from collections.abc import Iterator, Mapping, Sequence

from signloci.document import Kind, Link, Sign


def links(signs: Sequence[Sign], meant: Mapping[int, str]) -> Iterator[tuple[int, Link, float]]:
    """The place, link and confidence of each. `meant` says whom each I and YOU means."""
    others = len({sign.signer for sign in signs}) - 1
    last: dict[tuple[str, int], int] = {}
    for place, sign in enumerate(signs):
        person = sign.reading.person
        if person not in (1, 2) or sign.reading.kind is not Kind.POINT:
            continue
        relation, whom = (
            ("first_person", "signer") if person == 1 else ("second_person", "addressee")
        )
        confidence = 1.0
        if place not in meant:  # WE, or YOU in the plural: one chain for each signer
            who, whom = (sign.signer, person), f"{whom} and others"
        else:
            who = meant[place], 0
            if person == 2 and others > 1:
                whom, confidence = f"{whom}, taken to be whoever signed last", round(1 / others, 3)
        reason = f"the gloss marks a point at the {whom}"
        yield place, Link(last.get(who), ((relation, 1.0),), reason), confidence
        last[who] = place
