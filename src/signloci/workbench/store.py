"""A project: its own copies of transcripts, their pose tracks, and a layer for each annotator."""

import hashlib
import secrets
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from msgspec import Struct, structs

from signloci.document import Document, PoseTrack
from signloci.formats import jsonl
from signloci.support import files, limits
from signloci.support.errors import SignlociError
from signloci.workbench.database import Database

FINAL = "Final"
PART_FRAMES = 250
_NAME_CHARACTERS = 60

_VERSIONS = """documents AS earlier JOIN documents AS later USING (path, name_in_original)
    WHERE path != '' AND earlier.id < later.id"""
_REPLACED = f"SELECT earlier.id FROM {_VERSIONS}"

Annotate = Callable[[Document], object]


class NotFound(SignlociError):
    """No such transcript, layer or recording."""


class Added(NamedTuple):
    document: Document
    id: int
    name: str  # in the project
    is_new: bool


class Transcript(Struct):
    id: int
    name: str
    signs: int
    points: int


class Layer(Struct):
    id: int
    name: str
    blind: bool
    final: bool
    has_link: bool


class Track(Struct):
    id: int
    signer: str
    fps: float
    width: int
    height: int
    origin_ms: int
    frames: int


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _original(document: Document) -> bytes:
    """The bytes that a Document was read from, or JSON Lines for one that was made in memory."""
    if isinstance(document.source, bytes):
        return document.source
    if document.path and Path(document.path).is_file():
        return files.read_bytes(Path(document.path))
    return b"".join(jsonl.dump([document]))


class Project:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.database = Database(path, create=create)
        self.id: str = self.database.rows("SELECT id FROM project")[0][0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    # Transcripts

    def add(
        self,
        documents: Iterable[Document],
        annotate: Annotate,
        subfolders: Mapping[str, PurePosixPath] = {},
    ) -> Iterator[Added]:
        """Annotate and store each document, one at a time. `subfolders` are by a document's path.

        One that is there already stays as it is, but gains any pose track that it lacked. One whose
        file has changed is a new version, which takes the name and the pose of the last.
        """
        path, original, digest = "", b"", ""
        for document in documents:
            if not document.path or document.path != path:
                path, original = document.path, _original(document)
                digest = _sha256(original)
            known = self.database.rows(
                "SELECT id FROM documents WHERE original = ? AND name_in_original = ?"
                f" AND signs = ? AND id NOT IN ({_REPLACED})",
                *(digest, document.name, len(document.signs)),
            )
            if known:
                transcript = known[0][0]
                with self.database.transaction():
                    self._add_tracks(transcript, document.pose)
            else:
                annotate(document)
                folder = subfolders.get(path, PurePosixPath())
                name = f"{folder}/{document.name}" if folder.parts else document.name
                transcript = self._insert(document, name, original, digest)
            yield Added(document, transcript, self.transcript(transcript).name, not known)

    def _insert(self, document: Document, name: str, original: bytes, digest: str) -> int:
        content = b"".join(jsonl.dump([document]))
        path = Path(document.path)
        with self.database.transaction() as sql:
            sql.execute(
                "INSERT OR IGNORE INTO originals VALUES (?, ?, ?)",
                (digest, files.plain_name(path).name, original),
            )
            [(transcript,)] = self.database.rows(
                "INSERT INTO documents (name, original, name_in_original, is_elan, path, signs,"
                " points, jsonl) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(self._free_name(name), digest, document.name, isinstance(document.source, bytes)),
                path.resolve().as_posix() if document.path else "",
                *(len(document.signs), len(document.points), content),
            )
            self._add_tracks(transcript, document.pose)
            for last in self.earlier_versions(transcript)[:1]:
                name, rename = (
                    self.transcript(last).name,
                    "UPDATE documents SET name = ? WHERE id = ?",
                )
                sql.execute(rename, (self._free_name(f"{name} (earlier)"), last))
                sql.execute(rename, (name, transcript))
                sql.execute(
                    "UPDATE OR IGNORE tracks SET document = ? WHERE document = ?",
                    (transcript, last),
                )
        return int(transcript)

    def _free_name(self, name: str) -> str:
        """Another file of the same name is `story (2)`."""
        taken = {each.casefold() for (each,) in self.database.rows("SELECT name FROM documents")}
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(name for name in names if name.casefold() not in taken)

    def earlier_versions(self, transcript: int) -> list[int]:
        """What was added from the same file before it changed, the latest first."""
        query = f"{_REPLACED} AND later.id = ? ORDER BY earlier.id DESC"
        return [key for (key,) in self.database.rows(query, transcript)]

    def _add_tracks(self, transcript: int, pose: dict[str, PoseTrack]) -> None:
        for signer, track in pose.items():
            added = self.database.rows(
                "INSERT OR IGNORE INTO tracks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(transcript, signer, float(track.fps), int(track.width), int(track.height)),
                *(int(track.origin_ms), len(track.points)),
            )
            for first in range(0, len(track.points) if added else 0, PART_FRAMES):
                points = track.points[first : first + PART_FRAMES].astype("<f4").tobytes()
                self.database.rows(
                    "INSERT INTO track_parts VALUES (?, ?, ?)",
                    *(added[0][0], first // PART_FRAMES, points),
                )

    def remove(self, transcript: int) -> None:
        """Take out a transcript that nobody has worked on."""
        name = self.transcript(transcript).name
        with self.database.transaction() as sql:
            for key in transcript, *self.earlier_versions(transcript):
                if sql.execute("SELECT 1 FROM edits WHERE document = ?", (key,)).fetchone():
                    raise SignlociError(f"{name} has been worked on, so it stays in the project.")
                sql.execute("DELETE FROM documents WHERE id = ?", (key,))
            sql.execute(
                "DELETE FROM originals WHERE sha256 NOT IN (SELECT original FROM documents)"
            )

    def transcripts(self) -> list[Transcript]:
        """An earlier version is among them only while it holds a label."""
        rows = self.database.rows(
            f"SELECT id, name, signs, points FROM documents WHERE id NOT IN ({_REPLACED})"
            " OR EXISTS (SELECT 1 FROM labels WHERE document = id AND value IS NOT NULL)"
            " ORDER BY id"
        )
        return [Transcript(*row) for row in rows]

    def transcript(self, transcript: int) -> Transcript:
        query = "SELECT id, name, signs, points FROM documents WHERE id = ?"
        for row in self.database.rows(query, transcript):
            return Transcript(*row)
        raise NotFound("This project has no such transcript.")

    def document(self, transcript: int) -> Document:
        """A fresh copy of a transcript as it was added, with the models' labels."""
        name = self.transcript(transcript).name
        query = "SELECT jsonl, path FROM documents WHERE id = ?"
        [(content, path)] = self.database.rows(query, transcript)
        [document] = jsonl.loads(content)
        return structs.replace(document, name=name, path=path)

    def subfolder(self, transcript: int) -> tuple[str, ...]:
        """The folders at the start of its name, if they are the ones that its file lay in."""
        *folders, _ = self.transcript(transcript).name.split("/")
        [(path,)] = self.database.rows("SELECT path FROM documents WHERE id = ?", transcript)
        return tuple(folders) if path.split("/")[-len(folders) - 1 : -1] == folders else ()

    def elan_source(self, transcript: int) -> bytes | None:
        """The original, if it is an ELAN file: the ELAN writer keeps all its tiers."""
        rows = self.database.rows(
            "SELECT content FROM originals JOIN documents ON original = sha256"
            " WHERE id = ? AND is_elan",
            transcript,
        )
        return rows[0][0] if rows else None

    def tracks(self, transcript: int) -> list[Track]:
        query = "SELECT id, signer, fps, width, height, origin_ms, frames FROM tracks"
        return [
            Track(*row) for row in self.database.rows(f"{query} WHERE document = ?", transcript)
        ]

    def track_part(self, track: int, part: int) -> bytes:
        query = "SELECT points FROM track_parts WHERE track = ? AND part = ?"
        for (points,) in self.database.rows(query, track, part):
            return bytes(points)
        raise NotFound("This project has no pose for that time.")

    # Layers

    def layers(self) -> list[Layer]:
        """The annotators in the order in which they joined, then the final layer."""
        rows = self.database.rows(
            "SELECT id, name, blind, final, secret_sha256 FROM layers ORDER BY final, id"
        )
        return [Layer(key, name, *map(bool, flags)) for key, name, *flags in rows]

    def layer(self, layer: int) -> Layer:
        for found in self.layers():
            if found.id == layer:
                return found
        raise NotFound("This project has no such layer.")

    def layer_named(self, name: str) -> Layer | None:
        wanted = _tidy(name).casefold()
        return next((layer for layer in self.layers() if layer.name.casefold() == wanted), None)

    def join(self, name: str, *, blind: bool = False) -> Layer:
        """The layer of this name, made if there is none. An existing one is left as it is."""
        name = _tidy(name)
        unprintable = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
        if not 0 < len(name) <= _NAME_CHARACTERS or unprintable:
            raise SignlociError(f"A name needs 1 to {_NAME_CHARACTERS} printable characters.")
        with self.database.transaction() as sql:
            if known := self.layer_named(name):
                return known
            if len(self.layers()) >= limits.PROJECT_LAYERS:
                raise SignlociError(f"A project has at most {limits.PROJECT_LAYERS} layers.")
            final = name.casefold() == FINAL.casefold()
            row = sql.execute(
                "INSERT INTO layers (name, blind, final) VALUES (?, ?, ?)",
                (FINAL if final else name, blind, final),
            )
        return self.layer(row.lastrowid or 0)

    def set_blind(self, layer: int, blind: bool) -> None:
        self.database.rows("UPDATE layers SET blind = ? WHERE id = ?", blind, layer)

    def new_secret(self, layer: int) -> str:
        """The secret of a layer's link. It replaces the last one, and only its hash is kept."""
        secret = secrets.token_urlsafe(24)
        query = "UPDATE layers SET secret_sha256 = ? WHERE id = ?"
        self.database.rows(query, _sha256(secret.encode()), self.layer(layer).id)
        return secret

    def layer_of_secret(self, secret: str) -> int | None:
        query = "SELECT id FROM layers WHERE secret_sha256 = ?"
        rows = self.database.rows(query, _sha256(secret.encode()))
        return rows[0][0] if rows else None

    def progress(self) -> list[tuple[int, int, int]]:
        """Transcript, layer and the number of points answered."""
        return self.database.rows(
            "SELECT document, layer, count(*) FROM labels"
            " WHERE field = 'status' AND value = 'done' GROUP BY document, layer"
        )
