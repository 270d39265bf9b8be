"""The prior: how likely each tag is for a gloss, before any tagged signing has been seen.

The convention gives a sign's kind and marks, and the word list gives the tags of its words.
The numbers are estimates, not fitted values. They were set while reading errors on iSignos train
and dev, the UD treebanks of LSE and Swedish Sign Language, and NCSLGR's odd-numbered files.
"""

from functools import lru_cache

from signloci.document import Kind, Reading
from signloci.tagging import lexicon
from signloci.tagging.lexicon import (
    ANY_WORD,
    TAG_INDEX,
    Lexicon,
    Probabilities,
    distribution,
    likeliest,
    normalise,
)

_POINTS = {
    "pronoun": distribution(PRON=97, DET=2),
    "possessive": distribution(PRON=80, DET=20),
    "reflexive": distribution(PRON=1),
    "determiner": distribution(DET=50, PRON=48),
    "locative": distribution(ADV=88, PRON=8, DET=4),
}
_ANY_POINT = distribution(PRON=70, DET=20, ADV=10)
_KINDS = {
    Kind.NAME: distribution(PROPN=95, NOUN=4),
    Kind.NUMBER: distribution(NUM=93, ADV=2, NOUN=2, ADJ=2),
    Kind.GESTURE: distribution(INTJ=55, X=30, VERB=8, ADV=7),
    Kind.BUOY: distribution(X=40, NOUN=20, PRON=20, DET=20),
    Kind.UNCLEAR: distribution(X=80, NOUN=10, VERB=10),
}
_VERB = distribution(VERB=97, AUX=2)
_ACTION = distribution(VERB=88, NOUN=10, ADJ=2)
_THING = distribution(NOUN=70, VERB=20, ADJ=10)
_SPELLED = distribution(NOUN=50, PROPN=45, VERB=3, ADJ=2)
_MARKS = {
    "ordinal": distribution(ADJ=65, NUM=20, ADV=15),
    "particle": distribution(PART=90, INTJ=10),
    "agent": distribution(NOUN=95, ADJ=3),
    "enactment": _ACTION,
}
_DEPICTING_MARKS = {"entity", "handling", "size-and-shape", "body-part"}
_CONTENT_TAGS = ("NOUN", "PROPN", "ADJ", "VERB", "AUX")


@lru_cache(maxsize=2**16)
def of_gloss(reading: Reading, language: str) -> Probabilities:
    """`language` is the one whose words the gloss borrows."""
    kind, marks = reading.kind, reading.marks
    if kind is Kind.POINT:
        return _POINTS.get(reading.function, _ANY_POINT)
    for mark in marks:
        if mark in _MARKS:
            return _MARKS[mark]
    words, word_list = words_of(reading), lexicon.load(language)
    if words and ("held" in marks or "broken-off" in marks):
        # It is still the sign that it was, or that it was going to be.
        whole = _depicting if "held" in marks and _DEPICTING_MARKS & {*marks} else _lexical
        return 0.6 * whole(words, marks, word_list) + 0.4 * _KINDS[Kind.UNCLEAR]
    if kind in _KINDS:
        return _KINDS[kind]
    if kind is Kind.DEPICTING:
        return _depicting(words, marks, word_list)
    if kind is Kind.FINGERSPELLING:
        return _spelled(words, marks, word_list)
    by_words = _lexical(words, marks, word_list)
    return normalise(by_words**0.3 * _VERB) if "verb" in marks else by_words


def words_of(reading: Reading) -> list[str]:
    """Without the affix of a negated sign, which has the tag of the sign that it negates."""
    words = [word.casefold() for word in reading.words]
    return [word for word in words if word != "neg"] if "negated" in reading.marks else words


def _depicting(words: list[str], marks: tuple[str, ...], word_list: Lexicon) -> Probabilities:
    """Depicting signs are predicates, except those that only trace the shape of a thing."""
    has_verb = any(word_list.get_or_guess(word)[TAG_INDEX["VERB"]] > 0.4 for word in words)
    names_a_thing = words and not has_verb
    if "size-and-shape" in marks:
        return _THING if names_a_thing else 0.6 * _ACTION + 0.4 * _THING
    return 0.5 * (_ACTION + _THING) if names_a_thing else _ACTION


def _spelled(words: list[str], marks: tuple[str, ...], word_list: Lexicon) -> Probabilities:
    """Names are spelled far more often than other words are."""
    if all(word_list.get(word) is None for word in words):
        return _SPELLED
    return normalise(_lexical(words, marks, word_list) * (_SPELLED + 0.2))


def _lexical(words: list[str], marks: tuple[str, ...], word_list: Lexicon) -> Probabilities:
    if not words:
        return ANY_WORD
    if len(words) == 1:
        listed = word_list.get(words[0])
        return _unlisted(word_list.by_ending(words[0])) if listed is None else listed
    if all(len(word) == 1 for word in words):
        return _SPELLED
    by_parts = _by_parts(words, "compound" in marks and "negated" not in marks, word_list)
    for phrase in (" ".join(words), "".join(words)):
        if (listed := word_list.get(phrase)) is not None:
            return 0.75 * listed + 0.25 * by_parts
    return by_parts


def _unlisted(guess: Probabilities) -> Probabilities:
    """Dictionaries hold the common nouns that signers use, so a noun they lack may be a name."""
    return normalise(guess + _KINDS[Kind.NAME] * (0.7 * guess[TAG_INDEX["NOUN"]]))


def _by_parts(words: list[str], compound: bool, word_list: Lexicon) -> Probabilities:
    """A compound is most like its last part. A phrase is like its verb, or else its first word."""
    parts = [word_list.get_or_guess(word) for word in words]
    tags = [likeliest(part) for part in parts]
    content = [part for part, tag in zip(parts, tags, strict=True) if tag in _CONTENT_TAGS] or parts
    if compound:
        head = content[-1]
    elif tags[0] == "DET":
        head = parts[-1] if tags[-1] in ("NUM", "NOUN") else _THING
    elif tags[0] == "AUX" and tags[1] in ("ADJ", "ADV") and words[1] != "no":
        head = parts[1]  # after a copula, which is only in the gloss: ES.SEGURO
    elif tags[0] != "AUX" and ("VERB" in tags or content[0][TAG_INDEX["VERB"]] > 0.2):
        head = _ACTION
    else:
        head = content[0]
    mean: Probabilities = sum(parts[1:], parts[0]) / len(parts)
    return 0.75 * head + 0.25 * mean  # which lowers the confidence where the parts disagree
