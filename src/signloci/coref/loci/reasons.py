"""Saying why: the weighted evidence for a judgement, in words, and its runners-up."""

from operator import itemgetter

from signloci.coref.loci.glossary import REFERENT
from signloci.coref.loci.model import Model
from signloci.coref.loci.tracker import Belief, Judgement, Tracker
from signloci.document import Candidate, Link

RUNNERS_UP = 3
_REASONS = 3
_NOTICEABLE = 0.05


def explain(tracker: Tracker, judgement: Judgement, antecedent: int | None, model: Model) -> Link:
    if judgement.told:
        return Link(antecedent, (("told", 1.0),), "a person said so")
    chosen, *others = judgement.ranked
    weights = tracker.weights
    features = tracker.features(chosen.option)
    evidence = [
        (name, round(weight, 2))
        for name, value in features.items()
        if abs(weight := weights[name] * value) >= _NOTICEABLE
    ]
    evidence.sort(key=itemgetter(1), reverse=True)
    support = [
        REFERENT[name].says
        for name, weight in evidence
        if weight > 0 and weights[name] > 0 and REFERENT[name].source != "baseline"
    ]
    reason = "; ".join([_whence(tracker, judgement, chosen), *support[:_REASONS]])
    runners_up = [
        Candidate(
            each.option.sign, model.confidence(each.probability), _whence(tracker, judgement, each)
        )
        for each in others[: RUNNERS_UP + 1]
        if each.option.sign >= 0
    ]
    return Link(antecedent, tuple(evidence), reason, tuple(runners_up[:RUNNERS_UP]))


def _whence(tracker: Tracker, judgement: Judgement, belief: Belief) -> str:
    """Where an entity comes from, as seen from the point."""
    option, place = belief.option, judgement.point.place
    if option.entity is None:
        return "no sign nearby or in mind is a likely referent"
    if option.sign < 0:
        last = max(option.entity.pointed, option.entity.grounded)
        return f"it goes on from the point {_ago(place - last)}"
    gloss = tracker.discourse.signs[option.sign].gloss
    if option.nearby or option.sign > place:
        return f"{gloss} is named here"
    if option.entity.pointed > option.sign:
        return f"{gloss} was pointed at {_ago(place - option.entity.pointed)}"
    return f"{gloss} was named {_ago(place - option.sign)}"


def _ago(signs: int) -> str:
    return "just before" if signs == 1 else f"{signs} signs ago"
