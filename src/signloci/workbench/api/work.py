"""One layer: its view of a transcript, its edits, and searching and exporting it."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from signloci.support.errors import SignlociError
from signloci.workbench import edits, export
from signloci.workbench.api.shared import (
    Bench,
    ChosenId,
    Id,
    Message,
    OwnLayer,
    as_download,
    parse,
    person_of,
    reply,
)
from signloci.workbench.export import file_name
from signloci.workbench.refusals import Forbidden, Removed
from signloci.workbench.service import Workbench
from signloci.workbench.team import Annotator

router = APIRouter(prefix="/layers/{layer}")

_MOST_HITS = 1_000  # on one page of a search


def _at_work(bench: Workbench, layer: int) -> Annotator:
    person = person_of(bench, layer)
    if person.removed:
        raise Removed(f"{person.name} was removed from the team.", reason="layer")
    return person


def _chosen(bench: Workbench, transcript: int | None) -> list[int]:
    return [each.id for each in bench.project.transcripts()] if transcript is None else [transcript]


@router.post("/transcripts/{transcript}/edits")
def save(
    bench: Bench, layer: OwnLayer, transcript: Id, body: Message, since: str = "", view: bool = True
) -> Response:
    person, edit = _at_work(bench, layer), parse(body, edits.Edit)
    news = bench.save(person, transcript, edit, since if view else None)
    # A page takes in a reply without a body one frame sooner.
    return reply({"view": news}) if news else Response(status_code=204)


@router.get("/transcripts/{transcript}/view")
def read_view(bench: Bench, layer: OwnLayer, transcript: Id, since: str = "") -> Response:
    return reply(bench.desk(_at_work(bench, layer), transcript).news(since))


@router.get("/export")
def download(
    bench: Bench,
    layer: OwnLayer,
    to: str,
    transcript: ChosenId = None,
    drafts: bool | None = None,
    frames: bool = False,
) -> Response:
    person = person_of(bench, layer)
    if person.blind and drafts:
        raise Forbidden("This layer is blind: it gets no suggestions.")
    folders = bench.recordings.folders if frames else []
    if frames and not folders:
        raise SignlociError("There is no video to take frames from. Add one first.")
    chosen = _chosen(bench, transcript)
    job = export.Export(bench.project, bench.models, person, chosen, to, drafts, folders)
    return as_download(*job.download())


@router.get("/export/check")
def check_export(bench: Bench, layer: OwnLayer, transcript: ChosenId = None) -> Response:
    person = person_of(bench, layer)
    return reply(export.unfinished(bench.project, person, _chosen(bench, transcript)))


@router.get("/search")
def search(
    bench: Bench,
    layer: OwnLayer,
    q: Annotated[str, Query(max_length=10_000)],
    places: Annotated[list[str] | None, Query(alias="in")] = None,
    transcript: ChosenId = None,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=0, le=_MOST_HITS)] = 200,
    to: str = "",
) -> Response:
    index = bench.search.of(person_of(bench, layer), transcript)
    if to:
        return as_download(file_name("hits", to), index.download(q, places or (), to))
    return reply(index.hits(q, places or (), offset, limit))


@router.get("/table")
def table(bench: Bench, layer: OwnLayer, to: str = "csv") -> Response:
    person = person_of(bench, layer)
    name = f"{bench.project.database.path.stem}-{person.name}-table"
    return as_download(file_name(name, to), bench.search.of(person).table(to))
