"""The locus tracker: it says what each point means, how sure that is, and why.

`discourse` finds the signs that may name something, and `options` those that a point may mean.
`context`, `alignment` and `evidence` gather what speaks for each, and `passage` what other points
add. `tracker` weighs it with the network of a `model`. `letters`, `persons` and `chains` then hold
to what the file and its annotators say, and `reasons` puts it in words.
"""

from pathlib import Path

from signloci.coref import constraints
from signloci.coref.loci import corrections, letters, model, reasons, tracker, verbs
from signloci.coref.loci.arrays import places_of
from signloci.coref.loci.chains import Chains, Choice
from signloci.coref.loci.context import Context
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.model import Model
from signloci.coref.loci.options import ADDRESSEE, NOTHING
from signloci.coref.loci.persons import People, Person
from signloci.coref.loci.sign_types import POINT
from signloci.coref.loci.tags import function_by_tag, tags_for
from signloci.coref.resolution import Resolution
from signloci.document import Document, Link

__all__ = ["Model", "resolve", "resolve_with"]


def resolve(document: Document, model_path: Path | None = None) -> Resolution:
    """Resolve with the shipped weights, or with a model from `train resolver`."""
    return resolve_with(document, model.shipped() if model_path is None else model.load(model_path))


def resolve_with(document: Document, weights: Model) -> Resolution:
    """Each point's link, function and confidence. What a person has said is taken as certain."""
    discourse = Discourse(document, constraints.fixed_chains(document.signs))
    marks, glosses = verbs.read_marks(discourse), corrections.Glosses(discourse)
    people, chains = People(discourse, glosses), Chains(discourse, marks.letters)
    found = Resolution(author="loci", arguments=marks.arguments)
    persons = dict(people.points())
    if discourse.points:
        context, told = Context(discourse, marks.letters), corrections.told(discourse, glosses)
        judgements = list(tracker.judge(context, weights.network, told))
        runs = letters.runs(context, judgements, marks.letters, told)
        chosen = chains.choose(context, judgements, runs, told)
        for judgement in judgements:
            place = judgement.place
            _label(found, discourse, judgement, chosen[place], told.get(place))
            if chosen[place].belief.name == ADDRESSEE:
                persons[place] = people.addressee(place)
    _link_persons(found, discourse, chains, persons)
    chains.complete(marks.mentions)
    found.links |= chains.links
    for place in places_of(discourse.word_class == POINT):
        if place not in found.links:
            found.unchained.setdefault(place, Link(reason="the gloss says that it does not refer"))
    found.naming, found.tags = chains.naming(), tags_for(document, found.functions)
    return found


def _label(
    found: Resolution,
    discourse: Discourse,
    judgement: tracker.Judgement,
    choice: Choice,
    told: corrections.Told | None,
) -> None:
    place, refers = judgement.place, choice.belief.name != NOTHING
    found.functions[place] = function = _function(discourse, place, choice)
    if told is None:
        link = reasons.explain(discourse, judgement, choice)
    elif told.gloss_says:
        link = Link(choice.antecedent, (("target", 1.0),), "the gloss says what it points at")
        found.names.update({place: told.gloss_says} if told.named < 0 else {})
    else:
        link = Link(choice.antecedent, (("told", 1.0),), "a person said so")
    found.confidence[place] = 1.0 if told else reasons.confidence(choice.belief.probability)
    (found.links if refers or function != "other" else found.unchained)[place] = link


def _function(discourse: Discourse, place: int, choice: Choice) -> str:
    """What a person or the gloss says, or else the likeliest. Only `other` has no referent."""
    sign, refers = discourse.signs[place], choice.belief.name != NOTHING
    if "function" in sign.human and not (refers and sign.function == "other"):
        return sign.function
    if refers or ("referent" in sign.human and "chain" not in sign.human):
        stated = sign.reading.function or function_by_tag(sign, discourse.convention)
        return stated or tracker.FUNCTIONS[choice.belief.function]
    return sign.reading.function or "other"


def _link_persons(
    found: Resolution, discourse: Discourse, chains: Chains, persons: dict[int, Person]
) -> None:
    """Join the points at each signer, and at each person who is quoted."""
    last: dict[tuple[object, ...], int] = {}
    for place, person in sorted(persons.items()):
        sign = discourse.signs[place]
        key = discourse.key[person.mention] or person.mention if person.mention >= 0 else ""
        who = (person.signer, person.name.casefold(), key, person.group and sign.reading.person)
        antecedent, last[who] = last.get(who), place
        if person.mention >= 0 and not person.group:
            is_noun = discourse.key[person.mention]
            antecedent = chains.join(place, person.mention) if is_noun else person.mention
        elif not person.group and discourse.meant.get(place) != (
            name := person.name or person.signer
        ):
            found.names[place] = name
        if place in found.links:  # a third-person gloss, with its own reason and confidence
            found.links[place].antecedent = antecedent
            continue
        relation = "first_person" if sign.reading.person == 1 else "second_person"
        found.links[place] = Link(antecedent, ((relation, 1.0),), person.reason)
        found.confidence[place] = person.confidence
