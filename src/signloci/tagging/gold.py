"""The tags that people gave. What a model wrote is never learned from."""

from collections import Counter
from collections.abc import Sequence

from signloci import conventions
from signloci.conventions import Convention
from signloci.document import UPOS, Document, Sign
from signloci.support.errors import SignlociError


def own(sign: Sign) -> str:
    """The corpus's own tag. The `.￨.` that fills iSignos's lines without a gloss has none."""
    return sign.xpos.strip() if "xpos" in sign.human and sign.xpos != "." else ""


def upos(sign: Sign, convention: Convention) -> str:
    """The UPOS that a person gave, or that their tag stands for; else nothing."""
    if "upos" in sign.human:
        return sign.upos if sign.upos in UPOS else upos_of(sign.upos, convention)
    return upos_of(tag, convention) if (tag := own(sign)) else ""


def upos_of(tag: str, convention: Convention) -> str:
    return convention.upos_of.get(tag) or (tag.upper() if tag.upper() in UPOS else "")


def tags(document: Document, column: str) -> list[str]:
    """Each sign's `upos` or `xpos`, or nothing."""
    if column == "upos":
        convention = conventions.of(document)
        return [upos(sign, convention) for sign in document.signs]
    # Readers take a corpus's tag for UPOS if it is spelled as one, as its ADJ may well be.
    return [own(s) or (s.upos if "upos" in s.human else "") for s in document.signs]


def glosses(documents: Sequence[Document]) -> set[str]:
    """In the form in which a gloss counts as seen in training."""
    return {sign.gloss.casefold() for document in documents for sign in document.signs}


def column_of(documents: Sequence[Document]) -> str:
    """`upos` if people gave it for most tagged signs, and `xpos` if the corpus has its own tags."""
    signs = [sign for document in documents for sign in document.signs]
    universal = sum("upos" in sign.human or own(sign).upper() in UPOS for sign in signs)
    tagged = sum("upos" in sign.human or bool(own(sign)) for sign in signs)
    mapped = sum(bool(tag) for document in documents for tag in tags(document, "upos"))
    # A few odd tags, such as iSignos's VERBCL, do not make a tag set of its own.
    return "upos" if universal >= 0.6 * tagged and mapped >= 0.95 * tagged else "xpos"


def meanings(own_tags: Sequence[str], documents: Sequence[Document]) -> tuple[str, ...]:
    """The UPOS of each tag: by the convention, or else the commonest that people gave with it."""
    pairs = Counter(
        (own(sign), sign.upos)
        for document in documents
        for sign in document.signs
        if "upos" in sign.human and sign.upos in UPOS
    )
    commonest = dict(pair for pair, _ in reversed(pairs.most_common()))
    convention = conventions.of(documents[0])
    return tuple(upos_of(tag, convention) or commonest.get(tag, "") for tag in own_tags)


def check_not_mixed(documents: Sequence[Document]) -> None:
    """Tagged translations lie beside tagged glosses, in iSignos and in silver data."""
    spoken = list(filter(_is_spoken, documents))
    if 0 < len(spoken) < len(documents):
        raise SignlociError(
            "its tags are those of spoken-language text, and not of glosses.",
            "Name only the files of tagged glosses.",
            path=spoken[0].path,
        )


def _is_spoken(document: Document) -> bool:
    """Glosses have next to no punctuation, and few articles, prepositions or auxiliaries."""
    # The limits are estimates, which lie between iSignos's glosses and its Spanish.
    counts = Counter(filter(None, tags(document, "upos")))
    small_words, total = counts["DET"] + counts["ADP"] + counts["AUX"], counts.total()
    return total >= 50 and counts["PUNCT"] >= 0.05 * total and small_words >= 0.12 * total
