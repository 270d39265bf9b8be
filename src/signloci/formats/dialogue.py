"""What people type around lines of glosses: a number, the signer's name, a translation.

    1. Ana: IX-1 CAT SEE
    I see the cat.

Each of the three is taken as such only if it is the habit of the whole text.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from signloci.document import Utterance
from signloci.formats import evidence

_NUMBER = re.compile(r"\s*\(?(\d+[a-z]?)[.)]\s+")
# `os:` and `PT:` are points, in Finnish and in British glosses.
_SIGNER = re.compile(r"\s*(?!(?i:os|pt):)([^\W\d_][\w-]{0,29}(?: \d\d?)?):\s+")


class Turn(Struct):
    glosses: str
    signer: str = ""
    number: str = ""
    translation: str = ""

    def put_on(self, utterance: Utterance) -> None:
        utterance.signer = self.signer
        for sign in utterance.signs:
            sign.signer = self.signer
        if self.translation:
            utterance.translations["und"] = self.translation


def turns(lines: Sequence[str]) -> list[Turn]:
    """One for each line. With translations, one for each line of glosses."""
    found = _with_translations(lines) or [Turn(line) for line in lines]
    filled = [turn for turn in found if turn.glosses.strip()]
    _take_numbers(filled)
    take_signers(filled)
    return found


def _with_translations(lines: Sequence[str]) -> list[Turn]:
    """None, unless most lines of glosses have a sentence below them, or all have one above."""
    filled = [line.strip() for line in lines if line.strip()]
    said = [is_sentence(line) for line in filled[: evidence.SAMPLE]]
    is_above = said == [True, False] * (len(said) // 2) and len(filled) % 2 == 0
    translated = list(pairwise(said)).count((False, True))
    if not (is_above or 2 * translated > said.count(False)) or not _stand_apart(filled, said):
        return []
    if is_above:
        filled[::2], filled[1::2] = filled[1::2], filled[::2]
    found: list[Turn] = []
    for line in filled:
        if not is_sentence(line):
            found.append(Turn(line))
        elif found:
            found[-1].translation = f"{found[-1].translation} {line}".lstrip()
        else:
            found.append(Turn("", translation=line))  # a title
    return found


def is_sentence(line: str) -> bool:
    """Going by what follows its number and name. One word will do, as in `Yes.`"""
    for prefix in (_NUMBER, _SIGNER):
        if found := prefix.match(line):
            line = line[found.end() :]
    return evidence.is_prose([line]) or (line.istitle() and line[-1] in ".!?’”")


def _stand_apart(lines: list[str], said: list[bool]) -> bool:
    """Among glosses in small letters, a name at the start of a line does not make a sentence."""
    glosses = [line for line, is_said in zip(lines, said, strict=False) if not is_said]
    sentences = [line for line, is_said in zip(lines, said, strict=False) if is_said]
    if not len(glosses) / 2 < len(sentences) <= 2 * len(glosses):
        return False  # such as prose under a heading in capitals
    with_stops = sum(not line[-1].isalnum() for line in sentences)
    return evidence.in_capitals(glosses) or 2 * with_stops > len(sentences)


def _take_numbers(filled: list[Turn]) -> None:
    if len(filled) < 2 or not all(_NUMBER.match(turn.glosses) for turn in filled):
        return
    for turn in filled:
        _, turn.number, turn.glosses = _NUMBER.split(turn.glosses, maxsplit=1)


def take_signers(filled: Sequence[Turn]) -> None:
    """Move `Ana:` from the glosses to the signer. A line without a name continues the one above."""
    if not (filled and _SIGNER.match(filled[0].glosses)):
        return
    matches = [_SIGNER.match(turn.glosses) for turn in filled]
    names = [found[1] for found in matches if found]
    # A gloss that ends in a colon would stand inside lines too.
    inner = {word for turn in filled for word in turn.glosses.split()[1:]}
    if len(names) < 2 or any(f"{name}:" in inner for name in names):
        return
    signer = ""
    for turn, found in zip(filled, matches, strict=True):
        if found:
            signer, turn.glosses = found[1], turn.glosses[found.end() :]
        turn.signer = signer
