"""The stages in order: the one entry that the command line, the library and the web page share."""

from collections.abc import Collection
from os import PathLike
from typing import TYPE_CHECKING, Protocol

from signloci import conventions
from signloci.conventions.linearize import linearize
from signloci.document import LABELS, Document, edits, stages, view
from signloci.document.fields import ENTITY_NAME
from signloci.document.layers import with_values
from signloci.formats.options import several
from signloci.pipeline.reading import (
    Names,
    Sources,
    StrPath,
    read,
    read_all,
    read_glosses,
    read_pairs,
)
from signloci.pipeline.writing import output_format, refuse_to_overwrite, write, write_merged
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci import coref, tagging

__all__ = [
    "Names",
    "Sources",
    "StrPath",
    "annotate",
    "demo_document",
    "output_format",
    "read",
    "read_all",
    "read_glosses",
    "read_pairs",
    "refuse_to_overwrite",
    "write",
    "write_merged",
]

_GO_WITH = {
    "chain": ("mentions", "certainty", "words", "word_places"),
    "referent": (ENTITY_NAME,),
}
"""What says no more once a label is replaced."""


class Drafter(Protocol):
    """A translator, as `annotate` uses it."""

    def stage(self) -> stages.Stage: ...


def annotate(
    document: Document,
    *,
    resolver: "coref.Choice" = "loci",
    tagger: "tagging.Choice" = None,
    translator: StrPath | Drafter | None = None,
    replace: Names = (),
) -> Document:
    """Run the models in place. A person's labels are kept, but for those that `replace` names."""
    from signloci import coref, tagging

    conventions.required_by(document)
    # A trained tagger's tag set may have no place for the tag that a point's function calls for.
    wanted = [tagging.stage(tagger), coref.stage(resolver, retag=tagger is None)]
    if isinstance(translator, str | PathLike):
        from signloci import translation

        translator = translation.load(translator)
    wanted += [translator.stage()] if translator else []
    if labels := labels_named(several(replace)):
        _forget(document, labels)
    stages.run(document, *wanted)
    return document


def labels_named(names: Collection[str]) -> set[str]:
    """The labels that `--replace` means."""
    labels = {name.lower() for name in names}
    if unknown := labels.difference(LABELS, ["all"]):
        raise SignlociError(
            f"there is no label called {min(unknown)!r}.",
            f"Choose from {', '.join(LABELS)} or all.",
        )
    return set(LABELS) if "all" in labels else labels


def demo_document() -> Document:
    from signloci.formats.pose import geometry
    from signloci.pipeline import sample

    document = sample.conversation()
    linearize(document, conventions.load(document.convention))
    geometry.locate(document)
    return document


def _forget(document: Document, labels: set[str]) -> None:
    edits.take(document)
    fields = labels.union(*(_GO_WITH.get(label, ()) for label in labels))
    layers = (each.without(fields) if each.is_checked else each for each in document.layers)
    document.layers = with_values(layers)
    view.show(document)
