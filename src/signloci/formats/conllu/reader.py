"""From the lines of a CoNLL-U file to Documents."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from signloci.document import LABELS, Document, Sign, Signer, Utterance, record
from signloci.document.fields import LabelError
from signloci.document.layers import Record
from signloci.formats import stored, version1
from signloci.formats.conllu import comments, entities, words
from signloci.formats.options import ReadOptions
from signloci.support import files, limits
from signloci.support.errors import SignlociError

ORIGIN = "conllu"
"""In Document.extra: "treebank" if others wrote the file, "annotated" once signloci added to it."""

FIELDS = "conllu.entity_fields"
"""In Document.extra: the `global.Entity` of somebody else's brackets."""

# The sign treebanks have no `# newdoc`. Their ids read `STORY#012` and `STORY:20:29`.
_PREFIX = re.compile(r"([^#]+)#\d.*|([^:]+):\d+:\d+")
_NO_SYNTAX = ("_",) * len(words.COLUMNS)
_OTHER_NODE = re.compile(r"\d+[-.]\d+")
_NOT_IN_IDS = re.compile(r"[\s#/\x00]")
# Anything but the mentions of one sign that signloci writes, which are read word by word.
_OTHER_BRACKETS = re.compile(r"Entity=(?!\(d\d+\.\w+--1\)(\||\n|$))")
_REMEMBERED_WORDS = 2**16


def prefix_of(sent_id: str) -> str:
    found = _PREFIX.fullmatch(sent_id)
    return (found[1] or found[2]) if found else ""


def id_prefix(name: str) -> str:
    """A document's name as it opens the `sent_id`s that signloci makes."""
    return _NOT_IN_IDS.sub("_", name) or "_"


def own_id(sent_id: str, name: str) -> str:
    """`story#u7` is the utterance whose id is `u7`, and `story-7` the seventh, which has none."""
    rest = sent_id.removeprefix(id_prefix(name))
    if rest != sent_id and rest[:1] == "#":
        return rest[1:]
    return "" if rest[:1] == "-" and rest[1:].isdecimal() else sent_id


def read(path: Path, options: ReadOptions) -> list[Document]:
    reader = _Reader(path)
    for start, above, rows in _sentences(files.read_lines(path, options.encoding), path):
        reader.add(start, above, rows)
    if not reader.documents:
        raise SignlociError("there are no sentences.", "Name a CoNLL-U file with words.", path=path)
    for document, header, lines in zip(reader.documents, reader.headers, reader.lines, strict=True):
        _finish(document, header, lines, path)
    return reader.documents


def _finish(document: Document, header: stored.Header | None, lines: list[int], path: Path) -> None:
    """`lines` has the number of each utterance's first word line."""

    def place(sign: Sign, _: object) -> str:
        pairs = zip(lines, document.utterances, strict=False)
        starts = (start + each.signs.index(sign) for start, each in pairs if sign in each.signs)
        return f"line {next(starts, lines[0])}, {sign.gloss[:40]}"

    about = (header.record or Record()) if header else None
    if header and header.signloci == 1:
        about = _upgrade(document)
    stored.settle(document, about, path, place if header else None)
    for each in document.utterances:
        if each.extra and comments.SHAPE in each.extra:
            each.extra[comments.WORDS] = "\t".join([sign.id for sign in each.signs])


def _upgrade(document: Document) -> Record:
    for sign in document.signs:
        version1.from_marks(sign)
        if sign.twin:
            version1.from_human(sign.twin)
    for utterance in document.utterances:
        utterance.marks = version1.draft_marks(utterance.marks)
    return version1.upgrade(document)


def _sentences(lines: list[str], path: Path) -> Iterator[tuple[int, list[str], list[str]]]:
    """The number of each sentence's first word line, its comments and its word lines."""
    above: list[str] = []
    rows: list[str] = []
    interrupted = 0  # the line of a comment that directly follows a word
    for number, line in enumerate([*lines, ""], 1):
        if line[:1] == "\ufeff":  # where files were joined
            line = line[1:]
        if line and line[0] != "#" and not line.isspace():
            if interrupted and not line.startswith(("1\t", "1-", "0.")):
                raise SignlociError(
                    "a comment stands between the words of a sentence.",
                    "Move it above the sentence's first word.",
                    path=path,
                    place=f"line {interrupted}",
                )
            rows.append(line.rstrip())
            interrupted = 0
            continue
        interrupted = (number if rows else interrupted) if line[:1] == "#" else 0
        if rows:
            yield number - len(rows), above, rows
            above, rows = [], []
        if line[:1] == "#":
            above.append(line)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.stem = files.plain_name(path).stem
        self.documents: list[Document] = []
        self.headers: list[stored.Header | None] = []
        self.lines: list[list[int]] = []
        self.ours = False  # whether the current document has signloci's header
        self.has_newdoc = False
        self.fields = entities.FIELDS
        self.count = 0
        self.known: dict[str, Sign] = {}
        self.attributes: words.Parsers = {
            key: known for key, known in words.parsers().items() if hasattr(Sign, known[0])
        } | {words.RECORD: ("marks", str), words.CHECKED: ("human", record.names_in)}

    def add(self, start: int, above: list[str], rows: list[str]) -> None:
        found = comments.parse(above)
        document = self._document(found, f"above line {start}")
        self.count += len(rows)
        limits.check_signs(self.count, self.path)
        signer = found.get("signer", "")
        signs = self._signs(start, rows, signer)
        text = comments.text_of(signs)
        stated = found if ORIGIN in document.extra else found | {"text": ""}  # ours is made anew
        utterance = comments.utterance_of(stated, text or "_")
        utterance.signs = signs
        if ORIGIN in document.extra:
            shape = comments.shape_of(len(signs), text)
            utterance.extra = (utterance.extra or {}) | {comments.SHAPE: shape}
        else:
            utterance.id = own_id(utterance.id, document.name)
        self._keep_comments(utterance, above, found, document)
        if comments.REST in found:
            place = f"above line {start}"
            rest = stored.decode(found[comments.REST], comments.Rest, self.path, place)
            if rest.absent and not signs:
                return
            comments.apply_rest(utterance, rest)
        if not self.ours:
            utterance.signer = utterance.signer or (signs[0].signer if signs else "")
            if utterance.signer:
                document.signers.setdefault(utterance.signer, Signer())
        document.utterances.append(utterance)
        self.lines[-1].append(start)

    def _document(self, found: dict[str, str], place: str) -> Document:
        """The document that a sentence with these comments belongs to."""
        self.fields = found.get(comments.ENTITY_FIELDS, self.fields)
        if comments.HEADER in found:
            header = stored.decode(found[comments.HEADER], stored.Header, self.path, place)
            self.has_newdoc = True
            return self._begin(Document(**stored.header_fields(header)), header)
        if any(key in found for key in comments.NEWDOC):
            self.has_newdoc = True
            name = found.get("newdoc id") or f"{self.stem}-{len(self.documents) + 1}"
        else:
            name = "" if self.has_newdoc else prefix_of(found.get("sent_id", ""))
            if self.documents and name in ("", self.documents[-1].name):
                return self.documents[-1]
        return self._begin(Document(name=name or self.stem, extra={ORIGIN: "treebank"}), None)

    def _begin(self, document: Document, header: stored.Header | None) -> Document:
        ours = header is not None
        self.headers.append(header)
        self.lines.append([])
        document.extra["linear"] = "yes"
        if not ours and self.fields != entities.FIELDS:
            document.extra[FIELDS] = self.fields
        self.ours, self.count = ours, 0
        self.documents.append(document)
        return document

    def _keep_comments(
        self, utterance: Utterance, above: list[str], found: dict[str, str], document: Document
    ) -> None:
        """A treebank keeps all its lines. Our own files keep those that no field holds."""
        generated = (comments.HEADER, comments.REST, comments.ENTITY_FIELDS, *comments.NEWDOC)
        if ORIGIN not in document.extra and len(found) == len(above) and all(found.values()):
            return
        if self.ours:
            above = [line for line in above if comments.split(line)[0] not in generated]
        utterance.extra = (utterance.extra or {}) | {comments.KEPT: "\n".join(above)}

    def _signs(self, start: int, rows: list[str], signer: str) -> list[Sign]:
        signs: list[Sign] = []
        others: list[str] = []
        word = self._word if self.ours else self._known_word
        if rows == [f"1\t{words.PLACEHOLDER}"]:
            return signs
        for number, row in enumerate(rows, start):
            id, _, columns = row.partition("\t")
            if id != str(len(signs) + 1):
                self._check_other(id, row, len(signs) + 1, number)
                others.append(row)
                continue
            sign = word(columns, number)
            if others:
                sign.extra = (sign.extra or {}) | {words.BEFORE: "\n".join(others)}
                others = []
            if signer and not sign.signer and not self.ours:
                sign.signer = signer
            signs.append(sign)
        if others and not signs:
            raise self._damaged("the sentence has no word 1.", start)
        if others:
            signs[-1].extra = (signs[-1].extra or {}) | {words.AFTER: "\n".join(others)}
        if self._has_other_mentions("\n".join(rows)):
            self._add_mentions(signs, rows)
        return signs

    def _has_other_mentions(self, rows: str) -> bool:
        if not self.ours:
            return "Entity=" in rows
        return '"chain"' in rows or "Mentions=" in rows or bool(_OTHER_BRACKETS.search(rows))

    def _word(self, line: str, number: int) -> Sign:
        columns = line.split("\t")
        if len(columns) != 9:
            raise self._wrong_columns(len(columns) + 1, number)
        form, lemma, upos, xpos, feats, head, deprel, deps, misc = columns
        sign = Sign(form, upos="" if upos == "_" else upos, xpos="" if xpos == "_" else xpos)
        if (syntax := (lemma, feats, head, deprel, deps)) != _NO_SYNTAX:
            pairs = zip(words.COLUMNS, syntax, strict=True)
            sign.extra = {key: value for key, value in pairs if value != "_"}
        items = [] if misc == "_" else misc.split("|")
        try:
            items = self._less_our_items(sign, items) if self.ours else items
        except LabelError as error:
            raise error.at(self.path, f"line {number}") from None
        if items:
            self._apply_misc(sign, items, number)
        return sign

    def _known_word(self, line: str, number: int) -> Sign:
        """In a treebank word lines repeat, and copying beats parsing."""
        if (known := self.known.get(line)) is None:
            known = self._word(line, number)
            if len(self.known) < _REMEMBERED_WORDS and f"{words.REST}=" not in line:
                self.known[line] = known
        return replace(known, extra=known.extra and known.extra.copy())

    def _apply_misc(self, sign: Sign, items: list[str], number: int) -> None:
        kept = []
        for item in items:
            key, _, value = item.partition("=")
            if field := words.parse_item(item):
                (Sign.set_label if field[0] in LABELS else setattr)(sign, *field)
                kept += [] if self.ours else [item]
            elif key == words.RECORD:
                sign.marks = value
            elif key == words.REST:
                rest = stored.decode(value, words.Rest, self.path, f"line {number}")
                words.apply_rest(sign, rest)
            elif self.ours and key == "Entity":
                sign.chain, theirs = entities.read_ours(value)
                kept += [f"Entity={theirs}"] if theirs else []
            else:
                kept.append(item)
        if kept:
            sign.extra = (sign.extra or {}) | {words.MISC: "|".join(kept)}

    def _less_our_items(self, sign: Sign, items: list[str]) -> list[str]:
        """Put on the sign the items that are just an attribute, and return the others."""
        others, attributes = [], self.attributes
        for item in items:
            key, _, text = item.partition("=")
            if key in attributes:
                name, parse = attributes[key]
                try:
                    text = unquote(text) if "%" in text else text
                    setattr(sign, name, text if parse is str else parse(text))
                except ValueError:
                    others.append(item)
            elif key != "Kind":
                others.append(item)
        return others

    def _add_mentions(self, signs: list[Sign], rows: list[str]) -> None:
        miscs = (row.rpartition("\t")[2] for row in rows if row.partition("\t")[0].isdecimal())
        brackets = [words.brackets_of(misc) for misc in miscs]
        if not any(sign.extra and "mentions" in sign.extra for sign in signs):  # see `version1`
            entities.apply(signs, entities.parse(brackets, self.fields, ours=self.ours))

    def _check_other(self, id: str, row: str, expected: int, number: int) -> None:
        if row.count("\t") != 9:
            raise self._wrong_columns(row.count("\t") + 1, number)
        if not _OTHER_NODE.fullmatch(id):
            raise self._damaged(f"the word is numbered {id[:20]!r}, not {expected}.", number)

    def _wrong_columns(self, count: int, number: int) -> SignlociError:
        return SignlociError(
            f"a word needs 10 columns with tabs between them, and this line has {count}.",
            "Write _ in each empty column, and begin each comment with #.",
            path=self.path,
            place=f"line {number}",
        )

    def _damaged(self, cause: str, number: int) -> SignlociError:
        remedy = "Number each sentence's words from 1, with an empty line between sentences only."
        return SignlociError(cause, remedy, path=self.path, place=f"line {number}")
