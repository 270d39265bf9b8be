"""Video, pose and the map of signing space."""

from fractions import Fraction

import numpy as np
import pytest
from browser import assert_accessible
from people import wait_for
from playwright.sync_api import expect
from projects import DOG, add, make_video, serving, story

from signloci import pipeline
from signloci.document import JOINTS, Media, PoseTrack

# The middle of what is drawn in the right hand's yellow, as a share of the canvas's width.
RIGHT_HAND = """canvas => {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const xs = [];
  for (let i = 0; i < data.length; i += 4)
    if (data[i] > 240 && data[i + 1] > 200 && data[i + 2] < 120) xs.push((i / 4) % width);
  return xs.length ? xs.reduce((a, b) => a + b) / xs.length / width : null;
}"""
WATCH_GLOSSES = """() => {
  window.followed = new Map();
  const note = () => {
    const caption = [...document.querySelectorAll(".caption")].map(e => e.textContent).join("");
    const now = document.querySelector(".sign.now");
    if (now) followed.set(Number(now.dataset.at), caption);
    requestAnimationFrame(note);
  };
  requestAnimationFrame(note);  // after the page has drawn the time at which it paused
}"""
PLAYED = "({played}) => Array.from(played, (_, n) => [played.start(n), played.end(n)])"


def rests_at(page, seconds):
    condition = f"v => v.paused && !v.seeking && Math.abs(v.currentTime - {seconds}) < 0.001"
    wait_for(page, "video", condition)


def test_choosing_a_sign_plays_it_with_loop_slow_frames_and_pose(empty, page, person, tmp_path):
    make_video(tmp_path / "videos" / "a.webm")
    make_video(tmp_path / "videos" / "b.webm")
    document = story()
    document.media = [Media("file:///D:/old/a.mpg", "", 1000, "A"), Media("b.webm", signer="B")]
    points = np.full((250, len(JOINTS), 2), np.nan, np.float32)
    points[:, [1, 4]] = (260, 140), (380, 140)
    points[:, 7:28] = np.linspace((160, 100), (160, 200), 21)
    document.pose["A"] = PoseTrack(points, 25, 640, 360, 1000)
    add(empty, document)
    with serving(empty, media=[tmp_path / "videos"]) as server:
        ana = person(page).start(server.link(), motion="no-preference")
        expect(page.locator("video")).to_have_count(2)
        ana.view("Transcript")
        wait_for(page, "video", "v => v.readyState > 1")
        ana.sign(DOG).click()  # 1.5 to 1.9 s, in a video that begins 1 s before the transcript
        rests_at(page, 2.7)
        assert any(start < 2.55 and end > 2.85 for start, end in wait_for(page, "video", PLAYED))
        expect(page.locator(".caption").first).to_have_text("DOG1")
        # 160 of 640 px, of which a signer's own view shows the middle 480.
        assert abs(wait_for(page, ".camera canvas", RIGHT_HAND) - 80 / 480) < 0.02
        assert_accessible(page)
        ana.button("Enlarge Signer A").click()
        wait_for(page, ".camera canvas", f"c => Math.abs(({RIGHT_HAND})(c) - 0.25) < 0.02")
        ana.button("Enlarge Signer A").click()
        ana.button("Pose").click()
        wait_for(page, ".camera canvas", f"c => ({RIGHT_HAND})(c) === null")

        page.get_by_label("Video for Signer B").focus()
        page.get_by_label("Video for Signer B").select_option("No video")
        ana.press("n")  # the shortcut, and not the list's next entry
        expect(ana.dialog).to_contain_text("Rename DOG1")
        ana.press("Escape")
        expect(ana.dialog).to_have_count(0)

        ana.press(". .")
        rests_at(page, 2.78)
        ana.press(",")
        rests_at(page, 2.74)

        page.locator("video").first.evaluate("v => { v.laps = 0; v.onseeked = () => v.laps++ }")
        ana.press("l d")
        wait_for(page, "video", "v => v.laps > 1 && !v.paused && v.playbackRate === 0.5")
        ana.press("p l d d")
        page.evaluate(WATCH_GLOSSES)
        ana.press("p")
        followed = wait_for(page, "body", "() => followed.size > 2 && [...followed]")
        assert followed == sorted(followed)
        assert all(caption == document.signs[place].gloss for place, caption in followed)
        page.close()


def test_pose_alone_and_the_map_follow_the_time_and_the_edits(empty, page, person):
    document = story()
    document.pose = {"A": pipeline.demo_document().pose["A"]}
    document.pose["A"].width = document.pose["A"].height = 0  # as when the source does not say
    add(empty, document)
    with serving(empty) as server:
        ana = person(page).start(server.link())
        assert wait_for(page, ".camera canvas", RIGHT_HAND)
        ana.view("Transcript")
        loci = page.locator(".map").first.locator(".locus")
        ana.sign(2).click()
        expect(loci).to_contain_text(["SISTER1"])
        ana.sign(5).click()
        expect(loci).to_contain_text(["DOG1", "SISTER1"])
        expect(loci.first).to_have_attribute("title", "DOG1, on the signer's left")
        dog, sister = (spot.bounding_box()["x"] for spot in page.locator(".spot").all())
        assert sister < dog  # as the camera sees it
        ana.sign(14).click()
        ana.press("r")
        page.keyboard.type("dog\n")
        expect(loci).to_contain_text(["DOG1", "SISTER1"])
        page.close()


def test_a_remote_video_is_loaded_only_after_a_click(empty, page, person, tmp_path):
    video = make_video(tmp_path / "a.webm")
    document = story()
    document.media = [Media("https://corpus.example/a.webm"), Media("javascript:alert(1)")]
    add(empty, document)
    asked = []

    def mock(route):
        asked.append(route.request.headers)
        route.fulfill(path=video) if len(asked) > 1 else route.fulfill(status=404)

    page.route("https://corpus.example/**", mock)
    with serving(empty) as server:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        ana = person(page).start(server.link())
        ana.view("Transcript")
        ana.sign(DOG).click()
        expect(page.locator(".caption")).to_have_text("DOG1")
        assert all(url.startswith(server.address) for url in requests)
        page.context.failures_expected = True
        ana.button("Load video from corpus.example").click()
        ana.sees("corpus.example did not send a.webm")
        ana.button("Try again").click()
        wait_for(page, "video", "v => v.readyState > 0")
        assert asked
        assert not any(headers.get("referer") for headers in asked)
        page.close()


def test_the_only_video_shows_both_signers_and_opens_at_the_point(empty, page, person, tmp_path):
    make_video(tmp_path / "videos" / "tape.webm")
    document = story()
    document.media = [Media("tape.mpg")]
    add(empty, document)
    with serving(empty) as server:
        person(page).start(server.link()).sees("convert it to tape.mp4")
        page.goto("about:blank")
    with serving(empty, media=[tmp_path / "videos"]) as server:
        ana = person(page).start(server.link(), motion="no-preference")
        ana.sees("Signers A, B")
        rests_at(page, 7.2)
        assert all(start > 6 for start, _ in page.locator("video").evaluate(PLAYED))
        ana.view("Transcript")
        ana.sign(6).click()
        expect(page.locator(".caption")).to_have_text("GOOD1")
        page.close()


@pytest.fixture
def filmed(empty, tmp_path):
    """The story with one video of five seconds, at 59.94 frames a second. Gives its folder."""
    make_video(tmp_path / "videos" / "tape.webm", seconds=5, fps=Fraction(60000, 1001))
    document = story()
    document.media = [Media("tape.webm")]
    add(empty, document)
    return tmp_path / "videos"


def test_each_press_steps_one_frame_and_the_videos_end_is_named(empty, filmed, page, person):
    shown = "v => { const f = new VideoFrame(v), t = f.timestamp; f.close(); return t }"
    with serving(empty, media=[filmed]) as server:
        ana = person(page).start(server.link())
        ana.sees("The video ends before this time")
        expect(page.locator("video")).to_be_hidden()
        ana.button("Enlarge Signers A, B").click()
        ana.press("Enter")
        ana.is_asked_about(4)
        rests_at(page, 2.2)
        frames = []
        for key in "....,,":
            ana.press(key)
            wait_for(page, "video", "v => !v.seeking")
            frames.append(round(page.locator("video").evaluate(shown) / 1e6 * 60000 / 1001))
        assert frames == [132, 133, 134, 135, 134, 133]
        page.close()


def test_the_video_comes_back_with_the_server(empty, filmed, page, person):
    page.context.failures_expected = True
    page.route("**/videos/*", lambda route: route.abort())
    with serving(empty, media=[filmed]) as server:
        ana = person(page).start(server.link())
        ana.sees("The video comes back with it")
        page.unroute("**/videos/*")
        ana.press("Enter")
        rests_at(page, 2.2)
        expect(page.locator(".message")).to_have_count(0)
        (filmed / "tape.webm").write_bytes(b"not a video")
        page.reload()
        ana.sees("This browser cannot play tape.webm")
        page.close()
