"""What a person, or the gloss itself, has said of a point. The tracker takes it as certain."""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from signloci.coref.loci.discourse import Discourse, chain_key


class Told(NamedTuple):
    key: str  # of the point's entity; empty if it refers to nothing
    named: int = -1  # the place of the nearest sign that names it
    gloss_says: str = ""  # what the point's own gloss calls it: loutre in PNT[loutre]


class Glosses:
    """Finds the sign that a person means by a gloss, typed with or without its marks."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._places: dict[str, list[int]] | None = None

    def find(self, typed: str, place: int) -> int:
        """The nearest such sign that may name something, or -1."""
        if self._places is None:
            self._places = defaultdict(list)
            for other, sign in enumerate(self._discourse.signs):
                if self._discourse.key[other]:
                    reading = sign.reading
                    ways = (sign.gloss, reading.base, sign.lexical, " ".join(reading.words))
                    for gloss in {each.casefold() for each in ways if each}:
                        self._places[gloss].append(other)
        return nearest(self._places.get(typed.strip().casefold(), []), place)


def told(discourse: Discourse, glosses: Glosses) -> dict[int, Told]:
    """By place, the points whose chain or referent is given, or that a person called `other`."""
    found = {}
    for place in discourse.points:
        sign = discourse.signs[place]
        typed = sign.referent.strip() if "referent" in sign.human else None
        target = " ".join(sign.reading.words) if "target" in sign.reading.marks else ""
        if place in discourse.fixed:
            key = chain_key(chain) if (chain := discourse.fixed[place]) else ""
            found[place] = Told(key, nearest(discourse.named_at.get(key, []), place))
        elif typed == "" or (not typed and "function" in sign.human and sign.function == "other"):
            found[place] = Told("")
        elif words := typed or target:
            named = glosses.find(words, place)
            # If no sign has these words, other points may still share them.
            key = discourse.key[named] if named >= 0 else chain_key("\n" + words.casefold())
            found[place] = Told(key, named, "" if typed else target)
    return found


def nearest(places: list[int], place: int) -> int:
    """The closest of some sorted places, or -1 if there are none."""
    after = bisect_left(places, place)
    around = places[max(after - 1, 0) : after + 1]
    return min(around, key=lambda other: abs(other - place), default=-1)
