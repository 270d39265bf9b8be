"""An export with a column for each tier.

ELAN writes its headings in the language of its menus, so they are known by their shape and order:
begin, end and duration, each in the same formats; the tiers; perhaps a file's name and path.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from signloci.document import Document
from signloci.formats.elan.roles import Role
from signloci.formats.options import ReadOptions
from signloci.formats.table import columns, times
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.formats.table.columns import HEADER_ROWS
from signloci.formats.table.export import assembly, lines, slices
from signloci.formats.table.export.assembly import Files, Tier
from signloci.formats.table.export.slices import TimedRow

_END = re.compile(r"\bend|fin\b|final|fim|eind|slut|оконч|конец|終了|结束|종료", re.IGNORECASE)
_OF_A_TABLE = frozenset({"signer", "hand", "chain"})  # columns that no export has
_NO_TIERS = ("start_ms", "end_ms", "duration", "document")


class Headings(NamedTuple):
    place: int  # among the rows
    moments: list[list[int]]  # the columns of the begin, the end and the duration, or some of them


def time_headings(rows: Sequence[Row]) -> Headings | None:
    """The row that begins with headings such as `Begin Time - ss.msec` or `Dauer - PAL`."""
    for place, row in enumerate(rows[:HEADER_ROWS]):
        if " - " not in row.cells[0]:
            continue
        moments = _moments(row.cells)
        width = sum(map(len, moments))
        below = lines.with_files(rows[place + 1 : place + HEADER_ROWS])
        first = next((each.cells for _, each in below), [])
        if sum(map(times.is_time, first[:width])) == width:
            return Headings(place, moments)
    return None


def _moments(names: list[str]) -> list[list[int]]:
    split = [name.partition(" - ") for name in takewhile(lambda name: " - " in name, names)]
    groups = [list(group) for _, group in groupby(range(len(split)), lambda at: split[at][0])]
    formats = [split[at][2] for at in groups[0]]
    return list(takewhile(lambda group: [split[at][2] for at in group] == formats, groups[:3]))


def in_milliseconds(rows: list[Row], headings: Headings, name: str, path: Path) -> list[Row]:
    """The same table, with the columns start_ms, end_ms and document before the tiers."""
    number, names = rows[headings.place]
    placed = [
        each for each in lines.with_files(rows[headings.place + 1 :]) if each[1].cells != names
    ]
    body = [Row(row.number, row.cells + [""] * (len(names) - len(row.cells))) for _, row in placed]
    if wide := next((row for row in body if any(row.cells[len(names) :])), None):
        raise lines.faulty("this row has more cells than the header.", wide.number, path)
    rest = range(headings.moments[-1][-1] + 1, len(names))
    about_files = [at for at in rest if _holds_files(body, at)]
    files = [
        next((row.cells[at] for at in reversed(about_files) if row.cells[at]), file)
        for (file, _), row in zip(placed, body, strict=True)
    ]
    documents = lines.document_names(files, name)
    # ELAN heads two columns for the file even where rows name it. They are dropped.
    kept = [at for at in rest if at not in about_files]
    if any(file for file, _ in placed):
        kept = [at for at in kept if at < len(names) - 2 or any(row.cells[at] for row in body)]
    spans = _spans(body, names, headings.moments, path)
    return [
        Row(number, ["start_ms", "end_ms", "document", *(names[at] for at in kept)]),
        *(
            Row(row.number, [*span, documents[file], *(row.cells[at] for at in kept)])
            for row, span, file in zip(body, spans, files, strict=True)
        ),
    ]


def _holds_files(rows: list[Row], at: int) -> bool:
    cells = {row.cells[at] for row in rows} - {""}
    return bool(cells) and all(map(lines.is_file, cells))


def _spans(
    rows: list[Row], names: list[str], moments: list[list[int]], path: Path
) -> list[tuple[str, str]]:
    choice = lines.best_format(rows[:HEADER_ROWS], moments[0])
    first, second = moments[0][choice], moments[min(len(moments) - 1, 1)][choice]
    spans = lines.read_times(names[first].partition(" - ")[2], rows, first, second, path)
    if len(moments) == 1:
        return [(str(start), "") for start, _ in spans]
    if len(moments) == 2 and 2 * sum(other < one for one, other in spans) >= len(spans):
        is_end = _END.search(names[first])  # and the second is a duration
        spans = [(one - other, one) if is_end else (one, one + other) for one, other in spans]
    lines.check_order(rows, spans, path)
    return [(str(start), str(end)) for start, end in spans]


def tiers_by_file(rows: list[Row], options: ReadOptions) -> Files:
    """From `in_milliseconds`. Nothing if there are no end times, or a person has added columns."""
    header = columns.header_at(0, rows, options)
    if not rows[1].cells[1] or _OF_A_TABLE.intersection(role.holds for role in header.roles):
        return {}
    files: defaultdict[str, list[TimedRow]] = defaultdict(list)
    for _, (start, end, document, *cells) in rows[1:]:
        files[document].append(TimedRow(int(start), int(end), cells))
    return _tiers(header.names[3:], header.roles[3:], files)


def has_tier_columns(body: Body) -> bool:
    """Whether a timed table with headings of its own is laid out as an export all the same.

    It has a column for each of several signers, or repeats a gloss within that gloss's own time.
    """
    if "start_ms" not in body.places or body.places.keys() & {"utterance", *_OF_A_TABLE}:
        return False
    if len({role.signer for _, role in body.glosses}) > 1:
        return True
    return len(body.glosses) > 1 and any(_repeats(body, at) for at, _ in body.glosses)


def _repeats(body: Body, at: int) -> bool:
    filled = (row for row in body.rows if row.cells[at])
    alike = (pair for pair in pairwise(filled) if pair[0].cells[at] == pair[1].cells[at])
    spans = ([[time or 0 for time in body.times(row)] for row in pair] for pair in alike)
    return any(max(one[0], other[0]) < min(one[1], other[1]) for one, other in spans)


def from_tier_columns(
    body: Body, groups: dict[str, list[Row]], options: ReadOptions
) -> list[Document]:
    header = body.header
    kept = [at for at, role in enumerate(header.roles) if role.holds not in _NO_TIERS]
    files = {
        name: [
            TimedRow(start or 0, end or start or 0, [row.cells[at] for at in kept])
            for row in rows
            for start, end in [body.times(row)]
        ]
        for name, rows in groups.items()
    }
    names, roles = [header.names[at] for at in kept], [header.roles[at] for at in kept]
    return assembly.documents(_tiers(names, roles, files), body.path, options)


def _tiers(names: list[str], roles: list[Role], files: dict[str, list[TimedRow]]) -> Files:
    distinct = [
        name if name and names.index(name) == at else f"{name or 'column'} ({at + 1})"
        for at, name in enumerate(names)
    ]
    return {
        file: {
            name: Tier("", spans)
            for name, spans in zip(distinct, slices.annotations(rows, roles), strict=True)
        }
        for file, rows in files.items()
    }
