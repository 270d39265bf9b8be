"""A document as the tracker sees it: its points, and the signs that may name what they mean."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from operator import attrgetter

import numpy as np

from signloci import conventions
from signloci.coref.loci import aliases
from signloci.coref.loci.alignment import Alignment
from signloci.coref.loci.arrays import Bools, places_of
from signloci.coref.loci.sign_types import DEPICTING, NOUN, POINT, TRAITS, SignType, sign_type
from signloci.coref.referents import is_verb, participants
from signloci.document import Document, Kind, Sign
from signloci.metrics.answers import is_open

_SAMPLE = 200  # signs, from whose second glosses their language is guessed


def is_tracked(sign: Sign) -> bool:
    """A point whose gloss leaves open what it means: not I, YOU or WE, nor the task screen."""
    return is_open(sign) and sign.reading.function != "other"


def chain_key(chain: str) -> str:
    """The key of a person's chain. No gloss has a line break, so it is like no other key."""
    return "\n" + chain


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
        seconds = [sign.second_gloss for sign in signs[:_SAMPLE] if sign.second_gloss]
        self.second_language = self.convention.language_of(seconds) if seconds else ""
        self._read_types()
        lengths = [len(each.signs) for each in document.utterances]
        self.utterance = np.repeat(np.arange(len(lengths)), lengths)
        self.utterance_of: list[int] = self.utterance.tolist()
        self.points = [p for p in places_of(self.word_class == POINT) if is_tracked(signs[p])]
        self.nouns = self._nouns()
        self.alignment = Alignment(document, self.type_at, self.second_language)
        self.key, self.proper = aliases.keys(self)
        if fixed:
            self._adopt(fixed)
        self.named_at: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self.key):
            if key:
                self.named_at[key].append(place)

    def together(self, place: int, other: int) -> bool:
        """Whether there is a sign at `place`, in the same utterance as `other`."""
        utterance = self.utterance_of
        return 0 <= place < len(utterance) and utterance[place] == utterance[other]

    def _read_types(self) -> None:
        tagged = list(map(attrgetter("gloss", "upos", "second_gloss"), self.signs))
        examples = dict(zip(tagged, self.signs, strict=True))
        type_of = list(map(dict(zip(examples, count())).__getitem__, tagged))
        self.types = types = list(map(self._type, examples.values()))
        self.type = np.array(type_of, np.intp)
        self.type_at = list(map(types.__getitem__, type_of))
        self.word_class = np.array([each.word_class for each in types], np.intp)[self.type]
        traits = np.frombuffer(b"".join([each.traits for each in types]), np.bool_)
        by_sign = traits.reshape(-1, len(TRAITS)).T[:, self.type]
        self.traits: dict[str, Bools] = dict(zip(TRAITS, by_sign, strict=True))

    def _type(self, sign: Sign) -> SignType:
        upos, language = "VERB" if is_verb(sign) else sign.upos, self.document.language
        if not sign.second_gloss:
            return sign_type(sign.reading, upos, language)
        second = self.second_language, self.convention.read(sign.second_gloss).words
        return sign_type(sign.reading, upos, language, second)

    def _nouns(self) -> set[int]:
        """A sign for people counts whatever its tag, as does a name that is a noun elsewhere."""
        traits, tagged = self.traits, self.word_class == NOUN
        may_name = self.word_class < DEPICTING
        by_sort = (traits["person"] | traits["group"] | traits["named_place"]) & ~traits["name"]
        names = {self.type_at[place].key for place in places_of(tagged & traits["name"])}
        names.discard("")
        mistagged = places_of(may_name & ~tagged & traits["name"])
        return {
            *(p for p in places_of(tagged | (may_name & by_sort)) if self.type_at[p].key),
            *(p for p in mistagged if self.type_at[p].key in names),
        }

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
                self.nouns.discard(place)
