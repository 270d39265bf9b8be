"""Training: align the pairs, then tune the weights on parts of them that are held out."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from signloci import conventions
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent
from signloci.translation.base import Direction, Pair, Settings, TrainingData
from signloci.translation.phrases import forecast, ngrams, plain_spanish
from signloci.translation.phrases.alignment import align
from signloci.translation.phrases.corpus import Aligned
from signloci.translation.phrases.engine import USERS_MODEL, PhraseEngine, Stored, batches_of
from signloci.translation.phrases.features import FEATURES, vector
from signloci.translation.phrases.forecast import Forecast
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.lattice import Lattice
from signloci.translation.phrases.ngrams import Floats, Ints
from signloci.translation.phrases.overlap import Bags
from signloci.translation.phrases.search import LONGEST_SOURCE, search
from signloci.translation.phrases.tuning import tune
from signloci.translation.phrases.units import FromGlosses, source_of
from signloci.translation.spelling import Spelling

_LONGEST_PAIR = 150  # words on either side; aligning takes the product of the two
_FEWEST_TO_TUNE = 100  # pairs
_BLOCKS = 8
_HELD_OUT = 1_000  # pairs, in a corpus so large that one such part is enough
_ROUNDS = 4
_DRAWS = 50  # candidates for a sentence in a round
_NETWORKS = 4
_UNTUNED = {"recalled": 0.0, "recalled_like": 4.0, "recalled_unlike": -30.0}
"""With very few pairs the alignment is a guess, and a pair that matches whole is worth most."""
_UNTUNED_TEXT = {"words": 3.0, "copied_as_rare": 0.0, "shipped_language_model": 0.7}
"""Text has more words than its glosses, and they are inflected."""


class _Batch(NamedTuple):
    """Held-out sentences, with options that come from the rest of the corpus alone."""

    options: Lattice
    references: Bags
    first: int  # the number of its first sentence


def train(data: TrainingData, settings: Settings, report: Report = silent) -> PhraseEngine:
    # Threads add up a matrix product in another order, and tuning magnifies the last digit.
    with threadpool_limits(1):
        return _train(data, settings, report)


def _train(data: TrainingData, settings: Settings, report: Report) -> PhraseEngine:
    to_text = settings.direction is Direction.GLOSS2TEXT
    sides = (pair.source.tokens if to_text else pair.target for pair in data.train)
    glosses = [gloss for side in sides for gloss in side]
    spelling = Spelling.learn(glosses, conventions.load(settings.convention))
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
        stored.forecasts = _forecasts(batches, settings.seed)
        _tune(stored, batches, report)
    else:
        stored.weights |= _UNTUNED | (_UNTUNED_TEXT if to_text else {})
    return engine


def _aligned(pairs: Sequence[Pair], stored: Stored) -> list[Aligned]:
    reader = stored.reader()
    reduced = [(source_of(pair.source.tokens, reader), pair.target) for pair in pairs]
    kept = [(a, b) for a, b in reduced if max(len(a.units), len(b)) <= _LONGEST_PAIR]
    if not kept:
        raise SignlociError(
            f"every training pair is longer than the limit of {_LONGEST_PAIR} words.",
            "Give one sentence a line, or an utterance.",
        )
    stem = cache(reader.stem)
    links = align(
        [tuple(map(str.lower, source.units)) for source, _ in kept],
        [tuple(map(stem, target)) for _, target in kept],
    )
    return [
        Aligned(source.units, target, found, source.written)
        for (source, target), found in zip(kept, links, strict=True)
    ]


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
        for part in batches_of([pair.whole_source for pair in tests]):
            batch = tests[part]
            references = Bags([pair.target for pair in batch], np.arange(len(batch)))
            yield _Batch(
                Lattice(knowledge, [pair.whole_source for pair in batch]), references, first
            )
            first += len(batch)
    report("Holding out", len(folds), len(folds))


def _forecasts(batches: list[_Batch], seed: int) -> list[Forecast]:
    """Each batch gets the forecast of a network that has not seen it, as new text will."""
    lessons = [batch.options.lessons(batch.references) for batch in batches]
    networks = []
    for turn in range(_NETWORKS):
        others = [each for n, each in enumerate(lessons) if n % _NETWORKS != turn] or lessons
        clues, matches, sizes = map(np.concatenate, zip(*others, strict=True))
        networks.append(forecast.fit(clues, matches, sizes, seed + turn))
        for batch in batches[turn::_NETWORKS]:
            batch.options.add_forecast(networks[-1:])
    return networks


def _tune(stored: Stored, batches: list[_Batch], report: Report) -> None:
    """Search and reweigh in turn, keeping all candidates so far."""
    weights = prior = vector(stored.weights)
    pool: list[tuple[Ints, Floats, Floats]] = []
    for done in range(_ROUNDS):
        report("Tuning", done, _ROUNDS)
        for batch in batches:
            found = search(batch.options, weights, _DRAWS)
            counts = Bags(found.targets, found.sentences).against(batch.references)
            pool.append((batch.first + found.sentences, found.features, counts))
        sentences, features, counts = map(np.concatenate, zip(*pool, strict=True))
        rows = _distinct(sentences, features)
        weights = tune(sentences[rows], features[rows], counts[rows], weights, prior)
    stored.weights = dict(zip(FEATURES, weights.astype(float).round(3).tolist(), strict=True))
    report("Tuning", _ROUNDS, _ROUNDS)


def _distinct(sentences: Ints, features: Floats) -> Ints:
    """A candidate that several rounds found counts once."""
    keys = ngrams.mixed(list(features.view(np.uint32).T))
    return np.unique(ngrams.paired(sentences, keys), return_index=True)[1]
