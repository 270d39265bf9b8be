"""What a user may say about a file when its layout is not recognised."""

from msgspec import Struct


class ReadOptions(Struct, frozen=True, kw_only=True):
    """The tuples name tiers or columns, one for each signer. Empty means: find them."""

    convention: str = ""
    gloss: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    translation: tuple[str, ...] = ()
    mouthing: tuple[str, ...] = ()
    pos: tuple[str, ...] = ()
