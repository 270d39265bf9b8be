"""`signloci train tagger`, `train word-lists` and `score tags`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.dev_files import SeveralDevFiles, note_overlap
from signloci.cli.groups import score, train
from signloci.cli.shared import (
    PATH,
    data_option,
    json_option,
    note,
    print_table,
    progress,
    read_options,
)

if TYPE_CHECKING:
    from signloci.metrics.tagging import Matches
    from signloci.tagging.scoring import Comparison

_CONFUSIONS = 10

_column_option = click.option(
    "--column",
    type=click.Choice(["upos", "xpos"], case_sensitive=False),
    help="Universal tags, or the corpus's own. Left out: those that people gave.",
)


@train.command("tagger", cls=SeveralDevFiles)
@click.argument("data", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, required=True, metavar="MODEL")
@click.option(
    "--dev",
    type=PATH,
    multiple=True,
    metavar="DATA",
    help="Tagged data to score and calibrate on. Left out: a fifth of DATA.",
)
@click.option(
    "--method",
    type=click.Choice(["linear", "neural"], case_sensitive=False),
    default="linear",
    show_default=True,
    help="neural is the tagger of McGill et al., and needs the neural extra.",
)
@_column_option
@click.option("--embeddings", type=PATH, metavar="FILE", help="Neural: vectors in word2vec format.")
@click.option("--epochs", type=click.IntRange(1, 1000), help="Neural: passes over the data [15].")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Neural: the random seed.")
@read_options
def train_tagger(
    data: tuple[Path, ...],
    output: Path,
    dev: tuple[Path, ...],
    method: str,
    column: str | None,
    embeddings: Path | None,
    epochs: int | None,
    seed: int,
    **reading: Any,
) -> None:
    """Learn the parts of speech that people gave.

    DATA is files or folders: token￨TAG text, CoNLL-U, ELAN, SignStream, tables or JSON Lines.
    """
    if method != "neural" and (embeddings or epochs):
        raise click.UsageError("--embeddings and --epochs need --method neural.")
    from signloci import tagging
    from signloci.corpus import tagged
    from signloci.support import modelfile

    modelfile.check_target(output)
    documents, held_out = tagged.read_training_data(data, dev, **reading)
    note_overlap(data, dev)
    with progress() as report:
        tagger = tagging.train(
            documents,
            method,
            dev=held_out,
            column=column,
            embeddings=embeddings,
            epochs=epochs,
            seed=seed,
            report=report,
        )
    tagger.save(output)
    scores = tagger.manifest.scores
    tags = (
        "UPOS" if tagger.column == "upos" else f"{len(tagger.about.tag_set.tags)} tags of its own"
    )
    click.echo(
        f"{output}: learned {tags} from {scores['training signs']:,} {tagger.convention} signs."
    )
    if "accuracy" in scores:
        where = tagger.manifest.settings["scored on"]
        click.echo(
            f"Accuracy on {where} ({scores['scored signs']:,} signs): {scores['accuracy']:.2f}"
        )
    else:
        note("Too few tagged signs to hold some out, so it was neither scored nor calibrated.")


@train.command("word-lists")
@click.option("-o", "--output", type=PATH, required=True, metavar="FOLDER")
@click.option(
    "--dictionaries",
    type=PATH,
    default="/usr/share/dictd",
    show_default=True,
    help="The folder with FreeDict's dictionaries and Lexique383.txt.",
)
@data_option
def word_lists(output: Path, dictionaries: Path, data: Path | None) -> None:
    """Rebuild the word lists and taggers that come with signloci."""
    from signloci.experiments.tagging_data import rebuild

    with progress() as report:
        rebuild(data, dictionaries, output, report)
    click.echo(f"Wrote {output}.")


@score.command("tags")
@click.argument("gold", type=PATH)
@click.argument("predicted", type=PATH)
@click.option("--tagger", type=PATH, metavar="MODEL", help="Also score the glosses it never saw.")
@click.option(
    "--train", "training", type=PATH, multiple=True, metavar="DATA", help="Or those not in DATA."
)
@click.option("--annotators", is_flag=True, help="Compare two people, where both gave a tag.")
@_column_option
@json_option
@read_options
def score_tags(
    gold: Path,
    predicted: Path,
    tagger: Path | None,
    training: tuple[Path, ...],
    annotators: bool,
    column: str | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Accuracy, Cohen's kappa, scores for each tag and for names, and the commonest confusions.

    GOLD and PREDICTED hold the same signs, as files or folders in any formats that signloci reads.
    """
    from signloci.corpus import tagged

    found = tagged.score(
        gold,
        predicted,
        tagger=tagger,
        training=training,
        column=column,
        annotators=annotators,
        **reading,
    )
    for each in found.notes:
        note(each)
    if as_json:
        click.echo(json.dumps(as_dict(found), indent=2))
    else:
        _print(found, annotators)
        if not (tagger or training or annotators):
            note("For accuracy on unseen glosses, add --tagger MODEL or --train DATA.")


def as_dict(found: "Comparison") -> dict[str, Any]:
    scores = found.scores
    return {
        "column": found.column,
        "signs": scores.signs,
        "accuracy": scores.accuracy,
        "kappa": scores.kappa,
        "unseen": {"signs": scores.unseen_signs, "accuracy": scores.unseen_accuracy},
        "calibration_error": found.calibration_error,
        "names": _figures(found.names),
        "tags": {tag: _figures(matches) for tag, matches in scores.tags.items()},
        "confusions": [
            {"gold": wanted, "predicted": given, "count": count}
            for wanted, given, count in scores.confusions
        ],
    }


def _figures(matches: "Matches") -> dict[str, float | None]:
    names = ("gold", "predicted", "correct", "precision", "recall", "f1")
    return {name: getattr(matches, name) for name in names}


def _print(found: "Comparison", annotators: bool) -> None:
    scores = found.scores
    first, second = ("first", "second") if annotators else ("gold", "predicted")
    summary = [
        ("agreement, percent" if annotators else "accuracy", scores.accuracy, scores.signs),
        ("Cohen's kappa", scores.kappa, scores.signs),
        ("accuracy on unseen glosses", scores.unseen_accuracy, scores.unseen_signs),
        ("name F1", found.names.f1, found.names.gold),
        ("calibration error, points", found.calibration_error, None),
    ]
    print_table("", (found.column, "score", "of"), [row for row in summary if row[1] is not None])
    rows = [
        (tag, *_figures(matches).values())
        for tag, matches in (*scores.tags.items(), ("whole names", found.names))
    ]
    print_table("", ("tag", first, second, "both", "precision", "recall", "F1"), rows)
    if scores.confusions:
        print_table(
            "Commonest confusions", (first, second, "signs"), scores.confusions[:_CONFUSIONS]
        )
