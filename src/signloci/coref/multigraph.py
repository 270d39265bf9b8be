"""The unsupervised continuous multigraph of Yin et al. 2021, §5.

The paper draws edges between all pairs of signs and links each sign to the earlier one with the
greatest positive sum (§5.4). Only a few earlier signs can win, so only their edges are drawn here.
The links are the same, and the time is near linear.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from signloci.coref.nearest import Neighbours
from signloci.coref.referents import participants
from signloci.coref.relations import (
    CLOSE_PX,
    GROUP,
    INDEX,
    OTHER,
    RELATIONS,
    WINDOW,
    YOU,
    I,
    Node,
    distance,
    noun_before,
    signs_between,
)
from signloci.coref.resolution import Resolution
from signloci.document import Document, Kind, Link, Sign

_PLAIN_REASONS = {
    "P_IAndI": "the same signer points to their own chest again",
    "P_YouAndYou": "the same signer points to the addressee again",
    "P_IAndYou": "one signer's I is the other's YOU",
    "P_NounPhrase": "the closest earlier sign that is not a verb, with no other point just before",
}


def resolve(document: Document) -> Resolution:
    """Link every point that has a candidate. A sign with no link to or from it is no mention."""
    signs = document.signs
    points = _points(document)
    links = {}
    for later, candidates in _candidates(points):
        if later.noun is not None:
            candidates.add(later.noun)
        earlier = [points.get(p) or Node(p, signs[p].signer, OTHER) for p in sorted(candidates)]
        if link := _strongest(earlier, later):
            links[later.place] = link
    return Resolution(author="paper", links=links)


def _points(document: Document) -> dict[int, Node]:
    signs = document.signs
    meant = participants(document)
    points = {}
    last_index = -WINDOW - 1
    for place, sign in enumerate(signs):
        if sign.reading.kind is not Kind.POINT:
            continue
        node = points[place] = Node(place, sign.signer, _role(sign, place in meant))
        node.means = meant.get(place, "")
        if node.role == INDEX:
            node.locus, node.tip = sign.reading.locus, sign.pose.tip if sign.pose else None
            node.noun = noun_before(place, signs) if place - last_index > WINDOW else None
            last_index = place
    return points


def _role(point: Sign, is_one_person: bool) -> str:
    if point.reading.person not in (1, 2):
        return INDEX
    if not is_one_person:
        return GROUP
    return I if point.reading.person == 1 else YOU


def _candidates(points: dict[int, Node]) -> Iterator[tuple[Node, set[int]]]:
    """Each point, with the places of the earlier points that could be its antecedent."""
    by_person, by_signer = defaultdict(list), defaultdict(list)
    for node in points.values():
        if node.role == INDEX:
            by_signer[node.signer].append(node)
        elif node.means:
            by_person[node.means].append(node)
    for nodes in by_person.values():
        yield from _participant_candidates(nodes)
    for nodes in by_signer.values():
        yield from _index_candidates(nodes)


def _participant_candidates(nodes: Sequence[Node]) -> Iterator[tuple[Node, set[int]]]:
    """Among the points at one person all edges weigh the same, so the last allowed one wins."""
    last_by: dict[str, int] = {}
    last = last_i = -1
    for node in nodes:
        allowed = last if node.role == I else max(last_i, last_by.get(node.signer, -1))
        if allowed >= 0:
            yield node, {allowed}
        last = last_by[node.signer] = node.place
        if node.role == I:
            last_i = node.place


def _index_candidates(nodes: Sequence[Node]) -> Iterator[tuple[Node, set[int]]]:
    """One signer's INDEX signs that are close in time, and from further back the closest in space.

    Two signs that both have a locus letter are compared by letter, and any other two by pose.
    """
    lettered = Neighbours([node.tip for node in nodes if node.tip and node.locus])
    unlettered = Neighbours([node.tip for node in nodes if node.tip and not node.locus])
    last_at: dict[str, int] = {}
    recent: list[int] = []
    for node in nodes:
        recent = [place for place in recent if node.place - place <= WINDOW]
        candidates = set(recent)
        if node.locus in last_at:
            candidates.add(last_at[node.locus])
        if node.tip:
            candidates.update(unlettered.nearest(node.tip, CLOSE_PX))
            if last_at and not node.locus:
                candidates.update(lettered.nearest(node.tip, CLOSE_PX))
            (lettered if node.locus else unlettered).add(node.tip, node.place)
        if node.locus:
            last_at[node.locus] = node.place
        recent.append(node.place)
        yield node, candidates


def _strongest(candidates: Sequence[Node], later: Node) -> Link | None:
    """§5.4: the greatest positive sum wins. Candidates are in order, so ties go to the closest."""
    best, best_total, best_weights = None, 0.0, []
    for earlier in candidates:
        weights = [relation(earlier, later) for relation in RELATIONS.values()]
        if (total := sum(weights)) > 0 and total >= best_total:
            best, best_total, best_weights = earlier, total, weights
    if best is None:
        return None
    edges = tuple([edge for edge in zip(RELATIONS, best_weights, strict=True) if edge[1]])
    reason = "; ".join([_reason(name, best, later) for name, _ in edges])
    return Link(best.place, edges, reason)


def _reason(relation: str, earlier: Node, later: Node) -> str:
    if relation == "P_TemporallyCloseIndex":
        back = signs_between(earlier, later) + 1
        return f"the same signer pointed {back} sign{'s' if back > 1 else ''} earlier"
    if relation == "P_SpatiallyCloseIndex":
        if earlier.locus and later.locus:
            return f"both point to locus {later.locus}"
        return f"the two points are {distance(earlier, later):.0f} px apart"
    return _PLAIN_REASONS.get(relation, relation)
