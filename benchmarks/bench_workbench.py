"""The workbench on a long transcript: opening it and saving edits, in Chromium and over HTTP.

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

import signloci
from signloci.workbench.store import Project

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import browser
import projects

EDITS = 200

# Milliseconds from the start of loading until the first glosses have been painted.
WATCH_LOADING = """window.usable = new Promise(resolve => new MutationObserver(() => {
  if (document.querySelector(".sign"))
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { childList: true, subtree: true }))"""

# Milliseconds from each press of Enter until the page says Saved again.
ANSWER = """async count => {
  const status = document.querySelector(".save"), times = [];
  while (times.length < count) {
    const saved = new Promise(resolve => {
      const observer = new MutationObserver(() => {
        if (status.textContent !== "Saved") return;
        observer.disconnect();
        resolve(performance.now());
      });
      observer.observe(status, { childList: true });
    });
    const began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    times.push(await saved - began);
    await new Promise(resolve => setTimeout(resolve, 100));
  }
  return times;
}"""


def p95(times):
    return quantiles(times, n=20)[-1]


@contextmanager
def fresh_server(path):
    copy = shutil.copy(path, path.with_name("copy.signloci"))
    with projects.command("serve", copy, "--port", 0) as (_, address):
        yield address.rstrip("/")


@contextmanager
def page_at(path, view):
    with (
        fresh_server(path) as address,
        browser.chromium() as chromium,
        browser.opened(chromium) as page,
    ):
        page.goto(f"{address}/#/")
        page.get_by_role("button", name="N1", exact=True).click()
        page.get_by_role("heading", name="Transcripts").wait_for()
        page.add_init_script(WATCH_LOADING)
        page.goto("about:blank")
        page.goto(f"{address}/#/1/{view}")
        yield page, page.evaluate("window.usable") / 1000


def open_page(path, view):
    with page_at(path, view) as (_, seconds):
        return seconds


def answer_in_page(path):
    with page_at(path, "points") as (page, _):
        return p95(page.evaluate(ANSWER, EDITS)) / 1000


def save_over_http(path, people, pause):
    def work(address, layer):
        times = []
        with projects.client(address) as http:
            since = 0
            time.sleep(pause * layer / people)
            for place in range(EDITS // people):
                edit = projects.edit(("chain", place, "a"), ("status", place, "done"))
                began = time.perf_counter()
                url = f"/api/layers/{layer}/transcripts/1/edits?since={since}"
                since = http.post(url, json=edit).json()["revision"]
                times.append(time.perf_counter() - began)
                time.sleep(pause)
        return times

    with fresh_server(path) as address, ThreadPoolExecutor(people) as pool:
        each = pool.map(partial(work, address), range(1, people + 1))
        return p95([seconds for times in each for seconds in times])


def cases(data, scratch):
    usual = data / "dgs-corpus" / "1413703.eaf"
    for source in (usual, lengthened(usual, scratch / "large.eaf", 10)):
        path = scratch / f"{source.stem}.signloci"
        with Project(path, create=True) as project:
            [added] = project.add([signloci.read(source, pose=False)], signloci.annotate)
            for number in range(1, 11):
                project.join(f"N{number}")
        size = f"{len(added.document.signs):,} signs"
        timed = {
            "open the queue of points": partial(open_page, path, "points"),
            "open the transcript": partial(open_page, path, "transcript"),
            "from a key to Saved, p95": partial(answer_in_page, path),
            "save an edit, p95": partial(save_over_http, path, 1, 0),
            "save an edit, ten people at two a second each, p95": partial(
                save_over_http, path, 10, 0.5
            ),
        }
        for work, run in timed.items():
            yield Case(work, "web", size, run, self_timed=True)
        export = command("export", path, "-o", scratch / "export.eaf")
        yield Case("export a layer to ELAN", "command", size, export)
