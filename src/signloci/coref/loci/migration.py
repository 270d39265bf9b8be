"""Reading a resolver of version 1, which was a table of weights in log odds.

Training moved the weights that were shipped then towards the user's corrections. So the corrections
are the difference from those weights, and it is added to the same evidence in today's network.
"""

import tomllib
from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np

from signloci.coref.loci.network import Network

_PEOPLE = ("person", "animal")

# Each weight as it was shipped, and today's evidence for the same thing, with the factor between
# their scales. Counts are now half their logarithm, hence 2.
_REFERENT: dict[str, tuple[float, dict[str, float]]] = {
    "in_mind": (0.10, {"noun": 1, "earlier_here": -1, "later_here": -1}),
    "unnamed": (0.23, {"unnamed": 1, "nothing": 1}),
    "noun_just_before": (3.15, {"noun_just_before": 1}),
    "noun_just_after": (0.51, {"noun_just_after": 1}),
    "just_before": (-0.87, {"just_before": 1}),
    "predicate": (-0.70, {"predicate": 1}),
    "signs_before": (-0.84, {"signs_before": 2}),
    "signs_after": (-1.98, {"signs_after": 2}),
    "has_other_point": (-0.60, {"has_other_point": 1}),
    "at_once": (0.52, {"at_once": 1}),
    "proper_noun": (0.70, {"proper_noun": 1}),
    "name_or_spelling": (1.76, {"name_sign": 1, "spelled": 1}),
    "verb": (-0.44, {"verb": 1}),
    "adjective": (-0.11, {"adjective": 1}),
    "form_only": (-0.69, {"form_only": 1}),
    "person": (1.40, dict.fromkeys(_PEOPLE, 1)),
    "group": (1.09, {"group": 1}),
    "place": (0.81, {"place": 1}),
    "named_place": (1.03, {"named_place": 1}),
    "abstract": (-2.00, {"abstract": 1}),
    "utterances_since": (-1.02, {"utterances_since": 2}),
    "other_signer": (0.01, {"other_signer": 1}),
    "last_point": (1.20, {"last_point": 1.4}),
    "named_often": (0.82, {"named_often": 2}),
    "named_again_soon": (1.02, {"named_again_now": 2}),
    "first_mention": (0.25, {"first_mention": 1}),
    "not_translated": (-0.25, {"not_translated": 1}),
    "translated_as_place": (0.11, {"word_at": 1}),
    "named_in_translation": (1.33, {"named_in_translation": 1}),
    "he_or_she": (0.98, {"he_or_she": 1}),
    "mouthed": (0.32, {"mouthed": 1}),
    "one_mouthing": (-0.01, {"one_mouthing": 1}),
    "at_locus": (2.19, {"at_locus": 1}),
    "off_locus": (-0.11, {"off_locus": 1}),
    "same_letter": (4.00, {"same_letter": 1}),
    "other_letter": (-4.00, {"other_letter": 1}),
    "locative_at_place": (1.27, {"locative_at_place": 1}),
    "pronoun_at_people": (1.00, {"pronoun_at_people": 1}),
}
_FUNCTIONS = ("pronoun", "determiner", "locative", "other")
_FUNCTION: dict[str, tuple[tuple[float, ...], tuple[str, ...]]] = {
    "always": ((1.38, -0.74, -0.31, -0.33), ("always",)),
    "at_nothing": ((-1.14, -0.82, 0.26, 1.71), ("unnamed",)),
    "named_beside": ((-1.20, 1.85, 0.10, -0.75), ("noun_just_before", "noun_just_after")),
    "noun_precedes": ((-0.40, 0.35, 0.29, -0.23), ("follows_noun",)),
    "noun_follows": ((-0.30, 0.81, 0.07, -0.58), ("precedes_noun",)),
    "starts_utterance": ((0.24, 0.06, -0.50, 0.19), ("starts_utterance",)),
    "at_place": ((-0.20, -0.30, 1.68, -1.19), ("place", "named_place")),
    "at_people": ((0.37, 0.57, -0.42, -0.53), (*_PEOPLE, "group")),
    "he_she_or_they": ((0.93, 0.11, -0.41, -0.62), ("he_said", "she_said", "they_said")),
    "there": ((-0.40, 0.19, 0.35, -0.14), ("there_said",)),
    "in_or_from": ((-0.31, -0.15, 0.46, 0.01), ("word_at",)),
}

_Weights = dict[str, Annotated[float, msgspec.Meta(ge=-100, le=100)]]


class _Version1(msgspec.Struct):
    referent: _Weights
    function: dict[str, _Weights]


def shifted(
    network: Network, text: str, evidence: Sequence[str], point_evidence: Sequence[str]
) -> Network:
    """Today's network with the corrections in `text`. Raises ValueError or KeyError if damaged."""
    theirs = msgspec.convert(tomllib.loads(text), _Version1)
    direct, point_direct = network.direct.copy(), network.point_direct.copy()
    rows = dict(zip(evidence, direct, strict=True))
    rows |= dict(zip(point_evidence, point_direct, strict=True))
    for name, (shipped, today) in _REFERENT.items():
        for each, factor in today.items():
            rows[each] += factor * (theirs.referent.get(name, shipped) - shipped)
    for name, (weights, names) in _FUNCTION.items():
        pairs = zip(_FUNCTIONS, weights, strict=True)
        change = np.array([theirs.function[f].get(name, was) - was for f, was in pairs])
        change -= change[:3].mean()
        for each in names:
            rows[each] += change[:3]
        if name in ("always", "at_nothing"):
            rows["nothing"] += change[3]
    return network._replace(direct=direct, point_direct=point_direct)
