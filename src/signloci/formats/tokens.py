"""Signs from a line of glosses, each with optional features: `CASA￨NOUN LUIS￨PROPN￨S`."""

import re
from collections.abc import Sequence

from signloci.document import TAG_MARK, UPOS, Sign

# A meaning in quotation marks belongs to its gloss, spaces and all: 5"no idea".
_TOKEN = re.compile(r'[^\s"]+"(?!\s)[^"￨]*"[^\s"]*(?!\S)|\S+')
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
    return _TOKEN.findall(line) if '"' in line else line.split()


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
    cleaned = ("_".join(part.replace(TAG_MARK, "|").split()) for part in parts)
    return TAG_MARK.join(filter(None, cleaned))


def give(sign: Sign, label: str, value: str) -> None:
    """Set a label as a person's."""
    setattr(sign, label, value)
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
    give_tag(sign, features.pop(0))
    if features and features[0] in _NAME_TAGS:
        give(sign, "name", features.pop(0))
    if features:
        sign.extra = {"features": " ".join(features)}
    return sign
