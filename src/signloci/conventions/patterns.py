"""Regular expressions: ours as they are, and users' under a time limit."""

import math
import re
import time
import unicodedata
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

from signloci.support.errors import SignlociError

HELP = (
    "A pattern is a regular expression in 'single quotes'. "
    "To match one of . ^ $ * + ? ( ) [ ] itself, put \\ before it. Name a part as in (?P<text>.+)."
)

LONGEST = 10_000
"""Characters in a user's pattern. The longest built-in one has under 1,000."""

MOST_REPEATS = 10_000
"""Counted repeats are written out in memory, and those of `(a{100}){100}` multiply."""

# Processor time. A sound pattern needs a few microseconds for a gloss.
_SECONDS_AT_ONCE = 1.0
_SECONDS_EACH = 0.001

_COUNT = re.compile(r"(\))?\s*\{(\d+)")
_Result = TypeVar("_Result")

Compiler = Callable[[str], re.Pattern[str]]


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> re.Pattern[str]:
    """Patterns ignore case, since the same corpus is passed around in upper and in lower."""
    return re.compile(unicodedata.normalize("NFC", pattern), re.IGNORECASE)


def checked(pattern: str) -> re.Pattern[str]:
    """As `compiled`, but a fault in the pattern is an error that a user can act on."""
    if len(pattern) > LONGEST:
        raise SignlociError(
            f"a pattern is longer than the limit of {LONGEST:,} characters.",
            "Split it into several.",
        )
    try:
        with warnings.catch_warnings(action="error"):
            found = compiled(pattern)
    except (re.error, Warning, OverflowError, RecursionError, ValueError) as error:
        raise SignlociError(f"the pattern '{pattern}' is faulty: {error}.", HELP) from None
    if _repeats(pattern) > MOST_REPEATS:
        raise SignlociError(
            f"the pattern '{pattern}' repeats something more than {MOST_REPEATS:,} times.",
            "Write + or * in place of the numbers in braces.",
        )
    return found


def _repeats(pattern: str) -> int:
    """An upper bound: it takes every repeated group to lie inside the next one."""
    counts = [(bracket, int(digits[:9]) or 1) for bracket, digits in _COUNT.findall(pattern)]
    groups = math.prod(count for bracket, count in counts if bracket)
    return groups * max((count for bracket, count in counts if not bracket), default=1)


@lru_cache(maxsize=4096)
def guarded(pattern: str) -> re.Pattern[str]:
    """A user's pattern, which stops with an error if it runs away, as `(a|a)+b` does."""
    return cast(re.Pattern[str], _Guarded(pattern))


class _Guarded:
    """The methods of `re.Pattern` that conventions use. Only `regex` can stop a match midway."""

    def __init__(self, pattern: str) -> None:
        import regex

        self.pattern = checked(pattern).pattern
        try:
            self._compiled = regex.compile(self.pattern, regex.IGNORECASE)
        except (regex.error, RecursionError, ValueError) as error:
            raise SignlociError(f"the pattern '{pattern}' is faulty: {error}.", HELP) from None
        self._seconds_left = _SECONDS_AT_ONCE

    def search(self, text: str) -> object:
        return self._run(self._compiled.search, text)

    def match(self, text: str) -> object:
        return self._run(self._compiled.match, text)

    def fullmatch(self, text: str) -> object:
        return self._run(self._compiled.fullmatch, text)

    def sub(self, replacement: str, text: str) -> object:
        return self._run(self._compiled.sub, replacement, text)

    def _run(self, method: Callable[..., _Result], *texts: str) -> _Result:
        """Time is shared between calls, so that many slow matches count like one endless one."""
        allowed = min(max(self._seconds_left, 0) + _SECONDS_EACH, _SECONDS_AT_ONCE)
        began = time.thread_time()
        try:
            found = method(*texts, timeout=allowed)
        except (TimeoutError, MemoryError):
            self._seconds_left = _SECONDS_AT_ONCE
            raise SignlociError(
                f"the pattern '{self.pattern}' takes too long on {texts[-1][:40]!r}.",
                "Make it simpler. A repeat inside a repeat, as in (A+)+, is the usual cause.",
            ) from None
        self._seconds_left = allowed - (time.thread_time() - began)
        return found
