"""Tables as people keep them. All the signing is invented."""

import io
import zipfile
from datetime import datetime, time
from pathlib import Path

import pytest
from documents import lines, plain
from openpyxl import Workbook

import signloci
from signloci.document import Hand
from signloci.support import limits
from signloci.support.errors import SignlociError

CLEAN = "Start,End,Glosa,Español,Notes\n0,900,NIÑO CAER,El niño se cayó,rápido\n1000,2500,SÍ,Sí,\n"


def timeline(document):
    return [(sign.gloss, sign.start_ms, sign.end_ms) for sign in document.signs]


def translations(document):
    return [next(iter(each.translations.values()), "") for each in document.utterances]


def workbook(**sheets):
    book, stream = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_a_row_an_utterance(read):
    document = read("story.csv", CLEAN)
    assert lines(document) == ["NIÑO CAER", "SÍ"]
    first = document.utterances[0]
    assert (first.start_ms, first.end_ms, first.extra) == (0, 900, {"Notes": "rápido"})
    assert first.translations == {"es": "El niño se cayó"}
    assert document.tiers["Glosa"] == "gloss"
    assert document.tiers["Español"] == "translation; language=es"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\n,,,,\n\n"),
        "Glosses\nRecorded in May, by Ana\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("Sí,", "Sí").replace("rápido", "rápido,,"),
        CLEAN.replace("1000,2500", '"1,000","2,500"'),
        CLEAN.replace("\n1000", "\nStart,End,Glosa,Español,Notes\n1000"),
        CLEAN.replace("Start,End,Glosa,Español", "START TIME (ms),end_ms,GLOSA,Espan\u0303ol"),
        CLEAN.replace("Notes\n", "Notes\nms,ms,,,\n") + "1000,3400,,,total\n",
        CLEAN.replace("0,900", "0 ms,0.9s").replace("2500", "2.5E+03"),
    ],
    ids=range(15),
)
def test_as_people_save_it(read, content):
    assert plain(read("a.csv", content).utterances) == plain(read("b.csv", CLEAN).utterances)


@pytest.mark.parametrize(
    ("heading", "start", "end"),
    [
        ("start;end", "61500", "62000"),
        ("start;end", "61500.0", "62000.0"),
        ("start;end", "61.5", "62"),
        ("start;end", "61,500", "62,000"),
        ("start;end", "00:01:01.500", "1:02"),
        ("start (s);end (s)", "61,5", "62"),
        ("onset;duration", "61500", "500"),
        ("onset;duration", "61.5", "0.5"),
    ],
)
def test_times(read, heading, start, end):
    document = read("in.csv", f"gloss;{heading}\nCAT;{start};{end}\n")
    assert timeline(document) == [("CAT", 61500, 62000)]


def test_a_column_a_hand_with_a_two_handed_sign_and_a_held_buoy(read):
    rows = "0,400,CAT,\n450,2000,,LIST\n500,900,RUN,\n2100,2500,BOOK,\n2120,2480,,BOOK\n"
    document = read("in.csv", "start,end,RH,LH\n" + rows, right="rh", left="LH")
    assert [(sign.gloss, sign.hand) for sign in document.signs] == [
        ("CAT", Hand.RIGHT),
        ("RUN", Hand.RIGHT),
        ("LIST", Hand.LEFT),
        ("BOOK", Hand.BOTH),
    ]


def test_a_column_a_hand_without_times(read):
    document = read("in.csv", "Left hand,Right hand\n,CAT\nBOOK,BOOK\nIX,SEE\n")
    assert lines(document) == ["CAT BOOK SEE IX"]


def test_a_row_a_sign_with_ids_written_once(read):
    document = read(
        "in.csv",
        "Sentence,Signer,Hand,Gloss,POS,Translation,Mood\n"
        "1,Ana,R,CAT,NOUN,The cat gave up.,sad\n,,2h,GIVE UP,v,,\n2,Bo,?,YES,,Yes.,\n",
    )
    assert [(each.id, each.signer) for each in document.utterances] == [("1", "Ana"), ("2", "Bo")]
    assert translations(document) == ["The cat gave up.", "Yes."]
    assert [(s.gloss, s.hand, s.upos, s.xpos, s.human, s.extra) for s in document.signs] == [
        ("CAT", Hand.RIGHT, "NOUN", "", {"upos"}, {"Mood": "sad"}),
        ("GIVE UP", Hand.BOTH, "", "v", {"xpos"}, None),
        ("YES", Hand.UNKNOWN, "", "", set(), {"hand": "?"}),
    ]


@pytest.mark.parametrize(
    "rows",
    [
        "0,400,CAT,One.\n500,900,RUN,One.\n1000,1400,DOG,Two.\n1500,1900,SIT,Two.\n",
        "0,400,CAT,One.\n500,900,RUN,\n1000,1400,DOG,Two.\n1500,1900,SIT,\n",
        "0,950,,One.\n950,1900,,Two.\n0,400,CAT,\n500,1000,RUN,\n1000,1400,DOG,\n1500,1900,SIT,\n",
        ",,CAT,One.\n,,RUN,\n,,DOG,Two.\n,,SIT,Two.\n",
    ],
    ids=["repeated", "once", "own rows", "no times"],
)
def test_translations_cut_signs_into_utterances(read, rows):
    document = read("in.csv", "start,end,gloss,translation\n" + rows)
    assert (lines(document), translations(document)) == (["CAT RUN", "DOG SIT"], ["One.", "Two."])


def test_documents_by_column_or_where_the_numbering_starts_again(saved):
    named = saved("a.csv", "file,gloss\ncats,CAT RUN\n,CAT SIT\ndogs,DOG RUN\n")
    assert [(each.name, len(each.signs)) for each in signloci.read_all(named)] == [
        ("cats", 4),
        ("dogs", 2),
    ]
    numbered = saved("b.csv", "ID,gloss\n1,CAT RUN\n2,CAT SIT\n1,DOG RUN\n")
    assert [each.name for each in signloci.read_all(numbered)] == ["b-1", "b-2"]


def test_one_signer_spelt_several_ways_and_numbers_saved_with_a_point(read):
    text = "utterance,signer,gloss\n1.0,ANA,CAT\n1.0,Ana,RUN\n2.0,Ana.,DOG\n2.0,Ana,SIT\n"
    document = read("in.csv", text)
    assert [(each.id, each.signer) for each in document.utterances] == [("1", "Ana"), ("2", "Ana")]


def test_a_translation_spread_over_the_rows_of_an_utterance(read):
    document = read("in.csv", "utterance,gloss,English\n1,IX,This\n1,BE,is\n1,GOOD,good\n")
    assert translations(document) == ["This is good"]


def test_a_repeated_number_does_not_turn_sentences_into_glosses(read):
    document = read("in.csv", "ID,gloss\n1,CAT RUN\n1,CAT SIT\n2,DOG RUN\n")
    assert len(document.signs) == 6


def test_rows_that_could_be_signs_or_utterances_say_how_they_were_read(read):
    document = read("in.csv", "gloss\nCAT\nGIVE UP\nDOG\nRUN\nSIT\n")
    assert len(document.signs) == 5
    assert "each row was read as one sign" in document.notes[0]


def test_bars_with_bare_quotation_marks_and_no_times(read):
    text = 'name|start|end|speaker|orth|translation\na|-1|-1|S1|REGEN -PLUSPLUS|"viel\n'
    text += 'b|-1|-1|S2|SONNE|sonne"\n'
    document = read("in.csv", text)
    assert (lines(document), translations(document)) == (
        ["REGEN -PLUSPLUS", "SONNE"],
        ['"viel', 'sonne"'],
    )
    assert [(u.id, u.signer, u.start_ms) for u in document.utterances] == [
        ("a", "S1", None),
        ("b", "S2", None),
    ]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("\n,,\n", {}, "empty"),
        (
            "who,from,to,Thing\nA,0,400,CAT\n",
            {},
            "no gloss column found among 'who', 'from', 'to', 'Thing'",
        ),
        ("CAT RUN,The cat runs.\n", {}, "no row of column names"),
        ("gloss,text\n", {}, "no glosses under 'gloss'"),
        (CLEAN, {"gloss": "Sign"}, "no column 'Sign'"),
        (CLEAN, {"translation": "English"}, "no column 'English'"),
        (CLEAN.replace("Sí,", "Sí, claro,x"), {}, "row 3: there are 6 cells"),
        (CLEAN.replace("Sí,", '"Sí,'), {}, "quotation mark is not closed"),
        (CLEAN.replace("2500", "soon"), {}, "row 3: 'soon' is not a time"),
        (CLEAN.replace("2500", "950"), {}, "row 3: it ends at 950"),
        ("gloss,start,end\nCAT,12,20\n", {}, "seconds, frames or milliseconds"),
        ("gloss\nCAT\n#NAME?\n", {}, "row 3: a spreadsheet"),
        ("gloss" + ",a" * 2000, {}, "limit of .* 2,000 columns"),
    ],
    ids=range(13),
)
def test_bad_tables(read, content, options, cause):
    with pytest.raises(SignlociError, match=cause):
        read("bad.csv", content, **options)


def test_a_workbook_with_clock_times_numbers_and_text_taken_for_formulas(read):
    rows = [
        ["Story one"],
        [],
        ["Gloss", "Start", "End"],
        ["CAT", time(0, 0, 1, 500_000), time(0, 0, 2)],
        [3, time(0, 0, 2), time(0, 0, 3), "a remark"],
        ["=-PLUSPLUS", time(0, 0, 3), time(0, 0, 4)],
        ["=X", time(0, 0, 4), time(0, 0, 5)],
    ]
    document = read("book.xlsx", workbook(About=[["Made by Ana"]], Data=rows))
    assert timeline(document) == [
        ("CAT", 1500, 2000),
        ("3", 2000, 3000),
        ("-PLUSPLUS", 3000, 4000),
        ("=X", 4000, 5000),
    ]
    assert (document.name, document.signs[1].extra) == ("book", {"column 4": "a remark"})
    assert "Sheet 'About' was not read" in document.notes[0]


def test_each_sheet_is_a_document(saved):
    path = saved(
        "book.xlsx", workbook(Cats=[["gloss"], ["CAT"]], Dogs=[["gloss"], ["DOG"]], New=[["gloss"]])
    )
    assert [each.name for each in signloci.read_all(path)] == ["book-Cats", "book-Dogs"]


def test_bad_workbooks(read, monkeypatch):
    whole = workbook(Data=[["gloss"], ["CAT"], [datetime(2001, 4, 1)]])
    for content, cause in (
        (whole[:900], "damaged"),
        (b"gloss\n", "not an Excel"),
        (whole, "sheet 'Data', row 3"),
    ):
        with pytest.raises(SignlociError, match=cause):
            read("bad.xlsx", content)
    monkeypatch.setattr(limits, "TABLE_ROWS", 2)
    with pytest.raises(SignlociError, match="limit of 2 rows"):
        read("long.xlsx", whole)


def test_a_workbook_that_unpacks_past_the_limit(read, monkeypatch):
    stream = io.BytesIO(workbook(Data=[["gloss"], ["CAT"]]))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2 * limits.MEGABYTE))
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MEGABYTE)
    with pytest.raises(SignlociError, match="unpacks to more than the limit of 1 MB"):
        read("large.xlsx", stream.getvalue())


def test_real_tables(data):
    videos = signloci.read_all(data / "isignos/raw_glosses.csv", pose=False)
    assert (len(videos), sum(len(each.utterances) for each in videos)) == (7, 1017)
    assert (videos[0].convention, list(videos[0].utterances[0].translations)) == (
        "lse",
        ["en", "es"],
    )
    path = data / "phoenix/PHOENIX-2014-T.dev.corpus.csv"
    weather = signloci.read(path, pose=False)
    rows = [line.split("|") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    assert lines(weather) == [" ".join(row[5].split()) for row in rows]
    assert (weather.convention, translations(weather)) == (
        "phoenix",
        [row[6].strip() for row in rows],
    )


FAULTS = Path(__file__).parents[1] / "faults"


def test_utterances_too_short_for_their_signs_are_not_taken_for_milliseconds():
    with pytest.raises(SignlociError, match="0 to 65 could be seconds, frames or milliseconds"):
        signloci.read(FAULTS / "frames.csv")


def test_a_table_as_pandas_writes_it(read):
    assert lines(signloci.read(FAULTS / "unnamed-first-column.csv")) == ["OTTER IX"]
    with pytest.raises(SignlociError, match="among 'Thing', 'Clip'"):
        read("in.csv", ",Thing,Clip\n0,otter,a.mp4\n1,fish,b.mp4\n")


def test_a_hidden_sheet_is_left_out_with_a_note():
    document = signloci.read(FAULTS / "hidden.xlsx", pose=False)
    assert (lines(document), document.unread) == (["CAT"], ["old"])
    assert document.notes == ["Sheet 'old' was not read: it is hidden."]


def test_columns_with_unknown_names_are_told_by_their_cells(read):
    document = read("in.csv", "Nr,Von,Bis,Zeichen\n1,0.1,0.4,KATZE\n2,0.5,0.9,IX\n3,1,1.4,HAUS\n")
    assert timeline(document) == [("KATZE", 100, 400), ("IX", 500, 900), ("HAUS", 1000, 1400)]
    assert "Column 'Von' was read as start, by what it holds." in document.notes


def test_times_in_frames_are_not_dropped_in_silence(read):
    document = read("in.csv", "gloss,start_frame,end_frame\nCAT,0,70\nIX,80,150\n")
    assert timeline(document) == [("CAT", None, None), ("IX", None, None)]
    assert "The signs have no times: 'start_frame', 'end_frame'" in document.notes[0]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("right hand,left hand,both", [("", "right"), ("", "left"), ("", "both")]),
        ("Gloss D,Gloss G,Gloss both", [("", "right"), ("", "left"), ("", "both")]),
        ("RH Ana,LH Ana,RH Ben", [("Ana", "right"), ("Ana", "left"), ("Ben", "right")]),
    ],
)
def test_no_column_of_glosses_is_left_out(read, header, expected):
    document = read("in.csv", f"{header}\nCAT,,\n,LIST,\n,,BOOK\n")
    assert [(sign.signer, sign.hand) for sign in document.signs] == expected


def test_a_column_that_only_looks_like_glosses(read):
    beside = read("in.csv", "gloss,Gloss Italiano\nCAT,GATTO\nRUN,CORRERE\n")
    assert (lines(beside), beside.signs[0].extra) == (["CAT RUN"], {"Gloss Italiano": "GATTO"})
    apart = read("in.csv", "gloss,Guest\nCAT,\n,DOG\n")
    assert "though they look like them: 'Guest'" in apart.notes[0]
    with pytest.raises(SignlociError, match="no column 'Gest' among 'gloss', 'Guest'"):
        read("in.csv", "gloss,Guest\nCAT,\n,DOG\n", gloss=["gloss", "Gest"])


def test_options_for_utterances_role_shift_and_other_columns(read):
    text = "start,end,gloss,Part,Acting\n0,400,CAT,x,\n500,900,IX,y,cat\n1500,1900,RUN,y,cat\n"
    assert lines(read("in.csv", text, pause=0.5)) == ["CAT IX", "RUN"]
    document = read("in.csv", text, utterance="part", role_shift="acting", tier="acting")
    assert lines(document) == ["CAT", "IX RUN"]
    assert [sign.role_shift for sign in document.signs] == ["", "cat", "cat"]
    assert document.other_tiers[0].spans == [(500, 900, "cat"), (1500, 1900, "cat")]
    assert "--pause" in read("in.csv", "gloss\nCAT\n", pause=0.5).notes[0]


def test_a_tables_tags_are_kept_under_any_convention(read):
    document = read("in.csv", "gloss,POS\nBOOK,VERB\nIX-1p,Pronoun\n", convention="asl")
    assert [(s.upos, s.xpos) for s in document.signs] == [("VERB", ""), ("", "Pronoun")]


def test_a_table_as_r_writes_it_with_no_name_above_the_row_numbers(read):
    document = read(
        "in.tsv", '"gloss"\t"text"\n"1"\t"CAT IX"\t"A cat."\n"2"\t"DOG RUN"\t"A dog."\n'
    )
    assert lines(document) == ["CAT IX", "DOG RUN"]


def test_hands_as_a_pair_of_letters_and_a_single_column_of_times(read):
    document = read("in.csv", "time,gloss,hand\n0.5,CAT,D\n1.5,BOOK,G\n2.5,IX,D\n")
    expected = [("right", 500), ("left", 1500), ("right", 2500)]
    assert [(sign.hand, sign.start_ms) for sign in document.signs] == expected


def test_a_column_that_is_only_carried_along_is_reported(read):
    text = "gloss,gaze,empty\nCAT,up,\nIX,down,\n"
    assert (read("in.csv", text).unread, read("in.csv", text, tier="gaze").unread) == (["gaze"], [])


@pytest.mark.parametrize("mark", ",.")
def test_thousands_that_are_grouped_in_most_rows(read, mark):
    rows = "0;400;CAT\n1_000;1_400;IX\n2_000;2_400;RUN\n".replace("_", mark)
    assert [sign.end_ms for sign in read("in.csv", "start;end;gloss\n" + rows).signs] == [
        400,
        1400,
        2400,
    ]
