"""Which files a run reads, and where each result goes."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from signloci import formats
from signloci.corpus.batch.folders import Tell, transcripts_in
from signloci.support import files
from signloci.support.errors import SignlociError


def _warn(message: str) -> None:
    """So that each command says what a folder passes over, without having to ask."""
    sys.stderr.write(f"{message}\n")


def find_inputs(
    paths: Iterable[Path], apart_from: Path | None = None, tell: Tell = _warn
) -> list[Path]:
    """The files named, and the transcripts in the folders named and below them."""
    return list(relative_names(paths, apart_from, tell))


def plan(
    paths: Iterable[Path], folder: Path, extension: str, tell: Tell = _warn
) -> dict[Path, Path]:
    """Each input's output. Subfolders are mirrored."""
    stems = _distinct(relative_names(paths, folder, tell), _for_any_system)
    return {path: folder / f"{stem}.{extension}" for path, stem in stems.items()}


def distinct_names(paths: Iterable[Path], apart_from: Path, tell: Tell = _warn) -> dict[Path, str]:
    """A name for each input: its path within the folder named, without its extension if it can."""
    return _distinct(relative_names(paths, apart_from, tell), Path.as_posix)


def _for_any_system(name: Path) -> str:
    return "/".join(map(files.safe_name, name.parts))


def _distinct(names: dict[Path, Path], spelt: Callable[[Path], str]) -> dict[Path, str]:
    plain = {path: spelt(name.parent / files.plain_name(name).stem) for path, name in names.items()}
    uses = Counter(name.casefold() for name in plain.values())
    taken: Counter[str] = Counter()
    stems = {}
    for path, name in plain.items():
        stem = name if uses[name.casefold()] == 1 else spelt(names[path])
        taken[stem.casefold()] += 1
        number = taken[stem.casefold()]
        stems[path] = f"{stem}-{number}" if number > 1 else stem
    return stems


def relative_names(
    paths: Iterable[Path], apart_from: Path | None = None, tell: Tell = _warn
) -> dict[Path, Path]:
    """Each input, and its path within the folder named. A file reached twice counts once."""
    found: dict[str, tuple[Path, Path]] = {}
    for path in paths:
        if not files.is_folder(path):
            found.setdefault(os.path.realpath(path), (path, Path(path.name)))
            continue
        within = transcripts_in(path, apart_from and Path(os.path.realpath(apart_from)), tell)
        if not within:
            raise SignlociError(
                "there is no transcript in this folder.",
                f"These are read, gzipped or not: .{' .'.join(formats.FORMATS)}",
                path=path,
            )
        for each in within:
            found.setdefault(os.path.realpath(each), (each, each.relative_to(path)))
    return dict(found.values())
