"""Adding transcripts, annotators' links, and settling disagreements."""

import eafs
from browser import assert_accessible, opened
from playwright.sync_api import expect
from projects import DOG, GARDEN, SHOE, SISTER, give, groups, saved, serving

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_dropping_transcripts_onto_the_page(empty, page, person, tmp_path):
    page.context.failures_expected = True
    usual = eafs.eaf_text(eafs.STORY)
    own = eafs.eaf_text({"Hand one": eafs.STORY[eafs.RIGHT]})
    with serving(empty) as server:
        ana = person(page).start(server.link())
        page.evaluate(DROP, ["cat.eaf", usual])
        ana.sees("9 signs · 4 points")
        assert_accessible(page)
        page.evaluate(DROP, ["cat.eaf", usual])
        ana.sees("1 transcript already in the project")

        (tmp_path / "own.eaf").write_text(own, "utf-8")
        page.locator("[type=file]").set_input_files(tmp_path / "own.eaf")
        expect(page.locator(".problem")).to_contain_text("own.eaf: no gloss tier")
        page.get_by_label("Right hand's tiers").fill("Hand one")
        ana.button("Try again").click()
        ana.button("Remove own").click()
        ana.button("Remove").click()
        expect(page.get_by_role("link", name="own")).to_have_count(0)

        page.get_by_role("link", name="cat").click()
        ana.sees("Point 1 of 4")
        ana.sees("No video or pose")
        assert [transcript.name for transcript in empty.transcripts()] == ["cat"]
        page.close()


def test_an_annotator_comes_in_by_a_link_to_their_own_layer(project, page, browser, person):
    with serving(project, names=["localhost"]) as server, opened(browser) as remote:
        owner = person(page).start(server.link(), "Olga")
        page.get_by_title("All transcripts").click()
        owner.button("Add an annotator").click()
        page.get_by_label("Name").fill("Ben")
        page.get_by_role("dialog").get_by_label("Blind").check()
        owner.button("Add").click()
        page.get_by_role("listitem").filter(has_text="Ben").get_by_text("Make link").click()

        ben = person(remote)
        remote.goto(page.get_by_label("Secret link").input_value())
        ben.is_asked_about(0)
        assert "join" not in remote.url
        ben.press("1 Enter")
        ben.waits_until_saved()
        assert groups(project, "Ben") == [[0]]

        owner.press("Escape")
        page.get_by_label("Blind: Ben").uncheck()
        expect(remote.locator(".odds").first).to_be_visible()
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
    ana.press("t 1")
    ana.is_asked_about(14)
    expect(page.locator(".candidate")).to_contain_text(["DOG1", "GARDEN1"])
    assert_accessible(page)
    ana.press("2")
    ana.sees("2 settled")
    ana.waits_until_saved()
    assert groups(project, "Final") == [[SISTER, 2], [DOG, 4], [GARDEN, 14]]
    ana.press("1")
    ana.waits_until_saved()
    assert groups(project, "Final") == [[SISTER, 2], [DOG, 4, 14]]
    assert saved(project, "Final", "upos") == {GARDEN: "NOUN", 8: "ADJ", SHOE: "NOUN"}
    assert groups(project, "Ben") == [[SISTER, 2], [DOG, 4], [GARDEN, 14]]

    ana.button("Final").click()
    page.get_by_role("dialog").get_by_role("button", name="Ben").click()
    expect(page.get_by_role("banner")).to_contain_text("Ben")
    ana.view("Transcript")
    expect(ana.sign(14).locator(".referent")).to_have_text("GARDEN1")
