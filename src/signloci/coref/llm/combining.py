"""The model's verdicts beside the tracker's: which links count, and how sure each is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from signloci.coref.constraints import connected
from signloci.coref.llm.answers import Entity, Verdict
from signloci.coref.loci.tags import tags_for
from signloci.coref.referents import UNNAMED_ADDRESSEE, UNNAMED_SIGNER, naming_rank, participants
from signloci.coref.resolution import Resolution
from signloci.document import Candidate, Document, Link
from signloci.metrics.answers import name_of

CONFIDENCE = {(True, True): 0.95, (True, False): 0.8, (False, True): 0.5, (False, False): 0.25}
"""By whether the tracker agrees, and whether the model is sure. They order the work and are no
probabilities: how often a model is right against the tracker depends on the model."""

RUNNERS_UP = 3
TRACKERS = "the tracker's answer: "
"""So begins the reason of the runner-up that the tracker chose."""
_Value = TypeVar("_Value")
_EVIDENCE = (("language_model", 1.0),)


class _Chain(NamedTuple):
    """One of the tracker's."""

    members: list[int]
    namer: int | None  # the sign that names it best
    signer: str  # whom it means, if it is one of those who are conversing


class Combination:
    def __init__(
        self, document: Document, tracked: Resolution, verdicts: Mapping[int, Verdict]
    ) -> None:
        self._document, self._signs, self._tracked = document, document.signs, tracked
        self._chain_of = self._tracked_chains()
        self._verdicts = {
            place: verdict
            for place, verdict in verdicts.items()
            if not self._contradicts_a_person(place, verdict)
        }
        self._agrees = {place: self._agree(place, each) for place, each in self._verdicts.items()}
        self.agreed = sum(self._agrees.values())

    def resolution(self) -> Resolution:
        tracked, verdicts = self._tracked, self._verdicts
        if not verdicts:
            return tracked
        found = Resolution(
            unchained=_without(tracked.unchained, verdicts),
            names=_without(tracked.names, verdicts),
            functions=_without(tracked.functions, verdicts),
            confidence=_without(tracked.confidence, verdicts),
        )
        points_of: dict[Entity, list[int]] = defaultdict(list)
        for place, verdict in verdicts.items():
            found.functions[place] = self._function(place, verdict)
            found.confidence[place] = CONFIDENCE[self._agrees[place], verdict.sure]
            if verdict.entity is None:
                found.unchained[place] = self._link(place, None)
            else:
                points_of[verdict.entity].append(place)
        found.tags = tags_for(self._document, found.functions)
        self._link_entities(points_of, found)
        self._keep_the_rest(found)
        for verb, ends in tracked.arguments.items():
            source, goal = (end if end in found.links else -1 for end in ends)
            found.arguments[verb] = source, goal
        return found

    def _link_entities(self, points_of: Mapping[Entity, list[int]], found: Resolution) -> None:
        # A sign can be in one chain only. It goes to the entity that ranks it highest.
        owner: dict[int, Entity] = {}
        claims = ((rank, p, each) for each in points_of for rank, p in enumerate(each.named_by))
        for _, place, entity in sorted(claims, key=lambda claim: claim[0]):
            owner.setdefault(place, entity)
        first_of = {
            chain.signer: place
            for place, chain in sorted(self._chain_of.items(), reverse=True)
            if chain.signer and place not in self._verdicts
        }
        for entity, points in points_of.items():
            namers = [place for place in entity.named_by if owner[place] is entity]
            placed = [place for place in (*namers, *points) if self._is_placed(place)]
            root = namers[0] if namers else points[0]
            if entity.signer:
                root = first_of.setdefault(entity.signer, root)
            for place in points:
                antecedent = _nearest(namers, place) if namers else root
                found.links[place] = self._link(place, antecedent)
            for rank, place in enumerate(namers):
                found.links[place] = Link(root, _EVIDENCE, "it names what a point refers to")
                found.naming[place] = 1 / (1 + rank)
            if root in (*namers, *points):  # all follow a member that a person has placed
                joined = None if root in placed or not placed else _nearest(placed, root)
                found.links[root] = replace(found.links[root], antecedent=joined)
                if not namers and (entity.named_by or entity.signer):
                    shared = self._signs[entity.named_by[0]].gloss if entity.named_by else ""
                    found.names[root] = shared or entity.signer

    def _keep_the_rest(self, found: Resolution) -> None:
        """The tracker's links between signs of which the model has said nothing."""
        tracked = self._tracked
        for chain in {id(each): each for each in self._chain_of.values()}.values():
            rest = [p for p in chain.members if p not in self._verdicts and p not in found.links]
            points = [place for place in rest if not naming_rank(self._signs[place])]
            if len(rest) == len(chain.members):
                found.links |= {p: tracked.links[p] for p in rest if p in tracked.links}
                found.naming |= {p: tracked.naming[p] for p in rest if p in tracked.naming}
            elif points:  # a link through an answered point would take them along with it
                root = points[0] if chain.namer is None else chain.namer
                found.links.setdefault(
                    root, replace(tracked.links.get(root, Link()), antecedent=None)
                )
                for place in points:
                    if place != root:
                        found.links[place] = replace(
                            tracked.links.get(place, Link()), antecedent=root
                        )

    def _link(self, place: int, antecedent: int | None) -> Link:
        verdict, disputed = self._verdicts[place], not self._agrees[place]
        tracked = self._tracked.links.get(place) or self._tracked.unchained.get(place) or Link()
        offered = self._trackers_choice(place, tracked) if disputed else []
        chosen = self._keys(verdict.entity)
        offered += (c for c in tracked.runners_up if name_of(self._signs[c.sign]) not in chosen)
        doubt = 1 - CONFIDENCE[self._agrees[place], verdict.sure]
        runners_up = tuple(
            replace(each, confidence=round(each.confidence * doubt, 3))
            for each in offered[:RUNNERS_UP]
        )
        return Link(antecedent, _EVIDENCE, self._reason(place), runners_up, disputed=disputed)

    def _trackers_choice(self, place: int, tracked: Link) -> list[Candidate]:
        """None if its answer is nothing, or something that no other sign refers to."""
        if (chain := self._chain_of.get(place)) is None:
            return []
        others = (member for member in chain.members if member != place)
        sign = chain.namer
        if sign is None:  # rather a point that stays in that chain
            sign = min(others, key=self._verdicts.__contains__, default=None)
        confidence = self._tracked.confidence.get(place, 0.0)
        return [] if sign is None else [Candidate(sign, confidence, TRACKERS + tracked.reason)]

    def _reason(self, place: int) -> str:
        verdict, chain = self._verdicts[place], self._chain_of.get(place)
        name = verdict.entity.name if verdict.entity else "no referent"
        why = f" ({verdict.reason})" if verdict.reason else ""
        if self._agrees[place]:
            tracker = "agrees"
        elif chain is None:
            tracker = "says no referent"
        elif chain.namer is None:
            tracker = "says a signer" if chain.signer else "says something unnamed"
        else:
            tracker = f"says {self._signs[chain.namer].gloss}"
        return f"the language model says {name}{why}, and the tracker {tracker}"

    def _function(self, place: int, verdict: Verdict) -> str:
        """What the gloss says comes first. Only `other` has no referent."""
        if stated := self._signs[place].reading.function:
            return stated
        if verdict.entity is None:
            return "other"
        return "pronoun" if verdict.function == "other" else verdict.function

    def _agree(self, place: int, verdict: Verdict) -> bool:
        chain, entity = self._chain_of.get(place), verdict.entity
        if chain is None or entity is None:
            return chain is None and entity is None
        if chain.namer is None:
            return not entity.named_by and chain.signer == entity.signer
        return name_of(self._signs[chain.namer]) in self._keys(entity)

    def _keys(self, entity: Entity | None) -> set[str]:
        return {name_of(self._signs[place]) for place in entity.named_by} if entity else set()

    def _is_placed(self, place: int) -> bool:
        return "chain" in self._signs[place].human and bool(self._signs[place].chain)

    def _contradicts_a_person(self, place: int, verdict: Verdict) -> bool:
        """Such a verdict would also draw the model's other points to the person's entity."""
        sign = self._signs[place]
        if "function" in sign.human and sign.function == "other":
            return True
        given = [getattr(sign, label) for label in ("chain", "referent") if label in sign.human]
        if not given or not all(given):
            return bool(given)
        chain = self._chain_of.get(place)  # the tracker has followed the person
        is_named = chain is not None and (chain.namer is not None or bool(chain.signer))
        return is_named and not self._agree(place, verdict)

    def _tracked_chains(self) -> dict[int, _Chain]:
        tracked = self._tracked
        chain_of: dict[int, _Chain] = {}
        # The tracker names an I that is somebody whom the signer quotes.
        meant = participants(self._document) | tracked.names
        conversing = {*self._document.signers, *(sign.signer for sign in self._signs)}
        conversing |= {UNNAMED_SIGNER, UNNAMED_ADDRESSEE}
        for members in connected({p: link.antecedent for p, link in tracked.links.items()}):
            namers = (place for place in members if naming_rank(self._signs[place]))
            namer = max(namers, key=self._naming, default=None)
            people = (meant[place] for place in members if meant.get(place) in conversing)
            signer = next(people, "") if namer is None else ""
            chain_of |= dict.fromkeys(members, _Chain(members, namer, signer))
        return chain_of

    def _naming(self, place: int) -> tuple[float, int]:
        return self._tracked.naming.get(place, 0.0), naming_rank(self._signs[place])


def _nearest(places: Iterable[int], place: int) -> int:
    return min(places, key=lambda other: abs(other - place))


def _without(values: Mapping[int, _Value], places: Mapping[int, object]) -> dict[int, _Value]:
    return {place: value for place, value in values.items() if place not in places}
