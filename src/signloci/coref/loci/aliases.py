"""Which signs have the same name: spellings of one word, the parts of a full name, and titles."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from signloci.coref.loci.arrays import places_of
from signloci.coref.loci.sign_types import POINT
from signloci.document import Kind, Sign

if TYPE_CHECKING:
    from signloci.coref.loci.discourse import Discourse

EPISODE = 60
"""Signs, or about half a minute. After so many, a common noun may name something new."""
_SPELLINGS_KEPT = 8
_TITLES = ("person", "man", "woman", "animal")
_TITLE_REACH = 3  # signs, as in FRIEND POSS-1p IX fs-PAUL


class _Spelling(NamedTuple):
    letters: str
    locus: str
    key: str
    is_whole: bool  # whether it is a listed noun or stands in its translation


def keys(discourse: "Discourse") -> tuple[list[str], set[str]]:
    """Each sign's key, and the keys that stand for one thing throughout a transcript."""
    signs, types = discourse.signs, discourse.type_at
    found = [each.key for each in types]
    spellings: deque[_Spelling] = deque(maxlen=_SPELLINGS_KEPT)
    names = [place for place in places_of(discourse.traits["name"]) if found[place]]
    for place in names:
        sign = signs[place]
        if place and found[place - 1] and _goes_on(discourse, place):
            found[place] = found[place - 1]
        elif sign.reading.kind is Kind.FINGERSPELLING and sign.reading.words:
            is_whole = bool(types[place].sort or discourse.alignment.word[place] >= 0)
            spelling = _Spelling(found[place], _locus_of(discourse, place), found[place], is_whole)
            found[place] = _key_of(spelling, spellings)
    names = [place for place in names if place in discourse.nouns]
    in_full = _join_appositions(discourse, found, names)
    if in_full:
        found = [in_full.get(key, key) for key in found]
    return found, {
        found[place]
        for place in names
        if "anonymous" not in signs[place].reading.marks and types[place].sort != "abstract"
    }


def _goes_on(discourse: "Discourse", place: int) -> bool:
    """The next letter where each has a gloss of its own, or the rest of a name by its tags."""
    before, sign = discourse.signs[place - 1 : place + 1]
    if before.signer != sign.signer or (before.reading.locus and sign.reading.locus):
        return False
    if all(_is_letter(each) for each in (before, sign)):
        return True
    # A tagger takes any two names in a row for one. A translation knows better.
    has_more = discourse.type_at[place].sort or discourse.alignment.word[place] >= 0
    loci = {_locus_of(discourse, place - 1), _locus_of(discourse, place)} - {""}
    return sign.name in ("I", "E") and len(loci) < 2 and ("name" in sign.human or not has_more)


def _is_letter(sign: Sign) -> bool:
    return sign.reading.kind is Kind.FINGERSPELLING and len("".join(sign.reading.words)) == 1


def _locus_of(discourse: "Discourse", place: int) -> str:
    """That of a noun, by its own gloss or by a point beside it."""
    if locus := discourse.signs[place].reading.locus:
        return locus
    for other in (place + 1, place - 1):
        if discourse.together(other, place) and discourse.type_at[other].word_class == POINT:
            return discourse.signs[other].reading.locus
    return ""


def _key_of(new: _Spelling, recent: deque[_Spelling]) -> str:
    """M-R-A may be M-A-R-I-A again, unless it is at another locus or is a whole word."""
    alike = [each for each in recent if each.letters == new.letters] or [
        each
        for each in recent
        if _is_alike(new.letters, each.letters)
        and (not new.locus or each.locus in ("", new.locus))
        and not min(new, each, key=lambda spelling: len(spelling.letters)).is_whole
    ]
    if alike:
        recent.remove(known := alike[-1])
        fullest = max(known, new, key=lambda spelling: len(spelling.letters))
        new = fullest._replace(locus=new.locus or known.locus, key=known.key)
    recent.append(new)
    return new.key


def _is_alike(first: str, second: str) -> bool:
    """Whether both start alike, and the shorter is the longer with letters left out."""
    if first[:1] != second[:1]:
        return False
    shorter, longer = sorted((first, second), key=len)
    rest = iter(longer)
    return all(letter in rest for letter in shorter)


def _join_appositions(discourse: "Discourse", found: list[str], names: list[int]) -> dict[str, str]:
    """Give a title the key of its name. Returns the keys of surnames, with their first names'."""
    in_full: dict[str, str] = {}
    types, alignment = discourse.type_at, discourse.alignment
    for name in names:
        nearby = range(name - 1, name - 1 - _TITLE_REACH, -1)
        before = next((place for place in nearby if place in discourse.nouns), -1)
        if not discourse.together(before, name) or found[before] == found[name]:
            continue
        loci = {_locus_of(discourse, before), _locus_of(discourse, name)} - {""}
        if len(loci) > 1 or not _is_proper(discourse, name):
            continue
        said_so = alignment.are_in_apposition(before, name)
        if types[before].sort in _TITLES and not types[before].name:
            if said_so or (before == name - 1 and alignment.word[name] < 0):
                _pass_on(discourse, found, before, found[name])
        elif said_so and _is_proper(discourse, before):
            in_full[found[name]] = in_full.get(found[before], found[before])
    return in_full


def _is_proper(discourse: "Discourse", place: int) -> bool:
    """Whether a sign is someone's name. Common words are spelled too, as a translation shows."""
    kind, alignment = discourse.type_at[place], discourse.alignment
    if not kind.name or kind.sort:
        return False
    unchecked = not alignment.translated[discourse.utterance_of[place]]
    return kind.reading.kind is Kind.NAME or unchecked or alignment.has_capital(place)


def _pass_on(discourse: "Discourse", found: list[str], title: int, key: str) -> None:
    """After TEACHER O-L-E, the next TEACHER signs mean Ole too."""
    own = discourse.type_at[title].key
    for place in range(title, min(title + EPISODE, len(found))):
        if discourse.type_at[place].key == own:
            found[place] = key
