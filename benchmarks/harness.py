"""How a benchmark case is declared and measured.

Each `bench_<area>.py` has `cases(data, scratch)`, which yields Cases. Work done before a yield is
not timed. `data` is the folder of real corpora, and `scratch` an empty folder.
"""

import ctypes
import gc
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import psutil

SECONDS = 2.0
"""A case is repeated for this long, at most REPEATS times, and its best time counts."""
REPEATS = 15


@dataclass
class Case:
    work: str  # "read ELAN"
    interface: str  # "library", "command" or "web"
    size: str  # "2,186 signs"
    run: Callable[[], object]
    peer_name: str = ""
    peer: Callable[[], object] | None = None
    units: int = 0  # signs or sentences, for a rate
    # `run` returns the seconds to report, such as a 95th percentile, and is called once.
    self_timed: bool = False


class Measurement(NamedTuple):
    seconds: float
    megabytes: float  # the most that the work added, over all its processes


def command(*arguments: object, stdin: bytes = b"") -> Callable[[], object]:
    """A `run` that starts `signloci ARGUMENTS` as a user would."""
    line = [sys.executable, "-m", "signloci", *map(str, arguments)]
    return lambda: subprocess.run(line, input=stdin, check=True, capture_output=True)


def measure(run: Callable[[], object], self_timed: bool = False) -> Measurement:
    """Run in a forked process, so that cases do not share caches, and watch its memory."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=_time, args=(run, self_timed, theirs))
    child.start()
    theirs.close()
    process = psutil.Process(child.pid)
    before = peak = ours.recv()
    while not ours.poll(0.01):  # during the first run only, so that the rest are not disturbed
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
    peak = max(peak, ours.recv())
    seconds = ours.recv()
    child.join()
    return Measurement(seconds, (peak - before) / 2**20)


def _time(run, self_timed, pipe):
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # or the work would reuse, unseen, what setting it up freed
    pipe.send(psutil.Process().memory_info().rss)
    times: list[float] = []
    while not times or (not self_timed and sum(times) < SECONDS and len(times) < REPEATS):
        gc.collect()
        began = time.perf_counter()
        result = run()
        times.append(result if self_timed else time.perf_counter() - began)
        if len(times) == 1:
            pipe.send(psutil.Process().memory_info().rss)
        del result
    pipe.send(min(times))
