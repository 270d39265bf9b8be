"""What a transcript says apart from its labels, by which a change to it is noticed."""

from collections.abc import Hashable, Iterable
from operator import attrgetter
from zlib import crc32

import msgspec

from signloci.document import Document, Sign, Utterance, view
from signloci.document.fields import plain

Facts = list[tuple[Hashable, ...]]

_of_a_sign = attrgetter(
    "gloss", "signer", "start_ms", "end_ms", "hand", "second_gloss", "mouthing", "role_shift"
)


def facts(document: Document) -> Facts:
    """Only what every format that holds labels gives back as it was written."""
    found: Facts = []
    for utterance in document.utterances:
        texts = _filled(view.own_translations(utterance).values())
        found.append((utterance.start_ms, utterance.end_ms, *texts, *_extra(utterance)))
        found += map(_of_a_sign, utterance.signs)
        found += [
            (sign.gloss, *own) for sign in utterance.signs if sign.extra and (own := _extra(sign))
        ]
    return found


def fingerprint(found: Facts) -> str:
    text = msgspec.json.encode(found, enc_hook=lambda number: number.item())
    return f"{crc32(plain(text.decode()).replace(' ', '').encode()):08x}"


def _extra(item: Sign | Utterance) -> list[str]:
    return _filled(
        text for key, text in (item.extra or {}).items() if not key.startswith("conllu.")
    )


def _filled(texts: Iterable[str]) -> list[str]:
    return sorted(filter(None, map(str.strip, texts)))
