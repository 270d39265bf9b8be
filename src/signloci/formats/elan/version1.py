"""The marks of version 1 of our tiers: a property a field, with a CRC-32 by annotation id."""

from collections.abc import Mapping
from unicodedata import normalize
from zlib import crc32

from signloci.document import LABELS
from signloci.document.record import BY_MODEL, CORRECTED, Mark, fingerprint
from signloci.document.transcript import SLOTS
from signloci.formats.elan import record
from signloci.formats.elan.eaf import Eaf

PROPERTIES = (*SLOTS, *record.REMARKS, "certainty", "words", record.DRAFT)

_NO_TIME = -1


def marks(eaf: Eaf, stored: record.Record, values: Mapping[str, Mapping[str, str]]) -> record.Marks:
    found: dict[str, list[str]] = {}
    codes = {name: LABELS[name].code for name in SLOTS} | record.REMARKS
    checksums = {field: _checksums(eaf, field) for field in codes}
    recorded = set().union(*checksums.values())  # any other sign was typed or pasted since
    for field, code in codes.items():
        written, now = checksums[field], values.get(field, {})
        known = _fingerprints(set(now.values()))
        for id in filter(recorded.__contains__, {**written, **now}):
            checksum = written.get(id)
            if checksum is None:
                mark = Mark(CORRECTED, fingerprint(now.get(id, "")))
            else:
                mark = Mark(BY_MODEL, known.get(checksum, f"{checksum & 0xFFFFFF:06x}"))
            if field in SLOTS or checksum is not None:
                found.setdefault(id, []).append(mark.text(code))
    texts = {id: ".".join(each) for id, each in found.items()}
    places = {text: place for place, text in enumerate(dict.fromkeys(texts.values()))}
    signs = {id: (_NO_TIME, places[text]) for id, text in texts.items()}
    return record.Marks(list(places), signs, _drafts(eaf, stored))


def _drafts(eaf: Eaf, stored: record.Record) -> dict[str, list[tuple[int, int, str]]]:
    written, drafts = set(_checksums(eaf, record.DRAFT).values()), {}
    for name in stored.drafts.keys() & eaf.tiers.keys():
        spans = eaf.spans(eaf.tiers[name])
        drafts[name] = [
            (start, end, BY_MODEL + fingerprint(text))
            for start, end, text in spans
            if not written.isdisjoint(_fingerprints({text.strip()}))
        ]
    return drafts


def _checksums(eaf: Eaf, field: str) -> dict[str, int | None]:
    """None marked a label that a person left empty."""
    return record.decode(eaf, field, dict[str, int | None]) or {}


def _fingerprints(texts: set[str]) -> dict[int, str]:
    """By checksum. It was taken of the text as it stood, with its accents composed or not."""
    forms = ((form, text) for text in texts for form in (text, normalize("NFC", text)))
    return {crc32(form.encode()): fingerprint(text) for form, text in forms}
