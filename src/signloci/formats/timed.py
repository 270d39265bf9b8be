"""Utterances from time-aligned tiers, for every format that keeps glosses and text apart.

Each signer's first translation tier cuts their signs into utterances. A sign goes to the utterance
that it overlaps most. Signs outside every utterance form their own, cut at pauses.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from signloci.document import Sign, Utterance

PAUSE_MS = 1000
"""Without a translation, a gap this long between signs ends an utterance."""

_RIVALS = 256  # spans weighed for one sign, so that faulty times cannot make the search quadratic


class Span(NamedTuple):
    start_ms: int
    end_ms: int
    text: str


class Timeline:
    """Finds, among spans sorted by start, the one that overlaps a stretch of time most."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans
        self._starts = [span.start_ms for span in spans]
        self._reach = list(accumulate((span.end_ms for span in spans), max))

    def find(self, start: int, end: int) -> int | None:
        if end <= start:
            end = start + 1
        first, stop = bisect_right(self._reach, start), bisect_left(self._starts, end)
        if first >= stop:
            return None
        if first + 1 == stop:
            return first
        shared = [
            (its_end if its_end < end else end) - (its_start if its_start > start else start)
            for its_start, its_end, _ in self._spans[first : min(stop, first + _RIVALS)]
        ]
        return first + shared.index(max(shared))


def utterances_of(
    signer: str, signs: Iterable[Sign], translations: Mapping[str, Sequence[Span]]
) -> list[Utterance]:
    """One signer's utterances, from their timed signs and their translations by language."""
    tiers = [(language, sorted(spans)) for language, spans in translations.items() if spans]
    language, spans = tiers[0] if tiers else ("", [])
    utterances = [_utterance(signer, language, span) for span in spans]
    timeline = Timeline(spans)
    loose: Utterance | None = None
    for sign in sorted(signs, key=lambda sign: sign.start_ms or 0):
        start, end = sign.start_ms or 0, sign.end_ms or 0
        place = timeline.find(start, end)
        if place is not None:
            utterances[place].signs.append(sign)
            loose = None
            continue
        if loose is None or start - (loose.end_ms or 0) >= PAUSE_MS:
            loose = Utterance([], signer, start, end)
            utterances.append(loose)
        loose.signs.append(sign)
        loose.end_ms = max(end, loose.end_ms or 0)
    for language, spans in tiers[1:]:
        _add_translation(signer, utterances, language, spans)
    return utterances


def in_time_order(utterances: Iterable[Utterance]) -> list[Utterance]:
    return sorted(utterances, key=lambda utterance: (utterance.start_ms or 0, utterance.signer))


def add_mouthings(signs: Iterable[Sign], mouthings: Iterable[Span]) -> None:
    """Give each of one signer's signs the mouthing that overlaps it most."""
    spans = sorted(mouthings)
    timeline = Timeline(spans)
    for sign in signs if spans else ():
        place = timeline.find(sign.start_ms or 0, sign.end_ms or 0)
        if place is not None:
            sign.mouthing = spans[place].text


def _utterance(signer: str, language: str, span: Span) -> Utterance:
    translations = {language: span.text} if span.text else {}
    return Utterance([], signer, span.start_ms, span.end_ms, translations=translations)


def _add_translation(
    signer: str, utterances: list[Utterance], language: str, spans: Sequence[Span]
) -> None:
    """A further tier may be cut differently: each span joins the utterance it overlaps most."""
    ordered = in_time_order(utterances)
    timeline = Timeline([Span(each.start_ms or 0, each.end_ms or 0, "") for each in ordered])
    for span in spans:
        if not span.text:
            continue
        place = timeline.find(span.start_ms, span.end_ms)
        if place is None:
            utterances.append(_utterance(signer, language, span))
        else:
            known = ordered[place].translations
            known[language] = f"{known[language]} {span.text}" if language in known else span.text
