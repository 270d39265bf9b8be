"""Reading back the table that signloci wrote."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, pairwise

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
from signloci.formats.table.schema import KIND_CODE, LATER_ROW_CODE, ROW_MARKS

_IN_FIRST_ROW = ("translation", "draft", "utterance_start_ms", "utterance_end_ms", "signloci")
_NOTHING_ASIDE = writer.Aside()


def undo_sorting(body: Body) -> None:
    """Back to the order of `position`. A new row has none, and goes with the row above it."""
    if (position := body.places.get("position")) is None:
        return
    kinds = ("position", "document", "utterance", "signer")
    shared = [body.places[holds] for holds in kinds if holds in body.places]
    for above, row in pairwise(body.rows):
        if not row.cells[position]:
            for at in shared:
                row.cells[at] = row.cells[at] or above.cells[at]
    positions = [
        int(cell) if cell.isdecimal() and len(cell) < 16 else 0 for cell in body.column("position")
    ]
    order = sorted(range(len(positions)), key=positions.__getitem__)
    body.rows = [body.rows[at] for at in order]


def from_our_rows(body: Body, rows: Sequence[Row], document: Document) -> None:
    document.extra["linear"] = "yes"
    asides = {
        row.number: _aside(body, row) for row in compress(rows, body.column("signloci", rows))
    }
    first = next((aside for aside in asides.values() if aside.document), _NOTHING_ASIDE)
    if first.document:
        _restore(document, first.document)
    is_old = _is_version_1(body, rows, first.document)
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row, id in zip(rows, body.column("utterance", rows), strict=True):
        groups[id].append(row)
    signs_in = _signs_by_row(body, rows)
    first_rows = _first_rows(body, rows)
    for id, group in groups.items():
        signs = [sign for row in group for sign in signs_in[row.number]]
        utterance = Utterance(signs, body.cell(group[0], "signer"), id=id)
        aside = _NOTHING_ASIDE
        for row in group:
            if row.number in first_rows:
                _describe(body, row, utterance)
                aside = asides.get(row.number, aside) if aside is _NOTHING_ASIDE else aside
        if not (utterance.translations or utterance.drafts):
            _check_first_row(body, group)
        utterance.marks = version1.draft_marks(aside.drafts) if is_old else dict(aside.drafts)
        _move_extra(body, group, utterance, first.utterance_columns)
        document.utterances += [*aside.before, utterance, *aside.after]
    about = first.document and first.document.record
    if is_old:
        about = _upgrade(document)
    elif any(body.column("by_model", rows)):
        _check_kinds(body, rows, document)
    elif "checked" in body.places and _has_drafted_labels(body, rows):
        raise LabelError(
            "the column by_model is gone or empty. It tells your corrections from drafts.",
            "Put it back. Or delete the column checked too: then all labels count as yours.",
            path=body.path,
        )
    absent = {field.name for field in LABELS.values() if field.column not in body.places}
    drafted = {DRAFT + role.language for _, role in body.header.all("draft")}
    absent |= {DRAFT + code for each in document.utterances for code in each.marks} - drafted

    def place(sign: Sign, field: Field) -> str:
        row = next(row for row in rows if sign in signs_in[row.number])
        return body.place_of(row, field.column)

    has_marks = "by_model" in body.places
    stored.settle(document, (about or Record()) if has_marks else None, body.path, place, absent)


def _has_drafted_labels(body: Body, rows: Sequence[Row]) -> bool:
    has_labels = any(any(body.column(field.column, rows)) for field in LABELS.values())
    return has_labels and any(body.column("tag_confidence", rows))


def _signs_by_row(body: Body, rows: Sequence[Row]) -> dict[int, list[Sign]]:
    found = body.signs(rows)
    for row, signs, checked in zip(rows, found, body.column("checked", rows), strict=True):
        for sign in signs:
            sign.marks = sign.marks.partition(ROW_MARKS)[0]
            if checked:
                sign.human = _checked_labels(body, row, checked)
    return {row.number: signs for row, signs in zip(rows, found, strict=True)}


def _checked_labels(body: Body, row: Row, checked: str) -> frozenset[str]:
    """The cell also names the utterance's checked drafts."""
    if DRAFT in checked:
        for language in sorted(
            (role.language for _, role in body.header.all("draft")), reverse=True
        ):
            checked = checked.replace(DRAFT + language, "")
    try:
        return record.names_in(re.sub(rf"{DRAFT}\S*", "", checked))
    except LabelError as error:
        raise error.at(body.path, body.place_of(row, "checked")) from None


def _first_rows(body: Body, rows: Sequence[Row]) -> set[int]:
    """The numbers of the rows that say something about their whole utterance."""
    about = [at for at, role in enumerate(body.header.roles) if role.holds in _IN_FIRST_ROW]
    return {row.number for at in about for row in rows if row.cells[at]}


def _describe(body: Body, row: Row, utterance: Utterance) -> None:
    add_texts(body, row, utterance)
    start, end = body.cell(row, "utterance_start_ms"), body.cell(row, "utterance_end_ms")
    if start or end:
        utterance.start_ms = body.clock.read(start, row.number)
        utterance.end_ms = body.clock.read(end, row.number)
    for code in utterance.drafts:
        if DRAFT + code in body.cell(row, "checked").split():
            utterance.reworded[code] = ""


def _check_first_row(body: Body, rows: list[Row]) -> None:
    if all(LATER_ROW_CODE in record.parse(body.cell(row, "by_model")) for row in rows):
        raise LabelError(
            "the row above it was deleted, and with it the translation of this utterance.",
            "Type the translation into this row, or put the deleted row back. "
            "To remove a first sign and keep the translation, empty only its gloss.",
            path=body.path,
            place=f"row {rows[0].number}",
        )


def _check_kinds(body: Body, rows: Sequence[Row], document: Document) -> None:
    """A sign's kind follows from its gloss, so a change to that column could not be kept."""
    kinds, marks = body.column("kind", rows), body.column("by_model", rows)
    for row, kind, cell in zip(rows, kinds, marks, strict=True):
        if not _is_edited(kind, cell.partition(ROW_MARKS)[2]):
            continue
        gloss = body.cell(row, "gloss")
        if gloss and kind.lower() != conventions.of(document).read(gloss).kind:
            raise LabelError(
                f"{gloss[:40]} cannot be {kind[:20]!r}: the kind follows from the gloss.",
                "Empty this cell. To say which glosses are points, use --point.",
                path=body.path,
                place=body.place_of(row, "kind"),
            )


@lru_cache(maxsize=256)
def _is_edited(kind: str, row_marks: str) -> bool:
    mark = record.parse(row_marks).get(KIND_CODE)
    written = mark.fingerprint if mark else record.hint(Kind.LEXICAL)
    return bool(kind) and record.hint(kind.lower()) != written


def _is_version_1(body: Body, rows: Sequence[Row], header: stored.Header | None) -> bool:
    """If so, a column with the name of one that came later is the user's own."""
    marks = next(filter(None, body.column("by_model", rows)), "")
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
