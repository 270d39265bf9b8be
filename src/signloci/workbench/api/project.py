"""The project, its team, its transcripts and its models."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from msgspec import Struct

from signloci import conventions
from signloci.document import LABELS
from signloci.formats import recordings
from signloci.support import limits
from signloci.workbench import export
from signloci.workbench.api.shared import (
    OWNER_ONLY,
    Bench,
    Id,
    IdInBody,
    Message,
    parse,
    person_of,
    reply,
)
from signloci.workbench.guard import JOIN, OWNER

router = APIRouter()


class _NewLayer(Struct):
    name: str
    blind: bool = False


class _LayerChange(Struct):
    name: str | None = None
    blind: bool | None = None
    removed: bool | None = None


class _Retraining(Struct):
    layer: IdInBody


@router.get("/project")
def project(request: Request, bench: Bench) -> Response:
    visitor, project = request.state.visitor, bench.project
    people = [each for each in project.team.everybody() if visitor in (OWNER, each.id)]
    present = {each.id for each in people if not each.removed}
    waiting = project.waiting() if visitor == OWNER else []
    return reply(
        {
            "id": project.id,
            "name": project.database.path.stem,
            "owner": visitor == OWNER,
            "links": request.app.state.links,
            "blind": bench.blind,
            "layers": list(map(bench.as_served, people)),
            "transcripts": project.transcripts(),
            "waiting": [{"file": each.id, "name": each.name} for each in waiting],
            "progress": [each for each in project.progress() if each.layer in present],
            "choices": {name: field.values for name, field in LABELS.items() if field.values},
            "formats": export.FORMATS,
            "conventions": conventions.NAMES,
            "upload_bytes": limits.UPLOAD_BYTES,
            "media_bytes": limits.POSE_BYTES,
        }
    )


@router.post("/layers", dependencies=OWNER_ONLY)
def join(bench: Bench, body: Message) -> Response:
    wanted, team = parse(body, _NewLayer), bench.project.team
    is_blind = wanted.blind or (bench.blind and not team.named(wanted.name))
    return reply(bench.as_served(team.join(wanted.name, blind=is_blind)))


@router.patch("/layers/{layer}", dependencies=OWNER_ONLY)
def change_layer(bench: Bench, layer: Id, body: Message) -> Response:
    wanted, team = parse(body, _LayerChange), bench.project.team
    with bench.project.database.transaction():
        if wanted.name is not None:
            team.rename(layer, wanted.name)
        if wanted.blind is not None:
            team.set_blind(layer, wanted.blind)
        if wanted.removed is not None:
            team.set_removed(layer, wanted.removed)
    return reply(person_of(bench, layer))


@router.post("/layers/{layer}/link", dependencies=OWNER_ONLY)
def new_link(bench: Bench, layer: Id) -> Response:
    return reply({"path": JOIN + bench.project.team.new_secret(layer)})


@router.get("/transcripts/{transcript}")
def read_transcript(bench: Bench, transcript: Id) -> Response:
    return reply(bench.transcript(transcript))


@router.delete("/transcripts/{transcript}", dependencies=OWNER_ONLY)
def remove(bench: Bench, transcript: Id) -> Response:
    with bench.intake.busy:
        bench.project.remove(transcript)
    return reply(None)


@router.api_route("/transcripts/{transcript}/videos/{number}", methods=["GET", "HEAD"])
def video(bench: Bench, transcript: Id, number: Id) -> Response:
    path = bench.recordings.video(transcript, number)
    return FileResponse(path, media_type=recordings.TYPES[path.suffix.lower()])


@router.get("/tracks/{track}/{part}")
def pose(bench: Bench, track: Id, part: Id) -> Response:
    return Response(bench.project.tracks.part(track, part), media_type="application/octet-stream")


@router.get("/transcripts/{transcript}/comparison", dependencies=OWNER_ONLY)
def comparison(bench: Bench, transcript: Id, since: str = "") -> Response:
    return reply(bench.comparison(transcript, since))


@router.get("/models", dependencies=OWNER_ONLY)
def models(bench: Bench) -> Response:
    return reply(bench.learning.status())


@router.post("/models/retrain", dependencies=OWNER_ONLY)
def retrain(bench: Bench, body: Message) -> Response:
    bench.learning.retrain(person_of(bench, parse(body, _Retraining).layer))
    return reply(bench.learning.status())


@router.post("/models/undo", dependencies=OWNER_ONLY)
def undo_retraining(bench: Bench) -> Response:
    bench.learning.undo()
    return reply(bench.learning.status())
