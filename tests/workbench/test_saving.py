"""Saving over HTTP: stale tabs, bad edits, a full disk, and many annotators at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from projects import DOG, GARDEN, SISTER, Tab, add, client, groups, saved, serving, story

from signloci.workbench import desks
from signloci.workbench.store import Project


def tag(tab, place, value):
    return tab.begin("set", sign=place, field="upos", value=value)


def test_a_tab_of_another_project_is_refused(tmp_path):
    with (
        Project(tmp_path / "first.signloci", create=True) as first,
        Project(tmp_path / "second.signloci", create=True) as second,
    ):
        for project in (first, second):
            add(project, story())
        second.team.join("Ben")
        with serving(first) as server, client(server.address, first) as http:
            tab = Tab(http)
        with serving(second, port=server.port), client(server.address, first) as tab.http:
            reply = tab.send(tag(tab, DOG, "X"))
        assert (reply.status_code, reply.json()["reason"]) == (412, "project")
        assert second.progress() == []


@pytest.mark.parametrize(
    ("do", "mine", "theirs", "shown"),
    [
        ("set", {"value": "X"}, {"value": "ADJ"}, ("X", "ADJ")),
        ("answer", {"signs": [GARDEN]}, {"signs": [DOG]}, ("GARDEN1", "DOG1")),
        ("rename", {"name": "Eva"}, {"name": "Ida"}, ("Eva", "Ida")),
    ],
)
def test_an_edit_begun_before_another_tab_saved_is_asked_about(do, mine, theirs, shown, tab, http):
    about = {"set": {"sign": 8, "field": "upos"}, "answer": {"point": 14}}.get(do, {"entity": "c2"})
    begun = tab.begin(do, **about, **mine)
    other = Tab(http)
    other.do(do, **about, **theirs)
    tab.poll()
    reply = tab.send(begun)
    assert reply.status_code == 409
    assert shown in [(each["yours"], each["theirs"]) for each in reply.json()["clashes"]]
    assert tab.view["revision"] == other.view["revision"]
    assert tab.send(begun | {"force": True}).status_code == 200


def test_other_labels_and_the_same_value_are_no_conflict(tab, http, project):
    begun = [tag(tab, DOG, "X"), tag(tab, 8, "ADJ"), tag(tab, DOG, "PROPN")]
    Tab(http).do("set", sign=8, field="upos", value="ADJ")
    assert [tab.send(edit).status_code for edit in begun] == [200] * 3
    assert saved(project, "Ana", "upos") == {DOG: "PROPN", 8: "ADJ"}


def test_undoing_asks_before_it_replaces_another_tabs_label(tab, http, project):
    key = tab.do("set", sign=8, field="upos", value="X")
    Tab(http).do("set", sign=8, field="upos", value="ADJ")
    assert tab.poll().send(tab.begin("undo", edit=key)).status_code == 409
    assert saved(project, "Ana", "upos") == {8: "ADJ"}


def test_an_edit_that_is_sent_twice_counts_once(tab, project):
    tab.send(first := tag(tab, 8, "X"))
    tab.do("undo", edit=first["key"])
    assert tab.send(first).status_code == 200
    assert saved(project, "Ana", "upos") == {}


def test_a_save_does_not_wait_while_another_transcript_opens(tab, http, project, monkeypatch):
    add(project, story("second"))
    is_reading, is_saved, read = threading.Event(), threading.Event(), project.document

    def read_slowly(transcript):
        is_reading.set()
        assert is_saved.wait(20)
        return read(transcript)

    monkeypatch.setattr(project, "document", read_slowly)
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(http.get, "/api/transcripts/2")
        assert is_reading.wait(20)
        tab.do("set", sign=8, field="upos", value="X")
        is_saved.set()
        assert opening.result().json()["name"] == "second"


def test_a_reply_has_only_what_changed(tab):
    news = tab.send(tag(tab, 8, "X")).json()["view"]
    assert (list(news["signs"]), news["points"], news["entities"]) == ([tab.ids[8]], {}, {})


def test_edits_that_do_not_wait_for_the_view_give_the_same_labels(http, project, monkeypatch):
    def work(tab, send):
        first = tab.begin("answer", point=14, signs=[GARDEN])
        edits = [first, tab.begin("link", sign=4, to=GARDEN), tab.begin("undo", edit=first["key"])]
        edits += [tab.begin("answer", point=14, signs=[2]), tab.begin("link", sign=2, to=DOG)]
        assert all(send(edit).is_success for edit in edits)

    ana, ben = Tab(http), Tab(http, "Ben")
    work(ana, ana.send)
    monkeypatch.setattr(desks, "AT_ONCE_SIGNS", 0)
    work(ben, lambda edit: http.post(f"{ben.path}/edits?view=false", json=edit))
    assert groups(project, "Ben") == groups(project, "Ana") != []


def test_bad_edits_get_a_message_and_change_nothing(tab, http, project):
    bad = [
        tab.begin("set", sign=1, field="gloss", value="X"),
        tab.begin("set", sign=1, field="lexical", value="x" * 1001),
        tab.begin("rename", entity="c2", name="a\0b"),
        tab.begin("link", sign=2, to=2),
        tab.begin("answer", point=2, certainty="quite"),
        tab.begin("draft", utterance=tab.about["utterances"][0]["key"], language="a b", text=""),
        tab.begin("take_agreed"),
        tab.begin("dance"),
        tag(tab, 1, "VREB"),
    ]
    replies = [tab.send(edit) for edit in bad]
    bodies = [b"", b"[]", b'{"key": "\xff"}', b'{"x":' + b"[" * 100_000]
    replies += [http.post(f"{tab.path}/edits", content=body) for body in bodies]
    assert [reply.status_code for reply in replies] == [400] * len(replies)
    assert all(reply.json()["error"] for reply in replies)
    gone = [
        tag(tab, "none", "X"),
        tab.begin("rename", entity="c99", name="x"),
        tab.begin("answer", point=2, signs=[SISTER, "none"]),
        tab.begin("answer", point=2, target={"signer": "Z"}),
        tab.begin("undo", edit="none"),
        tag(tab, 1, "X") | {"version": 7},
    ]
    assert [tab.send(edit).json()["reason"] for edit in gone] == ["gone"] * len(gone)
    for path in ("/api/layers/9/transcripts/1/edits", "/api/layers/1/transcripts/9/edits"):
        assert http.post(path, json=tag(tab, 1, "X")).status_code == 404
    assert project.progress() == []


def test_a_full_disk_is_reported_and_the_edit_can_be_sent_again(tab, project):
    key = tab.about["utterances"][0]["key"]
    large = tab.begin("draft", utterance=key, language="de", text="x" * 50_000)
    project.database.rows("PRAGMA max_page_count = 1")
    reply = tab.send(large)
    assert (reply.status_code, saved(project, "Ana", "draft_de")) == (503, {})
    assert "disk has room" in reply.json()["error"]
    project.database.rows("PRAGMA max_page_count = 100000")
    assert tab.send(large).status_code == 200
    assert tab.view["drafts"][key]["de"]["by"] == "given"


def test_ten_annotators_at_once(server, project):
    together = threading.Barrier(10)

    def work(number):
        with client(server.address, project) as http:
            own, shared = Tab(http, f"N{number}"), Tab(http)
            together.wait()
            for place in range(18):
                own.do("set", sign=place, field="lexical", value=f"{number}-{place}")
            race = shared.begin("set", sign=0, field="lexical", value=f"N{number}")
            return shared.send(race).status_code

    with ThreadPoolExecutor(10) as pool:
        race = list(pool.map(work, range(10)))
    for number in range(10):
        assert saved(project, f"N{number}", "lexical") == {n: f"{number}-{n}" for n in range(18)}
    assert sorted(race) == [200] + [409] * 9
    assert saved(project, "Ana", "lexical") == {0: f"N{race.index(200)}"}
