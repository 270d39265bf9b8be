"""Two hands to one sequence of lexical glosses, after §3 of McGill et al.

Step 1 finds each signer's dominant hand. Steps 2 and 3 merge the hands: of two signs made together
one is kept if they are equal, and otherwise the dominant hand's comes first. Steps 4 to 9 turn each
gloss into its lexical form, and are the rules of the convention. A sign that step 4 removes stays
in the document with an empty lexical form, so that nothing is lost.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from operator import attrgetter

from signloci.conventions.engine import Convention
from signloci.conventions.glosses import cleaned, point_tests
from signloci.document import (
    OTHER_HAND,
    Author,
    Document,
    Hand,
    Kind,
    Layer,
    Sign,
    Signer,
    Utterance,
    edits,
    stages,
    view,
)
from signloci.support import limits
from signloci.support.errors import SignlociError

LANGUAGE_SAMPLE = 200
"""Signs from which the language of the glosses is told."""


_start = attrgetter("start_ms")


def linearize(document: Document, convention: Convention) -> None:
    """Read every gloss, and put each utterance in linear order. A second call changes nothing."""
    signs = document.signs
    try:
        limits.check_signs(len(signs))
        _find_language(document, signs, convention)
        _read_glosses(signs, convention.for_document(document))
        _note_idle_patterns(document, signs)
    except SignlociError as error:
        error.path = error.path or document.path or document.name
        raise
    document.convention = convention.name
    weak = _weak_signs(signs, _find_dominant_hands(document, signs))
    if document.extra.get("linear") != "yes":
        untimed = set() if _is_timed(signs) else _untimed(document)
        if weak and convention.copies_two_handed:
            _merge_twins(document, weak, untimed)
            untimed = untimed and _untimed(document)  # a copy may have been the one without times
        for utterance in document.utterances:
            if len(utterance.signs) > 1 and utterance not in untimed:
                _put_in_order(utterance.signs, weak)
    _add_lexical_forms(document)


def _add_lexical_forms(document: Document) -> None:
    """As `stages.run`, but a file of signloci's own shows these forms already, as a rule."""
    if not _view_is_current(document):
        edits.take(document)
    stages.add_layer(document, LEXICAL)
    if not _view_is_current(document):
        view.show(document)


def _view_is_current(document: Document) -> bool:
    shown = document.shown
    if shown is None or "lexical" not in shown.values:
        return False
    if any(layer.is_checked for layer in document.layers):
        return False  # what a person's referent names depends on which signs are now points
    signs = document.signs_and_twins
    is_in_step = shown.signs == signs and shown.ids == [sign.id for sign in signs]
    return is_in_step and shown.values["lexical"] == [sign.reading.lexical for sign in signs]


def _lexical_layer(document: Document) -> Layer:
    forms = {sign.id: sign.reading.lexical for sign in document.signs_and_twins}
    return Layer(Author("model", "convention"), {"lexical": forms})


LEXICAL = stages.Stage("lexical", _lexical_layer, gives=("lexical",))


def _find_language(document: Document, signs: list[Sign], convention: Convention) -> None:
    if not document.language or document.convention not in ("", convention.name):
        sample = (sign.gloss for sign in signs[:LANGUAGE_SAMPLE])
        document.language = convention.language_of(sample) or document.language


def _note_idle_patterns(document: Document, signs: list[Sign]) -> None:
    """A `--point` pattern that finds nothing is most likely mistyped."""
    if not document.point_patterns:
        return
    points = [sign for sign in signs if sign.reading.kind is Kind.POINT]
    forms = {form for sign in points for form in (cleaned(sign.gloss), sign.reading.base)}
    tests = point_tests(document.point_patterns)
    for pattern, matches in zip(document.point_patterns, tests, strict=True):
        note = f"--point '{pattern}' matches no gloss. It must match a whole gloss, as 'IX.*' does."
        if not any(map(matches, forms)) and note not in document.notes:
            document.notes.append(note)


def _read_glosses(signs: list[Sign], convention: Convention) -> None:
    """Steps 4 to 9."""
    read = convention.read
    for sign in (*signs, *(sign.twin for sign in signs if sign.twin is not None)):
        sign.reading = read(sign.gloss)


def _find_dominant_hands(document: Document, signs: list[Sign]) -> dict[str, Hand]:
    """Step 1: the hand with more glosses, unless the file says. A tie goes to the right."""
    counts = Counter(map(attrgetter("signer", "hand"), signs))
    for name in dict.fromkeys(name for name, _ in counts):
        signer = document.signers.setdefault(name, Signer())
        right, left = counts[name, Hand.RIGHT], counts[name, Hand.LEFT]
        if not signer.dominant and (right or left):
            signer.dominant = Hand.LEFT if left > right else Hand.RIGHT
    return {name: signer.dominant for name, signer in document.signers.items()}


def _weak_signs(signs: list[Sign], dominant: dict[str, Hand]) -> set[Sign]:
    """The signs of the non-dominant hand."""
    weak_hands = {name: (Hand.NON_DOMINANT, OTHER_HAND.get(dominant[name])) for name in dominant}
    return {sign for sign in signs if sign.hand in weak_hands[sign.signer]}


def _is_timed(signs: list[Sign]) -> bool:
    return None not in map(_start, signs) and None not in map(attrgetter("end_ms"), signs)


def _untimed(document: Document) -> set[Utterance]:
    return {utterance for utterance in document.utterances if not _is_timed(utterance.signs)}


def _span(sign: Sign) -> tuple[int, int]:
    """A sign of no length still takes a moment."""
    start, end = sign.start_ms or 0, sign.end_ms or 0
    return start, end if end > start else start + 1


class _Track:
    """Signs of one hand, to be searched by time."""

    NEIGHBOURS = 64
    """No more are compared with one sign, so that faulty times cannot make the search quadratic."""

    def __init__(self, signs: list[Sign]) -> None:
        spans = dict(zip(signs, map(_span, signs), strict=True))
        self._signs = sorted(signs, key=spans.__getitem__)
        self._spans = sorted(spans.values())
        self._reach = list(accumulate((end for _, end in self._spans), max))

    def together_with(self, sign: Sign) -> Iterator[tuple[Sign, int]]:
        """Step 2: signs co-occur if they share half of the shorter. Gives the time shared."""
        start, end = _span(sign)
        first, stop = bisect_right(self._reach, start), bisect_left(self._spans, (end, 0))
        for place in range(first, min(stop, first + self.NEIGHBOURS)):
            its_start, its_end = self._spans[place]
            shared = min(end, its_end) - max(start, its_start)
            if 2 * shared >= min(end - start, its_end - its_start):
                yield self._signs[place], shared


def _merge_twins(document: Document, weak: set[Sign], untimed: set[Utterance]) -> None:
    """Step 3, for equal glosses. The two copies may have fallen into different utterances."""
    one_clock = document.extra.get("clock") != "utterance"  # or each is a clip of its own
    bases = {sign.reading.base for sign in weak}
    alike: defaultdict[tuple[int, str, str], list[Sign]] = defaultdict(list)
    merged: set[Sign] = set()
    for number, utterance in enumerate(document.utterances):
        if utterance in untimed:
            merged.update(_merge_neighbours(utterance.signs, weak))
            continue
        for sign in utterance.signs:
            if sign.reading.base in bases:
                alike[0 if one_clock else number, sign.signer, sign.reading.base].append(sign)
    for signs in alike.values():
        if len(signs) > 1:
            merged.update(_merge_by_time(signs, weak))
    document.utterances = [each for each in document.utterances if _survives(each, merged)]


def _merge_by_time(signs: list[Sign], weak: set[Sign]) -> Iterator[Sign]:
    """Closest pairs first, so that a repeated sign finds its own copy. Yields the copies."""
    if weak.isdisjoint(signs):
        return
    strong = _Track([sign for sign in signs if sign not in weak])
    pairs = [
        (shared, sign, copy)
        for copy in signs
        if copy in weak
        for sign, shared in strong.together_with(copy)
    ]
    for _, sign, copy in sorted(pairs, key=lambda pair: -pair[0]):
        if copy in weak and _join(sign, copy):
            weak.remove(copy)
            yield copy


def _merge_neighbours(signs: list[Sign], weak: set[Sign]) -> Iterator[Sign]:
    """Without times, as in a table with a column a hand, the copy stands beside its sign."""
    for pair in pairwise(signs):
        sign, copy = pair if pair[1] in weak else pair[::-1]
        if copy in weak and _join(sign, copy):
            weak.remove(copy)
            yield copy


def _join(sign: Sign, copy: Sign) -> bool:
    """Make `copy` the twin of `sign`, if they are one sign typed on both hands."""
    if OTHER_HAND.get(sign.hand) != copy.hand or _identity(sign) != _identity(copy):
        return False
    if "chain" in sign.human & copy.human and sign.chain != copy.chain:
        return False  # a person has said that the hands refer to different things
    sign.hand, sign.twin = Hand.BOTH, copy
    return True


def _identity(sign: Sign) -> tuple[object, ...]:
    """Variant marks do not tell two glosses apart, but the handshapes of depicting signs do."""
    reading = sign.reading
    form = sign.gloss.upper().split() if reading.kind is Kind.DEPICTING else reading.base
    return sign.signer, reading.kind, form, reading.locus


def _survives(utterance: Utterance, merged: set[Sign]) -> bool:
    """Take the merged copies out. An utterance that held nothing else goes with them."""
    if merged.isdisjoint(utterance.signs):
        return True
    utterance.signs = [sign for sign in utterance.signs if sign not in merged]
    return bool(utterance.signs or utterance.translations or utterance.id or utterance.extra)


def _put_in_order(signs: list[Sign], weak: set[Sign]) -> None:
    """Step 3, for different glosses: the dominant hand first where the hands begin together."""
    if weak.isdisjoint(signs):
        signs.sort(key=_start)
        return
    strong = _Track([sign for sign in signs if sign not in weak])

    def place(sign: Sign) -> tuple[int, int, int]:
        start = sign.start_ms or 0
        if sign not in weak:
            return start, 0, 0
        # A sign made alone for longer than it is then shared, as a buoy may be, keeps its place.
        partner, shared = next(strong.together_with(sign), (sign, 0))
        lead = (partner.start_ms or 0) - start
        return start + (lead if 0 < lead <= shared else 0), 1, start

    signs.sort(key=place)
