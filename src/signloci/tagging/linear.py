"""The default tagger: a log-linear model that learns how a corpus departs from the prior.

A tag's score is the log of its prior probability (see `evidence`), times one learned number, plus
weights for the prior's other shares and for the sign's `features`. With every weight at zero it
gives the prior itself, so that it needs few tagged signs, and has a good guess for a new gloss.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from signloci.document import UPOS, Document, Reading
from signloci.support.progress import Report
from signloci.tagging import evidence, features
from signloci.tagging.base import Decoded, Example, Settings, TagSet
from signloci.tagging.features import Feature
from signloci.tagging.lexicon import Shares, normal

Scores = NDArray[np.float64]


class Weights(NamedTuple):
    """Views of one flat array, for K tags."""

    trust: Scores  # (1,): in the prior
    by_class: Scores  # (UPOS, K)
    by_feature: Scores  # (features, K)

    @classmethod
    def of(cls, flat: Scores, tags: int) -> "Weights":
        rows = flat[1:].reshape(-1, tags)
        return cls(flat[:1], rows[: len(UPOS)], rows[len(UPOS) :])

    def of_prior(self, shares: Shares, log_prior: Scores) -> Scores:
        return self.trust * log_prior + np.sqrt(shares) @ self.by_class


def log_prior(shares: Shares, tag_set: TagSet) -> Scores:
    """(signs, K). The prior has no opinion on a tag whose UPOS is unknown."""
    spread = [[float(upos == each) if upos else 0.05 for upos in tag_set.upos] for each in UPOS]
    scores: Scores = np.log(shares @ np.array(spread) + 1e-4)
    return scores


def softmax(scores: Scores) -> Shares:
    return normal(np.exp(scores - scores.max(axis=1, keepdims=True)))


class Linear:
    def __init__(self, tag_set: TagSet, names: list[Feature], flat: Scores) -> None:
        self._tag_set, self._names, self._flat = tag_set, names, flat
        tags = len(tag_set.tags)
        # A last row of zeros stands for every feature that training never saw.
        self._weights = Weights.of(np.concatenate([flat, np.zeros(tags)]), tags)
        self._rows = {name: row for row, name in enumerate(names)}
        self._of_gloss = lru_cache(maxsize=2**16)(self._score_gloss)

    def decode(self, document: Document) -> Decoded:
        known = evidence.gather(document, self._tag_set.language)
        weights = self._weights
        scores = weights.of_prior(known.shares, log_prior(known.shares, self._tag_set))
        scores += np.array(
            [self._of_gloss(s.gloss, s.reading, known.language) for s in known.signs]
        )
        for names in features.of_context(known):
            scores += weights.by_feature.take(self._find(names), axis=0)
        shares = softmax(scores)
        return Decoded(shares.argmax(axis=1), shares)

    def _find(self, names: Iterable[Feature]) -> list[int]:
        return list(map(self._rows.get, names, repeat(-1)))

    def _score_gloss(self, gloss: str, reading: Reading, language: str) -> Scores:
        rows = self._find(features.of_gloss(gloss, reading, language))
        total: Scores = np.add.reduce(self._weights.by_feature.take(rows, axis=0))
        return total

    def parts(self) -> dict[str, bytes]:
        weights = self._flat.astype("<f2").tobytes()
        return {"features.json": msgspec.json.encode(self._names), "weights.float16": weights}


def train(
    examples: Sequence[Example],
    dev: Sequence[Example],
    tag_set: TagSet,
    settings: Settings,
    report: Report,
) -> Linear:
    from signloci.tagging.fitting import fit  # which brings in scipy

    names, flat = fit(examples, tag_set, report)
    # Rounded as in the file, so that a model gives the same tags before and after it is saved.
    return Linear(tag_set, names, flat.astype("<f2").astype(np.float64))


def load(parts: Mapping[str, bytes], tag_set: TagSet) -> Linear:
    names = msgspec.json.decode(parts["features.json"], type=list[Feature])
    flat = np.frombuffer(parts["weights.float16"], "<f2").astype(np.float64)
    tags = len(tag_set.tags)
    if len(flat) != 1 + (len(UPOS) + len(names)) * tags or not np.isfinite(flat).all():
        raise ValueError("its weights do not fit its features")
    return Linear(tag_set, names, flat)
