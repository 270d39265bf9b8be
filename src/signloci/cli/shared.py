"""Options and printing that several commands share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from signloci.support.progress import Report

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
"""Not checked by click: a missing file is bad input (status 1), not a bad call (status 2)."""

convention_option = click.option(
    "--convention",
    metavar="C",
    help="dgs, lse, swl, asl, asl-textbook, bsl, auslan, ngt, phoenix, lsf, libras, lgp, finsl, "
    "plain, or a TOML file. Recognised if left out.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
data_option = click.option(
    "--data",
    type=PATH,
    envvar="SIGNLOCI_DATA",
    help="The folder that `signloci data get` fills. Also set by SIGNLOCI_DATA.",
)

_NAMED = {
    "gloss": "glosses, where the hands are not apart",
    "right": "the right hand's glosses",
    "left": "the left hand's glosses",
    "translation": "the translation",
    "mouthing": "mouthings",
    "pos": "parts of speech",
    "utterance": "the utterances",
    "role-shift": "role shift, where the signer quotes or acts someone else",
}


def stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


# These two give keyword arguments for `pipeline.read_all`, and the third for `pipeline.annotate`.
read_options = stacked(
    convention_option,
    click.option("--point", multiple=True, metavar="REGEX", help="Glosses that match are points."),
    *(
        click.option(
            f"--{name}",
            multiple=True,
            metavar="NAME",
            help=f"The tier or column with {holds}. Repeat it for each signer.",
        )
        for name, holds in _NAMED.items()
    ),
    click.option(
        "--pause",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help="A gap this long between signs ends an utterance.",
    ),
    click.option(
        "--encoding", metavar="NAME", help="Of text that is not Unicode or Western, such as cp1251."
    ),
)
pose_options = stacked(
    click.option(
        "--pose",
        multiple=True,
        metavar="[SIGNER=]FILE",
        help="OpenPose JSON, a .pose file or a folder of frames. Looked for beside the input.",
    ),
    click.option(
        "--video", multiple=True, metavar="[SIGNER=]FILE", help="Estimate pose from this."
    ),
    click.option(
        "--pose-fps",
        type=click.FloatRange(1, 1000),
        metavar="N",
        help="The frame rate, where the pose does not state it or states it wrongly.",
    ),
    click.option("--mirrored", is_flag=True, help="The video shows the signer as a mirror would."),
)
model_options = stacked(
    click.option(
        "--resolver",
        default="loci",
        metavar="loci|paper|llm|MODEL",
        help="The locus tracker (the default), Yin et al.'s multigraph, a language model, or a "
        "trained model.",
    ),
    click.option("--tagger", type=PATH, metavar="MODEL", help="From `signloci train tagger`."),
    click.option("--translator", metavar="llm|MODEL", help="Adds draft translations."),
)


def note(message: object) -> None:
    """Progress and warnings go to standard error."""
    click.echo(message, err=True)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print to standard output. Cells stay text, and fractions get two decimals."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    body = [list(row) for row in rows]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column, name in enumerate(header):
        numeric = any(isinstance(row[column], int | float) for row in body)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in body:
        table.add_row(*(Text(_cell(value)) for value in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    if title:
        console.print(Text(title, style="bold"))
    console.print(table)
    console.print()


def _cell(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)


@contextmanager
def progress() -> Iterator[Report]:
    """Gives the `report(task, done, total)` callback that long-running library calls take."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress, TaskID

    console = Console(stderr=True)
    bars: dict[str, TaskID] = {}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as display:

        def report(task: str, done: int, total: int) -> None:
            if task not in bars:
                bars[task] = display.add_task(escape(task))
            display.update(bars[task], completed=done, total=total)

        yield report
