"""ELAN's tab-delimited text gives what the ELAN file itself gives."""

import random
from itertools import pairwise
from pathlib import Path

import pympi
import pytest
from documents import lines
from eafs import make_eaf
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


FAULTS = Path(__file__).parents[1] / "faults"


def in_full(document):
    return [
        (each.signer, each.translations, [(s.gloss, s.hand) for s in each.signs])
        for each in document.utterances
    ]


def moments(document):
    return [
        time
        for each in (*document.signs, *document.utterances)
        for time in (each.start_ms, each.end_ms)
    ]


@pytest.mark.parametrize(
    "name",
    [
        *("columns-de.txt", "columns-es.txt", "columns-pal.txt", "sliced.txt", "rows-csv.csv"),
        *("repeated-default.txt", "repeated-ids.txt"),
        *("files-rows-inrow.txt", "files-columns-inrow.txt"),
    ],
)
def test_what_elan_itself_exported(data, name):
    exported = signloci.read_all(data / "elan-saved" / name, pose=False)
    originals = ["sslc01_112", "sslc02_191"][: 1 + name.startswith("files")]
    for document, stem in zip(exported, originals, strict=True):
        chosen = ["Glosa_DH S1", "Glosa_DH S2"] if "191" in stem else []  # as were exported
        original = signloci.read(data / f"sslc-all/{stem}.eaf.gz", pose=False, gloss=chosen)
        assert in_full(document) == in_full(original)
        assert moments(document) == pytest.approx(moments(original), abs=39 * ("pal" in name))
        assert document.name == stem or len(originals) == 1
        assert not document.unread
    assert len(exported[0].signs) == 157


def test_repeated_values_and_headings_in_russian():
    assert lines(signloci.read(FAULTS / "repeated-values.tsv")) == ["OTTER SWIM"]
    one, two = signloci.read_all(FAULTS / "russian-export.tsv")
    assert [(each.name, each.signs[0].start_ms) for each in (one, two)] == [
        ("one", 100),
        ("two", 200),
    ]


def exported(tiers, layout, headings=("開始時間 - ミリ秒", "終了時間 - ミリ秒")):
    """As ELAN lays out independent tiers, in a column each."""
    spans = sorted({(start, end) for rows in tiers.values() for start, end, _ in rows})
    if "sliced" in layout:
        spans = list(pairwise(sorted({time for span in spans for time in span})))
    table = [[*headings, *tiers]]
    for start, end in spans:
        cells = [
            next(
                (
                    f"{text} [a{number}{first}]" if "ids" in layout else text
                    for first, last, text in rows
                    if (first, last) == (start, end)
                    or (layout != "plain" and first <= start and end <= last)
                ),
                "",
            )
            for number, rows in enumerate(tiers.values())
        ]
        table += [[str(start), str(end), *cells]] if any(cells) else []
    return "".join("\t".join(row) + "\n" for row in table)


@pytest.mark.parametrize("layout", ["plain", "repeated", "repeated ids", "sliced", "sliced ids"])
@pytest.mark.parametrize("seed", range(6))
def test_every_layout_gives_the_annotations_back(read, tmp_path, layout, seed):
    chance = random.Random(seed)

    def annotations(values, count, longest, offset):
        """Often one after another with no gap, and alike. No two tiers share a boundary."""
        rows, clock = [], offset
        for _ in range(count):
            clock += chance.choice((0, 0, 200))
            rows.append(
                (clock, clock := clock + chance.randrange(100, longest, 10), chance.choice(values))
            )
        return rows

    tiers = {
        "Gloss RH": annotations(["IX", "CAT", "RUN"], 30, 600, 0),
        "Gloss LH": [
            (start, end, f"LIST{n}")
            for n, (start, end, _) in enumerate(annotations("x", 5, 2000, 3))
        ],
        "Translation": [
            (start, end, f"Number {n}.")
            for n, (start, end, _) in enumerate(annotations("x", 6, 3000, 7))
        ],
    }
    original = signloci.read(make_eaf(tmp_path / "t.eaf", tiers), pose=False)
    document = read("out.txt", exported(tiers, layout))
    assert (in_full(document), moments(document)) == (in_full(original), moments(original))


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        (("Begin Time - NTSC", "End Time - NTSC"), "00:00:01:00\t00:10:00:00", (1001, 600_000)),
        (
            ("Begin Time - PAL-50fps", "End Time - PAL-50fps"),
            "00:00:01:01\t00:00:01:49",
            (1020, 1980),
        ),
        (("Heure de début - msec", "Durée - msec"), "1000\t40", (1000, 1040)),
        (("End Time - ss.msec", "Duration - ss.msec"), "3.0\t0.5", (2500, 3000)),
    ],
)
def test_any_choice_of_times(read, headings, cells, expected):
    (sign,) = read("out.txt", "\t".join((*headings, "Gloss")) + f"\n{cells}\tCAT\n").signs
    assert (sign.start_ms, sign.end_ms) == expected


def test_one_transcript_without_glosses_is_reported_and_no_folder_is_named(saved):
    rows = "Gloss\t\t0\t400\tCAT\tC:\\Users\\marta\\a.eaf\n"
    rows += "Notes\t\t0\t9\tsoon\tC:\\Users\\marta\\b.eaf\n"
    (document,) = signloci.read_all(saved("out.txt", rows))
    assert (document.name, document.unread) == ("a", ["b"])
    assert "marta" not in repr((document.notes, document.signs[0].extra, document.source))


def test_annotations_under_headings_as_a_script_writes_them(read):
    rows = [f"{start},{end},{name},{value}" for name, _, start, end, value in ANNOTATIONS]
    check(read("out.csv", "\n".join(["start,end,tier,value", *rows]).replace('"JA', '"""JA"')))


@pytest.mark.parametrize("time", ["", "NaN", "ca. 0"])
def test_a_first_row_without_its_time_is_not_taken_for_a_header(read, time):
    with pytest.raises(SignlociError, match="row 1: this row does not have a tier, its times"):
        read("out.txt", f"Gloss\tAna\t{time}\t400\tCAT\nGloss\tAna\t500\t900\tIX\n")


def test_repeated_values_under_headings_that_a_person_has_changed(read):
    _, *rows = (FAULTS / "repeated-values.tsv").read_text("utf-8").splitlines()
    header = "start\tend\tRH-IDgloss\tLH-IDgloss\tFree Translation"
    assert lines(read("out.tsv", "\n".join([header, *rows]))) == ["OTTER SWIM"]


@pytest.mark.parametrize("number", ["{}.0", "{:,}"])
@pytest.mark.parametrize("by_row", [False, True])
def test_milliseconds_stay_so_however_a_spreadsheet_saves_them(read, number, by_row):
    spans = [(100, 600, "OTTER"), (700, 1300, "SWIM"), (1400, 1900, "IX")]
    text = "" if by_row else "Alkuaika - ms\tLoppuaika - ms\tGloss\n"
    for start, end, gloss in spans:
        cells = ["Gloss"] * by_row + [number.format(start), number.format(end), gloss]
        text += "\t".join(cells) + "\n"
    assert [(s.start_ms, s.end_ms, s.gloss) for s in read("a.tsv", text).signs] == spans


def test_times_are_kept_when_a_person_moves_the_columns(read):
    text = "Gloss\tEndzeit - ss.msec\tAnfangszeit - ss.msec\nOTTER\t0.6\t0.1\nIX\t1.3\t0.7\n"
    assert [(s.start_ms, s.end_ms) for s in read("a.tsv", text).signs] == [(100, 600), (700, 1300)]
