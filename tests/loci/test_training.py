"""`train resolver`, on invented transcripts whose signers point at the first of two nouns."""

import re
import zipfile
from pathlib import Path

import numpy as np
import pytest
from invented import signed
from scipy.optimize import check_grad

from signloci import coref, pipeline
from signloci.coref.loci import fitting, glossary, model, network, retraining
from signloci.support.errors import SignlociError

THINGS = ["SPOON1", "TABLE1", "LAMP1", "BOOK1", "CHAIR1", "APPLE1", "SHOE1"]
NEW = "BOTTLE1 TO-BUY1 BALL1 $INDEX1"
FROZEN = Path(__file__).with_name("version-1.resolver")


def transcript(sentences, shift=0):
    def sentence(n):
        far, near = THINGS[(n + shift) % 7], THINGS[(n + shift + 3) % 7]
        return f"{'AB'[n % 2]}: {far}=t{n} TO-BUY1 {near} $INDEX1=t{n}"

    return signed(" ".join(map(sentence, range(sentences))), name=f"invented-{shift}")


def referent_with(resolver):
    return pipeline.annotate(signed(NEW), resolver=resolver).points[0].referent


def test_a_model_learns_from_corrections_and_annotate_uses_it(cli, tmp_path):
    for shift in (0, 1):
        pipeline.write(transcript(30, shift), tmp_path / "corrected" / f"{shift}.jsonl")
    result = cli("train", "resolver", tmp_path / "corrected", "-o", tmp_path / "mine.resolver")
    assert result.exit_code == 0 and "points: 60, documents: 2" in result.stdout
    shipped, mine = map(float, re.findall(r"(?:shipped|held out) +([\d.]+)", result.stdout))
    assert shipped < 50 < mine
    assert (referent_with("loci"), referent_with(tmp_path / "mine.resolver")) == (
        "BALL1",
        "BOTTLE1",
    )

    pipeline.write(signed(NEW), tmp_path / "new.jsonl")
    out = tmp_path / "out.jsonl"
    cli("annotate", tmp_path / "new.jsonl", "-o", out, "--resolver", tmp_path / "mine.resolver")
    assert pipeline.read(out).points[0].referent == "BOTTLE1"


def first_point(text, weights):
    return retraining.resolved(pipeline.annotate(signed(text)), weights).points[0]


def test_one_correction_changes_little():
    refit = retraining.retrain([pipeline.annotate(transcript(1))])
    assert (refit.points, refit.held_out) == (1, False)
    text = "DOCTOR1 TO-COME1 B: $INDEX1 TO-HELP1"
    before, after = (first_point(text, each) for each in (model.shipped(), refit.model))
    assert after.referent == before.referent
    assert 0 < abs(after.confidence - before.confidence) < 0.15


def test_a_stretch_of_a_single_document_is_held_out():
    refit = retraining.retrain([pipeline.annotate(transcript(20))])
    assert refit.held_out and refit.after.referent > refit.before.referent


def test_a_models_own_labels_teach_nothing(cli, tmp_path):
    pipeline.write(pipeline.annotate(signed("I1 TEACHER1 $INDEX1")), tmp_path / "draft.jsonl")
    result = cli("train", "resolver", tmp_path / "draft.jsonl", "-o", tmp_path / "m")
    assert result.exit_code == 1 and "that a person gave" in result.stderr
    assert not (tmp_path / "m").exists()


def test_corrected_functions_alone_are_learned():
    document = pipeline.annotate(signed("A: TEACHER1 $INDEX1 B: YES1 " * 20))
    for point in document.points:
        point.function, point.human = "locative", frozenset({"function"})
    trained = retraining.retrain([document]).model
    functions = [first_point("DOCTOR1 $INDEX1", by).function for by in (model.shipped(), trained)]
    assert functions[0] != functions[1] == "locative"


def test_the_model_never_replaces_its_data(cli, tmp_path):
    path = tmp_path / "corrected.jsonl"
    pipeline.write(transcript(2), path)
    before = path.read_bytes()
    assert cli("train", "resolver", path, "-o", path).exit_code == 1
    assert path.read_bytes() == before


def test_the_gradient_agrees_with_finite_differences():
    random = np.random.default_rng(0)
    point, starts = np.array([0, 0, 0, 1, 1]), np.array([0, 3])
    glosses = random.integers(1, 5, (5, 1)), random.integers(1, 5, (2, 2))
    inputs = network.Inputs(random.normal(size=(5, 4)), point, random.normal(size=(2, 3)), *glosses)
    right = np.eye(5, 3, dtype=bool) | np.eye(5, 3, -3, dtype=bool)
    shapes = [each.shape for each in network.untrained(inputs, 6, 3, random)]
    start, way = ([random.normal(size=shape) for shape in shapes] for _ in range(2))

    def at(step):
        weights = network.Network(*(a + step[0] * b for a, b in zip(start, way, strict=True)))
        hidden = weights.hidden(inputs)
        loss, slope = fitting.surprise(weights.scores(inputs, hidden), right, point, starts)
        gradient = weights.gradient(inputs, hidden, slope)
        return loss, [sum((a * b).sum() for a, b in zip(gradient, way, strict=True))]

    assert check_grad(lambda step: at(step)[0], lambda step: at(step)[1], [0.0]) < 1e-3


def test_an_averaged_network_scores_the_mean_of_its_members():
    random = np.random.default_rng(0)
    glosses = random.integers(1, 5, (5, 1)), random.integers(1, 5, (2, 3))
    point = np.array([0, 0, 0, 1, 1])
    inputs = network.Inputs(random.normal(size=(5, 4)), point, random.normal(size=(2, 3)), *glosses)
    shapes = [each.shape for each in network.untrained(inputs, 6, 3, random)]
    members = [network.Network(*(random.normal(size=s) for s in shapes)) for _ in range(3)]
    *theirs, ours = (
        each.scores(inputs, each.hidden(inputs)) for each in (*members, network.averaged(members))
    )
    assert ours == pytest.approx(np.mean(theirs, axis=0))


def test_all_evidence_can_be_said_in_words():
    assert set(model.shipped().evidence) == set(glossary.EVIDENCE)


def test_a_model_of_version_1_still_gives_its_corrections_their_effect():
    """It learned that a point goes with the noun after it."""
    document = signed("TEACHER1 $INDEX1 BOTTLE1 TO-BUY1")
    found = [pipeline.annotate(document, resolver=by).points[0].referent for by in ("loci", FROZEN)]
    assert found == ["TEACHER1", "BOTTLE1"]


def test_a_frozen_model_of_version_2_still_loads():
    """It learned from `transcript`. New evidence needs a new version, and a migration."""
    assert referent_with(FROZEN.with_name("version-2.resolver")) == "BOTTLE1"


def test_a_model_of_another_size_is_refused(tmp_path):
    shipped = model.shipped()
    smaller = shipped.network._replace(bias=shipped.network.bias[1:])
    model.save(shipped._replace(network=smaller), tmp_path / "bad")
    with pytest.raises(SignlociError, match="damaged"):
        coref.resolve(signed("I1"), tmp_path / "bad")


@pytest.mark.parametrize("weights", ["[referent", "caution = 0.1", "referent = {verb = nan}"])
def test_a_damaged_model_is_refused(tmp_path, weights):
    with zipfile.ZipFile(FROZEN) as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        bad.writestr("manifest.json", good.read("manifest.json"))
        bad.writestr("weights.toml", weights)
    with pytest.raises(SignlociError, match="damaged"):
        coref.resolve(signed("I1"), tmp_path / "bad")
