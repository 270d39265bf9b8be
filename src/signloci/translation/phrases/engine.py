"""A trained phrase-based translator, and its parts in a model file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import msgspec
from msgspec import Struct
from threadpoolctl import threadpool_limits

from signloci.support.progress import Report, silent
from signloci.translation.base import Direction, Sentence, Tokens
from signloci.translation.phrases import plain_spanish
from signloci.translation.phrases.corpus import Aligned, Source
from signloci.translation.phrases.features import STARTING_WEIGHTS, vector
from signloci.translation.phrases.forecast import Forecast
from signloci.translation.phrases.knowledge import Dictionary, Knowledge, Outside
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.lattice import Lattice
from signloci.translation.phrases.search import LONGEST_SOURCE, search
from signloci.translation.phrases.units import FromGlosses, FromText, source_of
from signloci.translation.spelling import Spelling

_DRAWS = 6
_BATCH_SENTENCES, _BATCH_UNITS = 250, 1_500
USERS_MODEL = "monolingual.lm"
_STORED = "phrases.json"


class Stored(Struct, kw_only=True):
    """All else is counted from the aligned pairs when the model is loaded."""

    direction: Direction
    language: str
    spelling: Spelling
    # The units of each training gloss, so that they fit `pairs` even if a convention changes.
    units: dict[str, Tokens] = {}
    pairs: list[Aligned] = []
    forecasts: list[Forecast] = []
    weights: dict[str, float] = msgspec.field(default_factory=STARTING_WEIGHTS.copy)

    def reader(self) -> FromGlosses | FromText:
        if self.direction is Direction.TEXT2GLOSS:
            return FromText(self.spelling, self.language)
        words = Counter(word for pair in self.pairs for word in pair.target)
        usual = {word.lower(): word for word, _ in reversed(words.most_common())}
        return FromGlosses(self.spelling, self.language, self.units, usual)


class PhraseEngine:
    def __init__(self, stored: Stored, outside: Mapping[str, bytes]) -> None:
        """`outside` has the parts that do not come from the training pairs."""
        self.stored, self._outside_parts = stored, outside
        self.units = stored.reader()
        names = plain_spanish.MODEL, USERS_MODEL
        self._outside = Outside(
            stored.language,
            msgspec.json.decode(outside.get(plain_spanish.PHRASES, b"{}"), type=Dictionary),
            *(LanguageModel.unpack(outside[name]) if name in outside else None for name in names),
        )

    def knowledge_of(self, pairs: Sequence[Aligned]) -> Knowledge:
        return Knowledge(pairs, self.units.copy, self._outside)

    @cached_property
    def _knowledge(self) -> Knowledge:
        return self.knowledge_of(self.stored.pairs)

    def decode(self, sources: Sequence[Sentence], report: Report = silent) -> list[Tokens]:
        wholes = [_pieces(source_of(source.tokens, self.units)) for source in sources]
        pieces = list(dict.fromkeys(piece for whole in wholes for piece in whole))
        targets: list[Tokens] = []
        with threadpool_limits(1):  # as in training
            for batch in batches_of(pieces):
                targets += self.translate_batch(pieces[batch])
                report("Translating", len(targets), len(pieces))
        target_of = dict(zip(pieces, targets, strict=True))
        return [tuple(word for piece in whole for word in target_of[piece]) for whole in wholes]

    def translate_batch(self, sources: list[Source]) -> list[Tokens]:
        options = Lattice(self._knowledge, sources)
        if self.stored.forecasts:
            options.add_forecast(self.stored.forecasts)
        found = search(options, vector(self.stored.weights), _DRAWS)
        # A sentence's candidates come best first. The best one with words is taken.
        candidates = zip(found.sentences.tolist(), found.targets, strict=True)
        best = {number: target for number, target in reversed(list(candidates)) if target}
        return [
            self._knowledge.remembered(units, options.nearest[number], options.cosines[number])
            or best.get(number)
            or tuple(word for unit in units for word in self.units.copy(unit))
            for number, (units, _) in enumerate(sources)
        ]

    def parts(self) -> dict[str, bytes]:
        return {_STORED: msgspec.json.encode(self.stored), **self._outside_parts}


def load(parts: Mapping[str, bytes]) -> PhraseEngine:
    stored = msgspec.json.decode(parts[_STORED], type=Stored)
    if not stored.pairs or not all(pair.source and pair.target for pair in stored.pairs):
        raise ValueError("training pairs are missing")
    engine = PhraseEngine(stored, {name: part for name, part in parts.items() if name != _STORED})
    engine.translate_batch([Source(stored.pairs[0].source[:1], ())])  # parts that misfit fail here
    return engine


def batches_of(sources: Sequence[Source]) -> Iterator[slice]:
    """Runs of sentences that are searched together, in a bounded amount of memory."""
    start = units = 0
    for end, source in enumerate(sources, 1):
        units += len(source.units)
        if units >= _BATCH_UNITS or end - start == _BATCH_SENTENCES or end == len(sources):
            yield slice(start, end)
            start, units = end, 0


def _pieces(source: Source) -> list[Source]:
    """A line that is too long for the search is translated in equal pieces."""
    size = len(source.units)
    if size <= LONGEST_SOURCE:
        return [source]
    count = -(-size // LONGEST_SOURCE)
    cuts = pairwise(n * size // count for n in range(count + 1))
    return [Source(source.units[start:end], ()) for start, end in cuts]
