"""The file that holds a trained model: a zip of a JSON manifest and named parts.

Parts are data (JSON, arrays without pickles, safetensors), so loading a model runs no code from it.
"""

import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from signloci.support import files, limits
from signloci.support.errors import SignlociError

_MANIFEST = "manifest.json"


class Manifest(msgspec.Struct, kw_only=True):
    """What a model is, what it learned from and how well it did."""

    task: str  # "tagger", "resolver" or "translator"
    method: str
    version: int  # of the layout of this method's parts
    convention: str = ""
    data: list[str] = []  # names of the training files, without their folders
    scores: dict[str, float] = {}
    settings: dict[str, Any] = {}


def check_target(path: Path) -> None:
    """A model replaces only another model: a slip in `-o` must not cost a transcript."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if _MANIFEST in archive.namelist():
            return
    raise SignlociError(
        "this exists and is not a signloci model, so it is not replaced.",
        "Choose another name for the model.",
        path=path,
    )


def save(path: Path, manifest: Manifest, parts: Mapping[str, bytes]) -> None:
    check_target(path)
    members = {_MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)), **parts}
    with files.replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            # A bare ZipInfo has a fixed date, so equal models are equal files.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def load(path: Path, task: str, versions: Mapping[str, int]) -> tuple[Manifest, dict[str, bytes]]:
    """Read a model for `task`. `versions` gives the newest layout known for each method."""
    with files.reading(path) as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                if sum(member.file_size for member in archive.infolist()) > limits.MODEL_BYTES:
                    raise damaged(path, f"over {limits.MODEL_BYTES // limits.MEGABYTE} MB unpacked")
                manifest = msgspec.json.decode(archive.read(_MANIFEST), type=Manifest)
                _check(manifest, path, task, versions)
                names = [name for name in archive.namelist() if name != _MANIFEST]
                return manifest, {name: archive.read(name) for name in names}
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            RuntimeError,
            ValueError,
        ) as error:
            raise damaged(path, error) from None


def damaged(path: Path, detail: object) -> SignlociError:
    """The error for a model whose parts do not make sense."""
    return SignlociError(
        f"not a signloci model, or a damaged one ({detail}).",
        "Copy it again, or train it again with `signloci train`.",
        path=path,
    )


def _check(manifest: Manifest, path: Path, task: str, versions: Mapping[str, int]) -> None:
    if manifest.task != task:
        raise SignlociError(
            f"this model is a {manifest.task}, not a {task}.",
            f"Make one with `signloci train {task}`.",
            path=path,
        )
    if manifest.version > versions.get(manifest.method, 0):
        raise SignlociError(
            f"made by a newer signloci (method {manifest.method!r}, version {manifest.version}).",
            "Upgrade signloci.",
            path=path,
        )
