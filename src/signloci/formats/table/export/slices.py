"""From the cells of an export with a column for each tier, back to each tier's annotations.

ELAN writes a row for each annotation, and can repeat in it the values that span it. Or it slices
time at every boundary, and writes a row for each slice. The file does not say which was done.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from signloci.formats.elan.roles import Role
from signloci.formats.table import layouts
from signloci.formats.timed import Span

_WITH_ID = re.compile(r"(?:(.*) )?\[(\w*\d)\]", re.DOTALL)


class TimedRow(NamedTuple):
    start_ms: int
    end_ms: int
    cells: list[str]  # one for each tier


def annotations(rows: Sequence[TimedRow], roles: Sequence[Role]) -> list[list[Span]]:
    """For each column. `roles` are as the columns' names suggest."""
    rows = sorted(rows, key=lambda row: (row.start_ms, row.end_ms))
    columns = range(len(roles))
    if (by_id := _by_id(rows, columns)) is not None:
        return by_id
    apart = all(above.end_ms <= row.start_ms for above, row in pairwise(rows))
    if apart and (joined := _from_slices(rows, roles)) is not None:
        return joined
    return [_without_repeats(rows, at, roles) for at in columns]


def _by_id(rows: Sequence[TimedRow], columns: range) -> list[list[Span]] | None:
    """Where each value is followed by its annotation's id, as in `CAT [a12]`."""
    tiers = []
    for at in columns:
        spans: dict[str, Span] = {}
        for start, end, cells in (row for row in rows if row.cells[at]):
            if (found := _WITH_ID.fullmatch(cells[at])) is None:
                return None
            known = spans.setdefault(found[2], Span(start, end, (found[1] or "").strip()))
            if known.text != (found[1] or "").strip():
                return None
            spans[found[2]] = known._replace(end_ms=max(known.end_ms, end))
        tiers.append(list(spans.values()))
    return tiers


def _from_slices(rows: Sequence[TimedRow], roles: Sequence[Role]) -> list[list[Span]] | None:
    """None unless some value runs on across the boundary of another tier's annotation."""
    glosses = [at for at, role in enumerate(roles) if role.holds == "gloss"]
    free = [at for at in range(len(roles)) if _has_own_times(rows, at, roles, glosses)]
    runs: list[list[list[int]]] = [[] for _ in roles]  # the rows of each annotation, by column
    twice = []  # the rows that are just like the one before
    for place, row in enumerate(rows):
        above = rows[place - 1] if place and rows[place - 1].end_ms == row.start_ms else None
        if above and all(above.cells[at] == row.cells[at] for at in free):
            twice.append(place)
        for at, text in enumerate(row.cells):
            if text and above and above.cells[at] == text:
                runs[at][-1].append(place)
            elif text:
                runs[at].append([place])
    repeated = set(twice)
    if all(repeated.issuperset(run[1:]) for at in free for run in runs[at]):
        return None
    cuts = _cuts(runs, twice, free)
    return [
        [
            Span(rows[first].start_ms, rows[stop - 1].end_ms, rows[first].cells[at])
            for run in runs[at]
            for first, stop in pairwise(
                [run[0], *(n for n in run[1:] if (at, n) in cuts), run[-1] + 1]
            )
        ]
        for at in range(len(roles))
    ]


def _has_own_times(
    rows: Sequence[TimedRow], at: int, roles: Sequence[Role], glosses: list[int]
) -> bool:
    """A tier that is filled only beside glosses may just describe them, and so cuts no slices."""
    if roles[at].holds in ("gloss", "translation", "utterance") or not glosses:
        return True
    return any(row.cells[at] and not any(row.cells[each] for each in glosses) for row in rows)


def _cuts(runs: list[list[list[int]]], twice: list[int], free: list[int]) -> set[tuple[int, int]]:
    """Between two rows that are alike, some annotation ends and another with its value begins.

    It is taken to be on the tier that has the most, and on any tier that runs just beside that.
    """
    run_at = {(at, place): run for at in free for run in runs[at] for place in run[1:]}
    cuts = set()
    for place in twice:
        running = [at for at in free if (at, place) in run_at]
        busiest = run_at.get((max(running, key=lambda at: len(runs[at]), default=0), place))
        cuts |= {
            (at, place) for at in range(len(runs)) if run_at.get((at, place), busiest) == busiest
        }
    return cuts


def _without_repeats(rows: Sequence[TimedRow], at: int, roles: Sequence[Role]) -> list[Span]:
    """Annotations on one tier never overlap, so a value within the same value is a repeat."""
    filled = [Span(row.start_ms, row.end_ms, row.cells[at]) for row in rows if row.cells[at]]
    spans: list[Span] = []
    for span in sorted(filled, key=lambda span: (span.start_ms, -span.end_ms)):
        if not (spans and span.text == spans[-1].text and span.end_ms <= spans[-1].end_ms):
            spans.append(span)
    if roles[at].holds != "translation" or len(spans) < len(filled):
        return spans
    # A translation that is the parent of its signs has no row of its own.
    signer = roles[at].signer
    own = [
        n for n, role in enumerate(roles) if role.holds == "gloss" and signer in ("", role.signer)
    ]
    beside = [
        (Span(start, end, cells[at]), any(cells[n] for n in own)) for start, end, cells in rows
    ]
    return layouts.spans_of(beside, reach_down=False)
