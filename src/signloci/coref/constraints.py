"""From a resolver's links to chains, around the labels that a person gave.

A resolver proposes at most one link for each sign and calls `apply`. The rules are:

- A label in `Sign.human` stays, even an emptied one.
- A link out of a sign that a person placed is ignored, so two of a person's chains never merge.
  A point that is linked to such a sign follows it into the person's chain.
- Taking a sign out of the middle of an earlier run's chain moves that sign alone. So does moving
  any one I or YOU, as for a role shift.
- A person who types a model's id (c3) means the signs that had it. They keep it from then on.
- The model's chains are c1, c2, ... in order of first mention, less the ids that a person uses.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from signloci.coref.referents import participants, referent_of
from signloci.coref.resolution import Resolution
from signloci.document import Document, Link, Sign

MODEL_ID = re.compile(r"c\d+")
_CORRECTIONS_IN_A_ROW = 100  # looking no further keeps the time linear, and ends a loop of links


def fixed_chains(signs: Sequence[Sign]) -> dict[int, str]:
    """By place, the chain of each sign that a resolver may not move. Empty means: in no chain."""
    fixed = {place: sign.chain for place, sign in enumerate(signs) if "chain" in sign.human}
    adopted = {chain for chain in set(fixed.values()) if MODEL_ID.fullmatch(chain)}
    if adopted:
        fixed |= {place: sign.chain for place, sign in enumerate(signs) if sign.chain in adopted}
    return fixed


def apply(document: Document, found: Resolution) -> None:
    """Replace the chains, referents, functions, links and confidences of any earlier run."""
    links, naming, functions, confidence = (
        found.links,
        found.naming,
        found.functions,
        found.confidence,
    )
    signs = document.signs
    meant = participants(document)
    chain_of = _chains(signs, links, meant)
    _forget(signs)
    members = defaultdict(list)
    for place in sorted(chain_of):
        signs[place].chain = chain_of[place]
        members[chain_of[place]].append(place)
    members.pop("", None)
    for chain in members.values():
        referent = _given_name(chain, signs) or referent_of(chain, signs, meant, naming)
        for place in chain:
            if "referent" not in signs[place].human:
                signs[place].referent = referent
    for place, function in functions.items():
        if "function" not in signs[place].human:
            signs[place].function = function
    for place, link in links.items():
        _explain(signs[place], link, signs, confidence.get(place))
    for place, link in found.unchained.items():
        if signs[place].link is None and "chain" not in signs[place].human:
            signs[place].link, signs[place].confidence = link, confidence.get(place, 1.0)
    for place, ends in found.arguments.items():
        source, goal = (signs[end].chain if end >= 0 else "" for end in ends)
        if signs[place].link is None and (source or goal):
            parts = zip(("from", "to"), ends, strict=True)
            reason = " ".join(
                f"{word} {signs[end].referent or signs[end].gloss}"
                for word, end in parts
                if end >= 0 and signs[end].chain
            )
            signs[place].link = Link(reason=f"the verb goes {reason}", arguments=(source, goal))


def _chains(
    signs: Sequence[Sign], links: Mapping[int, Link], meant: Mapping[int, str]
) -> dict[int, str]:
    """The chain of every mention. It reads the ids of the earlier run, and changes nothing."""
    fixed = fixed_chains(signs)
    # Links end at these. They pass through an emptied sign, and through I and YOU.
    anchors = {place for place, chain in fixed.items() if chain and place not in meant}
    fresh_ids = _fresh_ids(set(fixed.values()))
    chain_of = dict(fixed)
    leads_to = {
        place: None if place in anchors else _past_corrections(place, signs, links)
        for place in links
    }
    groups = [([p for p in group if p not in fixed], group) for group in _connected(leads_to)]
    for free, group in sorted(groups):
        if not any(place in links or place in meant for place in free):
            continue  # a person has taken every point out of this group
        anchor = next((fixed[place] for place in group if place in anchors), "") if anchors else ""
        chain = anchor or _usual_chain(group, signs, fixed) or next(fresh_ids)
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


def _connected(leads_to: Mapping[int, int | None]) -> list[list[int]]:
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


def _fresh_ids(taken: set[str]) -> Iterator[str]:
    return (chain for number in count(1) if (chain := f"c{number}") not in taken)


def _forget(signs: Sequence[Sign]) -> None:
    for sign in signs:
        sign.link = sign.confidence = None
        if "chain" not in sign.human:
            sign.chain = ""
        if "referent" not in sign.human:
            sign.referent = ""
        if "function" not in sign.human:
            sign.function = sign.reading.function


def _given_name(chain: Sequence[int], signs: Sequence[Sign]) -> str:
    """What a person calls the chain: the referent of a sign that they both placed and named."""
    labelled = (signs[place] for place in chain if "referent" in signs[place].human)
    return next((sign.referent for sign in labelled if "chain" in sign.human and sign.referent), "")


def _explain(sign: Sign, link: Link, signs: Sequence[Sign], confidence: float | None) -> None:
    """Keep the resolver's reasons only where its link still holds."""
    if sign.chain and (link.antecedent is None or signs[link.antecedent].chain == sign.chain):
        sign.link, sign.confidence = link, confidence
    elif "chain" not in sign.human:
        sign.link = Link(reason="placed to agree with a person's correction of another sign")
