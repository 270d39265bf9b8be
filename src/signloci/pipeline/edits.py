"""What a program has changed in a document between two calls of the library.

As in a file, a label that is no longer what signloci left there is a person's.
"""

from collections.abc import Iterator
from itertools import chain
from numbers import Integral
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from signloci import conventions
from signloci.document import LABELS, UNREAD, Document, Sign, Utterance
from signloci.support.errors import SignlociError

_TAGS = ("upos", "xpos", "name")
_COREFERENCE = ("chain", "referent", "function")
_TIMES = ("start_ms", "end_ms")
_OF_A_SIGN = ("gloss", "signer", *_TIMES, "hand", "second_gloss", "mouthing")
_OF_AN_UTTERANCE = ("signer", *_TIMES, "id", "translations")
_ON_OUR_TIERS = ("certainty", "words", "mentions")
_TYPES = (
    (("gloss", *LABELS), (str,), 'a str, or "" for none'),
    (_TIMES, (Integral, type(None)), "an int or None"),
)
_labels = attrgetter(*LABELS)
_Item = TypeVar("_Item", Utterance, Sign)


class Baseline:
    """A document as it was read, and its signs as the library last saw them."""

    def __init__(self, document: Document) -> None:
        self.signs = _copies(document)
        self.signs_as_read = self.signs
        self.utterances_as_read = {
            each: replace(each, translations=each.translations.copy(), extra=_own(each))
            for each in document.utterances
        }


def remember(document: Document) -> Document:
    """Take the labels as they now stand for signloci's own doing."""
    if isinstance(document.baseline, Baseline):
        document.baseline.signs = _copies(document)
    else:
        document.baseline = Baseline(document)
    return document


def notice(document: Document) -> None:
    """Mark changed labels as a person's, and read changed glosses again."""
    signs = document.signs
    _check(signs)
    if not isinstance(document.baseline, Baseline):
        return
    before = document.baseline.signs
    moved = signs != list(before)
    for sign in signs:
        # A sign that is new here is the caller's own, unless it was read in another document.
        old = before.get(sign) or (Sign("") if sign.reading == UNREAD else sign)
        if _labels(sign) != _labels(old):
            _claim(sign, old)
        if sign.gloss != old.gloss:
            sign.reading = conventions.required_by(document).read(sign.gloss)
            if "lexical" not in sign.human:
                sign.lexical = sign.reading.lexical
            if sign.twin:
                sign.twin.gloss = sign.gloss
        if moved and sign.link:  # it counts places in the list of signs
            sign.link = replace(sign.link, antecedent=None, runners_up=())
    remember(document)


def refuse_to_drop(document: Document) -> None:
    """An ELAN file's own tiers are written back as they were read, so they can take no change."""
    baseline = document.baseline
    if not isinstance(document.source, bytes) or not isinstance(baseline, Baseline):
        return
    changes = chain(
        _changes(baseline.utterances_as_read, document.utterances, _OF_AN_UTTERANCE),
        _changes(baseline.signs_as_read, document.signs, _OF_A_SIGN),
    )
    if change := next(changes, ""):
        raise SignlociError(
            f"{change}, but an ELAN file's own tiers are written back as they were read.",
            "Make the change in ELAN, or write another format. Or set doc.source = None, "
            "to write a new ELAN file without the tiers that signloci does not read.",
            path=document.path,
        )


def _changes(
    before: dict[_Item, _Item], now: list[_Item], fields: tuple[str, ...]
) -> Iterator[str]:
    values = attrgetter(*fields)
    for item in before.keys() ^ now:
        yield f"{item!r} was {'removed' if item in before else 'added'}"
    for item, old in before.items():
        if values(item) != values(old):
            field = next(key for key in fields if getattr(item, key) != getattr(old, key))
            yield f"{item!r} has changed in `{field}`"
        if (item.extra or old.extra) and _own(item) != _own(old):
            yield f"{item!r} has changed in `extra`"


def _own(item: Utterance | Sign) -> dict[str, str]:
    """What of `extra` is on the corpus's own tiers."""
    return {key: value for key, value in (item.extra or {}).items() if key not in _ON_OUR_TIERS}


def _copies(document: Document) -> dict[Sign, Sign]:
    return {
        sign: replace(sign, extra=sign.extra.copy()) if sign.extra else replace(sign)
        for sign in document.signs
    }


def _claim(sign: Sign, old: Sign) -> None:
    """A label that comes with a new confidence or link is a model's, as from `tagging.tag`."""
    changed = {label for label in LABELS if getattr(sign, label) != getattr(old, label)}
    if sign.tag_confidence not in (None, old.tag_confidence):
        changed.difference_update(_TAGS)
    if sign.link not in (None, old.link):
        changed.difference_update(_COREFERENCE)
    sign.human |= changed
    if "upos" in changed:
        sign.tag_confidence = None
    if "chain" in changed:
        sign.link = sign.confidence = None
        if "referent" not in sign.human:
            sign.referent = ""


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
    for sign in signs:
        if sign.human:
            if not set(sign.human) <= set(LABELS):
                raise ValueError(f"{sign!r}: human must be a set of {LABELS}, not {sign.human!r}")
            sign.human = frozenset(sign.human)
