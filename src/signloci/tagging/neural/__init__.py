"""The tagger of McGill et al. §4.1, with NCRF++'s default settings."""

import random
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple

import msgspec
import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from signloci.document import Document, Sign
from signloci.support.progress import Report
from signloci.tagging import names
from signloci.tagging.base import UNTAGGED, Decoded, Example, Settings, TagSet
from signloci.tagging.neural import embeddings
from signloci.tagging.neural.network import UNKNOWN, WORD_SIZE, Batch, Network

_BATCH, _RATE, _DECAY = 10, 0.015, 0.05  # NCRF++'s usual settings; the paper gives none
_LONGEST_RUN, _LONGEST_WORD = 250, 60  # in signs and in letters; the first is NCRF++'s too
_DECODING_BATCH = 128
_RESERVED = UNKNOWN + 1  # the rows of an embedding table that are for padding and unknown entries


class Alphabets(msgspec.Struct):
    words: list[str]
    characters: str


class _Sentence(NamedTuple):
    words: list[str]
    tasks: tuple[Tensor, Tensor]  # its tags, and its name marks


class Labeller:
    def __init__(self, alphabets: Alphabets, word_size: int, tag_set: TagSet) -> None:
        self._alphabets = alphabets
        self.words = _numbered(alphabets.words)
        self._characters = _numbered(alphabets.characters)
        tasks = (len(tag_set.tags), len(names.MARKS))
        self.network = Network(
            len(alphabets.words) + _RESERVED,
            word_size,
            len(alphabets.characters) + _RESERVED,
            tasks,
        )

    def batch(self, sentences: Sequence[list[str]]) -> Batch:
        longest = min(max(len(word) for words in sentences for word in words), _LONGEST_WORD)
        words = np.zeros((len(sentences), max(map(len, sentences))), np.int64)
        letters = np.zeros((*words.shape, longest), np.int64)
        for row, sentence in enumerate(sentences):
            for place, word in enumerate(sentence):
                words[row, place] = self.words.get(word, UNKNOWN)
                spelled = [self._characters.get(letter, UNKNOWN) for letter in word[:longest]]
                letters[row, place, : len(spelled)] = spelled
        return Batch(torch.from_numpy(words), torch.from_numpy(letters))

    def decode(self, document: Document) -> Decoded:
        sentences = [[_word(sign) for sign in run] for run in _runs(document)]
        self.network.eval()
        crf, name_crf = self.network.crfs
        best, probabilities, marks = [], [], []
        for start in range(0, len(sentences), _DECODING_BATCH):
            batch = self.batch(sentences[start : start + _DECODING_BATCH])
            mask = batch.mask
            with torch.no_grad():
                scores, name_scores = self.network(batch)
                best.append(crf.viterbi(scores, mask)[mask])
                marks += name_crf.viterbi(name_scores, mask)[mask].tolist()
            probabilities.append(crf.marginals(scores, mask)[mask].double())
        found = [names.MARKS[mark] for mark in marks]
        return Decoded(torch.cat(best).numpy(), torch.cat(probabilities).numpy(), found)

    def parts(self) -> dict[str, bytes]:
        return {
            "alphabets.json": msgspec.json.encode(self._alphabets),
            "weights.safetensors": safetensors.torch.save(self.network.state_dict()),
        }


def train(
    examples: Sequence[Example],
    dev: Sequence[Example],
    tag_set: TagSet,
    settings: Settings,
    report: Report,
) -> Labeller:
    """Plain SGD with a decaying rate, keeping the epoch that does best on `dev`."""
    sentences = [each for example in examples for each in _sentences(example, tag_set)]
    shuffler = random.Random(settings.seed)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        labeller = _untrained(sentences, dev, tag_set, settings)
        network = labeller.network
        best, best_state = -1, {}
        for epoch in range(settings.epochs):
            shuffler.shuffle(sentences)
            _run_epoch(labeller, sentences, _RATE / (1 + _DECAY * epoch))
            right = sum((labeller.decode(document).best == tags).sum() for document, tags in dev)
            if right >= best:
                best, best_state = right, deepcopy(network.state_dict())
            report("Training", epoch + 1, settings.epochs)
    network.load_state_dict(best_state)
    return labeller


def load(parts: Mapping[str, bytes], tag_set: TagSet) -> Labeller:
    alphabets = msgspec.json.decode(parts["alphabets.json"], type=Alphabets)
    try:
        weights = safetensors.torch.load(parts["weights.safetensors"])
        rows, word_size = weights["words.weight"].shape
        finite = all(tensor.isfinite().all() for tensor in weights.values())
        if rows != len(alphabets.words) + _RESERVED or not finite:
            raise ValueError("its weights do not fit its words")
        labeller = Labeller(alphabets, word_size, tag_set)
        labeller.network.load_state_dict(weights)
    except (SafetensorError, RuntimeError):
        raise ValueError("its weights do not fit the network") from None
    return labeller


def _untrained(
    sentences: list[_Sentence], dev: Sequence[Example], tag_set: TagSet, settings: Settings
) -> Labeller:
    seen = [word for sentence in sentences for word in sentence.words]
    vectors = {}
    if settings.embeddings:
        wanted = {*seen, *(_word(sign) for example in dev for sign in example.document.signs)}
        vectors = embeddings.read(settings.embeddings, wanted)
    characters = sorted({letter for word in seen for letter in word})
    alphabets = Alphabets(
        words=list(dict.fromkeys([*seen, *vectors])), characters="".join(characters)
    )
    size = next(map(len, vectors.values()), WORD_SIZE)
    labeller = Labeller(alphabets, size, tag_set)
    if vectors:
        # At unit length, as the random vectors beside them are.
        table = torch.nn.functional.normalize(torch.from_numpy(np.array([*vectors.values()])))
        labeller.network.words.weight.data[[labeller.words[word] for word in vectors]] = table
    return labeller


def _run_epoch(labeller: Labeller, sentences: list[_Sentence], rate: float) -> None:
    network = labeller.network.train()
    for start in range(0, len(sentences), _BATCH):
        chosen = sentences[start : start + _BATCH]
        batch = labeller.batch([sentence.words for sentence in chosen])
        loss = torch.zeros(())
        for task, (crf, scores) in enumerate(zip(network.crfs, network(batch), strict=True)):
            tags = pad_sequence([sentence.tasks[task] for sentence in chosen], batch_first=True)
            loss = loss - crf.log_likelihood(scores, tags, batch.mask).sum()
        weights = list(network.parameters())
        for weight, gradient in zip(weights, torch.autograd.grad(loss, weights), strict=True):
            weight.data.add_(gradient, alpha=-rate)


def _sentences(example: Example, tag_set: TagSet) -> Iterator[_Sentence]:
    """Signs without a tag are left out."""
    upos = ["" if tag == UNTAGGED else tag_set.upos[tag] for tag in example.tags]
    labels = zip(example.tags, names.given(example.document, upos), strict=True)
    for run in _runs(example.document):
        tagged = [
            (_word(sign), tag, names.MARKS.index(mark))
            for sign, (tag, mark) in zip(run, labels, strict=False)
            if tag != UNTAGGED
        ]
        if tagged:
            words, tags, marks = zip(*tagged, strict=True)
            yield _Sentence(list(words), (torch.tensor(tags), torch.tensor(marks)))


def _runs(document: Document) -> Iterator[list[Sign]]:
    for utterance in document.utterances:
        for start in range(0, len(utterance.signs), _LONGEST_RUN):
            yield utterance.signs[start : start + _LONGEST_RUN]


def _word(sign: Sign) -> str:
    """The paper tags lexical glosses."""
    return (sign.reading.lexical or sign.gloss).casefold() or "?"


def _numbered(entries: Sequence[str]) -> dict[str, int]:
    return {entry: number for number, entry in enumerate(entries, _RESERVED)}
