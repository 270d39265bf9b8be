"""Finding and reading convention files: the built-in ones, and a user's own."""

import tomllib
from difflib import get_close_matches
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path

import msgspec

from signloci.conventions import checks, schema
from signloci.conventions.engine import Convention
from signloci.document import Document
from signloci.support import files, limits
from signloci.support.errors import SignlociError

NAMES = (
    "dgs", "lse", "swl", "asl", "asl-textbook", "bsl", "auslan", "ngt", "phoenix",
    "lsf", "libras", "lgp", "finsl", "plain",
)  # fmt: skip
"""Of two that fit a file equally well and read it alike, the earlier is taken."""

_BUILT_IN = Path(__file__).with_name("builtin")
_GUIDE = "docs/guide/new-convention.md has a worked example."
_loaded: dict[str, Convention] = {}  # users' own, by name


def load(name_or_path: str | PathLike[str]) -> Convention:
    """A built-in convention by its name, or a user's own from a TOML file."""
    if (name := str(name_or_path).strip().lower()) in NAMES:
        return _built_in(name)
    path = Path(name_or_path)
    if files.plain_name(path).suffix.lower() != ".toml":
        raise _unknown(str(name_or_path), "or the path of your own .toml file, with --convention")
    text = files.decode(files.read_bytes(path, limits.CONVENTION_BYTES), path)
    convention = _users(path, text)
    _loaded[convention.name] = convention
    return convention


def of(document: Document) -> Convention:
    """The convention that a document was read with. No file is opened for it.

    A user's own is known once this process has loaded it. Until then `plain` stands in.
    """
    name = document.convention
    found = _loaded.get(name) or _built_in(name if name in NAMES else "plain")
    return found.for_document(document)


def required_by(document: Document) -> Convention:
    """As `of`, for work that would come out differently with a stand-in."""
    if document.convention not in ("", *NAMES, *_loaded):
        raise not_named(document)
    return of(document)


def not_named(document: Document) -> SignlociError:
    return SignlociError(
        f"it was written with a convention of your own, {document.convention!r}.",
        "Name its file again, with --convention (convention= in Python).",
        path=document.path or None,
    )


@cache
def _built_in(name: str) -> Convention:
    definition = _define((_BUILT_IN / f"{name}.toml").read_text("utf-8"), name)
    return Convention(definition, None if name == "plain" else _built_in("plain"), built_in=True)


@lru_cache(maxsize=16)
def _users(path: Path, text: str) -> Convention:
    """Cached by its text, so that an edit to the file takes effect in a running notebook."""
    try:
        definition = _define(text, files.plain_name(path).stem, users=True)
    except SignlociError as error:
        error.path = path
        raise
    if definition.name.lower() in ("", *NAMES):  # or it would pass for the built-in one
        definition = msgspec.structs.replace(definition, name=path.name)
    return Convention(definition, _built_in("plain"))


def _define(text: str, stem: str, *, users: bool = False) -> schema.Definition:
    try:
        table = tomllib.loads(text.replace("\u00a0", " "))  # as pasted from a web page
    except (ValueError, RecursionError) as error:
        remedy = f"{checks.toml_remedy(str(error))} {_GUIDE}"
        raise SignlociError(f"not valid TOML: {error}.", remedy) from None
    definition = checks.converted({"name": stem} | table)
    if users:
        checks.check(definition)
        if not table:
            raise SignlociError("the file is empty.", _GUIDE)
    elif not definition.extends:
        return definition
    parent = definition.extends.strip().lower() or "plain"
    if parent not in NAMES:
        raise _unknown(definition.extends, "after `extends`")
    inherited = _built_in(parent).definition
    if parent == "plain" and not users:  # a corpus is not recognised by everybody's tier names
        inherited = msgspec.structs.replace(inherited, tiers=(), signers=())
    return schema.extended(inherited, definition, {"name", *table})


def _unknown(name: str, where: str) -> SignlociError:
    close = get_close_matches(name.lower(), NAMES, 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return SignlociError(
        f"no convention is called {name!r}.{hint}", f"Give one of {', '.join(NAMES)} {where}."
    )
