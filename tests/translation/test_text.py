import pytest
from hypothesis import given
from hypothesis import strategies as st

from signloci import conventions
from signloci.translation.spelling import Spelling
from signloci.translation.text import Casing, balanced, detokenize, split_tagged, tokenize


@pytest.mark.parametrize(
    "text",
    [
        '¡Oye! ¿Viste al "gato" (el gris)?',
        "Cuesta 3,50 euros, o un 10%...",
        "Er sagte: „Komm her.“ Dann ging er.",
        "L'eau est à Saint-Denis.",
        "बिल्ली घर में है।",
    ],
)
def test_tokens_join_up_as_they_were_written(text):
    assert detokenize(tokenize(text)) == text


def test_words_are_not_cut_at_accents_or_vowel_signs():
    assert tokenize("¿nin\u0303o? बिल्ली") == ("¿", "niño", "?", "बिल्ली")


@given(st.text("ab ñ.,¿?¡!\"'()-1"))
def test_tokenising_loses_nothing(text):
    assert "".join(tokenize(text)) == text.replace(" ", "")


def test_names_and_german_nouns_keep_their_capital_and_openers_lose_it():
    casing = Casing.learn(map(tokenize, ["Der Hund sieht Lena.", "Heute bellt der Hund."]))
    assert casing.neutral(tokenize("Hund? Der da. Lena!")) == tokenize("Hund? der da. Lena!")
    assert casing.neutral(tokenize("DER HUND")) == ("der", "Hund")
    assert casing.write(tokenize("der Hund bellt. heute")) == "Der Hund bellt. Heute"


def test_a_corpus_without_capitals_gets_none():
    assert Casing.learn([("morgen", "regen")]).write(("heute", "sonne")) == "heute sonne"


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("vienes ?", "¿vienes?"),
        ("¿ vienes", "¿vienes?"),
        ("¿ vienes .", "¿vienes?"),
        ("bien . ven ! !", "bien. ¡ven!"),
        (', " ven ] , .', "ven,"),
        ('dijo " ven " ( ya )', 'dijo "ven" (ya)'),
    ],
)
def test_stray_marks_are_dropped_or_completed(tokens, text):
    assert detokenize(balanced(tokens.split(), inverted_marks=True)) == text


def test_tags_count_only_when_every_token_has_one():
    assert split_tagged("A￨NOUN B￨PROPN￨S").tags == ("NOUN", "PROPN")
    partly = split_tagged("A￨NOUN B")
    assert (partly.tokens, partly.tags) == (("A", "B"), ())


def test_glosses_take_the_case_and_commonest_variant_of_the_corpus():
    spelling = Spelling.learn(["gato2", "gato2", "gato3", "indx.pro:1sg"], conventions.load("lse"))
    glosses = ["GATO", "GATO3", "Gato7(2M)", "INDX.PRO:1sg", "NUBE"]
    assert [spelling.conform(gloss) for gloss in glosses] == [
        "gato2",
        "gato3",
        "gato2",
        "indx.pro:1sg",
        "nube",
    ]
