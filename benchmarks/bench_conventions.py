"""Reading glosses, merging two hands, and `inspect`."""

import gzip
import shutil
from functools import partial
from time import perf_counter

from harness import Case, command

from signloci import conventions
from signloci.conventions.linearize import linearize
from signloci.document import Document, Hand, Sign, Utterance


def read_afresh(convention, glosses):
    convention.read.cache_clear()
    return [convention.read(gloss) for gloss in glosses]


def merge(glosses):
    """Every third sign is typed on both hands, 20 ms apart. Gives the seconds taken."""
    utterances = [Utterance() for _ in range(len(glosses) // 10 + 1)]
    for n, gloss in enumerate(glosses):
        signs = utterances[n // 10].signs
        signs.append(Sign(gloss, "A", 400 * n, 400 * n + 300, Hand.RIGHT))
        if n % 3 == 0:
            signs.append(Sign(gloss, "A", 400 * n + 20, 400 * n + 320, Hand.LEFT))
    began = perf_counter()
    linearize(Document(name="long", utterances=utterances), conventions.load("lse"))
    return perf_counter() - began


def cases(data, scratch):
    packed = (data / "dgs-parallel" / "dgs_glosses_train_upper.txt.gz").read_bytes()
    distinct = list(dict.fromkeys(gzip.decompress(packed).decode().split()))
    for count in (1_000, 10_000):
        run = partial(read_afresh, conventions.load("dgs"), distinct[:count])
        yield Case("read glosses, none cached", "library", f"{count:,} glosses", run, units=count)
    spanish = (data / "isignos" / "eslse_train_gloss.txt").read_text("utf-8").split()
    for count in (10_000, 100_000):
        run = partial(merge, (spanish * 25)[:count])
        size = f"{count:,} signs"
        yield Case("merge two hands", "library", size, run, units=count, self_timed=True)
    for copies in (1, 100):
        corpus = scratch / f"inspected{copies}"
        corpus.mkdir()
        for number in range(copies):
            shutil.copy(data / "dgs-corpus" / "1413703.eaf", corpus / f"{number}.eaf")
        yield Case("`inspect`", "command", f"{copies} × 1413703.eaf", command("inspect", corpus))
