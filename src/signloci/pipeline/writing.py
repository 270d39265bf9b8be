"""From documents to a file, which appears whole or not at all and costs nobody their work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from signloci import formats
from signloci.document import Document
from signloci.document.layers import History, Record
from signloci.formats import links
from signloci.formats.options import ReadOptions
from signloci.pipeline import backups
from signloci.pipeline.earlier import EarlierOutput, Exported
from signloci.pipeline.reading import StrPath
from signloci.support import files
from signloci.support.errors import SignlociError

WRITTEN = (*(name for name, found in formats.FORMATS.items() if found.dump), "html")
"""The formats that `write` knows."""


def write(
    documents: Document | Iterable[Document],
    path: StrPath,
    *,
    overwrite: bool = False,
    gold: Sequence[Document] | None = None,
    frames: Sequence[Path] = (),
    is_merged: Callable[[], bool] = lambda: False,
) -> Path | None:
    """Returns the backup, if a file with a person's work is replaced.

    `is_merged` says, once the documents are written, whether they hold all of that file's work.
    A report shows its errors against `gold`, with pictures from the videos in the folders `frames`.
    """
    path, kept = Path(path), []
    name = output_format(path)
    several = [documents] if isinstance(documents, Document) else documents
    each = _for_file(path, several, overwrite)
    if name == "html":
        from signloci import report

        chunks = report.dump(each, gold, frames)
    else:
        chunks = formats.dump(each, name)

    def is_covered(old: Path, new: Path) -> bool:
        return is_merged() or backups.covers_transcript(old, new)

    files.write_chunks(path, chunks, lambda new: kept.append(backups.keep(path, new, is_covered)))
    return kept[0] if kept else None


def write_merged(
    documents: Sequence[Document], about: Sequence[Exported], path: Path, *, overwrite: bool = False
) -> tuple[Path | None, list[str]]:
    """Export over an earlier file, with what people have corrected in it since.

    Returns any backup, and a note on each conflict.
    """
    earlier = EarlierOutput.read(path, ReadOptions())
    merged = [
        earlier.merged(each, alone=len(documents) == 1, exported=exported)
        for each, exported in zip(documents, about, strict=True)
    ]
    whole = [name for _, names in merged for name in names]
    pairs = zip(documents, merged, strict=True)
    notes = [note for old, (new, _) in pairs for note in new.notes if note not in old.notes]
    results = [document for document, _ in merged]
    return write(results, path, overwrite=overwrite, is_merged=lambda: earlier.is_in(whole)), notes


def output_format(path: Path) -> str:
    name = formats.format_of(path)
    if name not in WRITTEN:
        raise SignlociError(
            "the name does not end in a format that signloci writes.",
            f"End it in one of .{' .'.join(WRITTEN)}",
            path=path,
        )
    return name


def is_same_file(source: StrPath, target: Path) -> bool:
    try:
        return Path(source).is_file() and target.resolve().samefile(source)
    except (OSError, ValueError):
        return False


def refuse_to_overwrite(source: StrPath, target: Path) -> None:
    if is_same_file(source, target):
        raise SignlociError(
            "this is the input, which is not overwritten unless you ask.",
            "Choose another name for the output, or add --overwrite (overwrite=True in Python).",
            path=target.resolve(),
        )


def _for_file(path: Path, documents: Iterable[Document], overwrite: bool) -> Iterator[Document]:
    """With links that work from there. Over its own file, a document goes on with its record."""
    name = formats.format_of(path)
    for document in documents:
        if not overwrite:
            refuse_to_overwrite(document.path, path)
        media, history = document.media, document.history
        if document.path and name != "html":
            media = [links.moved(each, Path(document.path), path) for each in media]
        if name in ("conllu", "jsonl"):
            media = [links.shareable(each, path if document.path else None) for each in media]
        if is_same_file(document.path, path) and not (history and history.continues):
            history = replace(history or History(Record()), continues=True)
        yield replace(document, media=media, history=history)
