import pickle
from pathlib import Path

import numpy as np
import pytest

import signloci
from signloci import SignlociError, tagging
from signloci.document import UPOS
from signloci.support import modelfile
from signloci.tagging.base import UNTAGGED, Example, TagSet
from signloci.tagging.fitting import Problem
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


def test_the_gradient_is_that_of_the_loss(document):
    example = Example(document("GATO DORMIR CASA\nINDX"), [7, UNTAGGED, 15, 10])
    problem = Problem([example], TagSet(UPOS, UPOS, "es"))
    point, way = np.random.default_rng(0).normal(0, 0.3, (2, len(problem.freedom())))
    slope = (problem.loss(point + 1e-6 * way)[0] - problem.loss(point - 1e-6 * way)[0]) / 2e-6
    assert problem.loss(point)[1] @ way == pytest.approx(slope, rel=1e-5)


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
