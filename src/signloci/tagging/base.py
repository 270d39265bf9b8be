"""What every method of tagging is given, and what it must provide.

A method is a module with `train` and `load`. It knows tags only by their numbers: the `Tagger`
around it names them, maps them to UPOS, calibrates the confidence and stores the model.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from signloci.document import Document
from signloci.support.progress import Report
from signloci.tagging.lexicon import Probabilities

UNTAGGED = -1


class TagSet(Struct, frozen=True):
    """The tags that a model can give."""

    tags: tuple[str, ...]
    upos: tuple[str, ...]  # what each stands for; empty where that is not known
    language: str = ""  # of the word list, for documents that do not say


class Example(NamedTuple):
    """A document to learn from."""

    document: Document
    tags: list[int]  # for each sign: its index in the tag set, or UNTAGGED


class Settings(Struct, frozen=True, kw_only=True):
    """For the neural method. The default has no settings, and draws no random numbers."""

    embeddings: Path | None = None
    epochs: int = 15
    seed: int = 0


class Decoded(NamedTuple):
    """A model's output for the signs of a document."""

    best: NDArray[np.intp]  # (signs,)
    probabilities: Probabilities  # (signs, tags)
    names: list[str] | None = None  # BIES, from a method that learns it


class Model(Protocol):
    def decode(self, document: Document) -> Decoded: ...

    def parts(self) -> dict[str, bytes]: ...


class Method(Protocol):
    def train(
        self,
        examples: Sequence[Example],
        dev: Sequence[Example],
        tag_set: TagSet,
        settings: Settings,
        report: Report,
    ) -> Model: ...

    def load(self, parts: Mapping[str, bytes], tag_set: TagSet) -> Model:
        """Raises KeyError or ValueError if the parts are damaged."""
