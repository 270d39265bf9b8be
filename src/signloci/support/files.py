"""Reading and writing files: gzip, size limits, text encodings and atomic replacement."""

import gzip
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, cast

from signloci.support import limits
from signloci.support.errors import SignlociError

# One code page only: a list of glosses is too unlike prose for two to be told apart.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_LINE_END = re.compile(r"\r\n?|\n")


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def plain_name(path: Path) -> Path:
    """`corpus/Story.EAF.gz` gives `Story.EAF`, whose stem and suffix name document and format."""
    return Path(path.stem if is_gzipped(path) else path.name)


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking `.gz`. A failure to read it becomes one clear error."""
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as stream:
            yield cast(IO[bytes], stream)
    except FileNotFoundError:
        raise SignlociError("no such file.", "Check the name and folder.", path=path) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SignlociError(
            f"the gzip file is damaged or cut off ({error}).", "Copy or fetch it again.", path=path
        ) from None
    except OSError as error:
        raise SignlociError(
            f"cannot be read ({error.strerror}).", "Name a file that you may open.", path=path
        ) from None


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """The whole unpacked file."""
    with reading(path) as stream:
        data = stream.read(limit + 1) if path.stat().st_size <= limit else None
    if data is None or len(data) > limit:
        raise SignlociError(
            f"larger than the limit of {limit // limits.MEGABYTE} MB.",
            "Split it into smaller files.",
            path=path,
        )
    return data


def decode(data: bytes, path: Path | str) -> str:
    """Text from UTF-8, UTF-16 or the Western Windows encoding."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeError:
        raise SignlociError(
            "not text in an encoding that signloci reads.", "Save it as UTF-8.", path=path
        ) from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def split_lines(text: str, path: Path | str) -> list[str]:
    """Lines without their endings. Unlike `str.splitlines`, only CR and LF end a line."""
    if max(text.count("\n"), text.count("\r")) > limits.FILE_LINES:
        raise SignlociError(
            f"longer than the limit of {limits.FILE_LINES:,} lines.",
            "Split it into smaller files.",
            path=path,
        )
    lines = _LINE_END.split(text) if "\r" in text else text.split("\n")
    if not lines[-1]:
        lines.pop()
    longest = max(lines, key=len, default="")
    if len(longest) > limits.LINE_CHARACTERS:
        raise SignlociError(
            f"longer than the limit of {limits.LINE_CHARACTERS:,} characters.",
            "Check that the file has its line breaks.",
            path=path,
            place=f"line {lines.index(longest) + 1}",
        )
    return lines


def read_lines(path: Path) -> list[str]:
    return split_lines(read_text(path), path)


@contextmanager
def replacing(path: Path, last_look: Callable[[Path], None] | None = None) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all, even if the process is killed.

    If there is a file to replace, `last_look` is first called with the finished new one.
    """
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
    try:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if last_look and target.exists():
                last_look(partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise SignlociError(
            f"cannot be written ({error.strerror}).",
            "Close it in other programs, or choose another place.",
            path=path,
        ) from None


def write_chunks(
    path: Path, chunks: Iterable[bytes], last_look: Callable[[Path], None] | None = None
) -> None:
    """Write atomically, packing a name that ends in `.gz`."""
    rest = iter(chunks)
    chunks = chain([next(rest, b"")], rest)  # most of the work, and of the errors, come first
    with replacing(path, last_look) as stream:
        if is_gzipped(path):
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                packed.writelines(chunks)
        else:
            stream.writelines(chunks)
