import json
from types import SimpleNamespace

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer

from signloci.metrics import significance
from signloci.metrics.translation import compare, meteor, rouge_l, score, side_of
from signloci.support.errors import SignlociError

WORDS = st.lists(st.sampled_from("abcde"), max_size=14)
GOLD = ["¿Dónde vive el niño?", "La lluvia no para, dice Ana.", "Mañana vendrán dos gatos."] * 9
CLOSE = ["¿Dónde está el niño?", "La lluvia no para.", "Mañana vendrán dos gatos grises."] * 9
FAR = ["Niño dónde", "Ana lluvia", ""] * 9


@given(WORDS, WORDS)
def test_meteor_is_nltks_without_stems_or_synonyms(gold, predicted):
    nothing = SimpleNamespace(stem=str, synsets=lambda word: [])
    expected = single_meteor_score(gold, predicted, stemmer=nothing, wordnet=nothing)
    assert meteor(gold, predicted) == pytest.approx(expected)


@given(WORDS, WORDS)
def test_rouge_is_rouge_scores(gold, predicted):
    expected = RougeScorer(["rougeL"]).score(" ".join(gold), " ".join(predicted))["rougeL"]
    assert rouge_l(gold, predicted) == pytest.approx(expected.fmeasure)


def test_bleu_and_chrf_are_sacrebleus():
    found = score(GOLD, CLOSE)
    bleu = sacrebleu.corpus_bleu(CLOSE, [GOLD], tokenize="intl")
    assert found["bleu"].score == pytest.approx(bleu.score)
    assert found["chrf"].score == pytest.approx(sacrebleu.corpus_chrf(CLOSE, [GOLD]).score)
    assert "tok:intl" in found["bleu"].signature
    assert all(each.low < each.score < each.high for each in found.values())


def test_glosses_are_scored_whole_and_in_any_case():
    gold, predicted = ["INDX.PRO:1sg GATO VER YA"], ["indx.pro:2sg gato ver ya"]
    whole, cut = (score(gold, predicted, tokenize=name, resamples=0) for name in (None, "intl"))
    assert "tok:none" in whole["bleu"].signature
    assert whole["rouge_l"].score == 75
    assert whole["bleu"].score != cut["bleu"].score


@pytest.mark.parametrize(
    ("gold", "predicted", "rouge"),
    [
        ("El niño.", "El nino.", 50),
        ("El niño.", "El nin\u0303o.", 100),
        ("Кот спит дома, да.", "Кот ест дома, да.", 75),
        ("बिल्ली सोती।", "बिल्ला सोती।", 50),
        ("小猫睡觉。", "小狗睡觉。", 75),
        ("ねこがねる", "いぬがねる", 60),
    ],
)
def test_any_script(gold, predicted, rouge):
    found = score([gold], [predicted], resamples=0)
    assert found["rouge_l"].score == pytest.approx(rouge)
    assert found["meteor"].score > 0


def test_unspaced_text_gets_bleu_on_characters():
    assert 0 < score(["小猫在家里睡觉。"], ["小狗在家里睡觉。"], resamples=0)["bleu"].score < 100


@pytest.mark.parametrize(
    ("lines", "side"),
    [(GOLD, "text"), (["indx.loc gato2", ".", "más.lejos"], "gloss"), (["CAT GO ?"], "gloss")],
)
def test_glosses_are_told_from_text(lines, side):
    assert side_of(lines) == side


def test_the_paired_test_tells_a_worse_system_from_an_equal_one():
    _, worse, same = compare(GOLD, [CLOSE, FAR, CLOSE])
    assert all(each.difference < 0 and each.p_value < 0.01 for each in worse.values())
    assert all(each.difference == 0 and each.p_value == 1 for each in same.values())


def test_equal_systems_seldom_differ_significantly():
    random, rejected = np.random.default_rng(0), 0
    for _ in range(100):
        differences = random.normal(size=(60, 1))
        samples = significance.resample(differences, lambda total: total[0], 200)
        rejected += significance.p_value(differences.sum(), samples) < 0.05
    assert 1 <= rejected <= 11


def test_nothing_to_score():
    with pytest.raises(SignlociError, match="no gold"):
        score(["", " "], ["a", "b"])


def test_the_command(cli, tmp_path):
    paths = [tmp_path / name for name in ("gold.txt", "close.txt", "far.txt", "short.txt")]
    for path, lines in zip(paths, (GOLD, [*CLOSE, ""], FAR, CLOSE[1:]), strict=True):
        path.write_text("".join(f"{line}\r\n" for line in lines), encoding="utf-8")
    figures = json.loads(cli("score", "translation", *paths[:3], "--json").stdout)
    assert figures["chrf"]["score"] == score(GOLD, CLOSE, resamples=0)["chrf"].score
    assert figures["compared"][0]["bleu"]["p_value"] < 0.01
    assert "match:exact" in cli("score", "translation", *paths[:2]).stdout
    result = cli("score", "translation", paths[0], paths[3])
    assert result.exit_code == 1
    assert "short.txt: it has 26 lines" in result.stderr
