"""Counts by group, with rates for each group's own signing."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

import polars as pl

from signloci.corpus import checking, columns, intervals
from signloci.corpus import query as queries
from signloci.corpus.query import Query
from signloci.corpus.tables import Batch, Corpus, Rows, rounded
from signloci.support.errors import SignlociError

_NAMED_WITHIN = {"signer": "participant", "chain": "document", "utterance": "document"}
"""S1 or c3 of one document is not S1 or c3 of another: the column that tells them apart."""

_BANDS = re.compile(r"(.+):(\d{1,9}(?:,\d{1,9})*)")
_PER_SIGNS, _PER_MINUTE = "per_1000_signs", "per_minute"


class Counts(NamedTuple):
    frame: pl.DataFrame
    by: list[str]  # the frame's first columns
    whose: list[str]  # those of them that choose the signing which a rate is of
    queries: list[Query]
    rows: Rows
    caveat: str  # what rests on a model's labels, if anything does


class _Group(NamedTuple):
    """`gloss`; `b.gloss`, of the sign with the label b; or `age:30,60`, in bands."""

    name: str
    column: str
    label: str = ""
    bands: tuple[int, ...] = ()

    def values(self, rows: pl.DataFrame) -> pl.Series:
        if not self.bands:  # as categories, millions of partial counts take little memory
            cells = rows[self.column].alias(self.name)
            return cells.cast(pl.Categorical) if cells.dtype == pl.String else cells
        numbers = columns.as_numbers(rows[self.column])
        names = [
            f"under {self.bands[0]}",
            *(_band(low, high, numbers.dtype) for low, high in pairwise(self.bands)),
            f"{self.bands[-1]} or more",
        ]
        band = sum((numbers >= edge).cast(pl.Int64) for edge in self.bands)
        return pl.Series(self.name, names, pl.Enum(names)).gather(band)


def count(
    corpus: Corpus, where: Sequence[str] = (), by: Sequence[str] = (), rows: Rows = "signs"
) -> Counts:
    known = corpus.columns(rows)
    asked = [queries.parse(text, known) for text in where]
    names = [query.name or query.text for query in asked]
    if len(set(names)) < len(names):
        raise SignlociError("two queries are the same, or have the same name.")
    groups = _groups(by, known, asked, several_documents=len(corpus.documents) > 1)
    # Rates are of a group's own signing, and `gloss` or `upos` name no signing of their own. A
    # tier does, as in "points during role shift", unless it is the tier itself that is counted.
    stretches = [*columns.OF_SIGNERS, "utterance", *corpus.metadata]
    stretches += ["role_shift", *corpus.tiers] if asked or rows == "mentions" else []
    whose = [group for group in groups if group.column in stretches and not group.label]
    used = {group.column for group in groups}.union(*(query.columns for query in asked))
    labels = checking.labels_behind(used, rows)

    people = corpus.signers["participant"].rank("dense")
    titles = pl.Series("query", names or [""], pl.Enum(names or [""]))
    hits, signing = [], []
    for batch in corpus.batches(
        {*used, "signing_ms", *labels, *(["checked"] if labels else [])}, rows
    ):
        signing.append(_signing(batch.signs, whose, people))
        for title, query in zip_longest(titles, asked):
            tally = _hits(batch, query, groups, labels, people)
            hits.append(tally.with_columns(query=pl.lit(title, titles.dtype)))
    keys, shared = ["query", *(group.name for group in groups)], [group.name for group in whose]
    frame = _summed(pl.concat(hits), pl.concat(signing), titles, keys, shared)
    caveat = checking.caveat(labels, int(frame["_checked"].sum()), int(frame["count"].sum()))
    if labels:
        frame = frame.with_columns(checked_percent=_percent(pl.col("_checked"), pl.col("count")))
    keys = keys if len(names) > 1 else keys[1:]
    nested = [*shared, *(key for key in keys if key not in shared)]
    if nested != shared:
        siblings = pl.col("count").sum().over("_every", *nested[:-1])
        frame = frame.with_columns(percent=_percent(pl.col("count"), siblings))
    shown = [name for name in _FIGURES if name in frame.columns]
    frame = _sorted(frame, nested, shared).select(*keys, *shown)
    return Counts(rounded(frame), keys, shared, asked, rows, caveat)


_FIGURES = (
    *("count", "percent"),
    *(f"{rate}{end}" for rate in (_PER_SIGNS, _PER_MINUTE) for end in ("", "_low", "_high")),
    *("signs", "minutes", "signers", "checked_percent"),
)


def _groups(
    by: Sequence[str], known: list[str], asked: list[Query], several_documents: bool
) -> list[_Group]:
    groups = {group.name: group for group in (_group(text, known, asked) for text in by)}
    for group in list(groups.values()) if several_documents else ():
        if (apart := _NAMED_WITHIN.get(group.column)) and "document" not in groups:
            groups.setdefault(apart, _Group(apart, apart))
    return list(groups.values())


def _group(text: str, known: list[str], asked: list[Query]) -> _Group:
    if text in known:
        return _Group(text, text)
    banded = _BANDS.fullmatch(text.replace(" ", "_"))
    name, edges = (banded[1], sorted(set(map(int, banded[2].split(","))))) if banded else (text, [])
    if column := columns.find(name, known):
        return _Group(column, column, "", tuple(edges))
    label, _, rest = name.partition(".")
    if column := columns.find(rest, known):
        if not asked or any(label not in query.labels for query in asked):
            raise SignlociError(
                f"no sign of the query has the label {label}.",
                """For example: --where '[kind="point"] b:[]' --by b.gloss""",
                place=f"--by {text}",
            )
        return _Group(f"{label}.{column}", column, label, tuple(edges))
    remedy = "For several columns, repeat --by." if "," in name else ""
    raise SignlociError(columns.not_found(name, known), remedy, place=f"--by {text}")


def _band(low: int, high: int, kind: pl.DataType) -> str:
    if not kind.is_integer():
        return f"{low} to under {high}"
    return str(low) if high == low + 1 else f"{low} to {high - 1}"


def _signing(signs: pl.DataFrame, whose: list[_Group], people: pl.Series) -> pl.DataFrame:
    keys = [
        *(group.values(signs) for group in whose),
        people.gather(signs["_sequence"]).alias("_person"),
    ]
    return (
        pl.DataFrame([*keys, signs["signing_ms"]])
        .group_by(key.name for key in keys)
        .agg(signs=pl.len().cast(pl.Int64), minutes=pl.col("signing_ms").sum() / 60_000)
    )


def _hits(
    batch: Batch, query: Query | None, groups: list[_Group], labels: list[str], people: pl.Series
) -> pl.DataFrame:
    """For each group and person: the hits, those that have a time, and those that are checked."""
    rows = batch.rows
    if query:
        found = queries.hits(query, rows, with_labels=any(group.label for group in groups))
    else:
        found = pl.select(_first=pl.int_range(len(rows)), _stop=pl.int_range(1, len(rows) + 1))
    first = found["_first"]
    keys = [group.values(rows).gather(found[group.label or "_first"]) for group in groups]
    keys.append(people.gather(rows["_sequence"].gather(first)).alias("_person"))
    timed = rows["signing_ms"].is_not_null().gather(first)
    return (
        pl.DataFrame([*keys, timed.alias("_timed"), checking.checked(rows, found, labels)])
        .group_by(key.name for key in keys)
        .agg(pl.len().alias("count"), pl.col("_timed", "_checked").sum())
    )


def _summed(
    hits: pl.DataFrame, signing: pl.DataFrame, names: pl.Series, by: list[str], shared: list[str]
) -> pl.DataFrame:
    whose = ["_every", *shared]  # Polars cannot group or join by no column at all
    signing = signing.group_by(*shared, "_person").sum().with_columns(_every=True)
    if by[1:] == shared:  # a group that signs and has no hit is a result too
        none = signing.join(names.to_frame(), how="cross")
        hits = pl.concat([hits, none.select(*by, "_person")], how="diagonal")
    hits = hits.group_by(*by, "_person").sum().with_columns(_every=True)
    totals = signing.group_by(whose).agg(pl.col("signs", "minutes").sum(), signers=pl.len())
    totals = totals.with_row_index("_whose")
    frame = hits.group_by("_every", *by).agg(pl.col("count", "_checked").sum())
    frame = frame.join(totals, whose, nulls_equal=True).with_row_index("_group")
    hits = hits.join(frame.select(*by, "_group", "_whose"), by, nulls_equal=True).drop(by)
    signing = signing.join(totals.select(*whose, "_whose"), whose, nulls_equal=True)
    for name, counted, size, scale in (
        (_PER_SIGNS, "count", "signs", 1000),
        (_PER_MINUTE, "_timed", "minutes", 1),
    ):
        found = intervals.rates(
            hits.lazy().select("_group", "_whose", "_person", _count=counted),
            signing.lazy().select("_whose", "_person", _size=size),
            is_share=size == "signs",
        )
        ends = {"_rate": name, "_low": f"{name}_low", "_high": f"{name}_high"}
        found = found.with_columns(pl.col(*ends) * scale).fill_nan(None).rename(ends)
        frame = frame.join(found.collect(), "_group", "left")
    return frame.with_columns(
        pl.col("minutes").replace(0, None),
        pl.col("count", "signers").cast(pl.Int64),
        pl.col(pl.Categorical).cast(pl.String),
    )


def _percent(part: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return pl.when(whole > 0).then(100 * part / whole)


def _sorted(frame: pl.DataFrame, nested: list[str], shared: list[str]) -> pl.DataFrame:
    """Signers, numbers and bands keep their own order. Other values go by frequency."""
    order = []
    for depth, key in enumerate(nested, 1):
        if key not in shared and frame[key].dtype == pl.String:
            order.append(-pl.col("count").sum().over(nested[:depth]))
        order.append(pl.col(key))
    return frame.sort(order, nulls_last=True) if order else frame
