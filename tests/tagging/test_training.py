import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

import signloci
from signloci import SignlociError, tagging
from signloci.support import modelfile
from signloci.support.progress import silent
from signloci.tagging import regression
from signloci.tagging.tagger import VERSIONS

LINES = [["INDX.PRO:1sg", "BICICLETA"], ["BICICLETA", "AZUL"], ["PERRO", "LADRAR", "MOTIVO"]]
EXPECTED = [["PRON", "VERB"], ["NOUN", "ADJ"], ["NOUN", "VERB", "SCONJ"]]


@pytest.fixture
def model(corpus, tmp_path):
    path = tmp_path / "lse.tagger"
    tagging.train(signloci.read_all(corpus)).save(path)
    return path


def test_it_learns_the_corpus_and_keeps_the_word_list_for_new_glosses(model):
    assert tagging.tag_lines(LINES) != EXPECTED
    assert tagging.tag_lines(LINES, model) == EXPECTED


def test_isignos_tags_give_upos_and_the_manifest_says_what_was_learned(model):
    tagger = tagging.load(model)
    assert tagger.column == "upos"
    assert (tagger.convention, tagger.manifest.data) == ("lse", ["corpus.txt"])
    assert tagger.manifest.scores["training signs"] == 14 * 20  # without the full stops
    assert tagger.manifest.scores["accuracy"] == 100


def test_a_model_is_the_same_saved_sent_or_trained_again(corpus, model, tmp_path, document):
    tagger = tagging.train(signloci.read_all(corpus))
    signed = document("BICICLETA NUEVO MOTIVO")
    assert tagger.predict(signed) == tagging.load(model).predict(signed)
    assert tagger.predict(signed) == pickle.loads(pickle.dumps(tagger)).predict(signed)
    tagger.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def test_a_corpus_tag_set_is_learned_as_xpos(document):
    tagger = tagging.train([document("IX-1p|Pronoun SEE|Verb CAT|Noun BIG|Stative\n" * 9, "asl")])
    signed = document("IX-2p BUY HOUSE BIG CAT|Verb", "asl")
    tagging.tag(signed, tagger)
    assert [sign.xpos for sign in signed.signs] == ["Pronoun", "Verb", "Noun", "Stative", "Verb"]
    assert [sign.upos for sign in signed.signs] == ["PRON", "VERB", "NOUN", "ADJ", "VERB"]


def test_own_tags_that_are_spelled_as_upos_stay_in_the_tag_set(document):
    tagger = tagging.train([document("CAT|N SLEEP|V BIG|ADJ DOG|N\n" * 5, "plain")])
    assert tagger.about.tag_set.tags == ("ADJ", "N", "V")


def test_only_what_people_gave_is_learned(document):
    signed = document("CASA|VERB PERRO GATO\n" * 5)
    tagging.tag(signed)
    assert tagging.train([signed]).manifest.scores == {"training signs": 5}
    tagging.tag(untagged := document("CASA PERRO"))
    with pytest.raises(SignlociError, match="no sign has a part of speech that a person gave"):
        tagging.train([untagged])


def test_confidence_is_calibrated_on_dev(corpus, document):
    documents = signloci.read_all(corpus)
    contrary = document("GATO|NOUN DORMIR|VERB\nGATO|NOUN DORMIR|NOUN\n" * 20)
    sure, doubtful = (tagging.train(documents, dev=dev) for dev in (documents, [contrary]))
    assert doubtful.manifest.scores["accuracy"] == 75
    assert np.mean(doubtful.predict(contrary).confidence) == pytest.approx(0.75, abs=0.05)
    assert min(sure.predict(contrary).confidence) > 0.95


def test_the_fitted_weights_maximise_the_penalised_likelihood():
    random = np.random.default_rng(0)
    numeric, offsets = random.random((30, 2)), random.normal(size=(30, 3))
    binary, gold = [[row % 4] for row in range(30)], random.integers(3, size=30)
    deviations = np.array([0.5, 0.5, 1, 1, 2, 2])
    matrix = np.hstack([numeric, np.eye(4)[np.ravel(binary)]])

    def loss(flat):
        weights = flat.reshape(6, 3)
        likelihood = log_softmax(offsets + matrix @ weights, axis=1)[range(30), gold].sum()
        return np.square(weights / deviations[:, None]).sum() / 2 - likelihood

    fitted = regression.fit(numeric, binary, offsets, gold, deviations, silent)
    assert fitted.ravel() == pytest.approx(minimize(loss, np.zeros(18)).x, abs=0.005)


def test_a_column_of_free_text_is_refused(document):
    with pytest.raises(SignlociError, match="different tags are over the limit"):
        tagging.train([document(" ".join(f"CASA|note{n}" for n in range(400)))])


def test_conventions_are_not_mixed(model, document):
    with pytest.raises(SignlociError, match=r"lse\.tagger: this tagger is for the lse convention"):
        tagging.tag(document("ICH1", "dgs"), model)
    with pytest.raises(SignlociError, match="learns one convention"):
        tagging.train([document("CASA|NOUN"), document("HAUS1|NOUN", "dgs")])


@pytest.mark.parametrize(
    ("part", "spoil"),
    [
        ("weights.float16", lambda data: data[:-2]),
        ("weights.float16", lambda data: data[:-1]),
        ("weights.float16", lambda data: b"\xff" * len(data)),
        ("features.json", lambda data: b"[1]"),
        ("tagger.json", lambda data: data[:20]),
        ("tagger.json", lambda data: data.replace(b'"X"]', b'"Y"]')),
        ("tagger.json", None),
    ],
)
def test_a_damaged_model_gets_a_clear_error(model, part, spoil):
    manifest, parts = modelfile.load(model, "tagger", VERSIONS)
    data = parts.pop(part)
    modelfile.save(model, manifest, parts | ({part: spoil(data)} if spoil else {}))
    with pytest.raises(SignlociError, match="damaged"):
        tagging.load(model)


def test_a_model_of_the_first_version_still_opens():
    assert tagging.tag_lines(LINES, Path(__file__).with_name("linear-1.tagger")) == EXPECTED


def test_a_model_of_the_first_version_keeps_all_that_it_learned(document):
    """These are the confidences that the release which saved it gives."""
    signed = document("INDX.PRO:1sg BICICLETA\nBICICLETA AZUL\ngato-saltar-silla MOTIVO")
    found = tagging.predict(signed, Path(__file__).with_name("linear-1.tagger"))
    assert found.confidence == pytest.approx([1, 0.998, 0.999, 0.993, 0.999, 0.884], abs=0.002)
