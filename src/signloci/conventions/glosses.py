"""From a gloss to a Reading, in three steps.

1. Clean what keyboards and exports leave behind.
2. Take off the marks, in order: `KNIE1A*` leaves the base `KNIE`.
3. The first rule that matches the base gives the kind and the lexical form.
"""

import html
import re
import unicodedata
from functools import lru_cache

from signloci.conventions.schema import Definition, SignRule
from signloci.document import Kind, Reading
from signloci.support import limits
from signloci.support.errors import SignlociError

GROUPS = ("text", "letters", "locus", "source", "goal")
"""The named groups of a pattern that have a meaning of their own."""

_REMOVED = (Kind.GESTURE, Kind.BUOY, Kind.UNCLEAR)
"""The kinds that have no lexical form (McGill et al., §3, step 4)."""

_WORD = re.compile(r"""[^\s\d\-+^.,:;/|_*()\[\]{}"“”?!¿¡@#<>$~&=\\]+""")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SPACE_OR_BRACKET = re.compile(r"[ ()\[\]]")
_UNMATCHED = SignRule(problem="matches no rule of the convention")
_EMPTY = Reading(kind=Kind.UNCLEAR, problem="is empty")


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> re.Pattern[str]:
    """Patterns ignore case, since the same corpus is passed around in upper and in lower."""
    return re.compile(unicodedata.normalize("NFC", pattern), re.IGNORECASE)


def cleaned(text: str) -> str:
    """With accents composed, spaces of any sort made plain, and `&amp;gt;` back to `>`."""
    if " " in text or not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    if "&" in text and ";" in text:
        text = " ".join(html.unescape(html.unescape(text)).split())
    return unicodedata.normalize("NFC", text)


class GlossReader:
    def __init__(self, definition: Definition) -> None:
        self._spaces = definition.spaces
        self._marks = [(compiled(rule.pattern), rule) for rule in definition.marks]
        self._listed: dict[str, SignRule] = {}
        self._patterns: list[tuple[re.Pattern[str], SignRule]] = []
        for rule in (*definition.points, *definition.signs):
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
        base = cleaned(gloss)
        if not base:
            return _EMPTY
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
                groups |= found.groupdict("")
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
        person=(rule.person or 3) if point else None,
        number=rule.number if point else "",
        function=rule.function if point else "",
        locus=groups.get("locus", "").lower(),
        argument_loci=(groups.get("source", "").lower(), groups.get("goal", "").lower()),
        problem=problem or rule.problem,
    )
