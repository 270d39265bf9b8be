import json
import re
import tomllib

import pympi
import pytest
from hypothesis import given
from hypothesis import strategies as st

import signloci
from signloci import conventions
from signloci.conventions import starter


def write_eaf(path, tiers):
    eaf = pympi.Elan.Eaf()
    for name, annotations in tiers.items():
        eaf.add_tier(name)
        for annotation in annotations:
            eaf.add_annotation(name, *annotation)
    eaf.to_file(str(path))
    return path


@pytest.fixture
def story(tmp_path):
    """Invented signing by a left-handed signer, with one slip."""
    tiers = {
        "LH-IDgloss": [
            (0, 400, "PT:PRO1SG"),
            (500, 900, "BOOK"),
            (1000, 1400, "BOOK"),
            (3_723_450, 3_724_000, "FS:ANN(AN"),
        ],
        "RH-IDgloss": [(510, 920, "BOOK")],
        "Notes": [(0, 10, "dark video")],
    }
    return write_eaf(tmp_path / "story.eaf", tiers)


def test_json(cli, story):
    result = cli("inspect", story, "--json", "--top", 1)
    found = json.loads(result.stdout)
    (file,) = found["files"]
    assert (result.exit_code, file["convention"], file["signs"], file["points"]) == (0, "bsl", 4, 1)
    assert file["tiers"]["Notes"] == "" and "left" in file["tiers"]["LH-IDgloss"]
    (signer,) = file["signers"]
    assert (signer["dominant"], signer["hands"]) == ("left", {"left": 3, "both": 1})
    assert found["kinds"] == {"lexical": 2, "point": 1, "fingerspelling": 1}
    assert [(each["gloss"], each["count"]) for each in found["frequent"]] == [("BOOK", 2)]
    assert [(f["gloss"], f["start_ms"]) for f in found["faults"]] == [("FS:ANN(AN", 3_723_450)]


def test_a_faulty_gloss_is_listed_with_its_file_and_time(cli, story):
    (line,) = [each for each in cli("inspect", story).stdout.splitlines() if "unbalanced" in each]
    assert all(part in line for part in ("story.eaf", "01:02:03.450", "FS:ANN(AN"))


def test_strict_fails_only_on_faults(cli, story, tmp_path):
    clean = write_eaf(tmp_path / "clean.eaf", {"Gloss": [(0, 10, "BOOK")]})
    assert [cli("inspect", path, "--strict").exit_code for path in (story, clean)] == [1, 0]


def test_tiers_that_are_not_recognised_are_shown_and_can_be_named(cli, tmp_path):
    path = write_eaf(tmp_path / "own.eaf", {"Manual": [(0, 9, "sun"), (9, 19, "hot")], "Face": []})
    result = cli("inspect", path)
    assert result.exit_code == 1 and "--gloss" in result.stderr
    assert ["Manual", "2"] in [line.split() for line in result.stdout.splitlines()]
    result = cli("inspect", path, "--gloss", "Manual")
    assert result.exit_code == 0 and "SUN" in result.stdout
    assert "No pointing sign" in result.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_file_in_a_folder_does_not_stop_the_rest(cli, story, jobs):
    (story.parent / "cut.eaf").write_bytes(story.read_bytes()[:300])
    result = cli("inspect", story.parent, "--json", "--jobs", jobs)
    files = json.loads(result.stdout)["files"]
    assert [(bool(each["error"]), each["signs"]) for each in files] == [(True, 0), (False, 4)]
    assert result.exit_code == 1 and "cut.eaf" in result.stderr and "1 of 2" in result.stderr


def test_it_says_why_it_chose_a_convention(cli, story, tmp_path):
    (odd := tmp_path / "odd.txt").write_text("BOY IX-a HOUSE1A")
    assert "as bsl: the tier names are this corpus's: LH-IDgloss" in cli("inspect", story).stdout
    assert "as plain: too little speaks for dgs: HOUSE1A" in cli("inspect", odd).stdout
    assert "named with --convention" in cli("inspect", odd, "--convention", "dgs").stdout


UNKNOWN = "gloss,pos\n" + "KATZE,Subst\nZG:a,\nSCHLAFEN,\nZG:b,\nZG,\nHUND,\n" * 2


def test_a_starting_convention_changes_nothing_until_a_suggestion_is_taken(cli, tmp_path):
    (table := tmp_path / "a.csv").write_text(UNKNOWN)
    mine = tmp_path / "mine.toml"
    assert '--point "ZG' in cli("inspect", table, "--write-convention", mine).stdout
    assert not signloci.read(table, convention=mine).points
    taken = re.sub(r"""# (?=\{ pattern = 'ZG|"Subst")""", "", mine.read_text("utf-8"))
    mine.write_text(taken, "utf-8")
    document = signloci.read(table, convention=mine)
    assert (len(document.points), document.language) == (6, "de")
    assert conventions.of(document).upos_of["Subst"] == "NOUN"

    again = cli("inspect", table, "--write-convention", mine)
    assert again.exit_code == 1 and mine.read_text("utf-8") == taken


@pytest.mark.parametrize("pattern", ["ZG.*", "^ZG", "^ZG(:.)?$", "(ZG|it's\\W).*"])
def test_a_starting_convention_keeps_the_point_option(cli, tmp_path, pattern):
    (table := tmp_path / "a.csv").write_text(UNKNOWN)
    cli("inspect", table, "--point", pattern, "--write-convention", tmp_path / "mine.toml")
    assert len(signloci.read(table, convention=tmp_path / "mine.toml").points) == 6


@given(st.text(), st.text(), st.text())
def test_any_name_stays_text_in_a_starting_convention(name, remark, tag):
    text = starter.text("plain", "", {name: remark}, [], [], [tag])
    assert tomllib.loads(text)["tiers"] == []
    taken = text.replace("    # { names", "    { names", 1)
    assert tomllib.loads(taken)["tiers"] == [{"names": [name], "role": "gloss"}]
