"""Adding files, choosing how they are read, taking in edits, searching, and retraining."""

import csv
import io
import json
import re

import eafs
import pytest
from browser import assert_accessible
from playwright.sync_api import expect
from projects import add, give, make_video, saved, serving, story, suggest

from signloci import pipeline

CAT = eafs.eaf_text(eafs.STORY)
# Invented, with tier names and a gloss for points that no convention knows.
GATO = eafs.eaf_text(
    {
        "Qx1": [
            (0, 400, "GATO"),
            (500, 900, "SEÑALA"),
            (1000, 1400, "DORMIR"),
            (2000, 2400, "SEÑALA"),
        ],
        "Qx2": [(0, 2400, "El gato duerme.")],
    }
)
# Two seconds of somebody standing still, as the Public DGS Corpus stores OpenPose.
BODY = [640, 170, 1, 640, 280, 1, 520, 280, 1, 480, 460, 1, 560, 600, 1, 760, 280, 1] + [0] * 57
FRAMES = {number: {"people": [{"pose_keypoints_2d": BODY}]} for number in range(100)}
POSE = json.dumps([{"id": "cat", "camera": "a1", "width": 1280, "height": 720, "frames": FRAMES}])


@pytest.fixture
def owner(empty, page, person):
    """At the page of a project with nothing in it."""
    page.context.failures_expected = True
    with serving(empty) as server:
        yield person(page).start(server.link())
        page.close()


def test_dropped_files_say_what_was_and_was_not_read(owner, tmp_path):
    page = owner.page
    notes = eafs.eaf_text({**eafs.STORY, "Notizen": [(0, 900, "lacht")]})
    video = make_video(tmp_path / "cat.webm", seconds=1).read_bytes()
    owner.drop({"cat.webm": video, "cat.eaf": notes, "letter.docx": b"PK", "cat.pfsx": "<a/>"})
    report = page.locator(".added li")
    expect(report).to_contain_text(["Not read: Notizen", "letter.docx, cat.pfsx", "Shown with cat"])
    expect(report.first).to_contain_text("9 signs · 4 points · 2 translations")
    expect(report.nth(1).get_by_role("link")).to_have_count(0)  # no tiers to choose in a letter
    assert_accessible(page)
    owner.drop({"cat.eaf": notes})
    owner.sees("Already in the project")

    owner.link("cat").click()
    owner.sees("Point 1 of 4")
    expect(page.locator("video")).to_have_attribute("src", "/api/transcripts/1/videos/0")
    owner.goes_home()
    owner.button("Remove cat").click()
    owner.button("Remove").click()
    owner.sees("None yet")


def test_a_dropped_folder_is_added_with_its_subfolders(owner, tmp_path):
    folder = tmp_path / "corpus"
    make_video(folder / "videos" / "cat.webm", seconds=1)
    (folder / "cat.eaf").write_text(CAT, "utf-8")
    (folder / ".DS_Store").write_bytes(b"\0")
    session = owner.page.context.new_cdp_session(owner.page)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})
    expect(owner.page.locator(".added strong")).to_have_text(["cat.eaf", "cat.webm"])
    owner.sees("Shown with cat")


def test_adding_is_shown_and_does_not_interrupt_work_begun_meanwhile(owner):
    owner.drop({"cat.eaf": CAT})
    owner.sees("What was read")
    with owner.delaying("**/files?*"):
        owner.drop({"gato.eaf": GATO})
        owner.is_told("Adding files…")
        owner.sees("Adding gato.eaf")
        owner.link("cat").click()
        owner.sees("Point 1 of 4")
    owner.waits_until_saved()
    owner.sees("Point 1 of 4")
    owner.goes_home()
    expect(owner.page.locator(".added")).to_contain_text("gato.eaf")


def test_a_video_of_another_name_is_given_to_the_open_transcript(owner, tmp_path):
    owner.drop({"cat.eaf": CAT})
    owner.link("cat").click()
    owner.sees("No video or pose")
    owner.page.locator("[type=file]").set_input_files(make_video(tmp_path / "tape.webm", seconds=1))
    owner.button("Use it here").click()
    expect(owner.page.locator("video[src]")).to_have_count(1)


def test_dropped_pose_is_drawn(owner):
    owner.drop({"cat.eaf": CAT})
    owner.link("cat").click()
    owner.sees("No video or pose")
    owner.drop({"tape_openpose.json": POSE})
    owner.page.get_by_label("It shows").select_option("A")
    owner.button("Use it here").click()
    expect(owner.page.get_by_role("img", name="Signer A signing")).to_be_visible()


def test_tiers_and_points_are_chosen_from_the_file_and_changed_later(owner, empty):
    page = owner.page
    owner.drop({"gato.eaf": GATO})
    owner.sees("No points were found")
    owner.link("Pick the points").click()
    expect(page.get_by_role("row", name="Qx1")).to_contain_text("GATO")
    page.get_by_label("Read Qx1 as").select_option("right")
    page.get_by_label("Read Qx2 as").select_option("")  # it was taken for a translation
    owner.button("Read it again").click()
    owner.sees("1 tier not read")
    owner.link("gato").click()
    owner.link("Pick the glosses that are points").click()
    page.get_by_label("SEÑALA").check()
    assert_accessible(page)
    owner.button("Read it again").click()
    owner.sees("4 signs · 2 points")
    owner.link("gato").click()
    owner.sign(0).click()
    owner.press("u Enter")
    owner.waits_until_saved()
    labels = saved(empty, "Ana", "chain")

    owner.goes_home()
    owner.link("1 tier not read").click()
    expect(page.get_by_label("Read Qx1 as")).to_have_value("right")
    page.get_by_label("Read Qx2 as").select_option("translation")
    owner.button("Read it again").click()
    owner.sees("2 points · 1 translation")
    owner.link("gato").click()
    owner.sees("1 done")
    assert labels and saved(empty, "Ana", "chain") == labels


def test_changing_one_tier_leaves_the_others_as_they_were_read(owner, empty):
    tiers = {
        "main gloss": [(0, 400, "CAT"), (500, 900, "IX-3p:i")],
        "English translation": [(0, 900, "That cat.")],
        "Qx": [(0, 400, "kat")],
    }
    owner.drop({"cat.eaf": eafs.eaf_text(tiers)})
    owner.link("Choose tiers").click()
    owner.page.get_by_label("Read Qx as").select_option("mouthing")
    owner.button("Read it again").click()
    owner.sees("All labels are kept")
    cat = empty.document(1).signs[0]
    assert (cat.mouthing, cat.hand) == ("kat", "dominant")


def test_edits_from_before_a_file_changed_reach_its_new_version(owner, empty):
    owner.drop({"cat.eaf": CAT})
    owner.link("cat").click()
    owner.page.get_by_label("Order of the points").select_option("time")
    owner.page.route("**/edits?*", lambda route: route.abort())
    owner.press("k 0 Enter u")  # one answer is not sent yet, and one is only begun
    owner.is_asked_about(4)

    other = owner.new_tab()
    other.page.route("**/edits?*", lambda route: route.abort())
    other.sees("Point")
    longer = {
        **eafs.STORY,
        eafs.RIGHT: [(0, 5, "ALSO1"), (10, 400, "MEIN1"), *eafs.STORY[eafs.RIGHT][1:]],
    }
    other.drop({"cat.eaf": eafs.eaf_text(longer)})
    other.button("Take in the changes").click()
    other.sees("Updated")
    other.page.close()

    owner.page.unroute("**/edits?*")
    owner.sees("Save what you began")
    owner.press("Enter")
    owner.sees("ALSO1")
    owner.waits_until_saved()
    chains = saved(empty, "Ana", "chain")
    assert (sorted(chains), chains[3]) == ([3, 5], "")


def test_an_export_that_was_edited_in_elan_is_taken_in(owner, empty):
    owner.drop({"cat.eaf": CAT})
    owner.link("cat").click()
    owner.sees("Point 1 of 4")
    owner.press("u Enter")
    owner.waits_until_saved()
    owner.button("Export").click()
    name, text = owner.download("Download")
    owner.drop({name: text.replace("MÜDE1", "WACH1")})
    owner.button("Take in the changes").click()
    owner.sees("Updated")
    owner.link("cat").click()
    owner.sees("1 done")
    owner.view("Transcript")
    expect(owner.sign(5)).to_contain_text("WACH1")
    assert len(empty.transcripts()) == 1


def test_conflicts_with_a_file_edited_meanwhile_are_shown_side_by_side(owner, empty):
    page = owner.page
    table = "gloss,POS\nCAT,{}\nIX,\nSLEEP,{}\n"
    owner.drop({"cat.csv": table.format("", "")})
    owner.link("cat").click()
    owner.view("Transcript")
    owner.sign(0).click()
    owner.press("t o ArrowRight ArrowRight t a")
    owner.waits_until_saved()
    owner.drop({"cat.csv": table.format("NOUN", "VERB")})
    owner.button("Take in the changes").click()
    owner.link("See the conflicts").click()
    sides = page.locator(".candidate strong")
    expect(sides).to_contain_text(["PROPN", "NOUN", "ADJ", "VERB"])
    assert_accessible(page)
    sides.last.click()
    sides.first.click()
    owner.sees("No conflict is left")
    owner.view("Transcript")
    expect(owner.sign(0)).to_contain_text("PROPN ✓")
    expect(owner.sign(2)).to_contain_text("VERB ✓")


def test_a_referent_typed_in_a_file_is_a_persons_and_its_drafts_are_the_models(owner, tmp_path):
    document = story()
    suggest(document)
    document.utterances[0].drafts = {"de": "Ein Entwurf."}
    pipeline.write(document, tmp_path / "story.eaf")
    text = (tmp_path / "story.eaf").read_text("utf-8")
    before, _, after = text.rpartition(">DOG1<")  # the last is the referent of the point after it
    owner.drop({"story.eaf": f"{before}>Bello<{after}"})
    owner.link("story").click()
    owner.view("Transcript")
    owner.sign(4).click()
    line = owner.page.locator(".referent-line")
    expect(line).to_contain_text("Bello")
    expect(line).to_contain_text("Given by a person, in the file")
    expect(line).not_to_contain_text("sure")
    expect(owner.sign(4)).not_to_contain_class("suggested")
    owner.view("Translations")
    expect(owner.page.get_by_role("textbox")).to_have_value("Ein Entwurf.")
    owner.sees("0 of 1 checked")


def test_a_transcript_with_only_a_corrected_tag_cannot_be_removed(owner, empty):
    add(empty, story("first"), story("second"))
    give(empty, "Ben", upos={1: "VERB"})
    owner.page.reload()
    expect(owner.button("Remove second")).to_be_visible()
    expect(owner.button("Remove first")).to_have_count(0)


def test_searching_the_corpus_opens_each_hit_at_its_sign(owner, empty):
    page = owner.page
    add(empty, story("first"), story("second"))
    owner.view("Search")
    owner.type("garden1\n")
    owner.sees("2 hits")
    assert_accessible(page)
    _, text = owner.download("Hits as CSV")
    assert [row["document"] for row in csv.DictReader(io.StringIO(text))] == ["first", "second"]
    owner.link("GARDEN1").last.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("second")
    expect(owner.sign(7)).to_be_focused()
    expect(page.locator(".clock")).to_have_text("0:03.70")

    page.go_back()
    box = page.get_by_label("A word or a query")
    expect(box).to_have_value("garden1")
    box.fill('[gloss="DOG1"] [kind="point"')
    owner.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    box.fill('[gloss="DOG1"] [kind="point"]')
    owner.press("Enter")
    expect(page.locator(".match")).to_have_text(["DOG1 $INDEX1"] * 2)


def test_retraining_shows_its_scores_and_can_be_undone(owner, empty):
    page = owner.page
    add(empty, pipeline.demo_document(), annotate=pipeline.annotate)
    give(empty, "Ana", upos=dict.fromkeys(range(47), "NOUN"))
    owner.link("invented-sample").click()
    owner.view("List")
    page.get_by_label("Tick all").check()
    page.locator(".dock .primary").click()
    owner.waits_until_saved()
    labels = saved(empty, "Ana", "chain")
    owner.goes_home()
    owner.view("Learning")
    owner.button("Retrain").click()
    expect(page.get_by_role("row", name="Right referent")).to_be_visible(timeout=120_000)
    scores = page.get_by_role("row", name="Right part of speech").locator("td strong")
    expect(scores).to_have_text([re.compile(r"\d\.\d%")] * 2)
    assert_accessible(page)
    owner.button("Undo it").click()
    expect(owner.button("Undo it")).to_have_count(0)
    assert saved(empty, "Ana", "chain") == labels
