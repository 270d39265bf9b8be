"""Results as one HTML file: a count with its chart, and a concordance that plays each hit."""

import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit
from urllib.request import url2pathname

import polars as pl

from signloci import __version__
from signloci.corpus.checking import MODELLED
from signloci.corpus.concordance import Found, clock
from signloci.corpus.counts import Counts
from signloci.document import Media
from signloci.formats import recordings
from signloci.pipeline.backups import GENERATOR
from signloci.report.markup import Content, Html, counted, table, tag
from signloci.support.errors import SignlociError

ROWS = 10_000
"""Hits or groups on one page. A browser takes seconds to lay out more."""


def count_page(counts: Counts, chart: Html, title: str) -> bytes:
    frame = counts.frame.head(ROWS)
    header = (name if name in counts.by else name.replace("_", " ") for name in frame.columns)
    rows = ([_cell(value) for value in row] for row in frame.iter_rows())
    caption = "The figures" if len(frame) == len(counts.frame) else f"The first {ROWS:,} rows"
    figures = tag("div.figures", table(caption, header, rows), tabindex=0)
    return _page(title, [tag("figure", chart), figures])


def concordance_page(
    found: Found, output: Path, context: int, media: Sequence[Path], notes: Sequence[str]
) -> bytes:
    if len(found) > ROWS:
        raise SignlociError(
            f"{len(found):,} hits are more than the limit of {ROWS:,} for a page.",
            f"Narrow the query, add --limit {ROWS}, or write .csv or .xlsx.",
            path=output,
        )
    hits = found.rows(context)
    videos = _videos(found, hits, output, media)
    header = ("Play", "Where", "Before", "Hit", "After", "Translation", "First sign")
    head = tag("tr", (tag("th", name, scope="col") for name in header))
    body = (
        _hit(row, videos[row["document"], row["signer"]], found.labels) for row in hits.to_dicts()
    )
    shown = f", of which {len(found):,} are shown" if len(found) < found.total else ""
    if None in videos.values():
        notes = [*notes, "Some hits have no video. Name the videos’ folder with --media."]
    player = tag(
        "aside",
        tag("video", controls="", muted="", playsinline="", preload="none"),
        tag("p", role="status"),
        tag("label", tag("input", type="checkbox", id="slow"), " Half speed"),
        tag("button", "Close", type="button", id="close"),
        id="player",
        aria_label="Video",
        hidden="",
    )
    content = [
        tag("h1", tag("code", found.query.text)),
        tag("p.about", counted(found.total, "hit"), shown, "."),
        [tag("p.note", note) for note in (*notes, found.caveat) if note],
        tag("table.concordance", tag("thead", head), tag("tbody", body)),
        Html(player.replace("</input>", "")),
    ]
    return _page(found.query.text, content)


def _hit(row: dict[str, Any], video: tuple[str, int] | None, labels: list[str]) -> Html:
    where = " ".join(filter(None, (row["signer"], clock(row["start_ms"]))))
    play = None
    if video and row["start_ms"] is not None:
        url, origin = video
        play = tag(
            "button.play",
            "▶",
            type="button",
            aria_label=f"Play {row['hit']}, {row['document']} {where}",
            data_video=url,
            data_start=(row["start_ms"] + origin) / 1000,
            data_end=((row["hit_end_ms"] or row["start_ms"]) + origin) / 1000,
        )
    checked = (row["checked"] or "").split()
    given = (
        tag("div", row[label], " ", tag("small", "checked" if name in checked else "model"))
        for label, name in MODELLED.items()
        if row[label] and label in ("referent", *labels)
    )
    return tag(
        "tr",
        tag("td", play),
        tag("th", tag("small", row["document"]), tag("div", where), scope="row"),
        tag("td.left", row["left"]),
        tag("td.hit", tag("mark", row["hit"])),
        tag("td.right", row["right"]),
        tag("td.translation", row["translation"], tag("div", row["second_translation"])),
        tag("td", given),
    )


def _videos(
    found: Found, hits: pl.DataFrame, output: Path, folders: Sequence[Path]
) -> dict[tuple[str, str | None], tuple[str, int] | None]:
    """For each signer with a hit: the address of the video that shows them, and its time origin."""
    library = recordings.Library(folders)
    numbers = dict(found.corpus.signers.select("document", "_document").rows())
    videos = {}
    for document, signer in hits.select("document", "signer").unique().rows():
        part, about = found.corpus.documents[numbers[document]]
        named = [each for each in about.media if not each.is_sound]
        # Their own camera, then one that shows everybody, and never the other signer's.
        theirs = [each for shows in (signer, "") for each in named if each.signer == shows]
        choices = theirs if named else [Media(f"{Path(about.name).name}.mp4")]
        links = (
            (link, each.origin_ms)
            for each in choices
            for link in _links(each, about.path or part.path, library, output)
        )
        videos[document, signer] = next(links, None)
    return videos


def _links(
    media: Media, transcript: str, library: recordings.Library, output: Path
) -> Iterator[str]:
    """A file comes before the web, and its address is relative so that it holds no user's name."""
    name, folder = recordings.playable_name(media), Path(transcript).parent
    relative = unquote(media.relative_url).removeprefix("file:").replace("\\", "/")
    places = [] if PureWindowsPath(relative).anchor else [(folder / relative).parent / name]
    places.append(folder / name)
    if media.url.startswith("file:///") and not unquote(media.url[8:]).startswith(("/", "\\")):
        places.append(Path(url2pathname(urlsplit(media.url).path)).parent / name)
    for path in library.find(media, transcript), *places:
        if path and os.path.isfile(path):  # noqa: PTH113 (which raises nothing)
            try:
                yield quote(os.fsencode(Path(os.path.relpath(path, output.parent)).as_posix()))
            except ValueError:  # on another drive
                yield path.resolve().as_uri()
    if remote := recordings.remote_url(media):
        yield remote


def _cell(value: object) -> str:
    return f"{value:,.2f}" if isinstance(value, float) else "" if value is None else str(value)


def _page(title: str, content: Content) -> bytes:
    """The policy allows this style, this script and videos. Nothing loads until Play is pressed."""
    style, script = (
        files(__name__).joinpath(n).read_text("utf-8") for n in ("page.css", "play.js")
    )
    css, js = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    policy = (
        f"default-src 'none'; style-src 'sha256-{css}'; script-src 'sha256-{js}'; "
        "media-src 'self' file: https: http:"
    )
    footer = tag("footer", f"Made with signloci {__version__}.")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f"{GENERATOR}"
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="referrer" content="no-referrer">'
        f"{tag('title', title)}{tag('style', Html(style))}</head>"
        f"{tag('body', tag('main', content), footer, tag('script', Html(script)))}</html>\n"
    ).encode(errors="replace")
