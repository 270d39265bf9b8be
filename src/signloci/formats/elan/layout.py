"""Reading back what tiers cannot say about a file that signloci made from another format."""

from bisect import bisect_right

from msgspec.structs import replace

from signloci.document import Document, Hand, Sign, Utterance
from signloci.formats.elan import record
from signloci.formats.elan.eaf import Eaf, Times
from signloci.formats.elan.labels import read_drafts, read_labels, utterance_places
from signloci.formats.elan.roles import Role


def utterances(eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign]) -> list[Utterance]:
    """As signloci laid them out. There are none in a file that it did not make."""
    layout = _intact_layout(eaf, roles, signs)
    return _as_laid_out(eaf, roles, signs, layout) if layout else []


def documents(
    eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign], whole: Document
) -> list[Document]:
    """The file's documents, with the labels on signloci's tiers."""
    for name, role in roles.items():
        if role.holds == "gloss":
            read_labels(eaf, name, signs)
    read_drafts(eaf, record.read_record(eaf), whole)
    parts = _split(eaf, roles, whole)
    layout = _intact_layout(eaf, roles, signs)
    if layout and len(layout.extras) == len(parts):
        for part, extra in zip(parts, layout.extras, strict=True):
            part.extra = extra
    return parts


def _intact_layout(
    eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign]
) -> record.Layout | None:
    layout = record.read_layout(eaf)
    if layout is None:
        return None
    times: dict[str, Times] = {}
    for name, role in roles.items():
        if role.holds in ("gloss", "utterance"):
            times |= eaf.times(eaf.tiers[name])
    placed = {*layout.twins.values(), *(id for ids in layout.utterances.values() for id in ids)}
    whole = placed == signs.keys() and times.keys() == placed | layout.utterances.keys()
    return layout if whole and record.times_fingerprint(times) == layout.fingerprint else None


def _as_laid_out(
    eaf: Eaf, roles: dict[str, Role], signs: dict[str, Sign], layout: record.Layout
) -> list[Utterance]:
    utterances = {
        id: Utterance([signs[each] for each in ids]) for id, ids in layout.utterances.items()
    }
    for name, role in roles.items():
        tier = eaf.tiers[name]
        owners = eaf.ids(tier) if role.holds == "utterance" else eaf.parents(tier) or []
        for id, value in zip(owners, eaf.values(tier), strict=False):
            if (utterance := utterances.get(id)) is None:
                continue
            if role.holds == "utterance":
                utterance.id, utterance.signer = value, role.signer
                utterance.start_ms, utterance.end_ms = eaf.times(tier)[id]
            elif role.holds == "translation" and value:
                utterance.translations[role.language] = value
            elif role.holds == "extra":
                utterance.extra = (utterance.extra or {}) | {role.key: value}
    for id, (start, end) in layout.true_times.items():
        if item := signs.get(id) or utterances.get(id):
            item.start_ms, item.end_ms = start, end
    for id, twin in layout.twins.items():
        if id in signs:
            signs[id].twin, signs[id].hand = signs[twin], Hand.BOTH
    return list(utterances.values())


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
    for (start, _), utterance in zip(utterance_places(eaf, whole), whole.utterances, strict=True):
        parts[max(bisect_right(starts, start) - 1, 0)].utterances.append(utterance)
    for part in parts:
        present = {utterance.signer for utterance in part.utterances}
        part.signers = {
            name: replace(each) for name, each in whole.signers.items() if name in present
        }
    parts[0].notes = whole.notes
    return parts
