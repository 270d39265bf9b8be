"""Adding transcripts, video and pose, and changing how a file is read."""

import os
import secrets
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct
from starlette.concurrency import run_in_threadpool

from signloci import formats
from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.workbench import media, reading
from signloci.workbench.api.shared import (
    OWNER_ONLY,
    Bench,
    ChosenId,
    Id,
    IdInBody,
    Message,
    chunks,
    parse,
    read,
    reply,
)
from signloci.workbench.database import StorageError
from signloci.workbench.service import Workbench

router = APIRouter(dependencies=OWNER_ONLY)


class _Choosing(Struct):
    choices: dict[str, Any]


class _Attachment(Struct):
    name: str
    transcript: IdInBody
    signer: str | None = None


@router.post("/files")
async def upload(
    request: Request,
    bench: Bench,
    name: Annotated[str, Query(max_length=200)],
    transcript: ChosenId = None,
    signer: str | None = None,
    replace: ChosenId = None,
    separate: bool = False,
) -> Response:
    if media.kind_of(name):
        name = await _receive(request, bench, name)
        return reply(await run_in_threadpool(bench.recordings.attach, name, transcript, signer))
    if formats.format_of(Path(name)) not in formats.FORMATS:
        raise SignlociError(
            "this is not a kind of file that signloci reads.",
            f"Transcripts end in .{' .'.join(formats.FORMATS)}. Video and pose can be added too.",
            path=name,
        )
    content = await read(request, limits.UPLOAD_BYTES)

    def add() -> Response:
        found = bench.intake.upload(name, content, replaces=replace, separate=separate)
        return reply(reading.report(bench.project, *found))

    return await run_in_threadpool(add)


async def _receive(request: Request, bench: Workbench, name: str) -> str:
    """A video or pose goes straight to disk, and gets its name only when it is whole."""
    partial = bench.project.uploads / f".{secrets.token_hex(4)}.partial"
    try:
        partial.parent.mkdir(0o700, exist_ok=True)
        try:
            with partial.open("xb") as stream:
                async for chunk in chunks(request, limits.POSE_BYTES):
                    await run_in_threadpool(stream.write, chunk)
                stream.flush()
                await run_in_threadpool(os.fsync, stream.fileno())
            return await run_in_threadpool(bench.recordings.keep, partial, name)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        remedy = "Check that the project's disk has room."
        raise StorageError(f"cannot be stored ({error.strerror}).", remedy, path=name) from None


@router.post("/media/attach")
def attach(bench: Bench, body: Message) -> Response:
    wanted = parse(body, _Attachment)
    return reply(bench.recordings.attach(wanted.name, wanted.transcript, wanted.signer))


@router.get("/files/{file}")
def read_file(bench: Bench, file: Id) -> Response:
    return reply(reading.report(bench.project, bench.project.file(file)))


@router.put("/files/{file}")
def choose(bench: Bench, file: Id, body: Message) -> Response:
    found = bench.project.file(file)
    try:
        added = bench.intake.choose(found, reading.checked(parse(body, _Choosing).choices, found))
    except StorageError:
        raise
    except SignlociError as error:
        raise SignlociError(reading.problem_of(error)) from None
    return reply(reading.report(bench.project, bench.project.file(file), added))


@router.delete("/files/{file}")
def remove_file(bench: Bench, file: Id) -> Response:
    """Of one that is waiting for choices."""
    bench.project.remove_file(file)
    return reply(None)
