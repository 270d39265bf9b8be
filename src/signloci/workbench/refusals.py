"""The ways in which the workbench says no, each with its HTTP status."""

from signloci.support.errors import SignlociError


class Refusal(SignlociError):
    """`details` go to the page beside the message."""

    status = 400

    def __init__(self, cause: str, **details: object) -> None:
        super().__init__(cause)
        self.details = details


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """The request was made on a state of things that no longer holds."""

    status = 409


class Removed(Refusal):
    status = 410


class TooLarge(Refusal):
    status = 413


def gone(what: str) -> Conflict:
    return Conflict(f"{what} is no longer there, so the edit was not saved.", reason="gone")
