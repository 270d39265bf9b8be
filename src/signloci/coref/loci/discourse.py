"""A document as the tracker sees it: which signs may name something, and which name the same."""

from collections import defaultdict, deque
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

from signloci import conventions
from signloci.coref.loci.words import Translation, noun_class
from signloci.coref.referents import is_verb, participants
from signloci.document import Document, Kind, Reading, Sign

PEOPLE = ("person", "group")
PLACES = ("place", "named_place")

_NOUNS = frozenset({"NOUN", "PROPN", "X", ""})
_CONTENT = _NOUNS | {"ADJ", "VERB"}
_NAMES = (Kind.NAME, Kind.FINGERSPELLING)
_SILENT = (Kind.GESTURE, Kind.UNCLEAR)
_SPELLINGS_KEPT = 8


class Meaning(NamedTuple):
    """What a sign's glosses say of the thing that it names."""

    sort: str  # its class of noun
    words: tuple[str, ...]  # to look for in a translation


def is_tracked(sign: Sign) -> bool:
    """A point whose gloss leaves open what it means: not I, YOU or WE, nor the task screen."""
    reading = sign.reading
    return (
        reading.kind is Kind.POINT and reading.person not in (1, 2) and reading.function != "other"
    )


def is_name(sign: Sign) -> bool:
    return sign.upos == "PROPN" or sign.reading.kind in _NAMES


class Discourse:
    """Lists are by place in `Document.signs`.

    Signs with the same `key` name the same thing, and a sign with none names nothing. A chain that
    a person made is one key, which later signs with the same glosses share.
    """

    def __init__(self, document: Document, fixed: Mapping[int, str]) -> None:
        self.document = document
        self.signs = signs = document.signs
        self.fixed = fixed
        self.meant = participants(document)
        starts = accumulate((len(each.signs) for each in document.utterances), initial=0)
        self.spans = list(starmap(range, pairwise(starts)))  # by utterance
        self.openings = {span.start for span in self.spans}
        self.utterance = [number for number, span in enumerate(self.spans) for _ in span]
        # Distances are counted in steps, and a gesture is no step.
        self.step = list(accumulate(sign.reading.kind not in _SILENT for sign in signs))
        self.points = {place for place, sign in enumerate(signs) if is_tracked(sign)}
        self.key = _keys(signs)
        if fixed:
            self._adopt(fixed)
        self.named_at: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self.key):
            if key:
                self.named_at[key].append(place)
        self.nouns = _nouns(signs, self.key)
        self._translations: dict[int, Translation] = {}
        self._meanings: dict[int, Meaning] = {}
        self._convention = conventions.of(document)
        seconds = [sign.second_gloss for sign in signs[:200] if sign.second_gloss]
        self._second_language = self._convention.language_of(seconds) if seconds else ""

    def together(self, place: int, other: int) -> bool:
        """Whether there is a sign at `place`, in the same utterance as `other`."""
        return 0 <= place < len(self.signs) and self.utterance[place] == self.utterance[other]

    def is_point(self, place: int, other: int) -> bool:
        """Whether there is a tracked point at `place`, in the same utterance as `other`."""
        return place in self.points and self.utterance[place] == self.utterance[other]

    def translation(self, place: int) -> Translation:
        number = self.utterance[place]
        if number not in self._translations:
            texts = self.document.utterances[number].translations
            self._translations[number] = Translation(texts, self.document.language)
        return self._translations[number]

    def meaning(self, place: int) -> Meaning:
        if (found := self._meanings.get(place)) is None:
            sign = self.signs[place]
            found = _meaning(sign.reading, self.document.language)
            if sign.second_gloss:
                second = _meaning(self._convention.read(sign.second_gloss), self._second_language)
                found = Meaning(found.sort or second.sort, found.words + second.words)
            self._meanings[place] = found
        return found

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


def chain_key(chain: str) -> str:
    """The key of a person's chain. No gloss has a line break, so it is like no other key."""
    return "\n" + chain


@lru_cache(maxsize=2**15)
def _meaning(reading: Reading, language: str) -> Meaning:
    if "anonymous" in reading.marks:
        return Meaning("", ())
    long_enough = tuple(word for word in reading.words if len(word) > 2)
    return Meaning(noun_class(reading.words, language), long_enough)


def _keys(signs: list[Sign]) -> list[str]:
    keys: list[str] = []
    spellings: deque[tuple[str, str]] = deque(maxlen=_SPELLINGS_KEPT)
    for place, sign in enumerate(signs):
        reading = sign.reading
        if sign.name in ("I", "E") and place and keys[-1]:  # the rest of a name
            keys.append(keys[-1])
        elif reading.kind is Kind.LEXICAL:
            keys.append(reading.base if reading.words and sign.upos in _CONTENT else "")
        elif reading.kind is Kind.NAME:
            keys.append(reading.base)
        elif reading.kind is Kind.FINGERSPELLING:
            goes_on = place and keys[-1] and _spells_on(signs[place - 1], sign)
            keys.append(keys[-1] if goes_on else _spelled(reading, spellings))
        else:
            keys.append("")
    return keys


def _nouns(signs: list[Sign], keys: list[str]) -> set[int]:
    """The places of nouns. Without tags, all signs that may name count but marked verbs."""
    named = [(place, sign) for place, sign in enumerate(signs) if keys[place]]
    nouns = {place for place, sign in named if sign.upos in _NOUNS and not is_verb(sign)}
    # A few letters of a name may look like another word to the tagger.
    spelled = [place for place, sign in named if sign.reading.kind is Kind.FINGERSPELLING]
    names = {keys[place] for place in spelled if place in nouns}
    return nouns.union(place for place in spelled if keys[place] in names)


def _spells_on(before: Sign, sign: Sign) -> bool:
    """Some transcripts give each letter of a word a gloss of its own."""
    spelled = before.reading.kind is Kind.FINGERSPELLING and before.signer == sign.signer
    return spelled and all(len("".join(each.reading.words)) == 1 for each in (before, sign))


def _spelled(reading: Reading, recent: deque[tuple[str, str]]) -> str:
    """The key of a fingerspelled word. Signers drop letters: M-R-A may be M-A-R-I-A again."""
    letters = "".join(reading.words)
    if not letters:
        return reading.base
    known, key = next(
        (each for each in reversed(recent) if _alike(letters, each[0])), ("", letters.upper())
    )
    if known:
        recent.remove((known, key))
    recent.append((max(known, letters, key=len), key))
    return key


def _alike(first: str, second: str) -> bool:
    """Whether both start alike, and the shorter is the longer with letters left out."""
    shorter, longer = sorted((first, second), key=len)
    rest = iter(longer)
    return shorter[:1] == longer[:1] and all(letter in rest for letter in shorter)
