import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from signloci.metrics import tagging as metrics


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=2))
def test_kappa_agrees_with_nltk(pairs):
    assume(len({label for pair in pairs for label in pair}) > 1)
    task = AnnotationTask([(who, n, pair[who]) for n, pair in enumerate(pairs) for who in (0, 1)])
    assert metrics.kappa(*zip(*pairs, strict=True)) == pytest.approx(task.kappa())


def test_kappa_where_chance_explains_everything():
    assert metrics.kappa("aa", "aa") == 1


def test_the_papers_noun_row():
    # 573 nouns, 702 predicted, with its precision of 0.69, recall of 0.85 and F1 of 0.76.
    nouns = metrics.Matches(573, 702, 487)
    assert [round(each) for each in (nouns.precision, nouns.recall, nouns.f1)] == [69, 85, 76]


@pytest.mark.parametrize(
    ("marks", "spans"),
    [("S BIE", {(0, 0), (2, 4)}), ("BEBE", {(0, 1), (2, 3)}), ("B E IE", set()), ("BSE", {(1, 1)})],
)
def test_only_whole_names_count(marks, spans):
    assert metrics.name_spans([mark.strip() for mark in marks]) == spans


def test_calibration_error():
    assert metrics.calibration_error([0.75] * 4, [True, True, True, False]) == 0
    assert metrics.calibration_error([1.0, 0.2], [False, True]) == pytest.approx(90)


@pytest.fixture
def score(cli, tmp_path):
    def run(gold, predicted, *options):
        paths = tmp_path / "gold.txt", tmp_path / "predicted.txt"
        for path, lines in zip(paths, (gold, predicted), strict=True):
            path.write_text(lines.replace("|", "￨"), encoding="utf-8")
        return cli("score", "tags", *paths, "--convention", "lse", *options)

    return run


GOLD = "eva|PROPN sol|PROPN gato-saltar|VERBCL\n.|.\nleo|PROPN pan|NOUN rico|ADJ ya"
PREDICTED = "eva|PROPN sol|NOUN gato-saltar|VERB\n\nleo|PROPN pan|NOUN rico ya|ADV"


def test_score_tags(score, tmp_path):
    (tmp_path / "train.txt").write_text("EVA pan rico leo", encoding="utf-8")
    result = score(GOLD, PREDICTED, "--json", "--train", tmp_path / "train.txt")
    found = json.loads(result.stdout)
    assert (found["signs"], found["accuracy"]) == (6, pytest.approx(400 / 6))
    assert found["unseen"] == {"signs": 2, "accuracy": 50}
    assert found["names"]["f1"] == 50
    assert found["tags"]["PROPN"]["f1"] == 80
    assert found["tags"]["ADJ"]["precision"] is None
    assert {"gold": "ADJ", "predicted": "(none)", "count": 1} in found["confusions"]
    assert "1 signs have no tag in the gold" in result.stderr
    assert "Commonest confusions" in score(GOLD, PREDICTED).stdout


def test_two_annotators_are_compared_where_both_gave_a_tag(score):
    found = json.loads(score(GOLD, PREDICTED, "--annotators", "--json").stdout)
    assert (found["signs"], found["accuracy"]) == (5, 80)
    assert found["kappa"] == pytest.approx((4 / 5 - 9 / 25) / (1 - 9 / 25))
    assert "agreement, percent" in score(GOLD, PREDICTED, "--annotators").stdout


@pytest.mark.parametrize(
    ("predicted", "message"),
    [("eva|PROPN mar|NOUN", "sign 2 is"), ("eva sol gato-saltar leo pan rico ya", "no sign has")],
)
def test_files_that_cannot_be_compared(score, predicted, message):
    result = score(GOLD, predicted)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_difference_is_placed_on_its_line(score):
    result = score(GOLD, PREDICTED.replace("pan", "sal"))
    assert "predicted.txt, utterance 3: sign 5 is 'sal'" in result.stderr


@pytest.mark.parametrize(
    ("tag", "accuracy", "caution"),
    [
        ("VERBCL", 100, ""),
        ("verb", 100, ""),
        ("VB", 50, "1 predicted tags, such as 'VB', are not UPOS"),
        ("", 50, "1 signs have no predicted tag"),
    ],
)
def test_a_predicted_upos_is_read_as_the_golds_is(cli, tmp_path, tag, accuracy, caution):
    (gold := tmp_path / "gold.txt").write_text("gato￨NOUN saltar￨VERBCL", encoding="utf-8")
    (predicted := tmp_path / "system.csv").write_text(f"gloss,upos\ngato,NOUN\nsaltar,{tag}\n")
    result = cli("score", "tags", gold, predicted, "--convention=lse", "--column=upos", "--json")
    assert json.loads(result.stdout)["accuracy"] == accuracy
    assert caution in result.stderr


def test_scoring_a_corpuss_own_tags_beside_upos_is_pointed_out(cli, tmp_path):
    (gold := tmp_path / "gold.csv").write_text("gloss,xpos\nCAT,n1\nRUN,v1\n")
    (predicted := tmp_path / "system.csv").write_text("gloss,xpos,upos\nCAT,n1,X\nRUN,v1,X\n")
    assert "add --column upos" in cli("score", "tags", gold, predicted).stderr
