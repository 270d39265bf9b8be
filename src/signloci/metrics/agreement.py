"""How far annotators agree: MUC and the CoNLL mean for chains, and Cohen's kappa for tags.

By default only labels that a person gave count: a model's suggestion, left standing by two
annotators, would agree with itself.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from msgspec import Struct

from signloci.document import Document, Kind, Sign
from signloci.errors import SignlociError
from signloci.metrics import coref, tagging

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
    """By name, unless each has one: annotators save a transcript under names of their own."""
    if len(first) == len(second) == 1:
        return [(first[0], second[0])]
    shared = _shared(first, second, ([d.name for d in side] for side in (first, second)))
    if first and second and not shared:
        raise SignlociError(
            f"they have no transcript in common ({first[0].name!r}, {second[0].name!r}).",
            "Give each annotator's work on the same transcripts, under the same names.",
        )
    return shared


def _same_signs(one: Document, other: Document) -> list[Pair]:
    """By signer and time, so that a corrected gloss does no harm; without times, by order."""
    first, second = one.signs, other.signs
    if all(sign.start_ms is not None for sign in first + second):
        keys = ([(s.signer, s.start_ms, s.end_ms) for s in side] for side in (first, second))
        pairs: list[Pair] = _shared(first, second, keys)
        if sum(_same_gloss(*pair) for pair in pairs) >= 0.8 * max(len(first), len(second)):
            return pairs
    elif len(first) == len(second) and all(map(_same_gloss, first, second)):
        return list(zip(first, second, strict=True))
    differing = (pair for pair in zip(first, second, strict=False) if not _same_gloss(*pair))
    example = next((f", and {a.gloss!r} against {b.gloss!r}" for a, b in differing), "")
    raise SignlociError(
        f"the signs or times of {one.name} differ: {len(first)} and {len(second)} signs{example}.",
        "Give each annotator's copy of one transcript.",
    )


def _shared(
    first: Sequence[Any], second: Sequence[Any], keys: Iterable[Sequence[Hashable]]
) -> list[tuple[Any, Any]]:
    """The items with equal keys. Where a key repeats, its items are paired in order."""
    ours, theirs = map(_numbered, keys)
    by_key = dict(zip(theirs, second, strict=True))
    return [(item, by_key[key]) for key, item in zip(ours, first, strict=True) if key in by_key]


def _numbered(keys: Sequence[Hashable]) -> list[tuple[Hashable, int]]:
    seen, numbered = Counter[Hashable](), []
    for key in keys:
        numbered.append((key, seen[key]))
        seen[key] += 1
    return numbered


def _same_gloss(one: Sign, other: Sign) -> bool:
    """Formats with columns write a space within a gloss as an underscore."""
    return one.gloss == other.gloss or "_".join(one.gloss.split()) == "_".join(other.gloss.split())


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
