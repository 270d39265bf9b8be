"""Saving over HTTP: conflicts, bad edits, many annotators, and a killed server."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest
from projects import client, command, edit, saved

from signloci.workbench.store import Project

EDITS = "/api/layers/1/transcripts/1/edits"


@pytest.fixture(autouse=True)
def ana(project):
    return project.join("Ana")


def test_an_edit_that_would_overwrite_another_is_refused_whole(http, project):
    assert http.post(EDITS, json=edit(("upos", 1, "NOUN"))).status_code == 200
    late = http.post(EDITS, json=edit(("upos", 2, "PRON"), ("upos", 1, "VERB")))
    assert late.status_code == 409
    assert late.json()["labels"] == [["upos", "1", ["NOUN", "given"]]]
    assert saved(project, "Ana", "upos") == {1: "NOUN"}
    assert http.post(EDITS, json=edit(("upos", 1, "NOUN"))).status_code == 200  # the same: no clash
    assert http.post(EDITS, json=edit(("upos", 1, "VERB", "NOUN"))).status_code == 200


def test_an_old_edit_sent_again_changes_nothing(http, project):
    first = edit(("upos", 1, "NOUN"))
    for each in (first, edit(("upos", 1, None, "NOUN")), first):
        assert http.post(EDITS, json=each).status_code == 200
    assert saved(project, "Ana", "upos") == {}


def test_news_tells_what_changed_since_undoing_included(http):
    revision = http.post(EDITS, json=edit(("upos", 1, "NOUN"), ("upos", 2, "X"))).json()["revision"]
    http.post(EDITS, json=edit(("upos", 1, None, "NOUN")))
    news = http.get(f"/api/layers/1/transcripts/1/labels?since={revision}").json()
    assert news["labels"] == [["upos", "1", None]]


def test_bad_edits_get_a_message_and_change_nothing(http, project):
    changes = [
        ("gloss", 1, "X"),
        ("upos", 18, "NOUN"),
        ("upos", -1, "NOUN"),
        ("upos", "01", "NOUN"),
        ("upos", 1, "NOUNY"),
        ("chain_name", "c1", "a\0b"),
        ("lexical", 1, "x" * 1001),
        ("words", 2, "[1]"),
        ("words", 2, "[" * 100_000),
    ]
    answers = [http.post(EDITS, json=edit(("upos", 0, "X"), change)) for change in changes]
    bodies = [b"", b"[]", b'{"key": "\xff"}', b'{"x":' + b"[" * 100_000]
    answers += [http.post(EDITS, content=body) for body in bodies]
    assert [answer.status_code for answer in answers] == [400] * len(answers)
    assert all(answer.json()["error"] for answer in answers)
    assert project.database.rows("SELECT count(*) FROM edits") == [(0,)]
    for path in ("/api/layers/9/transcripts/1/edits", "/api/layers/1/transcripts/9/edits"):
        assert http.post(path, json=edit()).status_code == 404


def test_a_full_disk_is_reported_and_the_edit_can_be_sent_again(http, project):
    large = edit(*(("lexical", place, "x" * 1000) for place in range(18)))
    project.database.rows("PRAGMA max_page_count = 1")
    answer = http.post(EDITS, json=large)
    assert (answer.status_code, saved(project, "Ana", "lexical")) == (503, {})
    assert "disk has room" in answer.json()["error"]
    project.database.rows("PRAGMA max_page_count = 100000")
    assert http.post(EDITS, json=large).status_code == 200


def test_ten_annotators_at_once(server, project):
    together = threading.Barrier(10)

    def work(number):
        with client(server.address) as http:
            together.wait()
            layer = http.post("/api/layers", json={"name": f"N{number}"}).json()["id"]
            for place in range(18):
                change = edit(("chain", place, f"{number}-{place}"))
                http.post(
                    f"/api/layers/{layer}/transcripts/1/edits", json=change
                ).raise_for_status()
            together.wait()
            return http.post(EDITS, json=edit(("lexical", 0, f"N{number}"))).status_code

    with ThreadPoolExecutor(10) as pool:
        race = list(pool.map(work, range(10)))
    for number in range(10):
        assert saved(project, f"N{number}", "chain") == {n: f"{number}-{n}" for n in range(18)}
    assert sorted(race) == [200] + [409] * 9
    assert saved(project, "Ana", "lexical") == {0: f"N{race.index(200)}"}


def test_killing_the_server_in_the_middle_of_writes_loses_no_saved_edit(project):
    """Each edit sets all 18 signs to the next number, so a torn or lost one would show."""
    path = project.database.path
    journal = path.with_name(f"{path.name}-journal")
    confirmed = {project.join(f"N{number}").id: 0 for number in range(3)}

    def value(number):
        return f"{number:0900}" if number else None

    def write(address, layer):
        with client(address) as http:
            for number in count(confirmed[layer] + 1):
                changes = (("lexical", n, value(number), value(number - 1)) for n in range(18))
                try:
                    answer = http.post(
                        f"/api/layers/{layer}/transcripts/1/edits", json=edit(*changes)
                    )
                except httpx.TransportError:
                    return
                answer.raise_for_status()
                confirmed[layer] = number

    for _ in range(3):
        goal = min(confirmed.values()) + 5
        with (
            ThreadPoolExecutor(3) as pool,
            command("serve", path, "--port", 0) as (process, address),
        ):
            writers = [pool.submit(write, address.rstrip("/"), layer) for layer in confirmed]
            # The journal exists only while a transaction is writing.
            while min(confirmed.values()) < goal or not journal.exists():
                assert not any(writer.done() for writer in writers)
                threading.Event().wait(0.0005)
            process.kill()
        assert [writer.result() for writer in writers] == [None] * 3
        with Project(path) as reopened:
            assert reopened.database.rows("PRAGMA integrity_check") == [("ok",)]
            for layer, number in confirmed.items():
                found = saved(reopened, reopened.layer(layer).name, "lexical")
                assert list(found.values()) in ([value(number)] * 18, [value(number + 1)] * 18)
                confirmed[layer] = int(found[0])
