"""What a gloss is likely to be before any tagged signing has been seen.

The convention gives a sign's kind and marks, and the word list gives the classes of its words.
"""

from functools import lru_cache

from signloci.document import UPOS, Kind, Reading
from signloci.tagging import lexicon
from signloci.tagging.lexicon import ANY_WORD, PLACE, Lexicon, Shares, normal, shares

_POINTS = {
    "pronoun": shares(PRON=97, DET=2),
    "possessive": shares(PRON=80, DET=20),
    "reflexive": shares(PRON=1),
    "determiner": shares(DET=50, PRON=48),
    "locative": shares(ADV=88, PRON=8, DET=4),
}
_ANY_POINT = shares(PRON=70, DET=20, ADV=10)
_KINDS = {
    Kind.NAME: shares(PROPN=95, NOUN=4),
    Kind.NUMBER: shares(NUM=93, ADV=2, NOUN=2, ADJ=2),
    Kind.GESTURE: shares(INTJ=55, X=30, VERB=8, ADV=7),
    Kind.BUOY: shares(X=40, NOUN=20, PRON=20, DET=20),
    Kind.UNCLEAR: shares(X=80, NOUN=10, VERB=10),
}
_VERB = shares(VERB=97, AUX=2)
_ACTION = shares(VERB=88, NOUN=10, ADJ=2)
_THING = shares(NOUN=70, VERB=20, ADJ=10)
_SPELLED = shares(NOUN=50, PROPN=45, VERB=3, ADJ=2)
_ADVERBIAL = shares(ADV=60, ADP=12, ADJ=10, NOUN=8, VERB=5, INTJ=5)
_MARKS = {
    "ordinal": shares(ADJ=65, NUM=20, ADV=15),
    "particle": shares(PART=90, INTJ=10),
    "agent": shares(NOUN=95, ADJ=3),
    "enactment": _ACTION,
}
_DEPICTS = {"entity", "handling", "size-and-shape", "body-part"}
_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "AUX")


def likeliest(vector: Shares) -> str:
    return UPOS[vector.argmax()]


@lru_cache(maxsize=2**16)
def expected(reading: Reading, language: str) -> Shares:
    """The probability of each tag for a gloss whose words are of this language."""
    kind, marks = reading.kind, reading.marks
    if kind is Kind.POINT:
        return _POINTS.get(reading.function, _ANY_POINT)
    for mark in marks:
        if mark in _MARKS:
            return _MARKS[mark]
    words, known = words_of(reading), lexicon.load(language)
    if words and ("held" in marks or "broken-off" in marks):
        # It is still the sign that it was, or that it was going to be.
        whole = _depicting if "held" in marks and _DEPICTS & {*marks} else _lexical
        return 0.6 * whole(words, marks, known) + 0.4 * _KINDS[Kind.UNCLEAR]
    if kind is Kind.GESTURE and words:
        return 0.75 * _KINDS[kind] + 0.25 * _lexical(words, marks, known)
    if kind in _KINDS:
        return _KINDS[kind]
    if kind is Kind.DEPICTING:
        return _depicting(words, marks, known)
    if kind is Kind.FINGERSPELLING:
        return _spelled(words, marks, known)
    found = _lexical(words, marks, known)
    return normal(found**0.3 * _VERB) if "verb" in marks else found


def words_of(reading: Reading) -> list[str]:
    """Without the affix of a negated sign, which has the class of the sign that it negates."""
    words = [word.casefold() for word in reading.words]
    return [word for word in words if word != "neg"] if "negated" in reading.marks else words


def _depicting(words: list[str], marks: tuple[str, ...], known: Lexicon) -> Shares:
    """Depicting signs are predicates, but for those that only trace the shape of a thing."""
    acts = any(known.classes(word)[PLACE["VERB"]] > 0.4 for word in words)
    if "size-and-shape" in marks:
        return 0.6 * _ACTION + 0.4 * _THING if acts or not words else _THING
    return _ACTION if acts or not words else 0.5 * (_ACTION + _THING)


def _spelled(words: list[str], marks: tuple[str, ...], known: Lexicon) -> Shares:
    """Names are spelled far more often than other words are."""
    if not words or not any(known.get(word) is not None for word in words):
        return _SPELLED
    found = _lexical(words, marks, known)
    return found if "loan" in marks else normal(found * (_SPELLED + 0.2))


def _lexical(words: list[str], marks: tuple[str, ...], known: Lexicon) -> Shares:
    if not words:
        return ANY_WORD
    if len(words) == 1:
        found = known.get(words[0])
        return _unlisted(known.by_ending(words[0])) if found is None else found
    if all(len(word) == 1 for word in words):
        return _SPELLED
    by_parts = _by_parts(words, "compound" in marks and "negated" not in marks, known)
    for whole in (" ".join(words), "".join(words)):
        if (found := known.get(whole)) is not None:
            return 0.75 * found + 0.25 * by_parts
    return by_parts


def _unlisted(guess: Shares) -> Shares:
    """Dictionaries hold the common nouns that signers use, so a noun they lack may be a name."""
    return normal(guess + _KINDS[Kind.NAME] * guess[PLACE["NOUN"]] * 0.7)


def _by_parts(words: list[str], compound: bool, known: Lexicon) -> Shares:
    """A compound is most like its last part. A phrase is like its verb, or else its first word."""
    parts = [known.classes(word) for word in words]
    tags = [likeliest(part) for part in parts]
    mean: Shares = sum(parts[1:], parts[0]) / len(parts)
    content = [part for part, tag in zip(parts, tags, strict=True) if tag in _CONTENT] or parts
    if compound:
        head = content[-1]
    elif tags[0] == "ADP":
        head = _ADVERBIAL
    elif tags[0] == "DET":
        head = parts[-1] if tags[-1] in ("NUM", "NOUN") else _THING
    elif tags[0] == "AUX" and tags[1] in ("ADJ", "ADV") and words[1] != "no":
        head = parts[1]  # after a copula, which is only in the gloss
    elif tags[0] != "AUX" and ("VERB" in tags or content[0][PLACE["VERB"]] > 0.2):
        head = _ACTION
    else:
        head = content[0]
    return 0.75 * head + 0.25 * mean
