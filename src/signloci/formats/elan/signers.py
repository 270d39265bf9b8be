"""Whose each tier is, and of which hand: from its name, its participant and its parent."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from string import ascii_uppercase
from typing import NamedTuple

from signloci import conventions
from signloci.document import Hand
from signloci.formats import evidence
from signloci.formats.elan.eaf import Tier
from signloci.formats.elan.tier_survey import TierSurvey
from signloci.formats.timed import Timeline

_TWO_HANDED = 0.2
"""With this share of a tier's glosses on another at the same time, both are one person's.

Two-handed signs are often typed on both hands' tiers. Two people seldom sign the same at once.
"""

_SPARSER = 0.75
"""The weak hand has at most this share of the strong hand's glosses. A second annotator has all."""

_FEW_GLOSSES = 5  # too few for the stretch that they cover to say anything


class Seat(NamedTuple):
    """What a gloss tier says about whose hand it is."""

    tier: Tier
    hand: Hand
    signer: str  # where a convention reads it in the name
    guess: str  # a word of the name that may be a person's
    key: tuple[str, ...]  # the words of the name that are about neither glosses nor hands

    @classmethod
    def of(cls, survey: TierSurvey, tier: Tier) -> "Seat":
        named = survey.convention.tier(tier.name)
        if named and named.role in ("gloss", "second_gloss"):
            signer, guess = ("", named.signer) if named.guessed else (named.signer, "")
            hand = named.hand or evidence.parts_of(guess).hand  # the oik of `glossi oik`
            guess = guess if hand == named.hand else ""
            return cls(tier, hand, signer, guess, evidence.words(signer or guess))
        hand, _, others = evidence.parts_of(tier.name)
        typed = survey.convention.tier(tier.type)
        return cls(tier, hand or (typed.hand if typed else hand), "", "", others)

    def is_other_person(self, other: "Seat") -> bool:
        """By their participants, unless both names say who they are."""
        if (self.signer or self.guess) and (other.signer or other.guess):
            return self.key != other.key or self.has_other_participant(other)
        if self.tier.participant and other.tier.participant:
            return self.has_other_participant(other)
        return self.key != other.key

    def has_other_participant(self, other: "Seat") -> bool:
        mine, theirs = self.tier.participant, other.tier.participant
        return bool(mine and theirs and mine != theirs)


def letters(taken: Iterable[str]) -> Iterator[str]:
    """Names for signers who have none."""
    used = set(taken)
    names = chain(ascii_uppercase, (f"S{number}" for number in count(27)))
    return (name for name in names if name not in used)


def with_paired_hands(survey: TierSurvey, seats: Sequence[Seat]) -> list[Seat]:
    """`Gloss D` and `Gloss G` are one signer's droite and gauche, if anything bears that out."""
    alike: defaultdict[tuple[object, ...], dict[str, Seat]] = defaultdict(dict)
    for seat in seats:
        name = evidence.words(seat.tier.name)
        for at, word in enumerate(name):
            alike[seat.tier.participant, name[:at], name[at + 1 :]][word] = seat
    settled = {}
    for group in alike.values():
        hands = conventions.hands_of(group)
        has_hand = [bool(seat.hand) for seat in group.values()]  # the L of `Gloss P` and `Gloss L`
        if hands and not all(has_hand) and (any(has_hand) or _are_hands(survey, *group.items())):
            for word, seat in group.items():
                rest = tuple(each for each in seat.key if each != word)
                signer = "" if seat.signer.casefold() == word else seat.signer
                guess = "" if seat.guess.casefold() == word else seat.guess
                settled[seat.tier.name] = Seat(seat.tier, hands[word], signer, guess, rest)
    return [settled.get(seat.tier.name, seat) for seat in seats]


def _are_hands(survey: TierSurvey, *pair: tuple[str, Seat]) -> bool:
    (word, first), (_, second) = pair
    if first.tier.participant or len(word) > 1 or first.key != (word,):
        return True
    if not (survey.sample(first.tier) and survey.sample(second.tier)):
        return True
    if share_repeated(survey, first.tier, second.tier) >= _TWO_HANDED:
        return True
    raise _hands_or_signers(survey, first.tier, second.tier)


def with_weak_hands(survey: TierSurvey, seats: Sequence[Seat]) -> list[Seat]:
    """Two tiers whose names say no hand, as `H1` and `H2`, may show by their glosses that they are.

    `seats` are those for which the evidence is equally strong.
    """
    handless = [
        seat
        for seat in seats
        if not seat.hand and survey.sample(seat.tier) and not survey.is_named_by_corpus(seat.tier)
    ]
    by_participant: defaultdict[str, list[Seat]] = defaultdict(list)
    for seat in handless:
        by_participant[seat.tier.participant].append(seat)
    settled = {}
    for pair in (each for each in by_participant.values() if len(each) == 2):
        weak, strong = sorted(pair, key=lambda seat: len(survey.eaf.ids(seat.tier)))
        if weak.tier.parent != strong.tier.parent:
            continue
        if share_repeated(survey, weak.tier, strong.tier) < _TWO_HANDED:
            continue
        if _is_sparser(survey, weak.tier, strong.tier):
            key = tuple(word for word in strong.key if word in weak.key)
            for seat, hand in ((strong, Hand.DOMINANT), (weak, Hand.NON_DOMINANT)):
                settled[seat.tier.name] = Seat(seat.tier, hand, "", "", key)
            survey.eaf.notes.append(
                f"{strong.tier.name!r} and {weak.tier.name!r} were read as the two hands of one "
                "signer, since they have the same glosses at the same times. "
                "If they are two signers, name each with --gloss."
            )
        elif weak.signer and strong.signer:
            raise _hands_or_signers(survey, pair[0].tier, pair[1].tier)
    return [settled.get(seat.tier.name, seat) for seat in seats]


def _is_sparser(survey: TierSurvey, tier: Tier, other: Tier) -> bool:
    """Within its own stretch of time, since a second annotator may have done just a part."""
    own, theirs = (sorted(survey.eaf.times(each).values()) for each in (tier, other))
    if len(own) >= _FEW_GLOSSES:
        theirs = [(start, end) for start, end in theirs if end > own[0][0] and start < own[-1][1]]
    return len(own) <= _SPARSER * len(theirs)


def _hands_or_signers(survey: TierSurvey, first: Tier, second: Tier) -> Exception:
    one, other = first.name, second.name
    return survey.refusal(
        f"{one!r} and {other!r} could be the two hands of one signer, or two signers.",
        f'For hands add --right "{one}" --left "{other}" (or the other way round). '
        f'For signers add --gloss "{one}" --gloss "{other}".',
    )


def check_participants(survey: TierSurvey, seats: Sequence[Seat]) -> None:
    """Names such as `Gloss 1` and `Gloss 2` say two signers, but one participant says one."""
    seen: dict[str, Seat] = {}
    for seat in seats:
        name = seat.signer or seat.guess
        doubtful = name and not seat.hand and not survey.is_named_by_corpus(seat.tier)
        if doubtful and seat.tier.participant and survey.sample(seat.tier):
            first = seen.setdefault(seat.tier.participant, seat)
            if (first.signer or first.guess) != name:
                raise _hands_or_signers(survey, first.tier, seat.tier)


def share_repeated(survey: TierSurvey, tier: Tier, other: Tier) -> float:
    """The share of the shorter tier's values that the other has at the same time."""
    few, many = sorted((sorted(survey.eaf.spans(each)) for each in (tier, other)), key=len)
    timeline = Timeline(many)
    places = ((timeline.find(start, end), text) for start, end, text in few)
    return sum(at is not None and many[at].text == text for at, text in places) / max(len(few), 1)


class _Person:
    def __init__(self) -> None:
        self.seats: list[Seat] = []

    def said(self, what: str) -> str:
        """The first `signer` or `guess` among their seats."""
        return next(filter(None, (getattr(seat, what) for seat in self.seats)), "")

    @property
    def participant(self) -> str:
        return next(filter(None, (seat.tier.participant for seat in self.seats)), "")

    def claim(self, survey: TierSurvey, seat: Seat, keys: Counter[tuple[str, ...]]) -> float:
        """How strongly a further tier is this person's. 0 if it cannot be."""
        first, signer = self.seats[0], self.said("signer")
        if seat.signer and signer:
            return 4 * (seat.signer == signer)
        if any(each.hand == seat.hand or each.has_other_participant(seat) for each in self.seats):
            return 0
        if seat.guess and self.said("guess"):
            return 3 * (seat.key == first.key)
        if seat.tier.participant and self.participant:
            return 3
        if any(each.key == seat.key for each in self.seats):
            return 2
        is_named = seat.signer or seat.guess or signer or self.said("guess")
        if is_named or not keys[seat.key] == keys[first.key] == 1:
            return 0
        # Names that say nothing go by two-handed signs, and else by their order.
        in_common = len(set(seat.key) & set(first.key))  # `Ben 2` goes with `Ben 1`
        return 1 + (in_common + share_repeated(survey, seat.tier, first.tier) / 2) / 100


def gloss_signers(survey: TierSurvey, seats: Sequence[Seat]) -> dict[str, str]:
    """By tier: the signer in its name, else its participant, else A, B and so on."""
    keys = Counter(seat.key for seat in seats)
    people: list[_Person] = []
    named: dict[str, _Person] = {}
    for seat in seats:
        person = named.get(seat.signer)
        if person is None:
            rivals = [each for each in people if not (seat.signer and each.said("signer"))]
            claims = [each.claim(survey, seat, keys) for each in rivals]
            person = rivals[claims.index(max(claims))] if any(claims) else _Person()
        if not person.seats:
            people.append(person)
        person.seats.append(seat)
        if seat.signer:
            named[seat.signer] = person
    participants = Counter(person.participant for person in people)
    names = [
        person.said("signer")
        or (person.participant if participants[person.participant] == 1 else "")
        or person.said("guess")
        for person in people
    ]
    free = letters(names)
    names = [name or next(free) for name in names]
    return {
        seat.tier.name: name
        for each, name in zip(people, names, strict=True)
        for seat in each.seats
    }


class Owners:
    """Tells whose another tier is, once the gloss tiers have their signers."""

    def __init__(self, survey: TierSurvey) -> None:
        self._survey = survey
        glosses = [(tier, survey.roles[tier.name].signer) for tier in survey.holding("gloss")]
        self.signers = list(dict.fromkeys(signer for _, signer in glosses))
        self._by_participant: defaultdict[str, set[str]] = defaultdict(set)
        self._by_word: defaultdict[str, set[str]] = defaultdict(set)
        for tier, signer in glosses:
            self._by_participant[tier.participant].add(signer)
            for word in (
                *Seat.of(survey, tier).key,
                *evidence.words(f"{signer} {tier.participant}"),
            ):
                self._by_word[word].add(signer)
        self._by_participant.pop("", None)

    def of(self, tier: Tier) -> str:
        """Empty where nothing says."""
        survey = self._survey
        if above := survey.gloss_above(tier):
            return survey.roles[above.name].signer
        named = survey.convention.tier(tier.name)
        signer = named.signer if named else ""
        if signer and (signer in self.signers or survey.is_named_by_corpus(tier)):
            return signer
        clues = (
            self._by_participant.get(tier.participant, set()),
            *(self._by_word.get(word, set()) for word in reversed(evidence.words(tier.name))),
        )
        return next((min(signers) for signers in clues if len(signers) == 1), "")
