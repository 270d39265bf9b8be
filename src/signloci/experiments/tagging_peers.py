"""The taggers that ours are compared with. Each is trained, and then sets `Sign.upos`."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from signloci.document import Document
from signloci.support.errors import SignlociError
from signloci.tagging import gold

Annotator = Callable[[Document], None]


def most_frequent_tag(documents: Sequence[Document], column: str = "upos") -> Annotator:
    """Each gloss's commonest tag, and for a new gloss the tag that most glosses have."""
    pairs = Counter(
        (sign.gloss, tag)
        for document in documents
        for sign, tag in zip(document.signs, gold.tags(document, column), strict=True)
        if tag
    )
    best = dict(pair for pair, _ in reversed(pairs.most_common()))
    [(otherwise, _)] = Counter(best.values()).most_common(1)

    def annotate(document: Document) -> None:
        for sign in document.signs:
            setattr(sign, column, best.get(sign.gloss, otherwise))

    return annotate


class UDPipe:
    """UDPipe 1's tagger with its default settings, trained on glosses and UPOS alone."""

    def __init__(self, documents: Sequence[Document], options: str = "") -> None:
        from ufal import udpipe

        sentences, error = udpipe.Sentences(), udpipe.ProcessingError()
        for document in documents:
            tags = iter(gold.tags(document, "upos"))
            for utterance in document.utterances:
                sentence = udpipe.Sentence()
                for sign, tag in zip(utterance.signs, tags, strict=False):
                    if tag:
                        sentence.addWord(sign.gloss).upostag = tag
                if not sentence.empty():
                    sentences.append(sentence)
        model = udpipe.Trainer.train(
            "morphodita_parsito", sentences, udpipe.Sentences(), "none", options, "none", error
        )
        if error.occurred():
            raise SignlociError(f"UDPipe could not be trained: {error.message}")
        with TemporaryDirectory() as folder:
            (path := Path(folder, "glosses.udpipe")).write_bytes(model)
            self.model = udpipe.Model.load(str(path))

    def sentences(self, document: Document) -> list[Any]:
        from ufal import udpipe

        sentences = [udpipe.Sentence() for _ in document.utterances]
        for sentence, utterance in zip(sentences, document.utterances, strict=True):
            for sign in utterance.signs:
                sentence.addWord(sign.gloss)
        return sentences

    def __call__(self, document: Document) -> None:
        for sentence, utterance in zip(self.sentences(document), document.utterances, strict=True):
            self.model.tag(sentence, "")
            for place, sign in enumerate(utterance.signs, 1):  # after UDPipe's root
                sign.upos = sentence.words[place].upostag
