"""The FastAPI app, and the socket that it listens on."""

import secrets
import socket
import sys
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from signloci.support.errors import SignlociError
from signloci.workbench import api
from signloci.workbench.database import StorageError
from signloci.workbench.guard import JOIN, Guard, is_loopback
from signloci.workbench.refusals import Refusal
from signloci.workbench.service import Workbench
from signloci.workbench.store import sha256

DEFAULT_PORT = 8737
_SWITCH_SECONDS = 0.0003
"""While one thread makes suggestions, a save waits this long for Python's lock after each of its
some 40 calls to SQLite and the socket. The usual 5 ms would add a fifth of a second."""
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return api.reply({"error": str(error), **error.details}, error.status)
    return api.reply({"error": str(error)}, 503 if isinstance(error, StorageError) else 400)


def _add_page(app: FastAPI) -> None:
    """The page's files, from memory. No path in a request is ever looked up on disk.

    Scripts and styles lie under their checksum, so that a browser need not ask for them again.
    index.html has CHECKSUM in its place.
    """
    folder = Path(__file__).with_name("static")
    paths = sorted(path for path in folder.rglob("*.*") if path.suffix in _TYPES)
    contents = {path.relative_to(folder): path.read_bytes() for path in paths}
    checksum = sha256(b"".join(contents.values()))[:20]
    for path, content in contents.items():
        address, caching = f"/{checksum}/{path.as_posix()}", "private, max-age=31536000, immutable"
        if len(path.parts) == 1:
            address, caching = f"/{path}".removesuffix("index.html"), "no-cache"
            content = content.replace(b"/CHECKSUM/", f"/{checksum}/".encode())
        app.add_route(address, _constant(content, _TYPES[path.suffix], caching))


def _constant(
    content: bytes, media_type: str, caching: str
) -> Callable[[Request], Awaitable[Response]]:
    async def respond(_: Request) -> Response:
        return Response(content, headers={"cache-control": caching}, media_type=media_type)

    return respond


def create_app(workbench: Workbench, owner_secret: str = "", names: Iterable[str] = ()) -> ASGIApp:
    """With `owner_secret`, everybody needs a link. `names` are this machine's host names."""
    app = FastAPI(openapi_url=None)
    app.state.workbench = workbench
    app.state.links = bool(owner_secret)
    app.add_exception_handler(SignlociError, _explain)
    app.add_exception_handler(ClientDisconnect, _explain)
    _add_page(app)
    app.include_router(api.router)
    return Guard(app, workbench.project, owner_secret, names)


def _listen(host: str, port: int | None) -> socket.socket:
    """On the port asked for, or else the usual one, or the next that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    problem = ""
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + 50) if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except OSError as error:
            problem = str(error.strerror).partition(" (")[0]
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise SignlociError(
        f"cannot listen on {host}, port {port or DEFAULT_PORT} ({problem}).",
        "Choose another --port, or an address of this machine for --host.",
    )


def _host_of(name: str) -> str:
    """Of `lab.example.org`, or of a proxy's address such as `https://lab.example.org:8443`."""
    if "://" not in name:
        return name
    try:
        parts = urlsplit(name)
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"):
            return parts.hostname
    except ValueError:
        pass
    raise SignlociError(
        f"{name} cannot be the workbench's address.",
        "Give it a host name of its own and no path, such as https://signs.example.org",
    )


class Server:
    """Listens from the moment that it is made, so its links can be printed before `run`."""

    def __init__(
        self,
        workbench: Workbench,
        host: str = "127.0.0.1",
        port: int | None = None,
        names: Iterable[str] = (),
        certificate: Path | None = None,
    ) -> None:
        names = list(names)
        proxy = next((name.rstrip("/") for name in names if "://" in name), "")
        names = list(map(_host_of, names))
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        # A name means a proxy or tunnel in front, so others can reach even a loopback address.
        self.is_shared = not is_loopback(address) or bool(names)
        everywhere = address in ("0.0.0.0", "::")
        names.append(socket.gethostname() if everywhere else host)
        shown = f"[{names[0]}]" if ":" in names[0] else names[0]
        self.address = proxy or f"{'https' if certificate else 'http'}://{shown}:{port}"
        self.port = port
        self._secret = secrets.token_urlsafe(24) if self.is_shared else ""
        config = uvicorn.Config(
            create_app(workbench, self._secret, names),
            log_config=None,  # its own would close every logging handler in the process
            log_level="warning",
            access_log=False,  # a log of paths would hold the secrets
            lifespan="off",
            ws="none",
            ssl_certfile=certificate,
            timeout_graceful_shutdown=2,
        )
        try:
            config.load()
        except OSError as error:
            self._socket.close()
            raise SignlociError(
                f"not a certificate with its key ({error.strerror}).",
                "Name one PEM file that holds both.",
                path=certificate,
            ) from None
        self._server = uvicorn.Server(config)

    def link(self, secret: str = "") -> str:
        """An annotator's link or, with no secret, the owner's."""
        secret = secret or self._secret
        return f"{self.address}{JOIN}{secret}" if secret else f"{self.address}/"

    def run(self) -> None:
        """Serve until Ctrl+C or `stop`."""
        sys.setswitchinterval(_SWITCH_SECONDS)
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True
