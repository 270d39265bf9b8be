"""A corpus as one table, read a batch of files at a time so that memory stays flat."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from signloci.corpus import columns, tracking
from signloci.corpus.rows import About, Part, schema
from signloci.pipeline.summary import Summary
from signloci.support.errors import SignlociError

Rows = Literal["signs", "mentions"]

BATCH_SIGNS = 200_000
"""With every column, about 100 MB. Larger batches were no faster."""

_TIER_MAY_REPLACE = ("mouthing", "role_shift", "second_gloss", "translation", "second_translation")


class Batch(NamedTuple):
    signs: pl.DataFrame
    rows: pl.DataFrame  # the signs again, or the mentions; `_row` is a place in `signs`


class Corpus:
    """`signers` has a row for each signer of each document, and `_sequence` is a place in it."""

    def __init__(self, parts: Iterable[Part], tiers: Sequence[str] = ()) -> None:
        self.parts = list(parts)
        self.documents = [(part, about) for part in self.parts for about in part.documents]
        self.notes: list[str] = []
        self.errors: list[SignlociError] = []  # of the files that are left out
        self.found = Summary()
        for part in self.parts:
            self.found.add(part.summary)
        self.notes += filter(None, [self.found.advice()])
        self.signers = self._signers()
        self.metadata: list[str] = []  # further columns of `signers`
        self.lexicon: pl.DataFrame | None = None  # a row for each `gloss`
        self.tiers: dict[str, str] = {}  # where each tier's column is stored
        for number, tier in enumerate(tiers):
            is_free = tier in _TIER_MAY_REPLACE and tier not in self.tiers
            name = tier if is_free else columns.free_name(tier, "tier", list(self.tiers))
            self.tiers[name] = f"_tier{number}"
            self._check_tier(tier)
            self.note_renaming(tier, name)

    def columns(self, rows: Rows = "signs") -> list[str]:
        if rows not in ("signs", "mentions"):
            raise SignlociError(f"rows are signs or mentions, not {rows!r}.")
        own = [*columns.SIGNS, *(columns.MENTIONS if rows == "mentions" else ())]
        lexicon = [] if self.lexicon is None else self.lexicon.columns
        return list(dict.fromkeys([*own, *self.tiers, *self.metadata, *lexicon]))

    @property
    def left_out(self) -> list[str]:
        """What must stand on a page that is passed on without the messages of its run."""
        names = [Path(error.path or "").name for error in self.errors]
        return [f"Left out, because they could not be read: {listed(names)}."] if names else []

    def summary(self) -> str:
        modelled = sum(about.is_modelled for _, about in self.documents)
        added = f" The models labelled {modelled:,} of the documents in memory." if modelled else ""
        unnamed = self.signers.filter(~pl.col("_is_named"))
        if unnamed["signer"].is_duplicated().any():
            added += (
                f" {len(unnamed):,} signers have no participant's code, so each counts as another "
                "person. --metadata can say who they are."
            )
        return f"Read {self.found}.{added}"

    def table(self, rows: Rows = "signs") -> Iterator[pl.DataFrame]:
        """In the order of each transcript."""
        names = self.columns(rows)
        for batch in self.batches(names, rows):
            document = self.signers["_document"].gather(batch.rows["_sequence"])
            yield rounded(batch.rows.sort(document, "position", maintain_order=True).select(names))

    def batches(
        self, names: Collection[str], rows: Rows = "signs", only: Collection[int] | None = None
    ) -> Iterator[Batch]:
        """At least one batch, with the columns named. `only` are places in `parts`."""
        chosen: list[int] = []
        size = 0
        for number in range(len(self.parts)) if only is None else sorted(only):
            if size >= BATCH_SIGNS:
                yield self._batch(chosen, names, rows)
                chosen, size = [], 0
            chosen.append(number)
            size += sum(own.signs for each in self.parts[number].documents for own in each.signers)
        yield self._batch(chosen, names, rows)

    def note_renaming(self, name: str, column: str) -> None:
        if name != column:
            self.notes.append(f"The name {name} is taken, so that column is called {column}.")

    def _batch(self, parts: list[int], names: Collection[str], rows: Rows) -> Batch:
        signers = self.signers.with_row_index("_sequence").filter(pl.col("_part").is_in(parts))
        stored = schema(len(self.tiers))
        from_lexicon = [] if self.lexicon is None else self.lexicon.columns[1:]
        from_lexicon = [name for name in from_lexicon if name in names]
        wanted = {
            name: source
            for name in ("_utterance", *names, *(["gloss"] if from_lexicon else []))
            if (source := self.tiers.get(name, name)) in stored
        }
        signs = self._read(parts, "signs", stored, wanted)
        sequence = _repeated(signers["_sequence"], signers["_signs"])
        if len(sequence) != len(signs):
            raise SignlociError("a transcript changed during this run.", "Run it again.")
        added = [
            self.signers[name].gather(sequence) for name in self.signers.columns if name in names
        ]
        signs = signs.with_columns(sequence, *added, _row=pl.int_range(len(signs)))
        if self.lexicon is not None and from_lexicon:
            entries = self.lexicon.select("gloss", *from_lexicon)
            signs = signs.join(entries, "gloss", "left", validate="m:1", maintain_order="left")
        if rows == "signs":
            return Batch(signs, signs)
        own = {name: name for name in tracking.SCHEMA if name == "_row" or name in names}
        mentions = self._read(parts, "mentions", tracking.SCHEMA, own)
        starts = signers["_signs"].cum_sum() - signers["_signs"]
        places = mentions["_row"] + _repeated(starts, signers["_mentions"])
        return Batch(signs, signs[places].with_columns(*mentions.drop("_row")))

    def _read(
        self, numbers: list[int], which: Rows, types: dict[str, pl.DataType], wanted: dict[str, str]
    ) -> pl.DataFrame:
        def read(sources: list[pl.DataFrame | str]) -> pl.DataFrame:
            paths = [source for source in sources if isinstance(source, str)]
            if paths and len(paths) == len(sources):
                scan = pl.scan_parquet(paths, schema=types, glob=False, hive_partitioning=False)
                return scan.select(**wanted).collect().rechunk()
            frames = (
                read([each]) if isinstance(each, str) else each.select(**wanted) for each in sources
            )
            return pl.concat([pl.DataFrame(schema=types).select(**wanted), *frames]).rechunk()

        parts = [self.parts[number] for number in numbers]
        try:
            return read([getattr(part, which) for part in parts])
        except (OSError, pl.exceptions.PolarsError):  # the cache was cleared meanwhile, or damaged
            for part in parts:
                try:
                    read([getattr(part, which)])
                except (OSError, pl.exceptions.PolarsError):
                    if part.rebuild is None:
                        raise
                    fresh = part.rebuild()
                    part.signs, part.mentions = fresh.signs, fresh.mentions
            return read([getattr(part, which) for part in parts])

    def _signers(self) -> pl.DataFrame:
        """Where a file names no participant, each signer of each document is another person."""
        part_of = [number for number, part in enumerate(self.parts) for _ in part.documents]
        names = _distinct([about.name for _, about in self.documents])
        found = [
            (
                *(name, own.signer or None, own.participant or f"{name}:{own.signer}".rstrip(":")),
                *(bool(own.participant), part_of[number], number, own.signs, own.mentions),
            )
            for number, (name, (_, about)) in enumerate(zip(names, self.documents, strict=True))
            for own in about.signers
        ]
        self._note_on_documents(names)
        types: dict[str, pl.DataType] = {
            **dict.fromkeys(columns.OF_SIGNERS, pl.String()),
            "_is_named": pl.Boolean(),
            **dict.fromkeys(("_part", "_document", "_signs", "_mentions"), pl.Int64()),
        }
        return pl.DataFrame(found, types, orient="row")

    def _note_on_documents(self, names: list[str]) -> None:
        said: dict[str, list[str]] = {}
        first_with: dict[int, str] = {}
        copies = []
        for name, (_, about) in zip(names, self.documents, strict=True):
            for note in about.notes:
                said.setdefault(note, []).append(name)
            if about.signers and first_with.setdefault(about.fingerprint, name) != name:
                copies.append(f"{name} and {first_with[about.fingerprint]}")
        self.notes += [f"{listed(where, 1)}: {note}" for note, where in said.items()]
        if copies:
            self.notes.append(
                f"These documents have the same signs, and both are counted: {listed(copies, 3)}."
            )

    def _check_tier(self, tier: str) -> None:
        lacking: list[About] = [each for _, each in self.documents if tier not in each.tiers_found]
        if lacking and len(lacking) == len(self.documents):
            names = dict.fromkeys(name for about in lacking for name in about.tier_names)
            raise SignlociError(
                f"no transcript has a tier called {tier!r}.",
                f"The tiers are: {listed(list(names), 60)}" if names else "",
            )
        if lacking:
            where = listed([about.name for about in lacking])
            self.notes.append(f"The tier {tier} is not in {where}: its column is empty there.")


def listed(names: Sequence[str], most: int = 10) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def rounded(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.Float64).round(4))


def _repeated(values: pl.Series, times: pl.Series) -> pl.Series:
    return pl.select(pl.lit(values).repeat_by(times).explode(empty_as_null=False)).to_series()


def _distinct(names: list[str]) -> list[str]:
    """Two documents of one name become `story` and `story (2)`."""
    uses: Counter[str] = Counter()
    taken, distinct = set(names), []
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        distinct.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
    return distinct
