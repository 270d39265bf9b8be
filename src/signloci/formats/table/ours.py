"""Reading back the table that signloci wrote."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from signloci import conventions
from signloci.document import LABELS, Document, Kind, Sign, Utterance, record
from signloci.document.fields import DRAFT, Field, LabelError
from signloci.document.layers import Record
from signloci.formats import stored, version1
from signloci.formats.elan.roles import Role
from signloci.formats.table import writer
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.formats.table.layouts import add_texts
from signloci.formats.table.schema import KIND_CODE, LATER_ROW_CODE

_IN_FIRST_ROW = ("translation", "draft", "utterance_start_ms", "utterance_end_ms")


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
    asides = {row.number: _aside(body, row) for row in rows if body.cell(row, "signloci")}
    first = next((aside for aside in asides.values() if aside.document), writer.Aside())
    if first.document:
        _restore(document, first.document)
    is_old = _is_version_1(body, rows, first.document)
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[body.cell(row, "utterance")].append(row)
    row_of: dict[Sign, Row] = {}
    for id, group in groups.items():
        utterance = _utterance(body, id, group, row_of)
        aside = next((asides[row.number] for row in group if row.number in asides), writer.Aside())
        utterance.marks = version1.draft_marks(aside.drafts) if is_old else aside.drafts
        _move_extra(body, group, utterance, first.utterance_columns)
        document.utterances += [*aside.before, utterance, *aside.after]
    about = first.document and first.document.record
    if is_old:
        about = _upgrade(document)
    elif "by_model" in body.places:
        _check_kinds(body, document, row_of)
    absent = {field.name for field in LABELS.values() if field.column not in body.places}
    drafted = {DRAFT + role.language for _, role in body.header.all("draft")}
    absent |= {DRAFT + code for each in document.utterances for code in each.marks} - drafted

    def place(sign: Sign, field: Field) -> str:
        return body.place_of(row_of[sign], field.column)

    has_marks = "by_model" in body.places
    stored.settle(document, (about or Record()) if has_marks else None, body.path, place, absent)


def _utterance(body: Body, id: str, rows: list[Row], row_of: dict[Sign, Row]) -> Utterance:
    utterance = Utterance(signer=body.cell(rows[0], "signer"), id=id)
    about = [at for at, role in enumerate(body.header.roles) if role.holds in _IN_FIRST_ROW]
    for row in rows:
        checked = body.cell(row, "checked")
        for sign in body.signs(row):
            utterance.signs.append(sign)
            sign.human, row_of[sign] = record.names_in(checked), row
        if any(map(row.cells.__getitem__, about)):
            add_texts(body, row, utterance)
            start, end = body.cell(row, "utterance_start_ms"), body.cell(row, "utterance_end_ms")
            if start or end:
                utterance.start_ms = body.clock.read(start, row.number)
                utterance.end_ms = body.clock.read(end, row.number)
            confirmed = (code for code in utterance.drafts if DRAFT + code in checked.split())
            utterance.reworded |= dict.fromkeys(confirmed, "")
    if not (utterance.translations or utterance.drafts):
        _check_first_row(body, rows)
    return utterance


def _check_first_row(body: Body, rows: list[Row]) -> None:
    if all(LATER_ROW_CODE in record.parse(body.cell(row, "by_model")) for row in rows):
        raise LabelError(
            "the row above it was deleted, and with it the translation of this utterance.",
            "Type the translation into this row, or put the deleted row back. "
            "To remove a first sign and keep the translation, empty only its gloss.",
            path=body.path,
            place=f"row {rows[0].number}",
        )


def _check_kinds(body: Body, document: Document, row_of: dict[Sign, Row]) -> None:
    """A sign's kind follows from its gloss, so a change to that column could not be kept."""
    for sign, row in row_of.items() if "kind" in body.places else ():
        kind, mark = body.cell(row, "kind").lower(), record.parse(sign.marks).get(KIND_CODE)
        if not kind or (record.hint(kind) == mark.fingerprint if mark else kind == Kind.LEXICAL):
            continue
        if kind != conventions.of(document).read(sign.gloss).kind:
            raise LabelError(
                f"{sign.gloss[:40]} cannot be {kind[:20]!r}: the kind follows from the gloss.",
                "Empty this cell. To say which glosses are points, use --point.",
                path=body.path,
                place=body.place_of(row, "kind"),
            )


def _is_version_1(body: Body, rows: Sequence[Row], header: stored.Header | None) -> bool:
    """If so, a column with the name of one that came later is the user's own."""
    marks = next(filter(None, (body.cell(row, "by_model") for row in rows)), "")
    if not (header.signloci == 1 if header else version1.is_its_record(marks)):
        return False
    later = {field.column for field in LABELS.values() if field.name not in version1.COLUMNS}
    for at, role in enumerate(body.header.roles):
        if role.holds in {*later, "checked", "role_shift"}:
            body.recast(at, Role("extra", key=body.header.names[at]))
    return True


def _upgrade(document: Document) -> Record:
    for sign in document.signs:
        version1.from_marks(sign)
    for each in document.utterances:
        if not each.signs:
            each.marks = {code: record.by_model("", text) for code, text in each.drafts.items()}
    return version1.upgrade(document)


def _aside(body: Body, row: Row) -> writer.Aside:
    aside = stored.decode(body.cell(row, "signloci"), writer.Aside, body.path, f"row {row.number}")
    if aside.document:
        stored.check_version(aside.document, body.path, f"row {row.number}")
    return aside


def _restore(document: Document, header: stored.Header) -> None:
    document.convention, document.language = header.convention, header.language
    document.point_patterns, document.signers = header.point_patterns, header.signers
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
