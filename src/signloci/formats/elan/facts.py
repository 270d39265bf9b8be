"""All that an ELAN file says apart from signloci's labels, whatever ids a save has given it."""

from signloci.formats.contents import Facts
from signloci.formats.elan import record
from signloci.formats.elan.eaf import Eaf, strings
from signloci.formats.elan.labels import OurTiers


def facts(eaf: Eaf, ours: OurTiers) -> Facts:
    """A recording's address is left out, since ELAN rewrites it when the file has moved."""
    found: Facts = [(eaf.root.get("AUTHOR", ""),)]
    found += [(origin,) for origin in strings(eaf.root, "HEADER/*/@TIME_ORIGIN") if origin != "0"]
    used = {tier.name for below in ours.tiers.values() for tier in below.values()}
    for name, tier in sorted(eaf.tiers.items()):
        if name in used or record.field_of(tier) == record.DRAFT:
            continue
        found.append((name, tier.participant, tier.element.get("ANNOTATOR", "")))
        values = eaf.values(tier)
        if eaf.parents(tier) is None:
            times = map(eaf.times(tier).get, eaf.ids(tier))
            found += sorted(zip(filter(None, times), values, strict=False))
        else:
            found += zip(sorted(values))
    return found + sorted((field, text) for field, _, text in ours.remarks())
