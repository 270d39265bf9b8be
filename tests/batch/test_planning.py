"""What a folder holds besides transcripts, and what a run says about it."""

import os

import pytest
from eafs import STORY, make_eaf

import signloci
from signloci.corpus.batch import planning
from signloci.pipeline.summary import Summary


@pytest.fixture
def corpus(tmp_path):
    make_eaf(tmp_path / "corpus" / "one.eaf", STORY)
    (tmp_path / "corpus" / "two.txt").write_text("CAT IX RUN\n")
    return tmp_path / "corpus"


def found(folder):
    told = []
    names = planning.relative_names([folder], tell=told.append).values()
    return [name.as_posix() for name in names], "\n".join(told)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.txt", "GLOSSES OF 2026"),
        ("Licence-CC.txt", "CC BY"),
        ("english.txt", "The cat runs.\nIt is tired.\n"),
        ("one.srt", "1\n00:00:00,000 --> 00:00:02,000\nMy cat sleeps.\n"),
        ("counts.csv", "gloss,count,per_1000_signs\nCAT,1,3\n"),
        ("two.backup1.txt", "CAT IX"),
    ],
)
def test_what_is_no_transcript_is_passed_over_with_a_note(corpus, name, content):
    (corpus / name).write_text(content)
    names, told = found(corpus)
    assert names == ["one.eaf", "two.txt"]
    assert name in told


@pytest.mark.parametrize("output", ["out.eaf", "one.csv", "x.conllu", "x.jsonl.gz", "out/"])
def test_our_own_output_beside_its_input_is_passed_over(corpus, cli, output):
    assert cli("annotate", corpus / "one.eaf", "-o", f"{corpus}/{output}").exit_code == 0
    names, told = found(corpus)
    assert names == ["one.eaf", "two.txt"]
    assert output in told


def test_our_output_is_read_where_it_is_the_only_copy(corpus, cli):
    path = corpus / "one.eaf"
    assert cli("annotate", path, "-o", path, "--overwrite").exit_code == 0
    assert found(corpus) == (["one.eaf", "two.txt"], "")


def test_links_are_followed_once_and_a_locked_folder_is_reported(corpus, tmp_path, monkeypatch):
    make_eaf(tmp_path / "elsewhere" / "three.eaf", STORY)
    for name, target in (("link", tmp_path / "elsewhere"), ("loop", corpus), ("gone", "nowhere")):
        (corpus / name).symlink_to(target)
    (corpus / "locked").mkdir()
    scandir = os.scandir

    def scan(path):  # root, who runs CI, may read any folder
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scan)
        names, told = found(corpus)
    assert names == ["one.eaf", "two.txt", "link/three.eaf"]
    assert all(name in told for name in ("loop", "gone", "locked: this folder cannot be read"))


def test_outputs_get_names_that_windows_allows(tmp_path):
    inputs = [tmp_path / name for name in ("CON.txt", "CON_.txt", "a:b.txt")]
    outputs = planning.plan(inputs, tmp_path / "out", "eaf").values()
    assert [path.name for path in outputs] == ["CON_.txt.eaf", "CON_.txt-2.eaf", "a_b.eaf"]


def test_one_line_says_what_was_found(corpus):
    make_eaf(corpus / "one.eaf", STORY | {"Gaze": [(0, 9, "up")]})
    total = Summary.of(signloci.read_all(corpus / "one.eaf"))
    assert str(total) == "1 signer, 9 signs, 4 points, convention dgs; not read: 'Gaze'"
    assert not total.advice()
    (corpus / "two.txt").write_text("CAT RUN\n")
    total.add(Summary.of(signloci.read_all(corpus / "two.txt")))
    assert str(total).startswith("2 documents with 1 signer each, 11 signs, 4 points")
    assert "No points were found in 'two'" in total.advice() and "--point" in total.advice()


def test_glosses_that_a_person_tagged_are_not_taken_for_our_output(corpus):
    (corpus / "two_tagged.txt").write_text("CAT￨NOUN IX￨PRON RUN￨VERB\n", "utf-8")
    assert found(corpus) == (["one.eaf", "two.txt", "two_tagged.txt"], "")
