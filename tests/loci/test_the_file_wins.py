"""What the transcript itself says is never overruled. All signing here is invented."""

import pytest
from hypothesis import given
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
        "fs-ANN:i LIKE fs-ANNA:j IX-3p:i GO IX-3p:j STAY",
    ],
)
def test_like_spellings_at_two_loci_are_two_people(text):
    assert [each.partition(":")[0] for each in referents(text)[-2:]] == ["fs-ANN", "fs-ANNA"]


def test_a_letter_stays_with_its_entity_until_it_is_given_to_another():
    text = (
        "fs-ANN IX-3p:i ARRIVE B: DOCTOR COME TEACHER GO A: IX-3p:i SLEEP "
        "B: fs-BEN IX-3p:i EAT A: YES IX-3p:i HAPPY"
    )
    assert referents(text) == ["fs-ANN", "fs-ANN", "fs-BEN", "fs-BEN"]


def test_a_noun_with_a_letter_takes_that_locus():
    assert referents("MOTHER IX-3p:i COOK HOUSE:i BIG DOG RUN IX-3p:i OLD")[-1] == "HOUSE:i"


WORDS = [
    *("A:", "B:", "IX-3p:i", "IX-3p:j", "IX-loc:k", "POSS-3p:j", "IX-3p", "IX-1p", "DOG", "DOG:i"),
    *("DOG:j", "TEACHER", "fs-ANN", "fs-ANNA", "fs-ANN:k", "i:GIVE:j", "GO"),
]


@given(st.lists(st.sampled_from(WORDS), max_size=30))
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
        ("~B IX-1p TIRED ~ B: IX-1p KNOW", "B B"),
    ],
)
def test_in_a_role_shift_i_and_you_are_the_people_quoted(text, expected):
    points = annotated(text).points
    assert [point.referent for point in points] == expected.split()
    assert len({point.chain for point in points}) == len(set(expected.split()))


def test_a_quoted_you_is_never_the_signers_own_addressee():
    quoted, own = annotated("~wolf IX-2p OPEN ~ IX-2p KNOW").points
    assert quoted.chain != own.chain and quoted.confidence < own.confidence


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
