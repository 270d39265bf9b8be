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
from signloci.document import Document, Kind, Link

__all__ = ["Model", "resolve", "resolve_with"]


def resolve(document: Document, model_path: Path | None = None) -> None:
    """Label a document with the shipped weights, or with a model from `train resolver`."""
    resolve_with(document, model.shipped() if model_path is None else model.load(model_path))


def resolve_with(document: Document, weights: Model) -> None:
    """Give each point a chain, referent, function, confidence and link. A person's labels stay."""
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
    constraints.apply(
        document, chains.links, naming=chains.naming(), functions=functions, confidence=confidence
    )
    for place, sign in enumerate(discourse.signs):
        if sign.link is None and sign.reading.kind is Kind.POINT and "chain" not in sign.human:
            sign.link = unchained.get(place) or Link(reason="the gloss says that it does not refer")
            sign.confidence = confidence.get(place, 1.0)
    verbs.link_arguments(discourse.signs, marks)
