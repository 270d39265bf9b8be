"""The JSON that JSON Lines, CoNLL-U and CSV use for what has no other place, and its version."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from signloci.document import Document, Media, Sign, Signer
from signloci.support.errors import SignlociError

VERSION = 1

_NOBODY = Sign("").human  # only this very object is left out as the default
_Stored = TypeVar("_Stored")


class Versioned(Struct):
    signloci: int


class Header(Versioned, omit_defaults=True):
    """A Document, less its utterances and what belongs to one run: notes, path, pose and source."""

    name: str = ""
    convention: str = ""
    language: str = ""
    point_patterns: tuple[str, ...] = ()
    signers: dict[str, Signer] = {}
    media: list[Media] = []
    tiers: dict[str, str] = {}
    extra: dict[str, str] = {}


_DOCUMENT_FIELDS = Header.__struct_fields__[1:]


def header_fields(document: Document | Header) -> dict[str, Any]:
    return {field: getattr(document, field) for field in _DOCUMENT_FIELDS}


def encode(value: object) -> bytes:
    """NumPy's numbers, which models give, are written as plain ones."""
    return msgspec.json.encode(value, enc_hook=lambda number: number.item())


def decode(data: bytes | str, kind: type[_Stored], path: Path | str, place: str) -> _Stored:
    if kind is not Versioned and issubclass(kind, Versioned):
        decode(data, Versioned, path, place)  # first: a later version may change any other field
    try:
        found = msgspec.json.decode(data, type=kind)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise SignlociError(
            f"the JSON is cut off, damaged or not signloci's ({error}).",
            "Use a backup, or write the file again from the transcript.",
            path=path,
            place=place,
        ) from None
    if isinstance(found, Versioned):
        check_version(found, path, place)
    return found


def check_version(found: Versioned, path: Path | str, place: str) -> None:
    if found.signloci > VERSION:
        raise SignlociError(
            f"written by a newer release (format version {found.signloci}).",
            "Upgrade signloci.",
            path=path,
            place=place,
        )


def repeatable(sign: Sign) -> Sign:
    """A stand-in that encodes to the same bytes in every run, which a set does not."""
    if sign.twin is None and (sign.human is _NOBODY or len(sign.human) == 1):
        return sign
    twin = sign.twin and repeatable(sign.twin)
    return msgspec.structs.replace(sign, human=sorted(sign.human) or _NOBODY, twin=twin)


def drop_broken_links(document: Document) -> None:
    """Links count places, which are out of range if signs were deleted by hand."""
    signs = document.signs
    for sign in signs:
        if link := sign.link:
            places = (link.antecedent or 0, *(each.sign for each in link.runners_up))
            if not all(0 <= place < len(signs) for place in places):
                sign.link = None
