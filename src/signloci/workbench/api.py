"""The HTTP interface that the page uses."""

from typing import Annotated, Any, TypeVar
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.responses import FileResponse
from msgspec import Struct

from signloci import conventions
from signloci.formats import recordings as media
from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.workbench import edits, export
from signloci.workbench.guard import JOIN, OWNER
from signloci.workbench.service import Workbench
from signloci.workbench.store import Layer

router = APIRouter(prefix="/api")

Body = TypeVar("Body")
Id = Annotated[int, Path(ge=0, lt=2**63)]
Since = Annotated[int, Query(ge=0, lt=2**63)]
Names = Annotated[list[str] | None, Query()]


class Forbidden(SignlociError):
    pass


class TooLarge(SignlociError):
    pass


class _NewLayer(Struct):
    name: str
    blind: bool = False


class _Blindness(Struct):
    blind: bool


def as_json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def _parse(body: bytes, shape: type[Body]) -> Body:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SignlociError(f"The request cannot be read ({error}).") from None


async def _read(request: Request, limit: int) -> bytes:
    """The body, refused as soon as it is said or seen to pass the limit."""
    too_large = TooLarge(f"This is larger than the limit of {limit // limits.MEGABYTE} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


async def _message(request: Request) -> bytes:
    return await _read(request, limits.EDIT_BYTES)


async def _file(request: Request) -> bytes:
    return await _read(request, limits.UPLOAD_BYTES)


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


async def _owner(request: Request) -> None:
    if request.state.visitor != OWNER:
        raise Forbidden("Only the person who runs the workbench may do this.")


Bench = Annotated[Workbench, Depends(_workbench)]
Message = Annotated[bytes, Depends(_message)]
OWNER_ONLY = [Depends(_owner)]


def _layer(request: Request, bench: Bench, layer: Id) -> Layer:
    if request.state.visitor not in (OWNER, layer):
        raise Forbidden("This is somebody else's layer.")
    return bench.layer(layer)


OwnLayer = Annotated[Layer, Depends(_layer)]


@router.get("/project")
def project(request: Request, bench: Bench) -> Response:
    visitor = request.state.visitor
    layers = [layer for layer in bench.layers() if visitor in (OWNER, layer.id)]
    return as_json(
        {
            "id": bench.project.id,
            "name": bench.project.database.path.stem,
            "owner": visitor == OWNER,
            "links": request.app.state.links,
            "blind": bench.settings.blind,
            "layers": layers,
            "transcripts": bench.project.transcripts(),
            "progress": [row for row in bench.project.progress() if visitor in (OWNER, row[1])],
            "choices": edits.CHOICES,
            "formats": export.FORMATS,
            "conventions": conventions.NAMES,
            "upload_bytes": limits.UPLOAD_BYTES,
        }
    )


@router.post("/layers", dependencies=OWNER_ONLY)
def join(bench: Bench, body: Message) -> Response:
    wanted = _parse(body, _NewLayer)
    layer = bench.project.join(wanted.name, blind=wanted.blind or bench.settings.blind)
    return as_json(bench.layer(layer.id))


@router.patch("/layers/{layer}", dependencies=OWNER_ONLY)
def set_blind(bench: Bench, layer: OwnLayer, body: Message) -> Response:
    bench.project.set_blind(layer.id, _parse(body, _Blindness).blind)
    return as_json(bench.layer(layer.id))


@router.post("/layers/{layer}/link", dependencies=OWNER_ONLY)
def new_link(bench: Bench, layer: OwnLayer) -> Response:
    return as_json({"path": JOIN + bench.project.new_secret(layer.id)})


@router.post("/transcripts", dependencies=OWNER_ONLY)
def upload(
    bench: Bench,
    name: str,
    content: Annotated[bytes, Depends(_file)],
    convention: str | None = None,
    right: Names = None,
    left: Names = None,
    translation: Names = None,
) -> Response:
    said = {"convention": convention, "right": right, "left": left, "translation": translation}
    options: dict[str, Any] = {key: value for key, value in said.items() if value}
    return as_json(bench.upload(name, content, options))


@router.delete("/transcripts/{transcript}", dependencies=OWNER_ONLY)
def remove(bench: Bench, transcript: Id) -> Response:
    bench.project.remove(transcript)
    return as_json(None)


@router.get("/transcripts/{transcript}")
def read_transcript(bench: Bench, transcript: Id) -> Response:
    return as_json(bench.transcript(transcript))


@router.get("/transcripts/{transcript}/videos/{number}")
def video(bench: Bench, transcript: Id, number: Id) -> Response:
    path = bench.video(transcript, number)
    return FileResponse(path, media_type=media.TYPES[path.suffix.lower()])


@router.get("/tracks/{track}/{part}")
def pose(bench: Bench, track: Id, part: Id) -> Response:
    return Response(bench.project.track_part(track, part), media_type="application/octet-stream")


@router.get("/transcripts/{transcript}/comparison", dependencies=OWNER_ONLY)
def comparison(bench: Bench, transcript: Id) -> Response:
    return as_json(bench.compare(transcript))


@router.get("/layers/{layer}/transcripts/{transcript}/suggestions")
def suggestions(bench: Bench, layer: OwnLayer, transcript: Id) -> Response:
    if layer.blind:
        raise Forbidden("This layer is blind: it gets no suggestions.")
    return as_json(bench.suggestions(transcript))


def _news(bench: Workbench, layer: Layer, transcript: int, since: int, status: int) -> Response:
    found = edits.updates(bench.project, transcript, layer.id, since)
    return as_json({**msgspec.structs.asdict(found), "blind": layer.blind}, status)


@router.get("/layers/{layer}/transcripts/{transcript}/labels")
def labels(bench: Bench, layer: OwnLayer, transcript: Id, since: Since = 0) -> Response:
    return _news(bench, layer, transcript, since, 200)


@router.post("/layers/{layer}/transcripts/{transcript}/edits")
def save(
    bench: Bench, layer: OwnLayer, transcript: Id, body: Message, since: Since = 0
) -> Response:
    try:
        edits.save(bench.project, transcript, layer, _parse(body, edits.Edit))
    except edits.Conflict:
        return _news(bench, layer, transcript, since, 409)
    return _news(bench, layer, transcript, since, 200)


@router.get("/layers/{layer}/export")
def download(
    bench: Bench,
    layer: OwnLayer,
    to: str,
    transcript: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    drafts: bool | None = None,
) -> Response:
    if layer.blind and drafts:
        raise Forbidden("This layer is blind: it gets no suggestions.")
    everything = [each.id for each in bench.project.transcripts()]
    chosen = everything if transcript is None else [transcript]
    name, content = export.Export(bench.project, layer, chosen, to, drafts).download()
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")
