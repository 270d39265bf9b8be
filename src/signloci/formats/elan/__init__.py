"""ELAN files, versions 2.7 to 3.0. Writing adds our tiers and leaves all else as it was."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from signloci.document import Document
from signloci.formats.contents import Facts
from signloci.formats.elan import facts, record
from signloci.formats.elan.eaf import LAST_TREE, Eaf
from signloci.formats.elan.editing import Editor
from signloci.formats.elan.fresh import FreshFile
from signloci.formats.elan.labels import OurTiers
from signloci.formats.elan.reader import parse, read
from signloci.formats.elan.writer import OurTierWriter
from signloci.support.errors import SignlociError

__all__ = ["dump", "facts_of", "parse", "read"]


def dump(documents: Iterable[Document]) -> Iterator[bytes]:
    parts = list(documents)
    document = _joined(parts)
    if isinstance(document.source, bytes):
        editor = Editor(LAST_TREE.take(document.source, document.path or document.name))
        editor.set_relative_links(document.media)
        signs = {sign.id: sign for sign in document.signs_and_twins}
        OurTierWriter(editor, signs, document.tiers).write(document, parts)
    else:
        fresh = FreshFile(document, parts)
        editor = fresh.editor
        OurTierWriter(editor, fresh.signs, fresh.tiers).write(document, parts)
    yield from editor.chunks()


def facts_of(document: Document) -> Facts:
    """What the ELAN file of a document says, or would say, apart from signloci's labels."""
    if isinstance(document.source, bytes):
        eaf = Eaf(document.source, document.path or document.name)
    else:
        eaf = FreshFile(document, [document]).editor.eaf
    return facts.facts(eaf, OurTiers.of(eaf, record.read_record(eaf)))


def _joined(parts: Sequence[Document]) -> Document:
    if not parts:
        raise SignlociError("there is no document to write.")
    first = parts[0]
    if len(parts) == 1:
        return first
    if any(part.source is not first.source and isinstance(part.source, bytes) for part in parts):
        raise SignlociError(
            "several ELAN transcripts cannot be written as one ELAN file.",
            "Write another format, such as .csv."
            if all(part.path == first.path for part in parts)
            else "Give -o a folder, and add --to eaf.",
        )
    return replace(
        first,
        utterances=[utterance for part in parts for utterance in part.utterances],
        signers={name: signer for part in parts for name, signer in part.signers.items()},
        media=list(dict.fromkeys(media for part in parts for media in part.media)),
    )
