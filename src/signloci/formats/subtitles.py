"""Glosses as subtitles, SRT or WebVTT, read by pysubs2. A cue is a sign, or else an utterance."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from signloci import formats
from signloci.document import Document, Sign, Signer, Utterance
from signloci.formats import dialogue, evidence, timed, tokens
from signloci.formats.dialogue import Turn
from signloci.formats.options import ReadOptions
from signloci.support import files, limits
from signloci.support.errors import SignlociError

_ARROW = "-->"
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]+([^<>]*)>")
# Only the tags that the two formats define: other brackets belong to the gloss.
_MARKUP = re.compile(
    r"</?(?:[biusvc]|font|lang|ruby|rt)(?:[ .][^<>]*)?>|</?[BIU]>|<[\d:.]+>|\{\\[^{}]*\}"
)
_AGAIN = "Correct it, or export the subtitles again."


class _Cue(NamedTuple):
    start_ms: int
    end_ms: int
    turn: Turn


def read(path: Path, options: ReadOptions) -> list[Document]:
    cues = list(_cues(files.read_lines(path, options.encoding), path))
    turns = [cue.turn for cue in cues]
    _take_translations(turns)
    if not any(turn.signer for turn in turns):
        dialogue.take_signers(turns)
    texts = [turn.glosses for turn in turns]
    if not cues:
        raise SignlociError(
            "there are no subtitles in it.", "Name a file with times and glosses.", path=path
        )
    if evidence.is_prose(texts) and not options.convention:
        raise SignlociError(
            f"these subtitles are sentences, such as {texts[0][:40]!r}, and not glosses.",
            "Name a file that has glosses. To read these as glosses, add --convention plain.",
            path=path,
        )
    limits.check_signs(sum(len(tokens.split(text)) for text in texts), path)
    document = Document(name=files.plain_name(path).stem)
    document.signers = {turn.signer: Signer() for turn in turns}
    is_translated = any(turn.translation for turn in turns)
    if is_translated or evidence.share_with_several(texts) >= evidence.SEVERAL_GLOSSES:
        document.extra["linear"] = "yes"
        document.utterances = timed.in_time_order(map(_utterance, cues))
    else:
        document.utterances = _cut_at_pauses(cues, options.pause)
    return [document]


def _take_translations(turns: list[Turn]) -> None:
    """Where most cues have a line in capitals and a sentence. A cue's glosses become one line."""
    parts = []
    for turn in turns:
        lines = turn.glosses.split("\n")
        turn.glosses = " ".join(lines)
        said = list(filter(dialogue.is_sentence, lines))
        parts.append((" ".join(line for line in lines if line not in said), " ".join(said)))
    translated = [glosses for glosses, sentence in parts if glosses and sentence]
    if 2 * len(translated) > len(turns) and evidence.in_capitals(translated):
        for turn, part in zip(turns, parts, strict=True):
            turn.glosses, turn.translation = part


def _utterance(cue: _Cue) -> Utterance:
    utterance = Utterance(tokens.signs_of(cue.turn.glosses), "", cue.start_ms, cue.end_ms)
    cue.turn.put_on(utterance)
    return utterance


def _cut_at_pauses(cues: list[_Cue], pause: float | None) -> list[Utterance]:
    signs: defaultdict[str, list[Sign]] = defaultdict(list)
    for start, end, turn in cues:
        signs[turn.signer].append(Sign(turn.glosses, turn.signer, start, end))
    return timed.in_time_order(
        utterance
        for signer, own in signs.items()
        for utterance in timed.utterances_of(signer, own, {}, pause=pause)
    )


def _cues(lines: list[str], path: Path) -> Iterator[_Cue]:
    """pysubs2 gets one cue at a time.

    Given a whole file, it takes WebVTT's ids and notes, and a cue with a mistyped time, for more
    text of the cue above.
    """
    from pysubs2 import SSAFile
    from pysubs2.formats import get_format_class

    name = formats.format_of(path)
    parser = get_format_class(name)
    for number, timing, text in _blocks(lines, name, path):
        found = SSAFile()
        with suppress(ValueError):  # for a colon with no hours before it
            parser.from_file(found, [timing], name)  # type: ignore[arg-type]
        if len(found) != 1 or found[0].end < found[0].start:
            fault = "ends before it starts" if found else "is not a start and an end time"
            raise SignlociError(f"{timing[:60]!r} {fault}.", _AGAIN, path=path, place=number)
        parts = ["", *_VOICE.split(text)]  # a signer, their words, a signer, their words
        for signer, words in zip(parts[::2], parts[1::2], strict=True):
            words = _MARKUP.sub("", words)
            rows = (html.unescape(words) if name == "vtt" else words).split("\n")
            if words := "\n".join(filter(None, (" ".join(row.split()) for row in rows))):
                yield _Cue(found[0].start, found[0].end, Turn(words, signer.strip()))


def _blocks(lines: list[str], name: str, path: Path) -> Iterator[tuple[str, str, str]]:
    """Each cue's place, line of times and text."""
    starts = [at for at, line in enumerate(lines) if _ARROW in line]
    if starts and name == "srt":
        _check_between(lines, 0, starts[0], name, path)
    for at, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        end = next((n for n in range(at + 1, stop) if not lines[n].strip()), stop)
        if end == stop < len(lines) and end > at + 2 and lines[end - 1].strip().isdecimal():
            end -= 1  # the next cue's number, with no empty line before it
        _check_between(lines, end, stop, name, path)
        yield f"line {at + 1}", lines[at], "\n".join(lines[at + 1 : end])


def _check_between(lines: list[str], start: int, stop: int, name: str, path: Path) -> None:
    """Between two cues stand only the next one's number or id, and WebVTT's notes and styles."""
    in_note = False
    for at in range(start, stop):
        line = lines[at].strip().lstrip("\ufeff")
        in_note = bool(line) and (in_note or line.startswith(("NOTE", "STYLE", "REGION", "WEBVTT")))
        is_id = line.isdecimal() or (name == "vtt" and at == stop - 1 < len(lines) - 1)
        if line and not (in_note or is_id):
            raise SignlociError(
                f"{line[:60]!r} belongs to no subtitle: no line of times stands above it.",
                _AGAIN,
                path=path,
                place=f"line {at + 1}",
            )
