"""`signloci agreement`: how far annotators agree."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.groups import main
from signloci.cli.shared import PATH, json_option, note, print_table, read_options
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci.document import Document
    from signloci.metrics.agreement import Agreement

_HEADER = ("annotators", "points", "MUC", "CoNLL", "κ part of speech", "κ function", "κ names")


@main.command()
@click.argument("inputs", nargs=-1, required=True, type=PATH, metavar="PROJECT | FILE FILE...")
@click.option(
    "--answered",
    is_flag=True,
    help="In files, count only labels that a person gave, and only points that both have "
    "answered. A project is always compared so.",
)
@json_option
@read_options
def agreement(inputs: tuple[Path, ...], answered: bool, as_json: bool, **options: Any) -> None:
    """Agreement between annotators: MUC and the CoNLL mean for chains, kappa for tags.

    Give a workbench PROJECT, or one FILE for each annotator of the same transcripts.
    """
    from signloci.metrics import agreement as measure

    is_project = len(inputs) == 1
    layers = _project_layers(inputs[0]) if is_project else _file_layers(inputs, options)
    finished = not (is_project or answered)
    pairs = measure.compare_all(layers, finished=finished)
    means = measure.mean(pairs.values())
    if all(figure is None for figure in means.values()):
        raise SignlociError(
            "no two annotators have labelled the same signs.",
            "Agreement needs chains or tags from both, on one transcript.",
        )
    for name, documents in layers.items():
        if finished and (count := measure.suggested_labels(documents)):
            note(f"{name}: {count} labels are a model's. To leave them out, add --answered.")
    for (first, second), found in pairs.items():
        if left_out := _left_out(found, len(layers[first]) + len(layers[second])):
            note(f"{first} and {second}: left out {left_out}.")
    (_print_json if as_json else _print_table)(pairs, means)


def _project_layers(path: Path) -> dict[str, list["Document"]]:
    from signloci.workbench.database import is_project
    from signloci.workbench.layers import read_layers

    if path.exists() and not is_project(path):
        raise click.UsageError(f"{path} is not a project. Give a project, or two or more files.")
    layers = read_layers(path)
    if len(layers) < 2:
        raise SignlociError(
            f"agreement needs two annotators, and this project has {len(layers)}.",
            "Have another person join it under their own name.",
            path=path,
        )
    return layers


def _file_layers(paths: tuple[Path, ...], options: dict[str, Any]) -> dict[str, list["Document"]]:
    from signloci import pipeline

    layers = {}
    for place, path in enumerate(paths, 1):
        name = f"{path} ({place})" if paths.count(path) > 1 else str(path)
        layers[name] = pipeline.read_all(path, pose=False, **options)
    return layers


def _left_out(found: "Agreement", documents: int) -> str:
    counts = {
        "transcripts that only one has": documents - 2 * found.documents,
        "signs that only one has": found.unmatched_signs,
        "points that are not answered by both": found.open_points,
    }
    return "; ".join(f"{count} {what}" for what, count in counts.items() if count)


def _print_json(pairs: dict[tuple[str, str], "Agreement"], means: dict[str, float | None]) -> None:
    from msgspec import to_builtins

    each = [{"annotators": names, **to_builtins(found)} for names, found in pairs.items()]
    click.echo(json.dumps({**means, "pairs": each}, ensure_ascii=False, indent=2))


def _print_table(pairs: dict[tuple[str, str], "Agreement"], means: dict[str, float | None]) -> None:
    rows: list[tuple[object, ...]] = [
        (" and ".join(names), found.points, *found.figures.values())
        for names, found in pairs.items()
    ]
    if len(pairs) > 1:
        rows.append(("mean", None, *means.values()))
    print_table("", _HEADER, rows)
