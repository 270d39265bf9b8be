"""From a resolver's links to a layer of chains, around the labels that a person gave.

- A link out of a sign that a person placed is ignored, so two of a person's chains never merge.
  A point that is linked to such a sign follows it into the person's chain.
- Taking a sign out of the middle of an earlier run's chain moves that sign alone. So does moving
  any one I or YOU, as for a role shift.
- A person who puts a sign in c3 means the entity that they saw, so its nouns stay in it.
- A chain keeps the id that it had in the earlier run. New ones are numbered by first mention.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

from signloci.coref.referents import participants, referent_of
from signloci.coref.resolution import Resolution
from signloci.document import Author, Document, Kind, Layer, Link, Sign, stages
from signloci.document.alignment import pair_chains
from signloci.document.fields import ENTITY_NAME, NUMBERED_CHAIN

GIVES = (
    "chain",
    "referent",
    ENTITY_NAME,
    "function",
    "arguments",
    "mentions",
    "confidence",
    "link",
)

_CORRECTIONS_IN_A_ROW = 100  # looking no further keeps the time linear, and ends a loop of links


def fixed_chains(signs: Sequence[Sign]) -> dict[int, str]:
    """By place, the chain of each sign that a resolver may not move. Empty means: in no chain."""
    fixed = {place: sign.chain for place, sign in enumerate(signs) if "chain" in sign.human}
    members: dict[str, list[int]] = {
        chain: [] for chain in filter(NUMBERED_CHAIN.fullmatch, set(fixed.values()))
    }
    for place, sign in enumerate(signs) if members else ():
        if sign.chain in members:
            members[sign.chain].append(place)
    for chain, places in members.items():
        unchecked = [place for place in places if place not in fixed]
        kept = [place for place in unchecked if signs[place].kind is not Kind.POINT]
        checked = {signs[place].kind is Kind.POINT for place in places if place in fixed}
        # Without a noun, one point stands for the entity, unless a person joined noun and point.
        fixed |= dict.fromkeys(kept or unchecked[: len(checked) < 2], chain)
    return fixed


def apply(document: Document, found: Resolution) -> None:
    """Replace the chains, referents, functions, links and confidences of any earlier run."""
    stages.run(document, stages.Stage("resolve", lambda _: layer_of(document, found), GIVES))


def layer_of(document: Document, found: Resolution) -> Layer:
    signs, meant = document.signs, participants(document)
    chain_of = _chains(signs, found.links, meant)
    layer = Layer(Author("model", found.author))
    layer.columns = {
        "chain": {
            signs[place].id: chain
            for place, chain in chain_of.items()
            if "chain" not in signs[place].human
        },
        ENTITY_NAME: _names(signs, chain_of, meant, found),
        "function": {sign.id: sign.reading.function for sign in signs if sign.reading.function}
        | {signs[place].id: function for place, function in found.functions.items()},
    }
    for place, tag in found.tags.items():
        if "xpos" not in signs[place].human:
            layer.put("upos", signs[place].id, tag)
    _add_reasons(layer, signs, chain_of, found)
    _add_arguments(layer, signs, chain_of, found)
    return layer


def names_layer(document: Document) -> Layer:
    """A name for each chain as it stands, for a document that no resolver is to see."""
    signs = document.signs
    chain_of = {place: sign.chain for place, sign in enumerate(signs)}
    names = _names(signs, chain_of, participants(document), Resolution())
    return Layer(Author("model"), {ENTITY_NAME: names})


def _names(
    signs: Sequence[Sign], chain_of: Mapping[int, str], meant: Mapping[int, str], found: Resolution
) -> dict[str, str]:
    members = defaultdict(list)
    for place in sorted(chain_of):
        members[chain_of[place]].append(place)
    members.pop("", None)
    alone = {each[0] for each in members.values() if len(each) == 1}
    uses = Counter(meant.values())
    # An I or YOU that a person has set apart from the signer's others is not that signer.
    apart = {p for p in alone & meant.keys() if "chain" in signs[p].human and uses[meant[p]] > 1}
    meant = {place: signer for place, signer in meant.items() if place not in apart}
    return {chain: _name(places, signs, meant, found) for chain, places in members.items()}


def _name(
    places: list[int], signs: Sequence[Sign], meant: Mapping[int, str], found: Resolution
) -> str:
    """A sign's gloss, else the resolver's words, else a signer, else a person's words."""
    others = [place for place in places if place not in meant]
    typed = (signs[place].referent for place in places if "referent" in signs[place].human)
    return (
        referent_of(others, signs, meant, found.naming)
        or next(filter(None, map(found.names.get, places)), "")
        or referent_of(places, signs, meant, found.naming)
        or next(filter(None, typed), "")
    )


def _add_reasons(
    layer: Layer, signs: Sequence[Sign], chain_of: Mapping[int, str], found: Resolution
) -> None:
    """The resolver's reasons are kept only where its link still holds."""
    links = layer.columns["link"] = {}
    confidence = layer.columns["confidence"] = {}
    for place, link in found.links.items():
        sign, chain = signs[place], chain_of.get(place)
        if chain and (link.antecedent is None or chain_of.get(link.antecedent) == chain):
            links[sign.id], confidence[sign.id] = link, found.confidence.get(place)
        elif "chain" not in sign.human:
            links[sign.id] = Link(
                reason="placed to agree with a person's correction of another sign"
            )
    for place, link in found.unchained.items():
        if (sign := signs[place]).id not in links and "chain" not in sign.human:
            links[sign.id], confidence[sign.id] = link, found.confidence.get(place, 1.0)


def _add_arguments(
    layer: Layer, signs: Sequence[Sign], chain_of: Mapping[int, str], found: Resolution
) -> None:
    names = layer.columns[ENTITY_NAME]
    for place, ends in found.arguments.items():
        chains = [chain_of.get(end, "") for end in ends]
        if any(chains) and "arguments" not in signs[place].human:
            parts = zip(("from", "to"), chains, ends, strict=True)
            way = (
                f"{word} {names[chain] or signs[end].gloss}" for word, chain, end in parts if chain
            )
            layer.put("arguments", signs[place].id, ">".join(chains))
            reason = Link(reason=f"the verb goes {' '.join(way)}")
            layer.columns["link"].setdefault(signs[place].id, reason)


def _chains(
    signs: Sequence[Sign], links: Mapping[int, Link], meant: Mapping[int, str]
) -> dict[int, str]:
    """The chain of every mention. It reads the ids of the earlier run, and changes nothing."""
    fixed = fixed_chains(signs)
    # Links end at these. They pass through an emptied sign, and through I and YOU.
    anchors = {place for place, chain in fixed.items() if chain and place not in meant}
    signers = {
        signs[place].referent: fixed[place] for place in anchors if "referent" in signs[place].human
    }
    chain_of = dict(fixed)
    leads_to = {
        place: None if place in anchors else _past_corrections(place, signs, links)
        for place in links
    }
    groups = [([p for p in group if p not in fixed], group) for group in connected(leads_to)]
    unnumbered = []
    for free, group in sorted(groups):
        if not any(place in links or place in meant for place in free):
            continue  # a person has taken every point out of this group
        anchor = next((fixed[place] for place in group if place in anchors), "") if anchors else ""
        chain = anchor or _usual_chain(group, signs, fixed) or signers.get(meant.get(free[0], "?"))
        if chain:
            chain_of.update(dict.fromkeys(free, chain))
        else:
            unnumbered.append(free)
    for free, chain in zip(unnumbered, _ids(unnumbered, signs, set(fixed.values())), strict=True):
        chain_of.update(dict.fromkeys(free, chain))
    return chain_of


def _past_corrections(place: int, signs: Sequence[Sign], links: Mapping[int, Link]) -> int | None:
    """A sign's antecedent, or the sign behind it if a person took that out from between the two."""
    antecedent = behind = links[place].antecedent
    earlier_chain = signs[place].chain
    for _ in range(_CORRECTIONS_IN_A_ROW):
        if behind is None or not earlier_chain:
            break
        if signs[behind].chain == earlier_chain:
            return behind
        if "chain" not in signs[behind].human:
            break
        behind = links[behind].antecedent if behind in links else None
    return antecedent


def connected(leads_to: Mapping[int, int | None]) -> list[list[int]]:
    """The signs that links join. No link leaves an anchor, so a group has one at most."""
    parent: dict[int, int] = {}

    def root(place: int) -> int:
        while (above := parent.setdefault(place, place)) != place:
            parent[place] = place = parent[above]
        return place

    for place, antecedent in leads_to.items():
        own = root(place)
        if antecedent is not None:
            parent[own] = root(antecedent)
    groups = defaultdict(list)
    for place in sorted(parent):
        groups[root(place)].append(place)
    return list(groups.values())


def _usual_chain(group: Sequence[int], signs: Sequence[Sign], fixed: Mapping[int, str]) -> str:
    """The person's chain, if any, that holds more of these signs than any of the model's does."""
    theirs = {fixed[place] for place in group if fixed.get(place)} if fixed else None
    if not theirs:
        return ""
    held = Counter(signs[place].chain for place in group if signs[place].chain)
    usual = max(held, key=lambda chain: (held[chain], chain not in theirs))
    return usual if usual in theirs else ""


def _ids(groups: list[list[int]], signs: Sequence[Sign], taken: set[str]) -> list[str]:
    """An id goes with the signs that name its entity, or else with its points.

    An id that a person made up lasts only as long as their label does, since it may be a name.
    """
    earlier = {place: sign.chain for place, sign in enumerate(signs) if sign.chain}
    usable = set(filter(NUMBERED_CHAIN.fullmatch, set(earlier.values()) - taken))
    kept: dict[str, str] = {}
    for points_too in (False, True) if usable else ():
        now = {
            place: str(number)
            for number, group in enumerate(groups)
            if str(number) not in kept
            for place in group
            if earlier.get(place) in usable and (points_too or signs[place].kind is not Kind.POINT)
        }
        kept |= pair_chains(now, earlier)
        usable.difference_update(kept.values())
    used = taken | set(earlier.values())
    fresh = (chain for number in count(1) if (chain := f"c{number}") not in used)
    return [kept.get(str(number)) or next(fresh) for number in range(len(groups))]
