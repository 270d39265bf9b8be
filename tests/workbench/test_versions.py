"""Serving a file that has changed: everybody's labels follow their signs."""

import gzip

import eafs
import pytest
from eafs import GERMAN, RIGHT, STORY, correct, make_eaf, ours
from projects import give, saved

from signloci import pipeline

CAT, SLEEP, TIRED, DOG, LAST_POINT = 1, 3, 5, 6, 7
LONGER = STORY | {
    RIGHT: [(0, 90, "BAUM1"), (100, 190, "$INDEX1"), (200, 400, "MEIN1"), *STORY[RIGHT][1:]],
    GERMAN: [(0, 195, "Ein Baum."), (195, 2000, "Meine Katze."), (2000, 4000, "Ja. Sie ist müde.")],
}
WITHOUT_TIRED = STORY | {RIGHT: [row for row in STORY[RIGHT] if row[2] != "MÜDE1"]}


@pytest.fixture
def cat(study, tmp_path):
    study.serve(path := make_eaf(tmp_path / "cat.eaf", STORY))
    return path


def tags(document):
    return {sign.gloss: sign.upos for sign in document.signs if "upos" in sign.human}


def names(project):
    return [each.name for each in project.transcripts()]


def test_corrections_from_elan_and_the_workbench_meet(empty, serve, cli, tmp_path):
    path, out = tmp_path / "cat.eaf", tmp_path / "out.eaf"
    cli("annotate", make_eaf(tmp_path / "in.eaf", STORY), "-o", path)
    serve(path)
    give(empty, "Ana", upos={SLEEP: "ADJ", DOG: "PROPN"})
    correct(path, ours("upos"), "a8", "INTJ")
    correct(path, ours("upos"), "a9", "X")
    said = serve(path)
    assert "Updated cat." in said
    assert "HUND1 at 2.9 s: the file has 'X', and Ana gave 'PROPN'" in said
    assert "already in the project" in serve(path)
    assert (
        "changed file that are still open: 1"
        in cli("export", empty.database.path, "-o", out).stderr
    )
    assert tags(pipeline.read(out)) == {"SCHLAFEN2*": "ADJ", "MÜDE1": "INTJ", "HUND1": "PROPN"}


def test_labels_follow_their_signs_chains_and_words(study, cat, tmp_path):
    ana = study.tab()
    words = [[ana.about["utterances"][1]["key"], "de", 0, "Sie"]]
    ana.do("answer", point=LAST_POINT, signs=[CAT], words=words)
    ana.do("rename", entity=ana.chain(CAT), name="Mimi")
    number = ana.entity(CAT)["number"]
    study.serve(make_eaf(cat, LONGER))
    assert ana.poll().places(CAT + 2, "checked") == [CAT + 2, LAST_POINT + 2]
    assert (ana.entity(CAT + 2)["name"], ana.entity(CAT + 2)["number"]) == ("Mimi", number)
    key = ana.about["utterances"][2]["key"]
    assert ana.sign(LAST_POINT + 2)["words"] == [[key, "de", 4, "Sie"]]
    assert (names(study.project), ana.conflicts()) == (["cat"], [])


def test_a_retyped_and_moved_gloss_keeps_its_labels_and_renames_its_entity(study, cat, tmp_path):
    ana = study.tab()
    ana.do("answer", point=LAST_POINT, target={"sign": CAT, "name": "KATZE1A"}, signs=[CAT])
    rows = [(520, 940, "KATZE2") if row[2] == "KATZE1A" else row for row in STORY[RIGHT]]
    study.serve(make_eaf(cat, STORY | {RIGHT: rows}))
    point = study.export(tmp_path / "out.csv", drafts=False).signs[LAST_POINT]
    assert (point.referent, "KATZE1A" in (tmp_path / "out.csv").read_text("utf-8")) == (
        "KATZE2",
        False,
    )


def test_a_renamed_participant_survives_nowhere_in_an_export(study, tmp_path):
    def write(participant):
        spans = {"RH-IDgloss": [(0, 400, "PT:PRO1SG"), (500, 900, "HOUSE"), (950, 990, "PT:LOC")]}
        return make_eaf(tmp_path / "in.eaf", spans, participants={"RH-IDgloss": participant})

    study.serve(write("OLDNAME"))
    study.tab().accept(0)
    study.serve(write("X1"))
    for to in ("eaf", "csv", "conllu", "jsonl"):
        assert study.export(out := tmp_path / f"out.{to}").signs[0].referent == "X1"
        assert "OLDNAME" not in out.read_text("utf-8")


def test_edits_from_a_tab_on_an_earlier_version_reach_the_new_one(study, cat):
    ana = study.tab()
    tagging = ana.do("set", sign=SLEEP, field="upos", value="X")
    unsent = [
        ana.begin("answer", point=LAST_POINT, signs=[CAT]),
        ana.begin("set", sign=DOG, field="upos", value="PROPN"),
        ana.begin("undo", edit=tagging),
    ]
    too_late = ana.begin("set", sign=TIRED, field="upos", value="X")
    study.serve(make_eaf(cat, WITHOUT_TIRED))
    study.serve(make_eaf(cat, LONGER | {RIGHT: [r for r in LONGER[RIGHT] if r[2] != "MÜDE1"]}))
    assert [ana.send(edit).status_code for edit in unsent] == [200] * 3
    assert ana.places(CAT + 2, "checked") == [CAT + 2, LAST_POINT + 1]
    assert saved(study.project, "Ana", "upos") == {DOG + 1: "PROPN"}
    assert ana.send(too_late).json()["reason"] == "gone"


def test_an_edit_begun_before_the_file_gave_that_label_is_asked_about(study, tmp_path, cli):
    cli("annotate", make_eaf(tmp_path / "in.eaf", STORY), "-o", path := tmp_path / "cat.eaf")
    study.serve(path)
    ana = study.tab()
    begun = ana.begin("set", sign=DOG, field="upos", value="PROPN")
    begun["before"] = [[ana.ids[DOG], "upos", ana.sign(DOG)["upos"]]]
    correct(path, ours("upos"), "a9", "X")
    study.serve(path)
    [clash] = ana.send(begun).json()["clashes"]
    assert (clash["theirs"], clash["yours"]) == ("X", "PROPN")


def test_a_label_whose_sign_is_gone_is_shown_and_waits_for_it(study, cat, tmp_path):
    give(study.project, "Ana", upos={TIRED: "INTJ", DOG: "PROPN"})
    remarks = study.serve(make_eaf(cat, WITHOUT_TIRED))
    assert any("MÜDE1 at 2.4 s is no longer in the file" in each for each in remarks)
    assert study.tab().conflicts() == [("Part of speech: INTJ", "")]
    assert tags(study.export(tmp_path / "out.csv")) == {"HUND1": "PROPN"}
    study.serve(make_eaf(cat, LONGER))
    assert saved(study.project, "Ana", "upos") == {TIRED + 2: "INTJ", DOG + 2: "PROPN"}
    assert study.tab().conflicts() == []


def test_labels_never_cross_to_another_transcript_at_the_same_path(study, cat):
    give(study.project, "Ana", upos={DOG: "PROPN"})
    other = [(start, end, f"ANDERS{start}") for start, end, _ in STORY[RIGHT]]
    study.serve(make_eaf(cat, {RIGHT: other}))
    assert names(study.project) == ["cat", "cat (2)"]
    assert [saved(study.project, "Ana", "upos", key) for key in (1, 2)] == [{DOG: "PROPN"}, {}]


def test_adding_again_doubles_and_resets_nothing(study, cat, tmp_path):
    give(study.project, "Ana", upos={CAT: "PROPN"})
    (packed := tmp_path / "cat.eaf.gz").write_bytes(gzip.compress(cat.read_bytes()))
    study.serve(cat, packed)
    [transcript] = study.project.transcripts()
    assert (transcript.version, saved(study.project, "Ana", "upos")) == (1, {CAT: "PROPN"})


def test_a_dropped_file_of_the_same_name_replaces_a_transcript_only_when_asked(study, cat):
    give(study.project, "Ana", upos={DOG: "PROPN"})
    longer = eafs.eaf_text(LONGER)
    asked = study.upload("cat.eaf", longer)
    assert (asked.status_code, asked.json()["same_signs"]) == (409, pytest.approx(1, abs=0.15))
    other = eafs.eaf_text({RIGHT: [(0, 400, "HAUS1"), (500, 900, "BAUM1")]})
    assert "no label could follow" in study.upload("cat.eaf", other, replace=1).json()["error"]
    assert (
        study.upload("cat.eaf", longer, replace=1).json()["transcripts"][0]["status"] == "updated"
    )
    assert saved(study.project, "Ana", "upos") == {DOG + 2: "PROPN"}
    study.upload("cat.eaf", other, separate=True)
    assert names(study.project) == ["cat", "cat (2)"]


def test_a_draft_reworded_on_both_sides_is_shown_side_by_side(study, tmp_path):
    document = pipeline.demo_document()
    document.utterances[0].drafts = {"de": "Entwurf"}
    pipeline.write(document, path := tmp_path / "drafts.eaf")
    study.serve(path)
    ana = study.tab()
    key = ana.about["utterances"][0]["key"]
    ana.do("draft", utterance=key, language="de", text="Von Ana")
    assert study.export(tmp_path / "out.csv").utterances[0].translations["de"] == "Von Ana"
    path.write_text(path.read_text("utf-8").replace("Entwurf", "Aus ELAN"), "utf-8")
    study.serve(path)
    assert ana.conflicts() == [("Von Ana", "Aus ELAN")]
    ana.do("resolve", conflict=ana.view["conflicts"][0]["id"], keep="theirs")
    assert ana.view["drafts"][key]["de"] == {"text": "Aus ELAN", "by": "file"}


def test_serve_takes_the_reading_options_and_remembers_them(empty, serve, tmp_path):
    spans = {
        "one": [(0, 400, "CASA"), (500, 900, "ÍNDICE")],
        "two": [(3000, 3400, "PERRO"), (3500, 3900, "ÍNDICE")],
        "acted": [(3000, 3900, "mother")],
    }
    path = make_eaf(tmp_path / "cat.eaf", spans)
    serve(path, "--gloss", "one", "--point", "ÍND.*")
    serve(path, "--gloss", "one", "--gloss", "two", "--pause", 0.05, "--role-shift", "acted")
    serve(make_eaf(path, spans, header="<!-- saved again -->"))
    [transcript], document = empty.transcripts(), empty.document(1)
    assert (transcript.signs, transcript.points, len(document.utterances)) == (4, 2, 4)
    (text := tmp_path / "old.txt").write_bytes("ДОМ IX-3p".encode("cp1251"))
    serve(text, "--encoding", "cp1251")
    assert empty.document(2).signs[0].gloss == "ДОМ"


def test_subfolders_are_kept_from_input_to_export(empty, serve, cli, tmp_path):
    make_eaf(tmp_path / "corpus" / "cat.eaf", STORY)
    make_eaf(tmp_path / "corpus" / "año 2" / "cat.eaf", {RIGHT: STORY[RIGHT]})
    serve(tmp_path / "corpus", "--annotator", "Ana")
    assert names(empty) == ["cat", "año 2/cat"]
    cli("export", empty.database.path, "-o", out := tmp_path / "out")
    assert {each.relative_to(out).as_posix() for each in out.rglob("*.eaf")} == {
        "cat.eaf",
        "año 2/cat.eaf",
    }


def test_pose_is_found_among_the_media_and_outlives_a_change(empty, serve, data, tmp_path):
    path = tmp_path / "1418836-15524810-15550340.eaf"
    path.write_bytes((data / "dgs-corpus" / path.name).read_bytes())
    serve(path, "--media", data / "dgs-corpus")
    frames = [track.frames for track in empty.tracks.of(1)]
    path.write_bytes(path.read_bytes() + b"\n")
    assert "Updated" in serve(path)
    assert [track.frames for track in empty.tracks.of(1)] == frames != []
    assert any(sign.pose for sign in empty.document(1).points)
