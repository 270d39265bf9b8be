"""SignStream's XML export, in which the NCSLGR corpus of ASL comes (Neidle et al.).

Fields are known by name, since their ids differ between files. A sign's times count from the
start of its utterance. Of the non-manual tracks only role shift is read, unless one is asked for.
"""

import re
from collections import defaultdict
from pathlib import Path

from signloci.conventions.tiers import squeezed
from signloci.document import Document, Hand, Media, OtherTier, Sign, Signer, Utterance
from signloci.formats import evidence, tiers, timed, tokens, xml
from signloci.formats.elan.roles import OPTIONS, Role
from signloci.formats.options import ReadOptions
from signloci.formats.timed import Span
from signloci.support import files, limits
from signloci.support.errors import SignlociError

_ROLES = {
    "maingloss": Role("gloss", Hand.DOMINANT),
    "dominanthandgloss": Role("gloss", Hand.DOMINANT),
    "nondominanthandgloss": Role("gloss", Hand.NON_DOMINANT),
    "pos": Role("pos", Hand.DOMINANT),
    "pos2": Role("pos", Hand.NON_DOMINANT),
    "nondominantpos": Role("pos", Hand.NON_DOMINANT),
    "englishtranslation": Role("translation", language="en"),
    "mouthing": Role("mouthing"),
    "roleshift": Role("role_shift"),
}
_WEAK = (Hand.NON_DOMINANT, Hand.LEFT)
_HOLD, _ONSET, _OFFSET = "400000", "400001", "400002"


def read(path: Path, options: ReadOptions) -> list[Document]:
    root = xml.parse(path)
    if root.tag != "SIGNSTREAM-DATABASE":
        raise SignlociError(
            f"this XML is not a SignStream 2 database: its root is {root.tag!s}.",
            "If it is an ELAN file, end its name in .eaf.",
            path=path,
        )
    database = _Database(root, path, options)
    document = Document(name=files.plain_name(path).stem, tiers=database.tiers)
    recordings: defaultdict[str, list[Utterance]] = defaultdict(list)
    recording_of: dict[str, str] = {}  # by media file: the cameras of one recording share a clock
    for element in root.iterfind("UTTERANCES/UTTERANCE"):
        media = [each.get("ID", "") for each in element.iterfind("MEDIA-REF")] or [""]
        recording = next((recording_of[each] for each in media if each in recording_of), media[0])
        recording_of |= dict.fromkeys(media, recording)
        recordings[recording] += database.utterances(element)
    document.utterances = _in_order(list(recordings.values()))
    if not document.signs:
        raise database.refusal(
            "there are no glosses in a field named 'main gloss'.",
            f"If they are in other fields, name those: {tiers.NAME_THE_GLOSSES}.",
        )
    database.account_for_fields(document)
    limits.check_signs(len(document.signs), path)
    for utterance in document.utterances:
        document.signers.setdefault(utterance.signer, Signer())
    if len(recordings) == 1:
        document.media = _media(root)
    else:
        document.extra["clock"] = "utterance"  # times in different utterances cannot be compared
    return [document]


def _in_order(recordings: list[list[Utterance]]) -> list[Utterance]:
    """By time within a recording. Recordings, each on its own clock, go by their first id."""

    def first_id(utterances: list[Utterance]) -> tuple[int, str]:
        return min(((len(each.id), each.id) for each in utterances), default=(0, ""))

    return [
        each for group in sorted(recordings, key=first_id) for each in timed.in_time_order(group)
    ]


def _media(root: xml.Element) -> list[Media]:
    used = {each.get("ID") for each in root.iter("MEDIA-REF")}
    paths = (
        each.get("LEGACY-PATH", "") for each in root.iter("MEDIA-FILE") if each.get("ID") in used
    )
    # Only the file's name: the folders, parted by colons on old Macs, may name a user.
    return [Media(re.split(r"[:/\\]", path)[-1]) for path in paths if path]


class _Database:
    def __init__(self, root: xml.Element, path: Path, options: ReadOptions) -> None:
        self.root = root
        self.path = path
        self.options = options
        fields = root.findall("CODING-SCHEME/FIELD")
        self.names = {field.get("ID"): field.get("NAME", "").strip() for field in fields}
        self.values = {
            (field.get("ID"), value.get("ID")): value.get("NAME", "")
            for field in fields
            for value in field.iterfind("VALUE")
        }
        self.named = self._named()
        replaced = {role.holds for role in self.named.values()}
        self.roles = {
            name: role
            for name in self.names.values()
            if (role := _ROLES.get(squeezed(name))) and role.holds not in replaced
            if name not in options.ignore
        } | self.named
        self.tiers = {name: str(self.roles.get(name, "")) for name in self.names.values()}
        self.asked = [
            (asked, name) for asked in options.tier for name in tiers.called(asked, self.tiers)
        ]
        self.others: defaultdict[tuple[str, str], list[Span]] = defaultdict(list)
        self.signers = {
            each.get("ID"): each.get("LABEL") or each.get("NAME") or each.get("ID", "")
            for each in root.iterfind("PARTICIPANTS/PARTICIPANT")
        }

    def _named(self) -> dict[str, Role]:
        """The role of each field that an option names."""
        by_name = {evidence.loose(name): name for name in self.names.values()}
        named = {}
        for option, role in OPTIONS.items():
            for asked in getattr(self.options, option):
                if evidence.loose(asked) not in by_name:
                    raise self.refusal(*tiers.no_such("field", asked, option, self.names.values()))
                known = _ROLES.get(squeezed(asked), role)
                is_as_known = known.holds == role.holds and not role.hand
                named[by_name[evidence.loose(asked)]] = known if is_as_known else role
        return named

    def refusal(self, cause: str, remedy: str) -> tiers.TierError:
        values: dict[str, list[str]] = {name: [] for name in self.names.values()}
        for track in self.root.iter("TRACK"):
            texts = (span.text for span in self._spans(track, 0))
            values.setdefault(self.names.get(track.get("FID"), ""), []).extend(texts)
        described = [tiers.TierInfo.of(name, texts) for name, texts in values.items() if name]
        return tiers.TierError(cause, remedy, path=self.path, tiers=described)

    def account_for_fields(self, document: Document) -> None:
        used = {self.names.get(track.get("FID")) for track in self.root.iter("TRACK") if len(track)}
        asked = {name for _, name in self.asked}
        for name, role in self.tiers.items():
            if role:
                reason = "an option names it" if name in self.named else "its name says so"
            elif name in self.options.ignore:
                reason = tiers.IGNORED
            else:
                reason = "signloci does not use this field" if name in used else "it is empty"
            document.tier_reasons[name] = reason
            if name in used and not role and name not in asked:
                document.unread.append(name)
        document.other_tiers = [
            OtherTier(asked, signer, [*sorted(spans)])
            for asked, name in self.asked
            for (field, signer), spans in self.others.items()
            if field == name
        ]

    def utterances(self, element: xml.Element) -> list[Utterance]:
        """One for each participant who signs in it."""
        start, end = self._times(element)
        found = []
        for segment in element.iterfind("SEGMENT"):
            signer = self.signers.get(segment.get("PARTICIPANT-ID"), "")
            utterance = Utterance([], signer, start, end, element.get("ID", ""))
            tracks: defaultdict[Role, list[Span]] = defaultdict(list)
            for track in segment.iterfind("TRACK"):
                name = self.names.get(track.get("FID"), "")
                if role := self.roles.get(name):
                    tracks[role] += self._spans(track, start)
                if any(name == field for _, field in self.asked):
                    self.others[name, signer] += self._spans(track, start)
            for role in sorted(tracks, key=lambda role: role.hand in _WEAK):
                if role.holds == "gloss":
                    utterance.signs += _signs(tracks, role.hand, signer)
            for sign, mouthing in timed.values_for(utterance.signs, tracks[Role("mouthing")]):
                sign.mouthing = mouthing
            timed.add_role_shifts(utterance.signs, tracks[Role("role_shift")])
            for role, spans in tracks.items():
                if role.holds == "translation" and spans:
                    text = " ".join(span.text for span in spans)
                    utterance.translations[role.language or "und"] = text
            if notes := element.findtext("NOTES", "").strip():
                utterance.extra = {"notes": notes}
            found += _cut(utterance, tracks[Role("utterance")], self.options.pause)
        return found

    def _spans(self, track: xml.Element, origin: int) -> list[Span]:
        """A hold is no sign of its own, and nor is an onset or offset."""
        spans = []
        for item in track.iterfind("A"):
            if item.get("VID") not in (_HOLD, _ONSET, _OFFSET):
                start, end = self._times(item)
                named = self.values.get((track.get("FID"), item.get("VID")), "")
                if text := (item.text or "").strip() or named:
                    spans.append(Span(origin + start, origin + end, text))
        return sorted(spans)

    def _times(self, element: xml.Element) -> tuple[int, int]:
        try:
            return round(float(element.get("S", ""))), round(float(element.get("E", "")))
        except (ValueError, OverflowError):
            raise SignlociError(
                f"the times S and E of this {element.tag!s} are not both numbers.",
                "Export the database again.",
                path=self.path,
                place=f"line {element.sourceline}",
            ) from None


def _cut(utterance: Utterance, units: list[Span], pause: float | None) -> list[Utterance]:
    """Within SignStream's own utterance. The first part keeps its id, translation and notes."""
    if not units:
        return [utterance] if pause is None else timed.cut_at_pauses(utterance, pause)
    unnamed = [span._replace(text="") for span in units]
    parts = timed.utterances_of(utterance.signer, utterance.signs, {}, unnamed, pause)
    first = timed.in_time_order(parts)[0]
    first.id, first.extra = utterance.id, utterance.extra
    first.translations = utterance.translations
    return parts


def _signs(tracks: dict[Role, list[Span]], hand: Hand, signer: str) -> list[Sign]:
    """Each sign takes the part of speech that overlaps it most on its own hand's track."""
    tags = tracks.get(Role("pos", hand)) or tracks.get(Role("pos"), [])
    if not (tags or hand in _WEAK):
        tags = tracks.get(Role("pos", Hand.DOMINANT), [])
    glosses = tracks[Role("gloss", hand)]
    signs = [Sign(gloss, signer, start, end, hand) for start, end, gloss in glosses]
    for sign, tag in timed.values_for(signs, tags):
        tokens.give(sign, "xpos", tag)
    return signs
