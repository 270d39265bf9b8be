"""Nothing is lost or misplaced: a slow or dead server, another project, two tabs."""

from browser import assert_accessible
from playwright.sync_api import expect
from projects import DOG, GARDEN, SISTER, add, give, groups, saved, serving, story

from signloci.workbench.store import Project


def port_of(server):
    return int(server.address.rstrip("/").rpartition(":")[2])


def test_an_edit_is_not_shown_as_saved_until_the_server_says_so(ana, project):
    with ana.delaying("**/edits?*"):
        ana.press("2 Enter")
        ana.is_told("Saving…")
        ana.press("b")  # an answer that is on its way shows as it was given
        expect(ana.page.locator(".summary")).to_contain_text("DOG1")
        assert groups(project, "Ana") == []
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[14]]


def test_an_edit_whose_answer_was_lost_counts_once(ana, project):
    losing = True

    def lose_the_answer(route):
        answer = route.fetch()
        route.abort() if losing else route.fulfill(response=answer)

    ana.page.context.failures_expected = True
    ana.page.route("**/edits?*", lose_the_answer)
    ana.press("m 2 Enter")
    ana.is_told("1 edit not saved")
    assert groups(project, "Ana") == [[DOG, 14]]
    losing = False
    ana.waits_until_saved()
    ana.press("Control+z")
    ana.sees("0 done")
    ana.waits_until_saved()
    assert groups(project, "Ana") == []


def test_work_goes_on_while_the_server_is_down_and_outlasts_the_tab(project, page, person):
    page.context.failures_expected = True
    with serving(project) as server:
        ana = person(page).start(server.link())
        ana.press("m 2 Enter")
        ana.waits_until_saved()
    ana.press("1 Enter Enter Enter Control+z")
    ana.is_told("4 edits not saved")
    ana.sees("3 done")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert_accessible(page)
    assert groups(project, "Ana") == [[DOG, 14]]
    later = page.context.new_page()
    page.close()
    with serving(project, port=port_of(server)):
        later.goto(server.link())
        person(later).waits_until_saved()
        person(later).sees("3 done")
        later.close()
    assert sorted(saved(project, "Ana", "chain")) == [SISTER, 2, DOG, 4, 14]


def test_edits_to_final_that_wait_are_shown_and_sent_from_any_page(ana, project, server, person):
    give(project, "Ana", upos={GARDEN: "NOUN"})
    give(project, "Ben", upos={GARDEN: "VERB"})
    context = ana.page.context
    context.failures_expected = True
    ana.view("Compare")
    ana.sees("Disagreement 1 of 1")
    context.route("**/edits?*", lambda route: route.abort())
    ana.press("2")
    ana.is_told("1 edit not saved")
    ana.page.close()

    ana = person(context.new_page())
    ana.page.goto(f"{server.link()}#/")
    expect(ana.page.get_by_role("alert")).to_contain_text("Waiting: story · Final")
    context.unroute("**/edits?*")
    ana.waits_until_saved()
    assert saved(project, "Final", "upos") == {GARDEN: "VERB"}


def test_a_tab_of_another_project_is_refused_and_keeps_its_edit(project, page, person, tmp_path):
    page.context.failures_expected = True
    with serving(project) as server:
        ana = person(page).start(server.link())
        ana.is_asked_about(14)
    with Project(tmp_path / "other.signloci", create=True) as other:
        add(other, story())
        give(other, "Ben")
        with serving(other, port=port_of(server)):
            ana.press("m 2 Enter")
            expect(page.get_by_role("alert")).to_contain_text("Another project")
            ana.is_told("1 edit not saved")
        assert groups(other, "Ben") == []
    with serving(project, port=port_of(server)):
        ana.waits_until_saved()
        page.close()
    assert groups(project, "Ana") == [[DOG, 14]]


def test_two_tabs_show_a_conflict_and_overwrite_nothing(ana, project):
    other = ana.new_tab()
    other.is_asked_about(14)
    other.page.context.failures_expected = True
    other.press("m 3")  # begun before the first tab answers, and saved after the news of it
    ana.press("m 2 Enter")
    other.sees("1 done")
    other.press("Enter")
    cells = other.dialog.get_by_role("row", name="referent").first.get_by_role("cell")
    expect(cells).to_have_text(["DOG1", "GARDEN1"])
    other.press("Enter Escape")  # typing ahead settles nothing
    expect(other.dialog).to_be_visible()
    assert_accessible(other.page)
    other.button("Keep what is saved").click()
    other.waits_until_saved()
    assert groups(project, "Ana") == [[DOG, 14]]


def test_a_name_begun_in_one_tab_does_not_overwrite_another_tabs(ana):
    ana.view("Transcript")
    other = ana.new_tab()
    other.page.context.failures_expected = True
    expect(other.sign(14)).to_be_focused()
    other.press("n")
    other.type("Eva")
    ana.press("n")
    ana.type("Marta\n")
    expect(other.referent(14)).to_have_text("Marta")
    other.press("Enter")
    expect(other.dialog.get_by_role("cell")).to_have_text(["Marta", "Eva"])
    other.button("Use my edit").click()
    expect(ana.referent(14)).to_have_text("Eva")


def test_what_is_begun_is_plainly_unsaved(ana, project):
    page = ana.page
    ana.press("m 2 v k")
    ana.is_asked_about(4)
    ana.is_told("Not saved yet")
    page.get_by_title("All transcripts").click()
    ana.button("Stay").click()
    ana.button("1 answer not saved").click()
    ana.press("Enter")
    ana.waits_until_saved()
    assert saved(project, "Ana", "certainty") == {14: "very"}

    ana.view("Transcript")
    ana.press("g")
    ana.type("HOUND")
    ana.is_told("Not saved yet")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    ana.press("Enter")
    ana.waits_until_saved()
    assert saved(project, "Ana", "lexical") == {4: "HOUND"}
