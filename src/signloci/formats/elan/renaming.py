"""The roles that an earlier run recorded, in a file whose tiers and people may have new names."""

import re

from signloci.formats import evidence
from signloci.formats.elan.eaf import Tier
from signloci.formats.elan.record import is_ours
from signloci.formats.elan.roles import Role
from signloci.formats.elan.signers import letters
from signloci.formats.elan.tier_survey import TierSurvey

_MADE_UP = re.compile(r"[A-Z]|S\d+")  # as `letters` gives them
_ABOUT = re.compile(r"[^(]*\((.*)\)")  # the gloss tier in the name of a tier of ours


def recorded_roles(survey: TierSurvey) -> dict[str, Role | None]:
    """By each tier's present name. None is for a tier that the earlier run did not read."""
    recorded = survey.record.tiers
    if not recorded:
        return {}
    old_names = {name: name for name in recorded if name in survey.eaf.tiers} | _renamed(survey)
    roles = {name: Role.parse(recorded[old]) for name, old in old_names.items() if recorded[old]}
    signers = _present_signers(survey, roles)
    return {
        name: role and role._replace(signer=signers.get(role.signer, role.signer))
        for name, role in ((name, roles.get(name)) for name in old_names)
    }


def _renamed(survey: TierSurvey) -> dict[str, str]:
    """The old name of each tier whose name is not in the record."""
    eaf, recorded = survey.eaf, survey.record.tiers
    gone = [name for name in recorded if name not in eaf.tiers]
    new = [tier for tier in survey.tiers if tier.name not in recorded]
    found: dict[str, str] = {}
    for ours in filter(is_ours, eaf.tiers.values()) if gone and new else ():
        about = _ABOUT.fullmatch(ours.name)
        if about and about[1] in gone and any(tier.name == ours.parent for tier in new):
            found.setdefault(ours.parent, about[1])
    gone = [name for name in gone if name not in found.values()]
    new = [tier for tier in new if tier.name not in found]
    # ELAN keeps a renamed tier in its place, and puts a new one last.
    old_places, new_places = _places(list(recorded), gone), _places(survey.tiers, new)
    for place, old in old_places.items():
        name = new_places.get(place)
        if name and _fits(survey, eaf.tiers[name], Role.parse(recorded[old])):
            found[name] = old
    return found


def _places(tiers: list[str] | list[Tier], among: list[str] | list[Tier]) -> dict[object, str]:
    """Each of `among`, by the last other tier before it and its distance from that."""
    places: dict[object, str] = {}
    wanted, anchor, distance = set(among), 0, 0
    for tier in tiers:
        if tier in wanted:
            places[anchor, distance := distance + 1] = tier if isinstance(tier, str) else tier.name
        else:
            anchor, distance = anchor + 1, 0
    return places


def _fits(survey: TierSurvey, tier: Tier, role: Role) -> bool:
    """A tier that was added where another was deleted does not inherit its role."""
    if role.holds == "gloss":
        under = any(
            is_ours(each) and each.parent == tier.name for each in survey.eaf.tiers.values()
        )
        return under or tier.type == "gloss" or evidence.look_like_glosses(survey.sample(tier))
    named = survey.convention.tier(tier.name)
    if named and not named.last_resort:
        return named.role == role.holds
    return not evidence.says_remarks(tier.name)


def _present_signers(survey: TierSurvey, roles: dict[str, Role]) -> dict[str, str]:
    """A new name for each recorded signer whom the file no longer calls so."""
    tiers_of: dict[str, list[Tier]] = {}
    for name, role in sorted(roles.items(), key=lambda each: each[1].holds != "gloss"):
        tiers_of.setdefault(role.signer, []).append(survey.eaf.tiers[name])
    tiers_of.pop("", None)
    present = {old: old for old, tiers in tiers_of.items() if _is_named(old, tiers)}
    stale = [old for old in tiers_of if old not in present]
    offered = {old: _name_on(survey, tiers_of[old][0]) for old in stale}
    names = [*present, *offered.values()]
    for old in stale:
        if offered[old] and names.count(offered[old]) == 1:
            present[old] = offered[old]
        elif _MADE_UP.fullmatch(old) and old not in offered.values():
            present[old] = old
    free = letters(present.values())
    return {old: present.get(old) or next(free) for old in stale}


def _is_named(signer: str, tiers: list[Tier]) -> bool:
    own = set(evidence.words(signer))
    return any(
        signer == tier.participant
        or (own and own <= set(evidence.words(tier.name)))
        or tier.name.endswith(f" {signer}")
        for tier in tiers
    )


def _name_on(survey: TierSurvey, tier: Tier) -> str:
    """In the order that holds for any file: the tier's name, then its participant."""
    named = survey.convention.tier(tier.name)
    if named is None or (named.guessed and tier.participant):
        return tier.participant
    return named.signer or tier.participant
