"""What the routes have in common: bodies, replies, and who may ask."""

from collections.abc import AsyncIterator
from typing import Annotated, TypeVar
from urllib.parse import quote

import msgspec
from fastapi import Depends, Path, Query, Request, Response

from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.workbench.guard import OWNER
from signloci.workbench.refusals import Forbidden, TooLarge
from signloci.workbench.service import Workbench
from signloci.workbench.team import Annotator

Body = TypeVar("Body")
Id = Annotated[int, Path(ge=0, lt=2**63)]
ChosenId = Annotated[int | None, Query(ge=0, lt=2**63)]
IdInBody = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


def reply(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def as_download(name: str, content: bytes) -> Response:
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


def parse(body: bytes, shape: type[Body]) -> Body:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SignlociError(f"The request cannot be read ({error}).") from None


async def chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body, refused as soon as it is said or seen to pass the limit."""
    too_large = TooLarge(f"This is larger than the limit of {limit // limits.MEGABYTE:,} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise too_large
        yield chunk


async def read(request: Request, limit: int) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit)])


async def _message(request: Request) -> bytes:
    return await read(request, limits.EDIT_BYTES)


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


async def _owner(request: Request) -> None:
    if request.state.visitor != OWNER:
        raise Forbidden("Only the person who runs the workbench may do this.")


async def _own_layer(request: Request, layer: Id) -> int:
    if request.state.visitor not in (OWNER, layer):
        raise Forbidden("This is somebody else's layer.")
    return layer


Bench = Annotated[Workbench, Depends(_workbench)]
Message = Annotated[bytes, Depends(_message)]
OwnLayer = Annotated[int, Depends(_own_layer)]
OWNER_ONLY = [Depends(_owner)]


def person_of(bench: Workbench, layer: int) -> Annotator:
    return bench.as_served(bench.project.team.member(layer))
