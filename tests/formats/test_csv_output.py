import csv
import io

import pytest
from documents import dumped, lines, plain, round_trip
from invented import signed

import signloci
from signloci.document import Document, Sign, Utterance

COLUMNS = (
    "document utterance signer start_ms end_ms hand gloss lexical kind upos chain referent "
    "function confidence"
)


def rows_of(documents):
    data = dumped(documents, "csv")
    assert data.startswith(b"\xef\xbb\xbf")  # or else Excel shows NIÑO as NIÃ‘O
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))


def saved_again(rows, delimiter=","):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return stream.getvalue()


def test_one_row_a_sign_with_the_fixed_columns():
    document = signed("A: KATZE1A*=c1 $INDEX1=c1 B: JA1")
    document.utterances.insert(1, Utterance([], "B", translations={"de": "Hm."}))
    rows = rows_of([document])
    assert list(rows[0])[:14] == COLUMNS.split()
    assert [list(row.values())[:11] for row in rows] == [
        ["invented", "1", "A", "0", "400", "", "KATZE1A*", "KATZE", "lexical", "", "c1"],
        [
            "invented",
            "1",
            "A",
            "500",
            "900",
            "",
            "$INDEX1",
            document.signs[1].lexical,
            "point",
            "",
            "c1",
        ],
        ["invented", "3", "B", "1000", "1400", "", "JA1", "JA", "lexical", "", ""],
    ]


@pytest.mark.parametrize("text", ["-PLUSPLUS", "=X", "+1", "@b", "'=X", "APRIL1", "1-2", "007"])
def test_what_excel_would_run_or_convert_stays_text_and_reads_back(tmp_path, text):
    sign = Sign(text, referent=text, mouthing=text, extra={text: text})
    document = Document(name="a", utterances=[Utterance([sign], translations={"en": text})])
    (row,) = rows_of([document])
    assert {row[key] for key in ("gloss", "referent", "translation_en", f"'{text}")} == {f"'{text}"}
    (found,) = round_trip([document], tmp_path / "out.csv")
    assert (found.signs[0].gloss, found.signs[0].extra) == (text, {text: text})
    assert found.utterances[0].translations == {"en": text}


@pytest.mark.parametrize("gloss", ["5", "'TIL", "MARKT1", "$INDEX1", "INDX.PRO:1sg", "MAIS1"])
def test_other_glosses_are_as_typed(gloss):
    document = Document(name="a", utterances=[Utterance([Sign(gloss)])])
    assert rows_of([document])[0]["gloss"] == gloss


def test_unknown_columns_are_written_back_whichever_document_has_them(read, tmp_path):
    by_sign = read("a.csv", "gloss,Mood,kind\nCAT,sad,pet\nRUN,,\n")
    by_utterance = read("b.csv", "gloss,Scene,English\nDOG RUN,park,A dog runs.\n")
    rows = rows_of([by_sign, by_utterance])
    assert [(row["Mood"], row["extra:kind"], row["Scene"]) for row in rows] == [
        ("sad", "pet", ""),
        ("", "", ""),
        ("", "", "park"),
        ("", "", ""),
    ]
    first, second = round_trip([by_sign, by_utterance], tmp_path / "out.csv")
    assert first.signs[0].extra == {"Mood": "sad", "kind": "pet"}
    assert (second.utterances[0].extra, second.signs[0].extra) == ({"Scene": "park"}, None)


def test_sorted_and_saved_with_semicolons_it_is_the_same_document(read):
    document = signloci.annotate(signed("A: MÄDCHEN1 $INDEX1 KOMMEN1 B: $INDEX1 ALT1"))
    rows = rows_of([document])
    before = read("a.csv", saved_again(rows))
    for row in rows:
        row["confidence"] = row["confidence"].replace(".", ",")
    rows.sort(key=lambda row: row["gloss"])
    after = read("b.csv", saved_again(rows, ";").encode("cp1252"))
    assert plain(after.utterances) == plain(before.utterances)
    assert not any(sign.human for sign in after.signs)


@pytest.mark.parametrize("missing", ["NA", "nan"])
def test_saved_by_r_or_pandas_it_is_the_same_document(read, missing):
    rows = rows_of([signloci.annotate(signed("A: NA1 KATZE1 $INDEX1 $GEST-OFF B: NA"))])
    before = read("a.csv", saved_again(rows))
    filled = [{key: cell or missing for key, cell in row.items()} for row in rows]
    after = read("b.csv", saved_again(filled))
    assert plain(after.utterances) == plain(before.utterances)
    assert after.signs[0].lexical == after.signs[-1].gloss == "NA"


def test_a_new_row_and_a_new_column(read):
    rows = [row | {"Check": ""} for row in rows_of([signed("A: KATZE1 KOMMEN1")])]
    rows.insert(1, dict.fromkeys(rows[0], "") | {"gloss": "ALT1", "Check": "ask"})
    document = read("a.csv", saved_again(rows))
    assert lines(document) == ["KATZE1 ALT1 KOMMEN1"]
    assert (document.signs[1].extra, document.signs[1].signer) == ({"Check": "ask"}, "A")


def test_two_documents_of_one_name_stay_apart(tmp_path):
    found = round_trip([signed("A: KATZE1"), signed("A: HUND1")], tmp_path / "out.csv")
    assert [each.name for each in found] == ["invented", "invented (2)"]
