"""Scores against gold labels, and each mistake as in Table 2 of Yin et al. 2021."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from signloci.coref import dgs_protocol
from signloci.document import Document, Kind
from signloci.metrics.coref import NAMES
from signloci.metrics.coref_documents import AS_WRITTEN, align, compare, in_view
from signloci.report import mistakes
from signloci.report.figures import pose_figure
from signloci.report.markup import Content, Html, counted, table, tag
from signloci.report.sheet import Sheet
from signloci.report.transcript import translations

CONTEXT = 12
"""Signs shown on each side of a mention, within its utterance."""


class _Side(NamedTuple):
    title: str
    element: str  # that marks the signs of the point's chain
    chain_of: mistakes.Grouping


def comparison(sheet: Sheet, gold: Document) -> Html:
    chains, method = AS_WRITTEN, None
    if dgs_protocol.applies_to(gold):
        chains = in_view("all", dgs_protocol.gold_chains, dgs_protocol.predicted_chains)
        method = tag("p.about", "Scored by the DGS-Coref protocol: I and YOU go by their signer.")
    here = {there: place for place, there in enumerate(align(gold, sheet.document))}
    wanted = mistakes.grouping([here[first] for first, _ in c] for c in chains.gold(gold))
    given = mistakes.grouping([first for first, _ in c] for c in chains.predicted(sheet.document))
    found = list(mistakes.find(sheet.signs, sheet.points, wanted, given))
    scores, notes = compare([gold], [sheet.document], chains=chains)
    rows = [(title, *(f"{x:.2f}" for x in scores.figures(name))) for name, title in NAMES.items()]
    rows.append(("CoNLL mean", "", "", f"{scores.conll:.2f}"))
    faults = Counter(mistake.fault for mistake in found)
    tally = [(fault, str(faults[fault])) for fault in mistakes.Fault]
    summary = f"{len(found):,} of {counted(len(sheet.points), 'point')} differ from the gold"
    cards = _Cards(sheet, _Side("Predicted", "b", given), _Side("Gold", "u", wanted))
    about = "The point is boxed. Its predicted chain is bold, and its gold chain is underlined."
    return tag(
        "section",
        tag("h2", "Against the gold", id=f"{sheet.anchor}-gold"),
        method,
        (tag("p.note", note) for note in notes),
        tag(
            "div.maps.figures",
            tag("div.card", table("Scores", ("Metric", "Recall", "Precision", "F1"), rows)),
            tag("div.card", table(summary, ("How", "Points"), tally)),
        ),
        tag("p.about", about) if found else None,
        map(cards.card, found),
    )


class _Cards:
    def __init__(self, sheet: Sheet, predicted: _Side, gold: _Side) -> None:
        self._sheet, self._predicted, self._gold = sheet, predicted, gold
        lengths = (len(utterance.signs) for utterance in sheet.document.utterances)
        self._starts = list(accumulate(lengths, initial=0))

    def card(self, mistake: mistakes.Mistake) -> Html:
        sheet, place = self._sheet, mistake.place
        return tag(
            "article.card.mistake",
            tag("h3", mistake.fault, " ", sheet.cite(place)),
            self._side(self._predicted, place, mistake.predicted, sheet.why(place)),
            self._side(self._gold, place, mistake.gold, None),
        )

    def _side(self, side: _Side, place: int, other: int | None, why: Content) -> Html:
        sheet = self._sheet
        shown = sorted({place, place if other is None else other})
        verdict = (
            "In no chain with another sign." if other is None else ("With ", sheet.cite(other))
        )
        figures = (
            tag("figure", figure, tag("figcaption", sheet.signs[p].gloss, " ", sheet.where(p)))
            for p in shown
            if (figure := sheet.picture(p) or self._pose(p))
        )
        link = sheet.signs[place].link
        is_explained = why and link and link.antecedent is not None and link.antecedent == other
        return tag(
            "div",
            tag("h4", side.title),
            self._passages(side, place, shown),
            tag("div.verdict", None if is_explained else tag("p", verdict), why),
            tag("div.frames", figures),
        )

    def _pose(self, place: int) -> Html | None:
        is_point = self._sheet.signs[place].kind is Kind.POINT
        return pose_figure(self._sheet, place) if is_point else None

    def _passages(self, side: _Side, place: int, shown: list[int]) -> Iterator[Content]:
        """The utterances that hold the signs, cut down to the signs near them."""
        for number in sorted({bisect_right(self._starts, each) - 1 for each in shown}):
            start, stop = self._starts[number : number + 2]
            near = {
                p
                for each in shown
                if start <= each < stop
                for p in range(max(each - CONTEXT, start), min(each + CONTEXT + 1, stop))
            }
            words: list[Content] = ["… " if start not in near else None]
            for each in sorted(near):
                is_cut = each + 1 not in near and each + 1 < stop
                words += [self._word(side, place, each), " … " if is_cut else " "]
            utterance = self._sheet.document.utterances[number]
            yield tag("p.passage", tag("small", utterance.signer), " ", words)
            yield translations(utterance)

    def _word(self, side: _Side, point: int, place: int) -> Html:
        word = tag("bdi", self._sheet.signs[place].gloss)
        if point in side.chain_of and side.chain_of.get(place) is side.chain_of[point]:
            word = tag(side.element, word)
        return tag("mark", word) if place == point else word
