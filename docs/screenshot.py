"""Retake workbench.png, of the invented sample: python docs/screenshot.py"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from signloci import pipeline
from signloci.workbench.store import Project

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from browser import chromium, opened  # noqa: E402
from people import Person  # noqa: E402
from projects import add, serving  # noqa: E402

ANSWERED = 7  # the next point has no noun beside it, so its locus matters
WINDOW = {"viewport": {"width": 1366, "height": 784}, "device_scale_factor": 1.5}


def answer_some_points(ana):
    ana.page.get_by_label("Order of the points").select_option("time")
    for done in range(1, ANSWERED + 1):
        ana.press("Enter")
        ana.sees(f"{done} done")
        ana.waits_until_saved()
    ana.press("a a")


with TemporaryDirectory() as folder, Project(Path(folder, "demo"), create=True) as project:
    add(project, pipeline.demo_document(), annotate=pipeline.annotate)
    with serving(project) as server, opened(chromium(), **WINDOW) as page:
        answer_some_points(Person(page).start(server.link()))
        page.screenshot(path=HERE / "workbench.png")
