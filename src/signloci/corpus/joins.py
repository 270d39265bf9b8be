"""Joining spreadsheets to the table: metadata by document or participant, a lexicon by gloss.

A join only adds columns. Rows with one key are first made one, so it cannot multiply signs.
"""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from statistics import mode
from typing import NamedTuple, TypeVar

import polars as pl

from signloci import formats
from signloci.corpus import columns
from signloci.corpus.tables import Corpus, listed
from signloci.formats import table
from signloci.formats.table import cells
from signloci.support.errors import SignlociError

_Key = TypeVar("_Key", bound=Hashable)

# Headers, as columns.folded gives them.
_DOCUMENT = re.compile(r"(document|doc|file|transcript|recording|session|eaf)_?(id|name|code)?")
_PERSON = re.compile(r"(participant|signer|informant|speaker|subject)_?(id|name|code)?")
_GLOSS = re.compile(r".*(gloss|glosse|glosa|glos)(_.*)?")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})([.,][0-9]{1,4})?")  # results keep four decimals
_TITLE_ROWS = 30
_SEAT = re.compile(r"([a-z]|signer ?)?\d?|signer [a-z]", re.IGNORECASE)
"""A signer's name such as S1 or A, which is someone else in each recording."""
_EXTENSION = re.compile(rf"\.({'|'.join(formats.FORMATS)})(\.gz)?$")


class _Sheet(NamedTuple):
    path: Path
    header: list[str]
    rows: list[list[str]]  # as wide as the header

    def best(self, named: re.Pattern[str] | None, matches: Callable[[str], bool]) -> int | None:
        """Of the columns whose header is `named`, or of all, the one with most matching keys."""
        scores = {
            column: sum(map(matches, {row[column] for row in self.rows} - {""}))
            for column, name in enumerate(self.header)
            if named is None or named.fullmatch(columns.folded(name))
        }
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best is not None and scores[best] else None


def add_metadata(corpus: Corpus, path: Path, encoding: str = "") -> None:
    """By document, by participant, or by both, as the sheet's columns allow."""
    signers = corpus.signers
    documents = [_document_names(name) for name in signers["document"]]
    participants = [_plain(name) for name in signers["participant"]]
    seats = [_plain(name or "") for name in signers["signer"]]
    all_documents = {name for names in documents for name in names}
    all_people = {*participants, *seats}

    def is_document(text: str) -> bool:
        return not all_documents.isdisjoint(_document_names(text))

    def is_person(text: str) -> bool:
        return _plain(text) in all_people

    sheet = _read(path, encoding, (_DOCUMENT, _PERSON))
    by_document, by_person = sheet.best(_DOCUMENT, is_document), sheet.best(_PERSON, is_person)
    if by_document is None and by_person is None:  # a header in another language
        by_document, by_person = sheet.best(None, is_document), sheet.best(None, is_person)
    if by_document is None and by_person is None:
        raise SignlociError(
            "no column names a document or a participant of these transcripts.",
            f"Add a column `participant`, with names such as {_examples(signers['participant'])}, "
            f"or a column `document`, with names such as {_examples(signers['document'])}.",
            path=path,
        )
    if by_document is None:
        _refuse_seats(corpus, sheet, by_person or 0)

    def key_of(row: list[str]) -> tuple[str, str]:
        names = [""] if by_document is None else _document_names(row[by_document])
        document = next((name for name in names if name in all_documents), names[0])
        return document, "" if by_person is None else _plain(row[by_person])

    entries = _entries(corpus, sheet, key_of)
    wanted = []
    for names, *people in zip(documents, participants, seats, strict=True):
        own = [""] if by_document is None else names
        keys = ((name, each) for name in own for each in ([""] if by_person is None else people))
        wanted.append(next((key for key in keys if key in entries and any(key)), None))
    keys_at = [column for column in (by_document, by_person) if column is not None]
    added = _columns(corpus, sheet, [key and entries[key] for key in wanted], keys_at, "metadata")
    corpus.signers = _with_participants(signers, added, by_document is not None, by_person)
    corpus.metadata += [name for name in corpus.signers.columns if name not in signers.columns]
    shown = {"document": by_document, "participant": by_person}
    ours = signers.select(name for name, column in shown.items() if column is not None)
    lacking = (" ".join(row) for row, key in zip(ours.rows(), wanted, strict=True) if key is None)
    used = set(wanted)
    unused = (" ".join(row[at] for at in keys_at) for row in sheet.rows if key_of(row) not in used)
    _note(corpus, f"{path.name} has no row for", lacking)
    _note(corpus, f"Rows of {path.name} that match no transcript:", unused)


def add_lexicon(corpus: Corpus, path: Path, encoding: str = "") -> None:
    """By the gloss as typed, else in any case, else without the * of a token that deviates."""
    tallies = (batch.signs["gloss"].value_counts() for batch in corpus.batches(["gloss"]))
    tally = pl.concat(tallies).group_by("gloss").sum().drop_nulls()
    tally = tally.sort(-pl.col("count").cast(pl.Int64), "gloss")
    glosses = tally["gloss"].to_list()
    in_any_case = {_plain(gloss).rstrip("*") for gloss in glosses}

    def is_gloss(text: str) -> bool:
        return _plain(text).rstrip("*") in in_any_case

    sheet = _read(path, encoding, (_GLOSS,))
    by_gloss = sheet.best(_GLOSS, is_gloss)
    if by_gloss is None and (by_gloss := sheet.best(None, is_gloss)) is None:
        raise SignlociError(
            "no column holds glosses of these transcripts.",
            f"It needs a column `gloss`, with glosses such as {_examples(tally['gloss'])}.",
            path=path,
        )
    entries = _entries(corpus, sheet, lambda row: _composed(row[by_gloss]))
    entries.pop("", None)
    spelled: dict[str, list[str]] = {}
    for key in entries:
        spelled.setdefault(key.casefold(), []).append(key)

    def entry(gloss: str) -> list[str] | None:
        for form in _composed(gloss), _composed(gloss).rstrip("*"):
            alike = [form] if form in entries else spelled.get(form.casefold(), [])
            if len(alike) == 1:
                return entries[alike[0]]
        return None

    found = list(map(entry, glosses))
    corpus.lexicon = pl.DataFrame(
        [tally["gloss"], *_columns(corpus, sheet, found, [by_gloss], "lexicon").values()]
    )
    lacking = tally.filter(pl.Series([each is None for each in found]))
    about = f"{len(lacking):,} of {len(tally):,} glosses ({lacking['count'].sum():,} signs)"
    _note(corpus, f"{path.name} has no entry for {about}. Most frequent first:", lacking["gloss"])


def _read(path: Path, encoding: str, keys: Sequence[re.Pattern[str]]) -> _Sheet:
    """The first sheet that has a key's header, else the first, from its header on."""
    grids = [grid for grid in table.grids(path, encoding) if len(grid) > 1]
    if not grids:
        raise SignlociError(
            "it has no rows below a header.", "Give a spreadsheet: .csv, .tsv or .xlsx", path=path
        )
    headers = (
        (grid, place)
        for grid in grids
        for place, row in enumerate(grid[:_TITLE_ROWS])
        if _width(row) > 1 and _width(row) * 2 > _usual_width(grid)
        if any(key.fullmatch(columns.folded(cell)) for key in keys for cell in row.cells)
    )
    first = grids[0]
    wide = next(place for place, row in enumerate(first) if _width(row) >= _usual_width(first))
    grid, place = next(headers, (first, wide))
    width = max(len(row.cells) for row in grid[place:])
    header, *rows = (row.cells + [""] * (width - len(row.cells)) for row in grid[place:])
    return _Sheet(path, header, [row for row in rows if row != header])


def _width(row: cells.Row) -> int:
    return sum(map(bool, row.cells))


def _usual_width(grid: list[cells.Row]) -> int:
    return mode(map(_width, reversed(grid[:1000])))


def _entries(
    corpus: Corpus, sheet: _Sheet, key_of: Callable[[list[str]], _Key]
) -> dict[_Key, list[str]]:
    """One row for each key. Where its rows differ in a cell, that cell is left empty."""
    rows_of: dict[_Key, list[list[str]]] = {}
    for row in sheet.rows:
        rows_of.setdefault(key_of(row), []).append(row)
    entries, differing = {}, []
    for key, rows in rows_of.items():
        entries[key] = rows[0]
        if len(rows) > 1:
            values = [set(column) - {""} for column in zip(*rows, strict=True)]
            entries[key] = [min(each) if len(each) == 1 else "" for each in values]
            name = " ".join(key).strip() if isinstance(key, tuple) else str(key)
            if name and any(len(each) > 1 for each in values):
                differing.append(name)
    about = f"{sheet.path.name} has rows that disagree. Where they do, cells are left empty:"
    _note(corpus, about, differing)
    return entries


def _columns(
    corpus: Corpus, sheet: _Sheet, rows: list[list[str] | None], keys: list[int], source: str
) -> dict[str, pl.Series]:
    """By folded header."""
    found: dict[str, pl.Series] = {}
    for place, header in enumerate(sheet.header):
        texts = {_composed(row[place]) for row in sheet.rows} - {""}
        if place in keys or not (header or texts):
            continue
        header = _composed(header) or f"column_{place + 1}"
        taken = [*corpus.columns(), *(each.name for each in found.values())]
        name = columns.free_name(header, source, taken)
        corpus.note_renaming(header, name)
        typed = [_composed(row[place]) if row else "" for row in rows]
        values = pl.Series(name, typed, pl.String).replace("", None)
        if kind := _number_type(texts):
            values = columns.as_numbers(values).cast(kind)
        else:
            _note_slips(corpus, f"{sheet.path.name}, column {header}:", sorted(set(typed) - {""}))
        found[columns.folded(name)] = values
    return found


def _number_type(texts: set[str]) -> pl.DataType | None:
    """None for text, and for codes that would change as numbers: `007`, or `1.1` beside `1.10`."""
    if not texts or not all(map(_NUMBER.fullmatch, texts)):
        return None
    numbers = columns.as_numbers(pl.Series(list(texts)))
    if numbers.has_nulls() or numbers.n_unique() < len(texts):
        return None
    return pl.Int64() if (numbers == numbers.round()).all() else pl.Float64()


def _note_slips(corpus: Corpus, where: str, texts: list[str]) -> None:
    """Cells stay as typed, since `B` and `b` can be two handshapes. But they may be one group."""
    spellings: dict[str, list[str]] = {}
    for text in texts:
        folded = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        spellings.setdefault(folded, []).append(text)
    alike = (" / ".join(each) for each in spellings.values() if len(each) > 1)
    _note(corpus, f"{where} these look alike, and are counted apart:", alike)
    numbers = columns.as_numbers(pl.Series(texts, dtype=pl.String))
    if numbers.null_count() * 2 < len(texts):
        others = (text for text, number in zip(texts, numbers, strict=True) if number is None)
        _note(corpus, f"{where} it is read as text, because these are not numbers:", others)


def _with_participants(
    signers: pl.DataFrame, added: dict[str, pl.Series], by_document: bool, by_person: int | None
) -> pl.DataFrame:
    """A sheet by document and signer may say who each is, where the files do not."""
    signers = signers.with_columns(*added.values())
    given = added.get("metadata_participant")
    if given is None or not by_document or by_person is None:
        return signers
    is_new = ~pl.col("_is_named") & given.is_not_null()
    return signers.with_columns(
        participant=pl.when(is_new).then(given.cast(pl.String)).otherwise("participant"),
        _is_named=is_new | pl.col("_is_named"),
    )


def _refuse_seats(corpus: Corpus, sheet: _Sheet, column: int) -> None:
    given = {_plain(row[column]) for row in sheet.rows}
    named = {_plain(name) for name in corpus.signers["participant"]}
    people = corpus.signers.group_by("signer").agg(pl.col("participant").n_unique()).drop_nulls()
    for seat, count in people.sort("signer").rows():
        if count > 1 and _SEAT.fullmatch(seat) and _plain(seat) in given - named:
            raise SignlociError(
                f"{seat} of one document is not {seat} of another, so this row could mean "
                f"{count} people.",
                "Add a column `document`, or use the names that `signloci count --by participant` "
                "prints.",
                path=sheet.path,
            )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _plain(text: str) -> str:
    """In any case, and without the zeros that a spreadsheet cuts from 007."""
    plain = _composed(text).casefold()
    return (plain.lstrip("0") or "0") if plain.isdigit() else plain


def _document_names(text: str) -> list[str]:
    """`Berlin\\Story.eaf` is `berlin/story`, or else `story`."""
    path = _EXTENSION.sub("", _plain(text).replace("\\", "/"))
    return [_plain(path), _plain(path.rpartition("/")[2])]


def _examples(names: pl.Series) -> str:
    return " or ".join(names.unique(maintain_order=True).head(2))


def _note(corpus: Corpus, start: str, keys: Iterable[str]) -> None:
    if distinct := [key for key in dict.fromkeys(keys) if key.strip()]:
        corpus.notes.append(f"{start} {listed(distinct, 20)}.")
