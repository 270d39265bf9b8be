"""Keeping text as it is when a spreadsheet opens and saves it."""

import re
from functools import lru_cache

_FORMULA = ("=", "+", "-", "@")
_MONTH = (
    "(jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec|mrz|mär|mrt|okt|dez|ene|abr|ago|set|dic"
    "|gen|mag|giu|lug|ott|fev|out|janv|févr|avr|juil|déc"
    "|january|february|march|april|june|july|august|september|october|november|december"
    "|januar|februar|märz|mai|juni|juli|oktober|dezember|januari|februari|mars|maart|maj|mei"
    "|augusti|augustus|enero|febrero|marzo|abril|mayo|junio|julio|agosto|sep?tiembre|octubre"
    "|noviembre|diciembre|janvier|février|avril|juin|juillet|août|septembre|octobre|novembre"
    "|décembre|janeiro|fevereiro|março|maio|junho|julho|setembro|outubro|novembro|dezembro)\\.?"
)
_TRUTH = (
    "true|false|wahr|falsch|verdadero|verdadeiro|falso|vero|vrai|faux|waar|onwaar|sant|falskt"
    "|tosi|epätosi|prawda|fałsz|истина|ложь"
)
_CONVERTED = re.compile(
    rf"(\d{{1,4}}[-/. ]*)?{_MONTH}[-/., ]*\d[-/., \d]*|\d{{1,4}}[-/. ]*{_MONTH}"  # APRIL1, 1 May
    r"|(?![1-9]\d{0,10}$|0$)[($€£¥ ]*[.,]?\d[-+/.,:' \d]*(e[-+]?\d+)?[)%$€£¥ ]*"  # 1., 50%, 007
    r"|\d[:. \d]*[ap]\.?(m\.?)?|\d{4}-\d\d-\d\dt[\d:.]+z?"  # 10AM, 2:30 p
    rf"|{_TRUTH}|#(n/a|nv|[a-z/0]+[!?])",
    re.IGNORECASE,
)


@lru_cache(maxsize=2**14)
def guard(text: str) -> str:
    """Put `'` before text that a spreadsheet would run as a formula, or write in another way."""
    text = text.strip()
    return f"'{text}" if at_risk(text) else text


@lru_cache(maxsize=2**10)
def guard_formula(text: str) -> str:
    """For names that scripts match against file names, where a changed number does no harm."""
    return guard(text) if text.strip().startswith((*_FORMULA, "'")) else text.strip()


def at_risk(text: str) -> bool:
    bare = text.lstrip("'")
    return bare.startswith(_FORMULA) or (len(bare) < 60 and bool(_CONVERTED.fullmatch(bare)))
