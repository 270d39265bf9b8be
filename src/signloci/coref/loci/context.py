"""The evidence about each point and each sign by itself, whatever the point may mean.

Everything here is a column of numbers with a name. `glossary` says what the names stand for.
"""

from collections.abc import Iterable, Mapping
from itertools import count
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signloci.coref.loci.arrays import (
    FAR,
    Bools,
    Columns,
    Floats,
    Ints,
    Occurrences,
    log,
    places_of,
    stacked,
)
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.options import Names
from signloci.coref.loci.sign_types import (
    BUOY,
    CLASSES,
    DEPICTING,
    NOUN_TRAITS,
    POINT,
    POINT_TRAITS,
    VERB,
)
from signloci.coref.loci.words import PRONOUNS
from signloci.document import OTHER_HAND, Hand

# These only centre their evidence on zero.
_USUAL_POINT_MS, _USUAL_SIGN_MS, _USUAL_TAG_CONFIDENCE = 250, 400, 0.7
_FIELDS = attrgetter("signer", "hand", "mouthing", "start_ms", "end_ms", "tag_confidence")


class Context:
    """Arrays are by place of sign. Each has one more item, so that place -1 can mean "no sign"."""

    def __init__(self, discourse: Discourse, letters: Mapping[int, str]) -> None:
        self.discourse, self.names, self.alignment = (
            discourse,
            Names(discourse),
            discourse.alignment,
        )
        self.points = np.array(discourse.points, np.intp)
        self.size = len(discourse.signs)
        self.utterance = np.append(discourse.utterance, -1)
        self.word_class = np.append(discourse.word_class, -1)
        self.code = np.append(np.array([each.code for each in discourse.types])[discourse.type], 0)
        self.noun = np.zeros(self.size + 1, np.bool_)
        self.noun[list(discourse.nouns)] = True
        self._read_signs(letters)
        self._count_along()
        self.partner = self._partners()
        self.word = self.alignment.word.copy()  # in the translation
        self.word[self.points] = self.alignment.expected(self.points)
        self.translated = self.alignment.translated[self.utterance]
        self.said = self.alignment.pronouns_said()
        self.said_so_far = np.cumsum(self.said, axis=1) - self.said
        self.of_points, self.of_signs = self._of_points(), self._of_signs()
        self.point_values, self.sign_values = stacked(self.of_points), stacked(self.of_signs)
        self.signed_as = self._running_totals()
        self.pronouns_after = self._pronouns_after()
        self.neighbours = {"next": self._beside(self.next), "previous": self._beside(self.previous)}

    def pair(self, gloss: Ints, name: Ints) -> Ints:
        """One number for a numbered gloss and a name."""
        return gloss * len(self.names.keys) + name

    def is_beside(self, sign: int, point: int) -> bool:
        return sign >= 0 and sign in (self.previous[point], self.next[point])

    def _read_signs(self, letters: Mapping[int, str]) -> None:
        discourse = self.discourse
        signers, hands, mouthings, *numbers = zip(*map(_FIELDS, discourse.signs), strict=True)
        self.start, self.end, self._tag_confidence = np.array([(*n, None) for n in numbers], float)
        self.signer = _numbered(signers)
        self.mouthing = np.zeros(self.size + 1, np.intp)
        if any(mouthings):
            self.mouthing = _numbered([each if each[:1].isalpha() else "" for each in mouthings])
        self.weak = self._weak_hands(zip(signers, hands, strict=True))
        own = {p: discourse.signs[p].reading.locus for p in places_of(discourse.traits["lettered"])}
        own.update(letters)
        self.letter = np.zeros(self.size + 1, np.intp)
        self.letter[list(own)] = _numbered(list(own.values()))[:-1]
        by_sign = np.zeros((len(discourse.traits), self.size + 1), np.bool_)
        by_sign[:, :-1] = list(discourse.traits.values())
        self.traits = dict(zip(discourse.traits, by_sign, strict=True))

    def _weak_hands(self, hands: Iterable[tuple[str, Hand]]) -> Bools:
        signers = self.discourse.document.signers
        other = {name: OTHER_HAND.get(each.dominant) for name, each in signers.items()}
        hands = list(hands)
        weak = {
            (who, hand) for who, hand in set(hands) if hand in (Hand.NON_DOMINANT, other.get(who))
        }
        return np.array([*map(weak.__contains__, hands), False])

    def _count_along(self) -> None:
        """Distances are counted in steps, and a gesture or a held hand is no step."""
        counts = self.word_class < BUOY
        self.step = np.cumsum(counts)
        self.nouns_so_far = np.cumsum(self.noun)
        self.verbs_so_far = np.cumsum(self.word_class == VERB)
        self.points_so_far = np.cumsum(self.word_class == POINT)
        self.first = self.discourse.utterance.searchsorted(self.utterance)
        self.last = self.discourse.utterance.searchsorted(self.utterance, "right") - 1
        # The sign that counts on each side of each sign, within its utterance.
        counting = np.concatenate([[-1], np.flatnonzero(counts[:-1]), [-1, -1]])
        before, after = counting[self.step - counts], counting[self.step + 1]
        self.previous = np.where(self.utterance[before] == self.utterance, before, -1)
        self.next = np.where(self.utterance[after] == self.utterance, after, -1)
        self.class_before = self.word_class[self.previous]
        self.class_after = self.word_class[self.next]
        self.beside_point = (self.class_before == POINT) | (self.class_after == POINT)

    def _partners(self) -> Ints:
        """By place of point, its noun or -1, as nouns and points pair off from left to right.

        So a point goes with the noun before it in BOY IX GIRL IX, and after it in IX BOY IX GIRL.
        """
        partner = np.full(self.size + 1, -1)
        at, nouns, taken = self.points, self.discourse.nouns, -1
        sides = (
            self.previous[at],
            np.where(self.traits["glossed_possessive"][at], -1, self.next[at]),
        )
        for place, *beside in np.stack([at, *sides], axis=1).tolist():
            for noun in beside:
                if noun in nouns and noun != taken:
                    partner[place] = taken = noun
                    break
        return partner

    def _of_points(self) -> Columns:
        at, utterance = self.points, self.utterance[self.points]
        before, after = self.previous[at], self.next[at]
        others = np.concatenate([[-FAR], at, [self.size + FAR]])
        columns: Columns = {name: self.traits[name][at] for name in POINT_TRAITS}
        columns |= {
            "always": np.ones(len(at)),
            "weak_hand": self.weak[at],
            "duration": self._duration(_USUAL_POINT_MS)[at],
            "pause_before": log(np.fmax(self.start[at] - self.end[before], 0) / 100),
            "pause_after": log(np.fmax(self.start[after] - self.end[at], 0) / 100),
            "starts_utterance": before < 0,
            "ends_utterance": after < 0,
            "signs_so_far": log(at - self.first[at]),
            "signs_to_come": log(self.last[at] - at),
            "since_last_point": log(at - others[:-2]),
            "until_next_point": log(others[2:] - at),
            "buoy_beside": (self.word_class[at - 1] == BUOY) | (self.word_class[at + 1] == BUOY),
            "alone": np.full(len(at), self.signer.max() < 2),
            "translated": self.translated[at],
            "question": self.alignment.question[utterance],
        }
        for side, near, far in (
            ("follows", self.class_before[at], self.class_before[before]),
            ("precedes", self.class_after[at], self.class_after[after]),
        ):
            for number, name in enumerate(CLASSES[:BUOY]):
                columns[f"{side}_{name}"] = near == number
            for name in ("noun", "verb", "point"):
                columns[f"nearly_{side}_{name}"] = far == CLASSES.index(name)
        pronouns = self.alignment.pronouns_near(self.word[at], utterance)
        self.pronouns = np.sqrt(pronouns)  # (PRONOUNS, points)
        for name, near in zip(PRONOUNS, pronouns, strict=True):
            columns[f"{name}_near"], columns[f"{name}_said"] = near, near > 0
        return columns

    def _of_signs(self) -> Columns:
        """How fit a sign is to name what a point means, wherever the point is."""
        before, after = self.class_before, self.class_after
        nouns_here = self.nouns_so_far - self.nouns_so_far[self.first] + self.noun[self.first]
        columns: Columns = {"noun": self.noun}
        for number in range(VERB, DEPICTING + 1):
            columns[CLASSES[number]] = self.word_class == number
        columns |= {name: self.traits[name] for name in NOUN_TRAITS}
        columns |= self.alignment.word_traits(np.flatnonzero(self.noun), self.utterance)
        columns |= {
            "mouthed": self.mouthing > 0,
            "first_mention": self.previous < 0,
            "last_word": self.next < 0,
            "first_noun": nouns_here == 1,
            "last_noun": self.nouns_so_far[self.last] == self.nouns_so_far,
            "after_noun": self.noun[self.previous],
            "before_noun": self.noun[self.next],
            "before_verb": after == VERB,
            "after_verb": before == VERB,
            "after_my": before == CLASSES.index("my"),
            "after_number": before == CLASSES.index("number"),
            "after_preposition": before == CLASSES.index("preposition"),
            "before_depicting": after == DEPICTING,
            "not_translated": self.translated & (self.word < 0),
            "sure_tag": np.fmin(self._tag_confidence, 1) - _USUAL_TAG_CONFIDENCE,
            "long_sign": self._duration(_USUAL_SIGN_MS),
            "on_weak_hand": self.weak,
        }
        return columns | {
            "often_noun": self._share(self.noun),
            "often_pointed_at": self._share(self.beside_point),
            "often_subject": self._share(columns["before_verb"] & ~columns["after_verb"]),
            "often_untranslated": self._share(columns["not_translated"]),
            "often_a_place": self._share(columns["word_at"]),
            "often_plural": self._share(columns["word_plural"]),
            "often_capital": self._share(columns["word_capital"]),
        }

    def _share(self, holds: NDArray[Any]) -> NDArray[Any]:
        """By place, the mean over all signs with that name, and one more for which it is 0."""
        name = self.names.at + 1
        return np.asarray((np.bincount(name, holds) / (self.names.times + 1))[name])

    def _duration(self, usual_ms: int) -> NDArray[Any]:
        ratio = np.log(np.clip(self.end - self.start, 40, 2000) / usual_ms)
        return np.where(np.isnan(ratio), 0, ratio)

    def _running_totals(self) -> Columns:
        """By rank in `Names.signed`, so that a difference counts a name's mentions of one sort."""
        of = self.of_signs
        sorts = {
            "pointed_at_before": self.beside_point,
            "subject_before": of["first_noun"] * of["before_verb"] + of["word_opening"],
            "introduced_before": of["word_a"] + of["after_number"],
            "mine_before": of["after_my"] + of["word_my"],
        }
        counted = stacked(sorts)[:, self.names.signed.by_rank].astype(np.intp)
        return dict(zip(sorts, np.cumsum(counted, axis=1) - counted, strict=True))

    def _beside(self, neighbour: Ints) -> tuple[Ints, Occurrences]:
        """Each sign's neighbour as a number, 0 for none, and where each `pair` is signed."""
        numbers = np.unique(self.code, return_inverse=True)[1] * (self.word_class < POINT)
        gloss, name = numbers[neighbour], self.names.at
        places = np.flatnonzero((gloss > 0) & (name >= 0))
        return gloss, Occurrences(self.pair(gloss, name)[places], places, self.size)

    def _pronouns_after(self) -> Floats:
        """(PERSONAL, signs): how much more than usual each pronoun comes with a sign's name."""
        follows = np.maximum(self.said[:, self.utterance], self.said[:, self.utterance + 1])
        excess = follows - follows.mean(1, keepdims=True)
        return np.array([self._share(each) for each in excess], np.float32)


def _numbered(texts: Iterable[str]) -> Ints:
    """Equal texts get equal numbers, and the empty one gets 0, as does one more at the end."""
    texts = ["", *texts, ""]
    numbers = dict(zip(dict.fromkeys(texts), count()))
    return np.array(list(map(numbers.__getitem__, texts[1:])), np.intp)
