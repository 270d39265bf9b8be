import csv

import pytest
from eafs import RIGHT, STORY, make_eaf

import signloci


@pytest.fixture
def corpus(tmp_path):
    for name in ("one.eaf", "two.eaf", "more/one.eaf"):
        make_eaf(tmp_path / "corpus" / name, STORY)
    for name in ("notes.pdf", "index.json", ".hidden.eaf", "~$sheet.xlsx"):
        (tmp_path / "corpus" / name).write_text("not a transcript")
    return tmp_path / "corpus"


def written(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_file_is_reported_and_the_rest_go_on(corpus, tmp_path, cli, jobs):
    (corpus / "bad.eaf").write_text("<ANNOTATION_DOC")
    result = cli("annotate", corpus, "-o", tmp_path / "out", "--to", "csv", "--jobs", jobs)
    assert result.exit_code == 1
    assert "bad.eaf, line 1: the XML is cut off" in result.stderr
    assert "3 done, 0 skipped as finished, 1 failed (bad.eaf)" in result.stderr
    assert written(tmp_path / "out") == ["more/one.csv", "one.csv", "two.csv"]


def test_a_rerun_does_only_what_has_changed(corpus, tmp_path, cli):
    def run(*options):
        return cli("annotate", corpus, "-o", tmp_path / "out", "--jobs", 1, *options).stderr

    assert "3 done, 0 skipped" in run()
    assert "0 done, 3 skipped" in run()
    make_eaf(corpus / "two.eaf", STORY | {RIGHT: [(0, 9, "PFERD1"), *STORY[RIGHT][1:]]})
    (tmp_path / "out" / "one.eaf").unlink()
    assert "2 done, 1 skipped" in run()
    assert signloci.read(tmp_path / "out" / "two.eaf").signs[0].gloss == "PFERD1"
    assert "3 done, 0 skipped" in run("--resolver", "paper")
    assert "3 done, 0 skipped" in run()


def test_many_inputs_go_into_one_table_under_names_that_tell_them_apart(corpus, tmp_path, cli):
    assert cli("annotate", corpus, "-o", tmp_path / "all.csv", "--jobs", 2).exit_code == 0
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as stream:
        names = [row["document"] for row in csv.DictReader(stream)]
    assert names == ["one"] * 9 + ["two"] * 9 + ["more/one"] * 9


def test_inputs_with_one_name_do_not_share_an_output(corpus, tmp_path, cli):
    (corpus / "one.txt").write_text("CAT SLEEP\n")
    inputs = (corpus / "one.eaf", corpus / "one.txt", corpus / "more" / "one.eaf")
    assert (
        cli("convert", *inputs, "-o", tmp_path / "out", "--to", "jsonl", "--jobs", 1).exit_code == 0
    )
    assert written(tmp_path / "out") == ["one.eaf-2.jsonl", "one.eaf.jsonl", "one.txt.jsonl"]


def test_an_output_folder_inside_the_corpus_is_not_read_as_input(corpus, cli):
    for _ in range(2):
        assert cli("convert", corpus, "-o", corpus / "out", "--jobs", 1).exit_code == 0
    assert written(corpus / "out") == ["more/one.eaf", "one.eaf", "two.eaf"]


def test_a_corpus_is_not_its_own_output_unless_asked(corpus, cli):
    before = (corpus / "one.eaf").read_bytes()
    result = cli("annotate", corpus, "-o", corpus, "--jobs", 1)
    assert (result.exit_code, (corpus / "one.eaf").read_bytes()) == (1, before)
    assert cli("annotate", corpus, "-o", corpus, "--overwrite", "--jobs", 1).exit_code == 0
    assert signloci.read(corpus / "more" / "one.eaf").chains


def test_lexical_text_is_an_utterance_a_line(corpus, tmp_path, cli):
    assert cli("convert", corpus / "one.eaf", "-o", tmp_path / "l.txt", "--lexical").exit_code == 0
    lines = [line.split() for line in (tmp_path / "l.txt").read_text("utf-8").splitlines()]
    assert [lines[0][1], lines[0][3], lines[1][1:3], len(lines[1])] == [
        "KATZE",
        "SCHLAFEN",
        ["MÜDE", "HUND"],
        4,
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("missing.eaf", "-o", "out.eaf"), 1, "missing.eaf: no such file"),
        (("corpus/notes.pdf", "-o", "out.eaf"), 1, "a format that signloci reads"),
        (("corpus/one.eaf", "-o", "out.docx"), 1, "a format that signloci writes"),
        (("corpus/one.eaf", "-o", "corpus/two.eaf/out.eaf"), 1, "cannot be written"),
        (("corpus", "-o", "out.eaf"), 1, "Give -o a folder"),
        (("corpus/one.eaf", "-o", "y" * 300 + ".csv"), 1, "name too long"),
        (("corpus", "-o", "out", "--convention", "dsg"), 1, "no convention is called"),
        (("corpus", "-o", "out", "--resolver", "best"), 1, "no resolver"),
        (("corpus", "-o", "out", "--tagger", "corpus/notes.pdf"), 1, "not a signloci model"),
        (("corpus", "-o", "out", "--pose", "p.json"), 2, "belong to one transcript"),
        (("corpus/one.eaf", "-o", "out.csv", "--to", "eaf"), 2, "contradicts"),
        (("corpus/one.eaf",), 2, "Missing option"),
    ],
)
def test_bad_calls_say_why_once(corpus, tmp_path, cli, monkeypatch, arguments, status, message):
    monkeypatch.chdir(tmp_path)
    result = cli("annotate", *arguments)
    assert (result.exit_code, result.stderr.count(message)) == (status, 1)
    assert list(tmp_path.iterdir()) == [corpus]


def test_glosses_with_their_translations_are_no_prose(corpus, tmp_path, cli):
    (corpus / "both.txt").write_text("IX CAT\nIt is a cat.\nDOG RUN\nThe dog runs.\n")
    (corpus / "letter.txt").write_text("HELLO\nWe met in May.\nIt was cold.\nWe went home.\n")
    cli("annotate", corpus, "-o", tmp_path / "out", "--to", "csv", "--jobs", 1)
    assert written(tmp_path / "out") == ["both.csv", "more/one.csv", "one.csv", "two.csv"]
