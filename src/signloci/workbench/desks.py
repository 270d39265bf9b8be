"""One layer open on one transcript: its labels in memory, and the views made of them."""

import threading
import time
from collections import defaultdict
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from signloci.document import stages
from signloci.workbench.labels import Change, Heading, Labels, Wanted
from signloci.workbench.layers import Stack
from signloci.workbench.outline import Outline, copy_of
from signloci.workbench.proposal import Proposal
from signloci.workbench.store import Project
from signloci.workbench.team import Annotator
from signloci.workbench.views import View, view_of

AT_ONCE_SIGNS = 300
"""Up to this length, the reply to an edit has the new view. Resolving it takes about 20 ms."""

_VIEWS_KEPT = 6  # a tab that is further behind gets the whole view


class _State(NamedTuple):
    labels: Labels  # replaced with each edit, and never changed
    revision: int
    recent: tuple[tuple[int, list[Change]], ...] | None  # edits that the view may lack, if known


class _Pace:
    """While edits come faster than suggestions can be made, the suggestions wait for a pause.

    They would be out of date before they were ready, and making them slows each save.
    """

    def __init__(self) -> None:
        self.seconds_to_follow = 0.0  # of processor time, when it was last done
        self._last_edits = -inf, -inf  # when they were made

    def note_edit(self) -> None:
        self._last_edits = self._last_edits[1], time.monotonic()

    def wait(self) -> None:
        before, last = self._last_edits
        if last - before < self.seconds_to_follow:
            time.sleep(max(last + self.seconds_to_follow - time.monotonic(), 0))


class Desk:
    """An edit waits for no view to be made, unless it builds on a label that was taken back."""

    def __init__(
        self, project: Project, outline: Outline, person: Annotator, resolver: stages.Stage | None
    ) -> None:
        transcript = outline.about.id
        self.outline, self.person = outline, person
        self.is_long = len(outline.signs) > AT_ONCE_SIGNS
        self.stored = project.labels(transcript, person.id)
        self._project = project
        self._numbers = project.numbers(transcript)
        self._resolver = None if person.blind else resolver
        self._state = _State(defaultdict(dict), -1, None)
        self._making = threading.RLock()
        self._views: list[View] = []
        self._is_followed = False
        self._pace = _Pace()

    @cached_property
    def _stack(self) -> Stack:
        return Stack(copy_of(self.outline.document), self.person.name)

    def _current(self) -> _State:
        """Labels may have been written by another process, or for a changed file."""
        with self._project.database.snapshot():
            if (revision := self.stored.revision()) != self._state.revision:
                self._state = _State(self.stored.read(), revision, None)
            return self._state

    def view(self, *, whole_job: bool = True) -> View:
        """Without `whole_job`, a long transcript's suggestions follow at the next call."""
        with self._making:
            labels, revision, _ = self._current()
            is_new = not self._views or self._views[-1].revision != revision
            if not is_new and self._is_followed:
                return self._views[-1]
            follows = whole_job or not is_new or not self.is_long
            if self.person.blind:
                shown = self._stack.without_drafts(labels)
            elif not revision:
                shown = self.outline.document
            elif self._resolver and follows:
                began = time.thread_time()
                shown = self._stack.followed(labels, self._resolver, self._numbers)
                self._pace.seconds_to_follow = time.thread_time() - began
            else:
                shown = self._stack.with_drafts(labels)
            made = view_of(self.outline, shown, labels, self._numbers, revision, self.person.blind)
            self._views = [*self._views[-_VIEWS_KEPT:], made]
            self._is_followed = follows or not self._resolver or not revision
            return made

    def news(self, stamp: str) -> dict[str, Any]:
        """What has changed since the view with this stamp."""
        earlier = next((each for each in self._views if each.stamp == stamp), None)
        latest = (
            self._next_view(earlier) if earlier and self.is_long else self.view(whole_job=False)
        )
        is_last = latest is self._views[-1] and latest.revision == self._state.revision
        return latest.since(earlier) | {"more": not (is_last and self._is_followed)}

    def _next_view(self, earlier: View) -> View:
        """A view that was made while the request waited is sent before another is begun."""
        if earlier.revision == self._state.revision and not self._is_followed:
            self._pace.wait()
        with self._making:
            return self.view(whole_job=False) if earlier is self._views[-1] else self._views[-1]

    def proposal(self) -> Proposal | None:
        """An empty edit, or None if `view` must be called first. It is for use in a transaction."""
        labels, revision, recent = self._current()
        if not self._views:
            return None
        latest = self._views[-1]
        if recent is None and latest.revision != revision:
            return None
        lacking = tuple(each for each in recent or () if each[0] > latest.revision)
        changes = [change for _, changes in lacking for change in changes]
        if any(change.after is None and change.field == "chain" for change in changes):
            return None
        self._state = _State(labels, revision, lacking)
        moved = (change.item for change in changes if change.field == "chain")
        return Proposal(self.outline, latest, labels, moved, self._numbers)

    def write(self, heading: Heading, wanted: Wanted) -> None:
        """In the transaction that made the proposal."""
        before = self._state
        changes = self.stored.write(heading, before.labels, wanted)
        labels = before.labels.copy()
        for field in {change.field for change in changes}:
            labels[field] = labels[field].copy()
        for field, item, _, after in changes:
            if after:
                labels[field][item] = after
            else:
                del labels[field][item]
        revision = self.stored.revision()
        self._state = _State(labels, revision, (*(before.recent or ()), (revision, changes)))
        self._pace.note_edit()

    def forget(self) -> None:
        """After a transaction that failed, whose edit's id will be given out again."""
        self._state = _State(defaultdict(dict), -1, None)
