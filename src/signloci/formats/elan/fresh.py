"""A new ELAN file for a document that came from another format.

ELAN needs times, so a document without them gets stand-ins, half a second a sign. A tier cannot
hold overlapping annotations, so those go on numbered tiers beside it. Several documents follow one
another, marked out on a tier of their own.
"""

import mimetypes
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TypeVar

from lxml import etree

from signloci.document import OTHER_HAND, Document, Sign, Signer, Utterance, view
from signloci.formats import timed
from signloci.formats.elan import record
from signloci.formats.elan.eaf import Tier, Times
from signloci.formats.elan.editing import Editor, checked
from signloci.formats.elan.roles import Role

STAND_IN_MS = 500

_Item = TypeVar("_Item", Sign, Utterance)


class FreshFile:
    """Builds the file. `signs` and `tiers` then say what reading it would have said."""

    def __init__(self, document: Document, parts: Sequence[Document]) -> None:
        """`document` is all the `parts` joined."""
        self.editor = Editor.blank(document.name, datetime.now(UTC).isoformat(timespec="seconds"))
        self.tiers: dict[str, str] = {}
        self._document = document
        self._parts = parts
        self._times: dict[Sign | Utterance, Times] = {}
        self._place_parts()
        self._ids: dict[Sign | Utterance, str] = {}
        self._add_media()
        self._add_tiers()
        self.signs = {id: item for item, id in self._ids.items() if isinstance(item, Sign)}
        self.editor.set_property(record.property_name("layout"), record.encode(self._layout()))

    def _place_parts(self) -> None:
        spans, clock = [], 0
        for part in self._parts:
            times = {
                item: (start + clock, end + clock) for item, (start, end) in _times(part).items()
            }
            self._times |= times
            spans.append(
                (clock, max((end for _, end in times.values()), default=clock + 1), part.name)
            )
            clock = spans[-1][1] + timed.PAUSE_MS
        if len(spans) > 1:
            self.editor.add_aligned(self._add_tier(Role("document"), ""), spans)

    def _add_media(self) -> None:
        for place, media in enumerate(self._document.media):
            attributes = {
                "MEDIA_URL": checked(media.url),
                "MIME_TYPE": mimetypes.guess_type(media.url)[0] or "unknown",
                "TIME_ORIGIN": str(media.origin_ms),
            }
            if media.relative_url:
                attributes["RELATIVE_MEDIA_URL"] = checked(media.relative_url)
            self.editor.root[0].insert(place, etree.Element("MEDIA_DESCRIPTOR", attributes))

    def _add_tiers(self) -> None:
        utterances: dict[Role, list[Utterance]] = {}
        signs: dict[Role, list[Sign]] = {}
        for utterance in self._document.utterances:
            utterances.setdefault(Role("utterance", signer=utterance.signer), []).append(utterance)
            for sign in utterance.signs:
                hand = OTHER_HAND.get(sign.twin.hand, sign.hand) if sign.twin else sign.hand
                signs.setdefault(Role("gloss", hand, sign.signer), []).append(sign)
                if twin := sign.twin:
                    signs.setdefault(Role("gloss", twin.hand, twin.signer), []).append(twin)
        for role, members in utterances.items():
            for lane in self._lanes(members):
                tier = self._add_lane(role, lane, [each.id for each in lane])
                texts = {each: view.own_translations(each) for each in lane}
                for language in dict.fromkeys(key for own in texts.values() for key in own):
                    child = Role("translation", signer=role.signer, language=language)
                    self._add_child(
                        tier, child, {each: own.get(language) for each, own in texts.items()}
                    )
                self._add_extras(tier, role, lane)
        for role, glossed in signs.items():
            for row in self._lanes(glossed):
                tier = self._add_lane(role, row, [sign.gloss for sign in row])
                for field in ("second_gloss", "mouthing", "role_shift"):
                    values = {sign: getattr(sign, field) or None for sign in row}
                    self._add_child(tier, role._replace(holds=field), values)
                self._add_extras(tier, role, row)

    def _lanes(self, items: list[_Item]) -> list[list[_Item]]:
        lanes: list[list[_Item]] = []
        for item in sorted(items, key=self._times.__getitem__):
            start = self._times[item][0]
            lane = next((lane for lane in lanes if self._times[lane[-1]][1] <= start), None)
            if lane is None:
                lanes.append([item])
            else:
                lane.append(item)
        return lanes

    def _add_lane(self, role: Role, items: Sequence[_Item], texts: list[str]) -> Tier:
        tier = self._add_tier(role, "")
        times = [self._times[each] for each in items]
        spans = [(start, end, text) for (start, end), text in zip(times, texts, strict=True)]
        self._ids.update(zip(items, self.editor.add_aligned(tier, spans), strict=True))
        return tier

    def _add_extras(self, tier: Tier, role: Role, items: Sequence[_Item]) -> None:
        keys = dict.fromkeys(key for item in items for key in item.extra or ())
        for key in keys:
            values = {item: (item.extra or {}).get(key) for item in items}
            self._add_child(tier, role._replace(holds="extra", key=key), values)

    def _add_child(self, parent: Tier, role: Role, values: dict[_Item, str | None]) -> None:
        given = [(self._ids[item], text) for item, text in values.items() if text is not None]
        if given:
            self.editor.add_references(self._add_tier(role, parent.name), given)

    def _add_tier(self, role: Role, parent: str) -> Tier:
        words = (role.key or role.holds.replace("_", " "), role.language, role.hand, role.signer)
        participant = self._document.signers.get(role.signer, Signer()).participant
        kind = "value" if parent else role.holds
        tier = self.editor.add_tier(" ".join(filter(None, words)), kind, parent, participant)
        self.tiers[tier.name] = str(role)
        return tier

    def _layout(self) -> record.Layout:
        ids, document = self._ids, self._document
        return record.Layout(
            fingerprint=record.times_fingerprint({ids[item]: self._times[item] for item in ids}),
            utterances={
                ids[each]: [ids[sign] for sign in each.signs] for each in document.utterances
            },
            twins={ids[sign]: ids[sign.twin] for sign in document.signs if sign.twin},
            true_times={
                id: (item.start_ms, item.end_ms)
                for item, id in ids.items()
                if (item.start_ms, item.end_ms) != self._times[item]
            },
            extras=[part.extra | {"linear": "yes"} for part in self._parts],
        )


def _times(document: Document) -> dict[Sign | Utterance, Times]:
    """Times that ELAN accepts: stated, not negative, and at least a millisecond long."""
    times: dict[Sign | Utterance, Times] = {}
    clock = 0
    for utterance in document.utterances:
        signs = utterance.signs
        starts = [sign.start_ms for sign in signs if sign.start_ms is not None]
        ends = [sign.end_ms for sign in signs if sign.end_ms is not None]
        start = min(starts, default=clock) if utterance.start_ms is None else utterance.start_ms
        stand_in = start + STAND_IN_MS * max(len(signs), 1)
        end = max(ends, default=stand_in) if utterance.end_ms is None else utterance.end_ms
        start, end = times[utterance] = _usable(start, end)
        clock = max(clock, end)
        for place, sign in enumerate(signs):
            share = (start + (end - start) * edge // len(signs) for edge in (place, place + 1))
            times[sign] = _own_times(sign, *share)
            if sign.twin:
                times[sign.twin] = _own_times(sign.twin, *times[sign])
    return times


def _own_times(sign: Sign, start: int, end: int) -> Times:
    if sign.start_ms is None:
        return _usable(start, end)
    return _usable(
        sign.start_ms, sign.start_ms + end - start if sign.end_ms is None else sign.end_ms
    )


def _usable(start: int, end: int) -> Times:
    return max(start, 0), max(end, max(start, 0) + 1)
