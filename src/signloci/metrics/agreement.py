"""How far annotators agree: MUC and the CoNLL mean for chains, and Cohen's kappa for tags.

By default only labels that a person gave count: a model's suggestion, left standing by two
annotators, would agree with itself.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean

from msgspec import Struct

from signloci.document import Document, Kind, Sign
from signloci.metrics import coref, coref_documents, tagging
from signloci.support.errors import SignlociError

TAGS = ("upos", "function", "name")
"""The fields of a Sign for which kappa is given."""

Pair = tuple[Sign, Sign]  # one sign, as each of two annotators has it


class TagAgreement(Struct, frozen=True):
    signs: int  # that both annotators labelled
    agreed: int
    kappa: float | None


class Agreement(Struct, frozen=True, kw_only=True):
    """Between two annotators. A figure is None where there is nothing to compare."""

    documents: int
    points: int  # that both have answered
    open_points: int  # that one or both have not, and that are left out
    unmatched_signs: int  # that only one of them has, likewise
    muc: float | None  # F1 from 0 to 100, the measure of Yin et al. 2021, §4.1
    conll: float | None
    tags: dict[str, TagAgreement]

    @property
    def figures(self) -> dict[str, float | None]:
        kappas = {f"kappa_{field}": tag.kappa for field, tag in self.tags.items()}
        return {"muc": self.muc, "conll": self.conll, **kappas}


def compare(
    first: Sequence[Document], second: Sequence[Document], *, finished: bool = False
) -> Agreement:
    """Agreement over the transcripts that both have. It is the same either way round.

    A point without a chain is taken as not answered yet, unless its annotator said that it refers
    to nothing. With `finished`, the documents count as they stand: a model's label that was left
    is the annotator's answer, and so is an empty chain or name.
    """
    documents = _same_documents(first, second)
    aligned = [_same_signs(one, other) for one, other in documents]
    everything = [pair for pairs in aligned for pair in pairs]
    scores, points = coref.Scores(), 0
    for pairs in aligned:
        is_point = {place for place, pair in enumerate(pairs) if _is_point(pair)}
        answered = set(_answered(pairs, "chain", finished))
        if answered:
            sides, left_open = zip(*pairs, strict=True), is_point - answered
            scores += coref.score(*(_chains(s, is_point, left_open, finished) for s in sides))
        points += len(is_point & answered)
    signs = sum(len(document.signs) for both in documents for document in both)
    muc, mentions = scores.muc, scores.mentions
    return Agreement(
        documents=len(documents),
        points=points,
        open_points=sum(map(_is_point, everything)) - points,
        unmatched_signs=signs - 2 * len(everything),
        muc=muc.f1 if muc.recall_den or muc.precision_den else None,
        conll=scores.conll if mentions.recall_den or mentions.precision_den else None,
        tags={field: _tags(everything, field, finished) for field in TAGS},
    )


def compare_all(
    layers: Mapping[str, Sequence[Document]], *, finished: bool = False
) -> dict[tuple[str, str], Agreement]:
    """Every pair of annotators, by their names."""
    found = {}
    for first, second in combinations(layers, 2):
        try:
            found[first, second] = compare(layers[first], layers[second], finished=finished)
        except SignlociError as error:
            error.path = f"{first} and {second}"
            raise
    return found


def mean(agreements: Iterable[Agreement]) -> dict[str, float | None]:
    """Each figure's mean over the pairs of annotators that have it."""
    each = [agreement.figures for agreement in agreements]
    known = {name: [f for figures in each if (f := figures[name]) is not None] for name in each[0]}
    return {name: fmean(values) if values else None for name, values in known.items()}


def _same_documents(
    first: Sequence[Document], second: Sequence[Document]
) -> list[tuple[Document, Document]]:
    pairs = coref_documents.pair(first, second) if first and second else []
    return [(one, other) for one, other in pairs if other is not None]


def _same_signs(one: Document, other: Document) -> list[Pair]:
    """Sign for sign, or, where an annotator has edited a few, by signer, time and hand."""
    first, second = one.signs, other.signs
    try:
        places = coref_documents.align(one, other)
    except SignlociError as error:
        theirs = {_slot(sign): sign for sign in second if sign.start_ms is not None}
        pairs = [(sign, theirs.pop(_slot(sign))) for sign in first if _slot(sign) in theirs]
        if sum(a.gloss == b.gloss for a, b in pairs) >= 0.8 * max(len(first), len(second)):
            return pairs
        raise SignlociError(
            error.cause.replace("the gold", "the first"),
            "Give each annotator's copy of one transcript.",
            place=other.name,
        ) from None
    return [(first[place], sign) for place, sign in zip(places, second, strict=True)]


def _slot(sign: Sign) -> tuple[str, int | None, str]:
    return sign.signer, sign.start_ms, sign.hand


def _is_point(pair: Pair) -> bool:
    return any(sign.kind is Kind.POINT for sign in pair)


def _is_given(sign: Sign, field: str, finished: bool) -> bool:
    return field in sign.human or (finished and bool(getattr(sign, field)))


def _answered(pairs: Sequence[Pair], field: str, finished: bool) -> list[int]:
    """The places at which both annotators have given a field."""
    given = [[_is_given(sign, field, finished) for sign in pair] for pair in pairs]
    # Most signs are in no chain and no name. But work with none at all did not cover them.
    if finished and field in ("chain", "name") and all(map(any, zip(*given, strict=True))):
        return list(range(len(pairs)))
    return [place for place, both in enumerate(given) if all(both)]


def _chains(
    signs: Sequence[Sign], points: set[int], left_open: set[int], finished: bool
) -> list[set[int]]:
    """One annotator's chains, less the open points and the chains that only those made."""
    chains: dict[str, set[int]] = {}
    for place, sign in enumerate(signs):
        if sign.chain and _is_given(sign, "chain", finished):
            chains.setdefault(sign.chain, set()).add(place)
    kept = ((chain - left_open, chain.isdisjoint(left_open)) for chain in chains.values())
    return [rest for rest, is_whole in kept if is_whole or not rest.isdisjoint(points)]


def _tags(pairs: Sequence[Pair], field: str, finished: bool) -> TagAgreement:
    places = _answered(pairs, field, finished)
    first, second = ([getattr(pairs[place][side], field) for place in places] for side in (0, 1))
    agreed = sum(a == b for a, b in zip(first, second, strict=True))
    return TagAgreement(len(places), agreed, tagging.kappa(first, second) if places else None)


def suggested_labels(documents: Iterable[Document]) -> int:
    """How many of the labels that `finished` compares were written by a model."""
    signs = [sign for document in documents for sign in document.signs]
    return sum(bool(getattr(s, f)) and f not in s.human for s in signs for f in ("chain", *TAGS))
