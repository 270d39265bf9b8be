"""The entities of separate windows, joined into those of the whole transcript."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise

from signloci.coref.llm.answers import Entity, Verdict
from signloci.coref.llm.cast import is_name
from signloci.document import Sign
from signloci.metrics.answers import name_of

# Two windows that cite the same sign have said that they mean the same. A shared word only hints.
_SAME_SIGN, _SAME_WORD = 2, 1


def join(answers: Sequence[Mapping[int, Verdict]], signs: Sequence[Sign]) -> dict[int, Verdict]:
    """A verdict for each answered point, from its own window if that gave one.

    The best supported joins are made first. Entities that one window keeps apart stay apart.
    """
    holders: dict[tuple[int, Hashable], list[Entity]] = defaultdict(list)
    windows: dict[Entity, set[int]] = {}
    for number, answer in enumerate(answers):
        for place, verdict in answer.items():
            if (entity := verdict.entity) and not entity.signer:
                holders[_SAME_SIGN, place].append(entity)
                if entity not in windows:
                    windows[entity] = {number}
                    for clue in dict.fromkeys(_clues(entity, signs)):
                        holders[clue].append(entity)
    support: Counter[tuple[Entity, Entity]] = Counter()
    for (weight, _), entities in holders.items():
        for pair in pairwise(entities):
            support[pair] += weight

    groups = {entity: [entity] for entity in windows}
    for (one, other), _ in support.most_common():
        smaller, larger = sorted((groups[one], groups[other]), key=len)
        if windows[larger[0]].isdisjoint(windows[smaller[0]]):
            windows[larger[0]] |= windows[smaller[0]]
            larger += smaller
            groups |= dict.fromkeys(smaller, larger)
    merged = {first: _merged(group) for first, group in groups.items() if first is group[0]}

    verdicts: dict[int, Verdict] = {}
    for answer in answers:  # a point is in the overlap of a later window than its own
        for place, verdict in answer.items():
            if verdict.entity in groups:
                verdict = verdict._replace(entity=merged[groups[verdict.entity][0]])
            verdicts.setdefault(place, verdict)
    return dict(sorted(verdicts.items()))


def _clues(entity: Entity, signs: Sequence[Sign]) -> Iterator[tuple[int, Hashable]]:
    for place in entity.named_by:
        sign = signs[place]
        yield _SAME_SIGN, place
        yield _SAME_WORD, (name_of(sign), entity.name.casefold())
        if is_name(sign) and "anonymous" not in sign.reading.marks:
            yield _SAME_WORD, name_of(sign)


def _merged(group: list[Entity]) -> Entity:
    """Its best name is the one that most windows put first."""
    votes: dict[int, float] = defaultdict(float)
    for entity in group:
        for rank, place in enumerate(entity.named_by, 1):
            votes[place] += 1 / rank
    return Entity(group[0].name, sorted(votes, key=lambda place: -votes[place]))
