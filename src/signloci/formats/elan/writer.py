"""Putting a Document's labels on our tiers. Tiers from an earlier run are updated in place."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from signloci.document import LABELS, Document, Sign
from signloci.formats.elan import record
from signloci.formats.elan.eaf import Eaf, Tier
from signloci.formats.elan.editing import Editor
from signloci.formats.elan.labels import as_meant, utterance_places
from signloci.formats.elan.reader import read_signs
from signloci.formats.elan.roles import Role
from signloci.formats.timed import Span, Timeline


def add_our_tiers(
    editor: Editor,
    document: Document,
    signs: dict[str, Sign],
    tiers: dict[str, str],
    origin: int | None,
) -> None:
    """`signs` are by annotation id, and `tiers` says what each tier of the file holds."""
    eaf = editor.eaf
    roles = {name: Role.parse(role) for name, role in tiers.items() if role and name in eaf.tiers}
    on_tier = {
        name: {id: signs[id] for id in eaf.ids(eaf.tiers[name]) if id in signs}
        for name, role in roles.items()
        if role.holds == "gloss"
    }
    writers = _writers(eaf, roles)
    values = {
        field: {name: _values(members, writers[field]) for name, members in on_tier.items()}
        for field in record.FIELDS
    }
    before = {field: record.read_fingerprints(eaf, field) for field in record.FIELDS}
    after: dict[str, record.Fingerprints] = {field: {} for field in record.FIELDS}
    for name, members in on_tier.items():
        for field in record.FIELDS:
            wanted = values[field][name]
            tier = record.our_tier(eaf, field, name)
            fingerprints = _fingerprints(members, field, wanted)
            if tier is None and members and (fingerprints or any(values[field].values())):
                kind, participant = record.tier_type(field), eaf.tiers[name].participant
                tier = editor.add_tier(record.tier_name(field, name), kind, name, participant)
            if tier is not None:
                kept = _update(editor, tier, members, wanted, field, before[field])
                after[field] |= {id: mark for id, mark in fingerprints.items() if id not in kept}
    stored = record.read_record(eaf)
    after[record.DRAFT] = _write_drafts(editor, document, stored)
    stored.convention, stored.language = document.convention, document.language
    stored.origin = origin
    stored.tiers = {
        name: tiers.get(name, "") for name, tier in eaf.tiers.items() if not record.is_ours(tier)
    }
    editor.set_property(record.PROPERTY, record.encode(stored))
    for field, fingerprints in after.items():
        editor.set_property(f"{record.PROPERTY}:{field}", record.encode(fingerprints))
    editor.finish()


def _writers(eaf: Eaf, roles: dict[str, Role]) -> dict[str, Callable[[Sign], str]]:
    """For each of our tiers, the text that a sign gets there."""
    writers: dict[str, Callable[[Sign], str]] = {label: attrgetter(label) for label in LABELS}
    writers["confidence"] = lambda sign: "" if sign.confidence is None else f"{sign.confidence:.2f}"
    writers["relations"] = _relations
    writers |= {key: partial(_answer, key) for key in record.ANSWERS}
    if any(role.holds == "pos" for role in roles.values()):
        # A copy of the corpus's own tag would hide a later correction to the original.
        own = {id: sign.xpos for id, sign in read_signs(eaf, roles).items()}
        writers["xpos"] = lambda sign: "" if sign.xpos == own.get(sign.id) else sign.xpos
    return writers


def _answer(key: str, sign: Sign) -> str:
    return sign.extra.get(key, "") if sign.extra else ""


def _relations(sign: Sign) -> str:
    if sign.link is None:
        return ""
    evidence = ", ".join(f"{name} {weight:+.2f}" for name, weight in sign.link.relations)
    return f"{sign.link.reason} [{evidence}]" if evidence else sign.link.reason


def _values(members: dict[str, Sign], text_of: Callable[[Sign], str]) -> dict[str, str]:
    return {id: text.strip() for id, sign in members.items() if (text := text_of(sign))}


def _fingerprints(
    members: dict[str, Sign], field: str, values: dict[str, str]
) -> record.Fingerprints:
    marks: record.Fingerprints = dict(
        zip(values, map(record.fingerprint, values.values()), strict=True)
    )
    for id, sign in members.items():
        if sign.human and field in sign.human:
            if getattr(sign, field):
                marks.pop(id, None)
            else:
                marks[id] = None
    return marks


def _update(
    editor: Editor,
    tier: Tier,
    members: dict[str, Sign],
    values: dict[str, str],
    field: str,
    before: record.Fingerprints,
) -> set[str]:
    """Make a tier show `values`. Returns the signs on which a person's own words were kept."""
    missing, kept = dict(values), set()
    for annotation in tier.element.findall("ANNOTATION/REF_ANNOTATION"):
        id = annotation.get("ANNOTATION_REF", "")
        old, new = annotation.findtext("ANNOTATION_VALUE", "").strip(), missing.pop(id, "")
        edited = old and before.get(id) != record.fingerprint(old)
        # A Document carries a person's labels, but not their remarks on the other tiers.
        if edited and (field not in LABELS or id not in members):
            kept.add(id)
        elif new != (as_meant(field, old, before) if edited else old):
            editor.set_value(annotation, new)
    editor.add_references(tier, missing.items())
    return kept


def _write_drafts(editor: Editor, document: Document, stored: record.Record) -> record.Fingerprints:
    eaf = editor.eaf
    wanted: dict[tuple[str, str], list[Span]] = {}
    drafted = any(utterance.drafts for utterance in document.utterances)
    places = utterance_places(eaf, document) if drafted else []
    for utterance, (start, end) in zip(document.utterances, places, strict=False):
        for language, text in utterance.drafts.items():
            if text.strip():
                span = Span(start, end, text.strip())
                wanted.setdefault((utterance.signer, language), []).append(span)
    stored.drafts = {name: key for name, key in stored.drafts.items() if name in eaf.tiers}
    for signer, language in wanted:
        if (signer, language) not in stored.drafts.values():
            name = record.tier_name(record.DRAFT, f"{language} {signer}".strip())
            tier = editor.add_tier(name, record.tier_type(record.DRAFT))
            stored.drafts[tier.name] = (signer, language)
    before = record.read_fingerprints(eaf, record.DRAFT)
    after: record.Fingerprints = {}
    for name, key in stored.drafts.items():
        after |= _update_drafts(editor, eaf.tiers[name], wanted.get(key, []), before)
    return after


def _update_drafts(
    editor: Editor, tier: Tier, spans: list[Span], before: record.Fingerprints
) -> record.Fingerprints:
    """Replace a tier's drafts, but for those that a person has corrected."""
    wanted = {(span.start_ms, span.end_ms): span.text for span in _apart(spans)}
    times, corrected = editor.eaf.times(tier), []
    after: record.Fingerprints = {}
    for annotation in tier.element.findall("ANNOTATION/ALIGNABLE_ANNOTATION"):
        id = annotation.get("ANNOTATION_ID", "")
        if id not in times:
            continue
        old = annotation.findtext("ANNOTATION_VALUE", "").strip()
        if before.get(id) != record.fingerprint(old):
            corrected.append(Span(*times[id], old))
            continue
        new = wanted.pop(times[id], "")
        editor.set_value(annotation, new)
        after[id] = record.fingerprint(new)
    taken = Timeline(sorted(corrected))
    free = [Span(*place, text) for place, text in wanted.items() if taken.find(*place) is None]
    ids = editor.add_aligned(tier, free)
    return after | {id: record.fingerprint(span.text) for id, span in zip(ids, free, strict=True)}


def _apart(spans: list[Span]) -> list[Span]:
    """Annotations on one tier may not overlap, so each starts no earlier than the last one ends."""
    clipped, reach = [], 0
    for span in sorted(spans):
        start = max(span.start_ms, reach)
        reach = max(span.end_ms, start + 1)
        clipped.append(Span(start, reach, span.text))
    return clipped
