"""Faults in a convention file, each reported with its place and a remedy."""

import re
import warnings
from collections.abc import Iterable, Iterator
from string import Formatter
from typing import get_args

import msgspec

from signloci.conventions.glosses import GROUPS, compiled
from signloci.conventions.schema import (
    VERSION,
    Definition,
    Function,
    MarkRule,
    Role,
    SignRule,
    TierRule,
)
from signloci.document import UPOS, Hand, Kind
from signloci.errors import SignlociError

_PATTERN_HELP = (
    "A pattern is a regular expression in 'single quotes'. "
    "To match one of . ^ $ * + ? ( ) [ ] itself, put \\ before it."
)
_WORDING = {
    "Object contains unknown field": "unknown key",
    "Object missing required field": "it lacks the key",
    "Invalid enum value": "unknown value",
    "`array`": "a list in [square brackets]",
    "`object`": "a table in {braces}",
    "`str`": "text in quotes",
    "Expected": "expected",
}
_CHOICES: dict[str, Iterable[str]] = {
    "kind": Kind,
    "hand": Hand,
    "role": (*get_args(Role), "ignore"),
    "function": get_args(Function),
}


def converted(table: dict[str, object]) -> Definition:
    """A definition from parsed TOML, or an error in words that need no knowledge of Python."""
    version = table.get("version")
    if isinstance(version, int) and version > VERSION:
        raise SignlociError(f"written for a newer signloci (version {version}).", "Upgrade it.")
    try:
        return msgspec.convert(table, Definition)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$.")
    for theirs, ours in _WORDING.items():
        cause = cause.replace(theirs, ours)
    # msgspec says `signs[0].kind`, counting from zero.
    where = where.rstrip("`").removesuffix("[...]")
    place = re.sub(r"(\w+)\[(\d+)\]\.?", lambda m: f"entry {int(m[2]) + 1} of {m[1]}, ", where)
    choices = _CHOICES.get(where.rpartition(".")[2])
    remedy = (
        f"It is one of: {', '.join(choice for choice in choices if choice)}."
        if choices
        else "docs/conventions.md lists the keys. Settings go above the first [[table]]."
    )
    raise SignlociError(f"{cause}.", remedy, place=place.rstrip(", "))


def check(definition: Definition) -> None:
    """Raise an error that names the first faulty rule."""
    for tag, upos in definition.upos.items():
        if upos not in UPOS:
            raise SignlociError(
                f"unknown value {upos!r}.", f"It is one of: {', '.join(UPOS)}.", place=f"upos.{tag}"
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
