"""Taking into layers what a program has done to the signs since the view was last shown.

As in a file, a label that is no longer what signloci left there is a person's. The exception is a
label that comes with a new confidence or link, which is a model's.
"""

from collections.abc import Iterator
from itertools import compress, repeat
from operator import ne
from typing import Any

from signloci.document import view
from signloci.document.fields import DRAFT, EVIDENCE, LABELS
from signloci.document.layers import FILE, MODEL, PERSON, PROGRAM, Layer, with_values
from signloci.document.transcript import SLOTS, UNREAD, Document, Shown, Sign
from signloci.document.view import BLANK

_EVIDENCE_OF = dict.fromkeys(("upos", "xpos", "name"), "tag_confidence")
_EVIDENCE_OF |= dict.fromkeys(("chain", "referent", "function", "arguments"), "link")


def take(document: Document) -> None:
    """Bring the layers and the view up to date. On a new document, this makes its first layers."""
    shown, signs = document.shown or Shown([], [], {}, {}), document.signs_and_twins
    changes = _Changes(Layer(PROGRAM if document.shown else FILE))
    moved = signs != shown.signs
    ids = view.identify(document, signs)
    before = shown.values
    if moved or ids != shown.ids:
        places = dict(zip(shown.signs, range(len(shown.signs)), strict=True))
        earlier = list(map(places.get, signs, repeat(-1)))
        before = {
            name: list(map([*values, BLANK[name]].__getitem__, earlier))
            for name, values in before.items()
        }
        document.layers = _following(document, shown, signs, earlier) if shown.signs else []
    for place in _changed(signs, before):
        was = BLANK | {name: values[place] for name, values in before.items()}
        changes.of_sign(signs[place], was, is_new=moved and earlier[place] < 0)
    changes.of_drafts(document, shown)
    added = with_values([changes.suggested, changes.given])
    if added or changes.released.columns:
        released = changes.released.columns
        kept = [layer.less(released) if layer.is_checked else layer for layer in document.layers]
        document.layers = with_values([*kept, *added])
        document.shown = None
        view.show(document)
    elif moved or ids != shown.ids:
        document.shown = Shown(signs, ids, before, shown.texts)
        if document.layers:
            view.show(document)


def _changed(signs: list[Sign], before: dict[str, list[Any]]) -> list[int]:
    places: set[int] = set()
    now = view.attributes(signs)
    for name in now.keys() | before.keys():
        if now.get(name) != before.get(name):
            blank = repeat(BLANK[name])
            differs = map(ne, now.get(name, blank), before.get(name, blank))
            places.update(compress(range(len(signs)), differs))
    return sorted(places)


def _following(
    document: Document, shown: Shown, signs: list[Sign], earlier: list[int]
) -> list[Layer]:
    """The layers after signs were moved, removed or given other ids."""
    places = {old: new for new, old in enumerate(earlier) if old >= 0}
    ids = {shown.ids[old]: signs[new].id for old, new in places.items()}
    same_ids = len(ids) == len(shown.ids) and list(ids) == list(ids.values())
    layers = []
    for layer in document.layers:
        columns = dict(layer.columns)
        for name in () if same_ids else columns.keys() & {*LABELS, *EVIDENCE}:
            columns[name] = {ids[id]: value for id, value in columns[name].items() if id in ids}
        if "link" in columns:
            links = columns["link"].items()
            columns["link"] = {id: link and link.moved(places) for id, link in links}
        layers.append(Layer(layer.author, columns))
    return layers


class _Changes:
    def __init__(self, given: Layer) -> None:
        self.given, self.suggested, self.released = given, Layer(MODEL), Layer(PERSON)

    def of_sign(self, sign: Sign, was: dict[str, Any], *, is_new: bool) -> None:
        human = _checked_names(sign)
        new_evidence = set()
        for name in EVIDENCE:
            if (value := getattr(sign, name)) != was[name]:
                self.suggested.put(name, sign.id, value)
                new_evidence |= {name} if value is not None else set()
        # A sign that comes from another document says itself which labels are a person's.
        says_itself = is_new and sign.reading != UNREAD
        for name, value, old in _labels(sign, was):
            if name in human:
                is_given = value != old or name not in was["human"]
            else:
                is_given = value != old and not (
                    says_itself or _EVIDENCE_OF.get(name) in new_evidence
                )
            if is_given:
                self.given.put(name, sign.id, self._parsed(sign, name, value))
            elif name not in human and (value != old or name in was["human"]):
                self.suggested.put(name, sign.id, value)
                self.released.put(name, sign.id, value)

    def _parsed(self, sign: Sign, name: str, value: object) -> str:
        if not isinstance(value, str):
            raise TypeError(f'{sign!r}: {name} must be a str, or "" for none, not {value!r}')
        field = LABELS[name]
        normal = field.normal(value)
        return normal if field.allows(normal) else field.parse(value, sign.describe())

    def of_drafts(self, document: Document, shown: Shown) -> None:
        for utterance in document.utterances:
            drafts, reworded = shown.texts.get(utterance) or ({}, {})
            if utterance.drafts == drafts and utterance.reworded == reworded:
                continue
            for layer, now, was in (
                (self.suggested, utterance.drafts, drafts),
                (self.given, utterance.reworded, reworded),
            ):
                for language in {**was, **now}:
                    if now.get(language) != was.get(language):
                        layer.put(DRAFT + language, utterance.key, now.get(language, ""))


def _checked_names(sign: Sign) -> frozenset[str]:
    if not LABELS.keys() >= set(sign.human):
        raise ValueError(f"{sign!r}: human must be a set of {tuple(LABELS)}, not {sign.human!r}")
    return frozenset(sign.human)


def _labels(sign: Sign, was: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Each label's name, value and earlier value, where there is or was anything to it."""
    more = was["more"] or {}
    for name in LABELS if more or sign.more or set(sign.human).difference(SLOTS) else SLOTS:
        value, old = sign.label(name), was[name] if name in SLOTS else more.get(name, "")
        if value != old or name in sign.human or name in was["human"]:
            yield name, value, old
