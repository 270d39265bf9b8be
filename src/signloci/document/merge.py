"""Merging the labels of two versions of a transcript, three ways, from what was last written.

A change on one side wins, and erasing is a change. Where both sides changed one label, ours stays
and the conflict is reported with theirs.
"""

from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from signloci.document.alignment import Alignment, pair_chains
from signloci.document.fields import DRAFT, ENTITY_NAME, ends_of
from signloci.document.layers import Columns, Layer
from signloci.document.record import NO_LABEL, fingerprint


class Conflict(NamedTuple):
    field: str
    id: str
    ours: str
    theirs: str  # empty if it was erased


class Base(NamedTuple):
    """The fingerprints, or hints, of people's labels on each side when the two last met."""

    ours: Columns
    theirs: Columns


Held = set[tuple[str, str, str]]
"""The field, item and fingerprint of each value that a workbench has had. Names have no item."""


class Seen(NamedTuple):
    """What a workbench knows, by which it finds the base of a merge with a file."""

    in_file: Columns  # the labels of the file when it was last taken in
    edited: Columns  # those that had been edited in it, as in `History.written`
    held: Held
    exported: Columns | None = None  # what it has written to this very file since, if it knows

    def base(
        self, field: str, id: str, now: str | None, edit: str | None, typed: str | None = None
    ) -> str:
        """What an export has written to the file since, or else what the file had then.

        `now` is the file's value. If that is a person's edit, `edit` is what it replaced.
        `typed` is the sign's own referent, where `now` is a name given on another sign.
        """
        if self.exported is not None:
            sent = self.exported.get(field, {}).get(id)
            return NO_LABEL if sent is None else fingerprint(sent)
        was = self.in_file.get(field, {}).get(id)
        is_new_edit = edit and edit != self.edited.get(field, {}).get(id)
        if now is not None and (now != was or is_new_edit):
            written = edit or fingerprint(now if typed is None else typed)
            key = (ENTITY_NAME, "", written) if field == "referent" else (field, id, written)
            if key in self.held:
                return written
        return NO_LABEL if was is None else fingerprint(was)


def fingerprints(labels: Columns) -> Columns:
    return {
        field: {id: fingerprint(value) for id, value in column.items()}
        for field, column in labels.items()
    }


def merge(ours: Columns, theirs: Columns, base: Base) -> tuple[Columns, list[Conflict]]:
    """Those of our labels that give way to theirs, and the conflicts.

    The merged labels are a layer of theirs below `Layer.less` of ours.
    """
    outdated: Columns = {}
    conflicts = []
    for field, column in ours.items():
        others = theirs.get(field, {})
        for id, value in column.items():
            other = others.get(id)
            if other == value or not has_changed(other, base.theirs, field, id):
                continue
            if not has_changed(value, base.ours, field, id):
                outdated.setdefault(field, {})[id] = value
            elif value or other:
                conflicts.append(Conflict(field, id, value, other or ""))
    return outdated, conflicts


def has_changed(value: str | None, base: Columns, field: str, id: str) -> bool:
    now = NO_LABEL if value is None else fingerprint(value)
    return not now.endswith(base.get(field, {}).get(id, NO_LABEL))


def moved(labels: Columns, alignment: Alignment) -> tuple[Columns, Columns]:
    """Labels under the other version's ids, and those whose sign or utterance it lacks."""
    kept: Columns = {}
    lost: Columns = {}
    for field, column in labels.items():
        if field == ENTITY_NAME:
            kept[field] = dict(column)
        else:
            ids = alignment.utterances if field.startswith(DRAFT) else alignment.signs
            kept[field] = {ids[id]: value for id, value in column.items() if id in ids}
            if left := {id: value for id, value in column.items() if id not in ids}:
                lost[field] = left
    if "link" in kept:
        kept["link"] = {
            id: link and link.moved(alignment.places) for id, link in kept["link"].items()
        }
    return kept, lost


def chain_ids(ours: Mapping[str, str], theirs: Mapping[str, str]) -> dict[str, str]:
    """What to call our chains among theirs, where the two were numbered apart. Both are by sign."""
    same = {chain for id, chain in ours.items() if theirs.get(id) == chain}
    paired = pair_chains(
        {id: chain for id, chain in ours.items() if chain not in same},
        {id: chain for id, chain in theirs.items() if chain not in same},
    )
    taken = set(theirs.values())
    used = taken | set(ours.values())
    free = (chain for number in count(1) if (chain := f"c{number}") not in used)
    clashing = sorted((set(ours.values()) & taken) - same - paired.keys() - {""})
    return paired | {chain: next(free) for chain in clashing}


def renamed(layer: Layer, ids: Mapping[str, str]) -> Layer:
    """With other ids for some chains."""
    columns = dict(layer.columns)
    if "chain" in columns:
        columns["chain"] = {id: ids.get(chain, chain) for id, chain in columns["chain"].items()}
    if ENTITY_NAME in columns:
        columns[ENTITY_NAME] = {ids.get(id, id): name for id, name in columns[ENTITY_NAME].items()}
    if "arguments" in columns:
        columns["arguments"] = {
            id: text and ">".join(ids.get(end, end) for end in ends_of(text))
            for id, text in columns["arguments"].items()
        }
    return Layer(layer.author, columns)
