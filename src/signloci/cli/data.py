"""`signloci data`: public corpora, from their publishers."""

import sys
from pathlib import Path

import click

from signloci.cli.groups import main
from signloci.cli.shared import data_option, note, print_table, progress
from signloci.support.errors import SignlociError


@main.group("data")
def data_group() -> None:
    """List and fetch public corpora."""


@data_group.command("list")
@click.argument("name", required=False)
@data_option
def list_(name: str | None, data: Path | None) -> None:
    """Show the corpora and how much of each you have, or the terms and files of one."""
    from signloci.corpus import datasets

    root = datasets.folder(data)
    if name:
        dataset = datasets.find(name)
        click.echo(_terms(name))
        for file in dataset.files:
            click.echo(f"\n{root / dataset.folder / file.name}")
            for line in (*file.urls, f"sha256 {file.sha256 or 'not known'}"):
                click.echo(f"  {line}")
        return
    rows = []
    for key, dataset in datasets.catalogue().items():
        home = root / dataset.folder
        have = sum(len(list(home.glob(file.name.format(id="*")))) for file in dataset.files)
        rows.append(
            (
                key,
                f"{have}" + ("" if dataset.takes_ids else f" of {len(dataset.files)}"),
                dataset.about,
            )
        )
    print_table(f"Corpora in {root}", ("name", "files here", "what it is"), rows)
    note("For terms and citation: signloci data list NAME")


@data_group.command()
@click.argument("name")
@click.argument("ids", nargs=-1)
@click.option("--pose", is_flag=True, help="With dgs-corpus: each transcript's OpenPose file too.")
@click.option("--yes", "-y", is_flag=True, help="Accept the terms without being asked.")
@click.option("--force", is_flag=True, help="Replace files that are there already.")
@click.option(
    "--mirror",
    metavar="URL",
    envvar="SIGNLOCI_MIRROR",
    default="",
    help="A server with copies, each under its publisher's host and path.",
)
@data_option
def get(
    name: str,
    ids: tuple[str, ...],
    pose: bool,
    yes: bool,
    force: bool,
    mirror: str,
    data: Path | None,
) -> None:
    """Fetch a corpus from its publisher, after showing its terms and citation.

    dgs-corpus takes the IDS of transcripts: signloci data get dgs-corpus 1413703 --pose
    """
    from signloci.corpus import datasets

    dataset = datasets.find(name)
    if dataset.takes_ids and not ids:
        raise click.UsageError(f"Name the transcripts, as in: signloci data get {name} 1413703")
    if not dataset.takes_ids and (ids or pose):
        raise click.UsageError(f"{name} comes whole: it takes no ids and no --pose.")
    if mirror and not mirror.startswith(("http://", "https://")):
        raise click.UsageError("--mirror must begin with http:// or https://.")
    wanted, home = dataset.select(ids, pose), datasets.folder(data) / dataset.folder
    note(_terms(name) + "\n")
    if not yes and sys.stdin.isatty():
        click.confirm("Do you accept these terms?", abort=True, err=True)
    failed = 0
    for file in wanted:
        try:
            with progress() as report:
                is_new = datasets.fetch(file, home, mirror=mirror, force=force, report=report)
        except datasets.UnreachableError as error:
            error.remedy = datasets.by_hand(wanted, home)
            raise
        except SignlociError as error:
            note(error)
            failed += 1
            continue
        click.echo(f"{home / file.name}{'' if is_new else ' (already there)'}")
    if failed:
        raise SignlociError(f"{failed} of {len(wanted)} files could not be fetched.")


def _terms(name: str) -> str:
    from signloci.corpus import datasets

    dataset = datasets.find(name)
    cited = (f"Cite: {citation}" for citation in dataset.citations)
    return "\n".join([f"{name}: {dataset.about}", f"Terms: {dataset.terms}", *cited])
