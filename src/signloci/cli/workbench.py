"""`signloci serve` and `signloci export`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.groups import main
from signloci.cli.shared import PATH, model_options, note, pose_options, progress, read_options
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci.document import Document
    from signloci.workbench.server import Server
    from signloci.workbench.store import Layer, Project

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
@click.option("--server-name", multiple=True, metavar="NAME", help="A name that others will type.")
@click.option(
    "--certificate", type=PATH, metavar="FILE", help="For HTTPS: a PEM file with its key."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the page in your browser.")
@pose_options
@model_options
@read_options
def serve(project: Path, inputs: tuple[Path, ...], **options: Any) -> None:
    """See and correct the labels in a web page, beside the video.

    PROJECT is one file, such as study.signloci, that holds the transcripts and everybody's work.
    It is made if need be. INPUT is a transcript, or a folder of them, to add.
    """
    from functools import partial

    from signloci import pipeline
    from signloci.corpus.batch import relative_names

    def take(*names: str) -> dict[str, Any]:
        return {name: options.pop(name) for name in names}

    paths = relative_names(inputs)
    if (options["pose"] or options["video"]) and len(paths) != 1:
        raise click.UsageError("--pose and --video belong to one transcript.")
    media = [*options.pop("media"), *(path for path in inputs if path.is_dir())]
    serving = take("port", "blind", "annotator", "host", "server_name", "certificate")
    serving |= take("open_browser")
    annotate = partial(pipeline.annotate, **take("resolver", "tagger", "translator"))
    serving["subfolders"] = {
        str(path): PurePosixPath(*name.parent.parts) for path, name in paths.items()
    }
    documents = _read(paths, media, options)
    run(project, documents, media=media, annotate=annotate, read=options, **serving)


def _read(
    paths: Mapping[Path, Path], media: Sequence[Path], options: Mapping[str, Any]
) -> Iterator["Document"]:
    """Among several files, one that cannot be read is reported and passed over."""
    from signloci import pipeline
    from signloci.formats.pose import find_beside

    failures = 0
    for path, name in paths.items():
        reading = dict(options)
        if not (options["pose"] or options["video"] or find_beside(path)):
            # The pose of an annotated copy still lies with the recordings.
            reading["pose"] = next(filter(None, (find_beside(each / name) for each in media)), ())
        try:
            with progress() as report:
                documents = pipeline.read_all(path, report=report, **reading)
        except SignlociError as error:
            failures += 1
            if failures == len(paths):
                raise
            note(error)
        else:
            yield from documents


def run(
    project: Path,
    documents: Iterable["Document"] = (),
    port: int | None = None,
    *,
    open_browser: bool = False,
    media: Iterable[Path] = (),
    blind: bool = False,
    annotator: Iterable[str] = (),
    host: str = "127.0.0.1",
    server_name: Iterable[str] = (),
    certificate: Path | None = None,
    annotate: Callable[["Document"], object] | None = None,
    read: Mapping[str, Any] | None = None,
    subfolders: Mapping[str, PurePosixPath] = {},
) -> None:
    """Annotate and add the documents, then serve the project until Ctrl+C."""
    import webbrowser

    from signloci import pipeline
    from signloci.workbench.server import Server
    from signloci.workbench.service import Settings, Workbench
    from signloci.workbench.store import Project
    from signloci.workbench.versions import carry_over

    settings = Settings(
        media=media, blind=blind, annotate=annotate or pipeline.annotate, read=read or {}
    )
    with Project(project, create=True) as opened:
        workbench = Workbench(opened, settings)
        for document, key, name, is_new in opened.add(documents, settings.annotate, subfolders):
            done = "Updated" if opened.earlier_versions(key) else "Added"
            note(f"{done} {name}." if is_new else f"{name} is already in the project.")
            remarks = [*carry_over(opened, key), *(document.notes if is_new else ())]
            for remark in [*remarks, *workbench.hints(document)]:
                note(f"  {remark}")
        layers = [opened.join(name, blind=blind) for name in annotator]
        server = Server(workbench, host, port, server_name, certificate)
        _print_links(server, opened, layers)
        if open_browser:
            webbrowser.open(server.link())
        with suppress(KeyboardInterrupt):
            server.run()
    note(f"Stopped. All edits are saved in {project}.")


def _print_links(server: "Server", project: "Project", layers: Iterable["Layer"]) -> None:
    click.echo(server.link())
    if not server.is_shared:
        note("Open that address in your browser. Ctrl+C stops the workbench.")
        return
    note("That link is yours alone: it opens every layer. Ctrl+C stops the workbench.")
    for layer in layers:
        if layer.has_link:
            note(f"{layer.name} has a link already. The project's page can replace it.")
        else:
            click.echo(f"{layer.name}: {server.link(project.new_secret(layer.id))}")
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
@click.option("--overwrite", is_flag=True, help="Let the output replace the original transcript.")
def export(
    project: Path,
    output: Path,
    to: str | None,
    layer: str | None,
    document: tuple[str, ...],
    drafts: bool | None,
    overwrite: bool,
) -> None:
    """Write one layer of a workbench project, in a form that `train` and `score` take."""
    from signloci import formats
    from signloci.workbench.export import Export, choose_layer, choose_transcripts
    from signloci.workbench.store import Project

    extension = formats.format_of(output)
    is_folder = output.is_dir() or not extension or (to is not None and extension not in _FORMATS)
    if to and not is_folder and to != extension:
        raise click.UsageError(f"--to {to} contradicts the name {output.name}.")
    with Project(project) as opened:
        chosen = choose_layer(opened, layer)
        transcripts = choose_transcripts(opened, document)
        job = Export(opened, chosen, transcripts, to or ("eaf" if is_folder else extension), drafts)
        whose = f"the labels of {chosen.name}{', over the model’s' if job.drafts else ''}"
        for path, backup in job.write(output, is_folder=is_folder, overwrite=overwrite):
            note(f"Wrote {path}: {whose}.")
            if backup:
                note(f"  The earlier file held work that this one lacks. It is kept as {backup}.")
