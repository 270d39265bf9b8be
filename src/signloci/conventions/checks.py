"""Faults in a convention file, each reported with its place and a remedy."""

import re
import warnings
from collections.abc import Iterable, Iterator
from string import Formatter
from typing import get_args

import msgspec

from signloci.conventions import patterns
from signloci.conventions.glosses import GROUPS
from signloci.conventions.schema import (
    VERSION,
    Column,
    Definition,
    MarkRule,
    Role,
    SignRule,
    TierRule,
)
from signloci.document import UPOS, Function, Hand, Kind
from signloci.support.errors import SignlociError

_WORDING = {
    "Object contains unknown field": "unknown key",
    "Object missing required field": "it lacks the key",
    "Invalid enum value": "unknown value",
    "`array`": "a list in [square brackets]",
    "`object`": "a table in {braces}",
    "`str`": "text in quotes",
    "`int | null`": "a number without quotes",
    "`int`": "a number",
    "`bool`": "true or false",
    "Expected": "expected",
}
_TOML_REMEDIES = {
    "Unclosed": "Put a comma between entries, and close every bracket and brace.",
    "initial character": "Keep each {entry} on one line, with no comma before its closing brace.",
    "Expected '='": 'Write key = value. A key with an accent or a space needs "quotes".',
    "overwrite": "Give each key once, with all its entries in one list.",
}
_LANGUAGE = re.compile(r"[a-z]{2,3}")
_CHOICES: dict[str, Iterable[str]] = {
    "kind": Kind,
    "hand": Hand,
    "role": (*get_args(Role), "ignore"),
    "function": get_args(Function),
    "person": ("1", "2", "3"),
    "number": ("singular", "plural"),
    "two_handed": ("both tiers", "one tier"),
    "columns": get_args(Column),
}


def toml_remedy(fault: str) -> str:
    remedies = (remedy for words, remedy in _TOML_REMEDIES.items() if words in fault)
    return next(remedies, "Put text in straight quotes, and patterns in 'single' ones.")


def converted(table: dict[str, object]) -> Definition:
    """A definition from parsed TOML, or an error in words that need no knowledge of Python."""
    version = table.get("version")
    if isinstance(version, int) and version > VERSION:
        raise SignlociError(f"written for a newer signloci (version {version}).", "Upgrade it.")
    try:
        return msgspec.convert(table, Definition)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).replace(" `key` in", "").partition(" - at `$.")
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
    _check_language(definition.language, "language")
    for key in ("upos", "point_tags"):
        for tag, upos in getattr(definition, key).items():
            if upos not in UPOS:
                remedy = f"It is one of: {', '.join(UPOS)}."
                raise SignlociError(f"unknown value {upos!r}.", remedy, place=f"{key}.{tag}")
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
            patterns.checked(rule)
        case TierRule():
            _one_of("names", rule.names, rule.pattern)
            _check_language(rule.language.partition("-")[0])
        case MarkRule():
            _check_mark(rule)
        case SignRule():
            groups = _one_of("glosses", rule.glosses, rule.pattern).groupindex
            for template in (rule.lexical or "", rule.base):
                _check_template(template, {*GROUPS, *groups})
            _check_effect(rule, groups)
            _check_language(rule.language)


def _check_language(code: str, place: str = "") -> None:
    if code and not _LANGUAGE.fullmatch(code):
        raise SignlociError(
            f"{code!r} is not a language code.",
            'Give the spoken language\'s two or three small letters, such as "fr" or "pt".',
            place=place,
        )


def _check_effect(rule: SignRule, groups: Iterable[str]) -> None:
    """Slips that would leave a part of the rule doing nothing."""
    for group in groups:
        used = f"{{{group}}}" in f"{rule.lexical}{rule.base}" or f"(?P={group})" in rule.pattern
        if group not in GROUPS and not used and f"(?({group})" not in rule.pattern:
            raise SignlociError(
                f"the group {group!r} has no meaning.", f"Call it one of: {', '.join(GROUPS)}."
            )
    if rule.kind is not Kind.POINT and (rule.person or rule.number or rule.function):
        raise SignlociError(
            "only a point has a person, number or function.", "Move the entry to `points`."
        )
    for gloss in rule.glosses:
        if ", " in gloss:
            raise SignlociError(
                f"{gloss!r} is listed as one gloss.", 'Give each its own quotes: ["A", "B"].'
            )


def _one_of(key: str, listed: tuple[str, ...], pattern: str) -> re.Pattern[str]:
    if not listed and not pattern:
        raise SignlociError("it matches nothing.", f"Give it `{key}` or a `pattern`.")
    return patterns.checked(pattern)


def _check_mark(rule: MarkRule) -> None:
    pattern = patterns.checked(rule.pattern)
    if patterns.guarded(rule.pattern).search(""):
        raise SignlociError(
            f"the pattern '{rule.pattern}' matches without any mark being there.", patterns.HELP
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
