"""What the transcript itself says is never overruled. All signing here is invented."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from invented import chains, signed

from signloci import pipeline


def annotated(text, convention="asl"):
    """`~wolf` starts a role shift, and `~` ends it."""
    roles, role = [], ""
    for word in text.split():
        if word.startswith("~"):
            role = word[1:].replace("_", " ")
        elif not (len(word) == 2 and word.endswith(":")):
            roles.append(role)
    document = signed(" ".join(w for w in text.split() if not w.startswith("~")), convention)
    for sign, role in zip(document.signs, roles, strict=True):
        sign.role_shift = role
    return pipeline.annotate(document)


def referents(text, convention="asl"):
    return [point.referent for point in annotated(text, convention).points]


@pytest.mark.parametrize(
    "text",
    [
        "IX-3p:i TEACHER IX-3p:j",
        "TEACHER IX-3p:i IX-3p:j LIKE",
        "fs-ANN IX-3p:i LIKE IX-3p:j",
        "BOY IX-3p:i RUN BOY IX-3p:j SIT",
        "fs-ANN IX-3p:i LIKE fs-ANNA IX-3p:j",
        "IX-3p:i fs-ANN fs-ANNA IX-3p:j",
        "IX-3p:i TEACHER fs-ANN IX-3p:j",
    ],
)
def test_two_letters_stay_apart(text):
    first, second = annotated(text).points
    assert first.chain and second.chain and first.chain != second.chain


def test_two_entities_may_have_one_gloss():
    document = annotated("BOY IX-3p:i RUN BOY IX-3p:j SIT IX-3p:i FALL IX-3p:j LAUGH")
    assert chains(document) == [[0, 1, 6], [3, 4, 8]]


@pytest.mark.parametrize(
    "text",
    [
        "fs-ANN IX-3p:i LIKE fs-ANNA IX-3p:j IX-3p:i GO IX-3p:j STAY",
        "IX-3p:i fs-ANN IX-3p:j fs-ANNA IX-3p:i GO IX-3p:j STAY",
        "fs-ANN:i LIKE fs-ANNA:j IX-3p:i GO IX-3p:j STAY",
    ],
)
def test_like_spellings_at_two_loci_are_two_people(text):
    assert [each.partition(":")[0] for each in referents(text)[-2:]] == ["fs-ANN", "fs-ANNA"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("fs-ANN", "fs-BEN"),
        ("BOY", "fs-BEN"),
        ("fs-ANN", "MOTHER"),
        ("CAR", "DOG"),
        ("CAR", "BOOK"),
    ],
)
def test_a_letter_stays_with_its_entity_until_it_is_given_to_another(first, second):
    text = (
        f"{first} IX-3p:i ARRIVE B: DOCTOR COME TEACHER GO A: IX-3p:i SLEEP "
        f"B: {second} IX-3p:i EAT A: YES IX-3p:i HAPPY"
    )
    assert referents(text) == [first, first, second, second]


def test_a_noun_with_a_letter_takes_that_locus():
    assert referents("MOTHER IX-3p:i COOK HOUSE:i BIG DOG RUN IX-3p:i OLD")[-1] == "HOUSE:i"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MOTHER IX-3p:i FATHER IX-3p:j SISTER IX-3p:k IX-3p:j", "MOTHER FATHER SISTER FATHER"),
        ("IX-3p:i BOY IX-3p:j GIRL IX-3p:i LIKE IX-3p:j", "BOY GIRL BOY GIRL"),
        ("SISTER fs-ANN IX-3p:i DEAF fs-BOB IX-3p:j j:GIVE:i BOOK", "fs-ANN fs-BOB"),
    ],
)
def test_a_person_beside_a_point_takes_its_new_letter(text, expected):
    assert referents(text) == expected.split()


@pytest.mark.parametrize("given_away", ["BOOK", "BABY"])
def test_a_verbs_letters_follow_those_of_the_points(given_away):
    document = annotated(f"MAN IX-3p:i WOMAN IX-3p:j B: i:GIVE:j {given_away}")
    assert document.signs[4].link.arguments == tuple(point.chain for point in document.points)


WORDS = [
    *("A:", "B:", "IX-3p:i", "IX-3p:j", "IX-loc:k", "POSS-3p:j", "IX-3p", "IX-1p", "DOG", "DOG:i"),
    *("DOG:j", "TEACHER", "fs-ANN", "fs-ANNA", "fs-ANN:k", "i:GIVE:j", "GO"),
]


@given(st.lists(st.sampled_from(WORDS), max_size=30))
@example(["DOG:i", "DOG:j", "IX-3p:i"])
@example(["TEACHER", "fs-ANN:k", "DOG:i", "fs-ANN"])
@example(["IX-3p", "DOG:i", "IX-3p:j", "DOG"])
def test_no_chain_has_two_letters(words):
    for chain in annotated(" ".join(words)).chains:
        assert len({sign.reading.locus for sign in chain.signs} - {""}) <= 1


@given(
    st.lists(st.sampled_from(["A:", "B:", "IX-3p:i", "IX-3p:j", "GO", "GO DOG GO"]), max_size=20)
)
def test_a_letter_that_no_noun_takes_is_one_chain(words):
    points = annotated(" ".join(words)).points
    assert len({p.chain for p in points}) == len({p.reading.locus for p in points})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IX-1p SEE WOLF SAY ~wolf IX-1p HUNGRY POSS-1p FOOD ~ IX-1p RUN", "A WOLF WOLF A"),
        ("MOTHER TELL BOY ~mother IX-1p LOVE IX-2p", "MOTHER BOY"),
        ("MOTHER TELL IX-1p ~mother IX-2p GO ~ IX-2p KNOW", "A A addressee"),
        ("PIG SIT B: WOLF COME ~wolf IX-2p OPEN ~pig IX-2p LEAVE", "PIG WOLF"),
        ("TEACHER SAY ~yes IX-1p TIRED", "TEACHER"),
        ("IX-1p SAY ~yes IX-1p TIRED", "A A"),
        ("~Cop IX-1p STOP ~Cop2 IX-1p GO ~Cop IX-1p WAIT", "Cop Cop2 Cop"),
        ("fs-ANN IX-3p:i SAY ~i IX-1p TIRED", "fs-ANN fs-ANN"),
        ("WOLF COME PIG SIT ~CA:wolf IX-1p HUNGRY ~rs_(pig) IX-1p AFRAID", "WOLF PIG"),
        ("TEACHER SAY ~role_shift IX-1p TIRED", "TEACHER"),
        ("~B IX-1p TIRED ~ B: IX-1p KNOW", "B B"),
    ],
)
def test_in_a_role_shift_i_and_you_are_the_people_quoted(text, expected):
    points = annotated(text).points
    assert [point.referent for point in points] == expected.split()
    assert len({point.chain for point in points}) == len(set(expected.split()))


def test_role_shift_comes_from_the_column_that_is_named(cli, tmp_path):
    rows = ["gloss,acting", "WOLF,", "SAY,", "IX-1p,wolf", "HUNGRY,wolf", "IX-1p,", "RUN,"]
    (tmp_path / "story.csv").write_text("\n".join(rows), "utf-8")
    options = ["--convention", "asl", "--role-shift", "acting"]
    cli("annotate", tmp_path / "story.csv", "-o", tmp_path / "out.jsonl", *options)
    assert [p.referent for p in pipeline.read(tmp_path / "out.jsonl").points] == ["WOLF", "signer"]


def test_ncslgr_has_its_own_field_for_role_shift(data):
    document = pipeline.annotate(pipeline.read(data / "ncslgr" / "three pigs.xml"))
    quoted = [p for p in document.points if p.role_shift == "wolf" and p.reading.person == 1]
    assert {point.referent for point in quoted} == {"WOLF"}


def test_a_quoted_you_is_never_the_signers_own_addressee():
    quoted, own = annotated("~wolf IX-2p OPEN ~ IX-2p KNOW").points
    assert quoted.chain != own.chain and quoted.confidence < own.confidence


@given(st.lists(st.sampled_from(["B:", "$INDEX1", "DOG1", "BERLIN1", "TO-GO1"]), max_size=20))
def test_tag_and_function_agree(words):
    for point in annotated(" ".join(words), "dgs").points:
        assert (point.function == "determiner") == (point.upos == "DET")


def test_a_point_that_a_person_tagged_det_is_a_determiner():
    document = signed("TEACHER1 TO-COME1 B: $INDEX1 TO-HELP1")
    point = document.points[0]
    point.upos, point.human = "DET", frozenset({"upos"})
    assert pipeline.annotate(document).points[0].function == "determiner"


def test_a_trained_tagger_keeps_its_own_tag_set(cli, tmp_path):
    taught = signed("$INDEX1 TEACHER1 TO-COME1 " * 10)
    for sign, tag in zip(taught.signs, ["PRON", "NOUN", "VERB"] * 10, strict=True):
        sign.upos, sign.human = tag, frozenset({"upos"})
    pipeline.write(taught, tmp_path / "taught.jsonl")
    cli("train", "tagger", tmp_path / "taught.jsonl", "-o", tmp_path / "own.tagger")
    document = signed("$INDEX1 TEACHER1 TO-COME1")
    (point,) = pipeline.annotate(document, tagger=tmp_path / "own.tagger").points
    assert (point.function, point.upos) == ("determiner", "PRON")


def test_a_determiner_is_tagged_det_unless_the_corpus_or_a_person_says_otherwise():
    (point,) = annotated("$INDEX1 TEACHER1 TO-COME1", "dgs").points
    assert (point.function, point.upos) == ("determiner", "DET")
    for convention, text, human in (
        ("lse", "INDX PROFESOR", ()),
        ("dgs", "$INDEX1 DOG1", ["upos"]),
    ):
        document = signed(text, convention)
        point = document.signs[0]
        point.function, point.upos = "determiner", "PRON"
        point.human = frozenset({"function", *human})
        assert pipeline.annotate(document).signs[0].upos == "PRON"
