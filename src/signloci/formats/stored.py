"""The JSON that JSON Lines, CoNLL-U and CSV use for what has no other place, and its version."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from signloci.document import Document, Media, Sign, Signer, Utterance, settling, view
from signloci.document.fields import LabelError
from signloci.document.layers import Record
from signloci.document.record import Recorder
from signloci.document.transcript import NOBODY
from signloci.formats import contents
from signloci.support.errors import SignlociError

VERSION = 2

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
    record: Record | None = None


_DOCUMENT_FIELDS = Header.__struct_fields__[1:-1]


def header_fields(document: Document | Header) -> dict[str, Any]:
    return {field: getattr(document, field) for field in _DOCUMENT_FIELDS}


def header_of(document: Document, recorder: Recorder) -> Header:
    return Header(VERSION, **header_fields(document), record=record_of(document, recorder))


def record_of(document: Document, recorder: Recorder) -> Record:
    return recorder.record(lambda: contents.fingerprint(contents.facts(document)))


def encode(value: object) -> bytes:
    """NumPy's numbers, which models give, are written as plain ones."""
    return msgspec.json.encode(value, enc_hook=lambda number: number.item())


def decode(data: bytes | str, kind: type[_Stored], path: Path | str, place: str) -> _Stored:
    try:
        found = msgspec.json.decode(data, type=kind)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        if kind is not Versioned and issubclass(kind, Versioned):
            decode(data, Versioned, path, place)  # a later version may change any other field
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


def marked(sign: Sign, recorder: Recorder) -> Sign:
    """A stand-in with its marks, which encodes to the same bytes in every run as a set does not."""
    twin = sign.twin and marked(sign.twin, recorder)
    human = sorted(sign.human) or NOBODY  # only this very object is left out as the default
    return replace(sign, human=human, twin=twin, marks=recorder.marks(sign))


def with_marks(utterance: Utterance, recorder: Recorder) -> Utterance:
    return replace(
        utterance,
        signs=[marked(sign, recorder) for sign in utterance.signs],
        translations=view.own_translations(utterance),
        drafts=drafts_of(utterance),
        reworded={},
        marks=recorder.draft_marks(utterance),
    )


def drafts_of(utterance: Utterance) -> dict[str, str]:
    """A reworded draft is written where the draft stood."""
    if not utterance.reworded:
        return utterance.drafts
    return {code: text for code, text in (utterance.drafts | utterance.reworded).items() if text}


def settle(
    document: Document,
    record: Record | None,
    path: Path | str,
    place: settling.Place | None,
    absent: Collection[str] = (),
) -> None:
    """Finish a document whose rows a person may have edited below an unchanged header."""
    _drop_broken_links(document.signs)
    if record:
        _follow_renamed_signers(document)
    try:
        settling.settle(document, record, place, absent)
    except LabelError as error:
        error.path = path
        raise


def _drop_broken_links(signs: list[Sign]) -> None:
    """Links count places, which are out of range if signs were deleted by hand."""
    for sign in signs:
        if link := sign.link:
            named = [link.antecedent or 0] + [each.sign for each in link.runners_up]
            if min(named) < 0 or max(named) >= len(signs):
                sign.link = None


def _follow_renamed_signers(document: Document) -> None:
    """A name that was replaced on the signs does not live on in the header."""
    present = dict.fromkeys(sign.signer for sign in document.signs if sign.signer)
    new = [name for name in present if name not in document.signers]
    gone = [name for name in document.signers if name not in present]
    if not (new and gone):
        return
    renamed = dict(zip(gone, new, strict=False))
    document.signers = {
        renamed.get(name, name): Signer(dominant=each.dominant) if name in gone else each
        for name, each in document.signers.items()
    }
    document.tiers = {}
    document.media = [replace(m, signer=renamed.get(m.signer, m.signer)) for m in document.media]
    for utterance in document.utterances:
        utterance.signer = renamed.get(utterance.signer, utterance.signer)
    for sign in document.signs:
        if sign.twin:
            sign.twin.signer = sign.signer
