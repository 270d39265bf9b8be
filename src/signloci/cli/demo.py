"""`signloci demo`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from signloci.cli.groups import main
from signloci.cli.shared import PATH, note

if TYPE_CHECKING:
    from signloci.document import Document

PROJECT = "demo.signloci"
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")


@main.command()
@click.option(
    "--serve", is_flag=True, help=f"Open it in the workbench, as {PROJECT} in this folder."
)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="For --serve.")
@click.option("--save", type=PATH, metavar="FILE", help="Save the sample, unannotated, to try on.")
def demo(serve: bool, port: int | None, save: Path | None) -> None:
    """Run the main job on an invented conversation."""
    from signloci import pipeline

    document = pipeline.demo_document()
    if save:
        pipeline.write(document, save)
        note(f"Wrote {save}.")
    elif serve:
        from signloci.cli.workbench import run

        project = Path(PROJECT).absolute()
        is_new = not project.exists()
        note(f"Your edits, and the files that you add, are kept in {project}.")
        run(
            project,
            lambda intake: [intake.add_document(document)] if is_new else [],
            port,
            open_browser=True,
        )
    else:
        _print(pipeline.annotate(document))


def _print(document: "Document") -> None:
    """Each chain has a colour and, so that nothing depends on colour, its id."""
    from rich.console import Console
    from rich.text import Text

    console, chains = Console(highlight=False, markup=False), document.chains
    styles = {
        chain.id: f"bold {_COLOURS[place % len(_COLOURS)]}" for place, chain in enumerate(chains)
    }
    console.print("An invented conversation between signers A and B\n", style="bold")
    for utterance in document.utterances:
        glosses = (
            Text(f"{sign.gloss}[{sign.chain}]", styles[sign.chain])
            if sign.chain
            else Text(sign.gloss)
            for sign in utterance.signs
        )
        console.print(Text(f"{utterance.signer}: ") + Text(" ").join(glosses))
        console.print("   " + " ".join(utterance.translations.values()), style="dim")
    console.print("\nChains", style="bold")
    for chain in chains:
        referent = (
            f"signer {chain.referent}" if chain.referent in document.signers else chain.referent
        )
        heading = Text(f"{chain.id:>4}  {referent or 'unnamed':<14}", styles[chain.id])
        console.print(Text.assemble(heading, " ", " ".join(sign.gloss for sign in chain.signs)))
    console.print("\nGlosses are a lossy notation, and this is a draft for a signer to check.")
    console.print("Next: signloci annotate YOUR.eaf -o annotated.eaf")
