"""Numbering a dependency tree anew after signs were added to its sentence, or taken from it."""

import re

from signloci.document import Utterance
from signloci.formats.conllu import comments, words

Extra = dict[str, str] | None

_NUMBER = re.compile(r"(?:^|(?<=\|))(\d+)(?=[.:])")  # of a head in DEPS
_NODE = re.compile(r"(\d+)([-.])(\d+)(\t.*)")  # a multiword range or an empty node


def extras(utterance: Utterance) -> list[Extra]:
    """Each sign's `extra`. A word that is new, or has lost its head, is the root's `dep`."""
    own, signs = utterance.extra or {}, utterance.signs
    ids, as_read = [sign.id for sign in signs], own.get(comments.WORDS, "").split("\t")
    count = own.get(comments.SHAPE, "").partition(" ")[0]
    if as_read == ids or (set(ids).isdisjoint(as_read) and count in ("", str(len(signs)))):
        return [sign.extra for sign in signs]
    now = {id: str(number) for number, id in enumerate(ids, 1)}
    numbers = {str(old): now[id] for old, id in enumerate(as_read, 1) if id in now} | {"0": "0"}
    found = [_renumbered(dict(sign.extra or {}), numbers) for sign in signs]
    if any("head" in each for each in found):
        heads = [each.get("head") for each in found]
        root = heads.index("0") if "0" in heads else heads.index(None) if None in heads else 0
        found[root] |= {"head": "0", "deprel": "root"}
        for each in found:
            each |= {} if "head" in each else {"head": str(root + 1), "deprel": "dep"}
    return list(found)


def _renumbered(extra: dict[str, str], numbers: dict[str, str]) -> dict[str, str]:
    if head := numbers.get(extra.pop("head", "")):
        extra["head"] = head
    else:
        extra.pop("deprel", None)
    if "deps" in extra:
        extra["deps"] = _deps(extra["deps"], numbers)
    for key in extra.keys() & {words.BEFORE, words.AFTER}:
        extra[key] = "\n".join(filter(None, (_node(e, numbers) for e in extra[key].split("\n"))))
    return extra


def _deps(deps: str, numbers: dict[str, str]) -> str:
    kept = (each for each in deps.split("|") if (at := _NUMBER.match(each)) and at[1] in numbers)
    return _NUMBER.sub(lambda found: numbers[found[1]], "|".join(kept))


def _node(line: str, numbers: dict[str, str]) -> str:
    found = _NODE.fullmatch(line)
    if not found or found[1] not in numbers or (found[2] == "-" and found[3] not in numbers):
        return ""
    columns = found[4].split("\t")
    columns[8] = _deps(columns[8], numbers) or "_"
    last = numbers[found[3]] if found[2] == "-" else found[3]
    return f"{numbers[found[1]]}{found[2]}{last}" + "\t".join(columns)
