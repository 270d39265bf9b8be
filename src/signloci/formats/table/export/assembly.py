"""Tiers from a text export, put together as an ELAN file and read as one."""

from pathlib import Path
from typing import NamedTuple

from signloci.document import Document
from signloci.formats import elan, xml
from signloci.formats.elan.editing import Editor
from signloci.formats.options import ReadOptions
from signloci.formats.tiers import TierError
from signloci.formats.timed import Span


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
    (document,) = elan.parse(_eaf(tiers, path), path, options)
    document.name = name
    signs = document.signs
    for key in (key for key in tiers if not document.tiers.get(key)):
        texts = {(span.start_ms, span.end_ms): span.text for span in tiers[key].spans}
        for sign in signs:
            if text := texts.get((sign.start_ms or 0, sign.end_ms or 0)):
                sign.extra = (sign.extra or {}) | {key: text}
    return document


def _eaf(tiers: Tiers, path: Path) -> bytes:
    editor = Editor.blank(path, "1970-01-01T00:00:00Z")  # an export has no date
    for name, (participant, spans) in tiers.items():
        tier = editor.add_tier(_storable(name), "default-lt", participant=_storable(participant))
        editor.add_aligned(tier, [(*span[:2], _storable(span.text)) for span in sorted(spans)])
    editor.finish()
    return b"".join(editor.chunks())


def _storable(text: str) -> str:
    return xml.UNSTORABLE.sub(" ", text)
