"""What a point may mean, and the evidence for each. `glossary` says what each name stands for.

A point has three sorts of option: a sign in its own utterance, an entity that is already in mind,
and something that no sign names.
"""

from bisect import bisect_right
from collections.abc import Iterator
from math import exp, log, log1p

from msgspec import Struct

from signloci.coref.loci.discourse import Discourse, count_around, is_name, is_noun
from signloci.coref.loci.memory import Entity, Memory
from signloci.coref.loci.space import aim_of
from signloci.coref.referents import is_verb
from signloci.document import Sign

Features = dict[str, float]

WINDOW = 6
"""How many signs from a point its noun may be, within the utterance."""

_PLACES = ("place", "named_place")


class Option(Struct, gc=False):
    entity: Entity | None  # None is something unnamed and new, or nothing at all
    sign: int  # the place of the sign that names it, or -1
    features: Features  # those of `naming(sign)` count as well
    nearby: bool = False


def naming(discourse: Discourse, place: int) -> Features:
    """How fit a sign is to name what a point means, wherever the point is."""
    sign = discourse.signs[place]
    meaning = discourse.meaning(place)
    beside_point = discourse.is_point(place - 1, place) or discourse.is_point(place + 1, place)
    pointed = count_around(discourse.pointed_at.get(discourse.key[place], []), place)
    features: Features = {"pointed_at_elsewhere": log1p(max(pointed - beside_point, 0))}
    if is_verb(sign):
        features["verb"] = 1
    elif meaning.noun_class:
        features[meaning.noun_class] = 1
    if is_name(sign):
        features["name"] = 1
    if sign.upos == "ADJ":
        features["adjective"] = 1
    if "type" in sign.reading.marks:
        features["form_only"] = 1
    translation = discourse.translation(place)
    if translation.text and meaning.words:
        features["not_translated"] = not translation.has(meaning.words)
        features["translated_as_place"] = any(w in translation.places for w in meaning.words)
    return features


class Point:
    """One point in its context."""

    def __init__(self, discourse: Discourse, memory: Memory, place: int) -> None:
        self.discourse, self.memory, self.place = discourse, memory, place
        self.sign = sign = discourse.signs[place]
        self.translation = discourse.translation(place)
        self.aim = aim_of(sign)
        self.sharing = memory.loci_in_use(sign.signer, place) if self.aim else 0

    def options(self) -> list[Option]:
        options = [*self._nearby(-1), *self._nearby(1)]
        options += map(self._in_mind, self.memory.in_mind(self.sign.reading.locus))
        return [*options, self._unnamed()]

    def _nearby(self, direction: int) -> Iterator[Option]:
        """The signs on one side of the point, the nearest first and each gloss once."""
        discourse, place = self.discourse, self.place
        nouns = verbs = 0
        seen = set()
        for other in range(place + direction, place + 2 * direction * WINDOW, direction):
            if not discourse.together(other, place):
                return
            steps = abs(discourse.step[other] - discourse.step[place])
            if steps > WINDOW:
                return
            key, sign = discourse.key[other], discourse.signs[other]
            if not key:
                continue
            verb, noun = is_verb(sign), is_noun(sign)
            if key not in seen and (steps == 1 or not verb):
                seen.add(key)
                features = _position(sign, direction, steps, noun)
                features["nouns_between"] = min(nouns, 2)
                features["verbs_between"] = min(verbs, 2)
                yield self._beside(other, features)
            nouns += noun
            verbs += verb

    def _beside(self, other: int, features: Features) -> Option:
        point, sign = self.sign, self.discourse.signs[other]
        if _at_once(point, sign):
            features["at_once"] = 1
        if point.mouthing and point.mouthing == sign.mouthing:
            features["one_mouthing"] = 1
        if self.discourse.is_point(other + (1 if other > self.place else -1), other):
            features["has_other_point"] = 1
        entity = self.memory.entity(self.discourse.key[other])
        self._add_agreement(features, entity, other, sign.reading.locus or entity.letter)
        return Option(entity, other, features, nearby=True)

    def _in_mind(self, entity: Entity) -> Option:
        discourse, place, named = self.discourse, self.place, entity.named
        last = min(max(named, entity.pointed), place)
        features: Features = {
            "in_mind": 1,
            "signs_since": log1p(place - last),
            "utterances_since": log1p(discourse.utterance[place] - discourse.utterance[last]),
            "other_signer": discourse.signs[last].signer != self.sign.signer,
            "last_point": self.memory.last_belief.get(entity, 0.0),
            "translated_as_pronoun": self.translation.one or self.translation.several,
        }
        if named >= 0:
            self._add_salience(features, entity)
        elif not entity.key:
            features["never_named"] = 1
        self._add_agreement(features, entity, named, entity.letter)
        return Option(entity, named, features)

    def _add_salience(self, features: Features, entity: Entity) -> None:
        discourse, place, named = self.discourse, self.place, entity.named
        meaning = discourse.meaning(named)
        features["named_often"] = log1p(entity.namings_at(place))
        features["first_mention"] = not discourse.together(named - 1, named)
        features["person_in_mind"] = meaning.noun_class in ("person", "group")
        namings = discourse.named_at[entity.key]
        if (later := bisect_right(namings, place)) < len(namings):
            features["named_again_soon"] = exp((place - namings[later]) / 20)
        if self.translation.text and not discourse.together(named, place):
            features["named_in_translation"] = self.translation.has(meaning.words)

    def _add_agreement(self, features: Features, entity: Entity, named: int, letter: str) -> None:
        """Whether the point suits the entity: by its history, its locus and its sort."""
        point, reading = self.sign, self.sign.reading
        if entity.pointings:
            features["pointed_at_often"] = log1p(entity.pointings_at(self.place))
        if self.aim and entity.loci:
            locus = entity.loci.get(point.signer) or next(iter(entity.loci.values()))
            name = "locus" if locus.signer == point.signer else "mirrored_locus"
            features[name] = locus.fit(self.aim, point.signer, self.place, self.sharing)
        if reading.locus and letter:
            features["same_letter" if letter == reading.locus else "other_letter"] = 1
        if reading.number and entity.number:
            features["other_number"] = reading.number != entity.number
        if named >= 0 and (self.translation.one or reading.function):
            sort = self.discourse.meaning(named).noun_class
            if self.translation.one:
                unknown_name = not sort and is_name(self.discourse.signs[named])
                features["he_or_she"] = sort == "person" or unknown_name
            if reading.function == "locative":
                features["locative_at_place"] = sort in _PLACES
            elif reading.function in ("pronoun", "possessive", "reflexive"):
                features["pronoun_at_person"] = sort in ("person", "group")

    def _unnamed(self) -> Option:
        translation = self.translation
        features: Features = {
            "unnamed": 1,
            "ends_utterance": not self.discourse.together(self.place + 1, self.place),
            "no_pronoun_in_translation": bool(translation.text)
            and not (translation.one or translation.several or translation.there),
        }
        return Option(None, -1, features)


def _position(sign: Sign, direction: int, steps: int, noun: bool) -> Features:
    if direction < 0:
        return {
            "noun_just_before": noun and steps <= 1,
            "just_before": steps <= 1,
            "signs_before": log(max(steps, 1)),
        }
    return {
        "noun_just_after": noun and steps <= 1,
        "adjective_after": sign.upos == "ADJ",
        "signs_after": log(max(steps, 1)),
    }


def _at_once(first: Sign, second: Sign) -> bool:
    """Whether two signs overlap in time, which they can only do on different hands."""
    if first.start_ms is None or first.end_ms is None:
        return False
    if second.start_ms is None or second.end_ms is None:
        return False
    return first.start_ms < second.end_ms and second.start_ms < first.end_ms
