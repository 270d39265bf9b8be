import pytest

from signloci import conventions
from signloci.conventions import recognition
from signloci.support.errors import SignlociError


@pytest.mark.parametrize(
    ("name", "tiers"),
    [
        ("dgs", ["Lexem_Gebärde_r_B", "Englische_Übersetzung_B"]),
        ("dgs", ["Lexem_Geba\u0308rde_l_A"]),
        ("swl", ["Glosa_DH S1", "Översättning S1"]),
        ("asl", ["main gloss", "POS"]),
        ("bsl", ["RH-IDgloss", "LH-IDgloss", "Free Translation"]),
        ("bsl", ["RH-IDgloss"]),
        ("auslan", ["RH-IDgloss", "LH-IDgloss", "FreeTransl"]),
        ("ngt", ["GlossR S1", "GlossL S1", "TranslationNarrow S1"]),
        ("lgp", ["GLOSAS_P1", "M1_ClassGram", "LP_P1 transcrição livre"]),
    ],
)
def test_tier_names_decide(name, tiers):
    assert conventions.recognise(iter(tiers), ["SUN", "MOON"]).name == name
    assert conventions.by_tiers(tiers).name == name


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("dgs", "ICH1 HAUS1A $INDEX1"),
        ("dgs", "I2 TO-COOK1"),
        ("lse", "indx.pro:1sg cocinar"),
        ("lse", "SN:Eva G:vale CASA(2M)"),
        ("swl", "PRO1 LUND@en"),
        ("asl", "IX-3p:i fs-ANN COOK"),
        ("bsl", "PT:PRO1SG COOK G:WELL SN:ANN"),
        ("auslan", "PT:PRO1SG DSM(1):WALK LOOK-2H"),
        ("bsl", "SN:ANN G:WELL KNOW ?HOUSE"),
        ("lse", "SN:ANA G:vale TENER CASA(CT)"),
        ("asl-textbook", "IX-1 MEET fs-ANN IX-b"),
        ("asl-textbook", "ME SEE fs-ANN fs-BO YOU"),
        ("lsf", "CHAT PNT DORMIR"),
        ("lsf", "[CHAT] [DORMIR]"),
        ("libras", "IX(você) GATO VER"),
        ("finsl", "kissa os: nukkua"),
        ("finsl", "OS:MINÄ KISSA _KVKT"),
        ("ngt", "KAT-A SLAPEN-B PO"),
        ("plain", "I WANT VITAMIN-A H2O CL-CAR"),
        ("ngt", "PT-1hand DOEN-A"),
        ("phoenix", "__ON__ MORGEN REGEN-PLUSPLUS"),
        ("plain", "YESTERDAY I BUY HOUSE2 IX"),
        ("plain", "SOL MAR " * 200 + "G:vale"),
        ("plain", ""),
    ],
)
def test_glosses_decide_where_tier_names_are_generic(name, line):
    assert conventions.recognise(["gloss", "translation"], line.split()).name == name


ODD = ["PO", "CAR1A", "PEK", "POSS1", "A+B", "G:WELL", "x@p", "B:TWO", "[NOTE]", "os:", "$INDEX1"]


@pytest.mark.parametrize("odd", ODD)
@pytest.mark.parametrize("line", ["BOY IX-a SEE CAT IX-b", "KOT SPAĆ IX", "KATZE IX SCHLAFEN DU"])
def test_one_odd_gloss_picks_no_convention(line, odd):
    choice = recognition.choose([], [*line.split(), odd])
    assert choice.convention.name == "plain"
    assert odd == "PO" or odd in choice.reason


def test_notation_among_the_words_of_another_language_is_chance():
    assert conventions.recognise([], ["I", "WANT", "PLAN-A", "NOT", "PLAN-B"]).name == "plain"


def test_a_convention_that_would_lose_the_points_is_not_taken_in_silence():
    glosses = ["BOY1A", "IX-a", "HOUSE2B", "SEE1A", "IX-b"]
    with pytest.raises(
        SignlociError, match=r"(?s)dgs \(BOY1A.* or plain \(IX-a.*--convention plain"
    ):
        conventions.recognise([], glosses)
    assert conventions.recognise([], glosses + ["$INDEX1"] * 9).name == "dgs"


@pytest.mark.parametrize(
    ("name", "line"),
    [("plain", "BOY IX-a RUN"), ("lsf", "PNT[MOI] COURIR PNT"), ("bsl", "BOY RUN")],
)
def test_borrowed_tier_names_do_not_outweigh_the_points(name, line):
    assert conventions.recognise(["RH-IDgloss", "LH-IDgloss"], line.split()).name == name


def test_conventions_that_read_the_glosses_alike_are_no_reason_to_ask():
    assert conventions.recognise([], ["SN:ANA", "CASA"]).read("SN:ANA").kind == "name"


def test_conflicting_glosses_name_the_candidates():
    with pytest.raises(SignlociError, match=r"(?s)dgs \(\$INDEX1\) or asl \(IX-1p\).*--convention"):
        conventions.recognise([], ["$INDEX1", "IX-1p"])


def test_glosses_settle_conflicting_tier_names():
    assert conventions.recognise(["main gloss", "RH-IDgloss"], ["PT:LOC"]).name == "bsl"


@pytest.mark.parametrize(
    ("name", "tier", "expected"),
    [
        ("dgs", "Lexem_Gebärde_l_A", ("gloss", "left", "A", "de")),
        ("dgs", "Lexeme_Sign_r_B", ("second_gloss", "right", "B", "en")),
        ("dgs", "Deutsche_Übersetzung_A", ("translation", "", "A", "de")),
        ("dgs", "Translation_into_English_A", ("translation", "", "A", "en")),
        ("dgs", "Englische_Übersetzung_A", ("translation", "", "A", "en")),
        ("dgs", "Mundbild_Mundgestik_A", ("mouthing", "", "A", "")),
        ("dgs", "Sign_r_A", None),
        ("dgs", "Moderator", None),
        ("dgs", "Gloss RH", ("gloss", "right", "", "")),
        ("swl", "Glosa_NonDH S2", ("gloss", "non-dominant", "S2", "")),
        ("auslan", "RH-GramCls", ("pos", "right", "", "")),
        ("auslan", "RH-GramCls-GH", None),
        ("bsl", "LH-IDgloss S2", ("gloss", "left", "S2", "")),
        ("ngt", "GlossL S1", ("gloss", "left", "S1", "")),
        ("asl", "non-dominant hand gloss", ("gloss", "non-dominant", "", "")),
        ("plain", "GLOSS", ("gloss", "", "", "")),
        ("plain", "Gloss R", ("gloss", "right", "", "")),
        ("plain", "Gloss (LH)", ("gloss", "left", "", "")),
        ("plain", "gloss_lh_S1", ("gloss", "left", "S1", "")),
        ("plain", "A: gloss", ("gloss", "", "A", "")),
        ("plain", "Right Hand Signer 2", ("gloss", "right", "2", "")),
        ("plain", "translation@Ana", ("translation", "", "Ana", "")),
        ("plain", " Español ", ("translation", "", "", "es")),
        ("plain", "RightHand_IDg", ("gloss", "right", "", "")),
        ("plain", "LeftHand_IDg S2", ("gloss", "left", "S2", "")),
        ("plain", "Glose main gauche", ("gloss", "left", "", "")),
        ("plain", "both", ("gloss", "both", "", "")),
        ("plain", "Gloss Ben", ("gloss", "", "Ben", "")),
        ("plain", "Léa LH", ("gloss", "left", "Léa", "")),
        ("plain", "Role shift S1", ("role_shift", "", "S1", "")),
        ("lgp", "GLOSAS_P2", ("gloss", "", "P2", "")),
        ("lgp", "LP_P2 transcrição livre", ("translation", "", "P2", "pt")),
        ("lgp", "M1_ClassGram", ("pos", "", "", "")),
        ("plain", "Gloss notes", None),
        ("plain", "signloci gloss A", None),
        ("plain", "", None),
    ],
)
def test_tier_roles(name, tier, expected):
    role = conventions.load(name).tier(tier)
    assert (role and role[:4]) == expected


def test_a_free_translation_is_preferred_to_a_literal_one():
    auslan = conventions.load("auslan")
    assert auslan.tier("FreeTransl").rank < auslan.tier("LitTransl").rank


def test_doubtful_names_are_a_last_resort():
    dgs, plain = conventions.load("dgs"), conventions.load("plain")
    assert [dgs.tier(name).last_resort for name in ("Lexem_Gebärde_r_A", "Gloss")] == [False, True]
    assert [plain.tier(name).last_resort for name in ("Gloss", "words")] == [False, True]


def test_a_spare_word_is_only_a_guess_at_the_signer():
    plain = conventions.load("plain")
    assert [plain.tier(name).guessed for name in ("Gloss Ben", "Gloss S1")] == [True, False]


def test_tiers_that_are_known_to_be_something_else():
    dgs = conventions.load("dgs")
    assert [dgs.ignores(name) for name in ("Sign_r_A", "Notes", "Gloss")] == [True, False, False]


def test_letters_are_hands_only_as_a_pair():
    assert conventions.hands_of(["G", "D"]) == {"D": "right", "G": "left"}
    assert conventions.hands_of(["d", "nd"]) == {"d": "dominant", "nd": "non-dominant"}
    assert conventions.hands_of(["A", "B"]) == conventions.hands_of(["D"]) == {}
