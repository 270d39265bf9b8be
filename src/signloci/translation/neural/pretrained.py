"""`--method pretrained`: fine-tune a Hugging Face sequence-to-sequence model.

Weights are read only from safetensors, and no code that comes with a model is run.
"""

import logging
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError
from torch import Tensor

from signloci.support.errors import SignlociError, require_extra
from signloci.support.progress import Report, silent
from signloci.translation.base import Direction, Pair, Sentence, Settings, Tokens, TrainingData
from signloci.translation.neural import training
from signloci.translation.neural.training import Stage, Training

BEAM_WIDTH = 4
_EPOCHS = 10
_PIECES = 512  # the longest input and output
_CASES = "gloss_cases.json"
_MODEL_FILE = re.compile(r"model/(\w[\w.-]*\.(?:json|safetensors|model|spm|txt))")
_ESCAPED = re.compile(r"& ?# ?(\d{1,7}) ?;")


class Alphabet:
    """Spells a character that the tokenizer would lose as `&#241;`, and reads that back."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._spelling = {" ": " ", "&": "&#38;", "<": "&#60;"}  # < opens special tokens

    def escape(self, text: str) -> str:
        for character in set(text) - self._spelling.keys():
            probe = f"a{character}a"
            ids = self._tokenizer.encode(probe, add_special_tokens=False)
            kept = self._tokenizer.decode(ids, clean_up_tokenization_spaces=False) == probe
            self._spelling[character] = character if kept else f"&#{ord(character)};"
        return "".join(self._spelling[character] for character in text)

    @staticmethod
    def unescape(text: str) -> str:
        def character(found: re.Match[str]) -> str:
            code = int(found[1])
            return chr(code) if code <= sys.maxunicode and not 0xD800 <= code < 0xE000 else ""

        return _ESCAPED.sub(character, text)


class PretrainedEngine:
    """`cases` gives each gloss as the corpus types it: the model learns them in lower case."""

    def __init__(self, base: str | Path, cases: dict[str, str]) -> None:
        require_extra("pretrained", "transformers")
        import transformers

        transformers.utils.logging.set_verbosity(logging.ERROR)
        transformers.utils.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
            base, trust_remote_code=False
        )
        self.network: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            base,
            trust_remote_code=False,
            use_safetensors=True,
            attn_implementation="eager",
            dtype=torch.float32,
        ).to(training.device())
        self.alphabet = Alphabet(self._tokenizer)
        self._cases = cases
        self._upper = sum(gloss.isupper() for gloss in cases.values()) > len(cases) / 2

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        targets = [" ".join(pair.target) for pair in batch]
        encoded = self._encode([text.lower() if self._cases else text for text in targets])
        labels = encoded["input_ids"].masked_fill(encoded["attention_mask"] == 0, -100)
        sources = self._encode([" ".join(pair.source.tokens) for pair in batch])
        loss: Tensor = self.network(**sources, labels=labels).loss
        return loss

    def search(self, sources: Sequence[Sentence], width: int) -> list[Tokens]:
        encoded = self._encode([" ".join(source.tokens) for source in sources])
        longest = min(3 * encoded["input_ids"].size(1) + 20, _PIECES)
        ids = self.network.generate(
            **encoded, num_beams=width, do_sample=False, max_new_tokens=longest, min_new_tokens=1
        )
        texts = self._tokenizer.batch_decode(
            ids, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return [tuple(map(self._as_typed, self.alphabet.unescape(text).split())) for text in texts]

    def decode(self, sources: Sequence[Sentence], report: Report = silent) -> list[Tokens]:
        return training.translate(self, sources, BEAM_WIDTH, report)

    def parts(self) -> dict[str, bytes]:
        with TemporaryDirectory() as folder:
            self.network.save_pretrained(folder)
            self._tokenizer.save_pretrained(folder)
            saved = {f"model/{path.name}": path.read_bytes() for path in Path(folder).iterdir()}
        return {_CASES: msgspec.json.encode(self._cases), **saved}

    def _encode(self, texts: list[str]) -> dict[str, Tensor]:
        escaped = [self.alphabet.escape(text) for text in texts]
        encoded = self._tokenizer(
            escaped, padding=True, truncation=True, max_length=_PIECES, return_tensors="pt"
        )
        return {
            key: encoded[key].to(self.network.device) for key in ("input_ids", "attention_mask")
        }

    def _as_typed(self, token: str) -> str:
        return self._cases.get(token, token.upper() if self._upper else token)


def train(data: TrainingData, settings: Settings, report: Report = silent) -> PretrainedEngine:
    remedy = (
        "Give --base the name or folder of a sequence-to-sequence model with safetensors weights."
    )
    if not settings.base:
        raise SignlociError("--method pretrained needs a model to start from.", remedy)
    cases = {}
    if settings.direction is Direction.TEXT2GLOSS:
        counts = Counter(gloss for pair in data.train for gloss in pair.target)
        cases = {gloss.lower(): gloss for gloss, _ in reversed(counts.most_common())}
    try:
        engine = PretrainedEngine(settings.base, cases)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise SignlociError(f"cannot be loaded: {cause}", remedy, path=settings.base) from None
    stages = [Stage("Fine-tuning", data.train, settings.epochs or _EPOCHS, 1e-3, 16)]
    if data.silver:
        stages.insert(0, Stage("Pretraining", data.silver, 1, 1e-3, 16))
    Training(engine, stages, data.dev, settings).run(report)
    return engine


def load(parts: Mapping[str, bytes]) -> PretrainedEngine:
    cases = msgspec.json.decode(parts[_CASES], type=dict[str, str])
    # Windows cannot remove a file whose weights are still mapped into memory.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, content in parts.items():
            if found := _MODEL_FILE.fullmatch(name):
                (Path(folder) / found[1]).write_bytes(content)
        try:
            return PretrainedEngine(Path(folder), cases)
        except (OSError, RuntimeError, SafetensorError) as error:
            raise ValueError("its weights cannot be read") from error
