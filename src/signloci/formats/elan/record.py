"""What signloci stores in an ELAN file: its tiers' names, and its properties in the header."""

from typing import TypeVar
from zlib import crc32

import msgspec
from msgspec import Struct

from signloci.document import LABELS, layers
from signloci.formats.elan.eaf import Eaf, Tier
from signloci.support.errors import SignlociError

VERSION = 2
PROPERTY = "signloci"

REMARKS = {"confidence": "_c", "relations": "_r"}
"""Tiers that only explain, and their codes in marks. What a person types there stays."""

CHECKED = "checked"
"""The tier that names a sign's checked labels."""

DRAFT = "draft"
"""A tier for each signer and language."""

_Stored = TypeVar("_Stored")


class Layout(Struct, omit_defaults=True):
    """What tiers cannot say about a document from another format.

    Its order and times apply for as long as no gloss or utterance is added, removed or moved.
    """

    fingerprint: int  # of the ids and times as written
    utterances: dict[str, list[str]]  # the signs of each, all in order
    twins: dict[str, str] = {}
    true_times: dict[str, tuple[int | None, int | None]] = {}  # where stand-ins were written
    extras: list[dict[str, str]] = []  # of each document


class Record(Struct):
    version: int = VERSION
    convention: str = ""
    language: str = ""
    point_patterns: tuple[str, ...] = ()
    tiers: dict[str, str] = {}  # what each tier was read as
    drafts: dict[str, tuple[str, str]] = {}  # the signer and language of each draft tier
    input: layers.Record | None = None


class Marks(Struct, omit_defaults=True):
    """The marks of signs and drafts. ELAN may give an annotation a new id, so times count too."""

    texts: list[str] = []  # each set of marks, once
    signs: dict[str, tuple[int, int]] = {}  # by annotation id: its start, and its place in `texts`
    drafts: dict[str, list[tuple[int, int, str]]] = {}  # by tier: start, end and mark


def fields() -> tuple[str, ...]:
    """Each is a tier under each gloss tier, if there is anything to show on it."""
    return (*LABELS, *REMARKS, CHECKED)


def tier_type(field: str) -> str:
    """Our tiers are known by their linguistic type, so a user may rename them."""
    return f"signloci-{field}"


def tier_name(field: str, about: str) -> str:
    return f"signloci {field} ({about})"


def field_of(tier: Tier) -> str:
    """What a tier of ours holds. Empty for any other."""
    field = tier.type.removeprefix("signloci-")
    return field if field != tier.type and field in (*fields(), DRAFT) else ""


def is_ours(tier: Tier) -> bool:
    return bool(field_of(tier))


def our_tiers(eaf: Eaf) -> dict[str, dict[str, Tier]]:
    """By gloss tier and field. Of several copies, the one that still has our name, or the first."""
    found: dict[str, dict[str, Tier]] = {}
    for tier in eaf.tiers.values():
        if field := field_of(tier):
            below = found.setdefault(tier.parent, {})
            if field not in below or tier.name == tier_name(field, tier.parent):
                below[field] = tier
    return found


def times_fingerprint(times: dict[str, tuple[int, int]]) -> int:
    return crc32(msgspec.json.encode(times, order="sorted"))


def read_record(eaf: Eaf) -> Record:
    version = decode(eaf, "", _Versioned)
    if version and version.version > VERSION:
        raise SignlociError(
            f"its signloci tiers were written by a newer release (version {version.version}).",
            "Upgrade signloci.",
            path=eaf.path,
        )
    return decode(eaf, "", Record) or Record()


def read_layout(eaf: Eaf) -> Layout | None:
    return decode(eaf, "layout", Layout)


def property_name(part: str) -> str:
    return f"{PROPERTY}:{part}" if part else PROPERTY


def encode(stored: Record | Layout | Marks) -> str:
    return msgspec.json.encode(stored).decode()


class _Versioned(Struct):
    version: int


def decode(eaf: Eaf, part: str, kind: type[_Stored]) -> _Stored | None:
    element = eaf.property(name := property_name(part))
    if element is None:
        return None
    try:
        return msgspec.json.decode(element.text or "", type=kind)
    except msgspec.MsgspecError as error:
        raise SignlociError(
            f"the header property {name!r} is damaged ({error}).",
            "Use a backup, or delete that PROPERTY line: its labels then count as a person's.",
            path=eaf.path,
        ) from None
