"""A project: its own copies of transcripts, their pose, and a layer for each annotator."""

import hashlib
from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct

from signloci.document import Document, Media
from signloci.document.layers import Columns
from signloci.formats import jsonl
from signloci.support.errors import SignlociError
from signloci.workbench.answered import answered_in_file
from signloci.workbench.database import VERSION, Database, as_json
from signloci.workbench.labels import Stored
from signloci.workbench.numbers import Numbers
from signloci.workbench.refusals import NotFound
from signloci.workbench.team import Team
from signloci.workbench.tracks import Tracks


class Transcript(Struct, frozen=True):
    id: int
    name: str
    file: int
    name_in_file: str
    version: int
    revision: int
    signs: int
    points: int
    answered: int
    unread: int


class File(Struct):
    id: int
    name: str
    sha256: str
    path: str
    choices: dict[str, Any]
    superseded: bool = False


class Progress(Struct):
    transcript: int
    layer: int
    done: int
    skipped: int
    conflicts: int
    edited: str


_TRANSCRIPTS = f"SELECT {', '.join(Transcript.__struct_fields__)} FROM transcripts"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Project:
    """With `create` it is made if need be, and one from an earlier release is migrated for good.

    Without, such a project is migrated in a temporary copy, and the file stays as it is.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.database = Database(path, create=create)
        self.backup: Path | None = None  # of the project as it was before it was migrated
        if self.database.version < VERSION:
            from signloci.workbench import migration

            self.backup = migration.migrate(self.database, in_place=create)
        self.id: str = self.database.rows("SELECT id FROM project")[0][0]
        self.team, self.tracks = Team(self.database), Tracks(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    @property
    def uploads(self) -> Path:
        """The folder for the video and pose that are dropped onto the page."""
        path = self.database.path.absolute()
        return path.with_name(f"{path.name}-media")

    def labels(self, transcript: int, layer: int) -> Stored:
        return Stored(self.database, transcript, layer)

    def numbers(self, transcript: int) -> Numbers:
        return Numbers(self.database, transcript)

    def progress(self) -> list[Progress]:
        rows = self.database.rows(
            "SELECT progress.transcript, progress.layer, done, skipped, conflicts,"
            " strftime('%Y-%m-%dT%H:%M:%SZ', made) FROM progress JOIN edits ON edit = id"
        )
        return [Progress(*row) for row in rows]

    def layers_on(self, transcript: int) -> list[int]:
        """Those that have worked on it."""
        query = "SELECT layer FROM progress WHERE transcript = ? ORDER BY layer"
        return [layer for (layer,) in self.database.rows(query, transcript)]

    # Files

    def files(self, where: str = "1", *values: object) -> list[File]:
        rows = self.database.rows(
            "SELECT id, name, sha256, path, choices, superseded"
            f" FROM files JOIN originals ON original = sha256 WHERE {where} ORDER BY id",
            *values,
        )
        return [
            File(key, name, digest, path, msgspec.json.decode(choices), bool(superseded))
            for key, name, digest, path, choices, superseded in rows
        ]

    def once_was(self, file: File, digest: str) -> bool:
        """Whether an earlier version of a file had this checksum."""
        query = "SELECT file FROM versions JOIN transcripts ON transcript = id WHERE original = ?"
        return (file.id,) in self.database.rows(query, digest)

    def file(self, file: int) -> File:
        for found in self.files("id = ?", file):
            return found
        raise NotFound("This project has no such file.")

    def waiting(self) -> list[File]:
        """Those that were dropped and could not be read."""
        return self.files("id NOT IN (SELECT file FROM transcripts)")

    def content(self, file: File) -> bytes:
        query = "SELECT content FROM originals WHERE sha256 = ?"
        return bytes(self.database.rows(query, file.sha256)[0][0])

    def put_file(self, file: File, content: bytes) -> int:
        """Add a file, if its id is 0, or else change it."""
        with self.database.transaction() as sql:
            sql.execute(
                "INSERT OR IGNORE INTO originals VALUES (?, ?, ?)",
                (file.sha256, file.name, content),
            )
            [(key,)] = self.database.rows(
                "INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE"
                " SET original = ?2, path = ?3, choices = ?4, superseded = ?5 RETURNING id",
                *(file.id or None, file.sha256, file.path, as_json(file.choices), file.superseded),
            )
        return int(key)

    def remove_file(self, file: int) -> None:
        """Unless a transcript is read from it."""
        with self.database.transaction() as sql:
            sql.execute(
                "DELETE FROM files WHERE id = ? AND id NOT IN (SELECT file FROM transcripts)",
                (file,),
            )
            sql.execute(
                "DELETE FROM originals WHERE sha256 NOT IN"
                " (SELECT original FROM files UNION SELECT original FROM versions)"
            )

    # Transcripts

    def transcripts(self) -> list[Transcript]:
        return [Transcript(*row) for row in self.database.rows(f"{_TRANSCRIPTS} ORDER BY id")]

    def transcripts_of(self, file: int) -> list[Transcript]:
        rows = self.database.rows(f"{_TRANSCRIPTS} WHERE file = ? ORDER BY id", file)
        return [Transcript(*row) for row in rows]

    def transcript(self, transcript: int) -> Transcript:
        for row in self.database.rows(f"{_TRANSCRIPTS} WHERE id = ?", transcript):
            return Transcript(*row)
        raise NotFound("This project has no such transcript.")

    def insert(self, document: Document, name: str, file: int, models: Mapping[str, str]) -> int:
        with self.database.transaction():
            [(transcript,)] = self.database.rows(
                "INSERT INTO transcripts (name, file, name_in_file) VALUES (?, ?, ?) RETURNING id",
                *(self._free_name(name), file, document.name),
            )
            self.put_document(transcript, document, models)
        return int(transcript)

    def put_document(
        self,
        transcript: int,
        document: Document,
        models: Mapping[str, str],
        *,
        as_read: bool = True,
    ) -> None:
        """`models` says which gave its suggestions. Only a document `as_read` has its source."""
        answered = answered_in_file(document)
        counts = len(document.signs), len(document.points), len(answered)
        content = b"".join(jsonl.dump([document]))
        with self.database.transaction() as sql:
            sql.execute(
                "UPDATE transcripts SET revision = revision + 1, signs = ?, points = ?,"
                " answered = ?, models = ?, media = ? WHERE id = ?",
                (*counts, as_json(models), as_json(document.media), transcript),
            )
            if as_read:
                is_elan, history = isinstance(document.source, bytes), document.history
                edited = as_json(history.written) if history else None
                sql.execute(
                    "UPDATE transcripts SET unread = ?, is_elan = ?, name_in_file = ?, edited = ?"
                    " WHERE id = ?",
                    (len(document.unread), is_elan, document.name, edited, transcript),
                )
            sql.execute(
                "INSERT OR REPLACE INTO contents VALUES (?, ?, ?)",
                (transcript, as_json(answered), content),
            )
            self.numbers(transcript).reserve(sign.chain for sign in document.signs)

    def _free_name(self, name: str) -> str:
        """Another file of the same name is `story (2)`."""
        taken = {each.casefold() for (each,) in self.database.rows("SELECT name FROM transcripts")}
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        return next(name for name in names if name.casefold() not in taken)

    def remove(self, transcript: int) -> None:
        """Take out a transcript that nobody has worked on."""
        with self.database.transaction() as sql:
            found = self.transcript(transcript)
            if self.layers_on(transcript):
                raise SignlociError(f"{found.name} has been worked on, so it stays in the project.")
            sql.execute("DELETE FROM transcripts WHERE id = ?", (transcript,))
            self.remove_file(found.file)

    def document(self, transcript: int) -> Document:
        """A fresh copy, with the file's labels and the models'."""
        for content, name, path in self.database.rows(
            "SELECT jsonl, name, path FROM contents JOIN transcripts ON transcript = transcripts.id"
            " JOIN files ON file = files.id WHERE transcript = ?",
            transcript,
        ):
            [document] = jsonl.loads(content)
            document.name, document.path = name, path
            return document
        raise NotFound("This project has no such transcript.")

    def models_of(self, transcript: int) -> dict[str, str]:
        """What made its suggestions, by stage."""
        [(models,)] = self.database.rows("SELECT models FROM transcripts WHERE id = ?", transcript)
        return msgspec.json.decode(models, type=dict[str, str])

    def edited_in_file(self, transcript: int) -> Columns | None:
        """`History.written` of its file when it was taken in. None if signloci did not write it."""
        [(edited,)] = self.database.rows("SELECT edited FROM transcripts WHERE id = ?", transcript)
        return msgspec.json.decode(edited, type=Columns) if edited else None

    def subfolder(self, transcript: int) -> tuple[str, ...]:
        """The folders at the start of its name, if they are the ones that its file lay in."""
        found = self.transcript(transcript)
        *folders, _ = found.name.split("/")
        lay_in = self.file(found.file).path.split("/")[-len(folders) - 1 : -1]
        return tuple(folders) if lay_in == folders else ()

    def is_elan(self, transcript: int) -> bool:
        """Whether its file is ELAN's own, or one of ELAN's text exports."""
        return bool(
            self.database.rows("SELECT is_elan FROM transcripts WHERE id = ?", transcript)[0][0]
        )

    # Videos

    def heading(self, transcript: int) -> Document:
        """A transcript's name, path and media, with no signs. Chosen videos come first."""
        about = self.transcript(transcript)
        query = "SELECT name, signer FROM videos WHERE transcript = ? ORDER BY rowid"
        chosen = [Media(name, signer=who) for name, who in self.database.rows(query, transcript)]
        [(named,)] = self.database.rows("SELECT media FROM transcripts WHERE id = ?", transcript)
        media = [*chosen, *msgspec.json.decode(named, type=list[Media])]
        return Document(name=about.name_in_file, path=self.file(about.file).path, media=media)

    def choose_video(self, transcript: int, name: str, signer: str) -> None:
        self.database.rows(
            "INSERT OR REPLACE INTO videos VALUES (?, ?, ?)", transcript, name, signer
        )
