"""Layers: the labels of one author, as a column of values for each field."""

from collections.abc import Collection, Iterable
from typing import Any, Literal

from msgspec import Struct

Columns = dict[str, dict[str, Any]]
"""By field, then by the id of a sign, utterance or entity. An emptied label is the value ""."""


class Author(Struct, frozen=True):
    """A model, a person, or the input file, whose labels people gave before signloci saw it."""

    kind: Literal["model", "file", "person"]
    name: str = ""
    stage: str = ""  # of a model: running that stage again replaces the layer


FILE, PERSON, MODEL = Author("file"), Author("person"), Author("model")
PROGRAM = Author("person", "a program")
"""A person with a name, as here or in the workbench, gave their labels after the file was read."""


class Layer(Struct):
    """Copies of a document share layers. So one that a document holds is replaced, not changed."""

    author: Author
    columns: Columns = {}

    @property
    def is_checked(self) -> bool:
        return self.author.kind != "model"

    def put(self, field: str, id: str, value: Any) -> None:
        self.columns.setdefault(field, {})[id] = value

    def without(self, fields: Collection[str]) -> "Layer":
        kept = {field: column for field, column in self.columns.items() if field not in fields}
        return Layer(self.author, kept)

    def less(self, labels: Columns) -> "Layer":
        """Without the labels that `labels` has a value for."""
        columns = dict(self.columns)
        for field in labels.keys() & columns.keys():
            gone = labels[field]
            columns[field] = {id: value for id, value in columns[field].items() if id not in gone}
        return Layer(self.author, columns)


def combined(layers: Iterable[Layer]) -> Columns:
    """Every value, with a later layer's in place of an earlier one's."""
    columns: Columns = {}
    for layer in layers:
        for field, column in layer.columns.items():
            if column:
                columns[field] = columns[field] | column if field in columns else column.copy()
    return columns


def with_values(layers: Iterable[Layer]) -> list[Layer]:
    return [layer for layer in layers if any(layer.columns.values())]


def chains_in(layers: Iterable[Layer]) -> dict[str, str]:
    """The one column of `combined` that says which chain each sign is in."""
    return {id: chain for layer in layers for id, chain in layer.columns.get("chain", {}).items()}


class Record(Struct, omit_defaults=True):
    """What a file says about the input that a document in it was made from."""

    name: str = ""  # a hint of its name
    transcript: str = ""  # a fingerprint of all but its labels; empty if this file is the original
    annotated: bool = False  # whether it was itself signloci's output
    models: dict[str, str] = {}  # by field, the model that gave the unchecked values


class History(Struct):
    """How a document that was read from signloci's own output differs from its input."""

    record: Record
    written: Columns = {}  # for each label edited since: the fingerprint of a person's value then
    input: Columns = {}  # for each label corrected in this file: a hint of the input's value
    continues: bool = False  # whether it is about to be written as the next version of that file
    has_inputs_transcript: bool = False  # and whether that has just been taken from the input
