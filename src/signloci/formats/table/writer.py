"""The table that signloci writes: one row a sign."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from tempfile import TemporaryFile
from types import SimpleNamespace

import msgspec

from signloci.document import LABELS, Document, Kind, Sign, Signer, Utterance, record, view
from signloci.document.fields import DRAFT
from signloci.formats import stored
from signloci.formats.table import columns
from signloci.formats.table.guard import guard, guard_formula
from signloci.formats.table.schema import KIND_CODE, LATER_ROW_CODE, OURS, ROW_MARKS

_CHECKED, _MARKS = OURS.index("checked"), OURS.index("by_model")
_CELL_CHARACTERS = 20_000
"""Excel cuts a cell off at 32,767."""


class Aside(msgspec.Struct, omit_defaults=True):
    """The `signloci` cell of an utterance's first row: what has no row or column of its own."""

    document: stored.Header | None = None
    utterance_columns: dict[str, str] = {}  # the key in Utterance.extra of each such column
    before: list[Utterance] = []  # utterances without signs
    after: list[Utterance] = []
    drafts: dict[str, str] = {}  # marks, by language


def dump(documents: Iterable[Document], delimiter: str) -> Iterator[bytes]:
    """Any document may add a column, so the rows wait on disk until the header is known."""
    writer = _Writer(delimiter)
    with TemporaryFile() as waiting:
        parts = []
        for document in documents:
            size = waiting.write(msgspec.msgpack.encode(writer.lines(writer.rows_of(document))))
            parts.append((size, len(writer.places)))
        # Without the byte-order mark, Excel reads UTF-8 as a Windows encoding.
        yield ("\ufeff" + writer.lines([map(guard, writer.places)])[0] + "\r\n").encode()
        waiting.seek(0)
        for size, width in parts:
            end = delimiter * (len(writer.places) - width) + "\r\n"
            lines = msgspec.msgpack.decode(waiting.read(size))
            yield "".join([line + end for line in lines]).encode()


class _Writer:
    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        self.places = {name: place for place, name in enumerate(OURS)}
        self.names: Counter[str] = Counter()
        self.position = 0

    def lines(self, rows: Iterable[Iterable[object]]) -> list[str]:
        lines: list[str] = []
        csv.writer(SimpleNamespace(write=lines.append), delimiter=self.delimiter).writerows(rows)
        return [line[:-2] for line in lines]

    def rows_of(self, document: Document) -> list[list[object]]:
        self.names[document.name] += 1
        copies = self.names[document.name]
        name = guard_formula(document.name if copies == 1 else f"{document.name} ({copies})")
        of_signs = _keys(document.signs)
        of_utterances = {
            f"{column} (utterance)" if column in of_signs else column: key
            for column, key in _keys(document.utterances).items()
        }
        texts = {column: "" for each in document.utterances for column in _texts(each)}
        signs, recorder = document.signs, record.Recorder(document)
        used = {name for sign in signs if sign.more for name in sign.more}
        used.update(*{sign.human for sign in signs})
        rare = [field.column for field in LABELS.values() if field.name in used]
        rare += ["role_shift"] if any(sign.role_shift for sign in signs) else []
        for column in (*rare, *texts, *of_utterances, *of_signs):
            self.places.setdefault(column, len(self.places))
        rows = []
        asides = _with_asides(document, of_utterances, recorder)
        for utterance, id, aside in asides:
            own = [self._row(name, id, sign, of_signs, recorder) for sign in utterance.signs]
            own = own or [self._row(name, id, Sign("", utterance.signer), {}, recorder)]
            extra = utterance.extra or {}
            cells = {column: extra.get(key, "") for column, key in of_utterances.items()}
            cells |= _texts(utterance)
            for column, text in cells.items():
                own[0][self.places[column]] = guard(text)
            if utterance.reworded:
                names = [own[0][_CHECKED], *(DRAFT + code for code in utterance.reworded)]
                own[0][_CHECKED] = " ".join(map(str, names)).strip()
            for row in own[1:] if any(cells.values()) or aside.before or aside.after else ():
                row[_MARKS] = f"{row[_MARKS]}{ROW_MARKS}{LATER_ROW_CODE}:0"
            own[0][self.places["utterance_start_ms"]] = utterance.start_ms
            own[0][self.places["utterance_end_ms"]] = utterance.end_ms
            own[0][self.places["signloci"]] = (
                "" if aside == Aside() else stored.encode(aside).decode()
            )
            rows += own
        if asides and len(asides[-1][0].signs) > 1:
            # A second copy of the header, in case the first row is deleted.
            spare = Aside(asides[0][2].document, of_utterances)
            rows[-1][self.places["signloci"]] = stored.encode(spare).decode()
        return rows

    def _row(
        self,
        document: str,
        utterance: str,
        sign: Sign,
        extra: dict[str, str],
        recorder: record.Recorder,
    ) -> list[object]:
        self.position += 1
        row: list[object] = [
            *(document, utterance, guard_formula(sign.signer), sign.start_ms, sign.end_ms),
            *(sign.hand, guard(sign.gloss), guard(sign.lexical), sign.gloss and sign.kind),
            *(guard(sign.upos), guard(sign.chain), guard(sign.referent), guard(sign.function)),
            *(_rounded(sign.confidence), sign.link and guard(sign.link.reason), guard(sign.xpos)),
            *(guard(sign.name), _rounded(sign.tag_confidence), guard(sign.second_gloss)),
            *(guard(sign.mouthing), guard_formula(sign.id), None, None, self.position),
            *(
                record.checked_names(sign.human),
                _with_kind(recorder.marks(sign), sign.reading.kind),
            ),
        ]
        row += [None] * (len(self.places) - len(row))
        for name, value in (sign.more or {}).items():
            row[self.places[LABELS[name].column]] = guard(value)
        if sign.role_shift:
            row[self.places["role_shift"]] = guard(sign.role_shift)
        if sign.extra:
            for column, key in extra.items():
                row[self.places[column]] = guard(sign.extra.get(key, ""))
        return row


@lru_cache(maxsize=2**14)
def _with_kind(marks: str, kind: Kind) -> str:
    if kind is Kind.LEXICAL:
        return marks
    return f"{marks}{ROW_MARKS}{KIND_CODE}{record.BY_MODEL}{record.hint(kind)}"


def _rounded(confidence: float | None) -> str:
    return "" if confidence is None else f"{confidence:.4f}".rstrip("0").rstrip(".")


def _keys(items: Iterable[Sign | Utterance]) -> dict[str, str]:
    """The keys of `extra`, by the name of their column. CoNLL-U's layout gets none."""
    keys = dict.fromkeys(key for item in items if item.extra for key in item.extra)
    return {
        columns.EXTRA + key if columns.is_reserved(key.strip()) else key.strip(): key
        for key in keys
        if key.strip() and not key.startswith("conllu.")
    }


def _texts(utterance: Utterance) -> dict[str, str]:
    own = view.own_translations(utterance)
    drafts = {DRAFT + code: text for code, text in (utterance.drafts | utterance.reworded).items()}
    return {f"translation_{code}": text for code, text in own.items()} | drafts


def _with_asides(
    document: Document, utterance_columns: dict[str, str], recorder: record.Recorder
) -> list[tuple[Utterance, str, Aside]]:
    """The utterances that get rows. One without signs does only if no neighbour can carry it."""
    ids = [utterance.id.strip() for utterance in document.utterances]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = [str(number) for number in range(1, len(ids) + 1)]
    found: list[tuple[Utterance, str, Aside]] = []
    waiting: list[Utterance] = []
    size = 0
    for place, (utterance, id) in enumerate(zip(document.utterances, ids, strict=True), 1):
        if not utterance.signs:
            size += len(stored.encode(utterance))
            if size < _CELL_CHARACTERS // 2 and (found or place < len(ids)):
                waiting.append(
                    msgspec.structs.replace(stored.with_marks(utterance, recorder), id=id, key="")
                )
                continue
        aside = Aside(before=waiting, drafts=recorder.draft_marks(utterance))
        found.append((utterance, guard(id), aside))
        waiting, size = [], 0
    if found:
        found[-1][2].after = waiting
        header = _header(document, recorder)
        last = [found[-1]] if len(found[-1][0].signs) < 2 else []
        for _, _, aside in (found[0], *last):
            aside.document, aside.utterance_columns = header, utterance_columns
    return found


def _header(document: Document, recorder: record.Recorder) -> stored.Header:
    """Without participants' codes, recordings and tiers, which a reader of the table cannot see."""
    present = {sign.signer for sign in document.signs}
    return stored.Header(
        stored.VERSION,
        convention=document.convention,
        language=document.language,
        point_patterns=document.point_patterns,
        signers={
            name: Signer(dominant=signer.dominant)
            for name, signer in document.signers.items()
            if name in present
        },
        extra={key: value for key, value in document.extra.items() if key == "clock"},
        record=stored.record_of(document, recorder),
    )
