"""What the name of a tier or column says: what it holds, for which hand, and for whom."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from signloci.conventions.glosses import cleaned
from signloci.conventions.patterns import Compiler
from signloci.conventions.schema import Definition, Role, TierRule
from signloci.document import Hand

_PUNCTUATION = re.compile(r"[\W_]+")
_LONGEST_NAME = 200  # a longer one is a sentence in a table's first row, and names nothing

# One word after a known name or before it. Two capitals are more often an annotator's initials.
_PERSON = r"(?P<signer>(?![A-Z]{2}(?![^\W\d_]))[^\W\d_]{2,}\d*)"
_BESIDE_A_PERSON = (re.compile(rf"[\W_]+{_PERSON}\W?$"), re.compile(rf"^{_PERSON}[\W_]+"))
_NO_PERSON = re.compile(
    r"notes?|notas?|comm?ent\w*|kommentar\w*|remar\w+|old|new|copy|cp|backup|draft|check(ed)?"
    r"|id|type|typ|code|count|number|index|label|lemma|meaning|gloss?\w*|глосс\w*|translation|tier"
    r"|file"
    r"|start|begin|end|time|duration|length|hands?|handshape|location|movement|orientation"
    r"|arms?|eyes?|eyebrows?|shoulder|language|english|german|french|spanish|swedish|dutch",
    re.IGNORECASE,
)

# Letters for the two hands, in English, German, Dutch, French, Portuguese, Spanish, Italian, the
# Scandinavian languages, Finnish, Polish and Czech, and Russian.
_RIGHT_AND_LEFT = "r/l d/g d/e d/i d/s h/v o/v p/l п/л md/mg md/me md/mi rh/lh re/li"
_PAIRS = {
    frozenset(pair.split("/")): dict(zip(pair.split("/"), hands, strict=True))
    for pairs, hands in (
        (_RIGHT_AND_LEFT, (Hand.RIGHT, Hand.LEFT)),
        ("d/nd dh/ndh dh/nondh", (Hand.DOMINANT, Hand.NON_DOMINANT)),
    )
    for pair in pairs.split()
}


class TierRole(NamedTuple):
    """What a tier, or a column of a table, holds."""

    role: Role
    hand: Hand = Hand.UNKNOWN
    signer: str = ""  # empty if the name does not say
    language: str = ""
    rank: int = 0  # of two tiers that could serve the same purpose, prefer the lower
    last_resort: bool = False  # read it only if no other tier has this role
    guessed: bool = False  # the signer is a spare word, the Ben of `Gloss Ben`, and may be no one


def hands_of(letters: Iterable[str]) -> dict[str, Hand]:
    """`D` and `G` as the right and left hand. Empty unless the letters are such a pair."""
    given = set(letters)
    hands = _PAIRS.get(frozenset(each.casefold() for each in given))
    return {each: hands[each.casefold()] for each in given} if hands else {}


@lru_cache(maxsize=4096)
def squeezed(name: str) -> str:
    """`Gloss (RH)`, `gloss_rh` and `GlossRH` are one name."""
    return _PUNCTUATION.sub("", cleaned(name)).lower() or name


class TierReader:
    def __init__(self, own: Definition, generic: Definition, compiler: Compiler) -> None:
        self._own = own.tiers
        self._rules = own.tiers + generic.tiers
        self._signers = own.signers + generic.signers
        self._compiler = compiler
        self._match = lru_cache(4096)(self._first_match)

    def role(self, name: str, *, own_only: bool = False) -> TierRole | None:
        found = self._match(name, own_only)
        if found is None or found.rule.role == "ignore":
            return None
        rule, rank, signer, guessed = found
        last_resort = rule.last_resort or self._is_stranger(rule, rank)
        return TierRole(
            found.rule.role, rule.hand, signer, rule.language, rank, last_resort, guessed
        )

    def ignores(self, name: str) -> bool:
        found = self._match(name, False)
        return found is not None and found.rule.role == "ignore"

    def _first_match(self, name: str, own_only: bool) -> "_Match | None":
        rules: Sequence[TierRule] = self._own if own_only else self._rules
        if not rules or len(name) > _LONGEST_NAME:
            return None
        for rest, signer, guessed in self._with_and_without_signer(cleaned(name)):
            short = squeezed(rest)
            for rank, rule in enumerate(rules):
                found = None
                if rule.pattern:
                    pattern = self._compiler(rule.pattern)
                    found = pattern.fullmatch(rest) or pattern.fullmatch(short)
                if found or short in _squeezed_names(rule.names):
                    named = found.groupdict().get("signer") if found else ""
                    return _Match(rule, rank, rule.signer or named or signer, guessed)
        return None

    def _is_stranger(self, rule: TierRule, rank: int) -> bool:
        """A tier called Gloss beside a corpus's own gloss tiers is a working copy, not a hand."""
        has_own = any(each.role == "gloss" for each in self._own)
        return rule.role == "gloss" and rank >= len(self._own) and has_own

    def _with_and_without_signer(self, name: str) -> Iterator[tuple[str, str, bool]]:
        yield name, "", False
        for pattern in self._signers:
            if found := self._compiler(pattern).search(name):
                signer = found.groupdict().get("signer") or found[0]
                yield name[: found.start()] + name[found.end() :], signer, False
        for beside in _BESIDE_A_PERSON:
            if (found := beside.search(name)) and not _NO_PERSON.fullmatch(found["signer"]):
                yield name[: found.start()] + name[found.end() :], found["signer"], True


class _Match(NamedTuple):
    rule: TierRule
    rank: int
    signer: str
    guessed: bool


@lru_cache(maxsize=1024)
def _squeezed_names(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(squeezed, names))
