"""Signs from a line of glosses, each with optional features: `CASA￨NOUN LUIS￨PROPN￨S`."""

import re
from collections.abc import Sequence

from signloci.document import LABELS, TAG_MARK, UPOS, Sign, record

# A meaning or a referent belongs to its gloss, spaces and all: 5"no idea", PNT[la loutre].
_TOKEN = re.compile(
    r'[^\s"]+"(?!\s)[^"￨]*"[^\s"]*(?!\S)|(?:IX|PNT)[(\[][^()\[\]￨]{1,40}[)\]]\S*|\S+'
)
_DRAFT = re.compile(r"\?(?=.)([0-9a-f]{2})?(?:n([0-9a-f]{2}))?")
_NAME_TAGS = frozenset("BIES")
_HUMAN = {label: frozenset({label}) for label in ("upos", "xpos", "name")}
_SAMPLE_LINES = 200


def with_tag_marks(lines: Sequence[str]) -> list[str]:
    """`CASA|NOUN` and `CASA/NOUN` become `CASA￨NOUN`, if most of a file's tokens are like that."""
    sample = " ".join(lines[:_SAMPLE_LINES])
    count = len(sample.split())
    for mark in "" if TAG_MARK in sample else "|/":
        tagged = re.compile(rf"(?<=\S)[{mark}]([^\s{mark}]+)(?:[{mark}]([BIES]))?(?!\S)")
        if sum(found[1] in UPOS for found in tagged.finditer(sample)) > max(count / 2, 1):
            return [tagged.sub(_marked, line) for line in lines]
    return list(lines)


def _marked(found: re.Match[str]) -> str:
    return "".join(TAG_MARK + feature for feature in found.groups() if feature)


def split(line: str) -> list[str]:
    may_have_spaces = '"' in line or "(" in line or "[" in line
    return _TOKEN.findall(line) if may_have_spaces else line.split()


def signs_of(line: str) -> list[Sign]:
    if TAG_MARK not in line:
        return [Sign(token) for token in split(line)]
    return [_tagged(token) for token in split(line)]


def token_of(sign: Sign, *, tagged: bool = False) -> str:
    """Always one token: a space within a gloss becomes `_`."""
    parts = [sign.gloss]
    if tagged:
        parts += [sign.upos or sign.xpos, sign.name]
        parts += (sign.extra or {}).get("features", "").split()
        parts.append(_draft_feature(sign))
    cleaned = ("_".join(part.replace(TAG_MARK, "|").split()) for part in parts)
    return TAG_MARK.join(filter(None, cleaned))


def _draft_feature(sign: Sign) -> str:
    """`?3f` says that a model gave the tag, and `?3fn4a` the name tag too. Each is a hint."""
    tag = "upos" if sign.upos else "xpos"
    hints = (
        letter + record.hint(sign.label(name))
        for letter, name in (("", tag), ("n", "name"))
        if sign.label(name) and name not in sign.human
    )
    return f"?{text}" if (text := "".join(hints)) else ""


def _mark_as_drafts(sign: Sign, tag_hint: str | None, name_hint: str | None) -> None:
    """A tag that no longer fits its hint was corrected by a person."""
    hints = {"upos": tag_hint, "xpos": tag_hint, "name": name_hint}
    drafts = sorted(name for name in sign.human if hints[name] == record.hint(sign.label(name)))
    sign.marks = ".".join(record.by_model(LABELS[name].code, sign.label(name)) for name in drafts)
    sign.human = sign.human.difference(drafts)


def give(sign: Sign, label: str, value: str) -> None:
    """Set a label as a person's."""
    sign.set_label(label, value)
    sign.human = sign.human | {label} if sign.human else _HUMAN.get(label, frozenset({label}))


def give_tag(sign: Sign, tag: str) -> None:
    """A Universal Dependencies tag goes to `upos`, and any other to `xpos`."""
    if tag and tag != "_":
        give(sign, "upos" if tag in UPOS else "xpos", tag)


def _tagged(token: str) -> Sign:
    gloss, *features = token.split(TAG_MARK)
    if not gloss or not features:
        return Sign(token)
    sign = Sign(gloss)
    draft = _DRAFT.fullmatch(features[-1]) if len(features) > 1 else None
    features = features[:-1] if draft else features
    tag = features.pop(0)
    give_tag(sign, tag.upper() if draft and tag.upper() in UPOS else tag)
    if features and features[0] in _NAME_TAGS:
        give(sign, "name", features.pop(0))
    if features:
        sign.extra = {"features": " ".join(features)}
    if draft:
        _mark_as_drafts(sign, *draft.groups())
    return sign
