"""Mentions as spans of signs, which is how scorers, CoNLL-2012 and CorefUD have them."""

from collections.abc import Iterable, Mapping, Sequence

from signloci.document import Sign
from signloci.document.entities import bracket, mentions_of

Span = tuple[int, int]
"""The places of a mention's first and last signs."""


def spans(signs: Sequence[Sign]) -> dict[str, list[Span]]:
    """The mentions of each chain, in order of first mention. A verb's arguments have no span."""
    chains: dict[str, list[Span]] = {}
    for first, last, entity, role in mentions_of(signs):
        if not role:
            chains.setdefault(entity, []).append((first, last))
    return chains


def assign(signs: Sequence[Sign], chains: Mapping[str, Iterable[Span]]) -> None:
    """Label signs with these mentions. Shorter ones have the first choice of a sign's `chain`."""
    others = []
    for chain, each in chains.items():
        for first, last in dict.fromkeys(each):
            if first == last and not signs[first].chain:
                signs[first].chain = chain
            else:
                others.append((first, last, chain))
    for first, last, chain in sorted(others, key=lambda mention: mention[1] - mention[0]):
        carrier = next((place for place in (first, last) if not signs[place].chain), None)
        if carrier is not None:
            signs[carrier].chain = chain
        add_brackets(signs, (first, last), chain, carrier)


def add_brackets(signs: Sequence[Sign], span: Span, chain: str, carrier: int | None) -> None:
    """Mark a mention around any that is marked already. Its `carrier` gets the star."""
    first, last = span
    for place in {first, last}:
        new = bracket(chain, opens=place == first, closes=place == last, star=place == carrier)
        had = signs[place].label("mentions").split()
        closing = sum(not each.startswith("(") for each in had)
        signs[place].set_label("mentions", " ".join([*had[:closing], new, *had[closing:]]))
