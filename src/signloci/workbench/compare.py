"""Annotators' layers side by side: what each says of each sign, in terms that can be compared.

Each annotator's chains have ids of their own, so they are first paired into shared entities. One
slip in a long chain is then one disagreement, and not one for every sign of the chain.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from signloci.document.alignment import pair_chains
from signloci.document.fields import ENTITY_NAME
from signloci.workbench.labels import Label, Labels
from signloci.workbench.layers import is_label
from signloci.workbench.outline import Outline, name_of

OF_ANSWER = ("certainty", "words")
"""These say something about one answer, so they are compared only among those who gave it."""


class Shared(Struct, eq=False):
    """One entity, as one or more layers have it."""

    ids: dict[int, str]  # by layer
    members: set[str]
    grounds: set[str]  # its names, and the glosses that name it
    signer: str | None = None


class Opinion(NamedTuple):
    value: str | Shared | None  # of a chain: the entity, or "" for none. None: no longer said
    layers: tuple[int, ...]


class Topic(Struct):
    """What the annotators say of one label. For an entity's name, `item` is its first sign."""

    field: str
    item: str
    opinions: list[Opinion]
    edit: int  # the last in which any of them changed it
    final: Label | None
    chosen: int | None  # the opinion that the final layer has
    entity: Shared | None = None  # whose name it is

    @property
    def state(self) -> str:
        """`agreed` is undisputed and not in the final layer yet; `same` is undisputed and in it."""
        is_disputed = len(self.opinions) > 1
        if self.final is None:
            return "open" if is_disputed else "agreed"
        if self.chosen is not None and not is_disputed:
            return "same"
        return "settled" if self.final.edit > self.edit else "reopened"


class Comparison:
    """`layers` are the annotators'. `withdrawn` has, for each, the edits that took labels back."""

    def __init__(
        self,
        outline: Outline,
        layers: dict[int, Labels],
        withdrawn: dict[int, dict[tuple[str, str], int]],
        final_id: int,
        final: Labels,
    ) -> None:
        self.outline, self.final_id = outline, final_id
        self.layers = {key: _own(labels) for key, labels in layers.items()}
        self.final = _own(final)
        self._withdrawn = withdrawn
        self.entities: list[Shared] = []
        for layer, labels in (*self.layers.items(), (final_id, self.final)):
            self._add(layer, labels)
        self._shared = {key: each for each in self.entities for key in each.ids.items()}
        self._holders = {
            entity: {layer for layer in entity.ids if self._has_points(layer, entity)}
            for entity in self.entities
        }
        chains = {topic.item: topic for topic in self._chain_topics()}
        self.topics = [*chains.values(), *self._other_topics(chains), *self._name_topics()]
        self.topics.sort(key=lambda topic: outline.places.get(topic.item, len(outline.signs)))

    # Pairing chains

    def _chains(self, layer: int, labels: Labels) -> dict[str, Shared]:
        chains: dict[str, Shared] = {}
        for sign, label in labels["chain"].items():
            if label.value:
                chain = chains.setdefault(label.value, Shared({layer: label.value}, set(), set()))
                chain.members.add(sign)
        signers = {name_of(signer): signer for signer in self.outline.signers}
        at_first = {chain: signer for signer, chain in self.outline.signer_chains.items()}
        for id, chain in chains.items():
            nouns = (self.outline.sign(s) for s in chain.members if not self.outline.is_point(s))
            chain.grounds = {text for s in nouns for text in (s.gloss, s.reading.base) if text}
            meant = {self.outline.meant.get(sign) for sign in chain.members} - {None}
            if name := labels[ENTITY_NAME].get(id):
                chain.grounds.add(name.value)
                is_renamed = name.origin == "given" and name.value not in signers
                chain.signer = at_first.get(id) if is_renamed else signers.get(name.value)
            elif not chain.grounds and len(meant) == 1 and len(chain.members) > 1:
                chain.signer = signers.get(meant.pop() or "")
        return chains

    def _add(self, layer: int, labels: Labels) -> None:
        own = self._chains(layer, labels)
        holders = defaultdict(list)
        for number, entity in enumerate(self.entities):
            for key in (*entity.members, *_marks(entity)):
                holders[key].append(number)
        evidence = [
            (id, str(number), key)
            for id, chain in own.items()
            for number in {n for key in (*chain.members, *_marks(chain)) for n in holders[key]}
            if _may_be_one(chain, self.entities[number])
            for key in (None, *(chain.members & self.entities[number].members))
        ]
        evidence.sort(key=lambda each: each[:2])
        paired = pair_chains({e: e[0] for e in evidence}, {e: e[1] for e in evidence})
        for id, chain in own.items():
            if id not in paired:
                self.entities.append(chain)
                continue
            entity = self.entities[int(paired[id])]
            entity.ids[layer] = id
            entity.members |= chain.members
            entity.grounds |= chain.grounds

    def holds(self, layer: int, sign: str, entity: Shared) -> bool:
        label = self.layers[layer]["chain"].get(sign)
        return label is not None and label.value == entity.ids.get(layer)

    def _has_points(self, layer: int, entity: Shared) -> bool:
        points = filter(self.outline.is_point, entity.members)
        return layer != self.final_id and any(self.holds(layer, sign, entity) for sign in points)

    # Opinions

    def _said(self, field: str, item: str) -> dict[int, Label]:
        found = ((layer, labels[field].get(item)) for layer, labels in self.layers.items())
        return {layer: label for layer, label in found if label}

    def _items(self, field: str) -> set[str]:
        """Those with a label, and those that the final layer took before it was taken back."""
        given = {item for labels in self.layers.values() for item in labels[field]}
        withdrawn = self._withdrawn.values()
        return given | {i for i in self.final[field] if any((field, i) in w for w in withdrawn)}

    def _topic(
        self, field: str, item: str, values: dict[int, str | Shared], in_final: str | Shared | None
    ) -> Topic:
        holders: dict[str | Shared | None, list[int]] = defaultdict(list)
        for layer, value in sorted(values.items()):
            holders[value].append(layer)
        withdrawn = {
            k: each[field, item] for k, each in self._withdrawn.items() if (field, item) in each
        }
        opinions = [Opinion(value, tuple(layers)) for value, layers in holders.items()]
        edits = [*(label.edit for label in self._said(field, item).values()), *withdrawn.values()]
        chosen = next((n for n, each in enumerate(opinions) if each.value == in_final), None)
        opinions = opinions or [Opinion(None, tuple(withdrawn))]
        return Topic(
            field, item, opinions, max(edits, default=0), self.final[field].get(item), chosen
        )

    def _chain_topics(self) -> Iterator[Topic]:
        for sign in self._items("chain"):
            values: dict[int, str | Shared] = {
                layer: self._shared.get((layer, label.value), "")
                for layer, label in self._said("chain", sign).items()
            }
            for entity in [] if self.outline.is_point(sign) else list(values.values()):
                # Whoever has points in a chain but not this noun disagrees about it.
                if isinstance(entity, Shared):
                    values = dict.fromkeys(self._holders[entity], "") | values
            final = self.final["chain"].get(sign)
            in_final = self._shared.get((self.final_id, final.value), "") if final else None
            yield self._topic("chain", sign, values, in_final)

    def _other_topics(self, chains: dict[str, Topic]) -> Iterator[Topic]:
        fields = {field for labels in (*self.layers.values(), self.final) for field in labels}
        for field in sorted(fields - {"chain", ENTITY_NAME, "word_places"}):
            for item in self._items(field) if is_label(field) else ():
                said = self._said(field, item)
                if field in OF_ANSWER and (answer := chains.get(item)) and len(answer.opinions) > 1:
                    if answer.chosen is None:
                        continue
                    holders = answer.opinions[answer.chosen].layers
                    if not (said := {key: each for key, each in said.items() if key in holders}):
                        continue
                values: dict[int, str | Shared] = {key: each.value for key, each in said.items()}
                final = self.final[field].get(item)
                yield self._topic(field, item, values, final and final.value)

    def names(self, entity: Shared) -> dict[int, Label]:
        found = (
            (k, self.layers[k][ENTITY_NAME].get(id))
            for k, id in entity.ids.items()
            if k in self.layers
        )
        return {layer: label for layer, label in found if label}

    def _name_topics(self) -> Iterator[Topic]:
        for entity in self.entities:
            if names := self.names(entity):
                final = self.final[ENTITY_NAME].get(entity.ids.get(self.final_id, ""))
                first = min(entity.members, key=self.outline.places.__getitem__)
                values: dict[int, str | Shared] = {key: each.value for key, each in names.items()}
                topic = self._topic(ENTITY_NAME, first, values, final and final.value)
                topic.edit = max(label.edit for label in names.values())
                topic.final, topic.entity = final, entity
                yield topic


def _own(labels: Labels) -> Labels:
    own: Labels = defaultdict(dict)
    for field, each in list(labels.items()):
        own[field] = {item: label for item, label in each.items() if label.origin != "carried"}
    return own


def _marks(entity: Shared) -> list[tuple[str, str]]:
    """What two chains with no sign in common may still be known by."""
    signer = [] if entity.signer is None else [("signer", entity.signer)]
    return [*signer, *(("id", id) for id in set(entity.ids.values()))]


def _may_be_one(first: Shared, second: Shared) -> bool:
    """A signer is nobody else, and what has a name is not what has none."""
    if first.signer is not None or second.signer is not None:
        return first.signer == second.signer
    if bool(first.grounds) != bool(second.grounds):
        return False
    smaller = min(len(each.members) for each in (first, second))
    shared = len(first.members & second.members)
    if first.grounds and shared < 2:
        return not first.grounds.isdisjoint(second.grounds)
    return not first.grounds.isdisjoint(second.grounds) or 2 * shared > smaller
