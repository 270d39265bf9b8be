"""Where each sign stands in its utterance's translation, and which words stand there.

A sign is found by the stem of its gloss. A point has no word to look for, so it is placed between
the nearest signs that were found, and the pronouns near that place speak for it.
"""

import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from math import exp

import numpy as np

from signloci.coref.loci.discourse import Discourse, Floats
from signloci.coref.loci.words import listed

PERSONAL = ("he", "she", "they", "it")
PRONOUNS = (*PERSONAL, "you", "there", "this", "we")
BEFORE = ("at", "the", "this", "my", "a", "they", "it", "there")
"""The cues that may stand just before a noun."""
WORD_TRAITS = (*BEFORE, "who", "inflected", "capital", "opening", "second")

NEARBY = 20
"""The characters after which a pronoun counts for 1/e: about four words."""
_LONGEST = 1_000  # characters; a translation of a whole story says nothing about one point
_NOT_A_WORD = re.compile(r"[\W\d_]")
_TRAIT = {name: number for number, name in enumerate(WORD_TRAITS)}
_PRONOUN = {name: number for number, name in enumerate(PRONOUNS)}


class Alignment:
    """`offset` is in characters, by place of sign, and -1 for a sign that was not found."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self.stems = [_stems(each.words) for each in discourse.types]
        self.first_stems = [each[0] if each else "\n" for each in self.stems]
        self.texts: list[str] = []  # by utterance: in lower case, with spaces around each word
        self.questions: list[bool] = []
        self._offset = [-1] * len(discourse.signs)
        self._traits: list[int] = []  # places in the flattened table
        self._pronouns: list[list[float]] = []
        self._types: list[int] = discourse.type.tolist()
        self._said: list[list[bool]] = []
        tracked = set(discourse.points)
        start = 0
        for utterance in discourse.document.utterances:
            span = range(start, start := start + len(utterance.signs))
            typed, language = self._choose(utterance.translations)
            text = f" {_NOT_A_WORD.sub(' ', typed.lower())} " if typed else ""
            self.texts.append(text)
            self.questions.append("?" in typed)
            cues = listed(language, "cues")
            found = self._find_signs(span, text, typed, cues) if text else []
            said = set(map(cues.get, text.split()))
            self._said.append([each in said for each in PERSONAL])
            if points := [place for place in span if place in tracked]:
                self._place_points(points, span, found, text, cues)
        self.texts.append("")
        self.said = np.array(self._said, np.float32).reshape(-1, len(PERSONAL))  # by utterance
        self.offset = np.array(self._offset, np.intp)
        self.traits: Floats = np.zeros((len(self._offset), len(WORD_TRAITS)), np.float32)
        self.traits.flat[self._traits] = 1
        self.pronouns: Floats = np.array(self._pronouns, np.float32).reshape(-1, len(PRONOUNS))

    def _choose(self, translations: Mapping[str, str]) -> tuple[str, str]:
        """English if the glosses are there in English, since its pronouns say the most."""
        discourse = self._discourse
        own = discourse.document.language
        for code in ("en" if discourse.second_language == "en" else own, own, *translations):
            if 0 < len(text := translations.get(code, "")) <= _LONGEST:
                return text, (own or "en") if code == "und" else code
        return "", ""

    def _find_signs(self, span: range, text: str, typed: str, cues: Mapping[str, str]) -> list[int]:
        found, last = [], 0
        for place in span:
            for stem in self.stems[self._types[place]]:
                if stem not in text:
                    continue
                at = text.find(stem, last)
                at = text.rfind(stem) if at < 0 else at
                self._offset[place] = last = text.rfind(" ", 0, at + 1) + 1
                found.append(place)
                if place in self._discourse.nouns:
                    self._read_word(place, len(stem), text, typed, cues)
                break
        return found

    def _read_word(
        self, place: int, stem: int, text: str, typed: str, cues: Mapping[str, str]
    ) -> None:
        """What stands around a noun's word, and how the word is written."""
        start = self._offset[place]
        before, (word, *after) = (
            text[:start].rsplit(None, 2)[-2:],
            text[start:].split(None, 2) or [""],
        )
        traits = [cue for each in before if (cue := cues.get(each)) in BEFORE]
        if after and cues.get(after[0]) == "who":
            traits.append("who")
        if len(word) > stem + 1:
            traits.append("inflected")
        if before and typed[start - 1 : start].isupper():
            traits.append("capital")
        if len(before) < 2:
            traits.append("second" if before else "opening")
        self._traits += [place * len(WORD_TRAITS) + _TRAIT[trait] for trait in traits if trait]

    def _place_points(
        self, points: list[int], span: range, found: list[int], text: str, cues: Mapping[str, str]
    ) -> None:
        pronouns, at = [], 0
        for word in text.split(" "):
            if (cue := cues.get(word)) in _PRONOUN:
                pronouns.append((_PRONOUN[cue], at))
            at += len(word) + 1
        places = [span.start - 0.5, *found, span.stop - 0.5]
        offsets = [0, *(self._offset[place] for place in found), len(text)]
        for place in points:
            after = bisect_left(places, place)
            share = (place - places[after - 1]) / (places[after] - places[after - 1])
            expected = offsets[after - 1] + share * (offsets[after] - offsets[after - 1])
            self._offset[place] = round(expected)
            near = [0.0] * len(PRONOUNS)
            for number, at in pronouns:
                near[number] = max(near[number], exp(-abs(at - expected) / NEARBY))
            self._pronouns.append(near)


@lru_cache(maxsize=2**15)
def _stems(words: tuple[str, ...]) -> tuple[str, ...]:
    """Long words first. A long one may be inflected or in a compound; a short one starts a word."""
    stems = []
    for word in sorted(words, key=len, reverse=True)[:3]:
        stem = word[:-1] if len(word) > 4 and word[-1] in "aeoy" else word
        stems.append(stem[:7] if len(stem) > 3 else f" {stem}" if len(stem) == 3 else f" {stem} ")
    return tuple(stems)
