"""Who may talk to the server: checks that every request passes before it reaches the API."""

import ipaddress
import secrets
from collections.abc import Iterable

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from signloci.workbench.store import Project

JOIN = "/join/"
OWNER = 0
"""In place of a layer's id: the person who started the server, who may use every layer."""

_HEADERS = {
    # Other servers are allowed for video alone, which the page asks for only after a click.
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; media-src 'self' https: http:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_COOKIE_SECONDS = 90 * 24 * 3600


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _host_name(header: str) -> str:
    """`[::1]:8000` gives `::1`."""
    name, colon, port = header.lower().rpartition(":")
    return (name if colon and port.isdigit() else header.lower()).strip("[]")


def _is_proxied(request: Request) -> bool:
    """A proxy makes everybody look local. nginx adds no header unasked, but speaks HTTP/1.0."""
    return request.scope["http_version"] == "1.0" or any(
        header in request.headers for header in _PROXY_HEADERS
    )


def _refusal(request: Request, status: int, problem: str, reason: str = "") -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": problem, "reason": reason}, status)
    return PlainTextResponse(problem, status)


class Guard:
    """`owner_secret` is empty on loopback, where no link is needed."""

    def __init__(
        self, app: ASGIApp, project: Project, owner_secret: str, names: Iterable[str]
    ) -> None:
        self._app = app
        self._project = project
        self._owner_secret = owner_secret
        self._names = {name.lower() for name in names}
        self._cookie = f"signloci-{project.id}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", "no-store")
            await send(message)

        if scope["type"] == "http":
            answer = await self._answer(Request(scope))
            await (answer or self._app)(scope, receive, send_with_headers)

    async def _answer(self, request: Request) -> Response | None:
        """A refusal, or the welcome to a link, or None if the request may go on."""
        if not self._is_our_host(request):
            return _refusal(request, 403, "Open the address that signloci printed.")
        if not self._owner_secret and _is_proxied(request):
            problem = "To share through a proxy, start signloci serve with --server-name."
            return _refusal(request, 403, problem)
        if not self._is_our_page(request):
            return _refusal(request, 403, "Another site may not use this workbench.")
        if request.headers.get("x-signloci", self._project.id) != self._project.id:
            problem = (
                "Another project is being served at this address now. Nothing was saved in it."
            )
            return _refusal(request, 412, problem, "project")
        joining = request.scope["path"].startswith(JOIN)
        secret = request.cookies.get(self._cookie, "")
        if joining:
            secret = request.scope["path"].removeprefix(JOIN)
        request.state.visitor = await self._visitor(secret)
        if request.state.visitor is None:
            problem = "This workbench needs your own secret link. Ask the person who runs it."
            if secret:
                problem = "Your link no longer works. Ask for a new link. Your work is kept."
            return _refusal(request, 401, problem, "link")
        if not joining:
            return None
        welcome = RedirectResponse("/", 303)
        secure = request.scope["scheme"] == "https"
        welcome.set_cookie(self._cookie, secret, _COOKIE_SECONDS, httponly=True, secure=secure)
        return welcome

    def _is_our_host(self, request: Request) -> bool:
        """A foreign name that resolves to this machine would make a foreign page our own."""
        name = _host_name(request.headers.get("host", ""))
        reached = request.scope["server"][0]
        return name == reached or name in self._names or is_loopback(name)

    def _is_our_page(self, request: Request) -> bool:
        """Another site may link to the page, and nothing more."""
        headers, path = request.headers, request.scope["path"]
        origin = headers.get("origin")
        if origin is not None and origin.partition("://")[2] != headers["host"]:
            return False
        if request.method == "GET" and (path == "/" or path.startswith(JOIN)):
            return True
        if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return False
        # No form can send this header, and no foreign script may without our leave.
        return request.method in ("GET", "HEAD") or "x-signloci" in headers

    async def _visitor(self, secret: str) -> int | None:
        if not self._owner_secret or secrets.compare_digest(
            secret.encode(), self._owner_secret.encode()
        ):
            return OWNER
        return await run_in_threadpool(self._project.team.layer_of_secret, secret)
