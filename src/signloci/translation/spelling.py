"""How one corpus spells its glosses: in which letter case, and with which variant marks."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from signloci import conventions
from signloci.conventions import Convention, checks
from signloci.conventions.schema import Definition
from signloci.document import Document, Reading
from signloci.support.errors import SignlociError


class Spelling(Struct, frozen=True, dict=True):
    convention: str  # its name
    lower: bool  # whether glosses are in lower case
    known: dict[str, str]  # the commonest gloss, by its own lower case or else by its base
    own: Definition | None = None  # a user's own convention, whose file may not be at hand later

    def __post_init__(self) -> None:
        try:
            if self.own:
                checks.check(self.own)
        except SignlociError as error:  # only in a damaged model
            raise ValueError(error.cause) from None

    @classmethod
    def learn(cls, glosses: Iterable[str], convention: Convention) -> "Spelling":
        counts = Counter(glosses)
        lower = (
            2 * sum(count for gloss, count in counts.items() if gloss.islower()) > counts.total()
        )
        own = None if convention.name in conventions.NAMES else convention.definition
        spelling = cls(convention.name, lower, {}, own)
        rarest_first = [gloss for gloss, _ in reversed(counts.most_common())]
        spelling.known.update({spelling.base(gloss): gloss for gloss in rarest_first})
        spelling.known.update({gloss.lower(): gloss for gloss in rarest_first})
        return spelling

    @cached_property
    def _rules(self) -> Convention:
        if self.own:
            return Convention(self.own, conventions.load("plain"))
        return conventions.of(Document(name="", convention=self.convention))

    def read(self, gloss: str) -> Reading:
        return self._rules.read(gloss)

    def base(self, gloss: str) -> str:
        """In lower case, and less its variant marks."""
        return (self.read(gloss).base or gloss).lower()

    def conform(self, gloss: str) -> str:
        """The corpus's own form of a gloss or word, or else that in the corpus's letter case."""
        if found := self.known.get(gloss.lower()) or self.known.get(self.base(gloss)):
            return found
        return gloss.lower() if self.lower else gloss.upper() if gloss.islower() else gloss
