"""Linear glosses, parts of speech, coreference and translation for sign-language corpora."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from signloci.document import Chain, Document, Kind, Sign, Utterance
    from signloci.pipeline.library import annotate, demo_document, read, read_all, write
    from signloci.questions import count, search, table
    from signloci.support.errors import SignlociError

__version__ = "0.2.0"
__all__ = [
    "Chain",
    "Document",
    "Kind",
    "Sign",
    "SignlociError",
    "Utterance",
    "annotate",
    "count",
    "demo_document",
    "read",
    "read_all",
    "search",
    "table",
    "write",
]


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        """Import the library at first use, so that `signloci --help` starts at once."""
        if name in __all__:
            for home in ("support.errors", "document", "pipeline.library", "questions"):
                if hasattr(module := import_module(f"signloci.{home}"), name):
                    return getattr(module, name)
        raise AttributeError(f"module 'signloci' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
