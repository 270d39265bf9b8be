"""Faults in a user's convention file that its layout alone does not show."""

import re
import warnings
from collections.abc import Iterator
from string import Formatter

from signloci.conventions.glosses import GROUPS, compiled
from signloci.conventions.schema import VERSION, Definition, MarkRule, SignRule, TierRule
from signloci.errors import SignlociError

_PATTERN_HELP = (
    "A pattern is a regular expression in 'single quotes'. "
    "To match one of . ^ $ * + ? ( ) [ ] itself, put \\ before it."
)


def check(definition: Definition) -> None:
    """Raise an error that names the first faulty rule."""
    if definition.version > VERSION:
        raise SignlociError(
            f"written for a newer signloci (version {definition.version}).", "Upgrade signloci."
        )
    for place, rule in _rules(definition):
        try:
            _check_rule(rule)
        except SignlociError as error:
            error.place = place
            raise


def _rules(definition: Definition) -> Iterator[tuple[str, object]]:
    for key in ("signers", "tiers", "marks", "points", "signs"):
        for number, rule in enumerate(getattr(definition, key), 1):
            yield f"entry {number} of {key}", rule
    yield "typical", definition.typical
    for language, pattern in definition.languages.items():
        yield f"languages.{language}", pattern


def _check_rule(rule: object) -> None:
    match rule:
        case str():
            _pattern(rule)
        case TierRule():
            _one_of("names", rule.names, rule.pattern)
        case MarkRule():
            _check_mark(rule)
        case SignRule():
            groups = _one_of("glosses", rule.glosses, rule.pattern).groupindex
            for template in (rule.lexical or "", rule.base):
                _check_template(template, {*GROUPS, *groups})


def _pattern(text: str) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings(action="error"):
            return compiled(text)
    except (re.error, Warning, OverflowError, RecursionError, ValueError) as error:
        raise SignlociError(f"the pattern '{text}' is faulty: {error}.", _PATTERN_HELP) from None


def _one_of(key: str, listed: tuple[str, ...], pattern: str) -> re.Pattern[str]:
    if not listed and not pattern:
        raise SignlociError("it matches nothing.", f"Give it `{key}` or a `pattern`.")
    return _pattern(pattern)


def _check_mark(rule: MarkRule) -> None:
    pattern = _pattern(rule.pattern)
    if pattern.search(""):
        raise SignlociError(
            f"the pattern '{rule.pattern}' matches without any mark being there.", _PATTERN_HELP
        )
    try:
        with warnings.catch_warnings(action="error"):
            pattern.sub(rule.replace, "")
    except (re.error, Warning, IndexError) as error:
        raise SignlociError(
            f"`replace` is faulty: {error}.", "Write \\1 for the pattern's first bracket."
        ) from None


def _check_template(template: str, groups: set[str]) -> None:
    """Only plain `{name}` fields: a format specification or an attribute could do much more."""
    remedy = f"Between braces, name one of: {', '.join(sorted(groups))}."
    try:
        fields = list(Formatter().parse(template))
    except ValueError:
        raise SignlociError(f"the braces in '{template}' do not pair up.", remedy) from None
    for _, name, specification, conversion in fields:
        if name is not None and (name not in groups or specification or conversion):
            raise SignlociError(f"'{template}' names no group of the pattern.", remedy)
