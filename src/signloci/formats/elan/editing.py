"""Adding to an ELAN tree so that it stays valid, and so that ELAN's next save is safe."""

import html
import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path

from lxml import etree

from signloci.document import Media
from signloci.formats import xml
from signloci.formats.elan.eaf import Eaf, Tier, strings
from signloci.formats.xml import Element
from signloci.support.errors import SignlociError

# The order that the schema gives the children of the root.
_ORDER = (
    "LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE",
    "CONSTRAINT", "CONTROLLED_VOCABULARY", "LEXICON_REF", "REF_LINK_SET", "EXTERNAL_REF",
)  # fmt: skip
_BLANK = """<ANNOTATION_DOCUMENT AUTHOR="" DATE="{}" FORMAT="3.0" VERSION="3.0"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
 xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
<HEADER MEDIA_FILE="" TIME_UNITS="milliseconds"/>
<TIME_ORDER/>
</ANNOTATION_DOCUMENT>"""
_LAST_ID = "lastUsedAnnotationId"
_ASSOCIATION = "Symbolic_Association"
_DESCRIPTION = "One value for each parent annotation"  # optional, but pympi needs it


def checked(text: str) -> str:
    if found := xml.UNSTORABLE.search(text):
        raise SignlociError(
            f"ELAN cannot store the control character {found.group()!r} in {text[:60]!r}.",
            "Remove it from the input, or write another format.",
        )
    return text


@lru_cache(maxsize=2**15)
def _value(text: str) -> str:
    escaped = html.escape(checked(text), quote=False).replace("\r", "&#13;")
    return f"<ANNOTATION_VALUE>{escaped}</ANNOTATION_VALUE>"


class Editor:
    def __init__(self, eaf: Eaf) -> None:
        self.eaf = eaf
        self.root = eaf.root
        self._types = set(strings(self.root, "LINGUISTIC_TYPE/@LINGUISTIC_TYPE_ID"))
        self._last_added: dict[str, Element] = {}  # by tag
        self._marker = f"signloci-{os.urandom(8).hex()}"  # stands in the tree for each of these:
        self._unparsed: list[str] = []
        stated = eaf.property(_LAST_ID)
        ids = " ".join(eaf.every_id())
        last_used = "" if stated is None else (stated.text or "").strip()
        self._ids = count(_highest("a", f"{ids} a{last_used}") + 1)

    @classmethod
    def blank(cls, path: Path | str, date: str) -> "Editor":
        """Of a new file with no tiers. `path` is for messages."""
        return cls(Eaf(_BLANK.format(date).encode(), path))

    def finish(self) -> None:
        """ELAN numbers new annotations from this property, without checking for collisions."""
        self.set_property(_LAST_ID, str(next(self._ids) - 1))

    def chunks(self) -> list[bytes]:
        """The finished file."""
        first, *others = self.eaf.to_bytes().split(f"<?{self._marker} ".encode())
        parts = [first]
        for part in others:
            number, rest = part.split(b"?>", 1)
            parts += [self._unparsed[int(number)].encode(), rest]
        return parts

    def set_property(self, name: str, text: str) -> None:
        """Set a property of the header; empty text removes it."""
        header, element = self._single("HEADER"), self.eaf.property(name)
        if text and element is None:
            element = etree.SubElement(header, "PROPERTY", NAME=name)
        if element is not None:
            element.text = text
            if not text:
                header.remove(element)

    def add_tier(self, name: str, kind: str, parent: str = "", participant: str = "") -> Tier:
        """A tier with times of its own or, given a parent, with a value for each of its."""
        if kind not in self._types:
            self._types.add(kind)
            about = {"LINGUISTIC_TYPE_ID": kind, "TIME_ALIGNABLE": "false" if parent else "true"}
            self._insert(
                "LINGUISTIC_TYPE", about | ({"CONSTRAINTS": _ASSOCIATION} if parent else {})
            )
            if parent and _ASSOCIATION not in strings(self.root, "CONSTRAINT/@STEREOTYPE"):
                self._insert(
                    "CONSTRAINT", {"STEREOTYPE": _ASSOCIATION, "DESCRIPTION": _DESCRIPTION}
                )
        attributes = {
            "TIER_ID": self._free_name(name),
            "LINGUISTIC_TYPE_REF": kind,
            "PARENT_REF": parent,
            "PARTICIPANT": checked(participant),
        }
        tier = Tier.of(
            self._insert("TIER", {key: text for key, text in attributes.items() if text})
        )
        self.eaf.tiers[tier.name] = tier
        return tier

    def rename_tier(self, tier: Tier, name: str, participant: str) -> Tier:
        if (name, participant) == (tier.name, tier.participant):
            return tier
        del self.eaf.tiers[tier.name]
        tier.element.set("TIER_ID", name := self._free_name(name))
        tier.element.attrib.pop("PARTICIPANT", "")
        if participant:
            tier.element.set("PARTICIPANT", participant)
        for child in [each for each in self.eaf.tiers.values() if each.parent == tier.name]:
            child.element.set("PARENT_REF", name)
            self.eaf.tiers[child.name] = Tier.of(child.element)
        self.eaf.tiers[name] = Tier.of(tier.element)
        return self.eaf.tiers[name]

    def set_relative_links(self, media: Sequence[Media]) -> None:
        links = {each.url: each.relative_url for each in media if each.relative_url}
        for element in self.root.iterfind("HEADER/MEDIA_DESCRIPTOR"):
            if link := links.get(element.get("MEDIA_URL", "")):
                element.set("RELATIVE_MEDIA_URL", checked(link))

    def _free_name(self, name: str) -> str:
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return checked(next(free for free in names if free not in self.eaf.tiers))

    def add_references(self, tier: Tier, values: Iterable[tuple[str, str]]) -> None:
        """Add (parent id, text) pairs. Parsing one text is faster than building elements."""
        self._append(tier, self._references(values))

    def add_references_to_output(self, tier: Tier, values: Iterable[tuple[str, str]]) -> None:
        """Faster still, but they are only in `chunks`, and cannot be read from the tree."""
        if annotations := self._references(values):
            tier.element.append(etree.PI(self._marker, str(len(self._unparsed))))
            self._unparsed.append("".join(annotations))

    def _references(self, values: Iterable[tuple[str, str]]) -> list[str]:
        return [
            f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a{number}" '
            f'ANNOTATION_REF="{parent if parent.isalnum() else html.escape(parent)}">'
            f"{_value(text)}</REF_ANNOTATION></ANNOTATION>\n"
            for (parent, text), number in zip(values, self._ids, strict=False)
        ]

    def add_aligned(self, tier: Tier, spans: Iterable[tuple[int, int, str]]) -> list[str]:
        """Add (start, end, text) annotations, and return their ids."""
        order, ids, parts = self._single("TIME_ORDER"), [], []
        for start, end, text in spans:
            first, last = f"ts{next(self._slot_ids)}", f"ts{next(self._slot_ids)}"
            etree.SubElement(order, "TIME_SLOT", TIME_SLOT_ID=first, TIME_VALUE=str(start))
            etree.SubElement(order, "TIME_SLOT", TIME_SLOT_ID=last, TIME_VALUE=str(end))
            ids.append(f"a{next(self._ids)}")
            parts.append(
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{ids[-1]}" '
                f'TIME_SLOT_REF1="{first}" TIME_SLOT_REF2="{last}">{_value(text)}'
                "</ALIGNABLE_ANNOTATION></ANNOTATION>\n"
            )
        self._append(tier, parts)
        return ids

    def set_value(self, annotation: Element, text: str) -> None:
        """Change an annotation. Empty text removes it, unless something else refers to it."""
        wrapper = annotation.getparent()
        tier = None if wrapper is None else wrapper.getparent()
        unused = not text and annotation.get("ANNOTATION_ID") not in self._referred_to
        if unused and wrapper is not None and tier is not None:
            tier.remove(wrapper)
            return
        value = annotation.find("ANNOTATION_VALUE")
        if value is None:
            value = etree.SubElement(annotation, "ANNOTATION_VALUE")
        value.text = checked(text)

    @cached_property
    def _referred_to(self) -> set[str]:
        paths = ("TIER/ANNOTATION/*/@ANNOTATION_REF", "REF_LINK_SET/*/@*")
        return {id for path in paths for ids in strings(self.root, path) for id in ids.split()}

    @cached_property
    def _slot_ids(self) -> "count[int]":
        slots = " ".join(strings(self.root, "TIME_ORDER/TIME_SLOT/@TIME_SLOT_ID"))
        return count(_highest("ts", slots) + 1)

    def _append(self, tier: Tier, annotations: list[str]) -> None:
        if annotations:
            tier.element.extend(etree.fromstring(f"<TIER>{''.join(annotations)}</TIER>"))

    def _single(self, tag: str) -> Element:
        found = self.root.find(tag)
        return self._insert(tag, {}) if found is None else found

    def _insert(self, tag: str, attributes: dict[str, str]) -> Element:
        element = self.root.makeelement(tag, attributes)
        element.tail = "\n"
        later = _ORDER[_ORDER.index(tag) + 1 :]
        if tag in self._last_added:
            self._last_added[tag].addnext(element)
        elif (following := next(self.root.iterchildren(*later), None)) is not None:
            following.addprevious(element)
        else:
            self.root.append(element)
        self._last_added[tag] = element
        return element


def _highest(prefix: str, ids: str) -> int:
    """The highest number in ids such as `a12`, among those that ELAN's 32-bit counter can reach."""
    under_two_billion = rf" {prefix}([01]?[0-9]{{1,9}})(?= )"
    return max(map(int, re.findall(under_two_billion, f" {ids} ")), default=0)
