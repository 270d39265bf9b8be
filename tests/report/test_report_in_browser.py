"""The report as a colleague opens it: from a file, in Chromium."""

import pytest
from browser import assert_accessible, browser, opened, page  # noqa: F401
from invented import signed
from playwright.sync_api import expect

from signloci import coref, pipeline
from signloci.document import Candidate

# ruff: noqa: F811


@pytest.fixture
def address(tmp_path):
    """The invented sample, against a gold that has every point in one chain."""
    document, gold = pipeline.demo_document(), pipeline.demo_document()
    pipeline.annotate(document)
    for sign in gold.points:
        sign.chain = "all"
    pipeline.write(document, tmp_path / "report.html", gold=[gold])
    return (tmp_path / "report.html").as_uri()


def test_it_is_accessible_and_asks_for_nothing(page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    page.locator("a.sign").nth(2).click()
    # So that axe also sees the parts that are out of view.
    page.evaluate(
        "document.querySelectorAll('*').forEach(e => e.style.contentVisibility='visible')"
    )
    assert_accessible(page)
    assert asked == [address]


def test_the_keyboard_shows_a_signs_chain_and_reason_and_comes_back(page, address):
    page.goto(address)
    sign = page.locator("a.sign[data-chain]", has_text="YOU1").last
    sign.focus()
    page.keyboard.press("Enter")
    expect(page.locator("li.chosen")).to_be_in_viewport()
    expect(page.locator("li.chosen")).to_contain_text("YOU1")
    expect(sign).to_be_in_viewport()
    chain = sign.locator(".badge").inner_text()
    marked = page.locator("a.sign.same .badge").all_text_contents()
    assert marked == [chain] * page.locator(f"a.sign .badge:text-is('{chain}')").count()
    page.keyboard.press("Escape")
    expect(sign).to_be_focused()
    expect(page.locator(".same")).to_have_count(0)


def test_it_works_without_javascript_on_a_phone(browser, address):
    with opened(
        browser, java_script_enabled=False, viewport={"width": 360, "height": 700}
    ) as phone:
        phone.goto(address)
        phone.locator("a.sign", has_text="$INDEX").first.click()
        expect(phone.locator(":target")).to_be_in_viewport()
        expect(phone.locator(":target")).to_contain_text("$INDEX1")
        assert phone.evaluate("document.documentElement.scrollWidth") == 360
        assert phone.locator(".map .outline").first.bounding_box()["width"] > 90
        expect(phone.locator("th .shape").first).to_be_visible()


def test_users_text_stays_text(page, tmp_path):
    text = "\"'></title></svg><img src=x><i>&amp;"
    document = signed("CAT1 $INDEX1@300,150", name=text)
    coref.resolve(document, "paper")
    document.utterances[0].signer, document.utterances[0].translations = text, {text: text}
    for sign in document.signs:
        for field in ("gloss", "signer", "mouthing", "upos", "chain", "referent", "function"):
            setattr(sign, field, text)
    link = document.signs[1].link
    link.reason, link.relations, link.runners_up = text, ((text, 1),), (Candidate(0, 1, text),)
    gold = signed("_ _")
    pipeline.write(document, tmp_path / "report.html", gold=[gold])
    page.goto((tmp_path / "report.html").as_uri())
    page.locator("a.sign").last.click()
    expect(page.locator("h1")).to_have_text(text)
    expect(page.locator("li.chosen .gloss").first).to_have_text(text)
    expect(page.locator("img, i")).to_have_count(0)
