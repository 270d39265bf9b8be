"""Reading, searching and correcting a whole transcript."""

import csv
import io
import random

from browser import assert_accessible
from playwright.sync_api import expect
from projects import DOG, GARDEN, SISTER, add, groups, saved, serving, story, suggest

from signloci.document import Sign, Utterance


def exported(person):
    person.waits_until_saved()
    person.button("Export").click()
    person.page.get_by_label("Format").select_option("csv")
    name, text = person.download("Download")
    return name, list(csv.DictReader(io.StringIO(text)))


def test_link_unlink_merge_split_name_undo_and_export(ana, project):
    page = ana.page
    ana.view("Transcript")
    expect(ana.referent(14)).to_have_text("SISTER1")
    expect(ana.sign(14)).to_contain_class("suggested")
    assert_accessible(page)

    ana.button("Link…").click()
    ana.sign(GARDEN).click()
    expect(ana.referent(14)).to_have_text("GARDEN1")
    expect(ana.sign(14)).not_to_contain_class("suggested")
    ana.button("Merge…").click()
    ana.dialog.get_by_role("button", name="DOG1").click()
    expect(ana.referent(14)).to_have_text("DOG1")
    ana.button("Name…").click()
    ana.type("the  puppy\n")
    expect(ana.referent(4)).to_have_text("the puppy")
    ana.sign(GARDEN).click()
    ana.button("Split…").click()
    assert_accessible(page)
    ana.button("Split").click()
    expect(ana.referent(14)).to_have_text("GARDEN1")
    ana.sign(SISTER).click()
    ana.button("Unlink").click()
    ana.sees("In no chain")
    expect(page.locator(".commands button")).to_contain_text(["Link…", "Referent…", "Accept"])
    expect(page.locator(".commands button")).to_have_count(3)  # nothing that would fail

    ana.button("Undo").click()
    ana.waits_until_saved()
    page.reload()  # the steps to undo and redo outlast this
    ana.button("Undo").click()
    expect(ana.referent(14)).to_have_text("the puppy")
    ana.button("Redo").click()
    expect(ana.referent(14)).to_have_text("GARDEN1")
    name, rows = exported(ana)
    assert name == "story-Ana.csv"
    assert [rows[place]["referent"] for place in (2, 4, 14)] == ["SISTER1", "the puppy", "GARDEN1"]


def test_correcting_by_keyboard_alone(ana, project):
    page = ana.page
    ana.tabs_to(ana.link("Transcript"), "Shift+Tab")
    ana.press("Enter")
    expect(ana.sign(14)).to_be_focused()
    expect(page.locator(".pages")).to_be_visible()
    ana.press("k /")
    ana.type("garden1\n")  # Enter in the search finishes the link
    expect(ana.referent(14)).to_have_text("GARDEN1")
    ana.press("f l ArrowRight t v a")  # A accepts: it does not go on choosing a tag
    ana.press("e s g")
    ana.type("WRONG")
    ana.press("Escape g")
    ana.type("TINY\n")
    ana.press("j")
    expect(ana.sign(16)).to_be_focused()
    expect(ana.sign(15)).to_have_text("SMALL1VERB ✓ · nameTINY ✓")
    ana.press("Shift+a")
    ana.waits_until_saved()

    assert groups(project, "Ana") == [[GARDEN, 14], [16]]
    assert saved(project, "Ana", "function") == {14: "locative", 16: "pronoun"}
    assert saved(project, "Ana", "upos") == {15: "VERB", 16: "PRON", 17: "NOUN"}
    assert saved(project, "Ana", "lexical") == {15: "TINY"}
    ana.press("ArrowLeft g")
    ana.type("WRONG")
    ana.press("Escape")
    expect(page.get_by_label("Lexical gloss")).to_have_value("TINY")
    ana.waits_until_saved()


def test_search_finds_and_marks_what_is_shown(empty, page, person):
    document = story()
    document.signs[11].gloss = "FUSSBALL1"
    document.utterances[3].translations["de"] = "Ich weiß: der Garten, weiß und groß."
    add(empty, document)
    with serving(empty) as server:
        ana = person(page).start(server.link())
        ana.view("Transcript")

        def finds(text, tally, marked):
            page.get_by_label("Search this transcript").fill(text)
            expect(page.locator(".tally")).to_have_text(tally)
            expect(page.locator("mark")).to_have_text(marked)

        finds("sign", "No match", [])  # though two points refer to "Signer A"
        finds("sister1", "1 of 1", ["SISTER1"])  # and two to SISTER1
        finds("fußball", "1 of 1", ["FUSSBALL"])
        ana.press("Escape g")
        ana.type("SOCCER\n")
        finds("soccer", "1 of 1", ["SOCCER"])
        finds("weiss", "No match", [])
        ana.button("Languages").click()
        ana.dialog.get_by_label("Translation").select_option("de")
        ana.button("Done").click()
        finds("weiß", "1 of 2", ["weiß", "weiß"])
        page.get_by_label("What to search").select_option("referents")
        finds("sister1", "1 of 3", ["SISTER1"] * 3)
        page.close()


def test_after_random_work_the_export_is_what_the_page_shows_and_all_can_be_undone(ana, project):
    moves = ["ArrowLeft", "ArrowUp", "ArrowRight"]
    in_queue = ["Space", "Space", "Enter", "2 Enter", "0", "u", "v", "f", "b", "b", "k", "r Enter"]
    in_text = ["j", "a", "u", "k Shift+j Enter", "k ArrowLeft Enter", "r ArrowDown ArrowDown Enter"]
    chance = random.Random(7)
    for keys in chance.choices(moves + in_queue, k=50):
        ana.press(keys)
        expect(ana.page.locator(".save")).not_to_have_text("Saving…")
    ana.page.on("dialog", lambda warning: warning.accept())
    ana.page.reload()  # gives up the answers that were begun
    ana.view("Transcript")
    for keys in chance.choices(moves + in_text, k=30):
        ana.press(keys)
        ana.waits_until_saved()

    names = {"A": "Signer A", "B": "Signer B", "": "Not named"}
    in_file = [
        (names.get(row["referent"], row["referent"]), "chain" in row["checked"].split())
        for row in exported(ana)[1]
        if row["chain"]
    ]
    titles = ana.page.locator(".sign.chained").evaluate_all("all => all.map(sign => sign.title)")
    assert [(title.split(":")[0], "person" in title) for title in titles] == in_file
    assert len(saved(project, "Ana", "chain")) > 5

    ana.press("Control+z " * 80)
    expect(ana.button("Undo")).to_be_disabled()
    ana.waits_until_saved()
    assert not any(
        saved(project, "Ana", field) for field in ("chain", "function", "upos", "status")
    )


def test_correcting_and_accepting_drafts_of_translations(empty, page, person):
    def annotate(document):
        suggest(document)
        document.utterances[1].drafts = {"de": "Sie kaufte Hund."}

    add(empty, story(), annotate=annotate)
    with serving(empty) as server:
        ana = person(page).start(server.link())
        ana.view("Translations")
        assert_accessible(page)
        drafts = page.get_by_role("textbox")
        drafts.first.press("Enter")
        expect(drafts.last).to_be_focused()
        drafts.last.fill("Sie hat einen Hund gekauft.")
        ana.is_told("Not saved yet")
        ana.press("Enter")
        ana.waits_until_saved()
        page.reload()
        ana.sees("2 of 2 checked")
        expect(drafts.last).to_have_value("Sie hat einen Hund gekauft.")
        page.close()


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
        expect(ana.referent(2)).to_have_text(markup)
        ana.press("n")
        ana.type("<b>x</b>\n")
        ana.button("Cast").click()
        expect(page.locator(".cast-list")).to_contain_text("<b>x</b>")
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
        page.get_by_label("Search this transcript").fill("text 1999.")
        expect(ana.sign(20_008)).to_be_in_viewport()
        # The list grows as guessed heights give way to real ones, so scroll until its end shows.
        page.locator(".pages").evaluate(
            "list => setInterval(() => list.scrollTop = list.scrollHeight, 50)"
        )
        expect(ana.sign(23_017)).to_be_attached()
        expect(ana.sign(DOG)).not_to_be_attached()
        assert page.locator(".sign").count() < 800
        page.close()
