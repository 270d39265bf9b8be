"""Which tier holds what, and for whom: by options, by an earlier run's record, then on evidence."""

from signloci.conventions import TierRole
from signloci.document import Hand
from signloci.formats import evidence, tiers
from signloci.formats.elan import gloss_tiers, renaming, signers
from signloci.formats.elan.eaf import Eaf, Tier
from signloci.formats.elan.record import Record
from signloci.formats.elan.roles import OPTIONS, Role
from signloci.formats.elan.signers import Owners, Seat
from signloci.formats.elan.tier_survey import TierSurvey
from signloci.formats.options import ReadOptions
from signloci.formats.timed import Timeline

_COVERED = 0.7
"""Sentences are a translation if this share of the signs lies within them. Remarks are sparser."""

_IN_A_CONVENTION = "the convention knows it as something else"


def survey_tiers(eaf: Eaf, options: ReadOptions, record: Record) -> TierSurvey:
    """Afterwards each tier has a reason, and `roles` are in the file's order."""
    survey = TierSurvey(eaf, options, record)
    named = _named(survey)
    seats = _give_named(survey, named)
    replaced = {role.holds for role in survey.roles.values()}
    for tier in survey.open():
        if tier.name in options.ignore:
            survey.reasons[tier.name] = tiers.IGNORED
    recorded = _give_recorded(survey, replaced)
    for tier in survey.open():
        if survey.convention.ignores(tier.name):
            survey.reasons[tier.name] = _IN_A_CONVENTION
    if "gloss" not in replaced:
        seats = gloss_tiers.find_glosses(survey)
    _check_missing(survey, named)
    if not survey.holding("gloss"):
        raise _no_gloss_tier(survey)
    _seat(survey, seats)
    owners = Owners(survey)
    _give_by_name(survey, replaced)
    for tier in survey.tiers:
        role = survey.roles.get(tier.name)
        if role and role.holds != "gloss" and tier.name not in recorded:
            survey.roles[tier.name] = _owned(survey, owners, tier, role, named)
    _give_by_contents(survey, owners, replaced)
    _drop_repeated_translations(survey)
    cutting = filter(None, named["utterance"]) if options.utterance else survey.holding("utterance")
    survey.cutting = [tier.name for tier in cutting]
    survey.roles = {t.name: survey.roles[t.name] for t in survey.tiers if t.name in survey.roles}
    for tier in survey.open():
        survey.reasons[tier.name] = _why_not(survey, tier)
    return survey


def unread(survey: TierSurvey) -> list[Tier]:
    """The tiers with something on them that is neither read nor known to be something else."""
    return [
        tier
        for tier in survey.tiers
        if tier.name not in survey.roles
        and survey.reasons.get(tier.name) != _IN_A_CONVENTION
        and survey.sample(tier)
    ]


def look_alikes(survey: TierSurvey) -> list[Tier]:
    """The tiers that are not read, though their names or values are those of glosses."""
    known = [value for tier in survey.holding("gloss") for value in survey.sample(tier)]

    def is_alike(tier: Tier) -> bool:
        named, values = survey.convention.tier(tier.name), survey.sample(tier)
        if named and not (named.last_resort or named.guessed):
            return named.role == "gloss"
        if (named and named.role == "gloss") or evidence.says_gloss(f"{tier.name} {tier.type}"):
            return evidence.could_be_glosses(values)
        # Far down a hierarchy, capitals are more often codes, such as AGENT and PATIENT.
        is_code = len(list(survey.ancestors(tier))) > 1 and set(values).isdisjoint(known)
        return not is_code and evidence.look_like_glosses(values, known)

    others = (tier for tier in unread(survey) if tier.name not in survey.options.ignore)
    return [tier for tier in others if not survey.gloss_above(tier) and is_alike(tier)]


def _named(survey: TierSurvey) -> dict[str, list[Tier | None]]:
    """For each option, the tiers that it names. None stands for one that the file lacks."""
    loose = {evidence.loose(tier.name): tier for tier in survey.tiers}
    exact = {tier.name: tier for tier in survey.tiers}
    return {
        option: [
            exact.get(name) or loose.get(evidence.loose(name))
            for name in getattr(survey.options, option)
        ]
        for option in OPTIONS
    }


def _give_named(survey: TierSurvey, named: dict[str, list[Tier | None]]) -> list[Seat]:
    seats = []
    for option, role in OPTIONS.items():
        for tier in filter(None, named[option]):
            found = survey.convention.tier(tier.name)
            is_translation = found and found.role == "translation" and not named["translation"]
            if tier.name in survey.roles or (option == "utterance" and is_translation):
                continue  # a tier that cuts the utterances may be read as something else too
            hand, language = (found.hand, found.language) if found else (Hand.UNKNOWN, "")
            given = Role(role.holds, role.hand or hand, language=language)
            survey.give(tier, given, f"{tiers.flag(option)} names it")
            if role.holds == "gloss":
                seat = Seat.of(survey, tier)
                if named["right"] and named["left"] and not seat.hand:  # the D of `Gloss D`
                    seat = seat._replace(signer="", guess="")
                seats.append(seat._replace(hand=given.hand))
    return seats


def _check_missing(survey: TierSurvey, named: dict[str, list[Tier | None]]) -> None:
    """A corpus has monologues beside dialogues, so a file may lack a tier if it loses nothing."""
    for option, found in named.items():
        asked = getattr(survey.options, option)
        for name in (name for name, tier in zip(asked, found, strict=True) if tier is None):
            if not any(found) or _may_be_meant(survey, name, OPTIONS[option].holds):
                among = (tier.name for tier in survey.tiers)
                raise survey.refusal(*tiers.no_such("tier", name, option, among))
            survey.eaf.notes.append(f"There is no tier {name!r}, which {tiers.flag(option)} names.")


def _may_be_meant(survey: TierSurvey, name: str, holds: str) -> bool:
    if holds == "gloss":
        types = {tier.type for tier in survey.holding("gloss")}
        alike = (
            t for t in unread(survey) if t.type in types and not survey.convention.tier(t.name)
        )
        if look_alikes(survey) or any(evidence.could_be_glosses(survey.sample(t)) for t in alike):
            return True
    others = [(tier, survey.convention.tier(tier.name)) for tier in unread(survey)]
    return any(
        found.role == holds if found else tiers.is_close(name, tier.name) for tier, found in others
    )


def _give_recorded(survey: TierSurvey, replaced: set[str]) -> set[str]:
    """Returns the tiers that got their role, and their signer with it."""
    given = set()
    for name, role in renaming.recorded_roles(survey).items():
        tier = survey.eaf.tiers[name]
        if name in survey.reasons:
            continue
        if role is None:
            found = survey.convention.tier(name)
            if found and found.role == "gloss":
                survey.reasons[name] = "the file notes that signloci did not read it before"
        elif role.holds not in replaced:
            survey.give(tier, role, "the file notes that signloci read it so before")
            given.add(name)
    return given


def _seat(survey: TierSurvey, seats: list[Seat]) -> None:
    """Give the gloss tiers their signers. One added beside recorded tiers may join their signer."""
    new = {seat.tier.name for seat in seats}
    recorded = [
        Seat.of(survey, tier)._replace(hand=role.hand, signer=role.signer)
        for tier in survey.holding("gloss")
        if tier.name not in new and (role := survey.roles[tier.name])
    ]
    found = signers.gloss_signers(survey, [*recorded, *seats]) if seats else {}
    for name in new:
        survey.roles[name] = survey.roles[name]._replace(signer=found[name])


def _give_by_name(survey: TierSurvey, replaced: set[str]) -> None:
    """All but the glosses. A literal translation gives way to a free one."""
    named = {
        tier: found
        for tier in survey.open()
        if (found := survey.convention.tier(tier.name))
        and found.role not in ("gloss", "utterance", *replaced)
    }
    for tier, found in named.items():
        better = (
            other
            for other, its in named.items()
            if _gives_way(found, its) and survey.sample(other)
            if not (tier.participant and other.participant) or tier.participant == other.participant
        )
        if other := next(better, None):
            survey.reasons[tier.name] = f"{other.name!r} is read in its place"
        elif not (found.guessed and found.role != "translation" and not survey.sample(tier)):
            role = Role(found.role, found.hand, language=found.language)
            survey.give(tier, role, "its name says so")


def _gives_way(role: TierRole, other: TierRole) -> bool:
    if role.role != other.role:
        return False
    same_use = all(
        getattr(role, key) == getattr(other, key) for key in ("hand", "signer", "language")
    )
    return role.last_resort > other.last_resort or (same_use and other.rank < role.rank)


def _owned(
    survey: TierSurvey, owners: Owners, tier: Tier, role: Role, named: dict[str, list[Tier | None]]
) -> Role:
    signer, given = owners.of(tier), named.get(role.holds, [])
    if not signer and len(given) == len(owners.signers) and tier in given:
        signer = owners.signers[given.index(tier)]
    found = survey.convention.tier(tier.name)
    if not signer and found and found.signer and not found.guessed:
        # `Translation B` beside `Translation A` is a further signer's, though B has no glosses.
        others = (each for each in survey.holding(role.holds) if each is not tier)
        signer = found.signer if any(map(owners.of, others)) else ""
    if not signer and len(owners.signers) == 1:
        signer = owners.signers[0]
    hands = {survey.roles[each.name].hand for each in survey.holding("gloss")}
    return role.beside(hands)._replace(signer=signer)


def _give_by_contents(survey: TierSurvey, owners: Owners, replaced: set[str]) -> None:
    """For a signer who has no tags, translation or utterances by any tier's name."""
    only = owners.signers[0] if len(owners.signers) == 1 else ""
    for holds, reason_for in (
        ("pos", _as_tags),
        ("translation", _as_text),
        ("utterance", _as_units),
    ):
        served = {survey.roles[t.name].signer for t in survey.holding(holds) if survey.sample(t)}
        if holds == "utterance":
            served |= {survey.roles[t.name].signer for t in survey.holding("translation")}
        if holds in replaced or "" in served or served.issuperset(owners.signers):
            continue
        for tier in survey.open():
            signer = owners.of(tier) or only
            is_wanted = signer not in served and (signer or not served)
            if is_wanted and (reason := reason_for(survey, tier, signer)):
                survey.give(tier, Role(holds, signer=signer), reason)


def _is_typed(survey: TierSurvey, tier: Tier, holds: str) -> bool:
    typed = survey.convention.tier(tier.type)
    return typed is not None and typed.role == holds and not typed.last_resort


def _as_tags(survey: TierSurvey, tier: Tier, signer: str) -> str:
    values = survey.sample(tier)
    if not values or survey.gloss_above(tier) is not survey.eaf.tiers.get(tier.parent, tier):
        return ""
    if _is_typed(survey, tier, "pos"):
        return "its linguistic type says so"
    return "its values are parts of speech" if evidence.are_tags(values, survey.convention) else ""


def _as_text(survey: TierSurvey, tier: Tier, signer: str) -> str:
    values = survey.sample(tier)
    if not values or survey.gloss_above(tier) or evidence.says_remarks(f"{tier.name} {tier.type}"):
        return ""
    if _is_typed(survey, tier, "translation"):
        return "its linguistic type says so"
    if not evidence.is_prose(values):
        return ""
    timeline = Timeline(sorted(span for span in survey.eaf.spans(tier) if span.text))
    within = [
        timeline.find(*times) is not None
        for glosses in survey.holding("gloss")
        if signer in ("", survey.roles[glosses.name].signer)
        for times in survey.eaf.times(glosses).values()
    ]
    return "it has sentences over most of the signs" if sum(within) > _COVERED * len(within) else ""


def _as_units(survey: TierSurvey, tier: Tier, signer: str) -> str:
    found = survey.convention.tier(tier.name)
    is_named = found is not None and found.role == "utterance"
    return "its name says so" if is_named and survey.eaf.ids(tier) else ""


def _drop_repeated_translations(survey: TierSurvey) -> None:
    """Of two tiers for one signer in one language, the first counts."""
    units = {tier.name for tier in survey.holding("utterance")}  # we write one under each
    first: dict[Role, Tier] = {}
    for tier in survey.holding("translation"):
        if survey.sample(tier) and tier.parent not in units:
            other = first.setdefault(survey.roles[tier.name], tier)
            if other is not tier:
                del survey.roles[tier.name]
                survey.reasons[tier.name] = f"{other.name!r} is read in its place"


def _why_not(survey: TierSurvey, tier: Tier) -> str:
    if not survey.sample(tier):
        return "it is empty"
    if above := survey.gloss_above(tier):
        return f"it describes the signs of {above.name!r}, in a way that signloci does not use"
    found = survey.convention.tier(tier.name)
    if found and found.role != "utterance":
        return "an option names another tier for this"
    return "neither its name, its linguistic type nor its values are ones that signloci reads"


def _no_gloss_tier(survey: TierSurvey) -> Exception:
    used = [tier.name for tier in survey.tiers if survey.eaf.ids(tier)]
    if not used:
        return survey.refusal("the file has no annotations.", "Name a transcript that has glosses.")
    return survey.refusal(
        f"no gloss tier found among {tiers.listed(used)}.", f"Name them: {tiers.NAME_THE_GLOSSES}."
    )
