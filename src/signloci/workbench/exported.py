"""What has gone from a project to a file: the base of any later merge between the two."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from signloci.document import Layer, merge, view
from signloci.document.fields import ENTITY_NAME
from signloci.document.layers import PERSON, Columns
from signloci.document.record import fingerprint
from signloci.workbench.database import as_json
from signloci.workbench.layers import is_label
from signloci.workbench.moves import Moves
from signloci.workbench.store import Project, Transcript

Value = tuple[str, str, str]
"""A field, an item and what it says."""


class Exports(NamedTuple):
    """Of one transcript, to the file at `path`."""

    project: Project
    transcript: Transcript
    path: Path

    def note(self, layer: int, labels: Columns) -> None:
        row = *self._key, layer, self.transcript.version, as_json(labels)
        self.project.database.rows("INSERT OR REPLACE INTO exports VALUES (?, ?, ?, ?, ?)", *row)

    def forget(self) -> None:
        """Once the file is taken in, that is the base."""
        query = "DELETE FROM exports WHERE transcript = ? AND path = ?"
        self.project.database.rows(query, *self._key)

    def seen(self) -> merge.Seen:
        """For an export. Every layer's labels are safe in the project, so it may replace them."""
        project, transcript = self.project, self.transcript
        held = (value for layer in project.layers_on(transcript.id) for value in self.held(layer))
        return merge.Seen(
            view.checked_labels(project.document(transcript.id)),
            project.edited_in_file(transcript.id) or {},
            as_held(held),
            self.last(),
        )

    def last(self, layer: int | None = None, later: Moves | None = None) -> Columns | None:
        """None if there was none, or if it was not of this layer."""
        query = "SELECT layer, version, labels FROM exports WHERE transcript = ? AND path = ?"
        for its_layer, version, labels in self.project.database.rows(query, *self._key):
            if layer in (None, its_layer):
                columns: Columns = msgspec.json.decode(labels)
                values = ((f, *each) for f, column in columns.items() for each in column.items())
                since = moved(values, Moves.since(self.project, self.transcript, version))
                found = Layer(PERSON)
                for value in moved(since, later) if later else since:
                    found.put(*value)
                return found.columns
        return None

    def held(self, layer: int) -> Iterator[Value]:
        """Every value that a layer has had. A download may have taken any of them to the file."""
        since = cache(partial(Moves.since, self.project, self.transcript))
        for made in self.project.labels(self.transcript.id, layer).edits():
            given = (
                (field, item, after.value)
                for field, item, _, after in made.changes
                if after and is_label(field)
            )
            yield from moved(given, since(made.version))

    @property
    def _key(self) -> tuple[int, str]:
        return self.transcript.id, self.path.resolve().as_posix()


def moved(values: Iterable[Value], moves: Moves) -> Iterator[Value]:
    for field, item, text in values:
        yield field, moves.item(field, item) or "", moves.value(field, text)


def as_held(values: Iterable[Value]) -> merge.Held:
    return {(f, "" if f == ENTITY_NAME else item, fingerprint(text)) for f, item, text in values}
