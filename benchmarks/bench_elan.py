"""ELAN files through the library and the command, one at a time and as a corpus."""

import copy
import gzip
import re
import shutil
import subprocess
import sys
from functools import partial

import pympi
from harness import Case, command
from lxml import etree

import signloci


def lengthened(source, target, times):
    """The same transcript `times` over, one copy after another."""
    tree = etree.parse(source)
    length = max(map(int, tree.xpath("//@TIME_VALUE"))) + 1000
    for parent in tree.xpath("TIME_ORDER | TIER"):
        originals = list(parent)
        for turn in range(1, times):
            parent.extend(copies := [copy.deepcopy(each) for each in originals])
            for element in (inner for each in copies for inner in each.iter()):
                for key, value in element.items():
                    if key == "TIME_VALUE":
                        element.set(key, str(int(value) + turn * length))
                    elif re.fullmatch(r"(TIME_SLOT|ANNOTATION)_(ID|REF\d?)", key):
                        element.set(key, f"{value}_{turn}")
    tree.write(target, encoding="utf-8")
    return target


def annotate(source, target):
    target.unlink(missing_ok=True)
    signloci.write(signloci.annotate(signloci.read(source, pose=False)), target)


def load_and_save(source, target):
    target.unlink(missing_ok=True)
    pympi.Elan.Eaf(str(source)).to_file(str(target))


def afresh(output, *arguments):
    def run():
        shutil.rmtree(output, ignore_errors=True) if output.is_dir() else output.unlink(True)
        command(*arguments, "-o", output)()

    return run


def program(text, *arguments):
    """A `run` that starts a Python program, which finds its arguments in `paths`."""
    line = [sys.executable, "-c", f"import sys; paths = sys.argv[1:]\n{text}", *map(str, arguments)]
    return lambda: subprocess.run(line, check=True, capture_output=True)


def folder_cases(data, scratch):
    """Different ordinary files, with start-up: the first 80 Swedish transcripts."""
    (folder := scratch / "swedish").mkdir()
    for packed in sorted(data.glob("sslc-all/*.eaf.gz"))[:80]:
        (folder / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    paths = sorted(folder.iterdir())
    signs = sum(len(signloci.read(path, pose=False).signs) for path in paths)
    about = {"size": f"80 Swedish files, {signs:,} signs", "units": signs}
    read = "import signloci\nfor path in paths: signloci.read(path, pose=False)"
    load = "import pympi\nfor path in paths: pympi.Elan.Eaf(path)"
    yield Case(
        "read ELAN, with start-up",
        "library",
        run=program(read, *paths),
        peer_name="pympi",
        peer=program(load, *paths),
        **about,
    )
    yield Case(
        "`annotate` a folder to ELAN, one core",
        "command",
        run=afresh(scratch / "swedish-out", "annotate", folder, "--jobs", 1),
        peer_name="pympi, load and save only",
        peer=program(f"{load}.to_file({str(scratch / 'saved.eaf')!r})", *paths),
        **about,
    )


def cases(data, scratch):
    yield from folder_cases(data, scratch)
    yield Case("`--help`", "command", "", command("--help"))
    yield Case("`demo`", "command", "", command("demo"))
    usual, output = data / "dgs-corpus" / "1413703.eaf", scratch / "out.eaf"
    large = lengthened(usual, scratch / "large.eaf", 10)
    for path in (data / "sslc" / "sslc01_023.eaf", usual, large):
        signs = len(signloci.annotate(signloci.read(path, pose=False)).signs)
        about = {"size": f"{path.name}, {signs:,} signs", "units": signs}
        load = partial(pympi.Elan.Eaf, str(path))
        read = partial(signloci.read, path, pose=False)
        yield Case("read ELAN", "library", run=read, peer_name="pympi", peer=load, **about)
        yield Case(
            "read, tag, resolve, write",
            "library",
            run=partial(annotate, path, output),
            peer_name="pympi, load and save only",
            peer=partial(load_and_save, path, output),
            **about,
        )
        yield Case(
            "`annotate --no-pose`",
            "command",
            run=afresh(output, "annotate", path, "--no-pose"),
            **about,
        )
    yield Case("`annotate`, with pose", "command", usual.name, afresh(output, "annotate", usual))
    run = partial(afresh, scratch / "annotated", "annotate", data / "sslc-all", "--jobs")
    size = "every Swedish file"
    yield Case("`annotate` a folder, two cores", "command", size, run(2), "one core", run(1))
