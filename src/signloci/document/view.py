"""The view: which layer's value counts. `show` puts it on the signs and utterances.

- A person's label, or the input file's, counts before any model's. An emptied label is a label.
- Among those, and among models, the later layer counts.
- A label on the other hand's copy of a sign is the sign's.
- A sign's referent is its entity's name, unless a person gave that sign another.
- What a model said about a label goes when a person changes the label.
- A draft that a person has reworded is their translation.
"""

from collections import deque
from collections.abc import Sequence
from functools import cache
from itertools import count, repeat
from typing import Any

from msgspec.structs import replace

from signloci.document.fields import CERTAINTY, DRAFT, ENTITY_NAME, EVIDENCE, LABELS, ends_of
from signloci.document.layers import Columns, Layer, chains_in, combined
from signloci.document.naming import Naming
from signloci.document.transcript import NOBODY, SLOTS, Document, Link, Shown, Sign, Utterance

BLANK: dict[str, Any] = dict.fromkeys(SLOTS, "") | dict.fromkeys((*EVIDENCE, "more"))
BLANK["human"] = NOBODY
"""The attributes of a sign that the view fills, with the value of each where there is nothing."""

SECOND_TRANSLATION = "-x-draft"
"""Added to a reworded draft's language code, if the utterance has a translation in it already."""


def show(document: Document) -> None:
    signs = document.signs_and_twins
    ids = identify(document, signs)
    checked, names = _checked(document, signs)
    columns = _suggested(document, checked)
    _add_checked(columns, checked, names)
    earlier = document.shown.values if document.shown and document.shown.signs == signs else None
    values = {}
    for name, blank in BLANK.items():
        column = columns.get(name)
        if column:
            values[name] = list(map(column.get, ids, repeat(blank)))
        if earlier is None or values.get(name) != earlier.get(name):
            deque(map(setattr, signs, repeat(name), values.get(name) or repeat(blank)), 0)
    if "more" in values:
        values["more"] = [more and more.copy() for more in values["more"]]
    document.shown = Shown(signs, ids, values, _show_drafts(document, columns, checked))


def attributes(signs: Sequence[Sign]) -> dict[str, list[Any]]:
    """What stands on the signs now, less the attributes that are blank on all."""
    columns = ((name, list(map(getattr, signs, repeat(name)))) for name in BLANK)
    return {name: values for name, values in columns if values.count(BLANK[name]) < len(values)}


def checked_labels(document: Document) -> Columns:
    """The labels that count as a person's."""
    return _checked(document, document.signs_and_twins)[0]


def identify(document: Document, signs: Sequence[Sign]) -> list[str]:
    """Give each sign an id and each utterance a key, unless it has one of its own."""
    _make_unique(document.utterances, "key", "u")
    return _make_unique(signs, "id", "s")


def _make_unique(items: Sequence[Sign] | Sequence[Utterance], slot: str, letter: str) -> list[str]:
    ids: list[str] = list(map(getattr, items, repeat(slot)))
    taken = set(ids)
    if "" not in taken and len(taken) == len(ids):
        return ids
    if taken == {""}:
        ids = [f"{letter}{number}" for number in range(1, len(ids) + 1)]
    else:
        free = (id for number in count(len(ids)) if (id := f"{letter}{number}") not in taken)
        first = dict(zip(reversed(ids), range(len(ids) - 1, -1, -1), strict=True))
        ids = [id if id and first[id] == place else next(free) for place, id in enumerate(ids)]
    deque(map(setattr, items, repeat(slot), ids), 0)
    return ids


def _checked(document: Document, signs: list[Sign]) -> tuple[Columns, dict[str, str]]:
    """People's labels, and their names for entities."""
    layers = [layer for layer in document.layers if layer.is_checked]
    if layers and (twins := {sign.twin.id: sign.id for sign in signs if sign.twin}):
        layers = [_with_twins(layer, twins) for layer in layers]
    checked = combined(layers)
    if "referent" not in checked and ENTITY_NAME not in checked:
        return checked, {}
    chains = chains_in(layer for layer in document.layers if not layer.is_checked)
    naming = Naming(signs, chains, layers)
    checked.pop(ENTITY_NAME, None)
    return checked | {"referent": naming.referents}, naming.names


def _with_twins(layer: Layer, twins: dict[str, str]) -> Layer:
    columns = dict(layer.columns)
    for field in columns.keys() & LABELS.keys():
        column = columns[field]
        columns[field] = {twins[id]: column[id] for id in twins if id in column} | column
    return Layer(layer.author, columns)


def _suggested(document: Document, checked: Columns) -> Columns:
    """The models' values, less those that rest on a label which a person has changed."""
    rests_on = EVIDENCE | {field.name: field.of for field in LABELS.values() if field.of}
    layers = []
    for layer in document.layers:
        if not layer.is_checked:
            changed = {
                base: {id: "" for id, value in checked[base].items() if own.get(id, value) != value}
                for base in set(rests_on.values()) & checked.keys()
                if (own := layer.columns.get(base))
            }
            stale = {field: changed[base] for field, base in rests_on.items() if changed.get(base)}
            layers.append(layer.less(stale))
    return combined(layers)


def _add_checked(columns: Columns, checked: Columns, names: dict[str, str]) -> None:
    """Turn the models' columns into the view's."""
    own_referents = columns.get("referent", {})
    human: dict[str, frozenset[str]] = columns.setdefault("human", {})
    for field, column in checked.items():
        columns.setdefault(field, {}).update(column)
        if field in LABELS:
            so_far = map(human.get, column, repeat(NOBODY))
            human.update(zip(column, map(_with_label, so_far, repeat(field)), strict=True))
    chains, suggested = columns.get("chain", {}), columns.get(ENTITY_NAME, {})
    if names or suggested:
        columns["referent"] = own_referents | {
            id: names.get(chain) or own_referents.get(id) or suggested.get(chain, "")
            for id, chain in chains.items()
            if chain
        }
        columns["referent"] |= checked.get("referent", {})
    for field in LABELS.keys() - set(SLOTS):
        for id, value in columns.get(field, {}).items():
            if value:
                columns.setdefault("more", {}).setdefault(id, {})[field] = value
    _settle_evidence(columns, checked)


@cache
def _with_label(human: frozenset[str], field: str) -> frozenset[str]:
    return human | {field}


def _settle_evidence(columns: Columns, checked: Columns) -> None:
    """A person's label has no confidence but their own."""
    tag_confidence = columns.setdefault("tag_confidence", {})
    confidence, links = columns.setdefault("confidence", {}), columns.setdefault("link", {})
    for id in checked.get("upos", ()) if tag_confidence else ():
        tag_confidence.pop(id, None)
    for id in (*checked.get("chain", ()), *checked.get("referent", ())) if confidence else ():
        confidence.pop(id, None)
    for id, certainty in checked.get("certainty", {}).items():
        if certainty in CERTAINTY:
            confidence[id] = CERTAINTY[certainty]
    for id, arguments in columns.get("arguments", {}).items():
        if arguments or links.get(id):
            links[id] = replace(links.get(id) or Link(), arguments=ends_of(arguments))


def _show_drafts(
    document: Document, columns: Columns, checked: Columns
) -> dict[Utterance, tuple[dict[str, str], dict[str, str]]]:
    fields = [field for field in columns if field.startswith(DRAFT)]
    shown = {}
    for utterance in document.utterances:
        if not (fields or utterance.drafts or utterance.reworded):
            continue
        key = utterance.key
        translations, drafts, reworded = dict(own_translations(utterance)), {}, {}
        for field in fields:
            language, text = field.removeprefix(DRAFT), columns[field].get(key, "")
            if key in checked.get(field, ()):
                reworded[language] = text
                if text:
                    is_second = bool(translations.get(language, "").strip())
                    translations[language + SECOND_TRANSLATION * is_second] = text
            elif text:
                drafts[language] = text
        utterance.translations, utterance.drafts = translations, drafts
        utterance.reworded = reworded
        shown[utterance] = drafts.copy(), reworded.copy()
    return shown


def own_translations(utterance: Utterance) -> dict[str, str]:
    """The transcript's translations, without the reworded drafts that the view adds to them."""
    translations = utterance.translations
    for language, text in utterance.reworded.items():
        key = language + SECOND_TRANSLATION * (language + SECOND_TRANSLATION in translations)
        if text and translations.get(key) == text:
            translations = {code: each for code, each in translations.items() if code != key}
    return translations
