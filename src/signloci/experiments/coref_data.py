"""The labelled data on which resolvers are compared and the shipped weights are fitted."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from signloci import pipeline, tagging
from signloci.coref.loci.discourse import is_tracked
from signloci.coref.loci.lessons import Answer, Lesson
from signloci.corpus import datasets
from signloci.document import Document, Kind
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent

BY_PEOPLE = 2.0
"""What a point of DGS-Coref counts for in training, beside a model-labelled one of dgs-points."""

_POINTS = ".points.csv"


class Data(NamedTuple):
    """Every document is tagged. Only DGS-Coref is public, so the other lists may be empty."""

    coref: list[Lesson]
    points: list[Lesson]
    narratives: list[Document]  # of NCSLGR


def set_aside(names: Iterable[str]) -> list[str]:
    """The fifth of a corpus's documents that design may not look at: by SHA-256 of their names."""
    ranked = sorted(names, key=lambda name: sha256(name.encode()).digest())
    return sorted(ranked[: round(len(ranked) / 5)])


def load(folder: Path | None = None, report: Report = silent) -> Data:
    coref = datasets.require("dgs-coref", "data.json", data=folder) / "data.json"
    home = datasets.folder(folder)
    tables = sorted((home / "dgs-points").glob(f"*{_POINTS}"))
    points = []
    for done, table in enumerate(tables):
        report("reading", done, len(tables))
        name = table.name.removesuffix(_POINTS) + ".eaf"
        (document,) = _tagged(datasets.require("dgs-corpus", name, data=folder) / name)
        points.append(Lesson(document, _read_points(table, document)))
    stories = (each for path in sorted((home / "ncslgr").glob("*.xml")) for each in _tagged(path))
    return Data(
        [Lesson(each, _from_chains(each), BY_PEOPLE) for each in _tagged(coref)],
        points,
        # The other files hold unrelated sentences, each on its own clock.
        [each for each in stories if each.extra.get("clock") != "utterance"],
    )


def _tagged(path: Path) -> list[Document]:
    documents = pipeline.read_all(path)
    for document in documents:
        tagging.tag(document)
    return [replace(document, source=None, pose={}) for document in documents]


def _from_chains(document: Document) -> dict[int, Answer]:
    """DGS-Coref is labelled throughout, so a point in no chain refers to nothing."""
    signs = document.signs
    namers = defaultdict(set)
    for place, sign in enumerate(signs):
        if sign.chain and sign.kind is not Kind.POINT:
            namers[sign.chain].add(place)
    return {
        place: Answer(sign.chain, frozenset(namers[sign.chain]))
        for place, sign in enumerate(signs)
        if is_tracked(sign)
    }


def _read_points(path: Path, document: Document) -> dict[int, Answer]:
    """A row names signs by signer and start, so each time may stand for both hands."""
    signs = document.signs
    starting = defaultdict(list)
    for place, sign in enumerate(signs):
        starting[f"{sign.signer}:{sign.start_ms}"].append(place)

    def namers(times: Iterable[str]) -> frozenset[int]:
        return frozenset(place for time in times for place in starting[time])

    answers = {}
    for line, row in enumerate(csv.DictReader(files.read_lines(path), restval=""), 2):
        try:
            there = starting[f"{row['signer']}:{row['start_ms']}"]
            place = next(place for place in there if signs[place].gloss == row["gloss"])
            named_by = namers(row["named_by"].split() if row["status"] == "named" else ())
            answers[place] = Answer(row["entity"], named_by, row["function"])
        except (KeyError, StopIteration):
            raise SignlociError(
                f"this is not a labelled point of {document.name}.",
                "Use the release of the transcript that the labels were made for.",
                path=path,
                place=f"line {line}",
            ) from None
    return answers
