"""The default method: phrase-based translation with a translation memory. It needs no PyTorch.

units      a source becomes lemmas, or the words of its glosses
alignment  which words of each training pair translate each other
lattice    every option for every stretch: from `corpus`, `memory`, `plain_spanish` or a copy
search     candidates, by a weighted sum of features, among them each `language_model`
choice     the candidate that the others and the nearest training pairs most agree with
tuning     the weights of both steps, from blocks of the training data held out in turn
"""

from signloci.translation.phrases.engine import load
from signloci.translation.phrases.training import train

__all__ = ["load", "train"]
