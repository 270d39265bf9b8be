"""The locus tracker: it follows a discourse entity by entity, and says what each point means.

`discourse` finds the signs that may name something. For each point, `evidence` lists its options,
`tracker` weighs them, and `memory` and `space` keep the salience and the loci that result.
`chains`, `persons`, `verbs`, `functions` and `reasons` turn the judgements into labels.
"""

from pathlib import Path

from signloci.coref import constraints
from signloci.coref.loci import corrections, model, persons, verbs
from signloci.coref.loci.chains import Chains
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.functions import function_of
from signloci.coref.loci.model import Model
from signloci.coref.loci.reasons import explain
from signloci.coref.loci.tracker import Tracker
from signloci.coref.resolution import Resolution
from signloci.document import Document, Kind, Link

__all__ = ["Model", "resolve", "resolve_with"]


def resolve(document: Document, model_path: Path | None = None) -> Resolution:
    """Resolve with the shipped weights, or with a model from `train resolver`."""
    return resolve_with(document, model.shipped() if model_path is None else model.load(model_path))


def resolve_with(document: Document, weights: Model) -> Resolution:
    """Each point's link, function and confidence. What a person has said is taken as certain."""
    discourse = Discourse(document, constraints.fixed_chains(document.signs))
    marks = verbs.read_marks(discourse)
    tracker, chains = Tracker(discourse, weights.referent, marks.letters), Chains(discourse)
    functions, confidence = {}, {}
    unchained: dict[int, Link] = {}  # why a point refers to nothing
    for place, link, sure in persons.links(discourse.signs, discourse.meant):
        chains.links[place], confidence[place] = link, sure
    for judgement in tracker.run(corrections.told(discourse)):
        place = judgement.point.place
        functions[place] = function_of(judgement, weights.function)
        confidence[place] = (
            1.0 if judgement.told else weights.confidence(judgement.ranked[0].probability)
        )
        if functions[place] == "other":
            unchained[place] = explain(tracker, judgement, None, weights)
        else:
            chains.links[place] = explain(tracker, judgement, chains.antecedent(judgement), weights)
    chains.complete(marks.mentions)
    for place, sign in enumerate(discourse.signs):
        if sign.reading.kind is Kind.POINT and place not in chains.links:
            unchained.setdefault(place, Link(reason="the gloss says that it does not refer"))
    return Resolution(
        author="loci",
        links=chains.links,
        unchained=unchained,
        naming=chains.naming(),
        functions=functions,
        confidence=confidence,
        arguments=marks.arguments,
    )
