"""JSON Lines: one document a line, with every field of its utterances and signs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import asdict

from signloci.document import LABELS, Document, Sign, Utterance, record
from signloci.document.fields import LabelError
from signloci.formats import stored, version1
from signloci.formats.options import ReadOptions
from signloci.support import files, limits
from signloci.support.errors import SignlociError


class _Line(stored.Header, omit_defaults=True):
    utterances: list[Utterance] = []  # noqa: RUF012 (msgspec copies it)


def read(path: Path, options: ReadOptions) -> list[Document]:
    return loads(files.read_text(path, options.encoding).encode(), path)


def loads(data: bytes, path: Path | str = "JSON Lines") -> list[Document]:
    lines = enumerate(data.splitlines(), 1)
    documents = [_document(line, path, f"line {number}") for number, line in lines if line.strip()]
    if not documents:
        raise SignlociError("the file is empty.", "Save or copy it again.", path=path)
    return documents


def _document(line: bytes, path: Path | str, place: str) -> Document:
    found = stored.decode(line, _Line, path, place)
    document = Document(utterances=found.utterances, **stored.header_fields(found))
    limits.check_signs(sum(len(each.signs) for each in found.utterances), path)
    for sign in document.signs_and_twins:
        try:
            sign.human = sign.human and record.names_in(" ".join(sign.human))
        except LabelError as error:
            raise error.at(path, f"{place}, {sign.describe()}") from None
    if found.signloci == 1:
        for sign in document.signs_and_twins:
            version1.from_human(sign)
        for each in document.utterances:
            each.marks = {code: record.by_model("", text) for code, text in each.drafts.items()}
        found.record = version1.upgrade(document)
    else:
        for sign in document.signs_and_twins:
            if record.FROM_INPUT in sign.marks or record.CORRECTED in sign.marks:
                _release(sign)
    stored.settle(document, found.record, path, lambda sign, _: f"{place}, {sign.describe()}")
    return document


def _release(sign: Sign) -> None:
    """A program that takes a name out of `human` hands that label to the models."""
    given = {LABELS[name].code for name in sign.human}
    sign.marks = ".".join(
        (mark if code in given else mark._replace(by=record.BY_MODEL)).text(code)
        for code, mark in record.parse(sign.marks).items()
    )


def dump(documents: Iterable[Document]) -> Iterator[bytes]:
    for document in documents:
        recorder = record.Recorder(document)
        utterances = [stored.with_marks(each, recorder) for each in document.utterances]
        header = stored.header_of(document, recorder)
        yield stored.encode(_Line(**asdict(header), utterances=utterances)) + b"\n"
