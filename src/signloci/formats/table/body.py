"""The rows below a header, and the signs and times in each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, repeat
from pathlib import Path
from statistics import median

from signloci import conventions
from signloci.document import LABELS, Hand, Link, Sign
from signloci.document.fields import LabelError
from signloci.document.transcript import SLOTS
from signloci.formats import evidence, tokens
from signloci.formats.elan.roles import Role
from signloci.formats.table.cells import Row, too_large
from signloci.formats.table.columns import Header
from signloci.formats.table.times import Clock, Times
from signloci.support import limits
from signloci.support.errors import SignlociError

_OF_THE_TRANSCRIPT = {name: name for name in ("second_gloss", "mouthing", "role_shift")}
_OF_THE_TRANSCRIPT["sign_id"] = "id"
_ABOUT_SIGNS = ("pos", "extra", "reason", "confidence", "tag_confidence")
_BOTH = frozenset({"both", "both hands", "two", "2", "2h", "2m", "b", "beide", "ambas", "båda"})
_WHOLE = re.compile(r"(\d+\.0)?")
_NA = frozenset({"NA", "NaN", "nan", "<NA>", "#N/A"})
_NEVER_NA = {"upos", "pos", "name_tag", "chain", "function"}
_WEAK = (Hand.LEFT, Hand.NON_DOMINANT)


class Body:
    def __init__(self, header: Header, rows: Sequence[Row], path: Path) -> None:
        if len(header.names) * len(rows) > limits.TABLE_CELLS:
            raise too_large(path)
        self.header = header
        self.path = path
        self.notes: list[str] = []
        self.rows = [
            self._fitted(row) for row in rows[header.place + 1 :] if row.cells != header.names
        ]
        self.glosses = sorted(header.all("gloss"), key=lambda each: each[1].hand in _WEAK)
        self._index_columns()
        letters = {text for text in set(self.column("hand")) if _hand(text) is not Hand.BOTH}
        self._paired_hands = conventions.hands_of(letters - {""})  # as D and G
        start = header.column("start_ms")
        ends = zip(self.column("start_ms"), self.column("end_ms"), strict=True)
        heading = "ms" if start is None else header.names[start]
        glosses = evidence.sample(row.cells[at] for row in self.rows for at, _ in self.glosses)
        signs_a_row = median([len(tokens.split(cell)) for cell in glosses] or [1])
        self.clock = Clock(heading, list(ends), path, signs_a_row=signs_a_row)

    def _index_columns(self) -> None:
        roles = list(enumerate(self.header.roles))
        self.places = {role.holds: at for at, role in reversed(roles)}
        labels = {field.column: field.name for field in LABELS.values()}
        # In our own table a label is taken as it stands, until its mark has said whose it is.
        plain = _OF_THE_TRANSCRIPT | {"by_model": "marks"}
        plain |= {key: name for key, name in labels.items() if self.header.ours and name in SLOTS}
        self._about_signs = [
            (at, role, plain.get(role.holds))
            for at, role in roles
            if role.holds in (*plain, *labels, *_ABOUT_SIGNS)
        ]
        self._labels = {at: labels[role.holds] for at, role in roles if role.holds in labels}
        self._labels |= {
            at: "upos"
            for at, name in enumerate(self.header.names)
            if name.lower() == "upos" and self.header.roles[at].holds == "pos"
        }
        self._texts = [(at, role) for at, role in roles if role.holds in ("translation", "draft")]

    def recast(self, at: int, role: Role) -> None:
        """For a column whose cells show that it holds something else than its name suggests."""
        self.header.roles[at] = role
        self._index_columns()

    def cell(self, row: Row, holds: str) -> str:
        at = self.places.get(holds)
        return "" if at is None else row.cells[at]

    def column(self, holds: str, rows: Sequence[Row] | None = None) -> list[str]:
        rows, at = self.rows if rows is None else rows, self.places.get(holds)
        return [""] * len(rows) if at is None else [row.cells[at] for row in rows]

    def fill_down(self, holds: str) -> None:
        """People write a name once, or merge its cells, and leave the rows below it empty."""
        if (at := self.places.get(holds)) is not None:
            last = ""
            for row in self.rows:
                last = row.cells[at] = row.cells[at] or last

    def unify(self, holds: str) -> None:
        """`Ana`, `ANA` and `Ana.` are one signer, under the commonest of those spellings."""
        if (at := self.places.get(holds)) is not None:
            counts = Counter(self.column(holds))
            keys = {
                name: unicodedata.normalize("NFKC", name).casefold().rstrip(".") or name
                for name in counts
            }
            usual = {keys[name]: name for name, _ in reversed(counts.most_common())}
            for row in self.rows:
                row.cells[at] = usual[keys[row.cells[at]]]

    def restore_whole_numbers(self, holds: str) -> None:
        """Some programs save 12 as 12.0."""
        at = self.places.get(holds)
        if at is not None and all(_WHOLE.fullmatch(row.cells[at]) for row in self.rows):
            for row in self.rows:
                row.cells[at] = row.cells[at].removesuffix(".0")

    def blank_missing(self) -> None:
        """R and pandas write NA for an empty cell. It may be a gloss, or somebody's initials."""
        kinds = _NEVER_NA
        if self.header.ours and not _NA.isdisjoint(self.column("signloci") + self.column("xpos")):
            kinds = {role.holds for role in self.header.roles} - {"gloss"}
        for at, role in enumerate(self.header.roles):
            if role.holds not in kinds or _NA.isdisjoint([row.cells[at] for row in self.rows]):
                continue
            for row in self.rows:
                if row.cells[at] in _NA and not self._is_glossed_so(row, role, row.cells[at]):
                    row.cells[at] = ""

    def _is_glossed_so(self, row: Row, role: Role, text: str) -> bool:
        return role.holds == "lexical" and self.cell(row, "gloss").startswith(text)

    def drop_rows_without(self, *kinds: str) -> None:
        """Totals, units and remarks below or among the data."""
        places = [at for at, role in enumerate(self.header.roles) if role.holds in kinds]
        rows = self.rows
        for at in places:
            rows = [row for row in rows if not row.cells[at]]
        empty = {row.number for row in rows}
        if empty:
            self.rows = [row for row in self.rows if row.number not in empty]
            self.notes.append(
                f"Rows with neither gloss nor translation were left out: {len(empty):,}, "
                f"from row {min(empty)}."
            )

    def times(self, row: Row) -> Times:
        start = self.cell(row, "start_ms")
        if "end_ms" in self.places or "duration" not in self.places:
            return self.clock.span(start, self.cell(row, "end_ms"), row.number)
        return self.clock.span(start, self.cell(row, "duration"), row.number, duration=True)

    def texts(self, row: Row, holds: str = "translation") -> Iterator[tuple[str, str]]:
        """Each translation in a row, with its language."""
        for at, role in self._texts:
            if row.cells[at] and role.holds == holds:
                yield role.language or "und", row.cells[at]

    def signs(self, rows: Sequence[Row]) -> list[list[Sign]]:
        """Where a row is a sign: for each row, one for each gloss column that is filled."""
        found: list[list[Sign]] = [[] for _ in rows]
        for at, role in self.glosses:
            glosses = [row.cells[at] for row in rows]
            signs = self._signs(list(compress(rows, glosses)), filter(None, glosses), role)
            for own, sign in zip(compress(found, glosses), signs, strict=True):
                own.append(sign)
        return found

    def _signs(self, rows: list[Row], glosses: Iterable[str], role: Role) -> list[Sign]:
        signers = repeat(role.signer) if role.signer else self.column("signer", rows)
        signs = list(map(Sign, glosses, signers, *self._spans(rows), repeat(role.hand)))
        for sign, hand in _filled(signs, self.column("hand", rows)):
            named = self._paired_hands.get(hand) or _hand(hand)
            sign.hand = role.hand or named
            sign.extra = None if named else {"hand": hand}
        columns = list(zip(*[row.cells for row in rows], strict=True))
        for at, about, field in self._about_signs if rows else ():
            cells: Sequence[str] = columns[at]
            if about.hand:
                pairs = zip(signs, cells, strict=True)
                cells = [cell if sign.hand == about.hand else "" for sign, cell in pairs]
            if field:
                for sign, value in _filled(signs, cells):
                    setattr(sign, field, value)
            elif at in self._labels:
                for sign, row in compress(zip(signs, rows, strict=True), cells):
                    self._give(sign, at, row)
            else:
                _describe(_filled(signs, cells), about)
        return signs

    def _spans(self, rows: list[Row]) -> Iterable[Sequence[int | None]]:
        """The starts, and the ends."""
        starts, ends = self.column("start_ms", rows), self.column("end_ms", rows)
        return self.clock.whole_spans(starts, ends) or zip(*map(self.times, rows), strict=True)

    def _give(self, sign: Sign, at: int, row: Row) -> None:
        field = LABELS[self._labels[at]]
        if self.header.ours:
            sign.set_label(field.name, row.cells[at])
            return
        if field.name == "upos":  # people put their corpus's own tags under this heading too
            tokens.give_tag(sign, field.normal(row.cells[at]))
            return
        try:
            tokens.give(sign, field.name, field.parse(row.cells[at]))
        except LabelError as error:
            raise error.at(self.path, self.place_of(row, self.header.names[at])) from None

    def place_of(self, row: Row, column: str) -> str:
        return f"row {row.number}, column {column!r}"

    def _fitted(self, row: Row) -> Row:
        width = len(self.header.names)
        if len(row.cells) == width:
            return row
        if any(row.cells[width:]):
            raise SignlociError(
                f"there are {len(row.cells)} cells, but the header names {width} columns.",
                "Put quotation marks around a cell that has the separator in it, "
                "or name every column.",
                path=self.path,
                place=f"row {row.number}",
            )
        return Row(row.number, (row.cells + [""] * width)[:width])


def _filled(signs: list[Sign], cells: Sequence[str]) -> Iterator[tuple[Sign, str]]:
    return zip(compress(signs, cells), filter(None, cells), strict=True)


def _describe(cells: Iterable[tuple[Sign, str]], role: Role) -> None:
    for sign, value in cells:
        if role.holds == "pos":
            tokens.give_tag(sign, value)
        elif role.holds == "extra":
            sign.extra = (sign.extra or {}) | {role.key: value}
        elif role.holds == "reason":
            sign.link = Link(reason=value)
        else:
            setattr(sign, role.holds, _confidence(value))


@lru_cache(maxsize=256)
def _hand(text: str) -> Hand:
    """A hand is named in a cell as it is in the name of a gloss column."""
    if text.casefold() in _BOTH:
        return Hand.BOTH
    role = conventions.load("plain").tier(f"gloss {text}")
    return role.hand if role else evidence.parts_of(text).hand


@lru_cache(maxsize=2**14)
def _confidence(text: str) -> float | None:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None
