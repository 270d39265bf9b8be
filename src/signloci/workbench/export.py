"""A layer as files."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from signloci import pipeline
from signloci.document import Document
from signloci.support.errors import SignlociError
from signloci.workbench.layers import layer_documents
from signloci.workbench.store import Layer, Project, Transcript

FORMATS = {
    "eaf": "ELAN",
    "conllu": "CoNLL-U",
    "conll": "CoNLL-2012",
    "csv": "CSV",
    "jsonl": "JSON Lines",
    "html": "Report for a colleague",
}

_NO_PROVENANCE = ("conll",)
"""Cannot mark a label as a model's, so `train` and `score` would take drafts for gold."""

_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')


def safe_name(name: str) -> str:
    """One file's name on any system, whatever a transcript or a browser said."""
    return _NOT_IN_FILE_NAMES.sub("_", name) or "_"


def file_name(name: str, extension: str) -> str:
    return f"{safe_name(name).encode()[:180].decode(errors='ignore')}.{extension}"


def choose_layer(project: Project, name: str | None) -> Layer:
    """The layer of this name or, with none given, the only one that has any labels."""
    layers = project.layers()
    used = {layer for (layer,) in project.database.rows("SELECT DISTINCT layer FROM labels")}
    found = (
        [project.layer_named(name)] if name else [e for e in layers if e.id in used] or layers[:1]
    )
    if len(found) == 1 and found[0]:
        return found[0]
    problem = f"it has no layer called {name!r}." if name else "several layers have labels."
    remedy = f"Choose one with --layer: {', '.join(layer.name for layer in layers)}"
    if not layers:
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


class Export:
    """Some transcripts of one layer in one format. `drafts=None` takes the default."""

    def __init__(
        self,
        project: Project,
        layer: Layer,
        transcripts: Iterable[int],
        to: str,
        drafts: bool | None = None,
    ) -> None:
        if to not in FORMATS:
            raise SignlociError(f"A layer is exported as .{' .'.join(FORMATS)}, not as {to!r}.")
        self._project, self._layer, self._to = project, layer, to
        self._transcripts = [project.transcript(key) for key in transcripts]
        if not self._transcripts:
            raise SignlociError("The project has no transcripts yet.")
        self.drafts = not layer.blind and to not in _NO_PROVENANCE if drafts is None else drafts
        self.fits_one_file = len(self._transcripts) == 1 or to != "eaf"

    def _documents(self, transcripts: list[Transcript]) -> Iterator[Document]:
        keys = [transcript.id for transcript in transcripts]
        return layer_documents(self._project, self._layer, keys, drafts=self.drafts)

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
    ) -> Iterator[tuple[Path, Path | None]]:
        """Each file as it is written, and the copy kept of what it replaced, if any."""
        if not is_folder and not self.fits_one_file:
            raise SignlociError(
                f"an ELAN file holds one transcript, and there are {len(self._transcripts)}.",
                "Name a folder, or choose one with --document.",
                path=output,
            )
        each = {output / name: [transcript] for name, transcript in self._named().items()}
        for path, transcripts in (each if is_folder else {output: self._transcripts}).items():
            pipeline.refuse_to_overwrite(self._project.database.path, path)
            yield path, pipeline.write(self._documents(transcripts), path, overwrite=overwrite)

    def download(self) -> tuple[str, bytes]:
        """One file's name and content: a zip archive, where the format needs several."""
        alone = len(self._transcripts) == 1
        stem = self._transcripts[0].name if alone else self._project.database.path.stem
        name = f"{stem}-{self._layer.name}"
        with TemporaryDirectory(prefix="signloci-") as temporary:
            folder = Path(temporary, "export")
            if self.fits_one_file:
                [(path, _)] = self.write(folder / file_name(name, self._to), is_folder=False)
                return path.name, path.read_bytes()
            list(self.write(folder, is_folder=True))
            archive = Path(shutil.make_archive(str(folder), "zip", folder))
            return file_name(name, "zip"), archive.read_bytes()
