"""Adding files to a project, and reading them again when they or the choices for them change."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from signloci import pipeline
from signloci.document import Document, edits, record
from signloci.document.alignment import Alignment, align
from signloci.formats import jsonl
from signloci.formats.tiers import TierError
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.workbench.database import as_json
from signloci.workbench.models import Models
from signloci.workbench.refusals import Conflict
from signloci.workbench.scratch import as_file
from signloci.workbench.store import File, Project, Transcript, sha256
from signloci.workbench.versions import UNRELATED, Update

Choices = Mapping[str, Any]
"""Keyword arguments of `pipeline.read_all`, and under `points` the glosses that were ticked.

Under `documents` are the names of those to take, if the file's other documents belong elsewhere.
"""
Pair = tuple[Transcript | None, Document]

_NO_FOLDER = PurePosixPath()
_OF_GLOSSES = {"convention", "point", "points"}
_CHOICE = re.compile("--(encoding|convention|gloss)")


class Added(NamedTuple):
    document: Document
    id: int
    name: str  # in the project
    status: Literal["added", "updated", "same"]
    remarks: Sequence[str] = ()


def read_options(choices: Choices) -> dict[str, Any]:
    options = _for_whole_file(choices)
    if ticked := options.pop("points", ()):
        options["point"] = [*options.get("point", ()), *map(re.escape, ticked)]
    return options


def read(name: str, content: bytes, choices: Choices) -> list[Document]:
    with as_file(name, content) as path:
        return _chosen(pipeline.read_all(path, pose=False, **read_options(choices)), choices)


def _for_whole_file(choices: Choices) -> dict[str, Any]:
    return {option: value for option, value in choices.items() if option != "documents"}


def _chosen(documents: list[Document], choices: Choices) -> list[Document]:
    names = choices.get("documents")
    return [each for each in documents if each.name in names] if names else documents


class Intake:
    """`choices` are those that `serve` was given. They hold for every file that is added."""

    def __init__(self, project: Project, models: Models, choices: Choices | None = None) -> None:
        self._project, self._models = project, models
        self.choices = {option: _plain(value) for option, value in (choices or {}).items() if value}
        self.busy = threading.RLock()
        """Held by whatever changes transcripts. Edits go on meanwhile."""

    def add_path(
        self, path: Path, subfolder: PurePosixPath = _NO_FOLDER, **pose: Any
    ) -> list[Added]:
        """A file that is there already is read as it was before, unless `serve` says otherwise."""
        content, place = files.read_bytes(path), path.resolve().as_posix()
        digest, project = sha256(content), self._project
        known = project.files("path = ?", place) or project.files("sha256 = ?", digest)
        last = next((each for each in reversed(known) if project.transcripts_of(each.id)), None)
        choices = _for_whole_file(last.choices if last else {}) | self.choices
        file = File(last.id if last else 0, files.plain_name(path).name, digest, place, choices)
        documents = pipeline.read_all(path, **read_options(choices), **pose)
        if last is None or _has_part(last, digest):
            if exported := self._exported_from(documents):
                return self._replace(exported[0], file.name, content)[1]
        elif last.sha256 == digest:
            if last.path and last.path != place and Path(last.path).exists():  # a copy
                file = replace(last, choices=choices)
        elif last.superseded and project.once_was(last, digest):
            remarks = [f"{last.name} took its place, and stays."]
            had = project.transcripts_of(last.id)
            return [Added(documents[0], each.id, each.name, "same", remarks) for each in had]
        elif last.superseded or not self._is_same_transcript(last, documents):
            project.put_file(replace(last, path=""), project.content(last))
            file.id = 0
        return self._take(file, content, documents, subfolder)

    def add_document(self, document: Document) -> Added:
        """One that was made in memory. Its original is JSON Lines."""
        edits.take(document)
        content = b"".join(jsonl.dump([document]))
        file = File(0, f"{files.safe_name(document.name)}.jsonl", sha256(content), "", {})
        [added] = self._take(
            next(iter(self._project.files("sha256 = ?", file.sha256)), file), content, [document]
        )
        return added

    def upload(
        self, name: str, content: bytes, *, replaces: int | None = None, separate: bool = False
    ) -> tuple[File, list[Added]]:
        """A file that other choices may make readable is kept, with no transcript yet."""
        with as_file(name, content) as path:
            name, content = files.plain_name(path).name, files.read_bytes(path)
        project, digest = self._project, sha256(content)
        with self.busy:
            if replaces is not None:
                return self._replace(project.transcript(replaces), name, content)
            same = project.files("sha256 = ?", digest)
            if same and _has_part(same[0], digest):
                return same[0], self._take_export(name, content, read(name, content, self.choices))
            is_new = not (same or separate)
            if is_new and (namesake := self._namesake(name)):
                raise self._question([namesake], name, content)
            file = same[0] if same else File(0, name, digest, "", dict(self.choices))
            try:
                documents = read(file.name, content, file.choices)
            except SignlociError as error:
                if not (isinstance(error, TierError) or _CHOICE.search(error.remedy)):
                    raise
                return replace(file, id=project.put_file(file, content)), []
            if is_new and (exported := self._exported_from(documents)):
                raise self._question(exported, name, content)
            added = self._take(file, content, documents)
            return project.file(project.transcript(added[0].id).file), added

    def choose(self, file: File, choices: Choices) -> list[Added]:
        """Read a file again in another way. Choices that fail change nothing."""
        with self.busy:
            content = self._project.content(file)
            documents = read(file.name, content, choices)
            return self._take(replace(file, choices=dict(choices)), content, documents)

    def renew(self, transcript: int, change: Callable[[Document], None]) -> Document:
        """Make a new version of a transcript from the one that is stored, as when pose is added."""
        with self.busy:
            project = self._project
            about, document = project.transcript(transcript), project.document(transcript)
            document.name = about.name_in_file
            change(document)
            file = project.file(about.file)
            update = self._update(about, document)
            with project.database.transaction():
                update.store(file.sha256, as_read=False)
                project.tracks.store(transcript, document.pose)
            return document

    def _replace(
        self, transcript: Transcript, name: str, content: bytes
    ) -> tuple[File, list[Added]]:
        last = self._project.file(transcript.file)
        file = File(last.id, name, sha256(content), last.path, _carried(last, name), True)
        documents = read(name, content, file.choices)
        if len(documents) > 1 and transcript in self._exported_from(documents):
            added = self._take_export(name, content, documents)
            return self._project.file(last.id), added
        if not self._is_same_transcript(last, documents):
            raise SignlociError(
                f"{name} has other signs than {transcript.name}, so no label could follow.",
                "Add it as a transcript of its own.",
            )
        return file, self._take(file, content, documents)

    def _take_export(self, name: str, content: bytes, documents: list[Document]) -> list[Added]:
        """An export of several transcripts takes the place of each file that they came from."""
        project, digest = self._project, sha256(content)
        parts: dict[int, list[str]] = defaultdict(list)
        for transcript, document in self._named_alike(documents):
            parts[transcript.file if transcript else 0].append(document.name)
        read_with = cache(lambda choices: read(name, content, msgspec.json.decode(choices)))
        added = []
        for key, names in parts.items():
            last = project.file(key) if key else File(0, name, digest, "", dict(self.choices))
            choices = _carried(last, name)
            file = File(key, name, digest, last.path, choices | {"documents": names}, bool(key))
            if not key:  # those that the project did not have, unless they were added before
                same = (e for e in project.files("sha256 = ?", digest) if e.choices == file.choices)
                file = next(same, file)
            added += self._take(file, content, _chosen(read_with(as_json(choices)), file.choices))
        return added

    def _namesake(self, name: str) -> Transcript | None:
        stem = Path(name).stem.casefold()
        stems = {file.id: Path(file.name).stem.casefold() for file in self._project.files()}
        found = self._project.transcripts()
        return next((e for e in found if stem in (e.name.casefold(), stems[e.file])), None)

    def _exported_from(self, documents: list[Document]) -> list[Transcript]:
        """The transcripts that this file is an export of. One alone must have been worked on."""
        project, new = self._project, documents[0]
        if new.history is None:
            return []
        if len(documents) > 1:
            return [transcript for transcript, _ in self._named_alike(documents) if transcript]
        for transcript in project.transcripts():
            is_named = new.history.record.name == record.hint(transcript.name)
            has_own_file = is_named and len(project.transcripts_of(transcript.file)) == 1
            is_likely = has_own_file and project.layers_on(transcript.id)
            if is_likely and align(project.document(transcript.id), new, same_name=False):
                return [transcript]
        return []

    def _named_alike(self, documents: list[Document]) -> Iterator[Pair]:
        """Each document, with the transcript that has its name and most of its signs."""
        by_name = {transcript.name: transcript for transcript in self._project.transcripts()}
        for document in documents:
            found = by_name.pop(document.name, None)
            is_same = found and align(self._project.document(found.id), document)
            yield found if is_same else None, document

    def _question(self, transcripts: list[Transcript], name: str, content: bytes) -> Conflict:
        """On which the page asks whether a file is a new version of these transcripts."""
        transcript, *others = transcripts
        file, shared = self._project.file(transcript.file), 0
        with suppress(SignlociError):
            pairs = self._partners(file, read(name, content, _carried(file, name)))
            new = next((document for old, document in pairs if old == transcript), None)
            if new and (found := align(self._project.document(transcript.id), new)):
                shared = len(found.places)
        return Conflict(
            f"The project has a transcript called {transcript.name} already.",
            reason="exists",
            transcript=transcript.id,
            name=transcript.name,
            same_signs=shared / max(transcript.signs, 1),
            others=len(others),
        )

    def _partners(self, file: File, documents: list[Document]) -> list[Pair]:
        """Each document of a file, with the transcript that it is a version of."""
        had = self._project.transcripts_of(file.id)
        if len(had) == len(documents) == 1:
            return [(had[0], documents[0])]
        pairs: list[Pair] = []
        for document in documents:
            edits.take(document)
            partner = next((e for e in had if document.name in (e.name_in_file, e.name)), None)
            had = [each for each in had if each is not partner]
            pairs.append((partner, document))
        return pairs

    def _is_same_transcript(self, file: File, documents: list[Document]) -> bool:
        """Labels never cross to another transcript. Where there are none, the name decides."""
        project = self._project
        had = project.transcripts_of(file.id)
        return not any(project.layers_on(each.id) for each in had) or any(
            old and align(project.document(old.id), new)
            for old, new in self._partners(file, documents)
        )

    def _take(
        self,
        file: File,
        content: bytes,
        documents: list[Document],
        subfolder: PurePosixPath = _NO_FOLDER,
    ) -> list[Added]:
        """The models run first. All that the file changes is then stored at once."""
        project = self._project
        with self.busy:
            last = project.file(file.id) if file.id else None
            is_unchanged = last and (last.sha256, last.choices) == (file.sha256, file.choices)
            steps: list[tuple[Transcript | None, Document, Update | None]] = []
            for old, document in self._partners(file, documents):
                edits.take(document)
                posed = {track.signer for track in project.tracks.of(old.id)} if old else set()
                if old is None:
                    self._models.suggest(document)
                needs_update = old and not (is_unchanged and posed >= document.pose.keys())
                steps.append(
                    (old, document, self._update(old, document) if old and needs_update else None)
                )
            with project.database.transaction():
                key = project.put_file(file, content)
                added = [self._store(key, last, subfolder, *step) for step in steps]
                self._part_with_others(last, {each.id for each in added})
            return added

    def _store(
        self,
        file: int,
        last: File | None,
        subfolder: PurePosixPath,
        old: Transcript | None,
        document: Document,
        update: Update | None,
    ) -> Added:
        project = self._project
        if old:
            if not (update and last):
                return Added(document, old.id, old.name, "same")
            added = Added(document, old.id, old.name, "updated", update.store(last.sha256))
        else:
            name = f"{subfolder}/{document.name}" if subfolder.parts else document.name
            key = project.insert(document, name, file, self._models.names)
            added = Added(document, key, project.transcript(key).name, "added")
        project.tracks.store(added.id, document.pose)
        return added

    def _part_with_others(self, last: File | None, kept: set[int]) -> None:
        """A transcript that its file no longer holds stays, with the file as it was."""
        project = self._project
        others = [e for e in project.transcripts_of(last.id if last else 0) if e.id not in kept]
        if last and others:
            earlier = project.put_file(replace(last, id=0, path=""), project.content(last))
            for transcript in others:
                project.database.rows(
                    "UPDATE transcripts SET file = ? WHERE id = ?", earlier, transcript.id
                )

    def _update(self, transcript: Transcript, new: Document) -> Update:
        old = self._project.document(transcript.id)
        alignment = align(old, new) or UNRELATED
        self._keep_pose(transcript, old, new, alignment)
        return Update(self._project, transcript, old, new, alignment, self._models)

    def _keep_pose(
        self, transcript: Transcript, old: Document, new: Document, alignment: Alignment
    ) -> None:
        """A signer's track stays theirs, also if they were renamed."""
        signers = {sign.id: sign.signer for sign in new.signs}
        renamed = {
            s.signer: signers[alignment.signs[s.id]] for s in old.signs if s.id in alignment.signs
        }
        tracks = self._project.tracks.load(transcript.id)
        kept = {renamed.get(signer, signer): track for signer, track in tracks.items()}
        if kept.keys() - new.pose.keys():
            from signloci.formats.pose.geometry import locate

            new.pose = kept | new.pose
            locate(new)


def _carried(file: File, name: str) -> dict[str, Any]:
    """The choices that hold for a file's next version. Another format has other tiers."""
    is_same_format = Path(name).suffix.lower() == Path(file.name).suffix.lower()
    choices = _for_whole_file(file.choices)
    return {key: each for key, each in choices.items() if is_same_format or key in _OF_GLOSSES}


def _has_part(file: File, digest: str) -> bool:
    """Whether it stands for only some documents of the file with this checksum."""
    return file.sha256 == digest and "documents" in file.choices


def _plain(value: Any) -> Any:
    """As JSON gives it back, so that stored choices can be compared with new ones."""
    if isinstance(value, str | Path) and str(value).lower().endswith(".toml"):
        return Path(value).resolve().as_posix()
    return list(value) if isinstance(value, tuple) else value
