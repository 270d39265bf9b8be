"""Layers as files."""

import io
import zipfile

import eafs
import pytest
from lxml import etree
from projects import DOG, GARDEN, SISTER, add, give, make_video, story

from signloci import pipeline
from signloci.workbench.layers import read_layers


@pytest.fixture
def path(project):
    """Ana has moved one point, named its chain, and corrected a tag."""
    give(project, "Ana", chain={14: "c3", DOG: "c3"}, entity_name={"c3": "puppy"}, upos={8: "ADJ"})
    give(project, "Ana", certainty={14: "very"}, words={14: "It"}, word_places={14: "9:en:2"})
    return project.database.path


@pytest.mark.parametrize("to", ["eaf", "conllu", "csv", "jsonl"])
def test_an_export_says_who_gave_each_label_and_annotate_keeps_the_persons(to, path, tmp_path, cli):
    assert cli("export", path, "-o", tmp_path / f"out.{to}").exit_code == 0
    document = pipeline.read(tmp_path / f"out.{to}")
    signs = document.signs
    assert [n for n, sign in enumerate(signs) if "chain" in sign.human] == [DOG, 14]
    assert [n for n, sign in enumerate(signs) if "upos" in sign.human] == [8]
    assert signs[4].chain == signs[14].chain != signs[2].chain != ""
    assert (signs[14].confidence, signs[14].label("words")) == (1, "It")
    pipeline.annotate(document)
    assert (signs[14].referent, signs[8].upos) == ("puppy", "ADJ")
    assert signs[14].chain == signs[DOG].chain


def test_conll_2012_cannot_mark_drafts_so_it_holds_only_the_persons_chains(path, tmp_path, cli):
    def mentions(*options):
        assert cli("export", path, "-o", tmp_path / "out.conll", *options).exit_code == 0
        signs = pipeline.read(tmp_path / "out.conll").signs
        return [n for n, sign in enumerate(signs) if sign.chain]

    assert mentions() == [DOG, 14]
    assert mentions("--drafts") == [0, SISTER, 2, DOG, 4, 14, 16]


@pytest.mark.parametrize("to", ["eaf", "conllu", "csv", "conll"])
def test_train_takes_an_export_as_it_is(to, project, tmp_path, cli):
    give(project, "Ana", chain={SISTER: "a", 2: "a", DOG: "b", 4: "b", 14: "b"})
    give(project, "Ana", upos={GARDEN: "NOUN", 8: "ADJ", 15: "INTJ"})
    out, model = tmp_path / f"out.{to}", tmp_path / "model"
    cli("export", project.database.path, "-o", out)
    result = cli("train", "resolver", out, "-o", model)
    assert result.exit_code == 0, result.stderr
    if to != "conll":
        result = cli("train", "tagger", out, "-o", model)
        assert result.exit_code == 0, result.stderr
        assert pipeline.annotate(story(), tagger=model).signs[15].upos == "INTJ"


def test_elan_keeps_every_tier_of_an_original_that_has_since_gone(
    empty, serve, data, tmp_path, cli
):
    def tiers(path):
        found = etree.parse(path).iter("TIER")
        return {tier.get("TIER_ID"): etree.tostring(tier, with_tail=False) for tier in found}

    copy = tmp_path / "copy.eaf"
    copy.write_bytes((data / "elan-other" / "MBCB1c2a.eaf").read_bytes())
    original = tiers(copy)
    serve(copy)
    give(empty, "Ana", upos={0: "INTJ"})
    refused = cli("export", empty.database.path, "-o", copy)
    assert (refused.exit_code, tiers(copy)) == (1, original)
    copy.unlink()
    assert cli("export", empty.database.path, "-o", tmp_path / "out.eaf").exit_code == 0
    assert tiers(tmp_path / "out.eaf").items() > original.items()
    assert pipeline.read(tmp_path / "out.eaf").signs[0].upos == "INTJ"


def test_labels_that_came_in_the_file_are_exported_but_are_no_annotators_own(empty, tmp_path, cli):
    document = story()
    document.signs[8].upos, document.signs[8].human = "ADJ", frozenset({"upos"})
    add(empty, document, annotate=pipeline.annotate)
    empty.team.join("Ben", blind=True)
    cli("export", empty.database.path, "-o", tmp_path / "out.csv")
    assert [sign.upos for sign in pipeline.read(tmp_path / "out.csv").signs if sign.upos] == ["ADJ"]
    [own] = read_layers(empty.database.path)["Ben"]
    assert not any(sign.upos or sign.chain or sign.human for sign in own.signs)


def test_several_transcripts_go_to_a_folder_or_an_archive(path, project, http, tmp_path, cli):
    add(project, story("../a:b"), story("../a?b"))
    names = ["story.eaf", ".._a_b.eaf", "3 .._a_b.eaf"]
    assert "Name a folder" in cli("export", path, "-o", tmp_path / "all.eaf").stderr
    assert cli("export", path, "-o", tmp_path / "all").exit_code == 0
    assert sorted(each.name for each in (tmp_path / "all").iterdir()) == sorted(names)
    archive = zipfile.ZipFile(io.BytesIO(http.get("/api/layers/1/export?to=eaf").content))
    assert sorted(archive.namelist()) == sorted(names)
    cli("export", path, "-o", tmp_path / "one.conllu", "--document", "story")
    cli("export", path, "-o", tmp_path / "all.conllu")
    assert [len(pipeline.read_all(tmp_path / f"{n}.conllu")) for n in ("one", "all")] == [1, 3]


def test_bad_calls_are_told_what_there_is_to_choose(path, project, tmp_path, cli):
    give(project, "Ben", upos={8: "ADV"})
    out = tmp_path / "out.csv"
    assert "--layer: Ana, Ben" in cli("export", path, "-o", out).stderr
    assert "no layer called 'Cy'" in cli("export", path, "-o", out, "--layer", "Cy").stderr
    assert (
        "It has story" in cli("export", path, "-o", out, "--layer", "ben", "--document", "x").stderr
    )
    assert cli("export", path, "-o", out, "--to", "eaf").exit_code == 2
    assert cli("export", path, "-o", tmp_path / "out.pdf", "--layer", "ben").exit_code == 1
    assert cli("export", tmp_path / "none", "-o", out).exit_code == 1
    assert list(tmp_path.iterdir()) == [path]


def test_a_sign_typed_on_both_hands_takes_a_label(empty, serve, tmp_path, cli):
    both = [(0, 400, "HOUSE"), (500, 900, "PT:PRO3SG")]
    path = eafs.make_eaf(tmp_path / "in.eaf", {"RH-IDgloss": both, "LH-IDgloss": both[:1]})
    serve(path)
    give(empty, "Ana", upos={0: "PROPN"}, chain={0: "", 1: "h1"})
    cli("export", empty.database.path, "-o", tmp_path / "out.eaf")
    house, point = pipeline.annotate(pipeline.read(tmp_path / "out.eaf")).signs
    assert (house.upos, house.chain, point.chain) == ("PROPN", "", "h1")


def test_the_report_has_video_frames_only_when_asked(study, tmp_path, cli):
    pipeline.write(pipeline.demo_document(), path := tmp_path / "sample.eaf")
    study.serve(path)
    report = f"/api/layers/{study.tab().layer}/export?to=html"
    assert "no video" in study.http.get(f"{report}&frames=true").json()["error"]
    study.upload("sample.webm", make_video(tmp_path / "videos" / "sample.webm").read_bytes())
    assert "data:image/jpeg" not in study.http.get(report).text
    assert "data:image/jpeg" in study.http.get(f"{report}&frames=true").text
    for options in ((), ("--frames", tmp_path / "videos")):
        cli("export", study.path, "-o", out := tmp_path / "report.html", *options)
        assert ("data:image/jpeg" in out.read_text("utf-8")) == bool(options)
    assert not list(tmp_path.glob("*backup*"))  # a report holds nobody's work
