"""ELAN's text exports. Their tiers are put together as an ELAN file, and read just as one is.

by_column   a column for each tier        slices     its cells back to annotations
by_row      a row for each annotation     lines      the times and file names that both have
assembly    from tiers to documents
"""

from collections.abc import Sequence
from pathlib import Path

from signloci.document import Document
from signloci.formats.options import ReadOptions
from signloci.formats.table.cells import Row
from signloci.formats.table.export import assembly, by_column, by_row
from signloci.formats.table.export.by_column import from_tier_columns, has_tier_columns
from signloci.formats.table.export.lines import document_names

__all__ = ["document_names", "from_tier_columns", "has_tier_columns", "is_export", "read"]


def is_export(rows: Sequence[Row]) -> bool:
    return by_column.time_headings(rows) is not None or bool(by_row.annotation_rows(rows))


def read(
    rows: list[Row], name: str, path: Path, options: ReadOptions
) -> tuple[list[Row], list[Document]]:
    """The documents in an export. Or else no documents, and the rows to read as a plain table."""
    if headings := by_column.time_headings(rows):
        rows = by_column.in_milliseconds(rows, headings, name, path)
        files = by_column.tiers_by_file(rows, options)
    elif not (files := by_row.under_headings(rows, name, path, options)):
        files = by_row.tiers_by_file(by_row.annotation_rows(rows), name, path)
    return rows, assembly.documents(files, path, options) if files else []
