"""Temporary files, between code that takes a path and the bytes of an upload or a download."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from signloci.support import files
from signloci.support.errors import SignlociError


@contextmanager
def as_file(name: str, content: bytes) -> Iterator[Path]:
    """In an empty folder, so that it can refer to nothing else. Errors name it as its user did."""
    with TemporaryDirectory(prefix="signloci-") as folder:
        path = Path(folder, files.safe_name(name))
        try:
            path.write_bytes(content)
        except OSError as error:
            raise SignlociError(f"cannot be stored ({error.strerror}).", path=name) from None
        try:
            yield path
        except SignlociError as error:
            error.path = name
            error.cause = error.cause.replace(str(path), name)
            error.remedy = error.remedy.replace(str(path), name)
            raise


def as_bytes(name: str, write: Callable[[Path], object]) -> bytes:
    """What `write` puts into a file of this name."""
    with TemporaryDirectory(prefix="signloci-") as folder:
        write(path := Path(folder, name))
        return path.read_bytes()
