"""The paper's task, with and without suggestions."""

import json

from browser import assert_accessible
from playwright.sync_api import expect
from projects import DOG, GARDEN, REASON, SHOE, SISTER, groups, saved, serving

from signloci.workbench import edits


def test_the_whole_queue_by_keyboard_least_certain_first(ana, project):
    expect(ana.page.locator(".candidate")).to_contain_text(
        ["model thinks so", "is near", "GARDEN1"]
    )
    assert_accessible(ana.page)
    ana.press("2 Enter")  # a runner-up takes two keys
    ana.is_asked_about(4)
    ana.press("Enter")  # and accepting takes one
    ana.is_asked_about(2)
    ana.press("k")
    ana.is_asked_about(0)
    ana.sees("2 done, 1 skipped")
    ana.press("b b")
    ana.is_asked_about(4)
    ana.press("f s Enter Enter Enter")
    ana.sees("All done, but for 1 skipped point")
    ana.press("Enter")
    ana.is_asked_about(2)
    ana.press("Enter")
    ana.sees("Every point is answered")
    ana.waits_until_saved()

    assert groups(project, "Ana") == [[0, 16], [SISTER, 2], [DOG, 4, 14]]
    assert saved(project, "Ana", "function")[4] == "possessive"
    assert saved(project, "Ana", "certainty") == {4: "somewhat"}
    chains = edits.labels(project, 1, 1)["chain"]
    assert (chains["14"].origin, chains["4"].origin) == ("given", "accepted")


def test_highlighting_glosses_and_words_in_seven_utterances_and_more(ana, project):
    page = ana.page
    expect(page.locator(".line")).to_have_count(8)
    assert "underline" in ana.sign(14).locator(".gloss").evaluate(
        "element => getComputedStyle(element).textDecorationLine"
    )
    ana.button("Show earlier").click()
    expect(page.locator(".line")).to_have_count(10)
    expect(ana.sign(SISTER)).to_have_attribute("aria-pressed", "true")
    ana.sign(DOG).click()
    expect(ana.sign(SISTER)).to_have_attribute("aria-pressed", "false")  # the suggestion gives way
    ana.sign(SHOE).click()
    ana.button("dog").click()
    ana.button("It").click()
    ana.button("Very").click()
    ana.sees("Not saved yet")
    ana.button("Save").click()
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, SHOE, 14]]
    words = json.loads(saved(project, "Ana", "words")[14])
    assert words == [[1, "en", 13, "dog"], [9, "en", 2, "It"]]

    ana.button("Back").click()
    ana.button("Show earlier").click()
    expect(ana.button("Very")).to_have_attribute("aria-pressed", "true")
    expect(ana.button("dog")).to_have_attribute("aria-pressed", "true")
    ana.sign(SHOE).click()
    ana.button("Save").click()
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, 14]]

    ana.press("Control+z")
    ana.is_asked_about(14)
    expect(ana.sign(SHOE)).to_have_attribute("aria-pressed", "true")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, SHOE, 14]]


def test_moving_a_point_leaves_the_rest_of_its_old_chain_together(ana, project):
    ana.press("2 Enter Enter b b m")
    ana.is_asked_about(14)
    for place in (DOG, 4, GARDEN):
        ana.sign(place).click()
    ana.press("k b")  # an answer that was begun is still there
    expect(ana.sign(GARDEN)).to_have_attribute("aria-pressed", "true")
    ana.page.get_by_title("All transcripts").click()
    ana.button("Stay").click()
    ana.button("Save").click()
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, 4], [GARDEN, 14]]


def test_highlights_add_to_a_chosen_referent_and_a_point_taken_out_is_asked_again(ana, project):
    ana.press("2")
    ana.sign(SHOE).click()
    ana.press("Enter Enter b")
    ana.is_asked_about(4)
    ana.press("a a a a")
    ana.sign(14).click()
    ana.press("Enter")
    ana.sees("1 done")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, 4, SHOE]]
    assert 14 not in saved(project, "Ana", "chain")


def test_a_blind_annotator_gets_nothing_from_the_model(project, server, page, person):
    received = []
    page.on("response", lambda response: received.append(response))
    ben = person(page).start(server.link(), "Ben", blind=True)
    ben.is_asked_about(0)  # in order of time: the model's order would give it away
    ben.press("Enter")
    ben.sees("choose a referent first")
    ben.press("1 v Enter")
    ben.is_asked_about(2)
    ben.press("ArrowLeft Space ArrowRight ArrowRight Space Enter")
    ben.is_asked_about(4)
    ben.press("u Enter")
    ben.is_asked_about(14)
    ben.press("r")
    page.keyboard.type("sis")
    ben.press("Enter")
    expect(page.locator(".summary")).to_contain_text("SISTER1")
    ben.press("Enter 0 Enter")
    ben.waits_until_saved()
    assert groups(project, "Ben") == [[0], [SISTER, 2, 14], [4]]
    assert saved(project, "Ben", "chain")[16] == ""
    assert list(saved(project, "Ben", "chain_name").values()) == ["A"]

    ben.view("Transcript")
    expect(ben.sign(DOG)).to_have_text("DOG1")
    expect(page.get_by_role("link", name="Compare")).to_have_count(0)
    sent = "".join(
        each.text() for each in received if "/api/" in each.url and "project" not in each.url
    )
    assert "SISTER1" in sent
    for secret in (REASON, "NOUN", "PRON", '"c2"', "confidence", "Entwurf", "pronoun"):
        assert secret not in sent


def test_serving_blind_hides_suggestions_from_an_existing_layer(project, page, person):
    project.join("Ana")
    with serving(project, blind=True) as server:
        page.goto(server.link())
        page.get_by_role("button", name="Ana").click()
        person(page).is_asked_about(0)
        expect(page.locator(".odds, .badge")).to_have_count(0)
        page.close()


def test_keys_can_be_listed_and_switched_off(ana):
    ana.press("?")
    ana.sees("Save the answer and go on")
    assert_accessible(ana.page)
    ana.page.get_by_label("Use single letters").uncheck()
    ana.press("Escape k")
    expect(ana.page.get_by_role("dialog")).to_have_count(0)
    ana.is_asked_about(14)
    ana.press("Enter")
    ana.is_asked_about(4)
