"""`score referents`, and `reproduce hide-letters`, which prepares ASL transcripts for it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.groups import reproduce, score
from signloci.cli.shared import PATH, json_option, note, print_table, read_options
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci.document import Document


@score.command("referents")
@click.argument("gold", type=PATH)
@click.argument("predicted", type=PATH)
@json_option
@read_options
def score_referents(gold: Path, predicted: Path, as_json: bool, **reading: Any) -> None:
    """Referent and function accuracy of third-person points, and calibration.

    GOLD is transcripts with a person's labels, or a folder of *.points.csv tables. PREDICTED is
    the same transcripts, annotated. Each is a file or a folder.
    """
    import msgspec

    from signloci.coref.constraints import fixed_chains
    from signloci.metrics import answers, referents

    given = _read(predicted, reading)
    if tables := answers.tables_in(gold):
        pairs, notes = answers.pair_tables(tables, given)
    else:
        wanted = _read(gold, reading)
        labels = [answers.from_labels(each, fixed_chains(each.signs)) for each in wanted]
        pairs, notes = answers.pair_labels(wanted, labels, given)
    if not any(each for each, _ in pairs):
        raise SignlociError(
            "no third-person point has a chain, referent or function that a person gave.",
            "Name corrected transcripts, or a folder of *.points.csv tables, as the gold.",
            path=gold,
        )
    for each in (*notes, *referents.cautions(pairs)):
        note(each)
    found = referents.score(pairs)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(found)).decode())
        return
    rows = [
        ("referent, where a sign names it", found.referent, found.named_points),
        ("referent among the four offered", found.offered, found.named_points),
        ("referent or none, all points", found.all_points, found.points),
        ("function", found.function, found.function_points),
        ("accepted at 90% precision", found.accepted, found.points),
        ("calibration error (0 to 1)", found.calibration_error, found.points),
        ("locus letters, adjusted Rand index", found.letters, found.lettered_points),
    ]
    shown = [row for row in rows if row[1] is not None]
    print_table(f"Documents: {found.documents}", ["measure", "score", "points"], shown)


@reproduce.command("hide-letters")
@click.argument("inputs", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, metavar="FOLDER", help="For the copies.")
@read_options
def hide_letters(inputs: tuple[Path, ...], output: Path, **reading: Any) -> None:
    """Copy transcripts without their locus letters, to test a resolver against them.

    IX-3p:i becomes IX-3p, and i:GIVE:j becomes GIVE. The copies are JSON Lines.
    """
    from signloci import pipeline
    from signloci.metrics.referents import without_letters

    documents = [each for path in inputs for each in _read(path, reading)]
    targets = [output / f"{Path(each.name).name}.jsonl" for each in documents]
    for number, target in enumerate(targets):
        if target.exists() or target in targets[:number]:
            raise SignlociError(
                "this exists already, or two transcripts have this name.",
                "Choose an empty folder, and give each transcript its own name.",
                path=target,
            )
    for document, target in zip(documents, targets, strict=True):
        pipeline.write(without_letters(document), target)
    note(f"Wrote {len(documents)} to {output}.")


def _read(path: Path, reading: dict[str, Any]) -> list["Document"]:
    from signloci import pipeline
    from signloci.corpus.batch import find_inputs

    return [
        d for each in find_inputs([path]) for d in pipeline.read_all(each, pose=False, **reading)
    ]
