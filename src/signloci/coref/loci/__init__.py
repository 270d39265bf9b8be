"""The locus tracker: it follows a discourse entity by entity, and says what each point means.

`discourse` finds the signs that may name something. For each point, `evidence` lists its options,
`tracker` weighs them, and `memory` and `space` keep the salience and the loci that result.
`chains`, `persons`, `functions` and `reasons` turn the judgements into labels.
"""

from pathlib import Path

from signloci.coref import constraints
from signloci.coref.loci import model, persons
from signloci.coref.loci.chains import Chains
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.functions import function_of
from signloci.coref.loci.model import Model
from signloci.coref.loci.reasons import explain
from signloci.coref.loci.tracker import Tracker
from signloci.document import Document

__all__ = ["Model", "resolve", "resolve_with"]


def resolve(document: Document, model_path: Path | None = None) -> None:
    """Label a document with the shipped weights, or with a model from `train resolver`."""
    resolve_with(document, model.shipped() if model_path is None else model.load(model_path))


def resolve_with(document: Document, weights: Model) -> None:
    """Give each point a chain, referent, function, confidence and link. A person's labels stay."""
    discourse = Discourse(document, constraints.fixed_chains(document.signs))
    tracker, chains = Tracker(discourse, weights.referent), Chains(discourse)
    links, functions, confidence = chains.links, {}, {}
    for place, link, sure in persons.links(discourse):
        links[place], confidence[place] = link, sure
    for judgement in tracker.run():
        place = judgement.point.place
        function = judgement.point.sign.reading.function or function_of(judgement, weights.function)
        functions[place] = function
        confidence[place] = round(judgement.ranked[0].probability, 3)
        if function != "other":
            links[place] = explain(tracker, judgement, chains.antecedent(judgement))
    chains.add_repeats()
    constraints.apply(
        document, links, naming=chains.naming, functions=functions, confidence=confidence
    )
