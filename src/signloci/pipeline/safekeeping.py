"""Writing over an earlier output without losing what a person has done to it since.

Corrections are carried into the new output. If the old file holds anything else of a person's that
the new one lacks, a copy of it is kept beside it.
"""

import filecmp
import shutil
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from signloci import formats
from signloci.document import Document, Hand, Sign
from signloci.formats.options import ReadOptions
from signloci.support import files
from signloci.support.errors import SignlociError

EDITABLE = ("eaf", "conllu", "csv", "tsv", "jsonl")
"""The formats that tell a person's labels from a model's."""

_Keyed = list[tuple[Hashable, Sign]]
_NEIGHBOURS = 8  # how many signs to either side a moved one is looked for


class Corrections:
    """The labels that a person gave in an earlier output, and the chains that they added to."""

    def __init__(self, output: Path, convention: str) -> None:
        self._signs: dict[str, _Keyed] = {}
        self._saved = 0.0
        if formats.format_of(output) not in EDITABLE or not output.is_file():
            return
        try:
            documents = formats.read(output, ReadOptions(convention=convention))
        except SignlociError:
            return  # `keep_backup` keeps what cannot be read
        self._saved = output.stat().st_mtime
        self._only = documents[0].name if len(documents) == 1 else None
        for document in documents:
            joined = {sign.chain for sign in document.signs if "chain" in sign.human} - {""}
            signs = [
                (key, sign) for key, sign in _keyed(document) if sign.human or sign.chain in joined
            ]
            if signs:
                self._signs[document.name] = signs

    def apply(self, document: Document, *, alone: bool) -> None:
        """Where both files have a person's label, the one saved later wins.

        A document that is `alone` in its file need not have the same name in both.
        """
        if not self._signs:
            return
        earlier = self._signs.get((alone and self._only) or document.name, [])
        newer = self._saved > Path(document.path).stat().st_mtime
        signs = document.signs
        for before, after in _pair(earlier, document).items():
            old, sign = earlier[before][1], signs[after]
            if "chain" not in sign.human:
                sign.chain = old.chain
            for label in old.human if newer else old.human - sign.human:
                setattr(sign, label, getattr(old, label))
            sign.human |= old.human


def keep_backup(old: Path, new: Path) -> Path | None:
    """Copy `old`, which `new` is about to replace, if a person's work would go with it."""
    if formats.format_of(old) not in EDITABLE or not old.stat().st_size:
        return None
    if filecmp.cmp(old, new, shallow=False):
        return None
    with TemporaryDirectory() as folder:
        try:
            if _peoples_work(old) <= _peoples_work(Path(shutil.copy(new, Path(folder, old.name)))):
                return None
        except SignlociError:
            pass
    names = (old.with_name(f"{old.name}.backup{number}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    with old.open("rb") as source, files.replacing(backup) as target:
        shutil.copymode(old, target.name)
        shutil.copyfileobj(source, target)
    return backup


def counterparts(old: Document, new: Document) -> dict[int, int]:
    """The place that each sign has in a later version of its transcript, if it is still there."""
    return _pair(list(_keyed(old)), new)


def _pair(earlier: _Keyed, document: Document) -> dict[int, int]:
    places = {key: place for place, (key, _) in enumerate(_keyed(document))}
    same = {number: places[key] for number, (key, _) in enumerate(earlier) if key in places}
    signs, taken = document.signs, set(same.values())
    free = sorted(
        (sign.start_ms, place)
        for place, sign in enumerate(signs)
        if sign.start_ms is not None and place not in taken
    )
    edited = {}
    for number, (_, old) in enumerate(earlier):
        if number in same or old.start_ms is None:
            continue
        middle = bisect_left(free, (old.start_ms, 0))
        near = free[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
        found = [each for each in near if _is_edit_of(old, signs[each[1]])]
        if len(found) == 1:
            edited[number] = found[0][1]
            free.remove(found[0])
    # Where most signs are gone it is another transcript, and a likeness is chance.
    return same | edited if 2 * (len(same) + len(edited)) >= len(earlier) else same


def _is_edit_of(old: Sign, new: Sign) -> bool:
    """Whether a sign's gloss was retyped, or its boundaries were moved."""
    if old.signer != new.signer or (old.hand != new.hand and Hand.BOTH not in (old.hand, new.hand)):
        return False
    first, second = ((sign.start_ms or 0, sign.end_ms or 0) for sign in (old, new))
    overlap = min(first[1], second[1]) - max(first[0], second[0])
    shorter = min(end - start for start, end in (first, second))
    return first == second or (old.gloss == new.gloss and 2 * overlap > shorter)


def _keyed(document: Document) -> Iterator[tuple[Hashable, Sign]]:
    """A sign is known by its time or, without one, by the glosses of its utterance."""
    seen: Counter[Hashable] = Counter()
    for utterance in document.utterances:
        context = hash(tuple(sign.gloss for sign in utterance.signs))
        for sign in utterance.signs:
            key = (sign.signer, sign.gloss, context if sign.start_ms is None else sign.start_ms)
            seen[key] += 1
            yield (key, seen[key]), sign


def _peoples_work(path: Path) -> set[int]:
    if formats.format_of(path) == "eaf":
        from signloci.formats import elan

        return set(map(hash, elan.peoples_work(path)))
    return set(map(hash, _facts(formats.read(path, ReadOptions()))))


def _facts(documents: Iterable[Document]) -> Iterator[Hashable]:
    for document in documents:
        for utterance in document.utterances:
            yield from (*utterance.translations.items(), *(utterance.extra or {}).items())
        for key, sign in _keyed(document):
            yield key, sign.end_ms, sign.mouthing, sign.second_gloss
            yield from ((key, label, getattr(sign, label)) for label in sign.human)
            yield from ((key, *item) for item in (sign.extra or {}).items())
