"""95% intervals for a rate, where one signer's signs are alike and signers differ.

The variance is the jackknife's, which leaves out one signer at a time. Its ratio to the variance of
independent signs is the design effect, taken as at least 1. That widens a Wilson score interval,
with Student's t for Kish's effective number of signers less one: that number is smaller where a few
people do most of the signing. Unlike rate ± 2 standard errors, the interval never goes below zero
and is not empty for a count of zero.
"""

from collections.abc import Sequence

import polars as pl

_Z = 1.959964
_T_FOR_FEW = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


def t_quantile(freedom: pl.Expr) -> pl.Expr:
    """At 97.5%, by the Cornish-Fisher expansion: SciPy takes longer to import than a count."""
    z, v = _Z, freedom.cast(pl.Float64)
    series = (
        z
        + (z**3 + z) / (4 * v)
        + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * v**2)
        + (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * v**3)
        + (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / (92160 * v**4)
    )
    return freedom.replace_strict(_T_FOR_FEW, default=series, return_dtype=pl.Float64)


def rates(
    hits: pl.DataFrame,
    signing: pl.DataFrame,
    by: Sequence[str],
    whose: Sequence[str],
    *,
    is_share: bool,
) -> pl.DataFrame:
    """`_rate`, `_low` and `_high` for each group of `by`.

    `hits` has `_count` for each group and `_person`, and may leave out people who have none.
    `signing` has `_size`, in signs or minutes, for each person in each group of `whose`, which is
    some of `by`. `is_share` says that a count cannot be larger than its size.
    """
    size, count, whole = pl.col("_size"), pl.col("_count"), pl.col("_whole")
    people = signing.filter(size > 0).with_columns(_whole=size.sum().over(whose))
    # Leaving out a person moves the rate by (count - rate * size) / (whole - size). For those
    # without hits that is rate * weight, which is summed once for all groups that share `whose`.
    people = people.with_columns(_weight=size / (whole - size))
    weight = pl.col("_weight")
    people = people.with_columns(_all=(weight**2).sum().over(whose), _people=pl.len().over(whose))
    people = people.with_columns(
        _effective=whole**2 / (size.cast(pl.Float64) ** 2).sum().over(whose)
    )
    each = hits.join(people, [*whose, "_person"], nulls_equal=True)
    each = each.with_columns(_rate=count.sum().over(by) / whole)
    rate = pl.col("_rate")
    moved = (count - rate * size) / (whole - size)
    groups = (
        each.with_columns(_own=moved**2 - (rate * weight) ** 2)
        .group_by(by)
        .agg(
            pl.col("_own").sum(), pl.col("_rate", "_whole", "_all", "_people", "_effective").first()
        )
    )
    signers = pl.col("_people")
    variance = (pl.col("_own") + rate**2 * pl.col("_all")) * (1 - 1 / signers)
    freedom = (pl.col("_effective").round().cast(pl.Int64) - 1).clip(lower_bound=1)
    bounded = float(is_share)
    independent = rate * (1 - bounded * rate) / whole
    effect = pl.when(independent > 0).then(variance / independent).otherwise(1).clip(lower_bound=1)
    # The ends are the r for which (rate - r)² = width * r * (1 - bounded * r).
    width = t_quantile(freedom) ** 2 * effect / whole
    spread = (width * rate * (1 - bounded * rate) + width**2 / 4).sqrt()
    low, high = ((rate + width / 2 + side * spread) / (1 + bounded * width) for side in (-1, 1))
    return groups.select(
        *by,
        rate,
        _low=pl.when(signers > 1).then(low.clip(lower_bound=0)),
        _high=pl.when(signers > 1).then(high),
    )
