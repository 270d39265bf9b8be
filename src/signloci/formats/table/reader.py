"""From a file of rows and columns to Documents: find the header, then the layout."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, pairwise, product
from pathlib import Path

from signloci import formats
from signloci.document import Document, Signer
from signloci.formats import links, tiers
from signloci.formats.elan.roles import Role
from signloci.formats.options import ReadOptions
from signloci.formats.table import accounting, cells, columns, export, layouts, ours
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.support import files, limits
from signloci.support.errors import SignlociError

_DELIMITERS = "\t,;|"
_SPOILT = re.compile(r"#NAME\?|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")


def read(path: Path, options: ReadOptions) -> list[Document]:
    if formats.format_of(path) == "xlsx":
        return _from_workbook(path, options)
    return from_lines(files.read_lines(path, options.encoding), path, options)


def from_lines(lines: Sequence[str], path: Path, options: ReadOptions) -> list[Document]:
    rows = cells.delimited(lines, _delimiter(lines, path, options), path)
    documents = _from_rows(rows, files.plain_name(path).stem, path, options)
    if documents is None:
        raise columns.no_gloss_column(rows, options, path)
    return documents


def grids(path: Path, encoding: str = "") -> list[list[Row]]:
    """The rows of any table, and of each visible sheet of a workbook, whatever they hold."""
    if formats.format_of(path) == "xlsx":
        return [rows for rows in cells.sheets(path).values() if rows]
    lines = files.read_lines(path, encoding)
    return [cells.delimited(lines, _delimiter(lines, path, ReadOptions()), path)]


def has_columns(lines: Sequence[str], options: ReadOptions) -> bool:
    """Whether the lines of a `.txt` file are a table, and not glosses with tabs between them."""
    first = _first(lines)
    delimiter = _delimiter(first, Path(), options)
    rows = cells.sample(first, delimiter, Path())
    wide = [row for row in rows if sum(map(bool, row.cells)) > 1]
    header = columns.find_header(wide, options)
    if header and header.place < 3:
        # RIGHT and SIGN are glosses as well as names of columns.
        named = not all(name.isupper() for name in header.names if name)
        if header.merit()[0] > (0 if delimiter == "\t" else 1) + (0 if named else 2):
            return True
    if export.is_export(rows):
        return True
    spaced = sum(any(" " in cell for cell in row.cells) for row in wide)
    return delimiter == "\t" and 2 * spaced > len(rows)


def _first(lines: Sequence[str]) -> list[str]:
    return list(islice((line for line in lines if line.strip(" \t,;|")), columns.HEADER_ROWS))


def _delimiter(lines: Sequence[str], path: Path, options: ReadOptions) -> str:
    """The one that gives ELAN's layout or the best header, or else the widest rows."""
    first = _first(lines)
    for delimiter in _DELIMITERS if first else ():
        if columns.is_ours(first[0].split(delimiter)):
            return delimiter

    def merit(delimiter: str) -> tuple[bool, tuple[int, bool], int]:
        rows = cells.sample(first, delimiter, path)
        wide = sum(len(row.cells) > 1 for row in rows)
        header = columns.find_header(rows, options)
        if header and (len(header.names) > 1 or not wide):
            return export.is_export(rows), header.merit(), len(header.names)
        return export.is_export(rows), (0, False), wide

    present = [each for each in _DELIMITERS if each == "\t" or any(each in line for line in first)]
    return max(present, key=merit) if len(present) > 1 else "\t"


def _from_workbook(path: Path, options: ReadOptions) -> list[Document]:
    """Each visible sheet that has glosses is a document."""
    stem = files.plain_name(path).stem
    every = cells.sheets(path)
    sheets = {name: rows for name, rows in every.items() if rows}
    # A sheet of participants or notes may have a column in capitals too.
    may_guess = not any(columns.find_header(rows, options) for rows in sheets.values())
    found: dict[str, list[Document]] = {}
    for name, rows in sheets.items():
        if len(rows) == 1 and any(len(other) > 1 for other in sheets.values()):
            found[name] = []  # a header that waits to be filled
            continue
        try:
            found[name] = _from_rows(rows, f"{stem}-{name}", path, options, may_guess) or []
        except SignlociError as error:
            if error.path == path:  # and not the convention's file
                error.place = ", ".join(filter(None, (f"sheet {name!r}", error.place)))
            raise
    documents = [document for each in found.values() for document in each]
    hidden = [name for name, rows in every.items() if rows is None]
    if not documents:
        refusal = columns.no_gloss_column(max(sheets.values(), key=len, default=[]), options, path)
        refusal.remedy += f" Hidden sheets are not read: {tiers.listed(hidden)}." * bool(hidden)
        raise refusal
    if len(used := [name for name in found if found[name]]) == 1:
        for document in documents:
            document.name = document.name.replace(f"{stem}-{used[0]}", stem, 1)
    reasons = dict.fromkeys(sorted(found.keys() - used), "it has no column of glosses")
    for name, reason in (reasons | dict.fromkeys(hidden, "it is hidden")).items():
        documents[0].notes.append(f"Sheet {name!r} was not read: {reason}.")
        documents[0].unread.append(name)
    return documents


def _from_rows(
    rows: list[Row], name: str, path: Path, options: ReadOptions, may_guess: bool = True
) -> list[Document] | None:
    """None if the rows have neither a column of glosses, nor ELAN's annotations."""
    if rows and columns.are_results(rows[0].cells):
        raise SignlociError(
            "this is a table of results, which does not say which labels are a person's.",
            "Name the transcripts that it was made from.",
            path=path,
        )
    rows, exported = export.read(rows, name, path, options)
    if exported:
        return exported
    _name_row_numbers(rows)
    header = columns.find_header(rows, options)
    if header is None and may_guess:
        header = columns.guess_header(rows, options)
    if header is None:
        return None
    notes = []
    if not header.ours:
        columns.check_options(header, rows, options, path)
        notes = accounting.find_times(header, rows, path) + accounting.notes(header, rows)
    body = Body(header, rows, path)
    body.blank_missing()
    if header.ours:
        body.drop_rows_without("gloss", "translation", "draft", "signloci", "utterance_start_ms")
    _check_glosses(body)
    for holds in ("utterance", "id", "sign_id", "position"):
        body.restore_whole_numbers(holds)
    if not header.ours:
        return _from_theirs(body, name, options, notes)
    ours.undo_sorting(body)
    return _documents(body, _by_document(body, name), ours.from_our_rows, options)


def _name_row_numbers(rows: list[Row]) -> None:
    """R's `write.table` numbers the rows, and gives that column no cell in the header."""
    below = rows[1:]
    is_short = bool(below) and all(len(row.cells) == len(rows[0].cells) + 1 for row in below)
    if (
        is_short
        and any(row.cells[-1] for row in below)
        and all(row.cells[0] == str(number) for number, row in enumerate(below, 1))
    ):
        rows[0].cells.insert(0, "")


def _from_theirs(body: Body, name: str, options: ReadOptions, notes: list[str]) -> list[Document]:
    for holds in ("document", "signer"):
        body.fill_down(holds)
        body.unify(holds)
    _settle_ids(body)
    whole = layouts.rows_are_utterances(body)
    _settle_leftovers(body, rows_are_utterances=whole)
    if not whole and export.has_tier_columns(body):
        return export.from_tier_columns(body, _by_document(body, name), options)
    body.notes += notes
    if not whole:
        body.fill_down("utterance")
    body.drop_rows_without("gloss", "translation")
    if not whole:
        layout = partial(layouts.from_sign_rows, pause=options.pause)
        return _documents(body, _by_document(body, name), layout, options)
    grouped = _by_document if "document" in body.places else _by_numbering
    return _documents(body, grouped(body, name), layouts.from_utterance_rows, options)


def _documents(
    body: Body,
    groups: dict[str, list[Row]],
    layout: Callable[[Body, list[Row], Document], None],
    options: ReadOptions,
) -> list[Document]:
    documents = []
    roles, reasons = (
        accounting.roles(body.header),
        {} if body.header.ours else accounting.reasons(body.header),
    )
    for name, rows in groups.items():
        documents.append(document := Document(name=name, tiers=dict(roles), tier_reasons=reasons))
        limits.check_signs(len(rows), body.path)
        layout(body, rows, document)
        document.other_tiers = accounting.other_tiers(body, rows, options.tier)
        for signer in dict.fromkeys(each.signer for each in document.utterances if each.signer):
            document.signers.setdefault(signer, Signer())
    documents[0].notes += body.notes
    documents[0].unread = [] if body.header.ours else accounting.unread(body, options.tier)
    return documents


def _check_glosses(body: Body) -> None:
    glosses = {row.cells[at] for at, _ in body.glosses for row in body.rows}
    if not any(glosses) and not body.header.ours:
        raise SignlociError(
            f"there are no glosses under {body.header.names[body.glosses[0][0]]!r}.",
            "If they are in another column, name it with --gloss.",
            path=body.path,
        )
    if not glosses:
        raise SignlociError("there are no rows below the header.", path=body.path)
    spoilt = set(filter(_SPOILT.fullmatch, glosses))
    for row, (at, _) in product(body.rows, body.glosses) if spoilt else ():
        if row.cells[at] in spoilt:
            raise SignlociError(
                f"a spreadsheet program has turned this gloss into {row.cells[at]}.",
                "Type it again with ' before it.",
                path=body.path,
                place=f"row {row.number}",
            )


def _settle_ids(body: Body) -> None:
    """`Sentence` may hold numbers, and an `ID` that several rows share is an utterance's."""
    if "utterance" in body.places:
        return
    names = [name.casefold() for name in body.header.names]
    if "sentence" in names:
        at = names.index("sentence")
        if "".join(row.cells[at] for row in body.rows).isdecimal():
            body.recast(at, Role("utterance"))
            return
    ids = body.column("id")
    if any(ids) and any(not second or first == second for first, second in pairwise(ids)):
        body.recast(body.places["id"], Role("utterance"))


def _settle_leftovers(body: Body, *, rows_are_utterances: bool) -> None:
    """`ID` and `Name` identify whatever a row is, unless another column does."""
    holds = "utterance" if rows_are_utterances else "sign_id"
    for loose in ("id", "name"):
        if (at := body.places.get(loose)) is not None:
            free = holds not in body.places and (loose == "id" or rows_are_utterances)
            body.recast(at, Role(holds) if free else Role("extra", key=body.header.names[at]))


def _by_document(body: Body, name: str) -> dict[str, list[Row]]:
    """A document that is named by a whole path gets its file's name: the rest may name a user."""
    groups: defaultdict[str, list[Row]] = defaultdict(list)
    for row, document in zip(body.rows, body.column("document"), strict=True):
        groups[document or name].append(row)
    if body.header.ours or not any(map(links.is_absolute, groups)):
        return groups
    names = export.document_names(groups, name)
    return {names[path]: rows for path, rows in groups.items()}


def _by_numbering(body: Body, name: str) -> dict[str, list[Row]]:
    """Another document begins wherever the utterances are numbered from 1 again."""
    ids = body.column("utterance")
    starts = [at for at in range(1, len(ids)) if ids[at] == ids[0] != ids[at - 1]]
    if ids[0] not in ("0", "1") or not starts:
        return {name: body.rows}
    bounds = enumerate(pairwise([0, *starts, len(ids)]), 1)
    return {f"{name}-{number}": body.rows[first:stop] for number, (first, stop) in bounds}
