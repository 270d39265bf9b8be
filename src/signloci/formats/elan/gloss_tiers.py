"""Which tiers hold glosses, on the evidence of names, linguistic types and contents.

A tier that a convention names is read. Any other must bring a signer or a hand that has no tier
yet, and must not merely repeat one that has.
"""

from collections.abc import Iterator
from enum import IntEnum

from signloci.document import Hand
from signloci.formats import evidence, tiers
from signloci.formats.elan import signers
from signloci.formats.elan.eaf import Tier
from signloci.formats.elan.roles import Role
from signloci.formats.elan.signers import Seat
from signloci.formats.elan.tier_survey import TierSurvey

_COPY = 0.6
"""A tier repeats another if this share of it does. Two people in a dialogue come nowhere near."""


class Clue(IntEnum):
    """The strongest first."""

    NAME = 1
    VAGUE_NAME = 2
    TYPE = 3
    WORD_AND_CONTENTS = 4
    CONTENTS = 5


_REASONS = {
    Clue.NAME: "its name says so",
    Clue.VAGUE_NAME: "its name suggests it, and no other tier is for that signer and hand",
    Clue.TYPE: "its linguistic type says so",
    Clue.WORD_AND_CONTENTS: "a word in its name suggests it, and its values look like glosses",
    Clue.CONTENTS: "its values look like glosses",
}


def find_glosses(survey: TierSurvey) -> list[Seat]:
    """Give the role to each open tier that holds glosses. Their signers are settled later."""
    read = [_recorded_seat(survey, tier) for tier in survey.holding("gloss")]
    clues = dict(_named(survey))
    known = [value for tier in (*clues, *survey.holding("gloss")) for value in survey.sample(tier)]
    clues |= _unnamed(survey, [tier for tier in survey.open() if tier not in clues], clues, known)
    seats = signers.with_paired_hands(survey, [Seat.of(survey, tier) for tier in clues])
    seats = [
        seat
        for clue in Clue
        for seat in signers.with_weak_hands(survey, [s for s in seats if clues[s.tier] is clue])
    ]
    found: list[Seat] = []
    for seat in sorted(seats, key=lambda seat: _order(survey, seat, clues[seat.tier])):
        clue = clues[seat.tier]
        if objection := _objection(survey, seat, clue, [*read, *found], clues):
            survey.reasons[seat.tier.name] = objection
            continue
        named = survey.convention.tier(seat.tier.name)
        role = Role("gloss", seat.hand, language=named.language if named else "")
        survey.give(seat.tier, role, _REASONS[clue])
        found.append(seat)
    signers.check_participants(survey, found)
    if guessed := [seat.tier.name for seat in found if clues[seat.tier] >= Clue.WORD_AND_CONTENTS]:
        survey.eaf.notes.append(f"Read as glosses, by what they hold: {tiers.listed(guessed)}.")
    places = {tier.name: place for place, tier in enumerate(survey.tiers)}
    return sorted(found, key=lambda seat: places[seat.tier.name])


def _recorded_seat(survey: TierSurvey, tier: Tier) -> Seat:
    return Seat.of(survey, tier)._replace(hand=survey.roles[tier.name].hand)


def _named(survey: TierSurvey) -> Iterator[tuple[Tier, Clue]]:
    named = [(tier, survey.convention.tier(tier.name)) for tier in survey.open()]
    held = {found.role for tier, found in named if found and not found.last_resort}
    only_second = "second_gloss" in held and not ("gloss" in held or survey.holding("gloss"))
    for tier, found in named:
        if found and found.role == ("second_gloss" if only_second else "gloss"):
            yield tier, Clue.VAGUE_NAME if found.last_resort or found.guessed else Clue.NAME


def _unnamed(
    survey: TierSurvey, others: list[Tier], named: dict[Tier, Clue], known: list[str]
) -> dict[Tier, Clue]:
    clues = {}
    glosses = {tier.name for tier in (*named, *survey.holding("gloss"))}
    for tier in others:
        found = survey.convention.tier(tier.name)
        if found and not (found.last_resort or found.guessed or found.role == "utterance"):
            continue
        if any(each.name in glosses for each in survey.ancestors(tier)):
            continue
        if evidence.says_remarks(tier.name) or not (values := survey.sample(tier)):
            continue
        typed = survey.convention.tier(tier.type)
        could_be = evidence.could_be_glosses(values)
        is_typed = (typed and typed.role == "gloss") or evidence.says_gloss(tier.type)
        if is_typed and (could_be or not (known or evidence.is_prose(values))):
            clues[tier] = Clue.TYPE
        elif could_be:
            hinted = evidence.says_gloss(tier.name) or evidence.parts_of(tier.name).hand
            alike = evidence.look_like_glosses(values, known)
            if hinted and (alike or not known):
                clues[tier] = Clue.WORD_AND_CONTENTS
            elif alike:
                clues[tier] = Clue.CONTENTS
    return clues


def _order(survey: TierSurvey, seat: Seat, clue: Clue) -> tuple[object, ...]:
    """Stronger evidence first; then filled tiers, names that rank higher, parents, fuller tiers."""
    named = survey.convention.tier(seat.tier.name)
    rank = named.rank if named else 0
    depth = len(list(survey.ancestors(seat.tier)))
    several = clue > Clue.NAME and evidence.share_with_several(survey.sample(seat.tier)) > 0.5
    size = len(survey.sample(seat.tier))
    return clue, not size, several, bool(seat.guess), rank, depth, -size * (clue > Clue.VAGUE_NAME)


def _objection(
    survey: TierSurvey, seat: Seat, clue: Clue, read: list[Seat], clues: dict[Tier, Clue]
) -> str:
    """Why a tier is not read beside those that are. Empty if it is."""
    tier, values = seat.tier, survey.sample(seat.tier)
    if clue is Clue.NAME and seat.signer:
        read = [each for each in read if each.signer == seat.signer]
    filled = [each for each in read if survey.sample(each.tier)]
    if clue is not Clue.NAME:
        if not values:
            return "it is empty" if seat.guess or _rival(seat, read) else ""
        if above := survey.gloss_above(tier):
            return f"it lies under {above.name!r}, and so describes those signs"
        if (filled or seat.guess) and not evidence.could_be_glosses(values):
            return "its values do not look like glosses"
    if rival := _rival(seat, filled):
        if clue is Clue.NAME and _rank(survey, tier) == _rank(survey, rival.tier):
            return ""  # as `Gloss` and `Glosses`: nothing says which is better
        is_close = clue >= Clue.TYPE and clues.get(rival.tier) == clue
        if is_close and not _is_kin(survey, tier, rival):
            raise _which(survey, rival.tier, tier)
        return f"{rival.tier.name!r} is for the same signer and hand"
    for other in filled if clue is not Clue.NAME else ():
        apart = seat.has_other_participant(other) or (other.hand != seat.hand != Hand.BOTH)
        if not (apart and (seat.hand or not other.hand)) and _repeats(survey, tier, other.tier):
            return f"it repeats the values or the times of {other.tier.name!r}"
    if clue >= Clue.TYPE and filled and not _has_a_place(seat, clue, filled, clues):
        peers = (each for each in filled if clues.get(each.tier) == clue)
        if peer := next((each for each in peers if not _is_kin(survey, tier, each)), None):
            raise _which(survey, peer.tier, tier)
        return "nothing says whose signs, or which hand's, they are"
    return ""


def _rank(survey: TierSurvey, tier: Tier) -> int | None:
    named = survey.convention.tier(tier.name)
    return named.rank if named else None


def _rival(seat: Seat, read: list[Seat]) -> Seat | None:
    """The tier that already has this signer's hand. One for no hand in particular has them all."""
    same = (each for each in read if not seat.is_other_person(each))
    return next((each for each in same if seat.hand in (each.hand, Hand.UNKNOWN)), None)


def _is_kin(survey: TierSurvey, tier: Tier, other: Seat) -> bool:
    """Whether it is the other's parent or copy, or has remarks on some of the other's signs."""
    own, theirs = (set(survey.eaf.times(each).values()) for each in (tier, other.tier))
    is_parent = tier in survey.ancestors(other.tier)
    return is_parent or own < theirs or _repeats(survey, tier, other.tier)


def _repeats(survey: TierSurvey, tier: Tier, other: Tier) -> bool:
    """As a second annotator's tier does, or the same glosses in another language."""
    own, theirs = (set(survey.eaf.times(each).values()) for each in (tier, other))
    same_times = len(own & theirs) >= max(_COPY * len(own), 2)
    return same_times or signers.share_repeated(survey, tier, other) >= _COPY


def _has_a_place(seat: Seat, clue: Clue, read: list[Seat], clues: dict[Tier, Clue]) -> bool:
    """Whether something says that a tier without a known name is a further hand or signer."""
    if seat.tier.participant and all(seat.has_other_participant(each) for each in read):
        return True
    if seat.hand and any(not seat.is_other_person(each) for each in read):
        return True
    peers = [each for each in read if clues.get(each.tier) == clue]
    if clue is Clue.TYPE:
        return bool(peers) or any(each.tier.type == seat.tier.type for each in read)
    # `right Ana` beside `right Ben`, or `Signer 1` beside `Signer 2`.
    differences = (set(seat.key) ^ set(each.key) for each in peers if each.hand == seat.hand)
    return any(
        len(words) == 2 and (seat.hand or all(map(evidence.is_signer_mark, words)))
        for words in differences
    )


def _which(survey: TierSurvey, first: Tier, second: Tier) -> Exception:
    return survey.refusal(
        f"{first.name!r} and {second.name!r} both look like glosses, and nothing says whether they "
        "are two hands, two signers, or two versions.",
        f"Name the tiers to read: {tiers.NAME_THE_GLOSSES}. Repeat an option for each signer.",
    )
