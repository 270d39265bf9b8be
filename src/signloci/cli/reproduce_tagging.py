"""`signloci reproduce tagging`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from signloci.cli.groups import reproduce
from signloci.cli.shared import PATH, data_option, json_option, note, print_table, progress
from signloci.cli.tagging import as_dict

if TYPE_CHECKING:
    from signloci.experiments.tagging import Isignos


@reproduce.command("tagging")
@data_option
@click.option("--embeddings", type=PATH, metavar="FILE", help="Spanish vectors in word2vec format.")
@click.option("--quick", is_flag=True, help="A few utterances, only to see that all runs.")
@json_option
def reproduce_tagging(
    data: Path | None, embeddings: Path | None, quick: bool, as_json: bool
) -> None:
    """McGill et al.'s tagging figures beside ours and UDPipe's. It takes about three minutes."""
    from signloci.experiments import tagging as experiment

    with progress() as report:
        isignos = experiment.on_isignos(data, quick, embeddings, report)
        corpora = experiment.across_corpora(data, quick, report)
        verbs = experiment.dgs_verbs(data, quick)
    for each in isignos.missing:
        note(each)
    if quick:
        note("With --quick, the figures mean nothing.")
    if as_json:
        tables = {"isignos": isignos.systems, **corpora}
        figures = {k: {name: as_dict(row) for name, row in v.items()} for k, v in tables.items()}
        rest = {
            "split": isignos.split,
            "paper": experiment.PAPER,
            "dgs_verb_f1": verbs and verbs[0].f1,
        }
        click.echo(json.dumps(rest | figures, indent=2))
        return
    _print_isignos(isignos)
    rows = [
        (corpus, name, found.scores.signs, found.scores.accuracy, found.calibration_error)
        for corpus, systems in corpora.items()
        for name, found in systems.items()
    ]
    print_table(
        "Cross-validation", ("corpus", "tagger", "signs", "accuracy", "calibration error"), rows
    )
    if verbs:
        matches, signs = verbs
        print_table(
            "DGS: VERB by the German gloss alone, against the English gloss's TO-",
            ("lexical signs", "with TO-", "precision", "recall", "F1"),
            [(signs, matches.gold, matches.precision, matches.recall, matches.f1)],
        )


def _print_isignos(isignos: "Isignos") -> None:
    from signloci.experiments.tagging import PAPER, PAPER_TABLE_1

    def per_tag(system: str, tag: str) -> tuple[int | None, int | None, float | None]:
        found = isignos.systems[system].scores.tags.get(tag) if system in isignos.systems else None
        return (found.gold, found.predicted, found.f1) if found else (None, None, None)

    split = isignos.split + (" (the test split has not been fetched)" * (isignos.split != "test"))
    print_table(
        f"iSignos {split}",
        ("tagger", "paper, test", "accuracy", "unseen", "PROPN F1", "name F1", "calibration error"),
        [
            (
                name,
                PAPER.get(name),
                found.scores.accuracy,
                found.scores.unseen_accuracy,
                per_tag(name, "PROPN")[2],
                found.names.f1,
                found.calibration_error,
            )
            for name, found in isignos.systems.items()
        ],
    )
    print_table(
        f"The paper's Table 1 (test), and ours ({isignos.split})",
        ("tag", "paper's gold", "NCRF++", "F1", "our gold", "default", "F1", "neural", "F1"),
        [
            (tag, *paper, *per_tag("default", tag), *per_tag("neural", tag)[1:])
            for tag, paper in PAPER_TABLE_1.items()
        ],
    )
