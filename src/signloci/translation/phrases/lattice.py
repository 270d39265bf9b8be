"""Every way of translating every span of a batch of sentences, with the features of each."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays, features, ngrams, overlap
from signloci.translation.phrases.arrays import Floats, Ints, Keys, Ragged
from signloci.translation.phrases.confidence import Network
from signloci.translation.phrases.memory import Neighbours
from signloci.translation.phrases.models import Models
from signloci.translation.phrases.options import Options
from signloci.translation.phrases.overlap import Bags
from signloci.translation.phrases.units import Source

# In sentences. They bound the memory that is needed, however much is translated.
_SEARCHED_TOGETHER = 250
_SHARING_OPTIONS = 5_000

_CONFIDENCE_KINDS = [0, 1, overlap.KINDS - 1]  # of n-gram, for features.CONFIDENCE


class Lattice:
    """Options lie span by span, and spans sentence by sentence. A sentence's end is a span too."""

    def __init__(self, models: Models, options: Options, batch: range, near: Neighbours) -> None:
        """`batch` says which of the sentences of `options` these are."""
        self._models, self._options = models, options
        whole_sources = options.sources[batch.start : batch.stop]
        self.sources = sources = [source.units for source in whole_sources]
        self.near = near.of(batch)
        self.sizes = arrays.lengths(sources) + 1
        first, last = np.searchsorted(options.spans[:, 0], [batch.start, batch.stop])
        sentences, self.span_starts, self.span_ends, phrases = options.spans[first:last].T
        self.span_sentences = sentences - batch.start
        of_span = options.of_phrase.take(phrases)
        self._rows, self.spans = of_span.values, of_span.owners
        self._sentences = self.span_sentences[self.spans]
        self._keys = options.keys.take(self._rows)
        self._votes = models.memory.votes(self.near)

        columns = {name: column[self._rows] for name, column in options.features.items()}
        stems, source_stems = options.stems.take(self._rows), features.stems_of(sources)
        columns |= {
            "stems_in_source": features.shared_stems(stems, source_stems, self._sentences),
            "expected_stems": models.stem_model.expected(whole_sources, stems, self._sentences),
        }
        columns |= dict.fromkeys(features.CONFIDENCE, np.zeros(len(self._rows), np.float32))
        self.features = np.stack(list(columns.values()), axis=1, dtype=np.float32)

        anywhere = ngrams.history(ngrams.ANYWHERE, len(self._rows))
        windows = ngrams.windows(anywhere, self._keys)
        counts = self._repeats_and_votes(windows, self._keys, self._sentences)
        self.out_of_context = np.column_stack([*counts, options.fluency[self._rows]])
        self.names = [*columns, "jump", "repeated", *features.VOTES, *models.language_models]

    def vector(self, weights: Mapping[str, float]) -> Floats:
        return np.array([weights.get(name, 0.0) for name in self.names], np.float32)

    def in_context(self, options: Ints, before: Keys) -> tuple[Floats, Keys]:
        """The features after `jump` of options that follow some words, and the histories left."""
        text = self._keys.take(options)
        windows = ngrams.windows(before, text)
        counts = self._repeats_and_votes(windows, text, self._sentences[options])
        return np.column_stack([*counts, self._models.fluency(windows, text)]), windows.after

    def texts(self, paths: Ragged) -> list[Tokens]:
        phrases = [self._options.targets[row] for row in self._rows[paths.values].tolist()]
        bounds = zip(paths.starts.tolist(), paths.lengths.tolist(), strict=True)
        return [sum(phrases[start : start + length], ()) for start, length in bounds]

    def bags(self, sentences: Ints, paths: Ragged) -> Bags:
        rows = Ragged(self._rows[paths.values], paths.lengths)
        return Bags(sentences, self._options.keys.joined(rows), self._options.letters.joined(rows))

    def add_confidence(self, networks: Sequence[Network]) -> None:
        """Fill in the last features."""
        words, letters = (self.features[:, self.names.index(name)] for name in ("words", "letters"))
        sizes = np.column_stack([words, np.maximum(words - 1, 0), letters])
        inputs = self._confidence_inputs()
        shares = np.mean([network.shares(inputs) for network in networks], axis=0)
        self.features[:, -len(features.CONFIDENCE) :] = sizes * shares

    def confidence_examples(self, references: Bags) -> tuple[Floats, Floats, Floats]:
        """What a Network learns from: each option's inputs, its matches and its n-grams."""
        is_end = self.span_ends == self.sizes[self.span_sentences]
        rows = np.flatnonzero((self._keys.lengths > 0) & ~is_end[self.spans])
        bags = self.bags(self._sentences[rows], Ragged(rows, np.ones_like(rows)))
        counts = bags.against(references)[..., _CONFIDENCE_KINDS]
        return self._confidence_inputs()[rows], counts[:, 0], counts[:, 1]

    def _confidence_inputs(self) -> Floats:
        own = np.hstack([self.features[:, : -len(features.CONFIDENCE)], self.out_of_context])
        words = np.maximum(self._keys.lengths, 1, dtype=np.float32)
        by_word = own[:, self.names.index("lexical") :] / words[:, None]
        nearest = np.zeros(len(self.sizes), np.float32)
        np.maximum.at(nearest, self.near.sentences, self.near.cosines)
        size = self.sizes[self.span_sentences]
        of_span = [
            np.log(size),
            self.span_ends - self.span_starts,
            self.span_starts == 0,
            self.span_ends == size - 1,
            nearest[self.span_sentences],
        ]
        return np.hstack([own, by_word, np.array(of_span, np.float32).T[self.spans]])

    def _repeats_and_votes(
        self, windows: ngrams.Windows, text: Ragged, sentences: Ints
    ) -> list[Floats]:
        by_order = self._votes[ngrams.mix(windows.grams, sentences[text.owners])]
        return [text.sums(by_word) for by_word in (windows.repeated, *by_order)]


def lattices(models: Models, sources: Sequence[Source]) -> Iterator[Lattice]:
    for start in range(0, len(sources), _SHARING_OPTIONS):
        part = sources[start : start + _SHARING_OPTIONS]
        near = models.memory.neighbours(part)
        options = Options(models, part, near)
        for first in range(0, len(part), _SEARCHED_TOGETHER):
            yield Lattice(models, options, range(len(part))[first:][:_SEARCHED_TOGETHER], near)
