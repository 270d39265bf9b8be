"""Between lines as people type them and the tokens that an engine sees."""

from collections.abc import Sequence

from msgspec import Struct

from signloci.translation.base import Direction, Example, Pair, Sentence, Settings, Tokens
from signloci.translation.text import Casing, read_text, split_tagged


class Surface(Struct, frozen=True, kw_only=True):
    """The habits of writing that a translator took from its training data."""

    direction: Direction
    convention: str
    language: str
    casing: Casing

    @classmethod
    def learn(
        cls, examples: Sequence[Example], settings: Settings, silver: Sequence[Example] = ()
    ) -> "Surface":
        return cls(
            direction=settings.direction,
            convention=settings.convention,
            language=settings.language,
            casing=Casing.learn(example.text.tokens for example in (*examples, *silver)),
        )

    def read(self, line: str) -> Sentence:
        return read_text(line) if self.direction is Direction.TEXT2GLOSS else split_tagged(line)

    def source(self, sentence: Sentence) -> Sentence:
        if self.direction is Direction.TEXT2GLOSS:
            return Sentence(self.casing.neutral(sentence.tokens), sentence.tags)
        return Sentence(tuple(gloss.lower() for gloss in sentence.tokens), sentence.tags)

    def pairs(self, examples: Sequence[Example]) -> list[Pair]:
        whole = [each for each in examples if each.glosses.tokens and each.text.tokens]
        if self.direction is Direction.TEXT2GLOSS:
            return [Pair(self.source(each.text), each.glosses.tokens) for each in whole]
        return [
            Pair(self.source(each.glosses), self.casing.neutral(each.text.tokens)) for each in whole
        ]

    def write(self, target: Tokens) -> str:
        if self.direction is Direction.TEXT2GLOSS:
            return " ".join(target)
        return self.casing.write(target)
