"""What the page is told about a transcript, in two parts: a blind layer gets only the first."""

from collections import defaultdict
from typing import Any

from msgspec import Struct

from signloci.document import XY, Document, Kind, Media, Sign
from signloci.formats import recordings as media
from signloci.report.figures import SHOULDERS, finger
from signloci.workbench.edits import SIGN_FIELDS
from signloci.workbench.layers import is_self
from signloci.workbench.store import Track


class _Sign(Struct, omit_defaults=True, gc=False):
    gloss: str
    signer: str
    start: int | None = None
    end: int | None = None
    kind: str = ""
    second: str = ""
    mouthing: str = ""
    lexical: str = ""
    person: int | None = None
    locus: str = ""
    place: XY | None = None
    is_self: bool = False


def _place(sign: Sign) -> XY | None:
    """A point's fingertip in shoulder widths: x to the signer's own right, y upwards."""
    if sign.kind is not Kind.POINT or not (found := finger(sign.pose)):
        return None
    x, y = found[1]
    return round(-x / SHOULDERS, 2), round(-y / SHOULDERS, 2)


def _sign(sign: Sign) -> _Sign:
    reading = sign.reading
    return _Sign(
        gloss=sign.gloss,
        signer=sign.signer,
        start=sign.start_ms,
        end=sign.end_ms,
        kind="" if reading.kind is Kind.LEXICAL else reading.kind,
        second=sign.second_gloss,
        mouthing=sign.mouthing,
        lexical=reading.lexical,
        person=reading.person,
        locus=reading.locus,
        place=_place(sign),
        is_self=is_self(sign),
    )


def _labels(signs: list[Sign], *, human: bool) -> dict[str, Any]:
    """People's labels or the models', by field and place, and the names that they give chains."""
    values: dict[str, dict[int, str]] = defaultdict(dict)
    names: dict[str, str] = {}
    for place, sign in enumerate(signs):
        if human and not sign.human:
            continue
        for field in SIGN_FIELDS:
            value = getattr(sign, field)
            if human == (field in sign.human) and (human or (value and field != "lexical")):
                values[field][place] = value
        if sign.chain and sign.referent and (not human or {"chain", "referent"} <= sign.human):
            names.setdefault(sign.chain, sign.referent)
    return {"values": values, "names": names}


def transcript(document: Document) -> dict[str, Any]:
    """What the file and its convention say. Nothing here comes from a model."""
    signs = document.signs
    return {
        "name": document.name,
        "signers": list(dict.fromkeys([*document.signers, *(sign.signer for sign in signs)])),
        "signs": [_sign(sign) for sign in signs],
        "utterances": [
            (len(u.signs), u.signer, u.start_ms, u.end_ms, u.translations)
            for u in document.utterances
        ],
        "labels": _labels(signs, human=True),
    }


def suggestions(document: Document) -> dict[str, Any]:
    signs = document.signs
    links = {
        place: {
            "confidence": sign.confidence,
            "antecedent": sign.link.antecedent if sign.link else None,
            "reason": sign.link.reason if sign.link else "",
            "others": sign.link.runners_up if sign.link else (),
        }
        for place, sign in enumerate(signs)
        if sign.link or (sign.confidence is not None and "chain" not in sign.human)
    }
    drafts = {n: u.drafts for n, u in enumerate(document.utterances) if u.drafts}
    return {"labels": _labels(signs, human=False), "links": links, "drafts": drafts}


def recordings(document: Document) -> list[Media]:
    """The videos that a transcript names or, if it names none, one called as it is."""
    named = [item for item in document.media if not item.is_sound]
    return named or [Media(f"{document.name}.mp4")]


def views(document: Document, tracks: list[Track], library: media.Library) -> dict[str, Any]:
    videos = [
        {
            "name": item.file_name,
            "playable": media.playable_name(item),
            "signer": item.signer,
            "origin": item.origin_ms,
            "local": library.find(item, document.path) is not None,
            "remote": media.remote_url(item),
            "named": item in document.media,
        }
        for item in recordings(document)
    ]
    return {"videos": videos, "tracks": tracks}
