"""Spoken-language words with their lemmas and grammar."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat, takewhile
from operator import eq

from msgspec import Struct

_LETTERS = re.compile(r"[^\W\d_]+|^\d+")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_NEGATIVES = {
    "de": "nicht nichts kein keine keinen keinem keiner keines nie niemals niemand nein neg",
    "en": "no not never nothing none nobody cannot neg",
    "es": "no ni nunca jamás nada nadie ningún ninguno ninguna tampoco",
    "nl": "niet niets geen nooit niemand nee",
    "sv": "inte ingen inget inga ingenting aldrig nej",
}


class Word(Struct, frozen=True, gc=False):
    """The first columns of a line of CoNLL-U."""

    form: str
    lemma: str
    upos: str
    features: str = ""  # Number=Sing|Person=2


def forms(words: Iterable[Word]) -> list[str]:
    """AnCora joins the words of a name or set phrase with `_`; here they come apart."""
    return [piece for word in words for piece in word.form.replace("_", " ").split()]


def letter_runs(word: str) -> list[str]:
    """In lower case: `HABER-NO2` gives `haber` and `no`. A number is its own run."""
    return _LETTERS.findall(word.lower())


def negates(words: Iterable[str], language: str) -> bool:
    """Whether there is a negative among words, or among glosses that borrow them."""
    return language in _NEGATIVES and any(map(_is_negative, words, repeat(language)))


@lru_cache(maxsize=2**18)
def _is_negative(word: str, language: str) -> bool:
    runs = letter_runs(word.replace("n't", "-not").replace("n’t", "-not"))
    return not set(_NEGATIVES[language].split()).isdisjoint(runs)


def shared_start(first: str, second: str) -> int:
    """The number of letters with which both begin."""
    return sum(takewhile(bool, map(eq, first, second)))


@lru_cache(maxsize=2**17)
def lemma_of(form: str, language: str) -> str:
    """In lower case. A word in a language that simplemma lacks is its own lemma."""
    import simplemma

    try:
        return simplemma.lemmatize(form, language, low_memory=True).lower()
    except ValueError:
        return form.lower()


def shares_stem(first: Iterable[str], second: Iterable[str]) -> bool:
    theirs = {stem for word in second for stem in stems(word)}
    return any(not theirs.isdisjoint(stems(word)) for word in first)


@lru_cache(maxsize=2**18)
def stems(word: str) -> tuple[str, ...]:
    """The first four letters of each of its parts: `Perro-caer2` gives `perr` and `caer`."""
    parts = letter_runs(unicodedata.normalize("NFKD", word).translate(_ACCENTS))
    return tuple(dict.fromkeys(part[:4] for part in parts))
