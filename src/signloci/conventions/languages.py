"""Which spoken language a file's glosses borrow their words from."""

import gzip
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

from signloci.conventions.glosses import words_in

LISTED = ("de", "en", "es", "fi", "fr", "nl", "pt", "sv")
"""The languages that have a word list. `tagging/lexicon.py` describes the lists' lines."""

_SAMPLE = 500  # different glosses
_CLEAR_LEAD = 5  # frequent glosses, and three times the next language's: no list need be opened
_NEARLY = 0.75  # of the best score: one word in four
_NOTATION = re.compile(r"ix|inde?x|pn?t|pro|poss|loc|det|sg|pl|fs|ns|sn|cl|os|[a-hj-z]")


@cache
def word_list(language: str) -> list[str]:
    packed = files("signloci").joinpath("tagging", "data", f"{language}.tsv.gz").read_bytes()
    return gzip.decompress(packed).decode().split("\n")


def entry(lines: list[str], key: str) -> str | None:
    """What follows the key and its tab. The lines are sorted."""
    start = key + "\t"
    place = bisect_left(lines, start)
    found = place < len(lines) and lines[place].startswith(start)
    return lines[place][len(start) :] if found else None


def by_frequent_glosses(glosses: Iterable[str], frequent: Mapping[str, re.Pattern[str]]) -> str:
    """The language whose pattern matches the most glosses, or nothing at a tie."""
    return _leader(_matches(list(glosses), frequent))


def by_words(glosses: Iterable[str], frequent: Mapping[str, re.Pattern[str]]) -> list[str]:
    """For glosses in any language: the likeliest, and then any that are nearly as likely.

    There is none unless a language has about half of the words.
    """
    folded = [gloss.casefold() for gloss in glosses][:_SAMPLE]
    words = list(dict.fromkeys(word for gloss in folded for word in words_in(gloss)))
    words = [word for word in words if not _NOTATION.fullmatch(word)]
    matches = _matches(list({*words, *folded}), frequent)
    first, second = (*sorted(matches.values(), reverse=True), 0, 0)[:2]
    if first >= max(_CLEAR_LEAD, 3 * second):
        return [_leader(matches)]
    # A frequent word counts three times, as dictionaries know many foreign words.
    scores = Counter({language: 3 * count for language, count in matches.items()})
    foreign = sum(max(word) > "ÿ" and "œ" not in word for word in words)  # as in Polish IŚĆ
    for language in frequent.keys() & LISTED:
        known = sum(entry(word_list(language), word) is not None for word in words)
        scores[language] = 2 * matches[language] + known - 3 * foreign
    best = max(scores.values(), default=0)
    if best and 2 * best >= len(words):
        near = [language for language in frequent if scores[language] >= _NEARLY * best]
        return sorted(near, key=lambda language: -scores[language])
    unlisted = _leader(matches)
    return [unlisted] if unlisted not in ("", *LISTED) else []


def _matches(texts: list[str], frequent: Mapping[str, re.Pattern[str]]) -> Counter[str]:
    return Counter(
        {code: sum(map(bool, map(pattern.match, texts))) for code, pattern in frequent.items()}
    )


def _leader(scores: Counter[str]) -> str:
    ranked = [*scores.most_common(2), ("", 0), ("", 0)]
    return ranked[0][0] if ranked[0][1] > ranked[1][1] else ""
