"""Locus letters, which the tracker never overrules.

Points with one letter mean the same until the letter is given to someone else. Points with two
letters in one passage mean two things.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from signloci.coref.loci.context import Context
from signloci.coref.loci.corrections import Told
from signloci.coref.loci.options import FIRST_NAME
from signloci.coref.loci.tracker import Judgement

PASSAGE = 60
"""Signs. After so many without its letter, an entity may be put at another."""
LIST = 15
"""The same for the fingers of a list buoy, which each new list uses again. By cross-validation."""


def reach(letter: str) -> int:
    return LIST if len(letter) > 1 and letter.isalpha() else PASSAGE


class Run:
    """The points at one letter while it stands for one thing."""

    def __init__(self, letter: str) -> None:
        self.letter = letter
        self.judgements: list[Judgement] = []
        self.support: defaultdict[int, float] = defaultdict(float)  # by name
        self.given: tuple[int, int] | None = None  # a name and its sign, where the file says
        self.told: Told | None = None

    @property
    def name(self) -> int:
        return self.given[0] if self.given else max(self.support, key=self.support.__getitem__)


def runs(
    context: Context,
    judgements: Sequence[Judgement],
    nouns: Mapping[int, str],
    told: Mapping[int, Told],
) -> list[Run]:
    """`nouns` gives, by place, the letters that nouns have by their own glosses or by a verb."""
    signs, name_at = context.discourse.signs, context.names.at
    lettered = {each.place: each for each in judgements if signs[each.place].reading.locus}
    found: list[Run] = []
    current: dict[str, Run] = {}
    for place in sorted({*lettered, *nouns} if lettered else ()):
        letter = nouns.get(place) or signs[place].reading.locus
        run, judgement, said = current.get(letter), lettered.get(place), told.get(place)
        if said and not said.key:
            continue
        if judgement is None:
            given = int(name_at[place]), place
            if signs[place].reading.locus and (not run or run.name != given[0]):
                # A point just before the noun, as in IX:j HOUSE:j, goes with it.
                last = run.judgements[-1] if run and run.judgements else None
                beside = last and context.next[last.place] == place and last.place not in told
                if not (run and beside and len(run.judgements) == 1 and not run.given):
                    moved = [run.judgements.pop()] if run and beside else []
                    found.append(run := Run(letter))
                    run.judgements = moved
                run.given, current[letter] = given, run
            continue
        introduced = None if said else _introduced(context, run, place)
        if run is None or introduced or _is_given_anew(context, run, judgement, said):
            found.append(run := Run(letter))
            run.given, current[letter] = introduced, run
        run.judgements.append(judgement)
        run.told = run.told or said
        for belief in judgement.ranked:
            run.support[belief.name] += belief.probability
    return [run for run in found if run.judgements]


def _is_given_anew(context: Context, run: Run, judgement: Judgement, said: Told | None) -> bool:
    """Whether a point puts someone else at its letter: by a person's word, or a noun beside it."""
    place, best, discourse = judgement.place, judgement.ranked[0], context.discourse
    if said:
        other = run.told.key if run.told else context.names.keys[run.name]
        return said.key != other and bool(run.told or run.given)
    unused = place - run.judgements[-1].place if run.judgements else 0
    if unused > LIST and "list" in discourse.signs[place].reading.marks:
        return True
    held = context.names.number.get(run.told.key, -1) if run.told else run.name
    before, after = int(context.previous[place]), int(context.next[place])
    if held in (context.names.at[before], context.names.at[after]) and held >= FIRST_NAME:
        return False
    beside = best.sign in (before, after) and best.sign in discourse.nouns
    return beside and best.probability > 0.5


def _introduced(context: Context, run: Run | None, place: int) -> tuple[int, int] | None:
    """The name and place of the noun that a point gives its letter to, where that is plain.

    A person takes a new letter from either side, and one that is in use from before the point. A
    thing must open its utterance, and takes no letter from a person: BOOK IX:i READ may be "she
    reads the book". In other cases the network decides.
    """
    discourse, noun = context.discourse, int(context.partner[place])
    if noun < 0 or context.letter[noun] or context.traits["marked_list"][place]:
        return None
    name, new = int(context.names.at[noun]), discourse.type_at[noun]
    is_topic = new.sort in ("thing", "place") and noun < place and context.previous[noun] < 0
    if run is None:
        return (name, noun) if new.may_be_person or is_topic else None
    if noun > place or name == run.name:
        return None
    # After a preposition, as in IN fs-ROME IX:j, a name is more often a place than a person.
    is_someone = new.may_be_person and not context.of_signs["after_preposition"][noun]
    takes_it = is_someone and new.sort != "group"
    if holders := discourse.named_at.get(context.names.keys[run.name]):
        old = discourse.type_at[holders[0]]
        takes_it |= (old.name and new.name) or (is_topic and not (old.name or old.may_be_person))
    return (name, noun) if takes_it else None
