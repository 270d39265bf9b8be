"""The list of finished files in an output folder, by which a rerun skips them."""

from hashlib import sha256
from pathlib import Path

import msgspec

from signloci import __version__
from signloci.corpus.batch.job import Job
from signloci.formats.pose import find_beside
from signloci.support import files

NAME = ".signloci-finished"


class Ledger:
    """A digest a line. Each covers an input, its pose, its output, the options and the models."""

    def __init__(self, folder: Path, job: Job) -> None:
        self._path = folder / NAME
        self._finished = set(files.read_lines(self._path)) if self._path.is_file() else set()
        named = (job.resolver, job.tagger, job.translator, job.gold, job.reading.get("convention"))
        stamps = [_stamp(Path(path)) for path in named if isinstance(path, str | Path)]
        self._job = msgspec.json.encode([__version__, job, stamps], enc_hook=str)

    def is_finished(self, source: Path, target: Path) -> bool:
        return self._digest(source, target) in self._finished

    def add(self, source: Path, target: Path) -> None:
        """A line cut off by a kill matches nothing, so appending is safe."""
        with self._path.open("a", encoding="ascii") as stream:
            stream.write(f"\n{self._digest(source, target)}")

    def _digest(self, source: Path, target: Path) -> str:
        stamps = [_stamp(path) for path in (source, target, *find_beside(source))]
        return sha256(self._job + ascii(stamps).encode()).hexdigest()


def _stamp(path: Path) -> tuple[str, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return path.name, status.st_size, status.st_mtime_ns
