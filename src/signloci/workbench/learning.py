"""Retraining the resolver and the tagger on one layer's corrections, and undoing that."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from signloci import tagging
from signloci.document import Document, view
from signloci.support.errors import SignlociError
from signloci.tagging import gold
from signloci.workbench.database import as_json
from signloci.workbench.intake import Intake
from signloci.workbench.layers import Stack
from signloci.workbench.models import Models
from signloci.workbench.outline import copy_of
from signloci.workbench.reading import for_the_page
from signloci.workbench.refusals import Conflict
from signloci.workbench.scratch import as_bytes
from signloci.workbench.store import Project
from signloci.workbench.team import Annotator

FEWEST_TAGS = 20
"""With fewer, each of the five held-out parts would be three signs or less."""

_PARTS = 5
_ONE_PART_IS_ENOUGH = 2_500  # tags: a fifth of them gives a standard error of under two points


class Result(Struct):
    model: str
    measure: str
    before: float | None = None  # the model that comes with signloci
    after: float | None = None
    trained_on: int = 0
    held_out: int = 0
    note: str = ""


class _Trained(NamedTuple):
    results: list[Result]
    content: bytes | None = None


class Learning:
    """The work is done in the background. `status` says how far it has come."""

    def __init__(self, project: Project, models: Models, intake: Intake) -> None:
        self._project, self._models, self._intake = project, models, intake
        self._running = threading.Lock()
        self._step = self._error = ""

    def status(self) -> dict[str, Any]:
        is_running = self._running.locked()
        rows = self._project.database.rows(
            "SELECT layer, strftime('%Y-%m-%dT%H:%M:%SZ', made), results FROM models"
            " ORDER BY id DESC LIMIT 1"
        )
        last = [{"layer": row[0], "made": row[1], "results": msgspec.Raw(row[2])} for row in rows]
        return {
            "running": is_running,
            "step": self._step if is_running else "",
            "error": "" if is_running else self._error,
            "can_undo": bool(rows),
            "last": next(iter(last), None),
        }

    def retrain(self, person: Annotator) -> None:
        self._start(lambda: self._retrain(person))

    def undo(self) -> None:
        query = "DELETE FROM models WHERE id = (SELECT max(id) FROM models)"
        self._start(lambda: self._project.database.rows(query))

    def _start(self, job: Callable[[], object]) -> None:
        if not self._running.acquire(blocking=False):
            raise Conflict("The models are being changed just now. Wait until that is done.")
        self._error, self._step = "", "Starting"
        threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _run(self, job: Callable[[], object]) -> None:
        self._error = "Retraining stopped with a fault. The terminal has the details."
        try:
            job()
            with self._intake.busy:
                self._models.use_learned()
                self._models.refresh(lambda name: self._say(f"Making new suggestions for {name}"))
            self._error = ""
        except SignlociError as error:
            self._error = for_the_page(str(error))
        finally:
            self._running.release()

    def _say(self, step: str) -> None:
        self._step = step

    def _retrain(self, person: Annotator) -> None:
        project, documents = self._project, []
        for transcript in project.transcripts():
            self._say(f"Reading {transcript.name}")
            labels = project.labels(transcript.id, person.id).read()
            document = Stack(project.document(transcript.id), person.name).with_drafts(labels)
            if any(sign.human for sign in document.signs):
                documents.append(document)
        self._say("Training the resolver")
        resolver = _resolver(documents)
        self._say("Training the tagger")
        tagger = _tagger(documents)
        results = [*resolver.results, *tagger.results]
        if not (resolver.content or tagger.content):
            raise SignlociError(" ".join(["Nothing was retrained.", *(e.note for e in results)]))
        project.database.rows(
            "INSERT INTO models (layer, results, resolver, tagger) VALUES (?, ?, ?, ?)",
            *(person.id, as_json(results), resolver.content, tagger.content),
        )


def _resolver(documents: list[Document]) -> _Trained:
    from signloci.coref.loci import retraining

    try:
        refit = retraining.retrain(documents)
    except SignlociError:
        note = "The resolver needs an answer to a point other than I and YOU."
        return _Trained([Result("resolver", "right referent", note=note)])
    results = []
    for measure, before, after in zip(refit.before._fields, refit.before, refit.after, strict=True):
        result = Result("resolver", f"right {measure}", trained_on=refit.points)
        if refit.held_out:
            result.before, result.after, result.held_out = before, after, refit.points
        else:
            result.note = "There are too few answers to hold any out for a score."
        results.append(result)
    return _Trained(results, as_bytes("model", refit.save))


def _tagger(documents: list[Document]) -> _Trained:
    """A tagger learns one convention: the one with the most tags."""
    counts: Counter[str] = Counter()
    for document in documents:
        counts[document.convention] += sum(map(bool, gold.tags(document, "upos")))
    result = Result("tagger", "right part of speech")
    if max(counts.values(), default=0) < FEWEST_TAGS:
        result.note = f"The tagger needs {FEWEST_TAGS} parts of speech that a person has checked."
        return _Trained([result])
    [(convention, result.trained_on)] = counts.most_common(1)
    documents = [each for each in documents if each.convention == convention]
    tagged = [
        (number, place, tag)
        for number, document in enumerate(documents)
        for place, tag in enumerate(gold.tags(document, "upos"))
        if tag
    ]
    right = Counter[str]()
    for part in range(_PARTS) if len(tagged) < _ONE_PART_IS_ENOUGH else [_PARTS // 2]:
        held = tagged[part * len(tagged) // _PARTS : (part + 1) * len(tagged) // _PARTS]
        right += _score(documents, held)
        result.held_out += len(held)
    result.before, result.after = (
        100 * right[key] / result.held_out for key in ("before", "after")
    )
    return _Trained([result], as_bytes("model", tagging.train(documents, column="upos").save))


def _score(documents: list[Document], held: list[tuple[int, int, str]]) -> Counter[str]:
    """How many of a stretch of tags are got right without them, before and after training."""
    rest = list(documents)
    numbers = {number for number, _, _ in held}
    for number in numbers:
        signs, document = documents[number].signs, copy_of(documents[number])
        hidden = {signs[place].id: "" for each, place, _ in held if each == number}
        document.layers = [each.less({"upos": hidden, "xpos": hidden}) for each in document.layers]
        view.show(document)
        rest[number] = document
    right = Counter[str]()
    for key, tagger in ("before", None), ("after", tagging.train(rest, column="upos")):
        found = {number: tagging.predict(rest[number], tagger).upos for number in numbers}
        right[key] = sum(found[number][place] == tag for number, place, tag in held)
    return right
