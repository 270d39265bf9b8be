"""The commands and examples of docs/guide/questions.md and docs/corpus.md."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from transcripts import elan

import signloci

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"))


def commands(block):
    return [shlex.split(line)[1:] for line in block.replace("\\\n", " ").splitlines()]


def bars(path):
    return re.search("<desc>(.*)</desc>", path.read_text("utf-8"))[1]


def test_the_five_questions(cli, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, block in blocks("guide/questions.md"):
        if language == "csv":
            Path("ages.csv").write_text(block)
            continue
        for arguments in commands(block):
            if arguments[:2] == ["data", "get"]:  # in place of the download
                Path("data/dgs-corpus").mkdir(parents=True)
                for name in arguments[3 : arguments.index("--data")]:
                    shutil.copy(data / "dgs-corpus" / f"{name}.eaf", "data/dgs-corpus")
                continue
            result = cli(*arguments)
            assert result.exit_code == 0 and "4,351 signs" in result.stderr, result.stderr
    charts = {path.name: bars(path) for path in tmp_path.glob("*.svg")}
    assert charts.keys() == {path.name for path in (DOCS / "charts").iterdir()}
    assert not [name for name, figures in charts.items() if re.search(r": 0(;|$)", figures)]
    for name in "age.svg", "mouth.svg":  # the others change with the models
        assert charts[name] == bars(DOCS / "charts" / name)


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    signs = {"A": "KATZE1 $INDEX1 SCHLAFEN1", "B": "ICH1 HAUS1"}
    elan(Path("corpus/story.eaf"), signs, {"Eye gaze_A": [(0, 900, "left")]})
    Path("people.csv").write_text("document,signer,age\nstory,A,24\nstory,B,67\n")
    Path("signbank.csv").write_text("Annotation ID Gloss,Handedness\nHAUS1,2s\n")
    Path("videos").mkdir()


def test_the_references_examples_run(cli, corpus):
    for language, block in blocks("corpus.md"):
        if language == "python":
            exec(block, {})
            continue
        for arguments in commands(block):
            result = cli(*arguments)
            assert result.exit_code == 0, f"{arguments}\n{result.stderr}"


def test_the_reference_has_every_column_and_its_queries_run(corpus):
    page = (DOCS / "corpus.md").read_text("utf-8")
    columns = signloci.table("corpus", rows="mentions").columns
    assert [name for name in columns if f"`{name}`" not in page] == []
    table = page.partition("| query | finds |")[2].partition("\n\n")[0]
    queries = re.findall("`(.*?)`", " ".join(re.findall(r"(?m)^\| (`.*?`) \| [a-z]", table)))
    found = [signloci.search(query.replace(r"\|", "|"), "corpus") for query in queries]
    assert len(found) > 10 and found[0]["hit"].to_list() == ["HAUS1"]
