"""Comparing the tags of two sets of documents that hold the same signs."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from signloci import conventions
from signloci.document import UPOS, Document, Sign
from signloci.metrics import coref_documents
from signloci.metrics import tagging as metrics
from signloci.support.errors import SignlociError
from signloci.tagging import gold as given
from signloci.tagging import names

NO_TAG = "(none)"


class Comparison(NamedTuple):
    column: str
    scores: metrics.TagScores
    names: metrics.Matches
    calibration_error: float | None  # where the prediction has confidences
    notes: list[str]  # what the user should know before quoting the scores


class _Labels(NamedTuple):
    """What one side says of one sign."""

    sign: Sign
    tag: str
    name: str


def compare(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    *,
    column: str | None = None,
    seen: Container[str] | None = None,
    annotators: bool = False,
) -> Comparison:
    """Score the signs that the gold tags. `seen` has the case-folded glosses of the training data.

    Between `annotators`, only the signs that both have tagged count.
    """
    notes: list[str] = []
    if not column:
        column = _column(gold, predicted)
        if column == "xpos" and any(sign.upos for each in predicted for sign in each.signs):
            notes.append("These are the corpus's own tags. To score UPOS, add --column upos.")
    by_people = any(any(given.tags(document, column)) for document in gold)
    if not by_people:
        notes.append("No person gave the first file's tags, so this compares two models.")
    pairs: list[tuple[_Labels, _Labels]] = []
    for key, response in coref_documents.pair(gold, predicted):
        key = _without_fillers(key)
        wanted = _labels(key, column, by_people)
        if response is None:
            notes.append(f"{key.name}: not in the second file, so its signs count as untagged.")
            found = [_Labels(Sign(""), "", "")] * len(wanted)
        else:
            response = _without_fillers(response)
            places = coref_documents.align(key, response)
            in_order = sorted(zip(places, _labels(response, column, annotators), strict=True))
            found = [labels for _, labels in in_order]
        pairs += zip(wanted, found, strict=True)

    scored = [(a, b) for a, b in pairs if a.tag and (b.tag or not annotators)]
    if not any(b.tag for _, b in scored):
        raise SignlociError(
            f"no sign has a tag ({column}) in both files.",
            "Name the tier or column of the tags with --pos, or choose others with --column.",
        )
    if len(scored) < len(pairs):
        side = "one of the files" if annotators else "the gold"
        notes.append(f"{len(pairs) - len(scored):,} signs have no tag in {side}, and are left out.")
    notes += _cautions([b for _, b in scored], column)
    return Comparison(column, *_scores(scored, seen), notes)


def _cautions(predicted: Sequence[_Labels], column: str) -> Iterator[str]:
    written = [each.tag or each.sign.xpos for each in predicted]
    if untagged := written.count(""):
        yield f"{untagged:,} signs have no predicted tag, and count as wrong."
    if column == "upos" and (odd := [tag for tag in written if tag and tag not in UPOS]):
        yield f"{len(odd):,} predicted tags, such as {odd[0]!r}, are not UPOS, and count as wrong."
    corrected = sum(column in each.sign.human for each in predicted)
    if corrected and any(each.sign.tag_confidence is not None for each in predicted):
        yield f"{corrected:,} of the predicted tags are a person's, and are scored too."


def _scores(
    pairs: list[tuple[_Labels, _Labels]], seen: Container[str] | None
) -> tuple[metrics.TagScores, metrics.Matches, float | None]:
    unseen = [
        place
        for place, (a, _) in enumerate(pairs)
        if seen is not None and a.sign.gloss.casefold() not in seen
    ]
    rated = [(c, a.tag == b.tag) for a, b in pairs if (c := b.sign.tag_confidence) is not None]
    return (
        metrics.score([a.tag for a, _ in pairs], [b.tag or NO_TAG for _, b in pairs], unseen),
        metrics.score_names([a.name for a, _ in pairs], [b.name for _, b in pairs]),
        metrics.calibration_error([c for c, _ in rated], [right for _, right in rated]),
    )


def _column(gold: Sequence[Document], predicted: Sequence[Document]) -> str:
    """The corpus's own tags, if the gold has those and the prediction has them too."""
    both = given.column_of(gold) == "xpos" and any(s.xpos for d in predicted for s in d.signs)
    return "xpos" if both else "upos"


def _without_fillers(document: Document) -> Document:
    """iSignos writes a full stop on a line that has no gloss."""
    utterances = [
        replace(utterance, signs=[sign for sign in utterance.signs if sign.gloss != "."])
        for utterance in document.utterances
    ]
    return replace(document, utterances=utterances)


def _predicted_upos(sign: Sign, convention: conventions.Convention) -> str:
    """A tag that stands for no UPOS is kept as it is, so that it can be reported."""
    if sign.upos in UPOS:
        return sign.upos
    return given.upos_of(sign.upos or sign.xpos, convention) or sign.upos


def _labels(document: Document, column: str, by_people: bool) -> list[_Labels]:
    signs = document.signs
    if by_people:
        upos, tags = given.tags(document, "upos"), given.tags(document, column)
        marks = names.given(document, upos)
    else:
        convention = conventions.of(document)
        upos = [_predicted_upos(sign, convention) for sign in signs]
        tags = upos if column == "upos" else [sign.xpos or sign.upos for sign in signs]
        marked = any(sign.name for sign in signs)
        marks = [sign.name for sign in signs] if marked else names.of(document, upos)
    return list(map(_Labels, signs, tags, marks))
