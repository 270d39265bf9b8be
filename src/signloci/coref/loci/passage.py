"""A run of points that are judged together, and what they tell about each other.

In the first pass, a point speaks for its neighbours only as far as its meaning is known: from a
noun beside it, or from a person. In the second, it speaks for whatever the first pass found.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from signloci.coref.loci import network
from signloci.coref.loci.arrays import Columns, Floats, Ints, stacked
from signloci.coref.loci.context import Context
from signloci.coref.loci.evidence import Evidence
from signloci.coref.loci.network import Inputs
from signloci.coref.loci.options import FIRST_NAME, NAMELESS, Options, as_rows, list_options
from signloci.coref.loci.space import aim_of
from signloci.coref.loci.words import PRONOUNS

RADIUS = 0.8
"""Of a locus, in shoulder widths."""
LIFETIME = 100
"""The signs after which a point counts for 1/e as evidence of a locus."""
BESIDE = 0.5
"""About how often a noun beside a point names what it means."""
AGREEMENT, SAME_PRONOUN, AGREEMENT_REACH = 4, 3, 50
"""In the second pass: how much likelier an option gets if all other points mean it, how much more a
point with the same pronoun counts, and the signs after which one counts for 1/e. By
cross-validation."""
LENGTH, MARGIN = 128, 24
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
        self.options, self.places = options, context.points[points]
        self._context, self._points = context, points
        self._evidence = Evidence(context, points, options)
        self.signs = self._evidence.sign  # by option: the nearest sign with its name, or -1

    def inputs(self, told: Mapping[int, int]) -> tuple[tuple[str, ...], Inputs]:
        """The names of the evidence for an option, and all that the network is to see."""
        context, options, at = self._context, self.options, self.places
        columns = self._evidence.columns()
        named = options.name >= FIRST_NAME
        beside = np.maximum(columns["noun_just_before"], columns["noun_just_after"])
        others = self._votes(self._known(told, BESIDE * beside))
        others |= {each: options.name == number for number, each in enumerate(NAMELESS)}
        values = np.vstack([stacked(columns), self._evidence.sign_values, stacked(others)])
        values[: -len(others)] *= named
        code = context.code
        return (*columns, *context.of_signs, *others), Inputs(
            values.T,
            options.point,
            context.point_values[:, self._points].T,
            network.buckets(code[self.signs]),
            network.buckets(code[at], code[context.previous[at]], code[context.next[at]], first=1),
        )

    def agreement(self, probability: Floats, told: Mapping[int, int]) -> Floats:
        """The second pass: a factor for each option, by how far the points nearby mean it too."""
        context, at, (point, name, _) = self._context, self.places, self.options
        names, column = np.unique(name, return_inverse=True)
        belief = np.zeros((len(at), len(names)), np.float32)  # points by names
        belief[point, column] = self._known(told, probability)
        said = context.pronouns[: PRONOUNS.index("this"), self._points]
        said = said / (np.linalg.norm(said, axis=0) + 0.2)  # a distant pronoun stays faint
        weight = np.exp(np.abs(at[:, None] - at).astype(np.float32) / -AGREEMENT_REACH)
        weight *= 1 + SAME_PRONOUN * (said.T @ said)
        weight *= np.where(_equal(context.code[at]), 1, 0.5)  # another gloss counts half
        np.fill_diagonal(weight, 0)
        share = weight @ belief / (weight.sum(1, keepdims=True) + 0.5)
        return np.asarray(1 + AGREEMENT * share[point, column])

    def _known(self, told: Mapping[int, int], guess: NDArray[Any]) -> Floats:
        """By option: 1 or 0 where a person has said what its point means, and else the guess."""
        given = np.array([told.get(place, -1) for place in self.places.tolist()])
        given = given[self.options.point]
        return np.where(given < 0, guess, self.options.name == given)

    def _votes(self, belief: Floats) -> Columns:
        """For each option, how far other points of some sorts are believed to mean it."""
        context, at, point = self._context, self.places, self.options.point
        voted, column = np.unique(self.options.name * (belief > 0), return_inverse=True)
        wide = np.zeros((len(at), len(voted) + 1), np.float32)  # points by names
        np.maximum.at(wide, (point, column), belief)
        column = voted.searchsorted(self.options.name)
        column[voted.take(column, mode="clip") != self.options.name] = len(voted)
        order = np.subtract.outer(*[np.arange(len(at))] * 2)
        lately = np.exp(np.abs(at[:, None] - at).astype(np.float32) / -LIFETIME) * (order != 0)
        near = (lately * lately) ** 2
        said = context.pronouns[:3, self._points]
        same_pronoun, any_pronoun = said.T @ said, np.outer(said.sum(0), said.sum(0))
        letter = context.letter[at]
        lettered = lately * np.outer(letter > 0, letter > 0)
        voters = {
            "last_point": order == 1,
            "next_point": order == -1,
            "pointed_lately": near * (order > 0),
            "pointed_soon": near * (order < 0),
            "pointed_often": lately,
            "same_pronoun_points": lately * same_pronoun,
            "other_pronoun_points": lately * (any_pronoun - same_pronoun),
            "same_gloss_points": lately * _equal(context.code[at]),
            "same_letter_points": lettered * _equal(letter),
            "other_letter_points": lettered * ~_equal(letter),
        }
        votes = np.log1p(stacked(voters) @ wide)[:, point, column]
        fits = self._fit_of_loci(wide, lately)[point, column] * (self.options.name >= FIRST_NAME)
        loci = {"at_locus": np.maximum(fits, 0), "off_locus": np.maximum(-fits, 0)}
        return dict(zip(voters, votes, strict=True)) | loci

    def _fit_of_loci(self, wide: Floats, lately: Floats) -> Floats:
        """Points by names: from 1 if it is aimed like the points at that name, to -1 if far off."""
        signs = self._context.discourse.signs
        aims = [aim_of(signs[place]) for place in self.places.tolist()]
        if not any(aims):
            return np.zeros_like(wide)
        x, y = np.array([each or (np.nan, np.nan) for each in aims], np.float32).T
        # Signers face each other, so another's locus lies on the opposite side.
        side = np.where(_equal(self._context.signer[self.places]), 1, -1)
        fit = 2 * np.exp(np.hypot(x[:, None] - side * x, y[:, None] - y) / -RADIUS) - 1
        weights = lately * ~np.isnan(fit)
        unsure = BESIDE / 3  # so that a faint vote does not count in full
        return np.asarray((weights * np.nan_to_num(fit)) @ wide / (weights @ wide + unsure))


def _equal(values: Ints) -> np.ndarray:
    return np.equal.outer(values, values)
