"""`train resolver` and `reproduce coref`."""

import json
import textwrap
from pathlib import Path
from typing import Any

import click

from signloci.cli import shared
from signloci.cli.groups import reproduce, train
from signloci.cli.shared import PATH, note, print_table

_MISSING = {
    "dgs_points": "Left out for want of dgs-points, which is not public: held-out scores, referent "
    "and function accuracy, calibration, and what each source of evidence adds.",
    "ncslgr": "Left out for want of ncslgr/*.xml in the data folder: the ASL narratives.",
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
    from signloci import pipeline
    from signloci.coref.loci import model
    from signloci.corpus import batch
    from signloci.experiments import coref_refit
    from signloci.support import modelfile

    modelfile.check_target(output)
    paths = batch.find_inputs(data)
    for path in paths:
        pipeline.refuse_to_overwrite(path, output)
    with shared.progress() as report:
        lessons = coref_refit.read_lessons(paths, tagger, report, **names)
        refit = coref_refit.refit(lessons, report)
    checked = "held out" if refit.held_out else "on its training points"
    scores = {f"{k}, {checked}": v for k, v in refit.after._asdict().items() if v is not None}
    sources = dict.fromkeys(Path(lesson.document.path).name for lesson in lessons)
    model.save(refit.model, output, list(sources), scores)
    points = sum(len(lesson.answers) for lesson in lessons)
    print_table(
        f"Agreement with your labels, in percent (points: {points}, documents: {len(lessons)})",
        ["weights", "referent", "function"],
        [["shipped", *refit.before], [f"yours, {checked}", *refit.after]],
    )
    if not refit.held_out:
        note("One document cannot be held out, so the new figures are too good.")
    elif (refit.after.referent or 0) < (refit.before.referent or 0):
        note("The shipped weights did better. Keep to them until you have more corrections.")
    note(f"Wrote {output}. Use it with: signloci annotate INPUT -o OUT --resolver {output}")


@reproduce.command("coref")
@shared.data_option
@shared.json_option
@click.option(
    "--fit",
    type=PATH,
    metavar="FILE",
    help="Instead, rebuild the shipped weights into this TOML file. Needs dgs-points.",
)
def reproduce_coref(data: Path | None, as_json: bool, fit: Path | None) -> None:
    """Table 1 of Yin et al. 2021, for their resolver, a simple rule and the locus tracker."""
    from signloci.coref.loci import model
    from signloci.corpus import datasets
    from signloci.experiments import coref, coref_data, coref_systems
    from signloci.support import files

    if fit:
        datasets.require("dgs-points", data=data)
    with shared.progress() as report:
        loaded = coref_data.load(data, report)
        if fit:
            weights = coref_systems.Training([*loaded.coref, *loaded.points]).model()
            files.write_chunks(fit, [model.as_text(weights).encode()])
            return
        results = coref.run(loaded, report)
    left_out = [why for section, why in _MISSING.items() if section not in results]
    if as_json:
        click.echo(json.dumps(_plain({**results, "left_out": left_out}), indent=2))
        return
    for section, found in results.items():
        _PRINTERS[section](found)
    for why in left_out:
        _say(why)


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
        "The shipped weights were fitted on dgs-points and on conversations 1429737 and 1183720, "
        "so they score too well there. Held out, each document is scored by weights fitted on the "
        "others, but the features and settings were chosen while looking at those same documents."
    )


def _print_points(found: dict[str, Any]) -> None:
    print_table(
        f"dgs-points (model-labelled), {found['named_points']} named points in "
        f"{found['transcripts']} transcripts: accuracy (95% interval)",
        ["system", "referent", "function"],
        [
            *(
                [name, each["referent"], each["function"]]
                for name, each in found["systems"].items()
            ),
            ["the commonest function", None, f"{found['commonest_function']:.1f}"],
        ],
    )


def _print_calibration(found: dict[str, Any]) -> None:
    print_table(
        f"Calibration, held out, on both sets: mean gap {found['error']:.3f}",
        ["confidence up to", "points", "mean confidence", "share right"],
        found["bins"],
    )


def _print_evidence(found: dict[str, Any]) -> None:
    print_table(
        "What each source of evidence adds, held out",
        ["tracker", "referent", f"of {found['points_with_pose']} with pose", "INDEX", "all"],
        [[name, *scores.values()] for name, scores in found["variants"].items()],
    )


def _print_pose(found: dict[str, Any]) -> None:
    print_table(
        "Pose alone: how often nearby points at one referent are the closer pair (chance is 50)",
        ["data", "pairs at one referent", "pairs at two", "percent closer"],
        [[name, *figures.values()] for name, figures in found.items()],
    )


def _print_narratives(found: dict[str, Any]) -> None:
    print_table(
        f"NCSLGR, {found['points']} points in {found['narratives']} narratives, scored against "
        "their hidden locus letters (approximate labels)",
        ["system", "mean F1 (95% interval)", "pairs R", "P", "F1"],
        [[name, each["mean"], *each["pairs"]] for name, each in found["systems"].items()],
    )


_PRINTERS = {
    "dgs_coref": _print_table_1,
    "dgs_points": _print_points,
    "calibration": _print_calibration,
    "evidence": _print_evidence,
    "pose": _print_pose,
    "ncslgr": _print_narratives,
}
