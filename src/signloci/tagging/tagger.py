"""A trained tagger: its tag set, its calibration and its model file."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Annotated, NamedTuple, cast

import msgspec
import numpy as np

from signloci.document import UPOS, Document
from signloci.support import limits, modelfile
from signloci.support.errors import SignlociError, require_extra
from signloci.support.modelfile import Manifest
from signloci.tagging import evidence
from signloci.tagging.base import Decoded, Method, Model, TagSet
from signloci.tagging.lexicon import normalise

VERSIONS = {"linear": 1, "neural": 1}
"""Each method, and the version of the layout of its parts."""

_SAME_SCHEME = 0.93
"""How often a corpus's annotators choose the prior's tag, where the prior is sure.

An estimate, checked by the calibration errors that `signloci reproduce tagging` prints.
"""


class Prediction(NamedTuple):
    """A column for each label, in the order of `Document.signs`."""

    upos: list[str]
    confidence: list[float]  # in the corpus's own tag if there is one, and else in UPOS
    xpos: list[str] | None = None
    names: list[str] | None = None  # from a method that learns them


class Description(msgspec.Struct, kw_only=True):
    """What a model file holds for any method."""

    tag_set: TagSet
    temperature: Annotated[float, msgspec.Meta(ge=0.1, le=10)] = 1.0
    glosses: list[str] = []  # those of the training data, case-folded


class Tagger:
    """A trained model, with the names of its tags and the calibration of its confidence."""

    def __init__(self, manifest: Manifest, about: Description, model: Model) -> None:
        self.manifest, self.about, self.model = manifest, about, model
        self.convention = manifest.convention
        self.path: Path | None = None

    def __repr__(self) -> str:
        return f"<Tagger {self.manifest.method} ({self.convention}): {self.column}>"

    @property
    def column(self) -> str:
        """The field of a Sign that it learned: `upos`, or `xpos` for a corpus's own tags."""
        return "upos" if self.about.tag_set.tags == self.about.tag_set.upos else "xpos"

    def predict(self, document: Document) -> Prediction:
        """Its own opinion, whatever labels the signs already have."""
        self._check(document)
        if not any(utterance.signs for utterance in document.utterances):
            return Prediction([], [])
        decoded = self.model.decode(document)
        best = decoded.best.tolist()
        tag_set = self.about.tag_set
        upos = [tag_set.upos[place] for place in best]
        if not all(upos):  # some of the corpus's own tags stand for no UPOS
            guesses = untrained(document).upos
            upos = [tag or guess for tag, guess in zip(upos, guesses, strict=True)]
        xpos = [tag_set.tags[place] for place in best] if self.column == "xpos" else None
        return Prediction(upos, confidence(decoded, self.about.temperature), xpos, decoded.names)

    def _check(self, document: Document) -> None:
        if document.convention != self.convention:
            raise SignlociError(
                f"this tagger is for the {self.convention} convention, but {document.name} "
                f"was read as {document.convention or 'none'}.",
                f"If its glosses do follow {self.convention}, add --convention {self.convention}. "
                "If not, leave out --tagger, or train one with `signloci train tagger`.",
                path=self.path,
            )

    def save(self, path: str | PathLike[str]) -> None:
        parts = {"tagger.json": msgspec.json.encode(self.about), **self.model.parts()}
        modelfile.save(Path(path), self.manifest, parts)

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the caches behind when sent to another process."""
        return _assemble, (self.manifest, self.about, self.model.parts())


def untrained(document: Document) -> Prediction:
    """From the convention and the word lists alone."""
    probabilities = evidence.gather(document).probabilities
    upos = [UPOS[place] for place in probabilities.argmax(axis=1).tolist()]
    confidences = probabilities.max(axis=1) * _SAME_SCHEME
    return Prediction(upos, confidences.round(3).tolist())


def confidence(decoded: Decoded, temperature: float) -> list[float]:
    """A temperature above 1 lowers it, and one below 1 raises it."""
    calibrated = normalise(decoded.probabilities ** (1 / temperature))
    chosen = calibrated[np.arange(len(decoded.best)), decoded.best]
    return cast(list[float], chosen.round(3).tolist())


def method_named(name: str) -> Method:
    if name not in VERSIONS:
        raise SignlociError(f"no tagger is called {name!r}.", f"Choose {' or '.join(VERSIONS)}.")
    if name == "neural":
        require_extra("neural", "torch", "safetensors")
    return cast(Method, import_module(f"signloci.tagging.{name}"))


def _assemble(manifest: Manifest, about: Description, parts: dict[str, bytes]) -> Tagger:
    return Tagger(manifest, about, method_named(manifest.method).load(parts, about.tag_set))


def load(path: str | PathLike[str]) -> Tagger:
    """Read a model that `signloci train tagger` wrote."""
    with _opened(Path(path)) as contents:
        tagger = _assemble(*contents)
    tagger.path = Path(path)
    return tagger


def glosses_seen(path: Path) -> list[str]:
    """Those of a model's training data. This needs no PyTorch, whatever the method."""
    with _opened(path) as (_, about, _):
        return about.glosses


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Manifest, Description, dict[str, bytes]]]:
    manifest, parts = modelfile.load(path, "tagger", VERSIONS)
    try:
        about = msgspec.json.decode(parts["tagger.json"], type=Description)
        tags, upos = about.tag_set.tags, about.tag_set.upos
        if not 0 < len(tags) == len(upos) <= limits.TAGS or not {*upos} <= {*UPOS, ""}:
            raise ValueError("its tag set makes no sense")
        yield manifest, about, parts
    except (KeyError, ValueError, msgspec.DecodeError) as error:
        raise modelfile.damaged(path, error) from None
