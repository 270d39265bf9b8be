"""Annotators' layers side by side: what each says of each sign, in terms that can be compared.

Each annotator's chains have ids of their own, so they are first paired by the signs that they
share. One slip in a long chain is then one disagreement, not one for every sign of the chain.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from signloci.document import Kind, Sign
from signloci.workbench.edits import SIGN_FIELDS, Label, Labels

Chains = dict[str, set[str]]
"""The places of each chain's signs."""

Opinions = dict[int, str]
"""By the layer's id. An empty chain means that the sign is in none."""


class Question(Struct):
    field: str
    item: str
    opinions: Opinions


class Comparison(Struct):
    disputed: list[Question]
    agreed: list[tuple[str, str, Label]]  # field, item and label: nobody says otherwise
    named_by: dict[str, list[str]]  # each chain's undisputed signs that are not points


def _chains(labels: Labels) -> Chains:
    chains: Chains = defaultdict(set)
    for item, label in labels["chain"].items():
        if label.value:
            chains[label.value].add(item)
    return dict(chains)


def _pair(own: Chains, others: Chains, nouns: dict[str, str]) -> dict[str, str]:
    """One to one: chains with one id, then those with a noun or most of their signs in common."""
    pairs = {chain: chain for chain in own if chain in others}
    taken = set(pairs)
    holders = defaultdict(list)
    for other, items in others.items():
        for item in items:
            holders[item].append(other)
    shared = Counter((chain, other) for chain in own for i in own[chain] for other in holders[i])
    for chain, other in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if chain in pairs or other in taken:
            continue
        sides = own[chain], others[other]
        first, second = ({nouns[item] for item in side if item in nouns} for side in sides)
        if first & second or 2 * shared[chain, other] > min(map(len, sides)):
            pairs[chain] = other
            taken.add(other)
    return pairs


def _common_ids(
    layers: dict[int, Labels], final: Labels, nouns: dict[str, str]
) -> dict[int, dict[str, str]]:
    """For each layer, the ids that its chains have, or will have, in the final layer."""
    ids = {}
    common: Chains = defaultdict(set)
    for layer, labels in layers.items():
        own = _chains(labels)
        ids[layer] = {chain: chain for chain in own} | _pair(own, common, nouns)
        for chain, items in own.items():
            common[ids[layer][chain]] |= items
    in_final = _pair(common, _chains(final), nouns)
    return {
        layer: {chain: in_final.get(shared, shared) for chain, shared in own.items()}
        for layer, own in ids.items()
    }


def _opinions(
    layers: dict[int, Labels], ids: dict[int, dict[str, str]]
) -> tuple[dict[tuple[str, str], Opinions], set[tuple[str, str]]]:
    """By field and item, and which of them somebody gave instead of accepting a suggestion."""
    opinions: dict[tuple[str, str], Opinions] = defaultdict(dict)
    given = set()
    for layer, labels in layers.items():
        for field in (*SIGN_FIELDS, "chain_name", "certainty", "words"):
            for item, (value, origin) in labels[field].items():
                if about := ids[layer].get(item) if field == "chain_name" else item:
                    chain = ids[layer].get(value, "")
                    opinions[field, about][layer] = chain if field == "chain" else value
                    if origin == "given":
                        given.add((field, about))
    return opinions, given


def _count_omissions(chains: dict[str, Opinions], nouns: dict[str, str]) -> None:
    """Whoever has points in a chain, and left out a noun that another put there, disagrees."""
    holders = defaultdict(set)
    for item, opinions in chains.items():
        for layer, chain in opinions.items():
            if chain and item not in nouns:
                holders[chain].add(layer)
    for item in chains.keys() & nouns.keys():
        for chain in list(chains[item].values()):
            chains[item].update(dict.fromkeys(holders[chain] - chains[item].keys(), ""))


def compare(layers: dict[int, Labels], final: Labels, signs: Sequence[Sign]) -> Comparison:
    nouns = {
        str(place): sign.reading.base or sign.gloss
        for place, sign in enumerate(signs)
        if sign.kind is not Kind.POINT
    }
    opinions, given = _opinions(layers, _common_ids(layers, final, nouns))
    chains = {item: said for (field, item), said in opinions.items() if field == "chain"}
    _count_omissions(chains, nouns)
    values = {key: set(said.values()) for key, said in opinions.items()}
    agreed = {key: next(iter(said)) for key, said in values.items() if len(said) == 1}
    disputed = [
        Question(field, item, said)
        for (field, item), said in opinions.items()
        if (field, item) not in agreed and field not in ("certainty", "words")
    ]
    disputed.sort(key=lambda each: (each.field == "chain_name", len(each.item), each.item))

    named_by = defaultdict(list)
    for item in sorted(chains.keys() & nouns.keys(), key=int):
        if chain := agreed.get(("chain", item)):
            named_by[chain].append(item)
    # A noun waits, if it is in its chain only for the sake of points that are still disputed.
    points = chains.keys() - nouns.keys()
    at_stake = {chain for item in points for chain in values["chain", item]}
    for unsure in at_stake - {agreed.get(("chain", item)) for item in points}:
        for item in named_by.get(unsure, ()):
            del agreed["chain", item]
    labels = [
        (*key, Label(value, "given" if key in given else "accepted"))
        for key, value in agreed.items()
        if key[0] not in ("certainty", "words") or ("chain", key[1]) in agreed
    ]
    return Comparison(disputed, labels, named_by)
