"""How a long call tells its caller how far it has come."""

from collections.abc import Callable

Report = Callable[[str, int, int], None]
"""Called with the name of a task, the steps done, and the steps in all."""


def silent(task: str, done: int, total: int) -> None:
    """The Report of a caller who wants no progress."""
