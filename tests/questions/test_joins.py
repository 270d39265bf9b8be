"""Tiers, metadata and lexicons: joined to the right signs, with none multiplied or dropped."""

import pytest
from openpyxl import Workbook
from transcripts import elan, invented

import signloci
from signloci import SignlociError

pytestmark = pytest.mark.filterwarnings("ignore:No points", "ignore:.*[Nn]o pose")

NAMED = [
    invented("one", "A: IX CAT", "B: YES", participants={"A": "ber-01", "B": "ber-02"}),
    invented("007", "A: IX", participants={"A": "ber-02"}),
]
UNNAMED = [invented("one", "S1: IX", "S2: YES"), invented("two", "S1: CAT IX")]


@pytest.fixture
def sheet(tmp_path):
    def write(text, encoding="utf-8", name="sheet.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_a_tier_joins_by_overlap_for_the_right_signer(tmp_path):
    gaze = {
        "Eye gaze_A": [(0, 300, "down"), (300, 1500, "left")],
        "Eye gaze_B": [(900, 2000, "addressee")],
        "Topic": [(0, 900, "pets")],
    }
    path = elan(tmp_path / "story.eaf", {"A": "KATZE1 $INDEX1 MÜDE1", "B": "JA1 GUT1"}, gaze)
    frame = signloci.table(path, tier=["Eye gaze", "Topic"]).sort("signer", "start_ms")
    assert frame.select("gloss", "Eye gaze", "Topic").rows() == [
        ("KATZE1", "left", "pets"),
        ("$INDEX1", "left", None),
        ("MÜDE1", None, None),
        ("JA1", None, "pets"),
        ("GUT1", "addressee", None),
    ]
    found = signloci.search('[eye_gaze="left" & kind="point"]', path, tier="Eye gaze")
    assert found["hit"].to_list() == ["$INDEX1"]
    frame = signloci.count(path, where='[kind="point"]', by="eye gaze", tier="Eye gaze")
    assert frame.select("Eye gaze", "count", "signs").rows()[1] == ("left", 1, 2)


def test_a_tier_that_some_files_lack_is_reported_and_one_that_all_lack_is_an_error(tmp_path):
    elan(tmp_path / "with.eaf", {"A": "KATZE1"}, {"Topic": [(0, 900, "pets")]})
    elan(tmp_path / "without.eaf", {"A": "HUND1"})
    with pytest.warns(UserWarning, match="Topic is not in without"):
        assert signloci.table(tmp_path, tier="Topic")["Topic"].to_list() == ["pets", None]
    with pytest.raises(SignlociError, match=r"(?s)'Topik'.*Topic"):
        signloci.table(tmp_path, tier="Topik")


def test_a_further_column_of_a_table_is_a_tier(sheet):
    path = sheet("gloss,start_ms,end_ms,gaze\nIX,0,400,left\nCAT,500,900,\n")
    assert signloci.table(path, tier="gaze")["gaze"].to_list() == ["left", None]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("participant,age,región\nber-01,25,Köln\nber-02,61,Berlin\n", "utf-8"),
        ("Participant ID;age;región\r\nBER-01 ;25;Köln\r\n;;\r\nber-02;61;Berlin\r\n", "cp1252"),
        ("Our signers\n\nage\tSigner\tregión\n25\tber-01\tKöln\n61\tber-02\tBerlin\n", "utf-16"),
        ("Teilnehmer,age,región\nber-01,25,Köln\nber-02,61,Berlin\nber-02,61,\n", "utf-8-sig"),
    ],
)
def test_metadata_by_participant_as_people_save_it(sheet, text, encoding):
    frame = signloci.table(NAMED, metadata=sheet(text, encoding))
    assert frame.select("age", "región").rows() == [(25, "Köln")] * 2 + [(61, "Berlin")] * 2


def test_metadata_by_document_from_a_workbook_and_from_a_second_sheet(sheet, tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    for row in ("File", "Text type"), ("C:\\corpus\\One.eaf", "story"), (7, "interview"):
        (book["data"] if "data" in book else book.create_sheet("data")).append(row)
    book.save(tmp_path / "files.xlsx")
    ages = sheet("participant,age\nber-01,25\nber-02,61\n")
    frame = signloci.count(
        NAMED, by=["text_type", "age:30"], metadata=[tmp_path / "files.xlsx", ages]
    )
    assert frame.select("Text type", "age", "count").rows() == [
        ("interview", "30 or more", 1),
        ("story", "under 30", 2),
        ("story", "30 or more", 1),
    ]


def test_keys_without_a_match_are_named_on_both_sides(sheet):
    with pytest.warns(UserWarning) as caught:
        frame = signloci.table(NAMED, metadata=sheet("participant,age\nber-01,25\nber-20,61\n"))
    assert frame["age"].to_list() == [25, 25, None, None]
    assert [str(each.message) for each in caught if "sheet.csv" in str(each.message)] == [
        "sheet.csv has no row for ber-02.",
        "Rows of sheet.csv that match no transcript: ber-20.",
    ]


def test_rows_that_disagree_multiply_nothing_and_neither_wins(sheet):
    path = sheet("participant,age,city\nber-01,25,Bonn\nber-01,26,Bonn\nber-02,61,Ulm\n")
    with pytest.warns(UserWarning, match="disagree.*ber-01"):
        frame = signloci.table(NAMED, metadata=path)
    assert frame.select("age", "city").rows() == [(None, "Bonn")] * 2 + [(61, "Ulm")] * 2


def test_s1_needs_its_document_and_can_then_be_given_a_participant(sheet):
    with pytest.raises(SignlociError, match="S1 of one document is not S1 of another"):
        signloci.table(UNNAMED, metadata=sheet("signer,age\nS1,25\nS2,61\n"))
    path = sheet("document,signer,participant,age\none,S1,Ana,25\none,S2,Bo,61\ntwo,S1,Bo,61\n")
    frame = signloci.count(UNNAMED, by="age", metadata=path)
    assert frame.select("age", "count", "signers").rows() == [(25, 1, 1), (61, 3, 1)]


def test_a_sheet_about_other_people_is_an_error_with_examples(sheet):
    with pytest.raises(SignlociError, match="such as ber-01 or ber-02"):
        signloci.table(NAMED, metadata=sheet("participant,age\nhh-01,25\n"))


def test_metadata_in_the_corpus_folder_is_no_transcript(sheet, tmp_path):
    elan(tmp_path / "story.eaf", {"A": "KATZE1"})
    frame = signloci.table(tmp_path, metadata=sheet("document,topic\nstory,pets\n"))
    assert frame["topic"].to_list() == ["pets"]


def test_a_signbank_export_joins_by_its_annotation_gloss(sheet):
    path = sheet(
        "Signbank ID,Lemma ID Gloss (Dutch),Annotation ID Gloss (English),"
        "Annotation ID Gloss (Dutch),Strong Hand,Number\n"
        "1,KAT,CAT-A,KAT-A,5,x\n2,KAT,CAT-B,KAT-B,B,x\n3,CAFÉ,PUB,CAFÉ,C,x\n4,HOND,DOG,HOND,B,x\n"
    )
    document = invented("story", "A: KAT-A kat-b KAT-A* KAT-C KAT-C CAFE\u0301 VIS")
    with pytest.warns(UserWarning) as caught:
        frame = signloci.table(document, lexicon=path)
    assert frame["Strong Hand"].to_list() == ["5", "B", "5", None, None, "C", None]
    assert frame["number"].null_count() == 7 and "lexicon_Number" in frame.columns
    notes = " ".join(str(each.message) for each in caught)
    assert "no entry for 2 of 6 glosses (3 signs). Most frequent first: KAT-C, VIS." in notes


def test_each_hands_tier_joins_to_that_hands_signs(tmp_path):
    more = {
        "Lexem_Gebärde_l_A": [(200, 600, "$INDEX1")],
        "Handshape_r_A": [(0, 800, "flat")],
        "Handshape_l_A": [(300, 600, "index")],
    }
    frame = signloci.table(elan(tmp_path / "story.eaf", {"A": "HAUS1"}, more), tier="Handshape")
    assert frame.select("gloss", "Handshape").rows() == [("HAUS1", "flat"), ("$INDEX1", "index")]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("24.0", "67.0"), [24, 67]),
        (("1,75", "1,6"), [1.75, 1.6]),
        (("1.1", "1.10"), ["1.1", "1.10"]),
        (("007", "8"), ["007", "8"]),
        (("2,500", "3,000"), ["2,500", "3,000"]),
        (("K\u00f6ln", "Ko\u0308ln"), ["Köln", "Köln"]),
    ],
)
def test_cells_are_numbers_only_where_that_is_sure(sheet, typed, expected):
    path = sheet("participant;value\nber-01;{}\nber-02;{}\n".format(*typed))
    values = signloci.table(NAMED, metadata=path)["value"].to_list()[1:3]
    assert repr(values) == repr(expected)


def test_likely_slips_in_a_sheet_are_pointed_out(sheet):
    people = [invented(name, "A: IX", participants={"A": name}) for name in ("ana", "ben", "cem")]
    path = sheet("participant,age,city\nana,24,Berlin\nben,about 30,berlin\ncem,51,Kiel\n")
    with pytest.warns(UserWarning, match="sheet.csv, column") as notes:
        signloci.table(people, metadata=path)
    said = " ".join(str(note.message) for note in notes)
    assert "not numbers: about 30." in said and "counted apart: Berlin / berlin." in said


@pytest.mark.parametrize("extension", ["eaf", "conllu", "jsonl"])
def test_participants_survive_our_own_outputs(tmp_path, extension):
    for document in NAMED:
        signloci.write(document, tmp_path / f"{document.name}.{extension}")
    frame = signloci.count(tmp_path, by="participant")
    assert frame.select("participant", "count").rows() == [("ber-01", 2), ("ber-02", 2)]


def test_signers_without_a_code_are_pointed_out(cli, tmp_path):
    signloci.write(UNNAMED, tmp_path / "both.jsonl")
    assert "3 signers have no participant's code" in cli("count", tmp_path).stderr
