"""Who is annotating, links, progress, and settling disagreements."""

from browser import assert_accessible, opened
from playwright.sync_api import expect
from projects import DOG, GARDEN, SHOE, SISTER, give, groups, saved, serving


def test_a_typed_name_is_a_new_layer_and_blind_says_why_not(project, server, page, person):
    give(project, "Ana", upos={DOG: "VERB"})
    page.context.failures_expected = True
    page.goto(server.link())
    ben = person(page)
    expect(page.get_by_label("Name")).to_be_focused()
    ben.type("Ben\n")
    ben.is_asked_about(14)
    ben.press("Enter")
    ben.waits_until_saved()
    assert (groups(project, "Ben"), groups(project, "Ana")) == ([[14]], [])

    ben.button("Ben").click()
    page.get_by_label("Name", exact=True).fill("Ana")
    page.get_by_label("Blind").check()
    ben.button("Start").click()
    expect(ben.dialog.get_by_role("alert")).to_contain_text("blind")
    assert_accessible(page)


def test_no_typing_reaches_the_last_persons_layer_while_the_server_is_slow(ana, project):
    ana.press("Enter")
    ana.waits_until_saved()
    with ana.delaying("**/layers/2/transcripts/1/view"):
        with ana.delaying("**/api/project"):
            ana.button("Ana").click()
            ana.type("Ben\n")
        expect(ana.dialog).to_have_count(0)
        ana.press("Enter")
    ana.sees("0 done")
    ana.is_asked_about(14)  # Ben's own first point, and not where Ana was
    assert groups(project, "Ana") == [[14]]
    ana.press("k Enter")
    ana.waits_until_saved()
    ana.view("Compare")
    ana.sees("No point has two annotators' answers yet")


def test_a_lead_gives_links_follows_progress_renames_and_removes(project, page, browser, person):
    with serving(project, names=["localhost"]) as server, opened(browser) as remote:
        remote.context.failures_expected = True
        olga = person(page).start(server.link(), "Olga")
        olga.goes_home()
        olga.view("Team")
        olga.button("Add an annotator").click()
        page.get_by_label("Name", exact=True).fill("Ben")
        olga.dialog.get_by_label("Blind").check()
        olga.button("Add").click()
        page.get_by_role("listitem").filter(has_text="Ben").get_by_text("Make link").click()
        link = page.get_by_label("Secret link").input_value()
        olga.press("Escape")

        ben = person(remote)
        remote.goto(link)
        ben.is_asked_about(0)
        assert "join" not in remote.url
        ben.press("1 Enter k")
        cells = page.get_by_role("row", name="story").get_by_role("cell")
        expect(cells).to_have_text(["0 of 5", "1 of 5, 1 skipped"])
        assert_accessible(page)
        page.get_by_label("Blind: Ben").click()
        expect(remote.locator(".odds").first).to_be_visible()

        olga.button("New link").click()
        olga.button("Replace it").click()
        expect(remote.get_by_role("alert")).to_contain_text("new link")
        olga.press("Escape")
        remote.goto(link)
        ben.sees("Ask for a new link")
        olga.button("Rename Ben").click()
        olga.type("Benjamin\n")
        olga.button("Remove Benjamin").click()
        olga.button("Remove").click()
        expect(cells).to_have_count(1)
        olga.button("Bring back Benjamin").click()
        expect(cells).to_have_text(["0 of 5", "1 of 5, 1 skipped"])
        assert groups(project, "Benjamin") == [[0]]
        page.close()


def test_settling_disagreements_into_the_final_layer(ana, project):
    page = ana.page
    give(project, "Ana", chain={SISTER: "a", 2: "a", DOG: "b", 4: "b", 14: "b"})
    give(project, "Ana", upos={GARDEN: "NOUN", 8: "ADJ", SHOE: "NOUN"})
    give(project, "Ben", chain={SISTER: "x", 2: "x", DOG: "y", 4: "y", GARDEN: "z", 14: "z"})
    give(project, "Ben", upos={GARDEN: "NOUN", 8: "ADJ", SHOE: "VERB"})
    ana.view("Compare")
    # Two of the three links are shared; two of three tags, where chance would give a third.
    cells = page.get_by_role("row", name="Ana and Ben").get_by_role("cell")
    expect(cells).to_contain_text(["66.7", "", "0.50"])
    ana.sees("Disagreement 1 of 2")
    expect(page.locator(".candidate")).to_contain_text(["NOUN", "VERB"])
    ana.press("t")
    for _ in range(3):
        page.keyboard.down("1")  # held: it settles one
    page.keyboard.up("1")
    ana.is_asked_about(14)
    ana.waits_until_saved()
    ana.sees("1 settled")
    expect(page.locator(".candidate")).to_contain_text(["DOG1", "GARDEN1"])
    assert_accessible(page)
    ana.button("Export").click()
    expect(ana.dialog).to_contain_text("Disagreements still open: 1")
    ana.button("Close").click()
    ana.press("2")
    ana.sees("2 settled")
    ana.waits_until_saved()
    assert groups(project, "Final") == [[SISTER, 2], [DOG, 4], [GARDEN, 14]]
    assert saved(project, "Final", "upos") == {GARDEN: "NOUN", 8: "ADJ", SHOE: "NOUN"}

    give(project, "Ana", upos={8: "ADV"})  # after T took it
    ana.sees("Disagreement 3 of 3")
    ana.press("b b")
    ana.sees("Open again")
    ana.press("1")
    ana.waits_until_saved()
    assert saved(project, "Final", "upos")[8] == "ADV"


def test_two_signers_or_none_named_are_a_disagreement(project, server, page, browser, person):
    for name, keys in (("Ana", "1 Enter 1 Enter"), ("Ben", "2 Enter u Enter")):
        with opened(browser) as own:
            annotator = person(own).start(server.link(), name, blind=True)
            annotator.is_asked_about(0)
            annotator.press(keys)
            annotator.waits_until_saved()
    olga = person(page).start(server.link(), "Olga")
    olga.view("Compare")
    olga.sees("Disagreement 1 of 2")
    expect(page.locator(".candidate strong")).to_have_text(["Signer A", "Signer B"])
    page.set_viewport_size({"width": 1024, "height": 520})
    for name in "Ana", "Ben":
        expect(page.locator(".opinions").get_by_text(name)).to_be_visible()
    olga.press("k")
    expect(page.locator(".candidate strong")).to_have_text(["Signer A", "Not named"])
