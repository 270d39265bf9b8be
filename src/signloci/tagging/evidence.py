"""The prior of each sign in a document: from its gloss, its second gloss and the translation.

As in `prior`, the numbers are estimates. An exponent below 1 weakens a source of evidence.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from signloci import conventions
from signloci.conventions import Convention
from signloci.document import UPOS, Document, Kind, Reading, Sign
from signloci.tagging import lexicon, prior
from signloci.tagging.lexicon import Probabilities, distribution, normalise, odds

_LETTERS = re.compile(r"[^\W\d_]*")
_WORD_KINDS = (Kind.LEXICAL, Kind.FINGERSPELLING)  # the kinds whose glosses are words
_SHORTEST_STEM, _LONGEST_INFLECTION = 4, 3  # letters
_LONGEST_SENTENCE = 1_000  # characters; a word found in a longer text may be any sign's
_SURE = 0.93  # a gloss this clear is not looked for in the translation
_CAPITAL = distribution(PROPN=85, NOUN=10, ADJ=5)
_GERMAN_CAPITAL = distribution(NOUN=85, PROPN=12, VERB=3)
_NOT_VERB = odds(VERB=0.05)


class Evidence(NamedTuple):
    signs: list[Sign]
    lengths: list[int]  # of the utterances that have signs
    language: str  # of the word list that was used
    probabilities: Probabilities  # (signs, UPOS)


def gather(document: Document, language: str = "") -> Evidence:
    """`language` is used if the document does not say which language its glosses borrow."""
    signs = document.signs
    language = document.language or language
    convention = conventions.of(document)
    sample = [sign.second_gloss for sign in signs[:200] if sign.second_gloss]
    second_language = convention.language_of(sample) if sample else ""
    rows = [
        _of_both_glosses(convention, sign.reading, language, sign.second_gloss, second_language)
        for sign in signs
    ]
    probabilities = np.array(rows).reshape(-1, len(UPOS))
    _add_translations(document, language, probabilities)
    lengths = [len(each.signs) for each in document.utterances if each.signs]
    return Evidence(signs, lengths, language, probabilities)


@lru_cache(maxsize=2**16)
def _of_both_glosses(
    convention: Convention, reading: Reading, language: str, second_gloss: str, second_language: str
) -> Probabilities:
    first = _of_gloss(convention, reading, language)
    if not second_gloss or second_language == language or reading.kind is not Kind.LEXICAL:
        return first
    second_reading = convention.read(second_gloss)
    second = _of_gloss(convention, second_reading, second_language)
    weight = 1.0 if "verb" in second_reading.marks else 0.5  # a mark is surer than a word list
    return normalise(first**0.7 * second**weight)


def _of_gloss(convention: Convention, reading: Reading, language: str) -> Probabilities:
    """Where a corpus marks its verbs, as DGS does with TO-, a gloss without the mark is none."""
    probabilities = prior.of_gloss(reading, language)
    unmarked = language in convention.verbs_marked and "verb" not in reading.marks
    if unmarked and reading.kind is Kind.LEXICAL and reading.words:
        return normalise(probabilities * _NOT_VERB)
    return probabilities


def _add_translations(document: Document, language: str, probabilities: Probabilities) -> None:
    """Weigh in how the translation uses the word of each doubtful gloss."""
    doubtful = (probabilities.max(axis=1) < _SURE).tolist()
    hints = {}
    end = 0
    for utterance in document.utterances:
        start, end = end, end + len(utterance.signs)
        text = utterance.translations.get(language) or utterance.translations.get("und")
        if not text or len(text) > _LONGEST_SENTENCE:
            continue
        lower_case = text.lower()
        for index, sign in enumerate(utterance.signs, start):
            words = sign.reading.words
            if doubtful[index] and len(words) == 1 and sign.reading.kind in _WORD_KINDS:
                hint = _use_of(words[0], text, lower_case, language)
                if hint is not None:
                    hints[index] = hint
    if hints:
        weights = (np.array([*hints.values()]) + 0.03) ** 0.7
        probabilities[[*hints]] = normalise(probabilities[[*hints]] * weights)


def _use_of(word: str, text: str, lower_case: str, language: str) -> Probabilities | None:
    """What a capital letter or the word before says: "a plan", "we planned", "in Bath"."""
    stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_INFLECTION)]
    space = lower_case.find(" " + stem)
    if space < 0:
        return None
    before = lower_case[:space].rpartition(" ")[2].lstrip('¿¡“"(')
    form = _LETTERS.findall(text, space + 1, space + len(word) + _LONGEST_INFLECTION + 2)[0]
    if not before.isalpha() or len(form) > len(word) + _LONGEST_INFLECTION:
        return None  # it starts a clause, or is another word
    if form.istitle() and len(form) > 1:
        return _GERMAN_CAPITAL if language == "de" else _CAPITAL
    return lexicon.load(language).after(before)
