"""All that is counted from the training pairs, beside what is known from outside them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import features, ngrams
from signloci.translation.phrases.arrays import Floats, Ragged
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.memory import Memory
from signloci.translation.phrases.phrase_table import AlignedPair, PhraseTable
from signloci.translation.phrases.stem_model import StemModel
from signloci.translation.words import negates, shares_stem, stems

RARE = 3  # uses of a word in the training pairs, up to which they say little about it

Dictionary = dict[str, dict[str, float]]
"""Phrases from outside the training data, each with its share among its source's."""


class Resources(NamedTuple):
    """What is known of the languages apart from the training pairs."""

    language: str  # of the text
    copy: Callable[[str], Tokens]  # the target for a unit that stands for itself
    dictionary: Dictionary
    language_models: dict[str, LanguageModel]  # by the name of their feature


class Models:
    def __init__(self, pairs: Sequence[AlignedPair], resources: Resources) -> None:
        self.pairs, self.resources = pairs, resources
        self.table = PhraseTable(pairs)
        target = self.table.target
        written = ngrams.hashed([pair.written for pair in pairs])
        self.memory = Memory(self.table.source.keys, written, target.keys)
        target_stems = features.stems_of([(word,) for word in target.words]).joined(target.text)
        self.stem_model = StemModel(self.table.source.keys.beside(written), target_stems)
        own = {"language_model": LanguageModel.count(target.keys)}
        self.language_models = own | resources.language_models
        self.words_by_stem: dict[str, list[str]] = defaultdict(list)  # the commonest first
        for number in np.argsort(-target.counts, kind="stable").tolist():
            for stem in stems(target.words[number]):
                self.words_by_stem[stem].append(target.words[number])

    def fluency(self, windows: ngrams.Windows, phrases: Ragged) -> Floats:
        """The log probability of each phrase, with a column for each language model."""
        models = self.language_models.values()
        return np.column_stack([phrases.sums(each.log_probabilities(windows)) for each in models])

    def faithful(self, source: Tokens, targets: Iterable[Tokens]) -> list[Tokens]:
        """Those translations that keep negation and rare names.

        A headshake has no gloss and a name is often a point, so the pairs alone would teach losing
        and inventing `not`, and losing names.
        """
        language = self.resources.language
        negative = negates(source, language)
        kept = [target for target in targets if negates(target, language) == negative]
        for name in filter(str.istitle, source):
            if self.table.source.count(name) <= RARE:
                kept = [target for target in kept if shares_stem((name,), target)]
        return kept
