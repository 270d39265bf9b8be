"""What signloci stores in an ELAN file: its tiers' names, and its properties in the header.

The header holds a fingerprint of each value that a model wrote. A value that no longer matches its
fingerprint, or has none, is a person's. Fingerprints, not copies, so that a name removed from
the tiers does not live on where nobody sees it.
"""

from functools import lru_cache
from typing import TypeVar
from zlib import crc32

import msgspec

from signloci.document import LABELS
from signloci.formats.elan.eaf import Eaf, Tier
from signloci.support.errors import SignlociError

VERSION = 1
PROPERTY = "signloci"

ANSWERS = ("certainty", "words")
"""Keys of Sign.extra: how sure an annotator was, and the words of the translation they chose."""

FIELDS = (*LABELS, "confidence", "relations", *ANSWERS)
"""Each is a tier under each gloss tier."""

DRAFT = "draft"
"""A tier for each signer and language."""

Fingerprints = dict[str, int | None]
"""By annotation id. None marks a label that a person left empty."""

_Stored = TypeVar("_Stored")


class Layout(msgspec.Struct, omit_defaults=True):
    """What tiers cannot say about a document from another format.

    It applies for as long as no gloss or utterance is added, removed or moved.
    """

    fingerprint: int  # of the ids and times as written
    utterances: dict[str, list[str]]  # the signs of each, all in order
    twins: dict[str, str] = {}
    true_times: dict[str, tuple[int | None, int | None]] = {}  # where stand-ins were written
    extras: list[dict[str, str]] = []  # of each document


class Record(msgspec.Struct):
    version: int = VERSION
    convention: str = ""
    language: str = ""
    tiers: dict[str, str] = {}  # what each tier was read as
    drafts: dict[str, tuple[str, str]] = {}  # the signer and language of each draft tier
    origin: int | None = None  # the checksum of the ELAN file that this one was made from


def tier_type(field: str) -> str:
    """Our tiers are known by their linguistic type, so a user may rename them."""
    return f"signloci-{field}"


def tier_name(field: str, about: str) -> str:
    return f"signloci {field} ({about})"


def is_ours(tier: Tier) -> bool:
    return tier.type.removeprefix("signloci-") in (*FIELDS, DRAFT) and "signloci-" in tier.type


def our_tier(eaf: Eaf, field: str, gloss_tier: str) -> Tier | None:
    """Of several copies, the one that still has our name, or else the first."""
    kind, name = tier_type(field), tier_name(field, gloss_tier)
    found = [tier for tier in eaf.tiers.values() if tier.type == kind and tier.parent == gloss_tier]
    return min(found, key=lambda tier: tier.name != name, default=None)


@lru_cache(maxsize=8192)
def fingerprint(value: str) -> int:
    return crc32(value.encode())


def times_fingerprint(times: dict[str, tuple[int, int]]) -> int:
    return crc32(msgspec.json.encode(times, order="sorted"))


def read_record(eaf: Eaf) -> Record:
    version = _decode(eaf, PROPERTY, _Versioned)
    if version and version.version > VERSION:
        raise SignlociError(
            f"its signloci tiers were written by a newer release (version {version.version}).",
            "Upgrade signloci.",
            path=eaf.path,
        )
    return _decode(eaf, PROPERTY, Record) or Record()


def read_layout(eaf: Eaf) -> Layout | None:
    return _decode(eaf, f"{PROPERTY}:layout", Layout)


def read_fingerprints(eaf: Eaf, field: str) -> Fingerprints:
    return _decode(eaf, f"{PROPERTY}:{field}", Fingerprints) or {}


def encode(stored: Record | Layout | Fingerprints) -> str:
    return msgspec.json.encode(stored).decode() if stored != {} else ""


class _Versioned(msgspec.Struct):
    version: int


def _decode(eaf: Eaf, name: str, kind: type[_Stored]) -> _Stored | None:
    element = eaf.property(name)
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
