"""The tracker's weights, in a model file: the shipped one, or a user's."""

import io
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from signloci.coref.loci import migration
from signloci.coref.loci.network import Network
from signloci.support import modelfile

SHIPPED = Path(__file__).with_name("shipped.resolver")
_METHOD, _VERSION = "loci", 2
_LARGEST_WEIGHT = 1_000


class Model(NamedTuple):
    network: Network
    evidence: tuple[str, ...]  # the names of its inputs for an option
    point_evidence: tuple[str, ...]  # and for its point


@cache
def shipped() -> Model:
    manifest, parts = modelfile.load(SHIPPED, "resolver", {_METHOD: _VERSION})
    return _parse(manifest, parts)


def load(path: Path) -> Model:
    """A file is read once, for as long as it does not change."""
    status = path.stat() if path.is_file() else None
    return _load(path, status and (status.st_ino, status.st_mtime_ns, status.st_size))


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
        settings={"evidence": model.evidence, "point_evidence": model.point_evidence},
    )
    parts = {}
    for field, values in model.network._asdict().items():
        np.save(stream := io.BytesIO(), values.astype("<f2"), allow_pickle=False)
        parts[f"{field}.npy"] = stream.getvalue()
    modelfile.save(path, manifest, parts)


@lru_cache(maxsize=4)
def _load(path: Path, _stamp: object) -> Model:
    manifest, parts = modelfile.load(path, "resolver", {_METHOD: _VERSION})
    ours = shipped()
    try:
        if manifest.version == 1:
            text = parts["weights.toml"].decode()
            shifted = migration.shifted(ours.network, text, ours.evidence, ours.point_evidence)
            return ours._replace(network=shifted)
        found = _parse(manifest, parts)
        if found[1:] != ours[1:]:
            raise ValueError("its evidence is not the tracker's")
        if [each.shape for each in found.network] != [each.shape for each in ours.network]:
            raise ValueError("an array has the wrong size")
    except (KeyError, ValueError, TypeError, EOFError, RecursionError, MemoryError) as error:
        raise modelfile.damaged(path, error) from None
    return found


def _parse(manifest: modelfile.Manifest, parts: Mapping[str, bytes]) -> Model:
    streams = (io.BytesIO(parts[f"{field}.npy"]) for field in Network._fields)
    arrays = [np.lib.format.read_array(each).astype(np.float32) for each in streams]
    if not all((np.abs(each) <= _LARGEST_WEIGHT).all() for each in arrays):
        raise ValueError("a weight is out of range")
    names = manifest.settings
    return Model(Network(*arrays), tuple(names["evidence"]), tuple(names["point_evidence"]))
