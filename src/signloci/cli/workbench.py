"""`signloci serve` and `signloci export`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from signloci.cli import llm
from signloci.cli.groups import main
from signloci.cli.shared import PATH, model_options, note, pose_options, read_options
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

if TYPE_CHECKING:
    from signloci.workbench.intake import Added, Intake
    from signloci.workbench.server import Server
    from signloci.workbench.team import Annotator, Team

_FORMATS = ("eaf", "conllu", "conll", "csv", "jsonl", "html")


@main.command()
@click.argument("project", type=PATH)
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=PATH)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The default is 8737.")
@click.option(
    "--media",
    multiple=True,
    type=PATH,
    metavar="FOLDER",
    help="Show the videos in this folder. A folder given as INPUT counts too; no other does.",
)
@click.option("--blind", is_flag=True, help="Hide the model's suggestions from everybody.")
@click.option("--annotator", multiple=True, metavar="NAME", help="Make this person's layer.")
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Let other computers in, each by a secret link. 0.0.0.0 is every address.",
)
@click.option(
    "--server-name",
    multiple=True,
    metavar="NAME",
    help="A name that others will type. Behind a proxy, its whole address: https://NAME",
)
@click.option(
    "--certificate", type=PATH, metavar="FILE", help="For HTTPS: a PEM file with its key."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the page in your browser.")
@pose_options
@model_options
@llm.asking_options
@read_options
def serve(project: Path, inputs: tuple[Path, ...], **options: Any) -> None:
    """See and correct the labels in a web page, beside the video.

    PROJECT is one file, such as study.signloci, that holds the transcripts and everybody's work.
    It is made if need be. INPUT is a transcript, or a folder of them, to add.
    """
    from signloci.corpus.batch.planning import relative_names

    def take(*names: str) -> dict[str, Any]:
        return {name: options.pop(name) for name in names}

    paths = relative_names(inputs)
    pose = take("pose", "video", "pose_fps", "mirrored")
    if (pose["pose"] or pose["video"]) and len(paths) != 1:
        raise click.UsageError("--pose and --video belong to one transcript.")
    media = [*options.pop("media"), *(path for path in inputs if path.is_dir())]
    serving = take("port", "blind", "annotator", "host", "server_name", "certificate")
    serving |= take("open_browser")
    models, asking = llm.models(options)
    if click.get_current_context().get_parameter_source("resolver") is ParameterSource.DEFAULT:
        models["resolver"] = None
    add = partial(_add_paths, paths=paths, media=media, pose=pose, progress=asking.progress)
    run(project, add, media=media, models=models, choices=options, **serving)


def _add_paths(
    intake: "Intake",
    paths: Mapping[Path, Path],
    media: Sequence[Path],
    pose: Mapping[str, Any],
    progress: Callable[[], AbstractContextManager[Report]],
) -> Iterator["Added"]:
    """Among several files, one that cannot be read is reported and passed over."""
    from signloci.formats.pose import find_beside
    from signloci.llm import ServerError
    from signloci.workbench.database import StorageError

    failures = 0
    for path, name in paths.items():
        reading = dict(pose)
        if not (pose["pose"] or pose["video"] or find_beside(path)):
            # The pose of an annotated copy still lies with the recordings.
            reading["pose"] = next(filter(None, (find_beside(each / name) for each in media)), ())
        try:
            with progress() as report:
                folder = PurePosixPath(*name.parent.parts)
                added = intake.add_path(path, folder, report=report, **reading)
        except SignlociError as error:
            failures += 1
            if failures == len(paths) or isinstance(error, ServerError | StorageError):
                raise
            note(error)
        else:
            yield from added


def run(
    project: Path,
    add: Callable[["Intake"], Iterable["Added"]],
    port: int | None = None,
    *,
    open_browser: bool = False,
    media: Iterable[Path] = (),
    blind: bool = False,
    annotator: Iterable[str] = (),
    host: str = "127.0.0.1",
    server_name: Iterable[str] = (),
    certificate: Path | None = None,
    models: Mapping[str, Any] = {},
    choices: Mapping[str, Any] = {},
) -> None:
    """Add transcripts, then serve the project until Ctrl+C."""
    import webbrowser

    from signloci.workbench.models import Models
    from signloci.workbench.server import Server
    from signloci.workbench.service import Workbench
    from signloci.workbench.store import Project

    with Project(project, create=True) as opened, closing(Models(opened, **models)) as chosen:
        if opened.backup:
            note(f"Upgraded the project. The earlier file is kept as {opened.backup}.")
        workbench = Workbench(opened, chosen, media=media, blind=blind, choices=choices)
        for added in add(workbench.intake):
            _print_added(added, workbench.recordings.hints(added.id))
        chosen.refresh(lambda name: note(f"Making new suggestions for {name}."), asked_only=True)
        team = opened.team
        people = [team.join(name, blind=blind and not team.named(name)) for name in annotator]
        server = Server(workbench, host, port, server_name, certificate)
        _print_links(server, team, people)
        if open_browser:
            webbrowser.open(server.link())
        with suppress(KeyboardInterrupt):
            server.run()
    note(f"Stopped. All edits are saved in {project}.")


def _print_added(added: "Added", hints: Iterable[str]) -> None:
    from signloci.pipeline.summary import Summary

    if added.status == "same":
        note(f"{added.name} is already in the project.")
    else:
        note(f"{added.status.capitalize()} {added.name}. It has {Summary.of([added.document])}.")
    notes = () if added.status == "same" else added.document.notes
    for remark in (*added.remarks, *notes, *hints):
        note(f"  {remark}")


def _print_links(server: "Server", team: "Team", people: Iterable["Annotator"]) -> None:
    click.echo(server.link())
    if not server.is_shared:
        note("Open that address in your browser. Ctrl+C stops the workbench.")
        return
    note("That link is yours alone: it opens every layer. Ctrl+C stops the workbench.")
    for person in people:
        if person.has_link:
            note(f"{person.name} has a link already. The project's page can replace it.")
        else:
            click.echo(f"{person.name}: {server.link(team.new_secret(person.id))}")
    if server.address.startswith("http:"):
        note("Without --certificate, others on the network can read what the page loads.")


@main.command()
@click.argument("project", type=PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    type=PATH,
    metavar="OUT",
    help=f"A file, whose extension picks the format (.{' .'.join(_FORMATS)}), or a folder.",
)
@click.option(
    "--to",
    type=click.Choice(_FORMATS, False),
    help="The format of the files in the folder OUT. The default is eaf.",
)
@click.option("--layer", metavar="NAME", help="Whose labels. Needed if several people have any.")
@click.option("--document", multiple=True, metavar="NAME", help="This transcript only.")
@click.option(
    "--drafts/--no-drafts",
    default=None,
    help="Whether the model's labels stand, marked as its own, where no person gave one. "
    "They do, but for a blind layer and for .conll, which cannot mark them.",
)
@click.option(
    "--frames",
    multiple=True,
    type=PATH,
    metavar="FOLDER",
    help="Put frames of the videos in this folder into the report. They show people's faces.",
)
@click.option("--overwrite", is_flag=True, help="Let the output replace the original transcript.")
def export(
    project: Path,
    output: Path,
    to: str | None,
    layer: str | None,
    document: tuple[str, ...],
    drafts: bool | None,
    frames: tuple[Path, ...],
    overwrite: bool,
) -> None:
    """Write one layer of a workbench project, in a form that `train` and `score` take."""
    from signloci import formats
    from signloci.workbench.export import Export, choose_layer, choose_transcripts, unfinished
    from signloci.workbench.models import Models
    from signloci.workbench.store import Project

    extension = formats.format_of(output)
    is_folder = output.is_dir() or not extension or (to is not None and extension not in _FORMATS)
    if to and not is_folder and to != extension:
        raise click.UsageError(f"--to {to} contradicts the name {output.name}.")
    with Project(project) as opened, closing(Models(opened)) as models:
        person = choose_layer(opened, layer)
        transcripts = choose_transcripts(opened, document)
        to = to or ("eaf" if is_folder else extension)
        job = Export(opened, models, person, transcripts, to, drafts, frames)
        whose = f"the labels of {person.name}{', over the model’s' if job.drafts else ''}"
        for path, remarks in job.write(output, is_folder=is_folder, overwrite=overwrite):
            note(f"Wrote {path}: {whose}.")
            for remark in remarks:
                note(f"  {remark}")
        for warning in unfinished(opened, person, transcripts).warnings:
            note(warning)
