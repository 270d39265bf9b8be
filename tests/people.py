"""Somebody at the page, for the tests that use a browser."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect

PATIENCE_S = 60  # far more than any step takes, even on a busy machine
expect.set_options(timeout=1000 * PATIENCE_S)

_DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files)
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def wait_for(page, selector, condition):
    """What a script gives for an element, once that is true.

    Playwright's `wait_for_function` needs `eval`, which the page's security policy forbids.
    """
    deadline = time.monotonic() + PATIENCE_S
    while not (found := page.locator(selector).first.evaluate(condition)):
        assert time.monotonic() < deadline, condition
        page.wait_for_timeout(50)
    return found


class Person:
    def __init__(self, page):
        page.context.set_default_timeout(1000 * PATIENCE_S)
        self.page = page
        self.dialog = page.get_by_role("dialog")

    def start(self, address, name="Ana", blind=False, motion="reduce"):
        """Without motion, signs are not played: most tests need not wait for that."""
        self.page.emulate_media(reduced_motion=motion)
        self.page.goto(address)
        self.page.get_by_label("Name").fill(name)
        if blind:
            self.page.get_by_label("Blind").check()
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("banner")).to_contain_text(name)
        return self

    def new_tab(self, address=None):
        other = Person(self.page.context.new_page())
        other.page.emulate_media(reduced_motion="reduce")
        other.page.goto(address or self.page.url)
        return other

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def tabs_to(self, control, key="Tab"):
        for _ in range(80):
            self.page.keyboard.press(key)
            if control.evaluate("each => each === document.activeElement"):
                return
        raise AssertionError(f"{key} does not reach {control}")

    def type(self, text):
        self.page.keyboard.type(text)

    def drop(self, files):
        """`files` has each file's text or bytes by its name."""
        contents = [each.encode() if isinstance(each, str) else each for each in files.values()]
        self.page.evaluate(
            _DROP, [[name, list(each)] for name, each in zip(files, contents, strict=True)]
        )

    def sign(self, place):
        return self.page.locator(f'.sign[data-at="{place}"]')

    def referent(self, place):
        return self.sign(place).locator(".referent")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def view(self, name):
        link = self.page.get_by_role("navigation").get_by_role("link", name=name, exact=True)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")

    def goes_home(self):
        self.page.get_by_title("All transcripts").click()
        expect(self.page.get_by_role("heading", name="Transcripts")).to_be_visible()

    def is_asked_about(self, place):
        expect(self.page.locator(".target")).to_have_attribute("data-at", str(place))

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def is_told(self, status):
        expect(self.page.locator(".save")).to_have_text(status)

    def waits_until_saved(self):
        self.is_told("Saved")

    @contextmanager
    def delaying(self, pattern):
        """The next request to such an address waits until the end of the block."""
        held, deadline = [], time.monotonic() + PATIENCE_S
        self.page.route(pattern, lambda route: held.append(route), times=1)
        yield
        while not held:
            assert time.monotonic() < deadline, f"nothing was asked of {pattern}"
            self.page.wait_for_timeout(50)
        held[0].continue_()

    def download(self, button):
        """The name and the text of the file that a button gives."""
        with self.page.expect_download() as waiting:
            self.button(button).click()
        return waiting.value.suggested_filename, waiting.value.path().read_text("utf-8-sig")
