"""The tracker's behaviour on invented signing. `@x,y` is a fingertip; the chest is at 315,140."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import chains, signed

from signloci import conventions, coref, pipeline
from signloci.coref.loci.space import aim_of
from signloci.coref.loci.words import noun_class
from signloci.document import HandPose, Kind, Sign

RIGHT, LEFT = "$INDEX1@220,150", "$INDEX1@410,150"
PARENTS = f"MOTHER1 {RIGHT} TO-WORK1 B: YES1 A: FATHER1 {LEFT} TO-COOK1 B: YES1"


def annotated(text, convention="dgs", translations=()):
    document = signed(text, convention)
    for utterance, translation in zip(document.utterances, translations, strict=False):
        utterance.translations = {"en": translation}
    return pipeline.annotate(document)


def referents(*arguments, **options):
    return [point.referent for point in annotated(*arguments, **options).points]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TEACHER1 $INDEX1 TO-COME1", ["TEACHER1"]),
        ("$INDEX1 TEACHER1 TO-COME1", ["TEACHER1"]),
        ("DOCTOR1 $INDEX1 TO-COME1 B: $INDEX1 TO-HELP1", ["DOCTOR1", "DOCTOR1"]),
        ("DOCTOR1 TO-COME1 B: YES1 A: $INDEX1 TO-KNOW1 PROBLEM1", ["DOCTOR1"]),
        ("UNCLE1 $INDEX1 TO-GO1 B: AUNT1 $INDEX1 TO-STAY1", ["UNCLE1", "AUNT1"]),
    ],
)
def test_a_point_means_its_noun_or_the_topic(text, expected):
    assert referents(text) == expected


@pytest.mark.parametrize(("point", "expected"), [(RIGHT, "MOTHER1"), (LEFT, "FATHER1")])
def test_a_locus_is_reused(point, expected):
    assert referents(f"{PARENTS} A: {point} TO-SLEEP1")[-1] == expected


@pytest.mark.parametrize(("point", "expected"), [(LEFT, "MOTHER1"), (RIGHT, "FATHER1")])
def test_the_other_signer_sees_loci_mirrored(point, expected):
    assert referents(f"{PARENTS} {point} TO-SLEEP1")[-1] == expected


def test_a_point_without_pose_is_less_sure():
    seen, unseen = (annotated(f"{PARENTS} A: {p} TO-SLEEP1").points[-1] for p in (LEFT, "$INDEX1"))
    assert unseen.referent in ("MOTHER1", "FATHER1") and unseen.confidence < seen.confidence


def test_a_locus_is_reassigned():
    text = f"{PARENTS} A: DOCTOR1 {RIGHT} TO-COME1 B: YES1 A: {LEFT} TO-GO1 B: YES1 A: {RIGHT}"
    assert referents(text)[-3:] == ["DOCTOR1", "FATHER1", "DOCTOR1"]


def test_fingers_in_one_place_may_aim_at_opposite_sides():
    aims = [
        aim_of(Sign("$INDEX1", pose=HandPose((0, 0), (0, 0), (0.0, 0.0), (knuckle, 0.0))))
        for knuckle in (-0.2, 0.2)
    ]
    assert aims[0][0] > 0 > aims[1][0]


def test_a_translation_can_name_the_referent():
    text = "UNCLE1 TO-COME1 B: AUNT1 TO-GO1 A: $INDEX1 TO-SLEEP1"
    assert referents(text, translations=["", "", "My uncle sleeps."]) == ["UNCLE1"]
    assert referents(text, translations=["", "", "My aunt sleeps."]) == ["AUNT1"]


def test_a_noun_on_the_other_hand_at_the_same_time_is_evidence():
    apart, at_once = (signed("$INDEX1 BOOK1 TO-READ1") for _ in range(2))
    point, book, _ = at_once.signs
    book.start_ms, book.end_ms = point.start_ms, point.end_ms
    (before,), (after,) = (pipeline.annotate(each).points for each in (apart, at_once))
    assert after.referent == "BOOK1" and after.confidence > before.confidence


def test_spellings_of_one_name_and_its_title_share_a_chain():
    document = annotated("TEACHER1 $ALPHA1:M-R-A $INDEX1 TO-GO1 B: $ALPHA1:M-A-R-I-A $ALPHA1:M-A-X")
    assert chains(document) == [[0, 1, 2, 4]]
    assert document.points[0].referent == "$ALPHA1:M-A-R-I-A"


@pytest.mark.parametrize(
    ("text", "translation", "together"),
    [
        ("fs-ANN fs-BERG", "Ann Berg came.", True),
        ("fs-ANN fs-BEN", "Ann and Ben came.", False),
        ("FRIEND POSS-1p fs-ANN", "A friend of mine called Ann came.", True),
        ("TEACHER fs-ANN", "The teacher and Ann came.", False),
        ("ns-BOSTON fs-BOSTON", "Boston came.", True),
        ("fs-CAR fs-CARE", "A car and care came.", False),
    ],
)
def test_one_entity_may_have_several_names(text, translation, together):
    first, *_, last = text.split()
    document = annotated(f"{text} COME B: {first}=x A: {last} IX-3p", "asl", [translation])
    assert (document.signs[len(text.split()) - 1].chain == "x") == together


def test_a_point_is_likelier_to_mean_the_name_whose_place_it_takes():
    text = "BOY1 TO-RUN1 GIRL1 TO-SWIM1 B: YES1 A: $INDEX1 "
    assert [referents(text + verb) for verb in ("TO-RUN1", "TO-SWIM1")] == [["BOY1"], ["GIRL1"]]


def test_a_common_noun_much_later_names_something_new():
    document = annotated("CAR1 $INDEX1 " + "TO-GO1 " * 70 + "CAR1 $INDEX1")
    assert chains(document) == [[0, 1], [72, 73]]


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("TEACHER1 $INDEX1 TO-COME1", "determiner"),
        ("TEACHER1 TO-COME1 B: $INDEX1 TO-HELP1", "pronoun"),
        ("TEACHER1 $INDEX-MONITOR1", "other"),
    ],
)
def test_function(text, function):
    point = annotated(text).points[-1]
    assert point.function == function
    assert bool(point.chain) == bool(point.referent) == (function != "other")


def test_a_point_that_is_translated_there_is_locative():
    text, said = "BERLIN1 NICE1 B: I1 TO-LIVE1 $INDEX1", ["Berlin is nice.", "I live there."]
    point = annotated(text, translations=said).points[-1]
    assert point.function == "locative"


def test_a_link_gives_its_evidence_reason_and_runners_up():
    document = annotated(f"{PARENTS} A: {RIGHT} TO-SLEEP1")
    signs, point = document.signs, document.points[-1]
    assert signs[point.link.antecedent].gloss == "MOTHER1"
    assert point.link.reason.startswith("MOTHER1 was signed 8 signs ago; the finger points")
    assert point.link.relations[0][0] == "at_locus"
    runner_up = point.link.runners_up[0]
    assert signs[runner_up.sign].gloss == "FATHER1"
    assert 0 < runner_up.confidence < point.confidence < 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I1 MY1 YOU1", ["A", "A", "addressee"]),
        ("I1 YOU1 B: YOUR1 I1", ["A", "B", "A", "B"]),
        ("I1 B: I1 C: YOU1 A: YOU1", ["A", "B", "B", "C"]),
    ],
)
def test_i_and_you_mean_signers(text, expected):
    assert referents(text) == expected


def test_you_is_a_guess_among_three_signers():
    assert annotated("I1 B: YOU1").points[-1].confidence == 1
    assert annotated("I1 C: I1 B: YOU1").points[-1].confidence == 0.5


def test_each_signer_has_their_own_we():
    assert chains(annotated("WE1 I1 OUR1 B: WE1")) == [[0, 2], [1], [3]]


def test_locus_letters_outweigh_recency():
    text = "fs-ANN IX-3p:i fs-BEN IX-3p:j B: YES A: IX-3p:i LEAVE POSS-3p:j CAR"
    assert referents(text, "asl") == ["fs-ANN", "fs-BEN", "fs-ANN", "fs-BEN"]


def test_a_directional_verb_links_its_arguments_and_sets_up_their_loci():
    document = annotated("fs-ANN i:GIVE:j fs-BEN B: YES A: IX-3p:i LEAVE IX-1p 1p:TELL:j", "asl")
    ann, give, ben, _, she, _, me, tell = document.signs
    assert give.link.arguments == (ann.chain, ben.chain) and ann.chain != ben.chain
    assert tell.link.arguments == (me.chain, ben.chain)
    assert (give.chain, she.referent) == ("", "fs-ANN")


@pytest.mark.parametrize(
    ("convention", "text"),
    [
        ("dgs", "ICH1 MUTTER1 $INDEX1"),
        ("lse", "INDX.PRO:1sg MADRE INDX.PRO:3sg"),
        ("swl", "PRO1 MAMMA PEK"),
        ("asl", "IX-1p MOTHER IX-3p:i"),
        ("bsl", "PT:PRO1SG MOTHER PT:PRO3SG"),
        ("auslan", "PT:PRO1SG MOTHER PT:PRO3SG"),
        ("ngt", "PT-1hand:1 MOEDER PT-1hand"),
        ("phoenix", "ICH MUTTER IX"),
        ("plain", "I MOTHER IX"),
    ],
)
def test_every_convention_without_tags_or_times(convention, text):
    assert convention in conventions.NAMES
    document = signed(text, convention)
    for sign in document.signs:
        sign.start_ms = sign.end_ms = None
    coref.resolve(document)
    assert [point.referent for point in document.points] == ["A", text.split()[1]]


@pytest.mark.parametrize(
    ("words", "language", "expected"),
    [
        (("teachers",), "en", "person"),
        (("zahnarzt",), "de", "person"),
        (("entscheidung",), "de", "abstract"),
        (("escuela",), "", "place"),
        (("quark",), "en", ""),
        (("mother",), "fi", ""),
    ],
)
def test_noun_classes(words, language, expected):
    assert noun_class(words, language) == expected


WORDS = [
    *("A:", "B:", "C:", "IX-1p", "IX-2p", "IX-1p-pl", "IX-3p", "IX-3p:i", "IX-loc:j", "POSS-3p:j"),
    *("IX@220,150", "IX@410,150", "DOG", "CAR:i", "fs-ANN", "ns-ROME", "i:GIVE:j", "GO", '5"oh"'),
]
CORRECTED = ["IX=x", "IX=y", "IX=", "DOG=x", "DOG=", "IX-1p=y", "fs-ANN=y"]


@given(st.lists(st.sampled_from(WORDS), max_size=40))
def test_every_point_is_fully_labelled_and_named_from_its_own_chain(words):
    document = annotated(" ".join(words), "asl")
    signs = document.signs
    for point in document.points:
        assert point.function and point.link.reason and 0 < point.confidence <= 1
        assert bool(point.chain) == (point.function != "other")
        assert all(other.confidence <= point.confidence for other in point.link.runners_up)
        assert point.link.antecedent is None or signs[point.link.antecedent].chain == point.chain
        mates = [s.gloss for s in signs if s.chain == point.chain != "" and s.kind != Kind.POINT]
        assert point.referent in (mates or ["", "A", "B", "C", "addressee"])


@given(st.lists(st.sampled_from(WORDS + CORRECTED), max_size=40))
def test_corrections_stay_and_a_second_run_changes_nothing(words):
    document = signed(" ".join(words), "asl")
    given_chains = {sign: sign.chain for sign in document.signs if sign.human}

    def labels():
        pipeline.annotate(document)
        return [(s.chain, s.referent, s.function, s.confidence) for s in document.signs]

    assert labels() == labels()
    assert all(sign.chain == chain for sign, chain in given_chains.items())


def test_a_corrected_chain_informs_later_points():
    text = "UNCLE1=u TO-COME1 B: AUNT1 TO-GO1 A: $INDEX1{} TO-EAT1 B: $INDEX1 TO-SLEEP1"
    assert referents(text.format("")) != ["UNCLE1", "UNCLE1"]
    assert [(p.chain, p.referent) for p in annotated(text.format("=u")).points] == [
        ("u", "UNCLE1")
    ] * 2


def test_a_point_that_a_person_emptied_takes_no_noun_into_a_chain():
    assert chains(annotated("TEACHER1 $INDEX1=")) == []


def corrected(text, place, **labels):
    document = signed(text)
    for name, value in labels.items():
        setattr(document.signs[place], name, value)
    document.signs[place].human = frozenset(labels)
    return pipeline.annotate(document)


def test_a_typed_referent_moves_its_point_to_that_chain():
    assert chains(corrected("UNCLE1 TO-GO1 AUNT1 $INDEX1", 3, referent="uncle")) == [[0, 3]]
    assert chains(corrected("UNCLE1 TO-GO1 AUNT1 $INDEX1", 3, referent="a cat")) == [[3]]


def test_a_point_that_a_person_called_other_gets_no_referent():
    assert chains(corrected("AUNT1 $INDEX1", 1, function="other")) == []
