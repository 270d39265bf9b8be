"""Gloss text, and parallel files."""

import gzip

import pytest
from documents import dumped, lines

from signloci import pairs, pipeline
from signloci.document import Document, Sign, Utterance
from signloci.support import limits
from signloci.support.errors import SignlociError

GLOSSES = "CAT SLEEP\n\nIX DOG SEE\n"
TEXT = "The cat sleeps.\nYes.\nIt sees a dog.\n"


def test_empty_lines_keep_their_place(read):
    document = read("in.txt", GLOSSES + "\n")
    assert lines(document) == ["CAT SLEEP", "", "IX DOG SEE", ""]
    assert dumped([document], "txt").decode() == GLOSSES + "\n"


@pytest.mark.parametrize("space", ["  ", "\t", "\xa0"])
def test_any_space_parts_glosses(read, space):
    assert lines(read("in.txt", f"SIGN{space}RIGHT \r\nA{space}B\r\n")) == ["SIGN RIGHT", "A B"]


def test_a_quoted_meaning_and_unbalanced_marks(read):
    document = read("in.txt", '5"no idea" A(B C" "D E"\n')
    assert [sign.gloss for sign in document.signs] == ['5"no idea"', "A(B", 'C"', '"D', 'E"']


def test_each_sign_is_written_as_one_token():
    signs = [Sign("GIVE UP"), Sign("A\nB"), Sign("C￨D", upos="NOUN")]
    assert dumped([Document(name="", utterances=[Utterance(signs)])], "txt") == b"GIVE_UP A_B C|D\n"


def test_features_are_a_persons_and_are_written_back(read):
    text = "LUIS￨PROPN￨S CAER￨VERBCL CASA￨NOUN￨O YA\n"
    document = read("in.txt", text)
    assert [
        (each.gloss, each.upos, each.xpos, each.name, each.human) for each in document.signs
    ] == [
        ("LUIS", "PROPN", "", "S", {"upos", "name"}),
        ("CAER", "", "VERBCL", "", {"xpos"}),
        ("CASA", "NOUN", "", "", {"upos"}),
        ("YA", "", "", "", set()),
    ]
    assert dumped([document], "txt").decode() == text


def test_too_many_signs_or_none(read, monkeypatch):
    with pytest.raises(SignlociError, match="empty"):
        read("in.txt", " \n\n")
    monkeypatch.setattr(limits, "DOCUMENT_SIGNS", 4)
    with pytest.raises(SignlociError, match="limit of 4 signs"):
        read("in.txt", GLOSSES)


def test_translations_after_a_tab_are_not_taken_for_glosses(read):
    with pytest.raises(SignlociError, match="no row of column names"):
        read("in.txt", "CAT SLEEP\tThe cat sleeps.\nDOG\tA dog.\n")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("names", "language"),
    [
        (("train.gloss", "train.en"), "en"),
        (("a.txt", "b.txt"), "und"),
        (("es_gloss.txt", "es_english.txt"), "en"),
    ],
)
def test_two_files_in_either_order(saved, order, names, language):
    paths = [saved(name, text) for name, text in zip(names, (GLOSSES, TEXT), strict=True)]
    (document,) = pipeline.read_pairs(paths[::order])
    assert lines(document) == GLOSSES.splitlines()
    assert [each.translations for each in document.utterances] == [
        {language: line} for line in TEXT.splitlines()
    ]


def test_the_text_keeps_its_tags_and_pairs_mix_with_other_files(saved):
    table = saved("more.txt", "gloss\ttranslation\nDOG RUN\tA dog runs.\n")
    glosses = saved("a.txt.gz", gzip.compress("gato￨NOUN\n".encode()))
    text = saved("b.txt", "Un￨DET gato￨NOUN .￨PUNCT\n\n")
    found = pipeline.read_pairs([text, table, glosses])
    assert [each.utterances[0].translations["und"] for each in found] == [
        "A dog runs.",
        "Un￨DET gato￨NOUN .￨PUNCT",
    ]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ({"a.txt": GLOSSES, "b.txt": TEXT + "More.\n"}, "a.txt has 3 lines, but .*b.txt has 4"),
        ({"a.txt": "cat sleep\n", "b.txt": "the cat sleeps\n"}, "cannot tell which"),
        ({"a.txt": GLOSSES}, "no file to pair it with"),
        ({"a.txt": GLOSSES, "b.txt": ""}, "b.txt: the file is empty"),
        ({"a.csv": "gloss\nCAT\n"}, "no translations"),
    ],
)
def test_files_that_make_no_pairs(saved, contents, cause):
    with pytest.raises(SignlociError, match=cause):
        pipeline.read_pairs([saved(name, text) for name, text in contents.items()])


@pytest.mark.parametrize(
    ("text", "glosses", "language", "count"),
    [
        ("isignos/eslse_dev_es.txt", "isignos/eslse_dev_gloss_pos_tagged.txt", "es", 475),
        ("dgs-parallel/german_dev.txt.gz", "dgs-parallel/dgs_glosses_dev_upper.txt.gz", "de", 4470),
    ],
)
def test_real_pairs_also_under_names_that_tell_nothing(data, saved, text, glosses, language, count):
    (named,) = pipeline.read_pairs([data / text, data / glosses])
    assert (len(named.utterances), list(named.utterances[0].translations)) == (count, [language])
    paths = [
        saved(f"{n}{each[each.index('.') :]}", (data / each).read_bytes())
        for n, each in enumerate((text, glosses))
    ]
    assert lines(pipeline.read_pairs(paths)[0]) == lines(named)


@pytest.mark.parametrize("mark", "|/")
def test_tags_after_a_plain_mark(read, tmp_path, mark):
    tagged = "CAT￨NOUN AND/OR￨CCONJ\n\nIDA￨PROPN￨S JUMP￨VERBCL\n"
    assert dumped([read("in.txt", tagged.replace("￨", mark))], "txt").decode() == tagged
    (path := tmp_path / "system.txt").write_text(tagged.replace("￨", mark))
    assert pairs.lines_to_score(path) == ["CAT AND/OR", "", "IDA JUMP"]


def test_a_slash_in_a_few_glosses_is_not_a_tag(read):
    assert lines(read("in.txt", "PIECE/PART CAT IX/DET DOG SEE")) == [
        "PIECE/PART CAT IX/DET DOG SEE"
    ]


@pytest.mark.parametrize(
    ("line", "lexical", "persons"),
    [
        ("PNT[la loutre] [PAS ENCORE] PNT[MOI]", "PNT PAS ENCORE MOI", [3, 1]),
        ("IX(a mãe) VER IX(eu)+", "IX VER EU", [3, 1]),
        ("os:minun talo os:", "MINUN TALO OS", [1, 3]),
        ("학교1 가다12 IX", "학교 가다 IX", [3]),
    ],
)
def test_points_and_variants_as_people_type_them(read, line, lexical, persons):
    document = read("in.txt", line)
    assert " ".join(sign.lexical for sign in document.signs) == lexical
    assert [sign.reading.person for sign in document.points] == persons


def test_polish_is_not_taken_for_german(read):
    assert read("in.txt", "JA IŚĆ PO CHLEB IX DOM").language == "pl"


def turns(document):
    return [
        (
            each.id,
            each.signer,
            " ".join(sign.gloss for sign in each.signs),
            *each.translations.values(),
        )
        for each in document.utterances
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Ana: IX-1 CAT\nSEE\nBen: YES\n",
            [("1", "Ana", "IX-1 CAT"), ("2", "Ana", "SEE"), ("3", "Ben", "YES")],
        ),
        ("(7) IX CAT\n(8a) 3 DOG\n", [("7", "", "IX CAT"), ("8a", "", "3 DOG")]),
        (
            "4. A: IX-1 SEE\n‘I see it.’\n\n5. B: YES\nYes.\n",
            [("4", "A", "IX-1 SEE", "‘I see it.’"), ("5", "B", "YES", "Yes.")],
        ),
        (
            "I see it.\nIX-1 SEE\nYou go home.\nIX-2 GO\n",
            [("1", "", "IX-1 SEE", "I see it."), ("2", "", "IX-2 GO", "You go home.")],
        ),
        (
            "os: saukko uida\nSaukko ui joessa.\n",
            [("1", "", "os: saukko uida", "Saukko ui joessa.")],
        ),
    ],
)
def test_numbers_names_and_translations_are_no_signs(read, text, expected):
    assert turns(read("in.txt", text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "os: saukko\nos: uida\n",
        "G: CAT\nG: DOG G: SEE\n",
        "1. PLACE WIN\nCAT SEE\n",
        "saukko uida\nMaija katsoa saukko\n",
    ],
)
def test_glosses_that_only_resemble_those_stay(read, text):
    assert lines(read("in.txt", text)) == text.splitlines()
