"""NCRF++'s design (Yang and Zhang 2018): a character CNN, a word BiLSTM and a CRF.

Shapes use B for utterances, T for signs, C for characters and K for tags.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

PADDING, UNKNOWN = 0, 1
WORD_SIZE = 50  # without pretrained vectors
# NCRF++'s usual sizes. The paper gives none.
_CHARACTER_SIZE, _CHARACTER_FILTERS, _HIDDEN, _DROPOUT = 30, 50, 200, 0.5


class Batch(NamedTuple):
    words: Tensor  # (B, T)
    characters: Tensor  # (B, T, C)

    @property
    def mask(self) -> Tensor:
        return self.words != PADDING


class CRF(nn.Module):
    """Scores are (B, T, K). The mask is (B, T), and true from each utterance's first sign on."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.zeros(tags))
        self.stop = nn.Parameter(torch.zeros(tags))
        self.transitions = nn.Parameter(torch.zeros(tags, tags))  # from, to

    def _with_ends(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The scores, with those for starting and stopping added in."""
        places = torch.arange(mask.shape[1])[None, :, None]
        last = mask.sum(1)[:, None, None] - 1
        return scores + (places == 0) * self.start + (places == last) * self.stop

    def log_likelihood(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """Of each utterance's tags: (B,)."""
        scores = self._with_ends(scores, mask)
        chosen = (scores.gather(2, tags[:, :, None])[:, :, 0] * mask).sum(1)
        moves = (self.transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
        return chosen + moves - self._log_partition(scores, mask)

    def marginals(self, scores: Tensor, mask: Tensor) -> Tensor:
        """Each tag's probability at each place, which is the gradient of log Z: (B, T, K)."""
        with torch.enable_grad():
            scores = self._with_ends(scores, mask).detach().requires_grad_()
            return torch.autograd.grad(self._log_partition(scores, mask).sum(), scores)[0]

    def _log_partition(self, scores: Tensor, mask: Tensor) -> Tensor:
        forward = scores[:, 0]
        for step in range(1, mask.shape[1]):
            reached = (forward[:, :, None] + self.transitions).logsumexp(1) + scores[:, step]
            forward = torch.where(mask[:, step, None], reached, forward)
        return forward.logsumexp(1)

    def viterbi(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The best tags: (B, T), of no meaning outside the mask."""
        scores = self._with_ends(scores, mask)
        stay = torch.arange(scores.shape[2])
        best, origins = scores[:, 0], []
        for step in range(1, mask.shape[1]):
            reached, origin = (best[:, :, None] + self.transitions).max(1)
            best = torch.where(mask[:, step, None], reached + scores[:, step], best)
            origins.append(torch.where(mask[:, step, None], origin, stay))
        path = [best.argmax(1, keepdim=True)]
        for origin in reversed(origins):
            path.append(origin.gather(1, path[-1]))
        return torch.cat(path[::-1], dim=1)


class Network(nn.Module):
    """One encoder, with an output layer and a CRF for each task."""

    def __init__(self, words: int, word_size: int, characters: int, tasks: Sequence[int]) -> None:
        super().__init__()
        self.words = _embedding(words, word_size, sparse=True)
        self.characters = _embedding(characters, _CHARACTER_SIZE)
        self.convolution = nn.Conv1d(_CHARACTER_SIZE, _CHARACTER_FILTERS, 3, padding=1)
        self.lstm = nn.LSTM(
            word_size + _CHARACTER_FILTERS, _HIDDEN // 2, batch_first=True, bidirectional=True
        )
        self.dropout = nn.Dropout(_DROPOUT)
        self.outputs = nn.ModuleList(nn.Linear(_HIDDEN, tags) for tags in tasks)
        self.crfs = [CRF(tags) for tags in tasks]
        self.chains = nn.ModuleList(self.crfs)  # registers their weights

    def forward(self, batch: Batch) -> list[Tensor]:
        """(B, T, K) for each task."""
        mask = batch.mask
        letters = batch.characters[mask]  # (signs, C)
        filtered = self.convolution(self.dropout(self.characters(letters)).transpose(1, 2))
        spelling = torch.zeros(*mask.shape, _CHARACTER_FILTERS)
        spelling[mask] = filtered.masked_fill((letters == PADDING)[:, None], -1e4).amax(2)
        inputs = self.dropout(torch.cat([self.words(batch.words), spelling], dim=2))
        packed = pack_padded_sequence(inputs, mask.sum(1), batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        states = self.dropout(states)
        return [output(states) for output in self.outputs]


def _embedding(rows: int, size: int, *, sparse: bool = False) -> nn.Embedding:
    table = nn.Embedding(rows, size, padding_idx=PADDING, sparse=sparse)
    bound = (3 / size) ** 0.5
    nn.init.uniform_(table.weight[PADDING + 1 :], -bound, bound)
    return table
