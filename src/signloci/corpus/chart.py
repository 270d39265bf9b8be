"""A count as a bar chart in SVG, with its intervals and its caveats."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from signloci.corpus.counts import Counts
from signloci.report.markup import Html, tag

MEASURES = {
    "per_1000_signs": "for each 1,000 signs",
    "per_minute": "for each minute of signing",
    "count": "count",
}

BARS = 40
"""More do not fit on a page."""

# Okabe and Ito's colours, which people with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_INK, _QUIET, _RULE = "#1b2129", "#566070", "#d9dee5"
_WIDTH, _MARGIN, _ROW = 820, 20, 26
_LETTER = 8.6  # pixels for a capital letter at 13 px, a little above the mean
_LABEL_LETTERS, _VALUE_WIDTH = 34, 140
_ARROWS = "An arrow means that the interval runs off the scale: there are few signers or few hits."
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def title_of(counts: Counts) -> str:
    what = "Hits" if counts.queries else counts.rows.capitalize()
    names = [name for name in counts.by if name != "query"]
    return f"{what} by {' and '.join(names)}" if names else what


def measure_of(counts: Counts) -> str:
    """All of a group's signs are 1,000 in 1,000: then how fast it signs says more."""
    if counts.queries or counts.rows == "mentions" or counts.by != counts.whose:
        return "per_1000_signs"
    return "per_minute" if counts.frame["per_minute"].is_not_null().any() else "count"


def draw(counts: Counts, title: str = "", measure: str = "", notes: Sequence[str] = ()) -> Html:
    measure = measure or measure_of(counts)
    frame = counts.frame.with_row_index("_place")
    rows = (
        frame.top_k(BARS, by=["count", "_place"], reverse=[False, True]).sort("_place").to_dicts()
    )
    title = title or title_of(counts)
    keys = [*counts.whose, *(name for name in counts.by if name not in counts.whose)]
    asked = [query.text for query in counts.queries]
    heading, y = _paragraphs([title], 10, size=18, colour=_INK)
    about, y = _paragraphs(asked, y + 2)
    bars, y = _bars(rows, keys, measure, y + 14)
    below, y = _paragraphs([*_explanations(counts, measure), *notes], y)
    described = "; ".join(f"{_name(row, keys)}: {_figure(row[measure])}" for row in rows)
    svg = tag(
        "svg",
        tag("title", title),
        tag("desc", f"{MEASURES[measure]}. {described}"),
        tag("rect", width=_WIDTH, height=y + 14, fill="#fff"),
        *(heading, about, bars, below),
        xmlns="http://www.w3.org/2000/svg",
        role="img",
        width=_WIDTH,
        height=y + 14,
        viewBox=f"0 0 {_WIDTH} {y + 14}",
        font_family="system-ui, 'Segoe UI', Roboto, 'Noto Sans', sans-serif",
        font_size=13,
    )
    return Html(_NOT_IN_XML.sub("\ufffd", svg))


def _explanations(counts: Counts, measure: str) -> Iterator[str]:
    frame = counts.frame
    if len(frame) > BARS:
        yield f"These are the {BARS} largest counts of {len(frame):,}."
    if f"{measure}_low" in frame.columns:
        lone = " A group of one signer has none." if frame[f"{measure}_low"].has_nulls() else ""
        yield f"Lines are 95% intervals that allow for differences between signers.{lone}"
    if counts.caveat:
        yield counts.caveat


def _bars(
    rows: list[dict[str, Any]], keys: list[str], measure: str, top: int
) -> tuple[list[Html], int]:
    """With several keys, the last names each bar and the others head a block of bars."""
    labels = [_shortened(_name(row, keys[-1:])) for row in rows]
    left = _MARGIN + 14 + round(max(map(len, labels), default=0) * _LETTER)
    highest = max((row[measure] or 0 for row in rows), default=0)
    highs = [row.get(f"{measure}_high") or 0 for row in rows]
    # An interval from two or three signers can dwarf every bar, so it may run off the scale.
    ticks = _ticks(min(max([highest, *highs]), 2 * highest) or 1)
    scale = (_WIDTH - _MARGIN - _VALUE_WIDTH - left) / ticks[-1]

    def x(value: float) -> float:
        return round(left + min(value, ticks[-1]) * scale, 1)

    marks: list[Html] = []
    colours: dict[str, str] = {}
    y, block = top, ""
    for row, label in zip(rows, labels, strict=True):
        if len(keys) > 1 and block != _name(row, keys[:-1]):
            block = _name(row, keys[:-1])
            marks.append(_text(_shortened(block, 80), _MARGIN, y + 19, font_weight=600))
            y += _ROW
        colour = colours.setdefault(label, _COLOURS[len(colours) % len(_COLOURS)])
        middle, value = y + _ROW // 2, row[measure]
        marks.append(_text(label, left - 8, middle + 4, text_anchor="end"))
        if value is not None:
            fill = colour if len(keys) > 1 else _COLOURS[0]
            width = round(x(value) - left, 1)
            marks.append(tag("rect.bar", x=left, y=y + 4, width=width, height=_ROW - 8, fill=fill))
        if (high := row.get(f"{measure}_high")) is not None:
            end = "v4v-8" if high <= ticks[-1] else "l-5 4l5 -4l-5 -4"
            line = f"M{x(row[f'{measure}_low'])} {middle - 4}v8v-4H{x(high)}{end}"
            marks.append(tag("path.interval", d=line, stroke=_INK, stroke_width=1.4, fill="none"))
        marks.append(_text(_figure(value), x(ticks[-1]) + 56, middle + 4, text_anchor="end"))
        if measure != "count":
            count = f"n = {row['count']:,}"
            marks.append(_text(count, x(ticks[-1]) + 66, middle + 4, fill=_QUIET, font_size=12))
        y += _ROW
    grid = [tag("path", d=f"M{x(tick)} {top}V{y + 4}", stroke=_RULE) for tick in ticks]
    grid += [_text(f"{t:,g}", x(t), y + 19, text_anchor="middle", fill=_QUIET) for t in ticks]
    grid.append(_text(MEASURES[measure], x(ticks[-1] / 2), y + 38, text_anchor="middle"))
    is_cut = max(highs, default=0) > ticks[-1]
    arrows, y = _paragraphs([_ARROWS] if is_cut else [], y + 48)
    return [*grid, *marks, *arrows], y


def _ticks(highest: float) -> list[float]:
    """From zero to `highest` or just beyond, in at most five steps of 1, 2 or 5."""
    power = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(power * each for each in (1, 2, 5, 10, 20) if power * each * 5 >= highest)
    return [round(number * step, 9) for number in range(math.ceil(highest / step - 1e-9) + 1)]


def _paragraphs(
    texts: Sequence[str], y: int, size: int = 12, colour: str = _QUIET
) -> tuple[list[Html], int]:
    lines = []
    for text in texts:
        for line in textwrap.wrap(text, int((_WIDTH - 2 * _MARGIN) / (0.56 * size)), max_lines=4):
            y += round(size * 1.4)
            lines.append(_text(line, _MARGIN, y, font_size=size, fill=colour))
    return lines, y


def _text(text: str, x: float, y: float, fill: str = _INK, **attributes: object) -> Html:
    return tag("text", text, x=round(x, 1), y=y, fill=fill, **attributes)


def _name(row: dict[str, Any], keys: list[str]) -> str:
    """A number alone says too little: `person 3`."""
    values = ((key, "(none)" if row[key] is None else row[key]) for key in keys)
    names = (value if isinstance(value, str) else f"{key} {value}" for key, value in values)
    return " · ".join(names) or "all"


def _shortened(text: str, letters: int = _LABEL_LETTERS) -> str:
    """Long names often differ only at their end."""
    return text if len(text) <= letters else f"{text[: letters // 2]}…{text[1 - letters // 2 :]}"


def _figure(value: float | None) -> str:
    if value is None:
        return "no times"
    if isinstance(value, int) or value >= 1000:
        return f"{value:,.0f}"
    return f"{value:.1f}" if value >= 1 else f"{value:.2g}"
