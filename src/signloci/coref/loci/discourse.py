"""A document as the tracker sees it: which signs may name something, and which name the same."""

from collections import defaultdict, deque
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from signloci import conventions
from signloci.coref.loci.words import noun_class
from signloci.coref.referents import is_verb, participants
from signloci.document import OTHER_HAND, Document, Hand, Kind, Reading, Sign
from signloci.metrics.answers import is_open

Ints = NDArray[np.intp]
Floats = NDArray[np.float32]
Bools = NDArray[np.bool_]

CLASSES = (
    "noun", "verb", "adjective", "adverb", "pronoun", "number", "preposition", "particle",
    "depicting", "buoy", "gesture", "point", "i", "my", "you",
)  # fmt: skip
"""What a sign is, by its kind and tag. The first six, and depicting signs, may name something."""
NOUN, VERB, POINT, BUOY = map(CLASSES.index, ("noun", "verb", "point", "buoy"))

_BY_TAG = {
    **dict.fromkeys(("NOUN", "PROPN", "X", ""), "noun"),
    **{"VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "NUM": "number"},
    **{"PRON": "pronoun", "DET": "pronoun", "ADP": "preposition", "INTJ": "gesture"},
}
_BY_KIND = {
    Kind.NAME: "noun",
    Kind.NUMBER: "number",
    Kind.DEPICTING: "depicting",
    Kind.BUOY: "buoy",
    Kind.GESTURE: "gesture",
    Kind.UNCLEAR: "gesture",
}
_NAMING = frozenset(map(CLASSES.index, (*CLASSES[:6], "depicting")))
_SPELLINGS_KEPT = 8


class Type(NamedTuple):
    """What all signs with one gloss and tag have in common."""

    reading: Reading
    word_class: int  # its place in CLASSES
    sort: str  # its class of noun
    name: bool  # a proper noun, a name sign or a spelled word
    words: tuple[str, ...]  # to look for in a translation
    code: int  # a checksum of the gloss, under which a model keeps what it has learned of it


def is_tracked(sign: Sign) -> bool:
    """A point whose gloss leaves open what it means: not I, YOU or WE, nor the task screen."""
    return is_open(sign) and sign.reading.function != "other"


class Discourse:
    """Lists and arrays are by place in `Document.signs`.

    Signs with the same `key` have the same name, and a sign with none names nothing. A chain that
    a person made is one key, which later signs with the same glosses share.
    """

    def __init__(self, document: Document, fixed: Mapping[int, str]) -> None:
        self.document, self.fixed = document, fixed
        self.signs = signs = document.signs
        self.meant = participants(document)
        self.convention = conventions.of(document)
        self.types, type_of = self._read_types()
        self.type = np.array(type_of, np.intp)
        self.type_at = [self.types[number] for number in type_of]
        self.word_class = np.array([each.word_class for each in self.types], np.intp)[self.type]
        lengths = [len(each.signs) for each in document.utterances]
        self.utterance = np.repeat(np.arange(len(lengths)), lengths)
        self.utterance_of: list[int] = self.utterance.tolist()
        self.points = [
            place
            for place in np.flatnonzero(self.word_class == POINT).tolist()
            if is_tracked(signs[place])
        ]
        self.key = self._keys()
        if fixed:
            self._adopt(fixed)
        self.named_at: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self.key):
            if key:
                self.named_at[key].append(place)
        self.nouns = self._nouns()

    def together(self, place: int, other: int) -> bool:
        """Whether there is a sign at `place`, in the same utterance as `other`."""
        utterance = self.utterance_of
        return 0 <= place < len(utterance) and utterance[place] == utterance[other]

    def weak_hands(self) -> Bools:
        weak = {name: OTHER_HAND.get(each.dominant) for name, each in self.document.signers.items()}
        hands = (s.hand is Hand.NON_DOMINANT or s.hand is weak.get(s.signer) for s in self.signs)
        return np.fromiter(hands, np.bool_, len(self.signs))

    def _read_types(self) -> tuple[list[Type], list[int]]:
        seconds = [sign.second_gloss for sign in self.signs[:200] if sign.second_gloss]
        self.second_language = self.convention.language_of(seconds) if seconds else ""
        numbers: dict[tuple[str, str, str], int] = {}
        types, type_of = [], []
        for sign in self.signs:
            number = numbers.setdefault((sign.gloss, sign.upos, sign.second_gloss), len(numbers))
            if number == len(types):
                types.append(self._type(sign))
            type_of.append(number)
        return types, type_of

    def _type(self, sign: Sign) -> Type:
        found = _type(sign.reading, "VERB" if is_verb(sign) else sign.upos, self.document.language)
        if sign.second_gloss:
            second = _type(self.convention.read(sign.second_gloss), "", self.second_language)
            return found._replace(sort=found.sort or second.sort, words=found.words + second.words)
        return found

    def _keys(self) -> list[str]:
        signs = self.signs
        plain = [each.reading.base if each.word_class in _NAMING else "" for each in self.types]
        keys = [plain[number] for number in self.type.tolist()]
        spellings: deque[_Spelling] = deque(maxlen=_SPELLINGS_KEPT)
        for place, sign in enumerate(signs):
            if not keys[place] or not self.type_at[place].name:
                continue
            letter = self._letter_of(place)
            if place and keys[place - 1] and _goes_on(signs[place - 1], sign):
                keys[place] = keys[place - 1]
            elif sign.reading.kind is Kind.FINGERSPELLING and sign.reading.words:
                keys[place] = _spelled("".join(sign.reading.words), letter, spellings)
        return keys

    def _letter_of(self, place: int) -> str:
        """The locus of a name, by its own gloss or by a point beside it."""
        beside = (other for other in (place + 1, place - 1) if self.together(other, place))
        points = (self.signs[other] for other in beside if self.word_class[other] == POINT)
        return self.signs[place].reading.locus or next((p.reading.locus for p in points), "")

    def _nouns(self) -> set[int]:
        """A sign for people counts whatever its tag, as does a name that is a noun elsewhere."""
        keys = self.key
        nouns = {place for place in np.flatnonzero(self.word_class == NOUN).tolist() if keys[place]}
        names = {keys[place] for place in nouns if self.type_at[place].name}
        doubtful = np.array([each.name or each.sort in _ALWAYS_NOUNS for each in self.types], bool)
        return nouns.union(
            place
            for place in np.flatnonzero(doubtful[self.type]).tolist()
            if keys[place] and (keys[place] in names or not self.type_at[place].name)
        )

    def _adopt(self, fixed: Mapping[int, str]) -> None:
        """Give each of a person's chains a key, and pass it on to signs with the same glosses."""
        theirs: dict[str, str] = {}
        for place in sorted(fixed, reverse=True):
            if self.key[place] and fixed[place]:
                theirs[self.key[place]] = chain_key(fixed[place])
        for place, key in enumerate(self.key):
            if place not in fixed:
                self.key[place] = theirs.get(key, key)
            elif fixed[place] and self.signs[place].reading.kind is not Kind.POINT:
                self.key[place] = chain_key(fixed[place])
                if key:
                    theirs[key] = self.key[place]
            else:
                self.key[place] = ""


_ALWAYS_NOUNS = ("person", "man", "woman", "group", "named_place")


def chain_key(chain: str) -> str:
    """The key of a person's chain. No gloss has a line break, so it is like no other key."""
    return "\n" + chain


@lru_cache(maxsize=2**15)
def _type(reading: Reading, upos: str, language: str) -> Type:
    kind = reading.kind
    if kind is Kind.POINT:
        first = "my" if reading.function == "possessive" else "i"
        word_class = {1: first, 2: "you"}.get(reading.person or 3, "point")
    else:
        word_class = _BY_KIND.get(kind) or _BY_TAG.get(upos, "particle")
    if kind is Kind.LEXICAL and not reading.words:
        word_class = "gesture"
    anonymous = "anonymous" in reading.marks
    words = () if anonymous or kind is Kind.POINT else reading.words
    return Type(
        reading,
        CLASSES.index(word_class),
        noun_class(reading.words, language)
        if kind is not Kind.POINT and word_class not in ("verb", "gesture", "buoy")
        else "",
        kind in (Kind.NAME, Kind.FINGERSPELLING) or (upos == "PROPN" and kind is not Kind.POINT),
        tuple(word for word in words if len(word) > 1),
        crc32(reading.base.casefold().encode(errors="replace")),
    )


def _goes_on(before: Sign, sign: Sign) -> bool:
    """The rest of a name, or the next letter where each has a gloss of its own."""
    if before.signer != sign.signer or (before.reading.locus and sign.reading.locus):
        return False
    return sign.name in ("I", "E") or all(
        each.reading.kind is Kind.FINGERSPELLING and len("".join(each.reading.words)) == 1
        for each in (before, sign)
    )


class _Spelling(NamedTuple):
    letters: str
    locus: str
    key: str


def _spelled(letters: str, locus: str, recent: deque[_Spelling]) -> str:
    """The key of a spelled word. M-R-A may be M-A-R-I-A again, unless it is at another locus."""
    alike = [
        each
        for each in reversed(recent)
        if each.letters == letters
        or (_alike(letters, each.letters) and not (locus and each.locus not in ("", locus)))
    ]
    exact = [each for each in alike if each.letters == letters]
    if not alike:
        recent.append(_Spelling(letters, locus, letters.upper()))
        return letters.upper()
    known = (exact or alike)[0]
    recent.remove(known)
    recent.append(_Spelling(max(known.letters, letters, key=len), locus or known.locus, known.key))
    return known.key


def _alike(first: str, second: str) -> bool:
    """Whether both start alike, and the shorter is the longer with letters left out."""
    shorter, longer = sorted((first, second), key=len)
    rest = iter(longer)
    return shorter[:1] == longer[:1] and all(letter in rest for letter in shorter)
