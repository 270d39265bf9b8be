"""Which tier holds what, and for whom: from options, from an earlier run, or by convention."""

import re
from collections.abc import Iterable
from itertools import count
from string import ascii_uppercase
from typing import NamedTuple
from urllib.parse import unquote

from signloci import conventions
from signloci.conventions import Convention, TierRole
from signloci.document import Hand
from signloci.formats.elan.eaf import Eaf, Tier
from signloci.formats.elan.record import Record, is_ours
from signloci.formats.options import ReadOptions
from signloci.support.errors import SignlociError


class Role(NamedTuple):
    holds: str  # gloss, second_gloss, translation, mouthing, pos, document, utterance or extra
    hand: Hand = Hand.UNKNOWN
    signer: str = ""
    language: str = ""
    key: str = ""  # of an extra

    def __str__(self) -> str:
        """As in Document.tiers: `gloss; hand=right; signer=A`."""
        details = (
            f"{name}={value.replace('%', '%25').replace(';', '%3B')}"
            for name, value in zip(self._fields[1:], self[1:], strict=True)
            if value
        )
        return "; ".join([self.holds, *details])

    @classmethod
    def parse(cls, text: str) -> "Role":
        found = {name: unquote(value) for name, value in re.findall(r"; (\w+)=([^;]*)", text)}
        hand = next((hand for hand in Hand if hand == found.get("hand")), Hand.UNKNOWN)
        rest = (found.get(name, "") for name in cls._fields[2:])
        return cls(text.partition(";")[0], hand, *rest)


OPTIONS = {
    "right": Role("gloss", Hand.RIGHT),
    "left": Role("gloss", Hand.LEFT),
    **{name: Role(name) for name in ("gloss", "translation", "mouthing", "pos")},
}
"""What a tier or column holds, by the option that names it."""


def find_roles(eaf: Eaf, options: ReadOptions, record: Record) -> dict[str, Role]:
    """The role of each tier that has one, in the file's order."""
    tiers = [tier for tier in eaf.tiers.values() if not is_ours(tier)]
    convention = _convention(tiers, options, record)
    named = _named(eaf, tiers, options, convention)
    replaced = {role.holds for role in named.values()}
    roles = {}
    for tier in tiers:
        if tier.name in named:
            roles[tier.name] = named[tier.name]
        elif (role := _known(tier, record, convention)) and role.holds not in replaced:
            roles[tier.name] = role
    for name in _outranked(eaf, convention, roles.keys() - named.keys() - record.tiers.keys()):
        del roles[name]
    if not any(role.holds == "gloss" for role in roles.values()):  # only the other language is left
        second = {name: role for name, role in roles.items() if role.holds == "second_gloss"}
        roles |= {name: role._replace(holds="gloss") for name, role in second.items()}
    if not any(role.holds == "gloss" for role in roles.values()):
        raise _no_gloss_tier(eaf, tiers)
    return _with_signers(eaf, roles, record, options)


def _convention(tiers: list[Tier], options: ReadOptions, record: Record) -> Convention:
    """The convention whose tier names these are. That of the glosses is settled later."""
    if options.convention:
        return conventions.load(options.convention)
    if record.convention in conventions.NAMES:
        return conventions.load(record.convention)
    return conventions.by_tiers(tier.name for tier in tiers)


def _known(tier: Tier, record: Record, convention: Convention) -> Role | None:
    if recorded := record.tiers.get(tier.name):
        return Role.parse(recorded)
    found = convention.tier(tier.name)
    if found is None or (found.role == "gloss" and tier.name in record.tiers):
        return None
    return Role(found.role, found.hand, found.signer, found.language)


def _outranked(eaf: Eaf, convention: Convention, names: set[str]) -> list[str]:
    """Tiers that give way to a better one, as a literal translation does to a free one."""
    found = {name: role for name in names if (role := convention.tier(name))}
    used = {role for name, role in found.items() if eaf.tiers[name].element.find("*") is not None}

    def gives_way(role: TierRole, other: TierRole) -> bool:
        if role.role != other.role:
            return False
        same_use = all(
            getattr(role, key) == getattr(other, key) for key in ("hand", "signer", "language")
        )
        return role.last_resort > other.last_resort or (same_use and other.rank < role.rank)

    return [name for name, role in found.items() if any(gives_way(role, other) for other in used)]


def _named(
    eaf: Eaf, tiers: list[Tier], options: ReadOptions, convention: Convention
) -> dict[str, Role]:
    """Tiers named by options. A file may lack some: a corpus has monologues beside dialogues."""
    exact = {tier.name: tier for tier in tiers}
    loose = {tier.name.strip().casefold(): tier for tier in tiers}
    roles = {}
    for option, (holds, hand, *_) in OPTIONS.items():
        names: tuple[str, ...] = getattr(options, option)
        present = [exact.get(name) or loose.get(name.strip().casefold()) for name in names]
        if names and not any(present):
            raise SignlociError(
                f"no tier {names[0]!r} among {listed(tier.name for tier in tiers)}.",
                f"Give --{option} one of these names.",
                path=eaf.path,
            )
        for tier in filter(None, present):
            found = convention.tier(tier.name)
            role = Role(holds, hand)
            if found:
                role = Role(holds, hand or found.hand, found.signer, found.language)
            roles[tier.name] = role
    return roles


def _with_signers(
    eaf: Eaf, roles: dict[str, Role], record: Record, options: ReadOptions
) -> dict[str, Role]:
    """Settle the signer of each tier whose name does not say."""
    glosses = [eaf.tiers[name] for name, role in roles.items() if role.holds == "gloss"]
    signer_of = _gloss_signers(glosses, roles, record, options)
    signers = list(dict.fromkeys(signer_of.values()))
    by_participant = {tier.participant: signer_of[tier.name] for tier in glosses}
    if len(set(by_participant.values())) < len(signers):
        by_participant = {}
    by_participant.pop("", None)
    by_order = {
        name: signer
        for names in (options.translation, options.mouthing, options.pos)
        if len(names) == len(signers)
        for name, signer in zip(names, signers, strict=True)
    }
    settled = {}
    for name, role in roles.items():
        tier = eaf.tiers[name]
        signer = signer_of.get(name) or role.signer
        if not signer and not record.tiers.get(name):
            signer = (
                signer_of.get(tier.parent)
                or by_participant.get(tier.participant)
                or by_order.get(name)
                or (signers[0] if len(signers) == 1 else "")
            )
        settled[name] = role._replace(signer=signer)
    return settled


def _gloss_signers(
    glosses: list[Tier], roles: dict[str, Role], record: Record, options: ReadOptions
) -> dict[str, str]:
    """By name, else by participant, else A for each hand's first tier, B for its second, ..."""
    order = [name.strip().casefold() for name in (*options.right, *options.left, *options.gloss)]
    place = {name: place for place, name in enumerate(order)}
    glosses = sorted(glosses, key=lambda tier: place.get(tier.name.strip().casefold(), 0))
    seats = [(tier.participant, roles[tier.name].hand) for tier in glosses]
    participants_tell = all(tier.participant for tier in glosses) and len(set(seats)) == len(seats)
    turns = {hand: count() for hand in Hand}
    signers = {}
    for tier in glosses:
        role, turn = roles[tier.name], next(turns[roles[tier.name].hand])
        if role.signer or record.tiers.get(tier.name) == str(role):
            signers[tier.name] = role.signer
        elif participants_tell:
            signers[tier.name] = tier.participant
        else:
            signers[tier.name] = ascii_uppercase[turn] if turn < 26 else f"S{turn + 1}"
    return signers


def listed(given: Iterable[str]) -> str:
    names = [repr(name[:60]) for name in given if name]
    return ", ".join(names[:40]) + (f" and {len(names) - 40} more" if len(names) > 40 else "")


def _no_gloss_tier(eaf: Eaf, tiers: list[Tier]) -> SignlociError:
    used = [tier for tier in tiers if eaf.ids(tier)]
    if not used:
        return SignlociError(
            "the file has no annotations.", "Name a transcript that has glosses.", path=eaf.path
        )
    return SignlociError(
        f"no gloss tier found among {listed(tier.name for tier in used)}.",
        "Name them: add --right TIER --left TIER, or --gloss TIER if one tier has both hands.",
        path=eaf.path,
    )
