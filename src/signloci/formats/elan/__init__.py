"""ELAN files, versions 2.7 to 3.0. Writing adds our tiers and leaves all else as it was."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from zlib import crc32

from msgspec.structs import replace

from signloci import formats
from signloci.document import Document
from signloci.formats.elan import record
from signloci.formats.elan.eaf import Eaf
from signloci.formats.elan.editing import Editor
from signloci.formats.elan.fresh import FreshFile
from signloci.formats.elan.reader import parse, read
from signloci.formats.elan.writer import add_our_tiers
from signloci.support import files
from signloci.support.errors import SignlociError

__all__ = ["dump", "is_made_from", "parse", "peoples_work", "read", "tier_counts"]


def dump(documents: Iterable[Document]) -> Iterator[bytes]:
    parts = list(documents)
    document = _joined(parts)
    if isinstance(document.source, bytes):
        editor = Editor(Eaf(document.source, document.path or document.name))
        signs = {sign.id: sign for sign in document.signs}
        signs |= {sign.twin.id: sign.twin for sign in signs.values() if sign.twin}
        add_our_tiers(editor, document, signs, document.tiers, _origin(document))
    else:
        fresh = FreshFile(document, parts)
        editor = fresh.editor
        add_our_tiers(editor, document, fresh.signs, fresh.tiers, None)
    yield editor.eaf.to_bytes()


def tier_counts(path: Path) -> dict[str, int]:
    """The number of annotations on each tier, whether or not any is a gloss tier."""
    eaf = _open(path)
    return {name: len(eaf.ids(tier)) for name, tier in eaf.tiers.items()}


def is_made_from(output: Path, source: Path) -> bool:
    """Whether `output` began as `source` with our tiers added, and `source` is still the same."""
    return record.read_record(_open(output)).origin == crc32(files.read_bytes(source))


def peoples_work(path: Path) -> set[Hashable]:
    """Every annotation in the file that a model did not write."""
    eaf = _open(path)
    by_model = {
        field: record.read_fingerprints(eaf, field) for field in (*record.FIELDS, record.DRAFT)
    }
    work: set[Hashable] = set()
    for name, tier in eaf.tiers.items():
        written = by_model.get(tier.type.removeprefix("signloci-"), {})
        ids, times = eaf.ids(tier), eaf.times(tier)
        for id, key, value in zip(ids, eaf.parents(tier) or ids, eaf.values(tier), strict=True):
            if written.get(key) != record.fingerprint(value.strip()):
                work.add((name, times.get(id), value))
    return work


def _origin(document: Document) -> int | None:
    """The checksum of the file that the document was read from, or that its source stood in for."""
    path = Path(document.path)
    return (
        crc32(files.read_bytes(path))
        if formats.format_of(path) == "eaf" and path.is_file()
        else None
    )


def _open(path: Path) -> Eaf:
    return Eaf(files.read_bytes(path), path)


def _joined(parts: Sequence[Document]) -> Document:
    if not parts:
        raise SignlociError("there is no document to write.")
    first = parts[0]
    if len(parts) == 1:
        return first
    if any(part.source is not first.source and isinstance(part.source, bytes) for part in parts):
        raise SignlociError(
            "several ELAN transcripts cannot be written as one ELAN file.",
            "Give -o a folder, and add --to eaf.",
        )
    return replace(
        first,
        utterances=[utterance for part in parts for utterance in part.utterances],
        signers={name: signer for part in parts for name, signer in part.signers.items()},
        media=list(dict.fromkeys(media for part in parts for media in part.media)),
    )
