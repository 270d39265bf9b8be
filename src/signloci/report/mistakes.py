"""Which points a prediction gets wrong, and in what way. `comparison` shows them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from signloci.document import Sign

Grouping = dict[int, list[int]]
"""For each mention's place, the sorted places of its whole chain."""


class Fault(StrEnum):
    WRONG = "Linked to the wrong sign"
    MISSED = "Left unlinked"
    SPURIOUS = "Linked, but alone in the gold"
    SPLIT = "Cut off from earlier mentions"


class Mistake(NamedTuple):
    place: int
    fault: Fault
    predicted: int | None  # the sign that it was linked to
    gold: int | None  # a sign that it should be with


def grouping(chains: Iterable[Iterable[int]]) -> Grouping:
    """A mention in two chains counts in the first, as in the scores."""
    chain_of: Grouping = {}
    for chain in chains:
        members = sorted({place for place in chain if place not in chain_of})
        chain_of.update(dict.fromkeys(members, members))
    return chain_of


def find(
    signs: Sequence[Sign], points: Iterable[int], gold: Grouping, predicted: Grouping
) -> Iterator[Mistake]:
    """A point is blamed for its own link only, not for the faults of others in its chain."""
    shared = defaultdict(list)
    for place in sorted(gold.keys() & predicted.keys()):
        shared[gold[place][0], predicted[place][0]].append(place)
    for place in points:
        wanted, given = gold.get(place, [place]), predicted.get(place, [place])
        agreed = shared.get((wanted[0], given[0]), [place])
        link = signs[place].link
        antecedent = link.antecedent if link else None
        is_linked = antecedent is not None and predicted.get(antecedent) is given
        chosen, right = antecedent if is_linked else _closest(place, given), _closest(place, wanted)
        if chosen is None:
            fault = None if right is None else Fault.MISSED
        elif right is None:
            fault = Fault.SPURIOUS
        elif len(agreed) == 1 or (is_linked and gold.get(chosen) is not wanted):
            fault = Fault.WRONG
        else:
            fault = Fault.SPLIT if agreed[0] == place != wanted[0] else None
        if fault:
            yield Mistake(place, fault, chosen, right)


def _closest(place: int, chain: list[int]) -> int | None:
    """The mention just before, or else the one just after."""
    at = bisect_left(chain, place)
    return chain[at - 1] if at else chain[1] if len(chain) > 1 else None
