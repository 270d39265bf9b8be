"""Reading back the table that signloci wrote."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from signloci.document import Document, Utterance
from signloci.formats import provenance, stored
from signloci.formats.table import writer
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.formats.table.layouts import add_texts

_IN_FIRST_ROW = ("translation", "draft", "utterance_start_ms", "utterance_end_ms", "signloci")


def undo_sorting(body: Body) -> None:
    """Back to the order of `position`. A new row has none, and goes with the row above it."""
    shared = [body.places.get(holds) for holds in ("position", "document", "utterance", "signer")]
    for above, row in pairwise(body.rows):
        if "position" in body.places and not body.cell(row, "position"):
            for at in (at for at in shared if at is not None):
                row.cells[at] = row.cells[at] or above.cells[at]
    positions = [
        int(cell) if cell.isdecimal() and len(cell) < 16 else 0 for cell in body.column("position")
    ]
    order = sorted(range(len(positions)), key=positions.__getitem__)
    body.rows = [body.rows[at] for at in order]


def from_our_rows(body: Body, rows: Sequence[Row], document: Document) -> None:
    document.extra["linear"] = "yes"
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[body.cell(row, "utterance")].append(row)
    moved: dict[str, str] = {}
    about = [at for at, role in enumerate(body.header.roles) if role.holds in _IN_FIRST_ROW]
    for id, group in groups.items():
        utterance = Utterance(signer=body.cell(group[0], "signer"), id=id)
        aside = writer.Aside()
        for row in group:
            utterance.signs += body.signs(row)
            if not any(map(row.cells.__getitem__, about)):
                continue
            add_texts(body, row, utterance)
            start, end = body.cell(row, "utterance_start_ms"), body.cell(row, "utterance_end_ms")
            if start or end:
                utterance.start_ms = body.clock.read(start, row.number)
                utterance.end_ms = body.clock.read(end, row.number)
            if cell := body.cell(row, "signloci"):
                aside = _aside(cell, body, row)
        if aside.document:
            _restore(document, aside.document)
            moved = aside.utterance_columns
        _move_extra(body, group, utterance, moved)
        provenance.settle_drafts(utterance, aside.drafts)
        document.utterances += [*aside.before, utterance, *aside.after]


def _aside(cell: str, body: Body, row: Row) -> writer.Aside:
    aside = stored.decode(cell, writer.Aside, body.path, f"row {row.number}")
    if aside.document:
        stored.check_version(aside.document, body.path, f"row {row.number}")
    return aside


def _restore(document: Document, header: stored.Header) -> None:
    document.convention, document.language = header.convention, header.language
    document.signers = header.signers
    document.extra |= header.extra


def _move_extra(body: Body, rows: list[Row], utterance: Utterance, keys: dict[str, str]) -> None:
    """These columns are about the utterance, though they stand in the row of its first sign."""
    for at, role in body.header.all("extra") if keys else ():
        if (key := keys.get(body.header.names[at])) is None:
            continue
        if value := " ".join(dict.fromkeys(row.cells[at] for row in rows if row.cells[at])):
            utterance.extra = (utterance.extra or {}) | {key: value}
        for sign in utterance.signs:
            if sign.extra and sign.extra.pop(role.key, None):
                sign.extra = sign.extra or None
