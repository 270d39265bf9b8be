"""The resolvers that are compared, and the recipe for the locus tracker's shipped model."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from signloci.coref import constraints, multigraph
from signloci.coref.loci import Model, retraining, training
from signloci.coref.loci.discourse import is_tracked
from signloci.coref.loci.training import Labelled
from signloci.coref.referents import participants
from signloci.coref.resolution import Resolution
from signloci.document import Document, Kind, Link
from signloci.metrics.referents import without_letters

Resolver = Callable[[Document], Resolution]

paper: Resolver = multigraph.resolve

WEIGHTS = {"Swedish": 1.0, "ASL": 2.5, "DGS": 2.5}
"""Swedish has over ten times the points of the others, which would else hardly count."""
_RULE_REACH = 8


def simple_rule(document: Document) -> Resolution:
    """The sign just before, if it is no verb, gesture or point; else a point within eight signs."""
    signs, links = document.signs, {}
    last: dict[str, int] = {}
    for place, who in participants(document).items():
        links[place], last[who] = Link(last.get(who)), place
    start, last_point = 0, None
    for utterance in document.utterances:
        for place, sign in enumerate(utterance.signs, start):
            if not is_tracked(sign) or sign.reading.function:  # $INDEX alone
                continue
            before = signs[place - 1].reading
            barred = before.kind in (Kind.GESTURE, Kind.POINT) or "verb" in before.marks
            if place > start and not barred:
                links[place] = Link(place - 1)
            elif last_point is not None and place - last_point <= _RULE_REACH:
                links[place] = Link(last_point)
            last_point = place
        start += len(utterance.signs)
    return Resolution(links=links)


def resolved(document: Document, resolver: Resolver) -> Document:
    """A copy that the resolver has labelled without seeing the answers."""
    copy = retraining.unlabelled(document)
    constraints.apply(copy, resolver(copy))
    return copy


def trained(corpora: Mapping[str, Sequence[Labelled]]) -> Model:
    """From nothing, on documents by language."""
    return training.train(
        [
            version._replace(weight=version.weight * WEIGHTS[language])
            for language, documents in corpora.items()
            for labelled in documents
            for version in _versions(labelled)
        ]
    )


def _versions(labelled: Labelled) -> Iterator[Labelled]:
    """Other corpora have less in them, or have corrections. So each is also learned that way."""
    document, answers = labelled.document, labelled.answers
    hidden = without_letters(document)
    yield Labelled(hidden, answers)
    yield Labelled(training.without_translations(hidden), answers, 0.2)
    yield Labelled(training.without_word_lists(hidden), answers, 0.1)
    yield Labelled(hidden, answers, 0.2, checked=0.4)
    if any(a.gloss != b.gloss for a, b in zip(document.signs, hidden.signs, strict=True)):
        yield Labelled(document, answers, 0.4)
