"""The default method: phrase-based translation with a translation memory. It needs no PyTorch.

units      a source becomes lemmas, or the words of its glosses
alignment  which words of each training pair translate each other
models     what the pairs teach: a `phrase_table`, `memory`, `language_model` and `stem_model`
options    what a phrase may become, from those or from `plain_spanish`, with its `features`
lattice    all options for a batch of sentences, with a network's `confidence` in each
search     the best path through the lattice, unless the sentence is `retold`
tuning     the features' weights, from blocks of the pairs that `training` holds out in turn
"""

from signloci.translation.phrases.engine import load
from signloci.translation.phrases.training import train

__all__ = ["load", "train"]
