"""The command groups, and the one place where an error becomes a message and a status."""

import errno
import gc
import io
import sys
from typing import Any

import click

from signloci import __version__
from signloci.support.errors import SignlociError


class _Main(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # Signs hold no cycles, and at its usual pace the collector takes a twentieth of a run.
        gc.set_threshold(50_000)
        try:
            return super().invoke(ctx)
        except SignlociError as error:
            click.echo(error, err=True)
            ctx.exit(1)
        except OSError as error:
            # Merely asking whether a path exists raises these, so they can come from anywhere.
            if error.errno not in (errno.ENAMETOOLONG, errno.EACCES) or not error.filename:
                raise
            cause, remedy = f"cannot be used ({error.strerror}).", "Choose another name or folder."
            click.echo(SignlociError(cause, remedy, path=error.filename), err=True)
            ctx.exit(1)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="signloci")
def main() -> None:
    """Linear glosses, parts of speech, referents and translations for sign-language corpora.

    The output is a draft for a signer to check. Start with: signloci demo
    """


@main.group()
def train() -> None:
    """Train a tagger, resolver or translator on your own data."""


@main.group()
def score() -> None:
    """Compare predictions with gold labels."""


@main.group()
def reproduce() -> None:
    """Print the papers' tables beside ours."""
