"""Public corpora: where they are kept, and fetching them from their publishers.

The list of them, with terms, citations, addresses and checksums, is datasets.toml.
"""

import hashlib
import logging
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

_TRANSCRIPT_ID = re.compile(r"\d{7}(-\d{8}-\d{8})?", re.ASCII)
_WEB_PAGE = re.compile(rb"\W*(<\?xml[^>]*>\s*)?<(!doctype )?html", re.IGNORECASE)


class File(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    urls: tuple[str, ...]
    sha256: str = ""
    is_pose: bool = False

    @property
    def parts(self) -> dict[str, str]:
        """The address of each download, by the name that its publisher gives it."""
        return {url.rpartition("/")[2]: url for url in self.urls}


class Dataset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    folder: str
    about: str
    terms: str
    citations: tuple[str, ...]
    files: tuple[File, ...]

    @property
    def takes_ids(self) -> bool:
        return "{id}" in self.files[0].name

    def select(self, ids: Sequence[str] = (), pose: bool = False) -> list[File]:
        """The files to fetch: all of them, or those of some transcripts."""
        if not self.takes_ids:
            return list(self.files)
        for given in ids:
            if not _TRANSCRIPT_ID.fullmatch(given):
                raise SignlociError(
                    f"{given!r} is not the id of a transcript.",
                    "Ids look like 1413703 or 1418836-15524810-15550340.",
                )
        return [
            File(file.name.format(id=given), tuple(url.format(id=given) for url in file.urls))
            for given in dict.fromkeys(ids)
            for file in self.files
            if pose or not file.is_pose
        ]


class UnreachableError(SignlociError):
    """The publisher did not answer, so further files are not worth trying."""


@cache
def catalogue() -> dict[str, Dataset]:
    text = resources.files("signloci.corpus").joinpath("datasets.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, Dataset])


def find(name: str) -> Dataset:
    if name.lower() not in catalogue():
        raise SignlociError(f"no dataset is called {name!r}.", f"Choose: {', '.join(catalogue())}")
    return catalogue()[name.lower()]


def folder(override: Path | None = None) -> Path:
    """Where corpora are kept: the folder given, else $SIGNLOCI_DATA, else the user's own."""
    import platformdirs

    stated = override or os.environ.get("SIGNLOCI_DATA")
    return Path(stated).expanduser() if stated else platformdirs.user_data_path("signloci", False)


def require(name: str, *file_names: str, data: Path | None = None) -> Path:
    """The data folder's subfolder `name`, once it holds the files named, or else any file."""
    home = folder(data) / name
    missing = [file_name for file_name in file_names if not (home / file_name).is_file()]
    if not missing and any(home.glob("*")):
        return home
    commands = [
        _command(key, each, missing) for key, each in catalogue().items() if each.folder == name
    ]
    where = f' --data "{data}"' if data and str(data) != os.environ.get("SIGNLOCI_DATA") else ""
    advice = "\n".join(f"Fetch it: {command}{where}" for command in commands if command)
    raise SignlociError(
        f"{', '.join(missing) or 'this data'} {'are' if len(missing) > 1 else 'is'} not there.",
        advice or "Put it there: `data get` has no source.",
        path=home,
    )


def _command(key: str, dataset: Dataset, missing: Sequence[str]) -> str:
    if not dataset.takes_ids:
        helps = not missing or any(file.name in missing for file in dataset.files)
        return f"signloci data get {key}" if helps else ""
    ids = dict.fromkeys(found[0] for name in missing if (found := _TRANSCRIPT_ID.match(name)))
    pose = " --pose" if any("openpose" in name for name in missing) else ""
    return f"signloci data get {key} {' '.join(ids) or 'ID'}{pose}"


def fetch(
    file: File, home: Path, *, mirror: str = "", force: bool = False, report: Report | None = None
) -> bool:
    """Put one file into `home`, whole or not at all. False if it was there already.

    A download that the user has put there, under the publisher's name, is used and left in place.
    `mirror` is a server that has each address under its host and path.
    """
    target = home / file.name
    if target.exists() and not force:
        _verify(target, file.sha256, "It was left as it is. To replace it, add --force.")
        return False
    try:
        home.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".download-", dir=home) as scratch:
            parts = []
            for name, url in file.parts.items():
                if (home / name).exists() and not force:
                    parts.append(home / name)
                    _verify(parts[-1], file.sha256, f"Download it again from {url}")
                    continue
                address = f"{mirror.rstrip('/')}/{url.partition('://')[2]}" if mirror else url
                parts.append(_download(address, Path(scratch, name), report))
                _verify(parts[-1], file.sha256, "Nothing was kept. Try again later.", address)
            _store(parts, target)
    except OSError as error:
        raise SignlociError(
            f"cannot be written ({error.strerror}).", "Choose another with --data.", path=home
        ) from None
    return True


def by_hand(wanted: Sequence[File], home: Path) -> str:
    """Which file to put where, for a computer that cannot reach the publisher."""
    lines = [
        f"  {url}\n    as {home / name}"
        for file in wanted
        if not (home / file.name).exists()
        for name, url in file.parts.items()
        if not (home / name).exists()
    ]
    return "\n".join(
        ["Download these elsewhere and save them as shown, then run this again:", *lines]
    )


def _download(url: str, path: Path, report: Report | None) -> Path:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.ERROR)
    bar = _Bar(path.name, report) if report else False
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16)
    try:
        pooch.retrieve(url, None, path.name, path.parent, downloader=downloader)
    except requests.HTTPError as error:
        raise SignlociError(
            f"the server refused it ({str(error).partition(' for url')[0]}).",
            "Check the name or id. If it is right, the file has moved or the server is down.",
            path=url,
        ) from None
    except requests.RequestException:
        raise UnreachableError("cannot be reached, or the download broke off.", path=url) from None
    return path


def _verify(path: Path, sha256: str, remedy: str, shown_as: str = "") -> None:
    """Without a checksum, at least a login or error page is not taken for the file."""
    digest, start = hashlib.sha256(), b""
    for chunk in _chunks(path):
        start = start or chunk
        if not sha256:
            break
        digest.update(chunk)
    if sha256 and digest.hexdigest() != sha256:
        raise SignlociError(
            "its checksum is not the published file's.", remedy, path=shown_as or path
        )
    if not start or _WEB_PAGE.match(start[:1000]):
        raise SignlociError("empty or a web page, and not the data.", remedy, path=shown_as or path)


def _store(parts: Sequence[Path], target: Path) -> None:
    if files.is_gzipped(parts[0]):
        with parts[0].open("rb") as packed, files.replacing(target) as stream:
            shutil.copyfileobj(packed, stream)
    else:
        files.write_chunks(target, (chunk for part in parts for chunk in _chunks(part)))


def _chunks(path: Path) -> Iterator[bytes]:
    with files.reading(path) as stream:
        while chunk := stream.read(2**20):
            yield chunk


class _Bar:
    """A `report` callback in the shape of the progress bar that pooch drives."""

    def __init__(self, task: str, report: Report) -> None:
        self._task, self._report = task, report
        self.total = self._done = 0

    def update(self, size: int) -> None:
        self._done += size
        self._report(self._task, self._done, max(self._done, self.total))

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        """The caller's display closes itself."""
