"""One version of a transcript: all of it that no edit changes, and how the page is told of it."""

from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from signloci.coref.referents import UNNAMED_SIGNER, participants
from signloci.document import XY, Document, Kind, Sign, view
from signloci.document.fields import DRAFT, ENTITY_NAME
from signloci.report.figures import SHOULDERS, finger
from signloci.workbench.answered import answered_in_file
from signloci.workbench.refusals import gone
from signloci.workbench.store import Transcript

_FIELDS_IN_WORDS = {
    "chain": "Referent",
    "upos": "Part of speech",
    "name": "Proper name",
    "lexical": "Lexical gloss",
    "certainty": "Confidence",
    "words": "Highlighted words",
    ENTITY_NAME: "Name of an entity",
}


def field_in_words(field: str) -> str:
    if field.startswith(DRAFT):
        return f"Translation ({field.removeprefix(DRAFT)})"
    return _FIELDS_IN_WORDS.get(field, field.capitalize())


def copy_of(document: Document) -> Document:
    """One on which other layers can be shown."""
    utterances = [
        replace(each, signs=[replace(s, twin=s.twin and replace(s.twin)) for s in each.signs])
        for each in document.utterances
    ]
    return replace(document, utterances=utterances, layers=list(document.layers), shown=None)


class Outline:
    """Its `document` shows the file's labels and the models' first suggestions, and stays so."""

    def __init__(self, about: Transcript, document: Document) -> None:
        self.about, self.document = about, document
        self.signs = document.signs
        self.places = {sign.id: place for place, sign in enumerate(self.signs)}
        self.utterances = {each.key: place for place, each in enumerate(document.utterances)}
        self.signers = list(dict.fromkeys([*document.signers, *(s.signer for s in self.signs)]))
        self.in_file = view.checked_labels(document)
        self.answered = set(answered_in_file(document))

    @cached_property
    def meant(self) -> dict[str, str]:
        """By id, the name of the signer whom each I and YOU means."""
        return {self.signs[at].id: name for at, name in participants(self.document).items()}

    @cached_property
    def signer_chains(self) -> dict[str, str]:
        """By signer, the chain that first stood for them."""
        names = {name_of(signer): signer for signer in self.signers}
        named = (sign for sign in reversed(self.signs) if sign.chain and sign.referent in names)
        return {names[sign.referent]: sign.chain for sign in named}

    def sign(self, id: str) -> Sign:
        if id not in self.places:
            raise gone("The sign")
        return self.signs[self.places[id]]

    def is_point(self, id: str) -> bool:
        return self.sign(id).kind is Kind.POINT

    def nearest(self, ids: list[str], to: str) -> str | None:
        return min(ids, key=lambda id: abs(self.places[id] - self.places[to]), default=None)

    def title(self, name: str) -> str:
        """What the page calls an entity of this name."""
        if name and name in self.signers:
            return f"Signer {name}"
        return "Signer" if name == UNNAMED_SIGNER else name or "Not named"

    @cached_property
    def payload(self) -> dict[str, Any]:
        """What the file and its convention say. Nothing here comes from a model or a layer."""
        utterances = [
            _Utterance(
                *(each.key, len(each.signs), each.signer, each.start_ms, each.end_ms),
                view.own_translations(each),
            )
            for each in self.document.utterances
        ]
        return {
            "id": self.about.id,
            "version": self.about.version,
            "name": self.about.name,
            "signers": self.signers,
            "signs": msgspec.Raw(msgspec.json.encode(list(map(_sign, self.signs)))),
            "utterances": msgspec.Raw(msgspec.json.encode(utterances)),
        }


def name_of(signer: str) -> str:
    """The name of a signer's entity."""
    return signer or UNNAMED_SIGNER


class _Utterance(Struct, gc=False):
    key: str
    signs: int
    signer: str
    start: int | None
    end: int | None
    translations: dict[str, str]


class _Sign(Struct, omit_defaults=True, gc=False):
    id: str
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


def _place(sign: Sign) -> XY | None:
    """A point's fingertip in shoulder widths: x to the signer's own right, y upwards."""
    if sign.kind is not Kind.POINT or not (found := finger(sign.pose)):
        return None
    x, y = found[1]
    return round(-x / SHOULDERS, 2), round(-y / SHOULDERS, 2)


def _sign(sign: Sign) -> _Sign:
    reading = sign.reading
    return _Sign(
        id=sign.id,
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
        place=_place(sign) if sign.pose else None,
    )
