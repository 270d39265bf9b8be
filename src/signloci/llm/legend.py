"""What the marks in some glosses mean, told by example from how their convention reads them."""

from collections import defaultdict
from collections.abc import Iterable

from signloci.document import Kind, Reading

_EXAMPLES = 3
_KINDS = {
    Kind.FINGERSPELLING: "a fingerspelled word, often a name",
    Kind.NAME: "a name sign",
    Kind.DEPICTING: "a depicting sign, which shows a shape, a movement or how a thing is handled",
    Kind.GESTURE: "a gesture",
    Kind.BUOY: "a hand held in place, which stands for something or counts a list",
    Kind.UNCLEAR: "unclear or broken off",
}
_PERSONS = {1: "at oneself", 2: "at the addressee"}
_MARKS = ("verb", "compound", "negated", "plural", "agent", "repeated", "uncertain", "anonymous")


def legend(glosses: Iterable[tuple[str, Reading]]) -> list[str]:
    """A line for each meaning, such as `fs-ANN, fs-BO: a fingerspelled word, often a name`."""
    examples: dict[str, list[str]] = defaultdict(list)
    for gloss, reading in dict(glosses).items():
        for meaning in _meanings(reading):
            examples[meaning].append(gloss)
    return [f"{', '.join(found[:_EXAMPLES])}: {meaning}" for meaning, found in examples.items()]


def _meanings(reading: Reading) -> list[str]:
    if reading.kind is Kind.POINT:
        said = (_PERSONS.get(reading.person or 3), reading.number, reading.function)
        meanings = [", ".join(["a point", *filter(None, said)])]
    else:
        meanings = [_KINDS[reading.kind]] if reading.kind in _KINDS else []
    meanings += [f"marked as {mark}" for mark in reading.marks if mark in _MARKS]
    if reading.locus and "list" in reading.marks:
        meanings.append("aimed at a finger of the other hand, which stands for an item of a list")
    elif reading.locus:
        meanings.append("the letter names a locus, which keeps its referent until it gets another")
    elif any(reading.argument_loci):
        meanings.append("a verb that goes from one locus to another")
    return meanings
