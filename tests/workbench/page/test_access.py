"""The keyboard on any layout, and small or zoomed windows."""

import pytest
from browser import assert_accessible
from people import wait_for
from playwright.sync_api import expect
from projects import add, saved, serving

from signloci import pipeline

ZOOMED = (683, 330), (512, 260)  # windows of 1366×660 and 1024×520, at 200% zoom
BADGES_LIE_APART = """() => {
  const boxes = [...document.querySelectorAll(".spot")].map(spot => spot.getBoundingClientRect());
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.length > 0 && !boxes.some((a, n) => boxes.slice(0, n).some(b => overlap(a, b)));
}"""


def type_key(page, key, code, modifiers=0):
    """A key as another layout sends it: what it types, and where it lies."""
    session = page.context.new_cdp_session(page)
    for kind in ("keyDown", "keyUp"):
        event = {"type": kind, "key": key, "code": code, "modifiers": modifiers}
        session.send("Input.dispatchKeyEvent", event)


def test_shortcuts_work_on_cyrillic_french_and_dvorak_keyboards(ana, project):
    page, control = ana.page, 2
    type_key(page, "é", "Digit2")
    type_key(page, "м", "KeyV")
    expect(page.locator(".summary")).to_contain_text("DOG1")
    ana.press("Enter")
    type_key(page, "k", "KeyV")  # Dvorak: the letter counts, not its place
    ana.sees("1 done, 1 skipped")
    type_key(page, "я", "KeyZ", control)
    expect(page.locator(".progress > .muted")).to_have_text("1 done")
    ana.waits_until_saved()
    assert saved(project, "Ana", "certainty") == {14: "very"}


def test_after_a_control_is_clicked_the_keys_are_shortcuts_again(ana):
    ana.button("Export").click()
    ana.download("Download")
    ana.press("Enter")
    ana.is_asked_about(4)
    ana.button("Loop").click()
    ana.press("Enter")
    ana.is_asked_about(2)
    ana.page.get_by_label("Function").focus()
    ana.press("n")
    expect(ana.button("Not at all")).to_have_attribute("aria-pressed", "true")


def test_keys_can_be_listed_and_switched_off(ana):
    ana.press("?")
    ana.sees("Save the answer and go on")
    assert_accessible(ana.page)
    ana.page.get_by_label("Use single letters").uncheck()
    ana.press("Escape")
    expect(ana.dialog).to_have_count(0)
    ana.press("k Enter")
    ana.is_asked_about(4)
    ana.sees("1 done")


@pytest.fixture
def at_the_sample(empty, page, person):
    add(empty, pipeline.demo_document(), annotate=pipeline.annotate)
    with serving(empty) as server:
        yield person(page).start(server.link())
        page.close()


def test_the_signer_and_the_answer_stay_in_view_together(at_the_sample):
    ana, page = at_the_sample, at_the_sample.page
    ana.sees("Point 1 of")
    page.get_by_label("Order of the points").select_option("time")
    ana.press("j " * 11)  # to one with many utterances before it

    def shows(*selectors):
        for selector in selectors:
            expect(page.locator(selector).first).to_be_in_viewport(ratio=0.95)
            expect(page.locator(selector).last).to_be_in_viewport(ratio=0.95)

    for size in (1366, 640), (1024, 520), (853, 450), *ZOOMED:
        page.set_viewport_size({"width": size[0], "height": size[1]})
        shows(".camera.chosen", ".target", ".candidate", ".dock .primary", ".save")
        if size not in ZOOMED:
            shows(".plane")
            wait_for(page, "body", BADGES_LIE_APART)
    assert_accessible(page)
    ana.view("Transcript")
    shows(".camera.chosen", "[data-cursor]", ".referent-line")
    page.set_viewport_size({"width": ZOOMED[0][0], "height": ZOOMED[0][1]})
    shows(".camera.chosen", "[data-cursor]", ".dock")


def test_nothing_scrolls_sideways_at_320_pixels(at_the_sample):
    ana, page = at_the_sample, at_the_sample.page
    page.set_viewport_size({"width": 320, "height": 640})
    for name in ("List", "Transcript", "Points", "Transcripts", "Search", "Team", "Learning"):
        if name == "Transcripts":
            ana.goes_home()
        ana.view(name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, name
