"""McGill et al.'s tagging experiment (§4.1), and our taggers on other corpora."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from signloci import conventions, pipeline, tagging
from signloci.corpus import datasets
from signloci.document import Document, Kind, Sign
from signloci.experiments.tagging_peers import Annotator, UDPipe, most_frequent_tag
from signloci.metrics.tagging import Matches
from signloci.support import files
from signloci.support.progress import Report
from signloci.tagging import scoring
from signloci.tagging.gold import glosses
from signloci.tagging.scoring import Comparison
from signloci.tagging.tagger import untrained

PAPER = {"neural": 70.88, "neural, with embeddings": 55.67}
"""The paper's accuracy on the test split."""

PAPER_TABLE_1 = {
    "ADJ": (83, 0, None),
    "ADP": (24, 0, None),
    "ADV": (112, 1, None),
    "AUX": (3, 0, None),
    "CCONJ": (1, 0, None),
    "INTJ": (7, 0, None),
    "NOUN": (573, 702, 76),
    "NUM": (22, 0, None),
    "PRON": (96, 166, 58),
    "PROPN": (6, 0, None),
    "SCONJ": (0, 0, None),
    "VERB": (467, 525, 86),
}
"""For each tag: how often people gave it, how often NCRF++ did, and its F1."""

_QUICK_UTTERANCES = 150
_FOLDS = 5

Documents = Sequence[Document]
Fold = tuple[Documents, Documents]  # to learn from, and to score on
Trainer = Callable[[Documents], Annotator]


class Isignos(NamedTuple):
    split: str
    systems: dict[str, Comparison]
    missing: list[str]  # why a row is not there


def on_isignos(data: Path | None, quick: bool, embeddings: Path | None, report: Report) -> Isignos:
    """Train on the paper's split, and score on its test set if that is there, and else on dev."""
    folder = datasets.require("isignos", _tagged("train"), _tagged("dev"), data=data)
    split = "test" if (folder / _tagged("test")).exists() else "dev"
    train, dev, scored = (_read(folder / _tagged(s), "lse", quick) for s in ("train", "dev", split))

    def ours(method: str = "linear", vectors: Path | None = None) -> Trainer:
        # Dev chooses the neural epoch and the calibration, unless dev is what is scored.
        learn = partial(
            tagging.train,
            method=method,
            dev=dev if split == "test" else (),
            embeddings=vectors,
            epochs=1 if quick else None,
            report=report,
        )
        return lambda documents: partial(tagging.tag, tagger=learn(documents))

    trainers: dict[str, Trainer] = {"most frequent tag": most_frequent_tag}
    missing = []
    if find_spec("ufal"):
        trainers["UDPipe"] = partial(UDPipe, options="iterations=1" if quick else "")
    else:
        missing.append("For UDPipe's row: pip install ufal.udpipe")
    if find_spec("torch"):
        trainers["neural"] = ours("neural")
        if embeddings:
            trainers["neural, with embeddings"] = ours("neural", embeddings)
        else:
            missing.append("For the neural tagger with embeddings: --embeddings FILE")
    else:
        missing.append('For the paper\'s tagger: pip install ".[neural]"')
    trainers |= {"no training": _no_training, "default": ours()}
    systems = {name: _score([(train, scored)], learn) for name, learn in trainers.items()}

    if split == "test":
        both = [*train, *dev], scored
        systems["default, also learning dev"] = _score([both], partial(_default, report=report))

    spanish = [folder / f"eslse_{name}_es.txt" for name in ("train", split)]
    if all(path.exists() for path in spanish):
        fold = _translated(train, spanish[0]), _translated(scored, spanish[1])
        systems["default, with translations"] = _score([fold], ours(), translations=True)
    return Isignos(split, systems, missing)


def across_corpora(
    data: Path | None, quick: bool, report: Report
) -> dict[str, dict[str, Comparison]]:
    """Cross-validation on each tagged corpus that is there: by corpus, and then by tagger."""
    results: dict[str, dict[str, Comparison]] = {}
    for corpus, folds, column in _corpora(datasets.folder(data), quick):
        folds = folds[:1] if quick else folds

        default = partial(_default, column=column, report=report)
        rows = results[corpus] = {}
        trained = bool(folds[0][0])
        if trained:
            baseline = partial(most_frequent_tag, column=column)
            rows["most frequent tag"] = _score(folds, baseline, column)
        if column == "upos":
            rows["no training"] = _score(folds, _no_training)
        if trained:
            rows["default"] = _score(folds, default, column)
        scored = [document for _, held in folds for document in held]
        if any(each.translations for document in scored for each in document.utterances):
            name, learn = ("default", default) if trained else ("no training", _no_training)
            rows[f"{name}, with translations"] = _score(folds, learn, column, translations=True)
    return results


def dgs_verbs(data: Path | None, quick: bool) -> tuple[Matches, int] | None:
    """VERB by the German gloss alone, against the English gloss's mark, and of how many signs."""
    paths = sorted((datasets.folder(data) / "dgs-corpus").glob("*.eaf"))
    pairs: list[tuple[bool, bool]] = []
    for path in paths[-1:] if quick else paths:
        for document in _read(path, "dgs", quick):
            read = conventions.of(document).read
            tags = tagging.predict(_bare(document, translations=False)).upos
            pairs += [
                ("verb" in read(sign.second_gloss).marks, tag == "VERB")
                for sign, tag in zip(document.signs, tags, strict=True)
                if sign.kind is Kind.LEXICAL and sign.reading.words and sign.second_gloss
            ]
    if not pairs:
        return None
    marked, tagged = map(sum, zip(*pairs, strict=True))
    both = pairs.count((True, True))
    return Matches(marked, tagged, both), len(pairs)


def _corpora(folder: Path, quick: bool) -> Iterator[tuple[str, list[Fold], str]]:
    if (path := folder / "isignos" / _tagged("train")).exists():
        [whole] = _read(path, "lse", quick)
        size = ceil(len(whole.utterances) / _FOLDS)
        blocks = [
            replace(whole, name=str(start), utterances=whole.utterances[start : start + size])
            for start in range(0, len(whole.utterances), size)
        ]
        yield "iSignos train, five blocks", _folds(blocks, _FOLDS), "upos"
    for title, name, convention in (
        ("UD LSE", "ssp_lse-ud-test.conllu", "lse"),
        ("UD Swedish Sign Language", tagging.SHIPPED["swl"], "swl"),
    ):
        if (path := folder / "ud-sign" / name).exists():
            documents = _read(path, convention, quick)
            yield f"{title}, by document", _folds(documents, len(documents)), "upos"
    if paths := sorted((folder / "ncslgr").glob("*.xml"))[: 2 if quick else None]:
        documents = [each for path in paths for each in _read(path, "asl", quick)]
        yield "NCSLGR, own tags, five folds of files", _folds(documents, _FOLDS), "xpos"
        yield "NCSLGR as UPOS, odd files", [([], documents[::2])], "upos"
        yield "NCSLGR as UPOS, even files", [([], documents[1::2])], "upos"


def _folds(documents: Documents, count: int) -> list[Fold]:
    return [
        ([each for place, each in enumerate(documents) if place % count != n], documents[n::count])
        for n in range(min(count, len(documents)))
    ]


def _score(
    folds: Sequence[Fold], learn: Trainer, column: str = "upos", translations: bool = False
) -> Comparison:
    """Each tagger sees the held-out glosses without their labels. The folds' signs are pooled."""
    gold: list[Document] = []
    predicted: list[Document] = []
    for train, held in folds:
        annotate = learn([each if translations else _untranslated(each) for each in train])
        for document in held:
            gold.append(document)
            predicted.append(_bare(document, translations))
            annotate(predicted[-1])
    seen = glosses(folds[0][0]) if len(folds) == 1 else None
    return scoring.compare(gold, predicted, column=column, seen=seen)


def _default(documents: Documents, report: Report, column: str = "upos") -> Annotator:
    return partial(tagging.tag, tagger=tagging.train(documents, column=column, report=report))


def _no_training(documents: Documents) -> Annotator:
    """The prior, and never a shipped model, which may have learned what is being scored."""

    def annotate(document: Document) -> None:
        found = untrained(document)
        for sign, upos, confidence in zip(
            document.signs, found.upos, found.confidence, strict=True
        ):
            sign.upos, sign.tag_confidence = upos, confidence

    return annotate


def _untranslated(document: Document) -> Document:
    """With its glosses and labels alone."""
    utterances = [
        replace(each, translations={}, signs=[replace(s, second_gloss="") for s in each.signs])
        for each in document.utterances
    ]
    return replace(document, utterances=utterances)


def _bare(document: Document, translations: bool) -> Document:
    """A copy without labels, second glosses or mouthings."""
    utterances = [
        replace(
            utterance,
            translations=utterance.translations if translations else {},
            signs=[Sign(s.gloss, s.signer, reading=s.reading) for s in utterance.signs],
        )
        for utterance in document.utterances
    ]
    return replace(document, utterances=utterances)


def _translated(documents: Documents, spanish: Path) -> Documents:
    lines = zip(documents[0].utterances, files.read_lines(spanish), strict=False)
    utterances = [replace(utterance, translations={"es": line}) for utterance, line in lines]
    return [replace(documents[0], utterances=utterances)]


def _read(path: Path, convention: str, quick: bool) -> list[Document]:
    documents = pipeline.read_all(path, convention=convention, pose=False)
    for document in documents if quick else ():
        del document.utterances[_QUICK_UTTERANCES:]
    return documents


def _tagged(split: str) -> str:
    return f"eslse_{split}_gloss_pos_tagged.txt"
