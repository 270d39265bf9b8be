"""The shortest hit from each sign, where a condition relates the signs that have labels.

The pattern is compiled from its start, to joins on a frame of partial matches. A row says: the
match from `_first`, with its labels at these places, may go on anywhere from `_low` to `_high`. So
a gap is one row, however long. Short hits are sought first, and only the signs that have none are
tried with a longer `_limit`.
"""

from collections.abc import Iterator

import polars as pl

from signloci.corpus.query import patterns as p
from signloci.corpus.query import shortest
from signloci.corpus.query.conditions import Signs, too_heavy

_FIRST_REACH = 16  # signs: longer than most utterances
_MOST_ROWS = 2_000_000  # partial matches at once: about 300 MB while they are joined and sorted
_OPERATIONS_A_JOIN = 25  # its cost for each row, in the steps of conditions.STEPS


class _TooManyRows(Exception):
    """The same work must be done for fewer starts at a time."""


def hits(query: p.Query, signs: Signs) -> pl.DataFrame:
    matcher = _Matcher(query, signs)
    starts = shortest.hits(p.Series(matcher.parts), signs)["_first"]
    found: list[pl.DataFrame] = []
    reach = _FIRST_REACH
    while not found or len(starts):
        matched = matcher.hits(starts, reach)
        found.append(matched)
        is_open = signs.limits.gather(starts) > starts + reach
        starts = starts.filter(is_open & ~starts.is_in(matched["_first"].implode()))
        reach *= 4
    return pl.concat(found).sort("_first")


class _Matcher:
    def __init__(self, query: p.Query, signs: Signs) -> None:
        self.signs, self.labels = signs, query.labels
        self.condition = query.condition or p.ALWAYS
        self.tests = list(_conjuncts(self.condition))
        parts = query.pattern.parts if isinstance(query.pattern, p.Series) else (query.pattern,)
        # These labels are in every hit, in this order, so their tests can be made early.
        self.certain = [part.label for part in parts if isinstance(part, p.Token) and part.label]
        self.parts = tuple(map(self._with_own_tests, parts))
        self._indexes: dict[p.Token, tuple[pl.Series, pl.Series, list[p.Attribute]]] = {}

    def _with_own_tests(self, part: p.Pattern) -> p.Pattern:
        if not isinstance(part, p.Token) or not part.label:
            return part
        own = [test for test in self.tests if _labels(test) == {part.label}]
        return p.Token(p.All((part.condition, *own)), part.label)

    def hits(self, starts: pl.Series, reach: int) -> pl.DataFrame:
        """The shortest hit of at most `reach` signs from each start that has one."""
        first = pl.col("_first")
        partial = starts.to_frame().with_columns(
            *(pl.lit(None, pl.Int64).alias(label) for label in self.labels),
            _low=first,
            _high=first,
            _limit=pl.min_horizontal(first + reach, self.signs.limits.gather(starts)),
        )
        try:
            for part in self.parts:
                partial = self._advance(part, partial)
        except _TooManyRows:
            if len(starts) == 1:
                raise too_heavy() from None
            halves = starts[: len(starts) // 2], starts[len(starts) // 2 :]
            return pl.concat(self.hits(half, reach) for half in halves)
        return (
            partial.filter(self.signs.holds(self.condition, partial), pl.col("_high") > first)
            .select(first, pl.max_horizontal("_low", first + 1).alias("_stop"), *self.labels)
            .sort("_first", "_stop", *self.labels)
            .filter(first.ne_missing(first.shift()))
        )

    def _advance(self, pattern: p.Pattern, partial: pl.DataFrame) -> pl.DataFrame:
        self._spend(len(partial))
        if partial.is_empty():
            return partial
        match pattern:
            case p.Token():
                return self._step(pattern, partial)
            case p.Series(parts):
                for part in parts:
                    partial = self._advance(part, partial)
                return partial
            case p.Choice(parts):
                either = partial.clear()
                for part in parts:
                    either = pl.concat([either, self._advance(part, partial)])
                    self._spend(len(either))
                return either.unique()
            case p.Repeat():
                return self._repeat(pattern, partial)

    def _repeat(self, repeat: p.Repeat, partial: pl.DataFrame) -> pl.DataFrame:
        part = repeat.part
        for _ in range(repeat.least):
            partial = self._advance(part, partial)
            if partial.is_empty():
                return partial
        optional = len(self.signs.rows) if repeat.most is None else repeat.most - repeat.least
        if isinstance(part, p.Token) and not part.label:
            ends = self.signs.run_ends(part.condition).gather(partial["_high"], null_on_oob=True)
            furthest = pl.min_horizontal(pl.col("_high") + optional, "_limit", ends)
            return partial.with_columns(_high=furthest)
        new = partial
        for _ in range(optional):
            new = self._advance(part, new).join(partial, new.columns, "anti", nulls_equal=True)
            if new.is_empty():
                break
            partial = pl.concat([partial, new])
            self._spend(len(partial))
        return partial

    def _step(self, token: p.Token, partial: pl.DataFrame) -> pl.DataFrame:
        """Join each partial match with every sign in its range that the token allows."""
        partial = partial.filter(pl.col("_low") < pl.col("_limit"))
        stop = pl.min_horizontal(pl.col("_high") + 1, "_limit")
        if token == p.Token():
            return partial.with_columns(_low=pl.col("_low") + 1, _high=stop)
        index, places, earlier = self._index(token)
        keys = self._keys(earlier, partial)
        partial, keys = partial.filter(keys.is_not_null()), keys.drop_nulls()
        low = index.search_sorted(keys + partial["_low"], "left")
        high = index.search_sorted(keys + partial.select(stop).to_series(), "left")
        self._spend(int((high - low).cast(pl.Int64).sum()))
        joined = partial.with_columns(_low=pl.int_ranges(low, high))
        joined = joined.explode("_low", empty_as_null=False)
        place = places.gather(joined["_low"])
        joined = joined.with_columns(_low=place + 1, _high=place + 1)
        if not token.label:
            return joined.unique()
        joined = joined.with_columns(place.alias(token.label))
        if token.label in self.certain[:-1]:
            placed = set(self.certain[: self.certain.index(token.label) + 1])
            decided = tuple(test for test in self.tests if _labels(test) <= placed)
            joined = joined.filter(self.signs.holds(p.All(decided), joined))
        return joined.unique()

    def _index(self, token: p.Token) -> tuple[pl.Series, pl.Series, list[p.Attribute]]:
        """The token's signs, sorted by the values that must equal those of earlier labels.

        With `a.chain = b.chain`, the candidates for `b` are then only the signs of `a`'s chain.
        Gives the sorted keys, the place of each, and the earlier labels' attributes.
        """
        if token not in self._indexes:
            pairs = list(self._equalities(token.label))
            places = self.signs.places.filter(self.signs.passing(token.condition))
            own = self._keys([own for own, _ in pairs], pl.DataFrame([places.alias(token.label)]))
            index = pl.DataFrame({"key": own + places, "place": places}).drop_nulls().sort("key")
            self._indexes[token] = index["key"], index["place"], [other for _, other in pairs]
        return self._indexes[token]

    def _equalities(self, label: str) -> Iterator[tuple[p.Attribute, p.Attribute]]:
        earlier = self.certain[: self.certain.index(label)] if label in self.certain else []
        for test in self.tests:
            match test:
                case p.Compares(one, "=", p.Attribute() as other):
                    for own, its in (one, other), (other, one):
                        if own.label == label and its.label in earlier:
                            yield own, its

    def _keys(self, attributes: list[p.Attribute], at: pl.DataFrame) -> pl.Series:
        """A hash of the values, with room below it for a place. Null if a value is empty.

        Two values with one hash do no harm, since the whole condition is tested in the end.
        """
        if not attributes:
            return pl.zeros(len(at), pl.Int64, eager=True)
        values = (self.signs.rows[each.column].gather(at[each.label]) for each in attributes)
        text = pl.concat_str(pl.lit(each).cast(pl.String) for each in values)
        key = (text.hash() % 2**30).cast(pl.Int64) * 2**32
        return pl.select(pl.when(text.is_not_null()).then(key)).to_series()

    def _spend(self, rows: int) -> None:
        if rows > _MOST_ROWS:
            raise _TooManyRows
        self.signs.spend(rows, _OPERATIONS_A_JOIN)


def _conjuncts(condition: p.Condition) -> Iterator[p.Condition]:
    if isinstance(condition, p.All):
        for each in condition.conditions:
            yield from _conjuncts(each)
    else:
        yield condition


def _labels(condition: p.Condition) -> set[str]:
    return {attribute.label for attribute in p.attributes(condition)}
