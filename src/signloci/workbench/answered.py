"""Which points count as answered when a file is added."""

from signloci.document import Document, Kind


def answered_in_file(document: Document) -> list[str]:
    """The ids of the points whose chain or referent a person gave.

    One kind is left out: a point that was only highlighted in the answer to another. An answer
    vouches for its own point's function, and a link between points for no referent.
    """
    checked = [sign for sign in document.signs if sign.human]
    placed = [sign for sign in checked if "chain" in sign.human]
    grounded = {s.chain for s in placed if s.kind is not Kind.POINT or "referent" in s.human}
    linked_only = {sign.chain for sign in placed if "function" in sign.human} - grounded - {""}
    return [
        sign.id
        for sign in checked
        if sign.kind is Kind.POINT
        and not sign.human.isdisjoint(("chain", "referent"))
        and not (sign.chain in linked_only and sign.human.isdisjoint(("function", "referent")))
    ]
