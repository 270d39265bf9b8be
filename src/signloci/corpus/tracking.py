"""Reference tracking: each mention's form, and how far back its referent was last mentioned.

docs/corpus.md defines each value.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import count

import polars as pl

from signloci.corpus import columns
from signloci.document import Document, Kind, Mention, Sign
from signloci.document.record import checked_names

Row = tuple[str | int | float | None, ...]

SCHEMA: dict[str, pl.DataType] = {
    "_row": pl.Int64(),  # its first sign's place among that signer's signs
    **dict.fromkeys(("chain", "referent", "checked"), pl.String()),
    **columns.MENTIONS,
}

_NAMING = ("name", "noun")
_OF_A_MENTION = frozenset({"chain", "referent"})
_BY_KIND = {
    Kind.POINT: "point",
    Kind.NAME: "name",
    Kind.DEPICTING: "depicting",
    Kind.BUOY: "buoy",
}


def by_signer(document: Document, owners: Sequence[int]) -> dict[str, list[Row]]:
    """Rows in the order of SCHEMA. `owners` gives the number of each sign's utterance."""
    signs, entities = document.signs, document.entities
    names = {entity.id: entity.name for entity in entities}
    mentions = [mention for entity in entities for mention in entity.mentions]
    mentions.sort(key=lambda mention: (mention.first, -mention.last, mention.role))
    tracker = _Tracker(signs, owners)
    found: dict[str, list[Row]] = {}
    for mention in mentions:
        own = signs[mention.first : mention.last + 1]
        form = "verb argument" if mention.role else min(map(_form, own), key=columns.FORMS.index)
        referent, human = _labels(mention, own, names[mention.entity])
        found.setdefault(own[0].signer, []).append(
            (
                tracker.rows[mention.first],
                *(mention.entity, referent or None, checked_names(human) or None),
                *(" ".join([sign.gloss for sign in own]), form, mention.role or None),
                *tracker.add(mention, is_naming=form in _NAMING),
            )
        )
    return found


class _Tracker:
    """Goes through a document's mentions in order, and remembers each referent's last."""

    def __init__(self, signs: list[Sign], owners: Sequence[int]) -> None:
        self.signs = signs
        self.rows, self.turns, self.own_turns = _counted(signs, owners)
        self._last: dict[str, tuple[int, int]] = {}  # its number among the mentions, and its place
        self._last_named: dict[str, int] = {}
        self._latest: list[int] = []  # each referent's number in `_last`, in order
        self._numbers = count()

    def add(self, mention: Mention, *, is_naming: bool) -> Row:
        """The mention's columns from `status` on."""
        place, entity = mention.first, mention.entity
        since_mention: Row = ("introduced", None, None, None, None)
        if entity in self._last:
            number, before = self._last[entity]
            older = bisect_left(self._latest, number)
            del self._latest[older]
            since_mention = (
                "maintained" if self._is_near(before, place) else "reintroduced",
                *self._distance(before, place),
                _seconds(self.signs[before], self.signs[place]),
                len(self._latest) - older,
            )
        named = self._last_named.get(entity)
        since_name = (None, None) if named is None else self._distance(named, place)
        self._latest.append(next(self._numbers))
        self._last[entity] = self._latest[-1], place
        if is_naming:
            self._last_named[entity] = place
        return *since_mention, *since_name

    def _distance(self, before: int, place: int) -> tuple[int, int]:
        return place - before, self.turns[place] - self.turns[before]

    def _is_near(self, before: int, place: int) -> bool:
        """A listener's YES between two of a signer's utterances does not part them."""
        is_own = self.signs[before].signer == self.signs[place].signer
        turns = self.own_turns if is_own else self.turns
        return turns[place] - turns[before] <= 1


def _labels(mention: Mention, own: list[Sign], name: str) -> tuple[str, frozenset[str]]:
    """Its referent, and what is checked: `chain`, if a person put this mention in its chain."""
    others = own[0].human - _OF_A_MENTION
    for sign in () if mention.role else (own[0], own[-1]):
        if sign.chain == mention.entity:
            return sign.referent or name, others | (sign.human & _OF_A_MENTION)
    given_by = "arguments" if mention.role else "mentions"
    return name, others | {"chain"} if given_by in others else others


def _counted(signs: list[Sign], owners: Sequence[int]) -> tuple[list[int], list[int], list[int]]:
    """For each sign: its signer's signs before it, all utterances so far, and its signer's own."""
    rows, turns, own_turns = [], [], []
    signed: Counter[str] = Counter()
    uttered: Counter[str] = Counter()
    current: dict[str, int] = {}
    turn, previous = 0, -1
    for sign, owner in zip(signs, owners, strict=True):
        signer = sign.signer
        turn, previous = turn + (owner != previous), owner
        if current.get(signer) != owner:
            current[signer] = owner
            uttered[signer] += 1
        rows.append(signed[signer])
        turns.append(turn)
        own_turns.append(uttered[signer])
        signed[signer] += 1
    return rows, turns, own_turns


def _form(sign: Sign) -> str:
    if by_kind := _BY_KIND.get(sign.reading.kind):
        return by_kind
    return "name" if sign.upos == "PROPN" else "noun" if sign.upos == "NOUN" else "other"


def _seconds(earlier: Sign, later: Sign) -> float | None:
    """Two signers can overlap, so that the later row starts first: that is no distance."""
    if earlier.start_ms is None or later.start_ms is None:
        return None
    return max(later.start_ms - earlier.start_ms, 0) / 1000
