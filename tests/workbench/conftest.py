import pytest
from browser import browser, page  # noqa: F401
from playwright.sync_api import expect
from projects import add, client, serving, story

from signloci.workbench.store import Project

expect.set_options(timeout=20_000)


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "study.signloci", create=True) as project:
        yield project


@pytest.fixture
def project(empty):
    """With the invented story as transcript 1."""
    add(empty, story())
    return empty


@pytest.fixture
def server(project):
    with serving(project) as server:
        yield server


@pytest.fixture
def http(server):
    with client(server.address) as http:
        yield http


class Person:
    """Somebody at the page."""

    def __init__(self, page):  # noqa: F811
        self.page = page

    def start(self, address, name="Ana", blind=False):
        self.page.goto(address)
        self.page.get_by_label("Name").fill(name)
        if blind:
            self.page.get_by_label("Blind").check()
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("banner")).to_contain_text(name)
        return self

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def sign(self, place):
        return self.page.locator(f'.sign[data-at="{place}"]')

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def view(self, name):
        link = self.page.get_by_role("link", name=name, exact=True)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")

    def is_asked_about(self, place):
        expect(self.page.locator(".target")).to_have_attribute("data-at", str(place))

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def waits_until_saved(self):
        expect(self.page.locator(".save")).to_have_text("Saved")


@pytest.fixture
def person():
    return Person


@pytest.fixture
def ana(server, page):  # noqa: F811
    """At the first point of the queue."""
    ana = Person(page).start(server.link())
    ana.is_asked_about(14)
    return ana
