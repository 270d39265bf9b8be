"""Which files a run reads, and where each result goes."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from signloci import formats
from signloci.support import files
from signloci.support.errors import SignlociError

_POSE = re.compile(r"(openpose|keypoints)\.json(\.gz)?$", re.IGNORECASE)


def find_inputs(paths: Iterable[Path], apart_from: Path | None = None) -> list[Path]:
    """The files named, and the transcripts in the folders named and below them."""
    return list(relative_names(paths, apart_from))


def plan(paths: Iterable[Path], folder: Path, extension: str) -> dict[Path, Path]:
    """Each input's output. Subfolders are mirrored."""
    stems = distinct_names(paths, folder)
    return {path: folder / f"{stem}.{extension}" for path, stem in stems.items()}


def distinct_names(paths: Iterable[Path], apart_from: Path) -> dict[Path, str]:
    """A name for each input: its path within the folder named, without its extension if it can."""
    names = relative_names(paths, apart_from)
    plain = {path: name.with_name(files.plain_name(name).stem) for path, name in names.items()}
    uses = Counter(str(name).casefold() for name in plain.values())
    taken: Counter[str] = Counter()
    stems = {}
    for path, name in plain.items():
        stem = (name if uses[str(name).casefold()] == 1 else names[path]).as_posix()
        taken[stem.casefold()] += 1
        number = taken[stem.casefold()]
        stems[path] = f"{stem}-{number}" if number > 1 else stem
    return stems


def relative_names(paths: Iterable[Path], apart_from: Path | None = None) -> dict[Path, Path]:
    """Each input, and its path within the folder named."""
    found: dict[Path, tuple[Path, Path]] = {}
    for path in paths:
        if not path.is_dir():
            found.setdefault(path.resolve(), (path, Path(path.name)))
            continue
        within = list(_transcripts_in(path, apart_from and apart_from.resolve()))
        if not within:
            raise SignlociError(
                "there is no transcript in this folder.",
                f"These are read, gzipped or not: .{' .'.join(formats.FORMATS)}",
                path=path,
            )
        for each in within:
            found.setdefault(each.resolve(), (each, each.relative_to(path)))
    return dict(found.values())


def _transcripts_in(top: Path, apart_from: Path | None) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        paths = {name: Path(folder, name) for name in sorted([*subfolders, *names])}
        # Hidden files, Office's lock files, and the run's own output.
        wanted = {
            name
            for name, path in paths.items()
            if not name.startswith((".", "~$")) and path.resolve() != apart_from
        }
        subfolders[:] = sorted(wanted.intersection(subfolders))
        known = [
            paths[name]
            for name in sorted(wanted.intersection(names))
            if formats.format_of(paths[name]) in formats.FORMATS and not _POSE.search(name)
        ]
        # Beside other transcripts, a JSON file is pose or metadata.
        yield from [path for path in known if formats.format_of(path) != "json"] or known
