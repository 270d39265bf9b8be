"""The parts of a query: conditions on a sign, and patterns of signs."""

from msgspec import Struct


class Attribute(Struct, frozen=True):
    """`gloss` within brackets, or `a.gloss` after `::`."""

    column: str
    label: str = ""


class Matches(Struct, frozen=True):
    """`gloss="HAUS.*"`. An empty cell is the empty text."""

    attribute: Attribute
    regex: str
    without_accents: bool = False


class Compares(Struct, frozen=True):
    """`duration_ms > 500` or `a.chain = b.chain`. It never holds of an empty cell."""

    attribute: Attribute
    operator: str  # = < <= > >=
    other: Attribute | float


class Not(Struct, frozen=True):
    condition: "Condition"


class All(Struct, frozen=True):
    conditions: "tuple[Condition, ...]"


class Any(Struct, frozen=True):
    conditions: "tuple[Condition, ...]"


Condition = Matches | Compares | Not | All | Any
ALWAYS = All(())


class Token(Struct, frozen=True):
    """One sign: `[...]`, or `a:[...]`."""

    condition: Condition = ALWAYS
    label: str = ""


class Series(Struct, frozen=True):
    parts: "tuple[Pattern, ...]"


class Choice(Struct, frozen=True):
    parts: "tuple[Pattern, ...]"


class Repeat(Struct, frozen=True):
    part: "Pattern"
    least: int
    most: int | None


Pattern = Token | Series | Choice | Repeat


class Query(Struct, frozen=True):
    text: str
    pattern: Pattern
    condition: Condition | None = None  # after ::
    within_utterance: bool = False
    name: str = ""  # `before = [...]`
    labels: tuple[str, ...] = ()
    columns: frozenset[str] = frozenset()


def attributes(condition: Condition) -> set[Attribute]:
    match condition:
        case Compares(attribute, _, Attribute() as other):
            return {attribute, other}
        case Matches(attribute) | Compares(attribute):
            return {attribute}
        case Not(inner):
            return attributes(inner)
        case All(conditions) | Any(conditions):
            return set().union(*map(attributes, conditions))


def may_be_empty(pattern: Pattern) -> bool:
    match pattern:
        case Token():
            return False
        case Series(parts):
            return all(map(may_be_empty, parts))
        case Choice(parts):
            return any(map(may_be_empty, parts))
        case Repeat(part, least):
            return least == 0 or may_be_empty(part)
