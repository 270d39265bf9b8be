"""Mentions of several signs, and mentions within mentions.

`Sign.chain` makes one sign a mention. CoNLL-2012 and CorefUD can also mark a stretch of signs. One
sign of the stretch then carries the chain, and its `extra["mentions"]` gives the extent in offsets
from that sign: `-2,0,` for its own chain, and `0,1,7` for a further mention, in chain 7.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from signloci.document import Sign

Span = tuple[int, int]
"""The places of a mention's first and last signs."""

_KEY = "mentions"
_ENTRY = re.compile(r"(-?\d{1,9}),(-?\d{1,9}),(\S*)")
_CHAIN = frozenset({"chain"})


def spans(signs: Sequence[Sign]) -> dict[str, list[Span]]:
    """The mentions of each chain, in order of first mention."""
    found: list[tuple[Span, str]] = []
    for place, sign in enumerate(signs):
        if sign.extra and _KEY in sign.extra:
            found += _carried(sign, sign.extra[_KEY], place, len(signs))
        elif sign.chain:
            found.append(((place, place), sign.chain))
    found.sort(key=lambda mention: mention[0][0])
    chains: dict[str, list[Span]] = {}
    for span, chain in found:
        chains.setdefault(chain, []).append(span)
    return chains


def _carried(sign: Sign, entries: str, place: int, count: int) -> list[tuple[Span, str]]:
    own, further = (place, place), []
    for before, after, chain in _ENTRY.findall(entries):
        span = (place + int(before), place + int(after))
        if not 0 <= span[0] <= span[1] < count:
            continue  # the signs that it covered have been cut away
        if chain:
            further.append((span, chain))
        else:
            own = span
    return [(own, sign.chain), *further] if sign.chain else further


def assign(signs: Sequence[Sign], chains: Mapping[str, Iterable[Span]]) -> None:
    """Label signs with a person's mentions. Shorter ones have the first choice of a sign."""
    others = []
    for chain, each in chains.items():
        for first, last in dict.fromkeys(each):
            if first == last and not signs[first].chain:
                _label(signs[first], chain)
            else:
                others.append((first, last, chain))
    entries: dict[int, list[str]] = {}
    for first, last, chain in sorted(others, key=lambda mention: mention[1] - mention[0]):
        place = last if signs[first].chain else first
        if is_free := not signs[place].chain:
            _label(signs[place], chain)
        entry = f"{first - place},{last - place},{'' if is_free else chain}"
        entries.setdefault(place, []).append(entry)
    for place, listed in entries.items():
        signs[place].extra = {**(signs[place].extra or {}), _KEY: " ".join(listed)}


def forget(sign: Sign) -> None:
    """Drop the longer mentions that a sign carries, when a person's chains are to be replaced."""
    if sign.extra and _KEY in sign.extra:
        sign.extra = {key: value for key, value in sign.extra.items() if key != _KEY} or None


def _label(sign: Sign, chain: str) -> None:
    sign.chain, sign.human = chain, sign.human | _CHAIN if sign.human else _CHAIN
