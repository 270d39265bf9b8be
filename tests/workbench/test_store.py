"""The project file."""

import gzip
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import eafs
import numpy as np
import pytest
from projects import DOG, add, give, saved, story

from signloci import pipeline
from signloci.support.errors import SignlociError
from signloci.workbench.layers import layer_documents, read_layers
from signloci.workbench.store import Project

FROZEN = Path(__file__).with_name("version-1.sql")


def test_a_version_1_project_opens_and_can_be_worked_on(tmp_path):
    path = tmp_path / "old.signloci"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(FROZEN.read_text("utf-8"))
    layers = read_layers(path, final=True)
    assert list(layers) == ["Ana", "Ben", "Final"]
    [cat] = layers["Ana"]
    point = cat.signs[2]
    assert (point.gloss, point.referent, point.function) == ("$INDEX1", "the cat", "determiner")
    assert (point.confidence, point.extra["words"]) == (0.5, "Katze")
    assert cat.signs[3].upos == ""  # it was given, then undone
    with Project(path) as project:
        assert [layer.blind for layer in project.layers()] == [False, True, False]
        [track] = project.tracks(1)
        assert np.frombuffer(project.track_part(track.id, 0), "<f4")[:2].tolist() == [0, 1]
        layer = give(project, "Ben", upos={1: "PROPN"})
        pipeline.write(layer_documents(project, layer, [1], drafts=True), tmp_path / "out.eaf")
    assert pipeline.read(tmp_path / "out.eaf").signs[1].upos == "PROPN"
    assert list(eafs.values(tmp_path / "out.eaf", "Notes").values()) == ["invented"]


def test_a_newer_project_is_refused_and_left_alone(project, cli):
    path = project.database.path
    project.database.rows("PRAGMA user_version = 2")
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


def test_adding_again_doubles_and_resets_nothing(empty, tmp_path):
    def add_file(path):
        return add(empty, *pipeline.read_all(path), annotate=lambda document: None)

    path = tmp_path / "cat.eaf"
    eafs.make_eaf(path, eafs.STORY)
    packed = tmp_path / "cat.eaf.gz"
    packed.write_bytes(gzip.compress(path.read_bytes()))
    assert add_file(path) == [("cat", True)]
    give(empty, "Ana", upos={1: "PROPN"})
    assert add_file(path) == add_file(packed) == [("cat", False)]
    assert saved(empty, "Ana", "upos") == {1: "PROPN"}

    other = eafs.make_eaf(tmp_path / "b" / "cat.eaf", {eafs.RIGHT: eafs.STORY[eafs.RIGHT][1:]})
    assert add_file(other) == [("cat (2)", True)]
    assert empty.document(1).signs[1].gloss == "KATZE1A"


def test_pose_is_kept_exactly_and_can_be_added_later(project):
    document = story()
    document.pose = pipeline.demo_document().pose
    assert add(project, document) == [("story", False)]
    track = project.tracks(1)[0]
    parts = b"".join(project.track_part(track.id, n) for n in range(-(-track.frames // 250)))
    assert np.array_equal(np.frombuffer(parts, "<f4"), document.pose[track.signer].points.ravel())


def test_a_transcript_with_labels_cannot_be_removed(project):
    give(project, "Ana", upos={DOG: "PROPN"})
    with pytest.raises(SignlociError, match="worked on"):
        project.remove(1)
    assert len(project.transcripts()) == 1


def test_a_name_is_one_layer_however_it_is_typed(empty):
    first = empty.join("José Díaz", blind=True)
    assert empty.join("  jose\u0301   DÍAZ ") == first
    for name in ("", " ", "x" * 61, "a\0b"):
        with pytest.raises(SignlociError, match="printable"):
            empty.join(name)


def test_the_project_is_one_file_for_its_owner_alone(project, tmp_path):
    give(project, "Ana", upos={DOG: "PROPN"})
    assert list(tmp_path.iterdir()) == [project.database.path]
    assert sys.platform == "win32" or project.database.path.stat().st_mode & 0o077 == 0
