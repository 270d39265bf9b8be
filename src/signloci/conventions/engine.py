"""A convention in use: it reads glosses and tier names by the rules of its definition."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from signloci.conventions import languages, patterns
from signloci.conventions.glosses import GlossReader, cleaned
from signloci.conventions.schema import Definition
from signloci.conventions.tiers import TierReader, TierRole, squeezed
from signloci.document import Document, Reading


class Convention:
    """How one corpus writes its glosses and names its tiers."""

    def __init__(
        self,
        definition: Definition,
        fallback: "Convention | None" = None,
        built_in: bool = False,
        language: str | None = None,
        point_patterns: tuple[str, ...] = (),
    ) -> None:
        """`fallback` supplies the tier names and tags that any corpus may use.

        Patterns run under a time limit unless they are `built_in`. `adapted` gives the last two.
        """
        self.definition = definition
        self.name = definition.name
        self.language = definition.language
        self.copies_two_handed = definition.two_handed == "both tiers"
        self.verbs_marked = definition.verbs_marked  # languages in which every verb has the mark
        self._fallback, self._built_in = fallback, built_in
        self._gloss_language, self._point_patterns = language, point_patterns
        self._compiler = patterns.compiled if built_in else patterns.guarded
        generic = fallback.definition if fallback else Definition()
        self._tiers = TierReader(definition, generic, self._compiler)
        self.upos_of: Mapping[str, str] = _Tags(generic.upos | definition.upos)
        self._by_language = any(rule.language for rule in (*definition.points, *definition.signs))

    def __repr__(self) -> str:
        return f"<Convention {self.name}>"

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the caches behind when sent to another process."""
        settings = self._built_in, self._gloss_language, self._point_patterns
        return Convention, (self.definition, self._fallback, *settings)

    @cached_property
    def read(self) -> Callable[[str], Reading]:
        """`read(gloss)` gives what the gloss says. Its patterns are compiled at first use."""
        language = (self.language or None) if self._gloss_language is None else self._gloss_language
        reader = GlossReader(self.definition, self._compiler, language, self._point_patterns)
        return lru_cache(65_536)(reader.read)

    def for_document(self, document: Document) -> "Convention":
        """With the document's own `--point` patterns, and only the rules for its language."""
        return self.adapted(document.language, tuple(document.point_patterns))

    def adapted(self, language: str, point_patterns: tuple[str, ...] = ()) -> "Convention":
        """`language` is empty if it is not known, and then no language's rules apply."""
        if not self._by_language or language == self.language != "":
            return _adapted(self, None, point_patterns) if point_patterns else self
        return _adapted(self, language, point_patterns)

    def language_of(self, glosses: Iterable[str]) -> str:
        """The spoken language whose words these glosses borrow, where a corpus has several."""
        return next(iter(self.likely_languages(glosses)), "")

    def likely_languages(self, glosses: Iterable[str]) -> list[str]:
        """As `language_of`, followed by those that a few words cannot tell from it."""
        if not self.definition.languages:
            return [self.language]
        sample = [cleaned(gloss) for gloss in dict.fromkeys(glosses)]
        frequent = {code: self._compiler(each) for code, each in self.definition.languages.items()}
        if self.language:
            return [languages.by_frequent_glosses(sample, frequent) or self.language]
        return languages.by_words(sample, frequent)

    def tier(self, name: str) -> TierRole | None:
        """What the tier or column of this name holds, if it is one that signloci reads."""
        return self._tiers.role(name)

    def own_tier(self, name: str) -> TierRole | None:
        """As `tier`, but without the names that any corpus may use."""
        return self._tiers.role(name, own_only=True)

    def ignores(self, name: str) -> bool:
        """Whether the tier of this name is known to hold something that is not to be read."""
        return self._tiers.ignores(name)

    def column(self, name: str) -> str:
        """What the `columns` setting says that a table's column of this name holds, if anything."""
        named = self.definition.columns.items()
        return next((holds for holds, own in named if squeezed(own) == squeezed(name)), "")


@lru_cache(maxsize=64)
def _adapted(base: Convention, language: str | None, point_patterns: tuple[str, ...]) -> Convention:
    return Convention(base.definition, base._fallback, base._built_in, language, point_patterns)


class _Tags(Mapping[str, str]):
    """A corpus's own tags, whatever their case and spacing."""

    def __init__(self, tags: Mapping[str, str]) -> None:
        self._tags = {squeezed(tag): upos for tag, upos in tags.items()}

    def __getitem__(self, tag: str) -> str:
        return self._tags[squeezed(tag)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tags)

    def __len__(self) -> int:
        return len(self._tags)
