"""An invented parallel corpus: its signing is made up, and follows one simple pattern."""

from itertools import product
from random import Random

from signloci.translation import Direction, Example, Settings, train
from signloci.translation.text import read_text, split_tagged

ANIMALS = {
    "CAT1": "cat",
    "HOUND2": "dog",
    "HORSE1": "horse",
    "BIRD3": "sparrow",
    "SHEEP1": "sheep",
    "FOX1": "fox",
}
VERBS = {"LOOK1": "sees", "FOLLOW2": "follows", "FEAR1": "fears", "HELP1": "helps"}


def lines():
    """Shuffled (glosses, text), with the verb last in the glosses and never one animal twice."""
    pairs = [
        (f"{one} {other} {verb}", f"The {ANIMALS[one]} {VERBS[verb]} a {ANIMALS[other]}.")
        for one, other, verb in product(ANIMALS, ANIMALS, VERBS)
        if one != other
    ]
    Random(0).shuffle(pairs)
    return pairs


def varied(count):
    """Pairs of many made-up words, some lost on each side, so that no weights fit them exactly."""
    random = Random(0)
    words = ["".join(random.choices("abdegiklmnoprstu", k=6)) for _ in range(250)]
    sentences = [random.sample(words, 5) for _ in range(count)]
    return [
        (" ".join(each[:4]).upper(), " ".join(random.sample(each, 4)) + ".") for each in sentences
    ]


def trained(pairs, direction, convention="plain", **options):
    examples = [Example(split_tagged(glosses), read_text(text)) for glosses, text in pairs]
    settings = Settings(direction=Direction(direction), convention=convention)
    return train(examples, settings, **options)


def write(folder, pairs, name="train"):
    paths = folder / f"{name}_gloss.txt", folder / f"{name}_en.txt"
    for path, side in zip(paths, zip(*pairs, strict=True), strict=True):
        path.write_text("".join(f"{line}\n" for line in side), encoding="utf-8")
    return paths
