"""The default tagger: a logistic regression that learns how a corpus departs from the prior.

A tag's score is a multiple of the log of its prior probability (see `evidence`), plus weights for
the prior's other tags and for the sign's `features`. With every weight at zero it picks the prior's
tag, so it needs few tagged signs, and has a good guess for a new gloss.

Shapes use K for the number of tags.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat

import msgspec
import numpy as np

from signloci.document import UPOS, Document, Reading
from signloci.support.progress import Report
from signloci.tagging import evidence, features, stored_features
from signloci.tagging.base import UNTAGGED, Decoded, Example, Settings, TagSet
from signloci.tagging.features import Feature
from signloci.tagging.lexicon import Probabilities
from signloci.tagging.regression import Array, fit, softmax

# Chosen as `features.DEVIATIONS` were. Weights from 0.4 to 1 do about as well.
_PRIOR_WEIGHT, _PRIOR_DEVIATION = 0.7, 0.6
_UNSEEN = -1  # the row of a feature that training never saw


class Linear:
    def __init__(self, tag_set: TagSet, names: list[Feature], weights: Array) -> None:
        """`weights` has the prior's weight, and then K for each UPOS and for each feature."""
        self._tag_set, self._names, self._weights = tag_set, names, weights
        table = weights[1:].astype(np.float64).reshape(-1, len(tag_set.tags))
        self._prior_weight = float(weights[0])
        self._by_upos = table[: len(UPOS)]
        self._by_feature = np.vstack([table[len(UPOS) :], np.zeros(len(tag_set.tags))])
        self._rows = {name: row for row, name in enumerate(names)}
        self._has_stored_features = stored_features.are_among(names)
        self._gloss_scores = lru_cache(maxsize=2**16)(self._score_gloss)

    def decode(self, document: Document) -> Decoded:
        known = evidence.gather(document, self._tag_set.language)
        scores = self._prior_weight * _log_prior(known.probabilities, self._tag_set)
        scores += np.sqrt(known.probabilities) @ self._by_upos
        scores += [self._gloss_scores(s.gloss, s.reading, known.language) for s in known.signs]
        columns = [*features.of_context(known)]
        if self._has_stored_features:
            columns += stored_features.of_context(known)
        for column in columns:
            scores += self._weights_of(column)
        return Decoded(scores.argmax(axis=1), softmax(scores))

    def _score_gloss(self, gloss: str, reading: Reading, language: str) -> Array:
        names = features.of_gloss(gloss, reading)
        if self._has_stored_features:
            names += stored_features.of_gloss(reading, language)
        total: Array = np.add.reduce(self._weights_of(names))
        return total

    def _weights_of(self, names: Iterable[Feature]) -> Array:
        rows = list(map(self._rows.get, names, repeat(_UNSEEN)))
        return self._by_feature.take(rows, axis=0)

    def parts(self) -> dict[str, bytes]:
        names = msgspec.json.encode(self._names)
        return {"features.json": names, "weights.float16": self._weights.tobytes()}


def _log_prior(probabilities: Probabilities, tag_set: TagSet) -> Array:
    """(signs, K). A tag whose UPOS is unknown gets the same small probability for every sign."""
    scores: Array = np.log(probabilities @ _upos_to_tags(tag_set) + 1e-4)
    return scores


@lru_cache(maxsize=8)
def _upos_to_tags(tag_set: TagSet) -> Array:
    """(UPOS, K)."""
    return np.array([[float(to == upos) if to else 0.05 for to in tag_set.upos] for upos in UPOS])


def train(
    examples: Sequence[Example],
    dev: Sequence[Example],
    tag_set: TagSet,
    settings: Settings,
    report: Report,
) -> Linear:
    columns: dict[Feature, int] = {}
    rows, priors, gold = [], [], []
    for document, tags in examples:
        known = evidence.gather(document, tag_set.language)
        contexts = zip(*features.of_context(known), strict=True)
        for sign, context, prior, tag in zip(
            known.signs, contexts, known.probabilities, tags, strict=True
        ):
            if tag != UNTAGGED:
                names = (*features.of_gloss(sign.gloss, sign.reading), *context)
                rows.append([columns.setdefault(name, len(columns)) for name in names])
                priors.append(prior)
                gold.append(tag)
    deviations = [_PRIOR_DEVIATION] * len(UPOS) + [features.DEVIATIONS[name[0]] for name in columns]
    offsets = _PRIOR_WEIGHT * _log_prior(np.array(priors), tag_set)
    table = fit(np.sqrt(priors), rows, offsets, gold, np.array(deviations), report)
    # Rounded as in the file, so that a model gives the same tags before and after it is saved.
    return Linear(tag_set, list(columns), np.append(_PRIOR_WEIGHT, table).astype("<f2"))


def load(parts: Mapping[str, bytes], tag_set: TagSet) -> Linear:
    names = msgspec.json.decode(parts["features.json"], type=list[Feature])
    weights = np.frombuffer(parts["weights.float16"], "<f2")
    expected = 1 + (len(UPOS) + len(names)) * len(tag_set.tags)
    if len(weights) != expected or not np.isfinite(weights).all():
        raise ValueError("its weights do not fit its features")
    return Linear(tag_set, names, weights)
