"""A layer as Documents and as files."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from os import PathLike
from pathlib import Path

from msgspec import Struct

from signloci import formats, pipeline
from signloci.document import Document, view
from signloci.pipeline import backups
from signloci.pipeline.earlier import Exported
from signloci.pipeline.writing import is_same_file
from signloci.support.errors import SignlociError
from signloci.support.files import safe_name
from signloci.workbench import intake, settle
from signloci.workbench.exported import Exports
from signloci.workbench.layers import Stack
from signloci.workbench.models import Models
from signloci.workbench.outline import Outline
from signloci.workbench.scratch import as_bytes
from signloci.workbench.store import Project, Transcript
from signloci.workbench.team import Annotator

FORMATS = {
    "eaf": "ELAN",
    "conllu": "CoNLL-U",
    "conll": "CoNLL-2012",
    "csv": "CSV",
    "jsonl": "JSON Lines",
    "html": "Report for a colleague",
}

_NO_PROVENANCE = ("conll",)
"""Cannot say which labels are a model's, so by default it holds none of them."""


def file_name(name: str, extension: str) -> str:
    return f"{safe_name(name)}.{extension}"


def layer_document(
    project: Project, models: Models, person: Annotator, transcript: int, *, drafts: bool
) -> Document:
    """As the page shows it. Without `drafts`, it has no model's label."""
    labels = project.labels(transcript, person.id).read()
    stack = Stack(project.document(transcript), person.name)
    resolver = models.follower(transcript)
    if person.blind and not drafts:
        return stack.without_drafts(labels)
    if resolver:
        document = stack.followed(labels, resolver, project.numbers(transcript))
    else:
        document = stack.with_drafts(labels)
    return document if drafts else stack.checked_only()


def project_documents(
    path: str | PathLike[str], layer: str | None = None, tier: Sequence[str] = ()
) -> Iterator[Document]:
    """Every transcript with one layer over the models, and with the other tiers named."""
    with Project(Path(path)) as project, closing(Models(project)) as models:
        person = choose_layer(project, layer) if layer or project.progress() else None
        for transcript in project.transcripts():
            if person:
                drafts = not person.blind
                document = layer_document(project, models, person, transcript.id, drafts=drafts)
            else:
                document = project.document(transcript.id)
            if tier:
                document.other_tiers = _read_again(project, transcript, tier=tier).other_tiers
            yield document


def _read_again(project: Project, transcript: Transcript, **choices: object) -> Document:
    file = project.file(transcript.file)
    found = intake.read(file.name, project.content(file), file.choices | choices)
    return next((each for each in found if each.name == transcript.name_in_file), found[0])


def _source(project: Project, transcript: Transcript, to: str) -> object:
    """`Document.source`, by which a writer keeps the tiers and columns that were not read."""
    file = project.file(transcript.file)
    was = formats.format_of(Path(file.name))
    if was == "eaf":
        return project.content(file)
    if was == to == "conll" or project.is_elan(transcript.id):
        return _read_again(project, transcript).source
    return None


def choose_layer(project: Project, name: str | None) -> Annotator:
    """The layer of this name or, with none given, the only one that has any labels."""
    people = project.team.present()
    used = {each.layer for each in project.progress()}
    found = (
        [project.team.named(name)] if name else [e for e in people if e.id in used] or people[:1]
    )
    if len(found) == 1 and found[0]:
        return found[0]
    problem = f"it has no layer called {name!r}." if name else "several layers have labels."
    remedy = f"Choose one with --layer: {', '.join(each.name for each in project.team.everybody())}"
    if not project.team.everybody():
        problem, remedy = "nobody has worked on it yet.", "Open it with signloci serve."
    raise SignlociError(problem, remedy, path=project.database.path)


def choose_transcripts(project: Project, names: Sequence[str]) -> list[int]:
    """The ids of those named, or of all."""
    ids = {transcript.name: transcript.id for transcript in project.transcripts()}
    if unknown := [name for name in names if name not in ids]:
        raise SignlociError(
            f"it has no transcript called {unknown[0]!r}.",
            f"It has {', '.join(list(ids)[:20])}{', ...' if len(ids) > 20 else ''}",
            path=project.database.path,
        )
    return [ids[name] for name in dict.fromkeys(names or ids)]


class Unfinished(Struct):
    """What somebody should know before they rely on an export."""

    disagreements: int
    conflicts: int
    warnings: list[str]


def unfinished(project: Project, person: Annotator, transcripts: Sequence[int]) -> Unfinished:
    disagreements = 0
    for key in transcripts if person.final else ():
        if set(project.layers_on(key)) - {person.id}:
            outline = Outline(project.transcript(key), project.document(key))
            disagreements += settle.unsettled(settle.comparison_of(project, outline))
    own = (each for each in project.progress() if each.layer == person.id)
    conflicts = sum(each.conflicts for each in own if each.transcript in transcripts)
    warnings = {
        f"Disagreements still open: {disagreements}. Settle them in Compare.": disagreements,
        f"Conflicts with a changed file that are still open: {conflicts}.": conflicts,
    }
    said = [text for text, count in warnings.items() if count]
    return Unfinished(disagreements, conflicts, said)


class Export:
    """Some transcripts of one layer in one format. `drafts=None` takes the default.

    `frames` are folders with videos, of which a report then shows stills.
    """

    def __init__(
        self,
        project: Project,
        models: Models,
        person: Annotator,
        transcripts: Iterable[int],
        to: str,
        drafts: bool | None = None,
        frames: Sequence[Path] = (),
    ) -> None:
        if to not in FORMATS:
            raise SignlociError(f"A layer is exported as .{' .'.join(FORMATS)}, not as {to!r}.")
        if frames and to != "html":
            raise SignlociError("Only the report has video frames.", "Export it as .html.")
        self._project, self._models, self._person = project, models, person
        self._to, self._frames = to, frames
        self._transcripts = [project.transcript(key) for key in transcripts]
        if not self._transcripts:
            raise SignlociError("The project has no transcripts yet.")
        self.drafts = not person.blind and to not in _NO_PROVENANCE if drafts is None else drafts
        self.fits_one_file = len(self._transcripts) == 1 or to != "eaf"

    def _documents(self, transcripts: list[Transcript]) -> Iterator[Document]:
        project = self._project
        for each in transcripts:
            document = layer_document(
                project, self._models, self._person, each.id, drafts=self.drafts
            )
            document.source = _source(project, each, self._to)
            if self._to == "html":
                document.pose = project.tracks.load(each.id)
                document.media = project.heading(each.id).media
            yield document

    def _named(self) -> dict[str, Transcript]:
        """A path within the output folder for each transcript, no two alike."""
        names: dict[str, Transcript] = {}
        taken = set()
        for transcript in self._transcripts:
            folders = self._project.subfolder(transcript.id)
            within = "".join(f"{safe_name(folder)}/" for folder in folders)
            name = file_name(transcript.name.split("/", len(folders))[-1], self._to)
            while (within + name).casefold() in taken:
                name = f"{transcript.id} {name}"
            names[within + name] = transcript
            taken.add((within + name).casefold())
        return names

    def write(
        self, output: Path, *, is_folder: bool, overwrite: bool = False
    ) -> Iterator[tuple[Path, list[str]]]:
        """Each file as it is written, and what to tell the user about the one that it replaced."""
        if not is_folder and not self.fits_one_file:
            raise SignlociError(
                f"an ELAN file holds one transcript, and there are {len(self._transcripts)}.",
                "Name a folder, or choose one with --document.",
                path=output,
            )
        each = {output / name: [transcript] for name, transcript in self._named().items()}
        for path, transcripts in (each if is_folder else {output: self._transcripts}).items():
            pipeline.refuse_to_overwrite(self._project.database.path, path)
            if self._to == "html":
                backup, notes = self._write(transcripts, path), list[str]()
            else:
                backup, notes = self._write_merged(transcripts, path, overwrite)
            yield path, [*notes, backups.note(path, backup)] if backup else notes

    def _write(self, transcripts: list[Transcript], path: Path) -> Path | None:
        """A download or a report, of which the project keeps no record. Returns any backup."""
        return pipeline.write(self._documents(transcripts), path, frames=self._frames)

    def _write_merged(
        self, transcripts: list[Transcript], path: Path, overwrite: bool
    ) -> tuple[Path | None, list[str]]:
        """With what people changed in the file since. The project remembers what it wrote."""
        documents = self._documents(transcripts)
        exports = [Exports(self._project, transcript, path) for transcript in transcripts]
        labels, notes = [], list[str]()

        def noting(document: Document) -> Document:
            labels.append(view.checked_labels(document))
            return document

        if path.exists():
            sources = (self._project.file(transcript.file).path for transcript in transcripts)
            about = [
                Exported(each.seen(), is_same_file(source, path))
                for each, source in zip(exports, sources, strict=True)
            ]
            backup, notes = pipeline.write_merged(
                list(map(noting, documents)), about, path, overwrite=overwrite
            )
        else:
            backup = pipeline.write(map(noting, documents), path, overwrite=overwrite)
        with self._project.database.transaction():
            for each, sent in zip(exports, labels, strict=True):
                each.note(self._person.id, sent)
        return backup, notes

    def download(self) -> tuple[str, bytes]:
        """One file's name and content: a zip archive, where the format needs several."""
        alone = len(self._transcripts) == 1
        stem = self._transcripts[0].name if alone else self._project.database.path.stem
        name = f"{stem}-{self._person.name}"
        if self.fits_one_file:
            name = file_name(name, self._to)
            return name, as_bytes(name, partial(self._write, self._transcripts))
        return file_name(name, "zip"), as_bytes("export.zip", self._write_archive)

    def _write_archive(self, path: Path) -> None:
        folder = path.with_suffix("")
        for name, transcript in self._named().items():
            self._write([transcript], folder / name)
        shutil.make_archive(str(folder), "zip", folder)
