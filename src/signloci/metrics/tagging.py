"""How far two sequences of tags agree. Scores run from 0 to 100, and kappa from -1 to 1."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from msgspec import Struct

Span = tuple[int, int]  # the places of a name's first and last signs


class Matches(Struct, frozen=True):
    """How often something is in the gold, in the prediction, and in both."""

    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float | None:
        return percent(self.correct, self.predicted)

    @property
    def recall(self) -> float | None:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float | None:
        return percent(2 * self.correct, self.gold + self.predicted)


class TagScores(Struct, frozen=True, kw_only=True):
    """A figure is None where there is nothing to count, as the paper's Table 1 has N/A."""

    signs: int
    accuracy: float | None
    kappa: float
    tags: dict[str, Matches]
    unseen_signs: int
    unseen_accuracy: float | None
    confusions: list[tuple[str, str, int]]  # gold, predicted and how often, commonest first


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def accuracy(gold: Sequence[str], predicted: Sequence[str]) -> float | None:
    return percent(sum(a == b for a, b in zip(gold, predicted, strict=True)), len(gold))


def kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
    """Cohen's kappa. Two annotators who only ever give one and the same label get 1."""
    total = len(first)
    agreed = sum(a == b for a, b in zip(first, second, strict=True))
    theirs = Counter(second)
    by_chance = sum(count * theirs[label] for label, count in Counter(first).items())
    if by_chance == total**2:
        return 1.0
    return (agreed * total - by_chance) / (total**2 - by_chance)


def score(gold: Sequence[str], predicted: Sequence[str], unseen: Iterable[int] = ()) -> TagScores:
    """`unseen` holds the places of the signs whose glosses were not in the training data."""
    pairs = Counter(zip(gold, predicted, strict=True))
    in_gold, in_prediction = Counter(gold), Counter(predicted)
    new = list(unseen)
    return TagScores(
        signs=len(gold),
        accuracy=accuracy(gold, predicted),
        kappa=kappa(gold, predicted),
        tags={
            tag: Matches(in_gold[tag], in_prediction[tag], pairs[tag, tag])
            for tag in sorted(in_gold | in_prediction)
        },
        unseen_signs=len(new),
        unseen_accuracy=accuracy([gold[i] for i in new], [predicted[i] for i in new]),
        confusions=[(a, b, count) for (a, b), count in pairs.most_common() if a != b],
    )


def name_spans(marks: Sequence[str]) -> set[Span]:
    """The well-formed names in a sequence of B, I, E, S and empty marks."""
    spans: set[Span] = set()
    start = None
    for place, mark in enumerate(marks):
        if mark == "S":
            spans.add((place, place))
        elif mark == "E" and start is not None:
            spans.add((start, place))
        if mark != "I":
            start = place if mark == "B" else None
    return spans


def score_names(gold: Sequence[str], predicted: Sequence[str]) -> Matches:
    """A name counts only if both its ends are right."""
    expected, found = name_spans(gold), name_spans(predicted)
    return Matches(len(expected), len(found), len(expected & found))


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float | None:
    """The mean gap between confidence and accuracy over ten equal bands, in points."""
    gaps = [0.0] * 10
    for confidence, hit in zip(confidences, right, strict=True):
        gaps[min(max(int(confidence * 10), 0), 9)] += confidence - hit
    return percent(sum(map(abs, gaps)), len(right))
