"""Every way of translating every stretch of a batch of sentences, with the evidence for each."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams, overlap
from signloci.translation.phrases.corpus import Source
from signloci.translation.phrases.forecast import Forecast
from signloci.translation.phrases.knowledge import Evidence, Knowledge, Options
from signloci.translation.phrases.language_model import shapes_of
from signloci.translation.phrases.memory import stems, vote_weights
from signloci.translation.phrases.ngrams import ANYWHERE, END, ORDER, Floats, Ints, Keys, Table

_OF_THE_SENTENCE = (
    "said_before",  # source words that are repeats, where the option translates them
    "said_later",
    "words",
    "expected_words",  # see Memory.expected
    "expected_words_log",
    "stems",
    "expected_stems",
    "stems_in_source",
    "letters",
    "commonness",  # the language model's view of the phrase on its own
    "forecast_words",
    "forecast_2grams",
    "forecast_letters",
)
_OF_THE_CONTEXT = (
    "jump",
    *(f"neighbours_{n}grams" for n in range(1, ORDER + 1)),
    "language_model",
    "shipped_language_model",
    "users_language_model",
    "shape_model",
    "repeated_words",
    "odd_pairs",
)
FEATURES = (*Evidence._fields, *_OF_THE_SENTENCE, *_OF_THE_CONTEXT)
FIXED = FEATURES.index("jump")
"""How many features do not depend on the words before."""

STARTING_WEIGHTS = {
    "phrases": -0.5,
    "probability": 0.5,
    "lexical": 0.2,
    "lexical_reversed": 0.5,
    "dropped": -1.0,
    "dropped_as_rare": -2.0,
    "copied_as_rare": 3.0,
    "listed_share": 0.3,
    "listed_as_rare": 2.0,
    "stems_kept": 1.0,
    "recalled": -3.0,
    "recalled_unlike": -3.0,
    "recalled_like": -1.0,
    "said_before": -1.0,
    "expected_words": 2.0,
    "commonness": -0.6,
    "forecast_words": 3.0,
    "forecast_2grams": 1.0,
    "forecast_letters": 3.0,
    "letters": -0.3,
    "jump": -1.0,
    **{f"neighbours_{n}grams": 0.5 for n in range(1, ORDER + 1)},
    "language_model": 0.8,
    "shipped_language_model": 0.3,
    "users_language_model": 0.1,
    "shape_model": 0.3,
    "repeated_words": -4.0,
    "odd_pairs": -1.5,
}
"""Where tuning starts, and what a corpus too small to tune on keeps. Other features have none."""

_LONGEST_PHRASE = 5
_RECALLED = 3
_NEAR = 0.4  # the cosine from which a neighbour's translation is an option
_FORECAST_KINDS = [0, 1, overlap.KINDS - 1]


class Lattice:
    """Options lie span by span, and spans sentence by sentence. A sentence's end is a span too."""

    def __init__(self, knowledge: Knowledge, wholes: Sequence[Source]) -> None:
        sources = [whole.units for whole in wholes]
        self.sizes = ngrams.lengths(sources) + 1
        self._models, memory = knowledge.word_models, knowledge.memory
        self._shape_model = knowledge.shape_model
        self.nearest, self.cosines = memory.neighbours(wholes)
        self.neighbours = [[memory.targets[n] for n in row] for row in self.nearest.tolist()]
        self._votes = memory.votes(self.nearest, vote_weights(self.cosines))

        self.targets: list[Tokens] = []
        evidence: list[Evidence] = []
        spans = []
        for number, source in enumerate(sources):
            for start, end, options in self._spans(knowledge, source, number):
                if options:
                    spans.append((number, start, end, len(options)))
                    self.targets += options
                    evidence += options.values()
        self.span_sentences, self.span_starts, self.span_ends, counts = np.array(spans).T
        self.spans = np.repeat(np.arange(len(spans)), counts)
        self.sentences = self.span_sentences[self.spans]
        self._lengths = ngrams.lengths(self.targets)
        self._firsts, self._words = ngrams.starts(self._lengths), ngrams.flatten(self.targets)
        self._shapes = ngrams.flatten(shapes_of(self.targets))

        size = len(self.targets)
        of_the_sentence, self._word_bits = self._read_words(knowledge, wholes)
        self._option_bits = np.zeros(size, np.uint32)
        np.bitwise_or.at(
            self._option_bits, np.repeat(np.arange(size), self._lengths), self._word_bits
        )
        self.out_of_context, _ = self.in_context(np.arange(size), self.history(ANYWHERE, size))
        self.features = np.column_stack(
            [
                np.fromiter(chain.from_iterable(evidence), np.float32).reshape(size, -1),
                self._repeats(sources),
                of_the_sentence,
                self.out_of_context[:, ORDER],
                np.zeros((size, len(_FORECAST_KINDS)), np.float32),
            ]
        )

    @staticmethod
    def history(word: str, count: int) -> Keys:
        """What context features remember: the last words, their shapes, and bits for words said."""
        last = ngrams.history(word, count)
        return np.column_stack([last, last, np.zeros(count, np.uint32)])

    def in_context(self, options: Ints, before: Keys) -> tuple[Floats, Keys]:
        """The features after `jump` of options that follow `before`, and the histories left."""
        counts = self._lengths[options]
        owners, places = ngrams.spread(self._firsts[options], counts)
        words = ngrams.windows(before[:, : ORDER - 1], self._words[places], counts)
        shapes = ngrams.windows(before[:, ORDER - 1 : -1], self._shapes[places], counts)
        votes = self._votes[ngrams.mix(words.grams, self.sentences[options][owners, None])]
        nothing = np.zeros(len(owners), np.float32)
        judged = [model.judge(words) if model else (nothing, nothing) for model in self._models]
        fluency, oddity = zip(*judged, strict=True)
        said = before[:, -1]
        repeated = said[owners] & self._word_bits[places] != 0
        by_word = [votes, *fluency, self._shape_model.judge(shapes)[0], repeated, sum(oddity)]
        after = np.column_stack([words.after, shapes.after, said | self._option_bits[options]])
        return ngrams.sums(owners, np.column_stack(by_word), len(options)), after

    def add_forecast(self, forecasts: Sequence[Forecast]) -> None:
        """Fill in the last features: the n-grams of each option that are expected to be right."""
        words, letters = (self.features[:, FEATURES.index(name)] for name in ("words", "letters"))
        sizes = np.column_stack([words, np.maximum(words - 1, 0), letters])
        clues = self._clues()
        shares = np.mean([forecast.shares(clues) for forecast in forecasts], axis=0)
        self.features[:, -len(_FORECAST_KINDS) :] = sizes * shares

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
        near = zip(self.neighbours[number], self.cosines[number, :_RECALLED].tolist(), strict=False)
        recalled = {
            target: knowledge.recalled(source, target, cosine)
            for target, cosine in reversed(list(near))
            if cosine > _NEAR
        }
        yield 0, len(source), recalled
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
        return by_span[self.spans] * (self._lengths > 0)[:, None]

    def _read_words(self, knowledge: Knowledge, sources: Sequence[Source]) -> tuple[Floats, Keys]:
        """The options' features from `words` to `letters`, and a bit for each of their words.

        Of each sentence, the 32 likeliest long words have a bit, by which repeats are noticed.
        """
        owners = np.repeat(np.arange(len(self.targets)), self._lengths)
        both = self.sentences[owners].astype(np.int64) << 32 | self._words
        distinct, first, which = np.unique(both, return_index=True, return_inverse=True)
        every_word = list(chain.from_iterable(self.targets))
        words, sentences = [every_word[n] for n in first.tolist()], distinct >> 32
        holders, stem_keys = _stem_keys([(word,) for word in words])
        expected, expected_stems = np.split(
            knowledge.memory.expected(
                sources, np.r_[sentences, sentences[holders]], np.r_[self._words[first], stem_keys]
            ),
            [len(words)],
        )
        in_source, source_keys = _stem_keys([source.units for source in sources])
        present = Table(ngrams.mix(source_keys, in_source), np.ones(len(in_source)))
        found = present[ngrams.mix(stem_keys, sentences[holders])]
        by_stem = np.column_stack([np.ones_like(found), expected_stems, found])
        by_stem, letters = ngrams.sums(holders, by_stem, len(words)), ngrams.lengths(words)
        by_word = [np.ones_like(expected), expected, np.log(expected + 0.02), by_stem, letters / 5]
        watched = ngrams.best(sentences, (letters > 3) * (0.01 + expected + by_stem[:, 2]), 32)
        bits = np.zeros(len(words), np.uint32)
        bits[watched] = (letters[watched] > 3).astype(np.int64) << ngrams.ranks(sentences[watched])
        features = ngrams.sums(owners, np.column_stack(by_word)[which], len(self.targets))
        return features, bits[which]


def _stem_keys(phrases: Sequence[Tokens]) -> tuple[Ints, Keys]:
    """The stems of all phrases, and the phrase that each is from."""
    found = [[stem for word in phrase for stem in stems(word)] for phrase in phrases]
    return np.repeat(np.arange(len(found)), ngrams.lengths(found)), ngrams.flatten(found)
