"""Linear glosses, parts of speech, coreference and translation for sign-language corpora."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signloci.document import Chain, Document, Kind, Sign, Utterance
    from signloci.errors import SignlociError
    from signloci.pipeline import annotate, demo_document, read, read_all, write

__version__ = "0.1.0"
__all__ = [
    "Chain",
    "Document",
    "Kind",
    "Sign",
    "SignlociError",
    "Utterance",
    "annotate",
    "demo_document",
    "read",
    "read_all",
    "write",
]


def __getattr__(name: str) -> Any:
    """Import the library at first use, so that `signloci --help` starts at once."""
    if name in __all__:
        for home in ("errors", "document", "pipeline"):
            if hasattr(module := import_module(f"signloci.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'signloci' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
