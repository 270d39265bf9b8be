"""An edit while it is being put together: the steps that every intent is made of."""

from collections.abc import Collection, Iterable

import msgspec

from signloci.document.fields import ENTITY_NAME
from signloci.workbench.database import as_json
from signloci.workbench.labels import FOLLOWS, STATUS, Label, Labels, Origin
from signloci.workbench.numbers import Numbers
from signloci.workbench.outline import Outline, name_of
from signloci.workbench.refusals import gone
from signloci.workbench.views import SignView, Target, View

_NO_LABELS = SignView({})
_STANDING = {"given": 3, "file": 2, "accepted": 1}
"""Which of two names an entity keeps in a merge. A model's name has no standing."""


class Proposal:
    """`wanted` gathers the labels to write. Questions are answered as if they were written.

    `view` may be a few edits behind `labels`: `moved` are the signs whose chain those gave.
    """

    def __init__(
        self, outline: Outline, view: View, labels: Labels, moved: Iterable[str], numbers: Numbers
    ) -> None:
        self.outline, self.view, self.labels = outline, view, labels
        self.wanted: dict[tuple[str, str], Label | None] = {}
        self._moved = set(moved)
        self._numbers = numbers
        self._left: set[str] = set()  # the entities that signs were taken out of

    # How things stand

    def own(self, field: str, item: str) -> Label | None:
        """The label in this layer, if it is the person's."""
        label = self._label(field, item)
        return label if label and label.origin != "carried" else None

    def _label(self, field: str, item: str) -> Label | None:
        return self.wanted.get((field, item), self.labels[field].get(item))

    def value(self, field: str, sign: str) -> str:
        label = self._label(field, sign)
        return label.value if label else str(getattr(self.view.signs.get(sign, _NO_LABELS), field))

    def by(self, field: str, sign: str) -> str:
        own = self.own(field, sign)
        return own.origin if own else self.view.signs.get(sign, _NO_LABELS).by.get(field, "")

    def chain(self, sign: str) -> str:
        return self.value("chain", sign)

    def is_checked(self, sign: str) -> bool:
        return bool(self.own("chain", sign)) or sign in self.outline.in_file.get("chain", ())

    def is_done(self, sign: str) -> bool:
        status = self.own(STATUS, sign)
        return sign in self.outline.answered or (status is not None and status.value == "done")

    def mentions(self, entity: str) -> list[str]:
        shown = self.view.entities[entity].mentions if entity in self.view.entities else []
        found = [sign for sign in {*shown, *self._moved} if entity and self.chain(sign) == entity]
        return sorted(found, key=self.outline.places.__getitem__)

    def checked(self, entity: str) -> list[str]:
        return list(filter(self.is_checked, self.mentions(entity)))

    def name(self, entity: str) -> tuple[str, str]:
        """An entity's name, and who gave it."""
        if own := self.own(ENTITY_NAME, entity):
            return own.value, own.origin
        shown = self.view.entities.get(entity)
        if shown and shown.by in ("given", "accepted"):  # and taken back since
            return "", ""
        return (shown.name, shown.by) if shown else ("", "")

    def naming_sign(self, entity: str, among: Collection[str] | None = None) -> str | None:
        """The sign that best shows what an entity is."""
        name, sign = self.name(entity)[0], self.outline.sign
        mentions = [id for id in self.mentions(entity) if among is None or id in among]
        return min(
            mentions,
            key=lambda id: (sign(id).gloss != name, self.outline.is_point(id)),
            default=None,
        )

    def existing(self, entity: str) -> str:
        if not self.mentions(entity):
            raise gone("The entity")
        return entity

    # Which entity is meant

    def new_entity(self, key: str, usual: str = "", also_taken: Collection[str] = ()) -> str:
        """A blind layer takes the `usual` id if it can, so that numbers agree between layers."""
        taken = {*self.view.entities, *self.labels[ENTITY_NAME], *map(self.chain, self._moved)}
        taken.update(also_taken)
        if self.view.blind and usual and usual not in taken:
            return usual
        return self._numbers.new_chains([key], taken)[0]

    def entity_begun_by(self, sign: str) -> str:
        first = self.outline.sign(sign).chain
        is_usual = not self.outline.is_point(sign)
        return self.new_entity(sign, first if is_usual else "")

    def signer_entity(self, signer: str) -> str:
        if signer not in self.outline.signers:
            raise gone("The signer")
        name, first = name_of(signer), self.outline.signer_chains.get(signer, "")
        named = (key for key, label in self.labels[ENTITY_NAME].items() if label.value == name)
        for entity in (self.view.signers.get(signer), *named):
            if entity and self.mentions(entity):
                return entity
        if first and (first not in self.view.entities or not self.mentions(first)):
            return first
        return self.new_entity(f"signer {signer}")

    def entity_of(self, target: Target, sign: str) -> str:
        """The entity that a sign is to join, or none. The name that was offered is vouched for."""
        if target.nothing:
            return ""
        if target.signer is not None:
            entity, name = self.signer_entity(target.signer), name_of(target.signer)
        elif target.sign:
            self.outline.sign(target.sign)
            entity, name = self.chain(target.sign), target.name
            if not entity:
                entity = self.entity_begun_by(target.sign)
                self.carry([target.sign], entity)
        elif target.entity:
            entity = self.existing(target.entity)
            name = target.name or self.name(entity)[0]
        else:
            now = self.chain(sign)
            is_so_already = now and self.is_checked(sign) and not self.name(now)[0]
            return now if is_so_already else self.new_entity(sign)
        self.confirm_name(entity, name)
        return entity

    def entity_shared_with(self, sign: str, others: list[str]) -> str:
        """For signs that a person links. That vouches for the link, and for nothing else."""
        others = sorted(others, key=self.outline.is_point)
        for other in others:
            if self.is_checked(other) and self.chain(other):
                return self.chain(other)
        other, gloss = others[0], self.outline.sign(others[0]).gloss
        entity = self.chain(other)
        signers = {name_of(signer): signer for signer in self.outline.signers}
        meant = self.outline.meant.get(other, "")
        if meant in signers and (not entity or self.name(entity)[0] == meant):
            return self.signer_entity(signers[meant])
        checked = [each for each in self.checked(entity) if each != sign]
        names = {self.name(entity)[0], *(self.outline.sign(each).gloss for each in checked)}
        is_vouched = checked or self.name(entity)[1] in _STANDING
        if entity and (not is_vouched or (gloss in names and not self.outline.is_point(other))):
            return entity
        fresh = self.entity_begun_by(other)
        if self.outline.is_point(other) and (guess := self.name(entity)[0]):
            self.wanted[ENTITY_NAME, fresh] = Label(guess, "carried")
        return fresh

    # Steps

    def give(self, field: str, item: str, value: str, origin: Origin = "given") -> None:
        """A label that the person has given already stays as it is."""
        own = self.own(field, item)
        if own is None or own.value != value:
            self.wanted[field, item] = Label(value, origin)

    def take_back(self, field: str, item: str) -> None:
        self.wanted[field, item] = None

    def set_label(self, field: str, sign: str, value: str) -> None:
        is_suggested = value and value == self.value(field, sign)
        self.give(field, sign, value, "accepted" if is_suggested else "given")

    def set_optional(self, field: str, sign: str, value: str) -> None:
        """For a label that no model gives: empty is no label, unless it hides the file's."""
        if value or self.outline.in_file.get(field, {}).get(sign):
            self.give(field, sign, value)
        else:
            self.take_back(field, sign)

    def join(self, signs: Iterable[str], entity: str) -> None:
        for sign in signs:
            self.outline.sign(sign)
            was = self.chain(sign)
            if was != entity:
                self._left.add(was)
            is_suggested = was == entity and not self.view.blind
            self.give("chain", sign, entity, "accepted" if is_suggested else "given")
            self._moved.add(sign)

    def carry(self, signs: Iterable[str], entity: str) -> None:
        """Keep signs in an entity as the model's opinion. A person's label is never replaced."""
        for sign in signs:
            if self.is_checked(sign) or self.view.blind:
                self.join([sign], entity)
            else:
                self.wanted["chain", sign] = Label(entity, "carried")
                self._moved.add(sign)

    def confirm_name(self, entity: str, name: str) -> None:
        if name and self.name(entity)[1] not in ("given", "accepted"):
            self.give(ENTITY_NAME, entity, self._file_name(entity) or name, "accepted")

    def _file_name(self, entity: str) -> str:
        name, by = self.name(entity)
        return name if by == "file" else ""

    def place(self, sign: str, entity: str, follows: Collection[str] = ()) -> None:
        """Answer what a sign refers to. The points that were linked to it alone come along."""
        self.join([sign, *(self._followers(sign) if entity else ())], entity)
        if self.outline.is_point(sign):
            self.give(STATUS, sign, "done")
            if follows:
                self.give(FOLLOWS, sign, as_json(sorted(follows)))
            else:
                self.take_back(FOLLOWS, sign)

    def _followers(self, sign: str) -> set[str]:
        entity = self.chain(sign)
        if not entity or not self.is_checked(sign):
            return set()
        checked = self.checked(entity)
        is_bare = self.name(entity)[1] not in _STANDING and all(map(self.outline.is_point, checked))
        if is_bare and not self.is_done(sign):
            return set(checked)
        leaders = {
            each: msgspec.json.decode(label.value, type=set[str])
            for each in checked
            if (label := self.own(FOLLOWS, each))
        }
        found = {sign}
        while more := {each for each in leaders.keys() - found if leaders[each] <= found}:
            found |= more
        return found

    def merge(self, entity: str, into: str) -> None:
        """Only the signs that people had placed stay theirs. The better name is kept."""
        if entity == into:
            return
        (name, by), (_, other_by) = self.name(entity), self.name(into)
        if _STANDING.get(by, 0) > _STANDING.get(other_by, 0) and by != "accepted":
            self.give(ENTITY_NAME, into, name, "given" if by == "given" else "accepted")
        self.carry(self.mentions(entity), into)
        self.take_back(ENTITY_NAME, entity)

    def release(self, sign: str) -> None:
        """Take back the answer about a sign, so that the file's or the model's shows again."""
        self._left.add(self.chain(sign))
        for field in ("chain", STATUS, FOLLOWS):
            self.take_back(field, sign)

    def tidy(self, answered: str = "") -> None:
        """Take back what was only there for the sake of signs that have now left."""
        for entity in self._left - {""}:
            checked = self.checked(entity)
            if answered and len(checked) == 1 and not self.is_done(checked[0]):
                self.take_back("chain", checked[0])
            name = self._label(ENTITY_NAME, entity)
            if name and name.origin != "given" and not self._bears(entity, name.value):
                self.take_back(ENTITY_NAME, entity)

    def _bears(self, entity: str, name: str) -> bool:
        """Whether an accepted name still has a reason: it goes with the sign that it is from."""
        shown = self.view.entities.get(entity)
        if shown and name in shown.glosses:
            glosses = (self.outline.sign(each).gloss for each in self.mentions(entity))
            return name in glosses and bool(self.checked(entity))
        return bool(self.checked(entity))
