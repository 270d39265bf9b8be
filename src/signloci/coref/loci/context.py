"""The evidence about each point and each sign by itself, whatever the point may mean.

Everything here is a column of numbers with a name. `glossary` says what the names stand for.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from signloci.coref.loci.alignment import PERSONAL, PRONOUNS, WORD_TRAITS, Alignment
from signloci.coref.loci.discourse import BUOY, CLASSES, POINT, VERB, Discourse, Floats, Ints
from signloci.coref.loci.options import Names
from signloci.coref.loci.words import GENDERED, SORTS
from signloci.document import Kind

Columns = dict[str, NDArray[Any]]

FAR = 500
"""Signs. Longer distances all count as this one."""
_MARKS = ("uncertain", "list", "modified")


class Table(NamedTuple):
    names: tuple[str, ...]
    values: Floats  # (rows, names)

    def column(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]


def table(columns: Columns) -> Table:
    return Table(tuple(columns), np.array(list(columns.values()), np.float32).T)


def log(count: NDArray[Any]) -> Floats:
    """Counts and distances, on a scale near that of the evidence that is yes or no."""
    return np.log1p(np.clip(count, 0, FAR).astype(np.float32)) / 2


class Context:
    """Arrays are by place of sign. Each has one more item, so that place -1 can mean "no sign"."""

    def __init__(self, discourse: Discourse, letters: Mapping[int, str]) -> None:
        self.discourse, signs = discourse, discourse.signs
        self.names, self.alignment = Names(discourse), Alignment(discourse)
        self.points = np.array(discourse.points, np.intp)
        self.size = size = len(signs)
        self.utterance = np.append(discourse.utterance, -1)
        self.word_class = np.append(discourse.word_class, -1)
        self.type = np.append(discourse.type, 0)
        self.noun = np.zeros(size + 1, np.bool_)
        self.noun[list(discourse.nouns)] = True
        self.weak = np.append(discourse.weak_hands(), False)
        self.signer = _numbered([sign.signer for sign in signs])
        self.letter = _numbered([letters.get(p) or s.reading.locus for p, s in enumerate(signs)])
        self.mouthing = _numbered([s.mouthing if s.mouthing[:1].isalpha() else "" for s in signs])
        self.start = np.array([*(sign.start_ms for sign in signs), None], np.float64)
        self.end = np.array([*(sign.end_ms for sign in signs), None], np.float64)
        self.offset = np.append(self.alignment.offset, -1)
        self.translated = np.array(list(map(bool, self.alignment.texts)))[self.utterance]
        self.code = self.by_type([each.code for each in discourse.types])
        self.code[-1] = 0
        self.sort = self.by_type([each.sort for each in discourse.types])
        # Distances are counted in steps, and a gesture or a held hand is no step.
        self.counts = (self.word_class != CLASSES.index("gesture")) & (self.word_class != BUOY)
        self.step = np.cumsum(self.counts)
        self.nouns_so_far = np.cumsum(self.noun)
        self.verbs_so_far = np.cumsum(self.word_class == VERB)
        self.points_so_far = np.cumsum(self.word_class == POINT)
        self.first = np.searchsorted(discourse.utterance, self.utterance)
        self.last = np.searchsorted(discourse.utterance, self.utterance, "right") - 1
        self.previous, self.next = self._neighbours()
        self.beside_point = (self.word_class[self.previous] == POINT) | (
            self.word_class[self.next] == POINT
        )
        self.of_points = table(self._of_points())
        self.of_signs = table(self._of_signs())
        self.signed_as = self._running_totals()
        self.said = np.vstack([self.alignment.said, np.zeros((2, len(PERSONAL)), np.float32)])
        self.said_so_far = np.cumsum(self.said, axis=0) - self.said
        self.pronouns_after = self._pronouns_after()

    def by_type(self, values: list[Any]) -> NDArray[Any]:
        return np.array(values)[self.type]

    def is_beside(self, sign: int, point: int) -> bool:
        return sign >= 0 and sign in (self.previous[point], self.next[point])

    def _neighbours(self) -> tuple[Ints, Ints]:
        """The sign that counts on each side of each sign, within its utterance."""
        places = np.arange(self.size + 1)
        counting = np.append(np.flatnonzero(self.counts[:-1]), -1)
        before = counting[np.searchsorted(counting[:-1], places) - 1]
        after = counting[np.searchsorted(counting[:-1], places, "right")]
        return (
            np.where(self.utterance[before] == self.utterance, before, -1),
            np.where(self.utterance[after] == self.utterance, after, -1),
        )

    def _of_points(self) -> Columns:
        at, alignment = self.points, self.alignment
        readings = [self.discourse.signs[place].reading for place in self.discourse.points]
        before, after = self.previous[at], self.next[at]
        others = np.concatenate([[-FAR], at, [self.size + FAR]])
        columns: Columns = {
            f"glossed_{function}": np.array([each.function == function for each in readings])
            for function in ("pronoun", "possessive", "reflexive", "locative")
        }
        columns |= {
            f"marked_{mark}": np.array([mark in each.marks for each in readings]) for mark in _MARKS
        }
        columns |= {
            "always": np.ones(len(at)),
            "plural": np.array([each.number == "plural" for each in readings]),
            "weak_hand": self.weak[at],
            "duration": self._duration(250)[at],
            "pause_before": log(np.nan_to_num(self.start[at] - self.end[before]) / 100),
            "pause_after": log(np.nan_to_num(self.start[after] - self.end[at]) / 100),
            "starts_utterance": before < 0,
            "ends_utterance": after < 0,
            "signs_so_far": log(at - self.first[at]),
            "signs_to_come": log(self.last[at] - at),
            "since_last_point": log(at - others[:-2]),
            "until_next_point": log(others[2:] - at),
            "buoy_beside": (self.word_class[at - 1] == BUOY) | (self.word_class[at + 1] == BUOY),
            "alone": np.full(len(at), self.signer.max() < 2),
            "translated": self.translated[at],
            "question": np.array(alignment.questions)[self.utterance[at]],
        }
        for side, near, far in (
            ("follows", before, self.previous[before]),
            ("precedes", after, self.next[after]),
        ):
            for number, name in enumerate(CLASSES):
                if name not in ("buoy", "gesture"):
                    columns[f"{side}_{name}"] = self.word_class[near] == number
            for name in ("noun", "verb", "point"):
                columns[f"nearly_{side}_{name}"] = self.word_class[far] == CLASSES.index(name)
        for name, near in zip(PRONOUNS, alignment.pronouns.T, strict=True):
            columns[f"{name}_near"], columns[f"{name}_said"] = near, near > 0
        return columns

    def _of_signs(self) -> Columns:
        """How fit a sign is to name what a point means, wherever the point is."""
        types, before, after = self.discourse.types, self.previous, self.next
        sort = self.sort
        name = self.by_type([each.name for each in types])
        kind = {
            k: self.by_type([each.reading.kind is k for each in types])
            for k in (Kind.NAME, Kind.FINGERSPELLING)
        }
        columns: Columns = {"noun": self.noun}
        for each in ("verb", "adjective", "adverb", "pronoun", "number", "depicting"):
            columns[each] = self.word_class == CLASSES.index(each)
        # Men and women are only people here, or the tracker would learn who is talked about more.
        columns |= {each: sort == each for each in SORTS if each not in GENDERED}
        columns["person"] |= np.isin(sort, GENDERED)
        columns |= {
            "proper_noun": name & ~kind[Kind.NAME] & ~kind[Kind.FINGERSPELLING],
            "name_sign": kind[Kind.NAME],
            "spelled": kind[Kind.FINGERSPELLING],
            "form_only": self.by_type(["type" in each.reading.marks for each in types]),
            "compound": self.by_type([len(each.reading.words) > 1 for each in types]),
            "plural_noun": self.by_type(["plural" in each.reading.marks for each in types]),
            "mouthed": self.mouthing > 0,
            "first_mention": before < 0,
            "last_word": after < 0,
            "first_noun": self.nouns_so_far - self.nouns_so_far[self.first] + self.noun[self.first]
            == 1,
            "last_noun": self.nouns_so_far[self.last] == self.nouns_so_far,
            "after_noun": self.noun[before],
            "before_noun": self.noun[after],
            "before_verb": self.word_class[after] == VERB,
            "after_verb": self.word_class[before] == VERB,
            "after_my": self.word_class[before] == CLASSES.index("my"),
            "after_number": self.word_class[before] == CLASSES.index("number"),
            "after_preposition": self.word_class[before] == CLASSES.index("preposition"),
            "before_depicting": self.word_class[after] == CLASSES.index("depicting"),
            "not_translated": self.translated & (self.offset < 0),
            "sure_tag": np.array([*(s.tag_confidence or 1 for s in self.discourse.signs), 1]) - 0.7,
            "long_sign": self._duration(400),
            "on_weak_hand": self.weak,
        }
        traits = np.vstack([self.alignment.traits, np.zeros(len(WORD_TRAITS), np.float32)])
        columns |= {f"word_{each}": traits[:, n] for n, each in enumerate(WORD_TRAITS)}
        # What holds for a name, over all the times that it is signed.
        at = np.append(self.names.at, -1) + 1
        times = np.bincount(at)

        def share(holds: NDArray[Any]) -> NDArray[Any]:
            return np.asarray((np.bincount(at, holds) / (times + 1))[at])

        return columns | {
            "often_noun": share(self.noun),
            "often_pointed_at": share(self.beside_point),
            "often_subject": share(columns["before_verb"] & ~columns["after_verb"]),
            "often_untranslated": share(columns["not_translated"]),
            "often_a_place": share(columns["word_at"]),
            "often_capital": share(columns["word_capital"]),
        }

    def _duration(self, usual_ms: int) -> NDArray[Any]:
        return np.nan_to_num(np.log(np.clip(self.end - self.start, 40, 2000) / usual_ms))

    def _running_totals(self) -> Columns:
        """By `Names.rank`, so that a difference counts a name's mentions of one sort."""
        column = self.of_signs.column
        sorts = {
            "pointed_at_before": self.beside_point,
            "subject_before": column("first_noun") * column("before_verb") + column("word_opening"),
            "introduced_before": column("word_a") + column("after_number"),
            "mine_before": column("after_my") + column("word_my"),
        }
        by_rank = self.names.by_rank
        return {name: np.append(0, np.cumsum(holds[by_rank])) for name, holds in sorts.items()}

    def _pronouns_after(self) -> NDArray[Any]:
        """(signs, PERSONAL): how much more than usual each pronoun comes with a sign's name."""
        follows = np.maximum(self.said[self.utterance], self.said[self.utterance + 1])
        at = np.append(self.names.at, -1) + 1
        excess = [np.bincount(at, each) for each in (follows - follows.mean(0)).T]
        return np.asarray((np.stack(excess, 1) / (np.bincount(at)[:, None] + 2))[at])


def _numbered(texts: list[str]) -> Ints:
    """Equal texts get equal numbers, and the empty one gets 0."""
    numbers = {"": 0}
    return np.array([*(numbers.setdefault(text, len(numbers)) for text in texts), 0], np.intp)
