"""Finding a transcript's videos among those in the folders that the user named.

A path from a transcript is only ever compared with the names of those videos, never opened.
"""

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import unquote

from signloci.document import Document, Media
from signloci.support.errors import SignlociError

TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/mp4",
    ".webm": "video/webm",
    ".ogv": "video/ogg",
}
"""What browsers play."""

VIDEOS = (*TYPES, ".mpg", ".mpeg", ".avi", ".mkv", ".wmv")

_REMOTE = re.compile(r"https?://[^/\s]", re.IGNORECASE)


def _parts(path: str) -> list[str]:
    """`file:///C:/Corpus/Tape%201.MPG` gives `tape 1`, `corpus`, `c:`, `file:`."""
    plain = unicodedata.normalize("NFC", unquote(path)).casefold().replace("\\", "/")
    return posixpath.splitext(posixpath.normpath(plain))[0].split("/")[::-1]


def _shared(first: list[str], second: list[str]) -> int:
    pairs = zip(first, second, strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))


def videos_of(document: Document) -> list[Media]:
    """The videos that a transcript names or, if it names none, one called as it is."""
    named = [item for item in document.media if not item.is_sound]
    return named or [Media(f"{document.name}.mp4")]


def playable_name(media: Media) -> str:
    """What a video must be converted to, if browsers do not play it; else its own name."""
    stem, extension = posixpath.splitext(media.file_name)
    return stem + (extension if extension.lower() in TYPES else ".mp4")


def remote_url(media: Media) -> str:
    return media.url if _REMOTE.match(media.url) else ""


class Library:
    """The videos in some folders, by name less the extension: a .mp4 stands in for a .mpg."""

    def __init__(self, folders: Iterable[Path], extensions: Collection[str] = TYPES) -> None:
        self._extensions = extensions
        self._folders = []
        for folder in folders:
            if not folder.is_dir():
                raise SignlociError("no such folder.", "Name a folder of videos.", path=folder)
            self._folders.append(folder.resolve())
        self._videos: dict[str, list[Path]] = defaultdict(list)
        for folder in self._folders:
            for parent, _, names in os.walk(folder):
                for path in (Path(parent, name) for name in sorted(names)):
                    if path.suffix.lower() in extensions:
                        self._videos[_parts(path.name)[0]].append(path)

    def _may_serve(self, path: Path) -> bool:
        """A link is followed only as far as a video in one of the folders."""
        real = Path(os.path.realpath(path))
        inside = any(real.is_relative_to(folder) for folder in self._folders)
        return inside and real.suffix.lower() in self._extensions and real.is_file()

    def find(self, media: Media, transcript: str) -> Path | None:
        """The video whose path ends most like the transcript's, unless two folders tie."""
        beside = posixpath.join(
            posixpath.dirname(transcript), media.relative_url or media.file_name
        )
        hints = [_parts(media.url), _parts(beside)]
        likeness = {
            path: max(_shared(hint, _parts(path.as_posix())) for hint in hints)
            for hint in hints
            for path in self._videos.get(hint[0], ())
            if self._may_serve(path)
        }
        best = [path for path, score in likeness.items() if score == max(likeness.values())]
        return best[0] if len({path.parent for path in best}) == 1 else None
