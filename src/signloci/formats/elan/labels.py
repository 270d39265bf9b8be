"""Reading our own tiers back onto the signs and utterances, with the marks that go with them."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from signloci.document import LABELS, Link, Sign, Utterance
from signloci.document.fields import LabelError
from signloci.document.record import (
    BY_MODEL,
    CORRECTED,
    by_model,
    fingerprint,
    is_as_written,
    may_have_any,
    names_in,
    parse,
)
from signloci.formats.elan import marks, record
from signloci.formats.elan.eaf import Eaf, Tier, Times
from signloci.formats.timed import Span, Timeline

_REMARK = re.compile(rf"\.(?:{'|'.join(record.REMARKS.values())}){BY_MODEL}[0-9a-f]+")


class OurTiers(NamedTuple):
    """What our tiers in one file say now, and what signloci wrote there."""

    tiers: dict[str, dict[str, Tier]]  # by gloss tier and field
    values: dict[str, dict[str, str]]  # by field and the id of the sign
    signs: dict[str, str]  # the marks of each
    drafts: dict[str, list[tuple[int, int, str]]]

    @classmethod
    def of(cls, eaf: Eaf, stored: record.Record) -> "OurTiers":
        tiers = record.our_tiers(eaf)
        values: dict[str, dict[str, str]] = {}
        starts: dict[str, int] = {}
        for parent, below in tiers.items():
            if parent in eaf.tiers:
                starts |= {id: start for id, (start, _) in eaf.times(eaf.tiers[parent]).items()}
                for field, tier in below.items():
                    texts = map(str.strip, eaf.values(tier))
                    values.setdefault(field, {}).update(
                        zip(eaf.parents(tier) or [], texts, strict=False)
                    )
        written = marks.read(eaf, stored, values)
        return cls(tiers, values, marks.of_signs(written, starts, values), written.drafts)

    def remarks(self) -> Iterator[tuple[str, str, str]]:
        """What people have typed on the tiers that only explain: field, sign and text."""
        for field, code in record.REMARKS.items():
            for id, text in self.values.get(field, {}).items():
                if text and not is_as_written(text, self.signs.get(id, ""), code):
                    yield field, id, text

    def put_on(self, eaf: Eaf, signs: dict[str, Sign]) -> None:
        for id, text in self.signs.items():
            if sign := signs.get(id):
                sign.marks = text
        given = {id: sign.human for id, sign in signs.items() if sign.human}
        for field in LABELS.keys() & self.values.keys():
            for id, value in self.values[field].items():
                if value and (sign := signs.get(id)) and field not in given.get(id, ()):
                    sign.set_label(field, value)
        for id, fields in given.items():
            for field in fields:
                self._correct(signs[id], field, self.values.get(field, {}).get(id, ""))
        for parent, below in self.tiers.items():
            if parent in eaf.tiers:
                self._drop_marks(eaf.ids(eaf.tiers[parent]), below, signs)
        self._explain(eaf, signs)
        for sign in signs.values():  # marks that are a model's and no more are settled quickly
            if "._" in sign.marks:
                sign.marks = _REMARK.sub("", sign.marks)

    def _correct(self, sign: Sign, field: str, value: str) -> None:
        """The corpus's own tier has this label too. Ours counts only where a person changed it."""
        mark = parse(sign.marks).get(LABELS[field].code)
        as_written = is_as_written(value, sign.marks, LABELS[field].code)
        if (mark and mark.by == CORRECTED) if as_written else value:
            sign.set_label(field, value)

    def _drop_marks(self, ids: list[str], below: dict[str, Tier], signs: dict[str, Sign]) -> None:
        """Deleting a whole tier asks for it to be made again, and empties no label."""
        missing = {field.code: name for name, field in LABELS.items() if name not in below}
        marked = [sign for id in ids if (sign := signs.get(id)) and sign.marks]
        if not may_have_any(missing, ".".join([sign.marks for sign in marked])):
            return
        for sign in marked:
            sign.marks = ".".join(
                mark.text(code)
                for code, mark in parse(sign.marks).items()
                if code not in missing
                or missing[code] in sign.human
                or mark.fingerprint == fingerprint("")
            )

    def _explain(self, eaf: Eaf, signs: dict[str, Sign]) -> None:
        for id, text in self.values.get(record.CHECKED, {}).items():
            if sign := signs.get(id):
                try:
                    names = names_in(text)
                except LabelError as error:
                    raise error.at(
                        eaf.path, f"tier 'signloci checked', {sign.describe()}"
                    ) from None
                # The name of a label whose tier or value is gone confirms nothing.
                sign.human |= {name for name in names if sign.label(name) or name in self.values}
        for id, text in self.values.get("relations", {}).items():
            if text and (sign := signs.get(id)):
                sign.link = Link(reason=text)
        for id, text in self.values.get("confidence", {}).items():
            sign = signs.get(id)
            if sign and by_model(record.REMARKS["confidence"], text) in sign.marks:
                sign.confidence = _number(text)


def _number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None


Placed = Sequence[tuple[Times, Utterance]]
"""Each utterance with its place on the file's clock, which may be a stand-in for its own."""


class DraftTier:
    """Which utterance each stretch of a draft tier belongs to."""

    def __init__(self, signer: str, placed: Placed) -> None:
        own = [pair for pair in placed if pair[1].signer == signer] or placed  # if renamed
        self.placed = sorted(own, key=lambda pair: pair[0])
        self._timeline = Timeline([Span(*times, "") for times, _ in self.placed])

    def owner(self, start: int, end: int) -> Utterance | None:
        place = self._timeline.find(start, end)
        return None if place is None else self.placed[place][1]


def draft_tiers(eaf: Eaf, stored: record.Record) -> dict[str, str]:
    """The recorded name of each draft tier, by its present one."""
    present = [name for name, tier in eaf.tiers.items() if record.field_of(tier) == record.DRAFT]
    renamed = [name for name in present if name not in stored.drafts]
    gone = [name for name in stored.drafts if name not in eaf.tiers]
    kept = {name: name for name in present if name in stored.drafts}
    return kept | dict(zip(renamed, gone, strict=False))


def read_drafts(eaf: Eaf, stored: record.Record, ours: OurTiers, placed: Placed) -> None:
    """Where several now lie in one utterance, people's words are joined and a model's dropped."""
    for name, recorded in draft_tiers(eaf, stored).items():
        signer, language = stored.drafts[recorded]
        tier, written = DraftTier(signer, placed), ours.drafts.get(recorded, [])
        marks_of = by_fingerprint(written)
        texts: dict[Utterance, list[str]] = {}
        for start, end, text in sorted(eaf.spans(eaf.tiers[name])):
            if text.strip() and (utterance := tier.owner(start, end)):
                texts.setdefault(utterance, []).append(text.strip())
        for start, end, mark in written:
            if utterance := tier.owner(start, end):
                utterance.marks.setdefault(language, mark)
        for utterance, found_texts in texts.items():
            typed = [text for text in found_texts if not is_a_models(text, marks_of)]
            text = utterance.drafts[language] = " ".join(typed or found_texts[:1])
            if mark := marks_of.get(fingerprint(text), ""):
                utterance.marks[language] = mark


def by_fingerprint(written: list[tuple[int, int, str]]) -> dict[str, str]:
    return {found.fingerprint: mark for *_, mark in written if (found := parse(mark).get(""))}


def is_a_models(draft: str, marks_of: dict[str, str]) -> bool:
    return marks_of.get(fingerprint(draft), "").startswith(BY_MODEL)
