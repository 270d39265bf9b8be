"""JSON Lines: one document a line, with every field of its utterances and signs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from signloci.document import Document, Utterance
from signloci.formats import stored
from signloci.formats.options import ReadOptions
from signloci.support import files, limits
from signloci.support.errors import SignlociError


class _Line(stored.Header, omit_defaults=True):
    utterances: list[Utterance] = []  # noqa: RUF012 (msgspec copies it)


def read(path: Path, options: ReadOptions) -> list[Document]:
    return loads(files.read_text(path).encode(), path)


def loads(data: bytes, path: Path | str = "JSON Lines") -> list[Document]:
    documents = []
    for number, line in enumerate(data.splitlines(), 1):
        if not line.strip():
            continue
        found = stored.decode(line, _Line, path, f"line {number}")
        document = Document(utterances=found.utterances, **stored.header_fields(found))
        limits.check_signs(sum(len(each.signs) for each in found.utterances), path)
        stored.drop_broken_links(document)
        documents.append(document)
    if not documents:
        raise SignlociError("the file is empty.", "Save or copy it again.", path=path)
    return documents


def dump(documents: Iterable[Document]) -> Iterator[bytes]:
    for document in documents:
        utterances = [
            replace(each, signs=[stored.repeatable(sign) for sign in each.signs])
            for each in document.utterances
        ]
        line = _Line(stored.VERSION, utterances=utterances, **stored.header_fields(document))
        yield stored.encode(line) + b"\n"
