"""Lemmas, parts of speech and verb forms for raw Spanish, from a lexicon counted in treebanks."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec
from msgspec import Struct

from signloci.support import files
from signloci.translation.text import is_word, openers
from signloci.translation.words import Word, lemma_of, shared_start

LEXICON = Path(__file__).parent / "data" / "spanish-words.json.gz"

_KEPT_FEATURES = ("Mood", "Number", "Person", "Tense", "VerbForm")
_CLITICS = re.compile(r"(.{2,}?)(?:(?:me|te|se|nos|os)(?:l[aeo]s?)?|l[aeo]s?)")
_UNACCENTED = str.maketrans("áéíóú", "aeiou")
_INFINITIVES = ("ar", "er", "ir", "ír")
_VERB_ENDINGS = {
    "VerbForm=Inf": "r",
    "VerbForm=Ger": "ndo",
    "VerbForm=Part": "ado ada ados adas ido ida idos idas ído",
    "Mood=Imp|Number=Plur|Person=2": "ad ed id",
    "Number=Sing|Person=1": "o oy é í",
    "Number=Sing|Person=2": "as es ste",
    "Number=Plur|Person=1": "mos",
    "Number=Plur|Person=2": "is ís",
    "Number=Plur|Person=3": "n",
    "Number=Sing|Person=3": "",
    "Number=Sing|Person=1|Tense=Fut": "ré",
    "Number=Sing|Person=2|Tense=Fut": "rás",
    "Number=Sing|Person=3|Tense=Fut": "rá",
    "Number=Plur|Person=1|Tense=Fut": "remos",
    "Number=Plur|Person=2|Tense=Fut": "réis",
    "Number=Plur|Person=3|Tense=Fut": "rán",
}
_FEATURES = {end: features for features, ends in _VERB_ENDINGS.items() for end in ends.split(" ")}
_PRESENT = {"ar": ("o", "as", "a"), "er": ("o", "es", "e"), "ir": ("o", "es", "e")}


Lemmatise = Callable[[str], str]


def _simplemma(form: str) -> str:
    """At run time only: its tables have other terms, so nothing that is shipped comes from them."""
    return lemma_of(form, "es")


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """One reading of a form."""

    lemma: str
    upos: str
    features: str
    count: float


class Lexicon(Struct):
    entries: dict[str, list[Entry]]  # by form in lower case, the commonest reading first
    # How much likelier than usual each part of speech is, after a common word or else a tag.
    after: dict[str, dict[str, float]]

    def analyse(self, tokens: Sequence[str], lemmatise: Lemmatise = _simplemma) -> list[Word]:
        """Choose each word's reading from left to right."""
        words = []
        first = set(openers(tokens))
        shouted = " ".join(tokens).isupper()
        odds = self.after["PUNCT"]
        for place, token in enumerate(tokens):
            low = token.lower()
            opens = shouted or place in first or not is_word(tokens[place - 1])
            if token != low and not opens:
                entry = Entry(low, "PROPN", "", 1)
            else:
                entries = self.entries.get(low) or self.guess(token, lemmatise)
                entry = max(entries, key=lambda each: each.count * odds.get(each.upos, 0.02))
            if entry.lemma == "ser" and low.startswith("fu") and _is_motion(tokens, place):
                entry = Entry("ir", "VERB", entry.features, 1)
            words.append(Word(token, entry.lemma, entry.upos, entry.features))
            odds = self.after.get(low) or self.after.get(entry.upos, {})
        return words

    def guess(self, token: str, lemmatise: Lemmatise) -> list[Entry]:
        """The readings of a form that the lexicon lacks."""
        form = token.lower()
        if not form.isalpha():
            upos = "NUM" if form[0].isdigit() else "NOUN" if is_word(form) else "PUNCT"
            return [Entry(form, upos, "", 1)]
        if host := self._verb_before_clitics(form):
            return [host]
        lemma = lemmatise(form)
        lemma = lemma[:-2] if lemma.endswith(("arse", "erse", "irse")) else lemma
        if lemma.endswith(_INFINITIVES) and lemma not in self.entries:
            rivals = (lemma[:-2] + ending for ending in _INFINITIVES if lemma != form)
            lemma = next((rival for rival in rivals if rival in self.entries), lemma)
        known = self.entries.get(lemma)
        if known and known[0].upos not in ("VERB", "AUX"):
            return [Entry(lemma, known[0].upos, "", 1)]
        if lemma.endswith(_INFINITIVES):
            verb = Entry(lemma, "VERB", _verb_features(form, lemma), 1)
            stem = form.removesuffix("s")
            could_be_noun = stem[:-1] == lemma[:-2] and stem.endswith(("a", "e", "o"))
            return [verb, Entry(stem, "NOUN", "", 0.5 if known else 1)] if could_be_noun else [verb]
        upos = "ADV" if form.endswith("mente") else "NOUN" if form == token else "PROPN"
        return [Entry(lemma, upos, "", 1)]

    def _verb_before_clitics(self, form: str) -> Entry | None:
        """`explícamelo` and `buscarla`. Only an infinitive takes them without gaining an accent."""
        if not (match := _CLITICS.fullmatch(form)):
            return None
        host = match[1].translate(_UNACCENTED)
        if host != match[1] or host.endswith(_INFINITIVES):
            for entry in self.entries.get(host, ()):
                if entry.upos == "VERB":
                    features = "Mood=Imp" if "Person" in entry.features else entry.features
                    return Entry(entry.lemma, "VERB", features, 1)
        return None


def _is_motion(tokens: Sequence[str], place: int) -> bool:
    """`ser` and `ir` share their past: `fue sordo`, but `se fue` and `fue al colegio`."""
    before = tokens[place - 1].lower() if place else ""
    after = tokens[place + 1].lower() if place + 1 < len(tokens) else ""
    return before in ("me", "te", "se", "nos", "os") or after in ("a", "al", "hacia", "hasta")


@cache
def lexicon() -> Lexicon:
    return msgspec.json.decode(files.read_bytes(LEXICON), type=Lexicon)


def count_lexicon(treebank: Sequence[Sequence[Word]]) -> Lexicon:
    counts = Counter(_entry_key(word) for words in treebank for word in words)
    _add_present_tense(counts)
    entries: dict[str, list[Entry]] = defaultdict(list)
    for (form, lemma, upos, features), count in counts.most_common():
        if form.isalpha() and upos != "PROPN" and all(each.upos != upos for each in entries[form]):
            entries[form].append(Entry(lemma, upos, features, count))
    return Lexicon(dict(sorted(entries.items())), _count_contexts(treebank))


def by_analogy(known: Lexicon) -> Lemmatise:
    """A form's lemma is a known one from which a common change of ending leads to that form."""
    lemmas = {(entry.lemma, entry.upos) for entry, *_ in known.entries.values()}
    changes = Counter({(end, new, "VERB"): 3 for end in _FEATURES if end for new in _INFINITIVES})
    for form, (entry, *_) in known.entries.items():
        same = shared_start(form, entry.lemma)
        # An infinitive's ending goes whole, so that each conjugation keeps to its own forms.
        same = min(same, len(entry.lemma) - 2) if entry.upos == "VERB" else same
        changes[form[same:], entry.lemma[same:], entry.upos] += 1
    common = [change for change, count in changes.most_common() if count >= 3]

    @cache
    def lemmatise(form: str) -> str:
        found = (
            (form.removesuffix(old) + new, upos) for old, new, upos in common if form.endswith(old)
        )
        return next((lemma for lemma, upos in found if (lemma, upos) in lemmas), form)

    return lemmatise


def _entry_key(word: Word) -> tuple[str, str, str, str]:
    features = word.features.split("|") if word.upos in ("VERB", "AUX") else ()
    kept = "|".join(each for each in features if each.partition("=")[0] in _KEPT_FEATURES)
    form, lemma = word.form.lower(), word.lemma.lower()
    if word.upos == "NOUN" and lemma.endswith(_INFINITIVES) and not form.startswith(lemma):
        lemma = form.removesuffix("s")  # a lemmatiser's slip in the treebank, as `perar` for `pera`
    return form, lemma, word.upos, kept


def _add_present_tense(counts: Counter[tuple[str, str, str, str]]) -> None:
    """Newspapers have `trabajo` and `dibujas` as nouns or not at all; talk has them as verbs."""
    verbs: Counter[str] = Counter()
    for (_, lemma, upos, _), count in counts.items():
        verbs[lemma] += count if upos == "VERB" else 0
    nouns = {form for form, _, upos, _ in counts if upos in ("NOUN", "ADJ")}
    seen = {(form, lemma) for form, lemma, upos, _ in counts if upos == "VERB"}
    for lemma, count in verbs.items():
        for ending in _PRESENT.get(lemma[-2:], ()) if count >= 5 and len(lemma) > 4 else ():
            form = lemma[:-2] + ending
            if form in nouns and (form, lemma) not in seen:
                counts[form, lemma, "VERB", _verb_features(form, lemma)] = 1 + count // 100


def _count_contexts(treebank: Sequence[Sequence[Word]]) -> dict[str, dict[str, float]]:
    overall = Counter(word.upos for words in treebank for word in words)
    following: dict[str, Counter[str]] = defaultdict(Counter)
    for words in treebank:
        for before, word in pairwise(words):
            following[before.upos][word.upos] += 1
            following[before.form.lower()][word.upos] += 1
    size = overall.total()
    return {
        context: {
            upos: round((tags[upos] + 0.5) / tags.total() * size / count, 2)
            for upos, count in overall.items()
        }
        for context, tags in sorted(following.items())
        if tags.total() >= 60 and context.isalpha()
    }


def _verb_features(form: str, lemma: str) -> str:
    ending = form.removeprefix(lemma[:-2])
    return next(
        _FEATURES[ending[cut:]] for cut in range(len(ending) + 1) if ending[cut:] in _FEATURES
    )
