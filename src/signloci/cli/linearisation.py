"""`signloci reproduce linearisation`."""

from pathlib import Path

import click

from signloci.cli.groups import reproduce
from signloci.cli.shared import data_option, json_option, print_table


@reproduce.command()
@data_option
@json_option
def linearisation(data: Path | None, as_json: bool) -> None:
    """Lexical glosses from raw iSignos ones, beside the training file of McGill et al."""
    import msgspec

    from signloci.corpus import datasets
    from signloci.experiments.linearisation import GLOSS, RAW, SPANISH, compare

    found = compare(datasets.require("isignos", RAW, GLOSS, SPANISH, data=data))
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(found)).decode())
        return
    counts = [
        (
            "raw glosses that follow the convention",
            found.glosses - len(found.unparsed),
            found.glosses,
        ),
        ("lines found in the training file by their translation", found.paired, found.lines),
        ("lines that come out the same, but for case and full stops", found.same, found.paired),
        (
            "the same, but for points and variant numbers",
            found.same_but_for_the_paper,
            found.paired,
        ),
    ]
    print_table(
        "Linearisation (McGill et al., §3)",
        ["", "count", "of", "%"],
        [(what, count, of, 100 * count / max(of, 1)) for what, count, of in counts],
    )
    print_table(
        "Kinds of difference (a line may have several)",
        ["kind", "lines", "raw", "ours", "the file's"],
        [(each.kind, each.lines, each.raw, each.ours, each.theirs) for each in found.differences],
    )
    if found.unparsed:
        click.echo(f"Read, but reported as breaking the convention: {'  '.join(found.unparsed)}")
