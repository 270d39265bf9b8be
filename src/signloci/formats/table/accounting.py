"""Accounting for every column of a table: what it was read as, and why."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from signloci.document import OtherTier
from signloci.formats import evidence, tiers
from signloci.formats.elan.roles import Role
from signloci.formats.table import columns, times
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.formats.table.columns import BY_CELLS, Header
from signloci.support.errors import SignlociError

_FRAME = re.compile(r"frame|bild|cuadro|fotogram|quadro|trame|image|кадр", re.IGNORECASE)
_IN_TURN = 0.6  # of rows that start no earlier than the one above ends: hands and signers overlap


def find_times(header: Header, rows: Sequence[Row], path: Path) -> list[str]:
    """Where no names say so, two columns side by side may show that they are starts and ends."""
    if header.all("start_ms") and (header.all("end_ms") or header.all("duration")):
        return []
    below = rows[header.place + 1 :][: evidence.SAMPLE]
    for at, (first, second) in enumerate(pairwise(header.roles)):
        if first.holds not in ("extra", "start_ms") or second.holds not in ("extra", "end_ms"):
            continue
        if tiers.IGNORED in map(header.reasons.get, (at, at + 1)):
            continue
        pairs = [(row.cells[at], row.cells[at + 1]) for row in below if len(row.cells) > at + 1]
        pairs = [pair for pair in pairs if any(pair)]
        if not _follow_one_another(pairs, path):
            continue
        names = tiers.listed(header.names[at : at + 2])
        if _FRAME.search(names) or not _are_readable(header.names[at], pairs, path):
            return [
                f"The signs have no times: {names} may be frames or seconds. Name the columns "
                "start_s and end_s for seconds, or start_ms and end_ms for milliseconds."
            ]
        for place, holds in ((at, "start_ms"), (at + 1, "end_ms")):
            header.roles[place], header.reasons[place] = Role(holds), BY_CELLS
        break
    return []


def _follow_one_another(pairs: list[tuple[str, str]], path: Path) -> bool:
    if len(pairs) < 2 or not all(times.is_time(cell) for pair in pairs for cell in pair):
        return False
    clock = times.Clock("seconds", [], path, frame_rate=100)  # any unit keeps their order
    spans = [(clock.read(start, 0) or 0, clock.read(end, 0) or 0) for start, end in pairs]
    in_turn = sum(start < end <= following for (start, end), (following, _) in pairwise(spans))
    return all(start <= end for start, end in spans) and in_turn >= _IN_TURN * (len(spans) - 1)


def _are_readable(heading: str, pairs: list[tuple[str, str]], path: Path) -> bool:
    try:
        times.Clock(heading, pairs, path).span(*pairs[0], 0)
    except SignlociError:
        return False
    return True


def notes(header: Header, rows: Sequence[Row]) -> list[str]:
    """On the columns that were known by their cells alone, and those that might have been."""
    found = [
        f"Column {header.names[at] or at + 1!r} was read as {role.holds.removesuffix('_ms')}, "
        "by what it holds."
        for at, role in enumerate(header.roles)
        if header.reasons.get(at) == BY_CELLS
    ]
    below = rows[header.place + 1 :][: 10 * evidence.SAMPLE]
    places = [at for at, _ in header.all("gloss")]
    # Beside a gloss, a cell is kept with that sign. In a row of its own, it would be lost.
    alone = [row for row in below if not any(any(row.cells[at : at + 1]) for at in places)]
    alike = [
        header.names[at] or f"column {at + 1}"
        for at in columns.look_alikes(header, rows)
        if columns.cells_of(alone, at) or evidence.parts_of(header.names[at]).hand
    ]
    return found + ([tiers.passed_over("column", alike)] if alike else [])


def roles(header: Header) -> dict[str, str]:
    pairs = zip(header.names, header.roles, strict=True)
    return {name: "" if role.holds == "extra" else str(role) for name, role in pairs if name}


def reasons(header: Header) -> dict[str, str]:
    kept = "signloci does not use it, and keeps it in the output"
    return {
        name: header.reasons.get(at, kept if role.holds == "extra" else "its name says so")
        for at, (name, role) in enumerate(zip(header.names, header.roles, strict=True))
        if name
    }


def unread(body: Body, asked: Sequence[str]) -> list[str]:
    """The named columns that have something in them, and are only carried along."""
    names = body.header.names
    wanted = {heading for name in asked for heading in tiers.called(name, names)}
    return [
        names[at]
        for at, _ in body.header.all("extra")
        if names[at] and names[at] not in wanted and any(row.cells[at] for row in body.rows)
    ]


def other_tiers(body: Body, rows: Sequence[Row], asked: Sequence[str]) -> list[OtherTier]:
    """The columns that `--tier` names, as spans of time. A row without times gives none."""
    found = []
    for name in asked:
        for heading in tiers.called(name, dict.fromkeys(body.header.names)):
            at = body.header.names.index(heading)
            spans: defaultdict[str, list[tuple[int, int, str]]] = defaultdict(list)
            for row in (row for row in rows if row.cells[at]):
                start, end = body.times(row)
                if start is not None and end is not None:
                    spans[body.cell(row, "signer")].append((start, end, row.cells[at]))
            found += [OtherTier(name, signer, sorted(own)) for signer, own in spans.items()]
    return found
