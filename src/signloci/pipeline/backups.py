"""Keeping a copy of a file that is about to be replaced, if a person's work would go with it."""

import filecmp
import shutil
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from signloci import formats
from signloci.document import Document
from signloci.formats import contents
from signloci.formats.options import ReadOptions
from signloci.support import files
from signloci.support.errors import SignlociError

GENERATOR = '<meta name="generator" content="signloci">'


def keep(old: Path, new: Path, is_covered: Callable[[Path, Path], bool]) -> Path | None:
    """Copy `old` to a name such as `story.backup1.eaf`, unless `new` holds all the work in it."""
    if not old.stat().st_size or filecmp.cmp(old, new, shallow=False) or is_covered(old, new):
        return None
    stem = files.plain_name(old).stem
    names = (old.with_name(f"{stem}.backup{n}{old.name.removeprefix(stem)}") for n in count(1))
    backup = next(name for name in names if not name.exists())
    with old.open("rb") as source, files.replacing(backup) as target:
        shutil.copymode(old, target.name)
        shutil.copyfileobj(source, target)
    return backup


def note(path: Path, backup: Path) -> str:
    return (
        f"The old {path.name} had edits or text that the new one does not. A copy is in {backup}."
    )


def is_our_page(path: Path) -> bool:
    """A report or a chart, which is made again from its transcripts."""
    with files.reading(path) as stream:
        return GENERATOR.encode() in stream.read(2000)


def facts(documents: Sequence[Document], name: str) -> contents.Facts:
    """What documents say, apart from their labels, as the format `name` holds them."""
    if name == "eaf":
        from signloci.formats import elan

        return elan.facts_of(documents[0])
    return [fact for document in documents for fact in contents.facts(document)]


def covers_transcript(old: Path, new: Path) -> bool:
    try:
        if formats.format_of(old) == "html":
            return is_our_page(old)
        with TemporaryDirectory() as folder:
            return _work(old) <= _work(Path(shutil.copy(new, Path(folder, old.name))))
    except SignlociError:
        return False


def _work(path: Path) -> Counter[Hashable]:
    documents = formats.read(path, ReadOptions())
    work: Counter[Hashable] = Counter(map(hash, facts(documents, formats.format_of(path))))
    for document in documents:
        work.update(text for each in document.utterances for text in each.reworded.items())
        work.update(
            (sign.gloss, sign.start_ms, name, sign.label(name))
            for sign in document.signs
            for name in sign.human
        )
    return work
