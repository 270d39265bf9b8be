"""The signs that a query runs on: which pass a test, and how much work is left to spend."""

import operator
from functools import reduce

import polars as pl

from signloci.corpus import columns
from signloci.corpus.query import patterns as p
from signloci.support.errors import SignlociError

STEPS = 400_000_000
STEPS_A_SIGN = 2_000
"""The work allowed: a few seconds, and then in proportion to the corpus. A step is one row of one
column operation. The heaviest query in the manual takes about 200 a sign."""
_STEPS_A_CALL = 20_000  # what a call to Polars costs, however few its rows

_OPERATORS = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Signs:
    def __init__(self, rows: pl.DataFrame, within_utterance: bool) -> None:
        self.rows = rows
        self.places = pl.int_range(len(rows), eager=True)
        borders = ["_sequence", "_utterance"] if within_utterance else ["_sequence"]
        is_last = pl.any_horizontal(pl.col(borders).ne_missing(pl.col(borders).shift(-1)))
        self.limits = self._next(rows.select(is_last).to_series()) + 1
        """For each sign, the place before which a hit that starts there must stop."""
        self._passing: dict[p.Condition, pl.Series] = {}
        self._steps = STEPS + STEPS_A_SIGN * len(rows)

    def spend(self, rows: int, operations: int = 1) -> None:
        self._steps -= (rows + _STEPS_A_CALL) * operations
        if self._steps < 0:
            raise too_heavy()

    def passing(self, condition: p.Condition) -> pl.Series:
        """Whether each sign meets a condition that is about one sign."""
        if condition not in self._passing:
            self.spend(len(self.rows), 5)
            self._passing[condition] = self.holds(condition, None)
        return self._passing[condition]

    def run_ends(self, condition: p.Condition) -> pl.Series:
        """For each place, the first from there on that fails the condition, or else its limit."""
        failing = self._next(~self.passing(condition))
        return pl.select(pl.min_horizontal(failing, self.limits)).to_series()

    def holds(self, condition: p.Condition, at: pl.DataFrame | None) -> pl.Series:
        """For each sign, or for each row of `at`, which has the place of each label."""
        match condition:
            case p.Not(inner):
                return ~self.holds(inner, at)
            case p.All(parts):
                always = pl.repeat(True, len(self.rows if at is None else at), eager=True)
                return reduce(operator.and_, (self.holds(part, at) for part in parts), always)
            case p.Any(parts):
                return reduce(operator.or_, (self.holds(part, at) for part in parts))
        self.spend(len(self.rows if at is None else at), 10)
        if isinstance(condition, p.Compares):
            return self._compare(condition, at)
        if at is None:
            return self._match(condition)
        return self.passing(condition).gather(at[condition.attribute.label]).fill_null(False)

    def _match(self, test: p.Matches) -> pl.Series:
        """Each different value meets the regular expression once."""
        cells = self.rows[test.attribute.column]
        values = cells.unique().drop_nulls()
        texts = pl.concat([values.cast(pl.String), pl.Series([""])]).str.normalize("NFC")
        if test.without_accents:
            texts = texts.str.normalize("NFD").str.replace_all("[\u0300-\u036f]", "")
        found = texts.str.contains(f"^(?s:{test.regex})$")
        return cells.is_in(values.filter(found[:-1]).implode()).fill_null(found[-1])

    def _compare(self, test: p.Compares, at: pl.DataFrame | None) -> pl.Series:
        as_text = test.operator == "=" and isinstance(test.other, p.Attribute)

        def values(attribute: p.Attribute) -> pl.Series:
            cells = self.rows[attribute.column]
            cells = cells if at is None else cells.gather(at[attribute.label])
            return cells.cast(pl.String) if as_text else columns.as_numbers(cells)

        other = values(test.other) if isinstance(test.other, p.Attribute) else test.other
        result: pl.Series = _OPERATORS[test.operator](values(test.attribute), other)
        return result.fill_null(False)

    def _next(self, marked: pl.Series) -> pl.Series:
        """For each place, the first marked one from there on."""
        marks = pl.when(marked).then(self.places).backward_fill().fill_null(len(marked))
        return pl.select(marks).to_series()


def too_heavy() -> SignlociError:
    return SignlociError(
        "it can match in too many ways, and was stopped before it ran away.",
        "Add `within utterance`, or give each repetition a limit. For example: "
        'a:[kind="point"] []{0,20} b:[upos="NOUN"] :: a.chain = b.chain',
        place="the query",
    )
