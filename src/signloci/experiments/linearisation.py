"""Our lexical glosses for raw iSignos glosses, beside the training file of McGill et al.

The two files share no ids, so their lines are paired by the Spanish translation.
"""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct

from signloci import pipeline
from signloci.document import Kind, Sign, Utterance
from signloci.support import files
from signloci.support.errors import SignlociError

RAW, GLOSS, SPANISH = "raw_glosses.csv", "eslse_train_gloss.txt", "eslse_train_es.txt"

POINT = "the file keeps a point that §3 replaces with a word"
VARIANT = "the file keeps a variant number that §3 removes"
BROKEN_OFF = "the file keeps a broken-off sign"
PUNCTUATION = "the file keeps punctuation, such as the ? of a doubtful gloss"
OTHER = "the file has other signs, or the same in another order"


class Difference(Struct):
    kind: str
    lines: int
    raw: str  # these three are from the shortest line that shows it
    ours: str
    theirs: str


class Comparison(Struct, kw_only=True):
    glosses: int
    unparsed: list[str]
    lines: int
    paired: int
    same: int  # apart from letter case and the file's full stops
    same_but_for_the_paper: int  # or differing only where the file departs from the paper's §3
    differences: list[Difference]


def compare(folder: Path) -> Comparison:
    documents = pipeline.read_all(
        folder / RAW, convention="lse", pose=False, translation=("Español",)
    )
    utterances = [utterance for document in documents for utterance in document.utterances]
    signs = [sign for utterance in utterances for sign in utterance.signs]
    pairs = [
        (utterance.signs, tokens, differences(utterance.signs, tokens))
        for utterance, tokens in _paired(utterances, folder)
    ]
    counts = Counter(kind for _, _, kinds in pairs for kind in kinds)
    return Comparison(
        glosses=len(signs),
        unparsed=[sign.gloss for sign in signs if sign.reading.problem],
        lines=len(utterances),
        paired=len(pairs),
        same=sum(not kinds for _, _, kinds in pairs),
        same_but_for_the_paper=sum(kinds <= {POINT, VARIANT} for _, _, kinds in pairs),
        differences=[_example(kind, lines, pairs) for kind, lines in counts.most_common()],
    )


def differences(signs: list[Sign], tokens: list[str]) -> set[str]:
    """The ways in which a line of the training file differs from these signs' lexical forms."""
    kinds = set()
    left = tokens[::-1]
    for sign in signs:
        if left and left[-1] == sign.lexical.lower():
            left.pop()
        elif left and (kind := _explain(sign, left[-1])):
            kinds.add(kind)
            left.pop()
        elif sign.lexical:
            return kinds | {OTHER}
    return kinds | {OTHER} if left else kinds


def _explain(sign: Sign, token: str) -> str:
    ours = sign.lexical.lower()
    if sign.kind is Kind.POINT and token == sign.reading.base.lower():
        return POINT
    if "broken-off" in sign.reading.marks and token == sign.reading.base.lower():
        return BROKEN_OFF
    if ours and ours == re.sub(r"\d", "", token):
        return VARIANT
    return PUNCTUATION if ours and _letters(ours) == _letters(token) else ""


def _paired(utterances: list[Utterance], folder: Path) -> Iterator[tuple[Utterance, list[str]]]:
    spanish, glosses = files.read_lines(folder / SPANISH), files.read_lines(folder / GLOSS)
    if len(spanish) != len(glosses):
        raise SignlociError(
            f"{SPANISH} has {len(spanish):,} lines and {GLOSS} has {len(glosses):,}.",
            "Fetch them again with `signloci data get isignos`.",
            path=folder,
        )
    ours = [_letters(" ".join(each.translations.values())) for each in utterances]
    matcher = SequenceMatcher(None, ours, [_letters(line) for line in spanish], autojunk=False)
    for here, there, length in matcher.get_matching_blocks():
        for step in range(length):
            tokens = glosses[there + step].lower().split()
            yield utterances[here + step], [token for token in tokens if token != "."]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _example(
    kind: str, lines: int, pairs: list[tuple[list[Sign], list[str], set[str]]]
) -> Difference:
    showing = [(signs, tokens) for signs, tokens, kinds in pairs if kind in kinds]
    signs, tokens = min(showing, key=lambda pair: len(pair[0]))
    return Difference(
        kind,
        lines,
        raw=" ".join(sign.gloss for sign in signs),
        ours=" ".join(sign.lexical for sign in signs if sign.lexical),
        theirs=" ".join(tokens),
    )
