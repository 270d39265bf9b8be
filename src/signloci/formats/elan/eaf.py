"""The tree of an ELAN file: its tiers, and their annotations with times.

An annotation has time slots of its own, or refers to a parent annotation and shares its time.
Where a time is not stated, it is worked out as ELAN shows it: the parts divide the whole evenly.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, cast

from lxml import etree

from signloci.formats import xml
from signloci.formats.timed import Span
from signloci.formats.xml import Element
from signloci.support.errors import SignlociError

Times = tuple[int, int]

MAX_TIER_DEPTH = 64

_KEPT_BYTES = 16 * 2**20  # a tree takes ten times as much memory as its file
_MOST_UNWRITTEN = 4  # reads in a row; a rerun reads an input and its earlier output for one write


class Tier(NamedTuple):
    name: str
    parent: str
    type: str
    participant: str
    language: str
    element: Element

    @classmethod
    def of(cls, element: Element) -> "Tier":
        keys = ("TIER_ID", "PARENT_REF", "LINGUISTIC_TYPE_REF", "PARTICIPANT", "LANG_REF")
        name, parent, kind, participant, language = (element.get(key, "") for key in keys)
        return cls(name, parent, kind, participant.strip(), language, element)


def strings(element: Element, path: str) -> list[str]:
    """The attribute values at an XPath, which is several times faster than visiting elements."""
    return cast(list[str], _compiled(path)(element))


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, smart_strings=False, regexp=False)


class Eaf:
    def __init__(self, data: bytes, path: Path | str) -> None:
        self.path = path
        self.root = xml.parse_bytes(data, path)
        if self.root.tag != "ANNOTATION_DOCUMENT":
            raise SignlociError(
                f"not an ELAN file: it begins with <{self.root.tag!s}>.",
                "Name an .eaf file saved by ELAN.",
                path=path,
            )
        self.tiers = {tier.name: tier for tier in map(Tier.of, self.root.iterchildren("TIER"))}
        if len(self.tiers) != len(self.root.findall("TIER")):
            raise self.damaged("two tiers have the same name", "")
        self.notes: list[str] = []
        self._ids: dict[str, list[str]] = {}
        self._values: dict[str, list[str]] = {}
        self._times: dict[str, dict[str, Times]] = {}

    def to_bytes(self) -> bytes:
        return etree.tostring(self.root.getroottree(), encoding="UTF-8", xml_declaration=True)

    def property(self, name: str) -> Element | None:
        headers = self.root.iterchildren("HEADER")
        properties = (each for header in headers for each in header.iterchildren("PROPERTY"))
        return next((each for each in properties if each.get("NAME") == name), None)

    def ids(self, tier: Tier) -> list[str]:
        if tier.name not in self._ids:
            self._ids[tier.name] = self._column(tier, "ANNOTATION_ID")
        return self._ids[tier.name]

    def every_id(self) -> Iterator[str]:
        """On any tier, also one that is too damaged for `ids`."""
        for name, tier in self.tiers.items():
            yield from self._ids.get(name) or strings(tier.element, "ANNOTATION/*/@ANNOTATION_ID")

    def values(self, tier: Tier) -> list[str]:
        """The text of each annotation, in the order of `ids`."""
        if tier.name not in self._values:
            values = [value.text or "" for value in tier.element.iter("ANNOTATION_VALUE")]
            if not self._is_whole(tier, values):
                inner = tier.element.iterfind("ANNOTATION")
                values = [annotation.findtext("*/ANNOTATION_VALUE", "") for annotation in inner]
            self._values[tier.name] = values
        return self._values[tier.name]

    def parents(self, tier: Tier) -> list[str] | None:
        """The id that each annotation refers to, or None on a tier that has its own times."""
        first = next(tier.element.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"), None)
        refers = first is None or first.tag == "REF_ANNOTATION"
        return self._column(tier, "ANNOTATION_REF") if refers else None

    def times(self, tier: Tier, depth: int = 0) -> dict[str, Times]:
        """Start and end by annotation id. An annotation with a dangling reference has none."""
        if depth > MAX_TIER_DEPTH:
            raise self.damaged(
                f"its parents form a loop, or lie more than {MAX_TIER_DEPTH} deep", tier.name
            )
        if tier.name not in self._times:
            parents = self.parents(tier)
            times = self._times[tier.name] = (
                self._aligned(tier, depth)
                if parents is None
                else self._inherited(tier, parents, depth)
            )
            if lost := len(self.ids(tier)) - len(times):
                self.notes.append(
                    f"{lost} annotations on {tier.name!r} were not read: "
                    "the time or parent that they refer to is not in the file."
                )
        return self._times[tier.name]

    def spans(self, tier: Tier) -> list[Span]:
        times = self.times(tier)
        pairs = zip(self.ids(tier), self.values(tier), strict=True)
        return [Span(*times[id], value) for id, value in pairs if id in times]

    def forget_times(self) -> None:
        """For after time slots were added to the tree."""
        self.__dict__.pop("_slots", None)
        self.__dict__.pop("_slot_before", None)
        self._times.clear()

    def _is_whole(self, tier: Tier, column: list[str]) -> bool:
        """Whether `column` has something for each annotation. `len` counts XML comments too."""
        size, element = len(column), tier.element
        return size == len(element) or size == len(element.findall("ANNOTATION"))

    def _column(self, tier: Tier, attribute: str) -> list[str]:
        column = strings(tier.element, f"ANNOTATION/*/@{attribute}")
        if not self._is_whole(tier, column):
            raise self.damaged(f"an annotation has no {attribute}", tier.name)
        if attribute == "ANNOTATION_ID" and len(set(column)) != len(column):
            raise self.damaged("two annotations have the same id", tier.name)
        return column

    @cached_property
    def _slots(self) -> dict[str, int]:
        """The time slots that have a value. Slots without one join them as they are worked out."""
        ids = strings(self.root, "TIME_ORDER/TIME_SLOT/@TIME_SLOT_ID")
        values = strings(self.root, "TIME_ORDER/TIME_SLOT/@TIME_VALUE")
        if len(ids) != len(values) or "" in values:
            timed = "TIME_ORDER/TIME_SLOT[@TIME_SLOT_ID and @TIME_VALUE != '']"
            ids = strings(self.root, f"{timed}/@TIME_SLOT_ID")
            values = strings(self.root, f"{timed}/@TIME_VALUE")
        with suppress(ValueError):  # whole numbers, as a rule
            slots = dict(zip(ids, map(int, values), strict=True))
            if max(slots.values(), default=0) < 2**53:
                return slots
        try:
            return dict(zip(ids, map(round, map(float, values)), strict=True))
        except (ValueError, OverflowError) as error:
            raise self.damaged(f"a time is not a number of milliseconds: {error}", "") from None

    @cached_property
    def _slot_before(self) -> dict[str, int]:
        """For each slot, the last stated time before it in the file."""
        time, before = 0, {}
        for slot in strings(self.root, "TIME_ORDER/TIME_SLOT/@TIME_SLOT_ID"):
            time = before[slot] = self._slots.get(slot, time)
        return before

    def _aligned(self, tier: Tier, depth: int) -> dict[str, Times]:
        slots = self._slots
        starts, ends = self._column(tier, "TIME_SLOT_REF1"), self._column(tier, "TIME_SLOT_REF2")
        with suppress(KeyError):  # every time is stated, as a rule
            stated = zip(map(slots.__getitem__, starts), map(slots.__getitem__, ends), strict=True)
            return dict(zip(self.ids(tier), stated, strict=True))
        if tier.parent in self.tiers:
            self.times(self.tiers[tier.parent], depth + 1)
        self._work_out_slots(dict(zip(starts, ends, strict=True)))
        return {
            id: (slots[start], slots[end])
            for id, start, end in zip(self.ids(tier), starts, ends, strict=True)
            if start in slots and end in slots
        }

    def _work_out_slots(self, end_of: dict[str, str]) -> None:
        """Space evenly each run of slots without a value that joins two slots with one."""
        slots = self._slots
        following = dict(end_of)
        for start in [slot for slot in end_of if slot in slots]:
            run = [following.pop(start)]
            while run[-1] not in slots and run[-1] in following:
                run.append(following.pop(run[-1]))
            if run[-1] in slots:
                step = (slots[run[-1]] - slots[start]) / len(run)
                for place, slot in enumerate(run[:-1], 1):
                    slots[slot] = round(slots[start] + place * step)
        for slot in (*end_of, *end_of.values()):
            if slot not in slots and slot in self._slot_before:
                slots[slot] = self._slot_before[slot]

    def _inherited(self, tier: Tier, parents: list[str], depth: int) -> dict[str, Times]:
        above = self.tiers.get(tier.parent)
        whole = self.times(above, depth + 1) if above and parents else {}
        if len(set(parents)) == len(parents):  # one value for each, as a rule
            pairs = zip(self.ids(tier), parents, strict=True)
            return {id: whole[parent] for id, parent in pairs if parent in whole}
        parts: dict[str, list[str]] = {}
        for id, parent in zip(self.ids(tier), parents, strict=True):
            if parent in whole:
                parts.setdefault(parent, []).append(id)
        linked = "ANNOTATION/*[@PREVIOUS_ANNOTATION]"
        previous = strings(tier.element, f"{linked}/@PREVIOUS_ANNOTATION")
        after = dict(zip(previous, strings(tier.element, f"{linked}/@ANNOTATION_ID"), strict=True))
        times = {}
        for parent, ids in parts.items():
            start, end = whole[parent]
            step = (end - start) / len(ids)
            for place, id in enumerate(_in_sequence(ids, after)):
                times[id] = (round(start + place * step), round(start + (place + 1) * step))
        return times

    def damaged(self, cause: str, tier: str) -> SignlociError:
        return SignlociError(
            f"{cause}.",
            "Open it in ELAN and save it again, or use a backup.",
            path=self.path,
            place=f"tier {tier!r}" if tier else "",
        )


class LastTree:
    """As a rule a file is written right after it is read, so the last tree is kept.

    A program that only reads is quicker if each tree is freed at once.
    """

    def __init__(self) -> None:
        self._kept: dict[int, tuple[bytes, Eaf]] = {}  # by the id of the bytes, which stay alive
        self._unwritten = 0

    def keep(self, data: bytes, eaf: Eaf) -> None:
        self._kept.clear()
        self._unwritten += 1
        if len(data) <= _KEPT_BYTES and self._unwritten <= _MOST_UNWRITTEN:
            self._kept[id(data)] = data, eaf

    def take(self, data: bytes, path: Path | str) -> Eaf:
        """A tree for writing, which nobody else holds."""
        self._unwritten = 0
        kept = self._kept.pop(id(data), None)
        return kept[1] if kept else Eaf(data, path)


LAST_TREE = LastTree()


def _in_sequence(ids: list[str], after: dict[str, str]) -> list[str]:
    """The parts of a symbolic subdivision, as PREVIOUS_ANNOTATION orders them."""
    if len(ids) == 1:
        return ids
    followers = {after.get(id) for id in ids}
    waiting, ordered = set(ids), []
    for first in sorted(ids, key=followers.__contains__):
        id: str | None = first
        while id is not None and id in waiting:
            waiting.remove(id)
            ordered.append(id)
            id = after.get(id)
    return ordered
