"""What the page draws of one layer on one transcript, and what has changed since it last asked.

Which value counts is decided by `signloci.document.view`. This only puts it into the page's terms.
"""

import secrets
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from signloci.coref.llm.combining import TRACKERS
from signloci.document import Document, Kind, Link, Sign
from signloci.document.fields import DRAFT, ENTITY_NAME
from signloci.workbench.labels import CONFLICT, STATUS, Clash, Labels
from signloci.workbench.numbers import Numbers
from signloci.workbench.outline import Outline, name_of
from signloci.workbench.words import Word, from_labels

SHOWN = ("chain", "function", "upos", "name", "lexical", "referent", "certainty", "words")
ACCEPTABLE = ("chain", "function", "upos", "name")
"""The labels that a person can accept from a model."""

_CHOICES = 4  # the keys 1 to 4


class Target(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a sign is said to refer to."""

    entity: str = ""
    sign: str = ""  # whatever this sign refers to, which counts before `entity`
    name: str = ""  # under which the person was offered it
    signer: str | None = None
    unnamed: bool = False
    nothing: bool = False


class SignView(Struct, frozen=True, omit_defaults=True, gc=False):
    by: dict[str, str]
    can: tuple[str, ...] = ()
    chain: str = ""
    function: str = ""
    upos: str = ""
    name: str = ""
    lexical: str = ""
    referent: str = ""
    certainty: str = ""
    words: tuple[Word, ...] = ()


class Choice(Struct, omit_defaults=True, gc=False):
    target: Target
    title: str
    sign: str = ""
    confidence: float | None = None
    reason: str = ""
    source: str = ""  # `language model` or `tracker`, where the two differ


class PointView(Struct, omit_defaults=True, gc=False):
    state: str
    answer: str = ""
    confidence: float | None = None
    choices: tuple[Choice, ...] = ()
    disputed: bool = False


class EntityView(Struct, gc=False):
    name: str
    title: str
    by: str
    number: int
    signer: str | None
    mentions: list[str]
    checked: list[str]
    glosses: list[str]


class View(Struct, kw_only=True):
    """Never changed once it is made, so that edits can read it while the next is being made."""

    stamp: str
    version: int
    revision: int
    blind: bool
    signs: dict[str, SignView]
    points: dict[str, PointView]
    entities: dict[str, EntityView]
    drafts: dict[str, dict[str, dict[str, str]]]
    signers: dict[str, str | None]
    conflicts: list[dict[str, Any]]

    def since(self, earlier: "View | None") -> dict[str, Any]:
        whole = msgspec.structs.asdict(self)
        if earlier is None:
            return whole | {"whole": True}
        for part in ("signs", "points", "entities", "drafts"):
            whole[part] = {} if earlier is self else _changes(getattr(earlier, part), whole[part])
        return whole


def _changes(old: Mapping[str, object], new: Mapping[str, object]) -> dict[str, object]:
    changed = {key: now for key, now in new.items() if now != old.get(key)}
    return changed | dict.fromkeys(old.keys() - new.keys())


def view_of(
    outline: Outline, shown: Document, labels: Labels, numbers: Numbers, revision: int, blind: bool
) -> View:
    """`shown` is the transcript with these labels laid on it."""
    maker = _Maker(outline, shown, labels, numbers)
    signs = ((sign.id, maker.sign(sign)) for sign in maker.signs)
    return View(
        stamp=secrets.token_hex(6),
        version=outline.about.version,
        revision=revision,
        blind=blind,
        signs={id: found for id, found in signs if found},
        points={s.id: maker.point(s, blind) for s in maker.signs if s.reading.kind is Kind.POINT},
        entities=maker.entities,
        drafts=dict(maker.drafts()),
        signers=maker.signers,
        conflicts=[
            {"id": key, **msgspec.structs.asdict(Clash.of(label))}
            for key, label in labels[CONFLICT].items()
        ],
    )


@cache
def _only_tagged(upos: str) -> SignView | None:
    """Most signs have nothing but a model's tag, and share one view."""
    return SignView({"upos": "model"}, ("accept",), upos=upos) if upos else None


class _Maker:
    def __init__(self, outline: Outline, shown: Document, labels: Labels, numbers: Numbers) -> None:
        self._outline, self._shown, self._labels = outline, shown, labels
        self.signs = shown.signs
        self._nouns: dict[tuple[str, str], list[int]] = {}  # places, by chain and gloss
        members: dict[str, list[Sign]] = {}
        for place, sign in enumerate(self.signs):
            if sign.chain:
                members.setdefault(sign.chain, []).append(sign)
                if sign.reading.kind is not Kind.POINT:
                    self._nouns.setdefault((sign.chain, sign.gloss), []).append(place)
        names = {entity.id: entity.name for entity in shown.entities}
        self.entities = {
            chain: self._entity(chain, names.get(chain, ""), number, members[chain])
            for chain, number in numbers.of_chains(members).items()
        }
        self.signers = {signer: self._chain_of(signer) for signer in outline.signers}
        for signer, chain in self.signers.items():
            if chain:
                self.entities[chain].signer = signer

    def _origin(self, field: str, item: str) -> str:
        """Of a label that counts as a person's."""
        own = self._labels[field].get(item)
        return own.origin if own and own.origin != "carried" else "file"

    def _entity(self, chain: str, name: str, number: int, signs: list[Sign]) -> EntityView:
        is_checked = any("referent" in sign.human and sign.referent == name for sign in signs)
        return EntityView(
            name=name,
            title=self._outline.title(name),
            by=name and (self._origin(ENTITY_NAME, chain) if is_checked else "model"),
            number=number,
            signer=None,
            mentions=[sign.id for sign in signs],
            checked=[sign.id for sign in signs if "chain" in sign.human],
            glosses=list({s.gloss: None for s in signs if s.reading.kind is not Kind.POINT}),
        )

    def _chain_of(self, signer: str) -> str | None:
        """A signer's entity has their name, unless somebody has typed another for it."""
        named = [chain for chain, each in self.entities.items() if each.name == name_of(signer)]
        first = self._outline.signer_chains.get(signer, "")
        if not named and first in self.entities and self.entities[first].by == "given":
            return first
        return max(named, key=lambda chain: len(self.entities[chain].checked), default=None)

    def sign(self, sign: Sign) -> SignView | None:
        if not (sign.human or sign.chain or sign.function or sign.name or sign.referent):
            return _only_tagged(sign.upos)
        by = {field: "model" for field in (*ACCEPTABLE, "referent") if getattr(sign, field)}
        for field in sign.human.intersection(SHOWN):
            by[field] = self._origin(field, sign.id)
        entity = self.entities.get(sign.chain)
        if entity and sign.referent and sign.referent == entity.name and "referent" in sign.human:
            by["referent"] = entity.by
        can: tuple[str, ...] = ("accept",) * ("model" in map(by.get, ACCEPTABLE))
        if entity:
            can += ("unlink", "merge", "name") + ("split",) * (len(entity.mentions) > 1)
        texts = sign.more and (sign.label("words"), sign.label("word_places"))
        return SignView(
            *(by, can, sign.chain, sign.function, sign.upos, sign.name),
            lexical=sign.lexical if "lexical" in sign.human else "",
            referent=sign.referent,
            certainty=sign.label("certainty") if sign.more else "",
            words=tuple(from_labels(*texts, self._shown.utterances)) if texts else (),
        )

    def point(self, point: Sign, blind: bool) -> PointView:
        status = self._labels[STATUS].get(point.id)
        state = "done" if point.id in self._outline.answered else status.value if status else "open"
        choices = () if blind else tuple(self._choices(point))
        if state != "done":
            is_disputed = bool(choices and choices[0].source)
            return PointView(state, "", None if blind else point.confidence, choices, is_disputed)
        answer = "entity" if point.referent else "unnamed" if point.chain else "nothing"
        return PointView(state, answer, None, choices)

    def _choices(self, point: Sign) -> Iterator[Choice]:
        """A point that a person has placed keeps what the model first thought of it."""
        first = self._outline.sign(point.id)
        judged = first if "chain" in point.human else point
        if not judged.human.isdisjoint(("chain", "referent")) or not (judged.link or judged.chain):
            return
        link = judged.link or Link()
        top = self._offer(point, judged.chain, link.antecedent)
        top.confidence, top.reason = judged.confidence, link.reason
        top.source = "language model" if link.disputed else ""
        yield top
        offered = {judged.chain}
        for other in link.runners_up:
            key = self.signs[other.sign].chain or f"sign {other.sign}"
            if key not in offered and len(offered) < _CHOICES:
                offered.add(key)
                choice = self._offer_sign(self.signs[other.sign])
                choice.confidence = other.confidence
                choice.reason = other.reason.removeprefix(TRACKERS)
                choice.source = "tracker" if other.reason.startswith(TRACKERS) else ""
                yield choice

    def _offer(self, point: Sign, chain: str, antecedent: int | None) -> Choice:
        entity = self.entities.get(chain)
        before = None if antecedent is None else self.signs[antecedent]
        if not chain:
            return Choice(Target(nothing=True), "No referent")
        if entity and entity.signer is not None:
            return Choice(Target(signer=entity.signer), entity.title)
        if before and (before.reading.kind is not Kind.POINT or not entity):
            return self._offer_sign(before)
        if not entity:
            return Choice(Target(unnamed=True), self._outline.title(""))
        if places := self._nouns.get((chain, entity.name)):
            at = self._outline.places[point.id]
            after = bisect_left(places, at)
            near = min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(place - at))
            return self._offer_sign(self.signs[near])
        return Choice(Target(chain, name=entity.name), entity.title, before.id if before else "")

    def _offer_sign(self, sign: Sign) -> Choice:
        entity = self.entities.get(sign.chain)
        if entity and entity.signer is not None:
            return Choice(Target(signer=entity.signer), entity.title)
        name = entity.name if entity else "" if sign.kind is Kind.POINT else sign.gloss
        return Choice(Target(sign.chain, sign.id, name), self._outline.title(name), sign.id)

    def drafts(self) -> Iterator[tuple[str, dict[str, dict[str, str]]]]:
        for utterance in self._shown.utterances:
            if utterance.drafts or utterance.reworded:
                key = utterance.key
                texts = {
                    code: {"text": each, "by": "model"} for code, each in utterance.drafts.items()
                }
                for code, text in utterance.reworded.items():
                    texts[code] = {"text": text, "by": self._origin(DRAFT + code, key)}
                yield key, texts
