"""Saying why: the evidence for a choice in plain words, and its runners-up."""

from signloci.coref.loci.chains import Choice
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.glossary import REASONS
from signloci.coref.loci.options import ADDRESSEE, NOTHING, UNNAMED
from signloci.coref.loci.tracker import Belief, Judgement
from signloci.document import Candidate, Link

RUNNERS_UP = 3
CAUTION = 0.1
"""The network is so much too sure of its surest answers, by cross-validation."""
_SAID = 2  # reasons, so that they fit on a line
_NAMELESS = {
    UNNAMED: "no sign seems to name what it means",
    ADDRESSEE: "it seems to be aimed at the addressee",
    NOTHING: "it seems to refer to nothing",
}


def explain(discourse: Discourse, judgement: Judgement, choice: Choice) -> Link:
    place, chosen = judgement.place, choice.belief
    evidence = judgement.evidence if chosen.sign >= 0 else []
    support = [REASONS[name] for name, _ in evidence if name in REASONS][:_SAID]
    if choice.by_letter:
        evidence = [("same_letter_points", 1.0)]
        letter = discourse.signs[place].reading.locus
        support = [f"the points at locus {letter} go together, and apart from other loci"]
    others = [each for each in judgement.ranked if each.sign >= 0 and each.name != chosen.name]
    most = min(chosen.probability, 1 - chosen.probability)
    runners_up = tuple(
        Candidate(
            each.sign, confidence(min(each.probability, most)), _whence(discourse, place, each)
        )
        for each in others[:RUNNERS_UP]
    )
    reason = "; ".join([_whence(discourse, place, chosen), *support])
    return Link(choice.antecedent, tuple(evidence), reason, runners_up)


def confidence(probability: float) -> float:
    """Only a person, or the gloss itself, is certain."""
    return round(probability * (1 - CAUTION * probability), 3) or 0.001


def _whence(discourse: Discourse, place: int, belief: Belief) -> str:
    """Where an option comes from, as seen from the point."""
    if belief.sign < 0:
        return _NAMELESS[belief.name]
    gloss, away = discourse.signs[belief.sign].gloss, abs(place - belief.sign)
    if discourse.utterance_of[belief.sign] == discourse.utterance_of[place]:
        return f"{gloss} is in this utterance"
    if belief.sign > place:
        return f"{gloss} is signed {'just after' if away == 1 else f'{away} signs later'}"
    return f"{gloss} was signed {'just before' if away == 1 else f'{away} signs ago'}"
