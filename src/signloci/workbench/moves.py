"""Ids from an earlier version of a transcript, in the terms of a later one."""

from typing import Any, Self

import msgspec
from msgspec import Struct

from signloci.document.fields import DRAFT, ENTITY_NAME
from signloci.workbench.database import as_json
from signloci.workbench.labels import CONFLICT, FOLLOWS, LOST
from signloci.workbench.refusals import gone
from signloci.workbench.store import Project, Transcript


class Moves(Struct):
    """A sign or utterance that is not listed is gone. A chain that is not listed keeps its id."""

    signs: dict[str, str] = {}
    utterances: dict[str, str] = {}
    chains: dict[str, str] = {}
    is_none: bool = False  # the two versions are one

    @classmethod
    def since(cls, project: Project, transcript: Transcript, version: int) -> Self:
        if version > transcript.version:
            raise gone("The version of the transcript")
        query = "SELECT moves FROM versions WHERE transcript = ? AND version >= ? ORDER BY version"
        whole = cls(is_none=True)
        for (step,) in project.database.rows(query, transcript.id, version):
            whole = whole._then(msgspec.json.decode(step, type=cls))
        return whole

    def _then(self, later: Self) -> Self:
        if self.is_none:
            return later
        signs, utterances = (
            {old: second[new] for old, new in first.items() if new in second}
            for first, second in ((self.signs, later.signs), (self.utterances, later.utterances))
        )
        chains = later.chains | {old: later.chain(new) for old, new in self.chains.items()}
        return type(self)(signs, utterances, chains)

    def chain(self, chain: str) -> str:
        return self.chains.get(chain, chain)

    def item(self, field: str, item: str) -> str | None:
        """Of a label."""
        if self.is_none or field == CONFLICT or field.startswith(LOST):
            return item
        if field == ENTITY_NAME:
            return self.chain(item)
        return (self.utterances if field.startswith(DRAFT) else self.signs).get(item)

    def value(self, field: str, value: Any) -> Any:
        """Of a label."""
        if self.is_none or not isinstance(value, str):
            return value
        if field == FOLLOWS:
            signs = msgspec.json.decode(value, type=list[str])
            return as_json(sorted(self.signs.get(id, "") for id in signs))
        return self.chain(value) if field.removeprefix(LOST) == "chain" else value

    def intent(self, parts: dict[str, Any]) -> dict[str, Any]:
        """An intent as JSON has it. Of a list of signs, those that are gone are left out."""
        moved = dict(parts)
        for key, part in parts.items():
            if not part:
                continue
            if key in ("point", "sign", "to", "utterance"):
                moved[key] = (self.utterances if key == "utterance" else self.signs).get(part)
                if moved[key] is None:
                    raise gone("The utterance" if key == "utterance" else "The sign")
            elif key in ("signs", "removed", "seen"):
                moved[key] = [self.signs[id] for id in part if id in self.signs]
                if key == "signs" and not moved[key]:
                    raise gone("The sign")
            elif key == "entity":
                moved[key] = self.chain(part)
            elif key in ("target", "into"):
                moved[key] = self.intent(part)
            elif key == "points":
                moved[key] = list(map(self.intent, part))
            elif key == "words":
                moved[key] = [[self.utterances.get(word[0], ""), *word[1:]] for word in part]
        return moved
