"""Asking about the windows of a transcript, in smaller ones where they do not fit."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import PureWindowsPath

from msgspec.structs import replace

from signloci.llm.chat import Problem, Prompt, Reply, Source, Span


def ask(
    source: Source,
    spans: Iterable[Span],
    prompt_for: Callable[[Span], Prompt],
    halves_of: Callable[[Span], Sequence[Span]],
) -> list[tuple[Span, Reply]]:
    """The replies in order of span. `halves_of` gives nothing for a span that cannot shrink."""
    waiting, replies = list(map(prompt_for, spans)), []
    while waiting:
        asked, waiting = waiting, []
        for prompt, reply in zip(asked, source.answer(asked), strict=True):
            too_big = reply.problem in (Problem.TOO_LONG, Problem.CUT_OFF)
            if too_big and not reply.final and (halves := halves_of(prompt.span)):
                waiting += [replace(prompt_for(half), parent=prompt) for half in halves]
            else:
                replies.append((prompt.span, reply))
    return sorted(replies, key=lambda each: each[0])


def author(models: Iterable[str], prompt_version: int) -> str:
    """The name of a layer: the models that answered, as their servers called them."""
    # llama.cpp may call a model by its file's path, which is not for a shared file.
    names = {PureWindowsPath(name).name if name.endswith(".gguf") else name for name in models}
    return f"llm {', '.join(sorted(names - {''})) or 'unnamed model'} (prompt {prompt_version})"


def as_failure(reply: Reply) -> Reply:
    """Why something that was asked about is not in a reply."""
    return reply if reply.problem else Reply(problem=Problem.NONSENSE)


def describe(failures: Sequence[Reply]) -> str:
    """Such as `3 missing, 2 cut off`, given a reply for each thing that has no answer."""
    counts = Counter(reply.problem for reply in failures)
    said = next((f"; the server said: {each.message}" for each in failures if each.message), "")
    return ", ".join(f"{count:,} {problem}" for problem, count in counts.most_common()) + said
