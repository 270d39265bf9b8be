"""What each intent gives, and what it leaves to the model. The story's suggestions are fixed."""

import pytest
from projects import DOG, GARDEN, REASON, SHOE, SISTER, Tab, groups, saved


def test_the_view_has_the_suggestions_and_says_whose_they_are(tab):
    assert tab.sign(14) == {
        "chain": "c2",
        "function": "pronoun",
        "upos": "PRON",
        "referent": "SISTER1",
        "by": dict.fromkeys(("chain", "function", "upos", "referent"), "model"),
        "can": ["accept", "unlink", "merge", "name", "split"],
    }
    assert tab.sign(GARDEN)["can"] == ["accept"]
    point = tab.point(14)
    assert (point["state"], point["confidence"]) == ("open", 0.4)
    assert [each["title"] for each in point["choices"]] == ["SISTER1", "DOG1", "GARDEN1"]
    assert point["choices"][0]["reason"] == REASON
    assert (tab.entity(0)["title"], tab.view["signers"]) == ("Signer A", {"A": "c1", "B": None})


def test_accepting_vouches_for_the_point_and_what_was_seen(tab, project):
    tab.accept(2, certainty="Very", words=[[tab.about["utterances"][0]["key"], "en", 9, "sister"]])
    tab.accept(4, seen=False)
    assert groups(project, "Ana") == [[SISTER, 2], [4]]
    assert tab.places(2, "checked") == [SISTER, 2]
    assert tab.sign(2)["by"]["chain"] == tab.entity(2)["by"] == "accepted"
    assert (tab.sign(2)["certainty"], tab.sign(2)["words"][0][3]) == ("very", "sister")
    assert (tab.point(4)["answer"], tab.sign(DOG)["by"]["chain"]) == ("entity", "model")
    assert tab.sign(14)["by"]["chain"] == "model"


def test_a_runner_up_whose_sign_was_not_seen_leaves_that_sign_unchecked(tab, project):
    tab.do("answer", point=14, target=tab.point(14)["choices"][2]["target"])
    assert (tab.places(14), tab.entity(14)["name"]) == ([GARDEN, 14], "GARDEN1")
    assert groups(project, "Ana") == [[14]]


def test_another_answer_releases_the_noun_of_the_first(tab, project):
    tab.do("answer", point=14, signs=[GARDEN])
    tab.do("answer", point=14, signs=[SHOE])
    assert (groups(project, "Ana"), tab.chain(GARDEN)) == ([[SHOE, 14]], "")
    assert tab.entity(14)["name"] == "SHOE1"


def test_no_referent_and_not_named_show_as_chosen_and_clear_the_words(tab, project):
    words = [[tab.about["utterances"][9]["key"], "en", 2, "It"]]
    tab.do("answer", point=14, target={"unnamed": True}, words=words)
    assert (tab.point(14)["answer"], tab.places(14)) == ("unnamed", [14])
    tab.do("answer", point=14, target={"nothing": True}, signs=[DOG], words=words)
    assert (tab.point(14)["answer"], saved(project, "Ana", "chain")) == ("nothing", {14: ""})
    assert saved(project, "Ana", "words") == saved(project, "Ana", "word_places") == {}


def test_highlights_in_two_checked_chains_merge_them(tab, project):
    tab.accept(2)
    tab.accept(4)
    tab.do("answer", point=14, signs=[SISTER, 2, DOG, 4])
    assert groups(project, "Ana") == [[SISTER, 2, DOG, 4, 14]]
    tab.do("answer", point=14, signs=[SISTER], removed=[DOG, 4])
    assert groups(project, "Ana") == [[SISTER, 2, 14]]
    assert (tab.point(4)["state"], tab.chain(DOG)) == ("open", "")


def test_merge_split_and_rename_vouch_for_no_sign_that_nobody_looked_at(tab, project):
    tab.do("rename", entity="c3", name="  Rex ")
    assert (groups(project, "Ana"), tab.sign(4)["referent"]) == ([], "Rex")
    tab.do("merge", entity="c3", into={"entity": "c2"})
    assert (tab.places(4), tab.entity(4)["name"]) == ([SISTER, 2, DOG, 4, 14], "Rex")
    assert groups(project, "Ana") == [[SISTER, DOG]]
    tab.do("split", entity="c2", signs=[SISTER, 2])
    assert (tab.entity(2)["name"], tab.entity(14)["name"]) == ("SISTER1", "Rex")
    assert groups(project, "Ana") == [[SISTER, 2], [DOG]]


def test_an_accepted_name_goes_with_its_sign(tab):
    tab.accept(2)
    tab.accept(14)
    tab.do("move", sign=SISTER, target={"entity": "c3"})
    assert tab.entity(2)["by"] != "accepted"


def test_many_suggestions_are_one_edit_and_undo_restores_the_view(tab, http, project):
    before = {part: tab.view[part] for part in ("signs", "points", "entities")}
    points = [{"point": n, "target": tab.point(n)["choices"][0]["target"]} for n in (0, 2, 16)]
    key = tab.do("accept_points", points=points)
    assert groups(project, "Ana") == [[0, 16], [2]]
    assert http.get("/api/project").json()["progress"][0]["done"] == 3
    undoing = tab.do("undo", edit=key)
    assert {part: tab.view[part] for part in before} == before
    tab.do("undo", edit=undoing)
    assert groups(project, "Ana") == [[0, 16], [2]]


def test_progress_counts_answers_and_skips(tab, http):
    tab.do("skip", point=2)
    answer = tab.accept(4)
    [progress] = http.get("/api/project").json()["progress"]
    assert (progress["done"], progress["skipped"], tab.point(2)["state"]) == (1, 1, "skipped")
    tab.do("undo", edit=answer)
    assert set(tab.sign(4)["by"].values()) == set(tab.sign(DOG)["by"].values()) == {"model"}
    assert http.get("/api/project").json()["progress"][0]["done"] == 0


def test_accept_takes_the_values_that_were_shown(tab, project):
    edit = tab.begin("accept", signs=[DOG, 4, 5], seen=[SISTER])
    assert tab.send(edit | {"before": [[tab.ids[5], "upos", "VERB"]]}).status_code == 200
    assert saved(project, "Ana", "upos") == {DOG: "NOUN", 4: "PRON", 5: "VERB"}
    assert (groups(project, "Ana"), tab.point(4)["state"]) == ([[DOG, 4]], "done")


@pytest.mark.parametrize(("typed", "value"), [("noun", "NOUN"), (" Verb", "VERB"), ("", "")])
def test_a_typed_value_gets_its_normal_form(tab, project, typed, value):
    tab.do("set", sign=8, field="upos", value=typed)
    assert saved(project, "Ana", "upos") == {8: value}


def test_a_corrected_draft_is_a_persons_translation(tab):
    key = tab.about["utterances"][0]["key"]
    assert tab.view["drafts"][key]["de"]["by"] == "model"
    tab.do("draft", utterance=key, language="de", text="Ich habe eine Schwester.")
    assert tab.view["drafts"][key]["de"] == {"text": "Ich habe eine Schwester.", "by": "given"}


def test_a_blind_layer_is_told_nothing_that_a_model_said(http):
    ben = Tab(http, "Ben", blind=True)
    assert ben.view["signs"] == ben.view["entities"] == ben.view["drafts"] == {}
    assert all(point == {"state": "open"} for point in ben.view["points"].values())
    ben.do("answer", point=2, signs=[SISTER])
    assert (ben.places(2), ben.entity(2)["title"]) == ([SISTER, 2], "SISTER1")
    assert "Entwurf" not in str(ben.about)
