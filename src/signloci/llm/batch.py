"""OpenAI batch files: the requests for a cluster or a service to run, and the responses."""

import re
from collections import defaultdict
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import msgspec
from msgspec.structs import replace

from signloci.llm import chat
from signloci.llm.chat import Json, Problem, Prompt, Reply, Span
from signloci.support import files, limits
from signloci.support.errors import SignlociError

_ID = re.compile(r"(\w+)-([0-9a-f]+)-([0-9a-f]+)-(\d{1,9})-(\d{1,9})")
_REMEDY = "Write the requests again with --llm-requests, and have those answered."


def custom_id(prompt: Prompt) -> str:
    return "-".join(map(str, (*prompt.subject, *prompt.span)))


class Responses:
    """The output of batches, in any order, with errors and gaps."""

    def __init__(self, *paths: str | PathLike[str]) -> None:
        # By a subject's task and content: a renamed transcript still finds its answers.
        self._lines: dict[tuple[str, str], dict[Span, list[Json]]] = defaultdict(dict)
        self._names: dict[tuple[str, str], Path] = {}
        self._used: set[tuple[str, str]] = set()
        self.damaged = 0  # lines that are not the answer to any request
        for path in map(Path, paths):
            self._read(path)

    @property
    def is_used(self) -> bool:
        """Whether any line is about something that has been asked."""
        return not self._used.isdisjoint(self._lines)

    def refuse_if_unused(self) -> None:
        if self._lines and self._used and not self.is_used:
            raise SignlociError(
                "these answers were made for other transcripts, or for another version.",
                _REMEDY,
                path=next(iter(self._names.values())),
            )

    def answer(self, prompts: Sequence[Prompt]) -> list[Reply]:
        return list(map(self._reply, prompts))

    def _reply(self, prompt: Prompt) -> Reply:
        task, name, content = prompt.subject
        self._used.add((task, content))
        spans = self._lines.get((task, content), {})
        if not spans and (path := self._names.get((_unversioned(task), name))):
            raise SignlociError(
                f"the answers in {path.name} were made for another version of this transcript, "
                "or with other options or another release of signloci.",
                _REMEDY,
            )
        replies = [_read_line(line, prompt) for line in spans.get(prompt.span, ())]
        if answered := [reply for reply in replies if not reply.problem]:
            return answered[-1]
        if any(_within(span, prompt.span) for span in spans):
            return Reply(problem=Problem.TOO_LONG)  # it was asked in smaller windows
        if not replies and prompt.parent and (lines := spans.get(prompt.parent.span)):
            # A half that was never asked fails for the reason that the whole did.
            return replace(_read_line(lines[-1], prompt.parent), final=True)
        return replies[-1] if replies else Reply(problem=Problem.MISSING)

    def _read(self, path: Path) -> None:
        lines = [line for line in re.split(r"[\r\n]", files.read_text(path)) if line.strip()]
        known = 0
        for line in map(chat.decode, lines):
            match line:
                case {"method": _, "body": _}:
                    raise SignlociError(
                        "this file holds requests, not responses.",
                        "Run the batch, and name the file that it writes.",
                        path=path,
                    )
                case {"custom_id": str(given)} if found := _ID.fullmatch(given):
                    task, name, content, start, stop = found.groups()
                    span = Span(int(start), int(stop))
                    self._lines[task, content].setdefault(span, []).append(line)
                    self._names[_unversioned(task), name] = path
                    known += 1
        if lines and not known:
            raise SignlociError(
                "no line of it is the response to a request from signloci.",
                "Name the output of a batch: on each line, a JSON object with a custom_id.",
                path=path,
            )
        self.damaged += len(lines) - known


class Requests:
    """Collects the prompts instead of asking them, but for those that `earlier` has answered.

    `context` is the most tokens that the model takes, prompt and answer together.
    """

    def __init__(
        self, model: str = "", *, context: int | None = None, earlier: Responses | None = None
    ) -> None:
        self._model, self._context, self._earlier = model, context, earlier or Responses()
        self._prompts: dict[str, Prompt] = {}

    @property
    def prompts(self) -> list[Prompt]:
        return list(self._prompts.values())

    def answer(self, prompts: Sequence[Prompt]) -> list[Reply]:
        replies = self._earlier.answer(prompts)
        for number, prompt in enumerate(prompts):
            if prompt.parent:
                self._prompts.pop(custom_id(prompt.parent), None)
            if replies[number].problem:
                self._prompts[custom_id(prompt)] = prompt
                if not prompt.fits(self._context):
                    replies[number] = Reply(problem=Problem.TOO_LONG)
        return replies

    def write(self, path: str | PathLike[str]) -> None:
        """It replaces earlier requests, and no other file."""
        _refuse_to_replace(Path(path))
        if not all(prompt.fits(self._context) for prompt in self.prompts):
            raise SignlociError(
                f"even the smallest window does not fit a context of {self._context:,} tokens.",
                "Choose a model with a larger context.",
            )
        request = {"method": "POST", "url": "/v1/chat/completions"}
        lines = (
            {"custom_id": name, **request, "body": prompt.body(self._model)}
            for name, prompt in self._prompts.items()
        )
        files.write_chunks(Path(path), (msgspec.json.encode(line) + b"\n" for line in lines))


def _refuse_to_replace(path: Path) -> None:
    if not path.is_file():
        return
    with files.reading(path) as stream:
        first_line = stream.readline(limits.MEGABYTE)
    if first_line and not (first_line.startswith(b'{"custom_id"') and b'"method"' in first_line):
        raise SignlociError(
            "this file exists, and holds something other than requests.",
            "Give the requests another name.",
            path=path,
        )


def _read_line(line: Json, prompt: Prompt) -> Reply:
    match line:
        case {"error": error} if error:
            return chat.read_error(error)
        case {"response": {"status_code": int(status), "body": body}} if status != 200:
            return chat.read_error(body)
        case {"response": {"body": body}}:
            return chat.read_completion(body, prompt)
    return Reply(problem=Problem.FAILED)


def _within(part: Span, whole: Span) -> bool:
    return part != whole and whole.start <= part.start < part.stop <= whole.stop


def _unversioned(task: str) -> str:
    return task.rstrip("0123456789")
