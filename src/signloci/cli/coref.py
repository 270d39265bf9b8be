"""`signloci score coref`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.groups import score
from signloci.cli.shared import PATH, json_option, note, print_table, read_options
from signloci.support.errors import SignlociError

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

    GOLD and PREDICTED hold the same signs, as files or folders in any formats that signloci reads.
    A file with another ending, such as .key or .v4_gold_conll, is read as CoNLL-2012.
    """
    from signloci.coref import dgs_protocol
    from signloci.metrics import coref
    from signloci.metrics.coref_documents import AS_WRITTEN, compare, in_view

    chains = AS_WRITTEN
    if view:
        reading["convention"] = reading["convention"] or "dgs"
        chains = in_view(view, dgs_protocol.gold_chains, dgs_protocol.predicted_chains)
    wanted, given = _read(gold, reading), _read(predicted, reading)
    if view and not any(document.points for document in wanted):
        raise SignlociError(
            "there are no DGS points, which --view goes by.",
            "Name DGS-Coref's data.json as the gold, or leave out --view.",
            path=gold,
        )
    by_line = _is_conll(gold) and _is_conll(predicted)
    scores, notes = compare(wanted, given, words_may_differ=by_line, chains=chains)
    if not view and any(map(dgs_protocol.applies_to, wanted)):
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
    return not path.is_dir() and (name in ("conll", "txt") or name not in formats.FORMATS)


def _read(path: Path, reading: dict[str, Any]) -> list["Document"]:
    """CoNLL-2012 is already in linear order and may be speech, so it needs no convention."""
    if path.is_dir():
        from signloci.corpus import batch

        return [each for inner in batch.find_inputs([path]) for each in _read(inner, reading)]
    from signloci import conventions, pipeline
    from signloci.conventions.linearize import linearize
    from signloci.formats import conll2012
    from signloci.support import files

    if not _is_conll(path):
        return pipeline.read_all(path, pose=False, **reading)
    documents = conll2012.loads(files.read_text(path), path)
    for document in documents:
        document.path = str(path)
        if reading["convention"]:
            linearize(document, conventions.load(reading["convention"]))
    return documents
