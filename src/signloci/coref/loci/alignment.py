"""Where each sign stands in its utterance's translation, and which words stand there.

A sign is found by the stem of its gloss. A point has no word to look for, so it is placed between
the nearest signs that were found, and the pronouns near that place speak for it.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np

from signloci.coref.loci.arrays import Columns, Floats, Ints, Occurrences
from signloci.coref.loci.sign_types import SignType
from signloci.coref.loci.words import CUES, PERSONAL, PRONOUNS, STOPS, cue_numbers, plural_endings
from signloci.document import Document

NEARBY = 4
"""The words after which a pronoun counts for 1/e."""
_BEFORE_NOUNS = ("at", "the", "this", "my", "a", "they", "it", "there")
_LONGEST = 1_000  # characters; a translation of a whole story says nothing about one point
_WORD = re.compile(rf"[^\W\d_]+|[{STOPS}](?![{STOPS}])")
_END = "\n"  # a word after each translation
_CUE = {name: number for number, name in enumerate(CUES)}


class Alignment:
    """All translations are one run of words. `word` is by place of sign, and -1 if not found."""

    def __init__(self, document: Document, types: Sequence[SignType], second_language: str) -> None:
        self._types = types
        chosen = [_choose(u.translations, document, second_language) for u in document.utterances]
        lines = [[*_WORD.findall(text), _END] for text, _ in chosen]
        self._languages = [language for _, language in chosen]
        self._written = [word for line in lines for word in line]
        self._text = f" {' '.join(self._written).lower()} "
        self._words = self._text.split(" ")[1:-1]
        lengths = np.fromiter(map(len, self._words), np.intp, len(self._words))
        self._letter = np.append(0, np.cumsum(lengths + 1))  # by word: where its space stands
        self.size = len(self._words)
        # By utterance. The bounds have one more item, for the end of the last.
        self.bounds = np.cumsum([0, *map(len, lines)])
        self._sign_bounds = np.cumsum([0, *(len(each.signs) for each in document.utterances)])
        self.translated = np.diff(self.bounds) > 1
        self.question = np.array(["?" in text for text, _ in chosen], np.bool_)
        self._cue = self._read_cues()
        self.word, self._stem_length = self._find_signs()

    def has_capital(self, place: int) -> bool:
        return bool(self.word[place] >= 0) and self._written[self.word[place]][0].isupper()

    def are_in_apposition(self, noun: int, name: int) -> bool:
        """Whether the translation has `teacher Ole`, `Ole Berg` or `a friend called Ole`."""
        first, second = self.word[noun], self.word[name]
        return 0 <= first < second and (
            second == first + 1 or bool(self._cue[second - 1] == _CUE["called"])
        )

    def expected(self, points: Ints) -> Ints:
        """The word at which each point would stand."""
        found = np.flatnonzero(self.word >= 0)
        signed = np.flatnonzero(np.diff(self._sign_bounds))
        starts, stops = self._sign_bounds[signed] - 0.49, self._sign_bounds[signed + 1] - 0.51
        places = np.concatenate([starts, stops, found])
        words = np.concatenate([self.bounds[signed], self.bounds[signed + 1] - 1, self.word[found]])
        order = np.argsort(places)
        return np.asarray(np.interp(points, places[order], words[order]).round(), np.intp)

    def pronouns_near(self, words: Ints, utterances: Ints) -> Floats:
        """(PRONOUNS, words): 1 for a pronoun at that very word, and 0 for none in the utterance."""
        said = np.flatnonzero((self._cue >= 0) & (self._cue < len(PRONOUNS)))
        pronouns = Occurrences(self._cue[said], said, self.size)
        kinds = np.arange(len(PRONOUNS))[:, None]
        rank = pronouns.rank(kinds, words)
        sides = pronouns.place(kinds, np.stack([rank - 1, rank]))
        within = (sides >= self.bounds[utterances]) & (sides < self.bounds[utterances + 1])
        return np.asarray((within * np.exp(np.abs(sides - words) / -NEARBY)).max(0), np.float32)

    def pronouns_said(self) -> Floats:
        """(PERSONAL, utterances), with two empty utterances that stand for those beyond."""
        said = np.flatnonzero((self._cue >= 0) & (self._cue < len(PERSONAL)))
        found = np.zeros((len(PERSONAL), len(self.bounds) + 1), np.float32)
        found[self._cue[said], self.bounds.searchsorted(said, "right") - 1] = 1
        return found

    def word_traits(self, nouns: Ints, utterance: Ints) -> Columns:
        """By place of sign: what stands around a noun's word, and how the word is written."""
        nouns = nouns[self.word[nouns] >= 0]
        word, cue = self.word[nouns], self._cue
        into = word - self.bounds[utterance[nouns]]
        before, earlier = cue[word - 1], np.where(into > 0, cue[word - 2], -1)
        columns: Columns = {
            each: (before == _CUE[each]) | (earlier == _CUE[each]) for each in _BEFORE_NOUNS
        }
        found = list(zip(nouns.tolist(), word.tolist(), utterance[nouns].tolist(), strict=True))
        columns |= {
            "who": cue[word + 1] == _CUE["who"],
            "inflected": np.diff(self._letter)[word] > self._stem_length[nouns] + 2,
            "capital": np.array([self._written[w][0].isupper() for _, w, _ in found]) * (into > 0),
            "plural": np.array([self._is_plural(*each) for each in found]),
            "opening": self.opens_clause(word),
            "second": (into > 0) & self.opens_clause(word - 1),
        }
        by_sign = np.zeros((len(columns), len(self.word)), np.float32)
        by_sign[:, nouns] = list(columns.values())
        return {f"word_{name}": row for name, row in zip(columns, by_sign, strict=True)}

    def opens_clause(self, words: Ints) -> np.ndarray:
        return np.asarray(self._cue[words - 1] == _CUE["and"])

    def occurrences(self, stems: Mapping[int, str], first: int, last: int) -> Occurrences:
        """The words that have each of some numbered stems, from one utterance to another."""
        utterances = np.clip([first, last + 1], 0, len(self.bounds) - 1)
        start, stop = self._letter[self.bounds[utterances]].tolist()
        things, letters, find = [], [], self._text.find
        for thing, stem in stems.items():
            at = find(stem, start, stop)
            while at >= 0:
                things.append(thing)
                letters.append(at)
                at = find(stem, at + 1, stop)
        return Occurrences(np.array(things, np.intp), self._word_at(letters), self.size)

    def _word_at(self, letters: list[int]) -> Ints:
        """The letter -1 is in the word -1."""
        return self._letter.searchsorted(letters, "right") - 1

    def _read_cues(self) -> Ints:
        """By word, its place in CUES or -1. The end of a translation opens a clause too."""
        cues: list[int] = []
        bounds = self.bounds.tolist()
        for language, start, stop in zip(self._languages, bounds, bounds[1:], strict=False):
            cues += map(cue_numbers(language).get, self._words[start : stop - 1], repeat(-1))
            cues.append(_CUE["and"])
        return np.array(cues, np.intp)

    def _find_signs(self) -> tuple[Ints, Ints]:
        """Each sign's word, after the last that was found if it may be, and its stem's length."""
        text, types = self._text, self._types
        letters, lengths = [-1] * (len(types) + 1), [0] * len(types)
        starts, signs = self._letter[self.bounds].tolist(), self._sign_bounds.tolist()
        for number in np.flatnonzero(self.translated).tolist():
            start = starts[number]
            line, last = text[start : starts[number + 1]], 0
            for place in range(signs[number], signs[number + 1]):
                for stem in types[place].stems:
                    if stem in line:
                        last = line.find(stem, last)
                        last = line.rfind(stem) if last < 0 else last
                        letters[place], lengths[place] = start + last, len(stem)
                        break
        return self._word_at(letters), np.array(lengths, np.intp)

    def _is_plural(self, place: int, word: int, utterance: int) -> bool:
        written = self._words[word]
        inflected = written not in self._types[place].reading.words
        return inflected and written.endswith(plural_endings(self._languages[utterance]))


def _choose(translations: Mapping[str, str], document: Document, second: str) -> tuple[str, str]:
    """A text and its language: English if there are English glosses, as its pronouns say most."""
    own = document.language
    for code in ("en" if second == "en" else own, own, *translations):
        if 0 < len(text := translations.get(code, "")) <= _LONGEST:
            return text, (own or "en") if code == "und" else code
    return "", ""
