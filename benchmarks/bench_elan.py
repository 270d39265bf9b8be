"""ELAN files through the library and the command, one at a time and as a corpus."""

import copy
import re
import shutil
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


def cases(data, scratch):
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
    signs = len(signloci.read(usual, pose=False).signs)
    for copies in (18, 183):
        corpus = scratch / f"corpus{copies}"
        corpus.mkdir()
        for number in range(copies):
            shutil.copy(usual, corpus / f"{number}.eaf")
        run = partial(afresh, scratch / "annotated", "annotate", corpus, "--jobs")
        size = f"{copies} files, {copies * signs:,} signs"
        yield Case(
            "`annotate` a folder, two cores",
            "command",
            size,
            run(2),
            "one core",
            run(1),
            copies * signs,
        )
