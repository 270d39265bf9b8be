"""Projects of version 1, which named signs by their places. Nothing further in knows of them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from signloci.coref.referents import participants, referent_of
from signloci.document import Document, Kind
from signloci.document.fields import ENTITY_NAME
from signloci.formats import jsonl
from signloci.workbench.database import Database, as_json
from signloci.workbench.labels import Change, Label
from signloci.workbench.store import File, Project

_DOCUMENTS = """
    SELECT id, (
        SELECT max(later.id) FROM documents AS later WHERE later.id = documents.id
        OR (later.path != '' AND later.path = documents.path
            AND later.name_in_original = documents.name_in_original)
    ), EXISTS (SELECT 1 FROM labels WHERE document = documents.id AND value IS NOT NULL)
    FROM documents ORDER BY id DESC
"""
"""Each row's id, that of its file's latest version, and whether it holds a label."""


def migrate(old: Database, *, in_place: bool) -> Path | None:
    """Returns the copy that was kept, if the project's own file is changed."""
    backup = _keep_copy(old) if in_place else None
    with (
        TemporaryDirectory(prefix="signloci-") as folder,
        Project(Path(folder, "new.signloci"), create=True) as new,
    ):
        with new.database.transaction() as sql:
            sql.execute("PRAGMA defer_foreign_keys = ON")
            _Migration(old, new).run()
        old.become(new.database, in_place=in_place)
    return backup


def _keep_copy(old: Database) -> Path:
    path = old.path
    endings = chain([""], (f"-{number}" for number in count(2)))
    names = (path.with_name(f"{path.stem}.version1{ending}{path.suffix}") for ending in endings)
    backup = next(name for name in names if not name.exists())
    old.save_copy(backup)
    return backup


class _Migration:
    def __init__(self, old: Database, new: Project) -> None:
        self._old, self._new, self._write = old, new, new.database.rows
        self._files: dict[tuple[str, str], int] = {}

    def run(self) -> None:
        old = self._old
        self._write("UPDATE project SET id = ?", old.rows("SELECT id FROM project")[0][0])
        for row in old.rows("SELECT id, name, blind, final, secret_sha256 FROM layers"):
            self._write("INSERT INTO layers VALUES (?, ?, ?, ?, ?, 0)", *row)
        for key, latest, has_labels in old.rows(_DOCUMENTS):
            [(content,)] = old.rows("SELECT jsonl FROM documents WHERE id = ?", key)
            [document] = jsonl.loads(content, old.path)
            is_listed = key == latest or has_labels
            self._add_file(key, document, is_latest=key == latest, is_listed=is_listed, of=latest)
            self._add_edits(key, document, key if is_listed else latest, version=int(is_listed))
            for (layer,) in old.rows("SELECT DISTINCT layer FROM edits WHERE document = ?", key):
                if is_listed:
                    self._add_labels(key, layer, document)

    def _add_file(
        self, key: int, document: Document, *, is_latest: bool, is_listed: bool, of: int
    ) -> None:
        """An earlier version in which labels stayed behind is now a transcript of its own."""
        [(name, digest, path, is_elan, added, file_name, content)] = self._old.rows(
            "SELECT documents.name, original, path, is_elan, added, originals.name, content"
            " FROM documents JOIN originals ON original = sha256 WHERE id = ?",
            key,
        )
        if not is_listed:
            self._write(
                "INSERT OR IGNORE INTO originals VALUES (?, ?, ?)", digest, file_name, content
            )
            self._write("INSERT INTO versions VALUES (?, ?, ?, '{}', NULL)", of, -key, digest)
            return
        path = path if is_latest else ""
        if (digest, path) not in self._files:
            file = File(0, file_name or f"{document.name}.jsonl", digest, path, {})
            self._files[digest, path] = self._new.put_file(file, content)
        self._write(
            "INSERT INTO transcripts (id, name, file, name_in_file, added) VALUES (?, ?, ?, '', ?)",
            *(key, name, self._files[digest, path], added),
        )
        document.source = content if is_elan else None
        relations = {
            name for sign in document.signs if sign.link for name, _ in sign.link.relations
        }
        resolver = "paper" if any(name.startswith("P_") for name in relations) else "loci"
        self._new.put_document(key, document, {"resolver": resolver})
        for track in self._old.rows("SELECT * FROM tracks WHERE document = ?", key):
            self._write("INSERT INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *track)
            for part in self._old.rows("SELECT * FROM track_parts WHERE track = ?", track[0]):
                self._write("INSERT INTO track_parts VALUES (?, ?, ?)", *part)

    def _add_edits(self, key: int, document: Document, transcript: int, version: int) -> None:
        """The history of a version that is no longer listed is kept as that of version 0."""
        ids = [sign.id for sign in document.signs]
        query = "SELECT id, key, layer, blind, made, title, changes FROM edits WHERE document = ?"
        for edit, edit_key, layer, blind, made, title, text in self._old.rows(query, key):
            changes = []
            for each in msgspec.json.decode(text):
                before, after = (
                    dict(_converted(each["field"], each["item"], each[side], ids))
                    for side in ("before", "after")
                )
                changes += [Change(*label, before[label], after[label]) for label in before]
            self._write(
                "INSERT INTO edits VALUES (?, ?, '', ?, ?, ?, ?, ?, ?, ?)",
                *(edit, edit_key, transcript, version, layer, blind, made, title),
                as_json(changes),
            )

    def _add_labels(self, key: int, layer: int, document: Document) -> None:
        ids = [sign.id for sign in document.signs]
        labels: dict[tuple[str, str], Label] = {}
        for field, item, *stored in self._old.rows(
            "SELECT field, item, value, origin, edit FROM labels"
            " WHERE document = ? AND layer = ? AND value IS NOT NULL",
            *(key, layer),
        ):
            labels |= {at: label for at, label in _converted(field, item, stored, ids) if label}
        for (field, item), label in (dict(_vouched_names(labels, document)) | labels).items():
            self._write(
                "INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)", key, layer, field, item, *label
            )
        query = "SELECT max(id) FROM edits WHERE document = ? AND layer = ?"
        self._new.labels(key, layer).count(self._old.rows(query, key, layer)[0][0])


def _converted(
    field: str, item: str, stored: list[Any] | None, ids: list[str]
) -> Iterator[tuple[tuple[str, str], Label | None]]:
    label = Label(*stored) if stored else None
    if field == "chain_name":
        yield (ENTITY_NAME, item), label if label and label.value else None
    elif field == "words":
        words = msgspec.json.decode(label.value) if label and label.value else []
        texts = " ".join("_".join(word[3].split()) for word in words)
        places = " ".join(":".join(map(str, word[:3])) for word in words)
        for name, value in ("words", texts), ("word_places", places):
            yield (name, ids[int(item)]), label._replace(value=value) if label and words else None
    else:
        yield (field, ids[int(item)]), label


def _vouched_names(
    labels: dict[tuple[str, str], Label], document: Document
) -> Iterator[tuple[tuple[str, str], Label]]:
    """Version 1 counted a chain's name as the person's once they had put a sign in the chain.

    That is kept where they chose a noun or a signer, or accepted a suggestion.
    """
    signs, meant = document.signs, participants(document)
    first_names = {chain.id: chain.referent for chain in document.chains}
    glosses = {sign.gloss for sign in signs}
    placed, members = defaultdict(list), defaultdict(list)
    for place, sign in enumerate(signs):
        label = labels.get(("chain", sign.id))
        members[label.value if label else sign.chain].append(place)
        if label and label.value:
            placed[label.value].append((place, label))
    for id, own in placed.items():
        name = first_names.get(id, "")
        if name in glosses and all(signs[place].gloss != name for place in members[id]):
            name = ""
        name = name or referent_of(members[id], signs, meant, {})
        is_seen = any(
            signs[place].kind is not Kind.POINT or place in meant or label.origin == "accepted"
            for place, label in own
        )
        if name and is_seen:
            yield (ENTITY_NAME, id), Label(name, "accepted", own[0][1].edit)
