"""The evidence for each option of a point: where its name is signed, and how well it fits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from signloci.coref.loci.alignment import NEARBY
from signloci.coref.loci.arrays import FAR, Columns, Ints, Occurrences, log
from signloci.coref.loci.context import Context
from signloci.coref.loci.options import Options
from signloci.coref.loci.sign_types import POINT
from signloci.coref.loci.words import PERSONAL, PRONOUNS

# How far back and ahead a name is counted: about a sentence, an episode and a story.
_SPANS = np.array([-300, -60, -15, 15, 60, 300])[:, None]  # signs
_WORD_SPANS = np.array([-120, -25, 50])[:, None]
_UTTERANCES_SEARCHED = 30  # on each side of a passage
_PAUSE_MS, _SIGN_MS = 200, 400  # only scales


class Evidence:
    """Each array has an item for each option of some points.

    `at` is the point's place. The option's name was signed `last`, and `sign` is the signing of it
    that the point would go with. These are -1 where there is none.
    """

    def __init__(self, context: Context, points: slice, options: Options) -> None:
        self.context, self.name = context, options.name
        self._options, self._point = options, options.point + points.start
        self.at = at = context.points[self._point]
        signed = context.names.signed
        self.rank = signed.rank(self.name, at)
        self.last = last = signed.place(self.name, self.rank - 1)
        coming = signed.place(self.name, self.rank)
        step, utterance = context.step, context.utterance
        self.now = utterance[at]
        self.back = np.where(last >= 0, np.maximum(step[at] - step[last], 1), FAR)
        self.ahead = np.where(coming >= 0, step[coming] - step[at], FAR)
        self.earlier_here = utterance[last] == self.now
        self.later_here = utterance[coming] == self.now
        self.here = self.earlier_here | self.later_here
        nearer = ~self.earlier_here | (self.ahead < self.back)
        self.forwards = (last < 0) | (self.later_here & nearer)
        self.sign = np.where(self.forwards, coming, last)
        self.sign_values = context.sign_values.take(self.sign, axis=1)
        self.own = own = dict(zip(context.of_signs, self.sign_values, strict=True))
        self.place = own["place"] + own["named_place"]
        self.living = own["person"] + own["animal"]
        listed = self.living + self.place + own["group"] + own["thing"] + own["abstract"] > 0
        self.bare_name = (own["name_sign"] + own["proper_noun"] + own["spelled"]) * ~listed
        # Common words are spelled too. A name has a capital, if it is in the translation at all.
        self.bare_name *= np.where(own["often_capital"] > 0, 1, 1 - 0.7 * own["spelled"])
        self.people = self.living + own["group"] + self.bare_name
        self.pronouns = context.pronouns.take(self._point, axis=1)

    def columns(self) -> Columns:
        signing = self._position() | self._salience() | self._rivals() | self._neighbours()
        return signing | self._words() | self._pronouns() | self._agreement()

    def _position(self) -> Columns:
        context, at, sign, here = self.context, self.at, self.sign, self.here
        noun = context.noun[sign]
        just_before = self.earlier_here & (self.back == 1)
        low, high = np.minimum(sign, at), np.maximum(sign, at) - 1
        before, after = context.previous[sign], context.next[sign]
        outer, inner = np.where(self.forwards, (after, before), (before, after))
        its_point = np.where((context.word_class[inner] == POINT) & (inner != at), inner, outer)
        has_point = context.word_class[its_point] == POINT
        own_letter, letter = context.letter[at], context.letter[sign]
        letter = np.where(letter > 0, letter, context.letter[its_point] * has_point)
        lettered = (letter > 0) & (own_letter > 0)
        start, end, mouthing = context.start, context.end, context.mouthing
        gap_ms = np.maximum(start[at] - end[sign], start[sign] - end[at])  # NaN without times
        return {
            "noun_just_before": just_before & noun,
            "noun_just_after": self.later_here & (self.ahead <= 1) & noun,
            "partner": context.names.at[context.partner[at]] == self.name,
            "just_before": just_before & ~noun,
            "predicate": self.later_here & ~noun,
            "two_before": self.earlier_here & (self.back == 2),
            "two_after": self.later_here & (self.ahead == 2),
            "earlier_here": self.earlier_here,
            "later_here": self.later_here,
            "signs_before": log(self.earlier_here * (self.back - 1)),
            "signs_after": log(self.later_here * (self.ahead - 1)),
            "nouns_between": log(context.nouns_so_far[high] - context.nouns_so_far[low]),
            "verbs_between": log(context.verbs_so_far[high] - context.verbs_so_far[low]),
            "points_between": log(context.points_so_far[high] - context.points_so_far[low]),
            "has_other_point": has_point & here,
            "had_a_point": has_point & ~here,
            "its_point_alike": has_point & (context.code[its_point] == context.code[at]),
            "its_point_same_hand": has_point & (context.weak[its_point] == context.weak[at]),
            "at_once": gap_ms < 0,
            "no_pause": np.fmax(_PAUSE_MS / (_PAUSE_MS + np.maximum(gap_ms, 0)), 0) ** 2,
            "time_apart": log(np.fmax(gap_ms, 0) / _SIGN_MS),
            "other_hand": here & (context.weak[sign] != context.weak[at]),
            "one_mouthing": here & (mouthing[at] > 0) & (mouthing[at] == mouthing[sign]),
            "same_letter": lettered & (letter == own_letter),
            "other_letter": lettered & (letter != own_letter),
        }

    def _salience(self) -> Columns:
        context, rank, last = self.context, self.rank, self.last
        ranks = context.names.signed.rank(self.name, self.at + _SPANS)
        spans = ("throughout", "often", "just_now", "again_now", "again_soon", "later")
        times = np.abs(ranks - rank)
        self._times_lately = times[0] + times[1]
        return {
            "signs_since": log(self.back) - 1.5,
            "signs_until": log(self.ahead) - 2,
            "not_yet_named": last < 0,
            "utterances_since": log((self.now - context.utterance[last]) * (last >= 0)),
            "other_signer": context.signer[self.sign] != context.signer[self.at],
            **{f"named_{span}": each for span, each in zip(spans, log(times), strict=True)},
            **{sort: log(n[rank] - n[ranks[0]]) for sort, n in context.signed_as.items()},
        }

    def _rivals(self) -> Columns:
        """How an option stands among the point's other options of its sort."""
        thing = self.own["noun"] * (self.people + self.place + self.own["abstract"] < 0.5)
        sorts = np.stack([self.people, self.place, thing])
        nearer = self._ahead_of(self.back, sorts)
        columns: Columns = {}
        for name, holds, rivals in zip(("person", "place", "thing"), sorts, nearer, strict=True):
            columns[f"latest_{name}"] = holds * ((rivals < 0.5) & (self.last >= 0))
            columns[f"later_{name}"] = holds * log(rivals)
        named_more = self._ahead_of(FAR - self._times_lately, self.people)
        return columns | {"main_person": self.people / (1 + named_more)}

    def _neighbours(self) -> Columns:
        """Whether the point stands where the name has stood, as in BOY RUN ... IX RUN."""
        context, columns = self.context, {}
        for side, (gloss, pairs) in context.neighbours.items():
            pair = context.pair(gloss[self.at], self.name)
            first, last = pairs.rank(pair, self.at + _SPANS[[0, -1]])
            columns[f"same_{side}_sign"] = log(last - first)
        return columns

    def _ahead_of(self, distance: Ints, counts: NDArray[Any]) -> NDArray[Any]:
        """For each option, the sum of `counts` over those of its point at a shorter distance."""
        point, _, starts = self._options
        order = np.argsort(point * (FAR + 1) + np.clip(distance, 0, FAR), kind="stable")
        ordered = counts.take(order, axis=-1)
        before = np.cumsum(ordered, axis=-1) - ordered
        found: NDArray[Any] = np.empty_like(before)
        found[..., order] = before - before.take(starts[point], axis=-1)
        return found

    def _written(self) -> Occurrences:
        """Where the translations have each option's word, whether it is signed there or not."""
        types = self.context.discourse.type_at
        signs = dict(zip(self.name.tolist(), self.sign.tolist(), strict=True))
        stems = {n: types[s].stems[0] for n, s in signs.items() if s >= 0 and types[s].stems}
        first, last = self.now[0] - _UTTERANCES_SEARCHED, self.now[-1] + _UTTERANCES_SEARCHED
        return self.context.alignment.occurrences(stems, first, last)

    def _words(self) -> Columns:
        context, name, now = self.context, self.name, self.now
        written, at, bounds = self._written(), context.word[self.at], context.alignment.bounds
        rank = written.rank(name, at)
        last, coming = written.place(name, rank - 1), written.place(name, rank)
        back = np.where(last >= 0, at - last, FAR)
        ahead = np.where(coming >= 0, coming - at, FAR)
        earlier, later = last >= bounds[now], (coming >= 0) & (coming < bounds[now + 1])
        own = context.word[self.sign]
        apart = np.minimum(np.where(earlier, back, FAR), np.where(later, ahead, FAR))
        apart = np.where(self.here & (own >= 0), np.abs(own - at), apart)
        often, just_now, soon = log(np.abs(written.rank(name, at + _WORD_SPANS) - rank))
        translated, people_since = context.translated[self.at], self._ahead_of(back, self.people)
        return {
            "named_in_translation": (earlier | later) & ~self.here,
            "word_near": np.exp(np.minimum(apart, 10 * NEARBY) / -NEARBY),
            "word_earlier": earlier,
            "in_last_translation": ~earlier & (last >= bounds[np.maximum(now - 2, 0)]),
            "words_since": translated * (log(back) - 2),
            "words_until": translated * (log(ahead) - 2),
            "written_just_now": just_now,
            "written_often": often,
            "written_soon": soon,
            "written_first": context.alignment.opens_clause(np.maximum(last, 0)) * (back < 50),
            "latest_person_written": self.people * ((people_since < 0.5) & (last >= 0)),
            "people_written_since": self.people * log(people_since * translated),
        }

    def _pronouns(self) -> Columns:
        """The pronoun that translates the point, and how the same one was used since the name."""
        context, now = self.context, self.now
        then = context.utterance[self.sign]
        own = self.pronouns[: len(PERSONAL)]
        people = own[:3] * (then < now)

        def said(utterances: Ints, counted: NDArray[Any] = context.said) -> NDArray[Any]:
            return np.asarray((counted[:3].take(utterances, axis=1) * people).sum(0))

        so_far = context.said_so_far
        between = said(now, so_far) - said(np.minimum(then + 1, now), so_far) + people.sum(0) / 2
        usual = context.pronouns_after.take(self.sign, axis=1)
        return {
            "pronoun_unbroken": between / np.maximum(now - then, 1),
            "pronoun_followed": np.maximum(said(then), said(then + 1) * (then + 1 != now)),
            "pronoun_preceded": said(then - 1),
            "usual_pronoun": 3 * (usual * own).sum(0),
            "usually_he_or_she": 2 * (usual[0] + usual[1]),
        }

    def _agreement(self) -> Columns:
        """Whether an option is the sort of thing that the point's gloss or pronoun calls for."""
        traits, at, own = self.context.traits, self.at, self.own
        said = dict(zip(PRONOUNS, self.pronouns, strict=True))
        he, she, they = said["he"], said["she"], said["they"]
        man, woman = traits["man"][self.sign], traits["woman"][self.sign]
        several = np.maximum(own["often_plural"], np.maximum(own["plural_noun"], own["group"]))
        personal = traits["glossed_pronoun"] | traits["glossed_possessive"]
        return {
            "he_or_she": np.maximum(he, she) * (self.living + self.bare_name),
            "same_gender": he * man + she * woman,
            "other_gender": he * woman + she * man,
            "they_are_people": they * self.people,
            "they_are_several": (they + traits["plural"][at]) * several,
            "one_is_several": np.maximum(he, she) * several,
            "it_is_people": said["it"] * self.people,
            "there_is_a_place": said["there"] * self.place,
            "locative_at_place": traits["glossed_locative"][at] * self.place,
            "pronoun_at_people": (personal | traits["glossed_reflexive"])[at] * self.people,
        }
