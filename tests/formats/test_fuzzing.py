"""Damaged files are read or refused with one clear error, and never crash a reader."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from eafs import eaf_text
from formats.test_elan_export import a_row_an_annotation, exported
from formats.test_subtitles import SRT, VTT

import signloci

FAULTS = Path(__file__).parents[1] / "faults"
TIERS = {"Gloss D": [(0, 400, "CAT"), (400, 900, "IX")], "Gloss G": [(300, 800, "IX")]}
TIERS["Text"] = [(0, 950, "A cat.")]
SEEDS = {
    "a.srt": SRT,
    "a.vtt": VTT + "\n02:00.000 --> 02:01.000\n<v Ana>CAT RUN\n",
    "rows.txt": '"#a.eaf"\n' + a_row_an_annotation(["clock", "s", "frames"]),
    "sliced.txt": exported(TIERS, "sliced"),
    "ids.txt": exported(TIERS, "repeated ids"),
    "frames.txt": "Begin - PAL\tEnd - PAL\tGloss\tFile\na.eaf\n00:00:01:02\t00:00:02:24\tCAT\n",
    "long.csv": "file,tier,start,end,value\na,Gloss,0,400,CAT\na,Translation,0,900,A cat.\n",
    "unnamed.csv": ",from,to,Thing,Gloss Ben\n0,0,400,CAT,\n1,500,900,IX,\n2,900,1400,RUN,DOG\n",
    "hands.csv": "time,gloss,hand,file\n0.5,CAT,D,/home/a.eaf\n1.5,IX,G,/home/b.eaf\n",
    "repeats.tsv": "start\tend\tRH\tLH\n0\t900\tCAT\t\n100\t800\tCAT\tCAT\n900\t1300\tIX\t\n",
    "numbered.eaf": eaf_text({"H1": [*TIERS["Gloss D"], (900, 999, "RUN")], "H2": [(0, 9, "CAT")]}),
    **{
        name: (FAULTS / name).read_text("utf-8")
        for name in ("russian-export.tsv", "hands-dg.eaf", "portuguese.eaf", "rename-edited.eaf")
    },
}
PIECES = [*'\t\n,;"-:. 09²٣', "", "", " - ", "-->", "-1", "1e999", "9" * 30, "a.eaf", "[a1]", "<v "]
PIECES += ["Gloss", "left", "tier", "signer", "NOTE", "\0", "\ufeff", "NA", "1.5", "00:00:00:00"]
OPTIONS = [{}, {}, {"pause": 0.1}, {"tier": "gloss"}, {"utterance": "Text"}, {"gloss": "Gloss"}]
ROUNDS = int(os.environ.get("SIGNLOCI_FUZZ_ROUNDS", 100))


def damaged(text, chance):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(parts) or 1)
        stop = start + chance.choice((0, 1, 1, 1, 5, 30))
        again = parts[chance.randrange(len(parts) or 1) :][: chance.choice((1, 20))]
        parts[start:stop] = chance.choice(([chance.choice(PIECES)], again, []))
    return "".join(parts)


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(saved, name):
    chance, read = random.Random(name), 0
    for _ in range(ROUNDS):
        path = saved(name, damaged(SEEDS[name], chance))
        with suppress(signloci.SignlociError):
            documents = signloci.read_all(path, pose=False, **chance.choice(OPTIONS))
            assert all(sign.gloss.strip() for each in documents for sign in each.signs)
            read += 1
    assert read
