"""SignStream's XML export, in which the NCSLGR corpus of ASL comes (Neidle et al.).

Fields are known by name, since their ids differ between files. A sign's times count from the
start of its utterance. Non-manual tracks are not read.
"""

import re
from collections import defaultdict
from pathlib import Path

from signloci.document import Document, Hand, Media, Sign, Signer, Utterance
from signloci.formats import timed, tokens, xml
from signloci.formats.options import ReadOptions
from signloci.formats.timed import Span
from signloci.support import files, limits
from signloci.support.errors import SignlociError

_ROLES = {
    "maingloss": "gloss; hand=dominant",
    "dominanthandgloss": "gloss; hand=dominant",
    "nondominanthandgloss": "gloss; hand=non-dominant",
    "pos": "pos; hand=dominant",
    "pos2": "pos; hand=non-dominant",
    "nondominantpos": "pos; hand=non-dominant",
    "englishtranslation": "translation; language=en",
    "mouthing": "mouthing",
}
_HOLD, _ONSET, _OFFSET = "400000", "400001", "400002"


def read(path: Path, options: ReadOptions) -> list[Document]:
    root = xml.parse(path)
    if root.tag != "SIGNSTREAM-DATABASE":
        raise SignlociError(
            f"this XML is not a SignStream 2 database: its root is {root.tag!s}.",
            "If it is an ELAN file, end its name in .eaf.",
            path=path,
        )
    database = _Database(root, path)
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
        raise SignlociError(
            "there are no glosses in a field named 'main gloss'.",
            "Export the database again with its gloss fields.",
            path=path,
        )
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
    return [Media(path.rpartition(":")[2]) for path in paths if path]


class _Database:
    def __init__(self, root: xml.Element, path: Path) -> None:
        self.path = path
        self.tiers: dict[str, str] = {}
        self.roles: dict[str | None, str] = {}
        self.values: dict[tuple[str | None, str | None], str] = {}
        for field in root.iterfind("CODING-SCHEME/FIELD"):
            name = field.get("NAME", "").strip()
            role = _ROLES.get(re.sub(r"[\W_]", "", name.casefold()), "")
            self.tiers[name] = self.roles[field.get("ID")] = role
            for value in field.iterfind("VALUE") if role else ():
                self.values[field.get("ID"), value.get("ID")] = value.get("NAME", "")
        self.signers = {
            each.get("ID"): each.get("LABEL") or each.get("NAME") or each.get("ID", "")
            for each in root.iterfind("PARTICIPANTS/PARTICIPANT")
        }

    def utterances(self, element: xml.Element) -> list[Utterance]:
        """One for each participant who signs in it."""
        start, end = self._times(element)
        found = []
        for segment in element.iterfind("SEGMENT"):
            signer = self.signers.get(segment.get("PARTICIPANT-ID"), "")
            utterance = Utterance([], signer, start, end, element.get("ID", ""))
            tracks: defaultdict[str, list[Span]] = defaultdict(list)
            for track in segment.iterfind("TRACK"):
                if role := self.roles.get(track.get("FID")):
                    tracks[role] += self._spans(track, start)
            for hand in (Hand.DOMINANT, Hand.NON_DOMINANT):
                utterance.signs += _signs(tracks, hand, signer)
            timed.add_mouthings(utterance.signs, tracks["mouthing"])
            if text := " ".join(span.text for span in tracks["translation; language=en"]):
                utterance.translations["en"] = text
            if notes := element.findtext("NOTES", "").strip():
                utterance.extra = {"notes": notes}
            found.append(utterance)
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


def _signs(tracks: dict[str, list[Span]], hand: Hand, signer: str) -> list[Sign]:
    """Each sign takes the part of speech that overlaps it most on its own hand's track."""
    tags = tracks[f"pos; hand={hand}"]
    timeline = timed.Timeline(tags)
    signs = []
    for start, end, gloss in tracks[f"gloss; hand={hand}"]:
        signs.append(Sign(gloss, signer, start, end, hand))
        if (place := timeline.find(start, end)) is not None:
            tokens.give(signs[-1], "xpos", tags[place].text)
    return signs
