"""The workbench's server, over HTTP. `bench_page` times the same work in a browser.

Each case starts its own server, so that nothing is cached.
"""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import quantiles

from bench_elan import lengthened
from harness import Case, command

from signloci.workbench.store import Project

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import projects

ANSWERS = 40
PAUSE = 0.5  # seconds, as when a person accepts points that they have read
TRANSCRIPTS = 400
SEARCH = "layers/1/search?q=index"


@contextmanager
def fresh_server(path):
    """Gives a function that makes clients."""
    copy = Path(shutil.copy(path, path.with_name("copy.signloci")))
    with Project(copy) as project, projects.command("serve", copy, "--port", 0) as (_, address):
        yield partial(projects.client, address, project)


def first_requests(path, *addresses):
    with fresh_server(path) as client, client() as http:
        http.get("/").raise_for_status()
        began = time.perf_counter()
        for address in addresses:
            http.get(f"/api/{address}").raise_for_status()
        return time.perf_counter() - began


def answer_points(path, people):
    """Each person answers a point, and then asks for the suggestions that follow from it."""

    def work(client, number):
        times = []
        with client() as http:
            tab = projects.Tab(http, f"N{number}")
            time.sleep(PAUSE * number / people)
            for point, shown in list(tab.view["points"].items())[: ANSWERS // people]:
                target = shown["choices"][0]["target"] if "choices" in shown else {"nothing": True}
                edit = tab.begin("answer", point=point, target=target | {"entity": ""})
                began = time.perf_counter()
                reply = http.post(f"{tab.path}/edits?since={tab.view['stamp']}", json=edit)
                times.append(time.perf_counter() - began)
                reply.raise_for_status()
                tab.poll()
                time.sleep(PAUSE)
        return times

    with fresh_server(path) as client, ThreadPoolExecutor(people) as pool:
        each = pool.map(partial(work, client), range(people))
        return quantiles([seconds for times in each for seconds in times], n=20)[-1]


def cases(data, scratch):
    usual = data / "dgs-corpus" / "1413703.eaf"
    for source in (usual, lengthened(usual, scratch / "large.eaf", 10)):
        with projects.Study(path := scratch / f"{source.stem}.signloci") as study:
            study.serve(source)
            first = next(iter((ana := study.tab()).view["points"]))
            ana.do("answer", point=first, target={"unnamed": True})
            size = f"{len(ana.ids):,} signs"
        opening = "transcripts/1", "layers/1/transcripts/1/view"
        timed = {
            "serve a transcript and its labels": partial(first_requests, path, *opening),
            "save an answer, p95": partial(answer_points, path, 1),
            "save an answer, ten people at once, p95": partial(answer_points, path, 10),
            "first search": partial(first_requests, path, SEARCH),
        }
        for work, run in timed.items():
            yield Case(work, "web", size, run, self_timed=True)
        export = command("export", path, "-o", scratch / f"{source.stem}-export.eaf")
        yield Case("export a layer to ELAN", "command", size, export)

    with Project(path := scratch / "many.signloci", create=True) as project:
        projects.add(project, *(projects.story(f"story {n}") for n in range(TRANSCRIPTS)))
        for transcript in project.transcripts():
            for name in ("Ana", "Ben", "Cy"):
                projects.give(project, name, transcript.id, upos={0: "X"})
    for work, address in ("list the project", "project"), ("first search", SEARCH):
        run = partial(first_requests, path, address)
        yield Case(work, "web", f"{TRANSCRIPTS} transcripts", run, self_timed=True)
