"""HTML in which every plain string is escaped, so that users' text can only ever be text."""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Markup that is safe as it is. Only `tag` and the report's own files make it."""


Content = str | None | Iterable["Content"]


def join(content: Content) -> Html:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return Html(escape(content, quote=False))
    return Html("".join(map(join, content or ())))


def tag(name: str, *content: Content, **attributes: object) -> Html:
    """`tag("p.note", text, aria_label=...)`. An attribute that is None is left out."""
    name, _, classes = name.partition(".")
    start = f'{name} class="{classes.replace(".", " ")}"' if classes else name
    for key, value in attributes.items():
        if value is not None:
            start += f' {key.replace("_", "-")}="{escape(str(value))}"'
    return Html(f"<{start}>" if name == "img" else f"<{start}>{join(content)}</{name}>")


def table(caption: str, header: Iterable[str], rows: Iterable[Iterable[Content]]) -> Html:
    """The first cell of each row heads it."""
    head = tag("tr", (tag("th", name, scope="col") for name in header))
    body = (
        tag("tr", tag("th", first, scope="row"), (tag("td", cell) for cell in cells))
        for first, *cells in rows
    )
    return tag("table", tag("caption", caption), tag("thead", head), tag("tbody", body))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
