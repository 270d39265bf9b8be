import subprocess
import sys

import signloci
from signloci import Document, Sign, Utterance


def test_the_demo_prints_its_chains_in_colour_and_by_id(cli, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    output = cli("demo").stdout
    assert "invented" in output
    assert "\x1b[1;35mSISTER1[c2]" in output


def test_the_samples_points_lie_where_its_script_says():
    sides = [
        point.pose.body_tip[0]
        for point in signloci.demo_document().points
        if point.gloss == "$INDEX1"
    ]
    assert [side > 0 for side in sides[:3]] == [True, True, False]


def test_help_imports_no_heavy_library():
    program = "import sys, signloci.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "lxml", "torch", "fastapi", "scipy", "rich"} & set(loaded.stdout.split())


def test_a_notebook_shows_glosses_as_text():
    utterances = [Utterance([Sign("<b>CAT", referent="<i>")], translations={"en": "a & b"})] * 25
    shown = Document(name="<x>", utterances=utterances)._repr_html_()
    assert all(
        text in shown for text in ("&lt;b&gt;CAT", "&lt;i&gt;", "a &amp; b", "&lt;x&gt;", "5 more")
    )
