import pytest

from signloci import conventions
from signloci.support.errors import SignlociError


def unread():
    pytest.fail("the glosses were read although the tier names decide")
    yield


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
    ],
)
def test_tier_names_decide(name, tiers):
    assert conventions.recognise(iter(tiers), unread()).name == name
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
        ("bsl", "SN:ANN KNOW ?HOUSE"),
        ("lse", "SN:ANA SABER CASA(CT)"),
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
