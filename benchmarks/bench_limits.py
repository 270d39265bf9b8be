"""Input past each limit must be refused, within a cap on memory and on processor time."""

import gzip
import resource
import subprocess
import sys
from functools import partial

from harness import Case

from signloci.support import limits

MEMORY, SECONDS = 1536 * limits.MEGABYTE, 15


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def refused(path, cause):
    line = [sys.executable, "-m", "signloci", "convert", path, "-o", path.with_name("out.csv")]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", preexec_fn=cap)
    if done.returncode != 1 or cause not in done.stderr or "Traceback" in done.stderr:
        raise RuntimeError(f"{path.name} was not refused with {cause!r}:\n{done.stderr[-900:]}")


def past_the_limits():
    """What is wrong, the file's name, its bytes, and the words expected in the error."""
    too_many = limits.DOCUMENT_SIGNS + 1
    yield "file size", "t.eaf", bytes(limits.FILE_BYTES + 1), "256 MB"
    yield "unpacked size", "t.csv.gz", gzip.compress(bytes(limits.MEGABYTE)) * 10_000, "256 MB"
    yield "XML depth", "t.eaf", b"<a>" * 1_000_000, "depth"
    yield "line length", "t.txt", b"CAT " * 10_000_000, "characters"
    yield "lines", "t.txt", b"\n" * 200_000_000, "lines"
    yield "gloss length", "t.txt", b"A" * 50_000, "1,000"
    yield "signs, text", "t.txt", (b"CAT " * 10_000 + b"\n") * 5_000, "signs"
    yield "signs, table", "t.csv", b"gloss\n" + (b"CAT " * 1000 + b"\n") * 5_000, "signs"
    row = "\tCAT" + "\t_" * 8 + "\n"
    sentence = "".join(f"{number}{row}" for number in range(1, 101)) + "\n"
    yield "signs, CoNLL-U", "t.conllu", sentence.encode() * (too_many // 100 + 1), "signs"


def cases(data, scratch):
    for what, name, content, cause in past_the_limits():
        (path := scratch / name).write_bytes(content)
        size = f"{len(content) / limits.MEGABYTE:.3g} MB"
        del content
        yield Case(f"refuse: {what}", "command", size, partial(refused, path, cause))
