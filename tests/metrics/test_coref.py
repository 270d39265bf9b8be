"""Coreference scores against the reference scorer's output and against their definitions."""

import csv
import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple
from scipy.optimize import linear_sum_assignment

from signloci.formats import conll2012
from signloci.formats.options import ReadOptions
from signloci.metrics import coref_documents, coref_matching
from signloci.metrics.coref import Scores, score


def test_every_row_of_the_reference_scorer(data):
    folder = data / "conll-scorer"
    rows = list(csv.DictReader((folder / "expected.csv").read_text("utf-8").splitlines()))
    assert len(rows) == 180
    for row in rows:
        key, response = (
            conll2012.read(folder / row[side], ReadOptions()) for side in ("key", "response")
        )
        scores = coref_documents.compare(key, response, words_may_differ=True).scores
        expected = [float(value) for value in list(row.values())[3:]]
        if row["metric"] == "blanc":
            found = (scores.blanc.recall / 100, 1, scores.blanc.precision / 100, 1)
        else:
            found = astuple(getattr(scores, row["metric"]))
        assert found == pytest.approx(expected), row


def best_total(table):
    rows, columns = linear_sum_assignment(table, maximize=True) if table and table[0] else ((), ())
    return sum(table[row][column] for row, column in zip(rows, columns, strict=True))


def recalled(gold, predicted):
    """Each metric's numerator and denominator, straight from its definition."""

    def links(chains, with_self=False):
        pairs = {pair for chain in chains for pair in combinations(sorted(chain), 2)}
        return pairs | {(*chain, *chain) for chain in chains if with_self and len(chain) == 1}

    def non_links(chains):
        return links([set().union(*chains)]) - links(chains)

    def pieces(chain):
        return sum(bool(chain & p) for p in predicted) + len(chain.difference(*predicted))

    def resolved(chain):
        return len(links([chain], True) & links(predicted, True)) / len(links([chain], True))

    size = sum(map(len, gold))
    similarity = [[2 * len(g & p) / (len(g) + len(p)) for p in predicted] for g in gold]
    return {
        "muc": (sum(len(g) - pieces(g) for g in gold), size - len(gold)),
        "bcub": (sum(len(g & p) ** 2 / len(g) for g in gold for p in predicted), size),
        "ceafm": (best_total([[len(g & p) for p in predicted] for g in gold]), size),
        "ceafe": (best_total(similarity), len(gold)),
        "lea": (sum(len(g) * resolved(g) for g in gold), size),
        "mentions": (len(set().union(*gold) & set().union(*predicted)), size),
        "together": (len(links(gold) & links(predicted)), len(links(gold))),
        "apart": (len(non_links(gold) & non_links(predicted)), len(non_links(gold))),
    }


def clusters(chain_of):
    return [{m for m, c in chain_of.items() if c == chain} for chain in set(chain_of.values())]


CLUSTERS = st.lists(st.integers(-1, 5), max_size=30).map(
    lambda chains: clusters({m: chain for m, chain in enumerate(chains) if chain >= 0})
)


@given(CLUSTERS, CLUSTERS)
def test_agrees_with_the_definitions(gold, predicted):
    scores, precise = score(gold, predicted), recalled(predicted, gold)
    for name, recall in recalled(gold, predicted).items():
        assert astuple(getattr(scores, name)) == pytest.approx((*recall, *precise[name])), name


@pytest.mark.parametrize("dense_cells", [0, 10**6])
@pytest.mark.parametrize("overlaps", [80, 150, 500])
def test_matching_is_the_best_there_is(monkeypatch, dense_cells, overlaps):
    monkeypatch.setattr(coref_matching, "DENSE_CELLS", dense_cells)
    chance = random.Random(overlaps)
    for _ in range(10):
        cells = [(chance.randrange(70), chance.randrange(50)) for _ in range(overlaps)]
        weights = {cell: chance.choice([1, 1, 2, chance.random()]) for cell in cells}
        table = [[weights.get((g, p), 0) for p in range(50)] for g in range(70)]
        arrays = (*np.array(list(weights)).T, np.array(list(weights.values())))
        assert coref_matching.best_matching(*arrays) == pytest.approx(best_total(table))


def test_lea_by_hand():
    scores = score(["abc", "defg"], ["ab", "cd", "fghi"])
    assert scores.lea.recall == pytest.approx(100 * (3 * 1 / 3 + 4 * 1 / 6) / 7)
    assert scores.lea.precision == pytest.approx(100 * (2 * 1 + 2 * 0 + 4 * 1 / 6) / 8)


def test_blanc_f1_is_the_mean_of_two_f1s():
    assert score(["ab", "c"], ["abc"]).blanc.f1 == pytest.approx((50 + 0) / 2)


def test_only_singletons():
    scores = score("abc", "abc")
    assert (scores.muc.f1, scores.bcub.f1, scores.blanc.f1, scores.lea.f1) == (0, 100, 100, 100)


def test_nothing_scores_zero():
    assert score([], []).as_dict()["blanc"] == {"recall": 0, "precision": 0, "f1": 0}
    assert score(["ab"], []).conll == score([], ["ab"]).conll == 0


def test_a_repeated_mention_counts_once_in_its_first_chain():
    assert score(["ab", "c"], ["aab", "cb", "", "a"]) == score(["ab", "c"], ["ab", "c"])


def test_counts_add_up_over_documents():
    total = sum([score(["abc"], ["ab"]), score(["de", "f"], ["def"])], Scores())
    joined = score(["abc", "de", "f"], ["ab", "def"])
    assert (total.conll, total.lea) == (pytest.approx(joined.conll), joined.lea)
