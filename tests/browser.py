"""Headless Chromium for tests: `from browser import browser, page, assert_accessible`."""

import atexit
import os
import shutil
from contextlib import contextmanager
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def chromium():
    return _launched() or pytest.skip(
        "needs Chromium: install it, or run .venv/bin/playwright install --with-deps chromium"
    )


@cache
def _launched():
    """One for the whole process: SIGNLOCI_CHROMIUM, else one on the PATH, else Playwright's own."""
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("SIGNLOCI_CHROMIUM") or next(filter(None, installed), None)
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    try:
        launched = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
    except Error:
        if path:
            raise
        return None
    atexit.register(launched.close)
    return launched


@contextmanager
def opened(browser, **options):
    """A page with storage of its own. Any error in it, or in a tab beside it, fails the test.

    A test that expects failed requests sets `page.context.failures_expected`.
    """
    context = browser.new_context(**{"viewport": LAPTOP, "locale": "en-GB", **options})
    context.failures_expected = False
    context.set_default_timeout(20_000)
    errors = []

    def note(message):
        excused = context.failures_expected and message.text.startswith("Failed to load resource")
        if message.type == "error" and not excused:
            errors.append(f"{message.text} ({message.location['url']})")

    context.on("console", note)
    context.on("weberror", lambda event: errors.append(event.error.stack))
    try:
        yield context.new_page()
    finally:
        context.close()
        assert not errors, "\n".join(errors)


@pytest.fixture
def browser():
    return chromium()


@pytest.fixture
def page(browser):
    with opened(browser) as page:
        yield page


def assert_accessible(page):
    """axe finds nothing against WCAG 2.2 AA, and no poor contrast in the dark either."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    checks = {"dark": ["color-contrast"], "light": WCAG_AA}
    for scheme, only in checks.items():
        page.emulate_media(color_scheme=scheme)
        options = {"runOnly": only, "resultTypes": ["violations"]}
        found = page.evaluate("async options => (await axe.run(options)).violations", options)
        problems = [
            f"{scheme}: {rule['id']}: {node['html'][:200]}\n{node['failureSummary']}"
            for rule in found
            for node in rule["nodes"][:3]
        ]
        assert not problems, "\n\n".join(problems)
