"""The features whose weighted sum scores a translation. Model files store the weights by name."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays, ngrams
from signloci.translation.phrases.arrays import Floats, Ints, Ragged
from signloci.translation.words import stems

# The n-grams of an option that are expected to be right.
CONFIDENCE = ["confidence_words", "confidence_2grams", "confidence_letters"]
VOTES = [f"neighbours_{n}grams" for n in range(1, ngrams.ORDER + 1)]  # see Memory.votes

STARTING_WEIGHTS = {
    "phrases": -0.5,
    "probability": 0.5,
    "count": 1.0,
    "source_count": -0.5,
    "lexical": 0.2,
    "lexical_reversed": 0.5,
    "dropped": -3.0,
    "dropped_as_rare": -4.0,
    "copied_as_rare": 3.0,
    "listed_share": 0.3,
    "listed_as_rare": 2.0,
    "stems_kept": 2.0,
    "recalled": -3.0,
    "recalled_unlike": -3.0,
    "recalled_like": -1.0,
    "expected_stems": 2.0,
    "commonness": -0.6,
    "confidence_words": 3.0,
    "confidence_2grams": 1.0,
    "confidence_letters": 3.0,
    "jump": -1.0,  # how many source words lie between a span and the one before
    "repeated": -3.0,  # words that are among the last three
    **dict.fromkeys(VOTES, 0.5),
    "language_model": 0.8,
    "shipped_language_model": 1.0,
    "users_language_model": 0.1,
}
"""Where tuning starts: set by hand, near weights that were tuned on iSignos. Others start at 0."""


class Origin(NamedTuple):
    """Where one translation of one source phrase comes from."""

    source_count: float = 0  # of the source phrase in the training pairs
    pair_count: float = 0  # of the two together
    share: float = 0  # among the dictionary's phrases for the source
    copied: float = 0  # 1 if the source stands for itself
    cosine: float = 0  # with the training pair whose whole translation this is


def of_origins(origins: Sequence[Origin], sizes: Ints, words: Ints) -> dict[str, Floats]:
    """`sizes` and `words` are the lengths of each option's source and target."""
    table = np.fromiter(chain.from_iterable(origins), np.float32).reshape(len(origins), -1)
    source_count, count, share, copied, cosine = table.T
    recalled, dropped, listed = cosine > 0, words == 0, share > 0
    ordinary = ~recalled & (sizes > 0)
    rarity = 1 / (1 + source_count)  # 1 for an unknown source, and near 0 for a common one
    smoothed_count = count + 0.5 * share + 0.02
    columns = {
        "phrases": sizes > 0,
        "probability": ordinary * np.log(smoothed_count * rarity),
        "count": np.log1p(count),
        "source_count": np.log1p(source_count),
        "rarity": ordinary * rarity,
        "dropped": dropped,
        "dropped_as_rare": dropped * rarity,
        "copied": copied,
        "copied_as_rare": copied * rarity,
        "listed": listed,
        "listed_share": np.log1p(100 * share),
        "listed_as_rare": listed * rarity,
        "recalled": recalled,
        "recalled_unlike": recalled * sizes * (1 - cosine),
        "recalled_like": sizes * cosine,
        "words": words,
    }
    return {name: np.asarray(column, np.float32) for name, column in columns.items()}


def stems_of(phrases: Sequence[Tokens]) -> Ragged:
    vocabulary, text = arrays.numbered(phrases)
    return ngrams.hashed([stems(word) for word in vocabulary]).joined(text)


def shared_stems(ours: Ragged, theirs: Ragged, partners: Ints) -> Floats:
    """For each of our rows of stems, how many are in its partner among their rows."""
    present = ngrams.Table(ngrams.mix(theirs.values, theirs.owners), np.ones(len(theirs.values)))
    return ours.sums(present[ngrams.mix(ours.values, partners[ours.owners])])
