"""The labelled data on which resolvers are compared and the shipped model is fitted."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from signloci import pipeline, tagging
from signloci.coref import constraints
from signloci.coref.loci.training import Labelled
from signloci.corpus import datasets
from signloci.document import Document
from signloci.metrics import answers
from signloci.metrics.answers import Answer
from signloci.support.progress import Report, silent

CORPORA = {
    "Swedish": ("sslc-points", "sslc-all", (".eaf", ".eaf.gz")),
    "ASL": ("ncslgr-points", "ncslgr", (".xml",)),
    "DGS": ("dgs-points", "dgs-corpus", (".eaf", ".eaf.gz")),
}
"""By language: the folder of labels, and the folder and endings of their transcripts."""


class Corpus(NamedTuple):
    design: list[Labelled]
    set_aside: list[Labelled]


class Data(NamedTuple):
    """Every document is tagged."""

    coref: list[Labelled]
    points: dict[str, Corpus]  # by language, for those whose transcripts are at hand
    left_out: list[str]  # what is not, in words


def set_aside(names: Iterable[str]) -> list[str]:
    """The fifth of a corpus's documents that design may not look at: by SHA-256 of their names."""
    ranked = sorted(names, key=lambda name: sha256(name.encode()).digest())
    return sorted(ranked[: round(len(ranked) / 5)])


def load(folder: Path | None = None, labels: Path | None = None, report: Report = silent) -> Data:
    """The `*-points` folders are looked for in `labels`, and else in the data folder."""
    coref = datasets.require("dgs-coref", "data.json", data=folder) / "data.json"
    home = datasets.folder(folder)
    data = Data([Labelled(each, _from_chains(each)) for each in _tagged(coref)], {}, [])
    for language, (tables_in, transcripts_in, endings) in CORPORA.items():
        tables = answers.tables_in((labels or home) / tables_in)
        aside, corpus = set_aside(tables), Corpus([], [])
        for done, (name, table) in enumerate(tables.items()):
            report(f"reading {language}", done, len(tables))
            paths = (home / transcripts_in / f"{name}{ending}" for ending in endings)
            if path := next((each for each in paths if each.is_file()), None):
                (document,) = _tagged(path)
                found = Labelled(document, answers.from_table(table, document))
                (corpus.set_aside if name in aside else corpus.design).append(found)
        if corpus.design:
            data.points[language] = corpus
        if not tables:
            data.left_out.append(f"{language}: no {tables_in}. Name their folder with --labels.")
        elif missing := len(tables) - len(corpus.design) - len(corpus.set_aside):
            data.left_out.append(f"{language}: {missing} transcripts are not in {transcripts_in}.")
    return data


def _tagged(path: Path) -> list[Document]:
    documents = pipeline.read_all(path)
    for document in documents:
        tagging.tag(document)
    return [replace(document, source=None, pose={}) for document in documents]


def _from_chains(document: Document) -> dict[int, Answer]:
    """DGS-Coref is labelled throughout, so a point in no chain refers to nothing."""
    signs = document.signs
    unchained = {p: Answer("none") for p, s in enumerate(signs) if answers.is_open(s)}
    return unchained | answers.from_labels(document, constraints.fixed_chains(signs))
