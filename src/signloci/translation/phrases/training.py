"""Training: align the pairs, then tune the weights on parts of them that are held out."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from signloci import conventions
from signloci.errors import SignlociError
from signloci.translation.base import Direction, Pair, Report, Settings, TrainingData, silent
from signloci.translation.phrases import choice, lattice, ngrams, plain_spanish
from signloci.translation.phrases.alignment import align
from signloci.translation.phrases.corpus import Aligned
from signloci.translation.phrases.engine import BATCH, USERS_MODEL, PhraseEngine, Stored, vector
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.lattice import Lattice
from signloci.translation.phrases.ngrams import Floats, Ints
from signloci.translation.phrases.overlap import Bags
from signloci.translation.phrases.search import LONGEST_SOURCE, search
from signloci.translation.phrases.tuning import tune
from signloci.translation.phrases.units import FromGlosses
from signloci.translation.spelling import Spelling

_LONGEST_PAIR = 150  # words on either side; aligning takes the product of the two
_FEWEST_TO_TUNE = 100  # pairs
_BLOCKS = 8
_HELD_OUT = 1_000  # pairs, in a corpus so large that one such part is enough
_ROUNDS = 3


class _Batch(NamedTuple):
    """Held-out sentences, with options that come from the rest of the corpus alone."""

    options: Lattice
    references: Bags
    first: int  # the number of its first sentence


def train(data: TrainingData, settings: Settings, report: Report = silent) -> PhraseEngine:
    to_text = settings.direction is Direction.GLOSS2TEXT
    sides = (pair.source.tokens if to_text else pair.target for pair in data.train)
    glosses = [gloss for side in sides for gloss in side]
    spelling = Spelling.learn(glosses, conventions.load(settings.convention).name)
    stored = Stored(direction=settings.direction, language=settings.language, spelling=spelling)
    if isinstance(reader := stored.reader(), FromGlosses):
        stored.units = {gloss: reader.split(gloss) for gloss in dict.fromkeys(glosses)}
    report("Aligning", 0, 1)
    stored.pairs = _aligned(data.train, stored)
    report("Aligning", 1, 1)

    outside = plain_spanish.parts() if to_text and settings.language == "es" else {}
    if data.monolingual:
        outside[USERS_MODEL] = LanguageModel.count(data.monolingual).pack()
    engine = PhraseEngine(stored, outside)
    if len(stored.pairs) >= _FEWEST_TO_TUNE and (batches := list(_held_out(engine, report))):
        _tune(stored, batches, report)
    return engine


def _aligned(pairs: Sequence[Pair], stored: Stored) -> list[Aligned]:
    reader = stored.reader()
    reduced = [(reader.source(pair.source.tokens), pair.target) for pair in pairs]
    kept = [sides for sides in reduced if max(map(len, sides)) <= _LONGEST_PAIR]
    if not kept:
        raise SignlociError(
            f"every training pair is longer than the limit of {_LONGEST_PAIR} words.",
            "Give one sentence a line, or an utterance.",
        )
    stem = cache(reader.stem)
    links = align(
        [tuple(map(str.lower, source)) for source, _ in kept],
        [tuple(map(stem, target)) for _, target in kept],
    )
    return [Aligned(*sides, found) for sides, found in zip(kept, links, strict=True)]


def _folds(count: int) -> list[list[int]]:
    """Whole stretches are held out, since neighbouring lines share more than new text will."""
    blocks = np.array_split(np.arange(count), _BLOCKS)
    if count < 4 * _HELD_OUT:
        return [block.tolist() for block in blocks]
    return [[number for block in blocks for number in block[: _HELD_OUT // _BLOCKS].tolist()]]


def _held_out(engine: PhraseEngine, report: Report) -> Iterator[_Batch]:
    pairs, first = engine.stored.pairs, 0
    folds = _folds(len(pairs))
    for done, fold in enumerate(folds):
        report("Holding out", done, len(folds))
        out = set(fold)
        knowledge = engine.knowledge_of([pair for n, pair in enumerate(pairs) if n not in out])
        tests = [pairs[n] for n in fold if len(pairs[n].source) <= LONGEST_SOURCE]
        tests.sort(key=lambda pair: len(pair.source))
        for start in range(0, len(tests), BATCH):
            batch = tests[start : start + BATCH]
            references = Bags([pair.target for pair in batch], np.arange(len(batch)))
            yield _Batch(Lattice(knowledge, [pair.source for pair in batch]), references, first)
            first += len(batch)
    report("Holding out", len(folds), len(folds))


def _tune(stored: Stored, batches: list[_Batch], report: Report) -> None:
    """Search and reweigh in turn, keeping all candidates so far. The last round tunes the choice."""
    weights = prior = vector(stored.search_weights, lattice.FEATURES)
    pool: list[tuple[Ints, Floats, Floats]] = []
    for done in range(_ROUNDS):
        report("Tuning", done, _ROUNDS + 1)
        for batch in batches:
            found = search(batch.options, weights)
            counts = _overlap(Bags(found.targets, found.sentences), batch)
            pool.append((batch.first + found.sentences, found.features, counts))
        sentences, features, counts = map(np.concatenate, zip(*pool, strict=True))
        rows = _distinct(sentences, features)
        weights = tune(sentences[rows], features[rows], counts[rows], weights, prior)
    stored.search_weights = _named(weights, lattice.FEATURES)

    pool = []
    for batch in batches:
        found = search(batch.options, weights)
        features, bags = choice.describe(batch.options, found, weights)
        pool.append((batch.first + found.sentences, features, _overlap(bags, batch)))
    sentences, features, counts = map(np.concatenate, zip(*pool, strict=True))
    prior = vector(stored.choice_weights, choice.FEATURES)
    stored.choice_weights = _named(tune(sentences, features, counts, prior, prior), choice.FEATURES)
    report("Tuning", _ROUNDS + 1, _ROUNDS + 1)


def _overlap(candidates: Bags, batch: _Batch) -> Floats:
    return candidates.against(batch.references, np.ones(len(batch.references.sizes), np.float32))


def _distinct(sentences: Ints, features: Floats) -> Ints:
    """A candidate that several rounds found counts once."""
    keys = np.zeros(len(sentences), np.uint32)
    for column in features.T:
        keys = ngrams.mix(keys, column.view(np.uint32))
    return np.unique(sentences.astype(np.int64) << 32 | keys, return_index=True)[1]


def _named(weights: Floats, names: Sequence[str]) -> dict[str, float]:
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}
