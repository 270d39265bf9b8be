"""One document as every part of the report refers to it: places, anchors, badges and reasons."""

from collections.abc import Iterator

from signloci.document import Document, Kind, Sign
from signloci.report.markup import Content, Html, tag

COLOURS = 8
"""Chains take the colours k0 to k7 of report.css in turn. A colour never stands without an id."""

UNFOLDED = 2
"""A link with more relations than this lists them only on request."""


class Sheet:
    def __init__(self, document: Document, number: int) -> None:
        self.document = document
        self.signs = document.signs
        self.anchor = f"d{number}"
        self.chains: dict[str, list[int]] = {}
        for place, sign in enumerate(self.signs):
            if sign.chain:
                self.chains.setdefault(sign.chain, []).append(place)
        self.points = [place for place, sign in enumerate(self.signs) if sign.kind is Kind.POINT]
        self.referents = {chain.id: chain.referent for chain in document.chains}
        self._numbers = {chain: number for number, chain in enumerate(self.chains)}

    def has(self, place: int | None) -> bool:
        """A stored link may lead to a sign that has since been cut from the document."""
        return place is not None and 0 <= place < len(self.signs)

    def sign_anchor(self, place: int) -> str:
        """The sign in the transcript."""
        return f"{self.anchor}s{place}"

    def reason_anchor(self, place: int) -> str:
        """The sign among the chains."""
        return f"{self.anchor}r{place}"

    def key(self, chain: str) -> str | None:
        """What marks everything of one chain on the page, whatever its id holds."""
        return f"{self.anchor}c{self._numbers[chain]}" if chain in self._numbers else None

    def colour(self, chain: str) -> str:
        return f"k{self._numbers[chain] % COLOURS}" if chain in self._numbers else "none"

    def badge(self, chain: str) -> Html:
        return tag(f"span.badge.{self.colour(chain)}", chain or "no chain")

    def named(self, chain: str) -> Content:
        name = tag("bdi.referent", self.referents[chain] or "unnamed") if chain else None
        return self.badge(chain), " ", name

    def where(self, place: int) -> str:
        sign = self.signs[place]
        return f"{sign.signer} {clock(sign.start_ms) or f'sign {place + 1}'}".strip()

    def cite(self, place: int) -> Html:
        """A link to a sign in the transcript."""
        gloss, where = tag("bdi.gloss", self.signs[place].gloss), tag("small", self.where(place))
        return tag("a.cite", gloss, " ", where, href=f"#{self.sign_anchor(place)}")

    def why(self, place: int) -> Iterator[Content]:
        """Who put a sign in its chain, and on what evidence."""
        sign = self.signs[place]
        if "chain" in sign.human:
            yield tag("p.person", "Placed by a person." if sign.chain else "Left out by a person.")
        if not (link := sign.link):
            return
        if link.antecedent is not None and self.has(link.antecedent):
            yield tag("p", "Linked to ", self.cite(link.antecedent))
        if link.reason:
            yield tag("p.reason", link.reason[0].upper(), link.reason[1:])
        if link.relations:
            weighed = (tag("li", name, " ", tag("b", f"{w:+.2f}")) for name, w in link.relations)
            listed, number = tag("ul.relations", weighed), len(link.relations)
            folded = tag("details", tag("summary", f"{number} pieces of evidence"), listed)
            yield folded if number > UNFOLDED else listed
        for other in link.runners_up:
            if self.has(other.sign):
                aside = f" {other.confidence:.0%}" + (f", {other.reason}" if other.reason else "")
                yield tag("p.reason", "Or ", self.cite(other.sign), aside)


def clock(ms: int | None) -> str:
    return "" if ms is None else f"{max(ms, 0) // 60_000}:{max(ms, 0) % 60_000 // 100 / 10:04.1f}"


def is_index(sign: Sign) -> bool:
    """A point at somebody or something other than the signer and the addressee."""
    return sign.kind is Kind.POINT and sign.reading.person not in (1, 2)
