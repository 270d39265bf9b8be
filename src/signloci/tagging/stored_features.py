"""The further features that taggers saved by earlier releases have weights for.

They add nothing to a new model, so training leaves them out. But a stored model has spread what it
learned over them: without them, one trained on iSignos loses 2.7 points.
"""

from collections.abc import Iterable, Iterator
from itertools import repeat

from signloci.document import Reading
from signloci.tagging import lexicon, prior
from signloci.tagging.evidence import Evidence
from signloci.tagging.features import Feature, neighbours, prior_tags
from signloci.tagging.lexicon import likeliest


def are_among(features: Iterable[Feature]) -> bool:
    return any(feature[:1] == ("place",) for feature in features)


def of_gloss(reading: Reading, language: str) -> Iterator[Feature]:
    word_list, words = lexicon.load(language), prior.words_of(reading)
    tag = likeliest(prior.of_gloss(reading, language))
    yield "lexical", reading.lexical
    yield "kind and class", str(reading.kind), tag
    yield "parts and class", str(min(len(words), 3)), tag
    if len(words) == 1:
        yield "listed", "no" if word_list.get(words[0]) is None else "yes"
    elif words:
        yield "first", words[0]
        yield "last", words[-1]
        yield "classes", *(likeliest(word_list.get_or_guess(word)) for word in words[:3])


def of_context(evidence: Evidence) -> Iterator[Iterator[Feature]]:
    bases = [sign.reading.base for sign in evidence.signs]
    near_bases = neighbours(bases, evidence.lengths)
    yield zip(repeat("place"), *neighbours(["sign"] * len(bases), evidence.lengths).values())
    for side, near_tags in neighbours(prior_tags(evidence), evidence.lengths).items():
        yield zip(repeat(f"class {side}"), near_tags)
        yield zip(repeat(f"pair {side}"), bases, near_tags)
        yield zip(repeat(f"pair {side}"), bases, near_bases[side])
