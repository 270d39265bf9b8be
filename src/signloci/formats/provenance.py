"""Telling a person's labels from a model's, in files that people edit by hand.

Beside each sign stands a record such as `u3fa2c1.c91c07b`: for each label that a model wrote, a
letter and a fingerprint of the value. A label that has no fingerprint, or no longer matches it,
is a person's. A letter with a dash (`c-`) marks a label that a person left empty.

They are fingerprints, not copies, so that Find and Replace cannot change label and record alike.
"""

import unicodedata
from functools import lru_cache
from operator import attrgetter
from zlib import crc32

from signloci.document import LABELS, Sign, Utterance

_LETTERS = {
    "lexical": "l",
    "upos": "u",
    "xpos": "x",
    "name": "n",
    "chain": "c",
    "referent": "r",
    "function": "f",
}
_labels_of = attrgetter(*LABELS)


@lru_cache(maxsize=2**14)
def fingerprint(value: str) -> str:
    """Blind to what saving a file may change: spacing, and how accents are composed."""
    plain = unicodedata.normalize("NFC", " ".join(value.split()))
    return f"{crc32(plain.encode()) & 0xFFFFFF:06x}"


def record(sign: Sign) -> str:
    """Empty if every label is a person's."""
    return _record(_labels_of(sign), sign.human)


def by_model(sign: Sign) -> tuple[str, ...]:
    """The labels that a model filled."""
    return _by_model(_labels_of(sign), sign.human)


def settle(sign: Sign, written: str) -> None:
    """Fill `sign.human`, given the labels as they now stand and the record beside them."""
    sign.human = _human(_labels_of(sign), written)


def record_drafts(utterance: Utterance) -> dict[str, str]:
    return {language: fingerprint(text) for language, text in utterance.drafts.items()}


def settle_drafts(utterance: Utterance, written: dict[str, str]) -> None:
    """A draft that a person has reworded is their translation, where there is no other."""
    for language, text in list(utterance.drafts.items()):
        reworded = language in written and written[language] != fingerprint(text)
        if reworded and language not in utterance.translations:
            utterance.translations[language] = utterance.drafts.pop(language)


@lru_cache(maxsize=2**14)
def _record(values: tuple[str, ...], human: frozenset[str]) -> str:
    marks = []
    for label, value in zip(LABELS, values, strict=True):
        if value and label not in human:
            marks.append(_LETTERS[label] + fingerprint(value))
        elif not value and label in human:
            marks.append(_LETTERS[label] + "-")
    return ".".join(marks)


@lru_cache(maxsize=2**14)
def _human(values: tuple[str, ...], written: str) -> frozenset[str]:
    marks = {mark[:1]: mark[1:] for mark in written.lower().split(".")}
    return frozenset(
        label
        for label, value in zip(LABELS, values, strict=True)
        if marks.get(_LETTERS[label]) != (fingerprint(value) if value else None)
    )


@lru_cache(maxsize=2**14)
def _by_model(values: tuple[str, ...], human: frozenset[str]) -> tuple[str, ...]:
    pairs = zip(LABELS, values, strict=True)
    return tuple(label for label, value in pairs if value and label not in human)
