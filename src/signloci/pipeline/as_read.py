"""What a program has changed in the transcript itself, between two calls of the library."""

from collections.abc import Iterator
from itertools import chain
from numbers import Integral
from operator import attrgetter
from typing import Any

from signloci import conventions
from signloci.conventions.linearize import LEXICAL
from signloci.document import UNREAD, Document, Sign, Utterance, edits, stages, view
from signloci.support.errors import SignlociError

_TIMES = ("start_ms", "end_ms")
_OF_A_SIGN = ("gloss", "signer", *_TIMES, "hand", "second_gloss", "mouthing", "extra")
_OF_AN_UTTERANCE = ("signer", *_TIMES, "id", "translations", "extra")
_TYPES = ((("gloss",), (str,), "a str"), (_TIMES, (Integral, type(None)), "an int or None"))
_of_a_sign = attrgetter(*_OF_A_SIGN[:-1])

Rows = dict[Sign | Utterance, tuple[Any, ...]]


class AsRead:
    """Only an ELAN file's transcript is kept whole: it is the one that can take no change."""

    def __init__(self, document: Document) -> None:
        self.glosses = [sign.gloss for sign in document.signs]
        self.signs = document.signs
        self.rows = _rows(document) if isinstance(document.source, bytes) else {}


def remember(document: Document) -> Document:
    document.as_read = AsRead(document)
    return document


def notice(document: Document) -> None:
    """Take changed labels for a person's, and read new and changed glosses."""
    signs = document.signs
    _check(signs)
    edits.take(document)
    before = document.as_read
    glosses = [sign.gloss for sign in signs]
    if isinstance(before, AsRead) and (signs != before.signs or glosses != before.glosses):
        known = dict(zip(before.signs, before.glosses, strict=True))
        read = conventions.required_by(document).read
        for sign in signs:
            if known.get(sign, sign.gloss) != sign.gloss or sign.reading == UNREAD:
                sign.reading = read(sign.gloss)
                if sign.twin:
                    sign.twin.gloss, sign.twin.reading = sign.gloss, sign.reading
        before.signs, before.glosses = signs, glosses
        stages.run(document, LEXICAL)


def refuse_to_drop(document: Document) -> None:
    """An ELAN file's own tiers are written back as they were read, so they can take no change."""
    before = document.as_read
    if not isinstance(document.source, bytes) or not isinstance(before, AsRead):
        return
    if change := next(_changes(before.rows, _rows(document)), ""):
        raise SignlociError(
            f"{change}, but an ELAN file's own tiers are written back as they were read.",
            "Make the change in ELAN, or write another format. Or set doc.source = None, "
            "to write a new ELAN file without the tiers that signloci does not read.",
            path=document.path,
        )


def _rows(document: Document) -> Rows:
    rows: Rows = {
        each: (
            each.signer,
            each.start_ms,
            each.end_ms,
            each.id,
            dict(view.own_translations(each)),
            dict(each.extra or {}),
        )
        for each in document.utterances
    }
    return rows | {
        sign: (*_of_a_sign(sign), (sign.extra and sign.extra.copy()) or None)
        for sign in document.signs
    }


def _changes(before: Rows, now: Rows) -> Iterator[str]:
    for item in chain(before, now) if before != now else ():
        if item not in before or item not in now:
            yield f"{item!r} was {'removed' if item in before else 'added'}"
        else:
            fields = _OF_A_SIGN if isinstance(item, Sign) else _OF_AN_UTTERANCE
            for field, old, new in zip(fields, before[item], now[item], strict=True):
                if old != new:
                    yield f"{item!r} has changed in `{field}`"


def _check(signs: list[Sign]) -> None:
    for fields, kinds, wanted in _TYPES:
        for field in fields:
            values = list(map(attrgetter(field), signs))
            for kind in set(map(type, values)):
                if not issubclass(kind, kinds):
                    place = list(map(type, values)).index(kind)
                    raise TypeError(
                        f"{signs[place]!r}: {field} must be {wanted}, not {values[place]!r}"
                    )
