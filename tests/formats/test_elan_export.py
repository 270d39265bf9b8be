"""ELAN's tab-delimited text gives what the ELAN file itself gives."""

import pympi
import pytest
from documents import lines
from lxml import etree

import signloci
from signloci.support.errors import SignlociError

ANNOTATIONS = [
    ("GlossR S1", "Ana", 0, 400, "KAT"),
    ("GlossR S1", "Ana", 500, 900, "3"),
    ("GlossL S1", "Ana", 520, 880, "3"),
    ("GlossR S2", "Bo", 61000, 61400, '"JA'),
    ("TranslationNarrow S1", "Ana", 0, 1000, "Drie katten."),
    ("Remarks", "", 0, 400, "slow"),
]
STYLES = {
    "ms": str,
    "s": lambda ms: str(ms / 1000),
    "clock": lambda ms: f"00:{ms // 60000:02}:{ms % 60000 / 1000:06.3f}",
    "frames": lambda ms: f"00:{ms // 60000:02}:{ms % 60000 // 1000:02}:{ms % 1000 // 40:02}",
}


def a_row_an_annotation(styles, *, participant=True, duration=True, file=()):
    rows = []
    for tier, who, start, end, value in ANNOTATIONS:
        moments = (start, end, end - start) if duration else (start, end)
        times = [STYLES[style](moment) for moment in moments for style in styles]
        rows.append("\t".join([tier, *[who] * participant, *times, value, *file]) + "\n")
    return "".join(rows)


def check(document):
    assert [(s.gloss, s.signer, s.start_ms, s.end_ms, s.hand) for s in document.signs] == [
        ("KAT", "S1", 0, 400, "right"),
        ("3", "S1", 500, 900, "both"),
        ('"JA', "S2", 61000, 61400, "right"),
    ]
    assert document.convention == "ngt"
    assert list(document.utterances[0].translations.values()) == ["Drie katten."]
    assert document.signs[0].extra == {"Remarks": "slow"}


@pytest.mark.parametrize("styles", [["clock", "s"], ["ms"], ["s"], ["clock", "s", "ms", "frames"]])
@pytest.mark.parametrize(("participant", "duration"), [(True, True), (False, True), (False, False)])
def test_a_row_an_annotation(read, styles, participant, duration):
    media = '"#file:///C:/a.mp4 -- offset: 0, duration: 00:01:02.000 / 62.000 / 62000"\n\n'
    check(
        read(
            "out.txt",
            media + a_row_an_annotation(styles, participant=participant, duration=duration),
        )
    )


@pytest.mark.parametrize("repeated", [False, True])
def test_a_column_a_tier(read, repeated):
    tiers = list(dict.fromkeys(tier for tier, *_ in ANNOTATIONS))
    rows = {}
    for tier, _, start, end, value in ANNOTATIONS:
        rows.setdefault((start, end), {})[tier] = value
    if repeated:
        spanning = rows.pop((0, 1000))
        rows = {span: row | spanning if span[0] < 1000 else row for span, row in rows.items()}
    heading = [f"{each} - ss.msec" for each in ("Begin Time", "End Time", "Duration")]
    body = [
        [*map(STYLES["s"], (start, end, end - start)), *(row.get(tier, "") for tier in tiers)]
        for (start, end), row in sorted(rows.items())
    ]
    check(read("out.txt", "".join("\t".join(row) + "\n" for row in [heading + tiers, *body])))


def test_several_files_in_one_export(saved):
    text = "".join(
        a_row_an_annotation(["ms"], file=(name, f"C:/{name}")) for name in ("a.eaf", "b.eaf")
    )
    first, second = signloci.read_all(saved("out.txt", text))
    assert (first.name, second.name) == ("a", "b")
    check(second)


def test_tier_names_of_ones_own_and_times_in_frames(read):
    text = "Mine\t\t0\t400\tcat\nMine\t\t500\t900\trun\n"
    with pytest.raises(SignlociError, match="no gloss tier found among 'Mine'"):
        read("out.txt", text)
    assert lines(read("out.txt", text, gloss="Mine")) == ["cat run"]
    with pytest.raises(SignlociError, match="not in frames"):
        read("out.txt", a_row_an_annotation(["frames"]))


def test_written_as_elan_again_it_has_every_tier_and_is_valid(read, data, tmp_path):
    signloci.write(read("out.txt", a_row_an_annotation(["ms"])), path := tmp_path / "again.eaf")
    etree.XMLSchema(file=str(data / "elan-schema/EAFv3.0.xsd")).assertValid(etree.parse(path))
    assert pympi.Elan.Eaf(str(path)).get_annotation_data_for_tier("Remarks") == [(0, 400, "slow")]


@pytest.mark.parametrize("name", ["sslc/sslc01_023.eaf", "dgs-corpus/1413485.eaf"])
def test_a_real_transcript_exported(data, read, name):
    eaf = pympi.Elan.Eaf(str(data / name))
    rows = [
        f"{tier}\t\t{start / 1000}\t{end / 1000}\t{value}\n"
        for tier in eaf.get_tier_names()
        for start, end, value, *_ in eaf.get_annotation_data_for_tier(tier)
    ]
    exported, original = read("out.txt", "".join(rows)), signloci.read(data / name, pose=False)
    assert lines(exported) == lines(original)
    assert [(s.hand, s.second_gloss) for s in exported.signs] == [
        (s.hand, s.second_gloss) for s in original.signs
    ]
