"""Whether a point is a pronoun, a determiner, a locative or something else."""

from collections.abc import Mapping

from signloci.coref.loci.discourse import PEOPLE, PLACES
from signloci.coref.loci.evidence import Features
from signloci.coref.loci.tracker import Judgement, Weights, weigh

FUNCTIONS = ("pronoun", "determiner", "locative", "other")


def signals(judgement: Judgement) -> Features:
    """A point's function follows from what it likely means, and from where that is named."""
    point = judgement.point
    discourse, translation, place = point.discourse, point.translation, point.place
    features: Features = {
        "always": 1,
        "he_she_or_they": translation.pronoun,
        "there": translation.there,
        "starts_utterance": place in discourse.openings,
        "noun_precedes": place - 1 in discourse.nouns and discourse.together(place - 1, place),
        "noun_follows": place + 1 in discourse.nouns and discourse.together(place + 1, place),
        **dict.fromkeys(("named_beside", "at_place", "at_people", "at_nothing"), 0.0),
    }
    for belief in judgement.ranked:
        named, probability = belief.option.sign, belief.probability
        if named < 0:
            features["at_nothing"] += probability
            continue
        if belief.option.nearby and abs(discourse.step[named] - discourse.step[place]) <= 1:
            features["named_beside"] += probability
        meaning = discourse.meaning(named)
        if meaning.sort in PLACES:
            features["at_place"] += probability
        elif meaning.sort in PEOPLE:
            features["at_people"] += probability
        if belief is judgement.ranked[0]:
            features["in_or_from"] = not translation.places.isdisjoint(meaning.words)
    return features


def function_of(judgement: Judgement, weights: Mapping[str, Weights]) -> str:
    """What a person or the gloss says, or else the likeliest. Only `other` has no referent."""
    sign = judgement.point.sign
    refers = judgement.ranked[0].option.entity is not None
    if "function" in sign.human and not (refers and sign.function == "other"):
        return sign.function
    if judgement.point.discourse.fixed.get(judgement.point.place) == "":
        return sign.reading.function or "other"
    if sign.reading.function:
        return sign.reading.function
    features = signals(judgement)
    possible = FUNCTIONS[:-1] if refers or judgement.told or sign.reading.locus else FUNCTIONS
    return max(possible, key=lambda name: weigh(features, weights[name]))
