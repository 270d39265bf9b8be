"""Gloss text: one utterance a line. An empty line is an utterance without signs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from signloci.document import TAG_MARK, Document, Signer, Utterance
from signloci.formats import dialogue, tokens
from signloci.formats.options import ReadOptions
from signloci.support import files, limits
from signloci.support.errors import SignlociError


def read(path: Path, options: ReadOptions) -> list[Document]:
    lines = files.read_lines(path, options.encoding)
    if is_table(lines, options):
        from signloci.formats import table

        return table.from_lines(lines, path, options)
    turns = dialogue.turns(lines)
    document = document_of(tokens.with_tag_marks([turn.glosses for turn in turns]), path)
    for utterance, turn in zip(document.utterances, turns, strict=True):
        utterance.id = turn.number or utterance.id
        turn.put_on(utterance)
    document.signers = {turn.signer: Signer() for turn in turns if turn.signer}
    return [document]


def is_table(lines: Sequence[str], options: ReadOptions) -> bool:
    """ELAN and Excel give the extension `.txt` to tables too."""
    if not any(mark in line.strip() for line in lines[:100] for mark in "\t,;|"):
        return False
    from signloci.formats import table

    return table.has_columns(lines, options)


def document_of(lines: Sequence[str], path: Path) -> Document:
    document = Document(name=files.plain_name(path).stem, extra={"linear": "yes"})
    count = 0
    for number, line in enumerate(lines, 1):
        signs = tokens.signs_of(line)
        count += len(signs) or 1
        limits.check_signs(count, path)
        document.utterances.append(Utterance(signs, id=str(number)))
    if not any(utterance.signs for utterance in document.utterances):
        raise SignlociError("the file is empty.", "Name a file that has glosses.", path=path)
    if any(TAG_MARK in line for line in lines):
        document.extra["tagged"] = "yes"
    return document


def dump(documents: Iterable[Document]) -> Iterator[bytes]:
    """Glosses alone, unless the document is marked `extra["tagged"] = "yes"`."""
    for document in documents:
        tagged = document.extra.get("tagged") == "yes"
        lines = (
            " ".join(filter(None, (tokens.token_of(sign, tagged=tagged) for sign in each.signs)))
            for each in document.utterances
        )
        yield "".join(f"{line}\n" for line in lines).encode()
