"""Prompts and replies, and how the OpenAI chat API writes them."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from hashlib import sha256
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec
from msgspec import Struct

from signloci.llm.text import one_line

Json = dict[str, Any]
_Item = TypeVar("_Item")

CHARACTERS_PER_TOKEN = 3
"""SmolLM2's tokenizer gives 2.3 to 3.2 on our prompts. Larger vocabularies give more."""

_MESSAGE_CHARACTERS = 300
_MODEL_CHARACTERS = 100
# llama.cpp: "exceeds the available context size". vLLM and OpenAI: "maximum context length is".
_OVERFLOW = re.compile(
    r"context[ _](size|length|window)|maximum model length|(prompt|input).{0,30}too long", re.I
)
_END_OF_THOUGHTS = "</think>"


class Problem(StrEnum):
    """Why there is no answer. Each value follows a number in a note: `3 cut off`."""

    MISSING = "missing"
    FAILED = "failed"
    TOO_LONG = "too long for the model's context"
    CUT_OFF = "cut off"
    NONSENSE = "nonsense"


class Span(NamedTuple):
    """The signs or lines that a prompt asks about."""

    start: int
    stop: int


class Subject(NamedTuple):
    """What a series of prompts is about. It ties an answer to one version of one transcript."""

    task: str  # with the prompt's version
    name: str  # a digest of the transcript's name, too short to give the name away
    content: str  # a digest of what it says

    @classmethod
    def of(cls, task: str, name: str, content: object) -> "Subject":
        return cls(task, digest(name)[:5], digest(content)[:16])


class Prompt(Struct, frozen=True, kw_only=True):
    subject: Subject
    span: Span
    instructions: str
    text: str
    schema: Json  # of the answer
    answer_tokens: int  # roughly
    parent: "Prompt | None" = None  # the longer one that it was cut from

    @property
    def tokens(self) -> int:
        """Roughly how long it is."""
        return (len(self.instructions) + len(self.text)) // CHARACTERS_PER_TOKEN

    def fits(self, context: int | None) -> bool:
        return context is None or self.tokens + self.answer_tokens <= context

    def body(self, model: str) -> Json:
        """It sets no `max_tokens`, which a reasoning model would spend before it answers."""
        schema = {"name": "answer", "strict": True, "schema": self.schema}
        return ({"model": model} if model else {}) | {
            "messages": [
                {"role": "system", "content": self.instructions},
                {"role": "user", "content": self.text},
            ],
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }


class Reply(Struct, frozen=True, kw_only=True, omit_defaults=True):
    answer: Json = {}  # untrusted: only its keys have been checked
    model: str = ""
    problem: Problem | None = None
    message: str = ""  # what the server said of a failure
    final: bool = False  # smaller windows are not to be asked


class Source(Protocol):
    """Where answers come from."""

    def answer(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """A reply to each prompt, in order."""


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def object_schema(**properties: Json) -> Json:
    """OpenAI's strict mode wants every key required, and no others allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def decode(text: str | bytes) -> Any:
    """None if it is not JSON."""
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return None


def valid(items: object, kind: type[_Item]) -> Iterator[_Item]:
    """Those items of a list in an answer that have the right form."""
    for item in items if isinstance(items, list) else ():
        try:
            yield msgspec.convert(item, kind, strict=False)
        except msgspec.ValidationError:
            continue


def read_completion(completion: object, prompt: Prompt) -> Reply:
    match completion:
        case {"choices": [{"finish_reason": "length"}, *_]}:
            return Reply(problem=Problem.CUT_OFF)
        case {"choices": [{"message": {"content": str(content)}}, *_], **rest}:
            answer = _object_in(content)
            if answer and all(key in answer for key in prompt.schema["required"]):
                model = one_line(str(rest.get("model") or ""), _MODEL_CHARACTERS)
                return Reply(answer=answer, model=model)
        case {"error": error} if error:
            return read_error(error)
    return Reply(problem=Problem.NONSENSE)


def read_error(error: object) -> Reply:
    """Servers give a string, or an object with a message, either of which may be under `error`."""
    match error:
        case {"error": inner} | {"message": inner} | {"detail": inner} if inner:
            return read_error(inner)
    message = error if isinstance(error, str) else ""
    problem = Problem.TOO_LONG if _OVERFLOW.search(message) else Problem.FAILED
    return Reply(problem=problem, message=one_line(message, _MESSAGE_CHARACTERS))


def _object_in(content: str) -> Json | None:
    """Where a server does not enforce the schema, thoughts or a code fence may surround it."""
    for text in content, content.rpartition(_END_OF_THOUGHTS)[2]:
        found = decode(text[text.find("{") : text.rfind("}") + 1])
        if isinstance(found, dict):
            return found
    return None
