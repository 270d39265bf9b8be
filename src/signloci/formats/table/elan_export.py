"""ELAN's tab-delimited export, in both layouts: a row an annotation, or a column a tier.

The tiers are put together again as an ELAN file, so that they are read just as the original is.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count, takewhile
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from lxml import etree

from signloci.document import Document
from signloci.formats import elan, xml
from signloci.formats.options import ReadOptions
from signloci.formats.table import layouts, times
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.formats.table.columns import HEADER_ROWS
from signloci.formats.timed import Span
from signloci.support.errors import SignlociError

_TIME_HEADING = re.compile(r"begin time|.* - (hh:mm:ss\.ms|ss\.msec|msec)", re.IGNORECASE)
_NOT_A_TIER = re.compile(
    r"(begin time|end time|duration|file path)( - .*)?|.* - (hh:mm:ss\.ms|ss\.msec|msec)",
    re.IGNORECASE,
)
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"


class _Tier(NamedTuple):
    participant: str
    spans: list[Span]


def annotation_rows(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows, if each has a tier, perhaps a participant, times and a value. Otherwise none."""
    first = next((at for at, row in enumerate(rows[:HEADER_ROWS]) if _is_annotation(row)), None)
    if first is None:
        return []
    above = [cell.casefold() for row in rows[:first][-1:] for cell in row.cells if cell]
    other_header = len(above) > 2 and "tier" not in above[0] and not above[0].startswith("#")
    return [] if other_header else rows[first:]


def _is_annotation(row: Row) -> bool:
    timed = [times.is_time(cell) for cell in row.cells[:4]]
    return len(timed) == 4 and not timed[0] and timed[2] and (timed[1] or timed[3])


def from_annotation_rows(
    rows: Sequence[Row], name: str, path: Path, options: ReadOptions
) -> list[Document]:
    rows = [row for row in rows if not row.cells[0].startswith("#file:")]
    if odd := next((row for row in rows if not _is_annotation(row)), None):
        raise SignlociError(
            "this row does not have a tier, its times and a value, as the rows above do.",
            "Export the file again from ELAN, with begin and end times.",
            path=path,
            place=f"row {odd.number}",
        )
    start, end, value = _places(rows)
    clock = times.Clock("", [(row.cells[start], row.cells[end]) for row in rows], path)
    files: defaultdict[str, dict[str, _Tier]] = defaultdict(dict)
    for number, cells in rows:
        text, file = [*cells[value:], "", ""][:2]
        tier = files[file].setdefault(cells[0], _Tier(cells[1] if start > 1 else "", []))
        first, last = clock.span(cells[start], cells[end], number)
        tier.spans.append(Span(first or 0, last or 0, text))
    return [
        _document(tiers, PureWindowsPath(file).stem or name, path, options)
        for file, tiers in files.items()
    ]


def _places(rows: Sequence[Row]) -> tuple[int, int, int]:
    """Of the start, the end and the value. Each time may come in several formats in turn."""
    seconds = {(row.cells[0], row.cells[1]) for row in rows}
    one_a_tier = len(seconds) == len({tier for tier, _ in seconds}) < len(rows)
    has_participant = one_a_tier or not all(times.is_time(cell) for _, cell in seconds)
    start = 2 if has_participant else 1
    value = start + min(len(list(takewhile(times.is_time, row.cells[start:]))) for row in rows)
    styles = [{times.style_of(row.cells[at]) for row in rows} for at in range(start, value)]
    ends = (start + at for at in range(1, len(styles)) if styles[at] == styles[0])
    return start, next(ends, start + 1), max(value, start + 2)


def has_tier_columns(body: Body) -> bool:
    """Whether the columns are ELAN's tiers, which is also so if they name several signers."""
    start = body.header.column("start_ms")
    if start is None or body.places.keys() & {"signer", "utterance", "hand", "chain"}:
        return False
    signers = {role.signer for _, role in body.glosses}
    return len(signers) > 1 or bool(_TIME_HEADING.fullmatch(body.header.names[start]))


def from_tier_columns(body: Body, rows: Sequence[Row], name: str, options: ReadOptions) -> Document:
    timed = [
        (row, Span(start or 0, end or 0, "")) for row in rows for start, end in [body.times(row)]
    ]
    tiers = {}
    for at, (heading, role) in enumerate(zip(body.header.names, body.header.roles, strict=True)):
        if _NOT_A_TIER.fullmatch(heading) or role.holds in ("start_ms", "end_ms", "document"):
            continue
        spans = [span._replace(text=row.cells[at]) for row, span in timed]
        if role.holds == "translation":  # ELAN can repeat it beside each sign that it spans
            own = [at for at, gloss in body.glosses if role.signer in ("", gloss.signer)]
            signed = [any(row.cells[at] for at in own) for row in rows]
            spans = layouts.spans_of(list(zip(spans, signed, strict=True)), reach_down=False)
        tiers[role.key or heading] = _Tier("", [span for span in spans if span.text])
    return _document(tiers, name, body.path, options)


def _document(tiers: dict[str, _Tier], name: str, path: Path, options: ReadOptions) -> Document:
    (document,) = elan.parse(_eaf(tiers), path, options)
    document.name = name
    unknown = {key: tier for key, tier in tiers.items() if not document.tiers.get(key)}
    signs = document.signs
    for key, tier in unknown.items():
        texts = {(span.start_ms, span.end_ms): span.text for span in tier.spans}
        for sign in signs:
            if text := texts.get((sign.start_ms or 0, sign.end_ms or 0)):
                sign.extra = (sign.extra or {}) | {key: text}
    return document


def _eaf(tiers: dict[str, _Tier]) -> bytes:
    add = etree.SubElement
    root = etree.Element(
        "ANNOTATION_DOCUMENT", AUTHOR="", DATE="1970-01-01T00:00:00Z", FORMAT="3.0", VERSION="3.0"
    )
    root.set(_SCHEMA, "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    add(root, "HEADER", TIME_UNITS="milliseconds")
    order = add(root, "TIME_ORDER")
    slots: list[tuple[int, str]] = []
    numbers = count(1)
    for name, (participant, spans) in tiers.items():
        tier = add(
            root, "TIER", LINGUISTIC_TYPE_REF="default-lt", TIER_ID=xml.UNSTORABLE.sub(" ", name)
        )
        if participant:
            tier.set("PARTICIPANT", xml.UNSTORABLE.sub(" ", participant))
        for span, number in zip(sorted(spans), numbers, strict=False):
            first, last = f"ts{2 * number - 1}", f"ts{2 * number}"
            slots += [(span.start_ms, first), (span.end_ms, last)]
            references = {"TIME_SLOT_REF1": first, "TIME_SLOT_REF2": last}
            annotation = add(add(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", references)
            annotation.set("ANNOTATION_ID", f"a{number}")
            add(annotation, "ANNOTATION_VALUE").text = xml.UNSTORABLE.sub(" ", span.text)
    for time, slot in sorted(slots):
        add(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time))
    add(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="default-lt", TIME_ALIGNABLE="true")
    return etree.tostring(root, encoding="UTF-8")
