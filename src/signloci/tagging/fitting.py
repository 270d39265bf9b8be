"""Training the default tagger: penalised maximum likelihood, by L-BFGS."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, count, groupby

import numpy as np
from scipy import optimize, sparse

from signloci.document import UPOS
from signloci.tagging import chain, evidence, features
from signloci.tagging.base import UNTAGGED, Example, Report, TagSet
from signloci.tagging.chain import Scores
from signloci.tagging.crf import Weights, log_prior

_ROUNDS = 60
_TRUST, _TRUST_FREEDOM = 0.8, 0.05
_CLASS_FREEDOM, _TRANSITION_FREEDOM = 1.0, 0.3


class _Problem:
    """The tagged signs as arrays."""

    def __init__(self, examples: Sequence[Example], tag_set: TagSet) -> None:
        rows: list[list[str]] = []
        lengths: list[int] = []
        shares = []
        for document, tags in examples:
            known = evidence.gather(document, tag_set.language)
            contexts = zip(*features.of_context(known), strict=True)
            for sign, context, tag in zip(known.signs, contexts, tags, strict=True):
                if tag != UNTAGGED:
                    own = features.of_gloss(sign.gloss, sign.reading, known.language)
                    rows.append([*own, *context])
            lengths += _tagged_runs(tags, known.lengths)
            shares.append(known.shares[np.array(tags) != UNTAGGED])
        self.tags = len(tag_set.tags)
        self.shares = np.concatenate(shares)
        self.log_prior = log_prior(self.shares, tag_set)
        self.runs = chain.Runs(lengths)
        self.names, self.matrix = _matrix(rows)
        gold = np.array([tag for example in examples for tag in example.tags if tag != UNTAGGED])
        self.gold = np.eye(self.tags)[gold]
        self.gold_pairs = np.zeros((self.tags, self.tags))
        for places in self.runs.steps:
            np.add.at(self.gold_pairs, (gold[places - 1], gold[places]), 1)

    def loss(self, flat: Scores) -> tuple[float, Scores]:
        """The negative log likelihood, and its gradient."""
        weights = Weights.of(flat, self.tags)
        scores = weights.of_prior(self.shares, self.log_prior) + self.matrix @ weights.by_feature
        shares, pairs, log_z = chain.forward_backward(scores, weights.transitions, self.runs)
        reached = np.vdot(scores, self.gold) + np.vdot(weights.transitions, self.gold_pairs)
        excess = shares - self.gold
        gradient = (
            np.vdot(excess, self.log_prior),
            self.shares.T @ excess,
            pairs - self.gold_pairs,
            self.matrix.T @ excess,
        )
        return log_z - float(reached), np.concatenate(gradient, axis=None)

    def freedom(self) -> Scores:
        """The deviation of each weight's Gaussian prior."""
        rows = [_CLASS_FREEDOM] * len(UPOS) + [_TRANSITION_FREEDOM] * self.tags
        rows += [features.FREEDOM[name.partition("=")[0]] for name in self.names]
        return np.concatenate([[_TRUST_FREEDOM], np.repeat(rows, self.tags)])


def fit(examples: Sequence[Example], tag_set: TagSet, report: Report) -> tuple[list[str], Scores]:
    """The features that were seen, and all the weights."""
    problem = _Problem(examples, tag_set)
    freedom = problem.freedom()
    centre = np.zeros_like(freedom)
    centre[0] = _TRUST
    rounds = count(1)

    def objective(standard: Scores) -> tuple[float, Scores]:
        loss, gradient = problem.loss(centre + standard * freedom)
        return loss + float(standard @ standard) / 2, gradient * freedom + standard

    best = optimize.minimize(
        objective,
        np.zeros_like(centre),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: report("Training", next(rounds), _ROUNDS),
        options={"maxiter": _ROUNDS, "maxcor": 5},
    )
    return problem.names, centre + best.x * freedom


def _tagged_runs(tags: list[int], lengths: list[int]) -> Iterator[int]:
    """The lengths of the stretches of tagged signs within each utterance."""
    for end, length in zip(accumulate(lengths), lengths, strict=True):
        for tagged, run in groupby(tags[end - length : end], key=UNTAGGED.__ne__):
            if tagged:
                yield len(list(run))


def _matrix(rows: list[list[str]]) -> tuple[list[str], sparse.csr_array]:
    columns: dict[str, int] = {}
    places = [columns.setdefault(name, len(columns)) for row in rows for name in row]
    starts = [0, *accumulate(map(len, rows))]
    return list(columns), sparse.csr_array((np.ones(len(places)), places, starts))
