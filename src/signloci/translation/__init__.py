"""Translation between spoken-language text and glosses: rules, silver data and trained engines."""

from signloci.translation.base import Direction, Example, Sentence, Settings
from signloci.translation.examples import draft
from signloci.translation.translator import DEFAULT_METHOD, METHODS, Translator, load, train

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Direction",
    "Example",
    "Sentence",
    "Settings",
    "Translator",
    "draft",
    "load",
    "train",
]
