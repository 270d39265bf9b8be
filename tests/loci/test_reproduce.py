"""`reproduce coref` on the real data."""

import json
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from signloci.cli import main
from signloci.experiments import coref_measures
from signloci.experiments.coref import PAPER, REFITTED, RULE, SHIPPED
from signloci.metrics.coref import score


@pytest.fixture(scope="module")
def public(data, tmp_path_factory):
    """A data folder that has DGS-Coref alone."""
    folder = tmp_path_factory.mktemp("public")
    shutil.copytree(data / "dgs-coref", folder / "dgs-coref", copy_function=shutil.copyfile)
    (folder / "dgs-coref").chmod(0o755)
    return folder


@pytest.fixture(scope="module")
def results(public):
    arguments = ["reproduce", "coref", "--json", "--data", str(public)]
    return json.loads(CliRunner().invoke(main, arguments, catch_exceptions=False).stdout)


def mean(results, system, view):
    return results["dgs_coref"]["systems"][system][view]["mean"]["value"]


def test_the_baselines_score_what_is_known_of_them(results):
    assert mean(results, RULE, "all") == pytest.approx(75.9, abs=0.1)
    assert mean(results, RULE, "INDEX") == pytest.approx(59.8, abs=0.1)
    assert mean(results, PAPER, "all") > 50.54 and mean(results, PAPER, "INDEX") > 26.9


def test_the_shipped_model_is_above_the_paper_and_refitting_gains_more(results):
    assert mean(results, REFITTED, "all") > mean(results, SHIPPED, "all") > 50.54
    assert mean(results, REFITTED, "INDEX") > mean(results, SHIPPED, "INDEX") > 26.9
    assert mean(results, SHIPPED, "I/YOU") == 100


def test_with_only_the_public_data_it_prints_table_1_and_says_what_it_left_out(cli, public):
    printed = cli("reproduce", "coref", "--data", public).stdout
    for part in ("50.54", "63.47", "Protocol:", SHIPPED, "no dgs-points", "no sslc-points"):
        assert part in printed


def test_with_no_data_it_says_how_to_get_it(cli, tmp_path):
    result = cli("reproduce", "coref", "--data", tmp_path)
    assert result.exit_code == 1 and "signloci data get dgs-coref" in result.stderr


def clusters(labels):
    return [[n for n, each in enumerate(labels) if each == label] for label in set(labels) - {0}]


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=14))
def test_the_parts_that_are_resampled_add_up_to_the_whole_score(labels):
    gold, predicted = (clusters([pair[side] for pair in labels]) for side in (0, 1))
    whole = score(gold, predicted).conll
    assert coref_measures.mean_f1([(gold, predicted)]).value == pytest.approx(whole)
