"""Which labels count as disagreements."""

from hypothesis import given
from hypothesis import strategies as st
from invented import signed

from signloci.workbench import edits, settle

SIGNS = signed("CAT1 $INDEX1 DOG1 $INDEX1 $INDEX1 CAT2 $INDEX1").signs


def layer(chains, **fields):
    """`aa-b.` puts signs 0 and 1 in chain a, 2 in none, 3 in b, and says nothing of 4."""
    labels = edits.no_labels()
    fields["chain"] = {n: chain.strip("-") for n, chain in enumerate(chains) if chain != "."}
    for field, values in fields.items():
        labels[field] = {str(item): edits.Label(value, "given") for item, value in values.items()}
    return labels


def compare(*layers, final=""):
    found = settle.compare(dict(enumerate(layers)), layer(final), SIGNS)
    disputed = {question.item: list(question.opinions.values()) for question in found.disputed}
    return disputed, {item: label.value for _, item, label in found.agreed}


@given(st.text("abc-.", min_size=7, max_size=7), st.permutations("xyz"))
def test_the_same_chains_under_other_ids_are_no_disagreement(chains, ids):
    renamed = chains.translate(str.maketrans("abc", "".join(ids)))
    disputed, agreed = compare(layer(chains), layer(renamed))
    assert disputed == {}
    assert agreed == {item: label.value for item, label in layer(chains)["chain"].items()}


def test_one_slip_is_one_disagreement():
    assert compare(layer("aabbaaa"), layer("xxyyyxx"))[0] == {"4": ["a", "b"]}


def test_the_nouns_of_a_disputed_point_wait_for_it():
    assert compare(layer("a..a"), layer("..xx")) == ({"3": ["a", "x"]}, {})


def test_leaving_out_a_noun_is_a_disagreement_but_not_having_got_there_is_none():
    assert compare(layer("aa...a"), layer("xx"))[0] == {"5": ["a", ""]}
    assert compare(layer("aabb"), layer("xx")) == ({}, dict(zip("0123", "aabb", strict=True)))


def test_opinions_use_the_ids_of_the_final_layer():
    assert compare(layer("aabba"), layer("xxyyy"), final="ffgg")[0] == {"4": ["f", "g"]}


def test_names_are_compared_between_paired_chains():
    first, second = layer("aa", chain_name={"a": "Tom"}), layer("xx", chain_name={"x": "Tim"})
    assert compare(first, second)[0] == {"a": ["Tom", "Tim"]}
