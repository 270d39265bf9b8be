"""Answers on disk, so that a stopped run goes on and a second run asks nothing."""

from contextlib import suppress
from pathlib import Path

import msgspec

from signloci.llm.chat import Problem, Prompt, Reply, digest
from signloci.support import files

_VERSION = 1


class Cache:
    """A file for each prompt, named by a digest of it and of `server`: address and model."""

    def __init__(self, server: object) -> None:
        self._folder = files.cache_folder() / "llm"
        self._server = server

    def get(self, prompt: Prompt) -> Reply | None:
        try:
            return msgspec.json.decode(self._path(prompt).read_bytes(), type=Reply)
        except (OSError, ValueError):
            return None

    def put(self, prompt: Prompt, reply: Reply) -> None:
        """Also note that the prompts which it was cut from are too long, so that it is found."""
        with suppress(OSError):  # the write says what is wrong
            self._folder.mkdir(0o700, parents=True, exist_ok=True)  # answers tell people's stories
        files.write_chunks(self._path(prompt), [msgspec.json.encode(reply)])
        if prompt.parent and not self.get(prompt.parent):
            self.put(prompt.parent, Reply(problem=Problem.TOO_LONG))

    def _path(self, prompt: Prompt) -> Path:
        return self._folder / f"{digest((self._server, prompt.body('')))}.v{_VERSION}.json"
