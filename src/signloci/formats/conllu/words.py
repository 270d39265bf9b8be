"""A sign as the ten columns of a word line."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any
from urllib.parse import quote, unquote

from msgspec import Struct
from msgspec.structs import replace

from signloci.document import LABELS, UNREAD, Hand, HandPose, Link, Sign, record
from signloci.document.transcript import SLOTS
from signloci.formats import stored

COLUMNS = ("lemma", "feats", "head", "deprel", "deps")
"""Keys of Sign.extra for the columns that a Sign has no field for. `_` is left out."""

MISC = "conllu.misc"
"""The items of MISC that must be written back as they were."""

BEFORE, AFTER = "conllu.before", "conllu.after"
"""The lines of multiword ranges and empty nodes beside a word."""

CHECKED, RECORD, REST = "Checked", "ByModel", "Signloci"
PLACEHOLDER = "_\t_\t_\t_\t_\t0\t_\t_\tEmpty=Yes"
"""A sentence needs a word. This is the one that udapi reads as none."""

_AWKWARD = re.compile(r"[\x00-\x1f\x85\u2028\u2029]|^\s|\s$|(?<= ) ")
_RESERVED = re.compile(rf"[%|=]|{_AWKWARD.pattern}")
_KEPT = frozenset({MISC, BEFORE, AFTER})


class Rest(Struct, omit_defaults=True):
    """What neither a column nor a plain item of MISC can hold. None means: as they have it."""

    gloss: str | None = None
    upos: str | None = None
    xpos: str | None = None
    chain: str | None = None
    pose: HandPose | None = None
    twin: Sign | None = None
    link: Link | None = None
    extra: dict[str, str] | None = None


_NOTHING = Rest()


@lru_cache(maxsize=2**12)
def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


_ITEMS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "AlignBegin": ("start_ms", int),
    "AlignEnd": ("end_ms", int),
    "Signer": ("signer", str),
    "Hand": ("hand", lru_cache(maxsize=16)(Hand)),
    "SignId": ("id", str),
    "Gloss": ("second_gloss", str),
    "Mouthing": ("mouthing", str),
    "RoleShift": ("role_shift", str),
    "TagConfidence": ("tag_confidence", _finite),
    "Confidence": ("confidence", _finite),
}
_SLOT_ITEMS = [LABELS[name] for name in SLOTS if LABELS[name].misc]
_item_values = attrgetter(*(field for field, _ in _ITEMS.values()))


Parsers = dict[str, tuple[str, Callable[[str], Any]]]
"""By key of MISC: the attribute or label of a sign that it holds, and how to read the text."""


def parsers() -> Parsers:
    return _ITEMS | {field.misc: (field.name, str) for field in LABELS.values() if field.misc}


@lru_cache(maxsize=2**14)
def parse_item(item: str) -> tuple[str, Any] | None:
    """The field and value in an item of MISC, or None if writing them would not give it back."""
    key, _, text = item.partition("=")
    if not (text and (known := parsers().get(key))):
        return None
    field, parse = known
    try:
        value = parse(unquote(text))
    except ValueError:
        return None
    same = _text_item(key, value) == item if isinstance(value, str) else str(value) == text
    return (field, value) if same else None


def apply_rest(sign: Sign, rest: Rest) -> None:
    """A column that has been edited since counts for more than the exact value beside it."""
    if rest.gloss is not None and form_of(rest.gloss) == sign.gloss:
        sign.gloss = rest.gloss
    if rest.upos is not None and _tag(rest.upos) == (sign.upos or "_"):
        sign.upos = rest.upos
    if rest.xpos is not None and _tag(rest.xpos) == (sign.xpos or "_"):
        sign.xpos = rest.xpos
    if rest.chain is not None:
        sign.chain = rest.chain
    sign.pose, sign.twin, sign.link = rest.pose, rest.twin, rest.link
    if sign.twin:
        sign.twin.gloss = sign.twin.gloss or sign.gloss
    if rest.extra:
        sign.extra = rest.extra | (sign.extra or {})


def items_of(sign: Sign) -> dict[str, str]:
    """The items of MISC for a sign's own fields and labels, by key."""
    items = {
        key: _text_item(key, value) if isinstance(value, str) else f"{key}={value}"
        for key, value in zip(_ITEMS, _item_values(sign), strict=True)
        if value is not None and value != ""
    }
    for field in LABELS.values() if sign.more else _SLOT_ITEMS:
        if field.misc and (value := sign.label(field.name)):
            items[field.misc] = _text_item(field.misc, value)
    return items


def record_items(sign: Sign, recorder: record.Recorder) -> dict[str, str]:
    """Which labels are a person's, for people to see and for signloci."""
    items = {CHECKED: record.checked_names(sign.human).replace(" ", ",")} if sign.human else {}
    items[RECORD] = recorder.marks(sign)
    return {key: f"{key}={text}" for key, text in items.items() if text}


def rest_of(sign: Sign, recorder: record.Recorder) -> Rest:
    rest = Rest(pose=sign.pose, link=sign.link)
    if sign.twin is not None:
        # Nobody sees this copy, so it holds no gloss that would outlive a change to the sign's.
        twin = replace(sign.twin, reading=UNREAD)
        twin.gloss = "" if twin.gloss == sign.gloss else twin.gloss
        twin.lexical = twin.lexical if "lexical" in twin.human else ""
        rest.twin = stored.marked(twin, recorder)
    if form_of(sign.gloss) != sign.gloss:
        rest.gloss = sign.gloss
    if sign.upos and (sign.upos == "_" or _tag(sign.upos) != sign.upos):
        rest.upos = sign.upos
    if sign.xpos and (sign.xpos == "_" or _tag(sign.xpos) != sign.xpos):
        rest.xpos = sign.xpos
    if sign.extra:
        rest.extra = {
            key: value
            for key, value in sign.extra.items()
            if key not in _KEPT and (key not in COLUMNS or _column(value) == "_")
        } or None
    return rest


def rest_item(rest: Rest) -> str:
    """JSON has its own escapes for what would end an item or a column."""
    if rest == _NOTHING:
        return ""
    text = stored.encode(rest).decode().replace("|", r"\u007c").replace("=", r"\u003d")
    return f"{REST}=" + text.replace("  ", r" \u0020")


def line_of(number: int, sign: Sign, items: dict[str, str], extra: dict[str, str] | None) -> str:
    """`extra` is the sign's, with its tree numbered for the sentence as it now is."""
    tags = f"{_tag(sign.upos)}\t{_tag(sign.xpos)}"
    if not extra:
        misc = "|".join(items.values()) or "_"
        return f"{number}\t{form_of(sign.gloss)}\t_\t{tags}\t_\t_\t_\t_\t{misc}"
    lemma, feats, *syntax = (_column(extra.get(key, "")) for key in COLUMNS)
    links = "\t".join(syntax)
    misc = _merged(extra[MISC], items) if MISC in extra else "|".join(items.values())
    line = f"{number}\t{form_of(sign.gloss)}\t{lemma}\t{tags}\t{feats}\t{links}\t{misc or '_'}"
    return "\n".join(filter(None, (extra.get(BEFORE), line, extra.get(AFTER))))


def brackets_of(misc: str) -> str:
    return next((item[7:] for item in misc.split("|") if item.startswith("Entity=")), "")


def kept_brackets(sign: Sign) -> str:
    return brackets_of(sign.extra[MISC]) if sign.extra and MISC in sign.extra else ""


@lru_cache(maxsize=2**14)
def form_of(gloss: str) -> str:
    if _AWKWARD.search(gloss):
        gloss = " ".join(_AWKWARD.sub(" ", gloss).split())
    return gloss or "_"


@lru_cache(maxsize=2**14)
def _tag(value: str) -> str:
    """Tags may not have spaces."""
    return "_".join(form_of(value).split())


@lru_cache(maxsize=2**14)
def _column(value: str) -> str:
    return "_" if not value or _AWKWARD.search(value) else value


@lru_cache(maxsize=2**14)
def _text_item(key: str, value: str) -> str:
    return f"{key}=" + _RESERVED.sub(lambda found: quote(found[0]), str(value))


def _merged(kept: str, items: dict[str, str]) -> str:
    """The kept items in their order, with ours brought up to date among them."""
    pending = dict(items)
    merged = []
    for item in kept.split("|"):
        key = item.partition("=")[0]
        if key != "Entity" and parse_item(item) is None:
            merged.append(item)
        elif key in pending:
            merged.append(pending.pop(key))
    return "|".join([*merged, *pending.values()])
