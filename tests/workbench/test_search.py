"""Searching a layer over all transcripts, and downloading the table."""

import csv
import io

import pytest
from eafs import GERMAN, RIGHT, eaf_text

FIRST = {
    RIGHT: [
        (0, 400, "FUSSBALL1"),
        (500, 900, "$INDEX1"),
        (1000, 1400, "WEISS1"),
        (1500, 1900, "C++"),
    ],
    GERMAN: [(0, 2000, "Der Fußball ist weiß, ganz WEISS.")],
}
SECOND = {RIGHT: [(0, 400, "TRAINER1"), (500, 900, "$INDEX1"), (1000, 1400, "FUSSBALL2")]}


@pytest.fixture
def ana(study):
    study.upload("first.eaf", eaf_text(FIRST))
    study.upload("second.eaf", eaf_text(SECOND))
    return study.tab()


def ask(tab, query, *places, **options):
    params = {"q": query, "in": places, **options}
    return tab.http.get(f"/api/layers/{tab.layer}/search", params=params)


def hits(tab, query, *places, **options):
    return [(e["name"], e["match"]) for e in ask(tab, query, *places, **options).json()["hits"]]


def test_a_plain_word_is_found_in_glosses_whatever_its_case(ana):
    assert hits(ana, "fußball") == [("first", "FUSSBALL1"), ("second", "FUSSBALL2")]
    assert hits(ana, "fußball", transcript=2) == [("second", "FUSSBALL2")]
    assert hits(ana, "c++") == [("first", "C++")]
    assert hits(ana, "sign") == hits(ana, "NOUN") == hits(ana, ".*") == []


def test_several_words_are_signs_in_a_row(ana):
    assert hits(ana, "trainer $index") == [("second", "TRAINER1 $INDEX1")]
    assert hits(ana, "ganz weiß", "translation") == [("first", "ganz WEISS")]


def test_a_word_may_be_in_thousands_of_glosses(ana, study):
    study.upload("many.txt", "".join(f"LONG-GLOSS-{number}\n" for number in range(1_000)))
    assert ask(ana, "gloss").json()["total"] == 1_000


@pytest.mark.parametrize("gloss", ["G:(well)", "FLAT[B]", 'SAY"OH"', "A\\B", "$GEST^", "ÍNDICE"])
def test_punctuation_in_a_word_is_no_query(gloss, ana, study):
    study.upload("odd.eaf", eaf_text({RIGHT: [(0, 400, gloss)]}))
    assert hits(ana, gloss.lower()) == [("odd", gloss)]


@pytest.mark.parametrize("query", ['a:[gloss="TRAINER1"]', '("TRAINER1")'])
def test_a_query_may_begin_with_a_label_or_a_bracket(query, ana):
    assert hits(ana, query) == [("second", "TRAINER1")]


def test_names_and_translations_are_searched_only_when_chosen(ana, study):
    ben = study.tab("Ben", 2)
    ben.do("answer", point=1, signs=[0])
    assert hits(ben, "TRAINER1") == [("second", "TRAINER1")]
    assert ("second", "$INDEX1") in hits(ben, "TRAINER1", "entity")
    assert hits(ana, "weiß", "translation") == [("first", "weiß"), ("first", "WEISS")]
    found = ask(ana, "weiß", "gloss", "translation", offset=1, limit=1).json()
    [hit] = found["hits"]
    assert (found["total"], hit["left"], hit["right"]) == (3, "Der Fußball ist ", ", ganz WEISS.")


def test_a_correction_is_found_at_once_in_its_own_layer(ana, study):
    assert hits(ana, "soccer") == []
    ana.do("set", sign=0, field="lexical", value="SOCCER")
    assert (hits(ana, "soccer"), hits(study.tab("Ben"), "soccer")) == ([("first", "FUSSBALL1")], [])


def test_a_hit_of_a_query_says_where_to_open_it(ana, study):
    second = study.tab("Ana", 2)
    [hit] = ask(ana, '[kind="point"] [gloss="FUSS.*"]').json()["hits"]
    assert (hit["transcript"], hit["signs"], hit["start"]) == (2, second.ids[1:], 500)


@pytest.mark.parametrize("query", ["", '[colour="red"]', '[gloss="("]', "[gloss", 'gloss="A"'])
def test_a_bad_query_gets_a_message(ana, query):
    assert ask(ana, query).status_code == 400


def test_hits_and_the_whole_table_are_downloaded(ana):
    def rows(reply):
        return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))

    ana.do("set", sign=2, field="upos", value="X")
    found = rows(ask(ana, "weiß", "gloss", "translation", to="csv"))
    assert [row["hit"] for row in found] == ["WEISS1", "weiß", "WEISS"]
    table = rows(ana.http.get(f"/api/layers/{ana.layer}/table"))
    assert (len(table), table[2]["upos"], table[2]["checked"]) == (7, "X", "upos")
    assert ana.http.get(f"/api/layers/{ana.layer}/table?to=exe").status_code == 400
