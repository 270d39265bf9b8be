"""`signloci inspect`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.groups import main
from signloci.cli.shared import PATH, json_option, note, print_table, progress, read_options

if TYPE_CHECKING:
    from signloci.corpus.survey import FileSummary, Survey


@main.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@read_options
@click.option(
    "--top",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="How many of the most frequent glosses to list.",
)
@click.option("--strict", is_flag=True, help="End with status 1 if a gloss breaks the convention.")
@click.option(
    "--jobs", "workers", type=click.IntRange(1), metavar="N", help="Cores. The default is all."
)
@click.option(
    "--write-convention",
    "new_convention",
    type=PATH,
    metavar="FILE",
    help="Write a TOML file from which to describe this corpus.",
)
@json_option
def inspect(
    inputs: tuple[Path, ...],
    top: int,
    strict: bool,
    new_convention: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Show how transcripts are read and why, and list glosses that break the convention.

    INPUT is a transcript or a folder of them. Nothing is changed.
    """
    import msgspec

    from signloci import conventions
    from signloci.corpus import batch, survey

    if options["convention"]:
        conventions.load(options["convention"])  # a fault in it is one error, not one a file
    conventions.check_points(options["point"])
    if new_convention:
        survey.check_new(new_convention)
    with progress() as report:
        found = survey.survey(batch.find_inputs(inputs), top=top, report=report, **options)
    unread = [each for each in found.files if each.error]
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(found)).decode())
    else:
        _print_survey(found)
    for each in unread:
        note(each.error)
    if unread and len(found.files) > 1:
        note(f"{len(unread)} of {len(found.files)} files could not be read.")
    if new_convention and any(each.signs or each.annotations for each in found.files):
        survey.write_convention(found, new_convention, options["point"])
        note(f"Wrote {new_convention}. Edit it, and then add --convention {new_convention}")
    if unread or (strict and found.faults):
        raise SystemExit(1)


def _print_survey(found: "Survey") -> None:
    read = [each for each in found.files if not each.error]
    if read:
        _print_files(read)
        _print_glosses(found)
        _print_faults(found)
    sizes: Counter[str] = Counter()
    for each in found.files:
        sizes.update(each.annotations)
    if sizes:
        print_table("Tiers of what could not be read", ["tier", "annotations"], sizes.items())


def _print_files(files: list["FileSummary"]) -> None:
    columns = ["file", "convention", "language", "documents", "utterances", "signs", "points"]
    print_table("Files", columns, ([getattr(each, name) for name in columns] for each in files))
    _print_reasons(files)
    signers = [
        (
            Path(each.file).name,
            signer.name or "(unnamed)",
            signer.participant,
            signer.dominant or "not known",
            ", ".join(f"{hand} {count}" for hand, count in signer.hands.items()),
        )
        for each in files
        for signer in each.signers
    ]
    print_table("Signers", ["file", "signer", "participant", "dominant hand", "by hand"], signers)


def _print_reasons(files: list["FileSummary"]) -> None:
    """Files of one corpus give much the same evidence, so that of the first stands for all."""
    by_convention: dict[str, list[FileSummary]] = {}
    for each in files:
        by_convention.setdefault(each.convention, []).append(each)
    for name, (first, *others) in by_convention.items():
        rest = f" (and {len(others):,} more)" if others else ""
        click.echo(f"{Path(first.file).name}{rest} is read as {name}: {first.convention_reason}.")
    click.echo()
    tiers = Counter(tier for each in files for tier in each.tiers.items())
    reasons = {
        (name, role): each.tier_reasons.get(name, "")
        for each in reversed(files)
        for name, role in each.tiers.items()
    }
    rows = [
        (name, role or "not read", count, reasons[name, role])
        for (name, role), count in sorted(tiers.items(), key=lambda tier: not tier[0][1])
    ]
    if rows:
        print_table("Tiers", ["tier", "read as", "files", "why"], rows)


def _print_glosses(found: "Survey") -> None:
    total = sum(found.kinds.values())
    kinds = [(kind, count, 100 * count / total) for kind, count in found.kinds.items()]
    print_table("Kinds of sign", ["kind", "signs", "%"], kinds)
    if "point" not in found.kinds:
        note(
            "No pointing sign was found. If these glosses have them, add --point REGEX, "
            "or describe the corpus with --write-convention mine.toml."
        )
    if found.likely_points:
        print_table(
            "Frequent glosses that could be points",
            ["glosses", "signs", "if they are, add"],
            [
                (", ".join(each.examples), each.signs, f'--point "{each.pattern}"')
                for each in found.likely_points
            ],
        )
    if found.frequent:
        print_table(
            f"The most frequent of {found.distinct_glosses:,} glosses",
            ["gloss", "signs", "kind", "lexical"],
            [(each.gloss, each.count, each.kind, each.lexical) for each in found.frequent],
        )


def _print_faults(found: "Survey") -> None:
    if not found.faults:
        click.echo("No gloss breaks the convention.")
        return
    rows = [
        (each.file, _clock(each.start_ms), each.utterance, each.signer, each.gloss, each.problem)
        for each in found.faults
    ]
    print_table(
        f"Glosses that break the convention: {len(rows):,}",
        ["file", "time", "utterance", "signer", "gloss", "problem"],
        rows,
    )


def _clock(ms: int | None) -> str:
    """As ELAN shows times."""
    if ms is None:
        return ""
    minutes, rest = divmod(ms, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
