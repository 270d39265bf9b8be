"""Directional verbs, where glosses mark their loci: `i:GIVE:j` goes from locus i to locus j."""

from itertools import islice
from typing import NamedTuple

from signloci.coref.loci.aliases import EPISODE
from signloci.coref.loci.arrays import places_of
from signloci.coref.loci.discourse import Discourse
from signloci.coref.loci.words import PEOPLE
from signloci.coref.referents import UNNAMED_SIGNER, is_verb
from signloci.document import Kind, Sign

_FIRST, _SECOND = "1p", "2p"
_NOBODY = -1


class Marks(NamedTuple):
    """What the locus letters of a document say. Numbers are places in `Document.signs`."""

    letters: dict[int, str]  # of nouns, by their own glosses or by a verb beside them
    arguments: dict[int, tuple[int, int]]  # of verbs: a sign for each end, or -1

    @property
    def mentions(self) -> set[int]:
        return {place for ends in self.arguments.values() for place in ends if place >= 0}


def read_marks(discourse: Discourse) -> Marks:
    """Follow the letters through a document. `1p` or `1` is the signer, `2p` the addressee."""
    marks = Marks({}, {})
    holder: dict[str, int] = {}  # the last sign at each locus
    person = {who: place for place, who in discourse.meant.items()}
    for place in places_of(discourse.traits["lettered"]):
        sign = discourse.signs[place]
        signer = sign.signer or UNNAMED_SIGNER
        others = [someone for who, someone in islice(person.items(), 3) if who != signer]
        holder[_FIRST] = person.get(signer, _NOBODY)
        holder[_SECOND] = others[0] if len(others) == 1 else _NOBODY
        holder["1"], holder["2"] = holder[_FIRST], holder[_SECOND]
        if any(ends := _loci_of(sign)):
            for letter, other in zip(ends, (place - 1, place + 1), strict=True):
                if _is_set_up(discourse, letter, holder.get(letter, _NOBODY), other, place):
                    holder[letter], marks.letters[other] = other, letter
            marks.arguments[place] = holder.get(ends[0], _NOBODY), holder.get(ends[1], _NOBODY)
        elif place in discourse.nouns:
            holder[sign.reading.locus], marks.letters[place] = place, sign.reading.locus
        elif sign.reading.kind is Kind.POINT:
            holder[sign.reading.locus] = place
    return marks


def _loci_of(sign: Sign) -> tuple[str, str]:
    """A verb with one letter, such as `TELL:j`, is aimed at that locus."""
    reading = sign.reading
    if any(reading.argument_loci):
        return reading.argument_loci
    return "", reading.locus if reading.kind is Kind.LEXICAL and is_verb(sign) else ""


def _is_set_up(discourse: Discourse, letter: str, held: int, other: int, verb: int) -> bool:
    """Whether a verb puts the noun beside it at a locus, as in JOHN i:GIVE:j MARY.

    Only a name takes a locus that is in use: in i:GIVE:j BABY, the baby may be what is given.
    """
    if letter in ("", _FIRST, _SECOND, "1", "2") or other not in discourse.nouns:
        return False
    noun = discourse.signs[other]
    if noun.reading.locus or not discourse.together(other, verb) or discourse.together(held, verb):
        return False
    kind, is_free = discourse.type_at[other], held == _NOBODY or verb - held > EPISODE
    return kind.name or (is_free and kind.sort in (*PEOPLE, "named_place"))
