"""An export with a row for each annotation: its tier, perhaps a participant, times and a value."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from signloci.formats.options import ReadOptions
from signloci.formats.table import columns, times
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.formats.table.columns import HEADER_ROWS
from signloci.formats.table.export import lines
from signloci.formats.table.export.assembly import Files, Tier
from signloci.formats.timed import Span

_TIER_HEADING = re.compile(r"tier[\W_]?(id|name)?", re.IGNORECASE)
_VALUE_HEADING = re.compile(r"(annotation[\W_]?)?(value|text|label|content)|annotation|gloss", re.I)


def annotation_rows(rows: Sequence[Row]) -> list[Row]:
    """The rows, less any title, if they are laid out so. Otherwise none."""
    first = next((at for at, row in enumerate(rows[:HEADER_ROWS]) if _is_annotation(row)), None)
    if first is None:
        return []
    # A row that has lost one of its times is no title. It is refused with the others in view.
    first = next((at for at in range(first) if _is_damaged(rows[at], rows[first])), first)
    above = [row for row in rows[:first] if not lines.is_about_a_file(row)]
    if any(sum(map(bool, row.cells)) > 2 and "tier" not in row.cells[0].lower() for row in above):
        return []  # the header of some other table
    return [*filter(lines.is_about_a_file, rows[:first]), *rows[first:]]


def _is_annotation(row: Row) -> bool:
    timed = [times.is_time(cell) for cell in row.cells[:4]]
    return len(timed) == 4 and not timed[0] and timed[2] and (timed[1] or timed[3])


def _is_damaged(row: Row, sound: Row) -> bool:
    has_a_time = any(map(times.is_time, row.cells[1:4]))
    return has_a_time and len(row.cells) == len(sound.cells) and bool(row.cells[0])


def tiers_by_file(given: Sequence[Row], name: str, path: Path) -> Files:
    placed = list(lines.with_files(given))
    rows = [row for _, row in placed]
    if not rows:
        return {}
    if odd := next((row for row in rows if not _is_annotation(row)), None):
        cause = "this row does not have a tier, its times and a value, as the rows above do."
        raise lines.faulty(cause, odd.number, path)
    first_time = 2 if _has_participants(rows) else 1
    start, end, value = _places(rows, first_time)
    spans = lines.read_times("", rows, start, end, path)
    if 2 * sum(second < first for first, second in spans) > len(spans):  # no end, but a duration
        spans = [(first, first + second) for first, second in spans]
    lines.check_order(rows, spans, path)
    files = [next(filter(lines.is_file, row.cells[:value:-1]), file) for file, row in placed]
    names = lines.document_names(files, name)
    found: Files = defaultdict(dict)
    for file, (_, cells), span in zip(files, rows, spans, strict=True):
        tier = found[names[file]].setdefault(cells[0], Tier("".join(cells[1:first_time]), []))
        tier.spans.append(Span(*span, "".join(cells[value : value + 1])))
    return found


def _has_participants(rows: Sequence[Row]) -> bool:
    """A participant may be a number, but then stays the same within a tier."""
    seconds = {(row.cells[0], row.cells[1]) for row in rows}
    one_a_tier = len(seconds) == len({tier for tier, _ in seconds}) < len(rows)
    return one_a_tier or not all(times.is_time(cell) for _, cell in seconds)


def _places(rows: Sequence[Row], first: int) -> tuple[int, int, int]:
    """Of the start, the end and the value. Each time may come in several formats in turn."""
    count = min(len(list(takewhile(times.is_time, row.cells[first:]))) for row in rows)
    if count < 2:
        return first, first + 1, first + 2
    # A spreadsheet saves 5.0 as 5, so that a column of seconds has whole numbers too.
    styles = [
        {times.style_of(row.cells[at]) for row in rows} - {"whole"}
        for at in range(first, first + count)
    ]
    formats = next((at for at in range(1, count // 2 + 1) if styles[at] == styles[0]), 1)
    start = first + lines.best_format(rows, range(first, first + formats))
    return start, start + formats, first + count


def under_headings(rows: Sequence[Row], name: str, path: Path, options: ReadOptions) -> Files:
    """As scripts write it, with headings in any order: `file,tier,start,end,value`."""
    for place, (_, names) in enumerate(rows[:HEADER_ROWS]):
        tiers = [at for at, heading in enumerate(names) if _TIER_HEADING.fullmatch(heading)]
        if not tiers:
            continue
        if values := [at for at, each in enumerate(names) if _VALUE_HEADING.fullmatch(each)]:
            header = columns.header_at(place, rows, ReadOptions(convention=options.convention))
            if header.all("start_ms") and not (header.ours or header.all("hand")):
                return _from_named(Body(header, rows, path), tiers[0], values[0], name)
    return {}


def _from_named(body: Body, tier_at: int, value_at: int, name: str) -> Files:
    names = lines.document_names(body.column("document"), name)
    found: Files = defaultdict(dict)
    for row in body.rows:
        tiers = found[names[body.cell(row, "document")]]
        tier, signer = row.cells[tier_at], body.cell(row, "signer")
        if tier in tiers and tiers[tier].participant != signer:
            tier = f"{tier}@{signer}"
        start, end = body.times(row)
        span = Span(start or 0, end or start or 0, row.cells[value_at])
        tiers.setdefault(tier, Tier(signer, [])).spans.append(span)
    return found
