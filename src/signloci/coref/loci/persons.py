"""Points that need no tracking: I, YOU, WE and their possessives, also in a role shift."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from signloci.coref.loci.arrays import places_of
from signloci.coref.loci.corrections import Glosses
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.sign_types import POINT, YOU
from signloci.coref.referents import UNNAMED_ADDRESSEE, UNNAMED_SIGNER
from signloci.document import Sign

QUOTE_REACH = 12
"""How many signs before a role shift its speaker and its addressee are looked for."""
TURN_REACH = 40
"""Within so many signs, another role is taken to be the other side of a quoted conversation."""
GUESS = 0.5

_LABEL = re.compile(
    r"(?:rs|ca|cd|role[ _-]?shift|shift|quot(?:e|ation)|constructed (?:action|dialogue))\b", re.I
)
"""What a value may start with, before the role itself: `CA:wolf`, `rs-i`, `quote (mother)`."""
_NO_ROLE = frozenset(("", "x", "y", "yes", "true", "1", "+"))
"""Values that mark a role shift and do not say whose role it is."""
_ONESELF = frozenset(("self", "signer", "narrator", "me", "myself", "1p"))


class Person(NamedTuple):
    """Whom a point means: one of the signers, a mention, or someone with only a name."""

    reason: str
    confidence: float = 1.0
    signer: str = ""
    mention: int = -1
    name: str = ""
    group: bool = False  # that person and others


def _role_of(sign: Sign) -> str:
    value = sign.role_shift.strip()
    label = _LABEL.match(value)
    return value[label.end() :].strip(" :=-()[]<>") if label else value


class People:
    def __init__(self, discourse: Discourse, glosses: Glosses) -> None:
        self._discourse, self._glosses, signs = discourse, glosses, discourse.signs
        self._signers = list(dict.fromkeys(map(attrgetter("signer"), signs)))
        self._by_name = {
            name.casefold(): name for name in (*self._signers, *discourse.document.signers) if name
        }

    @cached_property
    def _shifted(self) -> list[int]:
        return [p for p, sign in enumerate(self._discourse.signs) if sign.role_shift.strip()]

    def points(self) -> Iterator[tuple[int, Person]]:
        meant, others = self._discourse.meant, len(self._signers) - 1
        word_class = self._discourse.word_class
        for place in places_of((word_class > POINT) & (word_class <= YOU)):
            sign = self._discourse.signs[place]
            person = sign.reading.person
            said = f"the gloss marks a point at the {'signer' if person == 1 else 'addressee'}"
            if sign.role_shift.strip():
                found = self._quoted(place) if person == 1 else self._spoken_to(place)
                yield place, found._replace(group=place not in meant)
            elif place not in meant:  # WE, or YOU in the plural: one chain for each signer
                yield place, Person(f"{said} and others", signer=sign.signer, group=True)
            elif person == 2 and others > 1:
                reason = f"{said}, taken to be whoever signed last"
                yield place, Person(reason, round(1 / others, 3), meant[place])
            else:
                yield place, Person(said, signer=meant[place])

    def addressee(self, place: int) -> Person:
        """Of any point: the other signer, or among several the one who signed last."""
        signs = self._discourse.signs
        if signs[place].role_shift.strip():
            return self._spoken_to(place)
        own = signs[place].signer
        others = [name for name in self._by_name.values() if name != own] or [UNNAMED_ADDRESSEE]
        before = signs[max(place - 500, 0) : place] if len(others) > 1 else []
        last = next((s.signer for s in reversed(before) if s.signer not in ("", own)), others[0])
        return Person("", signer=last)

    def _quoted(self, place: int) -> Person:
        sign = self._discourse.signs[place]
        role = _role_of(sign)
        reason = f"in this role shift, I is {role}"
        if role.casefold() in self._by_name:
            return Person(reason, signer=self._by_name[role.casefold()])
        if role.casefold() in _ONESELF or role == "I":  # a small i is a locus
            return Person(reason, signer=sign.signer or UNNAMED_SIGNER)
        if role.casefold() in _NO_ROLE:
            reason = "in a role shift, I is taken to be the person who was brought up before it"
            people = self._people_before(place)
            nobody = Person(reason, GUESS, name="the person quoted")
            return self._person_at(people[0], reason) if people else nobody
        mention = self._holder(role, place) if len(role) == 1 else self._glosses.find(role, place)
        return Person(reason, mention=mention, name=role if mention < 0 else "")

    def _spoken_to(self, place: int) -> Person:
        """Someone named just after the speaker, as in MOTHER TELL BOY, or else the other role."""
        discourse, speaker = self._discourse, self._quoted(place)
        reason = "in a role shift, YOU is taken to be whom the person quoted addresses"
        people = [self._person_at(each, reason) for each in self._people_before(place)]
        identities = [self._identity(each) for each in people]
        own = self._identity(speaker)
        if own in identities:
            after = identities.index(own) + 1
            for person, identity in zip(people[after:], identities[after:], strict=True):
                if identity != own:
                    return person
        role, middle = discourse.signs[place].role_shift, bisect_left(self._shifted, place)
        near = self._shifted[max(middle - TURN_REACH, 0) : middle + TURN_REACH]
        for other in sorted(near, key=lambda each: abs(each - place)):
            if abs(other - place) <= TURN_REACH and discourse.signs[other].role_shift != role:
                return self._quoted(other)._replace(reason=reason, confidence=GUESS)
        others = [each for each, who in zip(people, identities, strict=True) if who != own]
        whom = speaker.name or _role_of(discourse.signs[place])
        nobody = f"addressee of {'the person quoted' if whom.casefold() in _NO_ROLE else whom}"
        return others[-1] if others else Person(reason, GUESS, name=nobody)

    def _people_before(self, place: int) -> list[int]:
        """The mentions of people in the signer's last utterance before this role shift begins."""
        discourse, signs = self._discourse, self._discourse.signs
        start = place
        while start > max(place - 10 * QUOTE_REACH, 0) and (
            signs[start - 1].role_shift == signs[place].role_shift
        ):
            start -= 1
        found = [
            other
            for other in range(max(start - QUOTE_REACH, 0), start)
            if signs[other].signer == signs[place].signer
            and not signs[other].role_shift
            and self._is_person(other)
        ]
        return [other for other in found if discourse.together(other, found[-1])]

    def _is_person(self, place: int) -> bool:
        discourse, kind = self._discourse, self._discourse.type_at[place]
        if place in discourse.nouns:
            return kind.may_be_person
        if kind.reading.function in ("possessive", "locative", "other"):
            return False
        beside = place - 1 in discourse.nouns or place + 1 in discourse.nouns
        return place in discourse.meant or (kind.word_class == POINT and not beside)

    def _person_at(self, place: int, reason: str) -> Person:
        signer = self._discourse.meant.get(place, "")
        return Person(reason, GUESS, signer, -1 if signer else place)

    def _identity(self, person: Person) -> object:
        named = person.mention >= 0 and (self._discourse.key[person.mention] or person.mention + 1)
        return named or person.signer or person.name

    def _holder(self, letter: str, place: int) -> int:
        """The last mention at a locus, for a role shift that is marked with its letter."""
        discourse = self._discourse
        for other in range(place - 1, max(place - 500, -1), -1):
            kind = discourse.type_at[other]
            if kind.reading.locus == letter and (
                other in discourse.nouns or kind.word_class == POINT
            ):
                return other
        return -1
