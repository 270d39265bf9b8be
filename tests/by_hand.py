"""Editing a transcript as a person does in a spreadsheet, ELAN or a text editor.

Nothing here uses signloci. A sign is named by its place in order of time.
"""

import csv
import json
import re
import unicodedata
from contextlib import contextmanager
from urllib.parse import quote
from uuid import uuid4

from eafs import referring
from lxml import etree

FORMATS = ("eaf", "csv", "conllu", "jsonl")


def opened(path):
    kinds = {".eaf": Elan, ".csv": Sheet, ".conllu": Conllu, ".jsonl": JsonLines}
    return kinds[path.suffix](path)


def decompose(path):
    """As some programs on macOS save accents."""
    path.write_bytes(unicodedata.normalize("NFD", path.read_bytes().decode()).encode())


class Sheet:
    def __init__(self, path):
        self.path = path

    def read(self):
        with self.path.open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream))

    @contextmanager
    def rows(self, quoting=csv.QUOTE_MINIMAL):
        yield (rows := self.read())
        names = dict.fromkeys(name for row in rows for name in row)
        with self.path.open("w", encoding="utf-8-sig", newline="") as stream:
            writer = csv.DictWriter(stream, names, quoting=quoting)
            writer.writeheader()
            writer.writerows(rows)

    def label(self, place, field, value):
        with self.rows() as rows:
            rows[place][field] = value

    def confirm(self, place, field):
        with self.rows() as rows:
            rows[place]["checked"] += f" {field}"

    def retype(self, place, gloss):
        self.label(place, "gloss", gloss)

    def move_end(self, place, by):
        with self.rows() as rows:
            column = "end_ms" if "end_ms" in rows[place] else "end"
            rows[place][column] = int(rows[place][column]) + by

    def save(self):
        with self.rows(csv.QUOTE_ALL):
            pass


class Elan:
    def __init__(self, path):
        self.path = path

    @contextmanager
    def tree(self):
        yield (tree := etree.parse(self.path))
        tree.write(self.path, encoding="utf-8", xml_declaration=True)

    def _sign(self, tree, place):
        tiers = tree.xpath(
            "TIER[@TIER_ID=../TIER[starts-with(@TIER_ID,'signloci upos')]/@PARENT_REF]"
        )
        signs = [each for tier in tiers for each in tier.iter("ALIGNABLE_ANNOTATION")]
        return sorted(signs, key=lambda each: int(self._slot(each, 1).get("TIME_VALUE")))[place]

    def _slot(self, sign, end):
        return sign.xpath("//TIME_SLOT[@TIME_SLOT_ID=$id]", id=sign.get(f"TIME_SLOT_REF{end}"))[0]

    def _value(self, tree, place, field):
        sign = self._sign(tree, place)
        id, parent = sign.get("ANNOTATION_ID"), sign.getparent().getparent().get("TIER_ID")
        (tier,) = tree.xpath("TIER[@TIER_ID=$name]", name=f"signloci {field} ({parent})")
        if not tier.xpath("*/*[@ANNOTATION_REF=$id]", id=id):
            tier.append(etree.fromstring(referring(f"a{uuid4().int % 10**9}", id, "")))
        return tier.xpath("*/*[@ANNOTATION_REF=$id]/ANNOTATION_VALUE", id=id)[0]

    def label(self, place, field, value):
        with self.tree() as tree:
            self._value(tree, place, field).text = value

    def confirm(self, place, field):
        with self.tree() as tree:
            value = self._value(tree, place, "checked")
            value.text = f"{value.text or ''} {field}"

    def retype(self, place, gloss):
        with self.tree() as tree:
            self._sign(tree, place)[0].text = gloss

    def move_end(self, place, by):
        with self.tree() as tree:
            slot = self._slot(self._sign(tree, place), 2)
            slot.set("TIME_VALUE", str(int(slot.get("TIME_VALUE")) + by))

    def save(self):
        """ELAN indents, and numbers the time slots anew."""
        with self.tree() as tree:
            slots = sorted(tree.iter("TIME_SLOT"), key=lambda each: int(each.get("TIME_VALUE")))
            ids = {each.get("TIME_SLOT_ID"): f"ts{n}" for n, each in enumerate(slots, 1)}
            for each in tree.iter("TIME_SLOT", "ALIGNABLE_ANNOTATION"):
                for name in each.keys():  # noqa: SIM118
                    if name.startswith("TIME_SLOT_"):
                        each.set(name, ids[each.get(name)])
            etree.indent(tree, "    ")


class Conllu:
    def __init__(self, path):
        self.path = path

    @contextmanager
    def word(self, place):
        """Its ten columns, with MISC as a dictionary."""
        lines = self.path.read_text("utf-8").split("\n")
        at = [at for at, line in enumerate(lines) if re.match(r"\d+\t", line)][place]
        *columns, misc = lines[at].split("\t")
        items = dict(item.split("=", 1) for item in misc.split("|"))
        yield columns, items
        misc = "|".join(f"{key}={value}" for key, value in items.items() if value)
        lines[at] = "\t".join([*columns, misc])
        self.path.write_text("\n".join(lines), "utf-8")

    def label(self, place, field, value):
        with self.word(place) as (columns, items):
            if field == "upos":
                columns[3] = value or "_"
            elif field == "chain":
                items["Entity"] = value and f"(d1.{value}--1)"
            else:
                items[field.title()] = re.sub("[%|=]", lambda found: quote(found[0]), value)

    def confirm(self, place, field):
        with self.word(place) as (_, items):
            items["Checked"] = ",".join(filter(None, (items.get("Checked"), field)))

    def retype(self, place, gloss):
        with self.word(place) as (columns, _):
            columns[1] = gloss

    def move_end(self, place, by):
        with self.word(place) as (_, items):
            items["AlignEnd"] = int(items["AlignEnd"]) + by

    def save(self):
        text = self.path.read_text("utf-8")
        self.path.write_text(text, "utf-8", newline="\r\n")


class JsonLines:
    def __init__(self, path):
        self.path = path

    @contextmanager
    def sign(self, place):
        document = json.loads(self.path.read_bytes())
        yield [sign for each in document["utterances"] for sign in each.get("signs", ())][place]
        self.path.write_text(json.dumps(document) + "\n")

    def label(self, place, field, value):
        with self.sign(place) as sign:
            (sign["more"] if field in sign.get("more", ()) else sign)[field] = value

    def confirm(self, place, field):
        with self.sign(place) as sign:
            sign["human"] = [*sign.get("human", ()), field]

    def retype(self, place, gloss):
        self.label(place, "gloss", gloss)

    def move_end(self, place, by):
        with self.sign(place) as sign:
            sign["end_ms"] += by

    def save(self):
        with self.sign(0):
            pass
