"""Glosses with their translations: two files aligned by line, or any one file that has both.

A translation keeps its `token￨TAG` marks, if it has any.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from signloci import formats
from signloci.document import TAG_MARK, Document
from signloci.formats import text, tokens
from signloci.formats.options import ReadOptions
from signloci.support import files
from signloci.support.errors import SignlociError

_SAMPLE_LINES = 2000
_GLOSS_NAME = re.compile(r"glos", re.IGNORECASE)
_LANGUAGES = {
    "de": ("de", "german", "deutsch"),
    "en": ("en", "english"),
    "es": ("es", "spanish", "español"),
    "fr": ("fr", "french"),
    "fi": ("fi", "finnish", "suomi"),
    "nl": ("nl", "dutch"),
    "pt": ("pt", "portuguese", "português"),
    "sv": ("sv", "swedish", "svenska"),
}


class _Side(NamedTuple):
    path: Path
    lines: list[str]


def read_pairs(paths: Sequence[Path], options: ReadOptions | None = None) -> list[Document]:
    """Files of plain lines are taken two by two, and either of a pair may come first."""
    options = options or ReadOptions()
    documents: list[Document] = []
    sides: list[_Side] = []
    for path in map(Path, paths):
        if (side := _as_side(path, options)) is None:
            documents += _with_translations(path, options)
        else:
            sides.append(side)
    if len(sides) % 2:
        raise SignlociError(
            "it has glosses or text but not both, and no file to pair it with.",
            "Name the file of glosses and the file of translations side by side.",
            path=sides[-1].path,
        )
    return documents + [_paired(*pair) for pair in zip(sides[::2], sides[1::2], strict=True)]


def _as_side(path: Path, options: ReadOptions) -> _Side | None:
    """Names such as `train.gloss` and `train.de` are plain lines too."""
    name = formats.format_of(path)
    if name != "txt" and name in formats.FORMATS:
        return None
    lines = files.read_lines(path, options.encoding)
    if name == "txt" and text.is_table(lines, options):
        return None
    return _Side(path, tokens.with_tag_marks(lines))


def _with_translations(path: Path, options: ReadOptions) -> list[Document]:
    documents = formats.read(path, options)
    if not any(each.translations for document in documents for each in document.utterances):
        raise SignlociError(
            "there are glosses but no translations.",
            "Name their tier or column with --translation. In CoNLL-U, add `# text_es = ...`.",
            path=path,
        )
    for document in documents:
        document.path = str(path)
    return documents


def _paired(first: _Side, second: _Side) -> Document:
    _check_lengths(first, second)
    glosses, spoken = (first, second) if _glosses_first(first, second) else (second, first)
    count = min(len(first.lines), len(second.lines))
    document = text.document_of(glosses.lines[:count], glosses.path)
    document.path = str(glosses.path)
    language = _language(spoken.path, glosses.path)
    for utterance, line in zip(document.utterances, spoken.lines, strict=False):
        if translation := line.strip():
            utterance.translations[language] = translation
    return document


def _check_lengths(first: _Side, second: _Side) -> None:
    """Empty lines at the end of the longer file shift nothing."""
    shorter, longer = sorted((first, second), key=lambda side: len(side.lines))
    for side in (first, second):
        if not any(map(str.strip, side.lines)):
            raise SignlociError("the file is empty.", "Save or copy it again.", path=side.path)
    if any(map(str.strip, longer.lines[len(shorter.lines) :])):
        raise SignlociError(
            f"{first.path} has {len(first.lines):,} lines, "
            f"but {second.path} has {len(second.lines):,}.",
            "Each line of one must translate the same line of the other. "
            "Leave a line empty where there is nothing to say.",
        )


def _glosses_first(first: _Side, second: _Side) -> bool:
    """By name, if just one says `gloss`. Or else by what glosses look like beside running text."""
    names = [len(_GLOSS_NAME.findall(side.path.name)) for side in (first, second)]
    if names[0] != names[1]:
        return names[0] > names[1]
    lead = _likeness_to_glosses(first.lines) - _likeness_to_glosses(second.lines)
    if abs(lead) < 0.3:
        raise SignlociError(
            f"cannot tell which of {first.path} and {second.path} has the glosses.",
            "Put `gloss` in the name of that one only. If both have glosses, "
            "name each beside its own translations.",
        )
    return lead > 0


def _likeness_to_glosses(lines: list[str]) -> float:
    """The share of words in capitals, less the share of lines that are set like sentences."""
    sample = [
        [token.partition(TAG_MARK)[0] for token in line.split()]
        for line in lines[:_SAMPLE_LINES]
        if line.strip()
    ]
    words = [word for line in sample for word in line if word.upper() != word.lower()]
    capitals = sum(word.isupper() for word in words) / max(len(words), 1)
    sentences = sum(line[0].istitle() or line[-1].endswith(tuple(".?!。")) for line in sample)
    return capitals - sentences / max(len(sample), 1)


def _language(spoken: Path, glosses: Path) -> str:
    """As the name of the text's file gives it: `train.de`, `german_dev.txt`, `dev_es.txt`."""
    own, shared = (set(re.split(r"[\W_]+", path.name.casefold())) for path in (spoken, glosses))
    found = [code for code, names in _LANGUAGES.items() if (own - shared).intersection(names)]
    return found[0] if len(found) == 1 else "und"
