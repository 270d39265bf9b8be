"""Noticing that a server has dropped part of a prompt without a word.

llama.cpp, vLLM and OpenAI refuse a prompt that is too long. Ollama answers it with status 200. It
keeps as much as its context holds or, in later releases, half of that and two tokens more. It also
forgets the start of a prompt to make room for the answer. Only its count of tokens shows either.
"""

from contextlib import suppress
from threading import Event

from signloci.llm.chat import Prompt
from signloci.llm.connection import Connection, ServerError

_USUAL_CONTEXTS = [2**power for power in range(11, 18)]
_SLACK = 2  # tokens, by which releases differ in what they keep
_SMALLEST_CONTEXT = 256


def is_from_ollama(completion: object) -> bool:
    return isinstance(completion, dict) and completion.get("system_fingerprint") == "fp_ollama"


def ollama_context(connection: Connection, model: str) -> int | None:
    """The context with which Ollama has loaded a model. Its chat API does not say."""
    listing = None
    with suppress(ServerError):  # a proxy may let only the chat API through
        listing = connection.request("../api/ps", None, Event()).body
    loaded = listing.get("models") if isinstance(listing, dict) else None
    for each in loaded if isinstance(loaded, list) else ():
        match each:
            case {"name": name, "context_length": int(tokens)} if tokens > 0:
                if name in (model, f"{model}:latest"):
                    return tokens
    return None


def was_truncated(completion: object, prompt: Prompt, context: int | None) -> bool:
    """Where the `context` is not known, the usual ones are suspected."""
    match completion:
        case {"usage": {"total_tokens": int(total)}} if context and total > context:
            return True
        case {"usage": {"prompt_tokens": int(read)}} if read >= _SMALLEST_CONTEXT:
            contexts = [context] if context else _USUAL_CONTEXTS
            limits = (limit for each in contexts for limit in (each, each // 2 + 2))
            is_at_limit = any(abs(read - limit) <= _SLACK for limit in limits)
            return is_at_limit or read < prompt.tokens / 2  # no tokenizer is twice as thrifty
    return False
