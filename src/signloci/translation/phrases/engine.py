"""A trained phrase-based translator, and its parts in a model file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import msgspec
import numpy as np
from msgspec import Struct

from signloci.translation.base import Direction, Report, Sentence, Tokens, silent
from signloci.translation.phrases import choice, lattice, plain_spanish
from signloci.translation.phrases.corpus import Aligned
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.lattice import Dictionary, Knowledge, Lattice
from signloci.translation.phrases.ngrams import Floats
from signloci.translation.phrases.search import LONGEST_SOURCE, search
from signloci.translation.phrases.units import FromGlosses, FromText
from signloci.translation.spelling import Spelling

BATCH = 250
USERS_MODEL = "monolingual.lm"
_STORED = "phrases.json"


class Stored(Struct, kw_only=True):
    """All else is counted from the aligned pairs when the model is loaded."""

    direction: Direction
    language: str
    spelling: Spelling
    # The units of each training gloss, since a user's own convention may not be at hand later.
    units: dict[str, Tokens] = {}
    pairs: list[Aligned] = []
    search_weights: dict[str, float] = msgspec.field(default_factory=lattice.STARTING_WEIGHTS.copy)
    choice_weights: dict[str, float] = msgspec.field(default_factory=choice.STARTING_WEIGHTS.copy)

    def reader(self) -> FromGlosses | FromText:
        if self.direction is Direction.TEXT2GLOSS:
            return FromText(self.spelling, self.language)
        words = Counter(word for pair in self.pairs for word in pair.target)
        usual = {word.lower(): word for word, _ in reversed(words.most_common())}
        return FromGlosses(self.spelling, self.language, self.units, usual)


class PhraseEngine:
    def __init__(self, stored: Stored, outside: Mapping[str, bytes]) -> None:
        """`outside` has the parts that do not come from the training pairs."""
        self.stored, self._outside = stored, outside
        self.units = stored.reader()
        phrases = outside.get(plain_spanish.PHRASES, b"{}")
        self._dictionary = msgspec.json.decode(phrases, type=Dictionary)
        self._models = [
            LanguageModel.unpack(outside[name]) if name in outside else None
            for name in (plain_spanish.MODEL, USERS_MODEL)
        ]

    def knowledge_of(self, pairs: Sequence[Aligned]) -> Knowledge:
        return Knowledge(pairs, self.units.copy, self._dictionary, self._models)

    @cached_property
    def _knowledge(self) -> Knowledge:
        return self.knowledge_of(self.stored.pairs)

    def decode(self, sources: Sequence[Sentence], report: Report = silent) -> list[Tokens]:
        search_weights = vector(self.stored.search_weights, lattice.FEATURES)
        choice_weights = vector(self.stored.choice_weights, choice.FEATURES)
        wholes = [_pieces(self.units.source(source.tokens)) for source in sources]
        pieces = sorted(dict.fromkeys(piece for whole in wholes for piece in whole), key=len)
        targets: list[Tokens] = []
        for start in range(0, len(pieces), BATCH):
            options = Lattice(self._knowledge, pieces[start : start + BATCH])
            found = search(options, search_weights)
            features, _ = choice.describe(options, found, search_weights)
            targets += choice.choose(found, features, choice_weights)
            report("Translating", len(targets), len(pieces))
        target_of = dict(zip(pieces, targets, strict=True))
        return [tuple(word for piece in whole for word in target_of[piece]) for whole in wholes]

    def parts(self) -> dict[str, bytes]:
        return {_STORED: msgspec.json.encode(self.stored), **self._outside}


def load(parts: Mapping[str, bytes]) -> PhraseEngine:
    stored = msgspec.json.decode(parts[_STORED], type=Stored)
    if not stored.pairs or not all(pair.source and pair.target for pair in stored.pairs):
        raise ValueError("training pairs are missing")
    return PhraseEngine(stored, {name: part for name, part in parts.items() if name != _STORED})


def vector(weights: Mapping[str, float], names: Sequence[str]) -> Floats:
    """A feature that is newer than the model has no weight in it."""
    return np.array([weights.get(name, 0.0) for name in names], np.float32)


def _pieces(source: Tokens) -> list[Tokens]:
    """A line that is too long for the search is translated in equal pieces."""
    count = -(-len(source) // LONGEST_SOURCE)
    return [source[n * len(source) // count : (n + 1) * len(source) // count] for n in range(count)]
