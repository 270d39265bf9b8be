"""A trained phrase-based translator, and its parts in a model file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise

import msgspec
from msgspec import Struct
from threadpoolctl import threadpool_limits

from signloci.support.progress import Report, silent
from signloci.translation.base import Direction, Sentence, Tokens
from signloci.translation.phrases import plain_spanish, retold
from signloci.translation.phrases.confidence import Network
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.lattice import lattices
from signloci.translation.phrases.models import Dictionary, Models, Resources
from signloci.translation.phrases.phrase_table import AlignedPair
from signloci.translation.phrases.search import LONGEST_SOURCE, search
from signloci.translation.phrases.units import FromGlosses, FromText, Source, source_of
from signloci.translation.spelling import Spelling

STORED, USERS_MODEL = "phrases.json", "monolingual.lm"
_LANGUAGE_MODELS = {
    "shipped_language_model": plain_spanish.MODEL,
    "users_language_model": USERS_MODEL,
}


class Stored(Struct, kw_only=True):
    """All else is counted from the aligned pairs when the model is loaded."""

    direction: Direction
    language: str
    spelling: Spelling
    # The units of each training gloss, so that they fit `pairs` even if a convention changes.
    units: dict[str, Tokens] = {}
    pairs: list[AlignedPair] = []
    networks: list[Network] = []
    reorder: bool = False  # whether phrases may change their order
    weights: dict[str, float] = {}

    def reader(self) -> FromGlosses | FromText:
        if self.direction is Direction.TEXT2GLOSS:
            return FromText(self.spelling, self.language)
        counts = Counter(chain.from_iterable(pair.target for pair in self.pairs))
        usual = {word.lower(): word for word, _ in reversed(counts.most_common())}
        return FromGlosses(self.spelling, self.language, self.units, usual)


class PhraseEngine:
    def __init__(self, stored: Stored, outside: Mapping[str, bytes]) -> None:
        """`outside` has the parts of the model file that do not come from the training pairs."""
        self.stored, self._outside = stored, outside
        self._reader = stored.reader()
        dictionary = msgspec.json.decode(outside.get(plain_spanish.PHRASES, b"{}"), type=Dictionary)
        language_models = {
            feature: LanguageModel.unpack(outside[part])
            for feature, part in _LANGUAGE_MODELS.items()
            if part in outside
        }
        self.resources = Resources(stored.language, self._reader.copy, dictionary, language_models)

    @cached_property
    def _models(self) -> Models:
        return Models(self.stored.pairs, self.resources)

    def decode(self, sources: Sequence[Sentence], report: Report = silent) -> list[Tokens]:
        lines = [_pieces(source_of(source.tokens, self._reader)) for source in sources]
        pieces = list(dict.fromkeys(chain.from_iterable(lines)))
        target_of = dict(zip(pieces, self.translate(pieces, report), strict=True))
        return [tuple(word for piece in line for word in target_of[piece]) for line in lines]

    def translate(self, sources: Sequence[Source], report: Report = silent) -> list[Tokens]:
        targets: list[Tokens] = []
        with threadpool_limits(1):  # as in training
            for lattice in lattices(self._models, sources):
                if self.stored.networks:
                    lattice.add_confidence(self.stored.networks)
                best = search(lattice, lattice.vector(self.stored.weights), self.stored.reorder)
                remembered = retold.translations(self._models, lattice.sources, lattice.near)
                targets += [remembered.get(n, t) for n, t in enumerate(lattice.texts(best.paths))]
                report("Translating", len(targets), len(sources))
        return targets

    def parts(self) -> dict[str, bytes]:
        return {STORED: msgspec.json.encode(self.stored), **self._outside}


def read(parts: Mapping[str, bytes]) -> PhraseEngine:
    stored = msgspec.json.decode(parts[STORED], type=Stored)
    if not stored.pairs or not all(pair.source and pair.target for pair in stored.pairs):
        raise ValueError("training pairs are missing")
    return PhraseEngine(stored, {name: part for name, part in parts.items() if name != STORED})


def load(parts: Mapping[str, bytes]) -> PhraseEngine:
    engine = read(parts)
    engine.translate([Source(engine.stored.pairs[0].source[:1], ())])  # a damaged part fails here
    return engine


def _pieces(source: Source) -> list[Source]:
    """A line that is too long for the search is translated in equal pieces."""
    size = len(source.units)
    if size <= LONGEST_SOURCE:
        return [source]
    count = -(-size // LONGEST_SOURCE)
    cuts = pairwise(n * size // count for n in range(count + 1))
    return [Source(source.units[start:end], ()) for start, end in cuts]
