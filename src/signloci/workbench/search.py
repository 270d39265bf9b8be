"""Searching one layer over all transcripts, with a corpus query or a plain word."""

import re
import threading
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import polars as pl

from signloci.corpus import concordance, rows, saving
from signloci.corpus.tables import Corpus
from signloci.support.errors import SignlociError
from signloci.workbench.export import layer_document
from signloci.workbench.models import Models
from signloci.workbench.scratch import as_bytes
from signloci.workbench.store import Project, Transcript
from signloci.workbench.team import Annotator

_PLACES = ("gloss", "entity", "translation")
"""In which plain words can be looked for."""
_GLOSS_COLUMNS = ("gloss", "lexical", "second_gloss")
_QUERY = re.compile(r'[(\s]*(\w+\s*[:=][(\s]*)?["“„\[]')
"""How a query begins: `[`, `"`, `a:[` or `gloss="`. A gloss may have brackets further in."""

_LAYERS_KEPT = 4


class _Indexed(NamedTuple):
    """One transcript in one layer."""

    transcript: Transcript
    state: object  # in which it was indexed
    part: rows.Part
    ids: list[str]  # by place, like `keys`
    keys: list[str]  # of each sign's utterance
    signers: list[str]
    texts: list[tuple[int, str]]  # each translation, with the place of its first sign


class Search:
    def __init__(self, project: Project, models: Models) -> None:
        self._project, self._models = project, models
        self._lock = threading.Lock()
        self._kept: dict[int, dict[int, _Indexed]] = {}

    def of(self, person: Annotator, transcript: int | None = None) -> "Index":
        """Only the transcripts that have changed since the last search are read again."""
        project = self._project
        chosen = project.transcripts() if transcript is None else [project.transcript(transcript)]
        if not chosen:
            raise SignlociError("The project has no transcripts yet.")
        with self._lock:
            kept = self._kept[person.id] = self._kept.pop(person.id, {})
            for layer in list(self._kept)[:-_LAYERS_KEPT]:
                del self._kept[layer]
            for each in chosen:
                state = each, person.blind, project.labels(each.id, person.id).revision()
                if each.id not in kept or kept[each.id].state != state:
                    kept[each.id] = self._index(person, each, state)
            return Index([kept[each.id] for each in chosen])

    def _index(self, person: Annotator, transcript: Transcript, state: object) -> _Indexed:
        project, drafts = self._project, not person.blind
        document = layer_document(project, self._models, person, transcript.id, drafts=drafts)
        keys: list[str] = []
        texts = []
        for utterance in document.utterances:
            if utterance.signs:
                texts += [(len(keys), text) for text in utterance.translations.values()]
            keys += [utterance.key] * len(utterance.signs)
        signs = document.signs
        ids, signers = [sign.id for sign in signs], [sign.signer for sign in signs]
        return _Indexed(transcript, state, rows.tabulate([document]), ids, keys, signers, texts)


class Index:
    def __init__(self, indexed: list[_Indexed]) -> None:
        self._by_name = {each.transcript.name: each for each in indexed}
        self._corpus = Corpus(each.part for each in indexed)

    def table(self, to: str) -> bytes:
        return _saved(self._corpus.table(), to)

    def download(self, text: str, places: Collection[str], to: str) -> bytes:
        return _saved([self._find(text, places)[1]], to)

    def hits(self, text: str, places: Collection[str], offset: int, limit: int) -> dict[str, Any]:
        total, found = self._find(text, places, offset, limit)
        return {
            "total": total,
            "hits": [self._hit(row) for row in found.iter_rows(named=True)],
            "columns": self._corpus.columns(),
        }

    def _hit(self, row: dict[str, Any]) -> dict[str, Any]:
        indexed, first = self._by_name[row["document"]], row["position"] - 1
        own = (
            at
            for at in range(first, len(indexed.ids))
            if indexed.signers[at] == indexed.signers[first]
        )
        return {
            "transcript": indexed.transcript.id,
            "name": indexed.transcript.name,
            "sign": indexed.ids[first],
            "signs": [indexed.ids[at] for at, _ in zip(own, range(row["hit_signs"]), strict=False)],
            "utterance": indexed.keys[first],
            "signer": indexed.signers[first],
            "start": row["start_ms"],
            "left": row["left"] or "",
            "match": row["hit"] or "",
            "right": row["right"] or "",
        }

    def _find(
        self, text: str, places: Collection[str], offset: int = 0, limit: int | None = None
    ) -> tuple[int, pl.DataFrame]:
        """The number of hits, and a row for each of those that are asked for."""
        text = unicodedata.normalize("NFC", text).strip()
        if not text:
            raise SignlociError('Type a word, or a query such as [kind="point"].')
        if _QUERY.match(text):
            return self._in_signs(text, offset, limit)
        total, frames = 0, list[pl.DataFrame]()
        for place in [each for each in _PLACES if each in places] or ["gloss"]:
            skipped = max(offset - total, 0)
            wanted = None if limit is None else limit - sum(map(len, frames))
            if place == "translation":
                count, frame = self._in_translations(text, skipped, wanted)
            else:
                count, frame = self._in_signs(_as_query(text, place), skipped, wanted)
            total += count
            frames.append(frame.with_columns(found_in=pl.lit(place)))
        return total, pl.concat(frames, how="diagonal_relaxed")

    def _in_signs(self, query: str, offset: int, limit: int | None) -> tuple[int, pl.DataFrame]:
        found = concordance.search(self._corpus, query, offset=offset, limit=limit)
        return found.total, found.rows()

    def _in_translations(
        self, words: str, offset: int, limit: int | None
    ) -> tuple[int, pl.DataFrame]:
        pattern = re.compile(_pattern(words), re.IGNORECASE)
        hits = [
            (name, first + 1, text[: found.start()], found[0], text[found.end() :], 1)
            for name, indexed in self._by_name.items()
            for first, text in indexed.texts
            for found in pattern.finditer(text)
        ]
        schema = {"document": pl.String, "position": pl.Int64, "left": pl.String, "hit": pl.String}
        schema |= {"right": pl.String, "hit_signs": pl.Int64}
        frame = pl.DataFrame(hits, schema, orient="row").slice(offset, limit)
        wanted = [self._by_name[name].part for name in frame["document"].unique()]
        table = pl.concat(Corpus(wanted or self._corpus.parts[:1]).table())
        table = table.cast({"document": pl.String, "position": pl.Int64})
        return len(hits), frame.join(table, ["document", "position"], "left", maintain_order="left")


def _pattern(words: str) -> str:
    """A regular expression for these very words. German glosses write ß as SS, so both match."""
    escaped = re.sub(r'[\\.+*?()|\[\]{}^$"]', r"\\\g<0>", words)
    return re.sub("ss|ß", "(?:ss|ß)", escaped, flags=re.IGNORECASE)


def _as_query(text: str, place: str) -> str:
    """For an entity whose name holds the text, or for glosses in a row that hold its words."""
    if place == "entity":
        return f'[referent=".*{_pattern(text)}.*"%c]'
    return " ".join(
        f"[{' | '.join(f'{column}={value}' for column in _GLOSS_COLUMNS)}]"
        for value in (f'".*{_pattern(word)}.*"%c' for word in text.split())
    )


def _saved(frames: Iterable[pl.DataFrame], to: str) -> bytes:
    if to not in saving.TABLES:
        raise SignlociError(f"A table is saved as .{' .'.join(saving.TABLES)}, not as {to[:20]!r}.")
    return as_bytes(f"table.{to}", lambda path: saving.save(frames, path))
