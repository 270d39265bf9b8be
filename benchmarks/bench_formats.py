"""Reading and writing each format but ELAN, beside a library that only parses or prints it."""

import csv
import io
import json
from functools import partial

import conllu
from harness import Case, command
from lxml import etree
from msgspec.structs import replace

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


def cases(data, scratch):
    for name in ("ud-sign/ssp_lse-ud-test.conllu", "spanish/ancora.conllu.gz"):
        yield reading("read a treebank", data / name, *PEERS["conllu"])
    phoenix = data / "phoenix" / "PHOENIX-2014-T.train.corpus.csv"
    yield reading("read a table", phoenix, PEERS["csv"][0], partial(parse_csv, delimiter="|"))
    yield reading("read SignStream", data / "ncslgr" / "boston-la.xml", "lxml only", etree.parse)
    yield reading("read gloss text", data / "dgs-parallel" / "dgs_glosses_train_upper.txt.gz")
    one = signloci.annotate(signloci.read(data / "dgs-corpus" / "1413703.eaf", pose=False))
    for copies in (1, 10):
        documents = [replace(one, name=str(number)) for number in range(copies)]
        signs = copies * len(one.signs)
        for name, peer in PEERS.items():
            run = partial(dump, documents, name)
            yield Case(f"write .{name}", "library", f"{signs:,} signs", run, units=signs)
            signloci.write(documents, path := scratch / f"annotated{copies}.{name}")
            yield reading(f"read .{name}", path, *peer)
    run = command("convert", phoenix, "-o", scratch / "phoenix.txt")
    yield Case("`convert` a table to gloss text", "command", phoenix.name, run)
