"""Every real corpus through the commands, and through each format that should lose nothing."""

import re

import pytest

import signloci

CORPORA = {
    "dgs-coref/data.json": "dgs",
    "dgs-corpus/*.eaf": "dgs",
    "elan-other/10030.eaf": "plain",
    "elan-other/example.eaf": "plain",
    "elan-other/MBCB1c2a.eaf": "auslan",
    "elan-other/ncslgr_sample.eaf": "asl",
    "isignos/*dev_gloss*": "lse",
    "isignos/raw_glosses.csv": "lse",
    "ncslgr/*.xml": "asl",
    "phoenix/*dev*": "phoenix",
    "sslc/*.eaf": "swl",
    "ud-sign/ssp*": "lse",
    "ud-sign/swl*": "swl",
}
LARGE = {
    "bsl/both*": "bsl",
    "dgs-parallel/dgs_glosses_dev*": "dgs",
    "ngt/*dev_gloss*": "ngt",
    "sslc-all/*1.eaf.gz": "swl",
}
FIELDS = """gloss signer start_ms end_ms hand kind mouthing second_gloss
lexical upos xpos name chain referent function human"""


def content(documents):
    return [
        [
            (each.signer, each.start_ms, each.end_ms, each.translations),
            *([getattr(sign, field) for field in FIELDS.split()] for sign in each.signs),
        ]
        for document in documents
        for each in document.utterances
    ]


@pytest.mark.parametrize("pattern", CORPORA | LARGE)
def test_each_file_goes_through_in_its_own_convention(data, tmp_path, cli, pattern):
    paths = sorted(data.glob(pattern))
    result = cli("annotate", *paths, "-o", tmp_path, "--to", "jsonl", "--jobs", 1)
    assert result.exit_code == 0, result.stderr
    assert re.search(rf"convention {(CORPORA | LARGE)[pattern]}[.;]", result.stderr)
    assert "Not read as glosses" not in result.stderr
    assert len(list(tmp_path.glob("*.jsonl"))) == len(paths) > 0


@pytest.mark.parametrize("pattern", CORPORA)
def test_annotated_files_come_back_whole_from_elan_json_lines_and_conllu(data, tmp_path, pattern):
    for number, path in enumerate(sorted(data.glob(pattern))[:2]):
        documents = [signloci.annotate(each) for each in signloci.read_all(path, pose=False)]
        expected = content(documents)
        for step, extension in enumerate(("eaf", "conllu", "jsonl", "eaf")):
            signloci.write(documents, copy := tmp_path / f"{number}-{step}.{extension}")
            documents = signloci.read_all(copy, pose=False)
            assert content(documents) == expected, (path.name, extension)


@pytest.mark.parametrize("resolver", ["loci", "paper"])
def test_the_main_job_finds_the_pose_and_says_who_has_none(data, tmp_path, cli, resolver):
    source = data / "dgs-corpus" / "1413703.eaf"
    result = cli("annotate", source, "-o", tmp_path / "out.eaf", "--resolver", resolver)
    assert "No pose for signer B" in result.stderr
    points = signloci.read(tmp_path / "out.eaf").points
    assert sum(bool(point.referent) for point in points) > len(points) / 2
    spatial = [point for point in points if point.link and "Spatially" in point.link.reason]
    assert {point.signer for point in spatial} == ({"A"} if resolver == "paper" else set())
