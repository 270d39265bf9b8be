"""A person's label between the workbench and files: never lost, invented or moved.

The transcript is the invented sample, with the real models. Numbers are places of its signs.
"""

import csv

import eafs
import pytest
from projects import Study

from signloci import pipeline

I, SISTER, AT_1_7, AT_4_0, DOG, TO_DOG, YOU = 0, 1, 2, 5, 7, 8, 10  # noqa: E741
TO_DOG_LATER, MY, OLE, TO_OLE, HE, HAMBURG, I_OF_A, I_OF_B = 20, 26, 28, 29, 32, 35, 39, 43

FORMATS = ["eaf", "csv", "conllu", "jsonl"]


def sample_at(path):
    pipeline.write(pipeline.demo_document(), path)
    return path


@pytest.fixture
def sample(study, tmp_path):
    study.serve(path := sample_at(tmp_path / "sample.eaf"))
    return path


def type_in(path, place, **labels):
    """As a person would in ELAN, a spreadsheet or a program."""
    document = pipeline.read(path)
    sign = document.signs[place]
    if path.suffix == ".eaf":
        gloss_tier = f"gloss right {sign.signer}"
        for field, value in labels.items():
            name = eafs.ours(field, gloss_tier)
            if f'TIER_ID="{name}"' not in path.read_text("utf-8"):
                eafs.add_tier(path, eafs.tier(name, [], "signloci label", gloss_tier))
            eafs.correct(path, name, sign.id, value or None)
    elif path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        rows[place] |= labels
        with path.open("w", encoding="utf-8-sig", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    else:
        raise AssertionError(path)


def checked(document):
    """All that counts as a person's."""
    return {
        (place, field): sign.label(field)
        for place, sign in enumerate(document.signs)
        for field in sign.human
    }


def chain_of(document, place):
    chain = document.signs[place].chain
    return [n for n, sign in enumerate(document.signs) if chain and sign.chain == chain]


@pytest.mark.parametrize("to", FORMATS)
def test_an_export_over_the_input_keeps_a_chain_whole(to, study, tmp_path):
    study.serve(path := sample_at(tmp_path / f"sample.{to}"))
    ana = study.tab()
    number = ana.entity(SISTER)["number"]
    ana.accept(AT_1_7)
    first = checked(study.export(path))
    study.serve(path)
    assert [each["name"] for each in ana.poll().view["entities"].values()].count("SISTER1") == 1
    assert (ana.entity(SISTER)["number"], ana.conflicts()) == (number, [])
    assert {SISTER, AT_1_7, AT_4_0} < set(ana.places(SISTER))
    assert checked(study.export(path)) == first


@pytest.mark.parametrize("exported_first", [False, True])
@pytest.mark.parametrize("to", ["eaf", "csv"])
def test_a_referent_typed_in_the_file_on_an_accepted_point(to, exported_first, study, tmp_path):
    path = tmp_path / f"sample.{to}"
    pipeline.write(pipeline.annotate(pipeline.demo_document()), path)
    study.serve(path)
    ana = study.tab()
    ana.accept(AT_4_0)
    if exported_first:
        study.export(path)
    type_in(path, AT_4_0, referent="Eva")
    remarks = study.serve(path)
    if exported_first:
        assert (ana.conflicts(), ana.sign(AT_4_0)["referent"]) == ([], "Eva")
        return
    assert ana.conflicts() == [("SISTER1", "Eva")]
    assert any("'Eva'" in remark for remark in remarks)
    ana.do("resolve", conflict=ana.view["conflicts"][0]["id"], keep="theirs")
    assert (ana.conflicts(), ana.sign(AT_4_0)["referent"]) == ([], "Eva")
    assert checked(study.export(tmp_path / "out.csv"))[AT_4_0, "referent"] == "Eva"


@pytest.mark.parametrize("to", ["eaf", "csv"])
def test_a_point_moved_in_the_file_takes_its_new_chains_referent(to, study, tmp_path):
    study.serve(path := sample_at(tmp_path / f"sample.{to}"))
    ana = study.tab()
    ana.do("link", sign=TO_DOG_LATER, to=OLE)
    assert study.export(path).signs[TO_DOG_LATER].referent == "$ALPHA1:O-L-E"
    type_in(path, TO_DOG_LATER, chain=ana.chain(SISTER))
    study.serve(path)
    exported = study.export(tmp_path / f"again.{to}")
    point = exported.signs[TO_DOG_LATER]
    assert (point.referent, point.human) == ("SISTER1", {"chain"})
    assert SISTER in chain_of(exported, TO_DOG_LATER)
    assert ana.conflicts() == []


def test_a_referent_typed_in_the_file_is_shown_as_a_persons(study, tmp_path):
    pipeline.write(pipeline.annotate(pipeline.demo_document()), path := tmp_path / "sample.eaf")
    type_in(path, AT_4_0, referent="Eva")
    study.serve(path)
    ana = study.tab()
    assert (ana.sign(AT_4_0)["referent"], ana.sign(AT_4_0)["by"]["referent"]) == ("Eva", "file")
    assert ana.point(AT_4_0) == {"state": "done", "answer": "entity"}


def test_two_linked_points_leave_the_referent_to_the_model_and_move_together(
    study, sample, tmp_path
):
    ana = study.tab()
    ana.do("answer", point=HE, signs=[TO_OLE])
    exported = study.export(tmp_path / "linked.eaf")
    assert checked(exported).keys() == {(TO_OLE, "chain"), (HE, "chain")}
    assert TO_OLE in chain_of(exported, HE)
    assert (ana.point(HE)["state"], ana.point(TO_OLE)["state"]) == ("done", "open")

    ana.do("answer", point=TO_OLE, signs=[DOG])
    exported = study.export(tmp_path / "moved.eaf")
    assert {DOG, TO_OLE} < set(chain_of(exported, HE))
    assert exported.signs[HE].referent == "DOG1"


@pytest.mark.parametrize("order", [1, -1])
def test_a_signer_is_one_chain_in_a_blind_layer(order, study, sample, tmp_path):
    ben = study.tab("Ben", blind=True)
    steps = [
        lambda: ben.do("link", sign=MY, to=I_OF_B),
        lambda: ben.do("answer", point=YOU, target={"signer": "B"}),
        lambda: ben.do("answer", point=I, signs=[I_OF_A]),
    ]
    for step in steps[::order]:
        step()
    assert sorted(each["name"] for each in ben.view["entities"].values()) == ["A", "B"]
    assert chain_of(study.export(tmp_path / "out.csv"), MY) == [YOU, MY, I_OF_B]


def work_of_all_kinds(ana):
    key = ana.about["utterances"][0]["key"]
    ana.accept(AT_1_7, certainty="somewhat", words=[[key, "en", 13, "sister"]])
    ana.accept(TO_DOG)
    ana.do("rename", entity=ana.chain(DOG), name="Rex")
    ana.do("answer", point=TO_DOG_LATER, target={"nothing": True}, certainty="not at all")
    ana.do("answer", point=HAMBURG + 1, target={"unnamed": True})
    ana.do("answer", point=YOU, target={"signer": "A"})
    ana.do("set", sign=3, field="upos", value="ADV")
    ana.do("set", sign=4, field="lexical", value="SEE")
    ana.do("set", sign=6, field="upos", value="")


@pytest.mark.parametrize("drafts", [True, False])
@pytest.mark.parametrize("to", FORMATS)
def test_an_export_opens_in_a_new_project_as_it_was(to, drafts, study, sample, tmp_path):
    work_of_all_kinds(ana := study.tab())
    first = study.export(path := tmp_path / f"out.{to}", drafts=drafts)
    with Study(tmp_path / "new.signloci") as new:
        new.serve(path)
        again = new.tab()
        second = new.export(tmp_path / f"again.{to}")
        assert new.http.get("/api/project").json()["transcripts"][0]["answered"] == 5
    assert checked(second) == checked(first)
    for place, sign in enumerate(second.signs):
        if sign.kind == "point":
            was, now = ana.point(place), again.point(place)
            assert (was["state"], was.get("answer")) == (now["state"], now.get("answer"))
    confidences = [second.signs[n].confidence for n in (AT_1_7, TO_DOG, TO_DOG_LATER)]
    assert confidences == [0.5, None, 0]
    assert (again.entity(DOG)["name"], again.sign(AT_1_7)["words"][0][3]) == ("Rex", "sister")


@pytest.mark.parametrize("drafts", [True, False])
def test_a_name_belongs_to_its_entity(drafts, study, sample, tmp_path):
    ana = study.tab()
    ana.do("answer", point=HE, target={"unnamed": True})
    ana.do("rename", entity=ana.chain(HE), name="the trainer")
    ana.do("merge", entity=ana.chain(HE), into={"entity": ana.chain(DOG)})
    ana.accept(AT_1_7)
    ana.do("rename", entity=ana.chain(SISTER), name="Eva")
    ana.do("unlink", sign=SISTER)
    assert (ana.entity(DOG)["name"], ana.entity(AT_1_7)["name"]) == ("the trainer", "Eva")
    signs = study.export(tmp_path / "out.eaf", drafts=drafts).signs
    assert [signs[n].referent for n in (HE, AT_1_7, SISTER)] == ["the trainer", "Eva", ""]


@pytest.mark.parametrize("to", FORMATS)
def test_a_signers_chain_keeps_its_referent_without_drafts(to, study, sample, tmp_path):
    ana = study.tab()
    ana.accept(I)
    ana.do("link", sign=MY, to=I_OF_B)
    signs = study.export(tmp_path / f"out.{to}", drafts=False).signs
    assert [signs[n].referent for n in (I, MY, I_OF_B, YOU)] == ["A", "B", "B", ""]


def test_only_what_was_seen_counts_as_checked(study, sample, tmp_path):
    study.tab().accept(HE, seen=False)
    assert {place for place, _ in checked(study.export(tmp_path / "out.csv"))} == {HE}


def test_chain_numbers_are_stable_over_edits_restarts_and_layers(study, sample):
    ana, ben, cy = study.tab(), study.tab("Ben"), study.tab("Cy", blind=True)
    nouns = (SISTER, DOG, OLE)
    first = [ana.entity(n)["number"] for n in nouns]
    ana.do("answer", point=I, target={"unnamed": True})
    ana.do("answer", point=AT_1_7, signs=[DOG])
    ben.do("answer", point=TO_DOG, signs=[6])
    cy.do("answer", point=HE, signs=[OLE])
    made = ana.entity(I)["number"], ben.entity(6)["number"]
    assert len({*made, *first}) == 5
    study.serve(sample)
    ana, ben, cy = study.tab(), study.tab("Ben"), study.tab("Cy")
    assert [ana.entity(n)["number"] for n in nouns] == first
    assert (ana.entity(I)["number"], ben.entity(6)["number"]) == made
    assert cy.entity(OLE)["number"] == ben.entity(OLE)["number"] == first[2]


@pytest.mark.parametrize("to", ["eaf", "csv"])
def test_an_export_over_an_edited_export_merges(to, study, sample, tmp_path):
    ana, out = study.tab(), tmp_path / f"out.{to}"
    for place in (3, 4, 6):
        ana.do("set", sign=place, field="upos", value="X")
    study.export(out)
    type_in(out, 3, upos="ADV")
    type_in(out, 6, upos="ADJ")
    type_in(out, 9, upos="INTJ")
    ana.do("set", sign=4, field="upos", value="VERB")
    ana.do("set", sign=6, field="upos", value="NOUN")
    for _ in range(2):
        tags = {place: tag for (place, _), tag in checked(study.export(out)).items()}
        assert tags == {3: "ADV", 4: "VERB", 6: "ADJ", 9: "INTJ"}
        [conflict] = study.remarks
        assert all(word in conflict for word in ("NEW1", "'ADJ'", "'NOUN'"))
    assert not list(tmp_path.glob("*backup*"))


@pytest.mark.parametrize("over_input", [False, True])
def test_an_answer_that_was_undone_leaves_the_next_export(over_input, study, sample, tmp_path):
    ana, out = study.tab(), sample if over_input else tmp_path / "out.eaf"
    answer = ana.accept(AT_1_7)
    study.export(out)
    ana.do("undo", edit=answer)
    assert ana.point(AT_1_7)["state"] == "open"
    assert checked(study.export(out)) == {}


@pytest.mark.parametrize("to", ["eaf", "csv"])
def test_a_name_erased_in_the_file_is_in_no_later_export(to, study, tmp_path):
    study.serve(path := sample_at(tmp_path / f"sample.{to}"))
    ana = study.tab()
    ana.accept(AT_1_7)
    ana.do("rename", entity=ana.chain(SISTER), name="Marta")
    for place in chain_of(study.export(path), SISTER):
        type_in(path, place, referent="")
    study.serve(path)
    assert "Marta" not in str(ana.poll().view)
    for each in FORMATS:
        study.export(out := tmp_path / f"out.{each}")
        assert "Marta" not in out.read_text("utf-8")


def test_a_name_erased_in_a_plain_table_goes_though_it_was_accepted(study, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("gloss,referent\nSISTER,Marta\nIX-3p,\nTALL,\n", "utf-8")
    study.serve(path)
    ana = study.tab()
    ana.do("answer", point=1, target={"sign": 0, "name": "Marta"})
    assert ana.entity(1)["name"] == "Marta"
    path.write_text("gloss,referent\nSISTER,\nIX-3p,\nTALL,\n", "utf-8")
    study.serve(path)
    assert [sign.referent for sign in study.export(tmp_path / "out.csv").points] == ["SISTER"]


def test_putting_the_original_back_in_place_of_an_export_erases_nothing(study, sample, tmp_path):
    work_of_all_kinds(ana := study.tab())
    first = checked(study.export(sample))
    study.serve(sample)
    study.serve(sample_at(tmp_path / "original.eaf").replace(sample))
    assert (checked(study.export(tmp_path / "out.eaf")), ana.conflicts()) == (first, [])


def test_an_edit_in_the_file_counts_once_even_if_it_restores_the_old_value(study, sample):
    def tag():
        study.serve(sample)
        assert ana.conflicts() == []
        return ana.sign(3)["upos"]

    ana = study.tab()
    ana.do("set", sign=3, field="upos", value="ADV")
    study.export(sample)
    assert tag() == "ADV"
    ana.do("set", sign=3, field="upos", value="X")
    study.export(sample)
    type_in(sample, 3, upos="ADV")
    assert tag() == "ADV"
    ana.do("set", sign=3, field="upos", value="X")
    type_in(sample, 4, upos="NOUN")
    assert tag() == "X"


def test_renaming_on_both_sides_is_one_conflict(study, sample):
    ana = study.tab()
    for place in (AT_1_7, AT_4_0):
        ana.accept(place)
    study.export(sample)
    ana.do("rename", entity=ana.chain(SISTER), name="Ida")
    type_in(sample, AT_4_0, referent="Eva")
    study.serve(sample)
    assert (ana.conflicts(), ana.entity(SISTER)["name"]) == ([("Ida", "Eva")], "Ida")
    ana.do("resolve", conflict=ana.view["conflicts"][0]["id"], keep="theirs")
    assert {ana.sign(place)["referent"] for place in ana.places(SISTER)} == {"Eva"}


@pytest.mark.parametrize("blind", [False, True])
def test_an_i_that_is_not_named_is_no_second_signer_a(blind, study, sample):
    ana = study.tab(blind=blind)
    ana.do("answer", point=YOU, target={"signer": "A"})
    ana.do("answer", point=I, target={"unnamed": True})
    assert (ana.point(I)["answer"], ana.entity(I)["title"]) == ("unnamed", "Not named")


@pytest.mark.parametrize("dropped", [False, True])
@pytest.mark.parametrize("to", ["eaf", "csv"])
def test_an_edited_download_updates_its_transcript_for_good(to, dropped, study, sample, tmp_path):
    ana, path = study.tab(), tmp_path / f"sample-Ana (1).{to}"
    ana.do("set", sign=3, field="upos", value="X")
    path.write_bytes(study.http.get(f"/api/layers/{ana.layer}/export?to={to}").content)
    type_in(path, 3, upos="ADV")
    if dropped:
        asked = study.upload(path.name, path.read_bytes()).json()
        assert (asked["reason"], asked["name"], asked["same_signs"]) == ("exists", "sample", 1)
        study.upload(path.name, path.read_bytes(), replace=asked["transcript"])
    else:
        study.serve(path)
    study.serve(sample, path, sample)
    assert (len(study.project.transcripts()), ana.poll().sign(3)["upos"]) == (1, "ADV")
    sample.write_bytes(sample.read_bytes() + b"\n")
    study.serve(sample)
    assert (len(study.project.transcripts()), ana.poll().sign(3)["upos"]) == (2, "ADV")


@pytest.mark.parametrize("dropped", [False, True])
@pytest.mark.parametrize("to", ["csv", "jsonl"])
def test_an_export_of_several_transcripts_updates_each(to, dropped, study, sample, tmp_path):
    (tmp_path / "other").mkdir()
    (namesake := tmp_path / "other" / "sample.txt").write_text("TREE IX-3p:a TALL\n")
    (untouched := tmp_path / "walk.txt").write_text("MAN IX-3p:b WALK\n")
    originals = sample, namesake, untouched
    study.serve(*originals)
    first, second, path = study.tab(), study.tab(transcript=2), tmp_path / f"all.{to}"
    first.do("set", sign=3, field="upos", value="X")
    second.do("set", sign=0, field="upos", value="X")
    path.write_bytes(study.http.get(f"/api/layers/{first.layer}/export?to={to}").content)
    first.do("set", sign=4, field="upos", value="SYM")

    def add_edited(old, new):
        path.write_bytes(path.read_bytes().replace(old, new))
        if not dropped:
            study.serve(path)
            return
        asked = study.upload(path.name, path.read_bytes()).json()
        added = study.upload(path.name, path.read_bytes(), replace=asked["transcript"]).json()
        assert asked["same_signs"] > 0.6
        assert [each["status"] for each in added["transcripts"]] == ["updated"] * 3
        again = study.upload(path.name, path.read_bytes()).json()
        assert [each["status"] for each in again["transcripts"]] == ["same"] * 3

    add_edited(*((b",X,", b",ADV,") if to == "csv" else (b'"upos":"X"', b'"upos":"ADV"')))
    add_edited(b"WALK", b"STROLL")
    study.serve(*originals, path)
    reading = study.http.get(address := f"/api/files/{study.project.transcript(2).file}").json()
    assert study.http.put(address, json={"choices": reading["choices"]}).status_code == 200
    assert [each.name for each in study.project.transcripts()] == ["sample", "sample (2)", "walk"]
    assert [first.poll().sign(place)["upos"] for place in (3, 4)] == ["ADV", "SYM"]
    assert second.poll().sign(0)["upos"] == "ADV"
    assert study.project.document(3).signs[2].gloss == "STROLL"


def test_a_transcript_that_only_the_export_has_is_added_once(study, sample, tmp_path):
    (other := tmp_path / "walk.txt").write_text("MAN IX-3p:b WALK\n")
    pipeline.write([pipeline.read(sample), pipeline.read(other)], path := tmp_path / "all.csv")
    study.serve(path, path)
    assert [each.name for each in study.project.transcripts()] == ["sample", "walk"]
