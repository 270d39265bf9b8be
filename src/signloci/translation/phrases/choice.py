"""The choice among a sentence's candidates, by their own features and by consensus."""

import numpy as np

from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams, overlap
from signloci.translation.phrases.lattice import Lattice
from signloci.translation.phrases.ngrams import Floats
from signloci.translation.phrases.search import Candidates
from signloci.translation.phrases.tuning import shares

STARTING_WEIGHTS = {
    "score in the search": 0.3,
    "BLEU against the other candidates": 10.0,
    "chrF against the other candidates": 10.0,
    "words shared with the other candidates": 0.0,
    "2-grams shared with the other candidates": 0.0,
    "BLEU against the neighbours": 2.0,
    "chrF against the neighbours": 2.0,
    "words": 0.0,
    "letters": 0.0,
    "repeated words": 0.0,
}
FEATURES = tuple(STARTING_WEIGHTS)
_FLATTENING = 0.5  # of the scores, so that more than the best few candidates have a say


def describe(lattice: Lattice, found: Candidates, weights: Floats) -> tuple[Floats, overlap.Bags]:
    """The FEATURES of each candidate, and its n-grams."""
    scores = found.features @ weights
    bags = overlap.Bags(found.targets, found.sentences)
    consensus = bags.against(bags, shares(found.sentences, _FLATTENING * scores))

    count, width = lattice.neighbour_weights.shape
    neighbours = [target for row in lattice.neighbours for target in row]
    trust = lattice.neighbour_weights.sum(axis=1) + 1e-6
    recalled = bags.against(
        overlap.Bags(neighbours, np.repeat(np.arange(count), width)),
        (lattice.neighbour_weights / trust[:, None]).ravel(),
    )
    columns = [
        scores,
        overlap.bleu(consensus, 0.25),
        overlap.chrf(consensus),
        consensus[:, 0, 0],
        consensus[:, 0, 1],
        overlap.bleu(recalled, 0.25) * trust[found.sentences],
        overlap.chrf(recalled) * trust[found.sentences],
        bags.sizes[:, 0],
        bags.sizes[:, len(overlap.WORD_ORDERS)] / 5,
        [len(target) - len(set(target)) for target in found.targets],
    ]
    return np.column_stack(columns).astype(np.float32), bags


def choose(found: Candidates, features: Floats, weights: Floats) -> list[Tokens]:
    """The best candidate for each sentence, and one with words if there is any."""
    scores = features @ weights - 1_000 * (features[:, FEATURES.index("words")] == 0)
    return [found.targets[row] for row in ngrams.best(found.sentences, scores, 1)]
