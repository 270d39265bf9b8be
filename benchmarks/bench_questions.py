"""`table`, `search` and `count` on 400,000 and 4 million signs.

The corpus is the 149 Swedish transcripts, annotated once and then linked under more names. Each
name has its own cache entry, so each is read as a file of its own would be.
"""

import os
import subprocess
import sys
import time
from itertools import cycle

from harness import Case, command

PYMPI = "import glob, sys, pympi\nfor path in glob.glob(sys.argv[1] + '/*.eaf'): pympi.Eaf(path)"
QUESTIONS = {
    "count points by participant": ("count", "--where", '[kind="point"]', "--by", "participant"),
    "count by gloss": ("count", "--by", "gloss"),
    "search a sequence": ("search", '[kind="point"] []{0,2} [upos="VERB"] within utterance'),
    "search with labels": ("search", "a:[] []* b:[] :: a.chain = b.chain"),
}


def corpus_of(signs, annotated, folder):
    """Fills the folder with at least that many signs, and says how many."""
    counts = folder.with_suffix(".csv")
    command("count", annotated, "--by", "document", "-o", counts)()  # Polars must not be forked
    sizes = [line.split(",")[:2] for line in counts.read_text("utf-8").splitlines()[1:]]
    folder.mkdir()
    total = 0
    for number, (name, size) in enumerate(cycle(sizes), 1):
        os.link(annotated / f"{name}.eaf", folder / f"{name}-{number}.eaf")
        total += int(size)
        if total >= signs:
            break
    return f"{total:,} signs in {number:,} files"


def once(run, prepare):
    def timed():
        prepare()
        began = time.perf_counter()
        run()
        return time.perf_counter() - began

    return timed


def cases(data, scratch):
    os.environ["SIGNLOCI_CACHE"] = str(scratch / "cache")
    annotated = scratch / "annotated"
    command("annotate", data / "sslc-all", "-o", annotated)()
    for signs in 400_000, 4_000_000:
        folder = scratch / str(signs)
        size = corpus_of(signs, annotated, folder)
        count = command("count", folder)
        if signs == 400_000:
            line = [sys.executable, "-c", PYMPI, folder]
            yield Case(
                "count, first run",
                "command",
                size,
                once(count, command("cache", "--clear")),
                "pympi, load only",
                lambda line=line: subprocess.run(line, check=True, capture_output=True),
                self_timed=True,
            )
        count()
        for work, arguments in QUESTIONS.items():
            yield Case(f"{work}, cached", "command", size, command(*arguments, folder))
        for extension in "parquet", "csv":
            run = command("table", folder, "-o", scratch / f"table.{extension}")
            yield Case(f"table as .{extension}, cached", "command", size, run)

        def change(folder=folder):
            path = min(folder.iterdir())
            changed = scratch / "changed"  # not in place, since the file has other names
            changed.write_bytes(path.read_bytes() + b"\n")
            path.rename(scratch / "kept")
            changed.rename(path)

        yield Case("count, one file changed", "command", size, once(count, change), self_timed=True)
