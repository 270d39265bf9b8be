"""What is done to one input."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field
from msgspec.structs import replace

from signloci import formats, pipeline
from signloci.document import Document
from signloci.formats.options import ReadOptions
from signloci.pipeline import backups
from signloci.pipeline.earlier import EarlierOutput
from signloci.pipeline.summary import Summary
from signloci.pipeline.writing import is_same_file
from signloci.support import files
from signloci.support.progress import Report

if TYPE_CHECKING:
    from signloci import coref
    from signloci.llm import Source
    from signloci.tagging import Tagger
    from signloci.translation import Translator


class Outcome(Struct):
    """What became of one input."""

    source: Path
    target: Path
    error: str = ""
    skipped: bool = False
    found: Summary = field(default_factory=Summary)
    notes: list[str] = []
    merged: list[str] = []  # the documents of the earlier output that are whole in the new one

    def count(self, documents: Sequence[Document]) -> None:
        self.found = Summary.of(documents)
        self.notes = list(dict.fromkeys(note for each in documents for note in each.notes))

    def note_backup(self, backup: Path | None) -> None:
        if backup:
            self.notes.append(backups.note(self.target, backup))


class Job(Struct, frozen=True, kw_only=True):
    reading: dict[str, Any] = {}  # for pipeline.read_all
    annotate: bool = True
    resolver: "coref.Choice" = "loci"
    tagger: Path | None = None
    translator: Path | pipeline.Drafter | None = None
    llm: "Source | None" = None  # where the resolver or the translator gets its answers
    replace: tuple[str, ...] = ()
    lexical: bool = False  # write lexical glosses in place of the typed ones
    gold: Path | None = None  # for an HTML report
    frames: tuple[Path, ...] = ()  # likewise: the folders of videos to take pictures from
    overwrite: bool = False

    def check(self) -> None:
        """Fail once, before the first input, on what would fail for every input."""
        from signloci import conventions

        if convention := self.reading.get("convention"):
            conventions.load(convention)
        if self.annotate:
            self._models()
            pipeline.annotate(Document(name=""), resolver=self.resolver, replace=self.replace)

    def earlier_output(self, target: Path, source: Path | None = None) -> EarlierOutput:
        """An ELAN file that was made from an ELAN `source` has its tiers, so the options apply."""
        if not self.annotate or (source and is_same_file(source, target)):
            return EarlierOutput(target, [])
        options = ReadOptions.of(self.reading.get("convention"))
        if source and formats.format_of(source) == formats.format_of(target) == "eaf":
            given = self.reading.keys() & set(ReadOptions.__struct_fields__)
            options = ReadOptions.of(**{name: self.reading[name] for name in given})
        return EarlierOutput.read(target, options)

    def process(
        self, source: Path, earlier: EarlierOutput, *, name: str = "", report: Report | None = None
    ) -> tuple[Outcome, list[Document]]:
        """The finished documents of an input. `name` sets it apart from others in its output."""
        outcome, documents = Outcome(source, earlier.path), []
        read = self._read(source, report)
        for document in read:
            if name and document.name == files.plain_name(source).stem:
                document.name = name
            alone = not name and len(read) == 1
            document, whole = earlier.merged(document, alone=alone)
            documents.append(document)
            outcome.merged += [] if self.replace else whole
        documents = self._finish(documents)
        outcome.count(documents)
        return outcome, documents

    def run(self, source: Path, target: Path, report: Report | None = None) -> Outcome:
        """One input to a file of its own."""
        if not self.overwrite:
            pipeline.refuse_to_overwrite(source, target)
        earlier = self.earlier_output(target, source)
        outcome, documents = self.process(source, earlier, report=report)
        outcome.note_backup(self.write(documents, earlier, outcome.merged))
        return outcome

    def write(
        self, documents: Iterable[Document], earlier: EarlierOutput, merged: list[str]
    ) -> Path | None:
        """`merged` is complete once the documents have been taken."""
        convention = self.reading.get("convention")
        gold = None
        if self.gold:
            gold = pipeline.read_all(self.gold, convention=convention, pose=False)
        if self.annotate and formats.format_of(earlier.path) == "txt":
            documents = (replace(each, extra=each.extra | {"tagged": "yes"}) for each in documents)
        return pipeline.write(
            documents,
            earlier.path,
            overwrite=self.overwrite,
            gold=gold,
            frames=self.frames,
            is_merged=lambda: earlier.is_in(merged),
        )

    def _read(self, source: Path, report: Report | None) -> list[Document]:
        tagger, translator = self._models()
        expected = tagger.convention if tagger else translator and translator.manifest.convention
        return pipeline.read_all(
            source, **self.reading, report=report, expected_convention=expected or ""
        )

    def _finish(self, documents: list[Document]) -> list[Document]:
        if self.annotate:
            tagger, translator = self._models()
            for document in documents:
                pipeline.annotate(
                    document,
                    resolver=self.resolver,
                    tagger=tagger,
                    translator=translator or self.translator,
                    replace=self.replace,
                )
        return [_as_lexical(each) for each in documents] if self.lexical else documents

    def _models(self) -> "tuple[Tagger | None, Translator | None]":
        """Those that are files."""
        paths = self.tagger, self.translator if isinstance(self.translator, Path) else None
        saved = (path.stat().st_mtime_ns if path and path.exists() else 0 for path in paths)
        return _load_models(*paths, *saved)


@lru_cache(maxsize=1)
def _load_models(
    tagger: Path | None, translator: Path | None, *_saved: int
) -> "tuple[Tagger | None, Translator | None]":
    """Once for each process, unless a file is saved again."""
    return (
        import_module("signloci.tagging").load(tagger) if tagger else None,
        import_module("signloci.translation").load(translator) if translator else None,
    )


def _as_lexical(document: Document) -> Document:
    """A new transcript, without the signs that have no lexical gloss."""
    utterances = [
        replace(
            utterance,
            signs=[
                replace(sign, gloss=sign.lexical, twin=None, link=None)
                for sign in utterance.signs
                if sign.lexical
            ],
        )
        for utterance in document.utterances
    ]
    extra = {key: value for key, value in document.extra.items() if key != "tagged"}
    return replace(document, utterances=utterances, source=None, extra=extra)
