"""Nothing is lost: a slow server, a lost connection, a killed server, and two tabs."""

from browser import assert_accessible
from playwright.sync_api import expect
from projects import DOG, GARDEN, SISTER, command, groups, saved


def test_an_edit_is_not_shown_as_saved_until_the_server_says_so(ana, project):
    held = []
    ana.page.route("**/edits?*", lambda route: held.append(route))
    ana.press("Enter")
    expect(ana.page.locator(".save")).to_have_text("Saving…")
    while not held:
        ana.page.wait_for_timeout(20)
    assert groups(project, "Ana") == []
    held[0].continue_()
    ana.waits_until_saved()
    assert groups(project, "Ana") == [[SISTER, 14]]


def test_an_edit_whose_answer_was_lost_counts_once(ana, project):
    losing = True

    def lose_the_answer(route):
        answer = route.fetch()
        route.abort() if losing else route.fulfill(response=answer)

    ana.page.context.failures_expected = True
    ana.page.route("**/edits?*", lose_the_answer)
    ana.press("Enter")
    ana.sees("1 edit not saved")
    assert groups(project, "Ana") == [[SISTER, 14]]
    losing = False
    ana.waits_until_saved()
    assert project.database.rows("SELECT count(*) FROM edits") == [(1,)]


def test_work_goes_on_while_the_server_is_dead_and_outlasts_the_tab(project, page, person):
    page.context.failures_expected = True
    path = project.database.path
    with command("serve", path, "--port", 0) as (process, address):
        ana = person(page).start(address)
        ana.is_asked_about(14)
        ana.press("2 Enter")
        ana.waits_until_saved()
        process.kill()
    ana.press("Enter Enter")
    ana.sees("2 edits not saved")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert_accessible(page)
    assert groups(project, "Ana") == [[DOG, 14]]
    ana = person(page.context.new_page())
    page.close()
    with command("serve", path, "--port", address.rstrip("/").rpartition(":")[2]):
        ana.page.goto(address)
        ana.sees("3 done")
        ana.waits_until_saved()
        ana.page.close()
    assert groups(project, "Ana") == [[SISTER, 2], [DOG, 4, 14]]


def test_two_tabs_show_a_conflict_and_overwrite_nothing(ana, project, server, person):
    context = ana.page.context
    context.failures_expected = True
    other = person(context.new_page())
    other.page.route("**/labels?since=*", lambda route: route.abort())  # it hears no news
    other.page.goto(server.link())
    other.is_asked_about(14)
    ana.press("2 Enter")
    ana.waits_until_saved()

    other.press("3 Enter")
    conflict = other.page.get_by_role("dialog")
    expect(conflict.get_by_role("row", name="referent").get_by_role("cell")).to_have_text(
        ["DOG1", "GARDEN1"]
    )
    other.press("Enter Escape")  # typing ahead settles nothing
    expect(conflict).to_be_visible()
    assert_accessible(other.page)
    assert groups(project, "Ana") == [[DOG, 14]]
    other.button("Keep what is saved").click()
    expect(conflict).to_have_count(0)
    assert groups(project, "Ana") == [[DOG, 14]]

    ana.press("b u Enter")
    ana.waits_until_saved()
    other.press("b 3 Enter")
    other.button("Use my edit").click()
    ana.view("Transcript")
    expect(ana.sign(14).locator(".referent")).to_have_text("GARDEN1")  # news reaches the first tab
    assert groups(project, "Ana") == [[GARDEN, 14]]
    assert saved(project, "Ana", "status") == {14: "done"}
