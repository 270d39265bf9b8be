"""From documents to frames: a row for each sign, and a row for each mention."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter, methodcaller
from typing import Any
from zlib import crc32

import polars as pl
from msgspec import Struct

from signloci.corpus import columns, tracking
from signloci.document import LABELS, Document, Hand, Media, Sign, Utterance
from signloci.document.record import checked_names
from signloci.document.transcript import SLOTS
from signloci.formats.timed import Span, Timeline
from signloci.pipeline.summary import Summary

_FROM_SIGN = {
    **{name: name for name in ("hand", "gloss", "second_gloss", "mouthing", "role_shift")},
    **{name: f"reading.{name}" for name in ("kind", "person", "number", "locus")},
    "sign_id": "id",
}
_NUMBERS = ("start_ms", "end_ms", "confidence", "tag_confidence")


class Turns(Struct, array_like=True):
    """All that one signer signs in one document: the sequence that a query runs on."""

    signer: str
    participant: str
    signs: int
    mentions: int


class About(Struct, omit_defaults=True):
    """What is known of a document without opening its frames."""

    name: str
    signers: list[Turns]
    fingerprint: int  # of its glosses and times, to notice one transcript that is given twice
    media: list[Media] = []
    notes: list[str] = []
    tiers_found: list[str] = []  # of those asked for
    tier_names: list[str] = []  # all of the file's, if one that was asked for is missing
    is_modelled: bool = False  # labels were added in memory
    path: str = ""  # of the transcript, where that is not the part's own file


class Part(Struct):
    """The documents of one file. Rows are in order of document, then signer, then position.

    A frame may be the path of a Parquet file. `rebuild` is for when that is lost or damaged.
    """

    documents: list[About]
    summary: Summary
    signs: pl.DataFrame | str
    mentions: pl.DataFrame | str
    path: str = ""
    rebuild: "Callable[[], Part] | None" = None


def schema(tiers: int) -> dict[str, pl.DataType]:
    stored = {name: kind for name, kind in columns.SIGNS.items() if name not in columns.OF_SIGNERS}
    return stored | {"_utterance": pl.Int64()} | {f"_tier{n}": pl.String() for n in range(tiers)}


def tabulate(documents: Iterable[Document], tiers: Sequence[str] = ()) -> Part:
    """The documents as they stand. No model is run."""
    signs: dict[str, list[Any]] = {name: [] for name in schema(len(tiers))}
    mentions: list[tracking.Row] = []
    abouts, summary = [], Summary()
    for document in documents:
        abouts.append(_add(document, tiers, signs, mentions))
        summary.add(Summary.of([document]))
    summary.without_points = [] if summary.points else summary.without_points
    return Part(
        abouts,
        summary,
        pl.DataFrame(signs, schema(len(tiers))),
        pl.DataFrame(mentions, tracking.SCHEMA, orient="row"),
    )


def _add(
    document: Document,
    tiers: Sequence[str],
    table: dict[str, list[Any]],
    mentions: list[tracking.Row],
) -> About:
    in_order = document.signs
    places_of: dict[str, list[int]] = {}
    for place, sign in enumerate(in_order):
        places_of.setdefault(sign.signer, []).append(place)
    places = [place for own in places_of.values() for place in own]
    signs = [in_order[place] for place in places]

    for column, attribute in _FROM_SIGN.items():
        table[column] += [value or None for value in map(attrgetter(attribute), signs)]
    used = {*SLOTS, *(name for sign in signs if sign.more for name in sign.more)}
    for name, field in LABELS.items():
        if name in used:
            label = attrgetter(name) if name in SLOTS else methodcaller("label", name)
            table[field.column] += [value or None for value in map(label, signs)]
        else:
            table[field.column] += [None] * len(signs)
    for column in _NUMBERS:
        table[column] += map(attrgetter(column), signs)
    table["duration_ms"] += (durations := list(map(_duration, signs)))
    table["checked"] += [checked_names(sign.human) or None for sign in signs]
    table["position"] += [place + 1 for place in places]
    shares = _signing_ms(document)
    table["signing_ms"] += [shares.get(sign) for sign in signs]

    owners = [number for number, each in enumerate(document.utterances) for _ in each.signs]
    table["_utterance"] += (numbers := [owners[place] for place in places])
    for column, values in _of_utterances(document.utterances).items():
        table[column] += map(values.__getitem__, numbers)
    found = []
    for number, tier in enumerate(tiers):
        values_or_none = _on_tier(document, tier, signs, numbers)
        table[f"_tier{number}"] += values_or_none or [None] * len(signs)
        found += [] if values_or_none is None else [tier]

    mentions_of = tracking.by_signer(document, owners)
    turns = []
    for signer, own in places_of.items():
        mentions += mentions_of.get(signer, [])
        participant = document.signers[signer].participant if signer in document.signers else ""
        turns.append(Turns(signer, participant, len(own), len(mentions_of.get(signer, []))))
    return About(
        document.name,
        turns,
        crc32(ascii([[sign.gloss for sign in signs], durations]).encode()),
        document.media,
        document.notes,
        path=document.path,
        tiers_found=found,
        tier_names=list(document.tiers) if len(found) < len(tiers) else [],
    )


def _duration(sign: Sign) -> int | None:
    return None if sign.start_ms is None or sign.end_ms is None else sign.end_ms - sign.start_ms


def _of_utterances(utterances: list[Utterance]) -> dict[str, Sequence[str | None]]:
    ids = [utterance.id.strip() for utterance in utterances]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = [str(number) for number in range(1, len(ids) + 1)]
    languages = [*dict.fromkeys(code for each in utterances for code in each.translations), "", ""]
    return {"utterance": ids} | {
        column: [each.translations.get(code) or None for each in utterances]
        for column, code in zip(("translation", "second_translation"), languages, strict=False)
    }


def _signing_ms(document: Document) -> dict[Sign, float]:
    """Each sign's share of its signer's signing time, so that any group's time is a sum.

    An utterance lasts from its first sign to the end of its last, and its signs share that time in
    proportion to their own. Time in which two of one signer's utterances overlap counts once.
    """
    stretches = []
    for utterance in document.utterances:
        timed: dict[str, list[tuple[int, int, Sign]]] = {}
        for sign in utterance.signs:
            if sign.start_ms is not None and sign.end_ms is not None:
                timed.setdefault(sign.signer, []).append((sign.start_ms, sign.end_ms, sign))
        if not timed and utterance.start_ms is not None and utterance.end_ms is not None:
            for sign in utterance.signs:
                timed.setdefault(sign.signer, []).append(
                    (utterance.start_ms, utterance.end_ms, sign)
                )
        for signer, own in timed.items():
            starts, ends, _ = zip(*own, strict=True)
            stretches.append((min(starts), max(ends), signer, own))
    shares: dict[Sign, float] = {}
    reached: dict[str, int] = {}
    for start, end, signer, own in sorted(stretches, key=lambda stretch: stretch[0]):
        start = max(start, reached.get(signer, start))
        reached[signer] = end = max(start, end)
        lengths = [last - first if last > first else 1 for first, last, _ in own]
        scale = (end - start) / sum(lengths)
        for length, (_, _, sign) in zip(lengths, own, strict=True):
            shares[sign] = length * scale
    return shares


def _on_tier(
    document: Document, name: str, signs: list[Sign], utterances: list[int]
) -> list[str | None] | None:
    """For each sign, the annotation that overlaps it most. None if there is no such tier."""
    tiers = [tier for tier in document.other_tiers if tier.name == name]
    if not tiers:
        return _in_extra(document, name, signs, utterances)
    timelines = {}
    for signer, hand in {(sign.signer, sign.hand) for sign in signs}:
        theirs = [tier for tier in tiers if tier.signer in ("", signer)]
        if any(tier.hand == hand for tier in theirs):  # each hand has a tier of its own
            theirs = [tier for tier in theirs if tier.hand in (Hand.UNKNOWN, hand)]
        spans = sorted(Span(*span) for tier in theirs for span in tier.spans if span[2].strip())
        timelines[signer, hand] = spans, Timeline(spans)
    values: list[str | None] = []
    for sign in signs:
        spans, timeline = timelines[sign.signer, sign.hand]
        start, end = sign.start_ms, sign.end_ms
        place = None if start is None or end is None else timeline.find(start, end)
        values.append(None if place is None else spans[place].text.strip())
    return values


def _in_extra(
    document: Document, name: str, signs: list[Sign], utterances: list[int]
) -> list[str | None] | None:
    """A table's or a treebank's further columns belong to a sign or to an utterance."""
    of_utterances = [document.utterances[number].extra for number in utterances]
    for extras in [sign.extra for sign in signs], of_utterances:
        keys = list(dict.fromkeys(key for extra in extras if extra for key in extra))
        if key := columns.find(name, keys):
            return [(extra or {}).get(key) or None for extra in extras]
    return None
