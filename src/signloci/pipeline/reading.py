"""From a file to documents whose glosses are read and whose hands are merged."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict

from signloci import conventions, formats
from signloci.conventions.linearize import linearize
from signloci.document import UNREAD, Document
from signloci.formats import tiers
from signloci.formats.options import ReadOptions, several
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

StrPath = str | PathLike[str]
Names = str | Sequence[str]
Sources = StrPath | Sequence[StrPath]


class Options(TypedDict, total=False):
    """What the library's functions take about reading."""

    convention: StrPath | None
    point: Names
    gloss: Names
    right: Names
    left: Names
    translation: Names
    mouthing: Names
    pos: Names
    utterance: Names
    role_shift: Names
    tier: Names
    ignore: Names
    pause: float | None
    encoding: str | None
    pose: Sources | Literal[False] | None
    video: Sources
    pose_fps: float | None
    mirrored: bool


def read_all(
    path: StrPath,
    *,
    convention: StrPath | None = None,
    point: Names = (),
    pose: Sources | Literal[False] | None = None,
    video: Sources = (),
    pose_fps: float | None = None,
    mirrored: bool = False,
    report: Report | None = None,
    earlier_output: Path | None = None,
    expected_convention: str = "",
    **layout: Any,
) -> list[Document]:
    """Every document in a file, with its glosses read and its two hands merged.

    Pose is looked for beside the file unless `pose` or `video` names it, or `pose` is False.
    `layout` holds the other `Options`, which say what is where in the file.
    An `earlier_output` is an ELAN file made from this one, and is read in its place.
    The `expected_convention`, such as a model's, is taken where the glosses do not tell.
    """
    path = Path(path)
    options = ReadOptions.of(convention, **layout)
    conventions.check_points(several(point))
    try:
        documents = formats.read(earlier_output or path, options)
        for document in documents:
            document.path = str(path)
            document.point_patterns = several(point) or document.point_patterns
        _note_unused(documents, options)
        if earlier_output and len(documents) == 1:
            documents[0].name = files.plain_name(path).stem
        read_glosses(documents, options.convention, expected_convention)
    except SignlociError as error:
        error.path = error.path or earlier_output or path
        raise
    except MemoryError:
        remedy = "Split it into smaller files, or close other programs."
        raise SignlociError("there is not enough memory to read it.", remedy, path=path) from None
    if pose is not False:
        from signloci.formats import pose as poses

        sources, videos = several(pose or ()), several(video)
        if len(documents) > 1 and (sources or videos):
            raise SignlociError(
                f"it holds {len(documents)} documents, and pose belongs to one.",
                "Give a transcript that holds one recording.",
                path=path,
            )
        beside = poses.find_beside(path) if len(documents) == 1 and not (sources or videos) else []
        for document in documents:
            poses.attach(
                document,
                [*sources, *beside],
                videos=videos,
                fps=pose_fps,
                mirrored=mirrored,
                report=report,
            )
    return documents


def tiers_of(path: StrPath, encoding: str = "") -> list[tiers.TierInfo]:
    """Every tier, column or field of a file, read or not. None for a format that has no such."""
    try:
        # Each reader lists its tiers when it is asked for one that it lacks.
        formats.read(Path(path), ReadOptions(encoding=encoding, gloss=("\0",)))
    except tiers.TierError as refusal:
        return refusal.tiers
    except SignlociError:
        pass
    return []


def _note_unused(documents: list[Document], options: ReadOptions) -> None:
    """One command may serve a folder of several formats, so these are notes and not errors."""
    if not documents:
        return
    first = documents[0]
    has_tiers = bool(first.tier_reasons)
    unused = [
        tiers.flag(name)
        for name in options.TIER_OPTIONS
        if getattr(options, name) and not has_tiers
    ]
    if options.pause is not None:
        is_timed = any(sign.start_ms is not None for each in documents for sign in each.signs)
        if not (is_timed and (has_tiers or formats.format_of(Path(first.path)) in ("srt", "vtt"))):
            unused.append("--pause")
    if unused:
        first.notes.append(
            f"Not used, as this file has no such tiers or times: {', '.join(unused)}."
        )


def read(path: StrPath, **options: Any) -> Document:
    documents = read_all(path, **options)
    if len(documents) != 1:
        raise SignlociError(
            f"it holds {len(documents)} documents.", "Read it with signloci.read_all.", path=path
        )
    return documents[0]


def read_pairs(paths: Iterable[StrPath], *, point: Names = (), **layout: Any) -> list[Document]:
    """Glosses with translations: two files aligned by line, or any files that have both."""
    from signloci.formats import parallel

    options = ReadOptions.of(**layout)
    documents = parallel.read_pairs(list(map(Path, paths)), options)
    for document in documents:
        document.point_patterns = several(point) or document.point_patterns
    read_glosses(documents, options.convention)
    return documents


def read_glosses(documents: list[Document], convention: str = "", expected: str = "") -> None:
    """By the convention asked for, else the one that the file states, else the likeliest."""
    unstated = [document for document in documents if not (convention or document.convention)]
    if unstated:
        recognised = _recognise(unstated, expected)
    chosen = conventions.load(convention) if convention else None
    for document in documents:
        if chosen or not document.convention:
            linearize(document, chosen or recognised)
        elif document.convention in conventions.NAMES:  # a name in a file is never taken as a path
            linearize(document, conventions.load(document.convention))
        elif any(sign.reading == UNREAD for sign in document.signs):
            raise conventions.not_named(document)


def _recognise(documents: list[Document], expected: str) -> conventions.Convention:
    glosses = (sign.gloss for document in documents for sign in document.signs)
    fallback = conventions.load(expected) if expected in conventions.NAMES else None
    try:
        found = conventions.recognise(documents[0].tiers, glosses)
    except SignlociError:
        if fallback is None:
            raise
        return fallback
    return fallback if fallback and found.name == "plain" else found
