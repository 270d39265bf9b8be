"""A stage reads the view and returns a layer. It changes nothing itself."""

from collections.abc import Callable
from graphlib import TopologicalSorter
from typing import NamedTuple

from msgspec.structs import replace

from signloci.document import edits, view
from signloci.document.layers import Layer, with_values
from signloci.document.transcript import Document


class Stage(NamedTuple):
    name: str
    label: Callable[[Document], Layer]
    gives: tuple[str, ...]  # the fields in which it replaces whatever a model said before
    needs: tuple[str, ...] = ()  # the fields that it reads, if another stage gives them


def run(document: Document, *stages: Stage) -> None:
    """Add each stage's layer, after those of the stages that it needs, and show the view."""
    edits.take(document)
    givers = {field: stage for stage in stages for field in stage.gives}
    before = {
        stage: [givers[field] for field in stage.needs if field in givers] for stage in stages
    }
    for stage in TopologicalSorter(before).static_order():
        add_layer(document, stage)
        view.show(document)


def add_layer(document: Document, stage: Stage) -> None:
    """Put the stage's layer in place of its earlier one. The view stays as it was."""
    layer = stage.label(document)
    kept = (
        each if each.is_checked else each.without(stage.gives)
        for each in document.layers
        if each.author.stage != stage.name
    )
    added = Layer(replace(layer.author, stage=stage.name), layer.columns)
    document.layers = with_values([*kept, added])
