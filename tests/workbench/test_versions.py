"""Starting the workbench again on files that have changed since."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from eafs import GERMAN, RIGHT, STORY, correct, make_eaf, ours
from projects import give, saved

from signloci import pipeline
from signloci.workbench.server import Server

CAT, SLEEP, TIRED, DOG, LAST_POINT = 1, 3, 5, 6, 7


@pytest.fixture
def serve(cli, empty, monkeypatch):
    def briefly(server, run=Server.run):
        server.stop()
        with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop
            pool.submit(run, server).result()

    monkeypatch.setattr(Server, "run", briefly)

    def serve(*arguments):
        result = cli("serve", empty.database.path, *arguments, "--port", 0)
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return serve


@pytest.fixture
def export(cli, empty, tmp_path):
    def export():
        folder = tmp_path / "exported"
        assert cli("export", empty.database.path, "-o", folder).exit_code == 0
        found = folder.rglob("*.eaf")
        return {path.relative_to(folder).as_posix(): pipeline.read(path) for path in found}

    return export


def tags(document):
    return {sign.gloss: sign.upos for sign in document.signs if "upos" in sign.human}


def test_corrections_from_elan_and_the_workbench_meet(empty, serve, export, cli, tmp_path):
    path = tmp_path / "cat.eaf"
    cli("annotate", make_eaf(tmp_path / "in.eaf", STORY), "-o", path)
    serve(path)
    give(empty, "Ana", upos={SLEEP: "ADJ", DOG: "PROPN"})
    correct(path, ours("upos"), "a8", "INTJ")
    correct(path, ours("upos"), "a9", "X")
    said = serve(path)
    assert "Updated cat." in said
    assert "HUND1 at 2.9 s has the upos 'X' in the file. Ana gave 'PROPN'" in said
    assert "already in the project" in serve(path)
    [(name, document)] = export().items()
    assert name == "cat.eaf"
    assert tags(document) == {"SCHLAFEN2*": "ADJ", "MÜDE1": "INTJ", "HUND1": "PROPN"}


def test_labels_follow_their_signs_chains_and_words(empty, serve, export, tmp_path):
    serve(path := make_eaf(tmp_path / "cat.eaf", STORY))
    cat = empty.document(1).signs[CAT].chain
    give(empty, "Ana", chain={LAST_POINT: cat}, chain_name={cat: "Mimi"})
    give(empty, "Ana", words={LAST_POINT: json.dumps([[1, "de", 0, "Sie"]])})
    first = [(0, 90, "BAUM1"), (100, 190, "$INDEX1"), (200, 400, "MEIN1")]
    texts = [(0, 195, "Ein Baum."), (195, 2000, "Meine Katze."), (2000, 4000, "Ja. Sie ist müde.")]
    serve(make_eaf(path, STORY | {RIGHT: first + STORY[RIGHT][1:], GERMAN: texts}))
    assert empty.document(2).signs[CAT + 2].chain != cat
    signs = export()["cat.eaf"].signs
    assert (signs[LAST_POINT + 2].chain, signs[CAT + 2].referent) == (signs[CAT + 2].chain, "Mimi")
    assert json.loads(saved(empty, "Ana", "words", 2)[LAST_POINT + 2]) == [[2, "de", 4, "Sie"]]


def test_a_label_whose_sign_is_gone_stays_until_it_is_back(empty, serve, export, tmp_path):
    serve(path := make_eaf(tmp_path / "cat.eaf", STORY))
    give(empty, "Ana", upos={TIRED: "INTJ", DOG: "PROPN"})
    fewer = [row for row in STORY[RIGHT] if row[2] != "MÜDE1"]
    assert "stay in cat (earlier): 1" in serve(make_eaf(path, STORY | {RIGHT: fewer}))
    assert {name: tags(document) for name, document in export().items()} == {
        "cat.eaf": {"HUND1": "PROPN"},
        "cat (earlier).eaf": {"MÜDE1": "INTJ"},
    }
    serve(make_eaf(path, STORY))
    assert [each.name for each in empty.transcripts()] == ["cat"]
    assert saved(empty, "Ana", "upos", 3) == {TIRED: "INTJ", DOG: "PROPN"}


def test_naming_a_forgotten_tier_updates_the_transcript(empty, serve, tmp_path):
    path = make_eaf(tmp_path / "cat.eaf", {"one": STORY[RIGHT][:2], "two": STORY[RIGHT][2:]})
    serve(path, "--gloss", "one")
    serve(path, "--gloss", "one", "--gloss", "two")
    [transcript] = empty.transcripts()
    assert (transcript.name, transcript.signs) == ("cat", 8)
    empty.remove(transcript.id)
    assert empty.transcripts() == []


def test_subfolders_are_kept_from_input_to_export(empty, serve, export, tmp_path):
    make_eaf(tmp_path / "corpus" / "cat.eaf", STORY)
    make_eaf(tmp_path / "corpus" / "año 2" / "cat.eaf", {RIGHT: STORY[RIGHT]})
    serve(tmp_path / "corpus", "--annotator", "Ana")
    assert [each.name for each in empty.transcripts()] == ["cat", "año 2/cat"]
    assert export().keys() == {"cat.eaf", "año 2/cat.eaf"}


def test_pose_is_found_among_the_media_and_outlives_a_change(empty, serve, data, tmp_path):
    path = tmp_path / "1418836-15524810-15550340.eaf"
    path.write_bytes((data / "dgs-corpus" / path.name).read_bytes())
    serve(path, "--media", data / "dgs-corpus")
    assert any(sign.pose for sign in empty.document(1).points)
    tracks = empty.tracks(1)
    path.write_bytes(path.read_bytes() + b"\n")
    serve(path)
    assert empty.tracks(2) == tracks != []
