"""Reading and writing each format but ELAN, beside a library that only parses or prints it."""

import csv
import io
import json
import shutil
from functools import partial

import conllu
from harness import Case, command
from lxml import etree

import signloci
from signloci import formats
from signloci.formats.options import ReadOptions
from signloci.support import files


def read(path):
    return formats.read(path, ReadOptions())


def dump(documents, name):
    return sum(map(len, formats.dump(documents, name)))


def parse_conllu(path):
    return conllu.parse(files.read_bytes(path).decode())


def parse_csv(path, delimiter=","):
    text = io.StringIO(path.read_text(encoding="utf-8-sig"), newline="")
    return list(csv.DictReader(text, delimiter=delimiter))


def parse_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


PEERS = {
    "conllu": ("conllu", parse_conllu),
    "csv": ("csv.DictReader, cells only", parse_csv),
    "jsonl": ("json, dictionaries only", parse_jsonl),
}


def reading(work, path, peer_name="", peer=None):
    signs = sum(len(document.signs) for document in read(path))
    size = f"{path.name}, {signs:,} tokens"
    run, other = partial(read, path), peer and partial(peer, path)
    return Case(work, "library", size, run, peer_name, other, signs)


def for_each(work, items):
    """A `run` that keeps no result, as a loop over a corpus does."""

    def run():
        for item in items:
            work(item)

    return run


def folder_cases(data, scratch):
    """Our own output for different ordinary files: the first 80 Swedish transcripts."""
    (folder := scratch / "swedish-inputs").mkdir()
    for packed in sorted(data.glob("sslc-all/*.eaf.gz"))[:80]:
        shutil.copy(packed, folder)
    written = {}
    for name in PEERS:
        command("annotate", folder, "-o", scratch / f"swedish-{name}", "--to", name)()
        written[name] = sorted((scratch / f"swedish-{name}").glob(f"*.{name}"))
    documents = [signloci.read_all(path, pose=False) for path in written["jsonl"]]
    signs = sum(len(document.signs) for each in documents for document in each)
    size = f"80 Swedish files, {signs:,} signs"
    for name, (peer_name, peer) in PEERS.items():
        run = for_each(partial(dump, name=name), documents)
        yield Case(f"write .{name}", "library", size, run, units=signs)
        run = for_each(partial(signloci.read_all, pose=False), written[name])
        other = for_each(peer, written[name])
        yield Case(f"read .{name}", "library", size, run, peer_name, other, signs)


def cases(data, scratch):
    for name in ("ud-sign/ssp_lse-ud-test.conllu", "spanish/ancora.conllu.gz"):
        yield reading("read a treebank", data / name, *PEERS["conllu"])
    phoenix = data / "phoenix" / "PHOENIX-2014-T.train.corpus.csv"
    yield reading("read a table", phoenix, PEERS["csv"][0], partial(parse_csv, delimiter="|"))
    yield reading("read SignStream", data / "ncslgr" / "boston-la.xml", "lxml only", etree.parse)
    yield reading("read gloss text", data / "dgs-parallel" / "dgs_glosses_train_upper.txt.gz")
    yield from folder_cases(data, scratch)
    run = command("convert", phoenix, "-o", scratch / "phoenix.txt")
    yield Case("`convert` a table to gloss text", "command", phoenix.name, run)
