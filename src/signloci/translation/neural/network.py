"""An LSTM encoder and decoder with attention, and tags as source features (McGill et al., §4.2).

Shapes: B sentences, S source tokens, T target tokens, D the size, V the target vocabulary.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

PAD, UNKNOWN, START, END = range(4)
FEATURES = ("none", "concat", "sum", "mlp")

State = tuple[Tensor, Tensor]  # the decoder's hidden and cell states, each (1, B, D)


class Memory(NamedTuple):
    """An encoded source."""

    keys: Tensor  # (B, S, D)
    values: Tensor  # (B, S, D)
    padding: Tensor  # (B, 1, S)


class SourceEmbedding(nn.Module):
    """A word's embedding joined to its tag's, in OpenNMT's three ways."""

    def __init__(self, words: int, tags: int, size: int, features: str) -> None:
        super().__init__()
        self.features = features
        # For concat and mlp, OpenNMT sizes a feature's embedding as its values to the power 0.7.
        tag_size = size if features == "sum" else int(tags**0.7)
        self.words = nn.Embedding(words, size, PAD)
        self.tags = None if features == "none" else nn.Embedding(tags, tag_size, PAD)
        self.mlp = nn.Linear(size + tag_size, size) if features == "mlp" else None
        self.size = size + tag_size if features == "concat" else size
        for table in filter(None, (self.words, self.tags)):
            nn.init.normal_(table.weight, std=0.3)
        if self.mlp is not None:  # keeps the embeddings' scale, without which attention can stall
            nn.init.kaiming_normal_(self.mlp.weight, nonlinearity="relu")
            nn.init.zeros_(self.mlp.bias)

    def forward(self, words: Tensor, tags: Tensor) -> Tensor:
        """(B, S) and (B, S) -> (B, S, self.size)"""
        embedded: Tensor = self.words(words)
        if self.tags is None:
            return embedded
        if self.features == "sum":
            return embedded.add(self.tags(tags))
        joined = torch.cat([embedded, self.tags(tags)], dim=-1)
        return joined if self.mlp is None else torch.relu(self.mlp(joined))


class Network(nn.Module):
    def __init__(self, words: int, tags: int, targets: int, size: int, features: str) -> None:
        super().__init__()
        self.source = SourceEmbedding(words, tags, size, features)
        self.encoder = nn.LSTM(self.source.size, size // 2, batch_first=True, bidirectional=True)
        self.bridge = nn.Linear(size, size)
        self.target = nn.Embedding(targets, size)
        self.decoder = nn.LSTM(size, size, batch_first=True)
        self.key = nn.Linear(size, size, bias=False)
        self.combine = nn.Linear(2 * size, size)
        self.norm = nn.LayerNorm(size)
        self.bias = nn.Parameter(torch.zeros(targets))
        self.dropout = nn.Dropout(0.3)
        nn.init.normal_(self.target.weight, std=size**-0.5)

    def encode(self, words: Tensor, tags: Tensor) -> tuple[Memory, State]:
        padding = words == PAD
        embedded = self.dropout(self.source(words, tags))
        lengths = (~padding).sum(1).cpu()
        if padding.any():
            packed = pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
            states, (last, _) = self.encoder(packed)
            states = pad_packed_sequence(states, batch_first=True)[0]
        else:  # several times faster on a CPU
            states, (last, _) = self.encoder(embedded)
        # Adding the embeddings lets a rare word reach the decoder without passing the LSTM.
        values = self.dropout(states) + embedded[..., : states.size(-1)]
        first = torch.tanh(self.bridge(torch.cat([last[0], last[1]], dim=-1)))[None]
        return Memory(self.key(values), values, padding[:, None]), (first, torch.zeros_like(first))

    def decode(self, before: Tensor, state: State, memory: Memory) -> tuple[Tensor, State]:
        """From the tokens before, (B, T): outputs (B, T, D) and the next state.

        The attention is Luong et al.'s global, "general" one, as in OpenNMT.
        """
        size = self.target.embedding_dim
        hidden, state = self.decoder(self.dropout(self.target(before) * size**0.5 * 0.3), state)
        scores = hidden @ memory.keys.transpose(1, 2)
        attention = scores.masked_fill(memory.padding, -torch.inf).softmax(-1)
        joined = torch.cat([self.dropout(hidden), attention @ memory.values], dim=-1)
        return self.dropout(self.norm(torch.tanh(self.combine(joined)))), state

    def logits(self, outputs: Tensor) -> Tensor:
        """(..., D) -> (..., V), through the target embeddings."""
        return nn.functional.linear(outputs, self.target.weight, self.bias)
