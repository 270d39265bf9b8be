"""Names in the BIES scheme: Beginning, Inside, End, Singleton."""

from collections.abc import Sequence

from signloci.document import Document, Kind, Sign

MARKS = ("", "B", "I", "E", "S")
# By whether the sign before, and the sign after, are part of the same name.
_BY_NEIGHBOURS = {(False, False): "S", (False, True): "B", (True, False): "E", (True, True): "I"}


def of(document: Document, tags: Sequence[str]) -> list[str]:
    """A mark for each sign, given its UPOS. A run of proper nouns in an utterance is one name."""
    marks: list[str] = []
    for utterance in document.utterances:
        marks += _marks(utterance.signs, tags[len(marks) : len(marks) + len(utterance.signs)])
    return marks


def given(document: Document, tags: Sequence[str]) -> list[str]:
    """As `of`, but with the marks that people gave wherever they gave one."""
    return [
        sign.name if "name" in sign.human and sign.name in MARKS else mark
        for sign, mark in zip(document.signs, of(document, tags), strict=True)
    ]


def _marks(signs: Sequence[Sign], tags: Sequence[str]) -> list[str]:
    if "PROPN" not in tags:
        return [""] * len(tags)
    joined = [
        tags[place - 1] == tags[place] == "PROPN" and _continues(signs[place - 1], signs[place])
        for place in range(1, len(tags))
    ]
    return [
        _BY_NEIGHBOURS[before, after] if tag == "PROPN" else ""
        for tag, before, after in zip(tags, [False, *joined], [*joined, False], strict=True)
    ]


def _continues(before: Sign, sign: Sign) -> bool:
    """A name sign is a whole name, and a name that is repeated or spelled out starts afresh."""
    whole = any(
        each.kind is Kind.NAME and "fingerspelled" not in each.reading.marks
        for each in (before, sign)
    )
    return not whole and before.reading.words != sign.reading.words
