"""Random queries on random signs, against a matcher that tries every way and shares no code."""

import itertools
import re

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signloci.corpus import query
from signloci.corpus.query import labelled

COLUMNS = ["gloss", "chain", "duration_ms"]

# Each strategy gives the query's text beside its meaning, as a Python function.


def on_text(column, value, flags, negated):
    def holds(sign):
        return bool(re.fullmatch(value, sign[column] or "", re.I if flags else 0)) != negated

    return f'{column}{"!=" if negated else "="}"{value}"{flags}', holds


def combined(parts):
    return st.one_of(
        parts.map(lambda x: (f"!({x[0]})", lambda s: not x[1](s))),
        st.builds(lambda x, y: (f"({x[0]} & {y[0]})", lambda s: x[1](s) and y[1](s)), parts, parts),
        st.builds(lambda x, y: (f"({x[0]} | {y[0]})", lambda s: x[1](s) or y[1](s)), parts, parts),
    )


values = st.sampled_from(["A", "B", "a", "A|B", "A.*", ".", "AB"])
tests = st.one_of(
    st.builds(on_text, st.just("gloss"), values, st.sampled_from(["", "%c"]), st.booleans()),
    st.builds(on_text, st.just("chain"), st.sampled_from(["", "x"]), st.just(""), st.booleans()),
    st.just(("duration_ms > 1", lambda sign: (sign["duration_ms"] or 0) > 1)),
)
conditions = st.just(("", lambda sign: True)) | st.recursive(tests, combined, max_leaves=3)


def token(condition, label=""):
    """A matcher takes the signs and a state (place, labels), and gives all states after it."""

    def match(signs, place, labels):
        if place < len(signs) and condition[1](signs[place]):
            return {(place + 1, (*labels, (label, place)) if label else labels)}
        return set()

    return f"{label}{':' if label else ''}[{condition[0]}]", match


def then(part, signs, states):
    return {after for state in states for after in part[1](signs, *state)}


def series(parts):
    def match(signs, *state):
        states = {state}
        for part in parts:
            states = then(part, signs, states)
        return states

    return " ".join(text for text, _ in parts), match


def choice(one, other):
    return f"({one[0]} | {other[0]})", lambda *at: one[1](*at) | other[1](*at)


def repeat(part, counts):
    text, least, most = counts

    def match(signs, *state):
        states, found = {state}, set()
        for count in range((least + len(signs) if most is None else most) + 1):
            found |= states if count >= least else set()
            states = then(part, signs, states)
        return found

    return f"({part[0]}){text}", match


counts = st.sampled_from(
    [
        *(("?", 0, 1), ("*", 0, None), ("+", 1, None), ("{2}", 2, 2)),
        *(("{0,2}", 0, 2), ("{1,5}", 1, 5), ("{2,}", 2, None), ("{,3}", 0, 3)),
    ]
)
patterns = st.recursive(
    st.builds(token, conditions),
    lambda parts: st.one_of(
        st.builds(repeat, parts, counts),
        st.builds(choice, parts, parts),
        st.builds(series, st.lists(parts, min_size=2, max_size=3)),
    ),
    max_leaves=5,
)
gaps = st.builds(repeat, st.builds(token, conditions), counts) | patterns


def same(column, one, other, negated):
    def holds(at):
        value = at.get(one, {}).get(column)
        return (value is not None and value == at.get(other, {}).get(column)) != negated

    return f"{one}.{column} {'!=' if negated else '='} {other}.{column}", holds


@st.composite
def with_labels(draw):
    names = draw(st.sampled_from(["ab", "abc"]))
    parts = draw(st.lists(gaps, max_size=1))
    for name in names:
        part = token(draw(conditions), name)
        wrapped = [repeat(part, ("?", 0, 1)), choice(part, draw(st.builds(token, conditions)))]
        parts += [draw(st.sampled_from([part] * 6 + wrapped)), *draw(st.lists(gaps, max_size=1))]
    pairs = st.sampled_from(list(itertools.permutations(names, 2)))
    columns = st.sampled_from(["chain", "gloss"])
    negated = st.sampled_from([False, False, True])
    relations = st.builds(lambda c, pair, no: same(c, *pair, no), columns, pairs, negated)
    single = st.just(('b.gloss = "A"', lambda at: at.get("b", {}).get("gloss") == "A"))
    return series(parts), draw(st.recursive(relations | relations | single, combined, max_leaves=3))


@st.composite
def corpora(draw):
    signs, sequence, utterance = [], 0, 0
    for _ in range(draw(st.integers(0, 30))):
        border = draw(st.integers(0, 11))
        sequence, utterance = sequence + (border == 11), utterance + (border in (9, 10))
        signs.append(
            {
                "gloss": draw(st.sampled_from(["A", "B", "a", "AB"])),
                "chain": draw(st.sampled_from(["x", "y", None])),
                "duration_ms": draw(st.sampled_from([1, 2, None])),
                "_sequence": sequence,
                "_utterance": utterance,
            }
        )
    return signs


def naive(pattern, condition, signs, within):
    found, offset = [], 0
    for _, run in itertools.groupby(signs, lambda s: (s["_sequence"], within and s["_utterance"])):
        run = list(run)
        for first in range(len(run)):
            stops = [
                stop
                for stop, labels in pattern[1](run, first, ())
                if stop > first and condition({name: run[place] for name, place in labels})
            ]
            found += [(offset + first, offset + min(stops))] if stops else []
        offset += len(run)
    return found


def ours(text, signs, within):
    types = dict.fromkeys(["duration_ms", "_sequence", "_utterance"], pl.Int64)
    rows = pl.DataFrame(signs, {"gloss": pl.String, "chain": pl.String, **types})
    parsed = query.parse(text + (" within utterance" if within else ""), COLUMNS)
    return query.hits(parsed, rows).select("_first", "_stop").rows()


@settings(max_examples=250)
@given(patterns, corpora(), st.booleans())
def test_patterns(pattern, signs, within):
    assert ours(pattern[0], signs, within) == naive(pattern, lambda at: True, signs, within)


@settings(max_examples=150)
@given(with_labels(), corpora(), st.booleans(), st.sampled_from([1000, 2_000_000]))
def test_labels_with_a_condition(labelled_query, signs, within, most_rows):
    pattern, (text, holds) = labelled_query
    with pytest.MonkeyPatch.context() as patch:  # so that these few signs need several rounds
        patch.setattr(labelled, "_FIRST_REACH", 2)
        patch.setattr(labelled, "_MOST_ROWS", most_rows)
        found = ours(f"{pattern[0]} :: {text}", signs, within)
    assert found == naive(pattern, holds, signs, within)
