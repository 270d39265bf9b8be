"""The paper's resolver, on invented signing and against a literal all-pairs version of §5."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import chains, signed

from signloci import coref, pipeline
from signloci.coref.nearest import Neighbours
from signloci.coref.referents import participants
from signloci.document import Document, HandPose, Kind, Reading, Sign, Signer, Utterance
from signloci.support.errors import SignlociError

READINGS = {
    "I": Reading(kind=Kind.POINT, person=1),
    "YOU": Reading(kind=Kind.POINT, person=2),
    "WE": Reading(kind=Kind.POINT, person=1, number="plural"),
    "INDEX": Reading(kind=Kind.POINT),
    "INDEX:i": Reading(kind=Kind.POINT, person=3, locus="i"),
    "INDEX:j": Reading(kind=Kind.POINT, person=3, locus="j"),
    "NOUN": Reading(),
    "VERB": Reading(marks=("verb",)),
}


def role(sign):
    if sign.kind is not Kind.POINT:
        return "other"
    if sign.reading.person not in (1, 2):
        return "INDEX"
    return "WE" if sign.reading.number == "plural" else ("I", "YOU")[sign.reading.person - 1]


def literal_edges(signs, roles, m, n, same_person):
    """Every edge from sign m to sign n, written straight from §5.2 and §5.3."""
    a, b, pair, k = signs[m], signs[n], {roles[m], roles[n]}, n - m - 1
    same = a.signer == b.signer
    apart = math.nan
    if a.reading.locus and b.reading.locus:
        apart = 0 if a.reading.locus == b.reading.locus else math.inf
    elif a.pose and b.pose:
        apart = math.dist(a.pose.tip, b.pose.tip)

    def may_be_noun(sign):
        return sign.signer == b.signer and "verb" not in sign.reading.marks

    noun_phrase = (
        roles[n] == "INDEX"
        and k < 10
        and "INDEX" not in roles[max(0, n - 10) : n]
        and may_be_noun(a)
        and not any(map(may_be_noun, signs[m + 1 : n]))
    )
    edges = [
        ("P_IAndI", same and pair == {"I"}, 0.5),
        ("P_YouAndYou", same and pair == {"YOU"} and same_person(m, n), 0.5),
        ("P_IAndYou", not same and pair == {"I", "YOU"} and same_person(m, n), 0.5),
        ("P_TemporallyCloseIndex", same and pair == {"INDEX"} and k < 10, (10 - k) / 20),
        ("P_NounPhrase", noun_phrase, (10 - k) / 20),
        ("P_SpatiallyCloseIndex", same and pair == {"INDEX"} and apart < 50, (50 - apart) / 50),
        ("N_IAndI", not same and pair == {"I"}, -math.inf),
        ("N_YouAndYou", not same and pair == {"YOU"}, -math.inf),
        ("N_IAndYou", same and pair == {"I", "YOU"}, -math.inf),
        ("N_DifferentPerson", "INDEX" in pair and pair & {"I", "YOU", "WE"}, -math.inf),
        ("N_SpatiallyFarIndex", same and pair == {"INDEX"} and apart > 100, -math.inf),
    ]
    return tuple((name, weight) for name, holds, weight in edges if holds)


def assert_same_as_literal(document):
    """With one or two signers the oracle knows nothing of addressees, like the paper."""
    signs = document.signs
    roles = [role(sign) for sign in signs]
    meant = participants(document) if len({sign.signer for sign in signs}) > 2 else {}
    links, cluster = {}, list(range(len(signs)))
    for n in range(len(signs)):
        edges = [
            literal_edges(signs, roles, m, n, lambda m, n: meant.get(m) == meant.get(n))
            for m in range(n)
        ]
        sums = [(sum(weight for _, weight in each), m) for m, each in enumerate(edges)]
        total, best = max(sums, default=(0, 0))
        if total > 0:
            links[n], cluster[n] = (best, edges[best]), cluster[best]
    coref.resolve(document, "paper")
    found = {n: (s.link.antecedent, s.link.relations) for n, s in enumerate(signs) if s.link}
    assert found == links
    firsts = sorted({cluster[n] for n in links})
    assert chains(document) == [[n for n, c in enumerate(cluster) if c == f] for f in firsts]


def document_of(rows):
    signs = [
        Sign(gloss, signer, reading=READINGS[gloss], pose=tip and HandPose(tip, tip))
        for gloss, signer, tip in rows
    ]
    return Document(name="random", utterances=[Utterance([s], s.signer) for s in signs])


# Whole numbers on a coarse grid give ties, and distances of exactly 50 and 100.
COORDINATE = st.integers(0, 16).map(lambda step: step * 10.0) | st.floats(0, 160)


@pytest.mark.parametrize("signers", ["A", "AB", "ABC"])
@given(st.data())
def test_agrees_with_all_pairs(signers, drawn):
    gloss = st.sampled_from([*READINGS, "NOUN", "VERB", "VERB"])
    row = st.tuples(gloss, st.sampled_from(signers), st.none() | st.tuples(COORDINATE, COORDINATE))
    assert_same_as_literal(document_of(drawn.draw(st.lists(row, max_size=40))))


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_all_pairs_on_long_documents(seed):
    chance = random.Random(seed)
    glosses = [*READINGS, *["INDEX"] * 8] if seed % 2 else [*READINGS, *["NOUN", "VERB"] * 8]

    def tip():
        return tuple(round(chance.gauss(300, 70) / 10, seed % 3) * 10 for _ in "xy")

    rows = [(chance.choice(glosses), chance.choice("AAAB"), tip()) for _ in range(300)]
    assert_same_as_literal(document_of(rows))


def test_agrees_with_all_pairs_on_dgs_coref(data):
    from signloci.experiments.dgs_coref import unlabelled

    for document in pipeline.read_all(data / "dgs-coref" / "data.json"):
        assert_same_as_literal(unlabelled(document))


@pytest.mark.parametrize("drift", [0, 0.5])
def test_nearest_earlier_point_is_exact(drift):
    chance = random.Random(1)
    tips = [(chance.randrange(90) + drift * n, chance.randrange(90)) for n in range(700)]
    neighbours = Neighbours(tips)
    for place, tip in enumerate(tips):
        latest = {other: at for at, other in enumerate(tips[:place])}
        least = min([50, *(math.dist(tip, other) for other in latest)])
        wanted = {at for other, at in latest.items() if math.dist(tip, other) <= least + 1e-9}
        assert set(neighbours.nearest(tip, 50)) == wanted
        neighbours.add(tip, place)


def resolved(text, convention="dgs"):
    document = signed(text, convention)
    coref.resolve(document, "paper")
    return document


FILLER = " TO-RUN1" * 10


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I1 TO-SWIM1 I2 B: YOU1 I1 A: YOU1", [[0, 2, 3], [4, 5]]),
        ("I1 YOU1", []),
        ("I1 MY1 WE1A", [[0, 1]]),
        ("CAT1 TO-SLEEP1 $INDEX1", [[0, 2]]),
        ("CAT1 I1 $INDEX1", []),
        ("CAT1 B: DOG1 A: $INDEX1", [[0, 2]]),
        ("CAT1" + " TO-RUN1" * 9 + " $INDEX1", [[0, 10]]),
        ("CAT1" + FILLER + " $INDEX1", []),
        ("$INDEX1 DOG1 $INDEX1", [[0, 2]]),
        ("$INDEX1@0,9 $INDEX1@100,9", [[0, 1]]),
        ("$INDEX1@0,9 $INDEX1@101,9", []),
        ("$INDEX1@0,9" + FILLER + " $INDEX1@49,9", [[0, 11]]),
        ("$INDEX1@0,9" + FILLER + " $INDEX1@50,9", []),
        ("$INDEX1@0,9 B: $INDEX1@0,9", []),
        ("$INDEX1@0,9" + FILLER + " $INDEX1@80,9" + FILLER + " $INDEX1@40,9", [[11, 22]]),
        ("", []),
    ],
)
def test_relations_at_their_limits(text, expected):
    assert chains(resolved(text)) == expected


def test_a_link_records_its_relations_and_reason():
    link = resolved("$INDEX1@300,100 CAT1 $INDEX1@330,100").signs[2].link
    assert link.antecedent == 0
    assert link.relations == (("P_TemporallyCloseIndex", 0.45), ("P_SpatiallyCloseIndex", 0.4))
    assert link.reason == "the same signer pointed 2 signs earlier; the two points are 30 px apart"


def test_referent_is_the_gloss_as_typed_or_the_signer_or_nothing():
    document = resolved("CAT1A* $INDEX1 I1 B: YOU1" + FILLER + " $GEST-OFF^ $INDEX1")
    assert [sign.referent for sign in document.points] == ["CAT1A*", "A", "A", ""]


def test_locus_letters_are_locations_and_the_gloss_gives_the_function():
    document = resolved("fs-ANN IX-3p:i IX-3p:j" + " GO" * 10 + " POSS-3p:i IX-3p:j", "asl")
    assert chains(document) == [[0, 1, 13], [2, 14]]
    assert (document.signs[13].referent, document.signs[13].function) == ("fs-ANN", "possessive")


def test_three_signers_keep_their_own_chains():
    document = resolved("A: I1 B: YOU1 I1 C: I1 YOU1 A: I1 YOU1")
    assert chains(document) == [[0, 1, 5], [2, 4], [3, 6]]
    assert [chain.referent for chain in document.chains] == ["A", "B", "C"]


def test_you_means_a_partner_who_never_signs():
    document = resolved("YOU1 YOU1")
    assert document.signs[0].referent == "addressee"
    document.signers["B"] = Signer()
    coref.resolve(document, "paper")
    assert document.signs[0].referent == "B"


def test_an_unknown_resolver_is_a_clear_error():
    with pytest.raises(SignlociError, match="loci or paper"):
        coref.resolve(signed("I1"), "papers")
