"""95% intervals for a rate, where one signer's signs are alike and signers differ.

The variance is the jackknife's, which leaves out one signer at a time. Its ratio to the variance of
independent signs is the design effect, taken as at least 1. That widens a Wilson score interval,
with Student's t for Kish's effective number of signers less one: that number is smaller where a few
people do most of the signing. Unlike rate ± 2 standard errors, the interval never goes below zero
and is not empty for a count of zero.
"""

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


def rates(hits: pl.LazyFrame, signing: pl.LazyFrame, *, is_share: bool) -> pl.LazyFrame:
    """`_rate`, `_low` and `_high` for each `_group`.

    `signing` has each `_person`'s `_size`, in signs or minutes, in each stretch of signing,
    `_whose`. `hits` has each person's `_count` in each group, and which stretch the group's rate is
    of. It may leave out people who have none. `is_share`: a count cannot be larger than its size.
    """
    size, count, whole = pl.col("_size").cast(pl.Float64), pl.col("_count"), pl.col("_whole")
    people = signing.filter(size > 0).with_columns(_whole=size.sum().over("_whose"))
    stretches = people.group_by("_whose").agg(
        whole.first(),
        _signers=pl.len(),
        _effective=size.sum() ** 2 / (size**2).sum(),
        _sizes=((size / (whole - size)) ** 2).sum(),
    )
    # Leaving out a person moves the rate by (count - rate * size) / (whole - size). Its square has
    # three terms, and that in size² is the same for all groups: so no row is needed for no hits.
    groups = (
        hits.join(people, ["_whose", "_person"])
        .with_columns(_weight=count / (whole - size) ** 2)
        .group_by("_group", "_whose")
        .agg(
            count.sum(),
            _counts=(count * pl.col("_weight")).sum(),
            _both=(size * pl.col("_weight")).sum(),
        )
        .join(stretches, "_whose")
    )
    rate, signers = count / whole, pl.col("_signers")
    squares = pl.col("_counts") - 2 * rate * pl.col("_both") + rate**2 * pl.col("_sizes")
    bounded = float(is_share)
    independent = rate * (1 - bounded * rate) / whole
    effect = pl.when(independent > 0).then(squares * (1 - 1 / signers) / independent).otherwise(1)
    freedom = (pl.col("_effective").round().cast(pl.Int64) - 1).clip(lower_bound=1)
    # The ends are the r for which (rate - r)² = width * r * (1 - bounded * r).
    groups = groups.with_columns(
        _width=t_quantile(freedom) ** 2 * effect.clip(lower_bound=1) / whole
    )
    width = pl.when(signers > 1).then("_width")
    spread = (width * rate * (1 - bounded * rate) + width**2 / 4).sqrt()
    low, high = ((rate + width / 2 + side * spread) / (1 + bounded * width) for side in (-1, 1))
    return groups.select("_group", _rate=rate, _low=low.clip(lower_bound=0), _high=high)
