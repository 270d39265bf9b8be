"""The models that make a project's suggestions: those asked for, or those that it has learned."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from signloci import coref, pipeline, tagging
from signloci.document import Document, merge, stages, view
from signloci.support import files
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
        self._resolvers: dict[str, Any] = {name: name for name in coref.RESOLVERS}
        self._use(self._learned() | self._asked)

    def close(self) -> None:
        self._folder.cleanup()

    def _learned(self) -> dict[str, Any]:
        query = "SELECT id, resolver, tagger FROM models ORDER BY id DESC LIMIT 1"
        found = {}
        for key, *contents in self._project.database.rows(query):
            for stage, content in zip(("resolver", "tagger"), contents, strict=True):
                if content:
                    found[stage] = Path(self._folder.name, f"{stage}-{key}")
                    files.write_chunks(found[stage], [content])
        return found

    def _use(self, models: dict[str, Any]) -> None:
        self._models = models = {"resolver": "loci"} | models
        self.names: Names = {stage: _name(model) for stage, model in models.items()}
        self._tagger: tagging.Tagger | None = None
        if self.names["resolver"] != "llm":  # which is too slow to ask again after each edit
            self._resolvers[self.names["resolver"]] = models["resolver"]

    def use_learned(self) -> None:
        """After a retraining, or its undoing. A language model that was asked for stays."""
        kept = {stage: model for stage, model in self._asked.items() if _name(model) == "llm"}
        self._use(self._asked | self._learned() | kept)

    def follower(self, transcript: int) -> stages.Stage | None:
        """The resolver that made a transcript's suggestions, if it can be run after each edit."""
        resolver = self._resolvers.get(self._project.models_of(transcript).get("resolver", ""))
        return coref.stage(resolver) if resolver else None

    def annotate(self, document: Document) -> None:
        models = dict(self._models)
        if "tagger" in models:
            tagger = self._tagger = self._tagger or tagging.load(models["tagger"])
            is_meant = "tagger" in self._asked or tagger.convention == document.convention
            models["tagger"] = tagger if is_meant else None
        pipeline.annotate(document, **models)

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
        for transcript in project.transcripts():
            had = project.models_of(transcript.id)
            wanted = self._asked if asked_only else ("resolver", "tagger")
            if all(had.get(stage) == self.names.get(stage) for stage in wanted):
                continue
            if had.get("resolver") == "llm" and "resolver" not in self._asked:
                continue
            report(transcript.name)
            document = project.document(transcript.id)
            self.suggest(document, project.numbers(transcript.id))
            with project.database.transaction():
                if transcript in project.transcripts_of(transcript.file):  # and not changed since
                    project.put_document(transcript.id, document, self.names, as_read=False)
