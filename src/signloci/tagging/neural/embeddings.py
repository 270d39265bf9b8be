"""Pretrained word vectors in word2vec's text or binary format."""

import unicodedata
from collections.abc import Container, Iterator
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from signloci.support import files, limits
from signloci.support.errors import SignlociError

Vector = NDArray[np.float32]

COMMON_WORDS = 30_000
"""Kept from the head of the file, where the commonest are, for glosses that training never saw."""

_LONGEST_VECTOR = 4_096


def read(path: Path, wanted: Container[str]) -> dict[str, Vector]:
    """The vectors of the wanted and the common words, case-folded. `.bin` means binary."""
    binary = files.plain_name(path).suffix.lower() == ".bin"
    vectors: dict[str, Vector] = {}
    with files.reading(path) as stream:
        try:
            count, size = _header(stream.readline(100))
            place = 0
            for place, (spelled, numbers) in enumerate(_rows(stream, size, binary), 1):
                word = unicodedata.normalize("NFC", spelled.decode(errors="replace")).casefold()
                if word not in vectors and (place <= COMMON_WORDS or word in wanted):
                    vectors[word] = _vector(word, numbers, size, binary)
            if place != count or not count:
                raise ValueError(f"{place} words where the first line says {count}")
            # word2vec itself cuts a few long words in the middle of a letter.
            garbled = ["\ufffd" in word for word in vectors if not word.isascii()]
            if sum(garbled) > len(garbled) / 2:
                raise ValueError("its words are not in UTF-8")
        except ValueError as error:
            raise SignlociError(
                f"not word vectors in word2vec's format ({error}).",
                "Save it as UTF-8 with LF or CRLF line ends. The first line gives the number of "
                "words and the length of a vector. The name of a binary file ends in .bin.",
                path=path,
            ) from None
    return vectors


def _header(line: bytes) -> tuple[int, int]:
    if not line:
        raise ValueError("the file is empty")
    fields = line.decode("utf-8-sig", errors="replace").split()
    if len(fields) != 2 or not all(map(str.isdecimal, fields)):
        raise ValueError(f"the first line is not two numbers, but {' '.join(fields)[:30]!r}")
    count, size = map(int, fields)
    if not 0 < size <= _LONGEST_VECTOR:
        raise ValueError(f"vectors of {size} numbers")
    return count, size


def _rows(stream: IO[bytes], size: int, binary: bool) -> Iterator[tuple[bytes, bytes]]:
    if not binary:
        while line := stream.readline(limits.LINE_CHARACTERS):
            if fields := line.split(maxsplit=1):
                yield fields[0], b"".join(fields[1:])
        return
    word = bytearray()
    while (byte := stream.read(1)) and len(word) <= limits.GLOSS_CHARACTERS:
        if byte == b" ":
            yield bytes(word.lstrip()), stream.read(4 * size)
            word.clear()
        else:
            word += byte


def _vector(word: str, numbers: bytes, size: int, binary: bool) -> Vector:
    vector = np.frombuffer(numbers, "<f4") if binary else np.array(numbers.split(), np.float32)
    if len(vector) != size or not np.isfinite(vector).all():
        raise ValueError(f"{word!r} does not have {size} numbers")
    return vector
