"""How DGS-Coref is scored, and the figures of Yin et al. 2021 to set beside ours.

The documents must have been through `linearize`, as those from `pipeline.read_all` have:

    gold = pipeline.read_all("dgs-coref/data.json")
    predicted = [unlabelled(document) for document in gold]
    for document in predicted:
        coref.resolve(document, "paper")
    score_all(gold, predicted)["INDEX"].conll
"""

from collections.abc import Sequence

from signloci.coref.dgs_protocol import PROTOCOL, VIEWS, gold_chains, predicted_chains
from signloci.coref.loci.retraining import unlabelled
from signloci.document import Document
from signloci.metrics.coref import Figures, Scores, score

__all__ = [
    "PROTOCOL",
    "TABLE_1",
    "TABLE_1_MEAN",
    "VIEWS",
    "gold_chains",
    "predicted_chains",
    "score_all",
    "score_document",
    "unlabelled",
]

TABLE_1 = {
    "all": {
        "muc": Figures(67.94, 59.55, 63.47),
        "bcub": Figures(61.68, 53.03, 57.03),
        "ceafe": Figures(22.18, 52.08, 31.11),
    },
    "I/YOU": {
        "muc": Figures(96.7, 100.0, 98.32),
        "bcub": Figures(87.75, 100.0, 93.48),
        "ceafe": Figures(95.4, 76.32, 84.8),
    },
    "INDEX": {
        "muc": Figures(64.7, 15.49, 24.99),
        "bcub": Figures(88.13, 17.55, 29.28),
        "ceafe": Figures(18.35, 47.32, 26.44),
    },
}
"""The paper's Table 1, on all three conversations."""

TABLE_1_MEAN = {"all": 50.54, "I/YOU": 92.2, "INDEX": 26.9}


def score_document(gold: Document, predicted: Document) -> dict[str, Scores]:
    """One conversation in each of VIEWS. Both documents must have the same signs in one order."""
    return {
        view: score(gold_chains(gold, view), predicted_chains(predicted, view)) for view in VIEWS
    }


def score_all(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Scores]:
    """The counts of all conversations added up, as the CoNLL scorer does."""
    each = [score_document(*pair) for pair in zip(gold, predicted, strict=True)]
    return {view: sum((scores[view] for scores in each), Scores()) for view in VIEWS}
