"""The stages in order: the one entry that the command line, the library and the web page share."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from signloci import conventions, files, formats, mentions, safekeeping
from signloci.document import LABELS, UNREAD, Document
from signloci.errors import SignlociError
from signloci.formats.options import ReadOptions
from signloci.linearize import linearize
from signloci.progress import Report

if TYPE_CHECKING:
    from signloci.tagging import Tagger
    from signloci.translation import Translator

StrPath = str | PathLike[str]
Names = str | Sequence[str]
Sources = StrPath | Sequence[StrPath]

WRITTEN = (*(name for name, found in formats.FORMATS.items() if found.dump), "html")
"""The formats that `write` knows."""


def read_all(
    path: StrPath,
    *,
    convention: StrPath | None = None,
    pose: Sources | Literal[False] | None = None,
    video: Sources = (),
    pose_fps: float | None = None,
    mirrored: bool = False,
    gloss: Names = (),
    right: Names = (),
    left: Names = (),
    translation: Names = (),
    mouthing: Names = (),
    pos: Names = (),
    report: Report | None = None,
    earlier_output: Path | None = None,
    expected_convention: str = "",
) -> list[Document]:
    """Every document in a file, with its glosses read and its two hands merged.

    Pose is looked for beside the file unless `pose` or `video` names it, or `pose` is False.
    `gloss`, `right`, `left`, `translation`, `mouthing` and `pos` name tiers or columns.
    An `earlier_output` is an ELAN file made from this one, and is read in its place.
    The `expected_convention`, such as a model's, is taken where the glosses do not tell.
    """
    path = Path(path)
    options = ReadOptions(
        convention=str(convention or ""),
        gloss=_several(gloss),
        right=_several(right),
        left=_several(left),
        translation=_several(translation),
        mouthing=_several(mouthing),
        pos=_several(pos),
    )
    try:
        documents = formats.read(earlier_output or path, options)
        for document in documents:
            document.path = str(path)
        if earlier_output and len(documents) == 1:
            documents[0].name = files.plain_name(path).stem
        read_glosses(documents, options.convention, expected_convention)
    except SignlociError as error:
        error.path = error.path or earlier_output or path
        raise
    if pose is not False:
        from signloci.formats import pose as poses

        sources, videos = _several(pose or ()), _several(video)
        if len(documents) > 1 and (sources or videos):
            raise SignlociError(
                f"it holds {len(documents)} documents, and pose belongs to one.",
                "Give a transcript that holds one recording.",
                path=path,
            )
        beside = poses.find_beside(path) if len(documents) == 1 and not (sources or videos) else []
        for document in documents:
            poses.attach(
                document,
                [*sources, *beside],
                videos=videos,
                fps=pose_fps,
                mirrored=mirrored,
                report=report,
            )
    return documents


def read(path: StrPath, **options: Any) -> Document:
    documents = read_all(path, **options)
    if len(documents) != 1:
        raise SignlociError(
            f"it holds {len(documents)} documents.", "Read it with signloci.read_all.", path=path
        )
    return documents[0]


def read_pairs(
    paths: Iterable[StrPath], *, convention: StrPath | None = None, **names: Names
) -> list[Document]:
    """Glosses with translations: two files aligned by line, or any files that have both."""
    from signloci.formats import parallel

    tiers = {option: _several(given) for option, given in names.items()}
    options = ReadOptions(convention=str(convention or ""), **tiers)
    documents = parallel.read_pairs(list(map(Path, paths)), options)
    read_glosses(documents, options.convention)
    return documents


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
    _forget(document, frozenset(_several(replace)))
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
    from signloci import sample
    from signloci.formats.pose import geometry

    document = sample.conversation()
    linearize(document, conventions.load(document.convention))
    geometry.locate(document)
    return document


def _several(values: Sources) -> tuple[str, ...]:
    return tuple(map(str, [values] if isinstance(values, str | PathLike) else values))


def read_glosses(documents: list[Document], convention: str = "", expected: str = "") -> None:
    """By the convention asked for, else the one that the file states, else the likeliest."""
    unstated = [document for document in documents if not (convention or document.convention)]
    if unstated:
        recognised = _recognise(unstated, expected)
    chosen = conventions.load(convention) if convention else None
    for document in documents:
        if chosen or not document.convention:
            linearize(document, chosen or recognised)
        elif document.convention in conventions.NAMES:  # a name in a file is never taken as a path
            linearize(document, conventions.load(document.convention))
        elif any(sign.reading == UNREAD for sign in document.signs):
            raise conventions.not_named(document)


def _recognise(documents: list[Document], expected: str) -> conventions.Convention:
    glosses = (sign.gloss for document in documents for sign in document.signs)
    fallback = conventions.load(expected) if expected in conventions.NAMES else None
    try:
        found = conventions.recognise(documents[0].tiers, glosses)
    except SignlociError:
        if fallback is None:
            raise
        return fallback
    return fallback if fallback and found.name == "plain" else found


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
