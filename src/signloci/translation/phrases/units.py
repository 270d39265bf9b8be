"""The words that phrases are made of. A small corpus has few of any one form, so a source is
reduced first: glosses to their spoken-language words, and text to lemmas."""

from collections.abc import Mapping
from typing import NamedTuple

from signloci.document import Kind
from signloci.translation import rules, spanish
from signloci.translation.base import Tokens
from signloci.translation.spelling import Spelling
from signloci.translation.text import is_word
from signloci.translation.words import lemma_of

_WORDLESS = "<"


class Source(NamedTuple):
    units: Tokens
    written: Tokens  # the words or glosses that reducing them to units changed or left out


class FromGlosses:
    """`PERSONA-CAER2` gives `persona` and `caer`, and a gloss with no words gives `<indx>`."""

    def __init__(
        self,
        spelling: Spelling,
        language: str,
        stored: Mapping[str, Tokens],
        capitalised: Mapping[str, str],
    ) -> None:
        self._spelling, self._language = spelling, language
        self._stored, self._capitalised = stored, capitalised

    def split(self, gloss: str) -> Tokens:
        if gloss in self._stored:
            return self._stored[gloss]
        reading = self._spelling.read(gloss)
        if reading.kind in (Kind.GESTURE, Kind.UNCLEAR) or not reading.words:
            return (f"{_WORDLESS}{self._spelling.base(gloss)}>",)
        if reading.kind in (Kind.NAME, Kind.FINGERSPELLING):
            return tuple(word.title() for word in reading.words)
        return reading.words

    def units(self, glosses: Tokens) -> Tokens:
        return tuple(unit for gloss in glosses for unit in self.split(gloss))

    def stem(self, target_word: str) -> str:
        """What a target word is aligned as."""
        return _lemma(target_word, self._language)

    def copy(self, unit: str) -> Tokens:
        """The target for a unit that stands for itself."""
        return () if unit.startswith(_WORDLESS) else (self._capitalised.get(unit, unit),)


class FromText:
    """Where rules for the sign language are shipped, what is learned is how to correct them."""

    def __init__(self, spelling: Spelling, language: str) -> None:
        self._spelling, self._language = spelling, language
        has_rules = language == "es" and spelling.convention in rules.NAMES
        self._rules = rules.load(spelling.convention) if has_rules else None

    def units(self, tokens: Tokens) -> Tokens:
        if self._rules and (glosses := self._rules.apply(spanish.lexicon().analyse(tokens))):
            return tuple(map(_unit_of, glosses))
        kept = [token for token in tokens if is_word(token) or token == "?"]
        return tuple(_lemma(token, self._language) for token in kept or tokens)

    def stem(self, target_word: str) -> str:
        return self._spelling.base(target_word)

    def copy(self, unit: str) -> Tokens:
        return (self._spelling.conform(unit.lower()),) if is_word(unit) else ()


def source_of(tokens: Tokens, reader: FromGlosses | FromText) -> Source:
    units = reader.units(tokens)
    reduced = set(units)
    return Source(units, tuple(token for token in tokens if token not in reduced))


def _unit_of(gloss: rules.Gloss) -> str:
    """Only a name has a capital: `Madrid`, but not `Colegio`, which is a common word too."""
    word = gloss.text.lower()
    if gloss.upos != "PROPN":
        return word
    usual = spanish.lexicon().entries.get(word, [])[:1]
    is_common = any(entry.lemma == word and entry.upos != "PROPN" for entry in usual)
    return word if is_common else word.title()


def _lemma(word: str, language: str) -> str:
    if language == "es" and (entries := spanish.lexicon().entries.get(word.lower())):
        return entries[0].lemma
    return lemma_of(word, language) if language and word.isalpha() else word.lower()
