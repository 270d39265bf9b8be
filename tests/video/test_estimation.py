"""MediaPipe itself, on a real video."""

import numpy as np
import pytest
from pose.invented import sign, transcript

from signloci.document import Hand
from signloci.formats import pose
from signloci.formats.pose import posefile
from signloci.support.errors import SignlociError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGNLOCI_CACHE", str(tmp_path / "cache"))


def house():
    return transcript(sign(1000, 1800, Hand.RIGHT), sign(1000, 1800, Hand.LEFT))


def test_a_video_gives_the_pose_that_was_published_for_it(data, monkeypatch):
    monkeypatch.setattr(posefile, "STRETCH", 50)
    published, estimated, cached, progress = house(), house(), house(), []
    pose.attach(published, [data / "pose/asl_house.pose"])
    for document in (estimated, cached):
        videos = [data / "pose/asl_house.mp4"]
        pose.attach(document, videos=videos, report=lambda task, *state: progress.append(state))
    assert progress == [(done, 73) for done in range(1, 74)]
    for ours, theirs, again in zip(estimated.signs, published.signs, cached.signs, strict=True):
        np.testing.assert_allclose(ours.pose.body_tip, theirs.pose.body_tip, atol=0.05)
        assert again.pose == ours.pose


@pytest.mark.parametrize("length", [0, 2000])
def test_what_is_not_a_whole_video_gets_one_error(data, tmp_path, length):
    (path := tmp_path / "cut.mp4").write_bytes((data / "pose/asl_house.mp4").read_bytes()[:length])
    with pytest.raises(SignlociError, match=r"cut\.mp4: not a video"):
        pose.attach(house(), videos=[path])
