"""Parts of speech and names for glosses."""

from collections.abc import Iterable, Sequence
from functools import cache
from os import PathLike

from signloci import conventions
from signloci.conventions.linearize import linearize
from signloci.document import Document, Sign, Utterance
from signloci.tagging import gold, lexicon, names
from signloci.tagging.tagger import Prediction, Tagger, load, untrained
from signloci.tagging.training import train

__all__ = ["Prediction", "Tagger", "load", "predict", "tag", "tag_lines", "train"]

SHIPPED = {"swl": "swl_sslc-ud-test.conllu"}
"""The conventions that come with a trained tagger, and the open treebank that each learned."""

Choice = Tagger | str | PathLike[str] | None
"""A tagger, the path of one, or None for the one that comes with the document's convention."""


def predict(document: Document, tagger: Choice = None) -> Prediction:
    """The tagger's own opinion, whatever labels the signs already have."""
    if tagger is None:
        tagger = _shipped(document.convention)
    elif not isinstance(tagger, Tagger):
        tagger = load(tagger)
    return tagger.predict(document) if tagger else untrained(document)


def tag(document: Document, tagger: Choice = None) -> None:
    """Fill in `upos`, `name`, `tag_confidence` and perhaps `xpos`, except where a person has."""
    found = predict(document, tagger)
    signs = document.signs
    convention = conventions.of(document)
    for sign, upos, confidence in zip(signs, found.upos, found.confidence, strict=True):
        if "upos" in sign.human:
            sign.tag_confidence = None
        elif sign.human and (meant := gold.upos(sign, convention)):
            sign.upos, sign.tag_confidence = meant, 1.0
        else:
            sign.upos, sign.tag_confidence = upos, confidence
    if found.xpos:
        _fill(signs, "xpos", found.xpos)
    marks = names.of(document, [sign.upos for sign in signs])
    if found.names:  # a model's own marks hold only where no person has said what the sign is
        own = zip(signs, found.names, marks, strict=True)
        marks = [mark if gold.upos(sign, convention) else name for sign, name, mark in own]
    _fill(signs, "name", marks)


def tag_lines(
    lines: Iterable[Sequence[str]], tagger: Choice = None, convention: str = "lse"
) -> list[list[str]]:
    """UPOS for lines of glosses."""
    utterances = [Utterance([Sign(gloss) for gloss in line]) for line in lines]
    document = Document(name="the text", utterances=utterances, extra={"linear": "yes"})
    linearize(document, conventions.load(convention))
    tag(document, tagger)
    return [[sign.upos for sign in utterance.signs] for utterance in utterances]


def _fill(signs: list[Sign], label: str, values: list[str]) -> None:
    for sign, value in zip(signs, values, strict=True):
        if label not in sign.human:
            setattr(sign, label, value)


@cache
def _shipped(convention: str) -> Tagger | None:
    """There is a trained model only where it does better than the prior on new glosses."""
    return load(lexicon.FOLDER / f"{convention}.tagger") if convention in SHIPPED else None
