"""`signloci score coref`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.groups import score
from signloci.cli.shared import PATH, json_option, note, print_table, read_options

if TYPE_CHECKING:
    from signloci.document import Document


@score.command("coref")
@click.argument("gold", type=PATH)
@click.argument("predicted", type=PATH)
@click.option(
    "--view",
    type=click.Choice(["all", "I/YOU", "INDEX"], case_sensitive=False),
    help="Score by the DGS-Coref protocol, for this row of the paper's Table 1.",
)
@json_option
@read_options
def score_coref(
    gold: Path, predicted: Path, view: str | None, as_json: bool, **reading: Any
) -> None:
    """MUC, B³, CEAF, BLANC, LEA and the CoNLL mean.

    GOLD and PREDICTED hold the same signs, in any formats that signloci reads. A file with another
    ending, such as .key or .v4_gold_conll, is read as CoNLL-2012.
    """
    from signloci import formats
    from signloci.experiments import dgs_coref
    from signloci.metrics import coref, coref_documents

    if view:
        reading["convention"] = reading["convention"] or "dgs"
    scores, notes = coref_documents.compare(
        _read(gold, reading),
        _read(predicted, reading),
        words_may_differ=_is_conll(gold) and _is_conll(predicted),
        chains=dgs_coref.protocol(view) if view else coref_documents.AS_WRITTEN,
    )
    if formats.format_of(gold) == "json" and not view:
        notes.append("These are the labels as released. To compare with the paper, add --view all.")
    for each in notes:
        note(each)
    if as_json:
        click.echo(json.dumps(scores.as_dict(), indent=2))
        return
    rows = [(title, *scores.figures(name)) for name, title in coref.NAMES.items()]
    header = ("metric", "recall", "precision", "F1")
    print_table("", header, [*rows, ("CoNLL mean", None, None, scores.conll)])


def _is_conll(path: Path) -> bool:
    from signloci import formats

    name = formats.format_of(path)
    return name in ("conll", "txt") or name not in formats.FORMATS


def _read(path: Path, reading: dict[str, Any]) -> list["Document"]:
    """CoNLL-2012 is already in linear order and may be speech, so it needs no convention."""
    from signloci import conventions, files, pipeline
    from signloci.formats import conll2012
    from signloci.linearize import linearize

    if not _is_conll(path):
        return pipeline.read_all(path, pose=False, **reading)
    documents = conll2012.loads(files.read_text(path), path)
    for document in documents:
        document.path = str(path)
        if reading["convention"]:
            linearize(document, conventions.load(reading["convention"]))
    return documents
