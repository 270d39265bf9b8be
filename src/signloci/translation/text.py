"""Spoken-language text to tokens and back, with its capitals and punctuation."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from signloci.document import TAG_MARK
from signloci.translation.base import Sentence, Tokens

# A word is anything but space and punctuation, since `\w` would cut Devanagari at its vowels.
_MARKS = r"""!-/:-@\[-^`{-~¡¿«»‹›“”„‘’‚…–—。，、！？：；،؛؟।"""
_LETTERS = rf"[^\s{_MARKS}]+"
_TOKEN = re.compile(rf"{_LETTERS}(?:(?:[-'’]|(?<=\d)[.,:](?=\d)){_LETTERS})*|\.{{2,}}|\S")
_OPENING = frozenset("¡¿([{«‹„‚")
_CLOSING = frozenset(".,;:!?%)]}»›”…。，、！？：；،؛؟।")
_ENDING = frozenset(".!?")
_PAUSES = frozenset(".,;:")
_PAIRS = (("(", ")"), ("[", "]"), ("«", "»"))
_INVERTED = {"¿": "?", "¡": "!"}


def tokenize(text: str) -> Tokens:
    """`¿Qué tal?` gives `¿`, `Qué`, `tal` and `?`."""
    return tuple(_TOKEN.findall(unicodedata.normalize("NFC", text)))


def detokenize(tokens: Iterable[str]) -> str:
    """Join tokens with spaces where writers put them."""
    pieces: list[str] = []
    glued, quoting = True, False
    for token in tokens:
        if token in ('"', "“"):
            opens = quoting = not quoting
            closes = not opens
        else:
            opens, closes = token in _OPENING, token[:1] in _CLOSING and not is_word(token)
            quoting = token == "„" or (quoting and token != "”")
        pieces.append(token if glued or closes else f" {token}")
        glued = opens
    return "".join(pieces)


def balanced(tokens: Sequence[str], *, inverted_marks: bool = False) -> list[str]:
    """Pieces of different sentences bring stray marks. Drop those, and complete `¿...?`."""
    strays = {'"'} if tokens.count('"') % 2 else set()
    for pair in _PAIRS:
        marks = "".join(token for token in tokens if token in pair)
        strays.update(pair if marks.replace("".join(pair), "") else ())
    result: list[str] = []
    for token in tokens:
        last = result[-1] if result else ""
        pauses = last in _PAUSES or last in _OPENING or not last
        ended = last in _ENDING and (token in _ENDING or token in _PAUSES)
        if token in strays or ended or (token in _PAUSES and pauses):
            continue
        if token in _ENDING and last in _PAUSES:
            result.pop()
        result.append(token)
    return _with_inverted_marks(result) if inverted_marks else result


def _with_inverted_marks(tokens: list[str]) -> list[str]:
    result: list[str] = []
    start, due = 0, ""
    for token in tokens:
        if token in _INVERTED:
            if due:
                continue
            due = _INVERTED[token]
        elif token in _ENDING:
            if token != "." and not due:
                result.insert(start, "¿" if token == "?" else "¡")
            start, token, due = len(result) + 1, due or token, ""
        result.append(token)
    return [*result, due] if due else result


def is_word(token: str) -> bool:
    return token.isalnum() or any(character.isalnum() for character in token)


def split_tagged(line: str) -> Sentence:
    """Split at spaces, taking each `token￨TAG` apart. Tags count only if every token has one."""
    items = [item.partition(TAG_MARK) for item in unicodedata.normalize("NFC", line).split()]
    tokens = tuple(token for token, _, _ in items if token)
    tags = tuple(tag.partition(TAG_MARK)[0] for token, _, tag in items if token)
    return Sentence(tokens, tags if all(tags) else ())


def join_tagged(sentence: Sentence) -> str:
    if not sentence.tags:
        return " ".join(sentence.tokens)
    return " ".join(map(TAG_MARK.join, zip(sentence.tokens, sentence.tags, strict=True)))


def read_text(line: str) -> Sentence:
    """A line of text, which may come split and tagged already."""
    return split_tagged(line) if TAG_MARK in line else Sentence(tokenize(line))


def openers(tokens: Sequence[str]) -> Iterator[int]:
    """The places of the words that open a sentence."""
    opening = True
    for place, token in enumerate(tokens):
        if token in _ENDING:
            opening = True
        elif opening and is_word(token):
            opening = False
            yield place


class Casing(Struct, frozen=True):
    """How a corpus uses capitals. The default suits ordinary text in which names are unknown."""

    capitalises: bool = True  # whether most sentences open with a capital
    usual: dict[str, str] = {}  # the words that have a capital inside a sentence too

    @classmethod
    def learn(cls, texts: Iterable[Tokens]) -> "Casing":
        inside: Counter[str] = Counter()
        capitals = 0
        for tokens in texts:
            first = set(openers(tokens))
            capitals += sum(-1 if tokens[place][0].islower() else 1 for place in first)
            inside.update(
                token
                for place, token in enumerate(tokens)
                if place not in first and is_word(tokens[place - 1])
            )
        commonest = {token.lower(): token for token, _ in reversed(inside.most_common())}
        return cls(capitals > 0, {low: token for low, token in commonest.items() if low != token})

    def neutral(self, tokens: Tokens) -> Tokens:
        """Take away the capitals that only open a sentence or question, or that fill a line."""
        result = list(tokens)
        asking = (place + 1 for place, token in enumerate(tokens[:-1]) if token in _INVERTED)
        shouted = "".join(tokens).isupper()
        for place in range(len(tokens)) if shouted else (*openers(tokens), *asking):
            low = tokens[place].lower()
            result[place] = self.usual.get(low, low)
        return tuple(result)

    def write(self, tokens: Sequence[str]) -> str:
        """Running text, with a capital at the start of each sentence if the corpus has one."""
        result = list(tokens)
        for place in openers(tokens) if self.capitalises else ():
            result[place] = tokens[place][0].title() + tokens[place][1:]
        return detokenize(result)
