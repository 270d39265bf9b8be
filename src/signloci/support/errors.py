"""The one error that users see: file, place, cause and remedy."""

from importlib.util import find_spec
from os import PathLike
from typing import Self


class SignlociError(Exception):
    """Bad input. It prints as `story.eaf, line 3: cause.` with the remedy on the next line."""

    def __init__(
        self,
        cause: str,
        remedy: str = "",
        *,
        path: str | PathLike[str] | None = None,
        place: str = "",
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.path = path
        self.place = place

    def at(self, path: str | PathLike[str], place: str) -> Self:
        """For a caller that knows where the bad value stands."""
        self.path, self.place = path, place
        return self

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.path, self.place) if part)
        problem = f"{where}: {self.cause}" if where else self.cause
        return f"{problem}\n{self.remedy}" if self.remedy else problem


def require_extra(extra: str, *modules: str) -> None:
    """Stop with one line unless the modules that an optional extra brings are installed."""
    if not all(find_spec(module) for module in modules):
        raise SignlociError(
            f'This needs the {extra} extra. In the signloci folder, run: pip install ".[{extra}]"'
        )
