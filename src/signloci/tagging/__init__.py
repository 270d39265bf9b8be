"""Parts of speech and names for glosses."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from os import PathLike

from signloci import conventions
from signloci.conventions.linearize import linearize
from signloci.document import Author, Document, Layer, Sign, Utterance, stages
from signloci.tagging import gold, lexicon, names
from signloci.tagging.tagger import Prediction, Tagger, load, untrained
from signloci.tagging.training import train

__all__ = ["Prediction", "Tagger", "load", "predict", "stage", "tag", "tag_lines", "train"]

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
    stages.run(document, stage(tagger))


def stage(tagger: Choice = None) -> stages.Stage:
    gives = ("upos", "xpos", "name", "tag_confidence")
    return stages.Stage("tag", partial(_layer, tagger=tagger), gives)


def _layer(document: Document, tagger: Choice) -> Layer:
    """A corpus's own tag, where a person gave one, decides the UPOS that it stands for."""
    prediction = predict(document, tagger)
    signs, convention = document.signs, conventions.of(document)
    tags, confidence = list(prediction.upos), list(prediction.confidence)
    given = set()
    for index, sign in enumerate(signs):
        if sign.human and (upos := gold.upos(sign, convention)):
            tags[index], confidence[index] = upos, 1.0
            given.add(index)
    marks = names.of(document, tags)
    if prediction.names:  # a model's own marks hold only where no person has said what the sign is
        marks = [marks[at] if at in given else name for at, name in enumerate(prediction.names)]
    ids = [sign.id for sign in signs]
    values: dict[str, Sequence[object] | None] = {
        "upos": tags,
        "tag_confidence": confidence,
        "name": marks,
        "xpos": prediction.xpos,
    }
    columns = {name: dict(zip(ids, each, strict=True)) for name, each in values.items() if each}
    return Layer(Author("model", "tagger"), columns)


def tag_lines(
    lines: Iterable[Sequence[str]], tagger: Choice = None, convention: str = "lse"
) -> list[list[str]]:
    """UPOS for lines of glosses."""
    utterances = [Utterance([Sign(gloss) for gloss in line]) for line in lines]
    document = Document(name="the text", utterances=utterances, extra={"linear": "yes"})
    linearize(document, conventions.load(convention))
    tag(document, tagger)
    return [[sign.upos for sign in utterance.signs] for utterance in utterances]


@cache
def _shipped(convention: str) -> Tagger | None:
    """There is a trained model only where it does better than the prior on new glosses."""
    return load(lexicon.FOLDER / f"{convention}.tagger") if convention in SHIPPED else None
