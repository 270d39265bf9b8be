"""Between lines as people type them and the tokens that an engine sees."""

from collections.abc import Sequence

from msgspec import Struct

from signloci import conventions
from signloci.translation import spanish
from signloci.translation.base import Direction, Example, Pair, Sentence, Settings, Tokens
from signloci.translation.spelling import Spelling
from signloci.translation.text import Casing, balanced, is_word, read_text, split_tagged


class Surface(Struct, frozen=True, kw_only=True):
    """The habits of writing that a translator took from its training data."""

    direction: Direction
    language: str
    casing: Casing
    spelling: Spelling
    wants_tags: bool = False

    @classmethod
    def learn(
        cls, examples: Sequence[Example], settings: Settings, silver: Sequence[Example] = ()
    ) -> "Surface":
        convention = conventions.load(settings.convention)
        glosses = (gloss for example in examples for gloss in example.glosses.tokens)
        return cls(
            direction=settings.direction,
            language=convention.language if settings.language in ("", "und") else settings.language,
            casing=Casing.learn(example.text.tokens for example in (*examples, *silver)),
            spelling=Spelling.learn(glosses, convention),
            wants_tags=settings.features != "none",
        )

    def read(self, line: str) -> Sentence:
        return read_text(line) if self.direction is Direction.TEXT2GLOSS else split_tagged(line)

    def source(self, sentence: Sentence) -> Sentence:
        if self.direction is Direction.TEXT2GLOSS:
            tags = sentence.tags
            if self.wants_tags and not tags and self.language == "es":
                tags = tuple(word.upos for word in spanish.lexicon().analyse(sentence.tokens))
            return Sentence(self.casing.neutral(sentence.tokens), tags)
        glosses = self._glosses(sentence)
        return Sentence(tuple(gloss.lower() for gloss in glosses.tokens), glosses.tags)

    def target(self, line: str) -> Tokens:
        """A line in the language that is translated into."""
        if self.direction is Direction.TEXT2GLOSS:
            return self._glosses(split_tagged(line)).tokens
        return self.casing.neutral(read_text(line).tokens)

    def pairs(self, examples: Sequence[Example]) -> list[Pair]:
        if self.direction is Direction.TEXT2GLOSS:
            sides = ((each.text, self._glosses(each.glosses).tokens) for each in examples)
        else:
            sides = ((each.glosses, self.casing.neutral(each.text.tokens)) for each in examples)
        pairs = (Pair(self.source(source), target) for source, target in sides)
        return [pair for pair in pairs if pair.source.tokens and pair.target]

    def write(self, target: Tokens) -> str:
        if self.direction is Direction.TEXT2GLOSS:
            return " ".join(target)
        return self.casing.write(balanced(target, inverted_marks=self.language == "es"))

    def _glosses(self, sentence: Sentence) -> Sentence:
        """Punctuation is no gloss: iSignos has `.` for an utterance in which nothing is signed."""
        kept = [place for place, gloss in enumerate(sentence.tokens) if is_word(gloss)]
        return Sentence(
            tuple(self.spelling.conform(sentence.tokens[place]) for place in kept),
            tuple(sentence.tags[place] for place in kept) if sentence.tags else (),
        )
