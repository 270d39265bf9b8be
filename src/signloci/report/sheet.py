"""One document as every part of the report refers to it: places, anchors, badges and reasons."""

import re
from collections.abc import Iterator
from itertools import count

from signloci.coref.loci.glossary import EVIDENCE
from signloci.document import Document, Kind, Sign
from signloci.report.frames import Frames
from signloci.report.markup import Content, Html, tag

COLOURS = 8
"""Chains take the colours k0 to k7 of report.css in turn, always beside a number."""

UNFOLDED = 2
"""A link with more relations than this lists them only on request."""

_PAPER_RELATIONS = {
    "P_IAndI": "one signer signs I twice",
    "P_YouAndYou": "one signer signs YOU twice",
    "P_IAndYou": "one signs I, and the other YOU",
    "P_TemporallyCloseIndex": "the points are close in time",
    "P_NounPhrase": "the point follows the noun",
    "P_SpatiallyCloseIndex": "the points are close in space",
}
"""The relations of Yin et al. 2021 that can make a link, by the paper's names."""

_NUMBERED = re.compile(r"c([1-9][0-9]{0,8})")


class Sheet:
    def __init__(self, document: Document, number: int, frames: Frames | None = None) -> None:
        self.document = document
        self.frames = frames
        self.signs = document.signs
        self.anchor = f"d{number}"
        self.chains: dict[str, list[int]] = {}
        for place, sign in enumerate(self.signs):
            if sign.chain:
                self.chains.setdefault(sign.chain, []).append(place)
        self.points = [place for place, sign in enumerate(self.signs) if sign.kind is Kind.POINT]
        self.referents = {chain.id: chain.referent for chain in document.chains}
        self._numbers = _numbers(list(self.chains))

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

    def number(self, chain: str) -> str:
        return str(self._numbers.get(chain, ""))

    def badge(self, chain: str) -> Html:
        return tag(f"span.badge.{self.colour(chain)}", self.number(chain) or "no chain")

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

    def picture(self, place: int) -> Html | None:
        """The video's frame in the middle of a sign, if frames were asked for."""
        sign = self.signs[place]
        source = self.frames.of(sign) if self.frames else None
        about = f"Video frame of {sign.gloss}, {self.where(place)}"
        return tag("img.frame", src=source, alt=about) if source else None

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
            weighed = (
                tag("li", _in_words(name), " ", tag("b", f"{weight:+.2f}"))
                for name, weight in link.relations
            )
            listed, number = tag("ul.relations", weighed), len(link.relations)
            folded = tag("details", tag("summary", f"{number} pieces of evidence"), listed)
            yield folded if number > UNFOLDED else listed
        for other in link.runners_up:
            if self.has(other.sign):
                aside = f" {other.confidence:.0%}" + (f", {other.reason}" if other.reason else "")
                yield tag("p.reason", "Or ", self.cite(other.sign), aside)


def _numbers(chains: list[str]) -> dict[str, int]:
    """The chain c3 is number 3. Those with other ids get the numbers that follow the highest."""
    own = {chain: int(found[1]) for chain in chains if (found := _NUMBERED.fullmatch(chain))}
    further = count(max(own.values(), default=0) + 1)
    return {chain: own.get(chain) or next(further) for chain in chains}


def _in_words(evidence: str) -> str:
    return EVIDENCE.get(evidence) or _PAPER_RELATIONS.get(evidence, evidence.replace("_", " "))


def clock(ms: int | None) -> str:
    return "" if ms is None else f"{max(ms, 0) // 60_000}:{max(ms, 0) % 60_000 // 100 / 10:04.1f}"


def is_index(sign: Sign) -> bool:
    """A point at somebody or something other than the signer and the addressee."""
    return sign.kind is Kind.POINT and sign.reading.person not in (1, 2)
