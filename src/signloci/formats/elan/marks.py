"""Finding each sign's marks in the header, also after ELAN has given the sign a new id."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from signloci.document import LABELS
from signloci.document.record import BY_MODEL, fingerprint, parse
from signloci.formats.elan import record, version1
from signloci.formats.elan.eaf import Eaf

Values = Mapping[str, Mapping[str, str]]
"""What our tiers say: by field, then by the id of the sign."""

_WHOLE_COPY = 3
"""With this many labels as a model wrote them elsewhere, a new sign is a copy and not typed."""

_MOST_COMPARISONS = 10**6


def read(eaf: Eaf, stored: record.Record, values: Values) -> record.Marks:
    if stored.version == 1:
        return version1.marks(eaf, stored, values)
    marks = record.decode(eaf, "marks", record.Marks) or record.Marks()
    if not all(0 <= place < len(marks.texts) for _, place in marks.signs.values()):
        raise eaf.damaged("the header property 'signloci:marks' is incomplete", "")
    return marks


def of_signs(marks: record.Marks, starts: Mapping[str, int], values: Values) -> dict[str, str]:
    """By annotation id. `starts` has the start of every sign in the file."""
    found = {
        id: marks.texts[place]
        for id, (start, place) in marks.signs.items()
        if starts.get(id) == start
    }
    rest = [id for id in starts if id not in found]
    if not rest or not marks.texts:
        return found
    free = {id: entry for id, entry in marks.signs.items() if id not in found}
    at_time = defaultdict(list)
    for id, (start, _) in free.items():
        at_time[start].append(id)
    for id in rest:  # moved, or numbered anew
        near = [each for each in (id, *at_time.get(starts[id], ())) if each in free]
        fits = {each: _fit(marks.texts[free[each][1]], id, values) for each in near}
        best = max(fits, key=fits.__getitem__, default=None)
        if best is not None and (best == id or fits[best] > 0):
            found[id] = marks.texts[free.pop(best)[1]]
    pasted = [id for id in rest if id not in found and any(id in each for each in values.values())]
    vanished = {marks.texts[place] for _, place in free.values()}
    if len(pasted) * len(marks.texts) <= _MOST_COMPARISONS:
        found |= {id: text for id in pasted if (text := _origin(id, vanished, marks.texts, values))}
    return found


def _origin(id: str, vanished: set[str], texts: Iterable[str], values: Values) -> str:
    """The marks of the sign that this one was cut or copied from, if there is such a sign."""
    fits = {text: _fit(text, id, values) for text in texts}
    likely = (text for text, fit in fits.items() if fit >= (1 if text in vanished else 2))
    exact = (text for text in likely if text in vanished or _is_copy(text, fits[text]))
    return max(exact, key=fits.__getitem__, default="")


def _is_copy(text: str, fit: int) -> bool:
    marks = parse(text)
    return fit == len(marks) and (fit >= _WHOLE_COPY or LABELS["lexical"].code in marks)


def _fit(text: str, id: str, values: Values) -> int:
    """How many more of these marks fit a sign's values than do not."""
    marks, score = parse(text), 0
    codes = {name: field.code for name, field in LABELS.items()} | record.REMARKS
    for field, code in codes.items():
        value = values.get(field, {}).get(id, "")
        if (mark := marks.get(code)) and (value or mark.by == BY_MODEL):
            score += 1 if mark.fingerprint == fingerprint(value) else -1
    return score
