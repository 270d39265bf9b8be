"""What the training pairs say about a whole sentence: its nearest neighbours, and the words that
its translation is likely to have."""

import unicodedata
from collections import Counter
from collections.abc import Sequence, Sized
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy import linalg, sparse

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams
from signloci.translation.phrases.corpus import Source
from signloci.translation.phrases.ngrams import ORDER, Floats, Ints, Keys, Table
from signloci.translation.words import letter_runs

_NEIGHBOURS = 16
_PREDICTORS = 1_500  # the commonest source words, from which target words are predicted
_RIDGE = 2.0
_MINOR = 0.5  # the weight of two units in a row, or of a written form, against one unit
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


class Memory:
    def __init__(self, sources: Sequence[Source], targets: Sequence[Tokens]) -> None:
        self.targets = targets
        frequency = Counter(term for source in sources for term in _terms(source))
        self._column = {term: number for number, (term, _) in enumerate(frequency.most_common())}
        self._rarity = np.array(
            [
                np.log(1 + len(sources) / frequency[term])
                * (_MINOR if " " in term or term[0] == "=" else 1)
                for term in self._column
            ],
            np.float32,
        )
        self._unseen = np.log(1 + len(sources))
        present = self._present(sources)
        self._index = self._directions(sources, present).T.tocsr()

        # Ridge regression from the source's words to the presence of each target word.
        common = [n for term, n in self._column.items() if " " not in term and frequency[term] > 1]
        self._predictors = np.array(common[:_PREDICTORS], np.intp)
        inputs = present[:, self._predictors]
        square = (inputs.T @ inputs).toarray() + _RIDGE * np.eye(inputs.shape[1], dtype=np.float32)
        self._factor = linalg.cho_factor(square)
        distinct = [set(target).union(*map(stems, target)) for target in targets]
        self._words, columns = np.unique(ngrams.flatten(distinct), return_inverse=True)
        self._together = (inputs.T @ _ones(distinct, columns, len(self._words))).tocsc()

    def neighbours(self, sources: Sequence[Source]) -> tuple[Ints, Floats]:
        """For each source, the numbers of the likest training pairs and their cosines."""
        cosines = (self._directions(sources, self._present(sources)) @ self._index).toarray()
        count = min(_NEIGHBOURS, cosines.shape[1])
        nearest = np.sort(np.argpartition(-cosines, count - 1, axis=1)[:, :count], axis=1)
        order = np.argsort(-np.take_along_axis(cosines, nearest, 1), axis=1, kind="stable")
        nearest = np.take_along_axis(nearest, order, 1)
        return nearest, np.take_along_axis(cosines, nearest, 1)

    def votes(self, nearest: Ints, cosines: Floats) -> Table:
        """By `mix(n-gram, sentence)`, the weight of the sentence's neighbours that have it."""
        # Near neighbours outweigh far ones, and far ones alone add up to little.
        weights = cosines**3 / ((cosines**3).sum(axis=1, keepdims=True) + 0.2)
        owners, words = ngrams.sentence_windows([self.targets[n] for n in nearest.ravel().tolist()])
        keys = ngrams.mix(words.grams, (owners // nearest.shape[1])[:, None]).ravel()
        owners = np.repeat(owners, ORDER)
        _, once = np.unique(ngrams.paired(owners, keys), return_index=True)
        return Table.of_sums(keys[once], weights.ravel()[owners[once]])

    def expected(self, sources: Sequence[Source], sentences: Ints, words: Keys) -> Floats:
        """From 0 to 1, how likely each word or stem is to be in its sentence's translation."""
        inputs = self._present(sources)[:, self._predictors].toarray()
        wanted, which = np.unique(words, return_inverse=True)
        columns = np.minimum(np.searchsorted(self._words, wanted), len(self._words) - 1)
        predicted = self._together[:, columns].T @ linalg.cho_solve(self._factor, inputs.T)
        known = self._words[columns] == wanted
        return np.asarray(np.clip(predicted[which, sentences] * known[which], 0, 1), np.float32)

    def _present(self, sources: Sequence[Source]) -> sparse.csr_array:
        rows = [[self._column[t] for t in _terms(each) if t in self._column] for each in sources]
        return _ones(rows, np.array([n for row in rows for n in row], np.intp), len(self._column))

    def _directions(self, sources: Sequence[Source], present: sparse.csr_array) -> sparse.csr_array:
        """Unit vectors of rarity, in which unknown words count towards the length."""
        unknown = np.array(
            [sum(w not in self._column for w in set(source.units)) for source in sources]
        )
        norms = np.sqrt(present @ self._rarity**2 + unknown * self._unseen**2).astype(np.float32)
        return sparse.diags_array(1 / norms) @ present @ sparse.diags_array(self._rarity)


@lru_cache(maxsize=2**18)
def stems(word: str) -> Tokens:
    """The first letters of each of its parts: `Perro-caer2` gives `perr-` and `caer-`."""
    parts = letter_runs(unicodedata.normalize("NFKD", word).translate(_ACCENTS))
    return tuple(dict.fromkeys(f"{part[:4]}-" for part in parts))


def _terms(source: Source) -> dict[str, None]:
    units, written = source
    return dict.fromkeys((*units, *map(" ".join, pairwise(units)), *(f"={w}" for w in written)))


def _ones(rows: Sequence[Sized], columns: Ints, width: int) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(rows), width))
