import pytest
from hypothesis import given
from hypothesis import strategies as st

import signloci
from signloci import conventions, tagging
from signloci.document import UPOS, Document
from signloci.tagging import lexicon, wordlists


def tags(document):
    tagging.tag(document)
    return " ".join(sign.upos for sign in document.signs)


@pytest.mark.parametrize(
    ("convention", "glosses", "expected"),
    [
        ("lse", "INDX.PRO:1sg AYER SN:Eva CASA2 GRANDE COMPRAR", "PRON ADV PROPN NOUN ADJ VERB"),
        ("lse", "cl.e(2):GATO-saltar cl.d(C):jarra-forma INDX.LOC TRES", "VERB NOUN ADV NUM"),
        ("lse", "gato-subir-tejado gato-en-tejado telefono", "VERB NOUN NOUN"),
        ("dgs", "ICH1 WOLKE1A* SEHEN1 KANN1 NICHT3 BERLIN1", "PRON NOUN VERB AUX PART PROPN"),
        ("dgs", "I1 TO-WORK1 WORK2 $NAME $PROD $GEST^", "PRON VERB NOUN PROPN VERB INTJ"),
        ("swl", "PRO1 HUND KÖPA LUND@en GLAD", "PRON NOUN VERB PROPN ADJ"),
        ("asl", "IX-1p ns-BOSTON i:GIVE:j TEACH+AGENT LIKE+NEG", "PRON PROPN VERB NOUN VERB"),
        ("bsl", "PT:PRO1SG HAVE BIG2 HOUSE DSEW(2)-MOVE", "PRON VERB ADJ NOUN VERB"),
        ("auslan", "PT:LOC CHILD EAT G(CA):CHILD-LOOKS-UP", "ADV NOUN VERB VERB"),
        ("phoenix", "HEUTE SUED SCHOEN KOENNEN SCHNEIEN", "ADV NOUN ADJ AUX VERB"),
        ("ngt", "GISTEREN FIETS-A KOPEN #JAN", "ADV NOUN VERB PROPN"),
        ("lsf", "PNT[MOI] HIER [GRAND] ECOLE VOIR MANGE PAS", "PRON ADV ADJ NOUN VERB VERB ADV"),
        ("lsf", "CHAT SOURD POUVOIR RIRE DEUX OUI", "NOUN ADJ AUX VERB NUM INTJ"),
        ("lsf", "AUJOURD’HUI A-CÔTÉ [IL-Y-A] ELEVE MEME", "ADV ADV VERB NOUN ADV"),
        ("libras", "IX(eu) ONTEM CASA GRANDE COMPRAR NAO", "PRON ADV NOUN ADJ VERB ADV"),
        ("finsl", "os:minä eilen iso talo ostaa _kvkt", "PRON ADV ADJ NOUN VERB VERB"),
        ("plain", "KATZE SCHLAFEN GESTERN", "NOUN VERB ADV"),
        ("plain", "КОШКА 12", "NOUN NUM"),
    ],
)
def test_every_convention_is_tagged_without_training(document, convention, glosses, expected):
    assert tags(document(glosses, convention)) == expected


def test_the_second_gloss_settles_a_german_word_that_is_noun_or_verb(document):
    signed = document("ICH1 ESSEN1 ESSEN2", "dgs")
    for sign, english in zip(signed.signs, ("I1", "TO-EAT1", "FOOD2"), strict=True):
        sign.second_gloss = english
    assert tags(signed) == "PRON VERB NOUN"


@pytest.mark.parametrize(
    ("translation", "expected"),
    [("We had a plan.", "NOUN"), ("We planned it.", "VERB"), ("We want to plan.", "VERB")],
)
def test_the_translation_shows_how_a_word_is_used(document, translation, expected):
    signed = document("PLAN", "asl")
    signed.utterances[0].translations = {"en": translation}
    assert tags(signed) == expected


@pytest.mark.parametrize(
    ("translation", "expected"),
    [("We met Zorb.", "PROPN"), ("It is a zorb.", "NOUN"), ("We met Zorbinsky.", "NOUN")],
)
def test_a_capital_in_the_translation_shows_a_name(document, translation, expected):
    signed = document("fs-ZORB", "asl")
    signed.utterances[0].translations = {"en": translation}
    assert tags(signed) == expected


@pytest.mark.parametrize(
    ("glosses", "expected"),
    [
        ("PNT[MOI] [VOIR] [PERSONNE] PNT[chat] [PETIT]", "PRON VERB NOUN PRON ADJ"),
        ("IX(eu) COMPRAR CASA IX(ela) FELIZ", "PRON VERB NOUN PRON ADJ"),
        ("os:minä ostaa talo os: hyvä", "PRON VERB NOUN PRON ADJ"),
    ],
)
def test_french_portuguese_and_finnish_files_need_no_option(tmp_path, glosses, expected):
    (path := tmp_path / "invented.txt").write_text(glosses, encoding="utf-8")
    assert tags(signloci.read(path)) == expected


def test_names_are_marked_in_bies(document):
    signed = document("DL:EVA DL:SOLER DL:IGLESIAS-X VER SN:Eva SN:Leo\nDL:EVA DL:EVA\nDL:PEDRO")
    for sign in signed.signs[:3]:
        sign.upos, sign.human = "PROPN", frozenset({"upos"})
    tagging.tag(signed)
    assert [sign.name for sign in signed.signs] == ["B", "I", "E", "", "S", "S", "S", "S", "S"]


def test_a_persons_labels_are_kept_even_if_empty(document):
    signed = document("CASA|VERB CASA SN:Eva")
    signed.signs[1].human = frozenset({"upos"})
    signed.signs[2].human = frozenset({"name"})
    tagging.tag(signed)
    assert [(sign.upos, sign.name) for sign in signed.signs] == [
        ("VERB", ""),
        ("", ""),
        ("PROPN", ""),
    ]
    assert [sign.tag_confidence is None for sign in signed.signs] == [True, True, False]


def test_a_corpus_tag_decides_upos_where_the_convention_maps_it(document):
    signed = document("HOUSE|Verb HOUSE|Mystery", "asl")
    assert tags(signed) == "VERB NOUN"
    assert [sign.xpos for sign in signed.signs] == ["Verb", "Mystery"]
    assert signed.signs[0].tag_confidence == 1
    assert "upos" not in signed.signs[0].human


def test_a_guess_is_less_confident_than_a_known_word(document):
    signed = document("ESCRIBIR QWZRTO")
    tagging.tag(signed)
    known, guessed = (sign.tag_confidence for sign in signed.signs)
    assert known > 0.85 > 0.7 > guessed


@pytest.mark.parametrize("convention", ["swl", "lse"])
def test_a_document_without_signs(convention):
    assert tagging.predict(Document(name="empty", convention=convention)).upos == []
    assert tagging.tag_lines([[], []], convention=convention) == [[], []]


@given(
    st.lists(st.lists(st.text('ABÑé$*^-+.:@()1" ', max_size=9), max_size=4), max_size=3),
    st.sampled_from(conventions.NAMES),
)
def test_any_gloss_gets_a_tag(lines, convention):
    found = tagging.tag_lines(lines, convention=convention)
    assert list(map(len, found)) == list(map(len, lines))
    assert all(tag in UPOS for line in found for tag in line)


def test_a_word_list_is_built_from_a_treebank_and_a_dictionary():
    rows = [("Wolf", "Wolf", "PROPN"), ("der", "der", "DET"), ("läuft", "laufen", "VERB")] * 15
    treebank = ["# text = invented", *(f"1\t{f}\t{le}\t{tag}\t_" for f, le, tag in rows), ""]
    dictionary = "Wolf /v/ <n, masc>\nloup\nUlm /u/ <n>\nUlm\nschön /s/ <adj>\nbeau\n\n"
    senses = wordlists.senses_of(dictionary.split("\n"))
    known = lexicon.Lexicon(wordlists.build("de", list(wordlists.words_of(treebank)), senses))
    expected = {"wolf": "NOUN", "ulm": "PROPN", "läuft": "VERB", "schoen": "ADJ", "kann": "AUX"}
    assert {word: UPOS[known.get(word).argmax()] for word in expected} == expected
    assert UPOS[known.after("der").argmax()] == "VERB"
    assert known.get("lauf") is None


def test_what_ships_is_small_and_credited():
    shipped = [path for path in lexicon.FOLDER.iterdir() if path.name != "CREDITS.md"]
    credits = (lexicon.FOLDER / "CREDITS.md").read_text(encoding="utf-8")
    assert all(f"`{path.name}`" in credits for path in shipped)
    assert sum(path.stat().st_size for path in shipped) < 10 * 2**20
