"""Which built-in convention a file follows, and why.

1. A corpus's own tier names decide, if its points are there too.
2. Otherwise each convention's evidence is the different glosses that are in its notation. It needs
   two, or one that is its own way to write a point. Words of another language count against it.
3. If another reading has half as much for it and would change some sign, nothing is chosen. The
   points that `plain` would find, and the best convention would lose, are such a reading.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from signloci.conventions.catalogue import NAMES, load
from signloci.conventions.engine import Convention
from signloci.conventions.glosses import cleaned, without_punctuation
from signloci.conventions.patterns import compiled
from signloci.document import Kind, Reading
from signloci.support import limits
from signloci.support.errors import SignlociError

SAMPLE = 20_000
"""Glosses looked at, from the start of the file."""

# Fewer glosses than both of these are strays: five different ones, or one sign in a hundred.
ENOUGH_GLOSSES = 5
ENOUGH_SHARE = 0.01

POINTS_EXPECTED = 0.03
"""Of all signs. The real corpora have from 3% (PHOENIX) to 25% (NGT)."""

NOTATION_ALONE = 0.25
"""The share of signs that must be in a notation when no point and no word speaks for it."""

_NOT_LATIN = re.compile(r"[^\W\0-\u024f]")


class Choice(NamedTuple):
    convention: Convention
    reason: str


def recognise(tier_names: Iterable[str], glosses: Iterable[str]) -> Convention:
    """With no sign of a corpus: `plain`. Where two readings are close: an error that names both."""
    return choose(tier_names, glosses).convention


def choose(tier_names: Iterable[str], glosses: Iterable[str]) -> Choice:
    """As `recognise`, with the evidence in words."""
    names = list(tier_names)
    by_name = _fitting(tuple(names))
    counts = Counter(islice(glosses, SAMPLE))
    if len(by_name) == 1 and _has_its_points(by_name[0], counts):
        return _by_tier_names(by_name[0], names)

    sample = _Sample(counts)
    weighed = [_Evidence(each, sample, each in by_name) for each in _corpora()]
    supported = [each for each in weighed if each.is_enough()]
    if not supported:
        return _with_little_notation(weighed, names)
    best = max(supported, key=_Evidence.strength)
    rivals = [each for each in supported if each.contests(best)]
    if rivals or best.loses_points():
        raise _unclear(best, rivals)
    if best.named:
        return _by_tier_names(best.convention, names)
    count = f"{len(best.typical):,} of {len(sample.counts):,} different glosses"
    return Choice(best.convention, f"its notation is in {count}: {_examples(best.typical)}")


def by_tiers(tier_names: Iterable[str]) -> Convention:
    """The convention that knows most of these tiers, for finding the glosses. It never raises."""
    return next(iter(_fitting(tuple(tier_names))), load("plain"))


def _corpora() -> list[Convention]:
    return [load(name) for name in NAMES if name != "plain"]


@lru_cache(maxsize=64)
def _fitting(names: tuple[str, ...]) -> list[Convention]:
    """Those that know one of the tiers as their own gloss tier, best first; of close kin, one."""
    known = {
        each: [found.role for found in map(each.own_tier, names) if found] for each in _corpora()
    }
    found = [each for each, roles in known.items() if "gloss" in roles or "second_gloss" in roles]
    families: dict[str, Convention] = {}
    for each in sorted(found, key=lambda each: -len(known[each])):
        parent = each.definition.extends
        families.setdefault(each.name if parent in ("", "plain") else parent, each)
    return list(families.values())


def _has_its_points(convention: Convention, counts: Counter[str]) -> bool:
    missing = POINTS_EXPECTED * counts.total()
    for gloss, count in counts.most_common():
        if len(gloss) <= limits.GLOSS_CHARACTERS:
            missing -= count * _is_sound_point(convention.read(gloss))
        if missing <= 0:
            break
    return missing <= 0


def _is_sound_point(reading: Reading) -> bool:
    return reading.kind is Kind.POINT and not reading.problem


class _Sample:
    """The first glosses of a file, commonest first."""

    def __init__(self, as_typed: Counter[str]) -> None:
        self.counts: Counter[str] = Counter()
        for gloss, count in as_typed.most_common():
            if len(gloss) <= limits.GLOSS_CHARACTERS:
                self.counts[cleaned(gloss)] += count
        self.total = self.counts.total()

    def signs(self, glosses: Iterable[str]) -> int:
        return sum(self.counts[gloss] for gloss in glosses)

    def are_strays(self, glosses: list[str]) -> bool:
        return len(glosses) < ENOUGH_GLOSSES and self.signs(glosses) <= ENOUGH_SHARE * self.total

    @cached_property
    def languages(self) -> list[str]:
        return load("plain").likely_languages(self.counts)

    @cached_property
    def is_in_another_script(self) -> bool:
        """Every built-in corpus glosses in Latin letters."""
        return 2 * sum(map(bool, map(_NOT_LATIN.search, self.counts))) > len(self.counts)

    @cached_property
    def plain_points(self) -> list[str]:
        language = next(iter(self.languages), "")
        return _sound_points(load("plain").adapted(language), self)


def _sound_points(convention: Convention, sample: _Sample) -> list[str]:
    return [gloss for gloss in sample.counts if _is_sound_point(convention.read(gloss))]


class _Evidence:
    """What speaks for one convention, and against it."""

    def __init__(self, convention: Convention, sample: _Sample, named: bool) -> None:
        self.convention, self.sample = convention, sample
        self.named = named  # the file has this corpus's own gloss tiers
        is_typical = compiled(convention.definition.typical).search
        self.typical = [gloss for gloss in sample.counts if is_typical(without_punctuation(gloss))]

    @cached_property
    def points(self) -> list[str]:
        return _sound_points(self.convention, self.sample)

    @cached_property
    def lost(self) -> list[str]:
        """Points under `plain` that would be none, or faulty, under this convention."""
        kept = set(self.points)
        return [gloss for gloss in self.sample.plain_points if gloss not in kept]

    @cached_property
    def in_its_language(self) -> bool:
        own = self.convention.language, *self.convention.definition.languages
        return any(language in own for language in self.sample.languages)

    @cached_property
    def own(self) -> list[str]:
        """`IX-a` and the like add to other evidence, but any corpus may have them."""
        is_common = compiled(load("plain").definition.typical).fullmatch
        own = [gloss for gloss in self.typical if not is_common(without_punctuation(gloss))]
        return [] if self.sample.are_strays(own) else own

    @cached_property
    def has_own_point(self) -> bool:
        return bool(self.own) and not set(self.own).isdisjoint(self.points)

    def is_enough(self) -> bool:
        if not self.own or (len(self.typical) == 1 and self._is_needless_abroad()):
            return False
        at_home = self.named or self.in_its_language
        language_unknown = not self.sample.languages
        if len(self.typical) == 1:
            # A file with one sort of point has many of it. One among foreign words is chance.
            recurs = self.sample.signs(self.own) >= ENOUGH_GLOSSES
            plausible = at_home or language_unknown or recurs
            return self.has_own_point and plausible and not self.loses_points()
        dense = self.sample.signs(self.typical) >= NOTATION_ALONE * self.sample.total
        return self.has_own_point or at_home or (language_unknown and dense)

    def _is_needless_abroad(self) -> bool:
        """One `INDX` among Russian words: `plain` finds that point too, and assumes no Spanish."""
        return self.sample.is_in_another_script and self.typical[0] in self.sample.plain_points

    def strength(self) -> tuple[int, bool, bool, int]:
        return len(self.typical), self.named, self.in_its_language, -len(self.lost)

    def contests(self, best: "_Evidence") -> bool:
        """It has half as much evidence of its own, and the choice changes some reading."""
        theirs, ours = set(self.typical), set(best.typical)
        if theirs <= ours:  # at a dead heat, only a difference in the points is worth a question
            return self.strength() == best.strength() and self.points != best.points
        if 2 * len(theirs - ours) < len(ours - theirs):
            return False
        return any(self._gist(gloss) != best._gist(gloss) for gloss in self.sample.counts)

    def loses_points(self) -> bool:
        lost, found = self.sample.signs(self.lost), self.sample.signs(self.points)
        return not self.sample.are_strays(self.lost) and 2 * lost >= found

    def _gist(self, gloss: str) -> tuple[object, ...]:
        reading = self.convention.read(gloss)
        return reading.kind, reading.lexical, reading.person


def _by_tier_names(convention: Convention, names: list[str]) -> Choice:
    own = [name for name in names if convention.own_tier(name)]
    return Choice(convention, f"the tier names are this corpus's: {_examples(own)}")


def _with_little_notation(everyone: list[_Evidence], names: list[str]) -> Choice:
    pointing = [each for each in everyone if each.has_own_point]
    if rivals := [each for each in pointing if set(each.own).isdisjoint(pointing[0].own)]:
        raise _unclear(pointing[0], rivals)
    named = [each for each in everyone if each.named]
    # Many projects copy a corpus's tier names, and gloss in their own way.
    if named and named[0].loses_points():
        whose, points = named[0].convention.name, _examples(named[0].lost)
        return Choice(load("plain"), f"the tier names are {whose}'s, but not the points: {points}")
    if named:
        if rivals := [each for each in named if each.contests(named[0])]:
            raise _unclear(named[0], rivals)
        return _by_tier_names(named[0].convention, names)
    nearest = max(everyone, key=lambda each: len(each.own))
    reason = "no corpus's tier names or notation were found"
    if nearest.own:
        reason = f"too little speaks for {nearest.convention.name}: {_examples(nearest.own)}"
    return Choice(load("plain"), reason)


def _examples(texts: list[str], most: int = 3) -> str:
    return ", ".join(text[:40] for text in texts[:most]) + (", …" if len(texts) > most else "")


def _unclear(best: _Evidence, rivals: list[_Evidence]) -> SignlociError:
    readings = [(each.convention.name, each.typical) for each in (best, *rivals)]
    if not rivals:
        readings.append(("plain", best.lost))
    evidence = " or ".join(
        f"{name} ({_examples(glosses, 2) or 'by its tier names'})" for name, glosses in readings
    )
    options = " or ".join(f"--convention {name}" for name, _ in readings)
    return SignlociError(
        f"the glosses could follow {evidence}.",
        f"Say which: add {options}. If it then misses some points, add --point REGEX too.",
    )
