"""A concordance page in a real browser."""

from browser import assert_accessible, chromium, opened
from projects import make_video
from transcripts import elan

STOPPED = "() => { const v = document.querySelector('video'); return v.paused && v.played.length; }"
WATCH = "v => v.addEventListener('seeking', () => { v.sought = v.currentTime; }, {once: true})"


def test_a_hit_plays_from_its_video_and_its_text_stays_text(cli, tmp_path):
    gloss = "<b>HAUS1</b>"
    path = elan(tmp_path / "story.eaf", {"A": f"KATZE1 {gloss} $INDEX1 JA1"})
    make_video(tmp_path / "videos" / "story.webm", seconds=6)
    output = tmp_path / "pages" / "hits.html"
    cli("search", '[kind="point"]', path, "-o", output, "--media", tmp_path / "videos")
    with opened(chromium()) as page:
        page.goto(output.as_uri())
        assert page.inner_text("td.left") == f"KATZE1 {gloss}"
        assert_accessible(page)
        page.eval_on_selector("video", WATCH)
        page.click("button.play")
        page.wait_for_function(STOPPED)
        start, end = page.eval_on_selector("video", "v => [v.sought, v.currentTime]")
    assert start == 1.5 and 3.3 <= end < 6  # the point lasts from 2 to 2.8 s
