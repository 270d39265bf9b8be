import pytest
from fake_llm import Fake, story

import signloci
from signloci.llm import connection


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    """No test sees the user's key or cache, or waits long between attempts."""
    monkeypatch.setenv("SIGNLOCI_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("SIGNLOCI_LLM_KEY", raising=False)
    monkeypatch.setattr(connection, "FIRST_PAUSE", 0.001)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fake():
    server = Fake()
    yield server
    server.stop()


@pytest.fixture
def story_file(tmp_path):
    def write(episodes=1, name="story.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(story(episodes), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def read_story(story_file):
    return lambda episodes=1: signloci.read(story_file(episodes), convention="asl")
