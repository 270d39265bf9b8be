"""Each notation of each corpus, and what keyboards and exports do to glosses."""

import pickle
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signloci import conventions
from signloci.support import limits
from signloci.support.errors import SignlociError


def read(name, gloss):
    return conventions.load(name).read(gloss)


KINDS = {
    "dgs": [
        ("KNIE1A*", "lexical", "KNIE"),
        ("WALD2^", "lexical", "WALD"),
        ("TO-WAKE-UP1B", "lexical", "WAKE-UP"),
        ("IGEL-$KANDIDAT-ABC01^", "lexical", "IGEL"),
        ("$ALPHA1:L-E-N-A", "fingerspelling", "LENA"),
        ("$ALPHA1:O-T_3-#-O*", "fingerspelling", "OTO"),
        ("$NAME", "name", "NAME"),
        ("$NAME-MAX-MUSTER1", "name", "MAX-MUSTER"),
        ("$PROD*", "depicting", ""),
        ("$GEST-OFF^", "gesture", ""),
        ("$GEST-NM-KOPFNICKEN1^", "gesture", ""),
        ("$LIST1:2of2d", "buoy", ""),
        ("$NUM-EINER1A:5", "number", "5"),
        ("$NUM-TEEN1:5", "number", "15"),
        ("$NUM-TENS2A:7d*", "number", "70"),
        ("$NUM-UHR1A:4", "number", "UHR-4"),
        ("$ORAL^", "lexical", ""),
        ("$UNKLAR^", "unclear", ""),
        ("MEIN-GOTT1", "lexical", "MEIN-GOTT"),
    ],
    "lse": [
        ("PEQUEÑO2(2M)", "lexical", "PEQUEÑO"),
        ("GATO[MI]", "lexical", "GATO"),
        ("CUIDAR2^GATO2", "lexical", "CUIDAR^GATO"),
        ("DT:EVA", "fingerspelling", "EVA"),
        ("DL:E-V-A", "fingerspelling", "EVA"),
        ("cl.e(2d)GATO-saltar", "depicting", "GATO-SALTAR"),
        ("cl.c:patas-nadar", "depicting", "PATAS-NADAR"),
        ("cl.d(5):lago", "depicting", "LAGO"),
        ("CLASE", "lexical", "CLASE"),
        ("G", "gesture", ""),
        ("G:pensar", "gesture", ""),
        ("G(B):vale", "gesture", ""),
        ("B", "buoy", ""),
        ("B:HERMANO", "buoy", ""),
        ("B:INDX.PRO:1sg", "buoy", ""),
        ("B.L(3)", "buoy", ""),
        ("HERMAN-", "unclear", ""),
        ("XXX", "unclear", ""),
        ("CINCO", "number", "CINCO"),
    ],
    "swl": [
        ("GÅ(N)", "lexical", "GÅ"),
        ("GÅ(N)[VB]", "lexical", "GÅ"),
        ("SNÖ^GUBBE", "lexical", "SNÖ^GUBBE"),
        ("VETA|INTE", "lexical", "VETA+INTE"),
        ("VETA*INTE", "lexical", "VETA+INTE"),
        ("GLOSA:(SIMMA)@z", "lexical", "SIMMA"),
        ("I@b^DAG", "lexical", "I^DAG"),
        ("TAXI@b", "fingerspelling", "TAXI"),
        ("LUND@en", "name", "LUND"),
        ("LUND@b@en", "name", "LUND"),
        ("VARELSE(Vb)+FÖRFLYTTA@p", "depicting", "VARELSE+FÖRFLYTTA"),
        ("PU@g@z", "gesture", ""),
        ("LISTBOJ.TVÅ", "buoy", ""),
        ("PUNKTBOJ", "buoy", ""),
        ("katt@hd", "buoy", ""),
        ("pek@&", "unclear", ""),
        ("GLOSA:(?)", "unclear", ""),
        ("TJUGO^FEM", "number", "TJUGO^FEM"),
    ],
    "asl": [
        ("BIG_2", "lexical", "BIG"),
        ("READ+", "lexical", "READ"),
        ("(1h)HAVE", "lexical", "HAVE"),
        ("(2h)alt.SEARCH++", "lexical", "SEARCH"),
        ("i:GIVE:j", "lexical", "GIVE"),
        ("DEPART:j", "lexical", "DEPART"),
        ("MOTHER+FATHER", "lexical", "MOTHER+FATHER"),
        ("NONE/NOTHING", "lexical", "NONE/NOTHING"),
        ("fs-JOHN", "fingerspelling", "JOHN"),
        ("#BUS", "fingerspelling", "BUS"),
        ("ns-fs-OHIO", "name", "OHIO"),
        ('DCL:B"desk"', "depicting", "DESK"),
        ('LCL:5"tall tree"', "depicting", "TALL-TREE"),
        ('SCL:3"van parks":k', "depicting", "VAN-PARKS"),
        ('5"I don\'t know"', "gesture", ""),
        ("HOLD", "buoy", ""),
        ("TWENTY-TWO", "number", "TWENTY-TWO"),
    ],
    "bsl": [
        ("BROWN2", "lexical", "BROWN"),
        ("?HOME", "lexical", "HOME"),
        ("LOOK/THINK", "lexical", "LOOK/THINK"),
        ("THINK2^TRUE", "lexical", "THINK^TRUE"),
        ("FS:WORD(WRD)", "fingerspelling", "WORD"),
        ("SN:ANNA", "name", "ANNA"),
        ("DSEW(2)-MOVE", "depicting", "MOVE"),
        ("DSH(A):HOLDS-CUP", "depicting", "HOLDS-CUP"),
        ("DSS", "depicting", ""),
        ("CLM", "depicting", ""),
        ("G:WELL", "gesture", ""),
        ("G:CA:SHRUG", "gesture", ""),
        ("LBUOY", "buoy", ""),
        ("FBUOY", "buoy", ""),
        ("WORK(FALSE-START)", "unclear", ""),
        ("ADD-TO-SIGNBANK(OTTER03b)", "lexical", "OTTER"),
        ("ADD-TO-SIGNBANK(AGE02)-FOUR03", "lexical", "AGE-FOUR"),
        ("ADD-TO-SIGNBANK(G:OOPS)", "gesture", ""),
        ("ADD-TO-SIGNBANK(UNKNOWN)", "unclear", ""),
        ("FS:T-TO", "fingerspelling", "TO"),
        ("FS:E-V-A", "fingerspelling", "EVA"),
        ("SN:EVA-BELL(FS:E-EVA^FS:BELL(BL))", "name", "EVA-BELL"),
        ("PUSH02/G:CA:PUSHES-CART", "lexical", "PUSH"),
        ("NINE^TWO02", "number", "NINE^TWO"),
    ],
    "ngt": [
        ("DOEN-A", "lexical", "DOEN"),
        ("?HUIS", "lexical", "HUIS"),
        ("#J", "fingerspelling", "J"),
        ("#J-A-N", "fingerspelling", "JAN"),
        ("MOVE+1", "depicting", "MOVE"),
        ("AT", "depicting", "AT"),
        ("SHAPE+B", "depicting", "SHAPE"),
        ("PO", "gesture", ""),
        ("?", "unclear", ""),
        ("~HUIS", "unclear", ""),
        ("ZWAAIEN-A:1", "lexical", "ZWAAIEN"),
        ("1:STUREN-B", "lexical", "STUREN"),
        ("KAT-A.PL", "lexical", "KAT"),
        ("TELHAND+2-A", "buoy", ""),
        ("1.ORD", "number", "1."),
        ("3-B", "number", "3"),
        ("DRAW_5R", "depicting", "DRAW"),
        ("#[naam]", "name", "NAAM"),
    ],
    "asl-textbook": [
        ("fs-MAX", "fingerspelling", "MAX"),
        ("#DOG", "fingerspelling", "DOG"),
        ('CL:3"car-drives"', "depicting", "CAR-DRIVES"),
        ("HOLD++", "lexical", "HOLD"),
    ],
    "lsf": [("[NAGER]", "lexical", "NAGER"), ("[POMME DE TERRE]", "lexical", "POMME-DE-TERRE")],
    "finsl": [("_kvkt", "depicting", ""), ("osata", "lexical", "OSATA")],
    "phoenix": [
        ("REGEN-PLUSPLUS", "lexical", "REGEN"),
        ("loc-NORD", "lexical", "NORD"),
        ("neg-REGEN", "lexical", "NEG-REGEN"),
        ("A+B+C", "fingerspelling", "ABC"),
        ("cl-KOMMEN", "depicting", "KOMMEN"),
        ("__PU__", "gesture", ""),
        ("__EMOTION__", "gesture", ""),
        ("__ON__", "unclear", ""),
        ("__OFF__", "unclear", ""),
        ("ZWOELF", "number", "ZWOELF"),
    ],
    "plain": [
        ("house2", "lexical", "HOUSE"),
        ("MP3", "lexical", "MP3"),
        ("GO2", "lexical", "GO"),
        ("HOUSE1A", "lexical", "HOUSE"),
        ("집1", "lexical", "집"),
        ("RUN.", "lexical", "RUN"),
        ("¿DÓNDE?", "lexical", "DÓNDE"),
        ("INDEX-FINGER", "lexical", "INDEX-FINGER"),
        ("ice cream", "lexical", "ICE-CREAM"),
        ("=X", "lexical", "=X"),
        ("12", "number", "12"),
        ("???", "unclear", ""),
    ],
}
KINDS["auslan"] = KINDS["bsl"]
CASES = [(name, *case) for name, cases in KINDS.items() for case in cases]


@pytest.mark.parametrize(("name", "gloss", "kind", "lexical"), CASES)
def test_kind_and_lexical_form(name, gloss, kind, lexical):
    reading = read(name, gloss)
    assert (reading.kind, reading.lexical, reading.problem) == (kind, lexical, "")


@pytest.mark.parametrize(
    ("name", "gloss", "person", "number", "function", "lexical"),
    [
        ("dgs", "ICH1", 1, "singular", "pronoun", "ICH"),
        ("dgs", "I2*", 1, "singular", "pronoun", "I"),
        ("dgs", "YOU1", 2, "singular", "pronoun", "YOU"),
        ("dgs", "WIR1A", 1, "plural", "pronoun", "WIR"),
        ("dgs", "MY1", 1, "singular", "possessive", "MY"),
        ("dgs", "$INDEX1", 3, "", "", "INDEX"),
        ("dgs", "$INDEX4*", 3, "", "", "INDEX"),
        ("dgs", "$INDEX-MONITOR1", 3, "", "other", "INDEX"),
        ("dgs", "$INDEX-TO-SCREEN1", 3, "", "other", "INDEX"),
        ("lse", "INDX.PRO:1sg", 1, "singular", "pronoun", "YO"),
        ("lse", "indx.pro:2sg", 2, "singular", "pronoun", "TÚ"),
        ("lse", "NOSOTROS", 1, "plural", "pronoun", "NOSOTROS"),
        ("lse", "INDX.LOC", 3, "", "locative", "AQUÍ"),
        ("lse", "INDX.DEM", 3, "", "determiner", "ESTE"),
        ("lse", "INDX.AUX", 3, "", "other", "INDX.AUX"),
        ("lse", "INDX:primero", 3, "", "", "PRIMERO"),
        ("lse", "INDX", 3, "", "", "INDX"),
        ("swl", "PRO1", 1, "singular", "pronoun", "JAG"),
        ("swl", "PRO1.FL", 1, "plural", "pronoun", "VI"),
        ("swl", "PEK>person", 2, "", "pronoun", "DU"),
        ("swl", "PEK>pekf", 3, "", "", "PEK"),
        ("swl", "PEK@z", 3, "", "", "PEK"),
        ("swl", "POSS1", 1, "singular", "possessive", "MIN"),
        ("swl", "POSS", 3, "", "possessive", "POSS"),
        ("swl", "OBJPRO", 3, "", "pronoun", "OBJPRO"),
        ("asl", "IX-1p-pl-arc", 1, "plural", "pronoun", "WE"),
        ("asl", "IX-2p", 2, "singular", "pronoun", "YOU"),
        ("asl", "IX-3p:i", 3, "singular", "", "HE-SHE-IT"),
        ("asl", "IX-loc:j", 3, "", "locative", "THERE"),
        ("asl", "POSS-3p:i", 3, "singular", "possessive", "HIS-HER"),
        ("asl", "SELF-3p+:i", 3, "singular", "reflexive", "SELF"),
        ("bsl", "PT:PRO1SG", 1, "singular", "pronoun", "I"),
        ("bsl", "PT:PRO2", 2, "singular", "pronoun", "YOU"),
        ("auslan", "PT:PRO3PL", 3, "plural", "pronoun", "THEY"),
        ("bsl", "PT:POSS1SG", 1, "singular", "possessive", "MY"),
        ("bsl", "PT:LOC", 3, "", "locative", "THERE"),
        ("bsl", "PT:DET", 3, "", "determiner", "THAT"),
        ("bsl", "PT:BODY", 3, "", "other", "PT"),
        ("bsl", "PT:", 3, "", "", "PT"),
        ("ngt", "PT-1hand:1", 1, "singular", "pronoun", "IK"),
        ("ngt", "PT-1hand", 3, "", "", "PT"),
        ("ngt", "PT-Bhand", 3, "", "", "PT"),
        ("ngt", "PT:up", 3, "", "locative", "PT"),
        ("ngt", "PO+PT", 3, "", "", "PT"),
        ("ngt", "WIJ", 1, "plural", "pronoun", "WIJ"),
        ("bsl", "PT:PRO1SG,", 1, "singular", "pronoun", "I"),
        ("bsl", "PT:PRO1SG/PT:POSS1SG", 1, "singular", "", "PT"),
        ("asl-textbook", "IX-1", 1, "singular", "pronoun", "I"),
        ("asl-textbook", "IX-2?", 2, "singular", "pronoun", "YOU"),
        ("asl-textbook", "POSS-1", 1, "singular", "possessive", "MY"),
        ("lsf", "PNT", 3, "", "", "PNT"),
        ("lsf", "PNT[MOI]", 1, "singular", "pronoun", "MOI"),
        ("lsf", "[PNT]", 3, "", "", "PNT"),
        ("lsf", "PNT[loutre]", 3, "", "", "PNT"),
        ("libras", "IX(eu)", 1, "singular", "pronoun", "EU"),
        ("lgp", "IX(vocês)", 2, "plural", "pronoun", "VOCÊS"),
        ("lgp", "IX(elas)", 3, "plural", "pronoun", "ELAS"),
        ("finsl", "os:", 3, "", "", "OS"),
        ("finsl", "OS:MINÄ", 1, "singular", "pronoun", "MINÄ"),
        ("plain", "IX?", 3, "", "", "IX"),
        ("plain", "IX(mother)", 3, "", "", "IX"),
        ("plain", "IX_1", 1, "", "pronoun", "IX_1"),
        ("phoenix", "IX", 3, "", "", "IX"),
        ("phoenix", "poss-EUCH", 2, "plural", "possessive", "EUCH"),
        ("plain", "me", 1, "singular", "pronoun", "ME"),
        ("plain", "IX-2", 2, "", "pronoun", "IX-2"),
        ("plain", "INDEX", 3, "", "", "INDEX"),
    ],
)
def test_points(name, gloss, person, number, function, lexical):
    reading = read(name, gloss)
    assert (reading.kind, reading.problem) == ("point", "")
    assert (reading.person, reading.number, reading.function) == (person, number, function)
    assert reading.lexical == lexical


@pytest.mark.parametrize(
    ("name", "gloss", "locus", "arguments"),
    [
        ("asl", "IX-3p:i", "i", ("", "")),
        ("asl", "IX-3p-pl-2:k/m", "k/m", ("", "")),
        ("asl", "fs-MARY:j", "j", ("", "")),
        ("asl", "i:GIVE:j", "", ("i", "j")),
        ("asl", "neu:(1h)GIFT:j", "", ("", "j")),
        ("asl", "SCL:B", "", ("", "")),
        ("swl", "PEK>pekf", "pekf", ("", "")),
        ("lse", "INDX:primero", "primero", ("", "")),
        ("plain", "IX-a", "a", ("", "")),
        ("plain", "IX-a,", "a", ("", "")),
        ("plain", "(IX-b)", "b", ("", "")),
        ("asl-textbook", "IX-b.", "b", ("", "")),
        ("asl-textbook", "a-GIVE-1", "", ("a", "1")),
        ("ngt", "ZWAAIEN-A:1", "", ("", "1")),
    ],
)
def test_loci(name, gloss, locus, arguments):
    assert (read(name, gloss).locus, read(name, gloss).argument_loci) == (locus, arguments)


@pytest.mark.parametrize(
    ("name", "gloss", "base", "words", "marks"),
    [
        ("dgs", "KNIE1A*", "KNIE", "knie", "modified"),
        ("dgs", "TO-WAKE-UP1A", "TO-WAKE-UP", "wake up", "verb"),
        ("dgs", "$ALPHA1:L-E-N-A", "$ALPHA:L-E-N-A", "lena", ""),
        ("dgs", "$NAME", "$NAME", "name", "anonymous"),
        ("dgs", "$ORAL", "$ORAL", "", "mouthed"),
        ("lse", "PADRE^MADRE", "PADRE^MADRE", "padre madre", "compound"),
        ("lse", "cl.m(A):abrir+puerta", "CL.M(A):ABRIR+PUERTA", "abrir puerta", "handling"),
        ("swl", "LUND@b@en", "LUND", "lund", "fingerspelled"),
        (
            "asl",
            '(2h)DCL:B"flat roof"',
            'DCL:B"FLAT ROOF"',
            "flat roof",
            "two-handed size-and-shape",
        ),
        ("asl", "TEACH+AGENT", "TEACH+AGENT", "teach agent", "compound agent"),
        ("plain", "पानी", "पानी", "पानी", ""),
    ],
)
def test_what_the_tagger_and_resolver_see(name, gloss, base, words, marks):
    reading = read(name, gloss)
    assert (reading.base, " ".join(reading.words), " ".join(reading.marks)) == (base, words, marks)


@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        str.upper,
        lambda gloss: unicodedata.normalize("NFD", gloss),
        lambda gloss: f"\u00a0{gloss.replace(' ', chr(0xA0))}\u202f",
        lambda gloss: f"\ufeff{gloss}\u200b\n",
    ],
    ids=["lower", "upper", "decomposed", "non-breaking", "invisible"],
)
def test_retyped_glosses_read_as_clean_ones(retype):
    for name, gloss, _, _ in CASES:
        assert read(name, retype(gloss)) == read(name, gloss), (name, gloss)


def test_html_escapes_are_undone():
    assert read("lse", "cl.m(5d&amp;gt;5):coger") == read("lse", "cl.m(5d>5):coger")


@pytest.mark.parametrize(
    ("name", "gloss", "lexical", "problem"),
    [
        ("dgs", "ROTES HAUS1", "ROTES-HAUS", "has a space in it"),
        ("lse", "CASA(2M", "CASA(2M", "has unbalanced brackets"),
        ("lse", "G(5", "", "has unbalanced brackets"),
        ("lse", "2M):saltar", "", "has unbalanced brackets"),
        ("swl", "HUS]", "HUS]", "has unbalanced brackets"),
        ("dgs", "$IDNEX1", "$IDNEX", "matches no rule of the convention"),
        ("bsl", "PT:POR1SG", "PT", "is no known sort of point"),
        ("plain", " ", "", "is empty"),
    ],
)
def test_a_faulty_gloss_is_read_as_far_as_it_goes(name, gloss, lexical, problem):
    assert (read(name, gloss).lexical, read(name, gloss).problem) == (lexical, problem)


def test_an_overlong_gloss_is_refused():
    assert read("dgs", "A" * limits.GLOSS_CHARACTERS).kind == "lexical"
    with pytest.raises(SignlociError, match="longer than the limit"):
        read("dgs", "A" * (limits.GLOSS_CHARACTERS + 1))


def test_a_convention_can_go_to_another_process():
    read("lse", "CASA")
    assert pickle.loads(pickle.dumps(conventions.load("lse"))).read("INDX.DEM").lexical == "ESTE"


def test_tags_are_found_whatever_their_case_and_spacing():
    tags = conventions.load("asl").upos_of
    assert (tags["Tense + Aspect"], tags["proper noun"], tags.get("Gerund")) == (
        "AUX",
        "PROPN",
        None,
    )


PIECES = sorted({gloss[:4] for _, gloss, _, _ in CASES} | set('()[]:^*+-@>"#$&;{}\\ 1a\u0301ß'))


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_any_text_gets_a_consistent_reading(gloss):
    for name in conventions.NAMES:
        reading = read(name, gloss)
        assert len(reading.lexical.split()) <= 1
        assert (reading.kind == "point") == (reading.person is not None)
        assert all(word and word == word.lower() for word in reading.words)
        assert not (reading.lexical and reading.kind in ("gesture", "buoy", "unclear"))
