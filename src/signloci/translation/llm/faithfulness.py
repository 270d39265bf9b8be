"""Whether a draft keeps the names, numbers and negation of its source.

The check compares words, so it errs towards a flag: `unable` for `CAN NOT` is flagged too.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from signloci.conventions import Convention
from signloci.document import Kind
from signloci.translation.llm.words import language, words_of
from signloci.translation.text import Casing, is_word, openers, tokenize

_ALIKE = 0.75
"""Of two spellings of a name: `Anna` for fs-ANN, and `Annas` for ANNA."""
_COMPOUND_LETTERS = 8  # `veinticinco` and `sechzehnten` are longer, `tres` in `estrés` is not


class Dropped(NamedTuple):
    what: str  # name, number or negation
    word: str = ""

    def __str__(self) -> str:
        return f"the {self.what} {self.word}".strip()


class _Content(NamedTuple):
    words: list[str]
    names: list[str]
    negated: bool = False


class Checker:
    """`texts` are sentences of the corpus, whose capitals tell which glosses are names."""

    def __init__(self, convention: Convention, codes: Sequence[str], texts: Iterable[str]) -> None:
        """`codes`: the language of the text, and then that of the glosses."""
        self._read = convention.read
        known = list(filter(None, map(language, codes)))
        self.knows_language = bool(language(codes[0]))
        self._negations = {word for each in known for word in each.negations}
        self._numbers = {word: value for each in known for word, value in each.numbers.items()}
        self._capitals_mark_names = not any(each.capitalises_nouns for each in known[:1])
        usual = Casing.learn(map(tokenize, texts)).usual if self._capitals_mark_names else {}
        self._names = {"".join(words_of(word)) for word in usual if len(word) > 2}

    def dropped_from_glosses(self, glosses: Sequence[str], text: str) -> list[Dropped]:
        return list(self._dropped(self._of_glosses(glosses), self._of_text(text)))

    def dropped_from_text(self, text: str, glosses: Sequence[str]) -> list[Dropped]:
        return list(self._dropped(self._of_text(text), self._of_glosses(glosses)))

    def _dropped(self, source: _Content, draft: _Content) -> Iterator[Dropped]:
        run_together = "".join(draft.words)
        for name in dict.fromkeys(source.names):
            spelled = "".join(words_of(name))
            if spelled not in run_together and not get_close_matches(
                spelled, draft.words, 1, _ALIKE
            ):
                yield Dropped("name", name)
        for value in self._values(source.words):
            if not self._has_number(draft.words, value):
                yield Dropped("number", str(value))
        if self.knows_language and self._is_negated(source) and not self._is_negated(draft):
            yield Dropped("negation")

    def _of_glosses(self, glosses: Sequence[str]) -> _Content:
        """From their readings, so that the digit of a variant such as HAUS2 is no number."""
        words, names, negated = [], [], False
        for gloss in glosses:
            reading = self._read(gloss)
            if reading.kind in (Kind.POINT, Kind.BUOY, Kind.UNCLEAR):
                continue
            own = words_of(" ".join(reading.words))
            is_name = (
                reading.kind in (Kind.NAME, Kind.FINGERSPELLING) or "".join(own) in self._names
            )
            if is_name and not {"anonymous", "loan"} & set(reading.marks) and len("".join(own)) > 1:
                names.append(" ".join(reading.words).upper())
            counts = reading.kind is Kind.NUMBER or gloss.isdigit()
            words += [word for word in own if counts or not word.isdigit()]
            negated |= "negated" in reading.marks
        return _Content(words, names, negated)

    def _of_text(self, text: str) -> _Content:
        tokens = tokenize(text)
        first = set(openers(tokens))
        names = [
            token
            for place, token in enumerate(tokens if self._capitals_mark_names else ())
            if re.fullmatch(r"[^\W\d_]{3,}", token)
            and token.istitle()
            and (
                "".join(words_of(token)) in self._names
                or (place not in first and is_word(tokens[place - 1]))
            )
        ]
        return _Content(words_of(re.sub(r"(?<=\d)[.,](?=\d{3}\b)", "", text)), names)

    def _values(self, words: Iterable[str]) -> list[int]:
        values = (
            int(w) if w.isdecimal() and len(w) < 10 else self._numbers.get(w, 0) for w in words
        )
        return [value for value in dict.fromkeys(values) if value > 1]

    def _has_number(self, words: Sequence[str], value: int) -> bool:
        """As such, or as a part of a larger one: TWENTY FIVE may be `25` or `veinticinco`."""
        found = set(self._values(words))
        found.update(
            each
            for word in words
            if len(word) >= _COMPOUND_LETTERS
            for part, each in self._numbers.items()
            if word.startswith(part.rstrip("e")) or word.endswith(part)
        )
        if value in found or any(value in _parts(whole) for whole in found):
            return True
        return value not in self._numbers.values() and not found.isdisjoint(_parts(value))

    def _is_negated(self, content: _Content) -> bool:
        return content.negated or not self._negations.isdisjoint(content.words)


def _parts(number: int) -> set[int]:
    """What a number may be said with: 1985 has 1000, 100, 19, 9, 85, 80 and 5."""
    hundreds, rest = divmod(number, 100)
    parts = {number // 1000, hundreds % 100, hundreds % 10, rest, rest // 10 * 10, rest % 10}
    return parts | {unit for unit in (100, 1000) if number >= unit}
