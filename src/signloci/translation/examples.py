"""Documents as training examples, and as things to draft translations for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from signloci import conventions
from signloci.document import Author, Document, Layer, Utterance, stages
from signloci.document.fields import DRAFT
from signloci.support.errors import SignlociError
from signloci.translation.base import Direction, Example, Sentence
from signloci.translation.text import read_text
from signloci.translation.translator import Translator

UNKNOWN_LANGUAGE = "und"


def language_of(documents: Sequence[Document]) -> str:
    """The language to learn: that of the glosses if it is translated into, or the commonest."""
    counts = Counter(
        language
        for document in documents
        for utterance in document.utterances
        for language in utterance.translations
    )
    own = next((document.language for document in documents if document.language), "")
    commonest = counts.most_common(1)[0][0] if counts else UNKNOWN_LANGUAGE
    return own if own in counts or commonest == UNKNOWN_LANGUAGE else commonest


def examples_of(documents: Iterable[Document], language: str) -> list[Example]:
    """Every utterance, with its translation into `language` or into one that is not named."""
    examples = []
    for document in documents:
        for utterance in document.utterances:
            texts = utterance.translations
            text = texts.get(language) or texts.get(UNKNOWN_LANGUAGE, "")
            examples.append(Example(_glosses(utterance, document), read_text(text)))
    return examples


def draft(document: Document, translator: Translator) -> None:
    """Fill each utterance's `drafts`. People's translations stay as they are."""
    stages.run(document, stage(translator))


def stage(translator: Translator) -> stages.Stage:
    return stages.Stage("translate", partial(_layer, translator=translator), (), needs=("upos",))


def _layer(document: Document, translator: Translator) -> Layer:
    if translator.direction is not Direction.GLOSS2TEXT:
        raise SignlociError(
            "the translator turns text into glosses, and a draft needs the other direction.",
            "Train one with: signloci train translator DATA --direction gloss2text",
        )
    check_convention(translator, document.convention, document.path or None)
    language = translator.surface.language or UNKNOWN_LANGUAGE
    sentences = [_glosses(utterance, document) for utterance in document.utterances]
    lines = translator.translate_sentences(sentences)
    drafts = {each.key: line for each, line in zip(document.utterances, lines, strict=True)}
    return Layer(Author("model", translator.manifest.method), {DRAFT + language: drafts})


def check_convention(translator: Translator, found: str, path: str | None = None) -> None:
    learned = translator.manifest.convention
    if found and learned != found and "plain" not in (learned, found):
        raise SignlociError(
            f"the translator learned {learned} glosses, but these are {found}.",
            f"Train one on {found} data, or name the right convention with --convention.",
            path=path,
        )


def _glosses(utterance: Utterance, document: Document) -> Sentence:
    upos_of = conventions.of(document).upos_of
    signs = [sign for sign in utterance.signs if sign.gloss.strip()]
    tags = tuple(sign.upos or upos_of.get(sign.xpos, sign.xpos) or "X" for sign in signs)
    tagged = any(sign.upos or sign.xpos for sign in signs)
    return Sentence(tuple("_".join(sign.gloss.split()) for sign in signs), tags if tagged else ())
