"""The stages in order: the one entry that the command line, the library and the web page share."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from signloci import conventions, files, formats
from signloci.document import Document
from signloci.formats.options import ReadOptions
from signloci.linearize import linearize

StrPath = str | PathLike[str]


def read_all(
    path: StrPath, *, convention: str | None = None, **names: Sequence[str]
) -> list[Document]:
    """Every document in a file, with its glosses read and its two hands merged."""
    options = ReadOptions(convention=convention or "", **{k: tuple(v) for k, v in names.items()})
    documents = formats.read(Path(path), options)
    glosses = (sign.gloss for document in documents for sign in document.signs)
    stated = convention or documents[0].convention
    chosen = (
        conventions.load(stated) if stated else conventions.recognise(documents[0].tiers, glosses)
    )
    for document in documents:
        document.path = str(path)
        linearize(document, chosen)
    return documents


def read(path: StrPath, *, convention: str | None = None) -> Document:
    return read_all(path, convention=convention)[0]


def annotate(document: Document, *, resolver: str = "loci") -> Document:
    from signloci import coref, tagging

    tagging.tag(document)
    coref.resolve(document, resolver)
    return document


def write(documents: Document | Iterable[Document], path: StrPath) -> None:
    many = [documents] if isinstance(documents, Document) else documents
    files.write_chunks(Path(path), formats.dump(many, formats.format_of(Path(path))))
