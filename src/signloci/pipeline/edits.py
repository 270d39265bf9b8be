"""What a program has changed in a document between two calls of the library.

As in a file, a label that is no longer what signloci left there is a person's.
"""

from numbers import Integral
from operator import attrgetter

from msgspec.structs import replace

from signloci import conventions
from signloci.document import LABELS, UNREAD, Document, Sign, Utterance
from signloci.errors import SignlociError

_TAGS = ("upos", "xpos", "name")
_COREFERENCE = ("chain", "referent", "function")
_TIMES = ("start_ms", "end_ms")
_OF_A_SIGN = ("gloss", "signer", *_TIMES, "hand", "second_gloss", "mouthing")
_OF_AN_UTTERANCE = ("signer", *_TIMES, "id", "translations")
_ON_OUR_TIERS = ("certainty", "words", "mentions")
_labels = attrgetter(*LABELS)


class Baseline:
    """A document as the library last saw it."""

    def __init__(self, document: Document) -> None:
        self.signs = _copies(document)
        self.transcript = _transcript(document) if isinstance(document.source, bytes) else None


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
    for sign in signs:
        _check(sign)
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
    if document.source is None or not isinstance(baseline, Baseline) or not baseline.transcript:
        return
    before, now = baseline.transcript, _transcript(document)
    for item in before | now:
        if item not in before or item not in now:
            change = "was added" if item in now else "was removed"
        elif before[item] != now[item]:
            field = next(key for key, value in now[item].items() if before[item][key] != value)
            change = f"has changed in `{field}`"
        else:
            continue
        raise SignlociError(
            f"{item!r} {change}, but an ELAN file's own tiers are written back as they were read.",
            "Make the change in ELAN, or write another format. Or set doc.source = None, "
            "to write a new ELAN file without the tiers that signloci does not read.",
            path=document.path,
        )


def _copies(document: Document) -> dict[Sign, Sign]:
    return {sign: replace(sign) for sign in document.signs}


def _transcript(document: Document) -> dict[Utterance | Sign, dict[str, object]]:
    found: dict[Utterance | Sign, dict[str, object]] = {}
    for utterance in document.utterances:
        items: list[Utterance | Sign] = [utterance, *utterance.signs]
        for item in items:
            fields = _OF_AN_UTTERANCE if item is utterance else _OF_A_SIGN
            found[item] = {field: getattr(item, field) for field in fields}
            extra = (item.extra or {}).items()
            found[item]["extra"] = {key: value for key, value in extra if key not in _ON_OUR_TIERS}
        found[utterance]["translations"] = dict(utterance.translations)
    return found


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


def _check(sign: Sign) -> None:
    for field in ("gloss", *LABELS):
        if not isinstance(value := getattr(sign, field), str):
            raise TypeError(f'{sign!r}: {field} must be a str, or "" for none, not {value!r}')
    for field in _TIMES:
        if not isinstance(value := getattr(sign, field), Integral | None):
            raise TypeError(f"{sign!r}: {field} must be an int or None, not {value!r}")
    if sign.human:
        if not set(sign.human) <= set(LABELS):
            raise ValueError(f"{sign!r}: human must be a set of {LABELS}, not {sign.human!r}")
        sign.human = frozenset(sign.human)
