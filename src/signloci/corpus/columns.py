"""The columns of the table, and finding one by the name that a user typed."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

import polars as pl

from signloci.document import LABELS, Hand, Kind

_TEXT, _WHOLE, _FRACTION = pl.String(), pl.Int64(), pl.Float64()

SIGNS: dict[str, pl.DataType] = {
    **dict.fromkeys(("document", "utterance", "signer", "participant"), _TEXT),
    **dict.fromkeys(("start_ms", "end_ms", "duration_ms"), _WHOLE),
    **dict.fromkeys(("hand", "gloss", "lexical", "kind"), _TEXT),
    "person": _WHOLE,
    **dict.fromkeys(("number", "locus", *(field.column for field in LABELS.values())), _TEXT),
    **dict.fromkeys(("confidence", "tag_confidence"), _FRACTION),
    **dict.fromkeys(("checked", "second_gloss", "mouthing", "role_shift"), _TEXT),
    **dict.fromkeys(("translation", "second_translation", "sign_id"), _TEXT),
    "position": _WHOLE,
    "signing_ms": _FRACTION,
}
"""A row for each sign. docs/corpus.md says what each column holds."""

SINCE_NAMED = ("named_signs_ago", "named_utterances_ago")

MENTIONS: dict[str, pl.DataType] = {
    **dict.fromkeys(("mention", "form", "argument", "status"), _TEXT),
    **dict.fromkeys(("distance_signs", "distance_utterances"), _WHOLE),
    "distance_seconds": _FRACTION,
    **dict.fromkeys(("referents_between", *SINCE_NAMED), _WHOLE),
}
"""What a mention adds to the columns of its first sign."""

FORMS = ("name", "noun", "point", "depicting", "buoy", "other")
"""A mention of several signs takes the first of these that one of its signs has."""

VALUES: dict[str, tuple[str, ...]] = {
    **{field.column: field.values for field in LABELS.values() if field.values},
    "kind": tuple(kind.value for kind in Kind),
    "hand": tuple(hand.value for hand in Hand if hand),
    "form": (*FORMS, "verb argument"),
    "status": ("introduced", "maintained", "reintroduced"),
}
"""All that these columns can hold."""

OF_SIGNERS = ("document", "signer", "participant")
"""The same for all of one signer's signs in one document, so they are stored once."""

RESULTS = (
    *("left", "hit", "right", "hit_signs", "hit_end_ms", "hit_checked"),
    *("query", "count", "percent", "signs", "minutes", "signers", "checked_percent"),
    *(f"per_{unit}{end}" for unit in ("1000_signs", "minute") for end in ("", "_low", "_high")),
)
"""What `search` and `count` add. No joined column may take one of these names."""


def folded(name: str) -> str:
    """`Age group`, `age-group` and `AGE_GROUP` are one name."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", name).casefold()).strip("_")


def find(name: str, known: Sequence[str]) -> str | None:
    if name in known:
        return name
    return next((each for each in known if folded(each) == folded(name)), None)


def not_found(name: str, known: Sequence[str]) -> str:
    """The cause of an error, with the likeliest remedy."""
    spelled = [folded(each) for each in known]
    if folded(name) in MENTIONS:
        hint = "It needs --rows mentions."
    elif close := get_close_matches(folded(name), spelled, 1, 0.7):
        hint = f"Did you mean {close[0]}?"
    else:
        hint = f"The columns are {', '.join(spelled)}. Add more with --tier, --metadata, --lexicon."
    return f"there is no column called {name}. {hint}"


def free_name(name: str, source: str, taken: Sequence[str]) -> str:
    """A joined column keeps its name if it can: the lexicon's `Hand` becomes `lexicon_Hand`."""
    used = {folded(each) for each in (*SIGNS, *MENTIONS, *RESULTS, *taken)}
    # A leading _ marks our working columns, and Polars takes * and ^...$ for patterns.
    while folded(name) in used or name.startswith(("_", "^", "*")):
        name = f"{source}_{name}"
    return name


def as_numbers(cells: pl.Series) -> pl.Series:
    """Null where a cell is no number. `2,5` is a number; `2,500` could be two, so it is none."""
    if cells.dtype.is_numeric():
        return cells
    pointed = cells.str.replace(r"^(-?\d+),(\d{1,2}|\d{4,})$", "${1}.${2}")
    return pointed.cast(pl.Float64, strict=False).fill_nan(None)
