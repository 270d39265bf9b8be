"""`reproduce coref` on the real data."""

import json
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from invented import signed

from signloci.cli import main
from signloci.experiments import coref, coref_measures
from signloci.experiments.coref import HELD_OUT, PAPER, RULE, SHIPPED
from signloci.metrics.coref import score


@pytest.fixture(scope="module")
def results(data):
    arguments = ["reproduce", "coref", "--json", "--data", str(data)]
    return json.loads(CliRunner().invoke(main, arguments, catch_exceptions=False).stdout)


def mean(results, system, view):
    return results["dgs_coref"]["systems"][system][view]["mean"]["value"]


def test_the_baselines_score_what_is_known_of_them(results):
    assert mean(results, RULE, "all") == pytest.approx(75.9, abs=0.1)
    assert mean(results, RULE, "INDEX") == pytest.approx(59.8, abs=0.1)
    assert mean(results, PAPER, "all") > 54 and mean(results, PAPER, "INDEX") > 27


@pytest.mark.parametrize("system", [HELD_OUT, SHIPPED])
def test_one_model_finds_referents_and_beats_the_papers_index_score(results, system):
    referent = results["dgs_points"]["systems"][system]["referent"]
    assert referent["low"] < referent["value"] < referent["high"]
    assert referent["value"] > 50
    assert mean(results, system, "INDEX") > 45
    assert mean(results, system, "I/YOU") == 100


def test_function_beats_the_commonest_and_confidence_is_calibrated(results):
    points = results["dgs_points"]
    assert points["systems"][HELD_OUT]["function"]["value"] > points["commonest_function"] + 10
    assert results["calibration"]["error"] < 0.1


def test_the_tracker_beats_the_baselines_on_asl_which_it_never_saw(results):
    scores = {name: each["mean"]["value"] for name, each in results["ncslgr"]["systems"].items()}
    assert scores[SHIPPED] > max(scores[PAPER], scores[RULE])


def test_locus_letters_are_hidden_from_a_copy():
    document = signed("fs-ANN IX-3p:i i:GIVE:j", "asl")
    hidden = coref.without_letters(document).signs
    assert (hidden[1].reading.locus, hidden[2].reading.argument_loci) == ("", ("", ""))
    assert document.signs[1].reading.locus == "i"


def test_with_only_the_public_data_it_says_what_it_left_out(cli, data, tmp_path):
    shutil.copytree(data / "dgs-coref", tmp_path / "dgs-coref", copy_function=shutil.copyfile)
    (tmp_path / "dgs-coref").chmod(0o755)
    printed = cli("reproduce", "coref", "--data", tmp_path).stdout
    for part in ("50.54", "as released", "Protocol:", SHIPPED, "want of dgs-points", "of ncslgr"):
        assert part in printed
    assert HELD_OUT not in printed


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
