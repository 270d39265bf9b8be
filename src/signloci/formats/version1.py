"""Bringing what version 1 of our formats stored up to the present record. Nothing else knows it.

Version 1 marked only a model's values, and did not say which of a person's came from the input. So
each of those counts as given in this file, and none gives way to the input unasked.
"""

import re
from collections.abc import Mapping

from signloci import mentions
from signloci.document import LABELS, Document, Sign, record
from signloci.document.layers import Record
from signloci.document.transcript import SLOTS

_MARK = re.compile(r"([luxncrf])([0-9a-f]{6}|-)")
_EXTENT = re.compile(r"(-?\d{1,9}),(-?\d{1,9}),(\S*)")
_ANSWERS = ("certainty", "words", "word_places")

COLUMNS = frozenset(SLOTS)
"""The labels that had a column. A later label's name may be that of a user's own column."""


def is_its_record(marks: str) -> bool:
    return all(_MARK.fullmatch(mark) for mark in marks.lower().split("."))


def from_marks(sign: Sign) -> None:
    """In a table or CoNLL-U, `u3fa2c1.c-` was a model's tag and a chain that a person emptied."""
    marks = dict(_MARK.findall(sign.marks.lower()))
    found = {name: marks[code] for name in SLOTS if (code := LABELS[name].code) in marks}
    from_fingerprints(sign, found)


def from_human(sign: Sign) -> None:
    """JSON Lines listed a person's labels, and all others were a model's."""
    models = (name for name in SLOTS if name not in sign.human and sign.label(name))
    found = dict.fromkeys(sign.human, "-")
    from_fingerprints(sign, found | {name: record.fingerprint(sign.label(name)) for name in models})


def from_fingerprints(sign: Sign, written: Mapping[str, str]) -> None:
    """`written` has the fingerprint of each value that a model wrote."""
    marks = []
    for name, field in LABELS.items():
        value = sign.label(name)
        if value and written.get(name) == record.fingerprint(value):
            marks.append(record.by_model(field.code, value))
        elif value or name in written:
            marks.append(_persons(name, value))
    sign.marks, sign.human = ".".join(marks), frozenset()


def draft_marks(fingerprints: Mapping[str, str]) -> dict[str, str]:
    return {language: record.BY_MODEL + each for language, each in fingerprints.items()}


def upgrade(document: Document) -> Record:
    """Move into labels what stood in `extra` and in links. The marks must be upgraded first."""
    signs = document.signs
    if any(sign.extra and "mentions" in sign.extra for sign in signs):
        _upgrade_mentions(signs)
    for sign in signs:
        if sign.link and any(sign.link.arguments):
            sign.set_label("arguments", arguments := ">".join(sign.link.arguments))
            sign.marks += "." + record.by_model(LABELS["arguments"].code, arguments)
        for name in _ANSWERS if sign.extra and _has_answers(sign.extra) else ():
            if sign.extra and (value := sign.extra.pop(name, "")):
                sign.set_label(name, value)
        sign.extra = sign.extra or None
    return Record()


def _persons(name: str, value: str) -> str:
    return record.Mark(record.CORRECTED, record.fingerprint(value)).text(LABELS[name].code)


def _has_answers(extra: dict[str, str]) -> bool:
    """Whether these are the workbench's, and not a user's own column of that name."""
    return "word_places" in extra or extra.get("certainty") in LABELS["certainty"].values


def _upgrade_mentions(signs: list[Sign]) -> None:
    """`-2,0,` was the extent of a sign's own mention, and `0,1,7` a further one, in chain 7."""
    for place, sign in enumerate(signs):
        entries = _EXTENT.findall((sign.extra or {}).get("mentions", ""))
        for before, after, chain in entries:
            first, last = place + int(before), place + int(after)
            if 0 <= first <= last < len(signs) and (chain or sign.chain):
                mentions.add_brackets(
                    signs, (first, last), chain or sign.chain, None if chain else place
                )
        if entries and sign.extra:
            del sign.extra["mentions"]
