"""The default method: phrase-based translation with a translation memory. It needs no PyTorch.

units      a source becomes lemmas, or the words of its glosses
alignment  which words of each training pair translate each other
knowledge  the options for a phrase: from the `corpus`, the `memory`, `plain_spanish` or a copy
lattice    all options for a batch of sentences, with their `features` and a `forecast` for each
search     the best path, by those features and by `context`, such as each `language_model`
tuning     the weights, from blocks of the training data that `training` holds out in turn
"""

from signloci.translation.phrases.engine import load
from signloci.translation.phrases.training import train

__all__ = ["load", "train"]
