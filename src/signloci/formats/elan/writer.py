"""Putting a Document's labels on our tiers. Tiers from an earlier run are updated in place."""

import re
from collections.abc import Sequence

from signloci.document import LABELS, Document, Sign, Utterance
from signloci.document.record import Recorder, by_model, checked_names
from signloci.document.transcript import SLOTS
from signloci.formats import contents, stored
from signloci.formats.elan import labels, record, version1
from signloci.formats.elan.eaf import Tier
from signloci.formats.elan.editing import Editor
from signloci.formats.elan.facts import facts
from signloci.formats.elan.layout import placed_utterances
from signloci.formats.elan.reader import read_signs
from signloci.formats.elan.roles import Role
from signloci.formats.timed import Span, Timeline


class OurTierWriter:
    """`signs` are by annotation id, and `tiers` says what each tier of the file holds."""

    def __init__(self, editor: Editor, signs: dict[str, Sign], tiers: dict[str, str]) -> None:
        self.editor, self.eaf, self.signs, self.tiers = editor, editor.eaf, signs, tiers
        self.stored = record.read_record(self.eaf)
        self.before = labels.OurTiers.of(self.eaf, self.stored)
        known = ((name, role) for name, role in tiers.items() if role and name in self.eaf.tiers)
        self.roles = {name: Role.parse(role) for name, role in known}

    def write(self, document: Document, parts: Sequence[Document]) -> None:
        """`document` is all the `parts` joined."""
        eaf, recorders = self.eaf, {part: Recorder(part) for part in parts}
        about = recorders[parts[0]].record(lambda: contents.fingerprint(facts(eaf, self.before)))
        marks = {
            sign: recorder.marks(sign)
            for part, recorder in recorders.items()
            for sign in part.signs_and_twins
        }
        written = self._write_labels(marks)
        draft_marks = {
            utterance: recorder.draft_marks(utterance)
            for part, recorder in recorders.items()
            for utterance in part.utterances
            if utterance.drafts or utterance.reworded
        }
        drafts = self._write_drafts(document, draft_marks, written)
        theirs = (name for name, tier in eaf.tiers.items() if not record.is_ours(tier))
        tiers = {name: self.tiers.get(name, "") for name in theirs}
        now = record.Record(
            record.VERSION,
            document.convention,
            document.language,
            document.point_patterns,
            tiers,
            drafts,
            about,
        )
        for part in version1.PROPERTIES if self.stored.version == 1 else ():
            self.editor.set_property(record.property_name(part), "")
        self.editor.set_property(record.PROPERTY, record.encode(now))
        self.editor.set_property(record.property_name("marks"), record.encode(written))
        self.editor.finish()

    def _write_labels(self, marks: dict[Sign, str]) -> record.Marks:
        eaf = self.eaf
        values, remarks = self._values(), set()
        for field, id, text in self.before.remarks():
            values[field][id] = text
            remarks.add((field, id))
        texts: dict[str, int] = {}
        written = record.Marks()
        for name in (name for name, role in self.roles.items() if role.holds == "gloss"):
            parent = eaf.tiers[name]
            times = eaf.times(parent)
            ids = list(filter(self.signs.__contains__, eaf.ids(parent)))
            for field, column in values.items():
                tier = self.before.tiers.get(name, {}).get(field)
                # Where there are labels, people need the tier on which to confirm them.
                is_wanted = column or (field == record.CHECKED and values["upos"])
                if tier is None and ids and is_wanted:
                    kind = record.tier_type(field)
                    tier = self.editor.add_tier(
                        record.tier_name(field, name), kind, name, parent.participant
                    )
                elif tier is not None:
                    tier = self._follow_parent(tier, field, parent)
                if tier is not None:
                    self._update(tier, {id: column[id] for id in filter(column.__contains__, ids)})
            own = {id: marks[self.signs[id]] for id in ids}
            for field, code in record.REMARKS.items():
                for id in own.keys() & values[field].keys():
                    if (field, id) not in remarks:
                        own[id] += "." + by_model(code, values[field][id])
            for id, text in own.items():
                written.signs[id] = times[id][0], texts.setdefault(text, len(texts))
        written.texts = list(texts)
        return written

    def _values(self) -> dict[str, dict[str, str]]:
        """For each of our tiers, the text of each sign that has any."""
        signs = self.signs.items()
        rare = [(id, sign) for id, sign in signs if sign.more]
        values = {
            name: {id: text for id, sign in signs if (text := getattr(sign, name))}
            if name in SLOTS
            else {id: text for id, sign in rare if (text := sign.label(name))}
            for name in LABELS
        }
        if values["xpos"] and any(role.holds == "pos" for role in self.roles.values()):
            # A copy of the corpus's own tag would hide a later correction to the original.
            own = {id: sign.xpos for id, sign in read_signs(self.eaf, self.roles).items()}
            values["xpos"] = {id: tag for id, tag in values["xpos"].items() if tag != own.get(id)}
        sure = ((id, sign.confidence) for id, sign in signs if sign.confidence is not None)
        values["confidence"] = {id: f"{confidence:.2f}" for id, confidence in sure}
        values["relations"] = {
            id: text for id, sign in signs if sign.link and (text := _relations(sign))
        }
        values[record.CHECKED] = {id: checked_names(sign.human) for id, sign in signs if sign.human}
        return values

    def _follow_parent(self, tier: Tier, field: str, parent: Tier) -> Tier:
        """When a gloss tier or its participant is renamed, the old name does not stay on ours."""
        is_our_name = re.fullmatch(rf"signloci {field} \(.*\)", tier.name)
        name = record.tier_name(field, parent.name) if is_our_name else tier.name
        return self.editor.rename_tier(tier, name, parent.participant)

    def _update(self, tier: Tier, values: dict[str, str]) -> None:
        """Make a tier show `values`, which loses the ones that stand there already."""
        for annotation in list(tier.element.iter("REF_ANNOTATION")):
            id = annotation.get("ANNOTATION_REF", "")
            new = values.pop(id, "")
            # Under a gloss that is empty, and so is no sign, a person's words stay.
            is_ours_to_change = id in self.signs or id in self.before.signs
            if is_ours_to_change and new != annotation.findtext("ANNOTATION_VALUE", ""):
                self.editor.set_value(annotation, new)
        self.editor.add_references_to_output(tier, values.items())

    def _write_drafts(
        self, document: Document, marks: dict[Utterance, dict[str, str]], written: record.Marks
    ) -> dict[str, tuple[str, str]]:
        """Returns the signer and language of each draft tier."""
        eaf, editor = self.eaf, self.editor
        earlier = labels.draft_tiers(eaf, self.stored)
        placed = placed_utterances(eaf, document) if marks or earlier else []
        tiers: dict[tuple[str, str], tuple[Tier, str]] = {}
        for name, recorded in earlier.items():
            signer, language = self.stored.drafts[recorded]
            tier = eaf.tiers[name]
            if signer not in document.signers:  # renamed
                finder = labels.DraftTier(signer, placed)
                owners = (finder.owner(start, end) for start, end, _ in eaf.spans(tier))
                signer = next((each.signer for each in owners if each), "")
                tier = editor.rename_tier(tier, _draft_tier_name(signer, language), "")
            tiers[signer, language] = tier, recorded
        for key in dict.fromkeys(
            (each.signer, code) for each, own in marks.items() for code in own
        ):
            if key not in tiers:
                tiers[key] = (
                    editor.add_tier(_draft_tier_name(*key), record.tier_type(record.DRAFT)),
                    "",
                )
        for (signer, language), (tier, recorded) in tiers.items():
            finder = labels.DraftTier(signer, placed)
            wanted = {each: stored.drafts_of(each).get(language, "") for _, each in finder.placed}
            self._update_drafts(tier, finder, wanted, self.before.drafts.get(recorded, []))
            written.drafts[tier.name] = [
                (*times, mark)
                for times, each in finder.placed
                if (mark := marks.get(each, {}).get(language))
            ]
        return {tier.name: key for key, (tier, _) in tiers.items()}

    def _update_drafts(
        self,
        tier: Tier,
        finder: labels.DraftTier,
        wanted: dict[Utterance, str],
        before: list[tuple[int, int, str]],
    ) -> None:
        """A person's words that lie in no utterance stay where they are."""
        times, marks_of, kept = self.eaf.times(tier), labels.by_fingerprint(before), []
        for annotation in tier.element.findall("ANNOTATION/ALIGNABLE_ANNOTATION"):
            if (span := times.get(annotation.get("ANNOTATION_ID", ""))) is None:
                continue
            text, owner = annotation.findtext("ANNOTATION_VALUE", ""), finder.owner(*span)
            if owner or labels.is_a_models(text, marks_of):
                text = wanted.pop(owner, "") if owner else ""
                self.editor.set_value(annotation, text)
            kept += [Span(*span, text)] if text else []
        new = [Span(*span, text) for span, each in finder.placed if (text := wanted.get(each, ""))]
        self.editor.add_aligned(tier, _apart(new, sorted(kept)))


def _draft_tier_name(signer: str, language: str) -> str:
    return record.tier_name(record.DRAFT, f"{language} {signer}".strip())


def _relations(sign: Sign) -> str:
    if sign.link is None:
        return ""
    evidence = ", ".join(f"{name} {weight:+.2f}" for name, weight in sign.link.relations)
    return (f"{sign.link.reason} [{evidence}]" if evidence else sign.link.reason).strip()


def _apart(spans: list[Span], kept: list[Span]) -> list[Span]:
    """Annotations on one tier may not overlap, so each is cut to the time that is free."""
    clipped, reach, taken = [], 0, Timeline(kept)
    for start, end, text in sorted(spans):
        start = max(start, reach)
        while start < end and (other := taken.find(start, end)) is not None:
            before, after = kept[other].start_ms - start, end - kept[other].end_ms
            start, end = (
                (start, kept[other].start_ms) if before > after else (kept[other].end_ms, end)
            )
        if start < end or taken.find(start, start + 1) is None:
            reach = max(end, start + 1)
            clipped.append(Span(start, reach, text))
    return clipped
