"""What spoken-language words say about a referent: classes of nouns, and cues in translations.

There is one file a language in `words/`. `[nouns]` sorts common nouns into classes, and an entry
that starts with a hyphen is an ending. `[cues]` lists pronouns and the like, and `[endings]` those
of plurals. A language with no file simply gives no evidence.
"""

import tomllib
from functools import cache, lru_cache
from pathlib import Path

LANGUAGES = ("de", "en", "es", "nl", "sv")
_FOLDER = Path(__file__).parent / "words"
_COMPOUNDING = ("de", "nl", "sv")  # where the last part of a long word is its head
_SHORTEST_HEAD = 4

SORTS = (
    "person", "man", "woman", "animal", "group",
    "place", "named_place", "thing", "body", "abstract",
)  # fmt: skip
GENDERED = ("man", "woman")
PEOPLE = ("person", "man", "woman", "animal", "group")

PERSONAL = ("he", "she", "they", "it")
PRONOUNS = (*PERSONAL, "you", "there", "this", "we", "say")
"""With `say`, since a quotation changes whom a point means."""
CUES = (*PRONOUNS, "at", "the", "my", "a", "who", "and", "called")
STOPS = ",.;:!?"


@cache
def _tables(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


@cache
def listed(language: str, table: str) -> dict[str, str]:
    """Each word of a table, and the list that it is in."""
    lists = _tables(language)[table] if language in LANGUAGES else {}
    return {word: name for name, words in lists.items() for word in words.split()}


@cache
def cue_numbers(language: str) -> dict[str, int]:
    """Each word's place in CUES. A comma or a stop opens a clause in any language."""
    cues = listed(language, "cues") | dict.fromkeys(STOPS, "and")
    return {word: CUES.index(cue) for word, cue in cues.items()}


@cache
def plural_endings(language: str) -> tuple[str, ...]:
    return tuple(listed(language, "endings"))


@lru_cache(maxsize=2**15)
def noun_class(words: tuple[str, ...], language: str) -> str:
    """One of SORTS, or nothing for a word that is not listed."""
    languages = [language] if language else LANGUAGES
    # The head of a gloss of several words is mostly its last, and else its first.
    for word in (*words[-1:], *words[:1]):
        for code in languages:
            if found := _class_of(word, code):
                return found
    return ""


def _class_of(word: str, language: str) -> str:
    nouns = listed(language, "nouns")
    if found := nouns.get(word) or nouns.get(word.removesuffix("s")):
        return found
    for start in range(3, len(word) - 2):
        tail = word[start:]
        if language in _COMPOUNDING and len(tail) >= _SHORTEST_HEAD and tail in nouns:
            return nouns[tail]
        if found := nouns.get("-" + tail):
            return found
    return ""
