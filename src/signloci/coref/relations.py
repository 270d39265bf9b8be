"""The eleven relations of Yin et al. 2021, §5.2, with the weights of §5.3.

Each takes two signs in order and gives the weight of its edge, or zero where it does not hold.
"""

from collections.abc import Callable, Sequence
from math import dist, inf

from msgspec import Struct

from signloci.coref.referents import is_verb
from signloci.document import XY, Sign

WINDOW = 10
"""Signs with fewer than this many between them are close in time."""

CLOSE_PX = 50
FAR_PX = 100

I, YOU, INDEX, GROUP, OTHER = "I", "YOU", "INDEX", "WE or YOU-ALL", "not a point"  # noqa: E741


class Node(Struct, gc=False):
    """A sign as the relations see it."""

    place: int
    signer: str
    role: str
    means: str = ""  # of I and YOU: the signer that is pointed at
    locus: str = ""  # of an INDEX: the letter in its gloss
    tip: XY | None = None  # of an INDEX: where the finger was
    noun: int | None = None  # of an INDEX: the place that `noun_before` found


def noun_before(place: int, signs: Sequence[Sign]) -> int | None:
    """The closest sign by the same signer that is not a verb, among the ten before an INDEX."""
    for earlier in range(place - 1, max(place - WINDOW, 0) - 1, -1):
        if signs[earlier].signer == signs[place].signer and not is_verb(signs[earlier]):
            return earlier
    return None


def signs_between(earlier: Node, later: Node) -> int:
    return later.place - earlier.place - 1


def distance(earlier: Node, later: Node) -> float | None:
    """In pixels, between two INDEX signs of one signer. Locus letters come before the pose."""
    if not (earlier.role == later.role == INDEX and earlier.signer == later.signer):
        return None
    if earlier.locus and later.locus:
        return 0.0 if earlier.locus == later.locus else inf
    return dist(earlier.tip, later.tip) if earlier.tip and later.tip else None


def i_and_i(earlier: Node, later: Node) -> float:
    """Relation 1: one signer points at their own chest twice."""
    return 0.5 if earlier.role == later.role == I and earlier.signer == later.signer else 0


def you_and_you(earlier: Node, later: Node) -> float:
    """Relation 2: one signer points at the addressee twice."""
    both = earlier.role == later.role == YOU and earlier.signer == later.signer
    return 0.5 if both and earlier.means == later.means else 0


def i_and_you(earlier: Node, later: Node) -> float:
    """Relation 3: one signer points at their chest, and another points at that signer."""
    both = (earlier.role, later.role) in ((I, YOU), (YOU, I)) and earlier.signer != later.signer
    return 0.5 if both and earlier.means == later.means else 0


def temporally_close(earlier: Node, later: Node) -> float:
    """Relation 4: one signer's INDEX signs with fewer than ten signs between them attract."""
    both = earlier.role == later.role == INDEX and earlier.signer == later.signer
    return max(WINDOW - signs_between(earlier, later), 0) / 20 if both else 0


def noun_phrase(earlier: Node, later: Node) -> float:
    """Relation 5: an INDEX with no other in the ten signs before it takes the last non-verb."""
    return (WINDOW - signs_between(earlier, later)) / 20 if later.noun == earlier.place else 0


def spatially_close(earlier: Node, later: Node) -> float:
    """Relation 6: one signer's INDEX signs under 50 px apart attract, at any time."""
    apart = distance(earlier, later)
    return (CLOSE_PX - apart) / CLOSE_PX if apart is not None and apart < CLOSE_PX else 0


def not_i_and_i(earlier: Node, later: Node) -> float:
    """Relation 7: two signers point at their own chests."""
    return -inf if earlier.role == later.role == I and earlier.signer != later.signer else 0


def not_you_and_you(earlier: Node, later: Node) -> float:
    """Relation 8: two signers point at their addressees."""
    return -inf if earlier.role == later.role == YOU and earlier.signer != later.signer else 0


def not_i_and_you(earlier: Node, later: Node) -> float:
    """Relation 9: one signer points at their chest and at the addressee."""
    both = (earlier.role, later.role) in ((I, YOU), (YOU, I))
    return -inf if both and earlier.signer == later.signer else 0


def different_person(earlier: Node, later: Node) -> float:
    """Relation 10: one point is at the signer or addressee, the other at a third location."""
    roles = (earlier.role, later.role)
    return -inf if INDEX in roles and (I in roles or YOU in roles or GROUP in roles) else 0


def spatially_far(earlier: Node, later: Node) -> float:
    """Relation 11: one signer's INDEX signs over 100 px apart are not the same thing."""
    apart = distance(earlier, later)
    return -inf if apart is not None and apart > FAR_PX else 0


RELATIONS: dict[str, Callable[[Node, Node], float]] = {
    "P_IAndI": i_and_i,
    "P_YouAndYou": you_and_you,
    "P_IAndYou": i_and_you,
    "P_TemporallyCloseIndex": temporally_close,
    "P_NounPhrase": noun_phrase,
    "P_SpatiallyCloseIndex": spatially_close,
    "N_IAndI": not_i_and_i,
    "N_YouAndYou": not_you_and_you,
    "N_IAndYou": not_i_and_you,
    "N_DifferentPerson": different_person,
    "N_SpatiallyFarIndex": spatially_far,
}
"""By the paper's names, in its order."""
