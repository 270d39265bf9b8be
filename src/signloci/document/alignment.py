"""Which sign is which in two versions of a transcript, and which chain is which."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple, TypeVar

from signloci.document.fields import plain
from signloci.document.transcript import Document, Hand, Sign

RENAMED_SHARE = 0.8
"""Under another name, it is the same transcript only if this share of the signs is unchanged.

Chosen, not tuned: two people who tell one story share far fewer signs, in order.
"""

_Item = TypeVar("_Item")
_NEIGHBOURS = 8  # how many signs to either side an edited one is looked for
_LARGEST_COMPARISON = 4 * 10**8  # the product of two lengths, which difflib's time grows with


class Alignment(NamedTuple):
    """From the old version's ids to the new one's."""

    signs: dict[str, str]
    utterances: dict[str, str]
    places: dict[int, int]  # in `Document.signs`, which a model's links count

    def reversed(self) -> "Alignment":
        signs = {new: old for old, new in reversed(self.signs.items())}  # a sign before its twin
        utterances = {new: old for old, new in self.utterances.items()}
        return Alignment(signs, utterances, {new: old for old, new in self.places.items()})


def align(old: Document, new: Document, *, same_name: bool = True) -> Alignment | None:
    """None if they are different transcripts. Ids are no evidence: programs number anew."""
    pairing = _Pairing(old, new)
    same = sum(pairing.old_glosses[a] == pairing.new_glosses[b] for a, b in pairing.pairs.items())
    sizes = len(pairing.old), len(pairing.new)
    if not (_is_most(same, *sizes) if same_name else same >= RENAMED_SHARE * max(sizes)):
        return None
    signs = {}
    for before, after in pairing.pairs.items():
        was, now = pairing.old[before], pairing.new[after]
        signs[was.id] = now.id
        if was.twin:
            signs[was.twin.id] = (now.twin or now).id
    partners = pair_chains(
        {before: old.utterances[pairing.old_lines[before]].key for before in pairing.pairs},
        {a: new.utterances[pairing.new_lines[b]].key for a, b in pairing.pairs.items()},
    )
    return Alignment(signs, partners, pairing.pairs)


def pair_chains(old: Mapping[_Item, str], new: Mapping[_Item, str]) -> dict[str, str]:
    """Pair groups one to one by the members that they share, the largest overlap first.

    Each argument gives the group of each member. Of equal overlaps, one with the same id wins.
    """
    shared = Counter((group, new[item]) for item, group in old.items() if group and new.get(item))
    paired: dict[str, str] = {}
    taken = set()
    for was, now in sorted(shared, key=lambda pair: (-shared[pair], pair[0] != pair[1])):
        if was not in paired and now not in taken:
            paired[was] = now
            taken.add(now)
    return paired


def _is_most(same: int, first: int, second: int) -> bool:
    """Over half of the shorter. Half will do where nothing was added or removed."""
    return 2 * same > min(first, second) or 2 * same == first == second


class _Pairing:
    """`pairs` goes from places in the old signs to those in the new, best evidence first."""

    def __init__(self, old: Document, new: Document) -> None:
        self.old, self.new = old.signs, new.signs
        self.old_glosses, self.new_glosses = _glosses(self.old), _glosses(self.new)
        self.old_lines, self.new_lines = _lines(old), _lines(new)
        self.pairs: dict[int, int] = {}
        self._taken: set[int] = set()
        # A signer whom the other version lacks may have been renamed.
        self._signers = {sign.signer for sign in self.old} & {sign.signer for sign in self.new}
        if self.old_glosses == self.new_glosses and all(map(self._same_signer, self.old, self.new)):
            self.pairs = {place: place for place in range(len(self.old))}
            return
        self._by_time(lambda a, b: self._same_gloss(a, b) and self._overlap(a, b) == 1)
        self._by_time(lambda a, b: self._same_gloss(a, b) and self._overlap(a, b) > 0.5)
        self._by_whole_utterance()
        self._by_order()
        self._by_time(lambda a, b: self._overlap(a, b) == 1)  # retyped
        self._by_time(lambda a, b: self._overlap(a, b) > 0.5 and self._is_between_pairs(a, b))

    def _add(self, before: int, after: int) -> None:
        is_free = before not in self.pairs and after not in self._taken
        if is_free and self._same_signer(self.old[before], self.new[after]):
            self.pairs[before] = after
            self._taken.add(after)

    def _same_signer(self, was: Sign, now: Sign) -> bool:
        return was.signer == now.signer or self._signers.isdisjoint((was.signer, now.signer))

    def _same_gloss(self, before: int, after: int) -> bool:
        return self.old_glosses[before] == self.new_glosses[after]

    def _overlap(self, before: int, after: int) -> float:
        """The share of their time that two signs have in common: 1 only if it is the same."""
        was, now = self.old[before], self.new[after]
        starts = was.start_ms or 0, now.start_ms or 0
        ends = was.end_ms or 0, now.end_ms or 0
        if starts[0] == starts[1] and ends[0] == ends[1]:
            return 1
        return min((min(ends) - max(starts)) / max(max(ends) - min(starts), 1), 0.99)

    def _is_between_pairs(self, before: int, after: int) -> bool:
        """Retyped and moved: the gloss is much alike, and a neighbour is paired."""
        beside = any(self.pairs.get(before + step) == after + step for step in (-1, 1))
        likeness = SequenceMatcher(None, self.old_glosses[before], self.new_glosses[after])
        return beside and likeness.ratio() > 0.5

    def _by_time(self, matches: Callable[[int, int], bool]) -> None:
        free = sorted(
            (sign.start_ms, place)
            for place, sign in enumerate(self.new)
            if sign.start_ms is not None and place not in self._taken
        )
        for before, was in enumerate(self.old if free else ()):
            if was.start_ms is None or before in self.pairs:
                continue
            middle = bisect_left(free, (was.start_ms, 0))
            near = free[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
            found = [at for _, at in near if at not in self._taken and matches(before, at)]
            found = [at for at in found if self._same_signer(was, self.new[at])]
            same_hand = [at for at in found if _may_be_one_hand(was.hand, self.new[at].hand)]
            for after in same_hand or [at for at in found if self._same_gloss(before, at)]:
                self._add(before, after)

    def _by_whole_utterance(self) -> None:
        """Utterances with the same glosses: in order, and then those that were moved."""
        old = _runs(self.old_glosses, self.old_lines, self.pairs.keys())
        new = _runs(self.new_glosses, self.new_lines, self._taken)
        in_order = _equal([text for text, _ in old], [text for text, _ in new])
        uses = Counter(text for text, _ in old), Counter(text for text, _ in new)
        once = {text: at for at, (text, _) in enumerate(new) if uses[0][text] == uses[1][text] == 1}
        moved = ((at, once[text]) for at, (text, _) in enumerate(old) if text in once)
        for first, second in (*in_order, *moved):
            for step in range(len(old[first][0])):
                self._add(old[first][1] + step, new[second][1] + step)

    def _by_order(self) -> None:
        """Between the pairs so far, by the order of glosses, if the utterances are alike."""
        old_sizes, new_sizes = Counter(self.old_lines), Counter(self.new_lines)
        found: list[tuple[int, int]] = []
        for olds, news in self._gaps():
            texts = [self.old_glosses[at] for at in olds], [self.new_glosses[at] for at in news]
            equal = list(_equal(*texts))
            found += ((olds[a], news[b]) for a, b in equal)
            for (a, b), (c, d) in pairwise([(-1, -1), *equal, (len(olds), len(news))]):
                if c - a == d - b:  # retyped, which times tell better where there are any
                    between = zip(olds[a + 1 : c], news[b + 1 : d], strict=True)
                    found += (pair for pair in between if self._is_untimed(*pair))
        alike = Counter(
            (self.old_lines[before], self.new_lines[after])
            for before, after in (*self.pairs.items(), *found)
            if self._same_gloss(before, after)
        )
        for before, after in found:
            was, now = self.old_lines[before], self.new_lines[after]
            if _is_most(alike[was, now], old_sizes[was], new_sizes[now]):
                self._add(before, after)

    def _is_untimed(self, before: int, after: int) -> bool:
        return self.old[before].start_ms is None or self.new[after].start_ms is None

    def _gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """The unpaired signs of each version that follow the same pair."""
        earlier = {after: before for before, after in self.pairs.items()}
        olds: dict[int, list[int]] = {}
        news: dict[int, list[int]] = {}
        last = -1
        for before in range(len(self.old)):
            last = before if before in self.pairs else last
            if last != before:
                olds.setdefault(last, []).append(before)
        last = -1
        for after in range(len(self.new)):
            last = earlier.get(after, last)
            if after not in earlier:
                news.setdefault(last, []).append(after)
        return ((places, news[key]) for key, places in olds.items() if key in news)


def _glosses(signs: Sequence[Sign]) -> list[str]:
    forms = {gloss: plain(gloss) for gloss in {sign.gloss for sign in signs}}
    return [forms[sign.gloss] for sign in signs]


def _lines(document: Document) -> list[int]:
    return [number for number, each in enumerate(document.utterances) for _ in each.signs]


def _may_be_one_hand(first: Hand, second: Hand) -> bool:
    return first == second or not {first, second}.isdisjoint((Hand.BOTH, Hand.UNKNOWN))


def _runs(
    glosses: list[str], lines: list[int], paired: Iterable[int]
) -> list[tuple[tuple[str, ...], int]]:
    """The glosses and first place of each utterance in which no sign is paired."""
    begun = {lines[place] for place in paired}
    starts = [at for at in range(len(lines)) if at == 0 or lines[at] != lines[at - 1]]
    bounds = pairwise([*starts, len(lines)])
    return [(tuple(glosses[a:b]), a) for a, b in bounds if lines[a] not in begun]


def _equal(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The places of the items that two sequences share, in order."""
    head = tail = 0
    if len(old) * len(new) > _LARGEST_COMPARISON:
        shorter = min(len(old), len(new))
        head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
        rest = range(shorter - head)
        tail = next((at for at in rest if old[-1 - at] != new[-1 - at]), len(rest))
    yield from ((at, at) for at in range(head))
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(middles[0]) * len(middles[1]) <= _LARGEST_COMPARISON:
        for a, b, size in SequenceMatcher(None, *middles).get_matching_blocks():
            yield from ((head + a + step, head + b + step) for step in range(size))
    yield from ((len(old) - at, len(new) - at) for at in range(tail, 0, -1))
