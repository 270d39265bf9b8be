"""Each kind of label, declared once: its values, its normal form, and its name in each format."""

import re
import unicodedata
from collections.abc import Callable
from typing import Literal, get_args

from msgspec import Struct

from signloci.support.errors import SignlociError

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
"""The parts of speech of Universal Dependencies."""

Function = Literal["", "pronoun", "possessive", "reflexive", "determiner", "locative", "other"]
"""What a point does."""

CERTAINTY = {"not at all": 0.0, "somewhat": 0.5, "very": 1.0}
"""How sure a person is of a referent (Yin et al. §4.2), and the confidence that this counts as."""

NUMBERED_CHAIN = re.compile(r"c\d+")
"""The ids that signloci makes up. They say nothing about who made the chain."""


class LabelError(SignlociError):
    """A value that its field cannot have."""


class Field(Struct, frozen=True):
    """A kind of label that a sign can have. `name` is also the name of its ELAN tier."""

    name: str
    code: str  # in the record of what signloci wrote
    column: str  # in a table
    misc: str  # in CoNLL-U; empty where that format has a place of its own for it
    values: tuple[str, ...] = ()  # empty: any text
    tidy: Callable[[str], str] = str
    of: str = ""  # the field that a model's value rests on: it goes when a person changes that

    def normal(self, typed: str) -> str:
        """The one spelling of a value: `noun` is NOUN, and `C3` is c3."""
        text = self.tidy(plain(typed))
        return next((value for value in self.values if value.casefold() == text.casefold()), text)

    def allows(self, value: str) -> bool:
        return not (value and self.values) or value in self.values

    def parse(self, typed: str, place: str = "") -> str:
        """The normal form of a typed value, or an error if there is no such value."""
        if not self.allows(value := self.normal(typed)):
            raise LabelError(
                f"{typed[:40]!r} is not a value of {self.name}.",
                f"Use one of {', '.join(self.values)}, or leave it empty.",
                place=place,
            )
        return value


LABELS: dict[str, Field] = {}
"""Every label that a sign can have, by name."""


def declare(
    name: str,
    *,
    code: str = "",
    column: str = "",
    misc: str | None = None,
    values: tuple[str, ...] = (),
    tidy: Callable[[str], str] = str,
    of: str = "",
) -> None:
    """Add a label. The view, the merge and every format that holds labels then carry it."""
    key = name.title().replace("_", "") if misc is None else misc
    LABELS[name] = Field(name, code or name, column or name, key, values, tidy, of)


def plain(text: str) -> str:
    """Less what saving a file may change: spacing, and how accents are composed."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _chain_id(text: str) -> str:
    return text.lower() if NUMBERED_CHAIN.fullmatch(text.lower()) else text


def ends_of(arguments: str) -> tuple[str, str]:
    """The chains that a verb goes from and to: `c1>c2`, `c1>` or `>c2`."""
    source, _, goal = arguments.partition(">")
    return source.strip(), goal.strip()


def _arguments(text: str) -> str:
    ends = tuple(map(_chain_id, ends_of(text)))
    return ">".join(ends) if any(ends) else ""


declare("lexical", code="l")
declare("upos", code="u", misc="", values=UPOS)
declare("xpos", code="x", misc="", of="upos")
declare("name", code="n", column="name_tag", misc="NameTag", values=tuple("BIES"))
declare("chain", code="c", misc="", tidy=_chain_id)
declare("referent", code="r", of="chain")
declare("function", code="f", values=get_args(Function)[1:])
declare("arguments", code="a", tidy=_arguments)
declare("mentions", code="m")  # brackets around a mention of several signs: see `entities`
declare("certainty", values=tuple(CERTAINTY))
declare("words")  # of the translation, which an annotator chose as the referent
declare("word_places")  # where those words stand
declare("conflict")  # the input's value, where it and the output were both changed

ENTITY_NAME = "entity_name"
"""The one field of entities. Its column in a layer is keyed by chain id."""

DRAFT = "draft_"
"""Followed by a language code, a field of utterances. Its column is keyed by `Utterance.key`."""

EVIDENCE = {"tag_confidence": "upos", "confidence": "chain", "link": "chain"}
"""What only a model says about a sign, and the label that each is about."""
