"""Edits to a layer. Each says what it found and what it leaves, so none can overwrite another."""

import re
from collections import defaultdict
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
from msgspec import Meta, Struct

from signloci.document import UPOS, Function
from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.workbench.store import Layer, Project

CERTAINTY = {"not at all": 0.0, "somewhat": 0.5, "very": 1.0}

SIGN_FIELDS = ("chain", "function", "upos", "name", "lexical")
"""The fields of a Sign that a layer can set."""

CHOICES = {
    "upos": UPOS,
    "function": get_args(Function)[1:],
    "name": ("S", "B", "I", "E"),
    "certainty": tuple(CERTAINTY),
    "status": ("done", "skipped"),
}
_TEXT_FIELDS = ("chain", "chain_name", "lexical")
_PLACE = re.compile(r"0|[1-9][0-9]{0,8}")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")

Text = Annotated[str, Meta(max_length=limits.GLOSS_CHARACTERS)]


class Label(NamedTuple):
    value: str
    origin: Literal["given", "accepted"]


class Word(NamedTuple):
    """A highlighted word of a translation. The field `words` holds a JSON list of them."""

    utterance: int
    language: str
    offset: int  # in code points
    text: str


class Change(Struct):
    field: str
    item: Text
    before: Label | None
    after: Label | None


class Edit(Struct):
    key: Annotated[str, Meta(min_length=1, max_length=64)]
    title: Text
    changes: list[Change]


class Updates(Struct):
    """A layer's labels that changed since some revision: field, item, and label or None."""

    revision: int
    labels: list[tuple[str, str, Label | None]]


Labels = dict[str, dict[str, Label]]
"""By field, then by item."""


class Conflict(Exception):
    """Somebody else changed one of these labels first."""


def words_of(value: str) -> list[Word]:
    return msgspec.json.decode(value, type=list[Word]) if value else []


def _is_valid(field: str, value: str) -> bool:
    if field in CHOICES:
        return not value or value in CHOICES[field]
    if field == "words":
        try:
            return not any(_UNWRITABLE.search(w.language + w.text) for w in words_of(value))
        except msgspec.DecodeError:
            return False
    return len(value) <= limits.GLOSS_CHARACTERS and not _UNWRITABLE.search(value)


def _check(change: Change, signs: int) -> None:
    field, item = change.field, change.item
    if field not in (*CHOICES, *_TEXT_FIELDS, "words"):
        raise SignlociError(f"A layer has no field {field[:40]!r}.")
    if field != "chain_name" and not (_PLACE.fullmatch(item) and int(item) < signs):
        raise SignlociError(f"This transcript has no sign {item[:40]!r}.")
    if change.after and not _is_valid(field, change.after.value):
        raise SignlociError(f"{change.after.value[:40]!r} cannot be a value of {field}.")


def save(project: Project, transcript: int, layer: Layer, edit: Edit) -> None:
    """Write all of an edit to disk, or raise and write none of it. Sending it again is harmless."""
    signs = project.transcript(transcript).signs
    for change in edit.changes:
        _check(change, signs)
    with project.database.transaction() as sql:
        if sql.execute("SELECT 1 FROM edits WHERE key = ?", (edit.key,)).fetchone():
            return
        changes = msgspec.json.encode(edit.changes).decode()
        revision = sql.execute(
            "INSERT INTO edits (key, document, layer, blind, title, changes)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (edit.key, transcript, layer.id, layer.blind, edit.title, changes),
        ).lastrowid
        for change in edit.changes:
            key = (transcript, layer.id, change.field, change.item)
            found = sql.execute(
                "SELECT value, origin FROM labels WHERE value IS NOT NULL"
                " AND document = ? AND layer = ? AND field = ? AND item = ?",
                key,
            ).fetchone()
            if found not in (change.before, change.after):
                raise Conflict
            sql.execute(
                "INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)",
                (*key, *(change.after or (None, None)), revision),
            )


def updates(project: Project, transcript: int, layer: int, since: int = 0) -> Updates:
    rows = project.database.rows(
        "SELECT field, item, value, origin, edit FROM labels INDEXED BY labels_by_edit"
        " WHERE document = ? AND layer = ? AND edit > ?",
        *(transcript, layer, since),
    )
    return Updates(
        max((row[-1] for row in rows), default=since),
        [
            (field, item, None if value is None else Label(value, origin))
            for field, item, value, origin, _ in rows
        ],
    )


def no_labels() -> Labels:
    return defaultdict(dict)


def labels(project: Project, transcript: int, layer: int) -> Labels:
    found = no_labels()
    for field, item, label in updates(project, transcript, layer).labels:
        if label:
            found[field][item] = label
    return found
