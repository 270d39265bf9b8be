"""Beam search over a batch. Row `b * width + k` of each tensor is hypothesis k of sentence b."""

import torch
from torch import Tensor

from signloci.translation.neural.network import END, PAD, START, UNKNOWN, Memory, Network


@torch.no_grad()
def search(network: Network, words: Tensor, tags: Tensor, width: int) -> list[list[int]]:
    """The target ids of each sentence whose log probability for each token is highest."""
    count, device = len(words), words.device
    memory, (hidden, cell) = network.encode(words, tags)
    memory = Memory(*(part.repeat_interleave(width, 0) for part in memory))
    state = (hidden.repeat_interleave(width, 1), cell.repeat_interleave(width, 1))
    longest = (3 * (words != PAD).sum(1) + 10).repeat_interleave(width)
    first_rows = torch.arange(count, device=device)[:, None] * width
    tokens = torch.full((count * width, 1), START, device=device)
    ended = torch.zeros(count * width, dtype=torch.bool, device=device)
    lengths = torch.zeros(count * width, device=device)
    totals = torch.full((count, width), -torch.inf, device=device)
    totals[:, 0] = 0
    while not ended.all():
        outputs, state = network.decode(tokens[:, -1:], state, memory)
        scores = network.logits(outputs[:, 0]).log_softmax(-1)
        scores[:, [PAD, UNKNOWN, START]] = -1e9
        if tokens.size(1) == 1:  # no translation is empty
            scores[:, END] = -1e9
        # A hypothesis that has ended stays in the beam, repeating END at no cost.
        closed = ended | (tokens.size(1) > longest)
        scores[closed] = -torch.inf
        scores[closed, END] = 0
        lengths = lengths + ~ended
        candidates = totals.view(-1, 1) + scores
        best = (candidates / lengths[:, None]).view(count, -1).topk(width).indices
        totals = candidates.view(count, -1).gather(1, best)
        rows = (first_rows + best // scores.size(1)).view(-1)
        chosen = (best % scores.size(1)).view(-1)
        tokens = torch.cat([tokens[rows], chosen[:, None]], dim=1)
        state, lengths = (state[0][:, rows], state[1][:, rows]), lengths[rows]
        ended = closed[rows] | (chosen == END)
    return [row[: [*row, END].index(END)] for row in tokens[::width, 1:].tolist()]
