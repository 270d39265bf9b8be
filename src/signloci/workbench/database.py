"""The project's SQLite file: making it, checking its version, and transactions."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import msgspec

from signloci import formats
from signloci.support import files
from signloci.support.errors import SignlociError

VERSION = 2
_APPLICATION = int.from_bytes(b"SLoc")
_HEADER = b"SQLite format 3\0"


class StorageError(SignlociError):
    """The disk or the file failed, not the request: the same call may work later."""


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def is_project(path: Path) -> bool:
    if not path.is_file() or files.is_gzipped(path):
        return False
    with files.reading(path) as stream:
        start = stream.read(72)
    return start.startswith(_HEADER) and int.from_bytes(start[68:]) == _APPLICATION


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)


def _create(path: Path) -> None:
    """An empty project, which appears whole or not at all and only its owner may read."""
    with closing(sqlite3.connect(":memory:")) as empty:
        empty.executescript(package_files(__package__).joinpath("schema.sql").read_text("utf-8"))
        empty.execute(f"PRAGMA application_id = {_APPLICATION}")
        empty.execute(f"PRAGMA user_version = {VERSION}")
        with empty:
            empty.execute("INSERT INTO project VALUES (?)", (secrets.token_hex(8),))
        files.write_chunks(path, [empty.serialize()])
    path.chmod(0o600)


class Database:
    """One connection that threads take turns at.

    It keeps a rollback journal and no write-ahead log, so that the project is one file which can
    be copied, and a commit returns only when the disk has it.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        if not path.exists() and not create:
            raise SignlociError("no such project.", "Check the name and folder.", path=path)
        is_transcript = files.is_gzipped(path) or formats.format_of(path) in formats.FORMATS
        if not path.exists() and not is_transcript:
            _create(path)
        if not is_project(path):
            raise SignlociError(
                "not a signloci project.",
                "Name the project first and the transcripts after it: "
                "signloci serve study.signloci story.eaf",
                path=path,
            )
        self._lock = threading.RLock()
        with self._explained():
            self._connection = _connect(path)
        try:
            self._prepare()
        except SignlociError:
            self.close()
            raise

    def _prepare(self) -> None:
        for setting in ("synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON"):
            self.rows(f"PRAGMA {setting}")
        self.rows("PRAGMA trusted_schema = OFF")
        self.rows("PRAGMA secure_delete = ON")
        [(version,)] = self.rows("PRAGMA user_version")
        self.version: int = version
        if version > VERSION:
            raise SignlociError(
                f"made by a newer signloci (project version {version}; this one reads {VERSION}).",
                "Upgrade signloci. The project was not changed.",
                path=self.path,
            )

    def save_copy(self, path: Path) -> None:
        with self._lock, self._explained():
            files.write_chunks(path, [])
            path.chmod(0o600)
            with closing(sqlite3.connect(path)) as copy:
                self._connection.backup(copy)

    def become(self, other: "Database", *, in_place: bool) -> None:
        """Take on another database's content: in the file, all at once, or only while open."""
        with self._lock, self._explained():
            if not in_place:
                self._connection.close()
                self._connection = _connect("")  # which SQLite keeps in a temporary file
            other._connection.backup(self._connection)
        self._prepare()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise StorageError(
                f"the project cannot be read or written ({error}).",
                "Check that its disk has room and that you may write there, or restore a copy.",
                path=self.path,
            ) from error

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """No other thread writes during the block."""
        with self._lock:
            yield

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's writes are on disk when it ends, or none if it raises.

        A block within another is part of the outer one.
        """
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield self._connection
