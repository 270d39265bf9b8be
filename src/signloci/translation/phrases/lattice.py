"""Every way of translating every stretch of a batch of sentences, with the evidence for each."""

from collections.abc import Callable, Iterator, Sequence
from math import log

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams
from signloci.translation.phrases.corpus import Aligned, Corpus
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.memory import Memory, vote_weights
from signloci.translation.phrases.ngrams import ANYWHERE, END, Floats, Ints, Keys

Dictionary = dict[str, dict[str, float]]
"""Phrases from outside the training data, each with its share among its source's."""

STARTING_WEIGHTS = {
    # Of a phrase, wherever it stands.
    "phrase": -0.3,
    "probability": 0.5,  # log p(target | source)
    "sightings": 0.2,  # log of how often the two were seen together
    "lexical": 0.1,
    "lexical, reversed": 0.3,
    "dropped": -0.5,
    "dropped though rare": -1.0,
    "copied": 1.0,
    "copied as rare": 3.0,
    "in dictionary": 0.3,
    "dictionary share": 0.2,
    "in dictionary as rare": 2.0,
    "recalled": -2.0,  # a whole translation from a near neighbour
    "recalled words that differ": -3.0,
    "recalled words that agree": -0.5,
    "letters": 0.1,
    "words": 1.0,
    "expected words": 1.5,
    "expected words, log": 0.1,
    "commonness": -0.15,  # the language model's view of the phrase on its own
    # Of a phrase, after the words before it.
    "jump": -0.6,
    "neighbours' words": 0.5,
    "neighbours' 2-grams": 0.5,
    "neighbours' 3-grams": 0.5,
    "neighbours' 4-grams": 0.5,
    "language model": 0.4,
    "shipped language model": 0.2,
    "user's language model": 0.1,
}
FEATURES = tuple(STARTING_WEIGHTS)
FIXED = FEATURES.index("jump")
"""How many features do not depend on context."""

_LONGEST_PHRASE = 5
_FROM_CORPUS = 16
_RECALLED = 3
_Options = tuple[list[Tokens], list[list[float]]]


class Knowledge:
    """All that is learned from aligned pairs, and what is known from outside them."""

    def __init__(
        self,
        pairs: Sequence[Aligned],
        copy: Callable[[str], Tokens],
        dictionary: Dictionary,
        further_models: Sequence[LanguageModel | None],
    ) -> None:
        targets = [pair.target for pair in pairs]
        self.corpus = Corpus(pairs)
        self.memory = Memory([pair.source for pair in pairs], targets)
        self.models = [LanguageModel.count(targets), *further_models]
        self._copy, self._dictionary = copy, dictionary
        self._options: dict[Tokens, _Options] = {}

    def options(self, phrase: Tokens) -> _Options:
        """A phrase's translations, and the features of each as far as `letters`."""
        if phrase not in self._options:
            options = self._list_options(phrase)
            if not self.corpus.occurrences(phrase) and " ".join(phrase) not in self._dictionary:
                return options  # what is kept stays bounded, however much is translated
            self._options[phrase] = options
        return self._options[phrase]

    def _list_options(self, phrase: Tokens) -> _Options:
        occurrences, counts = self.corpus.translations(phrase)
        listings = self._dictionary.get(" ".join(phrase), {})
        shares = {tuple(target.split()): share for target, share in listings.items() if share > 0}
        copy = self._copy(phrase[0]) if len(phrase) == 1 else None
        candidates = [*(target for target, _ in counts.most_common(_FROM_CORPUS)), *shares]
        targets = list(dict.fromkeys(candidates if copy is None else [*candidates, copy, ()]))
        rarity = 1 / (1 + occurrences)
        rows = []
        for target in targets:
            count, share = counts.get(target, 0), shares.get(target, 0)
            dropped, copied, listed = not target, bool(target) and target == copy, share > 0
            rows.append([
                1,
                log((count + 0.02 + 0.5 * share) / (occurrences + 1)),
                log(1 + count),
                *self.corpus.lexical_weights(phrase, target),
                dropped, dropped * rarity,
                copied, copied * rarity,
                listed, log(share + 0.01) + 4.6, listed * rarity,
                0, 0, 0,
                _letters(target),
            ])  # fmt: skip
        return targets, rows

    def recall(self, source: Tokens, nearest: Ints, cosines: Floats) -> _Options:
        """The translations of a sentence's nearest neighbours, as options for the whole of it."""
        targets, rows = [], []
        for number, cosine in zip(nearest[:_RECALLED], cosines.tolist(), strict=False):
            if cosine > 0.4:
                targets.append(target := self.memory.targets[number])
                lexical = self.corpus.lexical_weights(source, target)
                words = len(source) * (1 - cosine), len(source) * cosine
                rows.append([1, 0, 0, *lexical, *[0] * 7, 1, *words, _letters(target)])
        return targets, rows


class Lattice:
    """Options lie span by span, and spans sentence by sentence. A sentence's end is a span too."""

    def __init__(self, knowledge: Knowledge, sources: Sequence[Tokens]) -> None:
        self.sizes = ngrams.lengths(sources) + 1
        self._models = knowledge.models
        nearest, cosines = knowledge.memory.neighbours(sources)
        self.neighbour_weights = vote_weights(cosines)
        self.neighbours = [[knowledge.memory.targets[n] for n in row] for row in nearest.tolist()]
        self._votes = knowledge.memory.votes(nearest, self.neighbour_weights)

        self.targets: list[Tokens] = []
        rows: list[list[float]] = []
        spans = []
        for number, source in enumerate(sources):
            recalled = knowledge.recall(source, nearest[number], cosines[number])
            for start, end, (targets, features) in _spans(knowledge, source, recalled):
                if targets:
                    spans.append((number, start, end, len(targets)))
                    self.targets += targets
                    rows += features
        self.span_sentences, self.span_starts, self.span_ends, counts = np.array(spans).T
        self.spans = np.repeat(np.arange(len(spans)), counts)
        self.sentences = self.span_sentences[self.spans]
        self._lengths = ngrams.lengths(self.targets)
        self._firsts, self._words = ngrams.starts(self._lengths), ngrams.flatten(self.targets)

        size = len(self.targets)
        owners = np.repeat(np.arange(size), self._lengths)
        expected = knowledge.memory.expected(sources, self.sentences[owners], self._words)
        by_word = np.stack([np.ones_like(expected), expected, np.log(expected + 0.02)], axis=1)
        alone, _ = self.in_context(np.arange(size), ngrams.history(ANYWHERE, size))
        commonness = alone[:, [ngrams.ORDER]]
        self.features = np.hstack(
            [np.array(rows, np.float32), ngrams.sums(owners, by_word, size), commonness]
        )
        self.out_of_context = alone

    def in_context(self, options: Ints, before: Keys) -> tuple[Floats, Keys]:
        """The features after `jump` of options that follow `before`, and the histories left."""
        counts = self._lengths[options]
        owners, places = ngrams.spread(self._firsts[options], counts)
        words = ngrams.windows(before, self._words[places], counts)
        votes = self._votes[ngrams.mix(words.grams, self.sentences[options][owners, None])]
        fluency = [
            model.log_probabilities(words) if model else np.zeros(len(owners), np.float32)
            for model in self._models
        ]
        return ngrams.sums(owners, np.column_stack([votes, *fluency]), len(options)), words.after


def _spans(
    knowledge: Knowledge, source: Tokens, recalled: _Options
) -> Iterator[tuple[int, int, _Options]]:
    for start in range(len(source)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(source)) + 1):
            yield start, end, knowledge.options(source[start:end])
    yield 0, len(source), recalled
    yield len(source), len(source) + 1, ([(END,)], [[0] * (FEATURES.index("letters") + 1)])


def _letters(target: Tokens) -> float:
    """In fives, to be of a size with the other features."""
    return sum(map(len, target)) / 5
