"""The features of an option that depend on the words before it."""

from collections.abc import Sequence

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams
from signloci.translation.phrases.knowledge import Knowledge
from signloci.translation.phrases.language_model import shapes_of
from signloci.translation.phrases.ngrams import ORDER, Floats, Ints, Keys, Table


def history(word: str, count: int) -> Keys:
    """What these features remember: the last words, their shapes, and a bit for each word said."""
    last = ngrams.history(word, count)
    return np.column_stack([last, last, np.zeros(count, np.uint32)])


class Context:
    def __init__(
        self,
        knowledge: Knowledge,
        targets: Sequence[Tokens],
        sentences: Ints,
        votes: Table,
        word_bits: Keys,
    ) -> None:
        """`targets` and `sentences` are those of the options, and `word_bits` of their words."""
        self._models, self._shape_model = knowledge.word_models, knowledge.shape_model
        self._sentences, self._votes, self._word_bits = sentences, votes, word_bits
        self._lengths = ngrams.lengths(targets)
        self._firsts = ngrams.starts(self._lengths)
        self._words, self._shapes = ngrams.flatten(targets), ngrams.flatten(shapes_of(targets))
        self._option_bits = np.zeros(len(targets), np.uint32)
        np.bitwise_or.at(self._option_bits, ngrams.owners(self._lengths), word_bits)
        self.forecast_letters = np.zeros(len(targets), np.float32)

    def features(self, options: Ints, before: Keys) -> tuple[Floats, Keys]:
        """The features after `jump` of options that follow `before`, and the histories left."""
        counts = self._lengths[options]
        owners, places = ngrams.spread(self._firsts[options], counts)
        words = ngrams.windows(before[:, : ORDER - 1], self._words[places], counts)
        shapes = ngrams.windows(before[:, ORDER - 1 : -1], self._shapes[places], counts)
        said = before[:, -1]
        nothing = np.zeros(len(owners), np.float32)
        judged = [model.judge(words) if model else (nothing, nothing) for model in self._models]
        fluency, oddity = zip(*judged, strict=True)
        repeated = said[owners] & self._word_bits[places] != 0
        by_word = [
            self._votes[ngrams.mix(words.grams, self._sentences[options][owners, None])],
            *fluency,
            self._shape_model.judge(shapes)[0],
            repeated,
            repeated * self.forecast_letters[options][owners],
            sum(oddity),
        ]
        after = np.column_stack([words.after, shapes.after, said | self._option_bits[options]])
        return ngrams.sums(owners, np.column_stack(by_word), len(options)), after
