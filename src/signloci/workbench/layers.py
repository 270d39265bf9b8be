"""An annotator's work as Documents: one more layer on the transcript, shown by the one view."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path

from signloci.coref import constraints
from signloci.document import LABELS, Author, Document, Layer, Sign, merge, stages, view
from signloci.document.fields import DRAFT, ENTITY_NAME
from signloci.document.layers import MODEL, with_values
from signloci.workbench.labels import Labels
from signloci.workbench.numbers import Numbers
from signloci.workbench.store import Project
from signloci.workbench.team import Annotator


def read_layers(path: str | PathLike[str], *, final: bool = False) -> dict[str, list[Document]]:
    """Each annotator's name, and every transcript with only that annotator's labels."""
    with Project(Path(path)) as project:
        transcripts = [transcript.id for transcript in project.transcripts()]
        return {
            person.name: [own_document(project, key, person) for key in transcripts]
            for person in project.team.present()
            if final or not person.final
        }


def own_document(project: Project, transcript: int, person: Annotator) -> Document:
    """Without the labels that came in the file, on which every two layers would agree."""
    labels = project.labels(transcript, person.id).read()
    return Stack(project.document(transcript), person.name).alone(labels)


def is_label(field: str) -> bool:
    """Whether a field is one of the model of annotation, and not the workbench's own."""
    return field in LABELS or field == ENTITY_NAME or field.startswith(DRAFT)


class Stack:
    """A transcript with the models' layers and the file's, on which a person's labels are laid.

    Each method shows them on the one `document`, and returns it.
    """

    def __init__(self, document: Document, person: str) -> None:
        self.document = document
        self._author = Author("person", person)
        self._from_file = [layer for layer in document.layers if layer.is_checked]
        self._first_models = [layer for layer in document.layers if not layer.is_checked]
        self._models = self._first_models

    def with_drafts(self, labels: Labels) -> Document:
        """Over the suggestions as they last were."""
        own, carried = self._layers(labels)
        return self._show(*self._models, carried, *self._from_file, own)

    def without_drafts(self, labels: Labels) -> Document:
        return self._show(*self._convention(), *self._from_file, self._layers(labels)[0])

    def checked_only(self) -> Document:
        """What counts as a person's in the view last shown, and no more."""
        return self._show(
            *self._convention(), Layer(self._author, view.checked_labels(self.document))
        )

    def alone(self, labels: Labels) -> Document:
        return self._show(*self._convention(), self._layers(labels)[0])

    def followed(self, labels: Labels, resolver: stages.Stage, numbers: Numbers) -> Document:
        """With the suggestions made anew around the labels.

        It always starts from the first suggestions, so the same labels give the same result.
        """
        self._models = self._first_models
        own, carried = self._layers(labels)
        if not own.columns.keys() & {"chain", "function", "upos", "name", "lexical"}:
            return self.with_drafts(labels)
        self.document.layers = with_values([*self._models, carried, *self._from_file, own])
        view.show(self.document)

        def label(document: Document) -> Layer:
            layer, signs = resolver.label(document), document.signs
            known = {sign.chain for sign in signs}
            ids = new_ids(layer.columns.get("chain", {}), signs, known, numbers)
            return _with_carried(merge.renamed(layer, ids) if ids else layer, carried)

        stages.run(self.document, resolver._replace(label=label))
        self._models = [layer for layer in self.document.layers if not layer.is_checked]
        return self.document

    def _layers(self, labels: Labels) -> tuple[Layer, Layer]:
        """The person's own values, and the model's that their edits took along."""
        own, carried = Layer(self._author), Layer(MODEL)
        for field in filter(is_label, list(labels)):
            for item, label in labels[field].items():
                (carried if label.origin == "carried" else own).put(field, item, label.value)
        return own, carried

    def _convention(self) -> list[Layer]:
        """Lexical glosses follow from the convention, so they are no model's opinion."""
        return [layer.without(layer.columns.keys() - {"lexical"}) for layer in self._first_models]

    def _show(self, *layers: Layer) -> Document:
        document = self.document
        document.layers = with_values(layers)
        view.show(document)
        placed = (sign for sign in document.signs if sign.human)
        if unnamed := {sign.chain for sign in placed if sign.chain and not sign.referent}:
            names = constraints.names_layer(document)  # for chains that no resolver has seen
            if any(map(names.columns[ENTITY_NAME].get, unnamed)):
                document.layers.insert(0, names)
                view.show(document)
        return document


def new_ids(
    chains: Mapping[str, str], signs: Sequence[Sign], known: Collection[str], numbers: Numbers
) -> dict[str, str]:
    """For each of a resolver's chains that is not `known`, an id that no layer uses otherwise."""
    first: dict[str, str] = {}
    for sign in signs:
        if (chain := chains.get(sign.id)) and chain not in known:
            first.setdefault(chain, sign.id)
    return dict(zip(first, numbers.new_chains(list(first.values()), known), strict=True))


def _with_carried(layer: Layer, carried: Layer) -> Layer:
    """A merge or a split holds, even where the resolver would now think otherwise."""
    chains = layer.columns.get("chain", {})
    kept = carried.columns.get("chain", {})
    differing = {id: "" for id, chain in kept.items() if chains.get(id) != chain}
    columns = layer.less({"link": differing, "confidence": differing}).columns
    names = layer.columns.get(ENTITY_NAME, {})
    for chain, name in carried.columns.get(ENTITY_NAME, {}).items():
        names[chain] = names.get(chain) or name
    return Layer(layer.author, columns | {"chain": chains | kept, ENTITY_NAME: names})
