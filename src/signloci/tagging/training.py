"""From tagged documents to a calibrated Tagger, by any method."""

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from signloci.document import UPOS, Document
from signloci.metrics.tagging import calibration_error
from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.support.modelfile import Manifest
from signloci.support.progress import Report, silent
from signloci.tagging import gold
from signloci.tagging.base import UNTAGGED, Decoded, Example, Model, Settings, TagSet
from signloci.tagging.tagger import VERSIONS, Description, Tagger, confidence, method_named

_ENOUGH_TO_CALIBRATE = 50  # held-out signs
_TEMPERATURES = np.geomspace(0.5, 3, 37).round(2).tolist()
_BLOCKS, _HELD_OUT = 10, (2, 7)  # of ten stretches of the data, two that lie far apart


def train(
    documents: Sequence[Document],
    method: str = "linear",
    *,
    dev: Sequence[Document] = (),
    column: str | None = None,
    embeddings: str | PathLike[str] | None = None,
    epochs: int | None = None,
    seed: int = 0,
    report: Report = silent,
) -> Tagger:
    """Learn the tags that people gave: `column` is `upos`, `xpos`, or None for the fuller one.

    The confidence is calibrated on `dev`, or else on a fifth of the data that is held out.
    """
    trainer = method_named(method)
    column = column or gold.column_of(documents)
    tag_set = _tag_set(documents, column)
    _check_one_convention([*documents, *dev])
    settings = Settings(
        embeddings=Path(embeddings) if embeddings else None,
        epochs=epochs or Settings().epochs,
        seed=seed,
    )
    examples = _examples(documents, tag_set, column)
    kept, held = (examples, _examples(dev, tag_set, column)) if dev else _hold_out(examples)
    model = trainer.train(kept, held, tag_set, settings, report)
    temperature, scores = _calibrate(model, held)
    if kept is not examples and method == "linear":  # the neural method needs its held-out signs
        model = trainer.train(examples, (), tag_set, settings, report)

    manifest = Manifest(
        task="tagger",
        method=method,
        version=VERSIONS[method],
        convention=documents[0].convention,
        data=list(dict.fromkeys(Path(each.path).name or each.name for each in documents)),
        scores={"training signs": _count(examples), **scores},
        settings={"column": column, "scored on": "dev" if dev else "a held-out fifth"},
    )
    glosses = sorted(gold.glosses(documents))
    about = Description(tag_set=tag_set, temperature=temperature, glosses=glosses)
    return Tagger(manifest, about, model)


def _check_one_convention(documents: Sequence[Document]) -> None:
    first = documents[0]
    for other in documents:
        if other.convention != first.convention:
            raise SignlociError(
                f"{first.name} was read as {first.convention}, but {other.name} as "
                f"{other.convention}.",
                "A tagger learns one convention. Leave one out, or name it with --convention.",
            )


def _tag_set(documents: Sequence[Document], column: str) -> TagSet:
    counts = Counter(tag for each in documents for tag in gold.tags(each, column) if tag)
    where = documents[0].path if documents else None
    if not counts:
        raise SignlociError(
            "no sign has a part of speech that a person gave.",
            "Tag some in the workbench, or name the tier or column that has them with --pos.",
            path=where,
        )
    if len(counts) > limits.TAGS:
        raise SignlociError(
            f"{len(counts):,} different tags are over the limit of {limits.TAGS}.",
            "Check that this tier or column holds parts of speech.",
            path=where,
        )
    language = documents[0].language
    if column == "upos":
        return TagSet(UPOS, UPOS, language)
    tags = tuple(sorted(counts))
    return TagSet(tags, gold.meanings(tags, documents), language)


def _examples(documents: Sequence[Document], tag_set: TagSet, column: str) -> list[Example]:
    """A tag that only the dev data has gets a number of its own, and so counts as an error."""
    places = {tag: place for place, tag in enumerate(tag_set.tags)} | {"": UNTAGGED}
    found = [
        Example(each, [places.get(tag, len(places)) for tag in gold.tags(each, column)])
        for each in documents
    ]
    if not _count(found):
        raise SignlociError(
            "none of its signs has a part of speech that a person gave.",
            "Give --dev a file that is tagged as the training data is.",
            path=documents[0].path,
        )
    return [example for example in found if _count([example])]


def _count(examples: Sequence[Example]) -> int:
    return sum(len(tags) - tags.count(UNTAGGED) for _, tags in examples)


def _hold_out(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    """Two stretches, each a tenth of the tagged signs. Neighbours share too many glosses."""
    total = _count(examples)
    if total * len(_HELD_OUT) < _ENOUGH_TO_CALIBRATE * _BLOCKS:
        return examples, []
    kept, held = [], []
    passed = 0
    for document, tags in examples:
        given = np.array(tags)
        tagged_so_far = passed + np.cumsum(given != UNTAGGED)
        passed = tagged_so_far[-1]
        is_held = np.isin(tagged_so_far * _BLOCKS // total, _HELD_OUT)
        kept.append(Example(document, np.where(is_held, UNTAGGED, given).tolist()))
        held.append(Example(document, np.where(is_held, given, UNTAGGED).tolist()))
    return [e for e in kept if _count([e])], [e for e in held if _count([e])]


def _calibrate(model: Model, held: Sequence[Example]) -> tuple[float, dict[str, float]]:
    """The temperature that best tells right tags from wrong ones, and the held-out scores."""
    if not held:
        return 1.0, {}
    tags = np.concatenate([example.tags for example in held])
    tagged = tags != UNTAGGED
    outputs = [model.decode(example.document) for example in held]
    best = np.concatenate([output.best for output in outputs])[tagged]
    probabilities = np.concatenate([output.probabilities for output in outputs])[tagged]
    decoded = Decoded(best, probabilities)
    right = best == tags[tagged]

    def squared_error(temperature: float) -> float:
        return float(np.square(np.array(confidence(decoded, temperature)) - right).sum())

    enough = len(right) >= _ENOUGH_TO_CALIBRATE
    temperature = min(_TEMPERATURES, key=squared_error) if enough else 1.0
    error = calibration_error(confidence(decoded, temperature), right.tolist()) or 0.0
    return temperature, {
        "scored signs": len(right),
        "accuracy": round(100 * float(right.mean()), 2),
        "calibration error": round(error, 2),
    }
