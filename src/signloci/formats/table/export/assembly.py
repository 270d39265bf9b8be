"""Tiers from a text export, put together as an ELAN file and read as one."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from signloci.document import Document
from signloci.formats import elan, xml
from signloci.formats.options import ReadOptions
from signloci.formats.tiers import TierError
from signloci.formats.timed import Span

_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"


class Tier(NamedTuple):
    participant: str
    spans: list[Span]


Tiers = dict[str, Tier]
Files = dict[str, Tiers]  # by the document's name


def documents(files: Files, path: Path, options: ReadOptions) -> list[Document]:
    """One transcript that cannot be read, such as one not yet glossed, does not stop the others."""
    found: list[Document] = []
    refused: dict[str, TierError] = {}
    for name, tiers in files.items():
        try:
            found.append(_document(tiers, name, path, options))
        except TierError as error:
            refused[name] = error
    if not found:
        raise next(iter(refused.values()))
    for name, refusal in refused.items():
        found[0].notes.append(f"{name!r} was not read: {refusal.cause} {refusal.remedy}")
        found[0].unread.append(name)
    return found


def _document(tiers: Tiers, name: str, path: Path, options: ReadOptions) -> Document:
    """An export does not say which tier is under which, so a value joins the sign of its time."""
    (document,) = elan.parse(_eaf(tiers), path, options)
    document.name = name
    signs = document.signs
    for key in (key for key in tiers if not document.tiers.get(key)):
        texts = {(span.start_ms, span.end_ms): span.text for span in tiers[key].spans}
        for sign in signs:
            if text := texts.get((sign.start_ms or 0, sign.end_ms or 0)):
                sign.extra = (sign.extra or {}) | {key: text}
    return document


def _eaf(tiers: Tiers) -> bytes:
    add = etree.SubElement
    root = etree.Element(
        "ANNOTATION_DOCUMENT", AUTHOR="", DATE="1970-01-01T00:00:00Z", FORMAT="3.0", VERSION="3.0"
    )
    root.set(_SCHEMA, "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    add(root, "HEADER", TIME_UNITS="milliseconds")
    order = add(root, "TIME_ORDER")
    slots: list[tuple[int, str]] = []
    numbers = count(1)
    for name, (participant, spans) in tiers.items():
        tier = add(
            root, "TIER", LINGUISTIC_TYPE_REF="default-lt", TIER_ID=xml.UNSTORABLE.sub("?", name)
        )
        if participant:
            tier.set("PARTICIPANT", xml.UNSTORABLE.sub(" ", participant))
        for span, number in zip(sorted(spans), numbers, strict=False):
            first, last = f"ts{2 * number - 1}", f"ts{2 * number}"
            slots += [(span.start_ms, first), (span.end_ms, last)]
            references = {"TIME_SLOT_REF1": first, "TIME_SLOT_REF2": last}
            annotation = add(add(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", references)
            annotation.set("ANNOTATION_ID", f"a{number}")
            add(annotation, "ANNOTATION_VALUE").text = xml.UNSTORABLE.sub(" ", span.text)
    for time, slot in sorted(slots):
        add(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time))
    add(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="default-lt", TIME_ALIGNABLE="true")
    return etree.tostring(root, encoding="UTF-8")
