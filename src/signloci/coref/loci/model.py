"""The tracker's weights: the shipped ones in `weights.toml`, or a user's in a model file."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated

import msgspec

from signloci.coref.loci import glossary
from signloci.coref.loci.functions import FUNCTIONS
from signloci.support import modelfile

SHIPPED = Path(__file__).with_name("weights.toml")
_METHOD, _VERSION, _PART = "loci", 1, "weights.toml"

MOST_CAUTION = 0.5
"""Beyond this, confidence would fall as probability rises."""

_Weight = Annotated[float, msgspec.Meta(ge=-100, le=100)]


class Model(msgspec.Struct, frozen=True):
    referent: dict[str, _Weight]
    function: dict[str, dict[str, _Weight]]
    caution: Annotated[float, msgspec.Meta(ge=0, le=MOST_CAUTION)] = 0.0

    def confidence(self, probability: float) -> float:
        """Calibrated. The tracker is too sure, as the answer may be none of its options."""
        return round(probability * (1 - self.caution * probability), 3)


def prior() -> Model:
    """The weights before any training."""
    return Model(
        {name: entry.prior for name, entry in glossary.REFERENT.items()},
        {function: dict.fromkeys(glossary.FUNCTION, 0.0) for function in FUNCTIONS},
    )


@cache
def shipped() -> Model:
    return _parse(SHIPPED.read_text(encoding="utf-8"))


def load(path: Path) -> Model:
    _, parts = modelfile.load(path, "resolver", {_METHOD: _VERSION})
    try:
        return _parse(parts[_PART].decode())
    except (KeyError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise modelfile.damaged(path, error) from None


def save(
    model: Model, path: Path, data: Sequence[str] = (), scores: Mapping[str, float] | None = None
) -> None:
    """`data` names the training files, and `scores` says how well the model did on them."""
    manifest = modelfile.Manifest(
        task="resolver",
        method=_METHOD,
        version=_VERSION,
        data=list(data),
        scores=dict(scores or {}),
    )
    modelfile.save(path, manifest, {_PART: as_text(model).encode()})


def as_text(model: Model) -> str:
    """TOML, with what each weight is for beside it."""
    lines = ["# Weights of the locus tracker, in log odds. docs/loci.md explains them."]
    lines += ["", f"caution = {model.caution:.2f}  # confidence = p * (1 - caution * p)"]
    lines += _table("referent", model.referent, glossary.REFERENT)
    for function, weights in model.function.items():
        lines += _table(f"function.{function}", weights, glossary.FUNCTION)
    return "\n".join(lines) + "\n"


def _table(title: str, weights: dict[str, float], entries: dict[str, glossary.Entry]) -> list[str]:
    rows = (
        f"{name:<25} = {weights[name]:5.2f}  # {entry.source}: {entry.says}"
        for name, entry in entries.items()
    )
    return ["", f"[{title}]", *rows]


@lru_cache(maxsize=4)
def _parse(text: str) -> Model:
    """Evidence that a file does not know, being older, keeps its prior weight."""
    found, start = msgspec.convert(tomllib.loads(text), Model), prior()
    return Model(
        start.referent | found.referent,
        {name: weights | found.function[name] for name, weights in start.function.items()},
        found.caution,
    )
