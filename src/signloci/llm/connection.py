"""HTTP to one server: the key, time-outs, retries, and a limit on what comes back."""

import ipaddress
import os
import random
import re
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from threading import Event
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import msgspec

from signloci.llm import chat
from signloci.support import limits
from signloci.support.errors import SignlociError

KEY = "SIGNLOCI_LLM_KEY"
ATTEMPTS = 5
FIRST_PAUSE = 0.5
"""Seconds before the second attempt. Each later pause is twice the last, as in OpenAI's client."""
LONGEST_PAUSE = 600
"""A server that asks for a longer wait, in seconds, has run out of quota for the day."""
REPLY_BYTES = 8 * limits.MEGABYTE
"""An answer is about 10 kB, and a reasoning model's thoughts may be fifty times that."""

_CONNECT_SECONDS = 10
_BUSY = (408, 409, 429, 500, 502, 503, 504, 529)
_SHORTEST_SECRET = 8  # a shorter key is a placeholder such as EMPTY, which may also be a gloss
_GOES_ON = "The answers so far are kept, so the same command goes on from there."


class ServerError(SignlociError):
    """What would go wrong for every request, so that it ends a run over many files."""


class Response(NamedTuple):
    status: int  # 0 if none came
    body: Any  # None if it is not JSON
    retry_after: float = 0.0


class Connection:
    def __init__(self, url: str, timeout: float, tell: Callable[[str], None]) -> None:
        try:
            parts = urlsplit(url.strip())
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError
        except ValueError:
            raise SignlociError(
                "the language model's address is not a web address.",
                "Write it like this: http://localhost:8080/v1",
            ) from None
        if "@" in parts.netloc:
            raise SignlociError(
                "the language model's address holds a name or password.",
                f"Take that out, and put the key in the environment variable {KEY}.",
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.host, self.base = parts.netloc, f"{parts.scheme}://{parts.netloc}{path}"
        self._query, self._local = parts.query, _is_loopback(parts.hostname)
        self._timeout, self._tell = timeout, tell
        self._reached = False
        self._resume_at = 0.0  # a wait that the server asks for holds for every thread
        _key()

    def describe(self) -> str:
        """Who gets what is sent."""
        from requests.utils import get_environ_proxies, select_proxy

        if self._local:
            return f"{self.host} (this computer)"
        proxy = select_proxy(self.base, get_environ_proxies(self.base))
        through = f", through the proxy {proxy.rpartition('@')[2]}" if proxy else ""
        plain = "" if self.base.startswith("https") else ", not encrypted"
        return f"{self.host} (another computer{plain}{through})"

    def request(self, path: str, body: chat.Json | None, stopped: Event) -> Response:
        """POST, or GET if there is no body. What would fail for every request is an error."""
        import requests
        from urllib3.exceptions import HTTPError

        pause, slow = 0.0, False
        for attempt in range(ATTEMPTS):
            if stopped.wait(max(pause, self._resume_at - time.monotonic())):
                return Response(0, None)
            pause = FIRST_PAUSE * 2**attempt * random.uniform(0.75, 1)
            try:
                response = self._send(path, body)
            except requests.exceptions.SSLError:
                raise self._error("has no certificate that can be trusted.", _CHECK) from None
            except (requests.ReadTimeout, TimeoutError):
                response = Response(0, f"nothing, for {self._timeout:g} seconds")
                if slow:
                    break
                slow = True
            except (requests.RequestException, HTTPError) as error:
                response = Response(0, "nothing, and broke off the connection")
                if _is_unreachable(error) and not self._reached:
                    raise self._error("cannot be reached.", _CHECK) from None
                if _is_unreachable(error) and attempt == ATTEMPTS - 1:
                    raise self._error("can no longer be reached.", _GOES_ON) from None
            else:
                if response.status not in _BUSY or _is_final(response):
                    break
                self._hold_back(response.retry_after)
        self._refuse_if_hopeless(response)
        return response

    def _send(self, path: str, body: chat.Json | None) -> Response:
        import requests
        from urllib3.exceptions import ReadTimeoutError

        def authorise(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if key := _key():  # as `auth`, it also keeps a password in .netrc from being sent
                request.headers["Authorization"] = f"Bearer {key}"
            return request

        deadline, data = time.monotonic() + self._timeout, bytearray()
        with requests.Session() as session:
            session.trust_env = not self._local  # no proxy is to see what stays on this computer
            response = session.request(
                "POST" if body else "GET",
                urljoin(f"{self.base}/", path),
                params=self._query,
                data=body and msgspec.json.encode(body),
                headers={"Content-Type": "application/json"},
                auth=authorise,
                timeout=(_CONNECT_SECONDS, self._timeout),
                allow_redirects=False,
                stream=True,
            )
            self._reached = True
            with response:
                try:
                    while piece := response.raw.read1(2**16, decode_content=True):
                        data += piece
                        if len(data) > REPLY_BYTES:
                            return Response(0, "more than an answer can hold")
                        if time.monotonic() > deadline:
                            raise TimeoutError
                except ReadTimeoutError:
                    raise TimeoutError from None
        said = _without_key(data.decode(errors="replace"), response.ok)
        wait = _seconds(response.headers.get("Retry-After", ""))
        return Response(response.status_code, chat.decode(said), wait)

    def _hold_back(self, seconds: float) -> None:
        if seconds > LONGEST_PAUSE:
            raise self._error(f"asks for a wait of {seconds / 60:,.0f} minutes.", _GOES_ON)
        if seconds >= _CONNECT_SECONDS and time.monotonic() > self._resume_at:
            self._tell(f"{self.host} asks for a wait of {seconds:.0f} seconds.")
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def _refuse_if_hopeless(self, response: Response) -> None:
        if response.status in (401, 403):  # its message may quote a part of the key
            raise self._error(
                "does not accept the key." if _key() else "wants a key.",
                f"Put the right one in the environment variable {KEY}.",
            )
        if 300 <= response.status < 400:
            raise self._error(
                "sends requests on to another address, and signloci does not follow.",
                "If you trust that address, give it with --llm.",
            )
        if response.status == 402 or (response.status == 429 and _is_final(response)):
            raise self._error("says that your credit is used up.", _GOES_ON)

    def _error(self, cause: str, remedy: str) -> ServerError:
        return ServerError(f"The server at {self.host} {cause}", remedy)


_CHECK = "Check that it runs, and the address that you gave with --llm."


def _key() -> str:
    """Read at each use, so that no object holds it."""
    key = os.environ.get(KEY, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise SignlociError(f"{KEY} holds a space or another odd character.", "Copy the key again.")
    return key


def _without_key(text: str, is_answer: bool) -> str:
    """A server may quote the request's headers, escaped for JSON once or twice."""
    key = _key()
    if len(key) < (_SHORTEST_SECRET if is_answer else 2):
        return text
    return re.sub(r"\\{0,3}".join(map(re.escape, key)), "(key)", text)


def _seconds(retry_after: str) -> float:
    """The header holds seconds or a date: RFC 9110, section 10.2.3."""
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", retry_after.strip()):
        return float(retry_after)
    try:
        date = parsedate_tz(retry_after)
        return max(mktime_tz(date) - time.time(), 0.0) if date else 0.0
    except (ValueError, OverflowError):
        return 0.0


def _is_final(response: Response) -> bool:
    """A failure that comes with the status of a busy server, and that no wait will mend."""
    match response.body:
        case {"error": {"code": "insufficient_quota"}}:
            return True
    return chat.read_error(response.body).problem is chat.Problem.TOO_LONG


def _is_unreachable(error: Exception) -> bool:
    """As opposed to a connection that was made and then broke."""
    from urllib3.exceptions import MaxRetryError

    return isinstance(error, ValueError) or any(isinstance(a, MaxRetryError) for a in error.args)


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
