"""Small ELAN files of invented signing, and edits to them as a person would make in ELAN."""

from xml.sax.saxutils import escape, quoteattr

from lxml import etree

RIGHT, LEFT, GERMAN = "Lexem_Gebärde_r_A", "Lexem_Gebärde_l_A", "Deutsche_Übersetzung_A"
STORY = {
    GERMAN: [(0, 2000, "Meine Katze schläft."), (2000, 4000, "Sie ist müde, der Hund nicht.")],
    RIGHT: [
        (0, 400, "MEIN1"),
        (500, 900, "KATZE1A"),
        (1000, 1300, "$INDEX1"),
        (1400, 1900, "SCHLAFEN2*"),
        (2000, 2300, "$INDEX1"),
        (2400, 2800, "MÜDE1"),
        (2900, 3300, "HUND1"),
        (3400, 3700, "$INDEX1"),
    ],
    LEFT: [(3700, 3900, "$GEST-OFF^")],
}
TYPES = """<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="plain" TIME_ALIGNABLE="true"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="one" TIME_ALIGNABLE="false"
  CONSTRAINTS="Symbolic_Association"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="parts" TIME_ALIGNABLE="false"
  CONSTRAINTS="Symbolic_Subdivision"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="times" TIME_ALIGNABLE="true" CONSTRAINTS="Time_Subdivision"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="inside" TIME_ALIGNABLE="true" CONSTRAINTS="Included_In"/>
<CONSTRAINT STEREOTYPE="Symbolic_Association"/><CONSTRAINT STEREOTYPE="Symbolic_Subdivision"/>
<CONSTRAINT STEREOTYPE="Time_Subdivision"/><CONSTRAINT STEREOTYPE="Included_In"/>"""


def aligned(id, first, last, value):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{id}" TIME_SLOT_REF1="{first}" '
        f'TIME_SLOT_REF2="{last}"><ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
    )


def referring(id, parent, value, previous=None):
    after = f' PREVIOUS_ANNOTATION="{previous}"' if previous else ""
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{id}" ANNOTATION_REF="{parent}"{after}>'
        f"<ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
    )


def tier(name, annotations, kind="plain", parent=None, participant=None):
    more = f" PARENT_REF={quoteattr(parent)}" if parent else ""
    more += f" PARTICIPANT={quoteattr(participant)}" if participant else ""
    body = "".join(annotations)
    return f'<TIER TIER_ID={quoteattr(name)} LINGUISTIC_TYPE_REF="{kind}"{more}>{body}</TIER>'


def eaf_text(spans=None, *, slots=None, tiers="", header="", end="", participants=None):
    """`spans` are (start, end, value) by tier, and get the ids a1, a2, ... in that order."""
    slots, built, number = dict(slots or {}), [], 0
    for name, rows in (spans or {}).items():
        annotations = []
        for start, stop, value in rows:
            number += 1
            slots |= {f"ts{2 * number - 1}": start, f"ts{2 * number}": stop}
            annotations.append(aligned(f"a{number}", *list(slots)[-2:], value))
        built.append(tier(name, annotations, participant=(participants or {}).get(name)))
    order = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="{id}"' + ("/>" if time is None else f' TIME_VALUE="{time}"/>')
        for id, time in slots.items()
    )
    return (
        '<ANNOTATION_DOCUMENT AUTHOR="" DATE="2027-01-01T00:00:00" FORMAT="3.0" VERSION="3.0" '
        'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        'xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">'
        f'<HEADER TIME_UNITS="milliseconds">{header}</HEADER><TIME_ORDER>{order}</TIME_ORDER>'
        f"{''.join(built)}{tiers}{TYPES}{end}</ANNOTATION_DOCUMENT>"
    )


def make_eaf(path, spans=None, **parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(eaf_text(spans, **parts), encoding="utf-8")
    return path


def ours(field, gloss_tier=RIGHT):
    return f"signloci {field} ({gloss_tier})"


def values(path, name):
    """A tier's values, by the annotation that each refers to, or else by its own id."""
    found = etree.parse(path).xpath("TIER[@TIER_ID=$name]/ANNOTATION/*", name=name)
    return {
        each.get("ANNOTATION_REF") or each.get("ANNOTATION_ID"): each.findtext("ANNOTATION_VALUE")
        for each in found
    }


def correct(path, name, id, value):
    """Type `value` on a tier at the annotation `id`, or under it. None deletes."""
    tree = etree.parse(path)
    (element,) = tree.xpath("TIER[@TIER_ID=$name]", name=name)
    found = element.xpath("ANNOTATION/*[@ANNOTATION_REF=$id or @ANNOTATION_ID=$id]", id=id)
    if value is None:
        element.remove(found[0].getparent())
    elif found:
        found[0].find("ANNOTATION_VALUE").text = value
    else:
        element.append(
            etree.fromstring(
                referring(f"typed-{element.getparent().index(element)}-{id}", id, value)
            )
        )
    tree.write(path, encoding="utf-8")


def add_tier(path, text):
    tree = etree.parse(path)
    tree.find("LINGUISTIC_TYPE").addprevious(etree.fromstring(text))
    tree.write(path, encoding="utf-8")
