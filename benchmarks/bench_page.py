"""The workbench as a person feels it, in Chromium: opening a page, and from a key to "Saved".

Each case starts its own server, so that nothing is cached.
"""

import shutil
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import quantiles

from bench_elan import lengthened
from harness import Case

import signloci
from signloci import pipeline
from signloci.workbench.store import Project

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import browser
import projects

ANSWERS = 100
TRANSCRIPTS = 400

# Milliseconds from the start of loading until the first glosses or transcripts have been painted.
WATCH_LOADING = """window.usable = new Promise((resolve, reject) => {
  setTimeout(reject, 120000);
  new MutationObserver(() => {
    if (document.querySelector(".sign, .rows .title"))
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  }).observe(document, { childList: true, subtree: true });
})"""

# Milliseconds from a press of Enter until the page says Saved again.
ANSWER = """() => new Promise((resolve, reject) => {
  const status = document.querySelector(".save"), began = performance.now();
  setTimeout(reject, 120000);
  const observer = new MutationObserver(() => {
    if (status.textContent !== "Saved") return;
    observer.disconnect();
    resolve(performance.now() - began);
  });
  observer.observe(status, { childList: true, subtree: true, characterData: true });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
})"""


@contextmanager
def page_at(path, place):
    """The page, and the seconds that it took to open."""
    copy = shutil.copy(path, path.with_name("copy.signloci"))
    with (
        projects.command("serve", copy, "--port", 0) as (_, address),
        browser.opened(browser.chromium()) as page,
    ):
        page.goto(f"{address}#/team")
        page.get_by_label("Name").fill("Ana")
        page.keyboard.press("Enter")
        page.get_by_role("heading", name="Annotators").wait_for()
        page.goto("about:blank")
        page.add_init_script(WATCH_LOADING)
        page.goto(f"{address}#/{place}")
        yield page, page.evaluate("window.usable") / 1000


def open_page(path, place):
    with page_at(path, place) as (_, seconds):
        return seconds


def answer_points(path):
    """Two a second, which is as fast as a person accepts points that they have read."""
    times = []
    with page_at(path, "1/points") as (page, _):
        for _ in range(ANSWERS):
            page.wait_for_timeout(500)
            times.append(page.evaluate(ANSWER))
    return quantiles(times, n=20)[-1] / 1000


def cases(data, scratch):
    usual = data / "dgs-corpus" / "1413703.eaf"
    for source in (usual, lengthened(usual, scratch / "large.eaf", 10)):
        path = scratch / f"{source.stem}.signloci"
        with Project(path, create=True) as project:
            projects.add(project, signloci.read(source), annotate=pipeline.annotate)
            size = f"{project.transcripts()[0].signs:,} signs"
        timed = {
            "open the queue of points": partial(open_page, path, "1/points"),
            "open the transcript": partial(open_page, path, "1/transcript"),
            "from a key to Saved, p95": partial(answer_points, path),
        }
        for work, run in timed.items():
            yield Case(work, "web", size, run, self_timed=True)

    path = scratch / "many.signloci"
    with Project(path, create=True) as project:
        projects.add(project, *(projects.story(f"story {n}") for n in range(TRANSCRIPTS)))
    home = partial(open_page, path, "")
    yield Case("open the home page", "web", f"{TRANSCRIPTS} transcripts", home, self_timed=True)
