"""The map of signing space: where each signer points, and to what."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from signloci.document import XY
from signloci.report.figures import OUTLINE, finger, line, side_of, within
from signloci.report.markup import Content, Html, counted, table, tag
from signloci.report.sheet import Sheet, is_index

SHAPES = (
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",  # disc
    "m-3-3h6v6h-6z",  # square
    "m0-4.5 4.2 7.5h-8.4z",  # triangle
    "m0-4.5 4.5 4.5-4.5 4.5-4.5-4.5z",  # diamond
    "m-1.4-4.4h2.8v3h3v2.8h-3v3h-2.8v-3h-3v-2.8h3z",  # cross
    "m0 4.5 4.2-7.5h-8.4z",  # triangle on its tip
    "m-4-4h8l-8 8h8z",  # hourglass
    "m-5-1.6h10v3.2h-10z",  # bar
)
"""One for each of the chains pointed at most, which a map names. The rest are hollow dots."""

_HALF_WIDTH, _TOP, _BOTTOM = 150, -105, 145
_LABEL_LETTERS, _LABELS_A_SIDE = 16, 6


class _Locus(NamedTuple):
    chain: str
    centre: XY
    points: int
    shape: str


def signing_space(sheet: Sheet) -> Html:
    tips: dict[str, dict[int, XY]] = defaultdict(dict)
    lettered = []
    for place in sheet.points:
        sign = sheet.signs[place]
        if is_index(sign) and (found := finger(sign.pose)):
            tips[sign.signer][place] = within(found[1], _HALF_WIDTH, _TOP, _BOTTOM)
        if sign.reading.locus:
            lettered.append(place)
    about = "This transcript has no pose and no locus letters for its points, so there is no map."
    if tips:
        about = (
            "Each mark is the fingertip of one point other than I and YOU, seen from the front: "
            "the signer’s right is on your left. A signer may use one place for several things."
        )
    elif lettered:
        about = "There is no pose, but the glosses name their loci by letter."
    return tag(
        "section",
        tag("h2", "Signing space", id=f"{sheet.anchor}-space"),
        tag("p.about", about),
        tag("div.maps", (_map(sheet, signer, tips[signer]) for signer in sorted(tips))),
        _letters(sheet, lettered) if lettered else None,
    )


def _map(sheet: Sheet, signer: str, tips: dict[int, XY]) -> Html:
    loci = _loci(sheet, tips)
    named = {locus.chain: locus.shape for locus in loci}
    # Hollow dots first, so that they do not hide the named ones.
    places = sorted(tips, key=lambda place: sheet.signs[place].chain in named)
    title = f"Signer {signer}".strip() + f": {counted(len(tips), 'point')}"
    drawing = tag(
        "svg.map",
        OUTLINE,
        _labels(sheet, loci),
        (_dot(sheet, place, tips[place], named) for place in places),
        viewBox="-300 -115 600 265",
        role="img",
        aria_label=f"{title}. The table that follows says where they are.",
    )
    rows = (
        ((_shape(sheet, e), sheet.named(e.chain)), str(e.points), side_of(e.centre[0]))
        for e in loci
    )
    legend = table("Pointed at most", ("Chain", "Points", "Where"), rows) if loci else None
    return tag("div.card", tag("h3", title), tag("div.crop", drawing), legend)


def _shape(sheet: Sheet, locus: _Locus) -> Html:
    """A chain's shape beside its name, since a narrow screen shows the map without its margins."""
    path = tag("path.key", d=f"M0 0{locus.shape}")
    colour = sheet.colour(locus.chain)
    return tag(f"svg.shape.{colour}", path, viewBox="-6 -6 12 12", aria_hidden="true")


def _loci(sheet: Sheet, tips: dict[int, XY]) -> list[_Locus]:
    by_chain = defaultdict(list)
    for place, tip in tips.items():
        if chain := sheet.signs[place].chain:
            by_chain[chain].append(tip)
    most = sorted(by_chain.items(), key=lambda item: -len(item[1]))
    return [
        _Locus(chain, (median(x for x, _ in each), median(y for _, y in each)), len(each), shape)
        for (chain, each), shape in zip(most, SHAPES, strict=False)
    ]


def _dot(sheet: Sheet, place: int, tip: XY, named: dict[str, str]) -> Html:
    sign = sheet.signs[place]
    about = (sheet.where(place), sign.gloss, sheet.number(sign.chain), sign.referent)
    return tag(
        f"path.dot.{sheet.colour(sign.chain)}" if sign.chain in named else "path.dot.hollow",
        tag("title", " · ".join(filter(None, about))),
        d=line(tip) + named.get(sign.chain, SHAPES[0]),
        data_chain=sheet.key(sign.chain),
    )


def _labels(sheet: Sheet, loci: list[_Locus]) -> Iterator[Content]:
    """Names stand in the margins, with their shape and a line to the middle of their dots."""
    across = sorted(loci, key=lambda locus: locus.centre[0])
    on_left = sum(locus.centre[0] < 0 for locus in across)
    cut = min(max(on_left, len(across) - _LABELS_A_SIDE), _LABELS_A_SIDE)
    for side, column in ((-1, across[:cut]), (1, across[cut:])):
        for row, locus in enumerate(sorted(column, key=lambda locus: locus.centre[1])):
            x, y = (
                side * (_HALF_WIDTH + 8),
                _TOP + (_BOTTOM - _TOP) * (row + 1) // (len(column) + 1),
            )
            name = f"{sheet.number(locus.chain)} {sheet.referents[locus.chain]}".strip()
            if len(name) > _LABEL_LETTERS:
                name = name[: _LABEL_LETTERS - 1] + "…"
            yield tag(
                f"g.locus.{sheet.colour(locus.chain)}",
                tag("path.leader", d=line((x, y), locus.centre)),
                tag("path.key", d=line((x, y)) + locus.shape),
                tag("text", name, x=x + side * 8, y=y + 4, text_anchor="end" if side < 0 else None),
                data_chain=sheet.key(locus.chain),
            )


def _letters(sheet: Sheet, places: list[int]) -> Html:
    held: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for place in places:
        sign = sheet.signs[place]
        held[sign.signer, sign.reading.locus][sign.chain] = None
    rows = (
        (letter, signer, [tag("span.held", sheet.named(chain)) for chain in chains])
        for (signer, letter), chains in sorted(held.items())
    )
    return tag("div.card", table("Loci by letter", ("Locus", "Signer", "Holds, in turn"), rows))
