"""The layout of a convention file. docs/conventions.md describes each key."""

from typing import Literal

from msgspec import Struct, field, structs

from signloci.document import Function, Hand, Kind

VERSION = 1

Role = Literal["gloss", "second_gloss", "translation", "mouthing", "pos", "role_shift", "utterance"]
Column = Literal["document", "utterance", "signer", "start", "end", "duration", "hand"]

_POINT_TAGS = {"pronoun": "PRON", "determiner": "DET", "locative": "ADV"}
"""A point's part of speech, by its function."""


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A misspelt key is an error, not a rule that silently does nothing."""


class TierRule(_Table, frozen=True, kw_only=True):
    """What the tiers or columns with these names hold."""

    names: tuple[str, ...] = ()
    pattern: str = ""
    role: Role | Literal["ignore"]
    hand: Hand = Hand.UNKNOWN
    signer: str = ""
    language: str = ""
    last_resort: bool = False


class MarkRule(_Table, frozen=True, kw_only=True):
    """Notation that may be added to any gloss, and is taken off before the gloss is looked up."""

    pattern: str
    name: str = ""
    replace: str = ""
    keep: bool = False
    kind: Kind | None = None
    problem: str = ""


class SignRule(_Table, frozen=True, kw_only=True):
    """How to read the glosses that are listed, or that the pattern matches as a whole."""

    glosses: tuple[str, ...] = ()
    pattern: str = ""
    kind: Kind = Kind.LEXICAL
    lexical: str | None = None
    base: str = ""
    marks: tuple[str, ...] = ()
    person: Literal[1, 2, 3] | None = None
    number: Literal["", "singular", "plural"] = ""
    function: Function = ""
    language: str = ""  # the rule holds only where the glosses borrow this language's words
    problem: str = ""


class PointRule(SignRule, frozen=True, kw_only=True):
    kind: Kind = Kind.POINT


class Definition(_Table, frozen=True, kw_only=True):
    version: int = VERSION
    name: str = ""
    extends: str = ""
    language: str = ""
    two_handed: Literal["both tiers", "one tier"] = "both tiers"
    spaces: bool = False
    verbs_marked: tuple[str, ...] = ()
    typical: str = ""
    signers: tuple[str, ...] = ()
    tiers: tuple[TierRule, ...] = ()
    marks: tuple[MarkRule, ...] = ()
    points: tuple[PointRule, ...] = ()
    signs: tuple[SignRule, ...] = ()
    columns: dict[Column, str] = {}
    languages: dict[str, str] = {}
    upos: dict[str, str] = {}
    point_tags: dict[str, str] = field(default_factory=_POINT_TAGS.copy)


def extended(parent: Definition, child: Definition, given: set[str]) -> Definition:
    """The child's rules come before its parent's, and the settings that it gives replace them."""
    changes = {key: getattr(child, key) for key in given}
    changes |= {
        "signers": child.signers + parent.signers,
        "tiers": child.tiers + parent.tiers,
        "marks": child.marks + parent.marks,
        "points": child.points,
        "signs": child.signs + parent.points + parent.signs,
        "upos": parent.upos | child.upos,
    }
    if "language" in given:
        changes["languages"] = child.languages
    return structs.replace(parent, **changes)
