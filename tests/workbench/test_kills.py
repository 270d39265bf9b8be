"""The server is killed at random moments while several people edit. Nothing shown as saved is lost.

Set SIGNLOCI_KILLS=1000 for a long run.
"""

import multiprocessing
import os
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from projects import Tab, add, client, saved, story

from signloci.workbench.models import Models
from signloci.workbench.server import Server
from signloci.workbench.service import Workbench
from signloci.workbench.store import Project

KILLS = int(os.environ.get("SIGNLOCI_KILLS", "12"))
PEOPLE = ("Ana", "Ben", "Cy")
POINTS, NOUNS = (2, 4, 14), (1, 3, 7, 11)
IMPORTED_LATE = ("anyio._backends._asyncio", "uvicorn.protocols.http.auto", "uvicorn.loops.asyncio")


def serve(path, pipe):
    with Project(path) as project:
        server = Server(Workbench(project, Models(project)), port=0)
        pipe.send(server.address)
        server.run()


class Person:
    """Each answer sets three labels at once, so a torn edit would show, as would a lost one."""

    def __init__(self, name):
        self.name, self._random = name, random.Random(name)
        self.confirmed, self.last_words = [], {}
        self.unsent = None

    def work(self, address, project, started):
        """Until the server dies. An edit that got no reply is sent again, as the page does."""
        with client(address, project) as http:
            try:
                tab = Tab(http, self.name)
                while True:
                    self.unsent = self.unsent or self._answer(tab)
                    reply = tab.send(self.unsent)
                    assert reply.is_success, reply.text
                    self.confirmed.append(self.unsent["key"])
                    self.last_words |= self._words(self.unsent)
                    self.unsent = None
                    started.append(self)
            except httpx.TransportError:
                return

    def _answer(self, tab):
        number = len(self.confirmed)
        word = [tab.about["utterances"][0]["key"], "en", number, f"w{number}"]
        point, noun = self._random.choice(POINTS), self._random.choice(NOUNS)
        return tab.begin("answer", point=point, signs=[noun], words=[word]) | {"tab": self.name}

    def _words(self, edit):
        return {int(edit["intent"]["point"][1:]) - 1: edit["intent"]["words"][0][3]}

    def check(self, project):
        layer = project.team.named(self.name)
        if layer is None:
            assert not self.confirmed
            return
        query = "SELECT key FROM edits WHERE layer = ? ORDER BY id"
        keys = [key for (key,) in project.database.rows(query, layer.id)]
        expected, words = self.confirmed, self.last_words
        if len(keys) > len(expected):  # saved, and killed before it could say so
            expected, words = [*expected, self.unsent["key"]], words | self._words(self.unsent)
        assert keys == expected
        assert saved(project, self.name, "words") == words
        places = {point: f"0:en:{word[1:]}" for point, word in words.items()}
        assert saved(project, self.name, "word_places") == places
        assert saved(project, self.name, "chain").keys() >= words.keys()


@pytest.mark.skipif(os.name == "nt", reason="needs a fork server, to start so many servers quickly")
def test_killing_the_server_loses_no_saved_edit(tmp_path, monkeypatch):
    with Project(path := tmp_path / "study.signloci", create=True) as project:
        add(project, story())
    people, moments = [Person(name) for name in PEOPLE], random.Random(16)
    processes = multiprocessing.get_context("forkserver")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))  # or it cannot preload this file
    processes.set_forkserver_preload([__name__, *IMPORTED_LATE])
    journal, within_a_write = path.with_name(f"{path.name}-journal"), 0
    for kill in range(KILLS):
        ours, theirs = processes.Pipe()
        (server := processes.Process(target=serve, args=(path, theirs))).start()
        theirs.close()
        address, started = ours.recv(), []
        with ThreadPoolExecutor(len(people)) as pool:
            work = [pool.submit(person.work, address, project, started) for person in people]
            while not started and not any(each.done() for each in work):
                time.sleep(0.002)
            time.sleep(moments.uniform(0, 0.1))
            while kill % 2 and not journal.exists() and not any(each.done() for each in work):
                time.sleep(0.0001)  # every second kill waits for a write to begin
            server.kill()
        server.join()
        assert [each.result() for each in work] == [None] * len(people)
        within_a_write += journal.exists()
        with Project(path) as reopened:
            assert reopened.database.rows("PRAGMA quick_check") == [("ok",)]
            for person in people:
                person.check(reopened)
    edits = sum(len(person.confirmed) for person in people)
    print(f"{KILLS} kills, {within_a_write} within a write; {edits} saved edits, none lost")
    assert edits >= KILLS
