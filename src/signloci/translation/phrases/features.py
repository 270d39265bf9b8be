"""The features whose weighted sum scores a translation, in the order of their columns.

A stored Forecast reads these columns, so a change here needs a new version of the model file.
"""

from collections.abc import Mapping

import numpy as np

from signloci.translation.phrases.knowledge import Evidence
from signloci.translation.phrases.ngrams import ORDER, Floats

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
    "jump",  # how many source words lie between this span and the one before
    *(f"neighbours_{n}grams" for n in range(1, ORDER + 1)),  # see Memory.votes
    "language_model",
    "shipped_language_model",
    "users_language_model",
    "shape_model",
    "repeated_words",
    "repeated_forecast",  # a repeat cannot earn what the option would have alone
    "odd_pairs",  # see LanguageModel.judge
)
FEATURES = (*Evidence._fields, *_OF_THE_SENTENCE, *_OF_THE_CONTEXT)
FIXED = FEATURES.index("jump")
"""How many features do not depend on the words before."""

STARTING_WEIGHTS = {
    "phrases": -0.5,
    "probability": 0.5,
    "sightings": 1.0,
    "source_sightings": -0.5,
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
    "said_before": -1.0,
    "expected_words": 2.0,
    "commonness": -0.6,
    "forecast_words": 3.0,
    "forecast_2grams": 1.0,
    "forecast_letters": 3.0,
    "jump": -1.0,
    **{f"neighbours_{n}grams": 0.5 for n in range(1, ORDER + 1)},
    "language_model": 0.8,
    "shipped_language_model": 1.0,
    "users_language_model": 0.1,
    "shape_model": 0.3,
    "repeated_words": -2.0,
    "repeated_forecast": -6.0,
    "odd_pairs": -1.5,
}
"""Where tuning starts. Other features have none."""


HELD = [FEATURES.index(name) for name in ("shipped_language_model", "odd_pairs")]
"""Readers mind fluency far more than BLEU and chrF do, so tuning leaves these weights alone."""


def vector(weights: Mapping[str, float]) -> Floats:
    return np.array([weights.get(name, 0.0) for name in FEATURES], np.float32)
