"""Text to glosses by rewriting rules, which are data: see `data/lse.toml` for their form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.translation import spanish
from signloci.translation.base import Example, Sentence
from signloci.translation.text import is_word, read_text, tokenize
from signloci.translation.words import Word, forms

NAMES = ("lse",)

_Place = Annotated[int, Meta(ge=1)]


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    """A test of one word. Each field that is given lists alternatives, with spaces between."""

    form: str = ""
    lemma: str = ""
    upos: str = ""
    features: str = ""  # all of which the word must have
    unless: str = ""  # features, none of which it may have

    def accepts(self, word: Word) -> bool:
        features = set(word.features.split("|"))
        return (
            (not self.form or word.form.lower() in self.form.split())
            and (not self.lemma or word.lemma.lower() in self.lemma.split())
            and (not self.upos or word.upos in self.upos.split())
            and features.issuperset(self.features.split())
            and features.isdisjoint(self.unless.split())
        )


class NewGloss(Struct, frozen=True, forbid_unknown_fields=True):
    gloss: str
    of: _Place = 1  # the matched word that it stands for
    upos: str = ""  # if not that word's
    once: bool = False  # left out if the sentence has this gloss already


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    match: Annotated[tuple[Pattern, ...], Meta(min_length=1)]
    write: tuple[_Place | NewGloss, ...] = ()

    def __post_init__(self) -> None:
        places = [item if isinstance(item, int) else item.of for item in self.write]
        if max(places, default=0) > len(self.match):
            raise ValueError("`write` names a word beyond those in `match`")


class _RuleFile(Struct, forbid_unknown_fields=True):
    rule: list[Rule]


class Gloss(Struct, frozen=True, gc=False):
    text: str
    upos: str
    origin: int  # the place of the word that it stands for
    passes: int = 0  # a bit for each pattern that its word fits; none once a rule has written it


@dataclass
class Rules:
    """Each rule in turn rewrites a sentence from left to right. Words that remain give lemmas."""

    rules: list[Rule]
    _passes: dict[Word, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        patterns = dict.fromkeys(pattern for rule in self.rules for pattern in rule.match)
        self._bit = {pattern: 1 << number for number, pattern in enumerate(patterns)}
        self._bits = [[self._bit[pattern] for pattern in rule.match] for rule in self.rules]
        self._needs = [sum(set(bits)) for bits in self._bits]

    def translate(self, lines: Iterable[str]) -> list[str]:
        """One line of glosses for each line of Spanish."""
        sentences = (spanish.lexicon().analyse(read_text(line).tokens) for line in lines)
        return [" ".join(gloss.text for gloss in self.apply(words)) for words in sentences]

    def apply(self, words: Sequence[Word]) -> list[Gloss]:
        glosses = [self._start(word, place) for place, word in enumerate(words)]
        present = 0
        for gloss in glosses:
            present |= gloss.passes
        for rule, bits, needs in zip(self.rules, self._bits, self._needs, strict=True):
            if present & needs == needs:
                glosses = _rewrite(glosses, rule, bits)
        return [gloss for gloss in glosses if is_word(gloss.text)]

    def example(self, words: Sequence[Word]) -> Example:
        """A silver pair, in which each gloss has the tag of the word that it came from."""
        glosses = self.apply(words)
        text = [tagged for word in words for tagged in _tagged_tokens(word)]
        return Example(
            Sentence(tuple(each.text for each in glosses), tuple(each.upos for each in glosses)),
            Sentence(tuple(token for token, _ in text), tuple(tag for _, tag in text)),
        )

    def _start(self, word: Word, place: int) -> Gloss:
        if (passes := self._passes.get(word)) is None:
            passes = sum(bit for pattern, bit in self._bit.items() if pattern.accepts(word))
            self._passes[word] = passes
        text = word.lemma.upper()
        if not text.isalnum():
            text = "-".join(filter(is_word, tokenize(text.replace("_", " ")))) or text
        return Gloss(text, word.upos, place, passes)


def _rewrite(glosses: list[Gloss], rule: Rule, bits: list[int]) -> list[Gloss]:
    result: list[Gloss] = []
    done = 0
    present: set[str] = set()
    for start in [place for place, gloss in enumerate(glosses) if gloss.passes & bits[0]]:
        found = glosses[start : start + len(bits)]
        if start < done or len(found) < len(bits):
            continue
        if all(gloss.passes & bit for gloss, bit in zip(found, bits, strict=True)):
            present = present or {gloss.text for gloss in glosses}
            result += glosses[done:start]
            done = start + len(bits)
            for item in rule.write:
                if isinstance(item, int):
                    result.append(found[item - 1])
                elif not (item.once and item.gloss in present):
                    source = found[item.of - 1]
                    result.append(Gloss(item.gloss, item.upos or source.upos, source.origin))
                    present.add(item.gloss)
    return result + glosses[done:]


def _tagged_tokens(word: Word) -> list[tuple[str, str]]:
    """In a name such as `Banco_de_España`, the small words keep their own tags."""
    pieces = forms([word])
    if len(pieces) == 1:
        return [(pieces[0], word.upos)]
    return [
        (each.form, word.upos if each.form[0].isupper() else each.upos)
        for each in spanish.lexicon().analyse(tokenize(" ".join(pieces)))
    ]


@cache
def load(name_or_path: str) -> Rules:
    """The shipped rules of that name, or a TOML file of the same form."""
    path = Path(name_or_path)
    if name_or_path.lower() in NAMES:
        path = Path(__file__).parent / "data" / f"{name_or_path.lower()}.toml"
    elif not path.suffix:
        raise SignlociError(
            f"no rules are named {name_or_path!r}.", f"Choose {', '.join(NAMES)} or a TOML file."
        )
    try:
        return Rules(msgspec.toml.decode(files.read_text(path), type=_RuleFile).rule)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SignlociError(
            f"not a file of rules ({error}).", "See docs/translation.md for their form.", path=path
        ) from None
