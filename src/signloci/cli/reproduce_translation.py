"""`signloci reproduce translation`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from signloci.cli.groups import reproduce
from signloci.cli.shared import PATH, data_option, json_option, note, print_table, progress

if TYPE_CHECKING:
    from signloci.experiments.translation import DefaultResult, Result

_METRICS = ("BLEU", "chrF", "METEOR", "ROUGE-L")


@reproduce.command("translation")
@data_option
@click.option(
    "-o",
    "--output",
    type=PATH,
    default="table-2",
    show_default=True,
    help="The folder for each row's translations. Run again to resume.",
)
@click.option("--quick", is_flag=True, help="Tiny models on 40 pairs, only to see that all runs.")
@click.option("--direction", type=click.Choice(["text2gloss", "gloss2text"]), help="Only its rows.")
@click.option("--method", type=click.Choice(["phrases", "lstm"]), help="Only its table.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=1, show_default=True)
@json_option
def translation(
    data: Path | None,
    output: Path,
    quick: bool,
    direction: str | None,
    method: str | None,
    seed: int,
    as_json: bool,
) -> None:
    """Train the default translator and the LSTMs of McGill et al.'s Table 2.

    The default (phrases) takes about a minute of one core, and the LSTMs about 15.
    """
    from msgspec.structs import replace

    from signloci.experiments.translation import FULL, QUICK, Experiment
    from signloci.translation import Direction

    budget = replace(QUICK if quick else FULL, seed=seed)
    directions = [Direction(direction)] if direction else list(Direction)
    with progress() as report:
        experiment = Experiment(data, output, budget, report)
        defaults = [experiment.run_default(each) for each in directions if method != "lstm"]
        lstms = list(experiment.run_lstms(directions)) if method != "phrases" else []
    if quick:
        note("With --quick, the figures mean nothing.")
    if as_json:
        _print_json(experiment.split, defaults, lstms)
        return
    split = f"on iSignos {experiment.split}, with the paper's"
    if defaults:
        _print_defaults(f"The default translator {split} best test figures in brackets", defaults)
    if lstms:
        settings = f"size {budget.size}, {budget.epochs} epochs, seed {seed}"
        _print_lstms(f"LSTMs {split} test figures in brackets ({settings})", lstms)
    click.echo("BLEU is tokenised `intl`, as in the paper.")


def _print_json(split: str, defaults: "list[DefaultResult]", lstms: "list[Result]") -> None:
    from signloci.experiments.translation import METRICS, TABLE_2, best_published

    default = [
        each._asdict() | each.means | {"paper": best_published(each.direction)} for each in defaults
    ]
    rows = [
        row._asdict()
        | {name: scores[name].score for name in METRICS}
        | {f"{name}_p": scores[name].p_value for name in ("bleu", "chrf")}
        | {"paper": TABLE_2[row]}
        for row, scores in lstms
    ]
    click.echo(json.dumps({"split": split, "default": default, "rows": rows}, indent=2))


def _print_defaults(title: str, results: "list[DefaultResult]") -> None:
    from signloci.experiments.translation import METRICS, SEEDS, best_published

    rows = []
    for result in results:
        ours, theirs = result.means, best_published(result.direction)
        figures = [f"{ours[name]:.1f} ({theirs[name]:.1f})" for name in METRICS]
        whole = f"{ours['bleu_whole_glosses']:.1f}" if "bleu_whole_glosses" in ours else ""
        by_seed = ", ".join(f"{each['bleu']:.1f}" for each in result.seeds)
        rows.append([result.direction, *figures, whole, by_seed])
    header = ["direction", *_METRICS, "BLEU, whole glosses", "BLEU of each seed"]
    print_table(f"{title} (mean of {SEEDS} seeds)", header, rows)


def _print_lstms(title: str, results: "list[Result]") -> None:
    from signloci.experiments.translation import METRICS, TABLE_2

    rows = []
    for row, scores in results:
        figures = [f"{scores[name].score:.1f} ({TABLE_2[row][name]:.1f})" for name in METRICS]
        tests = [
            "" if each.p_value is None else f"{each.difference:+.1f}, p={each.p_value:.3f}"
            for each in (scores["bleu"], scores["chrf"])
        ]
        silver = "yes" if row.pretrained else "no"
        rows.append([row.direction, row.tags, row.features, silver, *figures, *tests])
    print_table(title, ["direction", "tags", "use", "silver", *_METRICS, "Δ BLEU", "Δ chrF"], rows)
    click.echo("Δ is against the same model without tags, by paired bootstrap.")
