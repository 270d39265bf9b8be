"""`--method lstm`: the translator of McGill et al., §4.2."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import msgspec
import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent
from signloci.translation.base import Pair, Sentence, Settings, Tokens, TrainingData
from signloci.translation.neural import beam, training
from signloci.translation.neural.network import END, FEATURES, PAD, START, UNKNOWN, Network
from signloci.translation.neural.training import Stage, Training

BEAM_WIDTH = 5
# The paper gives no settings. These were set by hand, so that a CPU trains a model in minutes.
_SIZE = 256
_EPOCHS = 30
_SILVER_EPOCHS = 6
_SILVER_LENGTH = 25  # tokens; longer sentences cost most, and resemble signing least
_SILVER_WORDS = 2000  # the commonest are added to each vocabulary
_WORDS = 12_000  # the most that a vocabulary takes from the corpus
_TRAINING_LENGTH = 200
_WORD_DROPOUT = 0.05  # teaches the network what to do with a word that it has not seen
_LEARNING_RATE, _BATCH_SIZE = 4e-3, 32
_RESERVED = 4  # PAD, UNKNOWN, START and END


class Shape(msgspec.Struct, frozen=True):
    size: int
    features: str
    words: list[str]
    tags: list[str]
    targets: list[str]


class LstmEngine:
    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        vocabularies = (shape.words, shape.tags, shape.targets)
        self._word_ids, self._tag_ids, self._target_ids = (
            {token: id for id, token in enumerate(tokens, _RESERVED)} for tokens in vocabularies
        )
        words, tags, targets = (len(tokens) + _RESERVED for tokens in vocabularies)
        self.network = Network(words, tags, targets, shape.size, shape.features)

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        words, tags = self._source_ids([pair.source for pair in batch])
        dropped = (torch.rand(words.shape, device=words.device) < _WORD_DROPOUT) & (words != PAD)
        memory, state = self.network.encode(words.masked_fill(dropped, UNKNOWN), tags)
        targets = self._padded([START, *_ids(pair.target, self._target_ids), END] for pair in batch)
        outputs = self.network.decode(targets[:, :-1], state, memory)[0]
        real = targets[:, 1:] != PAD
        logits = self.network.logits(outputs[real])
        total = nn.functional.cross_entropy(
            logits, targets[:, 1:][real], label_smoothing=0.1, reduction="sum"
        )
        return total / (10 * len(batch))  # a token weighs the same in a long and a short batch

    def search(self, sources: Sequence[Sentence], width: int) -> list[Tokens]:
        found = beam.search(self.network, *self._source_ids(sources), width)
        return [tuple(self._shape.targets[id - _RESERVED] for id in ids) for ids in found]

    def decode(self, sources: Sequence[Sentence], report: Report = silent) -> list[Tokens]:
        return training.translate(self, sources, BEAM_WIDTH, report)

    def parts(self) -> dict[str, bytes]:
        weights = {
            name: each.to("cpu", copy=True) for name, each in self.network.state_dict().items()
        }
        return {
            "shape.json": msgspec.json.encode(self._shape),
            "weights.safetensors": safetensors.torch.save(weights),
        }

    def _source_ids(self, sources: Sequence[Sentence]) -> tuple[Tensor, Tensor]:
        words = (_ids(source.tokens, self._word_ids) for source in sources)
        tags = (_ids(each.tags or [""] * len(each.tokens), self._tag_ids) for each in sources)
        return self._padded(words), self._padded(tags)

    def _padded(self, rows: Iterable[list[int]]) -> Tensor:
        table = list(rows)
        width = max(map(len, table))
        padded = [row + [PAD] * (width - len(row)) for row in table]
        return torch.tensor(padded, device=self.network.bias.device)


def train(data: TrainingData, settings: Settings, report: Report = silent) -> LstmEngine:
    if settings.features != "none" and not any(pair.source.tags for pair in data.train):
        raise SignlociError(
            f"--features {settings.features} needs parts of speech on the source side.",
            "Give tagged data, such as token￨TAG text or CoNLL-U, or leave --features out.",
        )
    gold = _no_longer(data.train, _TRAINING_LENGTH) or data.train
    silver = _no_longer(data.silver, _SILVER_LENGTH)
    shape = Shape(
        size=settings.size or _SIZE,
        features=settings.features,
        words=_vocabulary(*((pair.source.tokens for pair in pairs) for pairs in (gold, silver))),
        tags=_vocabulary(*((pair.source.tags for pair in pairs) for pairs in (gold, silver))),
        targets=_vocabulary(*((pair.target for pair in pairs) for pairs in (gold, silver))),
    )
    torch.manual_seed(settings.seed)
    engine = LstmEngine(shape)
    engine.network.to(training.device())
    epochs = settings.epochs or _EPOCHS
    stages = [Stage("Training", gold, epochs, _LEARNING_RATE, _BATCH_SIZE)]
    if silver:
        passes = min(epochs, _SILVER_EPOCHS)
        stages.insert(0, Stage("Pretraining", silver, passes, _LEARNING_RATE, _BATCH_SIZE))
    Training(engine, stages, data.dev, settings).run(report)
    return engine


def load(parts: Mapping[str, bytes]) -> LstmEngine:
    shape = msgspec.json.decode(parts["shape.json"], type=Shape)
    if shape.features not in FEATURES or not shape.targets:
        raise ValueError("its shape makes no sense")
    try:
        with torch.device("meta"):  # no memory is taken on the word of the shape alone
            engine = LstmEngine(shape)
        weights = safetensors.torch.load(parts["weights.safetensors"])
        engine.network.load_state_dict(weights, assign=True)
    except (RuntimeError, safetensors.SafetensorError) as error:
        raise ValueError("its weights do not fit its shape") from error
    engine.network.to(training.device())
    return engine


def _ids(tokens: Iterable[str], ids: dict[str, int]) -> list[int]:
    return [ids.get(token, UNKNOWN) for token in tokens]


def _no_longer(pairs: Sequence[Pair], length: int) -> list[Pair]:
    return [pair for pair in pairs if max(len(pair.source.tokens), len(pair.target)) <= length]


def _vocabulary(gold: Iterable[Tokens], silver: Iterable[Tokens]) -> list[str]:
    commonest = (
        Counter(token for tokens in sentences for token in tokens).most_common(most)
        for sentences, most in ((gold, _WORDS), (silver, _SILVER_WORDS))
    )
    return list(dict.fromkeys(token for counts in commonest for token, _ in counts))
