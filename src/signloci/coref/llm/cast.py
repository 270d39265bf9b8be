"""Who and what a transcript is likely about, so that each window can refer to the same signs."""

from collections import Counter
from collections.abc import Sequence

from signloci.document import Kind, Sign
from signloci.metrics.answers import name_of

SIGNS_A_MEMBER = 15
"""A window is told of one member for so many of its signs, so that a small one stays small."""

_NAME_WEIGHT = 3  # a name is worth so many mentions of a noun
_SKIPPED = (Kind.POINT, Kind.GESTURE, Kind.BUOY, Kind.UNCLEAR, Kind.DEPICTING)


def is_name(sign: Sign) -> bool:
    """Short function words are fingerspelled too, so that alone makes no name."""
    return sign.reading.kind is Kind.NAME or sign.upos == "PROPN"


class Cast:
    """The names and nouns that come up most, each by its first sign."""

    def __init__(self, signs: Sequence[Sign]) -> None:
        self._first: dict[str, int] = {}
        weights: Counter[str] = Counter()
        for place, sign in enumerate(signs):
            if sign.reading.kind not in _SKIPPED and (is_name(sign) or sign.upos == "NOUN"):
                self._first.setdefault(name_of(sign), place)
                weights[name_of(sign)] += _NAME_WEIGHT if is_name(sign) else 1
        self._ranked = [self._first[key] for key, weight in weights.most_common() if weight > 1]

    def outside(self, shown: range) -> list[int]:
        """The places of the members that a window does not show."""
        members = self._ranked[: len(shown) // SIGNS_A_MEMBER]
        return sorted(place for place in members if place not in shown)
