"""Coreference scores for documents, after making sure that both sides hold the same signs."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from signloci import mentions
from signloci.document import Document, Sign
from signloci.metrics.coref import Scores, score
from signloci.support.errors import SignlociError

Chains = list[list[mentions.Span]]
_Places = Callable[[Document, str], list[list[int]]]

_NO_CHAIN = frozenset({"-", "_", "-1", "-1.0", "na", "<na>", "nan", "none", "null"})
"""What R, pandas and clustering programs write for a sign that is in no chain."""

_SAME_SIGNS = "Both files must hold the same signs: predict from a copy of the gold transcript."


class Comparison(NamedTuple):
    scores: Scores
    notes: list[str]  # what the user should know before quoting the scores


def chains_of(document: Document) -> Chains:
    return list(mentions.spans(document.signs).values())


class Protocol(NamedTuple):
    """Which chains of a gold and of a predicted document are scored."""

    gold: Callable[[Document], Chains]
    predicted: Callable[[Document], Chains]


AS_WRITTEN = Protocol(chains_of, chains_of)


def in_view(view: str, gold: _Places, predicted: _Places) -> Protocol:
    """A protocol from two functions that give the chains of a view as places of single signs."""

    def as_spans(places: _Places) -> Callable[[Document], Chains]:
        return lambda document: [[(p, p) for p in chain] for chain in places(document, view)]

    return Protocol(as_spans(gold), as_spans(predicted))


def compare(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    *,
    words_may_differ: bool = False,
    chains: Protocol = AS_WRITTEN,
) -> Comparison:
    """Add up the counts of all documents. One that the prediction lacks counts as all missed.

    `words_may_differ` is for two CoNLL-2012 files, which the reference scorer pairs line by line.
    """
    pairs = pair(gold, predicted)
    total, notes = Scores(), []
    for key, response in pairs:
        wanted, given = chains.gold(_as_scored(key, key.signs)), []
        if response is None:
            notes.append(f"{key.name}: not in the prediction, so its mentions count as missed.")
        elif words_may_differ and (changed := _changed_words(key, response)):
            notes.append(f"{key.name}: {changed} words differ; they were paired line by line.")
            given = chains.predicted(_as_scored(response, key.signs))
        else:
            to_gold, signs = align(key, response), key.signs
            found = chains.predicted(_as_scored(response, [signs[place] for place in to_gold]))
            given = [[(to_gold[first], to_gold[last]) for first, last in chain] for chain in found]
        total += (scores := score(wanted, given))
        notes += _cautions(key.name, scores, wanted, given)
    paired = {response for _, response in pairs}
    notes += [f"{d.name}: not in the gold, so not scored." for d in predicted if d not in paired]
    if not total.mentions.recall_den:
        notes.append("The gold has no chains, so every score is zero.")
    elif not any(sign.chain for document in predicted for sign in document.signs):
        notes.append("The prediction has no chains. In a table, their column is called `chain`.")
    if any(map(_holds_corrections, predicted)):
        notes.append("The prediction holds a person's chains beside a model's; both are scored.")
    points = (sign for document in gold for sign in document.points if sign.chain)
    if drafts := sum("chain" not in sign.human for sign in points):
        notes.append(f"Points in the gold whose chain no person has checked: {drafts:,}.")
    return Comparison(total, notes)


def pair(
    gold: Sequence[Document], predicted: Sequence[Document]
) -> list[tuple[Document, Document | None]]:
    """Each gold document with the predicted one of its name. Two lone documents need no names."""
    if len(gold) == len(predicted) == 1:
        return [(gold[0], predicted[0])]
    wanted, given = _by_name(gold), _by_name(predicted)
    if wanted.keys().isdisjoint(given):
        raise SignlociError(
            f"no document has the same name in the gold ({_some(wanted)}) "
            f"and the prediction ({_some(given)}).",
            "Give the predicted documents the names of the gold ones.",
        )
    return [(document, given.get(name)) for name, document in wanted.items()]


def align(gold: Document, predicted: Document) -> Sequence[int]:
    """For each predicted sign, the place of the same sign in `gold.signs`.

    Signs are paired by their times where both sides have the same ones, and else in order.
    """
    wanted, given = gold.signs, predicted.signs
    if len(wanted) == len(given) and (by_time := _align_by_time(wanted, given)):
        return by_time
    by_signer = {sign.signer for sign in wanted} == {sign.signer for sign in given}
    for place, (one, other) in enumerate(zip(wanted, given, strict=False)):
        if not _same_gloss(one, other) or (by_signer and one.signer != other.signer):
            cause = f"sign {place + 1} is {_described(other)}, but {_described(one)} in the gold."
            break
    else:
        if len(wanted) == len(given):
            return range(len(given))
        place = min(len(wanted), len(given) - 1)
        cause = f"it has {len(given)} signs, but the gold has {len(wanted)}."
    raise SignlociError(cause, _SAME_SIGNS, path=predicted.path, place=_where(predicted, place))


def _where(document: Document, place: int) -> str:
    """The utterance of a sign, which in gloss text is its line."""
    numbers = [n for n, each in enumerate(document.utterances, 1) for _ in each.signs]
    parts = [] if document.name == Path(document.path).stem else [document.name]
    return ", ".join([*parts, f"utterance {numbers[place]}"] if numbers else parts)


def _as_scored(document: Document, gold: Sequence[Sign]) -> Document:
    """A copy whose signs are read as the gold's are, since a prediction may lack its glosses."""
    signs = (
        replace(
            sign, reading=same.reading, chain="" if sign.chain.lower() in _NO_CHAIN else sign.chain
        )
        for sign, same in zip(document.signs, gold, strict=True)
    )
    utterances = [replace(u, signs=list(islice(signs, len(u.signs)))) for u in document.utterances]
    return replace(document, utterances=utterances)


def _align_by_time(wanted: Sequence[Sign], given: Sequence[Sign]) -> list[int] | None:
    if any(sign.start_ms is None for signs in (wanted, given) for sign in signs):
        return None
    to_gold = [0] * len(given)
    for there, here in zip(_in_time_order(wanted), _in_time_order(given), strict=True):
        one, other = wanted[there], given[here]
        if one.start_ms != other.start_ms or not _same_gloss(one, other):
            return None
        to_gold[here] = there
    return to_gold


def _in_time_order(signs: Sequence[Sign]) -> list[int]:
    keys = [(sign.start_ms or 0, sign.signer, sign.gloss) for sign in signs]
    return sorted(range(len(signs)), key=keys.__getitem__)


def _same_gloss(one: Sign, other: Sign) -> bool:
    """In either gloss language. A file with no word column has `_`, which fits any gloss."""
    if one.gloss == other.gloss or "_" in (one.gloss, other.gloss):
        return True
    return not _spellings(one).isdisjoint(_spellings(other))


def _spellings(sign: Sign) -> set[str]:
    """Formats with columns write a space in a gloss as an underscore."""
    glosses = (sign.gloss, sign.second_gloss)
    return {"_".join(unicodedata.normalize("NFC", g).casefold().split()) for g in glosses if g}


def _changed_words(gold: Document, predicted: Document) -> int:
    """How many words differ, if the sentences are equally long and most words are the same."""
    shapes = [[len(each.signs) for each in side.utterances] for side in (gold, predicted)]
    if shapes[0] != shapes[1]:
        return 0
    same = list(map(_same_gloss, gold.signs, predicted.signs))
    return same.count(False) if same.count(True) > same.count(False) else 0


def _cautions(name: str, scores: Scores, wanted: Chains, given: Chains) -> Iterable[str]:
    counted = (scores.mentions.recall_den, scores.mentions.precision_den)
    for side, chains, kept in zip(("gold", "prediction"), (wanted, given), counted, strict=True):
        if sum(map(len, chains)) > kept:
            yield f"{name}: the {side} has a mention in two chains; it counts in the earlier one."


def _holds_corrections(document: Document) -> bool:
    return len({"chain" in sign.human for sign in document.signs if sign.chain}) == 2


def _by_name(documents: Sequence[Document]) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for document in documents:
        if named.setdefault(document.name, document) is not document:
            raise SignlociError(
                f"a second document called {document.name!r}.",
                "Documents are paired by name, so give each its own.",
                path=document.path,
            )
    return named


def _some(named: dict[str, Document]) -> str:
    return ", ".join(map(repr, list(named)[:3])) + (", …" if len(named) > 3 else "")


def _described(sign: Sign) -> str:
    return f"{sign.gloss!r} by {sign.signer}" if sign.signer else repr(sign.gloss)
