"""What a point may mean, and the evidence for each. `glossary` says what each name stands for.

A point has three sorts of option: a sign in its own utterance, an entity that is already in mind,
and something that no sign names.
"""

from bisect import bisect_right
from collections.abc import Iterator
from math import exp, log, log1p

from msgspec import Struct

from signloci.coref.loci.discourse import PEOPLE, PLACES, Discourse, is_name
from signloci.coref.loci.memory import Entity, Memory
from signloci.coref.loci.space import aim_of
from signloci.coref.referents import is_verb
from signloci.document import XY, Kind, Sign

Features = dict[str, float]

WINDOW = 5
"""How many signs from a point its noun may be, within the utterance."""
SOON = 20
"""The signs after which a later naming counts for 1/e."""


class Option(Struct, gc=False):
    entity: Entity | None  # None is something unnamed and new, or nothing at all
    sign: int  # the place of the sign that names it, or -1
    features: Features  # those of `naming(sign)` count as well
    nearby: bool = False


def naming(discourse: Discourse, place: int) -> Features:
    """How fit a sign is to name what a point means, wherever the point is."""
    sign, meaning = discourse.signs[place], discourse.meaning(place)
    features: Features = {}
    if place not in discourse.nouns:
        features["verb" if is_verb(sign) else "adjective"] = 1
    elif is_name(sign):
        features["proper_noun" if sign.reading.kind is Kind.LEXICAL else "name_or_spelling"] = 1
    if meaning.sort and "verb" not in features:
        features[meaning.sort] = 1
    if "type" in sign.reading.marks:
        features["form_only"] = 1
    if sign.mouthing[:1].isalpha():
        features["mouthed"] = 1
    if meaning.words and (translation := discourse.translation(place)).text:
        if not translation.has(meaning.words):
            features["not_translated"] = 1
        elif not translation.places.isdisjoint(meaning.words):
            features["translated_as_place"] = 1
    return features


class Point:
    """One point in its context."""

    def __init__(self, discourse: Discourse, memory: Memory, place: int) -> None:
        self.discourse, self.memory, self.place = discourse, memory, place
        self.sign = sign = discourse.signs[place]
        self.utterance = discourse.utterance[place]
        self.translation = translation = discourse.translation(place)
        self.aim = aim_of(sign)
        self.sharing = memory.loci_in_use(sign.signer, place) if self.aim else 0
        self._fits_sort = translation.one or bool(sign.reading.function)
        self._may_agree = self._fits_sort or bool(sign.reading.locus or sign.reading.number)
        self._entities = memory.in_mind(sign.reading.locus)
        # What holds for every entity in mind.
        self._going_back: Features = {"in_mind": 1, "rivals": log(len(self._entities) or 1)}
        if translation.pronoun:
            self._going_back["translated_as_pronoun"] = 1
        if translation.opens_with_pronoun and not discourse.together(place - 2, place):
            self._going_back["both_open_with_pronoun"] = 1

    def options(self) -> list[Option]:
        in_mind = map(self._in_mind, self._entities)
        return [*self._nearby(-1), *self._nearby(1), *in_mind, self._unnamed()]

    def _nearby(self, direction: int) -> Iterator[Option]:
        """The signs on one side of the point, the nearest first and each gloss once."""
        discourse, place = self.discourse, self.place
        nouns = verbs = 0
        seen = set()
        span = discourse.spans[self.utterance]
        side = (
            range(place + 1, span.stop) if direction > 0 else range(place - 1, span.start - 1, -1)
        )
        for other in side[: 2 * WINDOW]:
            if not (key := discourse.key[other]):
                continue
            steps = abs(discourse.step[other] - discourse.step[place]) or 1
            if steps > WINDOW:
                return
            noun = other in discourse.nouns
            verb = not noun and is_verb(discourse.signs[other])
            if key not in seen and (steps == 1 or not verb):
                seen.add(key)
                features = _position(direction, steps, noun)
                if nouns or verbs:
                    features["nouns_between"] = min(nouns, 2)
                    features["verbs_between"] = min(verbs, 2)
                yield self._beside(other, features)
            nouns += noun
            verbs += verb

    def _beside(self, other: int, features: Features) -> Option:
        point, sign = self.sign, self.discourse.signs[other]
        if _at_once(point, sign):
            features["at_once"] = 1
        if point.mouthing == sign.mouthing and point.mouthing[:1].isalpha():
            features["one_mouthing"] = 1
        if self.discourse.is_point(other + (1 if other > self.place else -1), other):
            features["has_other_point"] = 1
        entity = self.memory.entity(self.discourse.key[other])
        if self._may_agree:
            # A noun with a point of its own may be moving to a new locus: its old one is no bar.
            kept = entity.letter if entity.letter == point.reading.locus else ""
            self._add_agreement(features, entity, other, sign.reading.locus or kept)
        return Option(entity, other, features, nearby=True)

    def _in_mind(self, entity: Entity) -> Option:
        discourse, named = self.discourse, entity.named
        features = self._going_back.copy()
        features["utterances_since"] = log1p(self.utterance - discourse.utterance[entity.grounded])
        if entity.signer != self.sign.signer:
            features["other_signer"] = 1
        if entity in self.memory.last_belief:
            features["last_point"] = self.memory.last_belief[entity]
        if named >= 0:
            self._add_salience(features, entity)
        elif not entity.key:
            features["never_named"] = 1
        if self.aim and entity.loci:
            self._add_locus(features, entity, self.aim)
        if self._may_agree:
            self._add_agreement(features, entity, named, entity.letter)
        return Option(entity, named, features)

    def _add_locus(self, features: Features, entity: Entity, aim: XY) -> None:
        signer = self.sign.signer
        locus = entity.loci.get(signer) or next(iter(entity.loci.values()))
        fit = locus.fit(aim, signer, self.place, self.sharing)
        if fit < 0:
            features["off_locus"] = -fit
        else:
            features["at_locus" if locus.signer == signer else "at_mirrored_locus"] = fit

    def _add_salience(self, features: Features, entity: Entity) -> None:
        discourse, place, named = self.discourse, self.place, entity.named
        features["named_often"] = log1p(entity.namings_at(place))
        if named in discourse.openings:
            features["first_mention"] = 1
        namings = discourse.named_at[entity.key]
        if namings[-1] > place:
            features["named_again_soon"] = exp(
                (place - namings[bisect_right(namings, place)]) / SOON
            )
        elsewhere = self.translation.text and discourse.utterance[named] != self.utterance
        if elsewhere and self.translation.has(discourse.meaning(named).words):
            features["named_in_translation"] = 1

    def _add_agreement(self, features: Features, entity: Entity, named: int, letter: str) -> None:
        """Whether the point suits the entity: by its locus letter, its number and its sort."""
        reading = self.sign.reading
        if letter and reading.locus:
            features["same_letter" if letter == reading.locus else "other_letter"] = 1
        if entity.number and reading.number and reading.number != entity.number:
            features["other_number"] = 1
        if self._fits_sort and named >= 0:
            self._add_sort(features, named)

    def _add_sort(self, features: Features, named: int) -> None:
        sort, function = self.discourse.meaning(named).sort, self.sign.reading.function
        person = sort == "person" or (not sort and is_name(self.discourse.signs[named]))
        if self.translation.one and person:
            features["he_or_she"] = 1
        if function == "locative":
            features["locative_at_place"] = sort in PLACES
        elif function in ("pronoun", "possessive", "reflexive"):
            features["pronoun_at_people"] = person or sort in PEOPLE

    def _unnamed(self) -> Option:
        features: Features = {
            "unnamed": 1,
            "ends_utterance": not self.discourse.together(self.place + 1, self.place),
        }
        return Option(None, -1, features)


def _position(direction: int, steps: int, noun: bool) -> Features:
    if direction < 0:
        if steps > 1:
            return {"signs_before": log(steps)}
        return {"noun_just_before" if noun else "just_before": 1}
    return {
        "noun_just_after": noun and steps == 1,
        "predicate": not noun,
        "signs_after": log(steps),
    }


def _at_once(first: Sign, second: Sign) -> bool:
    """Whether two signs overlap in time, which they can only do on different hands."""
    if first.start_ms is None or first.end_ms is None:
        return False
    if second.start_ms is None or second.end_ms is None:
        return False
    return first.start_ms < second.end_ms and second.start_ms < first.end_ms
