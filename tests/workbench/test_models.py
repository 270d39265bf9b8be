"""Suggestions that follow corrections, retraining, and a language model beside the tracker."""

import shutil
import time
from pathlib import Path

import fake_llm
import pytest
from projects import Study, give, saved

from signloci import pipeline
from signloci.coref.loci.model import SHIPPED

# Invented. Nothing but a person's word says that these points mean the tree.
LINE = "TREE IX-3p:a MAN IX-3p:b WALK\nIX-3p:a TALL\nIX-3p:a GREEN\n"


def finished(study, job, **body):
    status = study.http.post(f"/api/models/{job}", json=body).json()
    while status["running"]:
        time.sleep(0.05)
        status = study.http.get("/api/models").json()
    return status


def persons(tab):
    signs = tab.poll().view["signs"].items()
    return {
        (id, field): sign.get(field)
        for id, sign in signs
        for field, by in sign["by"].items()
        if by != "model"
    }


def test_later_suggestions_follow_a_correction_at_once_and_its_undoing(study):
    study.upload("tree.txt", LINE)
    ana = study.tab()
    before = {part: ana.view[part] for part in ("signs", "points", "entities")}
    assert ana.point(7)["choices"][0]["title"] == "TREE"
    answer = ana.do("answer", point=1, signs=[4])
    assert (ana.point(7)["choices"][0]["title"], ana.sign(7)["by"]["chain"]) == ("WALK", "model")
    assert study.tab("Ben").point(7)["choices"][0]["title"] == "TREE"
    ana.do("undo", edit=answer)
    assert {part: ana.view[part] for part in before} == before


def test_in_a_long_transcript_suggestions_catch_up_with_quick_answers(study):
    study.upload("tree.txt", LINE * 40)
    ana, ben = study.tab(), study.tab("Ben")
    answers = [{"point": 1 + 9 * n, "signs": [4 + 9 * n]} for n in range(4)]
    first = ana.view["points"]
    for answer in answers:
        ana.do("answer", **answer)
    ben.do("answer", **answers[0])
    for answer in answers[1:]:
        reply = ben.http.post(f"{ben.path}/edits", json=ben.begin("answer", **answer))
        assert reply.status_code == 204
    assert saved(study.project, "Ben", "chain") == saved(study.project, "Ana", "chain")
    assert ben.poll().view["points"] == ana.view["points"]
    assert ana.point(7) != first[ana.ids[7]]


def test_suggestions_of_ones_own_resolver_follow_on_another_day_and_in_an_export(tmp_path):
    own = Path(shutil.copy(SHIPPED, tmp_path / "own.resolver"))
    with Study(tmp_path / "study.signloci", resolver=str(own)) as study:
        study.upload("tree.txt", LINE)
    own.unlink()
    with Study(study.path) as study:
        (ana := study.tab()).do("answer", point=1, signs=[4])
        assert ana.point(7)["choices"][0]["title"] == "WALK"
        assert study.export(tmp_path / "out.csv").signs[7].referent == "WALK"


def test_retraining_shows_held_out_scores_moves_no_label_and_is_undone(study, tmp_path):
    study.upload("tree.txt", LINE * 8)
    study.upload("other.txt", "IX-3p:a TALL\nIX-1p WALK\n")
    ana, other = study.tab(), study.tab(transcript=2)
    first = other.view["signs"]
    assert "Nothing was retrained" in finished(study, "retrain", layer=ana.layer)["error"]
    for start in range(0, 72, 9):
        ana.do("answer", point=start + 1, signs=[start], function="determiner")
        ana.do("answer", point=start + 5, signs=[start], function="locative")
    tags = {0: "NOUN", 2: "NOUN", 4: "VERB", 6: "INTJ"}
    give(study.project, "Ana", upos={n: tags[n % 9] for n in range(72) if n % 9 in tags})
    given = persons(ana)

    status = finished(study, "retrain", layer=ana.layer)
    referent, function, tagger = status["last"]["results"]
    assert (status["error"], referent["held_out"], tagger["held_out"]) == ("", 16, 32)
    assert (function["after"] >= function["before"], tagger["after"] > tagger["before"]) == (
        True,
    ) * 2
    study.serve()
    assert (persons(ana), other.poll().sign(1)["upos"]) == (given, "INTJ")
    study.upload("later.txt", "IX-3p:b TALL\n")
    assert study.tab(transcript=3).sign(1)["upos"] == "INTJ"

    assert not finished(study, "undo")["can_undo"]
    assert (persons(ana), other.poll().view["signs"]) == (given, first)


@pytest.fixture
def llm():
    yield (server := fake_llm.Fake())
    server.stop()


def test_where_the_language_model_and_the_tracker_differ_both_are_offered(
    empty, serve, llm, tmp_path
):
    (path := tmp_path / "story.tsv").write_text(fake_llm.story(), "utf-8")
    tracked = pipeline.annotate(pipeline.read(path)).signs
    differing = [n for n, name in {3: "DOG", 7: "fs-ANN"}.items() if tracked[n].referent != name]
    serve(path, "--resolver", "llm", "--llm", llm.url, "--llm-model", "fake-1")
    asked = len(llm.bodies)
    with Study(empty.database.path) as study:
        ana = study.tab()
        ana.accept(5)
        assert [n for n in (3, 7) if ana.point(n).get("disputed")] == differing != []
        first, second = ana.point(differing[0])["choices"][:2]
        assert (first["source"], second["source"]) == ("language model", "tracker")
        assert second["title"].removeprefix("Signer ") == tracked[differing[0]].referent
        assert "disputed" not in study.tab("Ben", blind=True).point(differing[0])
    serve(path, "--resolver", "llm", "--llm", llm.url)
    serve(path)
    assert len(llm.bodies) == asked
    assert any(sign.link.disputed for sign in empty.document(1).points)


def test_a_language_model_drafts_translations_of_what_is_already_there(empty, serve, llm, tmp_path):
    (path := tmp_path / "tree.txt").write_text(LINE, "utf-8")
    serve(path)
    serve("--translator", "llm", "--llm", llm.url, "--language", "en")
    assert all(each.drafts["en"] for each in empty.document(1).utterances)


def test_a_language_model_that_refuses_stops_serve_at_the_first_file(empty, cli, llm, tmp_path):
    llm.reply = lambda body: (401, {"error": "bad key"})
    for name in "ab":
        (tmp_path / f"{name}.tsv").write_text(fake_llm.story(len(name)), "utf-8")
    files = tmp_path / "a.tsv", tmp_path / "b.tsv"
    result = cli("serve", empty.database.path, *files, "--resolver", "llm", "--llm", llm.url)
    assert (result.exit_code, len(llm.bodies), empty.transcripts()) == (1, 1, [])


def test_a_convention_of_ones_own_is_known_on_another_day(study, tmp_path, cli, monkeypatch):
    (path := tmp_path / "tree.txt").write_text(LINE, "utf-8")
    cli("inspect", path, "--write-convention", own := tmp_path / "mine.toml")
    study.serve(path, convention=str(own))
    study.tab().do("answer", point=1, signs=[4])
    monkeypatch.setattr("signloci.conventions.catalogue._loaded", {})
    study.serve()
    assert finished(study, "retrain", layer=study.tab().layer)["error"] == ""
