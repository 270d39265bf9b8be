"""Which chains of DGS-Coref are compared. Its labels leave out most of what I and YOU mean."""

from collections import defaultdict
from collections.abc import Sequence

from signloci.coref.referents import is_participant, participants
from signloci.document import Document, Kind, Sign

VIEWS = ("all", "I/YOU", "INDEX", "as released")

PROTOCOL = (
    "Gold is the released labels, singletons kept, except that each I and YOU belongs to the chain "
    "of the signer it means. Possessives and WE are not annotated, so they are dropped from the "
    "prediction, as are predicted chains with no point in them. The I/YOU view keeps only those "
    "signs, on both sides; the INDEX view keeps all the others. 'As released' compares the labels "
    "and the prediction unchanged: there most I and YOU signs are unlabelled or alone."
)


def applies_to(gold: Document) -> bool:
    return gold.extra.get("protocol") == "dgs-coref"


def gold_chains(document: Document, view: str = "all") -> list[list[int]]:
    """The gold chains of a view, as places in `document.signs`."""
    signs = document.signs
    if view == "as released":
        return _grouped(dict(enumerate(sign.chain for sign in signs)))
    meant = {p: who for p, who in participants(document).items() if _is_i_or_you(signs[p])}
    others = {place: sign.chain for place, sign in enumerate(signs) if place not in meant}
    return _in_view(_grouped(meant) + _grouped(others), signs, view)


def predicted_chains(document: Document, view: str = "all") -> list[list[int]]:
    """The predicted chains that a view scores, as places in `document.signs`."""
    signs = document.signs
    if view == "as released":
        return gold_chains(document, view)
    chains = _grouped({p: sign.chain for p, sign in enumerate(signs) if _is_annotated(sign)})
    pointed_at = [chain for chain in chains if any(signs[p].kind is Kind.POINT for p in chain)]
    return _in_view(pointed_at, signs, view)


def _is_annotated(sign: Sign) -> bool:
    reading = sign.reading
    we = reading.person == 1 and reading.number == "plural"
    return not we and reading.function != "possessive"


def _is_i_or_you(sign: Sign) -> bool:
    return is_participant(sign) and _is_annotated(sign)


def _grouped(chain_of: dict[int, str]) -> list[list[int]]:
    chains = defaultdict(list)
    for place, chain in chain_of.items():
        if chain:
            chains[chain].append(place)
    return list(chains.values())


def _in_view(chains: list[list[int]], signs: Sequence[Sign], view: str) -> list[list[int]]:
    if view == "all":
        return chains
    wanted = {"I/YOU": True, "INDEX": False}[view]
    kept = ([p for p in chain if _is_i_or_you(signs[p]) == wanted] for chain in chains)
    return [chain for chain in kept if chain]
