"""`table`, `search` and `count`: questions about files, folders, projects and documents.

This lies above the workbench so that it can open projects. The work is done in `corpus`.
"""

import copy
import warnings
from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from signloci import formats
from signloci.corpus import concordance, counts, sources
from signloci.corpus.batch.planning import distinct_names
from signloci.corpus.sources import Recipe, Source
from signloci.corpus.tables import Corpus, Rows
from signloci.document import Document
from signloci.formats.options import several
from signloci.pipeline import Names, Sources, StrPath, reading
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent

Inputs = StrPath | Document | Iterable[StrPath | Document]


class Options(reading.Options, total=False):
    """Those of `read`, and those of `open_corpus`."""

    metadata: Sources
    lexicon: StrPath | None
    layer: str | None
    resolver: StrPath | None
    tagger: StrPath | None
    annotate: bool
    cache: bool
    jobs: int | None


def table(inputs: Inputs, *, rows: Rows = "signs", **options: Unpack[Options]) -> pl.DataFrame:
    """A row for each sign or, with rows="mentions", for each mention.

    inputs: a file, folder, workbench project or Document, or a list of them.
    tier: a tier, or a list, to join by overlap in time.
    metadata, lexicon: spreadsheets to join by document or participant, and by gloss.
    The other options are those of `read` and of the command.
    """
    return pl.concat(_opened(inputs, options).table(rows))


def search(
    query: str,
    inputs: Inputs,
    *,
    rows: Rows = "signs",
    context: int = concordance.CONTEXT,
    limit: int | None = None,
    **options: Unpack[Options],
) -> pl.DataFrame:
    """A row for each hit: `left`, `hit`, `right`, and the table's columns for its first sign.

    query: such as '[kind="point"] [upos="VERB"] within utterance', or a plain word.
    """
    return concordance.search(_opened(inputs, options), query, rows=rows, limit=limit).rows(context)


def count(
    inputs: Inputs,
    *,
    where: Names | None = None,
    by: Names = (),
    rows: Rows = "signs",
    **options: Unpack[Options],
) -> pl.DataFrame:
    """A row for each group: its count, and its rates with their 95% intervals.

    where: a query, or a list of them, whose hits are counted. Left out, all rows are.
    by: a column, or a list of them.
    """
    return counts.count(_opened(inputs, options), several(where or ()), several(by), rows).frame


def open_corpus(
    inputs: Inputs,
    *,
    tier: Names = (),
    metadata: Sources = (),
    lexicon: StrPath | None = None,
    layer: str | None = None,
    resolver: StrPath | None = None,
    tagger: StrPath | None = None,
    annotate: bool = True,
    cache: bool = True,
    jobs: int | None = None,
    output: Path | None = None,
    report: Report = silent,
    **read_options: Any,
) -> Corpus:
    """A file that cannot be read is left out, and in `errors`. The run's `output` is not read."""
    if unknown := read_options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = [inputs] if isinstance(inputs, str | PathLike | Document) else list(inputs)
    if not given:
        raise SignlociError("there is no input.", "Name a transcript, a folder or a project.")
    recipe = Recipe(
        reading={name: value for name, value in read_options.items() if value not in (None, ())},
        tiers=tuple(dict.fromkeys(several(tier))),
        resolver=None if resolver is None else str(resolver),
        tagger=None if tagger is None else _path(tagger),
        annotate=annotate,
    )
    sheets = [_path(each) for each in several(metadata or ())]
    glossary = [_path(lexicon)] if lexicon else []
    paths = [_path(each) for each in given if not isinstance(each, Document)]
    found = _sources(paths, [*sheets, *glossary], output, layer, recipe)
    parts, errors, notes = sources.parts(
        found, recipe, use_cache=cache, workers=jobs, report=report
    )
    if documents := [each for each in given if isinstance(each, Document)]:
        parts.append(sources.part_of(map(_as_edited, documents), recipe))
    if not parts:
        raise errors[0] if errors else SignlociError("there is no transcript among the inputs.")
    corpus = Corpus(parts, recipe.tiers)
    corpus.notes += notes
    corpus.errors += errors
    if sheets or glossary:
        from signloci.corpus import joins

        encoding = read_options.get("encoding") or ""
        for path in sheets:
            joins.add_metadata(corpus, path, encoding)
        for path in glossary:
            joins.add_lexicon(corpus, path, encoding)
    return corpus


def _opened(inputs: Inputs, options: Options) -> Corpus:
    corpus = open_corpus(inputs, **options)
    if corpus.errors:
        raise corpus.errors[0]
    for note in [*corpus.notes, *([corpus.summary()] if corpus.found.unread else [])]:
        warnings.warn(note, stacklevel=3)
    return corpus


def _sources(
    paths: list[Path], sheets: list[Path], output: Path | None, layer: str | None, recipe: Recipe
) -> list[Source]:
    for path in (*paths, *sheets) if output and output.exists() else ():
        if output and path.is_file() and output.samefile(path):
            raise SignlociError(
                "this is an input, which is not overwritten.", "Choose another name.", path=output
            )
    found, has_project = [], False
    apart = {path.name: path for path in sheets}
    for path, name in distinct_names(paths, output or Path("/")).items():
        if path.name in apart and path.resolve() == apart[path.name].resolve():
            continue
        if formats.format_of(path) not in formats.FORMATS and _is_project(path):
            _refuse_options(path, recipe)
            reader = partial(_project_documents, path, layer, recipe.tiers)
            found.append(Source(path, name, reader, context=layer))
            has_project = True
        else:
            found.append(Source(path, name))
    if layer and not has_project:
        raise SignlociError("--layer is for a workbench project, and no input is one.")
    return found


def _refuse_options(project: Path, recipe: Recipe) -> None:
    """But for `--encoding`, which may be meant for a spreadsheet."""
    given = {**recipe.reading, "resolver": recipe.resolver, "tagger": recipe.tagger}
    names = [name for name, value in given.items() if value and name != "encoding"]
    names += [] if recipe.annotate else ["no-annotate"]
    if names:
        raise SignlociError(
            f"--{names[0].replace('_', '-')} does not apply to a project, "
            "whose transcripts are read and labelled already.",
            "Leave it out, or export the transcripts and name those.",
            path=project,
        )


def _is_project(path: Path) -> bool:
    from signloci.workbench.database import is_project

    return is_project(path)


def _project_documents(path: Path, layer: str | None, tiers: tuple[str, ...]) -> Iterable[Document]:
    from signloci.workbench import export

    return export.project_documents(path, layer, tiers)


def _as_edited(document: Document) -> Document:
    """A copy, in which the caller's edits count as a person's. Their own is not annotated."""
    from signloci import pipeline
    from signloci.pipeline import as_read

    document = copy.deepcopy(document)
    as_read.notice(document)
    if not document.convention:  # it was built by hand
        pipeline.read_glosses([document])
    return document


def _path(path: StrPath) -> Path:
    return Path(path).expanduser()
