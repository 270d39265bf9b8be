"""Training the default tagger: penalised maximum likelihood, by L-BFGS."""

from collections.abc import Sequence
from itertools import accumulate, count

import numpy as np
from scipy import optimize, sparse

from signloci.document import UPOS
from signloci.support.progress import Report
from signloci.tagging import evidence, features
from signloci.tagging.base import UNTAGGED, Example, TagSet
from signloci.tagging.features import Feature
from signloci.tagging.linear import Scores, Weights, log_prior, softmax

_ROUNDS = 60
_TRUST, _TRUST_FREEDOM, _CLASS_FREEDOM = 0.7, 0.05, 0.6


class Problem:
    """The tagged signs as arrays."""

    def __init__(self, examples: Sequence[Example], tag_set: TagSet) -> None:
        columns: dict[Feature, int] = {}
        places: list[int] = []
        lengths, shares = [], []
        for document, tags in examples:
            known = evidence.gather(document, tag_set.language)
            contexts = zip(*features.of_context(known), strict=True)
            for sign, context, tag in zip(known.signs, contexts, tags, strict=True):
                if tag != UNTAGGED:
                    names = (*features.of_gloss(sign.gloss, sign.reading, known.language), *context)
                    places += [columns.setdefault(name, len(columns)) for name in names]
                    lengths.append(len(names))
            shares.append(known.shares[np.array(tags) != UNTAGGED])
        self.names = list(columns)
        self.tags = len(tag_set.tags)
        self._matrix = sparse.csr_array((np.ones(len(places)), places, [0, *accumulate(lengths)]))
        self._shares = np.concatenate(shares)
        self._roots = np.sqrt(self._shares)
        self._log_prior = log_prior(self._shares, tag_set)
        gold = [tag for example in examples for tag in example.tags if tag != UNTAGGED]
        self._gold = np.arange(len(gold)), np.array(gold)

    def loss(self, flat: Scores) -> tuple[float, Scores]:
        """The negative log likelihood, and its gradient."""
        weights = Weights.of(flat, self.tags)
        scores = weights.of_prior(self._shares, self._log_prior) + self._matrix @ weights.by_feature
        excess = softmax(scores)
        loss = -np.log(excess[self._gold] + 1e-300).sum()
        excess[self._gold] -= 1
        parts = np.vdot(excess, self._log_prior), self._roots.T @ excess, self._matrix.T @ excess
        return float(loss), np.concatenate(parts, axis=None)

    def freedom(self) -> Scores:
        """The deviation of each weight's Gaussian prior."""
        rows = [_CLASS_FREEDOM] * len(UPOS)
        rows += [features.FREEDOM[name[0]] for name in self.names]
        return np.concatenate([[_TRUST_FREEDOM], np.repeat(rows, self.tags)])

    def curvature(self) -> Scores:
        """A rough second derivative of the loss for each weight. Common features have the most."""
        rows = np.concatenate([self._shares.sum(axis=0), self._matrix.sum(axis=0)])
        return np.concatenate([[len(self._shares)], 0.03 * np.repeat(rows, self.tags)])


def fit(
    examples: Sequence[Example], tag_set: TagSet, report: Report
) -> tuple[list[Feature], Scores]:
    """The features that were seen, and all the weights."""
    problem = Problem(examples, tag_set)
    penalty = problem.freedom() ** -2
    scale = (penalty + problem.curvature()) ** -0.5  # on which all weights are about as stiff
    centre = np.zeros_like(scale)
    centre[0] = _TRUST
    rounds = count(1)

    def objective(scaled: Scores) -> tuple[float, Scores]:
        away = scaled * scale
        loss, gradient = problem.loss(centre + away)
        pull = penalty * away
        return loss + float(pull @ away) / 2, (gradient + pull) * scale

    best = optimize.minimize(
        objective,
        np.zeros_like(centre),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: report("Training", next(rounds), _ROUNDS),
        options={"maxiter": _ROUNDS, "maxcor": 5},
    )
    return problem.names, centre + best.x * scale
