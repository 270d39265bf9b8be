"""Writing a table so that R, pandas and Excel open it as it is."""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from signloci.pipeline import backups
from signloci.support import files
from signloci.support.errors import SignlociError

TABLES = ("csv", "tsv", "xlsx", "parquet")

_EXCEL_ROWS = 1_048_575  # below the header
_EXCEL_CHARACTERS = 32_767
_SIGN_TEXT = ("gloss", "lexical", "referent", "second_gloss", "mention", "left", "hit", "right")
"""Guarded against becoming dates too, as APRIL1 would. Other columns are keys that scripts use."""


def format_of(path: Path, others: tuple[str, ...] = ()) -> str:
    name = path.suffix.lower().lstrip(".")
    if name not in (*TABLES, *others):
        raise SignlociError(
            "the name does not end in a format that this command writes.",
            f"End it in one of .{' .'.join((*TABLES, *others))}",
            path=path,
        )
    return name


def save(frames: Iterable[pl.DataFrame], path: Path) -> Path | None:
    """Whole or not at all. There is at least one frame, and all have the same columns.

    Returns the backup, if a file that may hold a person's work is replaced.
    """
    name, kept = format_of(path), []
    with files.replacing(path, lambda new: kept.append(_backup(path, new))) as stream:
        if name == "parquet":
            _parquet(frames, stream)
        elif name == "xlsx":
            _workbook(frames, stream, path)
        else:
            _delimited(frames, stream, "," if name == "csv" else "\t")
    return kept[0] if kept else None


def save_page(page: bytes, path: Path) -> Path | None:
    kept = []
    files.write_chunks(path, [page], lambda new: kept.append(_backup(path, new)))
    return kept[0] if kept else None


def _backup(old: Path, new: Path) -> Path | None:
    return backups.keep(old, new, _is_earlier_result)


def _is_earlier_result(old: Path, new: Path) -> bool:
    """Not a transcript, and not a table to which somebody may have added a column."""
    from signloci.formats.table.columns import are_results

    name = old.suffix.lower().lstrip(".")
    if name == "html":
        return backups.is_our_page(old)
    if name == "svg":
        return True
    try:
        before, now = (_column_names(each, name) for each in (old, new))
    except Exception:  # openpyxl and Polars pass on whatever their parsers raise
        return False
    return are_results(before) and set(before) <= set(now)


def _column_names(path: Path, name: str) -> list[str]:
    with path.open("rb") as stream:
        if name == "parquet":
            return list(pl.read_parquet_schema(stream))
        if name == "xlsx":
            from openpyxl import load_workbook

            book = load_workbook(stream, read_only=True)
            return [*map(str, next(book.worksheets[0].values)), *book.sheetnames]
        header = stream.readline().decode("utf-8-sig")
    return next(csv.reader([header], delimiter="," if name == "csv" else "\t"))


def _delimited(frames: Iterable[pl.DataFrame], stream: IO[bytes], separator: str) -> None:
    from signloci.formats.table.guard import guard, guard_formula

    for number, frame in enumerate(frames):
        safe = [
            _guarded(cells, guard if cells.name in _SIGN_TEXT else guard_formula).alias(
                guard_formula(cells.name)
            )
            for cells in frame.iter_columns()
        ]
        # Without the byte-order mark, Excel reads UTF-8 as a Windows encoding.
        is_first = number == 0
        pl.DataFrame(safe).write_csv(
            stream,
            separator=separator,
            include_bom=is_first,
            include_header=is_first,
            float_scientific=False,
        )


def _guarded(cells: pl.Series, protect: Callable[[str], str]) -> pl.Series:
    if cells.dtype != pl.String:
        return cells
    changed = {
        text: safe for text in cells.unique().drop_nulls() if (safe := protect(text)) != text
    }
    return cells.replace(changed) if changed else cells


def _parquet(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    """Polars writes one file from one query, so the batches wait on disk."""
    with TemporaryDirectory(prefix="signloci-") as folder:
        paths = []
        for number, frame in enumerate(frames):
            paths.append(Path(folder, f"{number}.parquet"))
            frame.write_parquet(paths[-1], compression="lz4", statistics=False)
        pl.scan_parquet(paths, glob=False, hive_partitioning=False).sink_parquet(stream)


def _workbook(frames: Iterable[pl.DataFrame], stream: IO[bytes], path: Path) -> None:
    """Text is stored as text, which Excel never runs, so it needs no guard."""
    from xlsxwriter import Workbook

    kept, count = [], 0
    for frame in frames:
        kept.append(frame)
        count += len(frame)
        texts = (cells for cells in frame.iter_columns() if cells.dtype == pl.String)
        if count > _EXCEL_ROWS or any((t.str.len_chars() > _EXCEL_CHARACTERS).any() for t in texts):
            raise SignlociError(
                f"Excel holds {_EXCEL_ROWS:,} rows, and {_EXCEL_CHARACTERS:,} characters a cell.",
                "Write .csv or .parquet, or name fewer transcripts.",
                path=path,
            )
    table = pl.concat(kept)
    with Workbook(stream, {"constant_memory": True, "use_zip64": True}) as book:
        sheet, bold = book.add_worksheet("signloci"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, count, table.width - 1)
        for column, name in enumerate(table.columns):
            sheet.set_column(column, column, max(len(name) + 4, 14))
            sheet.write_string(0, column, name, bold)
        writers = [
            sheet.write_number if t.is_numeric() else sheet.write_string for t in table.dtypes
        ]
        for row, cells in enumerate(table.iter_rows(), 1):
            for column, cell in enumerate(cells):
                if cell is not None:
                    writers[column](row, column, cell)
