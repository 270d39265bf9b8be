"""What the default tagger looks at. A feature is the name of a template, and its values."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

from signloci.document import UPOS, Reading
from signloci.tagging import lexicon, prior
from signloci.tagging.evidence import Evidence

Feature = tuple[str, ...]

FREEDOM = {
    "any": 0.5,
    # The gloss as typed, less its variant marks, and in its lexical form.
    "gloss": 0.7,
    "base": 0.7,
    "lexical": 0.7,
    # What the convention reads in it.
    "kind": 0.7,
    "mark": 1.3,
    "kind and class": 0.8,
    # Its words.
    "word": 0.5,
    "first": 0.5,
    "last": 0.5,
    "ending": 0.3,
    "listed": 0.3,
    "classes": 1.0,
    "parts and class": 0.4,
    # Its neighbours. A class is the tag that the prior finds likeliest.
    "place": 0.2,
    "gloss before": 0.3,
    "gloss after": 0.3,
    "class before": 0.15,
    "class after": 0.15,
    "pair before": 0.5,
    "pair after": 0.5,
}
"""How far each template's weights may stray from zero: the deviation of their Gaussian prior.

Features that most signs share get little freedom. With more, the topic of one short conversation
would be learned as a fact about the language, and training on it would do harm.
"""

# In lower case, so that none is mistaken for a base, which is in capitals.
_CLASSES = [tag.lower() for tag in UPOS]


@lru_cache(maxsize=2**16)
def of_gloss(gloss: str, reading: Reading, language: str) -> list[Feature]:
    known = lexicon.load(language)
    words = prior.words_of(reading)
    kind = str(reading.kind)
    likeliest = prior.likeliest(prior.expected(reading, language))
    features: list[Feature] = [
        ("any",),
        ("gloss", gloss.casefold()),
        ("base", reading.base),
        ("lexical", reading.lexical),
        ("kind", kind, reading.function),
        ("kind and class", kind, likeliest),
        ("parts and class", str(min(len(words), 3)), likeliest),
        *zip(repeat("mark"), reading.marks),
        *zip(repeat("word"), dict.fromkeys(words)),
    ]
    if len(words) == 1:
        listed = "no" if known.get(words[0]) is None else "yes"
        features += [("listed", listed), ("ending", words[0][-2:]), ("ending", words[0][-3:])]
    elif words:
        classes = [prior.likeliest(known.classes(word)) for word in words[:3]]
        features += [("first", words[0]), ("last", words[-1]), ("classes", *classes)]
    return features


def of_context(evidence: Evidence) -> Iterator[Iterator[Feature]]:
    """Columns of one feature for each sign."""
    bases = [sign.reading.base for sign in evidence.signs]
    classes = [_CLASSES[place] for place in evidence.shares.argmax(axis=1).tolist()]
    near_bases, near_classes = (_neighbours(each, evidence.lengths) for each in (bases, classes))
    yield zip(repeat("place"), *_neighbours(["sign"] * len(bases), evidence.lengths))
    for side, base, tag in zip(("before", "after"), near_bases, near_classes, strict=True):
        yield zip(repeat(f"gloss {side}"), base)
        yield zip(repeat(f"class {side}"), tag)
        for own, other in ((classes, tag), (bases, tag), (bases, base)):
            yield zip(repeat(f"pair {side}"), own, other)


def _neighbours(values: list[str], lengths: list[int]) -> tuple[list[str], list[str]]:
    """Each sign's neighbours, which are empty at the ends of an utterance."""
    before, after = ["", *values][:-1], [*values, ""][1:]
    end = 0
    for length in lengths:
        before[end] = ""
        end += length
        after[end - 1] = ""
    return before, after
