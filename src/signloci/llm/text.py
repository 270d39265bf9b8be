"""Text on its way into a prompt or out of an answer."""

import re
from collections.abc import Iterable, Mapping, Sequence

from signloci.document import Document

# Control characters, those that reverse the direction of writing, and those that XML forbids.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Servers read such marks as the end of a message: <|im_end|>, </s>, <end_of_turn>, [INST].
_SPECIAL_TOKEN = re.compile(r"<(?=[^\s<>]{1,40}>)|\[(?=/?(?:INST|SYSTEM_PROMPT|TOOL_\w+)\])")
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d]).+")


def one_line(text: str, most: int | None = None) -> str:
    """Safe for a terminal, a cell or an XML file."""
    return " ".join(_UNSAFE.sub(" ", text).split())[:most]


def inert(text: str) -> str:
    """Text that can neither start a line of a prompt nor end its message."""
    return _SPECIAL_TOKEN.sub(lambda found: "‹" if found[0] == "<" else "(", one_line(text))


def sectioned(sections: Mapping[str, Sequence[str]]) -> str:
    """Lines under headings. A section with no lines is left out."""
    filled = ([f"## {title}", *lines] for title, lines in sections.items() if lines)
    return "\n\n".join(map("\n".join, filled))


def codes_among(names: Iterable[str]) -> re.Pattern[str]:
    """Finds the names with letters and digits. A plain one, such as Mike, may be in the story."""
    codes = sorted(filter(_CODE.fullmatch, names), key=len, reverse=True)
    any_code = "|".join(map(re.escape, codes)) or "(?!)"  # which matches nothing
    return re.compile(rf"(?<!\w)(?:{any_code})(?!\w)", re.I)


class Signers:
    """A transcript's signers under the letters A, B, ..., so that no participant code is sent."""

    def __init__(self, document: Document) -> None:
        everyone = [*(sign.signer for sign in document.signs), *document.signers]
        everyone += (each.signer for each in document.utterances if each.signer)
        self.letters = {each: _letter(n) for n, each in enumerate(dict.fromkeys(everyone))}
        codes = {each.participant: self.letters[key] for key, each in document.signers.items()}
        self._names = {name.casefold(): to for name, to in (codes | self.letters).items() if name}
        self._codes = codes_among(self._names)

    def letter_of(self, referent: str) -> str:
        """The letter of the signer whom a referent names, if it names one."""
        return self._names.get(referent.casefold(), "")

    def hidden_in(self, text: str) -> str:
        """Text for a prompt, with a letter in the place of each code such as S012."""
        return inert(self._codes.sub(lambda found: self.letter_of(found[0]), text))


def _letter(number: int) -> str:
    turn, letter = divmod(number, 26)
    return f"{chr(ord('A') + letter)}{turn or ''}"
