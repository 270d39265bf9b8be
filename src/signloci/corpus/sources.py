"""From files to the parts of a corpus: out of the cache, or read and annotated on all cores."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from signloci import pipeline
from signloci.corpus import cache as caching
from signloci.corpus.batch import Job, in_parallel
from signloci.corpus.rows import Part, tabulate
from signloci.document import Document, Layer, stages
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

_SMALL_BYTES = 4 * 2**20
"""Less than this is read in this process: starting others takes about as long as reading it."""


class Recipe(Struct, frozen=True, kw_only=True):
    """All that decides a file's table, apart from the file."""

    reading: dict[str, Any] = {}  # for pipeline.read_all
    tiers: tuple[str, ...] = ()
    resolver: str | None = None  # one that is named replaces the labels of another model
    tagger: Path | None = None
    annotate: bool = True

    def job(self) -> Job:
        reading = self.reading | {"tier": self.tiers} if self.tiers else self.reading
        resolver = self.resolver or "loci"
        return Job(reading=reading, annotate=self.annotate, resolver=resolver, tagger=self.tagger)


class Source(Struct, frozen=True):
    path: Path
    name: str  # for its document, set apart from those of other files
    # For what only a higher layer can open, such as a project. Its labels stand as they are.
    reader: Callable[[], Iterable[Document]] | None = None
    context: object = None  # what else its table rests on


def parts(
    sources: list[Source], recipe: Recipe, *, use_cache: bool, workers: int | None, report: Report
) -> tuple[list[Part], list[SignlociError], list[str]]:
    """The parts in order, the errors of the files that could not be read, and notes."""
    notes, store = [], None
    names_pose = recipe.reading.get("pose") or recipe.reading.get("video")  # which no key covers
    if use_cache and sources and not names_pose:
        models = (recipe.resolver, recipe.tagger, recipe.reading.get("convention"))
        digests = [caching.digest(Path(each)) for each in models if each and Path(each).is_file()]
        try:
            store = caching.Cache([recipe, digests])
        except OSError as error:
            notes.append(f"The cache in {caching.folder()} cannot be used ({error.strerror}).")
    pose_in = cache(_pose_in)
    sources = [
        each if each.reader else replace(each, context=_pose_of(each.path, pose_in))
        for each in sources
    ]
    found: list[Part | SignlociError | None] = [
        store.known(each.path, each.context) if store else None for each in sources
    ]
    if missing := [number for number, part in enumerate(found) if part is None]:
        if recipe.resolver or recipe.tagger or recipe.reading.get("convention"):
            recipe.job().check()
        tasks = [(sources[number], recipe, store) for number in missing]
        for number, result in zip(missing, _run(tasks, workers, report), strict=True):
            found[number] = result
    return (
        [
            _placed(part, source, recipe, store)
            for source, part in zip(sources, found, strict=True)
            if isinstance(part, Part)
        ],
        [error for error in found if isinstance(error, SignlociError)],
        notes,
    )


def part_of(documents: Iterable[Document], recipe: Recipe) -> Part:
    """Annotate in place those that lack labels, and make their table."""
    documents = list(documents)
    modelled = [recipe.annotate and _complete(each, recipe) for each in documents]
    part = tabulate(documents, recipe.tiers)
    for about, is_modelled in zip(part.documents, modelled, strict=True):
        about.is_modelled = is_modelled
    return part


def _run(
    tasks: list[tuple[Source, Recipe, caching.Cache | None]], workers: int | None, report: Report
) -> Iterator[Part | SignlociError]:
    paths = (source.path for source, *_ in tasks)
    if len(tasks) > 1 and sum(p.stat().st_size for p in paths if p.exists()) > _SMALL_BYTES:
        return in_parallel(_attempt, tasks, workers, report)
    return (_attempt(*task) for task in tasks)


def _attempt(source: Source, recipe: Recipe, store: caching.Cache | None) -> Part | SignlociError:
    try:
        return _part(source, recipe, store, anew=False)
    except SignlociError as error:
        error.path = error.path or source.path
        return error


def _part(source: Source, recipe: Recipe, store: caching.Cache | None, *, anew: bool) -> Part:
    def build() -> Part:
        if source.reader:
            return tabulate(source.reader(), recipe.tiers)
        reading = recipe.job().reading
        without_pose: dict[str, Any] = reading | {"pose": False}
        documents = pipeline.read_all(source.path, **without_pose)
        may_have_pose = source.context or reading.get("pose") or reading.get("video")
        if may_have_pose and recipe.annotate and any(_needs_resolver(d, recipe) for d in documents):
            documents = pipeline.read_all(source.path, **reading)
        for document in documents:
            document.path = ""  # a copy of the file elsewhere shares its entry
        return part_of(documents, recipe)

    return store.part(source.path, source.context, build, anew=anew) if store else build()


def _placed(part: Part, source: Source, recipe: Recipe, store: caching.Cache | None) -> Part:
    """What the cache leaves out, so that a folder can move: where the file lies."""
    stem = files.plain_name(source.path).stem
    for about in part.documents if source.name != stem and not source.reader else ():
        if about.name == stem:
            about.name = source.name
    part.path, part.rebuild = str(source.path), partial(_part, source, recipe, store, anew=True)
    return part


def _complete(document: Document, recipe: Recipe) -> bool:
    """Run the models where the document has no labels. Says whether any was run."""
    signs = document.signs
    tagged = {sign.id: "" for sign in signs if sign.upos or "upos" in sign.human}
    needs_tags = bool(recipe.tagger) or len(tagged) < len(signs)
    needs_resolver = _needs_resolver(document, recipe)
    # As in `annotate`, a point's tag follows its function, unless the tags are another model's.
    retag = not (recipe.tagger or _has_models(document, "upos"))
    if needs_tags:
        from signloci import tagging

        stage = tagging.stage(recipe.tagger)
        stages.run(document, stage if recipe.tagger else _only_gaps(stage, tagged))
    if needs_resolver:
        from signloci import coref

        stages.run(document, coref.stage(recipe.resolver or "loci", retag=retag))
    return needs_tags or needs_resolver


def _only_gaps(stage: stages.Stage, labelled: dict[str, str]) -> stages.Stage:
    """The same stage, for the signs that are not labelled. It replaces nothing."""

    def label(document: Document) -> Layer:
        return stage.label(document).less(dict.fromkeys(stage.gives, labelled))

    return stages.Stage(f"{stage.name} the rest", label, gives=())


def _needs_resolver(document: Document, recipe: Recipe) -> bool:
    """One is named, or else none has been at the document and a point is still open."""
    if recipe.resolver:
        return True
    return not _has_models(document, "chain") and any(
        "chain" not in sign.human for sign in document.points
    )


def _has_models(document: Document, label: str) -> bool:
    return any(layer.columns.get(label) for layer in document.layers if not layer.is_checked)


def _pose_in(folder: str) -> list[str]:
    with suppress(OSError):
        return sorted(name for name in os.listdir(folder or ".") if "pose" in name.lower())  # noqa: PTH208
    return []


def _pose_of(path: Path, pose_in: Callable[[str], list[str]]) -> Mapping[str, tuple[int, ...]]:
    """The size and time of all that could be this transcript's pose, which the resolver reads."""
    folder, found = os.path.dirname(path), {}  # noqa: PTH120
    if names := pose_in(folder):
        stem = files.plain_name(path).stem
        for name in names[bisect_left(names, stem) : bisect_left(names, f"{stem}\U0010ffff")]:
            with suppress(OSError):
                size, _, modified, _ = caching.stamp(Path(folder, name))
                found[name] = (size, modified)
    return found
