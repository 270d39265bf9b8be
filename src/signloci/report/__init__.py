"""One self-contained HTML file to send to a colleague. It loads nothing and needs no script."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from hashlib import sha256
from importlib.resources import files
from itertools import chain, islice
from pathlib import Path

from signloci import __version__
from signloci.document import Document
from signloci.formats.recordings import VIDEOS, Library
from signloci.metrics.coref_documents import pair
from signloci.report.comparison import comparison
from signloci.report.frames import Frames
from signloci.report.markup import Html, counted, join, tag
from signloci.report.sheet import Sheet
from signloci.report.space import signing_space
from signloci.report.transcript import transcript

CAUTION = (
    "A draft for a signer to check. Labels are a model’s unless marked as a person’s, and glosses "
    "are a lossy notation of what was signed."
)
_NOT_IN_GOLD = "The gold has no transcript of this name, so there is nothing to compare."


def dump(
    documents: Iterable[Document],
    gold: Sequence[Document] | None = None,
    frames: Sequence[Path] = (),
) -> Iterator[bytes]:
    """The page, a document at a time. `gold` holds the same signs with the right chains.

    `frames` names the folders with the videos. Without it the page shows nobody's face.
    """
    library = Library(frames, VIDEOS) if frames else None
    gold_of = {}
    if gold is not None:
        documents = list(documents)
        gold_of = {predicted: key for key, predicted in pair(gold, documents)}
    rest = iter(documents)
    ahead = list(islice(rest, 2))
    is_many = len(ahead) > 1
    style, script = (Html(_asset(name)) for name in ("report.css", "report.js"))
    title = f"{ahead[0].name}{' and others' if is_many else ''} · " if ahead else ""
    yield _encoded(_start(f"{title}signloci report", style, script, is_many))
    contents = []
    for number, document in enumerate(chain(ahead, rest), 1):
        with closing(Frames(document, library)) if library else nullcontext() as pictures:
            sheet = Sheet(document, number, pictures)
            yield _encoded(_article(sheet, gold_of.get(document), expects_gold=bool(gold)))
        contents.append(tag("li", tag("a", document.name or "Untitled", href=f"#{sheet.anchor}")))
    index = (tag("h2", "All transcripts"), tag("ol", contents)) if is_many else None
    made_by = tag("p", f"Made with signloci {__version__}.")
    end = join((tag("footer", index, made_by, id="contents"), tag("script", script)))
    yield _encoded(f"</main>{end}</body></html>\n")


def _article(sheet: Sheet, gold: Document | None, *, expects_gold: bool) -> Html:
    parts = [signing_space(sheet), transcript(sheet, has_gold=bool(gold))]
    if expects_gold:
        parts.append(comparison(sheet, gold) if gold else tag("p.note", _NOT_IN_GOLD))
    notes = [tag("p.note", note) for note in sheet.frames.notes()] if sheet.frames else []
    return tag("article.document", _heading(sheet, bool(gold)), notes, parts, id=sheet.anchor)


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _encoded(markup: str) -> bytes:
    return markup.encode(errors="replace")


def _start(title: str, style: Html, script: Html, is_many: bool) -> str:
    """The policy lets the browser use only this style, this script and the pictures within."""
    css, js = (b64encode(sha256(text.encode()).digest()).decode() for text in (style, script))
    policy = (
        f"default-src 'none'; style-src 'sha256-{css}'; script-src 'sha256-{js}'; img-src data:"
    )
    index = tag("a", "All transcripts", href="#contents") if is_many else None
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="generator" content="signloci">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{tag('title', title)}{tag('style', style)}</head><body>"
        f"{tag('header.top', tag('b', 'signloci'), tag('p', CAUTION), index)}<main>"
    )


def _heading(sheet: Sheet, has_gold: bool) -> Html:
    document = sheet.document
    numbers = {
        "signer": len({sign.signer for sign in sheet.signs}),
        "utterance": len(document.utterances),
        "sign": len(sheet.signs),
        "point": len(sheet.points),
        "chain": len(sheet.chains),
    }
    facts = [counted(number, noun) for noun, number in numbers.items()]
    facts += [f"{document.convention} convention"] if document.convention else []
    sections = {"space": "Signing space", "transcript": "Transcript and chains"}
    sections |= {"gold": "Against the gold"} if has_gold else {}
    links = (tag("li", tag("a", text, href=f"#{sheet.anchor}-{k}")) for k, text in sections.items())
    return tag(
        "header",
        tag("h1", document.name or "Untitled"),
        tag("p.about", " · ".join(facts)),
        tag("ul.sections", links),
    )
