"""Times as tables have them: milliseconds, seconds, or hours, minutes and seconds."""

import re
from collections.abc import Sequence
from operator import le
from pathlib import Path
from statistics import median

from signloci.support.errors import SignlociError

Times = tuple[int | None, int | None]

SHORTEST_MS = 60
"""No table's typical sign is shorter than this in milliseconds, or longer in seconds."""

_DIGITS = 15
_NTSC = 29.97
_CODES_THAT_TELL = 40  # so many NTSC codes all stay under frame 25 once in 1,500 files

_NUMBER = re.compile(r"(?:\d{1,15}(?:[.,]\d+)?|[.,]\d+)(?:E[-+]\d\d?)?", re.IGNORECASE)
_WITH_UNIT = re.compile(rf"({_NUMBER.pattern}) ?(m?s)", re.IGNORECASE)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[.,'’\s][0-9]{3}){1,4}")
_CLOCK = re.compile(r"(?:([0-9]{1,3}):)?([0-9]{1,4}):([0-9]{1,2}(?:[.,][0-9]+)?)")
_FRAMES = re.compile(r"[0-9]{1,3}:[0-9]{2}:[0-9]{2}[:;][0-9]{2}")
_UNITS = {
    1: re.compile(r"(?<![a-z.])(ms|msecs?|millis\w*|milis\w*)(?![a-z])"),
    1000: re.compile(r"(?<![a-z])(s|ss\.msec|secs?|seconds?|se[gk]\w*)(?![a-z])"),
}
_MISSING = frozenset({"", "-1", "-1.0", "-", "–", "—", "na", "n/a", "nan", "null", "none", "#n/a"})


def is_time(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _CLOCK.fullmatch(text) or _FRAMES.fullmatch(text))


def style_of(text: str) -> str:
    if ":" in text:
        return "frames" if _FRAMES.fullmatch(text) else "clock"
    return "whole" if text.isdecimal() else "fraction"


class Clock:
    """Reads one table's times. `heading` may name the unit; otherwise the durations tell it."""

    def __init__(
        self,
        heading: str,
        pairs: Sequence[tuple[str, str]],
        path: Path,
        *,
        signs_a_row: float = 1,
        frame_rate: float | None = None,
    ) -> None:
        self.path = path
        self.heading = heading
        self.frame_rate = frame_rate  # of time codes such as 00:01:02:24
        self._shortest_ms = SHORTEST_MS * signs_a_row
        named = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold()
        units = (unit for unit, pattern in _UNITS.items() if pattern.search(named))
        self.unit = next(units, 0) or self._unit_of(pairs)

    def span(self, start: str, end: str, row: int, *, duration: bool = False) -> Times:
        first, last = self.read(start, row), self.read(end, row)
        if duration:
            return first, None if first is None or last is None else first + last
        if first is not None and last is not None and last < first:
            raise SignlociError(
                f"it ends at {end}, before it starts at {start}.",
                "Correct the times, and write them all in one unit.",
                path=self.path,
                place=f"row {row}",
            )
        return first, last

    def whole_spans(self, starts: list[str], ends: list[str]) -> tuple[list[int], ...] | None:
        """Two whole columns at once, if they are plain milliseconds and in order."""
        texts = starts + ends
        if self.unit != 1 or not all(map(str.isdecimal, texts)):
            return None
        if max(map(len, texts), default=0) > _DIGITS:
            return None
        first, last = list(map(int, starts)), list(map(int, ends))
        return (first, last) if all(map(le, first, last)) else None

    def read(self, text: str, row: int) -> int | None:
        if text.isdecimal() and len(text) <= _DIGITS:
            return int(text) * self.unit
        if text.casefold() in _MISSING:
            return None
        if self.unit == 1 and _GROUPED.fullmatch(text):
            return int(re.sub(r"\D", "", text))
        if _NUMBER.fullmatch(text.removeprefix("-")):
            return round(_number(text) * self.unit)
        if stated := _WITH_UNIT.fullmatch(text):
            return round(_number(stated[1]) * (1000 if stated[2] in "sS" else 1))
        if self.frame_rate and _FRAMES.fullmatch(text):
            return _time_of_frame(text, self.frame_rate)
        if clock := _CLOCK.fullmatch(text):
            minutes = int(clock[1] or 0) * 60 + int(clock[2])
            return minutes * 60_000 + round(_number(clock[3]) * 1000)
        raise SignlociError(
            f"{text[:40]!r} is not a time.",
            "Write times as 1500 (milliseconds), 1.5 (seconds) or 00:00:01.500, and not in frames.",
            path=self.path,
            place=f"row {row}",
        )

    def _unit_of(self, pairs: Sequence[tuple[str, str]]) -> int:
        numbers = [pair for pair in pairs if all(map(_NUMBER.fullmatch, pair))]
        if not numbers:
            fractions = any(style_of(each) == "fraction" and is_time(each) for each, _ in pairs)
            return 1000 if fractions else 1
        if are_milliseconds(numbers, self._shortest_ms):
            return 1
        texts = [text for pair in numbers for text in pair]
        if all(_GROUPED.fullmatch(text) for text in texts) or any(_number(t) % 1 for t in texts):
            return 1000
        if _median_length(numbers) <= 0:
            return 1
        raise SignlociError(
            f"times such as {numbers[0][0]} to {numbers[0][1]} could be seconds, frames or "
            "milliseconds.",
            "Name the columns start_s and end_s for seconds, or start_ms and end_ms.",
            path=self.path,
        )


def are_milliseconds(pairs: Sequence[tuple[str, str]], shortest_ms: float = SHORTEST_MS) -> bool:
    """Whether these starts and ends cannot be seconds, though written as 700.0 or 1,300."""
    numbers = [pair for pair in pairs if all(map(_NUMBER.fullmatch, pair))]
    texts = [text for pair in numbers for text in pair]
    return bool(numbers) and (
        _median_length(numbers) >= shortest_ms or _has_grouped_thousands(texts)
    )


def _median_length(pairs: Sequence[tuple[str, str]]) -> float:
    return median(_number(end) - _number(start) for start, end in pairs)


def _has_grouped_thousands(texts: Sequence[str]) -> bool:
    """As in 705 and 9,815. Where all are like 9,815, it is the same time either way."""
    whole = [int(text) for text in texts if text.isdecimal()]
    others = [text for text in texts if not text.isdecimal()]
    if not (whole and others and all(map(_GROUPED.fullmatch, others))):
        return False
    return max(whole) > max(map(_number, others)) + SHORTEST_MS or any(
        start.isdecimal() and _number(end) < int(start)
        for start, end in zip(texts[::2], texts[1::2], strict=True)
    )


def frame_rate(heading: str, codes: Sequence[str]) -> float | None:
    """Of ELAN's time codes: PAL, PAL at 50 frames a second, or NTSC. None if nothing tells."""
    if "ntsc" in heading.casefold():
        return _NTSC
    if "pal" in heading.casefold():
        return 50 if "50" in heading else 25
    frames = [int(code[-2:]) for code in set(codes) if _FRAMES.fullmatch(code)]
    highest = max(frames, default=0)
    if highest >= 30:
        return 50
    return None if len(frames) < _CODES_THAT_TELL else _NTSC if highest >= 25 else 25


def _time_of_frame(code: str, rate: float) -> int:
    hours, minutes, seconds, frame = map(int, re.split("[:;]", code))
    minutes += 60 * hours
    frame += (60 * minutes + seconds) * round(rate)
    if rate == _NTSC:  # its codes skip two frame numbers a minute, but for every tenth minute
        frame -= 2 * (minutes - minutes // 10)
    return round(frame * 1000 / rate)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
