"""BLEU, chrF, METEOR and ROUGE-L from 0 to 100, each with a signature that says how it was made."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import regex
from msgspec import Struct
from msgspec.structs import replace
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from signloci.metrics import significance
from signloci.metrics.significance import RESAMPLES, SEED, Floats
from signloci.support.errors import SignlociError

Side = Literal["gloss", "text"]

TITLES = {"bleu": "BLEU", "chrf": "chrF", "meteor": "METEOR", "rouge_l": "ROUGE-L"}

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_LETTER = regex.compile(f"[{_UNSPACED}]")
_WORD = regex.compile(rf"(?V1)[{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
_PUNCTUATED = regex.compile(r"(?V1)[\p{L}--\p{Lu}]\p{M}* ?[.,?!](?:\s|$)|[¿¡。，،؟।]")


class Score(Struct, frozen=True, omit_defaults=True):
    score: float
    signature: str
    low: float | None = None  # of the 95% confidence interval
    high: float | None = None
    difference: float | None = None  # from the first system, in a comparison
    p_value: float | None = None


class _Table(NamedTuple):
    """A metric's statistics for each segment, and the way from their sum to a score."""

    rows: Floats
    total: Callable[[Floats], float]
    signature: str


def score(
    gold: Sequence[str],
    predicted: Sequence[str],
    *,
    side: Side | None = None,
    tokenize: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> dict[str, Score]:
    """Each metric of `TITLES` for one system. See `compare` for the options."""
    [scores] = compare(
        gold, [predicted], side=side, tokenize=tokenize, resamples=resamples, seed=seed
    )
    return scores


def compare(
    gold: Sequence[str],
    systems: Sequence[Sequence[str]],
    *,
    side: Side | None = None,
    tokenize: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> list[dict[str, Score]]:
    """Score each system, and test each later one against the first.

    Glosses are compared whole and without regard to case. `tokenize` names another of sacreBLEU's
    tokenisers for BLEU. With no resamples there are no intervals and no tests.
    """
    _check(gold, systems)
    gold = _composed(gold)
    side = side or side_of(gold)
    tokenize = tokenize or _tokenizer(gold, side)
    results: list[dict[str, Score]] = []
    first: dict[str, tuple[float, Floats]] = {}
    for system in systems:
        results.append({})
        for name, table in _tables(gold, _composed(system), side, tokenize).items():
            result = Score(table.total(table.rows.sum(axis=0)), table.signature)
            if resamples:
                samples = significance.resample(table.rows, table.total, resamples, seed)
                low, high = significance.interval(samples)
                result = replace(result, low=low, high=high)
                if name in first:
                    difference = result.score - first[name][0]
                    p_value = significance.p_value(difference, samples - first[name][1])
                    result = replace(result, difference=difference, p_value=p_value)
                first.setdefault(name, (result.score, samples))
            results[-1][name] = result
    return results


def side_of(lines: Sequence[str]) -> Side:
    """Lines are text if a tenth are punctuated. Bare text is safely scored as glosses are."""
    written = [line for line in lines if line.strip()]
    punctuated = sum(bool(_PUNCTUATED.search(line)) for line in written)
    return "text" if 10 * punctuated >= len(written) or _is_unspaced(written) else "gloss"


def meteor(gold: Sequence[str], predicted: Sequence[str]) -> float:
    """METEOR (Lavie and Agarwal 2007) of two lists of words, on exact matches only, from 0 to 1."""
    places = defaultdict(list)
    for place, word in enumerate(gold):
        places[word].append(place)
    # As in NLTK, a word that is repeated is matched from the right.
    matches = {
        (place, places[word].pop())
        for place, word in reversed(list(enumerate(predicted)))
        if places[word]
    }
    if not matches:
        return 0.0
    chunks = sum((ours - 1, theirs - 1) not in matches for ours, theirs in matches)
    harmonic_mean = len(matches) / (0.9 * len(gold) + 0.1 * len(predicted))
    return harmonic_mean * (1 - 0.5 * (chunks / len(matches)) ** 3)


def rouge_l(gold: Sequence[str], predicted: Sequence[str]) -> float:
    """F1 of the longest common subsequence of two lists of words (Lin 2004), from 0 to 1."""
    places: dict[str, int] = defaultdict(int)
    for place, word in enumerate(gold):
        places[word] |= 1 << place
    # A row of the usual table, as the bits of one integer: a 0 wherever the row steps up.
    row = ones = (1 << len(gold)) - 1
    for word in predicted:
        matched = row & places[word]
        row = ((row + matched) | (row - matched)) & ones
    common = len(gold) - row.bit_count()
    return 2 * common / (len(gold) + len(predicted)) if common else 0.0


def words(line: str, side: Side) -> list[str]:
    """What METEOR and ROUGE-L count: whole glosses, or words (in unspaced scripts, characters)."""
    return line.lower().split() if side == "gloss" else _WORD.findall(line.lower())


def _check(gold: Sequence[str], systems: Sequence[Sequence[str]]) -> None:
    if not any(line.strip() for line in gold):
        raise SignlociError("there are no gold translations.", "Give one translation a line.")
    for system in systems:
        if len(system) != len(gold):
            raise SignlociError(
                f"{len(system):,} predicted lines for {len(gold):,} gold lines.",
                "Give one line for each gold line, and an empty one where there is no translation.",
            )


def _composed(lines: Sequence[str]) -> list[str]:
    return [unicodedata.normalize("NFC", line) for line in lines]


def _is_unspaced(lines: Sequence[str]) -> bool:
    text = "".join(lines)
    return 2 * len(_UNSPACED_LETTER.findall(text)) > len(text) > 10 * text.count(" ")


def _tokenizer(gold: Sequence[str], side: Side) -> str:
    if side == "gloss":
        return "none"
    return "char" if _is_unspaced(gold) else "intl"


def _tables(gold: list[str], predicted: list[str], side: Side, tokenize: str) -> dict[str, _Table]:
    caseless = side == "gloss"
    pairs = [(words(a, side), words(b, side)) for a, b in zip(gold, predicted, strict=True)]
    units = f"case:lc|tok:{'none' if side == 'gloss' else 'words'}|mean:segments"
    return {
        "bleu": _sacre(BLEU(caseless, force=True, tokenize=tokenize), gold, predicted),
        "chrf": _sacre(CHRF(lowercase=caseless), gold, predicted),
        "meteor": _mean(meteor, pairs, f"match:exact|alpha:0.9|beta:3|gamma:0.5|{units}"),
        "rouge_l": _mean(rouge_l, pairs, f"measure:f1|{units}"),
    }


def _sacre(metric: Metric, gold: list[str], predicted: list[str]) -> _Table:
    """sacreBLEU's statistics, by the two methods that its own bootstrap uses."""
    rows = np.array(metric._extract_corpus_statistics(predicted, [gold]), dtype=np.float64)

    def total(sums: Floats) -> float:
        return min(100.0, float(metric._compute_score_from_stats(sums.tolist()).score))

    return _Table(rows, total, str(metric.get_signature()))


def _mean(
    measure: Callable[[Sequence[str], Sequence[str]], float],
    pairs: list[tuple[list[str], list[str]]],
    signature: str,
) -> _Table:
    """A segment with no words on either side says nothing about the system, and is not counted."""
    rows = np.array([(measure(a, b), bool(a or b)) for a, b in pairs], dtype=np.float64)
    return _Table(rows, lambda sums: float(100 * sums[0] / max(sums[1], 1)), signature)
