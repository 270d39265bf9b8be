"""Points that need no tracking: at the signer, at the addressee, or at the task screen."""

from collections.abc import Iterator

from signloci.coref.loci.discourse import Discourse
from signloci.coref.referents import participants
from signloci.document import Kind, Link


def links(discourse: Discourse) -> Iterator[tuple[int, Link, float]]:
    """The place, link and confidence of each I, YOU, WE and their possessives."""
    meant = participants(discourse.document)
    signers = {sign.signer for sign in discourse.signs}
    last: dict[tuple[str, int], int] = {}
    for place, sign in enumerate(discourse.signs):
        person = sign.reading.person
        if sign.reading.kind is not Kind.POINT or person not in (1, 2):
            continue
        confidence = 1.0
        if place not in meant:  # WE, or YOU in the plural
            who = sign.signer, person
            whom = "the signer and others" if person == 1 else "the addressee and others"
        else:
            who = meant[place], 0
            whom = "the signer" if person == 1 else "the addressee"
            if person == 2 and len(signers) > 2:
                whom += ", taken to be whoever signed last"
                confidence = 1 / (len(signers) - 1)
        relation = "first_person" if person == 1 else "second_person"
        link = Link(last.get(who), ((relation, 1.0),), f"the gloss marks a point at {whom}")
        yield place, link, confidence
        last[who] = place
