"""Running the same command again, after a person has worked on its output."""

import csv
import subprocess
import sys

import pytest
from eafs import RIGHT, STORY, add_tier, aligned, correct, make_eaf, ours, tier, values

import signloci


@pytest.fixture
def story(tmp_path):
    return make_eaf(tmp_path / "story.eaf", STORY)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_corrections_and_new_tiers_in_an_elan_output_stay(story, tmp_path, cli):
    output = tmp_path / "out.eaf"
    cli("annotate", story, "-o", output)
    correct(output, ours("referent"), "a5", "the neighbour's cat")
    add_tier(output, tier("gaze", [aligned("g", "ts1", "ts2", "left")]))
    for resolver in ("paper", "loci"):
        assert cli("annotate", story, "-o", output, "--resolver", resolver).exit_code == 0
        assert values(output, ours("referent"))["a5"] == "the neighbour's cat"
        assert values(output, "gaze") == {"g": "left"}
    assert names(tmp_path) == ["out.eaf", "story.eaf"]


def test_when_the_input_has_changed_too_labels_carry_over_and_the_rest_is_kept(
    story, tmp_path, cli
):
    output = tmp_path / "out.eaf"
    cli("annotate", story, "-o", output)
    correct(output, ours("upos"), "a8", "INTJ")
    add_tier(output, tier("gaze", [aligned("g", "ts1", "ts2", "left")]))
    edited = output.read_bytes()
    correct(story, RIGHT, "a9", "PFERD1")
    result = cli("annotate", story, "-o", output)
    assert values(output, RIGHT)["a9"] == "PFERD1"
    assert values(output, ours("upos"))["a8"] == "INTJ"
    assert "out.backup1.eaf" in result.stderr
    assert (tmp_path / "out.backup1.eaf").read_bytes() == edited


def test_a_correction_follows_a_sign_that_is_moved_or_retyped_but_not_one_that_is_replaced(
    story, tmp_path, cli
):
    cli("annotate", story, "-o", output := tmp_path / "out.eaf")
    for id in "a4", "a6", "a8":
        correct(output, ours("upos"), id, "INTJ")
    glosses = list(STORY[RIGHT])
    glosses[1], glosses[3] = (470, 880, "KATZE1A"), (1400, 1900, "SCHLAFEN1")
    glosses[5] = (2450, 2700, "HAUS1")
    cli("annotate", make_eaf(story, STORY | {RIGHT: glosses}), "-o", output)
    kept = [(sign.gloss, sign.upos) for sign in signloci.read(output).signs if sign.human]
    assert kept == [("KATZE1A", "INTJ"), ("SCHLAFEN1", "INTJ")]


def test_labels_typed_in_another_case_are_understood(story, tmp_path, cli):
    cli("annotate", story, "-o", output := tmp_path / "out.eaf")
    cat = values(output, ours("chain"))["a4"]
    typed = {"upos": "det", "function": "Locative", "chain": cat.upper()}
    for field, value in typed.items():
        correct(output, ours(field), "a10", value)
    cli("annotate", story, "-o", output)
    signs = signloci.read(output).signs
    assert (signs[7].upos, signs[7].function, signs[7].chain) == ("DET", "locative", signs[1].chain)
    assert {field: values(output, ours(field))["a10"] for field in typed} == {
        "upos": "DET",
        "function": "locative",
        "chain": cat,
    }
    assert names(tmp_path) == ["out.eaf", "story.eaf"]


def edit_table(path, change):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    change(rows)
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("inputs", [1, 2])
def test_a_cell_corrected_in_a_spreadsheet_stays(story, tmp_path, cli, inputs):
    sources = [story, make_eaf(tmp_path / "other.eaf", STORY)][:inputs]
    output = tmp_path / "out.csv"
    cli("annotate", *sources, "-o", output, "--jobs", 1)
    edit_table(output, lambda rows: rows[5].update(upos="INTJ"))
    cli("annotate", *sources, "-o", output, "--jobs", 1, "--resolver", "paper")
    tags = [document.signs[5].upos for document in signloci.read_all(output)]
    assert tags == ["INTJ", "ADJ"][:inputs]
    assert not list(tmp_path.glob("*.backup*"))


def test_a_column_added_in_a_spreadsheet_stays(story, tmp_path, cli):
    cli("annotate", story, "-o", output := tmp_path / "out.csv")
    edit_table(output, lambda rows: rows[0].update(remark="see the video"))
    cli("annotate", story, "-o", output)
    assert "see the video" in output.read_text("utf-8")


@pytest.mark.parametrize("extension", ["eaf", "csv", "conllu", "jsonl"])
def test_an_untouched_output_is_replaced_without_a_copy(story, tmp_path, cli, extension):
    for resolver in ("loci", "paper", "loci"):
        cli("annotate", story, "-o", tmp_path / f"out.{extension}", "--resolver", resolver)
    assert names(tmp_path) == [f"out.{extension}", "story.eaf"]


def test_another_transcript_named_by_mistake_is_kept(story, tmp_path, cli):
    other = make_eaf(tmp_path / "other.eaf", {RIGHT: [(0, 9, "BAUM1")]})
    before = other.read_bytes()
    cli("annotate", story, "-o", other)
    assert (tmp_path / "other.backup1.eaf").read_bytes() == before


def test_a_run_killed_while_writing_leaves_the_old_file_whole(tmp_path):
    output = tmp_path / "out.txt"
    output.write_text("OLD\n")
    program = (
        "import sys, time, pathlib, signloci.support.files\n"
        "def chunks():\n"
        "    yield b'NEW ' * 100_000\n"
        "    print('writing', flush=True)\n"
        "    time.sleep(60)\n"
        "signloci.support.files.write_chunks(pathlib.Path(sys.argv[1]), chunks())"
    )
    with subprocess.Popen([sys.executable, "-c", program, output], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"writing"
        child.kill()
    assert output.read_text() == "OLD\n"
    assert [name for name in names(tmp_path) if not name.startswith(".")] == ["out.txt"]
