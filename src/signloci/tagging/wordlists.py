"""Counting a spoken language's treebanks and dictionary into the list that `lexicon` reads."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from signloci.document import UPOS
from signloci.tagging import lexicon
from signloci.tagging.lexicon import ANY_WORD, TAG_INDEX, Probabilities, normalise

Counts = defaultdict[str, Probabilities]

# These weights are estimates, set as those of `prior` were.
_INFLECTED = 0.2  # what a form counts for beside a lemma: glosses are nearly always lemmas
_DICTIONARY = 3  # how many uses in a treebank a dictionary's entry counts for
_NAMESAKE = 0.1  # what a name counts for where it is also a common word, as Wolf is
# Signing has more verbs, adverbs and interjections than writing, and fewer function words.
_SIGNED = lexicon.odds(VERB=2, ADV=1.5, INTJ=2, ADP=0.5, DET=0.5, PART=0.5, SCONJ=0.5)
_FEWEST_ENDINGS, _FEWEST_FOLLOWERS = 3, 15  # a line counted from fewer words is left out
_OPEN = [TAG_INDEX[tag] for tag in ("ADJ", "ADV", "NOUN", "PROPN", "VERB")]
_HEADWORD = re.compile(r"([^/,]+)[^/]* /.*/(?: <([a-z]+)[a-z, ]*>)?")
_DICTIONARY_TAGS = {
    "n": "NOUN",
    "pn": "PROPN",
    "v": "VERB",
    "adj": "ADJ",
    "adv": "ADV",
    "interjection": "INTJ",
    "numeral": "NUM",
    "preposition": "ADP",
    "pronoun": "PRON",
}
# Lexique's classes. Its conjunctions are of both kinds, which `closed_classes.toml` tells apart.
_LEXIQUE_TAGS = {
    "ADJ": "ADJ", "ADJ:dem": "DET", "ADJ:ind": "DET", "ADJ:int": "DET", "ADJ:num": "NUM",
    "ADJ:pos": "DET", "ADV": "ADV", "ART": "DET", "AUX": "AUX", "CON": "SCONJ", "NOM": "NOUN",
    "ONO": "INTJ", "PRE": "ADP", "PRO": "PRON", "VER": "VERB",
}  # fmt: skip
_RAREST = 0.1  # uses in a million words of film subtitles; the rarer half of Lexique is left out
_PLAIN_SPELLING: dict[str, dict[int, str]] = {
    "de": str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"}),
    "es": str.maketrans(dict(zip("áéíóúü", "aeiouu", strict=True))),
    "fr": str.maketrans(dict(zip("àâçéèêëîïôùûü", "aaceeeeiiouuu", strict=True)) | {"œ": "oe"}),
    "pt": str.maketrans(dict(zip("áàâãçéêíóôõú", "aaaaceeiooou", strict=True))),
}


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    uses: float = 1


def words_of(lines: Iterable[str]) -> Iterator[Word]:
    """The tagged words of a CoNLL-U file, case-folded, with spaces within fixed phrases."""
    for line in lines:
        fields = line.replace("_", " ").split("\t")
        if fields[0].isdigit() and fields[3] in TAG_INDEX:
            yield Word(fields[1].casefold(), fields[2].casefold(), fields[3])


def words_of_lexique(lines: Iterable[str]) -> Iterator[Word]:
    """The French forms of Lexique 3, with their uses in a million words of film subtitles."""
    for line in islice(lines, 1, None):
        form, _, lemma, tag, *rest = line.replace("-", " ").split("\t")
        upos = _LEXIQUE_TAGS.get(tag) or _LEXIQUE_TAGS.get(tag.partition(":")[0])
        uses = float(rest[4].replace(",", "."))  # the column freqfilms2
        if upos and uses >= _RAREST:
            yield Word(form.casefold(), lemma.casefold(), upos, uses)


def senses_of(lines: Iterable[str]) -> Counts:
    """How many lines a FreeDict dictionary gives to each class of each of its words."""
    senses = _counts()
    word = tag = ""
    for line, following in pairwise(lines):
        if entry := _HEADWORD.fullmatch(line):
            word, tag = entry[1].casefold(), _DICTIONARY_TAGS.get(entry[2], "")
            # Longer phrases, and those that are nouns, are told well enough by their parts.
            if not _is_spelled(word) or word.count(" ") > (tag != "NOUN"):
                tag = ""
            # German gives every noun a capital, but only a name has one in both languages.
            translation = following.lstrip("1. ")
            if tag == "NOUN" and line[0].isupper() and translation[:1].isupper():
                tag = "PROPN"
        elif tag:
            senses[word][TAG_INDEX[tag]] += 1
    return senses


def build(
    language: str, text: list[Word], senses: Counts, counted: Iterable[Word] = ()
) -> list[str]:
    """The lines of a language's word list, from running text, a dictionary and a frequency list."""
    lemmas, forms = _count([*text, *counted])
    for word, seen in senses.items():
        lemmas[word] += _DICTIONARY * normalise(seen)
    entries = _endings(lemmas)
    endings = lexicon.Lexicon(lexicon.lines_of(entries))
    uses: defaultdict[str, float] = defaultdict(float)
    for word in lemmas.keys() | forms.keys():
        seen = lemmas[word] + forms[word] * _INFLECTED
        uses[word] = seen.sum()
        if seen[TAG_INDEX["PROPN"]] < uses[word]:
            seen[TAG_INDEX["PROPN"]] *= _NAMESAKE
        seen += endings.by_ending(word) * min(0.5, seen.sum() / 2)  # smooths a rare word
        entries[word] = normalise(seen * _SIGNED)
    for word, tag in _closed_classes(language):
        entries[word] = 0.85 * lexicon.distribution(**{tag: 1}) + 0.15 * entries.get(word, ANY_WORD)
    # Glosses are often typed without accents. MEME stands for the commoner of même and mémé.
    for word in sorted(entries, key=lambda word: (-uses[word], word)):
        entries.setdefault(word.translate(_PLAIN_SPELLING.get(language, {})), entries[word])
    return lexicon.lines_of(entries | _followers(text))


def _counts() -> Counts:
    return defaultdict(lambda: np.zeros(len(UPOS)))


def _count(words: list[Word]) -> tuple[Counts, Counts]:
    lemmas, forms = _counts(), _counts()
    for form, lemma, tag, uses in words:
        if tag in ("PUNCT", "SYM", "X"):
            continue
        if tag == "AUX":  # which is glossed as it is spoken: KANN, SKA
            lemma = form
        # A name of several words teaches each of them. Other phrases are kept whole.
        for part in lemma.split() if tag == "PROPN" else [lemma]:
            if _is_spelled(part):
                lemmas[part][TAG_INDEX[tag]] += uses
        if form != lemma and tag != "PROPN" and _is_spelled(form):
            forms[form][TAG_INDEX[tag]] += uses
    return lemmas, forms


def _is_spelled(word: str) -> bool:
    return word.replace(" ", "").replace("'", "").isalpha()


def _endings(lemmas: Counts) -> dict[str, Probabilities]:
    """Each ending that several open-class lemmas share, smoothed towards the next shorter one."""
    counts = _counts()
    for word, seen in lemmas.items():
        if seen.argmax() in _OPEN and word.isalpha():
            vote = normalise(seen)
            vote[TAG_INDEX["PROPN"]] *= 0.2  # news is far fuller of names than signing is
            for length in range(min(len(word) - 1, lexicon.LONGEST_ENDING) + 1):
                counts[word[len(word) - length :]] += vote
    entries: dict[str, Probabilities] = {}
    for ending in sorted(counts, key=len):
        if counts[ending].sum() >= _FEWEST_ENDINGS:
            shorter = entries.get("*" + ending[1:], ANY_WORD)
            entries["*" + ending] = normalise(counts[ending] + 4 * shorter)
    return entries


def _followers(words: list[Word]) -> dict[str, Probabilities]:
    """For each common word, what comes after it."""
    counts = _counts()
    for before, word in pairwise(words):
        if before.form.isalpha():
            counts[before.form + " >"][TAG_INDEX[word.upos]] += 1
    return {key: seen for key, seen in counts.items() if seen.sum() >= _FEWEST_FOLLOWERS}


def _closed_classes(language: str) -> Iterator[tuple[str, str]]:
    lists = tomllib.loads((lexicon.FOLDER / "closed_classes.toml").read_text(encoding="utf-8"))
    for tag, words in lists[language].items():
        for word in words.casefold().split():
            yield word.replace("_", " "), tag
