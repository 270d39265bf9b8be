"""`annotate`, `serve` and the library with a live server, a fake one. The signing is invented."""

import csv
from pathlib import Path

import pytest
from fake_llm import answer, completion

import signloci
from signloci import SignlociError
from signloci.workbench.server import Server
from signloci.workbench.store import Project

BOTH = ("--resolver", "llm", "--translator", "llm", "--convention", "asl")
KEY = "sk-secret-0123456789"


def test_the_offline_models_stay_the_default(cli, fake, story_file, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
    monkeypatch.setenv("SIGNLOCI_LLM_KEY", KEY)
    assert cli("annotate", story_file(), "-o", "a.csv").exit_code == 0
    assert not fake.bodies


def test_the_library_has_no_default_address(fake, read_story):
    for stage in "resolver", "translator":
        with pytest.raises(SignlociError, match="no default"):
            signloci.annotate(read_story(), **{stage: "llm"})
    with pytest.raises(SignlociError, match="resolver="):
        signloci.annotate(read_story(), llm=fake.url)
    assert not fake.bodies


@pytest.mark.parametrize("output", ["a.eaf", "a.csv", "a.conllu", "a.jsonl"])
def test_a_second_run_over_its_own_output_asks_nothing(cli, fake, story_file, output):
    command = "annotate", story_file(30), "-o", output, *BOTH, "--llm", fake.url
    cli(*command)
    sent, first = len(fake.bodies), signloci.read(output)
    assert cli(*command).exit_code == 0 and len(fake.bodies) == sent
    assert [s.referent for s in signloci.read(output).signs] == [s.referent for s in first.signs]


@pytest.mark.parametrize("output", ["a.eaf", "a.conllu", "a.jsonl"])
def test_the_output_names_model_and_prompt_but_no_path(cli, fake, story_file, output):
    fake.reply = lambda body: (200, completion(answer(body)) | {"model": "/home/me/big.gguf"})
    cli("annotate", story_file(), "-o", output, *BOTH, "--llm", fake.url)
    authors = {layer.author.name for layer in signloci.read(output).layers}
    assert "llm big.gguf (prompt 1)" in authors
    assert "/home/me" not in Path(output).read_text("utf-8")


def test_a_folder_is_summed_up(cli, fake, story_file):
    story_file(1, "corpus/a.txt"), story_file(2, "corpus/b.txt")
    result = cli("annotate", "corpus", "-o", "all.csv", *BOTH, "--llm", fake.url)
    assert "In all: The language model answered 6 of 6 points" in result.stderr
    assert "In all: The language model drafted 12 of 12 utterances" in result.stderr


def test_a_refused_key_ends_a_folder_with_one_error(cli, fake, story_file):
    for number in range(1, 9):
        story_file(number, f"corpus/{number}.txt")
    fake.reply = lambda body: (401, {})
    result = cli("annotate", "corpus", "-o", "out", *BOTH, "--llm", fake.url, "--llm-jobs", 1)
    assert result.exit_code == 1 and result.stderr.count("wants a key") == 1
    assert len(fake.bodies) == 1 and not Path("out").exists()


def test_a_draft_is_no_formula_and_no_markup(cli, fake, story_file):
    trap = "=1+1<script>alert(1)</script>"
    fake.say({"lines": [{"id": 2, "translation": trap}]})
    for output in "a.csv", "a.html":
        cli("annotate", story_file(), "-o", output, "--translator", "llm", "--llm", fake.url)
    rows = csv.reader(Path("a.csv").read_text("utf-8-sig").splitlines())
    cells = [cell for row in rows for cell in row if trap in cell]
    assert cells and not any(cell.startswith("=") for cell in cells)
    page = Path("a.html").read_text("utf-8")
    assert "<script>alert" not in page and "&lt;script&gt;alert" in page


def test_serve_keeps_both_answers_and_not_the_key(cli, fake, story_file, read_story, monkeypatch):
    tracked = signloci.annotate(read_story()).signs[3].referent
    other, number = ("fs-ANN", 2) if tracked == "DOG" else ("DOG", 1)
    point = {"id": 4, "reason": KEY, "entity": "x", "function": "pronoun", "sure": True}
    fake.say({"entities": [{"name": "x", "named_by": [number]}], "points": [point]})
    monkeypatch.setenv("SIGNLOCI_LLM_KEY", KEY)
    monkeypatch.setattr(Server, "run", lambda self: None)
    options = "--resolver", "llm", "--llm", fake.url, "--convention", "asl", "--port", 0
    result = cli("serve", "a.signloci", story_file(), *options)
    assert result.exit_code == 0 and "Sending glosses" in result.stderr
    with Project(Path("a.signloci")) as project:
        signs = project.document(project.transcripts()[0].id).signs
    link = signs[3].link
    assert link.disputed and KEY not in link.reason
    assert (signs[3].referent, signs[link.runners_up[0].sign].gloss) == (other, tracked)
    assert KEY.encode() not in Path("a.signloci").read_bytes()


@pytest.mark.parametrize("output", ["a.eaf", "a.csv"])
def test_a_table_of_the_output_has_the_language_models_referents(cli, fake, story_file, output):
    point = {"id": 4, "reason": "", "entity": "x", "function": "pronoun", "sure": True}
    fake.say({"entities": [{"name": "x", "named_by": [10]}], "points": [point]})
    cli("annotate", story_file(), "-o", output, "--resolver", "llm", "--llm", fake.url)
    assert cli("table", output, "-o", "table.csv").exit_code == 0
    rows = list(csv.DictReader(Path("table.csv").read_text("utf-8-sig").splitlines()))
    assert rows[3]["referent"] == "FAST"  # which no tracker would choose
