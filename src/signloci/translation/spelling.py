"""How one corpus spells its glosses: in which letter case, and with which variant marks."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from signloci import conventions
from signloci.document import Document, Reading


class Spelling(Struct, frozen=True):
    convention: str  # its name
    lower: bool  # whether glosses are in lower case
    known: dict[str, str]  # the commonest gloss, by its own lower case or else by its base

    @classmethod
    def learn(cls, glosses: Iterable[str], convention: str) -> "Spelling":
        counts = Counter(glosses)
        lower = (
            2 * sum(count for gloss, count in counts.items() if gloss.islower()) > counts.total()
        )
        spelling = cls(convention, lower, {})
        rarest_first = [gloss for gloss, _ in reversed(counts.most_common())]
        spelling.known.update({spelling.base(gloss): gloss for gloss in rarest_first})
        spelling.known.update({gloss.lower(): gloss for gloss in rarest_first})
        return spelling

    def read(self, gloss: str) -> Reading:
        return conventions.of(Document(name="", convention=self.convention)).read(gloss)

    def base(self, gloss: str) -> str:
        """In lower case, and less its variant marks."""
        return (self.read(gloss).base or gloss).lower()

    def conform(self, gloss: str) -> str:
        """The corpus's own form of a gloss or word, or else that in the corpus's letter case."""
        if found := self.known.get(gloss.lower()) or self.known.get(self.base(gloss)):
            return found
        return gloss.lower() if self.lower else gloss.upper() if gloss.islower() else gloss
