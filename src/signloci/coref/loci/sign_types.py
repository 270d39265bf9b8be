"""What the tracker reads in a gloss and its tag, wherever the sign stands."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from signloci.coref.loci.words import GENDERED, PEOPLE, SORTS, noun_class
from signloci.document import Kind, Reading

CLASSES = (
    "noun", "verb", "adjective", "adverb", "pronoun", "number", "depicting",
    "preposition", "particle", "point", "i", "my", "you", "buoy", "gesture",
)  # fmt: skip
"""What a sign is, by its kind and tag. Those up to `depicting` may name something."""
NOUN, VERB, DEPICTING, POINT, YOU, BUOY = map(
    CLASSES.index, ("noun", "verb", "depicting", "point", "you", "buoy")
)

_BY_TAG = {
    **dict.fromkeys(("NOUN", "PROPN", "X", ""), "noun"),
    **{"VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "NUM": "number"},
    **{"PRON": "pronoun", "DET": "pronoun", "ADP": "preposition", "INTJ": "gesture"},
}
_BY_KIND = {
    Kind.NAME: "noun",
    Kind.NUMBER: "number",
    Kind.DEPICTING: "depicting",
    Kind.BUOY: "buoy",
    Kind.GESTURE: "gesture",
    Kind.UNCLEAR: "gesture",
}
_FUNCTIONS = ("pronoun", "possessive", "reflexive", "locative")
_MARKS = ("uncertain", "list", "modified")

NOUN_TRAITS = (
    *(each for each in SORTS if each not in GENDERED),
    *("proper_noun", "name_sign", "spelled", "form_only", "compound", "plural_noun"),
)
POINT_TRAITS = (
    *(f"glossed_{each}" for each in _FUNCTIONS),
    *(f"marked_{each}" for each in _MARKS),
    "plural",
)
TRAITS = (*NOUN_TRAITS, *POINT_TRAITS, *GENDERED, "name", "lettered")


class SignType(NamedTuple):
    """What all signs with one gloss and tag have in common."""

    reading: Reading
    word_class: int  # its place in CLASSES
    sort: str  # its class of noun, one of SORTS
    name: bool  # a proper noun, a name sign or a spelled word
    key: str  # the same for DOG, DOG2 and D-O-G; empty if it can name nothing
    stems: tuple[str, ...]  # to look for in a translation
    code: int  # a checksum of the gloss, under which a model keeps what it has learned of it
    traits: bytes  # 1 or 0 for each of TRAITS

    @property
    def may_be_person(self) -> bool:
        """A noun for people or animals, or a name that is not listed as something else."""
        return self.sort in PEOPLE or (self.name and not self.sort)


@lru_cache(maxsize=2**15)
def sign_type(
    reading: Reading, upos: str, language: str, second: tuple[str, tuple[str, ...]] = ("", ())
) -> SignType:
    """`second` is the language and the words of the sign's other gloss, if it has one."""
    word_class = CLASSES.index(_word_class(reading, upos))
    is_point = reading.kind is Kind.POINT
    words = () if is_point or "anonymous" in reading.marks else reading.words
    sort = ""
    if word_class not in (VERB, BUOY) and word_class < POINT:
        sort = noun_class(reading.words, language) or noun_class(second[1], second[0])
    name = reading.kind in (Kind.NAME, Kind.FINGERSPELLING) or (upos == "PROPN" and not is_point)
    spelled_out = "".join(words).upper() if reading.kind is not Kind.DEPICTING else ""
    held = _traits(reading, sort, name)
    return SignType(
        reading,
        word_class,
        sort,
        name,
        (spelled_out or reading.base) if word_class <= DEPICTING else "",
        _stems((*words, *second[1])) if words else (),
        crc32(reading.base.casefold().encode(errors="replace")),
        bytes(map(held.__contains__, TRAITS)),
    )


def _word_class(reading: Reading, upos: str) -> str:
    if reading.kind is Kind.POINT:
        first = "my" if reading.function == "possessive" else "i"
        return {1: first, 2: "you"}.get(reading.person or 3, "point")
    if reading.kind is Kind.LEXICAL and not reading.words:
        return "gesture"
    return _BY_KIND.get(reading.kind) or _BY_TAG.get(upos, "particle")


def _traits(reading: Reading, sort: str, name: bool) -> set[str]:
    how_named = {Kind.NAME: "name_sign", Kind.FINGERSPELLING: "spelled"}
    holds = {
        sort: True,
        # Men and women are both people, or the tracker would learn who is talked about more.
        "person": sort in ("person", *GENDERED),
        "name": name,
        how_named.get(reading.kind, "proper_noun"): name,
        "form_only": "type" in reading.marks,
        "compound": len(reading.words) > 1,
        "plural_noun": "plural" in reading.marks,
        "plural": reading.number == "plural",
        "lettered": bool(reading.locus or any(reading.argument_loci)),
        f"glossed_{reading.function}": True,
    }
    return {trait for trait in holds if holds[trait]} | {f"marked_{m}" for m in reading.marks}


def _stems(words: tuple[str, ...]) -> tuple[str, ...]:
    """Long words first. A long one may be inflected or in a compound; a short one starts a word."""
    stems = []
    for word in sorted(words, key=len, reverse=True)[:3]:
        if len(word) > 4 and word[-1] in "aeoy":
            word = word[:-1]
        if len(word) > 3:
            stems.append(word[:7])
        elif len(word) > 1:
            stems.append(f" {word}" if len(word) == 3 else f" {word} ")
    return tuple(stems)
