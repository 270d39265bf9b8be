"""One running workbench: a project, and what the user chose when starting it."""

import tempfile
import threading
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, structs

from signloci import conventions, pipeline
from signloci.document import Document
from signloci.formats import recordings as media
from signloci.metrics import agreement
from signloci.support.errors import SignlociError
from signloci.workbench import edits, export, layers, payloads, settle
from signloci.workbench.store import Annotate, Layer, NotFound, Project

_OPEN_TRANSCRIPTS = 12


class Settings(Struct, kw_only=True):
    media: Iterable[Path] = ()  # the only folders whose videos are served
    blind: bool = False  # for every layer, whatever its own setting
    annotate: Annotate = pipeline.annotate
    read: Mapping[str, Any] = {}  # keyword arguments of pipeline.read_all, for dropped files


class _Opened(Struct):
    outline: Document  # without utterances, so that a dozen long transcripts take little memory
    transcript: msgspec.Raw
    suggestions: bytes


class Workbench:
    def __init__(self, project: Project, settings: Settings) -> None:
        self.project = project
        self.settings = settings
        self._library = media.Library(settings.media)
        self._adding = threading.Lock()
        self._opening = threading.Lock()
        self._cached_open = lru_cache(_OPEN_TRANSCRIPTS)(self._open)

    def layers(self) -> list[Layer]:
        return [self._as_served(layer) for layer in self.project.layers()]

    def layer(self, layer: int) -> Layer:
        return self._as_served(self.project.layer(layer))

    def _as_served(self, layer: Layer) -> Layer:
        return structs.replace(layer, blind=layer.blind or self.settings.blind)

    def _opened(self, transcript: int) -> _Opened:
        """The page asks for both parts at once, and the second request waits for the first."""
        with self._opening:
            return self._cached_open(self.project.transcript(transcript).id)

    def _open(self, transcript: int) -> _Opened:
        document = self.project.document(transcript)
        return _Opened(
            structs.replace(document, utterances=[]),
            msgspec.Raw(msgspec.json.encode(payloads.transcript(document))),
            msgspec.json.encode(payloads.suggestions(document)),
        )

    def transcript(self, transcript: int) -> dict[str, Any]:
        opened = self._opened(transcript)
        views = payloads.views(opened.outline, self.project.tracks(transcript), self._library)
        return {"transcript": opened.transcript, **views}

    def suggestions(self, transcript: int) -> msgspec.Raw:
        return msgspec.Raw(self._opened(transcript).suggestions)

    def video(self, transcript: int, number: int) -> Path:
        document = self._opened(transcript).outline
        for named in payloads.recordings(document)[number : number + 1]:
            if path := self._library.find(named, document.path):
                return path
        raise NotFound("This video is in none of the folders named with --media.")

    def hints(self, document: Document) -> list[str]:
        """What to tell the user if a transcript names videos and none can be shown."""
        named = [each for each in document.media if not each.is_sound]
        path = Path(document.path).absolute().as_posix()
        if not named or any(media.remote_url(e) or self._library.find(e, path) for e in named):
            return []
        name, playable = named[0].file_name, media.playable_name(named[0])
        convert = f"convert it to {playable} and " if playable != name else ""
        return [f"To see {name}, {convert}name its folder: --media FOLDER"]

    def upload(
        self, name: str, content: bytes, options: Mapping[str, Any]
    ) -> list[tuple[str, bool]]:
        """Add a dropped file. It is read in an empty folder, so it can refer to nothing else."""
        if options.get("convention") not in (None, *conventions.NAMES):
            raise SignlociError(f"The conventions are {', '.join(conventions.NAMES)}.")
        reading = {**self.settings.read, **options, "pose": False, "video": ()}
        with self._adding, tempfile.TemporaryDirectory(prefix="signloci-") as folder:
            path = Path(folder, export.safe_name(name))
            try:
                path.write_bytes(content)
            except OSError as error:
                raise SignlociError(f"cannot be stored ({error.strerror}).", path=name) from None
            try:
                documents = pipeline.read_all(path, **reading)
                added = self.project.add(documents, self.settings.annotate)
                return [(each.name, each.is_new) for each in added]
            except SignlociError as error:
                raise type(error)(str(error).replace(str(path), name)) from None

    def compare(self, transcript: int) -> dict[str, Any]:
        """Where the annotators differ on a transcript, and how well each two of them agree."""
        everybody = self.project.layers()
        labels = {layer.id: edits.labels(self.project, transcript, layer.id) for layer in everybody}
        people = [layer for layer in everybody if not layer.final and labels[layer.id]]
        final = next((labels[layer.id] for layer in everybody if layer.final), edits.no_labels())
        signs = self.project.document(transcript).signs
        found = settle.compare({layer.id: labels[layer.id] for layer in people}, final, signs)
        own = {layer.id: layers.own_document(self.project, transcript, layer) for layer in people}
        return {
            **structs.asdict(found),
            "people": people,
            "pairs": [
                {
                    "layers": (first, second),
                    "scores": agreement.compare([own[first]], [own[second]]),
                }
                for first, second in combinations(own, 2)
            ],
        }
