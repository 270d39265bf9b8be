"""The record of what signloci wrote in a file, and what a difference from it means.

Beside each sign a format stores marks such as `u:3fa2c1.c!91c07b~4e`. Each is a field's code, who
gave the value, and the value's fingerprint:

    :   a model
    +   a person, in the input that this file was made from
    !   a person, in this file. After `~` stands a hint of what the input had, if it had anything.

A value that no longer matches its mark is a person's edit. The record has fingerprints, not copies,
so that a name which is erased does not live on in it, and Find and Replace cannot change it.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter, getitem
from typing import NamedTuple
from zlib import crc32

from msgspec.structs import replace

from signloci.document import view
from signloci.document.fields import DRAFT, LABELS, Field, LabelError, plain
from signloci.document.layers import Columns, Record, combined
from signloci.document.transcript import NOBODY, SLOTS, Document, Sign, Utterance

BY_MODEL, FROM_INPUT, CORRECTED = ":", "+", "!"
NO_LABEL = "-"
"""In place of a fingerprint: no person had given the label."""

_MARK = re.compile(r"([a-z_]*)([:+!])([0-9a-f]+)(?:~([0-9a-f]+))?")
_NOT_NORMAL = ".?"  # equals no mark
_REMEMBERED = 2**14  # values of one field: about a corpus's different glosses
_HINT = slice(-2, None)
_slots_of = attrgetter(*SLOTS)


class Mark(NamedTuple):
    by: str
    fingerprint: str
    hint: str = ""

    @property
    def input_hint(self) -> str:
        """Of the input's value when this was written. Empty if it had none."""
        return self.fingerprint[_HINT] if self.by == FROM_INPUT else self.hint

    def text(self, code: str = "") -> str:
        return f"{code}{self.by}{self.fingerprint}{'~' * bool(self.hint)}{self.hint}"


@lru_cache(maxsize=2**14)
def fingerprint(value: str) -> str:
    return f"{crc32(plain(value).encode(errors='replace')) & 0xFFFFFF:06x}"


def hint(value: str) -> str:
    """Enough to notice that a value has changed, and too little to guess a name from.

    These two digits differ between any two tags, and between any two values of other fixed lists.
    """
    return fingerprint(value)[_HINT]


@lru_cache(maxsize=2**14)
def parse(marks: str) -> dict[str, Mark]:
    """By code. The result is shared, and must not be changed."""
    return {code: Mark(*rest) for code, *rest in _MARK.findall(marks.lower())}


@lru_cache(maxsize=2**14)
def by_model(code: str, value: str) -> str:
    """The mark for a text that signloci wrote."""
    return f"{code}{BY_MODEL}{fingerprint(value)}"


class _ModelMarks(dict[str, str]):
    """One field's part of a sign's marks, by value, where a model wrote just that value."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def __missing__(self, value: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        is_normal = self.field.tidy(plain(value)) == value
        part = value and "." + by_model(self.field.code, value)
        return self.setdefault(value, part if is_normal else _NOT_NORMAL)


_MODEL_MARKS = {name: _ModelMarks(LABELS[name]) for name in SLOTS}


def model_marks(columns: Mapping[str, Sequence[str]], count: int) -> list[str]:
    """The marks that each of `count` signs would have if a model had written all these labels."""
    parts = [
        map(_MODEL_MARKS[name].__getitem__, columns[name]) for name in SLOTS if name in columns
    ]
    return [text[1:] for text in map("".join, zip(*parts, strict=True))] or [""] * count


def may_have_any(codes: Iterable[str], marks: str) -> bool:
    """Far quicker than `parse`, and never wrong when it says no."""
    text = marks.lower().replace(FROM_INPUT, BY_MODEL).replace(CORRECTED, BY_MODEL)
    return any(code + BY_MODEL in text for code in codes)


def is_as_written(value: str, marks: str, code: str) -> bool:
    mark = parse(marks).get(code)
    return mark is not None and mark.fingerprint == fingerprint(value)


@lru_cache(maxsize=2**10)
def checked_names(human: frozenset[str]) -> str:
    """What people see beside a sign: `upos chain`."""
    return " ".join(name for name in LABELS if name in human)


@lru_cache(maxsize=2**10)
def names_in(checked: str) -> frozenset[str]:
    """The labels that such a text names. Any other word, such as `yes`, would be lost."""
    known = {word: field.name for field in LABELS.values() for word in (field.name, field.column)}
    words = re.findall(r"[^\s,;]+", checked)
    if unknown := [word for word in words if word.lower() not in known]:
        raise LabelError(
            f"{unknown[0][:40]!r} is not the name of a label.",
            "Name the labels that you checked, such as: upos chain referent function",
        )
    return frozenset(known[word.lower()] for word in words) or NOBODY


class Recorder:
    """Gives a writer the marks of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._known: dict[tuple[tuple[str, ...], frozenset[str]], str] = {}
        history = document.history
        self._history = history if history and history.continues else None
        self._input = _labels_of_input(document, continues=self._history is not None)

    def record(self, transcript: Callable[[], str]) -> Record:
        document = self._document
        models = {
            field: layer.author.name
            for layer in reversed(document.layers)
            if not layer.is_checked and layer.author.name
            for field in layer.columns
            if field in ("upos", "chain") or field.startswith(DRAFT)
        }
        history = self._history
        about = history.record if history else record_of(document)
        is_new = history is None or history.has_inputs_transcript
        return replace(
            about, transcript=transcript() if is_new else about.transcript, models=models
        )

    def marks(self, sign: Sign) -> str:
        if not (sign.human or sign.more):
            text = "".join(map(getitem, _MODEL_MARKS.values(), _slots_of(sign)))
            if _NOT_NORMAL not in text:
                return text[1:]
        if sign.more or (sign.human and self._input is not None):
            return self._marks(sign)
        key = _slots_of(sign), sign.human
        if (marks := self._known.get(key)) is None:
            marks = self._known[key] = self._marks(sign)
        return marks

    def draft_marks(self, utterance: Utterance) -> dict[str, str]:
        """By language."""
        drafts = {language: by_model("", text) for language, text in utterance.drafts.items()}
        return drafts | {
            language: self._checked(DRAFT + language, utterance.key, text).text()
            for language, text in utterance.reworded.items()
        }

    def _marks(self, sign: Sign) -> str:
        marks = []
        for name, field in LABELS.items():
            if name in sign.human:
                marks.append(self._checked(name, sign.id, sign.label(name)).text(field.code))
            elif value := sign.label(name):
                marks.append(by_model(field.code, value))
        return ".".join(marks)

    def _checked(self, field: str, id: str, value: str) -> Mark:
        if self._input is None:
            return Mark(FROM_INPUT, fingerprint(value))
        had = self._history.input.get(field, {}).get(id) if self._history else None
        if had is None:
            given = self._input.get(field, {}).get(id)
            if given == value:
                return Mark(FROM_INPUT, fingerprint(value))
            had = NO_LABEL if given is None else hint(given)
        return Mark(CORRECTED, fingerprint(value), had.replace(NO_LABEL, ""))


def _labels_of_input(document: Document, *, continues: bool) -> Columns | None:
    """None if every label of a person's is the input's."""
    if continues:
        return combined(layer for layer in document.layers if layer.author.kind == "file")
    as_read = [layer for layer in document.layers if not (layer.is_checked and layer.author.name)]
    if len(as_read) == len(document.layers):
        return None
    return view.checked_labels(replace(document, layers=as_read))


def record_of(source: Document) -> Record:
    """About an input. If it is annotated, it may have labels that its original transcript lacks."""
    return Record(hint(source.name), annotated=source.history is not None)
