"""From a gloss to a Reading, in three steps.

1. Clean what keyboards and exports leave behind.
2. Take off the marks, in order: `KNIE1A*` leaves the base `KNIE`.
3. The first rule that matches the base gives the kind and the lexical form.

Punctuation that no rule accounts for, as in `IX?`, belongs to the sentence and not to the gloss.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable

from msgspec import structs

from signloci.conventions import patterns
from signloci.conventions.schema import Definition, SignRule
from signloci.document import Kind, Reading
from signloci.support import limits
from signloci.support.errors import SignlociError

GROUPS = ("text", "letters", "person", "locus", "source", "goal")
"""The named groups of a pattern that have a meaning of their own."""

_REMOVED = (Kind.GESTURE, Kind.BUOY, Kind.UNCLEAR)
"""The kinds that have no lexical form (McGill et al., §3, step 4)."""

_WORD = re.compile(r"""[^\s\d\-+^.,:;/|_*()\[\]{}"“”?!¿¡@#<>$~&=\\]+""")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SUBSCRIPT_OR_WIDE = re.compile("[₀-₉ₐ-ₜᵢ-ᵥⱼ０-９Ａ-Ｚａ-ｚ]+")
_SPACE_OR_BRACKET = re.compile(r"[ ()\[\]]")
_OPENING, _CLOSING = "¿¡", ".,;!?…。、，？！"
_PERSONS = {"1": 1, "2": 2}
_UNMATCHED = SignRule(problem="matches no rule of the convention")
_EMPTY = Reading(kind=Kind.UNCLEAR, problem="is empty")


def cleaned(text: str) -> str:
    """With accents composed, spaces of any sort made plain, `IX₁` as `IX1`, `&gt;` as `>`."""
    if " " in text or not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    if "&" in text and ";" in text:
        text = " ".join(html.unescape(html.unescape(text)).split())
    if text.isascii():
        return text
    text = _SUBSCRIPT_OR_WIDE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", text)


def without_punctuation(gloss: str) -> str:
    return gloss.lstrip(_OPENING).rstrip(_CLOSING).strip()


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def point_tests(point_patterns: Iterable[str]) -> list[Callable[[str], re.Match[str] | None]]:
    """A `--point` pattern must match a whole gloss, unless it says where with its own ^ or $."""
    tests: list[Callable[[str], re.Match[str] | None]] = []
    for text in point_patterns:
        try:
            pattern = patterns.guarded(text)
            if not text.strip():
                raise SignlociError("the pattern is empty.", "Give one such as 'IX.*'.")
        except SignlociError as error:
            raise SignlociError(f"--point: {error.cause}", error.remedy) from None
        anchored = text.startswith("^") or (text.endswith("$") and not text.endswith(r"\$"))
        tests.append(pattern.search if anchored else pattern.fullmatch)
    return tests


def check_points(point_patterns: Iterable[str]) -> None:
    """Raise an error if a `--point` pattern is faulty."""
    point_tests(point_patterns)


class GlossReader:
    def __init__(
        self,
        definition: Definition,
        compiled: patterns.Compiler,
        language: str | None,
        point_patterns: Iterable[str],
    ) -> None:
        """A rule for one language is left out if `language` is another. None keeps them all."""
        self._point_tests = point_tests(point_patterns)
        self._spaces = definition.spaces
        self._marks = [(compiled(rule.pattern), rule) for rule in definition.marks]
        self._listed: dict[str, SignRule] = {}
        self._patterns: list[tuple[re.Pattern[str], SignRule]] = []
        for rule in (*definition.points, *definition.signs):
            if rule.language and language not in (None, rule.language):
                continue
            for gloss in map(cleaned, rule.glosses):
                # Looking the list up first is only right if no earlier pattern takes the gloss.
                if not any(pattern.fullmatch(gloss) for pattern, _ in self._patterns):
                    self._listed.setdefault(gloss.upper(), rule)
            if rule.pattern:
                self._patterns.append((compiled(rule.pattern), rule))

    def read(self, gloss: str) -> Reading:
        if len(gloss) > limits.GLOSS_CHARACTERS:
            raise SignlociError(
                f"the gloss that begins {gloss[:30]!r} is longer than the limit of "
                f"{limits.GLOSS_CHARACTERS:,} characters.",
                "Check that this tier or column holds glosses.",
            )
        typed = cleaned(gloss)
        if not typed:
            return _EMPTY
        reading = self._read_as_point(typed, self._read(typed))
        if reading.base[-1:] in _CLOSING or reading.base[:1] in _OPENING:
            return self._without_punctuation(typed, reading)
        return reading

    def _without_punctuation(self, typed: str, as_typed: Reading) -> Reading:
        bare = without_punctuation(typed)
        if not bare or as_typed.base in self._listed:
            return as_typed
        reading = self._read_as_point(bare, self._read(bare))
        left_over = as_typed.lexical != without_punctuation(as_typed.lexical)
        return reading if left_over or as_typed.problem or reading.kind is Kind.POINT else as_typed

    def _read_as_point(self, typed: str, reading: Reading) -> Reading:
        """By `--point`. What the convention already knows of a point is kept."""
        for matches in self._point_tests:
            found = matches(typed) or matches(reading.base)
            if found is None:
                continue
            groups = found.groupdict("")
            return structs.replace(
                reading,
                kind=Kind.POINT,
                lexical=reading.lexical or reading.base.replace(" ", "-"),
                person=_PERSONS.get(groups.get("person", ""), reading.person or 3),
                locus=groups.get("locus", "").lower() or reading.locus,
                problem="",
            )
        return reading

    def _read(self, base: str) -> Reading:
        problem = self._slip(base) if _SPACE_OR_BRACKET.search(base) else ""
        marks: tuple[str, ...] = ()
        groups: dict[str, str] = {}
        kind = None
        for pattern, mark in self._marks:
            if found := pattern.search(base):
                if not mark.keep:
                    if base.upper() in self._listed:
                        break  # a rule lists it as it stands, so the 1 of IX1 is no variant mark
                    base = pattern.sub(mark.replace, base).strip() or base
                if found.lastindex:
                    groups |= found.groupdict("")
                if mark.name:
                    marks += (mark.name,)
                kind = kind or mark.kind
                problem = problem or mark.problem
        rule = self._rule(base, groups)
        return _reading(rule, kind or rule.kind, base, groups, marks, problem)

    def _rule(self, base: str, groups: dict[str, str]) -> SignRule:
        """The first rule that matches. What its pattern captures is added to `groups`."""
        if listed := self._listed.get(base.upper()):
            return listed
        for pattern, rule in self._patterns:
            if found := pattern.fullmatch(base):
                for name, text in found.groupdict("").items():
                    groups[name] = text or groups.get(name, "")
                return rule
        return _UNMATCHED

    def _slip(self, gloss: str) -> str:
        if gloss.count("(") != gloss.count(")") or gloss.count("[") != gloss.count("]"):
            return "has unbalanced brackets"
        return "has a space in it" if " " in gloss and not self._spaces else ""


class _Groups(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return ""


def _reading(
    rule: SignRule,
    kind: Kind,
    base: str,
    groups: dict[str, str],
    marks: tuple[str, ...],
    problem: str,
) -> Reading:
    """`kind` is the rule's own unless a mark overrode it, as the B: of a held sign does."""
    if "letters" in groups:
        groups["text"] = "".join(_WORD.findall(groups["letters"]))
    text = groups.setdefault("text", base)
    if rule.lexical is not None:
        text = rule.lexical.format_map(_Groups(groups))
    point = kind is Kind.POINT
    lower = text.lower()
    if rule.marks:
        marks += rule.marks
    return Reading(
        kind=kind,
        lexical="" if kind in _REMOVED else text.upper().replace(" ", "-"),
        base=(rule.base.format_map(_Groups(groups)) if rule.base else base).upper(),
        words=(lower,) if lower.isalpha() or lower.isdigit() else tuple(_WORD.findall(lower)),
        marks=tuple(dict.fromkeys(marks)) if len(marks) > 1 else marks,
        person=(rule.person or _PERSONS.get(groups.get("person", ""), 3)) if point else None,
        number=rule.number if point else "",
        function=rule.function if point else "",
        locus=groups.get("locus", "").lower(),
        argument_loci=(groups.get("source", "").lower(), groups.get("goal", "").lower()),
        problem=problem or rule.problem,
    )
