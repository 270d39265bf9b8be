"""What spoken-language words say about a referent: classes of nouns, and cues in translations.

There is one file a language in `words/`. `[nouns]` sorts common nouns into classes, and an entry
that starts with a hyphen is an ending. `[cues]` lists pronouns and the like. A language with no
file simply gives no evidence.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

LANGUAGES = ("de", "en", "es", "nl", "sv")
_FOLDER = Path(__file__).parent / "words"
_COMPOUNDING = ("de", "nl", "sv")  # where the last part of a long word is its head
_SHORTEST_HEAD = 4
_PRONOUNS = ("one", "several")
_OPENING = 3  # words
_LONGEST = 1_000  # characters; a translation of a whole story says nothing about one point
_WORD = re.compile(r"[^\W\d_]+")


@cache
def _listed(language: str, table: str) -> dict[str, str]:
    """Each word of a table, and the list that it is in."""
    if language not in LANGUAGES:
        return {}
    lists = tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))[table]
    return {word: name for name, words in lists.items() for word in words.split()}


@lru_cache(maxsize=2**15)
def noun_class(words: tuple[str, ...], language: str) -> str:
    """`person`, `group`, `place`, `named_place` or `abstract`. Other words get none."""
    languages = [language] if language else LANGUAGES
    # The head of a gloss of several words is mostly its last, and else its first.
    for word in (*words[-1:], *words[:1]):
        for code in languages:
            if found := _class_of(word, code):
                return found
    return ""


def _class_of(word: str, language: str) -> str:
    nouns = _listed(language, "nouns")
    if found := nouns.get(word) or nouns.get(word.removesuffix("s")):
        return found
    for start in range(3, len(word) - 2):
        tail = word[start:]
        if language in _COMPOUNDING and len(tail) >= _SHORTEST_HEAD and tail in nouns:
            return nouns[tail]
        if found := nouns.get("-" + tail):
            return found
    return ""


class Translation:
    """What the translations of one utterance say, in whichever languages there are."""

    __slots__ = ("one", "opens_with_pronoun", "places", "pronoun", "text", "there")

    def __init__(self, translations: Mapping[str, str], language: str) -> None:
        translations = {code: text for code, text in translations.items() if len(text) <= _LONGEST}
        self.text = " ".join(translations.values()).lower()
        self.places: set[str] = set()  # the words after `in`, `from` and the like
        said: set[str | None] = set()
        opening: set[str | None] = set()
        for code, text in translations.items():
            listed = _listed((language or "en") if code == "und" else code, "cues")
            words = _WORD.findall(text.lower())
            cues = list(map(listed.get, words))
            said.update(cues)
            opening.update(cues[:_OPENING])
            if "at" in cues:
                self.places.update(
                    w for cue, w in zip(cues, words[1:], strict=False) if cue == "at"
                )
        self.one = "one" in said
        self.pronoun = not said.isdisjoint(_PRONOUNS)
        self.opens_with_pronoun = not opening.isdisjoint(_PRONOUNS)
        self.there = "there" in said

    def has(self, words: Sequence[str]) -> bool:
        """Whether any of the words is there, perhaps inflected or as part of a compound."""
        return any(map(self.text.__contains__, words))
