"""Live answers from a server that speaks the OpenAI chat API."""

import logging
import re
from collections.abc import Callable, Sequence
from threading import Event, Lock, Semaphore

from msgspec.structs import replace

from signloci.llm import chat, truncation
from signloci.llm.cache import Cache
from signloci.llm.chat import Json, Problem, Prompt, Reply
from signloci.llm.connection import Connection, Response, ServerError
from signloci.llm.text import one_line
from signloci.support.progress import Report, silent

AT_ONCE = 4
"""llama.cpp serves so many requests side by side unless it is told otherwise."""
TIMEOUT = 900.0
"""Seconds for one answer. A laptop without a graphics card may need most of them."""
FAILURES_IN_A_ROW = 12
"""After so many, each with its retries, the server is taken to be out of order."""

# Settings that some models and servers refuse, and how their messages name them.
_OPTIONAL = {
    "temperature": re.compile("temperature"),
    "response_format": re.compile("response.format|schema|grammar|structured", re.I),
}
_LOG = logging.getLogger("signloci")
_MODELS_SHOWN = 8
_TASK = "Asking the language model"


class Server:
    """A language model at `url`, such as `http://localhost:8080/v1`.

    model: its name there. Left out, the server must offer just one.
    context: the most tokens that it takes. Left out, windows shrink when the server complains.
    tell: is given the host's name before the first request.
    """

    def __init__(
        self,
        url: str,
        model: str = "",
        *,
        context: int | None = None,
        at_once: int = AT_ONCE,
        timeout: float = TIMEOUT,
        tell: Callable[[str], None] = _LOG.warning,
        report: Report = silent,
    ) -> None:
        self._connection = Connection(url, timeout, tell)
        self._model, self._context, self.at_once = model, context, at_once
        self._slots = Semaphore(at_once)  # several threads may call `answer`
        self._done = self._wanted = 0
        self._tell, self.report = tell, report
        self._announced, self._lock = False, Lock()
        self._refused: set[str] = set()
        self._loaded_context: int | None = None  # as the server itself gives it

    def answer(self, prompts: Sequence[Prompt]) -> list[Reply]:
        from multiprocessing.pool import ThreadPool  # unlike an executor's, Ctrl+C ends its threads

        self._model = self._model or self._only_model()
        cache = Cache((self._connection.base, self._model, self._context))
        replies = {n: reply for n, prompt in enumerate(prompts) if (reply := cache.get(prompt))}
        waiting = [number for number in range(len(prompts)) if number not in replies]
        stopped, too_long, failures = Event(), list[int](), 0

        def work(number: int) -> tuple[int, Reply]:
            prompt = prompts[number]
            with self._slots:
                if not self._may_fit(prompt, too_long):
                    return number, Reply(problem=Problem.TOO_LONG)
                reply = self._ask(prompt, stopped)
            if not reply.problem:
                cache.put(prompt, reply)
            elif reply.problem is Problem.TOO_LONG:
                too_long.append(prompt.tokens)
            return number, reply

        if waiting:
            self._announce()
            self._count(wanted=len(waiting))
            try:
                with ThreadPool(min(self.at_once, len(waiting))) as pool:
                    for number, reply in pool.imap_unordered(work, waiting):
                        replies[number] = reply
                        self._count(done=1)
                        failures = failures + 1 if reply.problem is Problem.FAILED else 0
                        if failures == FAILURES_IN_A_ROW:
                            break
            finally:
                stopped.set()
        given_up = Reply(problem=Problem.FAILED)
        return [replies.get(number, given_up) for number in range(len(prompts))]

    def _ask(self, prompt: Prompt, stopped: Event) -> Reply:
        body = {k: v for k, v in prompt.body(self._model).items() if k not in self._refused}
        response = self._connection.request("chat/completions", body, stopped)
        if response.status == 200:
            if self._was_truncated(response.body, prompt):
                return Reply(problem=Problem.TOO_LONG)
            reply = chat.read_completion(response.body, prompt)
            return replace(reply, model=reply.model or one_line(self._model))
        if response.status == 413:
            return Reply(problem=Problem.TOO_LONG)
        reply = chat.read_error(response.body)
        if response.status in (404, 405):
            raise ServerError(
                f"The server at {self._connection.host} has no chat API at that address, or no "
                f"model called {self._model!r}. {reply.message}".strip(),
                "Check --llm, which usually ends in /v1, and --llm-model.",
            )
        if refused := _refused_settings(response, reply, body):
            self._refused |= refused
            return self._ask(prompt, stopped)
        return replace(reply, message=reply.message or f"status {response.status}")

    def _may_fit(self, prompt: Prompt, too_long: Sequence[int]) -> bool:
        """`too_long` has the sizes of prompts that the server has refused."""
        fits = prompt.fits(self._context) and prompt.fits(self._loaded_context)
        return fits and all(prompt.tokens < size for size in too_long)

    def _was_truncated(self, completion: object, prompt: Prompt) -> bool:
        if truncation.is_from_ollama(completion):  # which may load a model anew at any time
            self._loaded_context = truncation.ollama_context(self._connection, self._model)
        return truncation.was_truncated(completion, prompt, self._loaded_context)

    def _only_model(self) -> str:
        self._announce()
        match self._connection.request("models", None, Event()).body:
            case {"data": [{"id": str(name)}]} if name:
                return name
            case {"data": [_, _, *_] as listed}:
                names = (each.get("id") for each in listed if isinstance(each, dict))
                offered = [one_line(name, 80) for name in names if isinstance(name, str)]
                raise ServerError(
                    f"The server at {self._connection.host} offers several models.",
                    f"Name one with --llm-model: {', '.join(offered[:_MODELS_SHOWN])}",
                )
        return "default"  # a server with no list has one model, or will say that it has none such

    def _count(self, done: int = 0, wanted: int = 0) -> None:
        with self._lock:
            self._done += done
            self._wanted += wanted
            self.report(_TASK, self._done, self._wanted)

    def _announce(self) -> None:
        with self._lock:
            if not self._announced:
                self._tell(f"Sending glosses and translations to {self._connection.describe()}.")
            self._announced = True


def _refused_settings(response: Response, reply: Reply, body: Json) -> set[str]:
    if response.status not in (400, 422) or reply.problem is Problem.TOO_LONG:
        return set()
    return {key for key, named in _OPTIONAL.items() if key in body and named.search(reply.message)}
