"""The words of a line, and those that a language negates and counts with."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from msgspec import Struct

_VALUES = (*range(2, 21), *range(30, 101, 10), 1000)
_WORD = re.compile(r"n't|[^\W\d_]+?(?=n't)|[^\W\d_]+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")


class Language(Struct, frozen=True):
    name: str
    negations: frozenset[str]
    numbers: dict[str, int]
    capitalises_nouns: bool


def words_of(text: str) -> list[str]:
    """Runs of letters or of digits, without case and accents: `Didn't` gives `did` and `n't`."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _WORD.findall(plain.replace("’", "'"))


def language(code: str) -> Language | None:
    return _languages().get(code.partition("-")[0].lower())


@cache
def _languages() -> dict[str, Language]:
    listed = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
    return {
        code: Language(
            each["name"],
            frozenset(words_of(each["negations"])),
            {
                "".join(words_of(form)): value
                for value, forms in zip(_VALUES, each["numbers"].split(), strict=True)
                for form in forms.split("/")
            },
            each.get("capitalises_nouns", False),
        )
        for code, each in listed.items()
    }
