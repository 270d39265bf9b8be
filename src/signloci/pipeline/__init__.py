"""The stages in order: the one entry that the command line, the library and the web page share."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from signloci import conventions, formats, mentions
from signloci.conventions.linearize import linearize
from signloci.document import LABELS, Document
from signloci.pipeline import safekeeping
from signloci.pipeline.reading import (
    Names,
    Sources,
    StrPath,
    read,
    read_all,
    read_glosses,
    read_pairs,
    several,
)
from signloci.support import files
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci.tagging import Tagger
    from signloci.translation import Translator

__all__ = [
    "Names",
    "Sources",
    "StrPath",
    "annotate",
    "demo_document",
    "output_format",
    "read",
    "read_all",
    "read_glosses",
    "read_pairs",
    "refuse_to_overwrite",
    "write",
]

WRITTEN = (*(name for name, found in formats.FORMATS.items() if found.dump), "html")
"""The formats that `write` knows."""


def annotate(
    document: Document,
    *,
    resolver: StrPath = "loci",
    tagger: "StrPath | Tagger | None" = None,
    translator: "StrPath | Translator | None" = None,
    replace: Names = (),
) -> Document:
    """Run the models in place. A person's labels are kept, but for those that `replace` names."""
    from signloci import coref, tagging

    conventions.required_by(document)
    _forget(document, frozenset(several(replace)))
    tagging.tag(document, Path(tagger) if isinstance(tagger, str | PathLike) else tagger)
    coref.resolve(document, resolver)
    if translator is not None:
        from signloci import translation

        if isinstance(translator, str | PathLike):
            translator = translation.load(translator)
        translation.draft(document, translator)
    return document


def write(
    documents: Document | Iterable[Document],
    path: StrPath,
    *,
    overwrite: bool = False,
    gold: Sequence[Document] | None = None,
) -> Path | None:
    """Write whole or not at all. Returns the backup, if a file with a person's work is replaced."""
    path, backups = Path(path), []
    name = output_format(path)
    each = _apart_from(
        path, [documents] if isinstance(documents, Document) else documents, overwrite
    )
    if name == "html":
        from signloci import report

        chunks = report.dump(each, gold)
    else:
        chunks = formats.dump(each, name)
    files.write_chunks(path, chunks, lambda new: backups.append(safekeeping.keep_backup(path, new)))
    return backups[0] if backups else None


def output_format(path: Path) -> str:
    name = formats.format_of(path)
    if name not in WRITTEN:
        raise SignlociError(
            "the name does not end in a format that signloci writes.",
            f"End it in one of .{' .'.join(WRITTEN)}",
            path=path,
        )
    return name


def refuse_to_overwrite(source: StrPath, target: Path) -> None:
    target = target.resolve()
    if target.exists() and Path(source).is_file() and target.samefile(source):
        raise SignlociError(
            "this is the input, which is not overwritten unless you ask.",
            "Choose another name for the output, or add --overwrite (overwrite=True in Python).",
            path=target,
        )


def demo_document() -> Document:
    from signloci.formats.pose import geometry
    from signloci.pipeline import sample

    document = sample.conversation()
    linearize(document, conventions.load(document.convention))
    geometry.locate(document)
    return document


def _forget(document: Document, labels: frozenset[str]) -> None:
    if unknown := labels.difference(LABELS):
        raise SignlociError(
            f"there is no label called {min(unknown)!r}.", f"Choose from {', '.join(LABELS)}."
        )
    for sign in document.signs if labels else ():
        for each in filter(None, (sign, sign.twin)):
            for label in labels & each.human:
                setattr(each, label, each.reading.lexical if label == "lexical" else "")
            each.human -= labels
        if "chain" in labels:
            mentions.forget(sign)


def _apart_from(path: Path, documents: Iterable[Document], overwrite: bool) -> Iterator[Document]:
    for document in documents:
        if not overwrite:
            refuse_to_overwrite(document.path, path)
        yield document
