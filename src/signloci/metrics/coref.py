"""Coreference scores on plain clusters, as the CoNLL reference scorer gives them, and LEA.

Every score comes from one sparse table: how many mentions each gold chain shares with each
predicted chain. So the time grows with the mentions, not with pairs of mentions or of chains.
"""

from collections.abc import Hashable, Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from signloci.metrics.coref_matching import best_matching

Clusters = Iterable[Iterable[Hashable]]
"""Chains of mentions. A mention is anything that can be compared: a place, a span, an id."""

Whole = NDArray[np.intp]

NAMES = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "mentions": "mention detection",
}


class Figures(NamedTuple):
    """From 0 to 100."""

    recall: float
    precision: float
    f1: float


class Counts(Struct, frozen=True):
    """The fractions behind one score. Add them over documents; recall, precision, f1 are 0-100."""

    recall_num: float = 0
    recall_den: float = 0
    precision_num: float = 0
    precision_den: float = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.recall_num + other.recall_num,
            self.recall_den + other.recall_den,
            self.precision_num + other.precision_num,
            self.precision_den + other.precision_den,
        )

    @property
    def recall(self) -> float:
        return 100 * self.recall_num / self.recall_den if self.recall_den else 0.0

    @property
    def precision(self) -> float:
        return 100 * self.precision_num / self.precision_den if self.precision_den else 0.0

    @property
    def f1(self) -> float:
        recall, precision = self.recall, self.precision
        return 2 * recall * precision / (recall + precision) if recall + precision else 0.0


class Scores(Struct, frozen=True):
    """Every score of one document, or of several: `sum(each, Scores())`."""

    muc: Counts = Counts()  # Vilain et al. 1995
    bcub: Counts = Counts()  # Bagga and Baldwin 1998
    ceafm: Counts = Counts()  # Luo 2005
    ceafe: Counts = Counts()
    lea: Counts = Counts()  # Moosavi and Strube 2016
    mentions: Counts = Counts()
    together: Counts = Counts()  # pairs of mentions in one chain
    apart: Counts = Counts()  # pairs of mentions in two chains

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(*map(Counts.__add__, structs.astuple(self), structs.astuple(other)))

    @property
    def blanc(self) -> Figures:
        """The mean over pairs together and apart, or the one kind that the gold has."""
        kinds = [kind for kind in (self.together, self.apart) if kind.recall_den] or [Counts()]
        return Figures(
            *(sum(getattr(kind, name) for kind in kinds) / len(kinds) for name in Figures._fields)
        )

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def figures(self, metric: str) -> Figures:
        """Recall, precision and F1 for one of NAMES."""
        found: Counts | Figures = getattr(self, metric)
        return Figures(found.recall, found.precision, found.f1)

    def as_dict(self) -> dict[str, dict[str, float] | float]:
        return {**{name: self.figures(name)._asdict() for name in NAMES}, "conll": self.conll}


class _Side(NamedTuple):
    """What one side's chains recover from the other's: recall for gold, precision for predicted."""

    mentions: int
    chains: int
    pairs: int
    bcub: float
    lea: float
    pairs_of_shared: int  # pairs in one chain, among the mentions that both sides have


def score(gold: Clusters, predicted: Clusters) -> Scores:
    """Score one document. A mention given twice counts once, in the first chain that has it."""
    gold_of, predicted_of = _chains_by_mention(gold, predicted)
    gold_sizes, predicted_sizes = (np.bincount(of[of >= 0]) for of in (gold_of, predicted_of))
    in_both, width = (gold_of >= 0) & (predicted_of >= 0), max(len(predicted_sizes), 1)
    cells, shared = np.unique(gold_of[in_both] * width + predicted_of[in_both], return_counts=True)
    rows, columns = np.divmod(cells, width)
    key = _side(rows, shared, gold_sizes, predicted_sizes[columns])
    response = _side(columns, shared, predicted_sizes, gold_sizes[rows])

    found = int(shared.sum())
    links = found - len(shared)
    together = _pairs_within(shared)
    apart = _pairs(found) - key.pairs_of_shared - response.pairs_of_shared + together
    by_mention = round(best_matching(rows, columns, shared.astype(float)))
    likeness = 2 * shared / (gold_sizes[rows] + predicted_sizes[columns])
    by_entity = best_matching(rows, columns, likeness)
    return Scores(
        muc=Counts(links, key.mentions - key.chains, links, response.mentions - response.chains),
        bcub=Counts(key.bcub, key.mentions, response.bcub, response.mentions),
        ceafm=Counts(by_mention, key.mentions, by_mention, response.mentions),
        ceafe=Counts(by_entity, key.chains, by_entity, response.chains),
        lea=Counts(key.lea, key.mentions, response.lea, response.mentions),
        mentions=Counts(found, key.mentions, found, response.mentions),
        together=Counts(together, key.pairs, together, response.pairs),
        apart=Counts(
            apart,
            _pairs(key.mentions) - key.pairs,
            apart,
            _pairs(response.mentions) - response.pairs,
        ),
    )


def _chains_by_mention(*sides: Clusters) -> list[Whole]:
    """For each side, the first chain that has each mention of either side, or -1."""
    numbers: dict[Hashable, int] = {}
    unused, found = count(), []
    for clusters in sides:
        chains = [each if isinstance(each, list | set) else list(each) for each in clusters]
        mentions = np.fromiter(map(numbers.setdefault, chain.from_iterable(chains), unused), int)
        found.append((mentions, np.repeat(np.arange(len(chains)), list(map(len, chains)))))
    size = next(unused)
    return [_first_of(mentions, chains, size) for mentions, chains in found]


def _first_of(mentions: Whole, chains: Whole, size: int) -> Whole:
    never = np.iinfo(np.intp).max
    first = np.full(size, never)
    np.minimum.at(first, mentions, chains)
    return np.where(first == never, -1, first)


def _side(chains: Whole, shared: Whole, sizes: Whole, counterparts: Whole) -> _Side:
    """Each cell of the table has its chain on this side, its count, and the other chain's size."""
    own = sizes[chains]
    # LEA gives a singleton one link, to itself.
    links = np.where(own > 1, shared * (shared - 1) / np.maximum(own - 1, 1), counterparts == 1)
    return _Side(
        mentions=int(sizes.sum()),
        chains=int(np.count_nonzero(sizes)),
        pairs=_pairs_within(sizes),
        bcub=float((shared * shared / own).sum()),
        lea=float(links.sum()),
        pairs_of_shared=_pairs_within(np.bincount(chains, shared).astype(np.intp)),
    )


def _pairs_within(sizes: Whole) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _pairs(size: int) -> int:
    return size * (size - 1) // 2
