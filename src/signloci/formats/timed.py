"""Utterances from time-aligned tiers, for every format that keeps glosses and text apart.

A signer's utterance tier, or else their first translation tier, cuts their signs into utterances. A
sign goes to the utterance that it overlaps most. Signs outside every utterance form their own, cut
at pauses.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from signloci.document import Sign, Utterance

PAUSE_MS = 1000
"""Without a translation, a gap this long between signs ends an utterance."""

EDGES = frozenset({"ONSET", "OFFSET"})  # SignStream marks the way into and out of a posture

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

    def alone(self, place: int) -> tuple[int, int]:
        """The part of a span that no other overlaps."""
        start, end, _ = self._spans[place]
        if place:
            start = max(start, self._reach[place - 1])
        if place + 1 < len(self._starts):
            end = min(end, self._starts[place + 1])
        return start, end


def utterances_of(
    signer: str,
    signs: Iterable[Sign],
    translations: Mapping[str, Sequence[Span]],
    units: Sequence[Span] = (),
    pause: float | None = None,
) -> list[Utterance]:
    """One signer's utterances, from their timed signs and their translations by language.

    `units` are the spans of an utterance tier. A `pause`, in seconds, ends any utterance.
    """
    tiers = [(language, sorted(spans)) for language, spans in translations.items() if spans]
    if units or not tiers:
        spans = sorted(units)
        utterances = [Utterance([], signer, start, end, id) for start, end, id in spans]
    else:
        language, spans = tiers.pop(0)
        utterances = [_utterance(signer, language, span) for span in spans]
    timeline = Timeline(spans)
    pause_ms = PAUSE_MS if pause is None else round(pause * 1000)
    loose: Utterance | None = None
    members: list[Sign] = []  # of the last sign's utterance, which alone covers `since` to `until`
    since = until = 0
    for sign in sorted(signs, key=lambda sign: sign.start_ms or 0):
        start, end = sign.start_ms or 0, sign.end_ms or 0
        if since <= start < end <= until:
            members.append(sign)
            continue
        if (place := timeline.find(start, end)) is not None:
            members, loose = utterances[place].signs, None
            members.append(sign)
            since, until = timeline.alone(place)
            continue
        since = until = 0
        if loose is None or start - (loose.end_ms or 0) >= pause_ms:
            loose = Utterance([], signer, start, end)
            utterances.append(loose)
        loose.signs.append(sign)
        loose.end_ms = max(end, loose.end_ms or 0)
    if pause is not None:
        utterances = [part for each in utterances for part in cut_at_pauses(each, pause)]
    for language, spans in tiers:
        _add_translation(signer, utterances, language, spans)
    return utterances


def cut_at_pauses(utterance: Utterance, pause: float) -> list[Utterance]:
    """The first part keeps the id and the translations."""
    signs, last_end = sorted(utterance.signs, key=lambda sign: sign.start_ms or 0), utterance.end_ms
    parts, utterance.signs = [utterance], []
    reach = None
    for sign in signs:
        start = sign.start_ms or 0
        if reach is not None and start - reach >= round(pause * 1000):
            parts[-1].end_ms = reach
            parts.append(Utterance([], utterance.signer, start, max(last_end or 0, start)))
        parts[-1].signs.append(sign)
        reach = max(reach or 0, sign.end_ms or 0)
    return parts


def in_time_order(utterances: Iterable[Utterance]) -> list[Utterance]:
    return sorted(utterances, key=lambda utterance: (utterance.start_ms or 0, utterance.signer))


def values_for(signs: Iterable[Sign], spans: Iterable[Span]) -> Iterator[tuple[Sign, str]]:
    """Each sign that any span overlaps, with the text of the one that overlaps it most."""
    ordered = sorted(spans)
    timeline = Timeline(ordered)
    for sign in signs if ordered else ():
        if (place := timeline.find(sign.start_ms or 0, sign.end_ms or 0)) is not None:
            yield sign, ordered[place].text


def add_role_shifts(signs: Iterable[Sign], shifts: Iterable[Span]) -> None:
    """A sign is in a role shift if half of it is. A shift that names nobody reads `yes`."""
    spans = sorted(span for span in shifts if span.text not in EDGES)
    timeline = Timeline(spans)
    for sign in signs if spans else ():
        start, end = sign.start_ms or 0, sign.end_ms or 0
        if (place := timeline.find(start, end)) is not None:
            its_start, its_end, text = spans[place]
            if 2 * (min(end, its_end) - max(start, its_start)) >= end - start:
                sign.role_shift = text.strip() or "yes"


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
