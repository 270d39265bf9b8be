"""Coreference scores on plain clusters, as the CoNLL reference scorer gives them, and LEA.

Every score comes from one sparse table: how many mentions each gold chain shares with each
predicted chain. So the time grows with the mentions, not with pairs of mentions or of chains.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from msgspec import Struct, structs

from signloci.metrics.coref_matching import best_matching

Clusters = Iterable[Iterable[Hashable]]
"""Chains of mentions. A mention is anything that can be compared: a place, a span, an id."""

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
    gold_of, predicted_of = _chain_of(gold), _chain_of(predicted)
    shared = Counter(
        [(chain, predicted_of[each]) for each, chain in gold_of.items() if each in predicted_of]
    )
    gold_sizes, predicted_sizes = Counter(gold_of.values()), Counter(predicted_of.values())
    key = _side([(g, p, n) for (g, p), n in shared.items()], gold_sizes, predicted_sizes)
    response = _side([(p, g, n) for (g, p), n in shared.items()], predicted_sizes, gold_sizes)

    found = sum(shared.values())
    links = found - len(shared)
    together = sum(map(_pairs, shared.values()))
    apart = _pairs(found) - key.pairs_of_shared - response.pairs_of_shared + together
    by_mention = best_matching(shared)
    by_entity = best_matching(
        {(g, p): 2 * n / (gold_sizes[g] + predicted_sizes[p]) for (g, p), n in shared.items()}
    )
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


def _chain_of(clusters: Clusters) -> dict[Hashable, int]:
    """Read from last to first, so that the first chain to name a mention keeps it."""
    numbered = reversed(list(enumerate(clusters)))
    return {mention: number for number, cluster in numbered for mention in cluster}


def _side(shared: list[tuple[int, int, int]], own: Counter[int], other: Counter[int]) -> _Side:
    bcub = lea = 0.0
    found = dict.fromkeys(own, 0)
    for chain, counterpart, count in shared:
        size = own[chain]
        found[chain] += count
        bcub += count * count / size
        if size > 1:
            lea += count * (count - 1) / (size - 1)
        elif other[counterpart] == 1:  # LEA gives a singleton one link, to itself
            lea += 1
    pairs, pairs_of_shared = sum(map(_pairs, own.values())), sum(map(_pairs, found.values()))
    return _Side(sum(own.values()), len(own), pairs, bcub, lea, pairs_of_shared)


def _pairs(count: int) -> int:
    return count * (count - 1) // 2
