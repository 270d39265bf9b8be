"""What a person has said about points. The tracker takes it as certain, and builds on it."""

from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from signloci.coref.loci.discourse import Discourse, chain_key
from signloci.coref.loci.evidence import Option
from signloci.coref.loci.memory import Memory


class Told(NamedTuple):
    key: str  # of the point's entity; empty if no sign names it
    named: int = -1  # the place of the nearest sign that names it

    def narrow(self, options: list[Option], memory: Memory) -> list[Option]:
        """The options that agree. One is made up if the tracker had lost sight of the entity."""
        entity = memory.entity(self.key) if self.key else None
        agreeing = [option for option in options if option.entity is entity]
        return agreeing or [Option(entity, self.named, {})]


def told(discourse: Discourse) -> dict[int, Told]:
    """By place, the points whose chain or referent a person gave, or that they called `other`."""
    signs, found = discourse.signs, {}
    labelled = [place for place in discourse.points if signs[place].human]
    glosses = _places_by_gloss(discourse) if labelled else {}
    for place in labelled:
        sign = signs[place]
        typed = sign.referent.strip().casefold() if "referent" in sign.human else None
        if typed and typed in glosses:
            named = nearest(glosses[typed], place)
            found[place] = Told(discourse.key[named], named)
        elif typed:  # in the person's own words, which other points may share
            found[place] = Told(chain_key("\n" + typed))
        elif typed == "" or ("function" in sign.human and sign.function == "other"):
            found[place] = Told("")
    for place in discourse.points.intersection(discourse.fixed):
        key = chain_key(chain) if (chain := discourse.fixed[place]) else ""
        found[place] = Told(key, nearest(discourse.named_at.get(key, []), place))
    return found


def _places_by_gloss(discourse: Discourse) -> dict[str, list[int]]:
    """The signs that may name something, under their typed, plain and lexical glosses."""
    places = defaultdict(list)
    for place, sign in enumerate(discourse.signs):
        if discourse.key[place]:
            for gloss in {
                each.casefold() for each in (sign.gloss, sign.reading.base, sign.lexical) if each
            }:
                places[gloss].append(place)
    return places


def nearest(places: list[int], place: int) -> int:
    """The closest of some sorted places, or -1 if there are none."""
    after = bisect_left(places, place)
    around = places[max(after - 1, 0) : after + 1]
    return min(around, key=lambda other: abs(other - place), default=-1)
