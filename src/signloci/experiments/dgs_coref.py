"""How DGS-Coref is scored, and the figures of Yin et al. 2021 to set beside ours.

The documents must have been through `linearize`, as those from `pipeline.read_all` have:

    gold = pipeline.read_all("dgs-coref/data.json")
    predicted = [unlabelled(document) for document in gold]
    for document in predicted:
        coref.resolve(document, "paper")
    score_all(gold, predicted)["INDEX"].conll
"""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from signloci.coref.referents import is_participant, participants
from signloci.document import Document, Kind, Sign
from signloci.metrics.coref import Figures, Scores, score
from signloci.metrics.coref_documents import Chains, Protocol

VIEWS = ("all", "I/YOU", "INDEX", "as released")

PROTOCOL = (
    "Gold is the released labels, singletons kept, except that each I and YOU belongs to the chain "
    "of the signer it means. Possessives and WE are not annotated, so they are dropped from the "
    "prediction, as are predicted chains with no point in them. The I/YOU view keeps only those "
    "signs, on both sides; the INDEX view keeps all the others. 'As released' compares the labels "
    "and the prediction unchanged: there most I and YOU signs are unlabelled or alone."
)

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

_COREFERENCE = frozenset({"chain", "referent", "function"})


def unlabelled(document: Document) -> Document:
    """A copy with no coreference labels, so that a resolver cannot see the answers."""

    def bare(sign: Sign) -> Sign:
        human = sign.human - _COREFERENCE
        return replace(
            sign, chain="", referent="", function="", link=None, confidence=None, human=human
        )

    utterances = [replace(each, signs=list(map(bare, each.signs))) for each in document.utterances]
    return replace(document, utterances=utterances, notes=list(document.notes))


def gold_chains(document: Document, view: str = "all") -> list[list[int]]:
    """The gold chains of a view, as places in `document.signs`."""
    signs = document.signs
    if view == "as released":
        return _grouped(dict(enumerate(sign.chain for sign in signs)))
    meant = {p: who for p, who in participants(document).items() if _is_i_or_you(signs[p])}
    others = {place: sign.chain for place, sign in enumerate(signs) if place not in meant}
    return _in_view(_grouped(meant) + _grouped(others), signs, view)


def predicted_chains(document: Document, view: str = "all") -> list[list[int]]:
    """The predicted chains that a view scores, as places in `document.signs`."""
    signs = document.signs
    if view == "as released":
        return gold_chains(document, view)
    chains = _grouped({p: sign.chain for p, sign in enumerate(signs) if _is_annotated(sign)})
    pointed_at = [chain for chain in chains if any(signs[p].kind is Kind.POINT for p in chain)]
    return _in_view(pointed_at, signs, view)


def score_document(gold: Document, predicted: Document) -> dict[str, Scores]:
    """One conversation in each of VIEWS. Both documents must have the same signs in one order."""
    return {
        view: score(gold_chains(gold, view), predicted_chains(predicted, view)) for view in VIEWS
    }


def score_all(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Scores]:
    """The counts of all conversations added up, as the CoNLL scorer does."""
    each = [score_document(*pair) for pair in zip(gold, predicted, strict=True)]
    return {view: sum((scores[view] for scores in each), Scores()) for view in VIEWS}


def protocol(view: str) -> Protocol:
    """A view, for `metrics.coref_documents.compare`, which first aligns the signs of two files."""

    def spans(chains: list[list[int]]) -> Chains:
        return [[(place, place) for place in chain] for chain in chains]

    return Protocol(
        gold=lambda document: spans(gold_chains(document, view)),
        predicted=lambda document: spans(predicted_chains(document, view)),
    )


def _is_annotated(sign: Sign) -> bool:
    reading = sign.reading
    we = reading.person == 1 and reading.number == "plural"
    return not we and reading.function != "possessive"


def _is_i_or_you(sign: Sign) -> bool:
    return is_participant(sign) and _is_annotated(sign)


def _grouped(chain_of: dict[int, str]) -> list[list[int]]:
    chains = defaultdict(list)
    for place, chain in chain_of.items():
        if chain:
            chains[chain].append(place)
    return list(chains.values())


def _in_view(chains: list[list[int]], signs: Sequence[Sign], view: str) -> list[list[int]]:
    if view == "all":
        return chains
    wanted = {"I/YOU": True, "INDEX": False}[view]
    kept = ([p for p in chain if _is_i_or_you(signs[p]) == wanted] for chain in chains)
    return [chain for chain in kept if chain]
