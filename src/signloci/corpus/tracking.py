"""Reference tracking: each mention's form, and how far back its referent was last mentioned.

docs/corpus.md defines each value.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from signloci import mentions
from signloci.corpus import columns
from signloci.document import LABELS, Document, Kind, Sign

Row = tuple[str | int | float | None, ...]

SCHEMA: dict[str, pl.DataType] = {
    "_row": pl.Int64(),  # its first sign's place among that signer's signs
    **dict.fromkeys(("chain", "referent", "checked"), pl.String()),
    **columns.MENTIONS,
}

_FORMS = ("name", "noun", "point", "depicting", "buoy", "other")
"""A mention of several signs takes the first of these that one of its signs has."""
_NAMING = ("name", "noun")
_BY_KIND = {
    Kind.POINT: "point",
    Kind.NAME: "name",
    Kind.DEPICTING: "depicting",
    Kind.BUOY: "buoy",
}


class _Mention(NamedTuple):
    first: int  # places in Document.signs
    last: int
    argument: str  # "from" or "to", of a verb
    chain: str
    referent: str
    human: frozenset[str]


def checked(human: frozenset[str]) -> str | None:
    return " ".join(label for label in LABELS if label in human) or None


def by_signer(document: Document, owners: Sequence[int]) -> dict[str, list[Row]]:
    """Rows in the order of SCHEMA. `owners` gives the number of each sign's utterance."""
    signs = document.signs
    rows, turns, own_turns = _counted(signs, owners)
    found: dict[str, list[Row]] = {}
    last: dict[str, _Mention] = {}
    last_named: dict[str, _Mention] = {}
    latest: list[int] = []  # for each referent, the number of its last mention; sorted
    numbers: dict[str, int] = {}
    for number, mention in enumerate(_mentions(document, signs)):
        first, chain = mention.first, mention.chain
        sign, own = signs[first], signs[first : mention.last + 1]
        form = "verb argument" if mention.argument else min(map(_form, own), key=_FORMS.index)
        tracked: Row = ("introduced", None, None, None, None)
        if before := last.get(chain):
            earlier = signs[before.first]
            utterances = turns[first] - turns[before.first]
            is_near = utterances <= 1 or (
                earlier.signer == sign.signer and own_turns[first] - own_turns[before.first] <= 1
            )
            del latest[older := bisect_left(latest, numbers[chain])]
            tracked = (
                "maintained" if is_near else "reintroduced",
                *(first - before.first, utterances, _seconds(earlier, sign), len(latest) - older),
            )
        since: Row = (None, None)
        if before := last_named.get(chain):
            since = (first - before.first, turns[first] - turns[before.first])
        last[chain], numbers[chain] = mention, number
        latest.append(number)
        if form in _NAMING:
            last_named[chain] = mention
        found.setdefault(sign.signer, []).append(
            (
                *(rows[first], chain, mention.referent or None, checked(mention.human)),
                *(_glosses(own), form, mention.argument or None, *tracked, *since),
            )
        )
    return found


def _mentions(document: Document, signs: list[Sign]) -> list[_Mention]:
    names = {chain.id: chain.referent for chain in document.chains}
    found = [
        _Mention(first, last, "", chain, names.get(chain, ""), signs[first].human)
        for chain, spans in mentions.spans(signs).items()
        for first, last in spans
    ]
    found += [
        _Mention(place, place, role, chain, names.get(chain, ""), sign.human - {"chain"})
        for place, sign in enumerate(signs)
        if sign.link
        for role, chain in zip(("from", "to"), sign.link.arguments, strict=True)
        if chain
    ]
    return sorted(found, key=lambda each: (each.first, -each.last, each.argument))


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


def _glosses(signs: list[Sign]) -> str:
    return " ".join([sign.gloss for sign in signs])


def _seconds(earlier: Sign, later: Sign) -> float | None:
    """Two signers can overlap, so that the later row starts first: that is no distance."""
    if earlier.start_ms is None or later.start_ms is None:
        return None
    return max(later.start_ms - earlier.start_ms, 0) / 1000
