"""The paper's task, with and without suggestions; the list of points; the cast."""

from browser import assert_accessible
from playwright.sync_api import expect
from projects import DOG, GARDEN, REASON, SHOE, SISTER, add, groups, saved, serving, story, suggest

from signloci import pipeline
from signloci.coref.llm.combining import TRACKERS
from signloci.document import Candidate, Link, view


def is_pressed(locator, expected=True):
    expect(locator).to_have_attribute("aria-pressed", str(expected).lower())


def test_the_whole_queue_by_keyboard_least_sure_first(ana, project):
    expect(ana.page.locator(".candidate")).to_contain_text([REASON, "DOG1", "GARDEN1"])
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


def test_only_a_sign_that_was_shown_counts_as_checked(ana, project):
    expect(ana.sign(SISTER)).to_have_count(0)
    ana.press("Enter")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[14]]
    ana.press("Control+z m")
    is_pressed(ana.sign(SISTER))
    ana.press("Enter")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[SISTER, 14]]

    ana.page.set_viewport_size({"width": 1024, "height": 360})
    ana.press("Control+z")
    ana.is_asked_about(14)
    ana.waits_until_saved()
    expect(ana.sign(GARDEN)).to_be_attached()
    expect(ana.sign(GARDEN)).not_to_be_in_viewport()  # among the utterances, but scrolled away
    ana.press("3 Enter")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[14]]


def test_highlighting_glosses_and_words_in_seven_utterances_and_more(ana, project):
    page = ana.page
    expect(page.locator(".line")).to_have_count(8)
    ana.button("Show earlier").click()
    expect(page.locator(".line")).to_have_count(10)
    ana.sign(DOG).click()
    is_pressed(ana.sign(SISTER), False)  # the suggestion gives way
    ana.sign(SHOE).click()
    ana.button("dog").click()
    ana.button("It").click()
    ana.button("Very").click()
    ana.button("Save").click()
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, SHOE, 14]]
    assert saved(project, "Ana", "words") == {14: "dog It"}

    ana.button("Back").click()
    ana.button("Show earlier").click()
    is_pressed(ana.button("Very"))
    is_pressed(ana.button("dog"))
    ana.sign(SHOE).click()
    ana.button("Save").click()
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, 14]]

    ana.press("Control+z")
    ana.is_asked_about(14)
    is_pressed(ana.sign(SHOE))
    ana.press("0")  # no referent, so no words for it either
    is_pressed(ana.button("It"), False)
    ana.press("Enter")
    ana.waits_until_saved()
    assert not saved(project, "Ana", "words")

    ana.press("u Enter")
    ana.waits_until_saved()
    ana.press("b")
    is_pressed(ana.button("Not named"))


def test_a_point_that_is_taken_out_of_a_chain_is_asked_again(ana, project):
    ana.press("m 2")
    ana.sign(SHOE).click()
    ana.press("Enter Enter b")
    ana.waits_until_saved()
    ana.press("a a a a")
    ana.sign(14).click()
    ana.press("Enter")
    ana.sees("1 done")
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, 4, SHOE]]


def test_a_point_linked_to_an_unchecked_point_follows_it(ana):
    ana.press("m")
    ana.sign(SISTER).click()
    ana.sign(4).click()
    ana.press("Enter")
    ana.is_asked_about(4)
    ana.press("r")
    ana.type("sister\n")
    ana.press("Enter")
    ana.view("Transcript")
    expect(ana.referent(4)).to_have_text("SISTER1")
    expect(ana.referent(14)).to_have_text("SISTER1")


def test_an_answer_can_be_taken_back(ana, project):
    ana.press("2 v Enter b")
    ana.button("Take back").click()
    ana.sees("0 done")
    expect(ana.page.locator(".summary")).to_contain_text("SISTER1")
    ana.waits_until_saved()
    assert (groups(project, "Ana"), saved(project, "Ana", "certainty")) == ([], {})


def test_where_two_models_differ_both_are_offered_and_asked_about_first(empty, page, person):
    def annotate(document):
        suggest(document)
        trackers = Candidate(SISTER, 0.3, f"{TRACKERS}it is near")
        link = Link(DOG, reason=REASON, runners_up=(trackers,), disputed=True)
        document.layers[-1].put("link", document.signs[4].id, link)
        view.show(document)

    add(empty, story(), annotate=annotate)
    with serving(empty) as server:
        ana = person(page).start(server.link())
        ana.is_asked_about(4)  # though the model is less sure of 14
        ana.sees("The models differ")
        expect(page.locator(".candidate .source")).to_have_text(["Language model", "Tracker"])
        expect(page.locator(".candidate strong")).to_have_text(["DOG1", "SISTER1"])
        assert_accessible(page)
        ana.view("List")
        page.get_by_label("How sure the model is").select_option("The models differ")
        expect(page.locator("tbody tr")).to_have_count(1)
        ana.link("$INDEX1").click()
        ana.is_asked_about(4)
        ana.press("2 Enter")
        ana.is_asked_about(14)
        ana.waits_until_saved()
        assert groups(empty, "Ana") == [[SISTER, 4]]
        page.close()


def test_later_suggestions_follow_a_correction_at_once(empty, page, person):
    add(empty, pipeline.demo_document(), annotate=pipeline.annotate)
    with serving(empty) as server:
        ana = person(page).start(server.link())
        ana.view("List")
        expect(page.locator("tbody tr")).to_have_count(17)
        others = page.locator("tbody tr:not(.current) td:nth-child(4)")
        before = others.all_text_contents()
        ana.view("Points")
        ana.press("2 Enter b")
        ana.view("List")
        expect(others).not_to_have_text(before)
        page.close()


def test_a_double_click_or_a_held_key_accepts_one_point(ana):
    ana.button("Accept").dblclick()
    for _ in range(4):
        ana.page.keyboard.down("Enter")  # all but the first are repeats
    ana.page.keyboard.up("Enter")
    ana.waits_until_saved()
    ana.sees("2 done")


def test_going_back_and_forward_and_to_a_points_address(ana):
    page = ana.page
    ana.press("Enter Enter Enter b b b")
    ana.is_asked_about(14)
    address = page.url
    ana.press("j")
    ana.is_asked_about(4)
    ana.button("Forward").click()
    ana.is_asked_about(2)
    page.go_back()
    ana.is_asked_about(4)
    ana.waits_until_saved()
    ana.new_tab(address).is_asked_about(14)
    page.get_by_label("Order of the points").select_option("time")
    ana.is_asked_about(0)


def test_a_transcript_that_opens_slowly_does_not_undo_going_elsewhere(ana):
    ana.goes_home()
    with ana.delaying("**/view"):
        ana.link("story").click()
        ana.link("Team").click()
    ana.sees("Annotators")
    assert ana.page.url.endswith("#/team")


def test_the_list_filters_and_accepts_what_was_seen_together(ana, project):
    page = ana.page
    rows = page.locator("tbody tr")
    ana.press("k")
    ana.view("List")
    expect(rows).to_contain_text(["Skipped", "60% sure", "90% sure", "Signer A", "Signer A"])
    assert_accessible(page)
    page.get_by_label("How sure the model is").select_option("90")
    page.get_by_label("Tick all").check()
    page.get_by_label("Accept YOU1").uncheck()
    ana.button("Accept 2 suggestions").click()
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[0], [2]]
    page.get_by_label("How sure the model is").select_option("")
    page.get_by_label("State").select_option("done")
    expect(rows).to_contain_text(["SISTER1", "Signer A"])
    page.get_by_label("Gloss or referent").fill("sister")
    expect(rows).to_have_count(1)
    rows.get_by_role("link").click()
    ana.is_asked_about(2)


def test_the_queue_goes_on_past_a_point_that_was_accepted_in_the_list(ana):
    ana.view("List")
    ana.page.locator('tr[data-at="14"]').get_by_role("checkbox").check()
    ana.button("Accept 1 suggestion").click()
    ana.view("Points")
    ana.is_asked_about(4)
    ana.goes_home()
    ana.sees("1 of 5 done")
    expect(ana.button("Remove story")).to_have_count(0)


def test_answering_from_the_cast_and_merging_and_renaming_in_it(ana, project):
    page = ana.page
    ana.button("Cast").click()
    cast = page.locator(".cast-list .choice")
    expect(cast).to_contain_text(["Signer B", "Signer A", "SISTER1", "DOG1"])
    cast.filter(has_text="DOG1").click()
    ana.press("Enter")
    ana.button("More about DOG1").click()
    expect(page.locator(".mention")).to_contain_text(["DOG1", "$INDEX1", "$INDEX1"])
    assert_accessible(page)
    ana.button("Rename…").click()
    ana.type("Bello\n")
    ana.button("More about SISTER1").click()
    ana.button("Merge into…").click()
    ana.dialog.get_by_role("button", name="Bello").click()
    expect(cast).to_contain_text(["Signer B", "Signer A", "Bello"])
    expect(cast).to_have_count(3)
    ana.view("Transcript")
    for place in (2, 4, 14):
        expect(ana.referent(place)).to_have_text("Bello")
    ana.waits_until_saved()

    badges = page.locator(".sign .badge").all_inner_texts()
    page.reload()
    expect(page.locator(".sign .badge")).to_have_text(badges)


def test_a_blind_annotator_gets_nothing_from_the_model(project, server, page, person):
    received = []
    page.on("requestfinished", lambda request: received.append(request))
    project.team.join("Olga")
    ben = person(page).start(server.link(), "Ben", blind=True)
    ben.is_asked_about(0)  # in order of time: the model's order would give it away
    ben.press("Enter")
    ben.sees("choose a referent first")
    ben.press("1 v Enter")
    ben.is_asked_about(2)
    ben.press("ArrowLeft Space Enter")
    ben.is_asked_about(4)
    ben.press("u Enter")
    ben.waits_until_saved()
    ben.press("r")
    ben.type("sis\n")
    expect(page.locator(".summary")).to_contain_text("SISTER1")
    ben.press("Enter 0 Enter")
    ben.waits_until_saved()
    assert groups(project, "Ben") == [[0], [SISTER, 2, 14], [4]]
    assert saved(project, "Ben", "chain")[16] == ""

    ben.view("Transcript")
    expect(ben.sign(GARDEN)).to_have_text("GARDEN1")
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(
        ["Points", "List", "Transcript"]
    )
    ben.button("Export").click()
    expect(ben.dialog.get_by_label("Layer").locator("option")).to_have_text(["Ben"])
    expect(page.get_by_label("Include the model's labels")).to_be_disabled()
    about_labels = [each for each in received if "/transcripts/" in each.url]
    sent = "".join(each.response().text() for each in about_labels)
    assert "SISTER1" in sent
    for secret in (REASON, "NOUN", "PRON", "confidence", "Entwurf", "pronoun"):
        assert secret not in sent


def test_serving_blind_hides_suggestions_from_an_existing_layer(project, page, person):
    project.team.join("Ana")
    with serving(project, blind=True) as server:
        page.goto(server.link())
        page.get_by_role("button", name="Ana").click()
        person(page).is_asked_about(0)
        expect(page.locator(".odds, .sign .badge")).to_have_count(0)
        page.close()
