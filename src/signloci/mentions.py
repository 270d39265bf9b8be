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
    found = [(span, chain) for chain, each in chains.items() for span in dict.fromkeys(each)]
    found.sort(key=lambda mention: mention[0][1] - mention[0][0])
    entries: dict[int, list[str]] = {}
    for (first, last), chain in found:
        place = last if signs[first].chain else first
        sign, own = signs[place], not signs[place].chain
        if own:
            sign.chain, sign.human = chain, sign.human | _CHAIN if sign.human else _CHAIN
        if first != last or not own:
            entry = f"{first - place},{last - place},{'' if own else chain}"
            entries.setdefault(place, []).append(entry)
    for place, listed in entries.items():
        signs[place].extra = {**(signs[place].extra or {}), _KEY: " ".join(listed)}
