"""Whether a result rests on a model's labels, and which of its hits a person has checked."""

from collections.abc import Iterable

import polars as pl

from signloci.corpus import columns
from signloci.document import LABELS
from signloci.document.fields import EVIDENCE

MODELLED = {field.column: name for name, field in LABELS.items() if name != "lexical"}
"""The columns that a model may fill, with the name of each in `checked`. A lexical gloss follows
from the gloss by rule."""


def labels_behind(names: Iterable[str], rows: str = "signs") -> list[str]:
    """The columns that a model may have filled, and on which these columns rest."""
    used = set(names)
    used |= {LABELS[label].column for column, label in EVIDENCE.items() if column in used}
    if rows == "mentions" or used & columns.MENTIONS.keys():
        used |= {"chain", "upos"} if used & {"form", *columns.SINCE_NAMED} else {"chain"}
    return [label for label in MODELLED if label in used]


def checked(rows: pl.DataFrame, hits: pl.DataFrame, labels: list[str]) -> pl.Series:
    """For each hit: a person gave each of the labels somewhere in it, and a model gave none."""

    def within(marked: pl.Series) -> pl.Series:
        before = pl.concat([pl.Series([0]), marked.cast(pl.Int64).cum_sum()])
        return before.gather(hits["_stop"]) - before.gather(hits["_first"])

    result = pl.repeat(True, len(hits), eager=True)
    for label in labels:
        is_human = rows["checked"].str.contains(rf"\b{MODELLED[label]}\b").fill_null(False)
        result &= (within(is_human) > 0) & (within(rows[label].is_not_null() & ~is_human) == 0)
    return result.alias("_checked")


def caveat(labels: list[str], checked: int, total: int) -> str:
    """Empty if nothing rests on a model."""
    if not labels or checked == total:
        return ""
    return (
        f"This rests on {' and '.join(labels)}, which a model gave where no person did. "
        f"Checked by a person: {checked:,} of {total:,} ({checked / total:.1%})."
    )
