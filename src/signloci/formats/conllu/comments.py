"""An utterance as the comment lines above its words."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from signloci.document import Sign, Utterance, record, view
from signloci.formats import stored
from signloci.formats.conllu import words

KEPT = "conllu.comments"
"""In Utterance.extra: the lines as they were, so that their order and spacing come back."""

SHAPE = "conllu.shape"
"""In Utterance.extra: the count and a fingerprint of the words that the sentence was read with."""

WORDS = "conllu.words"
"""In Utterance.extra: the ids of the signs that a sentence was read with, in order."""

HEADER, REST = "signloci", "signloci_utterance"
NEWDOC = ("newdoc", "newdoc id")
ENTITY_FIELDS = "global.Entity"

_LANGUAGE = r"[a-z]{2,3}(?:-[A-Za-z0-9]+)*"
_TEXT = re.compile(rf"(text|draft)_({_LANGUAGE})")
_KEY = re.compile(r"\w[\w.:-]*(?: [\w.:-]+)*")
_ONE_LINE = re.compile(r"\S(?:[^\r\n\x00]*\S)?")
_TIME = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FIELDS = ("signer", "start_ms", "end_ms")
_RESERVED = frozenset({"sent_id", "translation", HEADER, REST, ENTITY_FIELDS, *NEWDOC, *_FIELDS})


class Rest(Struct, omit_defaults=True):
    """What plain comments cannot hold."""

    id: str | None = None
    signer: str | None = None
    translations: dict[str, str] = {}
    drafts: dict[str, str] = {}
    extra: dict[str, str] = {}
    by_model: dict[str, str] = {}
    absent: bool = False  # the sentence only carries the header of a document without utterances


def split(line: str) -> tuple[str, str]:
    key, _, value = line[1:].partition("=")
    return key.strip(), value.strip()


def parse(lines: Sequence[str]) -> dict[str, str]:
    """Of two comments with one key, the first counts."""
    found: dict[str, str] = {}
    for line in lines:
        found.setdefault(*split(line))
    return found


def utterance_of(found: dict[str, str], text: str) -> Utterance:
    """From parsed comments. `text` is the words with spaces between them."""
    utterance = Utterance(id=found.get("sent_id", ""), signer=found.get("signer", ""))
    extra = {}
    for key, value in found.items():
        if not value or (key == "text" and value == text):
            continue
        if key in ("start_ms", "end_ms") and _TIME.fullmatch(value):
            setattr(utterance, key, int(value))
        elif key == "translation":
            utterance.translations.setdefault("und", value)
        elif match := _TEXT.fullmatch(key):
            (utterance.translations if match[1] == "text" else utterance.drafts)[match[2]] = value
        elif key not in _RESERVED and _KEY.fullmatch(key):
            extra[key] = value
    utterance.extra = extra or None
    return utterance


def apply_rest(utterance: Utterance, rest: Rest) -> None:
    utterance.id = utterance.id if rest.id is None else rest.id
    utterance.signer = utterance.signer if rest.signer is None else rest.signer
    utterance.translations |= rest.translations
    utterance.drafts |= rest.drafts
    utterance.extra = (utterance.extra or {}) | rest.extra or None
    utterance.marks = rest.by_model


def text_of(signs: Sequence[Sign]) -> str:
    text = " ".join([sign.gloss for sign in signs])
    if text.isprintable() and "  " not in f" {text} ":  # no gloss is empty or awkward
        return text
    return " ".join([words.form_of(sign.gloss) for sign in signs])


def shape_of(count: int, text: str) -> str:
    return f"{count} {record.fingerprint(text)}"


def wanted(utterance: Utterance, text: str, marks: dict[str, str]) -> tuple[dict[str, str], Rest]:
    """The comments that say what an utterance holds, less its id, and what is left over."""
    rest = Rest(by_model=marks)
    found = {"text": text}
    if fits(utterance.signer):
        found["signer"] = utterance.signer
    elif utterance.signer:
        rest.signer = utterance.signer
    for key, time in (("start_ms", utterance.start_ms), ("end_ms", utterance.end_ms)):
        if time is not None:
            found[key] = str(time)
    for prefix, texts, left in (
        ("text", view.own_translations(utterance), rest.translations),
        ("draft", stored.drafts_of(utterance), rest.drafts),
    ):
        for language, value in texts.items():
            key = f"{prefix}_{language}"
            if _TEXT.fullmatch(key) and fits(value):
                found[key] = value
            else:
                left[language] = value
    for key, value in (utterance.extra or {}).items():
        if _is_free(key) and fits(value) and (key, value) != ("text", text):
            found[key] = value
        elif key not in (KEPT, SHAPE, WORDS):
            rest.extra[key] = value
    return found, rest


def lines_of(found: dict[str, str], kept: Iterable[str]) -> list[str]:
    """The kept lines in their order, brought up to date, and then the new ones."""
    pending = dict(found)
    lines = []
    seen = set()
    for line in kept:
        key, value = split(line)
        name = "text_und" if key == "translation" and "text_und" in pending else key
        if key in seen:
            lines.append(line)
        elif name in pending:
            new = pending.pop(name)
            lines.append(line if new == value else f"# {key} = {new}")
        elif not (value and (_TEXT.fullmatch(key) or key == "signer")):
            lines.append(line)
        seen.add(key)
    return lines + [f"# {key} = {value}" for key, value in pending.items()]


def fits(value: str) -> bool:
    return bool(_ONE_LINE.fullmatch(value))


def _is_free(key: str) -> bool:
    reserved = key in _RESERVED or key in (KEPT, SHAPE, WORDS) or _TEXT.fullmatch(key)
    return not reserved and bool(_KEY.fullmatch(key))
