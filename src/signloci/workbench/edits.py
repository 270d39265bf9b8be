"""Saving an edit. It says what its maker saw, so none overwrites another's work unasked."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from signloci.document.fields import DRAFT, ENTITY_NAME
from signloci.support.errors import SignlociError
from signloci.workbench import intents, settle
from signloci.workbench.desks import Desk
from signloci.workbench.intents import AnyIntent, Seen
from signloci.workbench.labels import Heading, Label, Made
from signloci.workbench.layers import is_label
from signloci.workbench.moves import Moves
from signloci.workbench.outline import field_in_words
from signloci.workbench.proposal import Proposal
from signloci.workbench.refusals import Conflict, gone
from signloci.workbench.store import Project

Name = Annotated[str, Meta(min_length=1, max_length=64)]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Key = tuple[str, str]


class Edit(Struct):
    key: Name  # an edit that is sent twice counts once
    tab: Name
    version: Count  # of the transcript
    intent: AnyIntent
    revision: Count = 0  # of the layer, when the person began
    before: list[tuple[str, str, Any]] = []  # item, field and value, as then shown
    force: bool = False


class Outdated(Exception):
    """The desk was opened on a transcript that has changed since."""


def save(project: Project, desk: Desk, edit: Edit) -> None:
    """Write all of an edit to disk, or raise and write none of it."""
    while True:
        try:
            with project.database.transaction():
                if project.transcript(desk.outline.about.id) != desk.outline.about:
                    raise Outdated
                if desk.stored.edit(edit.key):
                    return
                if proposal := desk.proposal():
                    title = _Saving(project, desk, edit, proposal).propose()
                    heading = Heading(title, edit.key, edit.tab, desk.person.blind)
                    desk.write(heading, proposal.wanted)
                    return
        except SignlociError as error:
            if not isinstance(error, Conflict):
                desk.forget()
            raise
        desk.view()


class _Saving:
    def __init__(self, project: Project, desk: Desk, edit: Edit, proposal: Proposal) -> None:
        self._project, self._desk, self._edit, self._proposal = project, desk, edit, proposal
        self._outline = desk.outline
        self._moves: dict[int, Moves] = {}

    def _from(self, version: int) -> Moves:
        if version not in self._moves:
            self._moves[version] = Moves.since(self._project, self._outline.about, version)
        return self._moves[version]

    def propose(self) -> str:
        edit, proposal = self._edit, self._proposal
        intent, moves = edit.intent, self._from(edit.version)
        seen: Seen = {
            (field, moves.item(field, item) or ""): moves.value(field, value)
            for item, field, value in edit.before
        }
        if isinstance(intent, intents.Undo):
            title, contested = self._undo(self._desk.stored.edit(intent.edit))
        else:
            if isinstance(intent, intents.Settle | intents.TakeAgreed):
                if not self._desk.person.final:
                    raise SignlociError("Disagreements are settled in the final layer.")
                title = settle.propose(self._project, proposal, intent)
            else:
                if not moves.is_none:
                    carried = moves.intent(msgspec.to_builtins(intent))
                    intent = msgspec.convert(carried, type(intent))
                title = intent.propose(proposal, seen)
            contested = self._changed_elsewhere() | self._changed_in_file(seen)
        if not edit.force and (clashes := self._clashes(contested)):
            raise Conflict(
                "This was changed elsewhere while you were working on it.",
                reason="conflict",
                clashes=clashes,
            )
        return title

    def _undo(self, made: Made | None) -> tuple[str, set[Key]]:
        if made is None:
            raise gone("The edit to undo")
        moves, contested = self._from(made.version), set()
        for field, old_item, before, after in made.changes:
            if (item := moves.item(field, old_item)) is None:
                raise gone("A sign of that edit")
            now = self._proposal.labels[field].get(item)
            if (now and now.value) != (after and moves.value(field, after.value)):
                contested.add((field, item))
            restored = before and before._replace(value=moves.value(field, before.value))
            self._proposal.wanted[field, item] = restored
        return made.title, contested

    def _changed_elsewhere(self) -> set[Key]:
        """The labels that another tab was the last to change, after the person began."""
        last_tab = {}
        for made in self._desk.stored.edits(after=self._edit.revision):
            moves = self._from(made.version)
            for field, item, _, _ in made.changes if made.tab else ():
                last_tab[field, moves.item(field, item) or ""] = made.tab
        return {key for key, tab in last_tab.items() if tab != self._edit.tab}

    def _changed_in_file(self, seen: Seen) -> set[Key]:
        """The labels that a new version of the file gave, after the person began."""
        if self._edit.version == self._outline.about.version:
            return set()
        in_file = self._outline.in_file
        return {
            (field, item)
            for (field, item), value in seen.items()
            if in_file.get(field, {}).get(item, value) != value
        }

    def _clashes(self, contested: set[Key]) -> list[dict[str, str]]:
        proposal, clashes = self._proposal, []
        for (field, item), wanted in proposal.wanted.items():
            if (field, item) not in contested or not is_label(field) or field == "word_places":
                continue
            in_file = self._outline.in_file.get(field, {}).get(item)
            now = proposal.labels[field].get(item) or (None if in_file is None else Label(in_file))
            is_persons = now and now.origin != "carried"
            if now and is_persons and now.value != (wanted and wanted.value):
                clashes.append(
                    {
                        "item": item,
                        "field": field,
                        "title": self._title(field, item),
                        "theirs": self._in_words(field, now),
                        "yours": self._in_words(field, wanted),
                    }
                )
        return clashes

    def _title(self, field: str, item: str) -> str:
        if field == ENTITY_NAME or field.startswith(DRAFT):
            return field_in_words(field)
        return f"{field_in_words(field)} of {self._outline.sign(item).describe()}"

    def _in_words(self, field: str, label: Label | None) -> str:
        if label is None:
            return "No answer"
        if field != "chain":
            return label.value or "Empty"
        if not label.value:
            return "No referent"
        sign = self._proposal.naming_sign(label.value)
        gloss = self._outline.sign(sign).gloss if sign and not self._outline.is_point(sign) else ""
        return self._outline.title(self._proposal.name(label.value)[0] or gloss)
