"""A transcript cut into overlapping windows. The cuts depend on its signs and on no label."""

from bisect import bisect_left
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from signloci.coref.loci.discourse import is_tracked
from signloci.document import Document
from signloci.llm.chat import Span

SIGNS = 400
POINTS = 40
"""The most that a window is responsible for. With its answer it then fits 8,000 tokens, mostly."""
SMALLEST = 24
"""Fewer signs than this are not halved, since the instructions are most of such a prompt."""
_TAIL = 50  # so few signs at the end go with the window before them
ASKED_AGAIN = 5
"""The last points before a window, which the one before it also answers: they join the two."""


class Window(NamedTuple):
    """Places in `Document.signs`."""

    shown: range
    own: list[int]  # the points that it is responsible for
    asked: list[int]  # those, after some from the overlap


class Windows:
    def __init__(self, document: Document) -> None:
        self._points = [place for place, sign in enumerate(document.signs) if is_tracked(sign)]
        self.starts = [0, *accumulate(len(each.signs) for each in document.utterances)]
        self._length = self.starts[-1]

    def spans(self) -> list[Span]:
        """Stretches of about equal length, less those that hold no open point."""
        spans, start = [], 0
        while start < self._length:
            rest, first = self._length - start, bisect_left(self._points, start)
            crowded = self._points[first + POINTS : first + POINTS + 1]
            stop = min([start + ceil(rest / ceil(rest / SIGNS)), *crowded])
            stop = self._boundary(stop, (stop - start) // 4)
            if self._length - stop < _TAIL:
                stop = self._length
            spans.append(Span(start, stop))
            start = stop
        return list(filter(self._points_in, spans))

    def halves(self, span: Span) -> list[Span]:
        size = span.stop - span.start
        if size < SMALLEST:
            return []
        middle = self._boundary(span.start + size // 2, size // 6)
        return list(filter(self._points_in, (Span(span.start, middle), Span(middle, span.stop))))

    def around(self, span: Span) -> Window:
        """Most referents are named before their point, so more is shown before than after."""
        size = span.stop - span.start
        first = self._boundary(max(span.start - size // 2, 0), size // 8)
        last = self._boundary(min(span.stop + size // 5, self._length), size // 8)
        own, before = self._points_in(span), self._points_in(Span(first, span.start))
        return Window(range(first, last), own, before[-ASKED_AGAIN:] + own)

    def _boundary(self, place: int, slack: int) -> int:
        """The nearest start of an utterance, unless that is more than `slack` signs away."""
        after = bisect_left(self.starts, place)
        near = min(self.starts[max(after - 1, 0) : after + 1], key=lambda each: abs(each - place))
        return near if abs(near - place) <= slack else place

    def _points_in(self, span: Span) -> list[int]:
        points = self._points
        return points[bisect_left(points, span.start) : bisect_left(points, span.stop)]
