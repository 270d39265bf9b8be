"""Links to recordings, as they must read from the folder of an output."""

import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from msgspec.structs import replace

from signloci.document import Media

_FILE_SCHEME = re.compile(r"file:/*", re.IGNORECASE)
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]|\w+://|file:/+[^./]", re.IGNORECASE)
_HOME = re.compile(r"(^|[/\\])(Users|home|Documents and Settings)[/\\]", re.IGNORECASE)


def is_absolute(path: str) -> bool:
    """On any system, and as a path or a URL."""
    return bool(_ABSOLUTE.match(path))


def moved(media: Media, source: Path, target: Path) -> Media:
    """The link in the file `source`, for the file `target`."""
    old, new = source.resolve().parent, target.resolve().parent
    link = media.relative_url
    if old == new or not link or is_absolute(link):
        return media
    recording = old / _FILE_SCHEME.sub("", link).replace("\\", "/")
    return replace(media, relative_url=_relative(recording, new) or link)


def shareable(media: Media, target: Path | None = None) -> Media:
    """Without the absolute path, which may hold a user's name. A web address stays."""
    if media.url.lower().startswith(("http://", "https://")):
        return media
    link = "" if is_absolute(media.relative_url) else media.relative_url
    if not link and target and media.url.lower().startswith("file:"):
        from urllib.request import url2pathname  # which brings in all of http and ssl

        recording = Path(url2pathname(urlsplit(media.url).path))
        if os.path.isfile(recording):  # noqa: PTH113 (it is false for any name that cannot be one)
            link = _relative(recording, target.resolve().parent)
    if _HOME.search(link):  # as in ../../Users/marta/a.mp4
        link = ""
    name = PurePosixPath((media.url or media.relative_url).replace("\\", "/")).name
    return replace(
        media, url=name if unquote(name) == media.file_name else media.file_name, relative_url=link
    )


def _relative(recording: Path, folder: Path) -> str:
    """Empty if the way there leads through the user's own name."""
    home = Path("~").expanduser()
    if Path(os.path.normpath(recording)).is_relative_to(home) and not folder.is_relative_to(home):
        return ""
    try:
        path = Path(os.path.relpath(recording, folder)).as_posix()
    except ValueError:  # on another drive
        return ""
    return path if path.startswith("../") else f"./{path}"
