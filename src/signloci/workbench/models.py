"""The models that make a project's suggestions: those asked for, or those that it has learned."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from signloci import conventions, coref, pipeline, tagging
from signloci.document import Document, merge, stages, view
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.workbench.layers import new_ids
from signloci.workbench.numbers import Numbers
from signloci.workbench.store import Project, sha256

Names = dict[str, str]
"""By stage, what made a transcript's suggestions: `loci`, `paper`, `llm`, or a file's checksum."""


def _name(model: Any) -> str:
    if model in coref.RESOLVERS:
        return str(model)
    if isinstance(model, str | Path):
        path = Path(model)
        return sha256(path.read_bytes()) if path.is_file() else str(model)
    return "llm"


class Models:
    """`asked` are keyword arguments of `pipeline.annotate`, which count before what was learned."""

    def __init__(self, project: Project, **asked: Any) -> None:
        self._project = project
        self._asked = {stage: model for stage, model in asked.items() if model is not None}
        self._folder = TemporaryDirectory(prefix="signloci-")
        self._use(self._learned() | self._asked)
        for name in {file.choices.get("convention") for file in project.files()} - {None}:
            with suppress(SignlociError):  # a user's own may have moved; it is asked for if needed
                conventions.load(str(name))

    def close(self) -> None:
        self._folder.cleanup()

    def _learned(self) -> dict[str, Any]:
        query = "SELECT resolver, tagger FROM models ORDER BY id DESC LIMIT 1"
        found = {}
        for contents in self._project.database.rows(query):
            for stage, content in zip(("resolver", "tagger"), contents, strict=True):
                if content:
                    found[stage] = self._as_file(content)
        return found

    def _as_file(self, content: bytes) -> Path:
        path = Path(self._folder.name, sha256(content))
        if not path.exists():
            files.write_chunks(path, [content])
        return path

    def _use(self, models: dict[str, Any]) -> None:
        models = {"resolver": "loci", **models}
        self._models: dict[str, Any] = models
        self.names: Names = {stage: _name(model) for stage, model in models.items()}
        if "tagger" in models:
            models["tagger"] = tagging.load(models["tagger"])
        if isinstance(models.get("translator"), Path):
            from signloci import translation

            models["translator"] = translation.load(models["translator"])

    def use_learned(self) -> None:
        """After a retraining, or its undoing. A language model that was asked for stays."""
        kept = {stage: model for stage, model in self._asked.items() if _name(model) == "llm"}
        self._use(self._asked | self._learned() | kept)

    def follower(self, transcript: int) -> stages.Stage | None:
        """The resolver that made a transcript's suggestions, to be run again after each edit.

        A language model is too slow for that.
        """
        had = self._project.models_of(transcript)
        name, retag = had.get("resolver", ""), "tagger" not in had
        if name in coref.RESOLVERS:
            return coref.stage(name, retag=retag)
        query = "SELECT content FROM resolvers WHERE sha256 = ?"
        for (content,) in self._project.database.rows(query, name):
            return coref.stage(self._as_file(content), retag=retag)
        return None

    def annotate(self, document: Document) -> None:
        """A tagger that the project has learned is for the convention that it learned."""
        models = dict(self._models)
        learned = None if "tagger" in self._asked else models.get("tagger")
        if learned and learned.convention != document.convention:
            del models["tagger"]
        pipeline.annotate(document, **models)
        if (name := self.names["resolver"]) not in (*coref.RESOLVERS, "llm"):
            content = Path(models["resolver"]).read_bytes()
            query = "INSERT OR IGNORE INTO resolvers VALUES (?, ?)"
            self._project.database.rows(query, name, content)

    def suggest(self, document: Document, numbers: Numbers | None = None) -> None:
        """Annotate. With `numbers`, no new chain takes an id that some layer has for another."""
        known = {sign.chain for sign in document.signs}
        self.annotate(document)
        signs = document.signs
        chains = {sign.id: sign.chain for sign in signs}
        if numbers and (ids := new_ids(chains, signs, known, numbers)):
            document.layers = [
                layer if layer.is_checked else merge.renamed(layer, ids)
                for layer in document.layers
            ]
            view.show(document)

    def refresh(self, report: Callable[[str], None], *, asked_only: bool = False) -> None:
        """Suggest anew wherever other models made the suggestions. No person's label changes.

        A language model's answers are replaced only by a resolver that was asked for.
        """
        project = self._project
        wanted = self._asked if asked_only else ("resolver", "tagger")
        for transcript in project.transcripts():
            had = project.models_of(transcript.id)
            stale = {stage for stage in wanted if had.get(stage) != self.names.get(stage)}
            if had.get("resolver") == "llm" and "resolver" not in stale & self._asked.keys():
                stale &= {"translator"}
            if not stale:
                continue
            report(transcript.name)
            document, names = project.document(transcript.id), self.names
            if stale == {"translator"}:
                stages.run(document, self._models["translator"].stage())
                names = had | {"translator": names["translator"]}
            else:
                self.suggest(document, project.numbers(transcript.id))
            with project.database.transaction():
                if transcript in project.transcripts_of(transcript.file):  # and not changed since
                    project.put_document(transcript.id, document, names, as_read=False)
