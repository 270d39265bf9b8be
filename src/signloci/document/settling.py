"""From the labels and marks that a file has to layers: whose each label is, and what was edited."""

from collections.abc import Callable, Collection, Iterator
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from signloci.document import view
from signloci.document.fields import DRAFT, ENTITY_NAME, EVIDENCE, LABELS, Field, plain
from signloci.document.layers import (
    FILE,
    MODEL,
    PERSON,
    Author,
    History,
    Layer,
    Record,
    chains_in,
    with_values,
)
from signloci.document.record import (
    BY_MODEL,
    CORRECTED,
    FROM_INPUT,
    NO_LABEL,
    Mark,
    fingerprint,
    model_marks,
    parse,
)
from signloci.document.transcript import SLOTS, Document, Shown, Sign, Utterance

_slots_of = attrgetter(*SLOTS)

Place = Callable[[Sign, Field], str]
"""Where in its file a label stands, for an error."""


def settle(
    document: Document,
    record: Record | None,
    place: Place | None,
    absent: Collection[str] = (),
) -> None:
    """Make the layers of a document that was just read, and show the view.

    Its signs have their labels as the file has them, their `marks`, and in `human` the labels that
    the file calls checked. `absent` are the fields whose whole tier or column is missing. Without
    `place`, an impossible value is kept: it is somebody else's file.
    """
    _Settling(document, record, place, absent).run()


class _Step(NamedTuple):
    field: str
    value: str
    mark: Mark | None
    as_written: bool
    is_checked: bool = True


class _Settling:
    def __init__(
        self,
        document: Document,
        record: Record | None,
        place: Place | None,
        absent: Collection[str],
    ) -> None:
        self.document, self.place, self.absent = document, place, absent
        self.history = History(record or Record())
        self.is_ours = record is not None
        self.signs = document.signs_and_twins
        self.model = Layer(MODEL)
        self.suggested = self.model.columns
        self.given, self.corrected, self.edited = Layer(FILE), Layer(PERSON), Layer(PERSON)
        self.chains: dict[str, str] = {}  # by fingerprint
        self.odd: set[str] = set()

    def run(self) -> None:
        document, signs = self.document, self.signs
        ids = view.identify(document, signs)
        read = view.attributes(signs)
        for name in filter(read.__contains__, SLOTS):
            self.suggested[name] = dict(compress(zip(ids, read[name], strict=True), read[name]))
        for name in filter(read.__contains__, EVIDENCE):
            pairs = zip(ids, read[name], strict=True)
            self.suggested[name] = {id: value for id, value in pairs if value is not None}
        self.chains = {fingerprint(id): id for id in set(self.suggested.get("chain", {}).values())}
        is_foreign = not (self.is_ours or self.place or any(sign.marks for sign in signs))
        if is_foreign and read.keys().isdisjoint(("human", "more")):
            self._take_columns()
        else:
            self._take_signs(model_marks(read, len(signs)))
        for utterance in document.utterances:
            if utterance.drafts or utterance.marks:
                self._drafts(utterance)
        self._name_entities()
        checked = [self.given, self.corrected, self.edited]
        document.layers = with_values([*self._model_layers(), *checked])
        document.history = self.history if self.is_ours else None
        document.shown = Shown(signs, ids, read, {})
        view.show(document)
        if self.odd:
            document.notes.append(
                f"These labels have no meaning to signloci, and are kept as they are: "
                f"{', '.join(sorted(self.odd)[:10])}."
            )

    def _take_columns(self) -> None:
        """In somebody else's file, such as a treebank, every label is the file's."""
        for name in filter(self.suggested.__contains__, SLOTS):
            column, self.suggested[name] = self.suggested[name], {}
            normal = {typed: self._normal(typed, LABELS[name]) for typed in set(column.values())}
            self.given.columns[name] = {id: normal[typed] for id, typed in column.items()}

    def _take_signs(self, unedited: list[str]) -> None:
        """`unedited` are the marks of each sign if a model wrote all that it has."""
        known: dict[object, list[_Step]] = {}
        for sign, marks in zip(self.signs, unedited, strict=True):
            if sign.marks != marks or sign.human or sign.more:
                key = sign if sign.more else (_slots_of(sign), sign.marks, sign.human)
                if (steps := known.get(key)) is None:
                    steps = known[key] = list(self._steps(sign))
                for step in steps:
                    self._take(sign.id, *step)
            sign.marks = ""

    def _steps(self, sign: Sign) -> Iterator[_Step]:
        """The labels of a sign that are anything but a model's value, just as it stands."""
        marks = parse(sign.marks)
        for name, field in LABELS.items():
            typed, mark = sign.label(name), marks.get(field.code)
            as_written = mark is not None and mark.fingerprint == fingerprint(typed)
            if not (typed or as_written) and (
                name in self.absent or not (mark or name in sign.human)
            ):
                continue
            if mark and as_written and mark.by == BY_MODEL and name not in sign.human:
                if (normal := field.tidy(plain(typed))) != typed or name not in SLOTS:
                    yield _Step(name, normal, mark, as_written, is_checked=False)
            else:
                yield _Step(name, self._value(sign, field, as_written), mark, as_written)

    def _value(self, sign: Sign, field: Field, as_written: bool) -> str:
        typed = sign.label(field.name)
        if not field.allows(value := self._normal(typed, field)) and self.place and not as_written:
            field.parse(typed, self.place(sign, field))
        return value

    def _normal(self, typed: str, field: Field) -> str:
        if self.place is None and not field.values:
            return typed
        if not field.allows(value := field.normal(typed)):
            self.odd.add(f"{field.name} {value[:40]!r}")
        return value

    def _drafts(self, utterance: Utterance) -> None:
        for language in {**utterance.marks, **utterance.drafts}:
            field, text = DRAFT + language, utterance.drafts.get(language, "")
            mark = parse(utterance.marks.get(language, "")).get("")
            as_written = mark is not None and mark.fingerprint == fingerprint(text)
            if mark and as_written and mark.by == BY_MODEL and language not in utterance.reworded:
                self.suggested.setdefault(field, {})[utterance.key] = text
            elif text or as_written or field not in self.absent:
                self._take(utterance.key, field, text, mark, as_written)
        utterance.marks, utterance.reworded = {}, {}

    def _take(
        self,
        id: str,
        field: str,
        value: str,
        mark: Mark | None,
        as_written: bool,
        is_checked: bool = True,
    ) -> None:
        """Put a label in the layer that its mark calls for."""
        if not is_checked:
            self.suggested.setdefault(field, {})[id] = value
            return
        self.suggested.get(field, {}).pop(id, None)
        if not self.is_ours or (mark and as_written and mark.by == FROM_INPUT):
            self.given.put(field, id, value)
            return
        by = mark.by if mark else BY_MODEL
        layer = {FROM_INPUT: self.given, CORRECTED: self.corrected}.get(by, self.model)
        if mark:
            self.history.input.setdefault(field, {})[id] = mark.input_hint or NO_LABEL
        if as_written and by != BY_MODEL:
            layer.put(field, id, value)
            return
        self.edited.put(field, id, value)
        written = mark.fingerprint if mark and by != BY_MODEL else NO_LABEL
        self.history.written.setdefault(field, {})[id] = written
        if mark and not as_written and (field == "chain" or by == BY_MODEL):
            # The view needs to know that the value was another, and which chain the sign left.
            layer.put(field, id, self.chains.get(mark.fingerprint, "") if field == "chain" else "")

    def _name_entities(self) -> None:
        """A model's referents are the names of the chains that their signs were written in."""
        referents = self.suggested.get("referent", {})
        names: dict[str, str] = {}
        chains = chains_in([self.model, self.given, self.corrected])
        moved = self.edited.columns.get("chain", {})
        for id, name in list(referents.items()):
            chain = chains.get(id, moved.get(id, ""))
            if (chain and names.setdefault(chain, name) == name) or id in moved:
                del referents[id]
        self.suggested[ENTITY_NAME] = names

    def _model_layers(self) -> Iterator[Layer]:
        models = self.history.record.models
        layers: dict[str, Layer] = {}
        for field, column in self.suggested.items():
            about = EVIDENCE.get(field) or (field in LABELS and LABELS[field].of) or field
            name = models.get("chain" if field == ENTITY_NAME else about, "")
            layers.setdefault(name, Layer(Author("model", name))).columns[field] = column
        yield from layers.values()
