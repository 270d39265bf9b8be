"""`score referents`, on invented signing."""

import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import signed

from signloci import pipeline
from signloci.metrics import referents

HEADER = "signer,start_ms,gloss,status,entity,function,confidence,named_by\n"
STORY = "fs-ANN IX-3p:i DOG_2 IX-3p:j IX-3p:i IX-loc:k DOG"
POINTS = HEADER + (
    "A,500,IX-3p:i,named,ann,determiner,sure,A:0\n"
    "A,1500,IX-3p:j,named,dog,determiner,sure,A:3000\n"
    "A,2000,IX-3p:i,named,ann,pronoun,sure,A:0\n"
    "A,2500,IX-loc:k,unnamed,there,,guess,\n"
)


@pytest.fixture
def predicted(tmp_path):
    """Two of three named points and two of three functions are right, and so is the unnamed."""
    path = tmp_path / "story.csv"
    path.write_text(
        "signer,start_ms,end_ms,gloss,chain,referent,function\n"
        "A,0,400,fs-ANN,x,fs-ANN,\n"
        "A,500,900,IX-3p,x,fs-ANN,determiner\n"
        "A,1000,1400,DOG_2,y,DOG_2,\n"
        "A,1500,1900,IX-3p,y,DOG_2,pronoun\n"
        "A,2000,2400,IX-3p,y,DOG_2,pronoun\n"
        "A,2500,2900,IX-loc,z,,locative\n"
        "A,3000,3400,DOG,,,\n"
    )
    return path


def table(folder, text=POINTS):
    (folder / "gold").mkdir()
    (folder / "gold" / "story.points.csv").write_text(text)
    return folder / "gold"


def test_against_a_table_of_points(cli, tmp_path, predicted):
    found = json.loads(cli("score", "referents", table(tmp_path), predicted, "--json").stdout)
    assert (found["named_points"], found["points"], found["lettered_points"]) == (3, 4, 4)
    assert found["referent"] == found["function"] == pytest.approx(200 / 3)
    assert found["all_points"] == 75
    assert found["letters"] == pytest.approx(-20)


def test_against_a_persons_labels(cli, tmp_path, predicted):
    gold = signed("fs-ANN=a IX-3p:i=a DOG_2 IX-3p:j IX-3p:i=a IX-loc:k= DOG", "asl", "story")
    pipeline.write(pipeline.annotate(gold), tmp_path / "gold.jsonl")
    result = cli("score", "referents", tmp_path / "gold.jsonl", predicted, "--json")
    found = json.loads(result.stdout)
    assert (found["named_points"], found["referent"], found["points"]) == (2, 50, 3)
    assert found["function"] is None  # the model's own functions are no gold


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (POINTS.replace("A,2000", "A,2001"), "line 4"),
        (POINTS.replace("unnamed", "unknown"), "'unknown'"),
        (POINTS.replace("named_by", "by"), "'named_by'"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(cli, tmp_path, predicted, text, says):
    result = cli("score", "referents", table(tmp_path, text), predicted)
    assert result.exit_code == 1 and says in result.stderr


def test_it_names_the_documents_that_it_leaves_out(cli, tmp_path, predicted):
    (table(tmp_path) / "other.points.csv").write_text(POINTS)
    result = cli("score", "referents", tmp_path / "gold", predicted)
    assert "Not in the prediction, so not scored: other." in result.stderr
    assert "66.67" in result.stdout


def test_letters_are_hidden_in_a_copy(cli, tmp_path):
    text = "IX-3p:i i:GIVE:j 1p:TELL:j HOUSE:k+ IX-3p-pl:i/j"
    pipeline.write(signed(text, "asl", "story"), tmp_path / "story.jsonl")
    arguments = ("reproduce", "hide-letters", tmp_path / "story.jsonl", "-o", tmp_path / "hidden")
    assert cli(*arguments).exit_code == 0
    hidden = pipeline.read(tmp_path / "hidden" / "story.jsonl")
    assert [s.gloss for s in hidden.signs] == ["IX-3p", "GIVE", "1p:TELL", "HOUSE+", "IX-3p-pl"]
    assert cli(*arguments).exit_code == 1


@given(st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=8), max_size=3))
def test_the_rand_index_agrees_with_counting_pairs(documents):
    kinds = [(a[0] == b[0], a[1] == b[1]) for each in documents for a, b in combinations(each, 2)]
    a, b, c, d = (kinds.count((x, y)) for x in (True, False) for y in (True, False))
    if divisor := (a + b) * (b + d) + (a + c) * (c + d):
        assert referents.adjusted_rand(documents) == pytest.approx(200 * (a * d - b * c) / divisor)


def test_calibration_and_what_can_be_accepted():
    rated = [(0.95, True)] * 9 + [(0.95, False)] + [(0.25, True)] * 5 + [(0.25, False)] * 5
    assert referents.calibration_error(rated) == pytest.approx((0.05 + 0.25) / 2)
    assert referents.accepted(rated) == 10
