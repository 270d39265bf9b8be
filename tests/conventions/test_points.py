"""Which glosses of a file are points: by its convention, by its language, and by `--point`."""

import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import signloci
from signloci import conventions
from signloci.support.errors import SignlociError

FAULTS = Path(__file__).parents[1] / "faults"


def persons(document):
    return " ".join(f"{sign.gloss}={sign.reading.person}" for sign in document.points)


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "invented.txt").write_text(text, "utf-8")
        return signloci.read(tmp_path / "invented.txt", pose=False, **options)

    return write_and_read


@pytest.mark.parametrize(
    ("name", "convention", "points"),
    [
        ("polish.txt", "plain", "IX=3"),
        ("house1a.txt", "plain", "IX-a=3 IX-a=3"),
        ("asl.txt", "asl-textbook", "IX-1=1 IX-2=2 IX-a=3 ME=1 YOU=2"),
        ("french.txt", "plain", "MOI=1"),
        ("punct.txt", "plain", "YOU=2 IX?=3 IX-a,=3"),
        ("libras.txt", "libras", "IX(eu)=1 IX(ele)=3"),
        ("finnish.txt", "finsl", "os:=3 os:minä=1"),
        ("bracket-glosses.conllu", "lsf", "PNT[loutre]=3 PNT[MOI]=1 PNT=3"),
        ("ngt.txt", "ngt", "PT-1hand=3 PO+PT=3"),
        ("portuguese.eaf", "lgp", "IX(ela)=3 IX(eu)=1"),
    ],
)
def test_points_are_found_with_no_options(name, convention, points):
    document = signloci.read(FAULTS / name)
    assert (document.convention, persons(document)) == (convention, points)


@pytest.mark.parametrize(
    ("name", "lexical"),
    [
        ("korean.txt", "학교 가다 달리다"),
        ("bsl-new-sign.txt", "I SEE OTTER"),
        ("ngt.txt", "OTTER PT ZWAAIEN PT"),
    ],
)
def test_lexical_forms(name, lexical):
    assert [sign.lexical for sign in signloci.read(FAULTS / name).signs] == lexical.split()


def test_an_lgp_file_keeps_its_translations_and_tags():
    document = signloci.annotate(signloci.read(FAULTS / "portuguese.eaf"))
    assert [list(each.translations) for each in document.utterances] == [["pt"]] * 3
    tags = [(sign.xpos, sign.upos) for sign in document.signs[:3]]
    assert tags == [("N", "NOUN"), ("V", "VERB"), ("PRO", "PRON")]


@pytest.mark.parametrize(
    ("line", "language", "points"),
    [
        ("GARÇON BOIRE DU LAIT", "fr", ""),
        ("CHAT DU VOISIN DORMIR", "fr", ""),
        ("DU KATZE MÖGEN", "de", "DU=2"),
        ("DU BO I STAD", "sv", "DU=2"),
        ("MY KUPIĆ CHLEB I MASŁO", "pl", ""),
        ("he ostaa leipä me syödä", "fi", ""),
        ("HE BUY BREAD I EAT", "en", "HE=3 I=1"),
        ("TU COMPRAR PÃO", "pt", "TU=2"),
    ],
)
def test_a_pronoun_is_a_point_only_in_its_own_language(read, line, language, points):
    document = read(line)
    assert (document.language, persons(document)) == (language, points)


@pytest.mark.parametrize(
    ("patterns", "points"),
    [
        ("ZEIG", "ZEIG=3 ZEIG2=3 zeig,=3 IX-1=1"),
        ("zeig.*", "ZEIG=3 ZEIG2=3 zeig,=3 ZEIG-a=3 ZEIGEN=3 IX-1=1"),
        ("^ZEIG-", "ZEIG-a=3 IX-1=1"),
        (["ZEIG(?P<person>[12])", "IX.*"], "ZEIG2=2 IX-1=1"),
    ],
)
def test_point_patterns_add_to_the_conventions_points(read, patterns, points):
    document = read("KATZE ZEIG ZEIG2 zeig, ZEIG-a ZEIGEN IX-1", point=patterns)
    assert persons(document) == points
    assert not document.notes


def test_a_point_pattern_stays_with_its_document(read):
    document = read("CAT THERE-b", point="THERE-(?P<locus>.)")
    convention = pickle.loads(pickle.dumps(conventions.of(document)))
    assert (convention.read("THERE-c").kind, convention.read("THERE-c").locus) == ("point", "c")
    assert not read("CAT THERE-b").points


def test_a_pattern_that_matches_nothing_is_reported(read):
    (note,) = read("CAT THERE-b", point="THERE").notes
    assert "'THERE' matches no gloss" in note


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("IX(", "faulty"),
        ("*", "faulty"),
        (" ", "empty"),
        ("((A{999}){999}){999}", "repeats"),
        ("A" * 10_001, "longer than the limit"),
        ("(A|AA)+(?<!A)", "takes too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_pattern_gets_one_clear_error(read, pattern, message):
    with pytest.raises(SignlociError, match=message):
        read("A" * 80, point=pattern)


def test_a_runaway_pattern_in_a_convention_file_is_stopped(read, tmp_path):
    (tmp_path / "slow.toml").write_text("signs = [{ pattern = '(A|AA)+(?<!A)' }]")
    with pytest.raises(SignlociError, match="takes too long"):
        read("A" * 80, convention=tmp_path / "slow.toml")


PIECES = [*"A()[]{}*+?|\\.1^$", "(?P<person>", "(?P<locus>", "(?i)", "(?<=", "{2}", "[[:", "\\N"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
def test_any_pattern_is_refused_clearly_or_works(pattern):
    try:
        reading = conventions.load("plain").adapted("en", (pattern,)).read("A1")
    except SignlociError as error:
        assert error.cause.startswith("--point") and error.remedy
    else:
        assert (reading.kind == "point") == (reading.person in (1, 2, 3))


@pytest.mark.parametrize(
    ("text", "convention", "points"),
    [
        ("IX₁ SEE INDEX₃ₐ ＩＸ-2 [IX-a BOY]", "plain", "IX₁=1 INDEX₃ₐ=3 ＩＸ-2=2 [IX-a=3"),
        ("PNT_1 [VOIR] PNT_toi [PNT[MOI]]", "lsf", "PNT_1=1 PNT_toi=2 [PNT[MOI]]=1"),
        ("IX(eu)[?] VER IX_você IX(1) DV(carro)", "libras", "IX(eu)[?]=1 IX_você=2 IX(1)=1"),
    ],
)
def test_points_as_people_type_them(read, text, convention, points):
    assert persons(read(text, convention=convention)) == points


def test_one_gloss_among_words_of_another_script_picks_no_corpus(read):
    document = read("ДОМ INDX ИДТИ ВЫДРА\n")
    assert (document.convention, persons(document)) == ("plain", "INDX=3")
