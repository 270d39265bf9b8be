"""From a table's rows to utterances, for each way in which people lay a table out."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from signloci.document import Document, Sign, Utterance
from signloci.formats import timed, tokens
from signloci.formats.evidence import SEVERAL_GLOSSES
from signloci.formats.table.body import Body
from signloci.formats.table.cells import Row
from signloci.formats.timed import Span
from signloci.support import limits

_ABOUT_UTTERANCES = frozenset(
    {"gloss", "translation", "draft", "document", "utterance", "signer"}
    | {"start_ms", "end_ms", "duration"}
)


def rows_are_utterances(body: Body) -> bool:
    """A few glosses have spaces in them, so one such cell proves nothing."""
    cells = [row.cells[at] for row in body.rows for at, _ in body.glosses if row.cells[at]]
    share = sum(len(tokens.split(cell)) > 1 for cell in cells) / len(cells)
    if share == 0 or share > 0.5:
        return share > 0
    ids = body.column("utterance")
    if "hand" in body.places or any(a and b in ("", a) for a, b in pairwise(ids)):
        return False
    texts = body.column("translation")
    changes = sum(bool(text) and text != before for before, text in pairwise(["", *texts]))
    if all(ids) or changes > 0.8 * len(texts):
        return True
    if share >= SEVERAL_GLOSSES / 2:
        body.notes.append(
            f"{share:.0%} of the gloss cells have spaces, so each row was read as one "
            f"{'utterance' if share >= SEVERAL_GLOSSES else 'sign'}. If that is wrong, add a "
            "column `utterance` with the number of each row's utterance."
        )
    return share >= SEVERAL_GLOSSES


def from_utterance_rows(body: Body, rows: Sequence[Row], document: Document) -> None:
    if len(body.glosses) == 1:
        document.extra["linear"] = "yes"
    elif any(sum(bool(row.cells[at]) for at, _ in body.glosses) > 1 for row in rows):
        document.notes.append(
            "A row has a whole utterance in each hand's column, so the order between the hands "
            "is not known. The right or dominant hand's signs were put first."
        )
    count = 0
    for row in rows:
        utterance = Utterance([], body.cell(row, "signer"), *body.times(row))
        utterance.id = body.cell(row, "utterance")
        add_texts(body, row, utterance)
        for at, role in body.glosses:
            for sign in tokens.signs_of(row.cells[at]):
                sign.signer, sign.hand = role.signer or utterance.signer, role.hand
                sign.role_shift = body.cell(row, "role_shift")
                utterance.signs.append(sign)
        utterance.signer = utterance.signs[0].signer if utterance.signs else utterance.signer
        for name, role, cell in zip(body.header.names, body.header.roles, row.cells, strict=True):
            if not cell or role.holds in _ABOUT_UTTERANCES:
                continue
            if role.holds in ("pos", "xpos") and len(cell.split()) == len(utterance.signs):
                for sign, tag in zip(utterance.signs, cell.split(), strict=True):
                    tokens.give_tag(sign, tag)
            else:
                utterance.extra = (utterance.extra or {}) | {role.key or name: cell}
        document.utterances.append(utterance)
        count += len(utterance.signs)
        limits.check_signs(count, body.path)


def from_sign_rows(
    body: Body, rows: Sequence[Row], document: Document, pause: float | None = None
) -> None:
    """Utterances are told by their ids, or else by time, or else by translation and signer."""
    signed = list(zip(rows, body.signs(rows), strict=True))
    signs = [sign for _, each in signed for sign in each]
    has_times = all(sign.start_ms is not None and sign.end_ms is not None for sign in signs)
    if any(body.cell(row, "utterance") for row in rows):
        document.utterances = _by_id(body, signed)
    elif has_times:
        document.utterances = _by_time(body, signed, pause)
        return
    else:
        document.utterances = _by_turn(body, signed)
    for utterance in document.utterances if has_times else ():
        if utterance.signs:
            utterance.start_ms = min(sign.start_ms or 0 for sign in utterance.signs)
            utterance.end_ms = max(sign.end_ms or 0 for sign in utterance.signs)
    if has_times and pause is not None:
        cut = (timed.cut_at_pauses(utterance, pause) for utterance in document.utterances)
        document.utterances = [part for parts in cut for part in parts]


def add_texts(body: Body, row: Row, utterance: Utterance) -> None:
    """A translation may be repeated in each row, or be spread over them."""
    for holds, texts in (("translation", utterance.translations), ("draft", utterance.drafts)):
        for language, text in body.texts(row, holds):
            known = texts.setdefault(language, text)
            if known != text and not _plain(known[-3 * len(text) :]).endswith(_plain(text)):
                texts[language] += f" {text}"


def _plain(text: str) -> str:
    return "".join(f" {word}" for word in unicodedata.normalize("NFKC", text).split())


def _signer(body: Body, row: Row, signs: list[Sign]) -> str:
    return signs[0].signer if signs else body.cell(row, "signer")


def _by_id(body: Body, signed: Iterable[tuple[Row, list[Sign]]]) -> list[Utterance]:
    utterances: dict[tuple[str, str], Utterance] = {}
    for row, signs in signed:
        id, signer = body.cell(row, "utterance"), _signer(body, row, signs)
        if (utterance := utterances.get((id, signer))) is None:
            utterance = utterances[id, signer] = Utterance(signer=signer, id=id)
        utterance.signs += signs
        add_texts(body, row, utterance)
    return list(utterances.values())


def _by_turn(body: Body, signed: Iterable[tuple[Row, list[Sign]]]) -> list[Utterance]:
    utterances: list[Utterance] = []
    for row, signs in signed:
        signer, texts = _signer(body, row, signs), dict(body.texts(row))
        last = utterances[-1] if utterances else None
        if last is None or signer != last.signer or (texts and texts != last.translations):
            utterances.append(Utterance(signer=signer, translations=texts))
        utterances[-1].signs += signs
    return utterances


def _by_time(
    body: Body, signed: Iterable[tuple[Row, list[Sign]]], pause: float | None
) -> list[Utterance]:
    signs_of: defaultdict[str, list[Sign]] = defaultdict(list)
    rows_of: defaultdict[str, list[tuple[Span, bool, dict[str, str]]]] = defaultdict(list)
    for row, signs in signed:
        for sign in signs:
            signs_of[sign.signer].append(sign)
        start, end = body.times(row)
        span = Span(start or 0, end or 0, "")
        rows_of[_signer(body, row, signs)].append((span, bool(signs), dict(body.texts(row))))
    utterances = []
    for signer in {**signs_of, **rows_of}:
        rows = sorted(rows_of[signer], key=lambda each: (each[0].start_ms, each[1]))
        translations = {
            language: spans_of(
                [
                    (span._replace(text=texts.get(language, "")), signs)
                    for span, signs, texts in rows
                ]
            )
            for language in dict.fromkeys(code for *_, texts in rows for code in texts)
        }
        utterances += timed.utterances_of(signer, signs_of[signer], translations, pause=pause)
    return timed.in_time_order(utterances)


def spans_of(rows: Sequence[tuple[Span, bool]], *, reach_down: bool = True) -> list[Span]:
    """Translations from each row's times and text, and whether the row has a sign.

    A translation has a row of its own, or is repeated beside each of its signs, or stands beside
    the first one only.
    """
    own_rows = any(span.text and not has_sign for span, has_sign in rows)
    repeated = sum(bool(a.text) and a.text == b.text for (a, _), (b, _) in pairwise(rows))
    blank = sum(not span.text for span, _ in rows)
    reach_down = reach_down and not own_rows and repeated < blank
    spans: list[Span] = []
    joined = False  # whether the row above belongs to the last span
    for span, has_sign in rows:
        last = spans[-1] if spans else Span(0, 0, "")
        same = span.text == last.text and (span.start_ms < last.end_ms or (has_sign and joined))
        if spans and (same or (reach_down and not span.text)):
            spans[-1] = last._replace(end_ms=max(last.end_ms, span.end_ms))
        elif span.text:
            spans.append(span)
        joined = bool(span.text) or (joined and not has_sign)
    return spans
