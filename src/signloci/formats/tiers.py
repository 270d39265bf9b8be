"""What ELAN files and tables share about tiers and columns: naming them, and refusing them."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from signloci.formats import evidence
from signloci.support.errors import SignlociError

NAME_THE_GLOSSES = "--right NAME --left NAME, or --gloss NAME where the hands are not apart"
IGNORED = "you chose not to read it"

_CLOSE = 0.75  # difflib's ratio for one slip of the finger in a name of four letters


class TierInfo(NamedTuple):
    name: str
    annotations: int
    participant: str
    examples: tuple[str, ...]

    @classmethod
    def of(cls, name: str, values: Iterable[str], participant: str = "") -> "TierInfo":
        filled = [value for value in values if value.strip()]
        return cls(name, len(filled), participant, tuple(dict.fromkeys(filled[:50]))[:3])


class TierError(SignlociError):
    """A refusal that the user can answer by naming some of `tiers`."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        path: Path | str | None = None,
        tiers: Sequence[TierInfo] = (),
    ) -> None:
        super().__init__(cause, remedy, path=path)
        self.tiers = list(tiers)


def listed(given: Iterable[str]) -> str:
    names = [repr(name[:60]) for name in given if name]
    return ", ".join(names[:40]) + (f" and {len(names) - 40} more" if len(names) > 40 else "")


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def no_such(what: str, name: str, option: str, among: Iterable[str]) -> tuple[str, str]:
    """The cause and the remedy, where an option names a tier, column or field that is not there."""
    return f"no {what} {name!r} among {listed(among)}.", f"Give {flag(option)} one of these names."


def called(asked: str, names: Iterable[str], signers: Iterable[str] = ()) -> list[str]:
    """The tier of this name, and each signer's: `gaze` is `Gaze_A`, `S2 gaze` and `Gaze Ana`."""
    stem = evidence.words(asked)
    known = {"signer", *(word for signer in signers for word in evidence.words(signer))}

    def matches(name: str) -> bool:
        own = evidence.words(name)
        rest = (word for word in own if word not in stem)
        return evidence.loose(name) == evidence.loose(asked) or (
            bool(stem)
            and tuple(word for word in own if word in stem) == stem
            and all(word in known or evidence.is_signer_mark(word) for word in rest)
        )

    return list(filter(matches, names))


def is_close(asked: str, name: str) -> bool:
    """Whether `asked` may be `name` mistyped."""
    loose = evidence.loose(asked[:200]), evidence.loose(name[:200])
    return SequenceMatcher(None, *loose).ratio() >= _CLOSE


def passed_over(what: str, names: Sequence[str]) -> str:
    """The note on tiers or columns that look like glosses and were not read as such."""
    return (
        f"Not read as glosses, though they look like them: {listed(names)}. To change that, name "
        f"every {what} of glosses: {NAME_THE_GLOSSES}."
    )
