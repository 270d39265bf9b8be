"""Sentences that a training pair has told already, as when many signers answer one prompt.

The weights are tuned on new sentences, so the search trusts the memory too little for these.
"""

from collections.abc import Sequence

from signloci.translation.base import Tokens
from signloci.translation.phrases import arrays
from signloci.translation.phrases.memory import Neighbours
from signloci.translation.phrases.models import RARE, Models
from signloci.translation.phrases.phrase_table import AlignedPair
from signloci.translation.words import shares_stem

# From a grid search on held-out iSignos pairs: a gain on retold ones, and no loss on others.
_SHARED = 3  # units
_COSINE = 0.4


def translations(models: Models, sources: Sequence[Tokens], near: Neighbours) -> dict[int, Tokens]:
    """By the number of each retold source, the translation of its nearest training pair."""
    chosen = (arrays.ranks(near.sentences) == 0) & (near.cosines >= _COSINE)
    nearest = zip(near.sentences[chosen].tolist(), near.pairs[chosen].tolist(), strict=True)
    return {
        sentence: models.pairs[pair].target
        for sentence, pair in nearest
        if _retells(sources[sentence], models.pairs[pair], models)
    }


def _retells(source: Tokens, pair: AlignedPair, models: Models) -> bool:
    units, count = set(source), models.table.source.count
    shared = units.intersection(pair.source)
    if len(shared) < _SHARED or min(map(count, shared)) > RARE or len(pair.target) < len(units):
        return False
    keeps_unknown = all(count(unit) or shares_stem((unit,), pair.target) for unit in units)
    return keeps_unknown and bool(models.faithful(source, [pair.target]))
