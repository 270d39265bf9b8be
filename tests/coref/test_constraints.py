"""A person's labels against a resolver's links."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented import chains, signed

from signloci import coref, pipeline
from signloci.coref import constraints
from signloci.coref.resolution import Resolution
from signloci.document import Link

GAP = " TO-RUN1" * 10 + " "


def resolved(text):
    document = signed(text)
    coref.resolve(document, "paper")
    return document


def correct(sign, **labels):
    for field, value in labels.items():
        setattr(sign, field, value)
    sign.human |= set(labels)


def labels(document):
    return [(s.chain, s.referent, s.function, s.link, s.confidence) for s in document.signs]


def test_two_chains_of_a_person_stay_apart():
    assert chains(resolved("$INDEX1=cat $INDEX1 $INDEX1=dog $INDEX1")) == [[0, 1], [2, 3]]


def test_a_point_follows_its_antecedent_into_a_persons_chain():
    document = resolved("CAT1=tom $INDEX1")
    assert [(sign.chain, sign.referent) for sign in document.signs] == [("tom", "CAT1")] * 2


def test_an_emptied_chain_stays_empty_and_links_pass_through_it():
    document = resolved("CAT1 $INDEX1= $INDEX1")
    assert chains(document) == [[0, 2]]
    assert (document.signs[1].referent, document.signs[1].link) == ("", None)


def test_the_model_avoids_a_persons_ids():
    document = resolved("I1 I1 DOG1=c1")
    assert [sign.chain for sign in document.signs] == ["c2", "c2", "c1"]


def test_typing_a_models_id_joins_the_signs_that_had_it():
    document = resolved(GAP.join(["ANT1 $INDEX1", "BEE1 $INDEX1", "CAT1 $INDEX1"]))
    ant_point, cat = document.signs[1], document.signs[24]
    assert cat.chain == "c3"
    correct(ant_point, chain="c3")
    for _ in range(2):
        coref.resolve(document, "paper")
        assert chains(document) == [[1, 24, 25], [12, 13]]
        assert (ant_point.chain, ant_point.referent, ant_point.link) == ("c3", "CAT1", None)
        assert not cat.human


@pytest.mark.parametrize("resolver", coref.RESOLVERS)
def test_an_id_typed_in_elan_survives_two_more_runs(tmp_path, resolver):
    def run(document, name):
        pipeline.write(pipeline.annotate(document, resolver=resolver), tmp_path / name)
        return pipeline.read(tmp_path / name, pose=False)

    first = run(pipeline.demo_document(), "first.eaf")
    moved = next(n for n, sign in enumerate(first.signs) if sign.gloss == "$INDEX1")
    together = {moved, next(n for n, sign in enumerate(first.signs) if sign.chain == "c3")}
    assert first.signs[moved].chain != "c3" and len(together) > 1
    correct(first.signs[moved], chain="c3")
    second = run(first, "second.eaf")
    ids = [sign.chain for sign in second.signs]
    assert {ids[n] for n in together} == {"c3"}
    assert [sign.chain for sign in run(second, "third.eaf").signs] == ids


def test_correcting_signs_in_the_middle_of_a_chain_moves_no_other():
    document = resolved("CAT1 $INDEX1 $INDEX1 $INDEX1 $INDEX1 DOG1=rex")
    correct(document.signs[1], chain="rex")
    correct(document.signs[2], chain="")
    coref.resolve(document, "paper")
    assert chains(document) == [[0, 3, 4], [1, 5]]
    assert "a person's correction" in document.signs[3].link.reason


def test_a_role_shift_does_not_take_the_other_is_along():
    for shifted in (1, 2):
        document = resolved("WOLF1=wolf I1 I1 I1 I1")
        correct(document.signs[shifted], chain="wolf")
        coref.resolve(document, "paper")
        assert chains(document) == [[0, shifted], [n for n in (1, 2, 3, 4) if n != shifted]]
        assert [chain.referent for chain in document.chains] == ["WOLF1", "A"]


def test_unlabelled_is_join_the_signers_labelled_chain():
    assert {sign.chain for sign in resolved("I1 I1=me I1 B: YOU1").signs} == {"me"}


def test_a_persons_referent_and_function_stay():
    document = resolved("CAT1 $INDEX1 $INDEX1 MY1")
    correct(document.signs[1], referent="the vet", function="locative")
    correct(document.signs[3], function="")
    coref.resolve(document, "paper")
    assert [sign.referent for sign in document.signs] == ["CAT1", "the vet", "CAT1", ""]
    assert (document.signs[1].function, document.signs[3].function) == ("locative", "")


def test_a_person_may_name_a_chain():
    document = signed("CAT1=tom $INDEX1")
    correct(document.signs[0], referent="Tom")
    coref.resolve(document, "paper")
    assert document.signs[1].referent == "Tom"


def test_the_referent_is_the_best_name_in_the_chain():
    document = signed("$INDEX1 TO-RUN1 GIRL1 $ALPHA1:I-D-A DOG1")
    links = {place: Link(place + 1) for place in range(3)}
    constraints.apply(document, Resolution(links=links, confidence={0: 0.8}))
    assert (document.signs[0].referent, document.signs[0].confidence) == ("$ALPHA1:I-D-A", 0.8)
    constraints.apply(document, Resolution(links=links, naming={2: 1.0, 4: 9.0}))
    assert (document.signs[0].referent, document.signs[0].confidence) == ("GIRL1", None)


GLOSS = st.sampled_from(["I1", "I1", "YOU1", "$INDEX1", "$INDEX1", "CAT1", "DOG1"])
CHAIN = st.sampled_from(["", "c1", "c2", "c3", "ann", "bob"])
PLACE = st.integers(0, 11)


@settings(max_examples=300)
@given(
    st.lists(GLOSS, min_size=12, max_size=12),
    st.dictionaries(PLACE, st.none() | PLACE, min_size=4),
    st.dictionaries(PLACE, CHAIN, max_size=5),
    st.booleans(),
)
def test_any_links_and_any_corrections(glosses, antecedents, corrections, ran_before):
    document = signed(" ".join(glosses))
    signs = document.signs
    links = {place: Link(antecedent) for place, antecedent in antecedents.items()}
    if ran_before:
        constraints.apply(document, Resolution(links=links))
    for place, chain in corrections.items():
        correct(signs[place], chain=chain)
    joined = {*corrections.values()} - {""}
    adopted = {n: s.chain for n, s in enumerate(signs) if s.chain in joined and s.kind != "point"}
    constraints.apply(document, Resolution(links=links))

    assert {
        place: signs[place].chain for place in {*adopted, *corrections}
    } == adopted | corrections
    for chain in document.chains:
        assert {sign.referent for sign in chain.signs} == {chain.referent}
        assert chain.referent in {"", "A", "addressee", *(sign.gloss for sign in chain.signs)}
    for sign in signs:
        if sign.link and sign.link.antecedent is not None:
            assert signs[sign.link.antecedent].chain == sign.chain != ""
    # A noun that has just followed a correction holds its chain from the next run on.
    constraints.apply(document, Resolution(links=links))
    once = labels(document)
    constraints.apply(document, Resolution(links=links))
    assert labels(document) == once
