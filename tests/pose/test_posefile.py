""".pose files, with pose-format as the second reader."""

import io

import numpy as np
import pytest
from pose.invented import sign, transcript
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody

from signloci.document import JOINTS
from signloci.formats import pose
from signloci.formats.pose import posefile
from signloci.support import errors
from signloci.support.errors import SignlociError

MEDIAPIPE = ("RIGHT_HAND_LANDMARKS", "INDEX_FINGER_TIP"), ("POSE_LANDMARKS", "LEFT_SHOULDER")
OPENPOSE = ("hand_right_keypoints_2d", "I_DIP"), ("pose_keypoints_2d", "LShoulder")


def saved(whole, path):
    whole.write(stream := io.BytesIO())
    path.write_bytes(stream.getvalue())
    return path


@pytest.mark.parametrize("stretch", [1, 10, 4096])
@pytest.mark.parametrize(
    ("name", "points"), [("asl_house", MEDIAPIPE), ("mediapipe", MEDIAPIPE), ("openpose", OPENPOSE)]
)
def test_each_layout_and_version_in_stretches_of_any_length(
    data, monkeypatch, name, points, stretch
):
    monkeypatch.setattr(posefile, "STRETCH", stretch)
    path = data / f"pose/{name}.pose"
    whole, track = Pose.read(path.read_bytes()), posefile.read(path)
    for joint, point in zip(("right hand 8", "left shoulder"), points, strict=True):
        expected = whole.body.data[:, 0, whole.header.get_point_index(*point), :2].filled(np.nan)
        assert not np.isnan(expected).all()
        np.testing.assert_allclose(track.points[:, JOINTS.index(joint)], expected)
    assert (track.fps, track.width) == (whole.body.fps, whole.header.dimensions.width)


def test_the_two_hands_of_a_real_sign_are_on_their_own_sides(data):
    document = transcript(sign(1000, 1800, "right"), sign(1000, 1800, "left"), name="asl_house")
    pose.attach(document, [data / "pose/asl_house.pose"])
    right, left = (each.pose for each in document.signs)
    assert right.body_knuckle[0] > 0 > left.body_knuckle[0]
    assert right.knuckle[0] < left.knuckle[0]


def test_an_empty_place_for_a_second_person_is_nobody(data, tmp_path):
    whole = Pose.read((data / "pose/asl_house.pose").read_bytes())
    body = [
        np.concatenate([0 * v, v], axis=1) for v in (whole.body.data.data, whole.body.confidence)
    ]
    path = saved(Pose(whole.header, NumPyPoseBody(25, *body)), tmp_path / "two.pose")
    expected = posefile.read(data / "pose/asl_house.pose").points
    np.testing.assert_array_equal(posefile.read(path).points, expected)


def test_a_file_without_hands_is_refused(data, tmp_path):
    body = Pose.read((data / "pose/asl_house.pose").read_bytes()).get_components(["POSE_LANDMARKS"])
    with pytest.raises(SignlociError, match="has no hands"):
        posefile.read(saved(body, tmp_path / "body.pose"))


@pytest.mark.parametrize("name", ["asl_house", "openpose"])
@pytest.mark.parametrize("length", [0, 3, 500, 20_000, -8])
def test_a_cut_off_file_gets_one_error(data, tmp_path, name, length):
    (path := tmp_path / "cut.pose").write_bytes((data / f"pose/{name}.pose").read_bytes()[:length])
    with pytest.raises(SignlociError, match=r"cut\.pose: not a \.pose file"):
        pose.attach(transcript(sign()), [path])


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    (path := tmp_path / "story.pose").touch()
    with pytest.raises(SignlociError, match="needs the pose extra"):
        posefile.read(path)


def resaved(data, path, *, fps=None, scale=1, size=None):
    whole = Pose.read((data / "pose/asl_house.pose").read_bytes())
    whole.body = NumPyPoseBody(
        fps or whole.body.fps, whole.body.data * np.float32(scale), whole.body.confidence
    )
    if size:
        whole.header.dimensions.width, whole.header.dimensions.height = size
    return saved(whole, path)


def attached(path, **options):
    document = transcript(sign(1000, 1800, "right"), name="asl_house")
    pose.attach(document, [path], **options)
    return document


def test_a_frame_rate_cut_to_a_whole_number_is_restored(data, tmp_path):
    document = attached(resaved(data, tmp_path / "asl_house.pose", fps=29))
    assert document.pose["A"].fps == pytest.approx(29.97, abs=0.001)
    assert "its header cuts to 29" in document.notes[0]
    assert attached(tmp_path / "asl_house.pose", fps=29).pose["A"].fps == 29


def test_a_frame_rate_that_no_camera_has_is_named_as_the_cause(data, tmp_path):
    path = resaved(data, tmp_path / "asl_house.pose", fps=1000)
    with pytest.raises(SignlociError, match=r"(?s)says 1000 frames a second.*--pose-fps"):
        attached(path)
    assert attached(path, fps=24).signs[0].pose is not None


def test_coordinates_from_0_to_1_give_the_same_pose_as_pixels(data, tmp_path):
    true = attached(data / "pose/asl_house.pose")
    scale = (1 / true.pose["A"].width, 1 / true.pose["A"].height, 1)
    found = attached(resaved(data, tmp_path / "asl_house.pose", scale=scale)).signs[0].pose
    assert found.body_tip == pytest.approx(true.signs[0].pose.body_tip, abs=0.001)
    assert found.tip == pytest.approx(true.signs[0].pose.tip, abs=0.05)
    with pytest.raises(SignlociError, match="from 0 to 1, and it does not give the video's width"):
        attached(resaved(data, tmp_path / "asl_house.pose", scale=scale, size=(1, 1)))
