"""One module a format, chosen by the file's extension and imported at first use.

A reader is `read(path, options) -> list[Document]`. It fills in what the file says and leaves the
meaning of glosses to `linearize`. A writer is `dump(documents) -> Iterator[bytes]`.

A label in a file is a person's, unless the file records that a model wrote that very value.
"""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from signloci.document import Document
from signloci.document.settling import settle
from signloci.formats.options import ReadOptions
from signloci.support import files
from signloci.support.errors import SignlociError


class Format(NamedTuple):
    module: str
    dump: str = ""  # the writer's name; empty where the format is only read
    holds_many: bool = True


FORMATS = {
    "eaf": Format("elan", "dump", holds_many=False),
    "conllu": Format("conllu", "dump"),
    "conll": Format("conll2012", "dump"),
    "csv": Format("table", "dump_csv"),
    "tsv": Format("table", "dump_tsv"),
    "jsonl": Format("jsonl", "dump"),
    "txt": Format("text", "dump"),
    "xlsx": Format("table"),
    "xml": Format("signstream"),
    "srt": Format("subtitles"),
    "vtt": Format("subtitles"),
    "json": Format("dgs_coref"),
}


def format_of(path: Path) -> str:
    return files.plain_name(path).suffix.lower().lstrip(".")


def read(path: Path, options: ReadOptions) -> list[Document]:
    name = format_of(path)
    if name not in FORMATS:
        raise SignlociError(
            "the name does not end in a format that signloci reads.",
            f"These are read, gzipped or not: .{' .'.join(FORMATS)}",
            path=path,
        )
    reader = import_module(f"signloci.formats.{FORMATS[name].module}")
    documents: list[Document] = reader.read(path, options)
    for document in documents:
        if document.shown is None and any(sign.human or sign.marks for sign in document.signs):
            settle(document, None, None)
    return documents


def dump(documents: Iterable[Document], name: str) -> Iterator[bytes]:
    """The bytes of a file in the format `name`. Documents are taken one at a time."""
    found = FORMATS[name]
    writer = getattr(import_module(f"signloci.formats.{found.module}"), found.dump)
    chunks: Iterator[bytes] = writer(documents)
    return chunks
