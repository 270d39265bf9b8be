"""`train resolver`, on invented transcripts whose signers put the noun after its point."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from invented import signed
from scipy.optimize import check_grad

from signloci import coref, pipeline
from signloci.coref.loci import glossary, lessons, model, training
from signloci.support.errors import SignlociError

THINGS = ["SPOON1", "TABLE1", "LAMP1", "BOOK1", "CHAIR1", "APPLE1", "SHOE1"]
FROZEN = Path(__file__).with_name("version-1.resolver")


def transcript(sentences, shift=0):
    def sentence(n):
        before, after = THINGS[(n + shift) % 7], THINGS[(n + shift + 3) % 7]
        return f"{'AB'[n % 2]}: {before} $INDEX1=t{n} {after}=t{n} TO-BUY1"

    return signed(" ".join(map(sentence, range(sentences))), name=f"invented-{shift}")


def referent_with(resolver):
    document = pipeline.annotate(signed("BALL1 $INDEX1 BOTTLE1 TO-BUY1"), resolver=resolver)
    return document.points[0].referent


def test_a_model_learns_from_corrections_and_annotate_uses_it(cli, tmp_path):
    for shift in (0, 1):
        pipeline.write(transcript(30, shift), tmp_path / "corrected" / f"{shift}.jsonl")
    result = cli("train", "resolver", tmp_path / "corrected", "-o", tmp_path / "mine.resolver")
    assert result.exit_code == 0 and "points: 60, documents: 2" in result.stdout
    shipped, mine = (float(line.split()[-1]) for line in result.stdout.strip().splitlines()[-2:])
    assert shipped < 50 < mine
    assert (referent_with("loci"), referent_with(tmp_path / "mine.resolver")) == (
        "BALL1",
        "BOTTLE1",
    )

    pipeline.write(signed("BALL1 $INDEX1 BOTTLE1 TO-BUY1"), tmp_path / "new.jsonl")
    out = tmp_path / "out.jsonl"
    cli("annotate", tmp_path / "new.jsonl", "-o", out, "--resolver", tmp_path / "mine.resolver")
    assert pipeline.read(out).points[0].referent == "BOTTLE1"


def test_one_correction_moves_the_weights_only_a_little():
    lesson = lessons.from_corrections(pipeline.annotate(transcript(1)))
    before = model.shipped().referent
    after = training.train([lesson], model.shipped()).referent
    assert 0 < max(abs(after[name] - before[name]) for name in before) < 1
    assert after["same_letter"] == before["same_letter"]


def test_a_models_own_labels_teach_nothing(cli, tmp_path):
    pipeline.write(pipeline.annotate(signed("I1 TEACHER1 $INDEX1")), tmp_path / "draft.jsonl")
    result = cli("train", "resolver", tmp_path / "draft.jsonl", "-o", tmp_path / "m")
    assert result.exit_code == 1 and "that a person gave" in result.stderr
    assert not (tmp_path / "m").exists()


def test_a_corrected_function_alone_is_a_lesson():
    document = pipeline.annotate(signed("TEACHER1 $INDEX1"))
    document.signs[1].function, document.signs[1].human = "locative", frozenset({"function"})
    lesson = lessons.from_corrections(document)
    assert lesson.answers == {1: lessons.Answer(None, function="locative")}
    trained, shipped = training.train([lesson], model.shipped()), model.shipped()
    assert trained.referent == shipped.referent
    assert trained.function["locative"]["always"] > shipped.function["locative"]["always"]


def test_the_model_never_replaces_its_data(cli, tmp_path):
    path = tmp_path / "corrected.jsonl"
    pipeline.write(transcript(2), path)
    before = path.read_bytes()
    assert cli("train", "resolver", path, "-o", path).exit_code == 1
    assert path.read_bytes() == before


def test_the_gradient_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    right = np.array([1, 0, 0, 1, 1, 0, 0], bool)
    choices = training.Choices(
        random.normal(size=(7, 3)), right, np.array([3, 4]), np.array([1, 2])
    )
    value, slope = (lambda w, n=n: training._surprise(choices, w)[n] for n in (0, 1))
    assert check_grad(value, slope, random.normal(size=3)) < 1e-5


def test_the_shipped_file_has_every_weight_and_its_description():
    assert model.SHIPPED.read_text("utf-8") == model.as_text(model.shipped())
    assert model.shipped().referent.keys() == glossary.REFERENT.keys()


def test_a_model_of_version_1_still_opens():
    assert referent_with(FROZEN) == "BOTTLE1"


@pytest.mark.parametrize("weights", ["[referent", "caution = 0.1", "referent = {verb = nan}"])
def test_a_damaged_model_is_refused(tmp_path, weights):
    with zipfile.ZipFile(FROZEN) as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        bad.writestr("manifest.json", good.read("manifest.json"))
        bad.writestr("weights.toml", weights)
    with pytest.raises(SignlociError, match="damaged"):
        coref.resolve(signed("I1"), tmp_path / "bad")
