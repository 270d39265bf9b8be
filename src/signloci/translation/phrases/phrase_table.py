"""The translations of a source phrase in the aligned training pairs.

They are extracted when they are needed (Callison-Burch et al. 2005), so no table is stored.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays, ngrams
from signloci.translation.phrases.arrays import Floats, Ints, Keys, Ragged
from signloci.translation.phrases.ngrams import Table

# Set by hand, with the dev splits of iSignos and PHOENIX as the guide.
LONGEST_PHRASE = 5  # source words
_SAMPLE = 150  # occurrences of a phrase that are looked at
_KEPT = 16  # translations of a phrase
_LOOSE_BEFORE, _LOOSE_AFTER = 3, 2  # unaligned words that a translation may take in
_LONGEST_GROWTH = 8  # how many more words than its source a translation may have
_FLOOR = 0.003  # the probability of a word that nothing on the other side explains

_MULTIPLIER = 0x9E3779B97F4A7C15  # any large odd number
_NULL = np.uint32(1)  # the key of the empty word, with which unaligned words are linked


class AlignedPair(Struct, frozen=True, array_like=True, gc=False):
    source: Tokens  # as units
    target: Tokens
    links: tuple[tuple[int, int], ...]
    written: Tokens  # as in units.Source


class Translations(NamedTuple):
    occurrences: int  # of the source phrase, in the sample
    counts: dict[Tokens, float]  # an occurrence with loose ends is shared among their variants


class Side:
    """One language's sentences end to end, and how often each word is linked."""

    def __init__(self, sentences: Sequence[Tokens], pairs: Ints, places: Ints) -> None:
        """`pairs` and `places` say where each link ends on this side."""
        self.numbers, self.text = arrays.numbered(sentences)
        if np.any((places < 0) | (places >= self.text.lengths[pairs])):
            raise ValueError("a link between words that are not there")
        self.words = list(self.numbers)
        self.counts = np.bincount(self.text.values)  # by word
        self.keys = Ragged(ngrams.keys_of(self.words)[self.text.values], self.text.lengths)
        self.links = self.text.starts[pairs] + places
        link_counts = np.bincount(self.links, minlength=len(self.text.values))
        self.unaligned = link_counts == 0
        self.links_before = np.r_[0, np.cumsum(link_counts)]
        self.hashes = SpanHashes(self.keys.values)

    def count(self, word: str) -> int:
        return int(self.counts[self.numbers[word]]) if word in self.numbers else 0

    def loose(self, places: Ints, step: int, most: int) -> Ints:
        """How many unaligned words follow (1) or come before (-1) each place, in its sentence."""
        found = np.zeros(len(places), np.intp)
        for distance in range(1, most + 1):
            others = (places + step * distance) % len(self.unaligned)
            same_sentence = self.text.places[others] == self.text.places[places] + step * distance
            found += (found == distance - 1) & same_sentence & self.unaligned[others]
        return found


class SpanHashes:
    """A rolling hash: equal runs of words get equal numbers, wherever they stand."""

    def __init__(self, keys: Keys) -> None:
        size, inverse = len(keys) + 1, pow(_MULTIPLIER, -1, 2**64)
        powers = np.cumprod(np.full(size, _MULTIPLIER, np.uint64))
        self._sums = np.zeros(size, np.uint64)
        np.cumsum(keys * powers[1:], out=self._sums[1:])
        self._undo = np.cumprod(np.full(size, inverse, np.uint64))

    def of(self, starts: Ints, ends: Ints) -> NDArray[np.uint64]:
        return np.asarray((self._sums[ends] - self._sums[starts]) * self._undo[starts])


class PhraseTable:
    def __init__(self, pairs: Sequence[AlignedPair]) -> None:
        links = [pair.links for pair in pairs]
        owners = arrays.owners(arrays.lengths(links))
        places = np.fromiter(chain.from_iterable(chain.from_iterable(links)), np.intp)
        self.source = source = Side([pair.source for pair in pairs], owners, places[0::2])
        self.target = target = Side([pair.target for pair in pairs], owners, places[1::2])
        self._forward = _word_probabilities(source, target)
        self._backward = _word_probabilities(target, source)

        # For each source word, the first and the last target word that it is linked with.
        size = len(source.unaligned)
        self._first, self._last = np.full(size, len(target.unaligned)), np.full(size, -1)
        np.minimum.at(self._first, source.links, target.links)
        np.maximum.at(self._last, source.links, target.links)

        # An entry of the index is a phrase's hash, with the place where it starts in the low bits.
        self._place_bits = np.uint64(2 ** size.bit_length() - 1)
        room = source.text.lengths[source.text.owners] - source.text.places
        widths = np.minimum(room, LONGEST_PHRASE)
        starts, ends = arrays.ranges(np.arange(size) + 1, widths)
        hashes = source.hashes.of(starts, ends) & ~self._place_bits
        self._index = np.sort(hashes | starts.astype(np.uint64))

    def look_up(self, phrases: Sequence[Tokens]) -> dict[Tokens, Translations]:
        """The commonest translations of those phrases that the training pairs have."""
        text = ngrams.hashed(phrases)
        owners, starts = self._sample(text)
        kept, firsts, ends, shares = self._extract(starts, text.lengths[owners])
        occurrences = np.bincount(owners, minlength=len(phrases)).tolist()
        found = {
            phrase: Translations(count, {})
            for phrase, count in zip(phrases, occurrences, strict=True)
            if count
        }
        owners = owners[kept]
        hashes = (self.target.hashes.of(firsts, ends) >> np.uint64(32)).astype(np.uint32)
        rows, which = arrays.distinct(arrays.paired(owners, hashes))
        counts = np.bincount(which, shares).astype(np.float32)
        commonest = arrays.best(owners[rows], counts, _KEPT)
        rows = rows[commonest]
        _, places = arrays.ranges(firsts[rows], (ends - firsts)[rows])
        words = tuple(map(self.target.words.__getitem__, self.target.text.values[places].tolist()))
        start = 0
        columns = owners[rows], np.cumsum((ends - firsts)[rows]), counts[commonest]
        for owner, end, count in zip(*(column.tolist() for column in columns), strict=True):
            found[phrases[owner]].counts[words[start:end]] = count
            start = end
        return found

    def lexical_weights(self, sources: Ragged, targets: Ragged) -> tuple[Floats, Floats]:
        """How well each side's words are explained by the other's (Koehn et al. 2003), as logs."""
        forward = _explained(targets, sources, self._forward)
        return forward, _explained(sources, targets, self._backward)

    def _sample(self, phrases: Ragged) -> tuple[Ints, Ints]:
        """Evenly spread occurrences: the number of the phrase, and the place where it starts."""
        hashes = SpanHashes(phrases.values).of(phrases.starts, phrases.starts + phrases.lengths)
        first = np.searchsorted(self._index, hashes & ~self._place_bits)
        counts = np.searchsorted(self._index, hashes | self._place_bits, "right") - first
        steps = counts // _SAMPLE + 1
        owners, taken = arrays.ranges(0 * first, (counts + steps - 1) // steps)
        entries = self._index[first[owners] + taken * steps[owners]]
        return owners, (entries & self._place_bits).astype(np.intp)

    def _extract(self, starts: Ints, widths: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        """The target spans that agree with the links of source spans (Och and Ney 2004).

        Each has the number of its source span, its start and end, and its share of that span.
        """
        source, target = self.source, self.target
        _, inside = arrays.ranges(starts, widths)
        first = np.minimum.reduceat(self._first[inside], arrays.starts(widths))
        last = np.maximum.reduceat(self._last[inside], arrays.starts(widths))
        links = source.links_before[starts + widths] - source.links_before[starts]
        # The spans agree if no link of the target span leads outside the source span.
        agree = links == target.links_before[last + 1] - target.links_before[first]
        spans = np.flatnonzero((links > 0) & agree & (last - first < widths + _LONGEST_GROWTH))
        first, last = first[spans], last[spans]
        lefts = 1 + target.loose(first, -1, _LOOSE_BEFORE)
        rights = 1 + target.loose(last, 1, _LOOSE_AFTER)
        owners, variants = arrays.ranges(0 * spans, lefts * rights)
        before, after = np.divmod(variants, rights[owners])
        dropped = np.flatnonzero((links == 0) & (widths == 1))  # these give an empty span
        return (
            np.r_[spans[owners], dropped],
            np.r_[first[owners] - before, 0 * dropped],
            np.r_[last[owners] + after + 1, 0 * dropped],
            np.r_[1 / (lefts * rights)[owners], np.ones(len(dropped))],
        )


def _word_probabilities(given: Side, other: Side) -> Table:
    """By `mix(word, given word)`, log p(word | given word)."""
    unaligned = other.keys.values[other.unaligned]
    words = np.r_[other.keys.values[other.links], unaligned]
    givens = np.r_[given.keys.values[given.links], np.full(len(unaligned), _NULL)]
    uses = np.r_[givens, given.keys.values[given.unaligned]]
    totals = Table.of_sums(uses, np.ones(len(uses)))
    keys = ngrams.mix(words, givens)
    first, which = arrays.distinct(keys)
    probabilities = np.bincount(which) / (totals[givens[first]] + 1)
    return Table(keys[first], np.log(probabilities + _FLOOR), np.log(_FLOOR))


def _explained(phrases: Ragged, by: Ragged, probabilities: Table) -> Floats:
    """The sum, over a phrase's words, of each word's best log probability."""
    likeliest = probabilities[ngrams.mix(phrases.values, np.full(1, _NULL))]
    givens = by.take(phrases.owners)
    keys = ngrams.mix(phrases.values[givens.owners], givens.values)
    np.maximum.at(likeliest, givens.owners, probabilities[keys])
    return phrases.sums(likeliest)
