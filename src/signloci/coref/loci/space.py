"""Loci: the places in a signer's space that stand for referents.

Positions are in shoulder widths from between the shoulders, x to the signer's own right and y up.
"""

from math import dist, exp, sqrt

from msgspec import Struct

from signloci.document import XY, Sign

REACH = 1.0
"""How far beyond its tip a finger is taken to point, in lengths of the finger."""
RADIUS = 0.8
"""Of a locus that has the space to itself."""
LIFETIME = 100
"""The signs after which an unused locus has faded to 1/e."""

# Where a signer sits in the frames of Yin et al., for pose that comes without shoulders.
_NECK, _SHOULDERS = (315, 140), 120


class Locus(Struct, gc=False):
    """Where one signer has been pointing for one referent."""

    signer: str
    centre: XY
    strength: float
    used: int  # the place of the last point

    def strength_at(self, place: int) -> float:
        return self.strength * exp((self.used - place) / LIFETIME)

    def fit(self, aim: XY, signer: str, place: int, sharing: int) -> float:
        """From 1 for a point at its centre down to -1 for a point far away, fading towards 0.

        The more loci are `sharing` the space, the smaller each is. Signers face each other, so
        another's locus lies on the opposite side.
        """
        x, y = self.centre
        away = dist(aim, (x if signer == self.signer else -x, y))
        radius = RADIUS / sqrt(max(sharing, 1))
        return self.strength_at(place) * (2 * exp(-away / radius) - 1)

    def reuse(self, aim: XY, place: int, probability: float) -> None:
        """Move towards a new point, by as much as it is likely to be at this referent."""
        strength = self.strength_at(place)
        share = probability / (strength + probability)
        (x, y), (to_x, to_y) = self.centre, aim
        self.centre = (x + share * (to_x - x), y + share * (to_y - y))
        self.strength, self.used = min(1.0, strength + probability), place

    def give_way(self, aim: XY, probability: float) -> None:
        """Weaken, as far as a point at this locus was at another referent: it is reassigned."""
        self.strength *= 1 - probability * exp(-dist(aim, self.centre) / (RADIUS / 2))


def aim_of(sign: Sign) -> XY | None:
    """Where a sign points: along the finger, from the knuckle through the tip."""
    pose = sign.pose
    if pose is None:
        return None
    x, y = pose.body_tip or _on_body(pose.tip)
    from_x, from_y = pose.body_knuckle or _on_body(pose.knuckle)
    return x + REACH * (x - from_x), y + REACH * (y - from_y)


def _on_body(pixel: XY) -> XY:
    return (_NECK[0] - pixel[0]) / _SHOULDERS, (_NECK[1] - pixel[1]) / _SHOULDERS
