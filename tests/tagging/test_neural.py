import gzip
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch

import signloci
from signloci import SignlociError, tagging
from signloci.support import modelfile
from signloci.tagging.neural import embeddings
from signloci.tagging.neural.network import CRF
from signloci.tagging.tagger import VERSIONS

FROZEN = Path(__file__).with_name("neural-1.tagger")
VECTORS = {"gato": [1.0, 0.0, 2.0], "niño": [0.5, -1.0, 0.0]}
AS_TEXT = "2 3\nGato 1 0 2\nniño 0.5 -1 0\n"


@pytest.mark.parametrize("seed", range(5))
@torch.no_grad()
def test_the_crf_agrees_with_brute_force(seed):
    torch.manual_seed(seed)
    crf, lengths = CRF(3), [4, 1, 2]
    for weights in crf.parameters():
        weights.normal_()
    scores, tags = torch.randn(3, 4, 3), torch.randint(3, (3, 4))
    mask = torch.arange(4) < torch.tensor(lengths)[:, None]
    likelihoods = crf.log_likelihood(scores, tags, mask)
    best, marginals = crf.viterbi(scores, mask), crf.marginals(scores, mask)
    for row, length in enumerate(lengths):
        paths = torch.tensor(list(product(range(3), repeat=length)))
        totals = crf.start[paths[:, 0]] + crf.stop[paths[:, -1]]
        totals += scores[row, range(length), paths].sum(1)
        totals += crf.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        chances = totals.softmax(0)
        own = chances[(paths == tags[row, :length]).all(1)]
        assert likelihoods[row].item() == pytest.approx(own.log().item(), abs=1e-4)
        assert best[row, :length].tolist() == paths[totals.argmax()].tolist()
        expected = (torch.nn.functional.one_hot(paths, 3) * chances[:, None, None]).sum(0)
        assert torch.allclose(marginals[row, :length], expected, atol=1e-5)


def test_it_learns_tags_and_names_and_survives_saving(corpus, tmp_path, document):
    tagger = tagging.train(signloci.read_all(corpus), "neural", epochs=12)
    tagger.save(tmp_path / "model")
    signed = document("DL:EVA DL:SOLER PAN COMPRAR\nINDX.PRO:1sg BICICLETA\nBICICLETA ROJO")
    assert tagging.predict(signed, tmp_path / "model") == tagger.predict(signed)
    tagging.tag(signed, tagger)
    assert " ".join(s.upos for s in signed.signs) == "PROPN PROPN NOUN VERB PRON VERB NOUN ADJ"
    assert [sign.name for sign in signed.signs] == ["B", "E", *[""] * 6]


def test_pretrained_vectors_are_used_and_a_seed_repeats_a_run(corpus, tmp_path):
    (vectors := tmp_path / "es.vec").write_text(AS_TEXT, encoding="utf-8")
    documents = signloci.read_all(corpus)
    first, again, other = (
        tagging.train(documents, "neural", embeddings=vectors, epochs=1, seed=seed).model
        for seed in (1, 1, 2)
    )
    assert first.parts() == again.parts() != other.parts()
    unseen = first.network.words.weight[first.words["niño"]].detach().numpy()
    assert unseen == pytest.approx(np.array(VECTORS["niño"]) / np.linalg.norm(VECTORS["niño"]))


def binary():
    rows = (w.encode() + b" " + np.array(v, "<f4").tobytes() + b"\n" for w, v in VECTORS.items())
    return b"2 3\n" + b"".join(rows)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("es.vec", AS_TEXT.encode()),
        ("es.txt", AS_TEXT.replace("\n", " \r\n").encode("utf-8-sig") + b"\r\n"),
        ("es.txt", AS_TEXT.replace(" ", "\t").encode()),
        ("es.vec.gz", gzip.compress(AS_TEXT.encode())),
        ("es.bin", binary()),
        ("es.vec", AS_TEXT.replace("ñ", "n\u0303").encode()),
    ],
    ids=["plain", "windows", "tabs", "gzipped", "binary", "decomposed"],
)
def test_word2vec_files(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    found = embeddings.read(tmp_path / name, ())
    assert {word: vector.tolist() for word, vector in found.items()} == VECTORS


@pytest.mark.parametrize(
    "data",
    [b"", b"gato 1 0 2\n", b"2 3\ngato 1 0 2\n", b"1 3\ngato 1 0\n", b"1 1\na nan\n", binary()],
)
def test_what_is_not_word2vec_is_refused(tmp_path, data):
    (tmp_path / "es.vec").write_bytes(data)
    with pytest.raises(SignlociError, match="not word vectors"):
        embeddings.read(tmp_path / "es.vec", ())


def test_a_model_of_the_first_version_still_opens():
    assert tagging.tag_lines([["GATO", "DORMIR"]], FROZEN) == [["NOUN", "VERB"]]


@pytest.mark.parametrize(
    ("part", "data"),
    [("weights.safetensors", b"nothing"), ("alphabets.json", b'{"words": [], "characters": ""}')],
)
def test_a_damaged_model_gets_a_clear_error(tmp_path, part, data):
    manifest, parts = modelfile.load(FROZEN, "tagger", VERSIONS)
    modelfile.save(tmp_path / "model", manifest, parts | {part: data})
    with pytest.raises(SignlociError, match="damaged"):
        tagging.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"gato 1 0 2\n", "not two numbers, but 'gato 1 0 2'"),
        (AS_TEXT.encode("cp1252"), "words are not in UTF-8"),
    ],
)
def test_a_refusal_of_vectors_names_the_cause(tmp_path, data, cause):
    (tmp_path / "es.vec").write_bytes(data)
    with pytest.raises(SignlociError, match=cause):
        embeddings.read(tmp_path / "es.vec", ())
