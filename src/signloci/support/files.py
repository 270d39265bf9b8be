"""Reading and writing files: gzip, size limits, text encodings and atomic replacement."""

import codecs
import errno
import gzip
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, cast

from signloci.support import limits
from signloci.support.errors import SignlociError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_WESTERN = "cp1252"
# Offered to the detector only so that it can rule Western out. Among these it often errs.
_OTHER_SCRIPTS = (
    *("cp1250", "cp1251", "koi8-r", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
# How other scripts look when read as Western: accents in a row, or symbols within a word.
_GARBLED = re.compile(
    r"(?!(.)\1\1)[À-ÿ]{3}|[ÂÃâ][^\0-\x7fÀ-ÿ]|[^\0-\x7fÀ-ÿŒœŠšŽžŸ‘’“”„«»‹›–—…•€¡¿ªº°´·©®§\xa0\xad]"
    r"|\w[„¿¡]\w"
)
# Latin code pages have other letters in the places of these: Ć, Ě and Ř; Ğ, İ and Ş.
_GARBLED_LATIN = {
    name: re.compile(f"{_GARBLED.pattern}|[{letters}]")
    for name, letters in {"cp1250": "ÆæÌìØø", "cp1254": "ÐðÝýÞþ"}.items()
}
# The detector knows running text, and glosses are in capitals. Most code pages agree on these.
_TO_SMALL = bytes.maketrans(bytes(range(0xC0, 0xDF)), bytes(range(0xE0, 0xFF)))
_ENCODING_REMEDY = (
    "Save the file as UTF-8, or name its encoding: --encoding cp1251 for Cyrillic, cp1250 Central "
    "European, cp1253 Greek, cp1254 Turkish, cp1255 Hebrew, cp1256 Arabic, cp932 Japanese, "
    "cp949 Korean, gbk Chinese, cp1252 Western."
)
_SURROGATE = re.compile("[\ud800-\udfff]")  # how Python holds a name's undecodable bytes
_NOT_IN_NAMES = re.compile('[<>:"/\\\\|?*\0-\x1f\ud800-\udfff]|[. ]$')
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.I)
_NAME_BYTES = 200  # of the usual 255, which leaves room for an extension and a backup's number
_WRITE_REMEDIES = {
    errno.ENOSPC: "Free some space, or choose another disk.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
}


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def plain_name(path: Path) -> Path:
    """`corpus/Story.EAF.gz` gives `Story.EAF`, whose stem and suffix name document and format."""
    return Path(path.stem if is_gzipped(path) else path.name)


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, it raises no error for a name that is too long or a locked folder."""
    return os.path.exists(path)  # noqa: PTH110


def is_folder(path: Path) -> bool:
    return exists(path) and path.is_dir()


def safe_name(name: str) -> str:
    """One file's name, less its extension, as Windows, macOS and Linux all allow it."""
    short = _NOT_IN_NAMES.sub("_", name).encode()[:_NAME_BYTES].decode(errors="ignore")
    return _DEVICE.sub(r"\1_", _NOT_IN_NAMES.sub("_", short)) or "_"


def cache_folder() -> Path:
    """Where results are kept that are slow to make again."""
    import platformdirs

    own = os.environ.get("SIGNLOCI_CACHE")
    return Path(own) if own else platformdirs.user_cache_path("signloci", False)


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking `.gz`. A failure to read it becomes one clear error."""
    if _SURROGATE.search(path.name):
        raise SignlociError(
            "the file's name is not in UTF-8, so no output could hold it.",
            "Rename the file, typing its accents again.",
            path=path,
        )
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
        most = limit + 1 if is_gzipped(path) or not path.is_file() else -1
        data = stream.read(most) if path.stat().st_size <= limit else None
    if data is None or len(data) > limit:
        raise SignlociError(
            f"larger than the limit of {limit // limits.MEGABYTE} MB.",
            "Split it into smaller files.",
            path=path,
        )
    return data


def check_encoding(name: str) -> None:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise SignlociError(f"no encoding is called {name!r}.", _ENCODING_REMEDY) from None


def decode(data: bytes, path: Path | str, encoding: str = "") -> str:
    """Text from Unicode. Any other is in `encoding`, or else must be Western (cp1252)."""
    # In UTF-16, each space and line end has a zero byte.
    may_be_utf16 = 0 in data and 20 * data.count(0) > len(data)
    if not may_be_utf16 and not (encoding and data.isascii()):
        with suppress(UnicodeError):
            return data.decode("utf-8-sig")
    import chardet

    small, candidates = data.lower().translate(_TO_SMALL), (*_UNICODE, _WESTERN, *_OTHER_SCRIPTS)
    guess = chardet.detect(small, max_bytes=len(data) + 1, include_encodings=candidates)
    found = codecs.lookup(guess["encoding"] or "utf-8").name
    is_unicode = found in _UNICODE and not (encoding and data.isascii())
    name = found if is_unicode else encoding or _WESTERN
    if name == _WESTERN and not encoding:
        _check_not_mixed(data, path)
    try:
        text = data.decode(name)
    except UnicodeError as error:
        raise _not_text(data, getattr(error, "start", 0), encoding, path) from None
    # The detector takes many a short Western list for another script, so it must show a line.
    is_doubted = not (is_unicode or encoding or found == _WESTERN)
    if is_doubted and (garbled := _GARBLED_LATIN.get(found, _GARBLED).search(text)):
        raise _not_text(data, garbled.start(), encoding, path)
    return text


def _check_not_mixed(data: bytes, path: Path | str) -> None:
    """Read as Western, every accent of a UTF-8 file with one stray byte would be garbled."""
    text = data.decode("utf-8", "replace")
    strays = text.count("\ufffd")
    if strays and len(text) - len(text.encode("ascii", "ignore")) >= 2 * strays:
        raise SignlociError(
            "the file is UTF-8, but this line has a character in another encoding.",
            "Type it again and save as UTF-8. If the file is not UTF-8 at all, give --encoding.",
            path=path,
            place=_line_at(data, len(text[: text.index("\ufffd")].encode())),
        )


def _not_text(data: bytes, at: int, encoding: str, path: Path | str) -> SignlociError:
    cause = f"this is not {encoding or 'UTF-8 or Western (cp1252)'} text."
    return SignlociError(cause, _ENCODING_REMEDY, path=path, place=_line_at(data, at))


def _line_at(data: bytes, at: int) -> str:
    return f"line {len((data[:at] + b'.').splitlines())}"


def read_text(path: Path, encoding: str = "") -> str:
    return decode(read_bytes(path), path, encoding)


def split_lines(text: str, path: Path | str) -> list[str]:
    """Lines without their endings. Unlike `str.splitlines`, only CR and LF end a line."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > limits.FILE_LINES and text.count("\n") > limits.FILE_LINES:
        raise SignlociError(
            f"longer than the limit of {limits.FILE_LINES:,} lines.",
            "Split it into smaller files.",
            path=path,
        )
    lines = text.split("\n")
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


def read_lines(path: Path, encoding: str = "") -> list[str]:
    return split_lines(read_text(path, encoding), path)


@contextmanager
def replacing(path: Path, last_look: Callable[[Path], None] | None = None) -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all, even if the process is killed.

    If there is a file to replace, `last_look` is first called with the finished new one.
    """
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.partial")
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
            with suppress(OSError):
                partial.unlink()
    except OSError as error:
        raise SignlociError(
            f"cannot be written ({error.strerror}).",
            _WRITE_REMEDIES.get(
                error.errno or 0, "Close it in other programs, or choose another place."
            ),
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
