"""Keeping text as it is when a spreadsheet opens and saves it."""

import re
from functools import lru_cache

_FORMULA = ("=", "+", "-", "@")
_MONTH = "|".join(
    (
        "jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec",
        "january|february|march|april|june|july|august|september|october|november|december",
        "januar|februar|märz|mai|juni|juli|oktober|dezember|okt|dez",
        "enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
        "januari|februari|mars|maart|maj|mei|augusti|augustus",
    )
)
# What a spreadsheet would turn into a date or another number: APRIL1, 1-2, 3:30, 007, 1E5.
_CONVERTED = re.compile(
    rf"({_MONTH})[-/. ]?\d{{1,4}}|\d{{1,2}}[-/. ]?({_MONTH})|\d{{1,4}}([-/.:,]\d{{1,4}}){{1,2}}"
    r"|0\d+|\d+e\d+|\d{12,}|\(\d+\)",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**14)
def guard(text: str) -> str:
    """Put `'` before text that a spreadsheet would run as a formula, or turn into a date."""
    text = text.strip()
    return f"'{text}" if at_risk(text) else text


@lru_cache(maxsize=2**10)
def guard_formula(text: str) -> str:
    """For names that scripts match against file names, where a changed number does no harm."""
    return guard(text) if text.strip().startswith((*_FORMULA, "'")) else text.strip()


def at_risk(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.startswith(_FORMULA) or bool(_CONVERTED.fullmatch(bare))
