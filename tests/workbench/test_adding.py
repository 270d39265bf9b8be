"""Adding a corpus in the page: what was read, choosing how, and video and pose."""

import eafs
import pytest
from projects import give, make_video, saved

from signloci import pipeline

SPANISH = {
    "Glosa": [(0, 400, "CASA"), (500, 900, "ÍNDICE"), (1000, 1400, "GRANDE")],
    "Otra": [(2000, 2400, "PERRO"), (2500, 2900, "ÍNDICE")],
    "zz": [(0, 1400, "La casa es grande.")],
}


def choose(study, file=1, **choices):
    return study.http.put(f"/api/files/{file}", json={"choices": choices})


def roles(report):
    return {tier["name"]: tier["read_as"] for tier in report["tiers"]}


def test_tiers_and_points_are_chosen_from_the_files_own_and_changed_later(study):
    report = study.upload("casa.eaf", eafs.eaf_text(SPANISH)).json()
    assert (list(roles(report)), roles(report)["Glosa"]) == (list(SPANISH), "gloss")
    assert next(e for e in report["tiers"] if e["name"] == "zz")["examples"] == [
        SPANISH["zz"][0][2]
    ]
    report = choose(study, gloss=["Glosa"]).json()
    assert (roles(report)["Otra"], study.project.transcript(1).unread) == ("", 1)
    assert {"gloss": "ÍNDICE", "count": 1, "point": False} in report["glosses"]
    give(study.project, "Ana", upos={2: "ADJ"})

    chosen = {"gloss": ["Glosa", "Otra"], "translation": ["zz"], "points": ["ÍNDICE"]}
    [transcript] = choose(study, **chosen).json()["transcripts"]
    assert [transcript[key] for key in ("signs", "points", "translations")] == [5, 2, 1]
    assert saved(study.project, "Ana", "upos") == {2: "ADJ"}
    assert study.http.get("/api/files/1").json()["choices"] == chosen
    assert len(study.tab().view["points"]) == 2


def test_labels_come_back_after_a_wrong_choice_of_tier(study):
    study.upload("casa.eaf", eafs.eaf_text(SPANISH))
    choose(study, gloss=["Glosa"], points=["ÍNDICE"])
    ana = study.tab()
    ana.do("answer", point=1, signs=[0])
    ana.do("rename", entity=ana.chain(1), name="mi casa")
    choose(study, gloss=["Otra"], points=["ÍNDICE"])
    assert [ana.poll().sign(n)["by"].get("referent", "model") for n in (0, 1)] == ["model"] * 2
    choose(study, gloss=["Glosa"], points=["ÍNDICE"])
    assert (ana.poll().places(1, "checked"), ana.entity(1)["name"]) == ([0, 1], "mi casa")
    assert (ana.point(1)["state"], ana.conflicts()) == ("done", [])


def test_a_mistyped_tier_is_refused_in_the_pages_words_and_changes_nothing(study):
    study.upload("casa.eaf", eafs.eaf_text(SPANISH))
    before = study.project.transcripts()
    error = choose(study, gloss=["Glosa"], translation=["nada"]).json()["error"]
    assert ("nada" in error, "--" in error, study.project.transcripts()) == (True, False, before)


def test_a_file_that_cannot_be_read_waits_for_a_choice(study):
    report = study.upload("odd.csv", "x1,x2\n1,2\n3,4\n").json()
    assert (report["transcripts"], list(roles(report))) == ([], ["x1", "x2"])
    assert report["problem"]
    assert "--" not in report["problem"]
    assert study.http.get("/api/project").json()["waiting"] == [{"file": 1, "name": "odd.csv"}]
    assert choose(study, gloss=["x2"]).json()["transcripts"][0]["signs"] == 2
    assert study.http.get("/api/project").json()["waiting"] == []


@pytest.mark.parametrize(
    ("name", "said"), [("a.docx", "Transcripts end in"), ("a.mpg", "to MP4"), ("a.eaf", "damaged")]
)
def test_another_kind_of_file_is_told_so_and_is_not_kept(study, name, said):
    assert said in study.upload(name, b"x").json()["error"]
    assert study.project.files() == []


def test_a_video_finds_its_transcript_or_is_given_one(study, tmp_path):
    video = make_video(tmp_path / "any.webm", seconds=1, fps=50).read_bytes()
    study.upload("cat.eaf", eafs.eaf_text(eafs.STORY))
    assert study.upload("other.webm", video).json()["transcripts"] == []
    assert study.upload("cat.webm", video).json()["transcripts"] == [1]
    study.http.post(
        "/api/media/attach", json={"name": "other.webm", "transcript": 1, "signer": "A"}
    )
    study.serve()
    shown = study.http.get("/api/transcripts/1").json()["videos"][0]
    assert [shown[key] for key in ("name", "signer", "local", "fps")] == [
        "other.webm",
        "A",
        True,
        50,
    ]
    assert study.http.get("/api/transcripts/1/videos/0").content == video
    assert study.upload("cat.webm", video + b"x").json()["name"] == "cat (2).webm"


def test_dropped_pose_reaches_the_signs_and_moves_no_label(study, data):
    name = "1418836-15524810-15550340"
    [pose] = (data / "dgs-corpus").glob(f"{name}*openpose*")
    study.upload(f"{name}.eaf", (data / "dgs-corpus" / f"{name}.eaf").read_bytes())
    give(study.project, "Ana", upos={0: "INTJ"})
    unread = study.project.transcript(1).unread
    assert study.upload(pose.name, pose.read_bytes()).json()["transcripts"] == [1]
    transcript = study.http.get("/api/transcripts/1").json()
    assert any("place" in sign for sign in transcript["signs"])
    assert study.http.get(f"/api/tracks/{transcript['tracks'][0]['id']}/0").content
    assert saved(study.project, "Ana", "upos") == {0: "INTJ"}
    assert (study.project.transcript(1).unread, bool(study.project.is_elan(1))) == (
        unread,
        True,
    )


def test_files_that_elan_saved_are_served_and_exported(study, data, tmp_path):
    def labels(document):
        return [
            (sign.gloss, sign.start_ms, {field: sign.label(field) for field in sign.human})
            for sign in document.signs
        ]

    for path in sorted((data / "elan-saved").iterdir()):
        study.serve(path)
        originals = pipeline.read_all(path)
        added = study.project.transcripts()[-len(originals) :]
        for transcript, original in zip(added, originals, strict=True):
            study.tab("Ana", transcript.id).do("set", sign=0, field="upos", value="INTJ")
            expected = labels(original)
            expected[0][2]["upos"] = "INTJ"
            for to in ("eaf", "csv"):
                out = tmp_path / f"{transcript.id}.{to}"
                exported = study.export(out, transcript=transcript.id)
                assert labels(exported) == expected, (path.name, to)
