"""Training: align the pairs, then tune the weights on parts of them that are held out."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from signloci import conventions
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent
from signloci.translation.base import Direction, Pair, Settings, TrainingData
from signloci.translation.phrases import confidence, plain_spanish, tuning
from signloci.translation.phrases.alignment import align
from signloci.translation.phrases.arrays import Floats
from signloci.translation.phrases.engine import USERS_MODEL, PhraseEngine, Stored
from signloci.translation.phrases.features import STARTING_WEIGHTS
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.lattice import Lattice, lattices
from signloci.translation.phrases.models import Models
from signloci.translation.phrases.ngrams import hashed
from signloci.translation.phrases.overlap import Bags
from signloci.translation.phrases.phrase_table import AlignedPair
from signloci.translation.phrases.search import LONGEST_SOURCE, search
from signloci.translation.phrases.units import FromGlosses, Source, source_of
from signloci.translation.spelling import Spelling

_LONGEST_PAIR = 150  # words on either side; aligning takes the product of the two

# Set by hand, with the dev splits of iSignos and PHOENIX as the guide.
_FEWEST_TO_TUNE = 100  # pairs
_BLOCKS = 8
_HELD_OUT = 1_000  # pairs, in a corpus so large that one such part is enough
_DAMPING = (0.02, 0.02, 0.02, 0.04, 0.08)  # of each round of tuning: the steps grow shorter
_IN_ORDER = 2  # rounds, after which reordering is tried
_DRAWS = 30  # candidates for a sentence in a round
_NETWORKS = 4
_UNTUNED = {"recalled": 0.0, "recalled_like": 4.0, "recalled_unlike": -30.0}
"""With very few pairs the alignment is a guess, and a pair that matches whole is worth most."""
_UNTUNED_TEXT = {"words": 3.0, "copied_as_rare": 0.0, "shipped_language_model": 0.7}
"""Text has more words than its glosses, and they are inflected."""


class _Batch(NamedTuple):
    """Held-out sentences, with options that come from the rest of the corpus alone."""

    lattice: Lattice
    references: Bags


def train(data: TrainingData, settings: Settings, report: Report = silent) -> PhraseEngine:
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
        outside[USERS_MODEL] = LanguageModel.count(hashed(data.monolingual)).pack()
    engine = PhraseEngine(stored, outside)
    tune(engine, settings.seed, report)
    return engine


def tune(engine: PhraseEngine, seed: int, report: Report = silent) -> None:
    """Set the engine's networks and weights, and whether it reorders."""
    stored = engine.stored
    # Threads add up a matrix product in another order, and tuning magnifies the last digit.
    with threadpool_limits(1):
        enough = len(stored.pairs) >= _FEWEST_TO_TUNE
        if enough and (batches := list(_held_out(engine, report))):
            stored.networks = _networks(batches, seed)
            _fit(stored, batches, seed, report)
        else:
            stored.reorder = True
            to_text = stored.direction is Direction.GLOSS2TEXT
            stored.weights = STARTING_WEIGHTS | _UNTUNED | (_UNTUNED_TEXT if to_text else {})


def _aligned(pairs: Sequence[Pair], stored: Stored) -> list[AlignedPair]:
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
        AlignedPair(source.units, target, tuple(found), source.written)
        for (source, target), found in zip(kept, links, strict=True)
    ]


def _folds(count: int) -> list[list[int]]:
    """Whole stretches are held out, since neighbouring lines share more than new text will."""
    blocks = np.array_split(np.arange(count), _BLOCKS)
    if count < 4 * _HELD_OUT:
        return [block.tolist() for block in blocks]
    return [[number for block in blocks for number in block[: _HELD_OUT // _BLOCKS].tolist()]]


def _held_out(engine: PhraseEngine, report: Report) -> Iterator[_Batch]:
    pairs = engine.stored.pairs
    folds = _folds(len(pairs))
    for done, fold in enumerate(folds):
        report("Holding out", done, len(folds))
        held = set(fold)
        models = Models([pair for n, pair in enumerate(pairs) if n not in held], engine.resources)
        tests = [pairs[n] for n in fold if len(pairs[n].source) <= LONGEST_SOURCE]
        references = (pair.target for pair in tests)
        for lattice in lattices(models, [Source(pair.source, pair.written) for pair in tests]):
            yield _Batch(lattice, Bags.of(list(islice(references, len(lattice.sizes)))))
    report("Holding out", len(folds), len(folds))


def _networks(batches: list[_Batch], seed: int) -> list[confidence.Network]:
    """Each batch gets the confidence of a network that has not seen it, as new text will."""
    examples = [lattice.confidence_examples(references) for lattice, references in batches]
    networks = []
    for turn in range(_NETWORKS):
        others = [each for n, each in enumerate(examples) if n % _NETWORKS != turn] or examples
        features, matches, sizes = map(np.concatenate, zip(*others, strict=True))
        networks.append(confidence.fit(features, matches, sizes, seed * _NETWORKS + turn))
        for batch in batches[turn::_NETWORKS]:
            batch.lattice.add_confidence(networks[-1:])
    return networks


def _fit(stored: Stored, batches: list[_Batch], seed: int, report: Report) -> None:
    """Draw candidates and reweigh, in turn."""
    first = batches[0].lattice
    weights = prior = first.vector(STARTING_WEIGHTS)
    for done, damping in enumerate(_DAMPING):
        report("Tuning", done, len(_DAMPING))
        if done == _IN_ORDER:
            stored.reorder = _quality(batches, weights, True) > _quality(batches, weights, False)
        sample = _sample(batches, weights, stored.reorder, _DRAWS, seed * len(_DAMPING) + done)
        weights = weights + tuning.step(sample, weights - prior, damping)
    stored.weights = dict(zip(first.names, weights.astype(float).round(3).tolist(), strict=True))
    report("Tuning", len(_DAMPING), len(_DAMPING))


def _quality(batches: list[_Batch], weights: Floats, reorder: bool) -> float:
    best = _sample(batches, weights, reorder, draws=1, seed=0)
    return float(tuning.quality(best.counts.sum(axis=0), len(best.counts)))


def _sample(
    batches: list[_Batch], weights: Floats, reorder: bool, draws: int, seed: int
) -> tuning.Sample:
    samples, sentences = [], 0
    for lattice, references in batches:
        found = search(lattice, weights, reorder, draws, seed)
        counts = lattice.bags(found.sentences, found.paths).against(references)
        samples.append((sentences + found.sentences, found.features, np.log(found.shares), counts))
        sentences += len(lattice.sizes)
    return tuning.Sample(*map(np.concatenate, zip(*samples, strict=True)))
