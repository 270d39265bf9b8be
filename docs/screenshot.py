"""Retake workbench.png, of the invented sample: python docs/screenshot.py"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from signloci import pipeline
from signloci.workbench.store import Project

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from browser import chromium, opened  # noqa: E402
from projects import add, serving  # noqa: E402


def pose_for_picture(page):
    """Accept points in order, as far as one with a full screen of context."""
    page.get_by_label("Name").fill("Demo")
    page.keyboard.press("Enter")
    page.get_by_label("Order of the points").select_option("time")
    for _ in range(14):
        page.keyboard.press("Enter")
    page.get_by_text("Saved", exact=True).wait_for()
    page.wait_for_timeout(1500)  # for the sign to be played


with TemporaryDirectory() as folder, Project(Path(folder, "demo"), create=True) as project:
    add(project, pipeline.demo_document(), annotate=pipeline.annotate)
    with serving(project) as server, opened(chromium(), device_scale_factor=1.5) as page:
        page.goto(server.link())
        pose_for_picture(page)
        page.screenshot(path=HERE / "workbench.png")
