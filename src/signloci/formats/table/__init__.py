"""Tables: CSV, TSV, Excel workbooks and ELAN's tab-delimited export."""

from collections.abc import Iterable, Iterator

from signloci.document import Document
from signloci.formats.table import writer
from signloci.formats.table.reader import from_lines, grids, has_columns, read

__all__ = ["dump_csv", "dump_tsv", "from_lines", "grids", "has_columns", "read"]


def dump_csv(documents: Iterable[Document]) -> Iterator[bytes]:
    return writer.dump(documents, ",")


def dump_tsv(documents: Iterable[Document]) -> Iterator[bytes]:
    return writer.dump(documents, "\t")
