"""`table`: its rows, whose labels they are, mentions, and the files that it writes."""

import csv

import duckdb
import pandas as pd
import pytest
from openpyxl import load_workbook
from transcripts import elan, invented, saved

import signloci
from signloci import SignlociError, mentions
from signloci.corpus import saving
from signloci.document import Author, Layer, edits, view

pytestmark = pytest.mark.filterwarnings("ignore:No points", "ignore:.*[Nn]o pose")

FIXED = (
    "document utterance signer participant start_ms end_ms duration_ms hand gloss lexical kind "
    "person number locus upos chain referent function confidence checked"
)


def test_a_row_for_each_sign_in_the_transcripts_order():
    document = signloci.annotate(signloci.demo_document())
    frame = signloci.table(document)
    assert set(FIXED.split()) <= set(frame.columns)
    assert frame.select("signer", "duration_ms", "gloss", "person", "referent").rows() == [
        (s.signer, s.end_ms - s.start_ms, s.gloss, s.reading.person, s.referent or None)
        for s in document.signs
    ]


def test_a_document_is_annotated_in_memory_and_the_callers_own_is_left_alone():
    document = signloci.demo_document()
    document.signs[1].upos = "SYM"
    frame = signloci.table(document)
    assert frame["upos"].null_count() == 0 and frame["chain"].null_count() < len(frame)
    assert frame.drop_nulls("checked").select("upos", "checked").rows() == [("SYM", "upos")]
    assert not any(sign.chain for sign in document.signs)
    assert signloci.table(document, annotate=False)["chain"].null_count() == len(frame)


@pytest.mark.parametrize("extension", ["eaf", "csv", "conllu", "jsonl"])
def test_the_labels_that_a_file_has_are_used(tmp_path, extension):
    """The paper's resolver made them, and the default one would make others."""
    document = signloci.annotate(signloci.demo_document(), resolver="paper")
    document.signs[1].upos = "SYM"
    signloci.write(document, path := tmp_path / f"story.{extension}")
    frame = signloci.table(path)
    assert frame["referent"].to_list() == [sign.referent or None for sign in document.signs]
    assert frame.drop_nulls("checked").select("upos", "checked").rows() == [("SYM", "upos")]
    again = signloci.table(path, resolver="loci")
    assert again["referent"].to_list() != frame["referent"].to_list() and again["upos"][1] == "SYM"


def test_two_documents_of_one_name_stay_apart(tmp_path):
    saved(tmp_path / "a" / "story.jsonl", "A: CAT")
    saved(tmp_path / "b" / "story.jsonl", "A: DOG")
    assert signloci.table(tmp_path)["document"].to_list() == ["a/story", "b/story"]
    both = [invented("story", "A: CAT"), invented("story", "A: DOG")]
    assert signloci.table(both)["document"].to_list() == ["story", "story (2)"]


def test_one_transcript_that_is_given_twice_is_pointed_out(tmp_path):
    for name in "story.jsonl", "annotated.conllu":
        saved(tmp_path / name, "A: CAT IX SLEEP")
    with pytest.warns(UserWarning, match="the same signs, and both are counted"):
        signloci.count([tmp_path / "story.jsonl", tmp_path / "annotated.conllu"])


def test_a_file_that_cannot_be_read_is_never_passed_over_in_silence(cli, tmp_path):
    elan(tmp_path / "in" / "good.eaf", {"A": "KATZE1 $INDEX1"})
    (tmp_path / "in" / "bad.eaf").write_text("<ANNOTATION_DOCUMENT")
    result = cli("count", tmp_path / "in", "-o", tmp_path / "chart.svg")
    assert result.exit_code == 1 and "bad.eaf" in result.stderr
    assert "could not be read: bad.eaf" in (tmp_path / "chart.svg").read_text("utf-8")
    with pytest.raises(SignlociError, match=r"bad\.eaf"):
        signloci.count(tmp_path / "in")


def test_an_input_is_not_overwritten(cli, tmp_path):
    path = saved(tmp_path / "story.csv", "A: CAT IX")
    before = path.read_bytes()
    assert cli("table", path, "-o", path).exit_code == 1
    assert path.read_bytes() == before


def test_a_table_in_the_corpus_folder_is_not_taken_for_a_transcript(cli, tmp_path):
    elan(tmp_path / "story.eaf", {"A": "KATZE1 $INDEX1"})
    cli("table", tmp_path, "-o", tmp_path / "table.csv")
    cli("count", tmp_path, "--by", "gloss", "-o", tmp_path / "counts.csv")
    cli("search", "[]", tmp_path, "-o", tmp_path / "hits.xlsx")
    assert cli("table", tmp_path, "-o", tmp_path / "again.parquet").exit_code == 0
    assert len(duckdb.read_parquet(str(tmp_path / "again.parquet"))) == 2


def test_mentions_as_reference_tracking_studies_code_them():
    document = invented(
        "story",
        "A: ANNA/PROPN/c1 CAT/NOUN/c2 SEE/VERB",
        "B: YES/INTJ",
        "A: IX/PRON/c2 DOG/NOUN/c3 IX/DET/c3",
        "A: RAIN/VERB",
        "A: IX/PRON/c1",
        "B: IX/PRON/c1 IX/PRON/c3",
    )
    frame = signloci.table(document, rows="mentions")
    distances = ("distance_signs", "distance_utterances", "distance_seconds", "referents_between")
    assert frame.select("mention", "form", "status", *distances, "named_signs_ago").rows() == [
        ("ANNA", "name", "introduced", None, None, None, None, None),
        ("CAT", "noun", "introduced", None, None, None, None, None),
        ("IX", "point", "maintained", 3, 2, 3.5, 0, 3),  # B's YES does not break A's turn
        ("DOG", "noun", "introduced", None, None, None, None, None),
        ("IX", "point", "maintained", 1, 0, 0.5, 0, 1),
        ("IX", "point", "reintroduced", 8, 4, 8.0, 2, 8),
        ("IX", "point", "maintained", 1, 1, 1.5, 0, 9),
        ("IX", "point", "reintroduced", 4, 3, 5.0, 1, 5),
    ]
    assert frame["signer"].to_list() == list("AAAAAABB")


def test_a_verbs_arguments_and_a_phrase_are_mentions_with_their_own_checking():
    document = invented("story", "A: MY/DET OLD/ADJ SISTER/NOUN DOG/NOUN/c2 GIVE/VERB ASK/VERB")
    signs = document.signs
    mentions.assign(signs, {"c1": [(0, 2)]})
    signs[4].set_label("arguments", "c1>c2")
    signs[4].human |= {"arguments"}
    edits.take(document)
    suggested = Layer(Author("model", "mine"), {"arguments": {signs[5].id: ">c1"}})
    document.layers = [*document.layers, suggested]
    view.show(document)
    frame = signloci.table(document, rows="mentions")
    is_checked = frame["checked"].str.contains("chain")
    assert frame.select("mention", "form", "argument", "chain", is_checked).rows() == [
        ("MY OLD SISTER", "noun", None, "c1", True),
        ("DOG", "noun", None, "c2", True),
        ("GIVE", "verb argument", "from", "c1", True),
        ("GIVE", "verb argument", "to", "c2", True),
        ("ASK", "verb argument", "to", "c1", False),
    ]
    assert signloci.table(document)["arguments"].to_list()[4:] == ["c1>c2", ">c1"]


AWKWARD = ["=1+1", "-PLUSPLUS", "@b", "+X", "APRIL1", 'a"b,c', "手", "https://example.org"]


@pytest.fixture
def written(cli, tmp_path):
    document = invented("=story", "A: " + " ".join("X" * len(AWKWARD)))
    for sign, gloss in zip(document.signs, AWKWARD, strict=True):
        sign.gloss = gloss
    document.utterances[0].translations["en"] = '=HYPERLINK("x")\nsecond line'
    signloci.write(document, tmp_path / "story.jsonl")

    def write(extension):
        path = tmp_path / f"table.{extension}"
        assert cli("table", tmp_path / "story.jsonl", "-o", path).exit_code == 0
        return path

    return write


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_no_cell_of_delimited_text_is_a_formula(written, extension, separator):
    path = written(extension)
    with path.open(encoding="utf-8-sig", newline="") as stream:
        cells = [cell for row in csv.reader(stream, delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    frame = pd.read_csv(path, sep=separator)
    assert list(frame["gloss"]) == [f"'{gloss}" for gloss in AWKWARD[:5]] + AWKWARD[5:]
    assert frame.columns[0] == "document" and frame["duration_ms"].sum() == 400 * len(AWKWARD)


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(written):
    cells = {
        column[0].value: column[1:] for column in load_workbook(written("xlsx")).active.columns
    }
    assert [(c.value, c.data_type) for c in cells["gloss"]] == [(gloss, "s") for gloss in AWKWARD]
    assert {cell.data_type for cell in (*cells["document"], *cells["translation"])} == {"s"}
    assert cells["duration_ms"][0].value == 400


def test_parquet_is_read_by_duckdb(written):
    table = duckdb.read_parquet(str(written("parquet")))
    assert table.select("gloss, duration_ms").fetchall() == [(gloss, 400) for gloss in AWKWARD]


def test_more_rows_than_excel_holds_are_refused(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_EXCEL_ROWS", 1)
    result = cli("table", saved(tmp_path / "a.jsonl", "A: CAT IX"), "-o", tmp_path / "t.xlsx")
    assert result.exit_code == 1 and ".parquet" in result.stderr
    assert not (tmp_path / "t.xlsx").exists()
