"""A first convention file for a corpus that signloci does not know."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from signloci.conventions import languages
from signloci.conventions.glosses import cleaned

_STEM = re.compile(r"[$#@*_\[]*[^\W\d_]+")
_SUGGESTED = 3
_COMMON = 0.02  # of all signs; each real corpus's usual point is at least this common


class Family(Struct):
    """Glosses that begin alike, as ZEIG, ZEIG-a and ZEIG:1 do."""

    pattern: str
    signs: int
    examples: list[str]


def likely_points(lexical: Mapping[str, int], total: int, language: str) -> list[Family]:
    """Of the glosses that were read as words: points are frequent, have suffixes, and are no word.

    `total` counts the signs of every kind.
    """
    forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for gloss, count in lexical.items():
        if stem := _STEM.match(cleaned(gloss)):
            forms[stem[0].upper()][cleaned(gloss)] += count
    listed = languages.word_list(language) if language in languages.LISTED else []

    def weight(stem: str) -> int:
        is_word = languages.entry(listed, stem.casefold()) is not None
        return forms[stem].total() * (2 if len(forms[stem]) > 1 else 1) * (1 if is_word else 2)

    common = [stem for stem in forms if forms[stem].total() >= max(2, _COMMON * total)]
    return [
        Family(  # a shell would take the backslash off \$
            re.escape(stem).replace(r"\$", "[$]") + r"([\W\d_].*)?",
            forms[stem].total(),
            [gloss for gloss, _ in forms[stem].most_common(4)],
        )
        for stem in sorted(common, key=weight, reverse=True)[:_SUGGESTED]
    ]


def text(
    extends: str,
    language: str,
    tiers: Mapping[str, str],
    point_patterns: Iterable[str],
    families: Iterable[Family],
    tags: Iterable[str],
) -> str:
    """The file's text. A guess stands in a comment, so the file changes nothing until it is edited.

    `tiers` gives a remark on each tier that was not read. `tags` are those with no known meaning.
    """
    lines = [
        "# How this corpus writes glosses and names tiers. See docs/guide/new-convention.md.",
        "# A line that begins with # is a suggestion. Take the # away where it is right.",
        "",
        f"extends = {_quoted(extends)}",
        f"language = {_quoted(language)}" if language else '# language = "en"',
        "",
        *_tier_lines(tiers),
        "",
        "# What may be added to any gloss. It is taken off first.",
        "marks = [",
        r"""    # { pattern = '\++$', name = "repeated" },""",
        "]",
        "",
        *_point_lines(point_patterns, families),
        "",
        "# Other signs: name, fingerspelling, depicting, gesture, buoy, number or unclear.",
        "signs = [",
        """    # { pattern = '(?P<text>.+)@n', kind = "name" },""",
        "]",
    ]
    if unknown := [f'# {_quoted(tag)} = "NOUN"' for tag in tags]:
        lines += ["", "# Your own parts of speech, as NOUN, VERB and so on.", "[upos]", *unknown]
    return "\n".join(lines) + "\n"


def _tier_lines(tiers: Mapping[str, str]) -> Iterator[str]:
    yield "# Tiers or columns that were not read. A role is gloss, translation, mouthing or pos."
    yield '# With a tier for each hand or signer, add hand = "right" or signer = "A".'
    yield "tiers = ["
    for name, remark in tiers.items():
        yield f'    # {{ names = [{_quoted(name)}], role = "gloss" }},  # {_on_one_line(remark)}'
    yield "]"


def _point_lines(given: Iterable[str], families: Iterable[Family]) -> Iterator[str]:
    yield "# Person 1 is the signer, 2 the addressee, and 3 anyone or anything else."
    yield "points = ["
    yield '    # { glosses = ["IX-ME"], person = 1 },'
    for pattern in given:
        before, after = ".*" * (pattern[0] != "^"), ".*" * (pattern[-1] != "$")
        whole = pattern if before and after else f"{before}(?:{pattern}){after}"
        yield f"    {{ pattern = {_quoted(whole)} }},"
    for family in families:
        remark = _on_one_line(f"{family.signs:,} signs: {', '.join(family.examples)}")
        yield f"    # {{ pattern = {_quoted(family.pattern)}, person = 3 }},  # {remark}"
    yield "]"


def _quoted(value: str) -> str:
    """As a TOML string. Single quotes keep a pattern's backslashes readable."""
    if "\\" in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    escaped = (
        letter if letter.isprintable() and letter not in '"\\' else f"\\U{ord(letter):08x}"
        for letter in value
    )
    return f'"{"".join(escaped)}"'


def _on_one_line(remark: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in remark)[:100]
