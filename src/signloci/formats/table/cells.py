"""The cells of a delimited file or a workbook as text, and keeping them text in a spreadsheet."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import zip_longest
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

from signloci.formats.table.guard import at_risk
from signloci.support import files, limits
from signloci.support.errors import SignlociError


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: list[str]


def too_large(path: Path) -> SignlociError:
    return SignlociError(
        f"over the limit of {limits.TABLE_ROWS:,} rows, {limits.TABLE_COLUMNS:,} columns "
        f"or {limits.TABLE_CELLS:,} cells.",
        "Split it into smaller files, or delete unused rows and columns.",
        path=path,
    )


def _rows(records: Iterable[Sequence[str]], path: Path) -> list[Row]:
    """Without empty rows, spaces around cells, or guards."""
    rows = []
    count, widest = 0, limits.TABLE_COLUMNS
    for number, record in enumerate(records, 1):
        count += len(record)
        if number > limits.TABLE_ROWS or count > limits.TABLE_CELLS or any(record[widest:]):
            raise too_large(path)
        cells = list(map(str.strip, record[:widest]))
        if "'" in (joined := "".join(cells)):
            cells = [cell[1:] if cell[:1] == "'" and at_risk(cell) else cell for cell in cells]
        if joined:
            rows.append(Row(number, cells))
    return rows


def sample(lines: Sequence[str], delimiter: str, path: Path) -> list[Row]:
    """Each line on its own, so that a stray quotation mark cannot hide the header."""
    return _rows((next(csv.reader([line], delimiter=delimiter), []) for line in lines), path)


def delimited(lines: Sequence[str], delimiter: str, path: Path) -> list[Row]:
    """ELAN and PHOENIX separate with tabs and bars, and leave quotation marks as they are."""
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, strict=True, skipinitialspace=True)
    may_be_bare = delimiter in "\t|"
    try:
        rows = _rows(reader, path)
    except csv.Error as error:
        if not may_be_bare:
            raise SignlociError(
                f"a quotation mark is not closed, or stands inside a quoted cell ({error}).",
                "Open the file in a spreadsheet program and save it again.",
                path=path,
                place=f"line {reader.line_num}",
            ) from None
    else:
        if not (may_be_bare and _swallowed_lines(rows, lines, delimiter)):
            return rows
    return _rows((line.split(delimiter) for line in lines), path)


def _swallowed_lines(rows: list[Row], lines: Sequence[str], delimiter: str) -> bool:
    """Whether a quotation that opens in one row and closes in a later one was read as one cell."""
    if not any("\n" in cell for row in rows for cell in row.cells):
        return False
    width = mode(len(row.cells) for row in rows)
    whole_lines = sum(line.count(delimiter) + 1 == width for line in lines if line.strip("\t| "))
    return whole_lines > sum(len(row.cells) == width for row in rows)


def sheets(path: Path) -> dict[str, list[Row] | None]:
    """Each sheet of an Excel workbook, by name. A hidden one is None: it is never opened."""
    data = files.read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > limits.FILE_BYTES:
            raise SignlociError(
                f"unpacks to more than the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB.",
                "Split it into smaller files.",
                path=path,
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return _sheets(data, path)
    except SignlociError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise SignlociError(
            f"not an Excel workbook, or damaged, or locked with a password ({error}).",
            "Open it in Excel and save it again as .xlsx or .csv.",
            path=path,
        ) from None


def _sheets(data: bytes, path: Path) -> dict[str, list[Row] | None]:
    from openpyxl import load_workbook

    def load(*, results: bool) -> Any:
        return load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)

    def rows_of(sheet: Any) -> list[Row]:
        sheet.reset_dimensions()  # the stated size is often wrong
        return _rows(([_text(value) for value in row] for row in sheet.values), path)

    every = load(results=False).worksheets
    found = {sheet.title: rows_of(sheet) for sheet in every if sheet.sheet_state == "visible"}
    if any(cell[:1] == "=" for rows in found.values() for row in rows for cell in row.cells):
        for sheet in (each for each in load(results=True).worksheets if each.title in found):
            results = dict(rows_of(sheet))
            for number, cells in found[sheet.title]:
                cells[:] = _worked_out(cells, results.get(number, []))
    for rows in found.values():
        width = max((len(row.cells) for row in rows[:1000]), default=0)
        for row in rows[:100]:  # a header leaves the cells above unnamed columns out
            row.cells.extend([""] * (width - len(row.cells)))
    return {sheet.title: found.get(sheet.title) for sheet in every}


def _worked_out(typed: list[str], results: list[str]) -> Iterator[str]:
    """Excel takes `-PLUSPLUS` for the formula `=-PLUSPLUS`. What fails as one was meant as text."""
    for cell, result in zip_longest(typed, results, fillvalue=""):
        if cell[:1] != "=" or result not in ("", "#NAME?"):
            yield result
        elif result or "(" not in cell:
            yield cell[1:] if cell[1:2] in ("+", "-", "@") else cell
        else:
            yield ""


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, time):
        return value.isoformat("milliseconds")
    if isinstance(value, timedelta):
        return (datetime.min + value).time().isoformat("milliseconds")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value)
