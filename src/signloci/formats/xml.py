"""Parsing XML safely: no network, no external entities and no entity expansion."""

import re
from pathlib import Path

from lxml import etree

from signloci.support import files
from signloci.support.errors import SignlociError

Element = etree._Element
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""The characters that XML 1.0 does not allow."""


def parse(path: Path) -> Element:
    """The root element of a file."""
    return parse_bytes(files.read_bytes(path), path)


def parse_bytes(data: bytes, path: Path | str) -> Element:
    """The root element. libxml2 itself refuses nesting past 256 levels and texts past 10 MB."""
    if not data or data.isspace():
        raise SignlociError("the file is empty.", "Save or copy it again.", path=path)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        detail = parser.error_log[0].message.split(", use XML_PARSE_HUGE")[0].strip()
        raise SignlociError(
            f"the XML is cut off or damaged ({detail}).",
            "Save it again from the program that made it, or use a backup.",
            path=path,
            place=f"line {error.lineno}",
        ) from None
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (
        declarations.entities() or next(root.iter(etree.Entity), None) is not None
    ):
        raise SignlociError(
            "the file uses XML entities of its own, which signloci does not expand.",
            "Write their text out in place, and remove the DOCTYPE.",
            path=path,
        )
    return root
