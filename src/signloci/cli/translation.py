"""`signloci train translator`, `train spanish`, `translate`, `silver` and `score translation`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli import llm
from signloci.cli.dev_files import SeveralDevFiles, note_overlap
from signloci.cli.groups import main, score, train
from signloci.cli.shared import (
    PATH,
    convention_option,
    data_option,
    json_option,
    note,
    print_table,
    progress,
    read_options,
    stacked,
)
from signloci.support.errors import SignlociError

if TYPE_CHECKING:
    from signloci.metrics.translation import Score, Side
    from signloci.translation import Translator

_STDIN = "standard input"
_METHODS_OF = {
    "monolingual": ("phrases",),
    "silver": ("lstm", "pretrained"),
    "features": ("lstm",),
    "size": ("lstm",),
    "base": ("pretrained",),
    "epochs": ("lstm", "pretrained"),
    "minutes": ("lstm", "pretrained"),
    "checkpoint": ("lstm", "pretrained"),
}


def _choice(*names: str) -> "click.Choice[str]":
    return click.Choice(names, case_sensitive=False)


_method_options = stacked(
    click.option(
        "--method",
        type=_choice("phrases", "lstm", "pretrained"),
        default="phrases",
        show_default=True,
        help="lstm is the model of McGill et al. It and pretrained need extras.",
    ),
    click.option(
        "--monolingual",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="Phrases: more lines in the target language, for fluency.",
    ),
    click.option(
        "--silver",
        type=PATH,
        multiple=True,
        metavar="DATA",
        help="Neural: pairs from `signloci silver`, to pretrain on.",
    ),
    click.option(
        "--features",
        type=_choice("none", "concat", "sum", "mlp"),
        help="LSTM: how the source's tags join its words [none].",
    ),
    click.option("--size", type=click.IntRange(8, 4096), help="LSTM: of its layers [256]."),
    click.option("--base", metavar="NAME_OR_FOLDER", help="Pretrained: a Hugging Face model."),
    click.option("--epochs", type=click.IntRange(1, 10_000), help="Neural: passes over the data."),
    click.option(
        "--minutes", type=click.FloatRange(0, min_open=True), help="Neural: stop after this long."
    ),
    click.option(
        "--checkpoint", type=PATH, help="Neural: the file to resume from [MODEL.checkpoint]."
    ),
    click.option("--seed", type=click.IntRange(0, 2**31), default=1, show_default=True),
)


@train.command("translator", cls=SeveralDevFiles)
@click.argument("data", type=PATH, nargs=-1, required=True)
@click.option("--direction", type=_choice("text2gloss", "gloss2text"), required=True)
@click.option("-o", "--output", type=PATH, required=True, metavar="MODEL")
@click.option(
    "--dev",
    type=PATH,
    multiple=True,
    metavar="DATA",
    help="Pairs to score on, and to pick a neural model by.",
)
@click.option("--language", metavar="CODE", help="Which translation to learn, such as es or en.")
@_method_options
@read_options
def train_translator(
    data: tuple[Path, ...],
    direction: str,
    output: Path,
    dev: tuple[Path, ...],
    language: str | None,
    method: str,
    seed: int,
    **reading: Any,
) -> None:
    """Learn to translate from glosses to text, or from text to glosses.

    DATA is a file of glosses and a file of text, aligned by line, or files or folders that hold
    both: CoNLL-U, ELAN, tables or JSON Lines.
    """
    given = {name: value for name in _METHODS_OF if (value := reading.pop(name))}
    for name in given:
        if method not in _METHODS_OF[name]:
            raise click.UsageError(f"--{name} needs --method {' or '.join(_METHODS_OF[name])}.")
    if method == "pretrained" and "base" not in given:
        raise click.UsageError("--method pretrained needs --base, such as google/flan-t5-small.")
    from signloci import pairs, translation
    from signloci.support import files, modelfile

    modelfile.check_target(output)
    corpus = pairs.read(data, (language or "").lower(), **reading)
    reading["convention"] = corpus.convention
    held_out = pairs.read(dev, corpus.language, **reading).examples if dev else []
    note_overlap(data, dev)
    synthetic = given.pop("silver", ())
    silver = pairs.read(synthetic, convention="lse").examples if synthetic else []
    more_text = [line for path in given.pop("monolingual", ()) for line in files.read_lines(path)]
    if method != "phrases":
        given.setdefault("checkpoint", output.with_name(f"{output.name}.checkpoint"))
    settings = translation.Settings(
        direction=translation.Direction(direction),
        convention=corpus.convention,
        language=corpus.language,
        seed=seed,
        **given,
    )
    with progress() as report:
        translator = translation.train(
            corpus.examples,
            settings,
            method,
            dev=held_out,
            silver=silver,
            monolingual=more_text,
            report=report,
        )
        if held_out:
            pairs.score(translator, held_out, report)
    translator.manifest.data = [path.name for path in data]
    translator.save(output)
    if settings.checkpoint:
        settings.checkpoint.unlink(missing_ok=True)
    _describe(translator, output)


def _describe(translator: "Translator", output: Path) -> None:
    manifest, language = translator.manifest, translator.surface.language
    click.echo(
        f"{output}: learned {translator.direction} from {manifest.settings['pairs']:,} pairs "
        f"of {manifest.convention} glosses and {f'{language} ' if language else ''}text."
    )
    if scores := manifest.scores:
        click.echo(f"On the dev data: BLEU {scores['BLEU']:.2f}, chrF {scores['chrF']:.2f}")


@train.command("spanish")
@click.option("-o", "--output", type=PATH, required=True, metavar="FOLDER")
@click.option("--text", type=PATH, multiple=True, metavar="FILE", help="Everyday sentences.")
@data_option
def train_spanish(output: Path, text: tuple[Path, ...], data: Path | None) -> None:
    """Rebuild the Spanish lexicon, phrases and language model that come with signloci."""
    from signloci.experiments.spanish_data import rebuild

    rebuild(data, text, output)
    click.echo(f"Wrote {output}.")


@main.command(cls=llm.SeveralExamples)
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), default="-")
@click.option(
    "--model", metavar="MODEL|llm", help="From `signloci train translator`, or a language model."
)
@click.option("--rules", metavar="lse|FILE", help="Spanish to LSE glosses, with no training.")
@click.option(
    "--tagger", type=PATH, metavar="MODEL", help="Tags glosses for a model that uses tags."
)
@convention_option
@click.option(
    "--direction", type=_choice("text2gloss", "gloss2text"), help="For --model llm [gloss2text]."
)
@llm.asking_options
@llm.requests_option
def translate(
    file: Path,
    model: str | None,
    rules: str | None,
    tagger: Path | None,
    convention: str | None,
    direction: str | None,
    **options: Any,
) -> None:
    """Translate FILE or standard input: one line out for each line in.

    The result is a draft for a signer to check.
    """
    if bool(model) == bool(rules):
        raise click.UsageError("Give either --model or --rules.")
    if direction and model != llm.LLM:
        raise click.UsageError("--direction needs --model llm. Other models know their own.")
    choices = llm.Choices(options, resolves=False, translates=model == llm.LLM)
    from signloci import pairs, translation

    if model == llm.LLM:
        lines = llm.translate(choices, _lines(file), direction or "gloss2text", convention)
    elif model:
        translator = translation.load(model)
        with progress() as report:
            lines = pairs.translate(translator, _lines(file), tagger, convention, report)
    else:
        from signloci.translation.rules import load

        lines = load(rules or "").translate(_lines(file))
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


def _lines(file: Path) -> list[str]:
    from signloci.support import files, limits

    if file != Path("-"):
        return files.read_lines(file)
    if sys.stdin.isatty():
        note("Type one sentence a line. End with Ctrl-D, or on Windows Ctrl-Z and Enter.")
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise SignlociError(
            f"larger than the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB.",
            "Translate it in parts.",
            path=_STDIN,
        )
    return files.split_lines(files.decode(data, _STDIN), _STDIN)


@main.command()
@click.argument("text", type=PATH, nargs=-1, required=True)
@click.option("--rules", metavar="lse|FILE", default="lse", show_default=True)
@click.option("-o", "--output", type=PATH, required=True, metavar="OUT")
def silver(text: tuple[Path, ...], rules: str, output: Path) -> None:
    """Make synthetic pairs of tagged glosses and text, to pretrain on.

    TEXT is a Spanish treebank in CoNLL-U, or one sentence a line. OUT is a file such as
    silver.conllu, or a folder for two files that are aligned by line.
    """
    from signloci import pairs

    made = pairs.silver(text, rules)
    written = pairs.write_silver(made, output, text)
    click.echo(f"Wrote {len(made):,} pairs to {' and '.join(map(str, written))}.")


@score.command("translation")
@click.argument("gold", type=PATH)
@click.argument("predicted", type=PATH, nargs=-1, required=True)
@click.option(
    "--side", type=_choice("gloss", "text"), help="What the lines are. Recognised if left out."
)
@click.option(
    "--tokenize",
    type=_choice("none", "intl", "13a", "char", "zh"),
    help="For BLEU. Left out: none for glosses, intl for text, char for unspaced scripts.",
)
@click.option(
    "--resamples",
    type=click.IntRange(0, 100_000),
    default=1_000,
    show_default=True,
    help="For the confidence intervals and the test. 0 leaves them out.",
)
@json_option
def score_translation(
    gold: Path,
    predicted: tuple[Path, ...],
    side: "Side | None",
    tokenize: str | None,
    resamples: int,
    as_json: bool,
) -> None:
    """BLEU, chrF, METEOR and ROUGE-L, from 0 to 100, for files with one translation a line.

    Each further PREDICTED file is compared with the first by a paired bootstrap test.
    """
    import msgspec

    from signloci import pairs
    from signloci.metrics.translation import compare

    wanted = pairs.lines_to_score(gold)
    systems = [pairs.lines_to_score(path, len(wanted)) for path in predicted]
    results = compare(wanted, systems, side=side, tokenize=tokenize, resamples=resamples)
    if as_json:
        named = [
            {"file": str(path), **found} for path, found in zip(predicted, results, strict=True)
        ]
        figures = named[0] | ({"compared": named[1:]} if len(named) > 1 else {})
        click.echo(msgspec.json.format(msgspec.json.encode(figures)).decode())
    else:
        _print_scores(predicted, results)


def _print_scores(paths: tuple[Path, ...], results: "list[dict[str, Score]]") -> None:
    from signloci.metrics.translation import TITLES

    for path, found in zip(paths, results, strict=True):
        rows = [
            (
                TITLES[name],
                each.score,
                None if each.low is None else f"{each.low:.2f} to {each.high:.2f}",
                each.difference,
                None if each.p_value is None else f"{each.p_value:.3f}",
            )
            for name, each in found.items()
        ]
        header = ("metric", "score", "95% interval", f"less {paths[0].name}", "p")
        width = sum(cell is not None for cell in rows[0])
        print_table(str(path), header[:width], [row[:width] for row in rows])
    for name, each in results[0].items():
        click.echo(f"{TITLES[name]}: {each.signature}")
