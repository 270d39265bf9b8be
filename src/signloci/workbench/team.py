"""The people of a project. Each has a layer of labels, and Final is the one they settle on."""

import hashlib
import secrets
import unicodedata

from msgspec import Struct

from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.workbench.database import Database
from signloci.workbench.refusals import Conflict, NotFound

FINAL = "Final"
_NAME_CHARACTERS = 60


class Annotator(Struct, frozen=True):
    id: int  # of their layer
    name: str
    blind: bool
    final: bool
    has_link: bool
    removed: bool


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _checked(name: str) -> str:
    name = _tidy(name)
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if not 0 < len(name) <= _NAME_CHARACTERS or unprintable:
        raise SignlociError(f"A name needs 1 to {_NAME_CHARACTERS} printable characters.")
    return FINAL if name.casefold() == FINAL.casefold() else name


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class Team:
    def __init__(self, database: Database) -> None:
        self._database = database

    def everybody(self) -> list[Annotator]:
        """In the order in which they joined, those who were removed too, and then Final."""
        rows = self._database.rows(
            "SELECT id, name, blind, final, secret_sha256, removed FROM layers ORDER BY final, id"
        )
        return [Annotator(key, name, *map(bool, flags)) for key, name, *flags in rows]

    def present(self) -> list[Annotator]:
        return [each for each in self.everybody() if not each.removed]

    def member(self, layer: int) -> Annotator:
        for found in self.everybody():
            if found.id == layer:
                return found
        raise NotFound("This project has no such layer.")

    def named(self, name: str) -> Annotator | None:
        wanted = _tidy(name).casefold()
        return next((each for each in self.everybody() if each.name.casefold() == wanted), None)

    def join(self, name: str, *, blind: bool = False) -> Annotator:
        """The person of this name, who is added if new and comes back if they were removed.

        A layer becomes blind this way only before its first edit: later it is too late.
        """
        name = _checked(name)
        with self._database.transaction() as sql:
            if known := self.named(name):
                worked = self._database.rows("SELECT 1 FROM progress WHERE layer = ?", known.id)
                if blind and worked and not known.blind:
                    raise Conflict(
                        f"{known.name} has already worked with the suggestions in view, so that "
                        "layer cannot count as blind. Give another name for blind work.",
                        reason="not blind",
                        layer=known,
                    )
                query = "UPDATE layers SET blind = ?, removed = 0 WHERE id = ?"
                sql.execute(query, (blind or known.blind, known.id))
                return self.member(known.id)
            if len(self.everybody()) >= limits.PROJECT_LAYERS:
                raise SignlociError(f"A project has at most {limits.PROJECT_LAYERS} layers.")
            query = "INSERT INTO layers (name, blind, final) VALUES (?, ?, ?)"
            return self.member(sql.execute(query, (name, blind, name == FINAL)).lastrowid or 0)

    def rename(self, layer: int, name: str) -> None:
        name = _checked(name)
        with self._database.transaction() as sql:
            if self.member(layer).final != (name == FINAL):
                raise SignlociError(f"The final layer, and no other, is called {FINAL}.")
            if (other := self.named(name)) and other.id != layer:
                raise SignlociError(f"There is a layer called {other.name} already.")
            sql.execute("UPDATE layers SET name = ? WHERE id = ?", (name, layer))

    def set_blind(self, layer: int, blind: bool) -> None:
        self._database.rows("UPDATE layers SET blind = ? WHERE id = ?", blind, layer)

    def set_removed(self, layer: int, removed: bool) -> None:
        """Their link stops for good. Their labels stay, and can still be exported."""
        if removed and self.member(layer).final:
            raise SignlociError("The final layer cannot be removed.")
        self._database.rows(
            "UPDATE layers SET removed = ?, secret_sha256 = iif(?, NULL, secret_sha256)"
            " WHERE id = ?",
            *(removed, removed, layer),
        )

    def new_secret(self, layer: int) -> str:
        """The secret of a layer's link. It replaces the last one, and only its hash is kept."""
        secret = secrets.token_urlsafe(24)
        query = "UPDATE layers SET secret_sha256 = ? WHERE id = ?"
        self._database.rows(query, _hashed(secret), self.member(layer).id)
        return secret

    def layer_of_secret(self, secret: str) -> int | None:
        query = "SELECT id FROM layers WHERE secret_sha256 = ?"
        rows = self._database.rows(query, _hashed(secret))
        return rows[0][0] if rows else None
