"""`train resolver` and `reproduce coref`."""

import json
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli import shared
from signloci.cli.groups import reproduce, train
from signloci.cli.shared import PATH, note, print_table
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci.document import Document

_COLUMNS = {
    "named_points": "named points",
    "referent": "referent (95% interval)",
    "offered": "in top 4",
    "function": "function",
    "calibration_error": "calibration error",
    "accepted": "accepted at 90%",
    "letters": "letters ARI",
}
_METRICS = {"muc": "MUC", "bcub": "B³", "ceafe": "CEAF-e"}


@train.command("resolver")
@click.argument("data", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, metavar="MODEL", help="The new model.")
@click.option("--tagger", type=PATH, metavar="MODEL", help="The tagger that you annotate with.")
@shared.read_options
def train_resolver(data: tuple[Path, ...], output: Path, tagger: Path | None, **names: Any) -> None:
    """Refit the locus tracker on corrected transcripts, or folders of them.

    Only the chains, referents and functions that a person gave count. With few of them, the weights
    stay close to the shipped ones. Use the model with `annotate --resolver MODEL`.
    """
    from signloci import pipeline, tagging
    from signloci.coref.loci import retraining
    from signloci.corpus import batch
    from signloci.support import modelfile

    modelfile.check_target(output)
    paths = batch.find_inputs(data)
    for path in paths:
        pipeline.refuse_to_overwrite(path, output)
    loaded = tagging.load(tagger) if tagger else None
    with shared.progress() as report:

        def tagged() -> Iterator["Document"]:
            for done, path in enumerate(paths):
                report("reading", done, len(paths))
                for document in pipeline.read_all(path, **names):
                    tagging.tag(document, loaded)
                    yield document

        refit = retraining.retrain(tagged(), report)
    refit.save(output)
    checked = "held out" if refit.held_out else "on its training points"
    counts = f"points: {refit.points}, documents: {refit.documents}"
    print_table(
        f"Agreement with your labels, in percent ({counts})",
        ["weights", "referent", "function"],
        [["shipped", *refit.before], [f"yours, {checked}", *refit.after]],
    )
    if not refit.held_out:
        note("There are too few points to hold any out, so the new figures are too good.")
    elif (refit.after.referent or 0) < (refit.before.referent or 0):
        note("The shipped weights did better. Keep to them until you have more corrections.")
    note(f"Wrote {output}. Use it with: signloci annotate INPUT -o OUT --resolver {output}")


@reproduce.command("coref")
@shared.data_option
@shared.json_option
@click.option(
    "--labels",
    type=PATH,
    metavar="FOLDER",
    help="Holds the *-points folders, as labels/ in signloci's source does. Else the data folder.",
)
@click.option(
    "--fit", type=PATH, metavar="MODEL", help="Instead, rebuild the shipped model into this file."
)
def reproduce_coref(
    data: Path | None, as_json: bool, labels: Path | None, fit: Path | None
) -> None:
    """Table 1 of Yin et al. 2021, and the locus tracker on the documents set aside."""
    from signloci.coref.loci import model
    from signloci.experiments import coref, coref_data, coref_systems
    from signloci.support import modelfile

    if fit:
        modelfile.check_target(fit)
    with shared.progress() as report:
        loaded = coref_data.load(data, labels, report)
        if fit and loaded.left_out:
            raise SignlociError(
                f"the shipped model needs all the labelled points. {' '.join(loaded.left_out)}",
                "labels/README.md in signloci's source says where to get the transcripts.",
            )
        if fit:
            corpora = {name: [*a, *b] for name, (a, b) in loaded.points.items()}
            folders = [folder for folder, _, _ in coref_data.CORPORA.values()]
            model.save(coref_systems.trained(corpora), fit, folders)
            return
        results = coref.run(loaded, report)
    if as_json:
        click.echo(json.dumps(_plain({**results, "left_out": loaded.left_out}), indent=2))
        return
    for section, found in results.items():
        _PRINTERS[section](found)
    for why in loaded.left_out:
        _say(f"Left out, for {why}")


def _plain(value: Any) -> Any:
    """Named tuples as objects, and fractions to four places."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return round(value, 4) if isinstance(value, float) else value


def _say(text: str) -> None:
    click.echo(textwrap.fill(text, 100) + "\n")


def _print_table_1(found: dict[str, Any]) -> None:
    systems = {"published, 3 conversations": found["published"], **found["systems"]}
    views = list(next(iter(found["systems"].values())))
    print_table(
        f"DGS-Coref, {found['conversations']} conversations: mean F1 (95% interval)",
        ["system", *views],
        [
            [name, *(str(each[view]["mean"]) if view in each else "" for view in views)]
            for name, each in systems.items()
        ],
    )
    print_table(
        "Table 1: recall, precision and F1",
        ["signs", "system", *(h for name in _METRICS.values() for h in (f"{name} R", "P", "F1"))],
        [
            [view, name, *(figure for metric in _METRICS for figure in each[view][metric])]
            for view in found["published"]
            for name, each in systems.items()
        ],
    )
    _say(f"Protocol: {found['protocol']}")
    _say(
        "The shipped model was not fitted on DGS-Coref. Refitted, it scores each conversation "
        "after learning from the other two, by settings that were chosen with all three in view."
    )


def _print_scores(title: str, first: str, found: dict[str, Any]) -> None:
    rows = [[name, *(_figure(k, scores[k]) for k in _COLUMNS)] for name, scores in found.items()]
    print_table(title, [first, *_COLUMNS.values()], rows)


def _figure(name: str, value: object) -> object:
    return (
        f"{value:.{3 if name == 'calibration_error' else 1}f}"
        if isinstance(value, float)
        else value
    )


def _print_calibration(found: dict[str, Any]) -> None:
    rows = [[least, each["points"], each["right"]] for least, each in found.items()]
    print_table("The same points, by confidence", ["at least", "points", "right"], rows)


def _print_learning(found: dict[str, Any]) -> None:
    curves = {f"{name}, {n}": each for name, curve in found.items() for n, each in curve.items()}
    title = "`train resolver` on a language that the model has not seen, on the documents set aside"
    _print_scores(title, "language, corrections", curves)


_PRINTERS: dict[str, Callable[[dict[str, Any]], None]] = {
    "dgs_coref": _print_table_1,
    "set_aside": partial(
        _print_scores,
        "The locus tracker on the documents set aside (model-labelled; locus letters hidden)",
        "documents",
    ),
    "calibration": _print_calibration,
    "conditions": partial(_print_scores, "The same documents, in other conditions", "condition"),
    "learning": _print_learning,
}
