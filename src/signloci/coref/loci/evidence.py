"""The evidence for each option of a point: where its name is signed, and how well it fits."""

import numpy as np

from signloci.coref.loci.alignment import NEARBY, PERSONAL
from signloci.coref.loci.context import FAR, Columns, Context, Table, log, table
from signloci.coref.loci.discourse import POINT, Floats, Ints
from signloci.coref.loci.options import FIRST_NAME, Options
from signloci.coref.loci.words import PLACES

NAMELESS = ("unnamed", "addressee", "nothing", "elsewhere")
"""The options before `FIRST_NAME`. This is all the evidence that they have of their own."""


def of_options(context: Context, points: slice, options: Options) -> tuple[Table, Ints]:
    """A row for each option, and the sign nearest to the point that has its name, or -1."""
    named = options.name >= FIRST_NAME
    rows = _Rows(context, points, options.point[named], options.name[named])
    found = table(rows.position() | rows.salience() | rows.translation() | rows.agreement())
    names = (*found.names, *context.of_signs.names, *NAMELESS)
    values = np.zeros((len(named), len(names)), np.float32)
    values[named, :-FIRST_NAME] = np.hstack([found.values, rows.own.values])
    values[~named, options.name[~named] - FIRST_NAME] = 1
    signs = np.full(len(named), -1)
    signs[named] = rows.sign
    return Table(names, values), signs


class _Rows:
    """`at` is the point's place. Its option's name is signed `last` and is `coming`, or at -1."""

    def __init__(self, context: Context, points: slice, point: Ints, name: Ints) -> None:
        self.context, self.name = context, name
        self.at = at = context.points[points][point]
        self.rank = context.names.rank(name, at)
        self.last = last = context.names.place(name, self.rank - 1)
        coming = context.names.place(name, self.rank)
        step, utterance = context.step, context.utterance
        self.back = np.where(last >= 0, np.maximum(step[at] - step[last], 1), FAR)
        self.ahead = np.where(coming >= 0, step[coming] - step[at], FAR)
        self.earlier_here = utterance[last] == utterance[at]
        self.later_here = utterance[coming] == utterance[at]
        self.here = self.earlier_here | self.later_here
        nearer = ~self.earlier_here | (self.ahead < self.back)
        self.forwards = (last < 0) | (self.later_here & nearer)
        self.sign = np.where(self.forwards, coming, last)
        self.own = Table(context.of_signs.names, context.of_signs.values[self.sign])
        self._point, self._points = point, points

    def of_point(self, name: str) -> Floats:
        return self.context.of_points.column(name)[self._points][self._point]

    def position(self) -> Columns:
        context, at, sign, here = self.context, self.at, self.sign, self.here
        noun = context.noun[sign]
        just_before = self.earlier_here & (self.back == 1)
        low, high = np.minimum(sign, at), np.maximum(sign, at) - 1
        outer = np.where(self.forwards, context.next[sign], context.previous[sign])
        inner = np.where(self.forwards, context.previous[sign], context.next[sign])
        its_point = np.where((context.word_class[inner] == POINT) & (inner != at), inner, outer)
        has_point = context.word_class[its_point] == POINT
        letter = context.letter[sign]
        letter = np.where(letter > 0, letter, context.letter[its_point] * has_point)
        lettered = (letter > 0) & (context.letter[at] > 0)
        start, end, mouthing = context.start, context.end, context.mouthing
        gap_ms = np.maximum(start[at] - end[sign], start[sign] - end[at])
        return {
            "noun_just_before": just_before & noun,
            "noun_just_after": self.later_here & (self.ahead <= 1) & noun,
            "just_before": just_before & ~noun,
            "predicate": self.later_here & ~noun,
            "two_before": self.earlier_here & (self.back == 2),
            "two_after": self.later_here & (self.ahead == 2),
            "earlier_here": self.earlier_here,
            "later_here": self.later_here,
            "signs_before": self.earlier_here * log(self.back - 1),
            "signs_after": self.later_here * log(self.ahead - 1),
            "nouns_between": log(context.nouns_so_far[high] - context.nouns_so_far[low]),
            "verbs_between": log(context.verbs_so_far[high] - context.verbs_so_far[low]),
            "points_between": log(context.points_so_far[high] - context.points_so_far[low]),
            "has_other_point": has_point & here,
            "had_a_point": has_point & ~here,
            "its_point_alike": has_point & (context.code[its_point] == context.code[at]),
            "its_point_same_hand": has_point & (context.weak[its_point] == context.weak[at]),
            "at_once": gap_ms < 0,
            "no_pause": np.nan_to_num(np.exp(np.maximum(gap_ms, 0) / -200)),
            "time_apart": np.nan_to_num(log(np.abs(start[at] - start[sign]) / 400)),
            "other_hand": here & (context.weak[sign] != context.weak[at]),
            "one_mouthing": here & (mouthing[at] > 0) & (mouthing[at] == mouthing[sign]),
            "same_letter": lettered & (letter == context.letter[at]),
            "other_letter": lettered & (letter != context.letter[at]),
        }

    def salience(self) -> Columns:
        context, at, name, rank, last = self.context, self.at, self.name, self.rank, self.last
        ranks = {n: context.names.rank(name, at + n) for n in (-300, -60, -15, 15, 60, 300)}
        return {
            "signs_since": log(self.back) - 1.5,
            "signs_until": log(self.ahead) - 2,
            "not_yet_named": last < 0,
            "utterances_since": log(context.utterance[at] - context.utterance[last]) * (last >= 0),
            "other_signer": context.signer[self.sign] != context.signer[at],
            "named_just_now": log(rank - ranks[-15]),
            "named_often": log(rank - ranks[-60]),
            "named_throughout": log(rank - ranks[-300]),
            "named_again_now": log(ranks[15] - rank),
            "named_again_soon": log(ranks[60] - rank),
            "named_later": log(ranks[300] - rank),
            **{
                sort: log(total[rank] - total[ranks[-300]])
                for sort, total in context.signed_as.items()
            },
        }

    def translation(self) -> Columns:
        """Whether an option's word is in this translation or those around it, signed or not."""
        context, at, sign = self.context, self.at, self.sign
        now, then = context.utterance[at], context.utterance[sign]
        texts, stems = context.alignment.texts, context.alignment.first_stems
        words = [stems[each] for each in context.type[sign].tolist()]
        utterances = now.tolist()

        def finds(shift: int) -> Ints:
            """`texts` ends with an empty one, which stands for those before and after all."""
            found = map(str.find, [texts[each + shift] for each in utterances], words)
            return np.fromiter(found, np.intp, len(words))

        found = np.where(self.here & (context.offset[sign] >= 0), context.offset[sign], finds(0))
        apart, said = found - context.offset[at], found >= 0
        # The pronoun that translates the point, and how the same one was used since the name.
        mine = np.sqrt(np.stack([self.of_point(f"{each}_near") for each in PERSONAL], 1))
        people = mine[:, :3] * (then < now)[:, None]
        between = context.said_so_far[now] - context.said_so_far[np.minimum(then + 1, now)]
        share = (between + 0.5) / np.maximum(now - then, 1)[:, None]
        after = np.maximum(context.said[then], context.said[then + 1] * (then + 1 != now)[:, None])
        usual = context.pronouns_after[sign]
        return {
            "named_in_translation": said & ~self.here,
            "word_near": said * np.exp(-np.abs(apart) / NEARBY),
            "word_earlier": said & (apart < 0),
            "in_last_translation": (finds(-1) >= 0) & (now - then != 1),
            "in_next_translation": finds(1) >= 0,
            "pronoun_unbroken": (share[:, :3] * people).sum(1),
            "pronoun_followed": (after[:, :3] * people).sum(1),
            "pronoun_preceded": (context.said[then - 1, :3] * people).sum(1),
            "usual_pronoun": 3 * (usual * mine).sum(1),
            "usually_he_or_she": 2 * usual[:, :2].sum(1),
        }

    def agreement(self) -> Columns:
        """Whether an option is the sort of thing that the point's gloss or pronoun calls for."""
        of_point, sort = self.of_point, self.own.column
        he, she, they, there = (
            np.sqrt(of_point(f"{each}_near")) for each in ("he", "she", "they", "there")
        )
        people, place = sum(map(sort, ("person", "animal", "group"))), sum(map(sort, PLACES))
        noun_class = self.context.sort[self.sign]
        man, woman = noun_class == "man", noun_class == "woman"
        name = sum(map(sort, ("name_sign", "proper_noun", "spelled"))) * (noun_class == "")
        pronoun = sum(map(of_point, ("glossed_pronoun", "glossed_possessive", "glossed_reflexive")))
        return {
            "he_or_she": np.maximum(he, she) * (people - sort("group") + name),
            "same_gender": he * man + she * woman,
            "other_gender": he * woman + she * man,
            "they_are_people": they * people,
            "there_is_a_place": there * place,
            "locative_at_place": of_point("glossed_locative") * place,
            "pronoun_at_people": np.asarray(pronoun * (people + name)),
        }
