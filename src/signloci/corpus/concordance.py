"""The hits of a query, each with the signs around it."""

from collections.abc import Iterator

import polars as pl

from signloci.corpus import checking
from signloci.corpus import query as queries
from signloci.corpus.tables import Batch, Corpus, Rows, rounded

CONTEXT = 5
"""Signs shown on each side of a hit, unless the user asks for more."""

_ENDS = 12  # of a longer hit, only this many signs from each end are shown


class Found:
    """The hits that are shown, and the `total` of all."""

    def __init__(
        self, corpus: Corpus, query: queries.Query, rows: Rows, hits: pl.DataFrame, shown: slice
    ) -> None:
        self.corpus, self.query, self.total = corpus, query, len(hits)
        self.labels = checking.labels_behind(query.columns, rows)
        self.caveat = checking.caveat(self.labels, int(hits["_checked"].sum()), len(hits))
        self._rows, self._hits = rows, hits[shown]

    def __len__(self) -> int:
        return len(self._hits)

    def rows(self, context: int = CONTEXT) -> pl.DataFrame:
        return pl.concat(self.frames(context))

    def frames(self, context: int = CONTEXT) -> Iterator[pl.DataFrame]:
        """`left`, `hit` and `right`, then the table's columns for the hit's first sign.

        Only the files that have a hit are read in full.
        """
        names = self.corpus.columns(self._rows)
        parts = self.corpus.signers["_part"].gather(self._hits["_sequence"]).unique()
        for batch in self.corpus.batches(names, self._rows, parts.to_list()):
            sequences = batch.rows["_sequence"]
            hits = self._hits.filter(pl.col("_sequence").is_in(sequences.unique().implode()))
            first = hits["_offset"] + sequences.search_sorted(hits["_sequence"], "left")
            lines = _lines(batch, first, first + hits["_length"] - 1, context)
            lines = lines.with_columns(
                hit_checked=pl.when(bool(self.labels)).then(hits["_checked"])
            )
            yield rounded(batch.rows[first].select(names).hstack(lines).select(_first(names)))


def search(
    corpus: Corpus, text: str, *, rows: Rows = "signs", limit: int | None = None, offset: int = 0
) -> Found:
    query = queries.parse(text, corpus.columns(rows))
    labels = checking.labels_behind(query.columns, rows)
    found = []
    for batch in corpus.batches({*query.columns, *labels, *(["checked"] if labels else [])}, rows):
        hits = queries.hits(query, batch.rows)
        sequence = batch.rows["_sequence"].gather(hits["_first"])
        start = batch.rows["_sequence"].search_sorted(sequence, "left")
        checked, first = checking.checked(batch.rows, hits, labels), pl.col("_first")
        found.append(
            hits.select(sequence, checked, _offset=first - start, _length=pl.col("_stop") - first)
        )
    shown = slice(offset, None if limit is None else offset + limit)
    return Found(corpus, query, rows, pl.concat(found), shown)


def clock(milliseconds: int | None) -> str:
    """83450 is 1:23.4"""
    if milliseconds is None:
        return ""
    minutes, tenths = divmod(max(milliseconds, 0) // 100, 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def _first(names: list[str]) -> list[str]:
    """The order of the columns: where, what, and then the rest."""
    lines = ["left", "hit", "right", "translation", "hit_signs", "hit_end_ms", "hit_checked"]
    return list(dict.fromkeys([*names[: names.index("start_ms") + 1], *lines, *names]))


def _lines(batch: Batch, first_rows: pl.Series, last_rows: pl.Series, context: int) -> pl.DataFrame:
    signs = batch.signs
    first, last = batch.rows["_row"].gather(first_rows), batch.rows["_row"].gather(last_rows)
    sequence = signs["_sequence"].gather(first)
    start, stop = (signs["_sequence"].search_sorted(sequence, side) for side in ("left", "right"))

    def glosses(begin: pl.Series, end: pl.Series) -> pl.Expr:
        places = pl.select(pl.int_ranges(begin, end)).to_series()
        each = pl.DataFrame({"line": pl.int_range(len(begin), eager=True), "place": places})
        each = each.explode("place", empty_as_null=True)
        each = each.with_columns(signs["gloss"].gather(each["place"]))
        joined = each.group_by("line", maintain_order=True).agg("gloss")["gloss"].list.join(" ")
        return pl.lit(joined).replace("", None)

    is_long = last - first >= 2 * _ENDS
    head_end = (first + _ENDS).zip_with(is_long, last + 1)
    tail = glosses((last + 1 - _ENDS).zip_with(is_long, last + 1), last + 1)
    return pl.select(
        left=glosses((first - context).clip(lower_bound=start.cast(pl.Int64)), first),
        hit=pl.concat_str(glosses(first, head_end), tail, separator=" … ", ignore_nulls=True),
        right=glosses(last + 1, (last + 1 + context).clip(upper_bound=stop.cast(pl.Int64))),
        hit_signs=last + 1 - first,
        hit_end_ms=signs["end_ms"].gather(last),
    )
