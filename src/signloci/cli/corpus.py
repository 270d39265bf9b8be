"""`signloci table`, `search`, `count` and `cache`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signloci.cli.groups import main
from signloci.cli.shared import PATH, Command, note, print_table, progress, read_options, stacked
from signloci.support.progress import silent

if TYPE_CHECKING:
    from signloci.corpus.concordance import Found
    from signloci.corpus.counts import Counts
    from signloci.corpus.tables import Corpus, Rows

_PRINTED = 50
"""Rows in the terminal, unless --limit asks for more."""

_corpus_options = stacked(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH),
    click.option(
        "--rows",
        type=click.Choice(["signs", "mentions"], False),
        default="signs",
        help="A row for each sign (the default), or for each mention of a referent.",
    ),
    click.option(
        "--tier", multiple=True, metavar="NAME", help="Add this tier as a column, by overlap."
    ),
    click.option(
        "--metadata",
        multiple=True,
        type=PATH,
        metavar="FILE",
        help="Add a spreadsheet's columns, by document or participant.",
    ),
    click.option("--lexicon", type=PATH, metavar="FILE", help="Add a Signbank export, by gloss."),
    click.option("--layer", metavar="NAME", help="Whose labels count, in a workbench project."),
    click.option("--resolver", metavar="loci|paper|MODEL", help="Replace a model's referents."),
    click.option("--tagger", type=PATH, metavar="MODEL", help="Replace a model's tags."),
    click.option(
        "--annotate/--no-annotate",
        default=True,
        help="Run the models where a file has no labels. The default is to run them.",
    ),
    click.option("--cache/--no-cache", default=True, help="Keep each file's table for next time."),
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores. The default is all."),
    read_options,
)
_limit_option = click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help=f"Only the first N rows. The default is {_PRINTED} in the terminal, and all in a file.",
)


def _output_option(formats: str, *, required: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "-o", "--output", type=PATH, required=required, metavar="OUT", help=f"A file: {formats}"
    )


@main.command()
@_output_option(".csv .tsv .xlsx .parquet", required=True)
@_corpus_options
def table(output: Path, rows: "Rows", **options: Any) -> None:
    """Write one tidy table of a corpus, for R, pandas or Excel.

    INPUT is a transcript, a folder of them, or a workbench project.
    """
    from signloci.corpus import saving

    saving.format_of(output)
    with _opened(output, options) as corpus:
        _note_backup(output, saving.save(corpus.table(rows), output))
        note(f"Wrote {output}: {corpus.signers[f'_{rows}'].sum():,} {rows}.")


@main.command()
@click.argument("query")
@_output_option(".html, which plays each hit, or .csv .tsv .xlsx .parquet")
@_limit_option
@click.option(
    "--context", type=click.IntRange(0, 50), default=5, metavar="N", help="Signs on each side."
)
@click.option("--media", multiple=True, type=PATH, metavar="FOLDER", help="Where the videos are.")
@_corpus_options
def search(
    query: str,
    output: Path | None,
    limit: int | None,
    context: int,
    media: tuple[Path, ...],
    rows: "Rows",
    **options: Any,
) -> None:
    """Find signs and sequences of signs, and print a concordance.

    \b
    QUERY is a gloss, or is in the corpus query language:
      '[kind="point" & person="3"] []{0,2} [upos="VERB"] within utterance'
    INPUT is a transcript, a folder of them, or a workbench project.
    """
    from signloci.corpus import concordance, saving

    name = saving.format_of(output, ("html",)) if output else ""
    with _opened(output, options, (query,)) as corpus:
        limit = _PRINTED if limit is None and not output else limit
        found = concordance.search(corpus, query, rows=rows, limit=limit)
        if not output:
            _print_hits(found, context)
        elif name == "html":
            from signloci.corpus import pages

            page = pages.concordance_page(found, output, context, media, corpus.left_out)
            _note_backup(output, saving.save_page(page, output))
        else:
            _note_backup(output, saving.save(found.frames(context), output))
        if found.caveat:
            note(found.caveat)
        more = f" These are the first {len(found):,}: see --limit and -o."
        wrote = f"Wrote {output}: " if output else ""
        hits = f"{found.total:,} hit{'' if found.total == 1 else 's'}"
        note(f"{wrote}{hits}.{more if len(found) < found.total else ''}")


@main.command()
@click.option(
    "--where",
    multiple=True,
    metavar="QUERY",
    help="Count this query's hits, not all signs. Repeat it to compare: 'name = [...]'",
)
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="A row for each value. age:30,60 makes bands, and b.gloss is of the sign labelled b.",
)
@_output_option("a chart, .html or .svg, or .csv .tsv .xlsx .parquet")
@_limit_option
@click.option("--title", default="", metavar="TEXT", help="The chart's title.")
@click.option(
    "--measure",
    type=click.Choice(["per_1000_signs", "per_minute", "count"], False),
    help="What the chart's bars show.",
)
@_corpus_options
def count(
    where: tuple[str, ...],
    by: tuple[str, ...],
    output: Path | None,
    limit: int | None,
    title: str,
    measure: str | None,
    rows: "Rows",
    **options: Any,
) -> None:
    """Count signs or hits by group, with rates and their 95% intervals.

    INPUT is a transcript, a folder of them, or a workbench project.
    """
    from signloci.corpus import counts, saving

    name = saving.format_of(output, ("html", "svg")) if output else ""
    with _opened(output, options, where) as corpus:
        result = counts.count(corpus, where, by, rows)
        limit = _PRINTED if limit is None and not output else limit
        shown = result._replace(frame=result.frame.slice(0, limit))
        is_cut = len(shown.frame) < len(result.frame)
        cut = f"These are the first {len(shown.frame):,} of {len(result.frame):,} rows"
        if not output:
            _print_counts(shown)
        elif name in ("html", "svg"):
            from signloci.corpus import chart, pages

            title = title or chart.title_of(shown)
            notes = [*corpus.left_out, *([f"{cut}."] if is_cut else [])]
            drawn = chart.draw(shown, title, measure or "", notes)
            page = pages.count_page(shown, drawn, title) if name == "html" else drawn.encode()
            _note_backup(output, saving.save_page(page, output))
        else:
            _note_backup(output, saving.save([shown.frame], output))
        if result.caveat:
            note(result.caveat)
        if output:
            note(f"Wrote {output}.")
        if is_cut:
            note(f"{cut}: see --limit and -o.")


@main.command()
@click.option("--clear", is_flag=True, help="Delete it. It is made again when needed.")
def cache(clear: bool) -> None:
    """Show or clear the tables that table, search and count keep."""
    from signloci.corpus import cache as caching

    megabytes = caching.size() / 2**20
    if clear:
        caching.clear()
    click.echo(f"{'Cleared ' if clear else ''}{caching.folder()}: {megabytes:,.1f} MB")


@contextmanager
def _opened(
    output: Path | None, options: dict[str, Any], queries: tuple[str, ...] = ()
) -> Iterator["Corpus"]:
    """A file that cannot be read is reported, the rest go on, and the status is 1."""
    from signloci import questions
    from signloci.corpus import query

    for text in queries:  # a slip of the pen is found before the corpus is read
        query.parse(text, None)
    is_terminal = sys.stderr.isatty()
    with progress() if is_terminal else nullcontext(silent) as report:
        corpus = questions.open_corpus(output=output, report=report, **options)
    for message in (*corpus.errors, *corpus.notes, corpus.summary()):
        note(message)
    yield corpus
    if corpus.errors:
        note(corpus.left_out[0])
        click.get_current_context().exit(1)


def _note_backup(output: Path, backup: Path | None) -> None:
    from signloci.pipeline import backups

    if backup:
        note(backups.note(output, backup))


def _print_hits(found: "Found", context: int) -> None:
    from signloci.corpus.concordance import clock

    for row in found.rows(context).iter_rows(named=True):
        where = " ".join(filter(None, (row["document"], row["signer"], clock(row["start_ms"]))))
        left, hit, right, translation, where = map(
            _printable, (row["left"], row["hit"], row["right"], row["translation"], where)
        )
        marked = click.style(f"«{hit}»", bold=True, fg="magenta")
        whose = {True: " (checked)", False: " (a model's labels)", None: ""}[row["hit_checked"]]
        click.echo(click.style(where + whose, dim=True))
        click.echo(f"  {left:>56} {marked} {right}".rstrip())
        if translation:
            click.echo(f"  {click.style(translation, italic=True)}")


def _printable(text: str | None) -> str:
    """A transcript's text cannot steer the terminal."""
    return "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in text or "")


def _print_counts(counts: "Counts") -> None:
    def rate(row: dict[str, Any], name: str) -> str:
        value, low, high = (row[f"{name}{end}"] for end in ("", "_low", "_high"))
        if value is None:
            return ""
        digits = 1 if value >= 1 else 2 if value >= 0.1 else 3
        interval = "" if low is None else f" ({low:.{digits}f}–{high:.{digits}f})"
        return f"{value:.{digits}f}{interval}"

    def cell(row: dict[str, Any], name: str) -> object:
        if name in rates:
            return rate(row, name)
        if name in counts.by and row[name] is None:
            return "(none)"
        return _printable(row[name]) if isinstance(row[name], str) else row[name]

    names = [n for n in counts.frame.columns if n in counts.by or not n.endswith(("_low", "_high"))]
    rates = ("per_1000_signs", "per_minute")
    print_table(
        "",
        [f"{name.replace('_', ' ')} (95%)" if name in rates else name for name in names],
        ([cell(row, name) for name in names] for row in counts.frame.iter_rows(named=True)),
    )
