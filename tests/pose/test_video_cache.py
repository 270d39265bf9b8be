"""The cache around pose estimation. tests/video runs MediaPipe itself."""

import numpy as np
import pytest
from pose.invented import sign, transcript
from pose_format import Pose

from signloci.formats import pose
from signloci.formats.pose import video
from signloci.support import errors
from signloci.support.errors import SignlociError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGNLOCI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def estimated(data, monkeypatch):
    """The names of the videos that have been through the estimator."""
    names, found = [], Pose.read((data / "pose/asl_house.pose").read_bytes())
    monkeypatch.setattr(video, "_estimate", lambda path, _: names.append(path.name) or [found])
    return names


def track_of(path, content):
    path.write_bytes(content)
    pose.attach(document := transcript(sign(1000, 1800)), videos=[f"A={path}"])
    assert document.signs[0].pose
    return document.pose["A"]


def test_a_video_is_known_by_its_content(tmp_path, estimated):
    first, moved = (track_of(tmp_path / name, b"one") for name in ("first.mp4", "moved.mp4"))
    track_of(tmp_path / "first.mp4", b"two")
    assert estimated == ["first.mp4", "first.mp4"]
    np.testing.assert_array_equal(moved.points, first.points)
    assert (moved.fps, moved.width, moved.height) == (25, 320, 240)


@pytest.mark.parametrize("length", [0, 100])
def test_a_damaged_entry_is_made_again(tmp_path, estimated, cache, length):
    track_of(tmp_path / "v.mp4", b"one")
    (entry,) = (cache / "pose").iterdir()
    entry.write_bytes(entry.read_bytes()[:length])
    for _ in range(2):
        track_of(tmp_path / "v.mp4", b"one")
    assert len(estimated) == 2


def test_a_cache_that_cannot_be_written_does_not_lose_the_pose(tmp_path, estimated, cache):
    cache.write_text("a file, where the folder should be")
    assert len(track_of(tmp_path / "v.mp4", b"one").points) == 73


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    with pytest.raises(SignlociError, match="needs the video extra"):
        track_of(tmp_path / "v.mp4", b"one")
