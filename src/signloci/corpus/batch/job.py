"""What is done to one input."""

from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from signloci import formats, pipeline
from signloci.document import Document, Kind
from signloci.pipeline.safekeeping import Corrections
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

if TYPE_CHECKING:
    from signloci.tagging import Tagger
    from signloci.translation import Translator


class Outcome(Struct):
    """What became of one input."""

    source: Path
    target: Path
    error: str = ""
    skipped: bool = False
    signs: int = 0
    points: int = 0
    conventions: list[str] = []
    notes: list[str] = []

    def count(self, documents: Iterable[Document]) -> None:
        for document in documents:
            kinds = [sign.reading.kind for sign in document.signs]
            self.signs += len(kinds)
            self.points += kinds.count(Kind.POINT)
            self.conventions = list(dict.fromkeys([*self.conventions, document.convention]))
            self.notes = list(dict.fromkeys([*self.notes, *document.notes]))

    def note_backup(self, backup: Path | None) -> None:
        if backup:
            self.notes.append(
                f"The earlier {self.target.name} held work that the new one lacks. "
                f"It is kept as {backup}."
            )


class Job(Struct, frozen=True, kw_only=True):
    reading: dict[str, Any] = {}  # for pipeline.read_all
    annotate: bool = True
    resolver: str = "loci"
    tagger: Path | None = None
    translator: Path | None = None
    replace: tuple[str, ...] = ()
    lexical: bool = False  # write lexical glosses in place of the typed ones
    gold: Path | None = None  # for an HTML report
    overwrite: bool = False

    def check(self) -> None:
        """Fail once, before the first input, on what would fail for every input."""
        from signloci import conventions

        if convention := self.reading.get("convention"):
            conventions.load(convention)
        if self.annotate:
            self._models()
            pipeline.annotate(Document(name=""), resolver=self.resolver)

    def corrections(self, target: Path) -> Corrections | None:
        """What a person has corrected in an earlier output of this job."""
        if not self.annotate or not target.is_file():
            return None
        return Corrections(target, str(self.reading.get("convention") or ""))

    def process(
        self,
        source: Path,
        corrections: Corrections | None,
        *,
        name: str = "",
        report: Report | None = None,
    ) -> list[Document]:
        """The finished documents of an input. `name` sets it apart from others in its output."""
        documents = self._read(source, report)
        for document in documents:
            if name and document.name == files.plain_name(source).stem:
                document.name = name
            if corrections:
                corrections.apply(document, alone=not name and len(documents) == 1)
        return self._finish(documents)

    def run(self, source: Path, target: Path, report: Report | None = None) -> Outcome:
        """One input to a file of its own."""
        if not self.overwrite:
            pipeline.refuse_to_overwrite(source, target)
        if self._continues(source, target):
            documents = self._finish(self._read(source, report, earlier_output=target))
        else:
            documents = self.process(source, self.corrections(target), report=report)
        outcome = Outcome(source, target)
        outcome.count(documents)
        outcome.note_backup(self.write(documents, target))
        return outcome

    def write(self, documents: Iterable[Document], target: Path) -> Path | None:
        convention = self.reading.get("convention")
        gold = None
        if self.gold:
            gold = pipeline.read_all(self.gold, convention=convention, pose=False)
        if self.annotate and formats.format_of(target) == "txt":
            documents = (replace(each, extra=each.extra | {"tagged": "yes"}) for each in documents)
        return pipeline.write(documents, target, overwrite=self.overwrite, gold=gold)

    def _read(
        self, source: Path, report: Report | None, earlier_output: Path | None = None
    ) -> list[Document]:
        tagger, translator = self._models()
        expected = tagger.convention if tagger else translator and translator.manifest.convention
        return pipeline.read_all(
            source,
            **self.reading,
            report=report,
            earlier_output=earlier_output,
            expected_convention=expected or "",
        )

    def _continues(self, source: Path, target: Path) -> bool:
        """An ELAN output holds all of its input, and may have gained tiers and corrections."""
        if self.lexical or not target.is_file():
            return False
        if not formats.format_of(source) == formats.format_of(target) == "eaf":
            return False
        from signloci.formats import elan

        try:
            return elan.is_made_from(target, source)
        except SignlociError:
            return False

    def _finish(self, documents: list[Document]) -> list[Document]:
        if self.annotate:
            tagger, translator = self._models()
            for document in documents:
                pipeline.annotate(
                    document,
                    resolver=self.resolver,
                    tagger=tagger,
                    translator=translator,
                    replace=self.replace,
                )
        return [_as_lexical(each) for each in documents] if self.lexical else documents

    def _models(self) -> "tuple[Tagger | None, Translator | None]":
        saved = (
            path.stat().st_mtime_ns if path and path.exists() else 0
            for path in (self.tagger, self.translator)
        )
        return _load_models(self.tagger, self.translator, *saved)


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
