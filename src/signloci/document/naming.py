"""The names that people have given to entities, followed through merges and splits.

A person names an entity directly, or by giving a `referent` to a sign that stands for it: one that
a person put in the chain, or one that is no point. A referent on any other point says only what
that point refers to, and the resolver then finds its chain.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from signloci.document.fields import ENTITY_NAME
from signloci.document.layers import Layer
from signloci.document.transcript import Kind, Sign


class Naming:
    """`names` is by entity. `referents` is by sign, and counts as people's labels."""

    def __init__(self, signs: Sequence[Sign], chains: dict[str, str], layers: Iterable[Layer]):
        """`chains` are the model's, and `layers` are people's, the earliest first."""
        self.names: dict[str, str] = {}
        self.referents: dict[str, str] = {}
        self._is_point = {sign.id: sign.reading.kind is Kind.POINT for sign in signs}
        self._signs = signs
        self._chains = dict(chains)
        self._placed: set[str] = set()  # signs whose chain a person gave
        self._direct: set[str] = set()  # entities that were named directly
        for layer in layers:
            self._move(layer.columns.get("chain", {}))
            self._name(layer.columns.get(ENTITY_NAME, {}), layer.columns.get("referent", {}))
        self._put_on_signs()

    @cached_property
    def _signs_called(self) -> dict[str, list[str]]:
        called: dict[str, list[str]] = {}
        for sign in self._signs:
            is_signer = sign.reading.person == 1 and self._is_point[sign.id]
            called.setdefault(sign.signer if is_signer else sign.gloss, []).append(sign.id)
        return called

    def _entity_named_by(self, id: str) -> str:
        stands_for_it = id in self._placed or not self._is_point.get(id, True)
        return self._chains.get(id, "") if stands_for_it else ""

    def _move(self, chains: dict[str, str]) -> None:
        """A name stays with the signs that stay. If none stays, it goes where they went."""
        left = {id: old for id, new in chains.items() if (old := self._chains.get(id, new)) != new}
        self._chains |= chains
        self._drop_overruled(chains)
        remaining = set(self._chains.values()) if left else set()
        before = dict(self.names)
        for id, old in left.items():
            if old not in before:
                continue
            is_own = self.referents.get(id) == before[old]
            if old in self.names and (old not in remaining or (is_own and id not in self._placed)):
                self.names.setdefault(chains[id], self.names.pop(old))
                self._direct |= {chains[id]} if old in self._direct else set()
            came_along = chains[id] and self.names.get(chains[id]) == before[old]
            if is_own and id in self._placed and not came_along:
                del self.referents[id]
        self._placed.update(chains)

    def _drop_overruled(self, chains: dict[str, str]) -> None:
        """A point's referent may be another sign's gloss. A later chain without that sign wins."""
        for id in (self.referents.keys() & chains.keys()) - self._placed:
            named = self._signs_called.get(self.referents[id], ())
            if (
                self._is_point.get(id)
                and named
                and all(self._chains.get(e) != chains[id] for e in named)
            ):
                del self.referents[id]

    def _name(self, names: dict[str, str], referents: dict[str, str]) -> None:
        """A new name replaces the old one wherever an earlier layer has it."""
        given = dict(names)
        for id, name in referents.items():
            entity = self._entity_named_by(id)
            if name:
                given.setdefault(entity, name)
            elif self.names.get(entity) == self.referents.get(id, ""):
                del self.names[entity]
        given.pop("", None)
        for id, name in list(self.referents.items()):
            entity = self._entity_named_by(id)
            if entity in given and name == self.names.get(entity):
                self.referents[id] = given[entity]
                if not given[entity]:
                    del self.referents[id]
        self.referents |= referents
        self.names |= given
        self._direct.update(names)
        for id, name in self.referents.items():
            if name:
                self.names.setdefault(self._entity_named_by(id), name)
        self.names = {entity: name for entity, name in self.names.items() if entity and name}

    def _put_on_signs(self) -> None:
        """Files have labels on signs only, so each name is the referent of one sign at least."""
        carried = {(self._chains.get(id), name) for id, name in self.referents.items()}
        free: dict[str, list[str]] = {}
        for id in self._is_point:
            if self._chains.get(id) in self.names and id not in self.referents:
                free.setdefault(self._chains[id], []).append(id)
        for entity, members in free.items():
            chosen = [id for id in members if id in self._placed and entity in self._direct]
            if not chosen and (entity, self.names[entity]) not in carried:
                chosen = [next(filter(self._entity_named_by, members), members[0])]
            self.referents |= dict.fromkeys(chosen, self.names[entity])
