"""The training loop of both neural methods: seeded, resumable, and keeping the best weights."""

import random
import time
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple, Protocol

import msgspec
import safetensors
import safetensors.torch
import torch
from sacrebleu.metrics.bleu import BLEU
from torch import Tensor, nn

from signloci.support import files
from signloci.support.progress import Report
from signloci.translation.base import Pair, Sentence, Settings, Tokens

_WARM_UP = 0.05  # the share of a stage over which the learning rate rises; it then falls to zero
_SAVE_SECONDS = 300  # within an epoch; the end of each is saved too
_DEV_SENTENCES = 1000


class Learner(Protocol):
    @property
    def network(self) -> nn.Module: ...

    def loss(self, batch: Sequence[Pair]) -> Tensor: ...

    def search(self, sources: Sequence[Sentence], width: int) -> list[Tokens]: ...


class Stage(NamedTuple):
    name: str
    pairs: Sequence[Pair]
    epochs: int
    learning_rate: float
    batch_size: int


class Position(msgspec.Struct):
    """How far training has come."""

    run: str  # a digest of the data and settings: a checkpoint of another run is not resumed
    stage: int = 0
    step: int = 0
    seconds: float = 0.0  # spent in this stage
    best_bleu: float = -1.0


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def translate(
    learner: Learner, sources: Sequence[Sentence], width: int, report: Report | None = None
) -> list[Tokens]:
    """Search in batches of similar length."""
    learner.network.eval()
    order = sorted(range(len(sources)), key=lambda place: len(sources[place].tokens))
    found: dict[int, Tokens] = {}
    for start in range(0, len(order), 32):
        places = order[start : start + 32]
        targets = learner.search([sources[place] for place in places], width)
        found.update(zip(places, targets, strict=True))
        if report:
            report("Translating", len(found), len(sources))
    return [found[place] for place in range(len(sources))]


class Training:
    """Runs stages in turn. The weights left are the best on dev in the last, or else its final."""

    def __init__(
        self, learner: Learner, stages: Sequence[Stage], dev: Sequence[Pair], settings: Settings
    ) -> None:
        self._learner, self._stages, self._settings = learner, stages, settings
        self._dev = dev[:: 1 + len(dev) // _DEV_SENTENCES]
        self._weights = dict(learner.network.named_parameters())
        self._optimizer = self._new_optimizer()
        self._best: dict[str, Tensor] = {}
        run = (stages, dev, msgspec.structs.replace(settings, checkpoint=None))
        self._at = Position(sha256(msgspec.json.encode(run)).hexdigest())

    def run(self, report: Report) -> None:
        self._resume()
        while self._at.stage < len(self._stages):
            self._run_stage(self._stages[self._at.stage], report)
            self._at = Position(self._at.run, self._at.stage + 1)
            self._optimizer = self._new_optimizer()
        _assign(self._weights, self._best)

    def _run_stage(self, stage: Stage, report: Report) -> None:
        at, seed = self._at, self._settings.seed
        per_epoch = len(_batches(stage, ""))
        steps, saved = per_epoch * stage.epochs, time.monotonic()
        batches: list[list[Pair]] = []
        while (done := self._share_done(stage, steps)) < 1:
            began = time.monotonic()
            epoch, place = divmod(at.step, per_epoch)
            if place == 0 or not batches:
                batches = _batches(stage, f"{seed} {stage.name} {epoch}")
            # Seeding each step makes a resumed run the same as an unbroken one.
            torch.manual_seed((seed * 10_000_019 + at.step) % 2**63)
            rate = min((done + 1 / steps) / _WARM_UP, 1 - done)
            self._step(batches[place], stage.learning_rate * rate)
            at.step += 1
            at.seconds += time.monotonic() - began
            epoch_ends = at.step % per_epoch == 0 or self._share_done(stage, steps) >= 1
            if epoch_ends and stage is self._stages[-1] and self._dev:
                self._keep_if_best()
            if epoch_ends or time.monotonic() - saved > _SAVE_SECONDS:
                self._save()
                saved = time.monotonic()
            report(stage.name, min(round(self._share_done(stage, steps) * steps), steps), steps)

    def _share_done(self, stage: Stage, steps: int) -> float:
        """By steps or, if sooner, by the stage's share of the time allowed."""
        by_steps = self._at.step / steps if steps else 1.0
        if self._settings.minutes is None:
            return by_steps
        work = sum(len(each.pairs) * each.epochs for each in self._stages)
        allowed = 60 * self._settings.minutes * len(stage.pairs) * stage.epochs / max(work, 1)
        return max(by_steps, self._at.seconds / max(allowed, 1e-9))

    def _step(self, batch: Sequence[Pair], learning_rate: float) -> None:
        self._learner.network.train()
        self._optimizer.param_groups[0]["lr"] = learning_rate
        torch.autograd.backward(self._learner.loss(batch))
        nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()

    def _keep_if_best(self) -> None:
        found = translate(self._learner, [pair.source for pair in self._dev], width=1)
        references = [" ".join(pair.target) for pair in self._dev]
        scorer = BLEU(tokenize="none", force=True)
        bleu = scorer.corpus_score([" ".join(tokens) for tokens in found], [references]).score
        if bleu >= self._at.best_bleu:
            self._at.best_bleu = bleu
            self._best = {name: each.detach().clone() for name, each in self._weights.items()}

    def _new_optimizer(self) -> torch.optim.Optimizer:
        weights = self._weights.values()
        return torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0.05, fused=True)

    def _save(self) -> None:
        if self._settings.checkpoint is None:
            return
        tensors = {f"now/{name}": each.detach() for name, each in self._weights.items()}
        tensors |= {f"best/{name}": each for name, each in self._best.items()}
        for place, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{place}/{key}": each for key, each in state.items()}
        metadata = {"position": msgspec.json.encode(self._at).decode()}
        # Copies, because a GPU keeps an LSTM's weights in one block, which safetensors refuses.
        copies = {name: each.to("cpu", copy=each.is_cuda) for name, each in tensors.items()}
        with files.replacing(self._settings.checkpoint) as stream:
            stream.write(safetensors.torch.save(copies, metadata))

    def _resume(self) -> None:
        path = self._settings.checkpoint
        if path is None or not path.exists():
            return
        try:
            with safetensors.safe_open(path, "pt") as stored:
                at = msgspec.json.decode((stored.metadata() or {})["position"], type=Position)
        except (safetensors.SafetensorError, KeyError, msgspec.MsgspecError):
            return
        if at.run != self._at.run:
            return
        groups: dict[str, dict[str, Tensor]] = {"now": {}, "best": {}}
        for key, tensor in safetensors.torch.load(path.read_bytes()).items():
            group, _, name = key.rpartition("/")
            groups.setdefault(group, {})[name] = tensor
        _assign(self._weights, groups.pop("now"))
        self._at, self._best = at, groups.pop("best")
        state = {int(group.partition("/")[2]): values for group, values in groups.items()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})


@torch.no_grad()
def _assign(weights: dict[str, nn.Parameter], values: dict[str, Tensor]) -> None:
    for name, value in values.items():
        weights[name].copy_(value)


def _batches(stage: Stage, seed: str) -> list[list[Pair]]:
    """Shuffled batches of pairs of about one length, so that little work goes into padding."""
    shuffler = random.Random(seed)
    pairs = sorted(
        stage.pairs,
        key=lambda pair: (len(pair.source.tokens), len(pair.target) + 6 * shuffler.random()),
    )
    size = stage.batch_size
    batches = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    shuffler.shuffle(batches)
    return batches
