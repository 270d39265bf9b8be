"""Merging the labels that changed in a file into an annotator's layer, by `document.merge`.

The base of the merge is what the file had when it was last taken in. If the layer has been exported
to it since, the base is what that export wrote.
"""

from collections.abc import Iterator

from signloci.document import merge
from signloci.document.fields import DRAFT, ENTITY_NAME
from signloci.document.layers import Columns, combined
from signloci.document.merge import Held
from signloci.document.record import NO_LABEL
from signloci.workbench.labels import Clash, Labels
from signloci.workbench.layers import Stack, is_label
from signloci.workbench.outline import Outline, copy_of, field_in_words


class FileChanges:
    """`before` has the labels of the file's last version, under the ids of the new one.

    `edited_before` has those that were edited in it, and is None unless signloci wrote it.
    """

    def __init__(self, new: Outline, before: Columns, edited_before: Columns | None) -> None:
        self._new, self._before, self._edited_before = new, before, edited_before or {}
        history = new.document.history
        self._edited = history.written if history else {}
        self._as_typed = combined(layer for layer in new.document.layers if layer.is_checked)
        self._was_output = edited_before is not None

    def merge_into(self, labels: Labels, held: Held, exported: Columns | None) -> Iterator[Clash]:
        """Take out the labels that only the file has changed. Where both sides did, ours stays."""
        ours: Columns = {
            field: {id: each.value for id, each in column.items() if each.origin != "carried"}
            for field, column in labels.items()
            if is_label(field) and field != ENTITY_NAME
        }
        own_chains = ours.get("chain", {})
        chains = {sign.id: own_chains.get(sign.id, sign.chain) for sign in self._new.signs}
        ours["referent"] = self._referents(labels, own_chains, chains)
        seen = merge.Seen(self._before, self._edited_before, held, exported)
        base = {
            field: {id: self._base(field, id, seen) for id in column}
            for field, column in ours.items()
        }
        outdated, conflicts = merge.merge(ours, self._new.in_file, merge.Base(base, base))
        renamed = {
            chains[id]
            for id in outdated.pop("referent", ())
            if chains[id] == self._new.sign(id).chain
        }
        for chain in renamed:
            labels[ENTITY_NAME].pop(chain, None)
        for field, column in outdated.items():
            for id in column:
                del labels[field][id]
        moved = {*outdated.get("chain", ()), *(e.id for e in conflicts if e.field == "chain")}
        for conflict in conflicts:
            if conflict.field == "referent":
                if conflict.id in moved or chains[conflict.id] in renamed:
                    continue
                if self._names_entity(conflict.id):  # so one conflict stands for all its signs
                    renamed.add(chains[conflict.id])
            if conflict.field != "word_places":
                yield self._clash(conflict, labels, chains)

    def _names_entity(self, sign: str) -> bool:
        """Whether a referent that the file has on this sign is the name of its whole entity."""
        return not self._new.is_point(sign) or sign in self._new.in_file.get("chain", ())

    def _referents(
        self, labels: Labels, own_chains: dict[str, str], chains: dict[str, str]
    ) -> dict[str, str]:
        """The layer names entities, and a file names signs. This is the layer in a file's terms."""
        names = {id: e.value for id, e in labels[ENTITY_NAME].items() if e.origin != "carried"}
        typed = self._new.in_file.get("referent", {})
        referents = {}
        for id in typed.keys() | self._before.get("referent", {}).keys():
            if id not in chains:  # the other hand's copy of a sign
                continue
            sign = self._new.sign(id)
            if chains[id] in names and (id in own_chains or self._names_entity(id)):
                referents[id] = names[chains[id]]
            elif id in own_chains and not self._names_entity(id) and sign.chain != chains[id]:
                referents[id] = ""  # the answer has no name, and is not the one that was typed
        return dict(sorted(referents.items(), key=lambda each: self._new.places[each[0]]))

    def _base(self, field: str, id: str, seen: merge.Seen) -> str:
        now = self._new.in_file.get(field, {}).get(id)
        if now is None and not self._is_erased(field, id):
            return NO_LABEL
        typed = self._as_typed.get(field, {}).get(id, now)
        return seen.base(field, id, now, self._edited.get(field, {}).get(id), typed)

    def _is_erased(self, field: str, sign: str) -> bool:
        """Of a label that is missing, not emptied. An older file may have replaced an export.

        A name, though, may have gone with its whole tier, to anonymise the file.
        """
        is_still_placed = sign in self._new.in_file.get("chain", ())
        return not self._was_output or (field in ("referent", "words") and is_still_placed)

    def _clash(self, conflict: merge.Conflict, labels: Labels, chains: dict[str, str]) -> Clash:
        field, id, ours, theirs = conflict
        title = field_in_words(field)
        if field.startswith(DRAFT):
            return Clash(field=field, title=title, ours=ours, theirs=theirs, utterance=id)
        sign = self._new.sign(id)
        if field in ("chain", "referent"):
            if field == "chain" or not ours:
                shown = Stack(copy_of(self._new.document), "").with_drafts(labels)
                ours = next((each.name for each in shown.entities if each.id == chains[id]), "")
            ours = self._new.title(ours) if chains[id] else "No referent"
            is_emptied = field == "chain" and not theirs
            theirs = "No referent" if is_emptied else self._new.title(theirs and sign.referent)
        title = f"{title} of {sign.describe()}"
        return Clash(field=field, title=title, ours=ours, theirs=theirs, sign=id)
