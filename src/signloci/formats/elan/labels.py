"""Reading our own tiers back, and telling what a person has changed on them."""

import math
from operator import itemgetter

from signloci.document import LABELS, UPOS, Document, Link, Sign
from signloci.formats.elan import record
from signloci.formats.elan.eaf import Eaf
from signloci.formats.timed import Span, Timeline


def read_labels(eaf: Eaf, gloss_tier: str, signs: dict[str, Sign]) -> None:
    for field in record.FIELDS:
        tier = record.our_tier(eaf, field, gloss_tier)
        if tier is None:  # deleting a whole tier asks for it to be made again
            continue
        values = dict(zip(eaf.parents(tier) or [], eaf.values(tier), strict=False))
        written = record.read_fingerprints(eaf, field)
        for id in eaf.ids(eaf.tiers[gloss_tier]):
            if (id in values or id in written) and id in signs:
                value = values.get(id, "").strip()
                by_model = written.get(id) == record.fingerprint(value)
                if value or id in written:
                    meant = value if by_model else as_meant(field, value, written)
                    _set(signs[id], field, meant, by_model)


def as_meant(field: str, typed: str, written: record.Fingerprints) -> str:
    """A person's `noun` is NOUN, `Pronoun` is pronoun, and `C2` is the model's chain c2."""
    upper, lower = typed.upper(), typed.lower()
    if upper in {"upos": UPOS, "name": ("B", "I", "E", "S")}.get(field, ()):
        return upper
    if field == "chain" and lower != typed and record.fingerprint(lower) in written.values():
        return lower
    return lower if field == "function" else typed


def _set(sign: Sign, field: str, value: str, by_model: bool) -> None:
    if field in LABELS:
        if not (by_model and field in sign.human):  # the corpus's own tier has since got a value
            setattr(sign, field, value)
        if not by_model:
            sign.human |= {field}
    elif field in record.ANSWERS:
        sign.extra = (sign.extra or {}) | {field: value}
    elif field == "relations":
        sign.link = Link(reason=value) if value else None
    elif by_model and math.isfinite(confidence := float(value)):
        sign.confidence = confidence


def read_drafts(eaf: Eaf, stored: record.Record, document: Document) -> None:
    """A draft that a person has corrected is their translation, where there is no other."""
    written = record.read_fingerprints(eaf, record.DRAFT)
    for name, (signer, language) in stored.drafts.items():
        if (tier := eaf.tiers.get(name)) is None:
            continue
        placed = zip(utterance_places(eaf, document), document.utterances, strict=True)
        own = sorted((pair for pair in placed if pair[1].signer == signer), key=itemgetter(0))
        timeline = Timeline([Span(*place, "") for place, _ in own])
        ids, times = eaf.ids(tier), eaf.times(tier)
        places = (timeline.find(*times[id]) if id in times else None for id in ids)
        owners = [None if place is None else own[place][1] for place in places]
        for id, text, utterance in zip(ids, eaf.values(tier), owners, strict=True):
            if utterance is None or not text.strip():
                continue
            if written.get(id) == record.fingerprint(text.strip()):
                utterance.drafts[language] = text
            else:
                utterance.translations.setdefault(language, text)


def utterance_places(eaf: Eaf, document: Document) -> list[tuple[int, int]]:
    """Where each utterance stands on the file's clock, which may be a stand-in for its own."""
    layout = record.read_layout(eaf)
    if layout and layout.true_times and len(layout.utterances) == len(document.utterances):
        aligned = [tier for tier in eaf.tiers.values() if not tier.parent]
        times = {id: span for tier in aligned for id, span in eaf.times(tier).items()}
        if times.keys() >= layout.utterances.keys():
            return [times[id] for id in layout.utterances]
    return [(each.start_ms or 0, each.end_ms or 0) for each in document.utterances]
