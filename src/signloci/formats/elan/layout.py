"""Reading back what tiers cannot say about a file that signloci made from another format."""

from bisect import bisect_right

from msgspec.structs import replace

from signloci.document import Document, Hand, Sign, Utterance
from signloci.document.fields import Field
from signloci.formats import stored, timed, version1
from signloci.formats.elan import labels, record
from signloci.formats.elan.eaf import Eaf, Times
from signloci.formats.elan.roles import Role


def utterances(eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign]) -> list[Utterance]:
    """As signloci laid them out. There are none in a file that it did not make."""
    layout = record.read_layout(eaf)
    found = _on_utterance_tiers(eaf, roles) if layout else {}
    if layout is None or not found:
        return []
    if not _is_intact(layout, eaf, roles, signs):
        return _filled_by_time(list(found.values()), signs)
    for id, members in layout.utterances.items():
        found[id].signs = [signs[each] for each in members]
    for id, (start, end) in layout.true_times.items():
        if item := signs.get(id) or found.get(id):
            item.start_ms, item.end_ms = start, end
    for id, twin in layout.twins.items():
        if id in signs:
            signs[id].twin, signs[id].hand = signs[twin], Hand.BOTH
    return [found[id] for id in layout.utterances]


def documents(
    eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign], whole: Document
) -> list[Document]:
    """The file's documents, with the labels on signloci's tiers."""
    recorded = record.read_record(eaf)
    ours = labels.OurTiers.of(eaf, recorded)
    is_ours = eaf.property(record.PROPERTY) is not None
    if not (is_ours or ours.tiers):
        return _split(eaf, roles, whole)
    ours.put_on(eaf, signs)
    if recorded.drafts:
        labels.read_drafts(eaf, recorded, ours, placed_utterances(eaf, whole))
    whole.point_patterns = recorded.point_patterns
    parts = _split(eaf, roles, whole)
    layout = record.read_layout(eaf)
    if layout and len(layout.extras) == len(parts):
        is_intact = _is_intact(layout, eaf, roles, signs)
        for part, extra in zip(parts, layout.extras, strict=True):
            part.extra = {key: text for key, text in extra.items() if is_intact or key != "linear"}

    def place(sign: Sign, field: Field) -> str:
        parent = next(name for name in ours.tiers if name and sign.id in eaf.ids(eaf.tiers[name]))
        tier = ours.tiers[parent].get(field.name, eaf.tiers[parent])
        return f"tier {tier.name!r}, {sign.describe()} (annotation {sign.id})"

    for part in parts:
        about = version1.upgrade(part) if recorded.version == 1 else recorded.input
        stored.settle(part, about, eaf.path, place)
    return parts


def placed_utterances(eaf: Eaf, document: Document) -> labels.Placed:
    layout, found = record.read_layout(eaf), document.utterances
    places = [(each.start_ms or 0, each.end_ms or 0) for each in found]
    if layout and len(layout.utterances) == len(found) and _has_stand_ins(layout, found):
        aligned = [tier for tier in eaf.tiers.values() if not tier.parent]
        times = {id: span for tier in aligned for id, span in eaf.times(tier).items()}
        if times.keys() >= layout.utterances.keys():
            places = [times[id] for id in layout.utterances]
    return list(zip(places, found, strict=True))


def _has_stand_ins(layout: record.Layout, found: list[Utterance]) -> bool:
    """Whether the utterances have their own times, which differ from the file's."""
    pairs = zip(layout.utterances, found, strict=True)
    return any(layout.true_times.get(id) == (each.start_ms, each.end_ms) for id, each in pairs)


def _is_intact(
    layout: record.Layout, eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign]
) -> bool:
    times: dict[str, Times] = {}
    for name, role in roles.items():
        if role.holds in ("gloss", "utterance"):
            times |= eaf.times(eaf.tiers[name])
    placed = {*layout.twins.values(), *(id for ids in layout.utterances.values() for id in ids)}
    whole = placed == signs.keys() and times.keys() == placed | layout.utterances.keys()
    return whole and record.times_fingerprint(times) == layout.fingerprint


def _on_utterance_tiers(eaf: Eaf, roles: dict[str, Role]) -> dict[str, Utterance]:
    """By annotation id, with what the tiers below say, and no signs yet."""
    found: dict[str, Utterance] = {}
    for name, role in roles.items():
        if role.holds == "utterance":
            tier = eaf.tiers[name]
            times = eaf.times(tier)
            pairs = zip(eaf.ids(tier), eaf.values(tier), strict=True)
            found |= {
                id: Utterance([], role.signer, *times[id], text)
                for id, text in pairs
                if id in times
            }
    for name, role in roles.items():
        tier = eaf.tiers[name]
        below = role.holds in ("translation", "extra") and eaf.parents(tier)
        for id, text in zip(below, eaf.values(tier), strict=True) if below else ():
            if (utterance := found.get(id)) and role.holds == "extra":
                utterance.extra = (utterance.extra or {}) | {role.key: text}
            elif utterance and text:
                utterance.translations[role.language] = text
    return found


def _filled_by_time(found: list[Utterance], signs: dict[str, Sign]) -> list[Utterance]:
    """After an edit, each sign goes to the utterance of its signer that it overlaps most."""
    own: dict[str, list[Utterance]] = {}
    for utterance in timed.in_time_order(found):
        own.setdefault(utterance.signer, []).append(utterance)
    timelines = {
        signer: timed.Timeline([timed.Span(e.start_ms or 0, e.end_ms or 0, "") for e in each])
        for signer, each in own.items()
    }
    loose: dict[str, list[Sign]] = {}
    for sign in sorted(signs.values(), key=lambda sign: sign.start_ms or 0):
        timeline = timelines.get(sign.signer)
        place = timeline.find(sign.start_ms or 0, sign.end_ms or 0) if timeline else None
        (
            loose.setdefault(sign.signer, []) if place is None else own[sign.signer][place].signs
        ).append(sign)
    others = [
        each for signer, some in loose.items() for each in timed.utterances_of(signer, some, {})
    ]
    return timed.in_time_order([*found, *others])


def _split(eaf: Eaf, roles: dict[str, Role], whole: Document) -> list[Document]:
    """The documents that a document tier marks out. Each runs until the next one begins."""
    tiers = [eaf.tiers[name] for name, role in roles.items() if role.holds == "document"]
    spans = sorted(eaf.spans(tiers[0])) if tiers else []
    if not spans:
        return [whole]
    starts = [span.start_ms for span in spans]
    parts = [
        replace(whole, name=span.text, utterances=[], extra={}, pose={}, notes=[]) for span in spans
    ]
    for (start, _), utterance in placed_utterances(eaf, whole):
        parts[max(bisect_right(starts, start) - 1, 0)].utterances.append(utterance)
    for part in parts:
        present = {utterance.signer for utterance in part.utterances}
        part.signers = {
            name: replace(each) for name, each in whole.signers.items() if name in present
        }
    parts[0].notes = whole.notes
    return parts
