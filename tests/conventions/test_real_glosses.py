"""The conventions on the public corpora."""

import json
from collections import Counter

import pytest

from signloci import conventions, pipeline
from signloci.conventions.linearize import linearize
from signloci.corpus.survey import survey
from signloci.document import Document, Sign, Utterance
from signloci.experiments import linearisation


@pytest.mark.parametrize(
    ("files", "convention", "language"),
    [
        ("dgs-corpus/*.eaf", "dgs", "de"),
        ("dgs-coref/data.json", "dgs", "en"),
        ("dgs-parallel/dgs_glosses_dev_upper.txt.gz", "dgs", "de"),
        ("isignos/raw_glosses.csv", "lse", "es"),
        ("isignos/eslse_*_gloss.txt", "lse", "es"),
        ("ud-sign/ssp_*.conllu", "lse", "es"),
        ("ud-sign/swl_*.conllu", "swl", "sv"),
        ("sslc/*.eaf", "swl", "sv"),
        ("ncslgr/*.xml", "asl", "en"),
        ("elan-other/MBCB1c2a.eaf", "auslan", "en"),
        ("bsl/both_hands*", "bsl", "en"),
        ("ngt/*_gloss.txt.gz", "ngt", "nl"),
        ("phoenix/*.dev.corpus.csv", "phoenix", "de"),
    ],
)
def test_the_convention_is_recognised_and_its_glosses_parse(data, files, convention, language):
    found = survey(sorted(data.glob(files)))
    assert {(each.convention, each.language) for each in found.files} == {(convention, language)}
    signs = sum(found.kinds.values())
    assert len(found.faults) < 0.01 * signs
    assert 0.01 < found.kinds["point"] / signs < 0.25
    assert len(found.kinds) >= 4


@pytest.mark.parametrize("files", ["ncslgr/ncslgr10?.xml", "bsl/both*", "ngt/*dev_gloss*"])
def test_short_excerpts_without_tier_names_keep_their_points(data, files):
    documents = [pipeline.read(path, pose=False) for path in sorted(data.glob(files))]
    signs = [sign for document in documents for sign in document.signs][:3000]
    assert len(signs) > 1000
    for start in range(0, len(signs), 50):
        excerpt = signs[start : start + 50]
        read = conventions.recognise([], [sign.gloss for sign in excerpt]).read
        assert [read(s.gloss).person for s in excerpt] == [s.reading.person for s in excerpt]


def test_kinds_agree_with_the_treebanks_own_tags(data):
    """An outside check, since calling every gloss lexical would parse too."""
    documents = pipeline.read_all(data / "ud-sign" / "swl_sslc-ud-test.conllu", pose=False)
    pairs = Counter((sign.kind, sign.xpos) for each in documents for sign in each.signs)
    for kind, tags in [
        ("point", {"PEK", "PN"}),
        ("depicting", {"VBAV", "VBCA"}),
        ("gesture", {"G", "INTERJ"}),
        ("number", {"RG", "DT"}),
    ]:
        right = sum(pairs[kind, tag] for tag in tags)
        assert right > 0.85 * sum(n for (other, _), n in pairs.items() if other == kind), kind


def test_german_and_english_glosses_of_one_sign_read_alike(data):
    document = pipeline.read(data / "dgs-corpus" / "1413485.eaf", pose=False)
    read = conventions.load("dgs").read
    for sign in document.signs:
        english = read(sign.second_gloss)
        assert (english.kind, english.person) == (sign.kind, sign.reading.person), sign.gloss


@pytest.mark.parametrize(
    ("theirs", "kinds"),
    [
        ("yo gato", set()),
        ("indx.pro:1sg gato2", {linearisation.POINT, linearisation.VARIANT}),
        ("yo gat gato", {linearisation.BROKEN_OFF}),
        ("gato yo", {linearisation.OTHER}),
        ("yo gato sol", {linearisation.OTHER}),
    ],
)
def test_kinds_of_difference(theirs, kinds):
    signs = [Sign(gloss) for gloss in ("INDX.PRO:1sg", "G", "GAT-", "GATO2(2M)")]
    linearize(Document(name="", utterances=[Utterance(signs)]), conventions.load("lse"))
    assert linearisation.differences(signs, theirs.split()) == kinds


def test_reproduce_linearisation(cli, data):
    found = json.loads(cli("reproduce", "linearisation", "--data", data, "--json").stdout)
    assert found["paired"] > 0.99 * found["lines"] > 1000
    assert found["same"] > 0.8 * found["paired"]
    assert found["same_but_for_the_paper"] > 0.97 * found["paired"]
    assert "variant number" in cli("reproduce", "linearisation", "--data", data).stdout
