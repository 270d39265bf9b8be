"""A run of points that are judged together, and what they tell about each other.

A point is first judged alone. A second network says how likely two nearby points are to mean the
same. Then each point is judged again, knowing what the points before and after it likely mean.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from signloci.coref.loci import network
from signloci.coref.loci.alignment import PRONOUNS
from signloci.coref.loci.context import Columns, Context, Table, log, table
from signloci.coref.loci.discourse import Floats, Ints
from signloci.coref.loci.evidence import of_options
from signloci.coref.loci.network import Inputs
from signloci.coref.loci.options import (
    ADDRESSEE,
    FIRST_NAME,
    UNNAMED,
    Options,
    as_rows,
    list_options,
)
from signloci.coref.loci.space import aim_of
from signloci.coref.loci.words import PLACES

PAIRED = 12
"""Each point is compared with so many before it."""
RADIUS = 0.8
"""Of a locus, in shoulder widths."""
LIFETIME = 100
"""The signs after which a point counts for 1/e as evidence of a locus."""
LENGTH, MARGIN = 192, 32
"""A long document is judged so many points at a time, with so many more on each side."""


def passages(context: Context, told: Mapping[int, int]) -> Iterator["Passage"]:
    """`told` gives, by place, the names that a person chose for points."""
    options = list_options(context.discourse, context.names, told)
    for start in range(0, len(options), LENGTH):
        first, stop = max(start - MARGIN, 0), min(start + LENGTH, len(options))
        points = slice(first, stop + MARGIN)
        yield Passage(context, points, as_rows(options[points]), range(start - first, stop - first))


class Passage:
    """Square arrays have a row and a column for each of its points."""

    def __init__(self, context: Context, points: slice, options: Options, core: range) -> None:
        self.core = core  # the points that it answers for; the rest are their neighbours
        self.context, self.options = context, options
        self.places = at = context.points[points]
        self.own = Table(context.of_points.names, context.of_points.values[points])
        self.rows, self.signs = of_options(context, points, options)
        code = context.code
        self.alone = Inputs(
            self.rows.values,
            options.point,
            self.own.values,
            network.buckets(np.where(options.name >= FIRST_NAME, code[self.signs], 0)),
            network.buckets(code[at], code[context.previous[at]], code[context.next[at]], first=1),
        )
        numbers = np.arange(len(at))
        self.later, self.earlier = np.nonzero(
            np.tri(len(at), k=-1) - np.tri(len(at), k=-PAIRED - 1)
        )
        self._order = numbers[:, None] - numbers
        self._column = np.unique(options.name, return_inverse=True)[1]
        signs = context.discourse.signs
        aims = [aim_of(signs[place]) or (np.nan, np.nan) for place in at.tolist()]
        self._aims = np.array(aims, np.float32)

    def spread(self, belief: Floats) -> Floats:
        """From one number for each option to a table of points by names."""
        wide = np.zeros((len(self.places), self._column.max() + 1), np.float32)
        wide[self.options.point, self._column] = belief
        return wide

    def pairs(self, belief: Floats) -> tuple[tuple[str, ...], Inputs]:
        """The evidence that two points mean the same, given what each alone seems to mean."""
        context, own, i, j = self.context, self.own, self.later, self.earlier
        one, two, wide = self.places[i], self.places[j], self.spread(belief)
        names = wide[:, FIRST_NAME:]
        overlap = (names @ names.T)[i, j]
        same_signer = context.signer[one] == context.signer[two]
        lettered = (context.letter[one] > 0) & (context.letter[two] > 0)
        same_letter = context.letter[one] == context.letter[two]
        pronouns = np.stack([own.column(f"{each}_near") for each in PRONOUNS], 1)
        said = np.sqrt(pronouns[:, :3])
        columns: Columns = {
            "points_apart": log(i - j - 1),
            "signs_apart": log(context.step[one] - context.step[two]),
            "utterances_apart": log(context.utterance[one] - context.utterance[two]),
            "one_utterance": context.utterance[one] == context.utterance[two],
            "side_by_side": context.previous[one] == two,
            "around_a_sign": (context.previous[one] == context.next[two])
            & (context.next[two] >= 0),
            "nouns_apart": log(context.nouns_so_far[one] - context.nouns_so_far[two]),
            "same_signer": same_signer,
            "same_gloss": context.code[one] == context.code[two],
            "same_hand": same_signer & (context.weak[one] == context.weak[two]),
            "same_time": context.start[one] < context.end[two],
            "same_letter": lettered & same_letter,
            "other_letter": lettered & ~same_letter,
            "one_letter": ~lettered & ~same_letter,
            "same_neighbour": (context.code[context.next[one]] == context.code[context.next[two]])
            & (context.next[one] >= 0),
            "same_pronoun": (said[i] * said[j]).sum(1),
            "other_pronoun": said[i].sum(1) * said[j].sum(1) - (said[i] * said[j]).sum(1),
            "same_belief": overlap,
            "some_belief": np.log(overlap + 0.01) / 3,
            "aim": np.nan_to_num(self._fit(i, j)),
        }
        rows, starts = self.rows, self.options.starts
        beside = rows.column("noun_just_before") + rows.column("noun_just_after")
        each: Columns = {
            name: np.add.reduceat(belief * values, starts)
            for name, values in (
                ("sure", belief),
                ("beside", np.minimum(beside, 1)),
                ("people", sum(map(rows.column, ("person", "animal", "group")))),
                ("place", sum(map(rows.column, PLACES))),
            )
        }
        each |= {"unnamed": wide[:, UNNAMED], "addressee": wide[:, ADDRESSEE]}
        for name in (
            "translated",
            "plural",
            "glossed_locative",
            "marked_list",
            "it_near",
            "there_near",
            "starts_utterance",
        ):
            each[name] = own.column(name)
        each["personal"] = said.max(1)
        for name, values in each.items():
            columns[f"{name}_later"], columns[f"{name}_earlier"] = values[i], values[j]
            columns[f"{name}_differs"] = np.abs(values[i] - values[j])
        found, nothing = table(columns), np.zeros((len(i), 0), np.intp)
        return found.names, Inputs(
            found.values, np.arange(len(i)), nothing.astype(np.float32), nothing, nothing
        )

    def together(self, belief: Floats, same: Floats) -> tuple[tuple[str, ...], Inputs]:
        """The evidence for each option, with the votes of the other points."""
        context, at, order = self.context, self.places, self._order
        wide, point = self.spread(belief), self.options.point
        paired = np.zeros(order.shape, np.float32)
        paired[self.later, self.earlier] = same
        paired += paired.T
        others = order != 0
        lately = np.exp(np.abs(at[:, None] - at).astype(np.float32) / -LIFETIME) * others
        near = lately**4

        def equal(values: Ints) -> Floats:
            return np.asarray(values[:, None] == values, np.float32)

        said = np.sqrt(np.stack([self.own.column(f"{each}_near") for each in PRONOUNS[:3]], 1))
        agree, any_said = said @ said.T, said.sum(1)
        letter = context.letter[at]
        lettered = lately * np.outer(letter > 0, letter > 0)
        voters = {
            "last_point": order == 1,
            "next_point": order == -1,
            "pointed_lately": near * (order > 0),
            "pointed_soon": near * (order < 0),
            "pointed_often": np.sqrt(lately),
            "like_points": paired,
            "very_like_points": paired**3,
            "unlike_points": near * (1 - paired) ** 3 * (np.abs(order) <= PAIRED),
            "same_pronoun_points": lately * agree,
            "other_pronoun_points": lately * (np.outer(any_said, any_said) - agree),
            "same_gloss_points": lately * equal(context.code[at]),
            "same_letter_points": lettered * equal(letter),
            "other_letter_points": lettered * (1 - equal(letter)),
        }
        columns: Columns = {
            name: np.log1p((weights.astype(np.float32) @ wide)[point, self._column])
            for name, weights in voters.items()
        }
        weights = paired**2
        columns["share_of_like_points"] = (
            (weights @ wide) / (weights.sum(1, keepdims=True) + 0.2)
        )[point, self._column]
        columns |= self._loci(wide, lately)
        found = table(columns)
        rows = np.hstack([self.rows.values, found.values])
        return (*self.rows.names, *found.names), self.alone._replace(rows=rows)

    def _fit(self, one: Ints, two: Ints) -> Floats:
        """From 1 for points aimed alike to -1 for points far apart. Without pose it is NaN.

        Signers face each other, so another's locus lies on the opposite side.
        """
        signer, (x, y) = self.context.signer[self.places], self._aims.T
        side = np.where(signer[one] == signer[two], 1, -1)
        away = np.hypot(x[one] - side * x[two], y[one] - y[two])
        return np.asarray(2 * np.exp(-away / RADIUS) - 1, np.float32)

    def _loci(self, wide: Floats, lately: Floats) -> Columns:
        """How well a point's aim fits those of the other points that likely mean an option."""
        found = dict.fromkeys(("at_locus", "off_locus"), np.zeros(len(self.signs), np.float32))
        if np.isnan(self._aims).all():
            return found
        numbers = np.arange(len(self.places))
        fit = self._fit(numbers[:, None], numbers)
        weights = lately * ~np.isnan(fit)
        mean = (weights * np.nan_to_num(fit)) @ wide / (weights @ wide + 0.3)
        fits = mean[self.options.point, self._column] * (self.options.name >= FIRST_NAME)
        return {"at_locus": np.maximum(fits, 0), "off_locus": np.maximum(-fits, 0)}
