"""What the name and the contents of a tier or column show, where no convention knows it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from signloci import conventions
from signloci.conventions import Convention
from signloci.document import UPOS, Hand
from signloci.formats import tokens
from signloci.formats.timed import EDGES
from signloci.support.errors import SignlociError

SAMPLE = 300
"""Values looked at."""

SEVERAL_GLOSSES = 0.25
"""Cells or cues are utterances if this share of them has several glosses."""

_WORD = re.compile(r"(?:non?[-_ ](?=d))?[^\W\d_]+\d*|\d+", re.IGNORECASE)
_CAMEL = re.compile(r"(?<=[a-zß-ÿ]{2})(?<![nN]on)(?=[A-Z])|(?<=\d)(?=[^\W\d_]{3})")
_SIGNER_MARK = re.compile(r"[a-z]|[a-z]{0,11}\d{1,3}")
_GLOSS_WORD = re.compile(r"(id)?(gl[oô]s|глос).*")
_REMARKS = re.compile(
    r"(note|[ck]omm?ent|remar[kq]|anmerk|bemerk|notiz|nota|opmerk|obs|коммент|примеч|quer[yi]).*"
)
_CODE = re.compile(r"[ -~]{0,2}\d*|[^\W\d_]*[\W_]*\d{2,}\W*|.*\.\w{3,4}|.*#\d+")  # A1, S001, a.mp4


class Name(NamedTuple):
    """`RH gloss Ana` is the right hand, and the word `ana`."""

    hand: Hand
    hand_words: tuple[str, ...]
    others: tuple[str, ...]  # less the words for gloss


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    spaced = _CAMEL.sub(" ", unicodedata.normalize("NFC", name[:200]))
    return tuple(word.casefold() for word in _WORD.findall(spaced))


@lru_cache(maxsize=4096)
def parts_of(name: str) -> Name:
    rest = [word for word in words(name) if not _GLOSS_WORD.fullmatch(word)][:12]
    for length in (3, 2, 1):
        for start in range(len(rest) - length + 1):
            phrase = rest[start : start + length]
            if hand := _hand_called(" ".join(phrase)):
                return Name(hand, tuple(phrase), (*rest[:start], *rest[start + length :]))
    return Name(Hand.UNKNOWN, (), tuple(rest))


def _hand_called(phrase: str) -> Hand:
    # Names are compared without their spaces, and `gloss el` would be `Glosse L`.
    found = map(conventions.load("plain").tier, (f"glosses {phrase}", phrase))
    return next((each.hand for each in found if each and not each.signer), Hand.UNKNOWN)


def says_gloss(name: str) -> bool:
    return any(map(_GLOSS_WORD.fullmatch, words(name)))


def says_remarks(name: str) -> bool:
    return any(map(_REMARKS.fullmatch, words(name)))


def is_signer_mark(word: str) -> bool:
    """`a`, `2`, `s1`, `signer2`."""
    return bool(_SIGNER_MARK.fullmatch(word))


def hand_in(name: str) -> Hand:
    """The hand that a tier is about. The `right` of `right eyebrow` is none."""
    hand, hand_words, _ = parts_of(name)
    is_bare_side = len(hand_words) == 1 and len(hand_words[0]) > 3 and not says_gloss(name)
    return Hand.UNKNOWN if is_bare_side else hand


def loose(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.lower().split()))


def sample(values: Iterable[str]) -> list[str]:
    return list(islice(filter(None, map(str.strip, values)), SAMPLE))


def _share(flags: Iterable[object]) -> float:
    counted = list(map(bool, flags))
    return sum(counted) / len(counted) if counted else 0.0


def share_with_several(values: Iterable[str]) -> float:
    return _share(len(tokens.split(value)) > 1 for value in values)


def could_be_glosses(values: Sequence[str]) -> bool:
    """Varied words, in any letter case. A closed set of codes or tags has few different values."""
    single = [token for value in values for token in tokens.split(value)]
    return (
        _share(map(EDGES.__contains__, single)) < 0.2
        and len(set(single)) >= min(len(single) / 3, 15)
        and _share(_CODE.fullmatch(token) or token in UPOS for token in single) <= 0.6
        and any(letter.isalpha() for token in single for letter in token)
        and (share_with_several(values) <= 0.3 or in_capitals(single))
        and not is_prose(values)
    )


def in_capitals(values: Sequence[str]) -> bool:
    """Marks in lower case, as in `fs-JOHN` and `PEK@z`, do not count against it."""
    return _share(any(map(str.isupper, re.findall(r"[^\W\d_]{2,}", each))) for each in values) > 0.5


def look_like_glosses(values: Sequence[str], known: Sequence[str] = ()) -> bool:
    """In capitals, or in a corpus's notation, or largely the same as the `known` glosses."""
    if not could_be_glosses(values):
        return False
    if in_capitals([token for value in values for token in tokens.split(value)]):
        return True
    if _share(map(set(known).__contains__, values)) >= 0.3:
        return True
    try:
        return conventions.recognise((), values).name != "plain"
    except SignlociError:  # the notation of two corpora
        return True


def is_prose(lines: Sequence[str]) -> bool:
    """Most lines are set as sentences are: small letters, with a capital first or a stop last."""

    def is_sentence(line: str) -> bool:
        split = line.split()
        begins = line.lstrip("¿¡-–\"“«‘' ")[:1].isupper() and not split[0][:2].isupper()
        small = sum(word.islower() for word in split) >= len(split) / 2
        return bool(small and (begins or re.search(r"\S\.[’”]?$", line))) or line.endswith(
            ("。", "؟", "।")
        )

    return _share(map(is_sentence, sample(lines))) >= 0.5


def are_tags(values: Sequence[str], convention: Convention) -> bool:
    return _share(value.upper() in UPOS or value in convention.upos_of for value in values) >= 0.7
