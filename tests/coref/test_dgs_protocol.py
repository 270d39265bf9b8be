import pytest
from invented import signed

from signloci import coref, pipeline
from signloci.experiments import dgs_coref


def test_gold_puts_i_and_you_in_their_signers_chains():
    gold = signed("I1=1 MY1 I2 CAT1=2 $INDEX1=2 $INDEX1=3 B: YOU1* I1=4")
    assert {view: dgs_coref.gold_chains(gold, view) for view in dgs_coref.VIEWS} == {
        "all": [[0, 2, 6], [7], [3, 4], [5]],
        "I/YOU": [[0, 2, 6], [7]],
        "INDEX": [[3, 4], [5]],
        "as released": [[0], [3, 4], [5], [7]],
    }


def test_the_prediction_loses_possessives_we_and_chains_without_a_point():
    predicted = signed("I1=a MY1=a WE1A=a CAT1=b CAT1=b DOG1=c $INDEX1=c I1=c")
    assert dgs_coref.predicted_chains(predicted) == [[0], [5, 6, 7]]
    assert dgs_coref.predicted_chains(predicted, "INDEX") == [[5, 6]]


def test_the_copy_for_a_resolver_has_no_answers():
    gold = signed("CAT1=1 $INDEX1=1")
    assert [(s.chain, s.human) for s in dgs_coref.unlabelled(gold).signs] == [("", set())] * 2
    assert len(gold.chains) == 1


def test_table_1_was_copied_without_a_slip():
    for view, row in dgs_coref.TABLE_1.items():
        for recall, precision, f1 in row.values():
            assert 2 * recall * precision / (recall + precision) == pytest.approx(f1, abs=0.02)
        mean = sum(figures.f1 for figures in row.values()) / 3
        assert mean == pytest.approx(dgs_coref.TABLE_1_MEAN[view], abs=0.01)


def test_the_papers_resolver_reaches_the_papers_figures(data):
    gold = pipeline.read_all(data / "dgs-coref" / "data.json")
    predicted = [dgs_coref.unlabelled(document) for document in gold]
    for document in predicted:
        coref.resolve(document, "paper")
    scores = dgs_coref.score_all(gold, predicted)
    assert scores["all"].conll >= 54
    assert scores["I/YOU"].conll >= 98
    assert scores["INDEX"].conll >= 27
