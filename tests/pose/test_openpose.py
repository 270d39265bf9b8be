"""The DGS wrapper and folders of frames, however they were saved."""

import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pose.invented import camera, person, sign, transcript, write_folder, write_wrapper

from signloci.document import JOINTS
from signloci.formats import pose
from signloci.formats.pose import openpose
from signloci.support import limits
from signloci.support.errors import SignlociError
from signloci.support.progress import silent

TIP = JOINTS.index("right hand 8")


def tips(view):
    return [None if np.isnan(x) else x for x in view.track.points[:, TIP, 0].tolist()]


@given(
    xs=st.lists(st.none() | st.integers(1, 1280), min_size=1, max_size=4),
    remark=st.text('{}[]",:\\ é') | st.just('"frames": {'),
    shuffle=st.randoms(use_true_random=False),
    indent=st.sampled_from([None, 0, "\t"]),
    piece=st.integers(40, 4000),
)
def test_key_order_white_space_and_where_the_pieces_end_do_not_matter(
    tmp_path_factory, xs, remark, shuffle, indent, piece
):
    def reordered(value):
        if isinstance(value, dict):
            more = {"remark": remark} if "people" in value or "camera" in value else {}
            items = [(key, reordered(each)) for key, each in (value | more).items()]
            return dict(shuffle.sample(items, len(items)))
        return [reordered(each) for each in value] if isinstance(value, list) else value

    frames = [[person((x, 200))] if x else [] for x in xs]
    cameras = [camera([[person()] * 2], "c"), camera(frames), camera(frames[::-1], "b1")]
    path = tmp_path_factory.getbasetemp() / "any.json"
    write_wrapper(path, *reordered(cameras), indent=indent, ensure_ascii=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(openpose, "_PIECE_BYTES", piece)
        first, second = openpose.read_wrapper(path, silent)
    assert (first.camera, tips(first), second.camera, tips(second)) == ("a1", xs, "b1", xs[::-1])


def test_a_real_file_reads_as_json_load_has_it(data):
    path = data / "dgs-corpus/1418836-15524810-15550340_openpose.json.gz"
    progress = []
    (view,) = openpose.read_wrapper(path, lambda task, *state: progress.append(state))
    frames = json.loads(gzip.decompress(path.read_bytes()))[0]["frames"].values()
    hands = np.array([frame["people"][0]["hand_left_keypoints_2d"] for frame in frames])
    hands = hands.reshape(-1, 21, 3)
    expected = np.where(hands[..., 2:] > 0, hands[..., :2], np.nan).astype(np.float32)
    np.testing.assert_array_equal(view.track.points[:, -21:], expected)
    assert (view.track.fps, view.track.width, view.track.height) == (50, 1280, 720)
    assert progress[0][0] < progress[-1][0] == progress[-1][1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_gzip_a_byte_order_mark_and_windows_line_ends(tmp_path, encoding):
    text = json.dumps([camera([[person((300, 200))]])], indent=1).replace("\n", "\r\n")
    (path := tmp_path / "Story.JSON.GZ").write_bytes(gzip.compress(text.encode(encoding)))
    assert tips(openpose.read_wrapper(path, silent)[0]) == [300]


def test_the_signer_is_followed_when_somebody_else_is_in_the_frame(tmp_path):
    signer, passing = person((300, 200)), person((300, 200), shift=450)
    frames = [[signer], [passing, signer], [signer, passing], [passing], [], [signer]]
    (view,) = openpose.read_wrapper(write_wrapper(tmp_path / "p.json", camera(frames)), silent)
    assert tips(view) == [300, 300, 300, None, None, 300]


def test_somebody_in_the_background_throughout_is_not_the_signer(tmp_path):
    frames = [[person(scale=0.5, shift=330), person((300, 200))]] * 3
    frames += [[person(scale=0.5), person((300, 200))]] * 3
    (view,) = openpose.read_wrapper(write_wrapper(tmp_path / "p.json", camera(frames)), silent)
    assert tips(view) == [300] * 6


def test_two_signers_side_by_side_are_not_guessed_between(attach):
    with pytest.raises(SignlociError, match=r"story_openpose\.json: it shows two people"):
        attach(transcript(sign()), [[person(shift=-300), person(shift=300)]] * 5)


def test_a_folder_is_read_by_the_numbers_in_its_names(tmp_path):
    folder = write_folder(tmp_path / "frames", [[person((x, 200))] for x in range(1, 301)], "v2")
    (folder / "v2_000000000001_keypoints.json").unlink()
    (folder / "._v2_000000000000_keypoints.json").write_bytes(b"\0\5 left by macOS")
    (folder / "notes.txt").write_text("notes")
    assert tips(openpose.read_folder(folder, silent)) == [1, None, *range(3, 301)]


def test_real_openpose_frames(data):
    document = transcript(sign(0, 40))
    pose.attach(document, [data / "pose/openpose-frames"], fps=25)
    first = json.loads(min((data / "pose/openpose-frames").iterdir()).read_bytes())["people"][0]
    points = document.pose["A"].points
    assert points.shape == (9, len(JOINTS), 2)
    assert points[0, TIP].tolist() == pytest.approx(first["hand_right_keypoints_2d"][24:26])
    shoulder = points[0, JOINTS.index("left shoulder")].tolist()
    assert shoulder == pytest.approx(first["pose_keypoints_2d"][15:17])
    assert document.signs[0].pose.body_tip is not None


def test_a_folder_of_two_videos_or_with_a_bad_frame_is_refused(tmp_path):
    folder = write_folder(tmp_path / "frames", [[person()]] * 2)
    (folder / "story_000000000001_keypoints.json").write_text(
        '{"people": [{"pose_keypoints_2d": [1]}]}'
    )
    with pytest.raises(SignlociError, match=r"000000000001_keypoints\.json: not OpenPose"):
        openpose.read_folder(folder, silent)
    with pytest.raises(SignlociError, match="frames of 2 videos"):
        openpose.read_folder(write_folder(folder, [[]], "other"), silent)


WHOLE = json.dumps([camera([[person()]] * 3)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not OpenPose"),
        ("[]", "no camera"),
        (WHOLE[: len(WHOLE) // 2], "cut off"),
        (WHOLE[:-1], "not OpenPose"),
        (WHOLE.replace('"1":', '"one":'), "not OpenPose"),
        (WHOLE.replace('"1":', '"-1":'), "negative"),
        (WHOLE.replace('"1":', '"99999999999":'), "limit"),
        (WHOLE.replace("0.8, ", "", 1), "keypoints"),
        (WHOLE.replace("0.8", '"high"', 1), "not OpenPose"),
        (json.dumps({"people": [person()]}), "not OpenPose"),
        ('[{"frames": {"0": {"people": [], "x": ' + "[" * 200_000, "cut off"),
        ('[{"frames": {"0": ' + " " * 3 * limits.MEGABYTE, "within a megabyte"),
        ("x" * 3 * limits.MEGABYTE, "within a megabyte"),
    ],
    ids=range(13),
)
def test_bad_files_get_one_error_and_leave_the_document_alone(tmp_path, text, cause):
    (path := tmp_path / "story_openpose.json").write_text(text)
    document = transcript(sign())
    with pytest.raises(SignlociError, match=cause) as raised:
        pose.attach(document, [path])
    assert (raised.value.path, document.pose, document.notes) == (path, {}, [])


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    path = write_wrapper(tmp_path / "p.json.gz", camera([[person()]] * 100))
    monkeypatch.setattr(limits, "POSE_BYTES", 2 * path.stat().st_size)
    with pytest.raises(SignlociError, match="past the limit"):
        openpose.read_wrapper(path, silent)
