"""Everything known of a document's signs without training: both glosses, mouthing, translation."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from signloci import conventions
from signloci.document import UPOS, Document, Kind, Reading, Sign
from signloci.tagging import lexicon, prior
from signloci.tagging.lexicon import Lexicon, Shares, normal, odds, shares

_WORD = re.compile(r"[^\W\d_]+|[.!?:“”\"¿¡]")
_SPOKEN = (Kind.LEXICAL, Kind.FINGERSPELLING)  # the kinds whose glosses are words
_STEM = 4
_LONGEST_SENTENCE = 1_000  # characters; a word found in more than this may be any sign's
_SURE = 0.93  # a gloss this clear is not looked for in the translation
_CAPITAL = shares(PROPN=85, NOUN=10, ADJ=5)
_GERMAN_CAPITAL = shares(NOUN=85, PROPN=12, VERB=3)
_NOT_VERB = odds(VERB=0.05)


class Evidence(NamedTuple):
    signs: list[Sign]
    lengths: list[int]  # of the utterances that have signs
    language: str  # of the word list that was used
    shares: Shares  # (signs, UPOS)


def gather(document: Document, language: str = "") -> Evidence:
    """`language` is used if the document does not say which its glosses borrow."""
    signs = document.signs
    language = document.language or language
    convention = conventions.of(document)
    seconds = [sign.second_gloss for sign in signs[:200] if sign.second_gloss]
    other = convention.language_of(seconds) if seconds else ""
    rows = [_of_glosses(convention, s.reading, language, s.second_gloss, other) for s in signs]
    found = np.array(rows).reshape(-1, len(UPOS))
    lengths = [len(each.signs) for each in document.utterances if each.signs]
    _add_speech(document, language, found)
    return Evidence(signs, lengths, language, found)


@lru_cache(maxsize=2**16)
def _of_glosses(
    convention: conventions.Convention, reading: Reading, language: str, second: str, other: str
) -> Shares:
    own = _of_gloss(convention, reading, language)
    if not second or other == language or reading.kind is not Kind.LEXICAL:
        return own
    also = convention.read(second)
    weight = 1.0 if "verb" in also.marks else 0.5  # a mark is surer than a word list
    return normal(own**0.7 * _of_gloss(convention, also, other) ** weight)


def _of_gloss(convention: conventions.Convention, reading: Reading, language: str) -> Shares:
    found = prior.expected(reading, language)
    unmarked = language in convention.verbs_marked and "verb" not in reading.marks
    if unmarked and reading.kind is Kind.LEXICAL and reading.words:
        return normal(found * _NOT_VERB)
    return found


def _add_speech(document: Document, language: str, found: Shares) -> None:
    """Weigh in how each doubtful gloss's word is used in the translation, or else is mouthed."""
    known = lexicon.load(language)
    doubtful = (found.max(axis=1) < _SURE).tolist()
    places, hints = [], []
    start = 0
    for utterance in document.utterances:
        text = utterance.translations.get(language) or utterance.translations.get("und", "")
        text = text if len(text) <= _LONGEST_SENTENCE else ""
        for place, sign in enumerate(utterance.signs, start):
            if doubtful[place] and (text or sign.mouthing) and sign.reading.kind in _SPOKEN:
                hint = _hint(sign, text, language, known)
                if hint is not None:
                    places.append(place)
                    hints.append(hint)
        start += len(utterance.signs)
    if places:
        found[places] = normal(found[places] * (np.array(hints) + 0.03) ** 0.7)


def _hint(sign: Sign, text: str, language: str, known: Lexicon) -> Shares | None:
    if len(sign.reading.words) != 1:
        return None
    word = sign.reading.words[0].casefold()
    stem = word[: max(_STEM, len(word) - 3)]
    if stem in text.casefold():
        before = "."
        for token in _WORD.findall(text):
            folded = token.casefold()
            if folded.startswith(stem) and len(folded) <= len(word) + 3:
                if token[0].isupper() and token[1:].islower() and before.isalpha():
                    return _GERMAN_CAPITAL if language == "de" else _CAPITAL
                return _in_use(folded, word, before, known)
            before = folded
    mouthed = sign.mouthing.casefold()
    return known.get(mouthed) if mouthed != word and mouthed.startswith(stem) else None


def _in_use(form: str, word: str, before: str, known: Lexicon) -> Shares | None:
    """What the form's inflection says, and the word before it."""
    inflected = known.get(form) if form != word else None
    following = known.after(before)
    if inflected is None or following is None:
        return following if inflected is None else inflected
    return normal(inflected * (following + 0.03))
