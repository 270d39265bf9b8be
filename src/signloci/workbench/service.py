"""One running workbench: a project, and what the user chose when starting it."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from signloci.workbench import edits, settle
from signloci.workbench.desks import Desk
from signloci.workbench.intake import Choices, Intake
from signloci.workbench.learning import Learning
from signloci.workbench.media import Recordings
from signloci.workbench.models import Models
from signloci.workbench.outline import Outline
from signloci.workbench.refusals import Conflict
from signloci.workbench.store import Project, Transcript, sha256
from signloci.workbench.team import Annotator

if TYPE_CHECKING:
    from signloci.workbench.search import Search

_OPEN_TRANSCRIPTS = 16
_OPEN_DESKS = 32  # a team's worth; one takes about 1 MB for each 1,000 signs


class Workbench:
    """`media` are the folders whose videos are served. `blind` holds for every layer."""

    def __init__(
        self,
        project: Project,
        models: Models,
        *,
        media: Iterable[Path] = (),
        blind: bool = False,
        choices: Choices | None = None,
    ) -> None:
        self.project, self.models, self.blind = project, models, blind
        self.intake = Intake(project, models, choices)
        self.recordings = Recordings(project, self.intake, media)
        self.learning = Learning(project, models, self.intake)
        self._opening: dict[int, threading.RLock] = defaultdict(threading.RLock)  # by transcript
        self._outline = lru_cache(_OPEN_TRANSCRIPTS)(self._new_outline)
        self._desk = lru_cache(_OPEN_DESKS)(self._new_desk)
        self._search: Search | None = None

    def as_served(self, person: Annotator) -> Annotator:
        return replace(person, blind=person.blind or self.blind)

    def outline(self, transcript: int) -> Outline:
        """The page asks for a transcript and its view at once, and one waits for the other."""
        about = self.project.transcript(transcript)
        with self._opening[transcript]:
            return self._outline(about)

    def _new_outline(self, about: Transcript) -> Outline:
        """Others go on saving meanwhile, so the transcript may change while it is read."""
        document, now = self.project.document(about.id), self.project.transcript(about.id)
        return Outline(about, document) if now == about else self._outline(now)

    def desk(self, person: Annotator, transcript: int) -> Desk:
        outline = self.outline(transcript)
        with self._opening[transcript]:
            return self._desk(replace(person, has_link=False), outline)

    def _new_desk(self, person: Annotator, outline: Outline) -> Desk:
        return Desk(self.project, outline, person, self.models.follower(outline.about.id))

    def transcript(self, transcript: int) -> dict[str, Any]:
        videos, tracks = self.recordings.videos(transcript), self.project.tracks.of(transcript)
        return self.outline(transcript).payload | {"videos": videos, "tracks": tracks}

    def save(
        self, person: Annotator, transcript: int, edit: edits.Edit, since: str | None
    ) -> dict[str, Any] | None:
        """Gives what has changed since the view of that stamp, if that can be said at once."""
        while True:
            desk = self.desk(person, transcript)
            try:
                edits.save(self.project, desk, edit)
            except edits.Outdated:
                continue
            except Conflict as conflict:
                if since is not None:
                    conflict.details["view"] = desk.news(since)
                raise
            return None if since is None or desk.is_long else desk.news(since)

    def comparison(self, transcript: int, since: str) -> dict[str, Any]:
        outline, project = self.outline(transcript), self.project
        revisions = [
            project.labels(transcript, e).revision() for e in project.layers_on(transcript)
        ]
        stamp = sha256(repr((outline.about, revisions, project.team.everybody())).encode())[:16]
        return {"stamp": stamp} | (
            {"same": True} if stamp == since else settle.payload(project, outline)
        )

    @property
    def search(self) -> "Search":
        """Made at the first search, since Polars takes a while to import."""
        from signloci.workbench.search import Search

        self._search = self._search or Search(self.project, self.models)
        return self._search
