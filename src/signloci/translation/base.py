"""What every method of translation is given, and what it must provide.

A method is a module with `train` and `load` (see `Method`). It works on tokens alone: the
`Translator` around it reads lines, restores capitals and spacing, and stores the model.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from signloci.support.progress import Report, silent

Tokens = tuple[str, ...]


class Direction(StrEnum):
    TEXT2GLOSS = "text2gloss"
    GLOSS2TEXT = "gloss2text"


class Sentence(Struct, frozen=True, gc=False):
    tokens: Tokens
    tags: Tokens = ()  # a part of speech for each token, or none at all


class Example(Struct, frozen=True, gc=False):
    """Glosses and their translation as a corpus has them, before any choice of direction."""

    glosses: Sentence
    text: Sentence


class Pair(Struct, frozen=True, gc=False):
    """An example as a method sees it. Neither side is empty.

    Source glosses are in lower case. Words that only open a sentence have lost their capital.
    """

    source: Sentence
    target: Tokens


class Settings(Struct, frozen=True, kw_only=True):
    """How to train. A method ignores what it has no use for, and None leaves the choice to it."""

    direction: Direction
    convention: str = "plain"  # a name, or the path of a TOML file
    language: str = ""  # of the text
    seed: int = 1
    features: str = "none"  # how tags join the source embeddings: none, concat, sum or mlp
    epochs: int | None = None
    minutes: float | None = None
    size: int | None = None  # of the LSTM's embeddings and states
    base: str = ""  # the name or folder of a Hugging Face model
    checkpoint: Path | None = None  # where training keeps its state, and resumes from


class TrainingData(Struct, frozen=True, kw_only=True):
    train: Sequence[Pair]
    dev: Sequence[Pair] = ()  # may be empty
    silver: Sequence[Pair] = ()  # synthetic pairs to pretrain on
    monolingual: Sequence[Tokens] = ()  # further sentences in the target language


class Engine(Protocol):
    """A trained method."""

    def decode(self, sources: Sequence[Sentence], report: Report = silent) -> list[Tokens]:
        """Target tokens for each source. No source is empty, but one may lack tags."""

    def parts(self) -> dict[str, bytes]:
        """What `load` needs, as the named parts of a model file."""


class Method(Protocol):
    """A module that trains and loads one kind of Engine."""

    def train(self, data: TrainingData, settings: Settings, report: Report = silent) -> Engine: ...

    def load(self, parts: Mapping[str, bytes]) -> Engine:
        """Raises KeyError or ValueError if the parts make no sense."""
