"""DGS-Coref (Yin et al. 2021, §4.2): conversations with coreference labels and fingertips.

The file maps each conversation's name to its sentences of signs and to the signer of every sign.
Coordinates are means over a sign's frames, in a picture of 640 × 360 pixels.
"""

import re
from pathlib import Path

import msgspec
from msgspec import Struct, field

from signloci.document import XY, Document, Hand, HandPose, Sign, Signer, Utterance
from signloci.formats.options import ReadOptions
from signloci.support import files, limits
from signloci.support.errors import SignlociError

_HANDS = {"r": Hand.RIGHT, "l": Hand.LEFT}
_NOT_SEEN = (0.0, 0.0)
_BY_A_PERSON = frozenset({"chain"})
_PRINTED_BYTES = re.compile(r"^b'(.*)'$")  # the release names a conversation b'1429737'


class _Sign(Struct):
    english: str = field(name="Lexeme_Sign")
    german: str = field(name="gloss", default="")
    start: int | None = None
    end: int | None = None
    hand: str = ""
    tip: XY | None = field(name="FINGER_TIP", default=None)
    knuckle: XY | None = field(name="FINGER_MCP", default=None)
    gloss_id: int | str = ""
    entity: int | str | None = None


class _Conversation(Struct):
    glosses: list[list[_Sign]]
    participant: list[str]


def read(path: Path, options: ReadOptions) -> list[Document]:
    """One document a conversation, in the file's own order of signs."""
    remedy = "A .json file is read as DGS-Coref. For a pose file, use --pose; for ours, .jsonl."
    text = files.read_text(path, options.encoding)
    try:
        conversations = msgspec.json.decode(text, type=dict[str, _Conversation])
    except (msgspec.DecodeError, RecursionError) as error:
        raise SignlociError(f"not a DGS-Coref file ({error}).", remedy, path=path) from None
    if not conversations:
        raise SignlociError("holds no conversation.", remedy, path=path)
    return [_document(name, each, path) for name, each in conversations.items()]


def _document(name: str, conversation: _Conversation, path: Path) -> Document:
    count, named = sum(map(len, conversation.glosses)), len(conversation.participant)
    if count != named:
        raise SignlociError(
            f"{count} signs, but 'participant' names the signers of {named}.",
            "Give one signer for each sign.",
            path=path,
            place=name,
        )
    limits.check_signs(count, path)
    signers = iter(conversation.participant)
    utterances = [
        _utterance([_sign(entry, next(signers)) for entry in sentence])
        for sentence in conversation.glosses
        if sentence
    ]
    return Document(
        name=_PRINTED_BYTES.sub(r"\1", name),
        utterances=utterances,
        convention="dgs",
        language="en",
        signers={signer: Signer() for signer in sorted(set(conversation.participant))},
        tiers={"Lexeme_Sign": "gloss", "gloss": "second_gloss"},
        extra={"linear": "yes", "protocol": "dgs-coref"},
    )


def _utterance(signs: list[Sign]) -> Utterance:
    starts = [sign.start_ms for sign in signs if sign.start_ms is not None]
    ends = [sign.end_ms for sign in signs if sign.end_ms is not None]
    return Utterance(signs, signs[0].signer, min(starts, default=None), max(ends, default=None))


def _sign(entry: _Sign, signer: str) -> Sign:
    sign = Sign(
        entry.english,
        signer,
        entry.start,
        entry.end,
        _HANDS.get(entry.hand, Hand.UNKNOWN),
        id=str(entry.gloss_id),
        second_gloss=entry.german,
    )
    if entry.tip and entry.knuckle and _NOT_SEEN not in (entry.tip, entry.knuckle):
        sign.pose = HandPose(entry.tip, entry.knuckle)
    if entry.entity is not None:
        sign.chain, sign.human = str(entry.entity), _BY_A_PERSON
    return sign
