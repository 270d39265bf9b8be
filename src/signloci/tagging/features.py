"""What the default tagger looks at. A feature is the name of a template, and its values."""

from collections.abc import Iterator
from itertools import repeat

from signloci.document import UPOS, Reading
from signloci.tagging import prior
from signloci.tagging.evidence import Evidence

Feature = tuple[str, ...]

DEVIATIONS = {
    "any": 0.75,
    "gloss": 1.0,  # as typed
    "base": 1.0,  # without its variant marks
    "kind": 1.0,
    "mark": 2.0,
    "word": 1.2,
    "ending": 0.45,
    "gloss before": 0.45,
    "gloss after": 0.45,
    "pair before": 0.75,  # the prior's tags for the sign and its neighbour
    "pair after": 0.75,
}
"""For each template, the standard deviation of the Gaussian penalty on its weights.

A small one keeps the weights near zero, so that the topic of one conversation is not learned as a
fact about the language. They were chosen by the cross-validation of `signloci reproduce tagging`.
"""

# In lower case, so that none is mistaken for a base, which is in capitals.
_TAG_NAMES = [tag.lower() for tag in UPOS]


def of_gloss(gloss: str, reading: Reading) -> list[Feature]:
    words = prior.words_of(reading)
    features: list[Feature] = [
        ("any",),
        ("gloss", gloss.casefold()),
        ("base", reading.base),
        ("kind", str(reading.kind), reading.function),
    ]
    features += [("mark", mark) for mark in reading.marks]
    features += [("word", word) for word in dict.fromkeys(words)]
    if len(words) == 1:
        features += [("ending", words[0][-2:]), ("ending", words[0][-3:])]
    return features


def of_context(evidence: Evidence) -> Iterator[Iterator[Feature]]:
    """For each template, a column with one feature for each sign."""
    bases = [sign.reading.base for sign in evidence.signs]
    tags = prior_tags(evidence)
    for side, near_bases in neighbours(bases, evidence.lengths).items():
        yield zip(repeat(f"gloss {side}"), near_bases)
    for side, near_tags in neighbours(tags, evidence.lengths).items():
        yield zip(repeat(f"pair {side}"), tags, near_tags)


def prior_tags(evidence: Evidence) -> list[str]:
    return [_TAG_NAMES[index] for index in evidence.probabilities.argmax(axis=1).tolist()]


def neighbours(values: list[str], lengths: list[int]) -> dict[str, list[str]]:
    """The value before and after each sign, which is empty at the ends of an utterance."""
    before, after = ["", *values][:-1], [*values, ""][1:]
    end = 0
    for length in lengths:
        before[end] = ""
        end += length
        after[end - 1] = ""
    return {"before": before, "after": after}
