"""One layer's labels on one transcript as they are stored, and the edits that change them.

Besides the fields of `signloci.document.fields`, a layer has four of the workbench's own.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from signloci.workbench.database import Database, as_json

STATUS = "status"
"""Of a point: `done` or `skipped`."""
FOLLOWS = "follows"
"""Of a point that was answered with other points alone: their ids, as JSON."""
CONFLICT = "conflict"
"""Of a label that a changed file contradicts, or whose sign is gone: a `Clash`."""
LOST = "lost "
"""Before a field's name: a label whose sign is gone. Its item is `version id`."""

Origin = Literal["given", "accepted", "carried"]
"""A person gave the value, or accepted the model's. A `carried` value is still the model's: a
merge or a split took it along without anybody looking at it."""


class Label(NamedTuple):
    value: str
    origin: Origin = "given"
    edit: int = 0  # that made it


class Change(NamedTuple):
    field: str
    item: str
    before: Label | None
    after: Label | None


class Heading(NamedTuple):
    """What an edit says of itself."""

    title: str
    key: str = ""
    tab: str = ""
    blind: bool = False


class Made(NamedTuple):
    """An edit in the history."""

    tab: str
    version: int
    title: str
    changes: list[Change]


class Clash(Struct, kw_only=True):
    """A label that differs from what a changed file says, in the words that the page shows."""

    field: str
    title: str
    ours: str
    theirs: str = ""
    sign: str = ""
    utterance: str = ""
    lost: bool = False

    @property
    def key(self) -> str:
        return f"{self.field} {self.sign or self.utterance}"

    @staticmethod
    def of(label: Label) -> "Clash":
        return msgspec.json.decode(label.value, type=Clash)

    def as_label(self) -> Label:
        return Label(as_json(self))


Labels = defaultdict[str, dict[str, Label]]
"""By field, then by item."""

Wanted = Mapping[tuple[str, str], Label | None]
"""By field and item. None takes a label back."""


class Stored:
    def __init__(self, database: Database, transcript: int, layer: int) -> None:
        self._database = database
        self._place = transcript, layer

    def revision(self) -> int:
        """The id of the latest edit, or 0."""
        query = "SELECT edit FROM progress WHERE transcript = ? AND layer = ?"
        return int(max(self._database.rows(query, *self._place), default=[0])[0])

    def read(self) -> Labels:
        found: Labels = defaultdict(dict)
        for field, item, value, origin, edit in self._database.rows(
            "SELECT field, item, value, origin, edit FROM labels"
            " WHERE transcript = ? AND layer = ? AND value IS NOT NULL",
            *self._place,
        ):
            found[field][item] = Label(value, origin, edit)
        return found

    def taken_back(self) -> dict[tuple[str, str], int]:
        """The edit that took each former label back, by field and item."""
        rows = self._database.rows(
            "SELECT field, item, edit FROM labels"
            " WHERE transcript = ? AND layer = ? AND value IS NULL",
            *self._place,
        )
        return {(field, item): edit for field, item, edit in rows}

    def edits(self, after: int = 0) -> Iterator[Made]:
        """In order, from the one that follows the edit of this id."""
        return self._edits("id > ?", after)

    def edit(self, key: str) -> Made | None:
        return next(self._edits("key = ?", key), None)

    def _edits(self, where: str, value: object) -> Iterator[Made]:
        for *about, changes in self._database.rows(
            "SELECT tab, version, title, changes FROM edits"
            f" WHERE transcript = ? AND layer = ? AND {where} ORDER BY id",
            *(*self._place, value),
        ):
            yield Made._make([*about, msgspec.json.decode(changes, type=list[Change])])

    def write(self, heading: Heading, now: Labels, wanted: Wanted) -> list[Change]:
        """Make one edit, whole or not at all. `now` is what the layer holds before it.

        A label that names an edit keeps that one, so undoing leaves things exactly as they were.
        """
        changes = [Change(*key, now[key[0]].get(key[1]), after) for key, after in wanted.items()]
        changes = [change for change in changes if change.before or change.after]
        with self._database.transaction() as sql:
            [(edit,)] = self._database.rows(
                "INSERT INTO edits (key, tab, transcript, version, layer, blind, title, changes)"
                " SELECT ?, ?, id, version, ?, ?, ?, ? FROM transcripts WHERE id = ? RETURNING id",
                *(heading.key or secrets.token_hex(16), heading.tab, self._place[1], heading.blind),
                *(heading.title, as_json(changes), self._place[0]),
            )
            changes = [_stamped(change, edit) for change in changes]
            sql.executemany(
                "INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    (*self._place, field, item, *(after or (None, None, edit)))
                    for field, item, _, after in changes
                ),
            )
            self.count(edit)
        return changes

    def count(self, edit: int) -> None:
        """Bring the layer's progress up to date. Points answered in the file count as done."""
        self._database.rows(
            """
            WITH own AS (
                SELECT field, item, value FROM labels WHERE transcript = ?1 AND layer = ?2
                AND field IN (?4, ?5) AND value IS NOT NULL
            ), in_file AS (
                SELECT value FROM contents, json_each(answered) WHERE transcript = ?1
            ), further AS (
                SELECT value FROM own WHERE field = ?4 AND item NOT IN in_file
            )
            INSERT OR REPLACE INTO progress VALUES (
                ?1, ?2,
                (SELECT count(*) FROM in_file)
                + (SELECT count(*) FROM further WHERE value = 'done'),
                (SELECT count(*) FROM further WHERE value = 'skipped'),
                (SELECT count(*) FROM own WHERE field = ?5),
                ?3
            )
            """,
            *(*self._place, edit, STATUS, CONFLICT),
        )


def _stamped(change: Change, edit: int) -> Change:
    if change.after is None or change.after.edit:
        return change
    return change._replace(after=change.after._replace(edit=edit))
