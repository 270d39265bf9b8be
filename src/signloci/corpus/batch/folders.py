"""The transcripts in a folder and below it. What is passed over there is told."""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from signloci import formats
from signloci.document import TAG_MARK
from signloci.formats import dialogue, evidence
from signloci.support import files
from signloci.support.errors import SignlociError

Tell = Callable[[str], None]

LEDGER = ".signloci-finished"
"""The list of finished files in an output folder."""

_HEAD_BYTES = 4096
_GLOSSES_COMPARED = 50
_FEW_OUTPUTS = 20  # more of our files than this, with no namesake, are the corpus itself
_NAMES_SHOWN = 5

_SURE = formats.FORMATS.keys() - {"json"}  # beside one of these, a JSON file is metadata
_NOT_READ = ("xls", "xlsm", "ods", "doc", "docx", "odt", "rtf", "ilex", "anvil", "textgrid", "ass")
"""Formats in which people keep transcripts too. Videos and the like are passed over in silence."""

_POSE = re.compile(r"(openpose|keypoints)\.json(\.gz)?$", re.IGNORECASE)
_ABOUT = re.compile(
    r"(read[ _-]?me|licen[cs]e|copying|changelog|citation|credits|requirements|metadata|liesmich"
    r"|lisez-?moi|l[eé]eme|leia-?me)(\b|_).*",
    re.IGNORECASE,
)
_BACKUP = re.compile(r".*\.backup\d+")
_OURS = (b"signloci", b"by_model", f"{TAG_MARK}?".encode())  # the last marks a model's tag


def transcripts_in(top: Path, apart_from: Path | None, tell: Tell) -> list[Path]:
    """`apart_from` is the run's own output, resolved."""
    passed: dict[str, list[Path]] = {}
    found: list[Path] = []
    ours: list[Path] = []
    paths = [path for path in _walk(top, apart_from, tell) if not _POSE.search(path.name)]
    with_others = {path.parent for path in paths if formats.format_of(path) in _SURE}
    for path in paths:
        head = _head(path)
        if why := _why_no_transcript(path, head, path.parent in with_others):
            passed.setdefault(why, []).append(path)
            continue
        found.append(path)
        if any(mark in head for mark in _OURS):
            ours.append(path)
    if copies := _made_from_others(ours, found, top):
        passed["signloci's own output from other files here"] = copies
    for why, paths in passed.items():
        names = ", ".join(path.relative_to(top).as_posix() for path in paths[:_NAMES_SHOWN])
        more = f" and {len(paths) - _NAMES_SHOWN:,} more" if paths[_NAMES_SHOWN:] else ""
        is_read = formats.format_of(paths[0]) in formats.FORMATS
        remedy = "Name a file to have it read." if is_read else "Save a transcript as .eaf or .csv."
        tell(f"{top}: passed over as {why}: {names}{more}. {remedy}")
    left_out = set(copies)
    return [path for path in found if path not in left_out]


def _walk(top: Path, apart_from: Path | None, tell: Tell) -> Iterator[Path]:
    """The files with a known extension, through links too, but each folder once."""
    real_top = top.resolve()
    seen = {*real_top.parents}
    waiting = [(top, real_top)]
    while waiting:
        folder, real = waiting.pop()
        if real in seen:
            tell(f"{folder}: not followed, since it leads to files that are read already or above.")
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            # Hidden files, and Office's lock files.
            entries = [entry for entry in entries if not entry.name.startswith((".", "~$"))]
        except OSError as error:
            tell(f"{folder}: this folder cannot be read ({error.strerror}), and is left out.")
            continue
        below = []
        for entry in entries:
            path = folder / entry.name
            place = Path(os.path.realpath(path)) if entry.is_symlink() else real / entry.name
            if place == apart_from:
                continue
            if entry.is_symlink() and not files.exists(path):
                tell(f"{path}: this link leads nowhere, and is left out.")
            elif entry.is_dir():
                below.append((path, place))
            elif entry.is_file() and formats.format_of(path) in (*formats.FORMATS, *_NOT_READ):
                yield path
        waiting += reversed(below)


def _head(path: Path) -> bytes:
    """Empty if the file cannot be read. That is reported when its turn comes."""
    with suppress(SignlociError), files.reading(path) as stream:
        if formats.format_of(path) != "xlsx":
            return stream.read(_HEAD_BYTES)
        with suppress(Exception), zipfile.ZipFile(stream) as archive:  # it raises many kinds
            parts = {"xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"} & {*archive.namelist()}
            return b"".join(archive.open(part).read(2 * _HEAD_BYTES) for part in parts)
    return b""


def _why_no_transcript(path: Path, head: bytes, beside_transcripts: bool) -> str:
    name, kind = files.plain_name(path).stem, formats.format_of(path)
    if kind in _NOT_READ:
        return "a format that signloci does not read"
    if kind == "json" and beside_transcripts:
        return "metadata"
    if kind != "eaf" and _ABOUT.fullmatch(name):
        return "being about the corpus"
    if kind == "jsonl" and b'"custom_id"' in head:
        return "a language model's requests or responses"
    if _BACKUP.fullmatch(name):
        return "backups"
    if kind in ("csv", "tsv", "xlsx"):
        from signloci.formats.table.columns import are_results

        words = re.findall(r"\w+", head.decode("latin-1"))
        return "tables of results" if are_results(words) else ""
    if kind in ("txt", "srt", "vtt") and b"\t" not in head:
        lines = head.decode("utf-8", "ignore").splitlines()
        said = [line for line in lines if "-->" not in line and not line.strip().isdecimal()]
        glosses = [turn.glosses for turn in dialogue.turns(said)]
        return "sentences, not glosses" if evidence.is_prose(glosses) else ""
    return ""


def _made_from_others(ours: list[Path], found: list[Path], top: Path) -> list[Path]:
    """Those of our files that have the glosses of a file that is not ours.

    A transcript that was annotated in place is ours too, but it is the only copy.
    """
    marked = set(ours)
    theirs = [path for path in found if path not in marked]
    if not (ours and theirs):
        return []
    namesakes: dict[str, list[Path]] = {}
    for path in theirs:
        namesakes.setdefault(_stem(path), []).append(path)
    glosses = cache(_first_glosses)

    def is_copy(path: Path, of: list[Path]) -> bool:
        return any(_are_alike(glosses(path), glosses(other)) for other in of)

    def is_named_copy(path: Path) -> bool:
        sources = namesakes.get(_stem(path), [])
        folders = (top / folder for folder in path.relative_to(top).parents[:-1])
        if sources and any(files.exists(folder / LEDGER) for folder in folders):
            return True
        return any(not glosses(source) for source in sources) or is_copy(path, sources)

    copies = set(filter(is_named_copy, ours))
    if len(others := [path for path in ours if path not in copies]) <= _FEW_OUTPUTS:
        copies.update(path for path in others if is_copy(path, theirs))
    return [path for path in ours if path in copies]


def _stem(path: Path) -> str:
    return path.name.partition(".")[0].casefold()


def _first_glosses(path: Path) -> Counter[str]:
    """None for a file that needs options to be read."""
    from signloci import pipeline

    try:
        first = pipeline.read_all(path, pose=False)[0]
    except SignlociError:
        return Counter()
    return Counter("_".join(sign.gloss.split()) for sign in first.signs[:_GLOSSES_COMPARED])


def _are_alike(one: Counter[str], other: Counter[str]) -> bool:
    """A few glosses may have been corrected since."""
    return bool(one) and (one & other).total() >= 0.9 * max(one.total(), other.total())
