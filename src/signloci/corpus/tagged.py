"""Reading files of tagged glosses, to train a tagger on them or to score one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from signloci import pipeline
from signloci.corpus import batch
from signloci.document import Document
from signloci.tagging import gold, scoring
from signloci.tagging.tagger import glosses_seen


def read_training_data(
    data: Iterable[Path], dev: Iterable[Path], **reading: Any
) -> tuple[list[Document], list[Document]]:
    documents = _read(data, reading)
    held_out = _read(dev, reading, documents[0].convention)
    gold.check_not_mixed([*documents, *held_out])
    return documents, held_out


def score(
    gold_path: Path,
    predicted_path: Path,
    *,
    tagger: Path | None,
    training: Iterable[Path],
    column: str | None,
    annotators: bool,
    **reading: Any,
) -> scoring.Comparison:
    """A gloss counts as unseen if it is neither in the `tagger` nor in the `training` files."""
    wanted = _read([gold_path], reading)
    convention = wanted[0].convention
    seen = gold.glosses(_read(training, reading, convention))
    if tagger:
        seen.update(glosses_seen(tagger))
    given = _read([predicted_path], reading, convention)
    return scoring.compare(wanted, given, column=column, seen=seen or None, annotators=annotators)


def _read(paths: Iterable[Path], reading: dict[str, Any], expected: str = "") -> list[Document]:
    """A file whose glosses do not show their convention is read by that of the others."""

    def read(path: Path, convention: str) -> list[Document]:
        return pipeline.read_all(path, pose=False, expected_convention=convention, **reading)

    by_file = {path: read(path, expected) for path in batch.find_inputs(paths)}
    shown = {each.convention for documents in by_file.values() for each in documents} - {"plain"}
    if len(shown) == 1:
        [convention] = shown
        for path, documents in by_file.items():
            if documents[0].convention == "plain":
                by_file[path] = read(path, convention)
    return [each for documents in by_file.values() for each in documents]
