"""What the default tagger looks at. A feature is a string that begins with its template's name."""

from functools import lru_cache

from signloci.document import UPOS, Reading
from signloci.tagging import lexicon, prior
from signloci.tagging.evidence import Evidence

FREEDOM = {
    "any": 3.0,
    "sort": 1.0,
    "parts": 0.7,
    "gloss": 1.0,
    "base": 1.0,
    "lexical": 1.0,
    "kind": 1.0,
    "mark": 1.0,
    "word": 0.5,
    "first": 0.5,
    "last": 0.5,
    "ending": 0.5,
    "classes": 1.0,
    "listed": 1.0,
    "place": 0.5,
    "before": 0.3,
    "after": 0.3,
    "class before": 0.5,
    "class after": 0.5,
    "with before": 0.5,
    "with after": 0.5,
}
"""How far each template's weights may stray from zero: the deviation of their Gaussian prior."""


@lru_cache(maxsize=2**16)
def of_gloss(gloss: str, reading: Reading, language: str) -> list[str]:
    known = lexicon.load(language)
    words = prior.words_of(reading)
    kind = reading.kind.value
    features = [
        "any=",
        "gloss=" + gloss.casefold(),
        "base=" + reading.base,
        f"lexical={reading.lexical}",
        f"kind={kind} {reading.function}",
        *("mark=" + mark for mark in reading.marks),
    ]
    likeliest = prior.likeliest(prior.expected(reading, language))
    features += [f"sort={kind} {likeliest}", f"parts={min(len(words), 3)} {likeliest}"]
    if len(words) == 1:
        word = words[0]
        features += [
            f"listed={known.get(word) is not None}",
            f"ending={word[-2:]}",
            f"ending={word[-3:]}",
        ]
    elif words:
        classes = " ".join(prior.likeliest(known.classes(word)) for word in words[:3])
        features += ["first=" + words[0], "last=" + words[-1], "classes=" + classes]
    features += ["word=" + word for word in dict.fromkeys(words)]
    return features


def of_context(evidence: Evidence) -> list[list[str]]:
    """For each template, its feature for each sign."""
    bases = [sign.reading.base for sign in evidence.signs]
    classes = [UPOS[place] for place in evidence.shares.argmax(axis=1).tolist()]
    before, after = _neighbours(bases, evidence.lengths)
    class_before, class_after = _neighbours(classes, evidence.lengths)
    return [
        [f"place={not a} {not b}" for a, b in zip(class_before, class_after, strict=True)],
        ["before=" + base for base in before],
        ["after=" + base for base in after],
        [f"class before={a} {b}" for a, b in zip(classes, class_before, strict=True)],
        [f"class after={a} {b}" for a, b in zip(classes, class_after, strict=True)],
        [f"with before={a} {b}" for a, b in zip(bases, class_before, strict=True)],
        [f"with after={a} {b}" for a, b in zip(bases, class_after, strict=True)],
    ]


def _neighbours(values: list[str], lengths: list[int]) -> tuple[list[str], list[str]]:
    """Each sign's neighbours, which are empty at the ends of an utterance."""
    before, after = ["", *values][:-1], [*values, ""][1:]
    end = 0
    for length in lengths:
        before[end] = ""
        end += length
        after[end - 1] = ""
    return before, after
