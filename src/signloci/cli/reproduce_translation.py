"""`signloci reproduce translation`."""

import json
from pathlib import Path

import click

from signloci.cli.groups import reproduce
from signloci.cli.shared import PATH, data_option, json_option, note, print_table, progress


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
@click.option("--seed", type=click.IntRange(0, 2**31), default=1, show_default=True)
@json_option
def translation(
    data: Path | None, output: Path, quick: bool, direction: str | None, seed: int, as_json: bool
) -> None:
    """Train the LSTMs of McGill et al.'s Table 2. It takes about 15 minutes of one core."""
    from msgspec.structs import replace

    from signloci.experiments.translation import FULL, METRICS, QUICK, TABLE_2, Experiment
    from signloci.translation import Direction

    budget = replace(QUICK if quick else FULL, seed=seed)
    with progress() as report:
        experiment = Experiment(data, output, budget, report)
        results = list(experiment.run([Direction(direction)] if direction else list(Direction)))
    if quick:
        note("With --quick, the figures mean nothing.")
    if as_json:
        rows = [
            row._asdict()
            | {name: scores[name].score for name in METRICS}
            | {f"{name}_p": scores[name].p_value for name in ("bleu", "chrf")}
            | {"paper": TABLE_2[row]}
            for row, scores in results
        ]
        click.echo(json.dumps({"split": experiment.split, "rows": rows}, indent=2))
        return
    print_table(
        f"iSignos {experiment.split}, with the paper's test figures in brackets "
        f"(size {budget.size}, {budget.epochs} epochs, seed {seed})",
        [
            "direction",
            "tags",
            "use",
            "silver",
            "BLEU",
            "chrF",
            "METEOR",
            "ROUGE-L",
            "Δ BLEU",
            "Δ chrF",
        ],
        (
            [
                *row[:3],
                "yes" if row.pretrained else "no",
                *(f"{scores[name].score:.1f} ({TABLE_2[row][name]:.1f})" for name in METRICS),
                *(
                    "" if each.p_value is None else f"{each.difference:+.1f}, p={each.p_value:.3f}"
                    for each in (scores["bleu"], scores["chrf"])
                ),
            ]
            for row, scores in results
        ),
    )
    click.echo(
        "Δ is against the same model without tags, by paired bootstrap. BLEU is tokenised `intl`."
    )
