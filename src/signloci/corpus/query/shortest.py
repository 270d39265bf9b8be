"""The shortest hit from each sign, for a pattern without a condition on its labels.

The pattern is compiled from its end to its start. Each part takes one column, `rest`, and gives
another: for each place, where the shortest match of all that follows stops, or null. So `[]*` costs
a few passes over the corpus, however far it reaches.
"""

import polars as pl

from signloci.corpus.query import patterns as p
from signloci.corpus.query.conditions import Signs


def hits(pattern: p.Pattern, signs: Signs) -> pl.DataFrame:
    # The column has one more row than there are signs, for a match that stops after the last.
    anywhere = pl.int_range(len(signs.rows) + 1, eager=True)
    stops = _stops(_not_empty(pattern), anywhere, signs)[:-1]
    return pl.DataFrame({"_first": signs.places, "_stop": stops}).drop_nulls()


def _not_empty(pattern: p.Pattern) -> p.Pattern:
    """A hit has a sign. Where all parts may be left out, the shortest hit is that of one part."""
    if isinstance(pattern, p.Token) or not p.may_be_empty(pattern):
        return pattern
    if isinstance(pattern, p.Repeat):
        return _not_empty(pattern.part)
    return p.Choice(tuple(map(_not_empty, pattern.parts)))


def _stops(pattern: p.Pattern, rest: pl.Series, signs: Signs) -> pl.Series:
    signs.spend(len(rest), 3)
    match pattern:
        case p.Token(condition):
            return _after(rest, 1, signs.passing(condition), signs)
        case p.Series(parts):
            for part in reversed(parts):
                rest = _stops(part, rest, signs)
            return rest
        case p.Choice(parts):
            best = _stops(parts[0], rest, signs)
            for part in parts[1:]:
                best = _nearer(best, _stops(part, rest, signs))
            return best
        case p.Repeat(p.Token(condition), least, most):
            return _repeat_sign(condition, least, most, rest, signs)
        case p.Repeat():
            return _repeat_group(pattern, rest, signs)


def _repeat_sign(
    condition: p.Condition, least: int, most: int | None, rest: pl.Series, signs: Signs
) -> pl.Series:
    """Each pass doubles the number of signs that may be stepped over."""
    run = signs.run_ends(condition) - signs.places
    longest = int(run.max() or 0)  # type: ignore[arg-type]
    optional = longest if most is None else min(most - least, longest)
    reach = 0
    while reach < optional:
        signs.spend(len(rest), 4)
        step = min(reach + 1, optional - reach)
        rest = _nearer(rest, _after(rest, step, run >= step, signs))
        reach += step
    return _after(rest, least, run >= least, signs) if least else rest


def _repeat_group(repeat: p.Repeat, rest: pl.Series, signs: Signs) -> pl.Series:
    count = 0
    while repeat.most is None or count < repeat.most - repeat.least:
        before, rest = rest, _nearer(rest, _stops(repeat.part, rest, signs))
        count += 1
        if rest.equals(before):
            break
    for _ in range(repeat.least):
        before, rest = rest, _stops(repeat.part, rest, signs)
        if rest.equals(before):
            break
    return rest


def _after(rest: pl.Series, count: int, allowed: pl.Series, signs: Signs) -> pl.Series:
    """Step over `count` signs where that is allowed, and the match then stops in time."""
    later = rest.shift(-min(count, len(rest)))[:-1]
    stops = pl.select(pl.when(allowed & (later <= signs.limits)).then(later)).to_series()
    return stops.extend_constant(None, 1)


def _nearer(one: pl.Series, other: pl.Series) -> pl.Series:
    return pl.select(pl.min_horizontal(one, other)).to_series()
