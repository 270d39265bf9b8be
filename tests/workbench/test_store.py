"""The project's file, and frozen projects of each version."""

import gzip
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import eafs
import numpy as np
import pytest
from projects import DOG, Study, add, give

from signloci import pipeline
from signloci.support.errors import SignlociError
from signloci.workbench.layers import read_layers

FROZEN = Path(__file__).with_name("frozen")
EXPORTED = json.loads((FROZEN / "version-1.json").read_text("utf-8"))
"""By layer, transcript and sign: what the release that made the project exported as a person's."""


def thawed(version, path):
    path.write_bytes(gzip.decompress((FROZEN / f"version-{version}.signloci.gz").read_bytes()))
    return path


@pytest.fixture
def old(tmp_path):
    return thawed(1, tmp_path / "old.signloci")


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def checked(document):
    """With each chain as its first checked sign, since ids are free to change."""
    first = {}
    return {
        f"{place} {sign.gloss}": {
            field: sign.label(field) for field in sign.human - {"word_places"}
        }
        | (
            {"chain": first.setdefault(sign.chain, place)}
            if "chain" in sign.human and sign.chain
            else {}
        )
        for place, sign in enumerate(document.signs)
        if sign.human
    }


def as_exported(signs):
    first = {}
    return {
        sign: labels
        | (
            {"chain": first.setdefault(c, int(sign.split()[0]))}
            if (c := labels.get("chain"))
            else {}
        )
        for sign, labels in signs.items()
    }


def test_a_version_1_project_is_migrated_whole_and_a_copy_is_kept(old, tmp_path):
    tables = ("edits", "labels", "layers", "originals", "documents")
    before = {table: rows(old, f"SELECT * FROM {table}") for table in tables}
    history = rows(old, "SELECT key, layer, blind, made, title FROM edits")
    with Study(old) as study:
        project = study.project
        keys = {each.name: each.id for each in project.transcripts()}
        found = {
            name: {
                title: checked(study.export(tmp_path / f"{name}{key}.jsonl", name, transcript=key))
                for title, key in keys.items()
            }
            for name in EXPORTED
        }
        assert [(each.name, each.blind) for each in project.team.everybody()] == [
            ("Ana", False),
            ("Ben", True),
            ("Final", False),
        ]
        ana = study.tab("Ana", keys["sample"])
        assert [ana.point(place)["state"] for place in (2, 8, 15)] == ["done"] * 3
        ana.accept(5)
    for name, transcripts in EXPORTED.items():
        for title, signs in transcripts.items():
            assert found[name].get(title, {}) == as_exported(signs), (name, title)
    assert rows(old, "SELECT key, layer, blind, made, title FROM edits")[:-1] == history
    assert set(rows(old, "SELECT content FROM originals")) == {e[2:] for e in before["originals"]}
    copy = tmp_path / "old.version1.signloci"
    assert {table: rows(copy, f"SELECT * FROM {table}") for table in tables} == before


def test_reading_a_version_1_project_leaves_it_as_it_is(old, tmp_path, cli):
    before = old.read_bytes()
    layers = read_layers(old, final=True)
    assert list(layers) == ["Ana", "Ben", "Final"]
    [sample] = (each for each in layers["Ana"] if each.name == "sample")
    assert (sample.signs[8].referent, sample.signs[8].confidence) == ("the puppy", 0)
    assert (sample.signs[12].referent, sample.signs[0].chain) == ("", "")  # the file's; the model's
    assert cli("export", old, "-o", tmp_path / "out", "--layer", "Ben").exit_code == 0
    assert cli("agreement", old).exit_code == 0
    assert (old.read_bytes(), list(tmp_path.glob("*version1*"))) == (before, [])


def test_a_migrated_project_keeps_pose_and_the_elan_files_other_tiers(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.signloci")) as connection:
        connection.executescript((FROZEN / "version-1.sql").read_text("utf-8"))
    with Study(path) as study:
        [track] = study.project.tracks.of(1)
        assert np.frombuffer(study.project.tracks.part(track.id, 0), "<f4")[:2].tolist() == [0, 1]
        point = study.export(tmp_path / "out.eaf", "Ana").signs[2]
    assert (point.referent, point.confidence, point.label("words")) == ("the cat", 0.5, "Katze")
    assert list(eafs.values(tmp_path / "out.eaf", "Notes").values()) == ["invented"]


def state_of(study, folder):
    """All that people did, by layer and transcript. No model has a say in it."""
    found = {}
    for person in study.project.team.present():
        for each in study.project.transcripts():
            out = folder / f"{person.name}-{each.name}.jsonl"
            document = study.export(out, person.name, drafts=False, transcript=each.id)
            tab = study.tab(person.name, each.id)
            found[f"{person.name}, {each.name}"] = {
                "labels": checked(document),
                "translations": [one.reworded for one in document.utterances if one.reworded],
                "points": " ".join(point["state"] for point in tab.view["points"].values()),
                "conflicts": sorted(map(list, tab.conflicts())),
            }
    return found


def test_a_version_2_project_opens_whole_and_work_goes_on(tmp_path):
    """The sample is invented. Its table had a sign GREEN, which was tagged and then deleted."""
    with Study(thawed(2, tmp_path / "study.signloci")) as study:
        assert state_of(study, tmp_path) == json.loads((FROZEN / "version-2.json").read_bytes())
        people = [(e.name, e.blind, e.removed) for e in study.project.team.everybody()]
        assert people[1:3] == [("Ben", True, False), ("Cy", False, True)]
        assert study.export(tmp_path / "cy.eaf", "Cy").signs[9].upos == "X"
        assert study.http.get("/api/transcripts/1/comparison").json()["counts"] == {"chain": 1}
        assert study.project.heading(1).media[0].file_name == "camera.mp4"
        assert study.project.tracks.load(1).keys() == {"A", "B"}
        study.upload("table.csv", "gloss\nTREE\nIX-3p\nTALL\nGREEN\nOLD\nFALL\n", replace=2)
        assert study.tab(transcript=2).sign(3)["by"]["upos"] != "model"


def test_a_newer_project_is_refused_and_left_alone(project, cli):
    path = project.database.path
    project.database.rows("PRAGMA user_version = 3")
    before = path.read_bytes()
    result = cli("serve", path)
    assert result.exit_code == 1
    assert "newer signloci" in result.stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["story.eaf", "missing.eaf", "other.db", "folder"])
def test_what_is_not_a_project_is_refused_and_left_alone(name, tmp_path, cli):
    eafs.make_eaf(tmp_path / "story.eaf", eafs.STORY)
    (tmp_path / "folder").mkdir()
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE project (id)")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    result = cli("serve", tmp_path / name)
    assert result.exit_code == 1
    assert "Name the project first" in result.stderr
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_a_damaged_project_gets_a_message(project, tmp_path, cli):
    cut = tmp_path / "cut.signloci"
    cut.write_bytes(project.database.path.read_bytes()[:5000])
    result = cli("export", cut, "-o", tmp_path / "out.csv")
    assert result.exit_code == 1
    assert "restore a copy" in result.stderr


def test_pose_is_kept_exactly(empty):
    add(empty, document := pipeline.demo_document(), annotate=pipeline.annotate)
    for signer, track in empty.tracks.load(1).items():
        assert np.array_equal(track.points, document.pose[signer].points, equal_nan=True)
    assert len(empty.tracks.of(1)) == 2


def test_a_transcript_with_labels_cannot_be_removed(project):
    give(project, "Ana", upos={DOG: "PROPN"})
    with pytest.raises(SignlociError, match="worked on"):
        project.remove(1)
    assert len(project.transcripts()) == 1


def test_the_project_is_one_file_for_its_owner_alone(project, tmp_path):
    give(project, "Ana", upos={DOG: "PROPN"})
    assert list(tmp_path.iterdir()) == [project.database.path]
    assert sys.platform == "win32" or project.database.path.stat().st_mode & 0o077 == 0
