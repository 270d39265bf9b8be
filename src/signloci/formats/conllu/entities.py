"""Chains as CorefUD's `Entity` brackets, one sentence at a time.

`(d2.c7--1)` is a mention of one sign, in chain `c7` of the file's second document. A longer one
opens with `(d2.c7--1` and closes with `d2.c7)`. Brackets by others stay as they were written for
as long as their mention exists.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from signloci import mentions
from signloci.document import Sign

FIELDS = "eid-etype-head-other"

_CHUNK = re.compile(r"\([^()]+\)?|[^()]+\)?")
_OUR_ID = re.compile(r"d[0-9]+\.([A-Za-z0-9_]+)")
_OUR_SINGLE = re.compile(rf"\(({_OUR_ID.pattern})--1\)")
_RESERVED = re.compile(r"[^A-Za-z0-9]")
_ESCAPED = re.compile(r"_((?!d[89a-f]\w\w_)[0-9a-f]{1,5}|10[0-9a-f]{4})_")


class Mention(NamedTuple):
    first: int
    last: int
    chain: str


class Brackets(NamedTuple):
    """What a sentence's brackets say."""

    mentions: dict[Mention, tuple[str, str]]  # each with its entity id and its opening text
    others: list[tuple[int, str]]  # parts of split mentions, and halves of those with empty nodes


def eid_of(chain: str, document_number: int) -> str:
    """An id that is unique in the file and free of the characters that brackets use."""
    return f"d{document_number}." + _RESERVED.sub(lambda found: f"_{ord(found[0]):x}_", chain)


def chain_of(eid: str) -> str:
    found = _OUR_ID.fullmatch(eid)
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), found[1]) if found else eid


def single_chain(brackets: str) -> str:
    """The chain, if the brackets are one mention of one sign as signloci writes it."""
    found = _OUR_SINGLE.fullmatch(brackets)
    return chain_of(found[1]) if found else ""


@lru_cache(maxsize=2**12)
def read_ours(brackets: str) -> tuple[str, str]:
    """The `single_chain`, and other people's brackets. Ours are made anew at each writing."""
    theirs = (chunk for chunk in _CHUNK.findall(brackets) if not _OUR_ID.search(chunk))
    return single_chain(brackets), "".join(theirs)


def mentions_of(signs: Sequence[Sign]) -> list[Mention]:
    chains = mentions.spans(signs)
    return [Mention(*span, chain) for chain, spans in chains.items() for span in spans]


def parse(words: Sequence[str], fields: str, *, ours: bool = False) -> Brackets:
    """From each word's brackets."""
    names = fields.split("-")
    opened: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    found = Brackets({}, [])
    for place, brackets in enumerate(words):
        for chunk in _CHUNK.findall(brackets):
            eid = text = chunk.strip("()")
            if chunk[0] == "(":
                values = dict(zip(names, text.split("-"), strict=False))
                eid = values.get("eid") or values.get("GRP", "")
            if not eid or "[" in eid or not (chunk[0] == "(" or opened[eid]):
                found.others.append((place, chunk))
                continue
            if chunk[0] == "(":
                opened[eid].append((place, text))
            if chunk[-1] == ")":
                first, text = opened[eid].pop()
                found.mentions[Mention(first, place, chain_of(eid) if ours else eid)] = eid, text
    found.others.extend((place, f"({text}") for each in opened.values() for place, text in each)
    return found


def apply(signs: Sequence[Sign], found: Brackets) -> None:
    """Make the signs say what the brackets do."""
    if set(mentions_of(signs)) == found.mentions.keys():
        return
    chains: dict[str, list[mentions.Span]] = {}
    for first, last, chain in found.mentions:
        chains.setdefault(chain, []).append((first, last))
    for sign in signs:
        sign.chain = ""
        sign.set_label("mentions", "")
    mentions.assign(signs, chains)


def render(
    signs: Sequence[Sign], kept: Sequence[str], fields: str, eid_for: Callable[[str], str]
) -> Sequence[str]:
    """Each sign's brackets: closing ones, then opening ones, longest first, then single ones."""
    wanted = mentions_of(signs)
    if not wanted and not any(kept):
        return kept
    had = parse(kept, fields)
    if set(wanted) == had.mentions.keys():
        return kept
    chunks: list[list[tuple[int, int, str]]] = [[] for _ in signs]
    for place, chunk in had.others:
        chunks[place].append((int(chunk[0] == "("), 0, chunk))
    for mention in dict.fromkeys(wanted):
        eid, text = had.mentions.get(mention) or _opening(eid_for(mention.chain), fields)
        if length := mention.last - mention.first:
            chunks[mention.first].append((1, -length, f"({text}"))
            chunks[mention.last].append((0, length, f"{eid})"))
        else:
            chunks[mention.first].append((2, 0, f"({text})"))
    return ["".join(chunk for *_, chunk in sorted(each)) for each in chunks]


def _opening(eid: str, fields: str) -> tuple[str, str]:
    values = {"eid": eid, "GRP": eid, "head": "1"}
    return eid, "-".join(values.get(field, "") for field in fields.split("-")).rstrip("-")
