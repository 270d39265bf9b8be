"""What both layouts of an export have: times in several formats, and the names of transcripts."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath

from signloci.formats.table import times
from signloci.formats.table.cells import Row
from signloci.support.errors import SignlociError

_PRECISION = ("whole", "fraction", "clock", "frames")  # a spreadsheet may round a clock time


def faulty(cause: str, row: int, path: Path) -> SignlociError:
    remedy = "Export the file again from ELAN, with begin and end times."
    return SignlociError(cause, remedy, path=path, place=f"row {row}")


def is_file(cell: str) -> bool:
    return cell.rstrip('"').lower().endswith(".eaf")


def is_about_a_file(row: Row) -> bool:
    """A row with only a transcript's name or path, or with one of its recordings."""
    alone = is_file(row.cells[0]) and not any(row.cells[1:])
    return alone or (row.cells[0].lstrip('"').startswith("#") and " -- " in row.cells[0])


def with_files(rows: Sequence[Row]) -> Iterator[tuple[str, Row]]:
    """The other rows, each with the transcript that is named above it."""
    file = ""
    for row in rows:
        if not is_about_a_file(row):
            yield file, row
        elif is_file(row.cells[0]):
            file = row.cells[0].strip('"').removeprefix("#")


def document_names(files: Iterable[str], default: str) -> dict[str, str]:
    """Without their folders, which may have a user's name in them."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for number, file in enumerate(dict.fromkeys(files), 1):
        name = PureWindowsPath(file).name
        name = (name[:-4] if is_file(name) else name) or default
        names[file] = f"{name}-{number}" if name in taken else name
        taken.add(names[file])
    return names


def best_format(rows: Sequence[Row], places: Sequence[int]) -> int:
    """Of the columns that give one time in several formats, which is the most exact: 0, 1, ..."""
    coarsest = [
        max(_PRECISION.index(times.style_of(row.cells[at])) for row in rows) for at in places
    ]
    return coarsest.index(min(coarsest))


def read_times(
    heading: str, rows: Sequence[Row], first: int, second: int, path: Path
) -> list[tuple[int, int]]:
    """Two columns in milliseconds."""
    cells = [row.cells[at] for row in rows for at in (first, second)]
    unit = "seconds" if _are_seconds(heading, cells) else "ms"
    clock = times.Clock(unit, [], path, frame_rate=times.frame_rate(heading, cells))
    pairs = []
    for number, row in rows:
        one, other = clock.read(row[first], number), clock.read(row[second], number)
        if one is None or other is None:
            raise faulty("this row has no times.", number, path)
        pairs.append((one, other))
    return pairs


def _are_seconds(heading: str, cells: list[str]) -> bool:
    """ELAN writes only seconds with a point, but a spreadsheet may save 1300 as 1300.0 or 1,300."""
    if "ss." in heading or heading == "msec":
        return heading != "msec"
    has_points = any(times.style_of(cell) == "fraction" for cell in filter(times.is_time, cells))
    pairs = list(zip(cells[::2], cells[1::2], strict=True))
    return has_points and not times.are_milliseconds(pairs)


def check_order(rows: Sequence[Row], spans: Sequence[tuple[int, int]], path: Path) -> None:
    for row, (start, end) in zip(rows, spans, strict=True):
        if end < start:
            raise faulty("this row ends before it begins.", row.number, path)
