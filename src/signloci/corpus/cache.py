"""Each file's table as Parquet, in a folder that only the user can open.

An entry's key covers the file's content and name, the options, the models and signloci's own code.
Files appear whole, by renaming, and one key always means one content: so runs share the folder
without a lock. To spare hashing a large corpus at each run, a second small file leads from a
transcript's size, times and inode to its entry, as git's index does.
"""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from io import BufferedReader
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Any, cast

import msgspec

import signloci
from signloci.corpus.rows import About, Part
from signloci.pipeline.summary import Summary
from signloci.support import files

KEPT_DAYS = 30
"""An entry that was not read for this long is deleted."""

_SETTLED_SECONDS = 2  # FAT's clock: within one tick, a file can change and keep its times
_DAY = 86_400
_PARQUET = {"statistics": False, "compression": "lz4"}  # the quickest to write and to read


class _Entry(msgspec.Struct):
    key: str
    documents: list[About]
    summary: Summary


def folder() -> Path:
    if given := os.environ.get("SIGNLOCI_CACHE"):
        return Path(given).expanduser() / "tables"
    from platformdirs import user_cache_path

    return user_cache_path("signloci", appauthor=False) / "tables"


def size() -> int:
    return sum(status.st_size for _, status in _files())


def clear() -> None:
    for path, _ in _files():
        with suppress(FileNotFoundError):
            path.unlink()


def stamp(path: str | Path) -> tuple[int, ...]:
    status = os.stat(path)  # noqa: PTH116 (thousands of files, on the way to a cached answer)
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def digest(path: Path) -> str:
    with files.reading(path) as stream:
        return hashlib.file_digest(cast(BufferedReader, stream), "sha256").hexdigest()


class Cache:
    """The entries for one set of `settings`: the options, and the digests of the models."""

    def __init__(self, settings: object) -> None:
        """Raises OSError if there can be no private folder."""
        place = folder()
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
        if hasattr(os, "getuid") and place.stat().st_uid != os.getuid():
            raise PermissionError(0, "it belongs to another user")
        if place.stat().st_mode & 0o077:
            place.chmod(0o700)
        self._folder = f"{place.resolve()}{os.sep}"
        self._settings = msgspec.json.encode([_code(), settings], enc_hook=str, order="sorted")
        self._settings = hashlib.sha256(self._settings).digest()
        _forget_unused(place)

    def known(self, path: Path, context: object) -> Part | None:
        """The part of a file that has not been touched since it was last seen."""
        try:
            return self._load(self._key(stamp(path), path.name, context))
        except OSError:
            return None

    def part(self, path: Path, context: object, build: Callable[[], Part], *, anew: bool) -> Part:
        """The part for this content, built if there is none. `context` is what else it rests on."""
        content = digest(path)
        before, key = stamp(path), self._key(content, path.name, context)
        is_settled = max(before[2:]) / 1e9 < time.time() - _SETTLED_SECONDS
        part = None if anew else self._load(key)
        is_new = part is None
        part = part or build()
        with suppress(OSError):  # a full disk: the frames stay in memory
            if stamp(path) != before or (not is_settled and digest(path) != content):
                return part  # it was saved again meanwhile
            entry = _Entry(key, part.documents, part.summary)
            encoded = msgspec.json.encode(entry)
            if is_new:
                for which in "signs", "mentions":
                    frame = getattr(part, which)
                    self._write(f"{key}.{which}.parquet", frame.write_parquet, **_PARQUET)
                self._write(f"{key}.json", lambda stream: stream.write(encoded))
            if is_settled:
                shortcut = self._key(before, path.name, context)
                self._write(f"{shortcut}.json", lambda stream: stream.write(encoded))
            return self._stored(entry)
        return part

    def _key(self, *facts: object) -> str:
        return hashlib.sha256(self._settings + ascii(facts).encode()).hexdigest()[:40]

    def _load(self, key: str) -> Part | None:
        try:
            with open(f"{self._folder}{key}.json", "rb", buffering=0) as stream:  # noqa: PTH123
                entry = msgspec.json.decode(stream.read(), type=_Entry)
        except (OSError, msgspec.DecodeError):
            return None
        return self._stored(entry)

    def _stored(self, entry: _Entry) -> Part:
        frames = (f"{self._folder}{entry.key}.{which}.parquet" for which in ("signs", "mentions"))
        return Part(entry.documents, entry.summary, next(frames), next(frames))

    def _write(self, name: str, write: Callable[[IO[bytes]], object], **options: Any) -> None:
        """Unlike files.replacing, private and without waiting for the disk: a loss is mended."""
        handle, partial = mkstemp(".partial", dir=self._folder)
        try:
            with os.fdopen(handle, "wb") as stream:
                write(stream, **options)
            Path(partial).replace(self._folder + name)
        finally:
            Path(partial).unlink(missing_ok=True)


@cache
def _code() -> list[object]:
    """Stands for the code, the conventions and the shipped models, also between releases."""
    found: list[object] = [signloci.__version__]
    for parent, subfolders, names in os.walk(Path(signloci.__file__).parent):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "static"})
        for name in sorted(names):
            size, _, modified, _ = stamp(f"{parent}{os.sep}{name}")
            found.append((name, size, modified))
    return found


def _files() -> Iterator[tuple[Path, os.stat_result]]:
    """Only what we may have written, in case SIGNLOCI_CACHE names a folder with other things."""
    for pattern in f"{'[0-9a-f]' * 40}.*", "tmp*.partial":
        for path in folder().glob(pattern):
            with suppress(FileNotFoundError):
                yield path, path.stat()


def _forget_unused(place: Path) -> None:
    """At most once a day."""
    mark, now = place / "last-tidied", time.time()
    if mark.exists() and mark.stat().st_mtime > now - _DAY:
        return
    mark.touch(0o600)
    for path, status in _files():
        if max(status.st_atime, status.st_mtime) < now - KEPT_DAYS * _DAY:
            path.unlink(missing_ok=True)
