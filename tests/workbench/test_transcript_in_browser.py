"""Reading and correcting a whole transcript."""

import csv
import io
import random

from browser import assert_accessible
from playwright.sync_api import expect
from projects import DOG, GARDEN, SISTER, add, groups, saved, serving, story, suggest

from signloci.document import Sign, Utterance
from signloci.workbench import edits
from signloci.workbench.layers import layer_documents


def referent(person, place):
    return person.sign(place).locator(".referent")


def test_link_unlink_merge_split_name_undo_and_export(ana, project):
    page = ana.page
    ana.view("Transcript")
    expect(referent(ana, 14)).to_have_text("SISTER1")
    expect(ana.sign(14)).to_contain_class("suggested")
    assert_accessible(page)

    ana.button("Link…").click()
    ana.sign(GARDEN).click()
    expect(referent(ana, 14)).to_have_text("GARDEN1")
    expect(ana.sign(14)).not_to_contain_class("suggested")
    ana.button("Merge…").click()
    page.get_by_role("dialog").get_by_role("button", name="DOG1").click()
    expect(referent(ana, 14)).to_have_text("DOG1")
    ana.button("Name…").click()
    page.get_by_role("textbox", name="Name").fill("the  puppy")
    ana.press("Enter")
    expect(referent(ana, 4)).to_have_text("the puppy")
    ana.sign(GARDEN).click()
    ana.button("Split…").click()
    assert_accessible(page)
    ana.button("Split").click()
    expect(referent(ana, 14)).to_have_text("GARDEN1")
    ana.sign(SISTER).click()
    ana.button("Unlink").click()
    expect(referent(ana, 2)).to_have_text("Unnamed")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG], [GARDEN, 14]]

    ana.button("Undo").click()
    page.reload()  # the steps to undo and redo outlast this
    ana.button("Undo").click()
    expect(referent(ana, 14)).to_have_text("the puppy")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, GARDEN, 14]]
    ana.button("Redo").click()
    ana.button("Redo").click()
    ana.waits_until_saved()

    ana.button("Export").click()
    page.get_by_label("Format").select_option("CSV")
    with page.expect_download() as download:
        ana.button("Download").click()
    assert download.value.suggested_filename == "story-Ana.csv"
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    # The page and the export call each chain the same.
    shown = {place: referent(ana, place).inner_text() for place in (2, 4, 14)}
    assert shown == {place: rows[place]["referent"] or "Unnamed" for place in shown}


def test_correcting_by_keyboard_alone(ana, project):
    page = ana.page
    while not page.evaluate("document.activeElement.textContent === 'Transcript'"):
        ana.press("Shift+Tab")
    ana.press("Enter")
    expect(page.locator(".pages")).to_be_visible()
    ana.press("k /")
    page.keyboard.type("dog1")
    ana.sees("1 of 2")
    ana.press("Tab Escape")  # Escape gives up the link
    expect(ana.sign(14)).to_be_focused()
    ana.press("k Shift+j ArrowLeft Enter")
    expect(referent(ana, 14)).to_have_text("DOG1")
    ana.press("f l Escape ArrowRight t")
    page.keyboard.type("ADJ")
    ana.press("Tab ArrowDown Tab")
    page.keyboard.type("TINY")
    ana.press("Tab Escape")
    expect(ana.sign(15)).to_contain_text("ADJ ✓ · name")
    ana.press("ArrowDown Shift+a")
    ana.waits_until_saved()

    assert groups(project, "Ana") == [[DOG, 14], [16]]
    assert saved(project, "Ana", "function") == {14: "locative", 16: "pronoun"}
    assert saved(project, "Ana", "upos") == {15: "ADJ", 16: "PRON", 17: "NOUN"}
    assert saved(project, "Ana", "name") == {15: "S"}
    assert saved(project, "Ana", "lexical") == {15: "TINY"}


def test_after_random_work_the_export_is_what_the_page_shows_and_all_can_be_undone(ana, project):
    moves = ["ArrowLeft", "ArrowUp", "ArrowRight"]
    in_queue = ["Space", "Space", "Enter", "2 Enter", "0", "u", "v", "f", "b", "b", "k", "r Enter"]
    in_text = ["j", "a", "u", "k Shift+j Enter", "k ArrowLeft Enter", "r ArrowDown ArrowDown Enter"]
    chance = random.Random(7)
    ana.press(" ".join(chance.choices(moves + in_queue, k=60)))
    ana.view("Transcript")
    ana.press(" ".join(chance.choices(moves + in_text, k=40)))
    ana.waits_until_saved()

    [document] = layer_documents(project, project.layer(1), [1], drafts=True)
    names = {"A": "Signer A", "B": "Signer B", "": "Unnamed"}
    exported = [
        (names.get(sign.referent, sign.referent), "chain" in sign.human) if sign.chain else None
        for sign in document.signs
    ]
    titles = ana.page.locator(".sign").evaluate_all("signs => signs.map(sign => sign.title)")
    shown = [(title.split(":")[0], "person" in title) if title else None for title in titles]
    assert shown == exported
    assert len(saved(project, "Ana", "chain")) > 5

    while ana.button("Undo").is_enabled():
        ana.press("Control+z")
    ana.waits_until_saved()
    assert not any(edits.labels(project, 1, 1).values())


def test_glosses_translations_and_names_stay_text(empty, page, person):
    markup = "<img src=x onerror=alert(1)>"
    document = story(markup)
    document.utterances[9].translations["en"] = markup
    document.signs[SISTER].gloss = document.signs[14].gloss = markup

    def annotate(document):
        suggest(document)
        document.signs[14].link.reason = markup
        for sign in document.signs:
            if sign.chain == "c2":
                sign.chain, sign.referent = "__proto__", markup

    add(empty, document, annotate=annotate)
    with serving(empty) as server:
        ana = person(page).start(server.link(), markup)
        expect(page.locator(".current .translation")).to_have_text(markup)
        ana.view("Transcript")
        expect(referent(ana, 2)).to_have_text(markup)
        ana.press("n")
        page.keyboard.type("<b>x</b>\n")
        ana.button("Chains").click()
        expect(page.locator(".chain-list")).to_contain_text("<b>x</b>")
        assert page.locator("img:not(.brand img), b").count() == 0
        ana.waits_until_saved()
        page.close()


def test_only_the_visible_part_of_20000_signs_is_in_the_page(empty, page, person):
    document = story()
    for number in range(2000):
        signs = [Sign(f"W{number}-{n}", "A") for n in range(10)]
        document.utterances.append(Utterance(signs, "A", translations={"en": f"Text {number}."}))
    document.utterances.append(Utterance([Sign("LONG", "A") for _ in range(3000)], "A"))
    add(empty, document)
    with serving(empty) as server:
        ana = person(page).start(server.link())
        ana.view("Transcript")
        page.get_by_role("searchbox").fill("text 1999.")
        expect(ana.sign(20_008)).to_be_in_viewport()
        # The list grows as guessed heights give way to real ones, so scroll until its end shows.
        page.locator(".pages").evaluate(
            "list => setInterval(() => list.scrollTop = list.scrollHeight, 50)"
        )
        expect(ana.sign(23_017)).to_be_attached()
        expect(ana.sign(14)).not_to_be_attached()
        assert page.locator(".sign").count() < 800
        page.close()
