"""The options for a source phrase, and the evidence for each that holds in any sentence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import islice
from math import log
from typing import NamedTuple

from signloci.translation.base import Tokens
from signloci.translation.phrases.corpus import Aligned, Corpus
from signloci.translation.phrases.language_model import LanguageModel, shapes_of
from signloci.translation.phrases.memory import Memory, stems
from signloci.translation.phrases.ngrams import Floats, Ints
from signloci.translation.words import letter_runs, negates, shared_start

Dictionary = dict[str, dict[str, float]]
"""Phrases from outside the training data, each with its share among its source's."""

_FROM_CORPUS = 16
_LOOKALIKES = 5  # target words that begin as the source does
_RARE = 3  # uses, up to which a word tells how an unknown one will behave
_RECALLED, _NEAR = 3, 0.4  # how many neighbours' translations are options, and from what cosine
_TELLING = 3  # units, which it takes to know a sentence again
_SAME, _LEAD = 0.5, 0.15  # the nearest pair's cosine, and its lead over the next
_EXPLAINED = log(0.3)


class Evidence(NamedTuple):
    """For one translation of one source phrase. Chances and counts are logarithms."""

    phrases: float = 1
    probability: float = 0  # of the target, given the source
    sightings: float = 0  # of the two together
    source_sightings: float = 0
    rarity: float = 0  # 1 for an unknown source, and near 0 for a common one
    lexical: float = 0
    lexical_reversed: float = 0
    dropped: float = 0
    dropped_as_rare: float = 0
    copied: float = 0
    copied_as_rare: float = 0
    copied_as_its_like: float = 0  # how often rare words with the same ending stand for themselves
    listed: float = 0  # in the dictionary
    listed_share: float = 0
    listed_as_rare: float = 0
    stems_kept: float = 0  # of the source, in the target
    recalled: float = 0  # a whole translation from a near neighbour
    recalled_unlike: float = 0  # source words, times how unlike the neighbour is
    recalled_like: float = 0


Options = dict[Tokens, Evidence]


class Outside(NamedTuple):
    """What is known of the languages apart from the training pairs."""

    language: str  # of the text
    dictionary: Dictionary
    shipped: LanguageModel | None
    users: LanguageModel | None


class Knowledge:
    """All that is learned from aligned pairs, and what is known from outside them."""

    def __init__(
        self,
        pairs: Sequence[Aligned],
        copy: Callable[[str], Tokens],
        outside: Outside,
    ) -> None:
        targets = [pair.target for pair in pairs]
        self.corpus = Corpus(pairs)
        self.memory = Memory([pair.whole_source for pair in pairs], targets)
        self.word_models = [LanguageModel.count(targets), outside.shipped, outside.users]
        self.shape_model = LanguageModel.count(shapes_of(targets))
        self._copy, self._dictionary = copy, outside.dictionary
        self._language = outside.language
        self._options: dict[Tokens, Options] = {}
        self._with_stem: dict[str, list[Tokens]] = defaultdict(list)
        for word, _ in Counter(word for target in targets for word in target).most_common():
            for stem in stems(word):
                self._with_stem[stem].append((word,))
        self._rare: Counter[str] = Counter()
        self._rare_and_kept: Counter[str] = Counter()
        for pair in pairs:
            for word in pair.source:
                if len(self.corpus.occurrences((word,))) <= _RARE:
                    self._rare[word[-2:]] += 1
                    self._rare_and_kept[word[-2:]] += not set(copy(word)).isdisjoint(pair.target)

    def options(self, phrase: Tokens) -> Options:
        if phrase not in self._options:
            if not self.corpus.occurrences(phrase) and " ".join(phrase) not in self._dictionary:
                # Not kept, so that memory stays bounded however much is translated.
                return self._list_options(phrase) if len(phrase) == 1 else {}
            self._options[phrase] = self._list_options(phrase)
        return self._options[phrase]

    def recall(self, source: Tokens, nearest: Ints, cosines: Floats) -> Options:
        """The translations of the nearest training pairs, as options for the whole of a source."""
        options: Options = {}
        for number, cosine in zip(nearest, cosines[:_RECALLED].tolist(), strict=False):
            target = self.memory.targets[number]
            if cosine > _NEAR and target not in options and self._faithful(source, target):
                lexical, lexical_reversed = self.corpus.lexical_weights(source, target)
                options[target] = Evidence(
                    lexical=lexical,
                    lexical_reversed=lexical_reversed,
                    stems_kept=_stems_kept(source, target),
                    recalled=1,
                    recalled_unlike=len(source) * (1 - cosine),
                    recalled_like=len(source) * cosine,
                )
        return options

    def remembered(self, source: Tokens, nearest: Ints, cosines: Floats) -> Tokens | None:
        """The translation of a training pair that stands out as the same sentence, if one does.

        Corpora have many signers answer one prompt. The pair must share a rare word with the
        source, and account for all the others.
        """
        lead = cosines[0] - cosines[1:2].sum()
        if len(set(source)) < _TELLING or cosines[0] < _SAME or lead < _LEAD:
            return None
        pair = self.corpus.pairs[nearest[0]]
        shared = set(source).intersection(pair.source)
        if all(len(self.corpus.occurrences((unit,))) > _RARE for unit in shared):
            return None
        accounted = len(pair.target) >= len(set(source)) and all(
            unit in pair.source
            or _stems_kept((unit,), pair.target)
            or self.corpus.lexical_weights((unit,), pair.target)[1] > _EXPLAINED
            for unit in source
        )
        return pair.target if accounted and self._faithful(source, pair.target) else None

    def _faithful(self, source: Tokens, target: Tokens) -> bool:
        """A headshake has no gloss and a name is often a point, so the pairs would teach losing
        and inventing `not`, and losing names."""
        if negates(source, self._language) != negates(target, self._language):
            return False
        return all(
            _stems_kept((name,), target) or len(self.corpus.occurrences((name,))) > _RARE
            for name in filter(str.istitle, source)
        )

    def _list_options(self, phrase: Tokens) -> Options:
        occurrences, counts = self.corpus.translations(phrase)
        listings = self._dictionary.get(" ".join(phrase), {})
        shares = {tuple(target.split()): share for target, share in listings.items() if share > 0}
        targets = [*nlargest(_FROM_CORPUS, counts, key=counts.__getitem__), *shares]
        copy, ending = None, phrase[0][-2:]
        if len(phrase) == 1:
            copy = self._copy(phrase[0])
            targets += [copy, ()] if occurrences else [copy]  # an unknown word is never dropped
            for stem in stems(phrase[0])[:1] if copy and not phrase[0].istitle() else ():
                alike = (w for w in self._with_stem.get(stem, ()) if _looks_like(phrase[0], w[0]))
                targets += islice(alike, _LOOKALIKES)
        targets = [each for each in targets if each == copy or self._faithful(phrase, each)]
        if shares and occurrences <= _RARE:  # the dictionary knows better than one doubtful link
            targets = [t for t in targets if t in shares or t == copy or _stems_kept(phrase, t)]
        rarity = 1 / (1 + occurrences)
        copy_rate = (self._rare_and_kept[ending] + 1) / (self._rare[ending] + 4)
        options = {}
        for target in dict.fromkeys(targets):
            count, share = counts.get(target, 0), shares.get(target, 0)
            dropped, copied, listed = not target, bool(target) and target == copy, share > 0
            lexical, lexical_reversed = self.corpus.lexical_weights(phrase, target)
            options[target] = Evidence(
                probability=log((count + 0.02 + 0.5 * share) * rarity),
                sightings=log(1 + count),
                source_sightings=-log(rarity),
                rarity=rarity,
                lexical=lexical,
                lexical_reversed=lexical_reversed,
                dropped=dropped,
                dropped_as_rare=dropped * rarity,
                copied=copied,
                copied_as_rare=copied * rarity,
                copied_as_its_like=copied * rarity * copy_rate,
                listed=listed,
                listed_share=log(1 + 100 * share),
                listed_as_rare=listed * rarity,
                stems_kept=_stems_kept(phrase, target),
            )
        return options


def _looks_like(unit: str, word: str) -> bool:
    """Whether a part of the word differs from the unit in no more than an ending."""
    needed = max(len(unit) - 2, min(len(unit), 4))
    return any(shared_start(unit.lower(), run) >= needed for run in letter_runs(word))


def _stems_kept(source: Tokens, target: Tokens) -> int:
    kept = {stem for word in target for stem in stems(word)}
    return sum(not kept.isdisjoint(stems(word)) for word in source)
