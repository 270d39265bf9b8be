"""A convention in use: it reads glosses and tier names by the rules of its definition."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from signloci.conventions.glosses import GlossReader, cleaned, compiled
from signloci.conventions.schema import Definition, Role, TierRule
from signloci.document import Hand, Reading

_PUNCTUATION = re.compile(r"[\W_]+")
_LONGEST_NAME = 200  # a longer one is a sentence in a table's first row, and names nothing


class TierRole(NamedTuple):
    """What a tier, or a column of a table, holds."""

    role: Role
    hand: Hand = Hand.UNKNOWN
    signer: str = ""  # empty if the name does not say
    language: str = ""
    rank: int = 0  # of two tiers that could serve the same purpose, prefer the lower
    last_resort: bool = False  # read it only if no other tier has this role


class Convention:
    """How one corpus writes its glosses and names its tiers."""

    def __init__(self, definition: Definition, fallback: "Convention | None" = None) -> None:
        """`fallback` supplies the tier names and tags that any corpus may use."""
        self.definition = definition
        self.name = definition.name
        self.language = definition.language
        self.copies_two_handed = definition.two_handed == "both tiers"
        self.verbs_marked = definition.verbs_marked  # languages in which every verb has the mark
        self._fallback = fallback
        generic = fallback.definition if fallback else Definition()
        self._tiers = definition.tiers + generic.tiers
        self._signers = definition.signers + generic.signers
        self.upos_of: Mapping[str, str] = _Tags(generic.upos | definition.upos)
        self._found: Callable[[str, int], TierRole | None] = lru_cache(4096)(self._find)

    def __repr__(self) -> str:
        return f"<Convention {self.name}>"

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the caches behind when sent to another process."""
        return Convention, (self.definition, self._fallback)

    @cached_property
    def read(self) -> Callable[[str], Reading]:
        """`read(gloss)` gives what the gloss says. Its patterns are compiled at first use."""
        return lru_cache(65_536)(GlossReader(self.definition).read)

    def language_of(self, glosses: Iterable[str]) -> str:
        """The spoken language whose words these glosses borrow, where a corpus has several."""
        if not self.definition.languages:
            return self.language
        sample = [cleaned(gloss) for gloss in dict.fromkeys(glosses)]
        counts = {
            language: sum(map(bool, map(compiled(pattern).match, sample)))
            for language, pattern in self.definition.languages.items()
        }
        leaders = [language for language, n in counts.items() if n == max(counts.values()) and n]
        return leaders[0] if len(leaders) == 1 else self.language

    def tier(self, name: str) -> TierRole | None:
        """What the tier or column of this name holds, if it is one that signloci reads."""
        return self._found(name, len(self._tiers))

    def column(self, name: str) -> str:
        """What the `columns` setting says that a table's column of this name holds, if anything."""
        named = self.definition.columns.items()
        return next((holds for holds, own in named if _squeezed(own) == _squeezed(name)), "")

    def own_tier(self, name: str) -> TierRole | None:
        """As `tier`, but without the names that any corpus may use."""
        return self._found(name, len(self.definition.tiers))

    def _find(self, name: str, rules: int) -> TierRole | None:
        """Try the first so many rules."""
        if not rules or len(name) > _LONGEST_NAME:
            return None
        for rest, signer in self._with_and_without_signer(cleaned(name)):
            squeezed = _squeezed(rest)
            for rank, rule in enumerate(self._tiers[:rules]):
                found = None
                if rule.pattern:
                    pattern = compiled(rule.pattern)
                    found = pattern.fullmatch(rest) or pattern.fullmatch(squeezed)
                if found or squeezed in map(_squeezed, rule.names):
                    if rule.role == "ignore":
                        return None
                    named = found.groupdict().get("signer") if found else ""
                    signer = rule.signer or named or signer
                    doubtful = rule.last_resort or self._is_stranger(rule, rank)
                    return TierRole(rule.role, rule.hand, signer, rule.language, rank, doubtful)
        return None

    def _is_stranger(self, rule: TierRule, rank: int) -> bool:
        """A tier called Gloss beside a corpus's own gloss tiers is a working copy, not a hand."""
        own = self.definition.tiers
        return rule.role == "gloss" and rank >= len(own) and any(r.role == "gloss" for r in own)

    def _with_and_without_signer(self, name: str) -> Iterator[tuple[str, str]]:
        yield name, ""
        for pattern in self._signers:
            if found := compiled(pattern).search(name):
                signer = found.groupdict().get("signer") or found[0]
                yield name[: found.start()] + name[found.end() :], signer


@lru_cache(maxsize=4096)
def _squeezed(name: str) -> str:
    """`Gloss (RH)`, `gloss_rh` and `GlossRH` are one name."""
    return _PUNCTUATION.sub("", cleaned(name)).lower() or name


class _Tags(Mapping[str, str]):
    """A corpus's own tags, whatever their case and spacing."""

    def __init__(self, tags: Mapping[str, str]) -> None:
        self._tags = {_squeezed(tag): upos for tag, upos in tags.items()}

    def __getitem__(self, tag: str) -> str:
        return self._tags[_squeezed(tag)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tags)

    def __len__(self) -> int:
        return len(self._tags)
