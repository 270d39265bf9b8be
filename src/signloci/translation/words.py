"""Spoken-language words with their lemmas and grammar."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from operator import eq

from msgspec import Struct


class Word(Struct, frozen=True, gc=False):
    """The first columns of a line of CoNLL-U."""

    form: str
    lemma: str
    upos: str
    features: str = ""  # Number=Sing|Person=2


def forms(words: Iterable[Word]) -> list[str]:
    """AnCora joins the words of a name or set phrase with `_`; here they come apart."""
    return [piece for word in words for piece in word.form.replace("_", " ").split()]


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
