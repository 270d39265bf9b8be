"""A point's part of speech, and its function, each of which follows from the other."""

from collections.abc import Mapping

from signloci import conventions
from signloci.document import Document, Sign


def tags_for(document: Document, functions: Mapping[int, str]) -> dict[int, str]:
    """By place, as the convention's `point_tags` say. A person's tag is left alone."""
    tags, signs = conventions.of(document).definition.point_tags, document.signs
    return {
        place: tags[function]
        for place, function in functions.items()
        if function in tags and signs[place].human.isdisjoint(("upos", "xpos"))
    }


def function_by_tag(sign: Sign, convention: conventions.Convention) -> str:
    """What a person's tag says. PRON says nothing, since many corpora give it to every point."""
    if sign.human.isdisjoint(("upos", "xpos")) or sign.upos == "PRON":
        return ""
    tags = convention.definition.point_tags
    return next((function for function, tag in tags.items() if tag == sign.upos), "")
