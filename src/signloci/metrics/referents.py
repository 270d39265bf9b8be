"""How often a resolver finds what a point means, and how far its confidence can be trusted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import comb
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from signloci.document import Document, Sign
from signloci.metrics.answers import Answers, name_of, names_by_gloss

OFFERED = 4
"""The referent and its runners-up, which the workbench shows."""
PRECISION = 0.9
BINS = 10

_LETTER = re.compile(r"[a-z](/[a-z])*")  # and not 1p, or a finger of a list buoy


class Mark(NamedTuple):
    """One point's outcome. None means that the gold does not say."""

    named: bool
    referent: bool | None
    offered: bool
    function: bool | None
    confidence: float | None


class Scores(Struct, kw_only=True):
    """Accuracies are from 0 to 100, and None where there was nothing to score."""

    documents: int
    points: int  # whose referent is known, also if it is nothing
    named_points: int
    referent: float | None  # among the named points
    offered: float | None
    function_points: int
    function: float | None
    all_points: float | None  # no referent is right where no sign names one
    calibration_error: float | None  # from 0 to 1
    accepted: float | None  # the most confident share of `points` that is 90% right
    lettered_points: int
    letters: float | None  # adjusted Rand index


def score(documents: Iterable[tuple[Answers, Document]]) -> Scores:
    """Each predicted document comes with the answers for its signs."""
    pairs = list(documents)
    every = [mark for answers, document in pairs for mark in marks(answers, document)]
    named = [mark for mark in every if mark.named]
    known = [mark for mark in every if mark.referent is not None]
    functions = [mark.function for mark in every if mark.function is not None]
    rated = [(mark.confidence or 0.0, bool(mark.referent)) for mark in known]
    if all(mark.confidence is None for mark in known):
        rated = []
    lettered = [_letters_and_chains(*pair) for pair in pairs]
    return Scores(
        documents=len(pairs),
        points=len(known),
        named_points=len(named),
        referent=_percent([bool(mark.referent) for mark in named]),
        offered=_percent([mark.offered for mark in named]),
        function_points=len(functions),
        function=_percent(functions),
        all_points=_percent([bool(mark.referent) for mark in known]),
        calibration_error=calibration_error(rated) if rated else None,
        accepted=100 * accepted(rated) / len(rated) if rated else None,
        lettered_points=sum(map(len, lettered)),
        letters=adjusted_rand(lettered),
    )


def marks(answers: Answers, predicted: Document) -> Iterator[Mark]:
    """A referent is right if it is the gloss, less variant marks, of a sign that names it."""
    signs = predicted.signs
    known = names_by_gloss(signs)
    signers = {*predicted.signers, *(sign.signer for sign in signs), "signer", "addressee"} - {""}
    for place, answer in answers.items():
        sign = signs[place]
        name = known.get(sign.referent.strip().casefold())
        right = {
            "named": name in answer.names,
            "signer": sign.referent in signers,
            "": None,
        }.get(answer.status, name is None and sign.referent not in signers)
        others = sign.link.runners_up[: OFFERED - 1] if sign.link else ()
        yield Mark(
            named=answer.status == "named",
            referent=right,
            offered=bool(right) or any(name_of(signs[c.sign]) in answer.names for c in others),
            function=sign.function == answer.function if answer.function else None,
            confidence=sign.confidence,
        )


def cautions(documents: Iterable[tuple[Answers, Document]]) -> Iterator[str]:
    """What the user should know before quoting the scores."""
    scored = [sign for answers, each in documents for sign in map(each.signs.__getitem__, answers)]
    if not any(sign.referent for sign in scored):
        yield "The prediction has no referents. Run `signloci annotate` on it first."
    if told := sum(not sign.human.isdisjoint(("chain", "referent")) for sign in scored):
        yield f"Points in the prediction that a person has labelled: {told:,}. They are scored too."
    if any(_LETTER.fullmatch(sign.reading.locus) for sign in scored):
        yield "The resolver saw the locus letters. To hide them: signloci reproduce hide-letters."


def calibration_error(rated: Sequence[tuple[float, bool]]) -> float:
    """The mean gap between confidence and being right, in ten bins of equal width."""
    gaps: defaultdict[int, float] = defaultdict(float)
    for confidence, right in rated:
        gaps[min(int(confidence * BINS), BINS - 1)] += confidence - right
    return sum(map(abs, gaps.values())) / len(rated)


def accepted(rated: Sequence[tuple[float, bool]]) -> int:
    """The most points above some confidence of which 90% are right. Ties go together."""
    most = taken = right = 0
    for _, tied in groupby(sorted(rated, reverse=True), lambda each: each[0]):
        for _, outcome in tied:
            taken, right = taken + 1, right + outcome
        if right >= PRECISION * taken:
            most = taken
    return most


def adjusted_rand(documents: Iterable[Sequence[tuple[object, object]]]) -> float | None:
    """Hubert and Arabie's index × 100, from the pairs within each document, pooled.

    Each item is its gold group and its predicted one. Chance scores 0, and so does one big group.
    """
    pairs = gold = predicted = both = 0
    for items in documents:
        pairs += comb(len(items), 2)
        gold += _pairs_within(group for group, _ in items)
        predicted += _pairs_within(group for _, group in items)
        both += _pairs_within(items)
    if not pairs:
        return None
    by_chance = gold * predicted / pairs
    at_best = (gold + predicted) / 2
    return 100 * (both - by_chance) / (at_best - by_chance) if at_best != by_chance else 100.0


def without_letters(document: Document) -> Document:
    """A copy whose glosses have no locus letters: `IX-3p:i` is `IX-3p`, `i:GIVE:j` is `GIVE`."""
    utterances = [replace(u, signs=list(map(_hidden, u.signs))) for u in document.utterances]
    # Points of both hands that now have one gloss must stay two signs.
    extra = document.extra | {"linear": "yes"}
    return replace(document, utterances=utterances, extra=extra, source=None)


def _hidden(sign: Sign) -> Sign:
    reading, gloss = sign.reading, sign.gloss
    for letter in filter(_LETTER.fullmatch, {reading.locus, *reading.argument_loci}):
        gloss = re.sub(rf"(?<![\w/]){letter}:|[-:_]{letter}(?=\W*$)", "", gloss)
    locus, source, goal = (
        "" if _LETTER.fullmatch(each) else each for each in (reading.locus, *reading.argument_loci)
    )
    reading = replace(reading, locus=locus, argument_loci=(source, goal))
    return replace(sign, gloss=gloss, reading=reading, twin=sign.twin and _hidden(sign.twin))


def _letters_and_chains(answers: Answers, predicted: Document) -> list[tuple[object, object]]:
    """A point in no chain is a group by itself."""
    signs = predicted.signs
    return [
        (answer.letter, signs[place].chain or place)
        for place, answer in answers.items()
        if _LETTER.fullmatch(answer.letter)
    ]


def _pairs_within(groups: Iterable[object]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def _percent(outcomes: Sequence[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None
