"""Annotators, their progress, and comparing and settling their layers."""

import pytest
from projects import DOG, GARDEN, SISTER, Tab, groups, saved

from signloci.support.errors import SignlociError


class Team:
    def __init__(self, http):
        self.http = http
        self.ana, self.ben, self.final = Tab(http), Tab(http, "Ben", blind=True), Tab(http, "Final")

    def compare(self, since=""):
        return self.http.get("/api/transcripts/1/comparison", params={"since": since}).json()

    def disputes(self):
        """By field and place: the state, and each opinion."""
        return {
            (each["field"], self.ana.ids.index(each["sign"])): (
                each["state"],
                [opinion["title"] for opinion in each["opinions"]],
            )
            for each in self.compare()["questions"]
        }

    def settle(self, field, place, title):
        wanted = f"{field} {self.ana.ids[place]}"
        [asked] = (each for each in self.compare()["questions"] if each["id"] == wanted)
        opinion = [each["title"] for each in asked["opinions"]].index(title)
        self.final.poll().do("settle", question=asked["id"], basis=asked["basis"], opinion=opinion)


@pytest.fixture
def team(http):
    return Team(http)


@pytest.mark.parametrize(
    ("target", "title"),
    [
        ({"signer": "B"}, "Signer B"),
        ({"unnamed": True}, "Not named"),
        ({"nothing": True}, "No referent"),
        ({"sign": SISTER}, "SISTER1"),
    ],
)
def test_every_other_answer_disagrees_with_signer_a(target, title, team):
    team.ana.do("answer", point=16, target={"signer": "A"})
    team.ben.do("answer", point=16, target=target)
    assert team.disputes() == {("chain", 16): ("open", ["Signer A", title])}
    assert (team.compare()["open"], team.compare()["counts"]) == (1, {"chain": 1})


def test_the_same_answers_under_other_ids_agree_and_one_slip_is_one_disagreement(team):
    for tab in team.ana, team.ben:
        tab.do("answer", point=0, target={"signer": "A"})
        tab.do("answer", point=2, signs=[GARDEN])
        tab.do("answer", point=4, signs=[GARDEN])
    assert team.disputes() == {}
    assert team.compare()["pairs"][0]["scores"]["muc"] == 100
    team.ana.do("answer", point=14, signs=[GARDEN])
    assert team.disputes() == {}  # Ben has not got there
    team.ben.do("answer", point=14, signs=[DOG])
    assert team.disputes() == {("chain", 14): ("open", ["GARDEN1", "DOG1"])}


def test_every_kind_of_label_is_compared(team):
    key = team.ana.about["utterances"][0]["key"]
    for tab, (tag, function, certainty, text) in (
        (team.ana, ("ADJ", "pronoun", "very", "Eva")),
        (team.ben, ("ADV", "determiner", "somewhat", "Ida")),
    ):
        details = {"function": function, "certainty": certainty, "words": [[key, "en", 0, text]]}
        tab.do("answer", point=2, signs=[SISTER], **details)
        tab.do("rename", entity=tab.chain(2), name=text)
        tab.do("set", sign=8, field="upos", value=tag)
        tab.do("set", sign=8, field="lexical", value=text)
        tab.do("draft", utterance=key, language="de", text=text)
    fields = ("upos", "lexical", "function", "certainty", "words", "entity_name", "draft_de")
    assert team.compare()["counts"] == dict.fromkeys(fields, 1)
    team.settle("entity_name", SISTER, "Ida")
    team.final.do("take_agreed")
    assert (team.final.entity(2)["name"], team.compare()["open"]) == ("Ida", 6)


def test_a_correction_reopens_what_was_taken_or_settled(team, project):
    team.ana.do("set", sign=8, field="upos", value="ADJ")
    tagging = team.ana.do("set", sign=9, field="upos", value="X")
    team.ana.do("answer", point=14, signs=[DOG])
    team.ben.do("answer", point=14, signs=[GARDEN])
    team.final.do("take_agreed")
    team.settle("chain", 14, "DOG1")
    assert team.compare()["open"] == 0

    team.ana.do("set", sign=8, field="upos", value="ADV")
    team.ana.do("undo", edit=tagging)
    team.ben.do("answer", point=14, signs=[SISTER])
    assert team.disputes() == {
        ("upos", 8): ("reopened", ["ADV"]),
        ("upos", 9): ("reopened", ["Taken back"]),
        ("chain", 14): ("reopened", ["DOG1", "SISTER1"]),
    }
    team.final.do("take_agreed")
    assert saved(project, "Final", "upos") == {8: "ADV"}
    assert team.compare()["open"] == 1


def test_settling_takes_what_was_chosen_and_no_more(team, project):
    key = team.ana.about["utterances"][9]["key"]
    team.ana.do("answer", point=14, signs=[SISTER], certainty="very")
    team.ben.do("answer", point=4, signs=[DOG])
    team.ben.do("answer", point=14, signs=[DOG], certainty="somewhat", words=[[key, "en", 2, "It"]])
    team.settle("chain", 14, "DOG1")
    assert groups(project, "Final") == [[DOG, 14]]
    assert saved(project, "Final", "certainty") == {14: "somewhat"}
    assert team.final.sign(14)["words"] == [[key, "en", 2, "It"]]
    team.settle("chain", 14, "SISTER1")
    assert groups(project, "Final") == [[SISTER, 14]]
    assert (saved(project, "Final", "certainty"), saved(project, "Final", "words")) == (
        {14: "very"},
        {},
    )


def test_a_question_that_changed_meanwhile_is_not_settled(team, project):
    team.ana.do("set", sign=8, field="upos", value="ADJ")
    team.ben.do("set", sign=8, field="upos", value="ADV")
    seen = team.compare()
    assert team.compare(seen["stamp"])["same"]
    team.ben.do("set", sign=8, field="upos", value="X")
    assert "questions" in team.compare(seen["stamp"])
    [asked] = seen["questions"]
    late = team.final.begin("settle", question=asked["id"], basis=asked["basis"], opinion=1)
    assert (team.final.send(late).status_code, saved(project, "Final", "upos")) == (409, {})


def test_exporting_final_says_how_many_disagreements_are_open(team, http, project, cli, tmp_path):
    for place in (8, 9):
        team.ana.do("set", sign=place, field="upos", value="ADJ")
        team.ben.do("set", sign=place, field="upos", value="ADV")
    assert http.get(f"/api/layers/{team.final.layer}/export/check").json()["disagreements"] == 2
    result = cli("export", project.database.path, "-o", tmp_path / "out.csv", "--layer", "Final")
    assert "Disagreements still open: 2" in result.stderr


def test_progress_is_current_and_survives_renaming_and_removing(team, http, project):
    def progress():
        found = http.get("/api/project").json()
        names = {each["id"]: each["name"] for each in found["layers"]}
        return {names[each["layer"]]: each["done"] for each in found["progress"]}

    team.ana.accept(2)
    team.ana.accept(4)
    team.ben.do("answer", point=2, signs=[DOG])
    assert progress() == {"Ana": 2, "Ben": 1}
    ben = f"/api/layers/{team.ben.layer}"
    assert http.patch(ben, json={"name": "ana"}).status_code == 400
    http.patch(ben, json={"name": "Benedikt"})
    assert progress() == {"Ana": 2, "Benedikt": 1}
    http.patch(ben, json={"removed": True})
    assert (progress(), team.disputes()) == ({"Ana": 2}, {})
    assert team.ben.send(team.ben.begin("skip", point=4)).status_code == 410
    assert "DOG1" in http.get(f"{ben}/export?to=csv").text
    http.patch(ben, json={"removed": False})
    assert groups(project, "Benedikt") == [[2, DOG]]


def test_a_layer_becomes_blind_or_says_why_not(team, http):
    idle = http.post("/api/layers", json={"name": "Ana", "blind": True})
    assert idle.json()["blind"]
    Tab(http, "Cy").accept(2)
    refused = http.post("/api/layers", json={"name": "Cy", "blind": True})
    assert (refused.status_code, "already worked" in refused.json()["error"]) == (409, True)


def test_a_name_is_one_layer_however_it_is_typed(empty):
    first = empty.team.join("José Díaz", blind=True)
    assert empty.team.join("  jose\u0301   DÍAZ ") == first
    for name in ("", " ", "x" * 61, "a\0b"):
        with pytest.raises(SignlociError, match="printable"):
            empty.team.join(name)
