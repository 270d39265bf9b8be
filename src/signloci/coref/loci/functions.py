"""Whether a point is a pronoun, a determiner, a locative or something else."""

from collections.abc import Mapping

from signloci.coref.loci.evidence import Features
from signloci.coref.loci.tracker import Judgement, Weights, weigh

FUNCTIONS = ("pronoun", "determiner", "locative", "other")


def signals(judgement: Judgement) -> Features:
    """A point's function follows from what it likely means, and from where that is named."""
    point = judgement.point
    discourse, translation = point.discourse, point.translation
    features: Features = {
        "always": 1,
        "noun_before": 0,
        "noun_after": 0,
        "at_place": 0,
        "at_person": 0,
        "at_nothing": 0,
        "he_she_or_they": translation.one or translation.several,
        "there": translation.there,
        "starts_utterance": not discourse.together(point.place - 1, point.place),
    }
    for belief in judgement.ranked:
        named, probability = belief.option.sign, belief.probability
        if named < 0:
            features["at_nothing"] += probability
            continue
        if belief.option.nearby and abs(discourse.step[named] - discourse.step[point.place]) <= 1:
            features["noun_before" if named < point.place else "noun_after"] += probability
        meaning = discourse.meaning(named)
        if meaning.noun_class in ("place", "named_place"):
            features["at_place"] += probability
        elif meaning.noun_class in ("person", "group"):
            features["at_person"] += probability
    chosen = judgement.ranked[0].option.sign
    if chosen >= 0:
        words = discourse.meaning(chosen).words
        features["in_or_from"] = any(word in translation.places for word in words)
    return features


def function_of(judgement: Judgement, weights: Mapping[str, Weights]) -> str:
    """The likeliest function. A point that has a referent does refer, so it is not `other`."""
    features = signals(judgement)
    refers = judgement.ranked[0].option.entity is not None
    return max(
        FUNCTIONS[:-1] if refers else FUNCTIONS, key=lambda name: weigh(features, weights[name])
    )
