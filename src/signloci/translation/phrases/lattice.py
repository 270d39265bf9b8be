"""Every way of translating every stretch of a batch of sentences, with the evidence for each."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams, overlap
from signloci.translation.phrases.context import Context, history
from signloci.translation.phrases.corpus import Source
from signloci.translation.phrases.features import FEATURES
from signloci.translation.phrases.forecast import Forecast
from signloci.translation.phrases.knowledge import Evidence, Knowledge, Options
from signloci.translation.phrases.memory import stems
from signloci.translation.phrases.ngrams import ANYWHERE, END, ORDER, Floats, Ints, Keys, Table

_LONGEST_PHRASE = 5
_FORECAST_KINDS = [0, 1, overlap.KINDS - 1]  # words, 2-grams of words, and long runs of letters


class Lattice:
    """Options lie span by span, and spans sentence by sentence. A sentence's end is a span too."""

    def __init__(self, knowledge: Knowledge, sources: Sequence[Source]) -> None:
        units = [source.units for source in sources]
        self.sizes = ngrams.lengths(units) + 1
        self.nearest, self.cosines = knowledge.memory.neighbours(sources)
        self.targets: list[Tokens] = []
        evidence: list[Evidence] = []
        spans = []
        for number, source in enumerate(units):
            for start, end, options in self._spans(knowledge, source, number):
                if options:
                    spans.append((number, start, end, len(options)))
                    self.targets += options
                    evidence += options.values()
        self.span_sentences, self.span_starts, self.span_ends, counts = np.array(spans).T
        self.spans = ngrams.owners(counts)
        self.sentences = self.span_sentences[self.spans]
        self._lengths = ngrams.lengths(self.targets)

        size = len(self.targets)
        of_the_words, bits = self._read_words(knowledge, sources)
        votes = knowledge.memory.votes(self.nearest, self.cosines)
        self.context = Context(knowledge, self.targets, self.sentences, votes, bits)
        self.out_of_context, _ = self.context.features(np.arange(size), history(ANYWHERE, size))
        self.features = np.column_stack(
            [
                np.fromiter(chain.from_iterable(evidence), np.float32).reshape(size, -1),
                self._repeats(units),
                of_the_words,
                self.out_of_context[:, ORDER],
                np.zeros((size, len(_FORECAST_KINDS)), np.float32),
            ]
        )

    def add_forecast(self, forecasts: Sequence[Forecast]) -> None:
        """Fill in the last features: the n-grams of each option that are expected to be right."""
        words, letters = (self.features[:, FEATURES.index(name)] for name in ("words", "letters"))
        sizes = np.column_stack([words, np.maximum(words - 1, 0), letters])
        clues = self._clues()
        shares = np.mean([forecast.shares(clues) for forecast in forecasts], axis=0)
        self.features[:, -len(_FORECAST_KINDS) :] = sizes * shares
        self.context.forecast_letters = self.features[:, -1]

    def lessons(self, references: overlap.Bags) -> tuple[Floats, Floats, Floats]:
        """What a Forecast learns from: each option's clues, its matches and its n-grams."""
        counts = overlap.Bags(self.targets, self.sentences).against(references)
        rows = (self._lengths > 0) & (self.span_ends < self.sizes[self.span_sentences])[self.spans]
        counts = counts[rows][..., _FORECAST_KINDS]
        return self._clues()[rows], counts[:, 0], counts[:, 1]

    def _clues(self) -> Floats:
        known = np.hstack([self.features[:, : -len(_FORECAST_KINDS)], self.out_of_context])
        size = self.sizes[self.span_sentences]
        setting = [
            np.log(size),
            self.span_ends - self.span_starts,
            self.span_starts == 0,
            self.span_ends == size - 1,
            self.cosines[self.span_sentences, 0],
        ]
        by_word = known[:, FEATURES.index("words") :] / np.maximum(self._lengths, 1)[:, None]
        return np.hstack([known, by_word, np.array(setting, np.float32).T[self.spans]], dtype="f4")

    def _spans(
        self, knowledge: Knowledge, source: Tokens, number: int
    ) -> Iterator[tuple[int, int, Options]]:
        for start in range(len(source)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(source)) + 1):
                yield start, end, knowledge.options(source[start:end])
        yield 0, len(source), knowledge.recall(source, self.nearest[number], self.cosines[number])
        yield len(source), len(source) + 1, {(END,): Evidence(phrases=0)}

    def _repeats(self, sources: Sequence[Tokens]) -> Floats:
        """Signers repeat much that a translation says once."""
        repeats = [
            (word in source[:place], word in source[place + 1 :])
            for source in sources
            for place, word in enumerate((*source, END))
        ]
        so_far = np.cumsum([(0, 0), *repeats], axis=0, dtype=np.float32)
        first = ngrams.starts(self.sizes)[self.span_sentences]
        by_span = so_far[first + self.span_ends] - so_far[first + self.span_starts]
        return np.where((self._lengths > 0)[:, None], by_span[self.spans], np.float32(0))

    def _read_words(self, knowledge: Knowledge, sources: Sequence[Source]) -> tuple[Floats, Keys]:
        """The options' features from `words` to `letters`, and a bit for each of their words.

        Of each sentence, the 32 likeliest long words have a bit, by which repeats are noticed.
        """
        owners, keys = ngrams.owners(self._lengths), ngrams.flatten(self.targets)
        both = ngrams.paired(self.sentences[owners], keys)
        distinct, first, which = np.unique(both, return_index=True, return_inverse=True)
        every_word = list(chain.from_iterable(self.targets))
        words, sentences = [every_word[n] for n in first.tolist()], distinct >> 32
        holders, stem_keys = _stem_keys([(word,) for word in words])
        expected, expected_stems = np.split(
            knowledge.memory.expected(
                sources, np.r_[sentences, sentences[holders]], np.r_[keys[first], stem_keys]
            ),
            [len(words)],
        )
        in_source, source_keys = _stem_keys([source.units for source in sources])
        present = Table(ngrams.mix(source_keys, in_source), np.ones(len(in_source)))
        found = present[ngrams.mix(stem_keys, sentences[holders])]
        by_stem = np.column_stack([np.ones_like(found), expected_stems, found])
        by_stem, letters = ngrams.sums(holders, by_stem, len(words)), ngrams.lengths(words)
        by_word = [np.ones_like(expected), expected, np.log(expected + 0.02), by_stem, letters / 5]
        watched = ngrams.best(
            sentences, np.where(letters > 3, 0.01 + expected + by_stem[:, 2], 0.0), 32
        )
        bits = np.zeros(len(words), np.uint32)
        bits[watched] = (letters[watched] > 3).astype(np.int64) << ngrams.ranks(sentences[watched])
        features = ngrams.sums(owners, np.column_stack(by_word)[which], len(self.targets))
        return features, bits[which]


def _stem_keys(phrases: Sequence[Tokens]) -> tuple[Ints, Keys]:
    """The stems of all phrases, and the phrase that each is from."""
    found = [[stem for word in phrase for stem in stems(word)] for phrase in phrases]
    return ngrams.owners(ngrams.lengths(found)), ngrams.flatten(found)
