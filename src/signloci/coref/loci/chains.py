"""From judgements to entities: which signs make up each chain, and which of them names it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from signloci.coref.loci.aliases import EPISODE
from signloci.coref.loci.context import Context
from signloci.coref.loci.corrections import Told, nearest
from signloci.coref.loci.discourse import Discourse, chain_key
from signloci.coref.loci.letters import Run, reach
from signloci.coref.loci.options import ADDRESSEE, FIRST_NAME, NOTHING, UNNAMED
from signloci.coref.loci.tracker import Belief, Judgement
from signloci.coref.loci.words import PEOPLE
from signloci.document import Kind, Link

PEOPLE_EPISODE = 200
"""Signs. A noun for people stays one entity longer than `aliases.EPISODE`."""
ECHO = 3
"""Without a point of its own, a noun for a thing joins a chain only so few signs from it."""
SAME = 12
"""Within so many signs, one signer's points at something unnamed are joined."""

_REASONS = {
    "pointed_at": "a point refers to it",
    "named_again": "it names the same thing again",
    "argument": "a directional verb goes from or to its locus",
    "name": "it is a name that comes up again",
}


class Entity(Struct, eq=False):
    """Something that is pointed at."""

    last: int | None = None  # the place of the mention that joined it last
    letters: list[tuple[str, int, int]] = []  # each with the first and last place that it holds

    def may_take(self, letter: str, first: int, last: int) -> bool:
        return all(
            other == letter or max(start - last, first - stop) > reach(letter)
            for other, start, stop in self.letters
        )


class Choice(Struct, gc=False):
    belief: Belief
    antecedent: int | None
    by_letter: bool = False  # whether its locus letter decided


class Chains:
    """`links` gathers the mentions that are not points."""

    def __init__(self, discourse: Discourse, letters: Mapping[int, str]) -> None:
        self.discourse, self._letters = discourse, letters
        self.links: dict[int, Link] = {}
        self._of_sign: dict[int, Entity] = {}
        self._of_key: defaultdict[str, list[Entity]] = defaultdict(list)
        for place, chain in self.discourse.fixed.items():
            if chain and not self._of_key[chain_key(chain)]:
                self._of_key[chain_key(chain)].append(Entity(place))

    def choose(
        self,
        context: Context,
        judgements: Sequence[Judgement],
        runs: Sequence[Run],
        told: Mapping[int, Told],
    ) -> dict[int, Choice]:
        """By place, what each point means. Letters go first, the surest first."""
        chosen: dict[int, Choice] = {}
        for run in sorted(runs, key=_strength, reverse=True):
            chosen.update(self._follow(context, run))
        unnamed: dict[str, int] = {}  # each signer's last point at something unnamed
        for judgement in judgements:
            place, best = judgement.place, judgement.ranked[0]
            if place in chosen:
                continue
            if said := told.get(place):
                belief = _belief_in(judgement, context.names.number_of(said.key), said.named)
                antecedent = self.join(place, said.named, said.key) if said.key else None
                chosen[place] = Choice(belief, antecedent)
            elif best.name >= FIRST_NAME:
                chosen[place] = Choice(best, self.join(place, best.sign))
            elif best.name == UNNAMED:
                signer = self.discourse.signs[place].signer
                last, unnamed[signer] = unnamed.get(signer), place
                chosen[place] = Choice(
                    best, last if last is not None and place - last <= SAME else None
                )
            else:
                chosen[place] = Choice(best, None)
        return chosen

    def join(self, place: int, named: int, key: str = "") -> int | None:
        """Put a point with the sign that names it, or else with a key. Gives its antecedent."""
        key = key or self.discourse.key[named]
        entity = self._of_sign.get(named)
        if entity is None and (known := self._of_key[key]):
            latest = min(known[-4:], key=lambda each: abs((each.last or 0) - place))
            is_same = named < 0 or (self._goes_on(key, latest, named) and self._fits(latest, named))
            entity = latest if is_same else None
        if entity is None:
            self._of_key[key].append(entity := Entity())
        return self._add_point(entity, place, named)

    def complete(self, arguments: set[int]) -> None:
        """Add the mentions that have no point of their own."""
        discourse, links = self.discourse, self.links
        linked_at = defaultdict(list)
        for place in sorted({*links, *discourse.fixed}):
            linked_at[discourse.key[place]].append(place)
        for key in sorted({*linked_at, *discourse.proper} & discourse.named_at.keys()):
            places, linked = discourse.named_at[key], linked_at[key]
            if not linked and len(places) > 1:
                self._add(places[0], None, "name")
                linked = places[:1]
            for place in places if linked else ():
                other = nearest(linked, place)
                if other != place and self._is_repeat(place, other):
                    self._add(place, other, "named_again")
                    self._admit(self._of_sign.setdefault(other, Entity()), place)
        for place in arguments & discourse.nouns:
            self._add(place, None, "argument")

    def naming(self) -> dict[int, float]:
        """Of several spellings of a name, the fullest names its chain best."""
        readings = ((place, self.discourse.signs[place].reading) for place in self.links)
        return {
            place: len("".join(reading.words))
            for place, reading in readings
            if reading.kind is Kind.FINGERSPELLING
        }

    def _follow(self, context: Context, run: Run) -> Iterator[tuple[int, Choice]]:
        """Give all the points of a run the likeliest name that no other letter has."""
        span = run.letter, run.judgements[0].place, run.judgements[-1].place
        name, named, entity = self._claim(context, run, span)
        entity.letters.append(span)
        for judgement in run.judgements:
            belief = _belief_in(judgement, name, named)
            is_taken = self._of_sign.get(belief.sign, entity) is not entity
            has_other_letter = self._letters.get(belief.sign, run.letter) != run.letter
            if name < FIRST_NAME or is_taken or has_other_letter:
                belief.sign = named
            elif belief.sign != named and not context.is_beside(belief.sign, judgement.place):
                belief.sign = belief.sign if belief.sign in self._of_sign else named
            is_finger = context.traits["marked_list"][
                judgement.place
            ]  # of a list, and often reused
            if (len(run.judgements) > 1 or run.given) and not is_finger:
                belief.probability = _certainty(run, name)
            antecedent = self._add_point(entity, judgement.place, belief.sign)
            yield judgement.place, Choice(belief, antecedent, belief is not judgement.ranked[0])

    def _claim(
        self, context: Context, run: Run, span: tuple[str, int, int]
    ) -> tuple[int, int, Entity]:
        """A name for a run, a sign with that name, and its entity."""
        names = context.names
        if run.told:
            known = self._of_key[run.told.key]
            if not known:
                known.append(Entity())
            entity = self._of_sign.get(run.told.named, known[-1])
            return names.number.get(run.told.key, UNNAMED), run.told.named, entity
        beliefs = [(each, j.place) for j in run.judgements for each in j.ranked]
        beliefs.sort(key=lambda each: (-run.support[each[0].name], -each[0].probability))
        trials = [(each.name, each.sign, context.is_beside(each.sign, at)) for each, at in beliefs]
        for name, named, beside in [(*run.given, True), *trials] if run.given else trials:
            if name in (ADDRESSEE, NOTHING) or self._letters.get(named, run.letter) != run.letter:
                continue
            if name == UNNAMED:
                break
            key, owner = names.keys[name], self._of_sign.get(named)
            known = [owner] if owner else self._of_key[key][-4:]
            free = [each for each in known if each.may_take(*span)]
            same = [each for each in free if any(held[0] == run.letter for held in each.letters)]
            if free and (same or owner or self._goes_on(key, free[-1], named)):
                return name, named, (same or free)[-1]
            # Another letter has this name. With a sign of its own, it is a second such thing.
            if not owner and (beside or len(free) == len(known)):
                self._of_key[key].append(entity := Entity())
                return name, named, entity
        return UNNAMED, -1, Entity()

    def _add_point(self, entity: Entity, place: int, named: int) -> int | None:
        last, entity.last = entity.last, place
        if named < 0:
            return None if last == place else last
        if named not in self._of_sign:
            self._admit(entity, named)
            self._add(named, last, "pointed_at" if last is None else "named_again")
        return named

    def _fits(self, entity: Entity, place: int) -> bool:
        """Whether the sign's own letter, if it has one, lets it name this entity."""
        letter = self._letters.get(place)
        return not letter or entity.may_take(letter, place, place)

    def _admit(self, entity: Entity, place: int) -> None:
        self._of_sign.setdefault(place, entity)
        if letter := self._letters.get(place):
            entity.letters.append((letter, place, place))

    def _add(self, place: int, antecedent: int | None, why: str) -> None:
        if place not in self.links and place not in self.discourse.fixed:
            self.links[place] = Link(antecedent, ((why, 1.0),), _REASONS[why])

    def _goes_on(self, key: str, entity: Entity, named: int) -> bool:
        """Whether a sign names the thing that its gloss named before, and not another such."""
        episode = PEOPLE_EPISODE if self.discourse.type_at[named].sort in PEOPLE else EPISODE
        recent = entity.last is None or abs(named - entity.last) <= episode
        return recent or key.startswith("\n") or self._is_unique(named)

    def _is_repeat(self, place: int, linked: int) -> bool:
        entity, letter = self._of_sign.get(linked), self._letters.get(place)
        if letter and self._letters.get(linked, letter) != letter:
            return False
        if entity and not self._fits(entity, place):
            return False
        away = abs(linked - place)
        if away <= ECHO or self._is_unique(place):
            return True
        sort = self.discourse.type_at[place].sort
        return place in self.discourse.nouns and away <= EPISODE and sort in PEOPLE[:-1]

    def _is_unique(self, place: int) -> bool:
        return self.discourse.key[place] in self.discourse.proper


def _belief_in(judgement: Judgement, name: int, named: int) -> Belief:
    found = (each for each in judgement.ranked if each.name == name)
    return next(found, None) or Belief(name, named, 0.0, judgement.ranked[0].function)


def _strength(run: Run) -> tuple[bool, bool, float]:
    best = max(each.ranked[0].probability for each in run.judgements)
    return bool(run.told), bool(run.given), best


def _certainty(run: Run, name: int) -> float:
    """The points of a run are right or wrong together, so the surest speaks for them in part."""
    if run.told or (run.given and run.given[0] == name):
        return 0.95
    each = [_belief_in(judgement, name, -1).probability for judgement in run.judgements]
    return (max(each) + sum(each) / len(each)) / 2
