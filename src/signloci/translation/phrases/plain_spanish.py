"""What the default translator knows of Spanish before it sees a corpus: a language model, and the
inflected phrases in which each lemma is used (`perro`: `el perro`, `los perros`, `al perro`)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from signloci.support import modelfile
from signloci.translation import rules
from signloci.translation.base import Tokens
from signloci.translation.phrases import ngrams
from signloci.translation.phrases.language_model import LanguageModel
from signloci.translation.phrases.units import FromGlosses
from signloci.translation.spelling import Spelling
from signloci.translation.text import Casing, is_word
from signloci.translation.words import Word, forms

PATH = Path(__file__).parents[1] / "data" / "spanish.zip"
MODEL, PHRASES = "shipped.lm", "shipped-phrases.json"

_MANIFEST = modelfile.Manifest(task="Spanish phrases", method="counts", version=1)
_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "INTJ"})
_LONGEST = 4  # words in a phrase
_KEPT = 14  # phrases for a source
_EVERYDAY = 4  # the weight of a short sentence, which is more like talk than a long one is
_SHORT = 14


def parts() -> dict[str, bytes]:
    """To be copied into a model, which then works the same whatever a later release ships."""
    return modelfile.load(PATH, _MANIFEST.task, {_MANIFEST.method: _MANIFEST.version})[1]


def build(sentences: Sequence[Sequence[Word]], path: Path = PATH) -> None:
    casing = Casing.learn(tuple(forms(words)) for words in sentences)
    texts = [casing.neutral(tuple(forms(words))) for words in sentences]
    units = FromGlosses(Spelling("lse", lower=False, known={}), "es", {}, {})
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for words in sentences:
        for glosses, phrase in _phrases(words):
            if source := " ".join(units.units(glosses)):
                counts[source][phrase] += _EVERYDAY if len(words) <= _SHORT else 1
    phrases = {
        source: {
            phrase: round(n / (found.total() + 2), 2) for phrase, n in found.most_common(_KEPT)
        }
        for source, found in sorted(counts.items())
        if found.total() >= (2 if " " not in source else _EVERYDAY + 1)
    }
    model = LanguageModel.count(ngrams.hashed(texts), fewest=2)
    modelfile.save(path, _MANIFEST, {MODEL: model.pack(), PHRASES: msgspec.json.encode(phrases)})


def _phrases(words: Sequence[Word]) -> Iterator[tuple[Tokens, str]]:
    """Each content word with some or all of the small words before it, and the rules' glosses."""
    glosses = rules.load("lse").apply(words)
    origins = {gloss.origin for gloss in glosses}
    written = [word.form if word.upos == "PROPN" else word.form.lower() for word in words]
    earliest = 0
    for last, word in enumerate(words):
        if last in origins:
            for first in range(max(earliest, last - _LONGEST + 1), last + 1):
                inside = tuple(each.text for each in glosses if first <= each.origin <= last)
                phrase = " ".join(written[first : last + 1]).replace("_", " ")
                yield inside, phrase
                # Signers often leave out the pronoun that a verb's ending gives.
                if (
                    len(inside) > 1
                    and word.upos == "VERB"
                    and origins.isdisjoint(range(first, last))
                ):
                    yield (word.lemma.upper(),), phrase
        if not is_word(word.form) or (word.upos in _CONTENT and written[last] != "no"):
            earliest = last + 1
