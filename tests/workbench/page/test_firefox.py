"""The main path in Firefox, driven through Marionette, which Debian's own build speaks."""

import shutil
import socket

import eafs
import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from projects import groups, make_video, saved, serving

WATCH_ERRORS = """window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(`${event.reason}`));"""


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        check = lambda _: self.driver.execute_script(f"return {condition}", sandbox=None)  # noqa: E731
        return Wait(self.driver, timeout=60).until(check, message=condition)

    def sees(self, selector, text=""):
        """The first such element, once it is there."""
        found = f"[...document.querySelectorAll({selector!r})]"
        return self.until(f"{found}.find((each) => each.textContent.includes({text!r}))")

    def type(self, keys):
        self.driver.actions.sequence("key", "keyboard").send_keys(keys).perform()


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("needs Firefox: install firefox-esr or firefox")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    preferences = {
        "browser.download.dir": str(tmp_path / "downloads"),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
    }
    (tmp_path / "downloads").mkdir()
    driver = Marionette(
        bin=program,
        startup_timeout=300,
        headless=True,
        port=port,
        prefs=preferences,
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        driver.start_session({"strictFileInteractability": False})  # the file input is hidden
        yield Firefox(driver)
    finally:
        driver.cleanup()


def test_adding_answering_correcting_and_exporting(empty, firefox, tmp_path):
    transcript = tmp_path / "cat.eaf"
    transcript.write_text(eafs.eaf_text(eafs.STORY), "utf-8")
    video = make_video(tmp_path / "cat.webm", seconds=5)
    with serving(empty) as server:
        firefox.driver.navigate(server.link())
        firefox.driver.execute_script(WATCH_ERRORS, sandbox=None)
        firefox.sees("dialog", "Who is annotating?")
        firefox.type(f"Ana{Keys.ENTER}")
        firefox.sees(".drop")
        firefox.driver.find_element(By.CSS_SELECTOR, "[type=file]").send_keys(
            f"{transcript}\n{video}"
        )
        firefox.sees(".added", "Shown with cat")
        firefox.sees("a.title", "cat").click()
        firefox.sees(".progress", "Point 1 of 4")
        firefox.until("document.querySelector('video').currentTime > 0")
        firefox.type(f"0{Keys.ENTER}u{Keys.ENTER}")
        firefox.sees(".progress", "2 done")

        firefox.sees("a.tab", "Transcript").click()
        firefox.sees(".sign.detailed", "MÜDE1").click()
        firefox.type("tvg")
        firefox.type(f"SCHLAPP{Keys.ENTER}")
        firefox.sees(".sign", "SCHLAPP")
        firefox.sees(".save", "Saved")
        assert len(groups(empty, "Ana")) == 1
        assert saved(empty, "Ana", "upos") == {5: "VERB"}

        firefox.sees("button.export").click()
        firefox.sees("dialog .primary:enabled", "Download").click()
        export = tmp_path / "downloads" / "cat-Ana.eaf"
        Wait(firefox.driver, timeout=60).until(lambda _: export.exists() and export.stat().st_size)
        assert "SCHLAPP" in export.read_text("utf-8")
        assert firefox.driver.execute_script("return errors", sandbox=None) == []
        firefox.driver.navigate("about:blank")
