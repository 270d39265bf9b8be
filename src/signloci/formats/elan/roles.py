"""What a tier or column holds, and for whom."""

import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import unquote

from signloci.document import Hand


class Role(NamedTuple):
    # gloss, second_gloss, translation, mouthing, pos, role_shift, document, utterance or extra
    holds: str
    hand: Hand = Hand.UNKNOWN
    signer: str = ""
    language: str = ""
    key: str = ""  # of an extra

    def __str__(self) -> str:
        """As in Document.tiers: `gloss; hand=right; signer=A`."""
        details = (
            f"{name}={value.replace('%', '%25').replace(';', '%3B')}"
            for name, value in zip(self._fields[1:], self[1:], strict=True)
            if value
        )
        return "; ".join([self.holds, *details])

    def beside(self, gloss_hands: Collection[Hand]) -> "Role":
        """NCSLGR's `POS` is the dominant hand's. Beside other glosses, it is for any hand."""
        is_general = self.hand is Hand.DOMINANT and self.hand not in gloss_hands
        return self._replace(hand=Hand.UNKNOWN) if is_general else self

    @classmethod
    def parse(cls, text: str) -> "Role":
        found = {name: unquote(value) for name, value in re.findall(r"; (\w+)=([^;]*)", text)}
        hand = next((hand for hand in Hand if hand == found.get("hand")), Hand.UNKNOWN)
        rest = (found.get(name, "") for name in cls._fields[2:])
        return cls(text.partition(";")[0], hand, *rest)


OPTIONS = {
    "right": Role("gloss", Hand.RIGHT),
    "left": Role("gloss", Hand.LEFT),
    **{
        name: Role(name)
        for name in ("gloss", "translation", "mouthing", "pos", "role_shift", "utterance")
    },
}
"""What a tier or column holds, by the option that names it."""
