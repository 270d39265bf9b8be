"""What a user may say about a file when its layout is not recognised."""

import math
from collections.abc import Sequence
from os import PathLike
from typing import Any, ClassVar

from msgspec import Struct

from signloci.support import files
from signloci.support.errors import SignlociError


class ReadOptions(Struct, frozen=True, kw_only=True):
    """The tuples name tiers or columns, one for each signer. Empty means: find them."""

    TIER_OPTIONS: ClassVar = (
        *("gloss", "right", "left", "translation", "mouthing", "pos", "utterance", "role_shift"),
    )

    convention: str = ""
    encoding: str = ""
    pause: float | None = None  # in seconds
    gloss: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    translation: tuple[str, ...] = ()
    mouthing: tuple[str, ...] = ()
    pos: tuple[str, ...] = ()
    utterance: tuple[str, ...] = ()
    role_shift: tuple[str, ...] = ()
    tier: tuple[str, ...] = ()  # to be put in Document.other_tiers
    ignore: tuple[str, ...] = ()  # not to be read, whatever they look like

    @classmethod
    def of(
        cls,
        convention: str | PathLike[str] | None = None,
        encoding: str | None = None,
        pause: float | None = None,
        **names: Any,
    ) -> "ReadOptions":
        """From a caller's arguments, in which one name may stand for a list of one."""
        if pause is not None and not (math.isfinite(pause) and pause > 0):
            raise SignlociError(
                f"{pause} is not the length of a pause.", "Give seconds, such as --pause 0.5."
            )
        if encoding:
            files.check_encoding(encoding)
        tiers = {option: several(given or ()) for option, given in names.items()}
        return cls(convention=str(convention or ""), encoding=encoding or "", pause=pause, **tiers)


def several(values: str | PathLike[str] | Sequence[str | PathLike[str]]) -> tuple[str, ...]:
    return tuple(map(str, [values] if isinstance(values, str | PathLike) else values))
