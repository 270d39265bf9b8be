"""Time every feature beside its peer, and print a Markdown table.

SIGNLOCI_DATA=corpora python benchmarks/run.py [AREA...]
"""

import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Case, measure

HEADER = (
    "work",
    "interface",
    "input",
    "time",
    "a second",
    "memory",
    "peer",
    "its time",
    "its memory",
    "speed-up",
)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(case: Case) -> list[str]:
    ours = measure(case.run, case.self_timed)
    rate = f"{float(f'{case.units / ours.seconds:.3g}'):,.0f}" if case.units else ""
    cells = [
        case.work,
        case.interface,
        case.size,
        duration(ours.seconds),
        rate,
        f"{ours.megabytes:.0f} MB",
    ]
    if case.peer is None:
        return [*cells, "", "", "", ""]
    peer = measure(case.peer)
    ratio = f"{peer.seconds / ours.seconds:.2f}×"
    return [*cells, case.peer_name, duration(peer.seconds), f"{peer.megabytes:.0f} MB", ratio]


def main() -> None:
    if "SIGNLOCI_DATA" not in os.environ:
        sys.exit("Set SIGNLOCI_DATA to the folder of real corpora.")
    data = Path(os.environ["SIGNLOCI_DATA"]).resolve()
    found = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    print(f"| {' | '.join(HEADER)} |\n{'|---' * len(HEADER)}|", flush=True)
    for area in sys.argv[1:] or found:
        with TemporaryDirectory() as scratch:
            for case in import_module(f"bench_{area}").cases(data, Path(scratch)):
                print(f"| {' | '.join(row(case))} |", flush=True)


if __name__ == "__main__":
    main()
