"""Labelled points, as the tracker learns from them and is checked against them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from signloci.coref import constraints
from signloci.coref.loci import corrections
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.evidence import Option
from signloci.document import Document


class Answer(NamedTuple):
    """What a point is known to mean."""

    chain: str | None  # empty for nothing, and None if only the function is known
    named_by: frozenset[int] = frozenset()  # places in Document.signs
    function: str = ""

    def is_given_by(self, option: Option, discourse: Discourse) -> bool:
        if option.sign < 0:
            return not self.named_by
        return not self.named_by.isdisjoint(discourse.named_at[discourse.key[option.sign]])


class Lesson(NamedTuple):
    """A tagged document, and answers by place. The tracker is not shown the document's chains."""

    document: Document
    answers: Mapping[int, Answer]
    weight: float = 1.0


def from_corrections(document: Document) -> Lesson:
    """What a person has said of a document's points. A model's labels are no answers."""
    signs = document.signs
    discourse = Discourse(document, constraints.fixed_chains(signs))
    told = corrections.told(discourse)
    namers = {key: frozenset(places) for key, places in discourse.named_at.items()}
    answers = {}
    for place in sorted(discourse.points):
        sign = signs[place]
        function = sign.function if "function" in sign.human else ""
        if place in told and (function == "other" or sign.human & {"chain", "referent"}):
            key = told[place].key
            answers[place] = Answer(key, namers.get(key, frozenset()), function)
        elif function:
            answers[place] = Answer(None, function=function)
    # Only the signs are needed, and a corpus of parsed files would not fit in memory.
    return Lesson(replace(document, source=None, pose={}), answers)


def marked(lesson: Lesson, resolved: Document) -> Iterator[tuple[int, bool]]:
    """For each point whose meaning is known, whether a resolver's referent is right.

    It is if it has the same gloss, less variant marks, as a sign that names the thing, or if there
    is no referent and no such sign.
    """
    signs = resolved.signs
    bases = {sign.gloss: sign.reading.base for sign in signs}
    wanted: dict[frozenset[int], set[str]] = {}
    for place, answer in lesson.answers.items():
        if answer.chain is None:
            continue
        if answer.named_by not in wanted:
            wanted[answer.named_by] = {signs[other].reading.base for other in answer.named_by}
        referent = signs[place].referent
        right = bases.get(referent) in wanted[answer.named_by] if answer.named_by else not referent
        yield place, right
