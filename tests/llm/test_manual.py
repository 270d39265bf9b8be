"""The commands of docs/llm.md, in order, with a fake server in the place of its address."""

import re
import shlex
from pathlib import Path

from fake_llm import read_batch, response_line, write_batch

import signloci
from signloci.workbench.server import Server

PAGE = Path(__file__).parents[2] / "docs" / "llm.md"


def test_its_examples_run(cli, fake, read_story, monkeypatch):
    monkeypatch.setattr(Server, "run", lambda self: None)
    for name in "story.eaf", "corpus/story.eaf":
        signloci.write(read_story(), name)
    corrected = signloci.read("story.eaf")
    corrected.signs[3].referent, corrected.signs[7].referent = "DOG", "fs-ANN"
    signloci.write(corrected, "corrected.eaf")
    for name in "glosses.txt", "new-glosses.txt":
        Path(name).write_text("GATO DORMIR\n", "utf-8")
    for name in "spanish.txt", "new-spanish.txt":
        Path(name).write_text("El gato duerme.\n", "utf-8")

    page = re.sub(r"http://localhost:\d+/v1", fake.url, PAGE.read_text("utf-8"))
    printed = {}
    for line in re.findall(r"(?m)^    signloci (.*)", page):
        result = cli(*shlex.split(line), *["--port", 0] * line.startswith("serve"))
        assert result.exit_code == 0, f"{line}\n{result.stderr}"
        printed[line] = result.output
        assert "missing" not in result.stderr
        if line.endswith("requests.jsonl"):
            requests = read_batch(Path("requests.jsonl"))
            write_batch(Path("responses.jsonl"), map(response_line, requests))
    scores = printed["score referents corrected.eaf by-model.csv"]
    assert re.search(r"referent, where a sign names it +100", scores)
    assert read_batch(Path("rest.jsonl")) == []

    for block in re.findall(r"(?ms)^```python\n(.*?)^```", page):
        exec(block, {})
    assert len(read_batch(Path("requests.jsonl"))) == 2
