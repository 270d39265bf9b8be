"""A trained engine with all that surrounds it: reading lines, writing lines, the model file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import cast

import msgspec

from signloci.document.stages import Stage
from signloci.support import modelfile
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent
from signloci.translation.base import (
    Direction,
    Engine,
    Example,
    Method,
    Sentence,
    Settings,
    TrainingData,
)
from signloci.translation.surface import Surface

METHODS = {"phrases": "phrases", "lstm": "neural.lstm", "pretrained": "neural.pretrained"}
"""Each method's module in this package, imported at first use."""

DEFAULT_METHOD = "phrases"
_VERSIONS = {"phrases": 2, "lstm": 1, "pretrained": 1}  # of each method's model files
_SURFACE = "surface.json"


@dataclass
class Translator:
    engine: Engine
    surface: Surface
    manifest: modelfile.Manifest

    def stage(self) -> Stage:
        """Drafting a translation of each utterance of a document."""
        from signloci.translation import examples

        return examples.stage(self)

    @property
    def direction(self) -> Direction:
        return self.surface.direction

    def translate(self, lines: Iterable[str], report: Report = silent) -> list[str]:
        """One line for each line, an empty one for an empty one. `token￨TAG` gives tags."""
        return self.translate_sentences([self.surface.read(line) for line in lines], report)

    def translate_sentences(
        self, sentences: Sequence[Sentence], report: Report = silent
    ) -> list[str]:
        """The same, for sentences that are split into tokens already."""
        sources = [self.surface.source(sentence) for sentence in sentences]
        distinct = list(dict.fromkeys(source for source in sources if source.tokens))
        targets = self.engine.decode(distinct, report) if distinct else []
        lines = dict(zip(distinct, map(self.surface.write, targets), strict=True))
        return [lines.get(source, "") for source in sources]

    def save(self, path: str | PathLike[str]) -> None:
        parts = {_SURFACE: msgspec.json.encode(self.surface), **self.engine.parts()}
        modelfile.save(Path(path), self.manifest, parts)


def train(
    examples: Sequence[Example],
    settings: Settings,
    method: str = DEFAULT_METHOD,
    *,
    dev: Sequence[Example] = (),
    silver: Sequence[Example] = (),
    monolingual: Iterable[str] = (),
    report: Report = silent,
) -> Translator:
    """Learn from the examples that have both glosses and text."""
    surface = Surface.learn(examples, settings, silver)
    data = TrainingData(
        train=surface.pairs(examples),
        dev=surface.pairs(dev),
        silver=surface.pairs(silver),
        monolingual=[tokens for tokens in map(surface.target, monolingual) if tokens],
    )
    if not data.train:
        raise SignlociError(
            "the training data has no utterance with both glosses and a translation.",
            "Give a file of glosses and a file of text, line by line, or translated transcripts.",
        )
    settings = msgspec.structs.replace(settings, language=surface.language)
    manifest = modelfile.Manifest(
        task="translator",
        method=method,
        version=_VERSIONS[method],
        convention=surface.spelling.convention,
        settings={"direction": settings.direction, "pairs": len(data.train), "seed": settings.seed},
    )
    return Translator(_method(method).train(data, settings, report), surface, manifest)


def load(path: str | PathLike[str]) -> Translator:
    path = Path(path)
    manifest, parts = modelfile.load(path, "translator", _VERSIONS)
    try:
        surface = msgspec.json.decode(parts.pop(_SURFACE), type=Surface)
        if (manifest.method, manifest.version) == ("phrases", 1):
            from signloci.translation.phrases import version1

            manifest.version = _VERSIONS["phrases"]
            return Translator(version1.upgrade(parts), surface, manifest)
        return Translator(_method(manifest.method).load(parts), surface, manifest)
    except (LookupError, ValueError, msgspec.DecodeError) as error:
        raise modelfile.damaged(path, error) from None


def _method(name: str) -> Method:
    return cast(Method, import_module(f"signloci.translation.{METHODS[name]}"))
