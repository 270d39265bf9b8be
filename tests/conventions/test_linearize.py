"""§3 and Appendix 1 of McGill et al., and the ways in which corpora type two hands."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signloci import conventions
from signloci.conventions.linearize import linearize
from signloci.document import Document, Hand, Sign, Signer, Utterance
from signloci.support import limits
from signloci.support.errors import SignlociError


def right(gloss, start=None, end=None, **more):
    return Sign(gloss, "A", start, end, Hand.RIGHT, **more)


def left(gloss, start=None, end=None, **more):
    return Sign(gloss, "A", start, end, Hand.LEFT, **more)


def merged(*utterances, convention="lse", **fields):
    document = Document(name="test", utterances=[Utterance(list(u)) for u in utterances], **fields)
    linearize(document, conventions.load(convention))
    return document


def glosses(document):
    return [sign.gloss for sign in document.signs]


def lexical(document):
    return " ".join(sign.lexical for sign in document.signs if sign.lexical)


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("G:pensar", ""),
        ("B:CASA", ""),
        ("B.L(2)", ""),
        ("(aclaración)", ""),
        ("XXX", ""),
        ("DT:ANA", "ANA"),
        ("DL:ANA", "ANA"),
        ("SN:Luis", "LUIS"),
        ("MES(CINCO)", "MES-CINCO"),
        ("PADRE(2p)", "PADRE"),
        ("PERDER3", "PERDER"),
        ("cl.m(5d>Q):coger+guardar-fruta", "COGER+GUARDAR-FRUTA"),
        ("INDX.PRO(2p):1pl", "NOSOTROS"),
        ("INDX.DEM", "ESTE"),
        ("INDX.LOC", "AQUÍ"),
    ],
)
def test_the_examples_of_section_3(gloss, expected):
    assert lexical(merged([right(gloss, 0, 100)])) == expected


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize(
    ("dominant", "other", "expected"),
    [
        (
            ["PERRO", "SN:Luis", "VER", "cl.m(5d)tocar-colmena"],
            ["", "", "", "cl.m(5d)tocar-colmena"],
            "PERRO LUIS VER TOCAR-COLMENA",
        ),
        # The figure's LexGloss row lacks ABUELO, though its rows of English and tags have it.
        (
            ["PADRE^MADRE", "G", "ENTENDER", "NADA2", "ABUELO", "TAMPOCO(2M)"],
            ["", "G", "B:G", "", "", "TAMPOCO(2M)"],
            "PADRE^MADRE ENTENDER NADA ABUELO TAMPOCO",
        ),
    ],
)
def test_appendix_1(dominant, other, expected, timed):
    signs = [
        hand(gloss, *((100 * column, 100 * column + 90) if timed else ()))
        for column, pair in enumerate(zip(dominant, other, strict=True))
        for hand, gloss in zip((right, left), pair, strict=True)
        if gloss
    ]
    assert lexical(merged(signs)) == expected


def test_the_hand_with_more_glosses_is_dominant_and_goes_first():
    document = merged([right("SOL", 0, 100), left("LUNA", 10, 100), left("MAR", 200, 300)])
    assert document.signers["A"].dominant == Hand.LEFT
    assert glosses(document) == ["LUNA", "SOL", "MAR"]


def test_each_signer_has_a_dominant_hand_of_their_own():
    document = merged([right("SOL", 0, 100)], [Sign("SOL", "B", 0, 100, Hand.LEFT)])
    assert [signer.dominant for signer in document.signers.values()] == [Hand.RIGHT, Hand.LEFT]
    assert len(document.signs) == 2


def test_a_stated_dominant_hand_is_believed():
    signs = [right("SOL", 0, 100), left("LUNA", 0, 100), right("MAR", 200, 300)]
    assert glosses(merged(signs, signers={"A": Signer(dominant=Hand.LEFT)}))[0] == "LUNA"


def test_dominant_and_non_dominant_tiers_say_nothing_of_right_and_left():
    weak = [Sign(g, "A", t, t + 90, Hand.NON_DOMINANT) for g, t in [("SOL", 0), ("HAV", 200)]]
    document = merged([*weak, Sign("MÅNE", "A", 5, 90, Hand.DOMINANT)], convention="swl")
    assert glosses(document) == ["MÅNE", "SOL", "HAV"]
    assert document.signers["A"].dominant == Hand.UNKNOWN


def test_a_sign_typed_on_both_hands_with_slightly_different_times_is_one():
    copy = left("BOOK", 980, 1380)
    (sign,) = merged([copy, right("BOOK", 1000, 1400)], convention="bsl").signs
    assert (sign.hand, sign.start_ms, sign.end_ms, sign.twin) == (Hand.BOTH, 1000, 1400, copy)


def test_in_dgs_equal_times_on_both_hands_are_two_signs():
    document = merged([left("$PROD", 0, 100), right("$PROD", 0, 100)], convention="dgs")
    assert [sign.hand for sign in document.signs] == [Hand.RIGHT, Hand.LEFT]


def test_the_same_gloss_one_hand_after_the_other_is_two_signs():
    assert len(merged([right("SOL", 0, 100), left("SOL", 90, 200)]).signs) == 2


def test_a_repeated_sign_finds_its_own_copy():
    signs = [right("SOL", 0, 100), right("SOL", 100, 200), left("SOL", 45, 210), left("SOL", 0, 45)]
    assert [sign.twin.start_ms for sign in merged(signs).signs] == [0, 45]


def test_two_handshapes_are_two_depicting_signs():
    signs = [right("ENTITET(L)+BEFINNA@p", 0, 100), left("ENTITET(J)+BEFINNA@p", 0, 100)]
    assert len(merged(signs, convention="swl").signs) == 2


def test_copies_that_fell_on_either_side_of_a_boundary_are_merged():
    document = merged([right("SOL", 0, 100), right("MAR", 100, 300)], [left("MAR", 150, 400)])
    assert glosses(document) == ["SOL", "MAR"]
    assert len(document.utterances) == 1


def test_clips_with_clocks_of_their_own_are_not_merged():
    clips = [right("SOL", 0, 100)], [left("SOL", 0, 100)], [right("MAR", 0, 9), left("MAR", 0, 9)]
    assert glosses(merged(*clips, extra={"clock": "utterance"})) == ["SOL", "SOL", "MAR"]


@pytest.mark.parametrize(("start", "place"), [(0, 0), (950, 1), (1050, 1)])
def test_a_buoy_held_across_many_signs_is_kept_once(start, place):
    signs = [right(gloss, 1000 + 300 * n, 1250 + 300 * n) for n, gloss in enumerate("XYZ")]
    assert glosses(merged([*signs, left("B:CASA", start, 2000)])) == [
        *"XYZ"[:place],
        "B:CASA",
        *"XYZ"[place:],
    ]


def test_labels_that_a_person_gave_survive():
    sign = right("INDX", 0, 100, lexical="ELLA", upos="PRON", human=frozenset({"lexical", "upos"}))
    copy = left("INDX", 0, 100, upos="DET", chain="c1", human=frozenset({"upos", "chain"}))
    assert merged([sign, copy]).signs == [sign]
    assert (sign.lexical, sign.upos, sign.chain) == ("ELLA", "PRON", "c1")
    assert sign.human == {"lexical", "upos", "chain"}
    assert (sign.twin.upos, sign.twin.chain) == ("DET", "c1")


def test_points_that_a_person_put_in_different_chains_stay_apart():
    human = frozenset({"chain"})
    signs = [
        right("INDX", 0, 9, chain="a", human=human),
        left("INDX", 0, 9, chain="b", human=human),
    ]
    assert [sign.chain for sign in merged(signs).signs] == ["a", "b"]


def test_order_is_kept_without_times_or_when_the_file_is_already_linear():
    assert glosses(merged([left("SOL"), right("MAR"), right("RÍO", 0, 9)])) == ["SOL", "MAR", "RÍO"]
    signs = [right("SOL", 200, 300), right("MAR", 0, 100), left("MAR", 0, 100)]
    assert glosses(merged(signs, extra={"linear": "yes"})) == ["SOL", "MAR", "MAR"]


@pytest.mark.parametrize(
    ("convention", "line", "language"),
    [
        ("dgs", "I1 TO-COOK1 SOUP2", "en"),
        ("dgs", "ICH1 KOCHEN1 SUPPE2", "de"),
        ("dgs", "$INDEX1", "de"),
        ("plain", "yo querer sopa", "es"),
        ("plain", "ZUPA", ""),
    ],
)
def test_the_language_of_the_glosses(convention, line, language):
    document = merged(map(Sign, line.split()), convention=convention)
    assert (document.convention, document.language) == (convention, language)


def test_too_many_signs_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_SIGNS", 2)
    with pytest.raises(SignlociError, match=r"big\.eaf: .* the limit of 2 signs"):
        merged(map(Sign, "XYZ"), path="big.eaf")


SIGNS = st.tuples(
    st.sampled_from([right, left]),
    st.sampled_from(["SOL", "MAR"]),
    st.none() | st.integers(0, 12) | st.integers(0, 12),
    st.integers(0, 6),
)


@given(st.lists(st.lists(SIGNS, max_size=7), max_size=3))
def test_no_sign_is_lost_and_a_second_run_changes_nothing(rows):
    utterances = [
        [hand(g) if at is None else hand(g, at, at + length) for hand, g, at, length in row]
        for row in rows
    ]
    document = merged(*utterances)
    first = [(sign, sign.hand, sign.twin) for sign in document.signs]
    kept = [*document.signs, *(sign.twin for sign in document.signs if sign.twin)]
    assert sorted(map(id, kept)) == sorted(id(sign) for signs in utterances for sign in signs)
    linearize(document, conventions.load("lse"))
    assert [(sign, sign.hand, sign.twin) for sign in document.signs] == first
