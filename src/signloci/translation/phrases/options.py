"""Translation options: what each source phrase may become."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays, features, ngrams, overlap
from signloci.translation.phrases.arrays import Floats, Ragged
from signloci.translation.phrases.features import Origin
from signloci.translation.phrases.memory import Neighbours
from signloci.translation.phrases.models import RARE, Models
from signloci.translation.phrases.phrase_table import LONGEST_PHRASE, Translations
from signloci.translation.phrases.units import Source
from signloci.translation.words import letter_runs, shared_start, shares_stem, stems

# Set by hand, with the dev splits of iSignos and PHOENIX as the guide.
_LOOKALIKES = 5  # target words that begin as the source does
_RECALLED, _NEAR = 3, 0.4  # how many neighbours' translations are options, and from what cosine

_UNSEEN = Translations(0, {})
_Choices = dict[Tokens, Origin]


class Options:
    """The options of some sentences. A phrase that several of them have is worked out once.

    A row of `spans` is a sentence, a start, an end and the number of a phrase. `of_phrase` gives
    each phrase's options, as rows of `targets`, `keys`, `stems`, `features` and `fluency`.
    """

    def __init__(self, models: Models, sources: Sequence[Source], near: Neighbours) -> None:
        self._models, self.sources = models, sources
        self._phrases: list[Tokens] = []
        self._choices: list[_Choices] = []
        spans = np.array([*self._phrase_spans(), *self._whole_spans(near), *self._end_spans()])
        self.spans = spans[np.argsort(spans[:, 0], kind="stable")]
        self.targets = list(chain.from_iterable(self._choices))
        self.of_phrase = Ragged(np.arange(len(self.targets)), arrays.lengths(self._choices))
        self.keys = ngrams.hashed(self.targets)
        self.stems = features.stems_of(self.targets)
        anywhere = ngrams.history(ngrams.ANYWHERE, len(self.targets))
        self.fluency = models.fluency(ngrams.windows(anywhere, self.keys), self.keys)
        self.features = self._features()

    @cached_property
    def letters(self) -> Ragged:
        return overlap.letters_of(self.targets)

    def _add(self, phrase: Tokens, choices: _Choices) -> int:
        self._phrases.append(phrase)
        self._choices.append(choices)
        return len(self._phrases) - 1

    def _phrase_spans(self) -> list[tuple[int, int, int, int]]:
        spans = [
            (sentence, start, end, source[start:end])
            for sentence, (source, _) in enumerate(self.sources)
            for start in range(len(source))
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(source)) + 1)
        ]
        phrases = list(dict.fromkeys(span[-1] for span in spans))
        found = self._models.table.look_up(phrases)
        dictionary = self._models.resources.dictionary
        numbers = {}
        for phrase in phrases:
            listed = dictionary.get(" ".join(phrase), {})
            if not (phrase in found or listed or len(phrase) == 1):
                continue
            if choices := self._choose(phrase, found.get(phrase, _UNSEEN), listed):
                numbers[phrase] = self._add(phrase, choices)
        return [(n, start, end, numbers[each]) for n, start, end, each in spans if each in numbers]

    def _whole_spans(self, near: Neighbours) -> Iterator[tuple[int, int, int, int]]:
        """The translations of the nearest training pairs, each for the whole of a sentence."""
        chosen = (arrays.ranks(near.sentences) < _RECALLED) & (near.cosines > _NEAR)
        rows = zip(*(column[chosen].tolist() for column in near), strict=True)
        for sentence, pair, cosine in rows:
            source, target = self.sources[sentence].units, self._models.pairs[pair].target
            if self._models.faithful(source, [target]):
                yield sentence, 0, len(source), self._add(source, {target: Origin(cosine=cosine)})

    def _end_spans(self) -> Iterator[tuple[int, int, int, int]]:
        end = self._add((), {(ngrams.END,): Origin()})
        for sentence, (source, _) in enumerate(self.sources):
            yield sentence, len(source), len(source) + 1, end

    def _choose(self, phrase: Tokens, found: Translations, listed: dict[str, float]) -> _Choices:
        occurrences, counts = found
        shares = {tuple(target.split()): share for target, share in listed.items() if share > 0}
        targets = [*counts, *shares]
        copy = None
        if len(phrase) == 1:
            copy = self._models.resources.copy(phrase[0])
            if occurrences:  # an unknown word is never dropped
                targets.append(())
            if copy and not phrase[0].istitle():
                targets += islice(self._lookalikes(phrase[0]), _LOOKALIKES)
        targets = self._models.faithful(phrase, targets)
        if copy is not None:
            targets.append(copy)
        if shares and occurrences <= RARE:  # the dictionary knows better than one doubtful link
            targets = [t for t in targets if t in shares or t == copy or shares_stem(phrase, t)]
        return {
            t: Origin(occurrences, counts.get(t, 0), shares.get(t, 0), bool(t) and t == copy)
            for t in targets
        }

    def _lookalikes(self, unit: str) -> Iterator[Tokens]:
        """Target words with a part that differs from the unit in no more than an ending."""
        needed = max(len(unit) - 2, min(len(unit), 4))
        for stem in stems(unit)[:1]:
            for word in self._models.words_by_stem.get(stem, ()):
                if any(shared_start(unit.lower(), run) >= needed for run in letter_runs(word)):
                    yield (word,)

    def _features(self) -> dict[str, Floats]:
        phrases = self.of_phrase.owners
        sources = ngrams.hashed(self._phrases).take(phrases)
        origins = [origin for choices in self._choices for origin in choices.values()]
        lexical, lexical_reversed = self._models.table.lexical_weights(sources, self.keys)
        source_stems = features.stems_of(self._phrases).take(phrases)
        letters = arrays.lengths(list(map("".join, self.targets)))
        return features.of_origins(origins, sources.lengths, self.keys.lengths) | {
            "lexical": lexical,
            "lexical_reversed": lexical_reversed,
            "letters": letters / 5,  # so that a word counts about 1
            "stems": self.stems.lengths.astype(np.float32),
            "stems_kept": features.shared_stems(source_stems, self.stems, self.of_phrase.values),
            "commonness": self.fluency[:, 0],  # the language model's score of the phrase alone
        }
