"""CoNLL-2012: one sign a line, with its mentions in brackets in the last column.

    #begin document (story); part 000
    story  0  0  MY1      PRON  *  -  -  -  A  *  (2|(1)
    story  0  1  SISTER1  NOUN  *  -  -  -  A  *  2)

    #end document

Each part is a document of its own. Part 1 of `story` is named `story_part001`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from signloci import mentions
from signloci.document import LABELS, Document, Sign, Signer, Utterance, record
from signloci.document.settling import settle
from signloci.formats.options import ReadOptions
from signloci.support import files, limits
from signloci.support.errors import SignlociError

NO_WORD = "_"
"""The gloss of every sign in a file that has no word column."""

_WORD, _TAG, _SENSE, _SPEAKER, _COLUMNS = 3, 4, 8, 9, 12
_EMPTY = ("-", "_")
_BEGIN = re.compile(r"#\s*begin\s+document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end\s+document\b", re.IGNORECASE)
_TITLE = re.compile(r"(?:\((.*)\);?|([^(;]+);)(?:\s*part\s*(\d{1,9}))?", re.IGNORECASE)
_PART = re.compile(r"(.+)_part(?!000)(\d{3})")
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)\|?")
_NUMBERED = re.compile(r"c?([0-9]{1,9})")
_DRAFT = re.compile(r"\|?draft:([0-9a-f]{2}|-):([0-9a-f]{2}|-)$")


class _Source(NamedTuple):
    """Each sign's line as it was read, for the columns that signloci has no field for."""

    lines: list[str]


class _Label(NamedTuple):
    """The chains whose mentions are just this sign, start at it, and end at it."""

    whole: tuple[str, ...]
    opens: tuple[str, ...]
    closes: tuple[str, ...]


def read(path: Path, options: ReadOptions) -> list[Document]:
    return loads(files.read_text(path, options.encoding), path)


def loads(text: str, path: Path | str = "text") -> list[Document]:
    lines = files.split_lines(text, path)
    documents: dict[str, Document] = {}
    for name, start, stop in _parts(lines, path):
        if name in documents:
            remedy = "Give each document its own name or part number."
            raise _error(f"a second document called {name!r}.", remedy, path, start - 1)
        documents[name] = _document(name, lines, range(start, stop), path)
    if not documents:
        raise SignlociError(
            "not a CoNLL-2012 file: it has no '#begin document' line."
            if text.strip()
            else "the file is empty.",
            "Check the file. If it is in another format, end its name in that, such as .conllu.",
            path=path,
        )
    return list(documents.values())


def _error(cause: str, remedy: str, path: Path | str, row: int) -> SignlociError:
    return SignlociError(cause, remedy, path=path, place=f"line {row + 1}")


def _parts(lines: list[str], path: Path | str) -> Iterator[tuple[str, int, int]]:
    """Each document's name, and the rows between its first and last lines."""
    name, start = None, 0
    for row, line in enumerate(lines):
        if name is not None and "#" not in line:
            continue
        if begin := _BEGIN.match(line.strip()):
            if name is not None:
                break
            name, start = _name(begin[1].strip()), row + 1
        elif name is not None and _END.match(line.strip()):
            yield name, start, row
            name = None
        elif name is None and (start or "\t" in line) and _has_mentions(line):
            remedy = "Put '#begin document (NAME); part 000' above it."
            raise _error("a mention outside every document.", remedy, path, row)
    if name is not None:
        remedy = "The file may be cut off. If not, add the line '#end document'."
        raise _error(f"the document {name!r} never ends.", remedy, path, start - 1)


def _has_mentions(line: str) -> bool:
    cells = line.split()
    return len(cells) > 1 and not line.startswith("#") and _label(cells[-1]) is not None


def _name(title: str) -> str:
    if not (found := _TITLE.fullmatch(title)):
        return title
    name, part = found[1] or found[2] or "", int(found[3] or 0)
    return f"{name}_part{part:03}" if part else name


@lru_cache(maxsize=4096)
def _label(cell: str) -> _Label | None:
    """`(2|(1)` opens a mention of chain 2 and is one of chain 1. The bars may be left out."""
    kinds: dict[tuple[str, str], list[str]] = {("(", ")"): [], ("(", ""): [], ("", ")"): []}
    at = 0
    while at < len(cell):
        found = _BRACKET.match(cell, at)
        if not found or not (found[1] or found[3]):
            return None
        kinds[found[1], found[3]].append(found[2])
        at = found.end()
    return _Label(*map(tuple, kinds.values()))


class _Brackets:
    """Pairs the brackets of one document in the reference scorer's order."""

    def __init__(self, path: Path | str) -> None:
        self._path = path
        self._chains: dict[str, list[mentions.Span]] = {}
        self._open: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def add(self, cell: str, place: int, row: int) -> None:
        if (label := _label(cell)) is None:
            remedy = "The last column holds -, (1), (1 or 1), or several of these joined by |."
            raise _error(f"{cell[:40]!r} is not a coreference label.", remedy, self._path, row)
        for chain in label.whole:
            self._chains.setdefault(chain, []).append((place, place))
        for chain in label.opens:
            self._chains.setdefault(chain, [])
            self._open[chain].append((place, row))
        for chain in label.closes:
            if not self._open[chain]:
                cause = f"a mention of chain {chain} ends here but never began."
                raise _error(cause, f"Mark its first sign with ({chain}", self._path, row)
            self._chains[chain].append((self._open[chain].pop()[0], place))

    def chains(self) -> dict[str, list[mentions.Span]]:
        for chain, unclosed in self._open.items():
            if unclosed:
                cause = f"a mention of chain {chain} begins here but never ends."
                raise _error(cause, f"Mark its last sign with {chain})", self._path, unclosed[0][1])
        return self._chains


def _document(name: str, lines: list[str], rows: range, path: Path | str) -> Document:
    sentences: list[list[Sign]] = [[]]
    brackets, source = _Brackets(path), _Source([])
    for row in rows:
        cells = _cells(lines[row])
        if not cells:
            sentences.append([])
        elif cells[0][0] != "#" or cells[-1] in _EMPTY or _label(cells[-1]):
            if cells[-1] not in _EMPTY:
                brackets.add(cells[-1], len(source.lines), row)
            limits.check_signs(len(source.lines) + 1, path)
            sentences[-1].append(_sign(cells))
            source.lines.append(lines[row])
    utterances = [Utterance(signs, signs[0].signer) for signs in sentences if signs]
    document = Document(name=name, utterances=utterances, extra={"linear": "yes"}, source=source)
    signs = document.signs
    document.signers = {who: Signer() for who in dict.fromkeys(s.signer for s in signs) if who}
    mentions.assign(signs, brackets.chains())
    for sign, line in zip(signs, source.lines, strict=True):
        if "draft:" in line:
            _mark_as_drafts(sign, _cells(line))
    settle(document, None, None)
    return document


def _mark_as_drafts(sign: Sign, cells: list[str]) -> None:
    """A cell that no longer fits its hint was corrected by a person."""
    found = _DRAFT.search(cells[_SENSE]) if len(cells) >= _COLUMNS else None
    if found is None:
        return
    drafts = ["xpos"] if found[1] == record.hint(cells[_TAG]) else []
    if found[2] == record.hint(cells[-1]):
        drafts += ["chain", "mentions"]
    elif found[2] != "-":
        sign.human = frozenset({"chain"})
    marks = (record.by_model(LABELS[name].code, sign.label(name)) for name in drafts)
    sign.marks = ".".join(marks)


def _with_draft_hints(sign: Sign, cells: list[str]) -> str:
    """The column for word senses ends in `draft:3f:4a` where a model gave the tag or the chain."""
    tag = sign.human.isdisjoint(("upos", "xpos")) and cells[_TAG] != "-"
    chain = sign.human.isdisjoint(("chain", "mentions")) and cells[-1] != "-"
    own = _DRAFT.sub("", cells[_SENSE]) or "-"
    if not (tag or chain):
        return own
    hints = (
        record.hint(cells[at]) if is_draft else "-" for at, is_draft in ((_TAG, tag), (-1, chain))
    )
    return f"{own}|draft:{':'.join(hints)}".removeprefix("-|")


def _cells(line: str) -> list[str]:
    """Columns are set apart by spaces or tabs. Between tabs, a gloss may hold a space."""
    if " " in line and line.count("\t") >= _COLUMNS - 1:
        return [cell.strip() or "-" for cell in line.strip().split("\t")] if line.strip() else []
    return line.split()


def _sign(cells: list[str]) -> Sign:
    if len(cells) < _COLUMNS:
        return Sign(cells[min(_WORD, len(cells) - 2)] if len(cells) > 2 else NO_WORD)
    sign = Sign(cells[_WORD], "" if cells[_SPEAKER] in _EMPTY else cells[_SPEAKER])
    if cells[_TAG] not in _EMPTY:
        sign.xpos = cells[_TAG]
    return sign


def dump(documents: Iterable[Document]) -> Iterator[bytes]:
    """Documents that share a name are told apart by their part numbers."""
    written: set[tuple[str, int]] = set()
    for document in documents:
        name = " ".join(document.name.split())
        name, first = (found[1], int(found[2])) if (found := _PART.fullmatch(name)) else (name, 0)
        part = next(part for part in count(first) if (name, part) not in written)
        written.add((name, part))
        yield "".join(_lines(document, name, part)).encode()


def _lines(document: Document, name: str, part: int) -> Iterator[str]:
    signs = document.signs
    labels = _labels(mentions.spans(signs))
    source = document.source
    kept = source.lines if isinstance(source, _Source) and len(source.lines) == len(signs) else None
    start = [_cell(name.lstrip("#")), str(part)]
    places = count()
    yield f"#begin document ({name}); part {part:03}\n"
    for utterance in document.utterances:
        for number, (sign, place) in enumerate(zip(utterance.signs, places, strict=False)):
            cells = _cells(kept[place]) if kept else []
            if len(cells) < _COLUMNS:
                cells = [*start, str(number), "", "", "*", "-", "-", "-", "", "*", ""]
            cells[_WORD], cells[_SPEAKER] = _cell(sign.gloss), _cell(sign.signer)
            cells[_TAG] = _cell(sign.xpos if "xpos" in sign.human else sign.upos or sign.xpos)
            cells[-1] = "|".join(labels.get(place, "-"))
            cells[_SENSE] = _with_draft_hints(sign, cells)
            yield "\t".join(cells) + "\n"
        if utterance.signs:
            yield "\n"
    yield "#end document\n"


def _cell(text: str) -> str:
    return "_".join(text.split()) or "-"


def _labels(chains: dict[str, list[mentions.Span]]) -> dict[int, list[str]]:
    """The brackets at each place, with the longer mention on the outside."""
    numbers = _numbers(chains)
    found = [(span, numbers[chain]) for chain, each in chains.items() for span in each]
    found.sort(key=lambda mention: mention[0][0] - mention[0][1])
    labels = defaultdict(list)
    for (first, last), number in found:
        labels[first].append(f"({number})" if first == last else f"({number}")
    for (first, last), number in reversed(found):
        if first != last:
            labels[last].append(f"{number})")
    return labels


def _numbers(chains: Iterable[str]) -> dict[str, int]:
    """The format wants numbers. Chains 3 and c3 keep theirs where they can."""
    owners: dict[int, str] = {}
    for chain in sorted(chains):
        if found := _NUMBERED.fullmatch(chain):
            owners.setdefault(int(found[1]), chain)
    numbers = {chain: number for number, chain in owners.items()}
    free = (number for number in count(1) if number not in owners)
    return {chain: numbers[chain] if chain in numbers else next(free) for chain in chains}
