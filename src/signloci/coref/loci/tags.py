"""A point's part of speech, which follows from its function."""

from collections.abc import Mapping

from signloci import conventions
from signloci.document import Document


def tags_for(document: Document, functions: Mapping[int, str]) -> dict[int, str]:
    """By place, as the convention's `point_tags` say. A person's tag is left alone."""
    tags, signs = conventions.of(document).definition.point_tags, document.signs
    return {
        place: tags[function]
        for place, function in functions.items()
        if function in tags and signs[place].human.isdisjoint(("upos", "xpos"))
    }
