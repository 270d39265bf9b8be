"""`signloci annotate` and `signloci convert`."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli import llm
from signloci.cli.groups import main
from signloci.cli.shared import (
    PATH,
    model_options,
    note,
    pose_options,
    progress,
    read_options,
    stacked,
)
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

if TYPE_CHECKING:
    from signloci.corpus.batch import Job, Outcome

_FORMATS = ("eaf", "conllu", "conll", "csv", "tsv", "jsonl", "txt", "html")


_in_and_out = stacked(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH),
    click.option(
        "-o",
        "--output",
        metavar="OUT",
        help=f"A file, whose extension picks the format (.{' .'.join(_FORMATS)}), or a folder.",
    ),
    click.option(
        "--to",
        metavar="F",
        type=click.Choice([*_FORMATS, *(f"{name}.gz" for name in _FORMATS)], False),
        help="The format of the files in the folder OUT. The default is eaf.",
    ),
    click.option(
        "--jobs",
        "workers",
        type=click.IntRange(1),
        metavar="N",
        help="Cores. The default is all.",
    ),
    click.option("--overwrite", is_flag=True, help="Let the output replace the input."),
    read_options,
)


@main.command()
@_in_and_out
@pose_options
@click.option("--no-pose", is_flag=True, help="Do not look for pose.")
@model_options
@llm.asking_options
@llm.requests_option
@click.option(
    "--replace",
    multiple=True,
    metavar="LABEL",
    help="Replace this label, such as upos or chain, or all, even where a person gave it.",
)
@click.option("--gold", type=PATH, metavar="FILE", help="Show errors against it in an HTML report.")
@click.option(
    "--frames",
    type=PATH,
    multiple=True,
    metavar="FOLDER",
    help="Add pictures from the videos in it to a report's errors. They show people's faces.",
)
def annotate(
    inputs: tuple[Path, ...],
    output: str | None,
    to: str | None,
    workers: int | None,
    overwrite: bool,
    no_pose: bool,
    replace: tuple[str, ...],
    gold: Path | None,
    frames: tuple[Path, ...],
    **reading: Any,
) -> None:
    """Add lexical glosses, parts of speech and referents.

    INPUT is a transcript or a folder of them. Labels that a person gave are kept, also those
    corrected in an earlier OUT.
    """
    from signloci.corpus.batch import Job, find_inputs
    from signloci.pipeline import labels_named

    models, choices = llm.models(reading)
    if reading["pose"] or reading["video"]:
        if no_pose:
            raise click.UsageError("--no-pose contradicts --pose and --video.")
        if len(find_inputs(inputs)) > 1:
            raise click.UsageError(
                "--pose and --video belong to one transcript. For several, put each one's pose "
                "beside it, under the same name."
            )
    if (gold or frames) and "html" not in (to or Path(output or "").name).lower():
        raise click.UsageError(f"--{'gold' if gold else 'frames'} is for a report: -o report.html")
    try:
        labels_named(replace)
    except SignlociError as error:
        raise click.BadParameter(str(error), param_hint="--replace") from None
    job = Job(
        reading=reading | {"pose": False} if no_pose else reading,
        **models,
        llm=choices.source,
        replace=replace,
        frames=frames,
        gold=gold,
        overwrite=overwrite,
    )
    if choices.requests_file:
        outcomes = _write_requests(job, inputs, output, to, choices)
    else:
        outcomes = _run(job, inputs, output, to, workers, choices.progress)
        if choices.source:
            llm.note_totals(job.resolver, job.translator)
            choices.finish()
    _exit_if_failed(outcomes)


@main.command()
@_in_and_out
@click.option("--lexical", is_flag=True, help="Write lexical glosses in place of the typed ones.")
def convert(
    inputs: tuple[Path, ...],
    output: str | None,
    to: str | None,
    workers: int | None,
    overwrite: bool,
    lexical: bool,
    **reading: Any,
) -> None:
    """Change the format, without running any model."""
    from signloci.corpus.batch import Job

    job = Job(
        reading=reading | {"pose": False}, annotate=False, lexical=lexical, overwrite=overwrite
    )
    _exit_if_failed(_run(job, inputs, output, to, workers, progress))


def _run(
    job: "Job",
    inputs: tuple[Path, ...],
    output: str | None,
    to: str | None,
    workers: int | None,
    bars: Callable[[], AbstractContextManager[Report]],
) -> "list[Outcome]":
    from signloci.corpus import batch

    if output is None:
        raise click.MissingParameter(param_type="option", param_hint="'-o' / '--output'")
    path, to = Path(output), _format_in_folder(output, to)
    outcomes: list[Outcome] = []

    def tell(outcome: "Outcome") -> None:
        outcomes.append(outcome)
        if outcome.error:
            note(outcome.error)

    with bars() as report:
        batch.run(job, inputs, path, to=to, workers=workers, report=report, tell=tell)
    _summarise(outcomes, path)
    return outcomes


def _write_requests(
    job: "Job", inputs: tuple[Path, ...], output: str | None, to: str | None, choices: llm.Choices
) -> "list[Outcome]":
    from signloci.corpus import batch

    if output:
        outcomes = batch.rehearse(job, inputs, Path(output), _format_in_folder(output, to))
    else:
        outcomes = batch.rehearse(job, inputs, None, None)
    errors = [outcome.error for outcome in outcomes if outcome.error]
    for error in errors:
        note(error)
    if len(errors) < len(outcomes):
        _note_found("Read", outcomes)
        choices.finish()
    return outcomes


def _format_in_folder(output: str, to: str | None) -> str | None:
    """None if the output is one file."""
    path = Path(output)
    if path.is_dir() or output.endswith(("/", "\\")) or not path.suffix:
        return to or "eaf"
    name = path.name.lower().removesuffix(".gz")
    if not to or not name.endswith(tuple(f".{each}" for each in _FORMATS)):
        return to
    if not path.name.lower().endswith((f".{to}", f".{to}.gz")):
        raise click.UsageError(f"--to {to} contradicts the name {path.name}.")
    return None


def _exit_if_failed(outcomes: "list[Outcome]") -> None:
    if any(outcome.error for outcome in outcomes):
        click.get_current_context().exit(1)


def _summarise(outcomes: "list[Outcome]", output: Path) -> None:
    sources_of: dict[str, list[Path]] = {}
    for outcome in outcomes:
        for text in outcome.notes:
            sources_of.setdefault(text, []).append(outcome.source)
    for text, (first, *others) in sources_of.items():
        note(f"{first.name}{f' and {len(others)} more' if others else ''}: {text}")
    done = [outcome for outcome in outcomes if outcome.found.documents]
    if done:
        _note_found(f"Wrote {output}", done)
    failed = [outcome.source.name for outcome in outcomes if outcome.error]
    skipped = sum(outcome.skipped for outcome in outcomes)
    if len(done) > 1 or skipped or failed:
        names = (
            f" ({', '.join(failed[:10])}{', ...' if len(failed) > 10 else ''})" if failed else ""
        )
        note(
            f"Files: {len(done)} done, {skipped} skipped as finished, {len(failed)} failed{names}."
        )


def _note_found(heading: str, outcomes: "list[Outcome]") -> None:
    from signloci.pipeline.summary import Summary

    total = Summary()
    for outcome in outcomes:
        total.add(outcome.found)
    note(f"{heading}: {total}.")
    if advice := total.advice():
        note(advice)
