"""A linear-chain conditional random field in numpy, run over all utterances at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from signloci.tagging.lexicon import Shares, normal

Scores = NDArray[np.float64]

_LONGEST = 64  # a longer run of signs is cut, so that the number of numpy calls has a bound
_WIDEST = 50.0  # the greatest difference of scores that counts, which keeps every sum above zero


class Runs:
    """Where sequences of these lengths lie in one flat array."""

    def __init__(self, lengths: Sequence[int]) -> None:
        sizes = np.array(lengths, dtype=np.intp)
        offsets = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
        self.first = offsets == 0
        self.last = np.roll(self.first, -1)
        offsets %= _LONGEST
        ordered = offsets.argsort(kind="stable")
        # The places of every second sign, then of every third, and so on.
        self.steps = np.split(ordered, np.bincount(offsets).cumsum()[:-1])[1:]


def _weights(scores: Scores, axis: int | None) -> Scores:
    weights: Scores = np.exp(np.maximum(scores - scores.max(axis=axis, keepdims=True), -_WIDEST))
    return weights


def softmax(scores: Scores) -> Shares:
    return normal(_weights(scores, -1))


def forward_backward(
    scores: Scores, transitions: Scores, runs: Runs
) -> tuple[Shares, Scores, float]:
    """Each sign's tag probabilities, the expected count of each transition, and log Z.

    `scores` is (signs, tags), and `transitions[a, b]` is added where tag b follows tag a.
    """
    own, moves = _weights(scores, 1), _weights(transitions, None)
    scale = own.sum(axis=1, keepdims=True)
    forward = own / scale
    for places in runs.steps:
        reached = (forward[places - 1] @ moves) * own[places]
        scale[places] = total = reached.sum(axis=1, keepdims=True)
        forward[places] = reached / total

    backward = np.ones_like(own)
    pairs = np.zeros_like(moves)
    for places in reversed(runs.steps):
        ahead = own[places] * backward[places] / scale[places]
        backward[places - 1] = ahead @ moves.T
        pairs += forward[places - 1].T @ ahead

    taken_out = scores.max(axis=1).sum() + transitions.max() * sum(map(len, runs.steps))
    return forward * backward, pairs * moves, float(np.log(scale).sum() + taken_out)
